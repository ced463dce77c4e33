"""The base of elements that combine several inputs into one output, in a thread of their own."""

from __future__ import annotations

from collections.abc import Iterable, Sequence
from typing import TYPE_CHECKING, ClassVar

from socsim.engine.queues import Queue
from socsim.engine.threads import Signal, Thread, Waiting
from socsim.runtimes.gstreamer.buffers import Buffer
from socsim.runtimes.gstreamer.element import Element
from socsim.runtimes.gstreamer.flow import GRAPH
from socsim.runtimes.gstreamer.pads import Pad, PadTemplate, sink_pad, src_pad
from socsim.runtimes.gstreamer.properties import Time, declare

if TYPE_CHECKING:
    from socsim.runtimes.gstreamer.pipeline import Pipeline


class Input(Queue[Buffer]):
    """An input's queue. It holds one buffer. In a live pipeline it holds two, or as many as the latency covers."""

    def __init__(self, element: Aggregator, pad: Pad) -> None:
        super().__init__(element.machine, GRAPH, str(pad))
        self.pad, self.filled, self.ended = pad, element.changed, False
        self.live, self.room_ns = element.inflow.live, element["latency"] + element.upstream_latency_ns()

    @property
    def head(self) -> Buffer | None:
        return self.entries[0][0] if self.entries else None

    def is_full(self) -> bool:
        if len(self.entries) < (2 if self.live else 1):
            return False
        return self.entries[-1][0].end_ns - self.entries[0][0].pts_ns > self.room_ns


class Aggregator(Element):
    """By default it waits for a buffer on every input, and holds them all until its push returns."""

    pads: ClassVar[tuple[PadTemplate, ...]] = (sink_pad("sink_%u"), src_pad())
    properties = declare(
        Time("latency", 0, "In a live pipeline, how much longer it may wait for a late input."),
        Time("min-upstream-latency", 0, "The minimum latency that it assumes for its inputs."),
    )
    harmless = "emit-signals"
    unmodelled = "start-time-selection start-time force-live"

    own_thread = True
    task: int

    def passes_buffers(self) -> bool:
        return False

    def upstream_latency_ns(self) -> int:
        return max(self.inflow.min_latency_ns, self["min-upstream-latency"])

    def start(self, pipeline: Pipeline) -> None:
        super().start(pipeline)
        self.changed = Signal(self.machine.env)
        self.queues = {pad: Input(self, pad) for pad in self.inputs}

    def threads(self) -> Iterable[Waiting[None]]:
        return [self._stream(Thread(self.machine))]

    def chain(self, thread: Thread, pad: Pad, buffer: Buffer) -> Waiting[None]:
        yield from self.queues[pad].put(thread, buffer)

    def end(self, thread: Thread, pad: Pad) -> Waiting[None]:
        self.queues[pad].ended = True
        self.changed.wake(thread.wakeup)
        yield from ()

    def aggregate(self, thread: Thread) -> Waiting[bool]:
        """Produce one output buffer.

        Return False at the end of the stream, which by default is the end of any input.
        """
        queues = self.queues.values()
        for queue in queues:
            while not queue.entries:
                if queue.ended:
                    return False
                yield self.changed.event()
        max(queues, key=lambda queue: queue.entries[0][1]).peek(thread)
        buffers = [queue.entries[0][0] for queue in queues]
        for pad, buffer in zip(self.inputs, buffers, strict=True):
            self.renumber(pad, buffer.number, buffers[0].number)
        yield from self.combine(thread, buffers)
        for queue in queues:
            queue.remove(thread).release(thread)
        return True

    def combine(self, thread: Thread, buffers: Sequence[Buffer]) -> Waiting[None]:
        """Combine one buffer from each input, given in the order of `inputs`. The caller releases them."""
        output = yield from self.new_buffer(thread, self.outputs[0], oldest(buffers))
        yield thread.execute(self.task, output.number)
        yield from self.push(thread, output._replace(pixels=buffers[0].pixels))

    def stuck(self) -> str:
        empty = [pad.name for pad, queue in self.queues.items() if not (queue.entries or queue.ended)]
        has_some = any(queue.entries for queue in self.queues.values())
        return f"'{self.name}' waits for its input {empty[0]}" if empty and has_some else ""

    def _stream(self, thread: Thread) -> Waiting[None]:
        while (yield from self.aggregate(thread)):
            pass
        yield from self.push_end(thread)
        while True:  # discard later buffers, so that they do not block a tee
            for queue in self.queues.values():
                while queue.entries:
                    queue.remove(thread).release(thread)
            yield self.changed.event()


def oldest(buffers: Sequence[Buffer]) -> Buffer:
    """Return the first buffer with the birth time of the oldest one, because latency counts from that time."""
    return buffers[0]._replace(born_ns=min(each.born_ns for each in buffers))
