"""The calls that a thread of the program can make. Each is a SimPy generator, and takes CPU time."""

from __future__ import annotations

from collections.abc import Sequence

from socsim.engine.threads import Thread, Waiting
from socsim.runtimes.ive.plan.model import Operation
from socsim.runtimes.ive.scheduler.accesses import Access
from socsim.runtimes.ive.scheduler.buffers import Buffer
from socsim.runtimes.ive.scheduler.driver import Driver
from socsim.runtimes.ive.scheduler.records import Fault, FaultKind, TaskRecord


class Caller:
    def __init__(self, driver: Driver, channel: int) -> None:
        self.driver, self.machine, self.channel = driver, driver.machine, channel
        self.frame = 0
        self.creating: int | None = None  # the task that it last began to create
        self.thread = Thread(self.machine)
        self.unfinished = driver.unfinished[channel]

    def create(self, access: Access, instant: bool) -> Waiting[int]:
        """Queue the operation's tasks, and return the last one's handle."""
        driver, thread, operation = self.driver, self.thread, access.operation
        tasks = operation.tasks
        driver.check_room(len(tasks))
        for each in access.buffers:
            if each.dirtied_by is not None:
                self._report_not_flushed(access)
                break
        self.unfinished.append(access)
        for index, task in enumerate(tasks):
            self.creating = task
            yield thread.execute(driver.tasks.create, self.frame)
            operator, is_instant = operation.operators[index], instant and task == tasks[-1]
            record = TaskRecord(self.channel, self.frame, task, operator, is_instant, thread.ready_ns)
            handle = driver.enqueue(record, thread.cause, access)
        return handle

    def query(self, handle: int, block: bool) -> Waiting[bool]:
        driver = self.driver
        yield self.thread.execute(driver.tasks.query, self.frame)
        if block and not driver.has_finished(handle):
            yield from self.thread.wait(driver.finish_of(handle))
            yield self.thread.execute(driver.tasks.wake, self.frame)
        return driver.has_finished(handle)

    def sleep(self, time_ns: int) -> Waiting[None]:
        yield from self.thread.sleep(time_ns)

    def flush(self, operation: Operation, buffers: Sequence[Buffer]) -> Waiting[None]:
        yield self.thread.execute(operation.tasks[0], self.frame)
        for each in buffers:
            each.flush()

    def work(self, access: Access) -> Waiting[None]:
        """Run on the CPU. It reads and writes at its start, which is the worst moment for a race with a task."""
        operation, unfinished = access.operation, self.unfinished
        for each in access.inputs:
            if unfinished:
                self._fault("early_read", operation, each, self._writer_of(each))
            if each.outdated_by is not None:
                self._fault("stale_cache", operation, each, each.outdated_by)
        access.run_on_cpu()
        for each in access.outputs if unfinished else ():
            if not (self._writer_of(each) and each in access.inputs):  # that race is reported already
                self._fault("early_write", operation, each, self._reader_of(each) or self._writer_of(each))
        yield self.thread.execute(operation.tasks[0], self.frame)

    def end_frame(self, number: int, born_ns: int) -> None:
        self.machine.trace.streams[self.channel].deliver(
            number, born_ns, self.machine.now_ns, self.thread.after
        )
        self.frame += 1

    def _reader_of(self, buffer: Buffer) -> str | None:
        return next((each.operation.name for each in self.unfinished if buffer in each.inputs), None)

    def _writer_of(self, buffer: Buffer) -> str | None:
        return next((each.operation.name for each in self.unfinished if buffer in each.outputs), None)

    def _report_not_flushed(self, access: Access) -> None:
        for each in dict.fromkeys(access.buffers):
            self._fault("not_flushed", access.operation, each, each.dirtied_by)

    def _fault(self, kind: FaultKind, operation: Operation, buffer: Buffer, other: str | None) -> None:
        if other is not None:
            fault = Fault(kind, operation.name, buffer.layout.name, other)
            self.driver.records.faults.setdefault(fault, []).append(self.frame)
