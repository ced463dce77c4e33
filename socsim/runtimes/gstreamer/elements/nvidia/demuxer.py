"""nvstreamdemux, which splits batches, and nvdsmetamux, which merges the results of several branches."""

from __future__ import annotations

import math
from collections.abc import Iterable, Mapping
from typing import TYPE_CHECKING

from socsim.engine.threads import Signal, Thread, Waiting
from socsim.errors import VerifyError
from socsim.runtimes.gstreamer.buffers import Buffer
from socsim.runtimes.gstreamer.caps import ANY, Caps
from socsim.runtimes.gstreamer.element import Element
from socsim.runtimes.gstreamer.elements.core.queue import BufferQueue
from socsim.runtimes.gstreamer.elements.nvidia.buffers import InputBuffer, batch_of
from socsim.runtimes.gstreamer.elements.nvidia.setup import ANY_VIDEO, NVMM, require_batches
from socsim.runtimes.gstreamer.flow import Flow
from socsim.runtimes.gstreamer.pads import Pad, sink_pad, src_pad
from socsim.runtimes.gstreamer.plan.planner import Planner
from socsim.runtimes.gstreamer.properties import Property, declare

if TYPE_CHECKING:
    from socsim.runtimes.gstreamer.pipeline import Pipeline


class StreamDemux(Element):
    """Pushes each frame of a batch through the output with its source's number. The frames share the batch's memory."""

    factories = ("nvstreamdemux",)
    pads = (sink_pad(caps=ANY_VIDEO), src_pad("src_%u", NVMM))
    harmless = "per-stream-eos"
    converts = ("framerate", "features")

    def prepare(self, planner: Planner) -> None:
        require_batches(self)
        sources, self.sources = self.inflow.batched, {}
        for pad in self.outputs:
            if (index := int(pad.name.removeprefix("src_"))) >= len(sources):
                raise VerifyError(
                    f"{pad} gets nothing: the batches have {len(sources)} sources", "Count from src_0"
                )
            self.sources[pad] = sources[index]
        self.by_number = {source.number: pad for pad, source in self.sources.items()}

    def flow(self, pad: Pad) -> Flow:
        source = self.sources[pad]
        own = {"source": source.name, "period_ns": source.period_ns, "paced": source.paced}
        return super().flow(pad)._replace(batched=(source,), **own)  # type: ignore[arg-type]

    def chain(self, thread: Thread, pad: Pad, buffer: Buffer) -> Waiting[None]:
        """The batch counts as delivered when its first frame is delivered."""
        batch = batch_of(buffer)

        def deliver(thread: Thread, part: InputBuffer) -> None:
            batch.delivered(thread)

        for frame in batch.frames:
            if output := self.by_number.get(frame.source):
                self.renumber(pad, buffer.number, frame.number, output)
                part = InputBuffer(batch.number, [frame], deliver, batch.detected)
                single = buffer.hold()._replace(number=frame.number, born_ns=frame.born_ns, batch=part)
                yield from self.push(thread, single, output)
        buffer.release(thread)


class MetaMux(Element):
    """Holds each batch of its active input until the other inputs have delivered their results for its frames."""

    factories = ("nvdsmetamux",)
    pads = (sink_pad("sink_%u", ANY_VIDEO), src_pad(caps=NVMM))
    properties = declare(Property("active-pad", "sink_0", "The input whose batches are pushed."))
    harmless = "config-file gpu-id"
    unmodelled = "pts-tolerance"
    own_thread = True

    @property
    def main_input(self) -> Pad:
        return self.pad(self["active-pad"]) or self.inputs[0]

    def accepted(self, pad: Pad, downstream: Mapping[Pad, Caps]) -> Caps:
        return super().accepted(pad, downstream) if pad is self.main_input else ANY

    def prepare(self, planner: Planner) -> None:
        for pad in self.inputs:
            if not pad.flow.batched:
                raise VerifyError(
                    f"{pad} takes batches, and gets single frames", "Put an nvstreammux before it"
                )

    def flow(self, pad: Pad) -> Flow:
        return self.main_input.flow._replace(thread=self.thread)

    def start(self, pipeline: Pipeline) -> None:
        super().start(pipeline)
        self.held, self.changed = BufferQueue(self, "", 1, (0, 0, 0)), Signal(self.machine.env)
        # For each other input, and each of its sources: the number of the last frame that arrived.
        self.last_frames: dict[Pad, dict[int, float]] = {
            pad: {each.number: -1 for each in pad.flow.batched}
            for pad in self.inputs
            if pad is not self.main_input
        }

    def threads(self) -> Iterable[Waiting[None]]:
        return [self._stream(Thread(self.machine))]

    def chain(self, thread: Thread, pad: Pad, buffer: Buffer) -> Waiting[None]:
        if pad is self.main_input:
            yield from self.held.offer(thread, buffer)
            return
        batch = batch_of(buffer)
        self.last_frames[pad] |= {frame.source: frame.number for frame in batch.frames}
        batch.delivered(thread)
        buffer.release(thread)
        self.changed.wake(thread.wakeup)

    def end(self, thread: Thread, pad: Pad) -> Waiting[None]:
        if pad is self.main_input:
            self.held.close(thread)
        else:
            self.last_frames[pad] = {}
            self.changed.wake(thread.wakeup)
        yield from ()

    def _stream(self, thread: Thread) -> Waiting[None]:
        while buffer := (yield from self.held.next(thread)):
            for frame in batch_of(buffer).frames:
                while any(
                    own.get(frame.source, math.inf) < frame.number for own in self.last_frames.values()
                ):
                    yield from thread.wait(self.changed.event())
            yield from self.push(thread, buffer)
        yield from self.push_end(thread)
