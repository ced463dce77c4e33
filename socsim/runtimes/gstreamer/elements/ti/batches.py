"""The elements that only pass OpenVX memory on: a pool, a delay, and batches."""

from __future__ import annotations

from collections import deque
from collections.abc import Mapping, Sequence
from dataclasses import replace
from typing import TYPE_CHECKING

from socsim.data.shapes import Shape
from socsim.engine.threads import Thread, Waiting
from socsim.errors import VerifyError
from socsim.runtimes.gstreamer.bases.aggregator import oldest
from socsim.runtimes.gstreamer.buffers import Buffer
from socsim.runtimes.gstreamer.caps import ANY, SYSTEM_MEMORY, Caps, Structure, intersect
from socsim.runtimes.gstreamer.element import Element
from socsim.runtimes.gstreamer.elements.ti.node import (
    CHANNELS,
    OPENVX,
    SINK_POOL,
    OpenVxAggregator,
    channels,
    frames_of,
    pool_property,
)
from socsim.runtimes.gstreamer.flow import Flow, PoolPlan, PoolSize
from socsim.runtimes.gstreamer.pads import Pad, sink_pad, src_pad
from socsim.runtimes.gstreamer.plan.planner import Planner
from socsim.runtimes.gstreamer.properties import Integer, declare

if TYPE_CHECKING:
    from socsim.runtimes.gstreamer.pipeline import Pipeline

_BATCHED = "memory:batched"
_MAX_CHANNELS = 16


def _single(caps: Structure) -> Structure:
    return caps.without([CHANNELS, "features"])


class MemAlloc(Element):
    """Offers a pool of OpenVX memory to the upstream element, such as a decoder."""

    factories = ("tiovxmemalloc",)
    properties = declare(pool_property("pool-size", "The buffers that it offers."))

    def offer_pool(self, pad: Pad) -> PoolSize | None:
        return self.pool_size("pool-size", memory=OPENVX)


class Delay(Element):
    """Outputs an earlier buffer; at the start it repeats the first. It holds `delay-size` buffers of the upstream
    pool.
    """

    factories = ("tiovxdelay",)
    properties = declare(Integer("delay-size", 0, "How many frames earlier.", 0, 64))

    def start(self, pipeline: Pipeline) -> None:
        super().start(pipeline)
        self.held: deque[Buffer] = deque()

    def chain(self, thread: Thread, pad: Pad, buffer: Buffer) -> Waiting[None]:
        self.held.append(buffer)
        while len(self.held) <= self["delay-size"]:
            self.held.append(buffer.hold())
        old = self.held.popleft()
        pixels = old.pixels if buffer.pixels else None
        return self.push(thread, buffer._replace(memories=old.memories, pixels=pixels, meta=old.meta))

    def stuck(self) -> str:
        return f"'{self.name}' holds {len(self.held)} buffers" if self.held else ""


class Mux(OpenVxAggregator):
    """Joins one frame of each input into a batch, without copying. The next element processes a batch at once."""

    factories = ("tiovxmux",)
    pads = (sink_pad("sink_%u", "ANY", SINK_POOL, max_pads=_MAX_CHANNELS), src_pad())

    def accepted(self, pad: Pad, downstream: Mapping[Pad, Caps]) -> Caps:
        return tuple(_single(each) for allowed in downstream.values() for each in allowed) or ANY

    def offered(self, pad: Pad) -> Caps:
        return (replace(self.inputs[0].caps.with_fields({CHANNELS: len(self.inputs)}), features=_BATCHED),)

    def shape(self, pad: Pad) -> Shape:
        return self.inputs[0].shape

    def prepare(self, planner: Planner) -> None:
        for pad in self.inputs:
            if pad.shape != self.inputs[0].shape:
                cause = f"{pad} gets {pad.shape}, and {self.inputs[0]} gets {self.inputs[0].shape}"
                raise VerifyError(
                    cause, "Give all the channels of a batch one size and format", str(pad.position)
                )
        self.plan_copies(planner)

    def flow(self, pad: Pad) -> Flow:
        """Its buffers are those of its inputs, or their copies."""
        return super().flow(pad)._replace(pool=PoolPlan(self.name, PoolSize(1, memory=OPENVX), 0))

    def combine(self, thread: Thread, buffers: Sequence[Buffer]) -> Waiting[None]:
        yield from self.copy_in(thread, dict(zip(self.inputs, buffers, strict=True)))
        memories = tuple(memory for each in buffers for memory in each.hold().memories)
        frames = [each.pixels for each in buffers if each.pixels]
        batch = oldest(buffers)._replace(memories=memories, pixels=None)
        yield from self.push(thread, self.with_frames(batch, frames if len(frames) == len(buffers) else []))


class Demux(Element):
    """Splits a batch, without copying. The batch is released when all its channels are."""

    factories = ("tiovxdemux",)
    pads = (sink_pad(), src_pad("src_%u", max_pads=_MAX_CHANNELS))
    harmless = "pool-size"

    def accepted(self, pad: Pad, downstream: Mapping[Pad, Caps]) -> Caps:
        caps = ANY
        for allowed in downstream.values():
            caps = intersect(map(_single, allowed), caps)
        return caps

    def offered(self, pad: Pad) -> Caps:
        return (replace(_single(self.inputs[0].caps), features=SYSTEM_MEMORY),)

    def shape(self, pad: Pad) -> Shape:
        return self.inputs[0].shape

    def prepare(self, planner: Planner) -> None:
        if len(self.outputs) > channels(self.inputs[0]):
            cause = f"'{self.name}' has {len(self.outputs)} outputs for {channels(self.inputs[0])} channels"
            raise VerifyError(cause, "Link one output for each input of the tiovxmux")

    def chain(self, thread: Thread, pad: Pad, buffer: Buffer) -> Waiting[None]:
        frames = frames_of(buffer)
        for index, output in enumerate(self.outputs):
            channel = buffer.hold()._replace(pixels=frames[index] if frames else None, meta=None)
            yield from self.push(thread, channel, output)
        buffer.release(thread)
