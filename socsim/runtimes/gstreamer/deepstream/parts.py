"""The parts of the short form that are no single element's settings."""

from __future__ import annotations

from typing import Annotated, Literal

from pydantic import BeforeValidator, Field

from socsim.data.units import PeriodNs, Size, TimeNs
from socsim.runtimes.gstreamer.elements.nvidia.properties import (
    MAX_BATCH,
    MAX_STREAMS,
    ComputeHw,
    Level,
    Part,
    Primary,
    Secondary,
    Tracker,
    Whole,
    as_list,
)


class ScriptedObject(Part):
    name: str = ""
    id: Annotated[int, Field(ge=0, lt=2**64)] | None = None
    class_id: int = Field(0, alias="class")
    gie: int | None = None  # the `gie-unique-id` of its detector
    left: Level = 0
    top: Level = 0
    w: Level
    h: Level
    result: str | None = "?"  # what a classifier would answer; null is below the threshold


class ScriptedFrame(Part):
    source: Annotated[int, Field(ge=0, lt=MAX_STREAMS)] = 0
    frame: Whole
    objects: tuple[ScriptedObject, ...] = ()
    last: bool = False  # its stream ends after it


class ScriptedBuffer(Part):
    n: Whole  # the buffer's number
    frames: Annotated[tuple[ScriptedFrame, ...], Field(min_length=1, max_length=MAX_BATCH)]


class Tiler(Part):
    size: Size = (1280, 720)
    compute_hw: ComputeHw = 0


class Osd(Part):
    process_mode: Literal[0, 1, 2] = 1  # on the CPU, the GPU or the VIC


class Output(Part):
    type: Literal["fake", "display", "file", "rtsp"] = "fake"
    sync: bool = True
    refresh_ns: PeriodNs = Field(16_666_667, alias="refresh")  # of a display
    codec: Literal["h264", "h265"] = "h264"
    enc_type: Literal[0, 1] = 0  # 1 encodes in software
    source_id: Annotated[int, Field(ge=0, lt=MAX_STREAMS)] | None = None  # it gets this stream alone
    display: Size | None = None  # short for a tiler of this size, and drawing with no wait for a screen
    time_ns: TimeNs = Field(0, alias="time")  # on the CPU, for each buffer


class Branch(Part):
    """A primary with what follows it, side by side with others."""

    # The streams that it takes; by default all.
    streams: Annotated[tuple[Annotated[int, Field(ge=0)], ...], BeforeValidator(as_list)] = ()
    primary: Primary
    tracker: Tracker = Field(default_factory=Tracker)
    analytics: bool = False
    secondaries: dict[str, Secondary] = Field(default_factory=dict)
