"""The batching rules of nvstreammux: which frames go into a batch, and when it is pushed."""

from __future__ import annotations

import math
from collections import deque
from collections.abc import Mapping

from socsim.engine.machine import Machine
from socsim.engine.queues import Queue
from socsim.engine.threads import Signal, Thread, Waiting, Wakeup, by_clock
from socsim.engine.trace import NO_ROW
from socsim.runtimes.gstreamer.buffers import Buffer
from socsim.runtimes.gstreamer.elements.nvidia.properties import Muxer
from socsim.runtimes.gstreamer.flow import BatchedSource
from socsim.runtimes.gstreamer.pads import Pad


class Batcher:
    def __init__(
        self,
        machine: Machine,
        spec: Muxer,
        sources: Mapping[Pad, BatchedSource],
        batch_size: int,
        timeout_ns: int | None,
    ) -> None:
        self.machine, self.spec, self.sources = machine, spec, sources
        self.batch_size, self.timeout_ns = batch_size, timeout_ns
        self.timeouts = {
            each: machine.trace.reason(
                "source", each.name, f"the muxer's timeout, as '{each.name}' gave no frame"
            )
            for each in sources.values()
        }
        self.changed = Signal(machine.env)
        self.waiting = {pad: Queue[Buffer](machine) for pad in sources}
        self.turns, self.ended = deque(sources), set[Pad]()
        self.taken: dict[Pad, int] = {}  # the frames of each input in the batch that is being formed

    def has_more(self, thread: Thread) -> Waiting[bool]:
        """Wait for a frame. Return False when all sources have ended."""
        while not any(queue.entries for queue in self.waiting.values()):
            if len(self.ended) == len(self.waiting):
                return False
            yield from thread.wait(self.changed.event())
        return True

    def missing(self) -> list[BatchedSource]:
        return [
            source for pad, source in self.sources.items() if pad not in self.taken and pad not in self.ended
        ]

    def collect(self, thread: Thread, pushed_ns: int) -> Waiting[list[tuple[Pad, Buffer]]]:
        """Form one batch.

        The legacy muxer's timeout starts at the first frame, and the new muxer's at its last push.
        """
        machine, timer = self.machine, None
        start_ns = pushed_ns if self.spec.new else machine.now_ns
        deadline_ns = math.inf if self.timeout_ns is None else start_ns + self.timeout_ns
        taken: list[tuple[Pad, Buffer]] = []
        newest = (0, NO_ROW)
        self.taken.clear()
        while True:
            running = self._running()
            room = running if self.spec.new and self.spec.adaptive_batching else self.batch_size
            while len(taken) < room and (pad := self._next_pad(running)):
                queue = self.waiting[pad]
                _, came_ns, (_, after, _) = queue.entries[0]
                buffer = queue.remove(thread)
                if not self.spec.new:
                    buffer.release(thread)
                taken.append((pad, buffer))
                self.taken[pad] = self.taken.get(pad, 0) + 1
                newest = max(newest, (came_ns, after))
            if len(taken) >= room or machine.now_ns >= deadline_ns or not self._may_get_more(running):
                thread.after = newest[1]
                return taken
            if timer is None and self.timeout_ns is not None:
                timer = machine.env.timeout(deadline_ns - machine.now_ns, self._timed_out(newest[1]))
                timer.callbacks.append(lambda timer: self.changed.wake(timer.value))
            yield from thread.wait(self.changed.event())

    def _timed_out(self, after: int) -> Wakeup:
        """The batch waited for the slowest source that has no frame in it."""
        if not (missing := self.missing()):
            return by_clock(after)
        return by_clock(after, self.timeouts[max(missing, key=lambda each: each.period_ns)])

    def _next_pad(self, running: int) -> Pad | None:
        """Choose the next input by round robin."""
        turns = self.turns
        for skipped, pad in enumerate(turns):
            if self.waiting[pad].entries and self._has_room(pad, running):
                turns.rotate(-1 - skipped)
                return pad
        return None

    def _has_room(self, pad: Pad, running: int) -> bool:
        spec, taken = self.spec, self.taken.get(pad)
        if not taken:
            return True
        if spec.new:
            return taken < spec.max_same_source_frames
        share, left_over = divmod(self.batch_size, running)
        return not spec.live_source and (
            taken < share or sum(max(count - share, 0) for count in self.taken.values()) < left_over
        )

    def _may_get_more(self, running: int) -> bool:
        """With no timeout, a batch that no source may add to is pushed at once. The real muxer would wait for ever."""
        if self.timeout_ns is not None:
            return len(self.ended) < len(self.waiting)
        return any(pad not in self.ended and self._has_room(pad, running) for pad in self.waiting)

    def _running(self) -> int:
        """Count the sources that have not ended, or still have a frame for this batch."""
        if not self.ended:
            return len(self.waiting)
        return len(self.waiting) - sum(
            not self.waiting[pad].entries and pad not in self.taken for pad in self.ended
        )
