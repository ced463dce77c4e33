"""What flows through the pipeline."""

from __future__ import annotations

from collections.abc import Callable, Sequence
from dataclasses import dataclass, field
from typing import NamedTuple

import numpy as np

from socsim.engine.threads import Thread
from socsim.runtimes.gstreamer.buffers import Buffer

UNKNOWN_TEXT = "?"  # of a label that was not computed from pixels


class Box(NamedTuple):
    true_id: int | None  # which object of the scene it is, if that is known
    id: int | None  # the tracker's; None is untracked
    class_id: int
    gie: int  # the detector that made it
    left: float
    top: float
    width: float
    height: float
    area: float
    name: str = ""
    answer: str | None = UNKNOWN_TEXT  # what a script says that a classifier would answer


def float32_size(width: float, height: float) -> tuple[float, float, float]:
    """Width, height and area as nvinfer has them, which decides growth that is close to the limit."""
    width32, height32 = np.float32(width), np.float32(height)
    return float(width32), float(height32), float(width32 * height32)


@dataclass(slots=True)
class Frame:
    source: int
    number: int
    born_ns: int
    scene: Sequence[Box]  # what is there
    last: bool  # its stream, or one play of its tracks, ends with it
    boxes: Sequence[Box] = ()  # what the detector and the tracker have reported
    is_tracked: bool = False  # until then, the ids that its boxes have from the scene do not count


class Label(NamedTuple):
    text: str
    frame: int  # that the crop came from


@dataclass(slots=True)
class ObjectRecord:
    """One box, as one secondary saw it."""

    frame: Frame
    box: Box
    passed: bool = False  # it passed the filters
    batch: int | None = None  # which of the input buffer's batches its crop went into
    result: Label | None = None  # of that crop, once it is parsed
    parsed_ns: int | None = None
    label: Label | None = None  # what it carries downstream


@dataclass(slots=True)
class Visit:
    """An input buffer's way through one nvinfer instance."""

    entered_ns: int
    left_ns: int = 0
    batches: int = 0
    images: int = 0
    records: list[ObjectRecord] = field(default_factory=list)


@dataclass(slots=True)
class InputBuffer:
    """The batch that a buffer carries from the muxer on."""

    number: int
    frames: list[Frame]
    on_delivery: Callable[[Thread, InputBuffer], None] | None  # until the first sink has it
    detected: bool = False  # a primary did not skip it
    visits: dict[str, Visit] = field(default_factory=dict)
    jobs: int = 0  # that its elements gave to the accelerators
    left_ns: int = 0  # the sink

    def delivered(self, thread: Thread) -> None:
        on_delivery, self.on_delivery = self.on_delivery, None
        if on_delivery:
            on_delivery(thread, self)


def batch_of(buffer: Buffer) -> InputBuffer:
    assert isinstance(buffer.batch, InputBuffer)
    return buffer.batch
