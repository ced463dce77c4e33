"""A job: one execution of a task, from its turn on a target to its row in the trace."""

from __future__ import annotations

from collections.abc import Hashable, Sequence
from dataclasses import dataclass

import simpy

from socsim.engine.cores import Activity, Core
from socsim.engine.ddr import Ddr
from socsim.engine.devices import Device
from socsim.engine.moment import Moment
from socsim.engine.targets import Command, Target, Wake
from socsim.engine.trace import NO_ROW, TARGET, Trace, pack_execution
from socsim.plan.model import Step


@dataclass(slots=True)
class Work:
    """A task, made ready to run on one machine."""

    task: int
    graph: str
    target: Target
    trace: Trace
    cores: dict[str | None, Core]
    steps: Sequence[Step]
    durations_ns: Sequence[int]  # of a lone step, cycled frame by frame; otherwise empty
    device: Device | None  # whose tick it ends on
    stretch: float = 1  # of the steps that a runtime gives as it goes
    plain: bool = False  # one step on an engine that it never has to wait for, so no Activity is needed
    ddr: Ddr | None = None  # if that step moves bytes, and DDR may slow it
    size_bytes: int = 0
    least_ns: int = 0  # that DDR needs for them
    tolerance: float = 1  # its engine's, of DDR's load

    def state(self, now: Moment) -> Hashable:
        return now.frames[self.graph] % (len(self.durations_ns) or 1)


class Job(Command):
    """A runtime subclasses this, and may post the same job again once it has finished."""

    __slots__ = (
        "after", "blocked_ns", "dispatcher", "due_ns", "frame", "next_step", "ready_ns", "running", "start_ns",
        "steps", "timeout", "work",
    )  # fmt: skip

    def __init__(self, work: Work) -> None:
        super().__init__(work.target)
        self.work, self.steps, self.dispatcher = work, work.steps, work.target.dispatcher
        self.timeout = self.dispatcher.env.timeout
        self.frame = self.ready_ns = self.start_ns = self.blocked_ns = 0
        self.after = NO_ROW
        self.next_step = self.running = 0
        self.due_ns = 0  # while it waits for a timer of its own

    def finished(self, now_ns: int, row: int) -> None:
        """What the runtime does next, before the target takes another job."""

    def began(self, at_ns: int, behind: int | None) -> None:
        """Its first step got its engine then. If it had to wait for the end of an execution, that is `behind`."""

    def take(self, now_ns: int) -> bool:
        self.start_ns = now_ns
        if now_ns != self.arrived_ns:
            self.reason, self.cause = TARGET, self.target.freed_by
        work = self.work
        if not (durations_ns := work.durations_ns):
            self.next_step = 0
            self._start_steps(now_ns)
            return True
        duration_ns = durations_ns[self.frame % len(durations_ns)]
        if not work.plain:
            self.next_step = self.running = 1
            core = work.cores[self.steps[0].engine]
            core.submit(Activity(core, self, self.steps[0], duration_ns, True), now_ns)
        elif work.ddr:
            total_ns = duration_ns if duration_ns > work.least_ns else work.least_ns
            work.ddr.start(self, total_ns, duration_ns, work.size_bytes / total_ns, work.tolerance, now_ns)
        else:
            self.due_ns, self.ticket = now_ns + duration_ns, next(self.dispatcher.tickets)
            self.timeout(duration_ns).callbacks.append(self._ring)
        return True

    def step_ended(self, activity: Activity, now_ns: int) -> None:
        self.running -= 1
        if self.running:
            return
        if self.next_step < len(self.steps):
            self._start_steps(now_ns)
        elif self.work.device and (wait_ns := self.work.device.wait_ns(now_ns)):
            self.due_ns, self.ticket = now_ns + wait_ns, next(self.dispatcher.tickets)
            self.timeout(wait_ns).callbacks.append(self._ring)
        else:
            activity.row = self.work.trace.rows
            self.end(now_ns)

    def end(self, now_ns: int) -> None:
        work, target = self.work, self.target
        trace = work.trace
        trace.execution_log += pack_execution(
            work.task, self.frame, self.ready_ns, self.start_ns, now_ns, self.blocked_ns, self.message_ns,
            self.reason, self.cause, self.after,
        )  # fmt: skip
        target.freed_by = row = trace.rows
        trace.rows = row + 1
        self.blocked_ns = self.message_ns = self.due_ns = 0
        self.dispatcher.woken.append(target)
        self.finished(now_ns, row)
        self.dispatcher.dispatch(now_ns)

    def identity(self, now: Moment) -> Hashable:
        return self.work.task, self.frame - now.frames[self.work.graph]

    def state(self, now: Moment) -> Hashable:
        waits = self.ready_ns - now.now_ns, self.blocked_ns, now.row(self.after)
        return self.identity(now), super().state(now), waits

    def progress(self, now: Moment) -> Hashable:
        timer = self.due_ns and now.timer(self.due_ns, self.ticket)
        return self.start_ns - now.now_ns, self.next_step, self.running, timer

    def _start_steps(self, now_ns: int) -> None:
        """The next one, and those alongside it."""
        steps, index = self.steps, self.next_step
        while True:
            step = steps[index]
            self.next_step = index = index + 1
            self.running += 1
            core = self.work.cores[step.engine]
            core.submit(Activity(core, self, step, step.duration_ns, index == 1), now_ns)
            if index == len(steps) or not steps[index].alongside:
                return

    def _ring(self, _: simpy.Event) -> None:
        self.end(self.due_ns)


def stretched(steps: Sequence[Step], factor: float) -> list[Step]:
    return [Step(each.engine, round(each.duration_ns * factor), *each[2:]) for each in steps]


class OneOff(Job):
    """A job that calls back when it is done."""

    __slots__ = ("then",)

    def __init__(self, work: Work, frame: int, then: Wake, now_ns: int, steps: Sequence[Step] = ()) -> None:
        super().__init__(work)
        if work.stretch != 1:
            steps = stretched(steps, work.stretch)
        self.frame, self.then, self.ready_ns, self.steps = frame, then, now_ns, steps or work.steps

    def finished(self, now_ns: int, row: int) -> None:
        self.then(now_ns, row)
