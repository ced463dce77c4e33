"""DeepStream's metadata: batches, frames, boxes and labels."""

from __future__ import annotations

from collections.abc import Callable, Sequence
from dataclasses import dataclass, field
from typing import NamedTuple

import numpy as np

from socsim.engine.threads import Thread
from socsim.runtimes.gstreamer.buffers import Buffer

UNKNOWN_TEXT = "?"  # the text of a label that was not computed from pixels


class Box(NamedTuple):
    true_id: int | None  # ground truth: which object of the scene it is, if known
    id: int | None  # the tracker's id; None is untracked
    class_id: int
    gie: int  # the unique id of the detector that found it
    left: float
    top: float
    width: float
    height: float
    area: float
    name: str = ""
    answer: str | None = UNKNOWN_TEXT  # the classifier's result, as a script gives it


def float32_size(width: float, height: float) -> tuple[float, float, float]:
    """Return width, height and area in float32, as nvinfer has them. Rounding matters near the growth limit."""
    width32, height32 = np.float32(width), np.float32(height)
    return float(width32), float(height32), float(width32 * height32)


@dataclass(slots=True)
class Frame:
    source: int
    number: int
    born_ns: int
    scene: Sequence[Box]  # ground truth: the objects in view
    last: bool  # it is the last frame of its stream, or of one pass through its track file
    boxes: Sequence[Box] = ()  # what the detector and the tracker have reported
    is_tracked: bool = False  # until this is True, the boxes' ids are ignored


class Label(NamedTuple):
    text: str
    frame: int  # the frame that the crop came from


@dataclass(slots=True)
class ObjectRecord:
    """What one secondary did with one box."""

    frame: Frame
    box: Box
    passed: bool = False  # it passed the filters
    batch: int | None = None  # which of the input buffer's inference batches has its crop
    result: Label | None = None  # the crop's result, once it is parsed
    parsed_ns: int | None = None
    label: Label | None = None  # the label that it carries downstream


@dataclass(slots=True)
class Visit:
    """What one nvinfer instance did with one input buffer."""

    entered_ns: int
    left_ns: int = 0
    batches: int = 0
    images: int = 0
    records: list[ObjectRecord] = field(default_factory=list)


@dataclass(slots=True)
class InputBuffer:
    """The batch of frames that a buffer carries after the muxer."""

    number: int
    frames: list[Frame]
    on_delivery: Callable[[Thread, InputBuffer], None] | None  # None once a sink has rendered it
    detected: bool = False  # a primary has inferred it
    visits: dict[str, Visit] = field(default_factory=dict)
    jobs: int = 0  # how many jobs its elements gave to the accelerators
    left_ns: int = 0  # when it left the sink

    def delivered(self, thread: Thread) -> None:
        on_delivery, self.on_delivery = self.on_delivery, None
        if on_delivery:
            on_delivery(thread, self)


def batch_of(buffer: Buffer) -> InputBuffer:
    assert isinstance(buffer.batch, InputBuffer)
    return buffer.batch
