"""Buffers and their memory."""

from __future__ import annotations

from collections.abc import Callable, Sequence
from typing import Any, NamedTuple, Protocol

from socsim.data.shapes import Shape, Value
from socsim.engine import pools
from socsim.engine.threads import Thread


class Memory:
    """A buffer of a pool, with a reference count. It returns to the pool when the last holder releases it."""

    __slots__ = ("holders", "on_release", "pool", "slot")

    def __init__(self, pool: pools.Pool, slot: pools.Buffer) -> None:
        self.pool, self.slot, self.holders = pool, slot, 1
        self.on_release: Callable[[Thread, Memory], None] | None = None  # if set, it must return the memory


class Pixels(NamedTuple):
    """The picture in a buffer. For encoded data, this is the picture before encoding."""

    value: Value
    shape: Shape

    def as_image(self, shape: Shape) -> Pixels:
        """Scale and convert the pixels. Return them unchanged if either shape is not an image."""
        if shape == self.shape or not (shape.kind == self.shape.kind == "image"):
            return self
        from socsim.data.pictures import from_picture, viewable

        return Pixels(from_picture(viewable(self.value, self.shape), shape), shape)


class BatchedFrame(Protocol):
    source: int  # the number of its BatchedSource
    number: int
    born_ns: int


class Batch(Protocol):
    """Frames of several sources that travel as one buffer, even after a tiler has combined them into one picture."""

    @property
    def frames(self) -> Sequence[BatchedFrame]: ...

    def delivered(self, thread: Thread) -> None:
        """Called when a sink has rendered the batch."""


class Buffer(NamedTuple):
    """An element that receives a buffer must push it, drop it or release it."""

    number: int  # the frame number at its source, muxer or mixer
    pts_ns: int
    duration_ns: int
    born_ns: int  # latency counts from here
    memories: tuple[Memory, ...] = ()
    pixels: Pixels | None = None  # only in the first frames of a run with pixels
    meta: Any = None  # what a vendor's elements attach, such as the frames of a batch
    unseen_ns: int = 0  # the time from birth to leaving the source, which a latency tracer does not count
    batch: Batch | None = None

    @property
    def end_ns(self) -> int:
        return self.pts_ns + self.duration_ns

    def hold(self) -> Buffer:
        """Add one reference to its memory."""
        for memory in self.memories:
            memory.holders += 1
        return self

    def release(self, thread: Thread) -> None:
        for memory in self.memories:
            memory.holders -= 1
            if memory.holders:
                continue
            if memory.on_release:
                memory.on_release(thread, memory)
            else:
                thread.give(memory.pool, memory.slot)
