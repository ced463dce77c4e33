"""Buffers, and the pools that they wait in."""

from __future__ import annotations

from collections import deque
from collections.abc import Callable, Hashable
from typing import Protocol

from socsim.data.shapes import Value
from socsim.engine.moment import Moment
from socsim.engine.targets import Target
from socsim.engine.trace import PoolLog


class Buffer:
    __slots__ = ("items",)

    def __init__(self) -> None:
        self.items: list[Value] | None = None  # only with pixels on


# Passes a buffer on. The other arguments are the target that releases it, the time, and the row that caused it.
Put = Callable[[Buffer, Target | None, int, int], None]


class Waiter(Protocol):
    """A job or a thread that found a pool empty."""

    def retry(self, pool: Pool, sender: Target | None, now_ns: int, cause: int) -> None: ...

    def state(self, now: Moment) -> Hashable: ...


class Pool:
    """A pool holds free buffers. `reason` is what the trace records for a wait for one."""

    __slots__ = ("free", "log", "ran_out", "reason", "waiting")

    def __init__(self, buffers: int, reason: int, log: PoolLog | None) -> None:
        self.reason, self.log = reason, log
        self.free = deque(Buffer() for _ in range(buffers))
        self.waiting: list[Waiter] = []
        self.ran_out = False

    def take(self, waiter: Waiter | None, now_ns: int) -> Buffer | None:
        """Take a buffer. If there is none, the waiter's `retry` is called when one is returned."""
        if not self.free:
            if waiter:
                self.waiting.append(waiter)
                self.ran_out = True
            return None
        if self.log is not None:
            self.log.taken_ns.append(now_ns)
        return self.free.popleft()

    def put(self, buffer: Buffer, sender: Target | None, now_ns: int, cause: int) -> None:
        self.free.append(buffer)
        if self.log is not None:
            self.log.returned_ns.append(now_ns)
        if waiting := self.waiting:
            self.waiting = []
            for waiter in waiting:
                waiter.retry(self, sender, now_ns, cause)

    def waited(self, since_ns: int, now_ns: int) -> None:
        if now_ns > since_ns and self.log is not None:
            self.log.waits_ns.append(now_ns)
            self.log.waits_ns.append(now_ns - since_ns)

    def grow(self, buffers: int) -> None:
        self.free.extend(Buffer() for _ in range(buffers))
        if self.log:
            self.log.buffers += buffers
            self.log.grown += buffers

    def state(self, now: Moment) -> Hashable:
        return len(self.free), now.states(*self.waiting)


class ShownBuffer:
    """A display keeps its buffer until the next one replaces it."""

    def __init__(self, release: Put) -> None:
        self.release = release
        self.shown: Buffer | None = None

    def swap(self, buffer: Buffer, sender: Target | None, now_ns: int, cause: int) -> None:
        previous, self.shown = self.shown, buffer
        if previous:
            self.release(previous, sender, now_ns, cause)

    def state(self, now: Moment) -> Hashable:
        return self.shown is None
