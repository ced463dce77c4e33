"""The `ive` section of a SoC file. The chip has the operators that its IVE and CPU targets have costs for."""

from __future__ import annotations

from typing import Annotated

from pydantic import Field

from socsim.data.documents import Section
from socsim.data.units import Count, TimeNs
from socsim.hardware.soc import RuntimeSection

RateMbS = Annotated[float, Field(ge=1e-3, le=1e9)]


class BytesPerPixel(Section):
    read: Annotated[float, Field(ge=0, le=1e3)] = 0
    write: Annotated[float, Field(ge=0, le=1e3)] = 0


class Ive(RuntimeSection):
    """Each time is the CPU time of one call or interrupt."""

    KEY = "ive"

    create_ns: TimeNs = Field(0, alias="create")
    query_ns: TimeNs = Field(0, alias="query")
    wake_ns: TimeNs = Field(0, alias="wake")  # of a thread that slept in a query
    interrupt_ns: TimeNs = Field(0, alias="interrupt")
    flush_ns: TimeNs = Field(0, alias="flush")  # plus the time for the bytes at `flush_mb_s`
    flush_mb_s: RateMbS | None = None
    copy_mb_s: RateMbS | None = None  # when a Python program reads or writes a buffer
    queue_tasks: Count = 512  # the driver's `max_node_num`
    video_input: BytesPerPixel = Field(default_factory=BytesPerPixel)  # DDR bytes for each pixel
    encoder: BytesPerPixel = Field(default_factory=BytesPerPixel)  # DDR bytes for each pixel
    # By operator: the only values of a parameter, or formats of an input, that this chip accepts.
    only: dict[str, dict[str, tuple[str, ...]]] = Field(default_factory=dict)
    # The rules, by name or pattern, that stop a run. Other rules only add a note.
    enforced: tuple[str, ...] = ()
