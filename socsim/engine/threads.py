"""Threads: SimPy processes that remember what they last waited for."""

from __future__ import annotations

from collections import defaultdict
from collections.abc import Generator, Hashable, Sequence
from typing import Any, TypeVar

import simpy

from socsim.engine.devices import Camera
from socsim.engine.jobs import CallbackJob, Work
from socsim.engine.machine import Machine
from socsim.engine.moment import Moment
from socsim.engine.pools import Buffer, Pool
from socsim.engine.targets import Target
from socsim.engine.trace import INPUT, NO_ROW, TARGET
from socsim.plan.model import Step

Answer = TypeVar("Answer")
Waiting = Generator[simpy.Event, Any, Answer]  # call it with `yield from`


# The value of an event that a thread waits for: `cause`, `after` and `reason`, as in an execution's row.
# It is a plain tuple, as a named one takes five times as long to make.
Wakeup = tuple[int, int, int]


def after_row(row: int) -> Wakeup:
    """Return the wake-up of a thread whose input is the result of that execution."""
    return row, row, INPUT


def by_clock(after: int = NO_ROW, reason: int = INPUT) -> Wakeup:
    """Return a wake-up that no execution caused. `after` is the execution that gave the thread its input."""
    return NO_ROW, after, reason


class _Submission:
    """An execution that runs beside its thread. The object is reused, because creating a job is slow."""

    __slots__ = ("done", "idle", "job")

    def __init__(self, work: Work, idle: list[_Submission]) -> None:
        self.job, self.idle = CallbackJob(work, self.finished), idle
        self.done: simpy.Event

    def finished(self, now_ns: int, row: int) -> None:
        self.done.succeed((row, row, INPUT))
        self.idle.append(self)


class Thread:
    """A thread of the simulated program. Its fields go into the trace row of its next execution."""

    __slots__ = (
        "_alarm",
        "_done",
        "_idle_submissions",
        "_jobs",
        "_refilled",
        "after",
        "blocked_ns",
        "cause",
        "env",
        "machine",
        "ready_ns",
        "reason",
    )

    def __init__(self, machine: Machine) -> None:
        self.machine = machine
        self.env: Any = machine.env  # its `now` is an int
        self.ready_ns, self.blocked_ns = machine.now_ns, 0
        self.cause, self.after, self.reason = by_clock()
        self._jobs: dict[int, CallbackJob] = {}  # by task. It executes one at a time, so each is used again
        self._idle_submissions: defaultdict[int, list[_Submission]] = defaultdict(list)  # by task
        self._done: simpy.Event  # the job that it executes has ended
        self._alarm: tuple[int, int] | None = None  # while it sleeps: its timer's time and sequence number
        self._refilled: simpy.Event  # the pool that it waits for has a buffer again

    @property
    def wakeup(self) -> Wakeup:
        """The wake-up for a thread that this one wakes now."""
        return self.cause, self.after, self.reason

    def execute(self, task: int, frame: int, steps: Sequence[Step] = ()) -> simpy.Event:
        """Yield this to run the task. `steps` are for a task that has none in the plan."""
        if (job := self._jobs.get(task)) is None:
            job = self._jobs[task] = CallbackJob(self.machine.works[task], self._executed)
        self._done = done = simpy.Event(self.env)
        self._post(job, frame, steps)
        return done

    def submit(self, task: int, frame: int, steps: Sequence[Step] = ()) -> simpy.Event:
        """Start the task, and go on without waiting. Any thread may `wait` for the event."""
        idle = self._idle_submissions[task]
        submission = idle.pop() if idle else _Submission(self.machine.works[task], idle)
        submission.done = done = simpy.Event(self.env)
        self._post(submission.job, frame, steps)
        self.ready_ns, self.blocked_ns = self.env.now, 0
        return done

    def begin(self) -> None:
        """Start on a new picture, which no earlier execution produced. Whatever delayed the thread stays the cause."""
        self.after, self.ready_ns, self.blocked_ns = NO_ROW, self.env.now, 0
        if self.reason == INPUT and self.cause != NO_ROW:
            self.reason = TARGET

    def wait(self, event: simpy.Event) -> Waiting[None]:
        """Wait for more input. The event's value is a Wakeup."""
        if not event.processed:
            self.cause, self.after, self.reason = yield event
            self.ready_ns, self.blocked_ns = self.env.now, 0

    def woken_by(self, wakeup: Wakeup) -> None:
        self.cause, self.after, self.reason = wakeup
        self.ready_ns, self.blocked_ns = self.env.now, 0

    def blocked(self, event: simpy.Event, reason: int) -> Waiting[None]:
        """Wait for room while holding the input. The event's value is the row of the execution that made the room."""
        since_ns = self.env.now
        cause = yield event
        if waited_ns := self.env.now - since_ns:
            self.cause, self.reason = cause, reason
            self.blocked_ns += waited_ns

    def sleep(self, time_ns: int, reason: int = INPUT) -> Waiting[None]:
        """Wait for a time. No earlier execution is then the cause of the next one."""
        if time_ns > 0:
            self._alarm = self.env.now + time_ns, next(self.machine.dispatcher.sequences)
            yield self.env.timeout(time_ns)
            self._alarm = None
            self.woken_by((NO_ROW, self.after, reason))

    def capture(self, camera: Camera) -> Waiting[int | None]:
        """Wait for the camera's next frame and return its tick. Return None after the last frame."""
        wait_ns = camera.wait_ns(self.env.now)
        if camera.has_ended:
            return None
        yield from self.sleep(wait_ns, camera.reason)
        self.after = NO_ROW
        return camera.taken

    def take(self, pool: Pool) -> Waiting[Buffer]:
        while (buffer := pool.take(self, since_ns := self.env.now)) is None:
            self._refilled = self.env.event()
            yield from self.blocked(self._refilled, pool.reason)
            pool.waited(since_ns, self.env.now)
        return buffer

    def give(self, pool: Pool, buffer: Buffer) -> None:
        pool.put(buffer, None, self.env.now, self.cause)

    def retry(self, pool: Pool, sender: Target | None, now_ns: int, cause: int) -> None:
        self._refilled.succeed(cause)

    def state(self, now: Moment) -> Hashable:
        """Return its fields, its job and its sleep. Only its program knows its position, and its other waits."""
        jobs = [(task, job.target.place_of(job)) for task, job in self._jobs.items()]
        waits = (
            self.ready_ns - now.now_ns,
            self.blocked_ns,
            self.reason,
            now.row(self.cause),
            now.row(self.after),
        )
        return waits, self._alarm and now.timer(*self._alarm), *[each for each in jobs if each[1] is not None]

    def _post(self, job: CallbackJob, frame: int, steps: Sequence[Step]) -> None:
        job.steps, now_ns = steps or job.work.steps, self.env.now
        job.frame = frame
        job.ready_ns, job.blocked_ns, job.after = self.ready_ns, self.blocked_ns, self.after
        job.post(self.reason, self.cause, 0, now_ns)
        job.dispatcher.dispatch(now_ns)

    def _executed(self, now_ns: int, row: int) -> None:
        self.cause = self.after = row
        self.ready_ns, self.blocked_ns, self.reason = now_ns, 0, INPUT
        self._done.succeed((row, row, INPUT))


class Signal:
    """A condition variable: it wakes all its waiters, if it has any. Unlike simpy.Event, it can be reused."""

    def __init__(self, env: simpy.Environment) -> None:
        self.env = env
        self._event: simpy.Event | None = None

    def event(self) -> simpy.Event:
        if self._event is None:
            self._event = simpy.Event(self.env)
        return self._event

    def wake(self, value: Wakeup | int) -> None:
        if event := self._event:
            self._event = None
            event.succeed(value)
