"""queue, queue2 and multiqueue. Each starts a new streaming thread."""

from __future__ import annotations

import math
from collections.abc import Iterable, Mapping
from typing import TYPE_CHECKING

from socsim.data.shapes import Shape
from socsim.data.units import NS_PER_S
from socsim.engine import queues
from socsim.engine.threads import Thread, Waiting
from socsim.errors import VerifyError
from socsim.plan.model import Capacity
from socsim.runtimes.gstreamer.buffers import Buffer
from socsim.runtimes.gstreamer.caps import Caps, Structure
from socsim.runtimes.gstreamer.element import Element
from socsim.runtimes.gstreamer.flow import GRAPH, Flow
from socsim.runtimes.gstreamer.pads import Pad, sink_pad, src_pad
from socsim.runtimes.gstreamer.plan.planner import Planner
from socsim.runtimes.gstreamer.properties import UINT64_MAX, Choice, Integer, Property, Time, declare
from socsim.runtimes.tuning import Count, Knob, Ranking

if TYPE_CHECKING:
    from socsim.runtimes.gstreamer.pipeline import Pipeline

LEAKS = ("no", "upstream", "downstream")
_MAX_TUNED = 32  # buffers


def _limits(buffers: int, size_bytes: int, time_ns: int) -> tuple[Property, ...]:
    return (
        Integer("max-size-buffers", buffers, "It is full with this many buffers. 0 is no limit."),
        Integer("max-size-bytes", size_bytes, "It is full with this many bytes. 0 is no limit."),
        Time(
            "max-size-time",
            time_ns,
            "It is full when its buffers span this much time. 0 is no limit.",
            high=UINT64_MAX,
        ),
    )


class BufferQueue(queues.Queue[Buffer]):
    """A queue of buffers between two threads, with GStreamer's three limits and its leaky modes."""

    def __init__(
        self, owner: Element, name: str, buffer_bytes: int, max_size: tuple[int, int, int], leak: str = "no"
    ) -> None:
        """`max_size` is in buffers, bytes and nanoseconds, with 0 for no limit."""
        buffers, size_bytes, time_ns = (limit or math.inf for limit in max_size)
        super().__init__(owner.machine, GRAPH, name, min(buffers, size_bytes / buffer_bytes))
        self.owner, self.max_ns, self.leak, self.ended = owner, time_ns, leak, False
        self.in_ns = self.out_ns = 0  # the end times of the last buffers that entered and left

    def is_full(self) -> bool:
        count = len(self.entries)
        return count >= self.capacity or (count > 0 and self.in_ns - self.out_ns >= self.max_ns)

    def offer(self, thread: Thread, buffer: Buffer) -> Waiting[None]:
        while self.leak != "no" and self.is_full():
            self.machine.trace.needs[self.key] = math.inf
            if self.leak == "upstream":
                self.owner.drop(thread, buffer)
                return
            oldest = self.remove(thread)
            self.out_ns = oldest.end_ns
            self.owner.drop(thread, oldest)
        yield from self.put(thread, buffer)
        self.in_ns = buffer.end_ns

    def close(self, thread: Thread) -> None:
        self.ended = True
        self.filled.wake(thread.wakeup)

    def next(self, thread: Thread, min_buffers: float = 1, min_ns: int = 0) -> Waiting[Buffer | None]:
        """Wait for `min_buffers` and `min_ns`, or until it is full. Return the oldest buffer, or None at the end."""
        while not self.ended and not self.is_full():
            if len(self.entries) >= min_buffers and (not min_ns or self.in_ns - self.out_ns >= min_ns):
                break
            yield self.filled.event()
        if not self.entries:
            return None
        buffer = self.pop(thread)
        self.out_ns = buffer.end_ns
        return buffer


class BaseQueue(Element):
    own_thread = True

    def max_buffers(self, pad: Pad) -> float:
        """Return how many buffers the three limits allow."""
        return min(self["max-size-buffers"] or math.inf, self._max_buffers_by_size(pad))

    def prepare(self, planner: Planner) -> None:
        for pad in self.inputs:
            if pad.flow.pool is None and self.max_buffers(pad) < math.inf:
                planner.other_bytes += int(self.max_buffers(pad)) * pad.shape.size_bytes

    def flow(self, pad: Pad) -> Flow:
        flow = self.source_of(pad).flow._replace(thread=self.thread_name or f"{self.name}:{pad.name}")
        time_ns = self["max-size-time"] or math.inf
        if self.values.get("leaky", "no") != "no":
            flow, time_ns = flow._replace(max_latency_ns=max(flow.max_latency_ns, time_ns), leaks=True), 0
        return flow.delayed(self.values.get("min-threshold-time", 0), time_ns)

    def start(self, pipeline: Pipeline) -> None:
        super().start(pipeline)
        max_size = self["max-size-buffers"], self["max-size-bytes"], self["max-size-time"]
        leak = self.values.get("leaky", "no")
        self.queues = {
            pad: BufferQueue(self, self.name, pad.shape.size_bytes, max_size, leak) for pad in self.inputs
        }

    def threads(self) -> Iterable[Waiting[None]]:
        return [self._stream(Thread(self.machine), pad) for pad in self.outputs]

    def chain(self, thread: Thread, pad: Pad, buffer: Buffer) -> Waiting[None]:
        return self.queues[pad].offer(thread, buffer)

    def end(self, thread: Thread, pad: Pad) -> Waiting[None]:
        self.queues[pad].close(thread)
        yield from ()

    def stuck(self) -> str:
        return f"'{self.name}' is full" if any(queue.is_full() for queue in self.queues.values()) else ""

    def knobs(self) -> Iterable[Knob]:
        """Vary the buffer count within the other limits. If a pool runs out first, the pool is the knob instead."""
        pad = self.inputs[0]
        value, pool = self.max_buffers(pad), pad.flow.pool
        if value < (pool.size.buffers if pool and pool.size.setting else math.inf):
            yield Count(
                self.setting("max-size-buffers"),
                Capacity(GRAPH, "queue", self.name),
                int(value),
                int(min(max(self.values.get("min-threshold-buffers", 0), 1), value)),
                int(max(value, min(self._max_buffers_by_size(pad), _MAX_TUNED))),
                "{0} to {1} buffers in {2}",
                f"'{self.name}'",
                0 if pad.flow.pool else pad.shape.size_bytes,
                int(value),
            )

    def _max_buffers_by_size(self, pad: Pad) -> float:
        limits = self["max-size-bytes"] / pad.shape.size_bytes, self["max-size-time"] / pad.period_ns
        return min((math.ceil(round(limit, 3)) or 1 for limit in limits if limit), default=math.inf)

    def _stream(self, thread: Thread, pad: Pad) -> Waiting[None]:
        queue = self.queues[self.source_of(pad)]
        buffers, size_bytes, time_ns = (
            self.values.get(f"min-threshold-{unit}", 0) for unit in ("buffers", "bytes", "time")
        )
        min_buffers = max(buffers, size_bytes / pad.shape.size_bytes, 1)
        while buffer := (yield from queue.next(thread, min_buffers, time_ns)):
            yield from self.push(thread, buffer, pad)
        yield from self.push_end(thread, pad)


class Queue(BaseQueue):
    """Starts a thread. When it is full, the thread that pushes waits, or a leaky queue drops a buffer."""

    factories = ("queue",)
    properties = declare(
        *_limits(200, 10 * 2**20, NS_PER_S),
        Integer("min-threshold-buffers", 0, "It pushes a buffer only while it holds this many buffers."),
        Integer("min-threshold-bytes", 0, "It pushes a buffer only while it holds this many bytes."),
        Time("min-threshold-time", 0, "It pushes a buffer only while its buffers span this much time."),
        Choice("leaky", "no", "Drop the new buffer (upstream) or the oldest (downstream).", LEAKS),
    )
    harmless = "silent notify-levels"
    unmodelled = "flush-on-eos"
    all_listed = True

    def knobs(self) -> Iterable[Knob]:
        """A leaky queue drops frames, which only makes sense if the source cannot wait."""
        yield from super().knobs()
        if self.inflow.live and self["leaky"] != "downstream":
            yield Ranking(self.setting("leaky"), (self["leaky"], "downstream"))
            if self["max-size-buffers"] != 1:  # a longer queue might hold a whole pool, and never leak
                yield Ranking(self.setting("max-size-buffers"), (self["max-size-buffers"], 1))


class Queue2(BaseQueue):
    """A queue that never leaks."""

    factories = ("queue2",)
    properties = _limits(100, 2 * 2**20, 2 * NS_PER_S)
    harmless = "use-tags-bitrate use-rate-estimate use-bitrate-query low-* high-* temp-remove"
    unmodelled = "use-buffering temp-template ring-buffer-max-size"


class MultiQueue(BaseQueue):
    """A queue and a thread for each stream. In socsim a full queue does not grow while another is empty."""

    factories = ("multiqueue",)
    pads = (sink_pad("sink_%u"), src_pad("src_%u"))
    properties = _limits(5, 10 * 2**20, 2 * NS_PER_S)
    harmless = "extra-size-* low-* high-* unlinked-cache-time"
    unmodelled = "use-buffering sync-by-running-time use-interleave min-interleave-time"

    def source_of(self, pad: Pad) -> Pad:
        return self._twin(pad, "src", "sink")

    def accepted(self, pad: Pad, downstream: Mapping[Pad, Caps]) -> Caps:
        return downstream.get(self._twin(pad, "sink", "src"), pad.template.caps)

    def offered(self, pad: Pad) -> Caps:
        return (self.source_of(pad).caps,)

    def preferred(self, pad: Pad) -> Structure:
        return self.source_of(pad).caps

    def shape(self, pad: Pad) -> Shape:
        return self.source_of(pad).shape

    def reaches(self, pad: Pad) -> Iterable[Pad]:
        return [self._twin(pad, "sink", "src")]

    def _twin(self, pad: Pad, side: str, other_side: str) -> Pad:
        name = pad.name.replace(side, other_side)
        if not (twin := self.pad(name)):
            raise VerifyError(f"{pad} is linked, and {self.name}.{name} is not", "Link both, or neither")
        return twin
