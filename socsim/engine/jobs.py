"""A job: one execution of a task, from its turn on a target to its row in the trace."""

from __future__ import annotations

from collections.abc import Hashable, Sequence
from dataclasses import dataclass, field

import simpy

from socsim.engine.cores import Activity, Core
from socsim.engine.ddr import Ddr, Flow
from socsim.engine.devices import Device
from socsim.engine.moment import Moment
from socsim.engine.targets import Callbacks, Command, Target, Wake
from socsim.engine.trace import NO_ROW, TARGET, Trace, pack_execution
from socsim.plan.model import Step

Stage = list[Activity]  # steps that start together. The next stage starts when all of them have ended

_MAX_CACHED_STEP_LISTS = 64  # for each task


@dataclass(slots=True)
class Work:
    """A task, made ready to run on one machine."""

    task: int
    graph: str
    target: Target
    trace: Trace
    cores: dict[str | None, Core]
    steps: Sequence[Step]
    durations_ns: Sequence[int]  # if it has one step: that step's times, repeated frame by frame
    device: Device | None  # an execution ends at this device's next tick
    stretch: float = 1  # scales the steps that a runtime gives for each execution
    is_uncontended: bool = False  # it has one step, and never waits for that engine, so it needs no Activity
    # These four are for an uncontended step that DDR may slow.
    ddr: Ddr | None = None
    flow: Flow | None = None
    size_bytes: int = 0
    min_time_ns: int = 0
    _cache: dict[tuple[Step, ...], list[Stage]] = field(default_factory=dict)
    # The last result of `stages`, which most executions need again.
    last_steps: tuple[Step, ...] | None = None
    last_stages: list[Stage] = field(default_factory=list)

    def stages(self, steps: Sequence[Step]) -> list[Stage]:
        """Executions with equal steps share their activities, because making one costs more than running it."""
        self.last_steps = steps = tuple(steps)
        if (stages := self._cache.get(steps)) is None:
            if len(self._cache) == _MAX_CACHED_STEP_LISTS:
                self._cache.clear()
            stages = self._cache[steps] = self._new_stages(steps)
        self.last_stages = stages
        return stages

    def state(self, now: Moment) -> Hashable:
        return now.frames[self.graph] % (len(self.durations_ns) or 1)

    def _new_stages(self, steps: Sequence[Step]) -> list[Stage]:
        if self.stretch != 1 and not self.steps:
            steps = [each._replace(duration_ns=round(each.duration_ns * self.stretch)) for each in steps]
        stages: list[Stage] = []
        for step in steps:
            activity = Activity(self.cores[step.engine], self.task, self.target.priority, step, not stages)
            if stages and step.alongside:
                stages[-1].append(activity)
            else:
                stages.append([activity])
        return stages


class Job(Command):
    """A runtime may subclass this, and may post the same job again after it has finished."""

    __slots__ = (
        "after", "blocked_ns", "dispatcher", "due_ns", "frame", "next_stage", "on_timer", "ready_ns", "running",
        "stages", "start_ns", "steps", "work",
    )  # fmt: skip

    stages: list[Stage]

    def __init__(self, work: Work) -> None:
        Command.__init__(self, work.target)
        self.work, self.steps, self.dispatcher = work, work.steps, work.target.dispatcher
        self.frame = self.ready_ns = self.start_ns = self.blocked_ns = 0
        self.after = NO_ROW
        self.next_stage = self.running = 0
        self.due_ns = 0  # set only while it waits for a timer of its own
        self.on_timer: Callbacks = [self._timer_fired]

    def finished(self, now_ns: int, row: int) -> None:
        """The runtime reacts to the job's end here, before the target takes another job."""

    def began(self, at_ns: int, behind: int | None) -> None:
        """Its first step waited for its engine until `at_ns`. `behind` is the row that it waited for, if any."""

    def take(self, now_ns: int) -> bool:
        self.start_ns = now_ns
        if now_ns != self.arrived_ns:
            self.reason, self.cause = TARGET, self.target.freed_by
        work = self.work
        durations_ns = work.durations_ns
        if not work.is_uncontended:
            self.stages = work.last_stages if self.steps is work.last_steps else work.stages(self.steps)
            if durations_ns:
                activity, duration_ns = self.stages[0][0], durations_ns[self.frame % len(durations_ns)]
                if duration_ns != activity.work_ns:
                    activity.set_work(duration_ns)
            self.next_stage, self.running = 0, 1
            self.step_ended(None, now_ns)
            return True
        duration_ns, flow = durations_ns[self.frame % len(durations_ns)], work.flow
        if flow is None:
            dispatcher = self.dispatcher
            self.due_ns, self.sequence = now_ns + duration_ns, next(dispatcher.sequences)
            simpy.Timeout(dispatcher.env, duration_ns).callbacks = self.on_timer
        else:
            if duration_ns != flow.work_ns:
                total_ns = max(duration_ns, work.min_time_ns)
                flow.resize(total_ns, duration_ns, work.size_bytes / total_ns)
            flow.owner = self
            work.ddr.start(flow, now_ns)  # type: ignore[union-attr]
        return True

    def step_ended(self, successor: Activity | None, now_ns: int) -> None:
        """After the last step of a stage, start the next stage. `successor` has just got the step's engine."""
        if self.running > 1:
            self.running -= 1
            return
        index, stages = self.next_stage, self.stages
        if index < len(stages):
            stage = stages[index]
            self.next_stage, self.running = index + 1, len(stage)
            for activity in stage:
                activity.job, activity.left_ns = self, activity.total_ns
                activity.will_begin_job = activity.is_first
                activity.core.submit(activity, now_ns)
            return
        self.running, work = 0, self.work
        if work.device is not None and (wait_ns := work.device.wait_ns(now_ns)):
            self.due_ns, self.sequence = now_ns + wait_ns, next(self.dispatcher.sequences)
            simpy.Timeout(self.dispatcher.env, wait_ns).callbacks = self.on_timer
            return
        if successor is not None:
            successor.behind = work.trace.rows
        self.end(now_ns)

    def end(self, now_ns: int) -> None:
        work, target, dispatcher = self.work, self.target, self.dispatcher
        trace = work.trace
        trace.execution_log += pack_execution(
            work.task, self.frame, self.ready_ns, self.start_ns, now_ns, self.blocked_ns, self.message_ns,
            self.reason, self.cause, self.after,
        )  # fmt: skip
        target.freed_by = row = trace.rows
        trace.rows = row + 1
        self.blocked_ns = self.message_ns = self.due_ns = 0
        dispatcher.woken.append(target)
        self.finished(now_ns, row)
        dispatcher.dispatch(now_ns)

    def identity(self, now: Moment) -> Hashable:
        return self.work.task, self.frame - now.frames[self.work.graph]

    def state(self, now: Moment) -> Hashable:
        waits = self.ready_ns - now.now_ns, self.blocked_ns, now.row(self.after)
        return self.identity(now), Command.state(self, now), waits

    def progress(self, now: Moment) -> Hashable:
        timer = self.due_ns and now.timer(self.due_ns, self.sequence)
        return self.start_ns - now.now_ns, self.next_stage, self.running, timer

    def _timer_fired(self, _: simpy.Event) -> None:
        self.end(self.due_ns)


def stretched(steps: Sequence[Step], factor: float) -> list[Step]:
    return [Step(each.engine, round(each.duration_ns * factor), *each[2:]) for each in steps]


class CallbackJob(Job):
    """A job that calls a function when it has finished.

    Prefer it to a new subclass: Python reads attributes fastest where all objects are of one class.
    """

    __slots__ = ("finished",)

    def __init__(self, work: Work, finished: Wake) -> None:
        super().__init__(work)
        self.finished = finished  # type: ignore[method-assign, assignment]
