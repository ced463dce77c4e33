"""Targets: queues that are served in order, and the messages that reach them."""

from __future__ import annotations

import itertools
from collections import deque
from collections.abc import Callable, Hashable
from typing import Any

import simpy

from socsim.engine.moment import Moment
from socsim.engine.trace import INPUT, NO_ROW
from socsim.errors import DeadlockError

UNLIMITED = 10**9  # as a count. Python compares a small integer faster than infinity

Wake = Callable[[int, int], object]  # its arguments are the time and the row that caused the call
Callbacks = list[
    Callable[[Any], None]
]  # of a SimPy event. A part makes its list once, and gives it to each timer


class Command:
    """Something in a target's queue."""

    # With slots, the hot path is a tenth faster.
    __slots__ = ("arrived_ns", "cause", "message_ns", "reason", "sequence", "target")

    def __init__(self, target: Target) -> None:
        self.target = target
        self.arrived_ns = self.message_ns = self.sequence = 0
        self.reason, self.cause = INPUT, NO_ROW

    def post(self, reason: int, cause: int, delay_ns: int, now_ns: int) -> None:
        """Queue it after a message time of `delay_ns`. It was waiting for `reason` until the row `cause` ended."""
        target = self.target
        self.reason, self.cause, self.arrived_ns = reason, cause, now_ns
        if delay_ns:
            self.arrived_ns += delay_ns
            self.message_ns += delay_ns
            self.sequence = next(target.dispatcher.sequences)
            target.incoming.append(self)
            simpy.Timeout(target.dispatcher.env, delay_ns).callbacks.append(self._arrive)
            return
        if not target.busy:
            target.busy = True
            target.dispatcher.woken.append(target)
        elif len(target.queue) >= target.capacity:
            raise DeadlockError(
                f"the run is deadlocked: {self} was lost, as the queue of {target.name} was full with "
                f"{target.capacity} jobs. Lower the depth, or raise the SoC's limit target_queue."
            )
        target.queue.append(self)

    def take(self, now_ns: int) -> bool:
        """Serve it. Return True to keep the target busy until the command wakes the target again."""
        raise NotImplementedError

    def state(self, now: Moment) -> Hashable:
        return self.arrived_ns - now.now_ns, self.message_ns, self.reason, now.row(self.cause)

    def progress(self, now: Moment) -> Hashable:
        """Return the extra state that it has while it holds the target."""
        return None

    def _arrive(self, _: simpy.Event) -> None:
        target, now_ns = self.target, self.arrived_ns
        target.incoming.remove(self)
        self.post(self.reason, self.cause, 0, now_ns)
        if target.dispatcher.woken:
            target.dispatcher.dispatch(now_ns)


class Notice(Command):
    """A command that takes no time to serve. `subject` tells notices apart in a state."""

    __slots__ = ("handle", "subject")

    def __init__(
        self, target: Target, handle: Wake, subject: Callable[[Moment], Hashable] | None = None
    ) -> None:
        # There are several a frame, so this skips Command's defaults: `post` sets the other fields.
        self.target, self.handle, self.subject = target, handle, subject
        self.message_ns = 0

    def take(self, now_ns: int) -> bool:
        self.handle(now_ns, self.cause if now_ns == self.arrived_ns else self.target.freed_by)
        return False

    def state(self, now: Moment) -> Hashable:
        return super().state(now), self.subject and self.subject(now)

    def __str__(self) -> str:
        return "a notice"


class Dispatcher:
    """Targets serve new commands only after the running task has posted all of its commands.

    The schedules recorded from a real runtime need this order for the host. Other targets behave the same.
    """

    def __init__(self, env: simpy.Environment) -> None:
        self.env = env
        self.woken: deque[Target] = deque()
        self.sequences = itertools.count()  # these numbers give the order in which timers were set

    def dispatch(self, now_ns: int) -> None:
        """Call this after posting from anywhere but a job's end or a notice."""
        woken = self.woken
        while woken:
            target = woken.popleft()
            queue = target.queue
            while queue:
                target.serving = command = queue.popleft()
                if command.take(now_ns):
                    break
            else:
                target.busy = False


class Target:
    __slots__ = (
        "busy", "capacity", "dispatcher", "freed_by", "incoming", "index", "message_ns", "name", "priority", "queue",
        "serving",
    )  # fmt: skip

    def __init__(self, dispatcher: Dispatcher, name: str, index: int, priority: int) -> None:
        self.dispatcher, self.name, self.index, self.priority = dispatcher, name, index, priority
        self.capacity = UNLIMITED
        self.message_ns: list[int] = []  # from each target, by its index
        self.incoming: list[Command] = []  # messages that are on their way from another core
        self.queue: deque[Command] = deque()
        self.busy = False
        self.serving: Command | None = None  # while it is busy
        self.freed_by = NO_ROW  # the row of its last execution

    def place_of(self, command: Command) -> int | None:
        """Return how many commands are ahead of this one. None if it is neither served nor in the queue."""
        commands = [self.serving, *self.queue] if self.busy else []
        return commands.index(command) if command in commands else None

    def state(self, now: Moment) -> Hashable:
        return (
            self.index,
            (self.serving.state(now), self.serving.progress(now)) if self.busy and self.serving else None,
            now.states(*self.queue),
            *[(now.timer(each.arrived_ns, each.sequence), each.state(now)) for each in self.incoming],
        )
