"""Queues between threads."""

from __future__ import annotations

import math
from collections import deque
from typing import Any, Generic, TypeVar

from socsim.engine.machine import Machine
from socsim.engine.threads import Signal, Thread, Waiting, Wakeup
from socsim.engine.trace import INPUT, TARGET
from socsim.plan.model import Capacity

Item = TypeVar("Item")


class Queue(Generic[Item]):
    """A FIFO queue. Unlike simpy.Store, it creates an event only when a thread must wait, and it passes causes on."""

    def __init__(self, machine: Machine, graph: str = "", name: str = "", capacity: float = math.inf) -> None:
        self.machine, self.capacity = machine, capacity
        self.env: Any = machine.env  # its `now` is an int
        self.key, self.reason = (
            Capacity(graph, "queue", name),
            machine.trace.reason("queue", name) if name else INPUT,
        )
        # Each item with its arrival time and its cause.
        self.entries: deque[tuple[Item, int, Wakeup]] = deque()
        self.filled, self._drained = Signal(machine.env), Signal(machine.env)

    def is_full(self) -> bool:
        return len(self.entries) >= self.capacity

    def put(self, thread: Thread, item: Item) -> Waiting[None]:
        while self.is_full():
            self.machine.trace.needs[self.key] = math.inf
            yield from thread.blocked(self._drained.event(), self.reason)
        self.add(item, thread.wakeup)

    def add(self, item: Item, wakeup: Wakeup) -> None:
        """Add an item, even if the queue is full. A callback may call this."""
        self.entries.append((item, self.env.now, wakeup))
        self.filled.wake(wakeup)

    def get(self, thread: Thread) -> Waiting[Item]:
        while not self.entries:
            yield self.filled.event()
        return self.pop(thread)

    def pop(self, thread: Thread) -> Item:
        self.peek(thread)
        return self.remove(thread)

    def peek(self, thread: Thread) -> Item:
        """Make the oldest item the thread's input. If it has waited here, the cause is what delayed the thread."""
        item, came_ns, wakeup = self.entries[0]
        if came_ns == self.env.now:
            thread.cause, thread.after, thread.reason = wakeup
        else:
            _, thread.after, _ = wakeup
            if thread.reason == INPUT:
                thread.reason = TARGET
        thread.ready_ns, thread.blocked_ns = came_ns, 0
        return item

    def remove(self, thread: Thread) -> Item:
        """Take the oldest item out, to make room."""
        self._drained.wake(thread.cause)
        return self.entries.popleft()[0]
