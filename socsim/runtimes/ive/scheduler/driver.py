"""The driver's queue: tasks run in order of creation, and interrupts tell which have finished."""

from __future__ import annotations

from collections import deque
from collections.abc import Callable
from functools import partial

import simpy

from socsim.engine.jobs import OneOff
from socsim.engine.machine import Machine
from socsim.engine.threads import after_row
from socsim.engine.trace import INPUT, TARGET
from socsim.errors import VerifyError
from socsim.runtimes.ive.plan.model import IvePlan
from socsim.runtimes.ive.scheduler.records import Records, TaskRecord

Hook = Callable[[], None]


class Driver:
    """The driver hands the engine all the tasks that wait, as one chain. Later ones wait for the next chain.

    After an instant task, and after a chain's last, the engine raises an interrupt and stands still until the
    handler has run.
    """

    def __init__(self, machine: Machine, plan: IvePlan) -> None:
        self.machine, self.tasks, self.capacity = machine, plan.driver, plan.queue_tasks
        self.records = machine.trace.details = Records()
        self.waiting: deque[tuple[TaskRecord, int, Hook, Hook]] = deque()
        self.busy = False
        self.chained = 0  # of the waiting tasks, those that the engine has been handed
        self.ended = self.reported = 0  # counts, and so the first handle that is not
        self.last_done: dict[int, tuple[int, int, int]] = {}  # by channel: the frame, the time and the row
        self.sleepers: list[tuple[int, simpy.Event]] = []

    def check_room(self, tasks: int) -> None:
        if len(self.records.tasks) - self.reported + tasks > self.capacity:
            raise VerifyError(
                f"HI_ERR_IVE_BUF_FULL: the driver's queue holds {self.capacity} tasks, and is full",
                "Query a task before creating more",
            )

    def enqueue(self, record: TaskRecord, created_by: int, on_start: Hook, on_end: Hook) -> int:
        """The task's handle."""
        self.check_room(1)
        records = self.records
        records.tasks.append(record)
        records.peak_queued = max(records.peak_queued, len(records.tasks) - self.reported)
        self.waiting.append((record, created_by, on_start, on_end))
        if not self.busy:
            self._start_next(created_by)
        return len(records.tasks) - 1

    def has_finished(self, handle: int) -> bool:
        return handle < self.reported

    def finish_of(self, handle: int) -> simpy.Event:
        self.sleepers.append((handle, woken := self.machine.env.event()))
        return woken

    def _start_next(self, cause: int) -> None:
        self.busy = bool(self.waiting)
        if not self.busy:
            return
        self.chained = (self.chained or len(self.waiting)) - 1
        record, created_by, on_start, on_end = self.waiting.popleft()
        record.start_ns = self.machine.now_ns
        on_start()
        # Tasks run in order, so a task is not ready before the earlier ones of its own frame are done.
        ready_ns, after = record.created_ns, created_by
        frame, done_ns, done_row = self.last_done.get(record.channel, (None, 0, 0))
        if frame == record.frame and done_ns > ready_ns:
            ready_ns, after = done_ns, done_row
        job = OneOff(
            self.machine.works[record.task], record.frame, partial(self._end, record, on_end), ready_ns
        )
        job.after = after
        self.machine.post(job, TARGET if record.start_ns > ready_ns else INPUT, cause)

    def _end(self, record: TaskRecord, on_end: Hook, now_ns: int, row: int) -> None:
        record.end_ns = now_ns
        self.ended += 1
        self.last_done[record.channel] = record.frame, now_ns, row
        on_end()
        if record.instant or not self.chained:
            job = OneOff(
                self.machine.works[self.tasks.interrupt], record.frame, partial(self._report, record), now_ns
            )
            job.after = row
            self.machine.post(job, INPUT, row)
        else:
            self._start_next(row)

    def _report(self, raised_by: TaskRecord, now_ns: int, row: int) -> None:
        self.last_done[raised_by.channel] = raised_by.frame, now_ns, row
        self.records.interrupts_ns.append((now_ns, now_ns - raised_by.end_ns))
        for record in self.records.tasks[self.reported : self.ended]:
            record.reported_ns = now_ns
        self.reported = self.ended
        for handle, woken in self.sleepers:
            if self.has_finished(handle):
                woken.succeed(after_row(row))
        self.sleepers = [each for each in self.sleepers if not self.has_finished(each[0])]
        self._start_next(row)
