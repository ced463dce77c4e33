"""Physical engines, and the steps of work that compete for them."""

from __future__ import annotations

from bisect import insort_left, insort_right
from collections.abc import Hashable
from operator import attrgetter
from typing import TYPE_CHECKING

import simpy

from socsim.engine.ddr import Ddr, Flow
from socsim.engine.moment import Moment
from socsim.engine.targets import Callbacks, Dispatcher
from socsim.engine.trace import Trace, pack_span
from socsim.plan.model import Step

if TYPE_CHECKING:
    from socsim.engine.jobs import Job

_priority, _rank = attrgetter("priority"), attrgetter("rank")


class Activity:
    """One step of a task on its engine. A target serves one job at a time, so all its jobs use the same Activity."""

    __slots__ = (
        "behind",
        "core",
        "flow",
        "is_first",
        "job",
        "left_ns",
        "on_timer",
        "priority",
        "rank",
        "rest",
        "sequence",
        "since_ns",
        "step",
        "task",
        "timer",
        "total_ns",
        "whole",
        "will_begin_job",
        "work_ns",
    )  # fmt: skip

    job: Job

    def __init__(self, core: Core, task: int, priority: int, step: Step, is_first: bool) -> None:
        self.core, self.task, self.step, self.is_first = core, task, step, is_first
        self.priority, self.rank = priority, -priority
        self.flow: Flow | None = None  # only if DDR may slow it
        if core.ddr and (step.read_bytes or step.write_bytes):
            self.flow = Flow(core.tolerance)
            self.flow.owner = self
        self.set_work(step.duration_ns)
        self.left_ns: float = self.total_ns
        self.will_begin_job = is_first  # its job has not done any work yet
        self.since_ns = self.sequence = 0
        self.timer: simpy.Event | None = None
        self.on_timer: Callbacks = [self.timer_fired]
        self.behind: int | None = None  # the row of the execution whose end gave it the engine
        self.rest: Step | None = None  # if it runs only up to a yield point: the part of the step after that

    def set_work(self, work_ns: int) -> None:
        """Set its time with infinite bandwidth. `total_ns` is longer if this step alone is too much for DDR."""
        step, ddr = self.step, self.core.ddr
        self.work_ns = self.total_ns = work_ns if work_ns > 1 else 1
        self.whole = float(self.work_ns), float(step.read_bytes), float(step.write_bytes)
        if self.flow and ddr:
            size_bytes = step.read_bytes + step.write_bytes
            if size_bytes > self.work_ns * ddr.bytes_per_ns:
                self.total_ns = ddr.min_time_ns(size_bytes)
            self.flow.resize(self.total_ns, self.work_ns, size_bytes / self.total_ns)

    def end(self, now_ns: int) -> None:
        core = self.core
        core.stop(self, 0, now_ns)
        if self.rest is not None:
            core.queue_first(self.part(self.rest, False))
        successor = None
        if core.waiting:
            core.submit(successor := core.waiting.pop(0), now_ns)
        if self.rest is None:
            self.job.step_ended(successor, now_ns)

    def timer_fired(self, timer: simpy.Event) -> None:
        if timer is self.timer:  # otherwise it was preempted after that timer was set
            self.end(self.since_ns + self.left_ns)  # type: ignore[arg-type]

    def part(self, step: Step, is_first: bool) -> Activity:
        """A new Activity of the same job, for a part of this step."""
        part = Activity(self.core, self.task, self.priority, step, is_first)
        part.job = self.job
        return part

    def identity(self, now: Moment) -> Hashable:
        return self.job.identity(now), self.step

    def state(self, now: Moment) -> Hashable:
        timer = self.timer and now.timer(self.since_ns + round(self.left_ns), self.sequence)
        behind = self.behind is not None and now.row(self.behind)
        return self.identity(now), self.left_ns, self.will_begin_job, timer, behind, self.rest, self.work_ns


class Core:
    """Runs up to `slots` activities at once, with fixed-priority preemption. Equal priorities go in order of arrival.

    A step with yield points is preempted only at the next of them.
    """

    def __init__(
        self, dispatcher: Dispatcher, trace: Trace, ddr: Ddr | None, index: int, slots: int, tolerance: float
    ) -> None:
        self.env, self.sequences = dispatcher.env, dispatcher.sequences
        self.span_log, self.ddr, self.index, self.slots = trace.span_log, ddr, index, slots
        self.tolerance = tolerance
        self.running: list[Activity] = []
        self.waiting: list[Activity] = []  # in the order in which they will run

    def submit(self, activity: Activity, now_ns: int) -> None:
        if len(self.running) >= self.slots and not self._make_room(activity, now_ns):
            return
        self.running.append(activity)
        activity.since_ns, left_ns, flow = now_ns, activity.left_ns, activity.flow
        if flow is None:
            activity.sequence = next(self.sequences)
            activity.timer = timer = simpy.Timeout(self.env, left_ns)
            timer.callbacks = activity.on_timer
            return
        if left_ns != flow.duration_ns:
            flow.resize(left_ns, activity.work_ns * left_ns / activity.total_ns, flow.bytes_per_ns)
        self.ddr.start(flow, now_ns)  # type: ignore[union-attr]

    def queue_first(self, activity: Activity) -> None:
        """Put preempted work ahead of all others of its priority."""
        insort_left(self.waiting, activity, key=_rank)

    def stop(self, activity: Activity, left_ns: float, now_ns: int) -> None:
        """Take it off the engine with `left_ns` still to do, and log the span."""
        since_ns = activity.since_ns
        if activity.will_begin_job and now_ns > since_ns:  # one that is preempted at once has not begun
            activity.will_begin_job = False
            if since_ns > activity.job.start_ns:
                activity.job.began(since_ns, activity.behind)
        self.running.remove(activity)
        work_ns, read_bytes, write_bytes = activity.whole
        if left_ns or activity.left_ns != activity.total_ns:
            share = (activity.left_ns - left_ns) / activity.total_ns
            work_ns, read_bytes, write_bytes = work_ns * share, read_bytes * share, write_bytes * share
        self.span_log += pack_span(
            self.index, activity.task, since_ns, now_ns, work_ns, read_bytes, write_bytes
        )
        activity.timer, activity.behind, activity.left_ns = None, None, left_ns

    def state(self, now: Moment) -> Hashable:
        running = [(each.since_ns - now.now_ns, each.state(now)) for each in self.running]
        return self.index, tuple(running), now.states(*self.waiting)

    def _make_room(self, activity: Activity, now_ns: int) -> bool:
        """Preempt the lowest priority, or else queue the activity. Return whether it can run now."""
        lowest = self.running[0] if self.slots == 1 else min(self.running, key=_priority)
        if activity.priority > lowest.priority and lowest.step.yields is None:
            self._preempt(lowest, now_ns)
            self.queue_first(lowest)
            return True
        insort_right(self.waiting, activity, key=_rank)
        if activity.priority > lowest.priority and lowest.step.yields:
            self._run_to_yield_point(lowest, now_ns)
        return False

    def _preempt(self, activity: Activity, now_ns: int) -> None:
        if activity.flow and self.ddr:
            left_ns = min(self.ddr.pause(activity.flow, now_ns), activity.left_ns)
        else:
            left_ns = activity.left_ns - (now_ns - activity.since_ns)
        self.stop(activity, left_ns, now_ns)

    def _run_to_yield_point(self, activity: Activity, now_ns: int) -> None:
        self._preempt(activity, now_ns)
        step = activity.step._replace(duration_ns=activity.work_ns)
        if parts := step.cut(1 - activity.left_ns / activity.total_ns):
            activity = activity.part(parts[0], activity.will_begin_job)
            activity.rest = parts[1]
        self.submit(activity, now_ns)
