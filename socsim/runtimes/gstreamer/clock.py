"""A pipeline's clock: preroll, base time and latency."""

from __future__ import annotations

from socsim.engine.machine import Machine
from socsim.engine.threads import Signal, Thread, Waiting


class Clock:
    """The clock of a live pipeline runs from the start. Any other starts when all its sinks have prerolled."""

    def __init__(self, machine: Machine, live: bool, latency_ns: int) -> None:
        self.machine, self.live, self.latency_ns = machine, live, latency_ns
        self.base_ns = 0
        self.awaited: dict[str, None] = {}  # the sinks that have not prerolled yet, in order
        self.held: list[str] = []  # the elements that wait for those sinks
        self._playing = Signal(machine.env)

    @property
    def running_ns(self) -> int:
        return self.machine.now_ns - self.base_ns

    def prerolled(self, thread: Thread, sink: str) -> None:
        if sink in self.awaited:
            del self.awaited[sink]
            if not self.awaited:
                self.base_ns = 0 if self.live else self.machine.now_ns
                self._playing.wake(thread.wakeup)

    def until_playing(self, thread: Thread, element: str) -> Waiting[None]:
        if self.awaited:
            self.held.append(element)
            yield from thread.wait(self._playing.event())
