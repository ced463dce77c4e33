"""The driver's queue: tasks run in order of creation, and interrupts tell which have finished."""

from __future__ import annotations

from collections import defaultdict, deque
from collections.abc import Hashable

import simpy

from socsim.engine.jobs import CallbackJob, Job
from socsim.engine.machine import Machine
from socsim.engine.moment import Moment
from socsim.engine.threads import after_row
from socsim.engine.trace import INPUT, TARGET
from socsim.errors import VerifyError
from socsim.runtimes.ive.plan.model import GRAPH, IvePlan
from socsim.runtimes.ive.scheduler.accesses import Access
from socsim.runtimes.ive.scheduler.records import Records, TaskRecord


class Driver:
    """The driver hands the engine all the tasks that wait, as one chain. Later ones wait for the next chain.

    After an instant task, and after the last task of a chain, the engine raises an interrupt and stops until the
    handler has run.
    """

    def __init__(self, machine: Machine, plan: IvePlan) -> None:
        self.machine, self.tasks, self.capacity = machine, plan.driver, plan.queue_tasks
        self.records = machine.trace.details = Records()
        self.waiting: deque[tuple[TaskRecord, int, Access]] = deque()  # each with the row that created it
        # By channel: the operations that were called and have not yet written their results, the oldest first.
        self.unfinished: defaultdict[int, deque[Access]] = defaultdict(deque)
        self.busy = False
        self.chained = 0  # how many of the waiting tasks the engine has been handed
        self.ended = self.reported = 0  # counts of tasks, so each is also the next handle
        self.last_done: dict[int, tuple[int, int, int]] = {}  # by channel: the frame, the time and the row
        self.sleepers: list[tuple[int, simpy.Event]] = []
        self._current: TaskRecord  # the task that is running, or whose interrupt is being handled
        self._access: Access  # of that task
        self._jobs: dict[int, Job] = {}  # by task of the plan. Only one runs at a time, so each is used again
        self._handler = CallbackJob(machine.works[self.tasks.interrupt], self._interrupt_handled)

    def check_room(self, tasks: int) -> None:
        if len(self.records.tasks) - self.reported + tasks > self.capacity:
            raise VerifyError(
                f"HI_ERR_IVE_BUF_FULL: the driver's queue holds {self.capacity} tasks, and is full",
                "Query a task before creating more",
            )

    def enqueue(self, record: TaskRecord, created_by: int, access: Access) -> int:
        """Queue a task, and return its handle."""
        records = self.records
        handle = len(records.tasks)
        if handle - self.reported >= records.peak_queued:
            self.check_room(1)
            records.peak_queued += 1
        records.tasks.append(record)
        self.waiting.append((record, created_by, access))
        if not self.busy:
            self._start_next(record.created_ns, created_by)
            self.machine.dispatcher.dispatch(record.created_ns)
        return handle

    def has_finished(self, handle: int) -> bool:
        return handle < self.reported

    def finish_of(self, handle: int) -> simpy.Event:
        """Return an event for the interrupt that reports this task."""
        self.sleepers.append((handle, woken := self.machine.env.event()))
        return woken

    def state(self, now: Moment) -> Hashable:
        frame, now_ns = now.frames[GRAPH], now.now_ns
        unreported = [
            (
                each.channel,
                each.frame - frame,
                each.task,
                each.created_ns - now_ns,
                each.end_ns and each.end_ns - now_ns,
            )
            for each in self.records.tasks[self.reported :]
        ]
        last_done = [
            (channel, done_frame - frame, done_ns - now_ns, now.row(row))
            for channel, (done_frame, done_ns, row) in sorted(self.last_done.items())
        ]
        return (
            (self.busy, self.chained, self.ended - self.reported),
            tuple(unreported),
            tuple(last_done),
            tuple(now.row(created_by) for _, created_by, _ in self.waiting),
            tuple(handle - self.reported for handle, _ in self.sleepers),
        )

    def _start_next(self, now_ns: int, cause: int) -> None:
        if not self.waiting:
            self.busy = False
            return
        self.busy, self.chained = True, (self.chained or len(self.waiting)) - 1
        record, created_by, access = self.waiting.popleft()
        self._current, self._access, record.start_ns = record, access, now_ns
        if access.compute and record.task == access.operation.tasks[0]:
            access.read_from_ddr()
        if (job := self._jobs.get(record.task)) is None:
            job = self._jobs[record.task] = CallbackJob(self.machine.works[record.task], self._task_ended)
        job.frame, job.ready_ns, job.after = record.frame, record.created_ns, created_by
        # Tasks run in order, so a task is not ready before the earlier ones of its own frame are done.
        frame, done_ns, done_row = self.last_done.get(record.channel, (None, 0, 0))
        if frame == record.frame and done_ns > record.created_ns:
            job.ready_ns, job.after = done_ns, done_row
        job.post(TARGET if now_ns > job.ready_ns else INPUT, cause, 0, now_ns)

    def _task_ended(self, now_ns: int, row: int) -> None:
        record = self._current
        record.end_ns = now_ns
        self.ended += 1
        self.last_done[record.channel] = record.frame, now_ns, row
        if record.task == self._access.operation.tasks[-1]:
            self._access.write_to_ddr()
            self.unfinished[record.channel].remove(self._access)
        if record.instant or not self.chained:
            job = self._handler
            job.frame, job.ready_ns, job.after = record.frame, now_ns, row
            job.post(INPUT, row, 0, now_ns)
        else:
            self._start_next(now_ns, row)

    def _interrupt_handled(self, now_ns: int, row: int) -> None:
        raised_by = self._current
        self.last_done[raised_by.channel] = raised_by.frame, now_ns, row
        self.records.interrupts_ns.extend((now_ns, now_ns - raised_by.end_ns))
        for record in self.records.tasks[self.reported : self.ended]:
            record.reported_ns = now_ns
        self.reported = self.ended
        sleepers, self.sleepers = self.sleepers, []
        for handle, woken in sleepers:
            if self.has_finished(handle):
                woken.succeed(after_row(row))
            else:
                self.sleepers.append((handle, woken))
        self._start_next(now_ns, row)
