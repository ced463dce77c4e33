"""The calls that a thread of the program can make. Each is a SimPy generator, and takes CPU time."""

from __future__ import annotations

from collections import deque
from collections.abc import Callable, Sequence

from socsim.data.shapes import Value
from socsim.engine.threads import Thread, Waiting
from socsim.runtimes.ive.plan.model import Operation
from socsim.runtimes.ive.scheduler.buffers import Buffer
from socsim.runtimes.ive.scheduler.driver import Driver
from socsim.runtimes.ive.scheduler.records import Fault, FaultKind, TaskRecord

Compute = Callable[
    [list[Value]], Sequence[Value]
]  # makes outputs from inputs. A frame without pixels has none


class Caller:
    def __init__(self, driver: Driver, channel: int) -> None:
        self.driver, self.machine, self.channel = driver, driver.machine, channel
        self.frame = 0
        self.creating: int | None = None  # the task that it last began to create
        self.thread = Thread(self.machine)
        self.unfinished: deque[_EngineAccess] = deque()  # of its operations on the engine, the oldest first

    def create(
        self,
        operation: Operation,
        inputs: Sequence[Buffer],
        outputs: Sequence[Buffer],
        instant: bool,
        compute: Compute | None,
    ) -> Waiting[int]:
        """Queue the operation's tasks, and return the last one's handle."""
        driver, thread, tasks = self.driver, self.thread, operation.tasks
        driver.check_room(len(tasks))
        for each in (*inputs, *outputs):
            if each.dirtied_by is not None:
                self._report_not_flushed(operation, (*inputs, *outputs))
                break
        access = _EngineAccess(operation.name, inputs, outputs, compute, self.unfinished)
        at_start = access if compute else None  # without pixels there is nothing to read
        for task in tasks:
            self.creating = task
            yield thread.execute(driver.tasks.create, self.frame)
            is_last = task == tasks[-1]
            operator = operation.operators[tasks.index(task)]
            record = TaskRecord(
                self.channel, self.frame, task, operator, instant and is_last, thread.ready_ns
            )
            handle = driver.enqueue(record, thread.cause, at_start, access if is_last else None)
            at_start = None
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

    def work(
        self,
        operation: Operation,
        inputs: Sequence[Buffer],
        outputs: Sequence[Buffer],
        compute: Compute | None,
    ) -> Waiting[None]:
        """Run on the CPU. It reads and writes at its start, which is the worst moment for a race with a task."""
        unfinished = self.unfinished
        for each in inputs:
            if unfinished:
                self._fault("early_read", operation, each, self._writer_of(each))
            if each.outdated_by is not None:
                self._fault("stale_cache", operation, each, each.outdated_by)
        results = _results(compute, inputs, [each.load() for each in inputs], outputs)
        for index, each in enumerate(outputs):
            if unfinished and not (self._writer_of(each) and each in inputs):  # that race is reported already
                self._fault("early_write", operation, each, self._reader_of(each) or self._writer_of(each))
            each.store(results[index], operation.name)
        yield self.thread.execute(operation.tasks[0], self.frame)

    def end_frame(self, number: int, born_ns: int) -> None:
        self.machine.trace.streams[self.channel].deliver(
            number, born_ns, self.machine.now_ns, self.thread.after
        )
        self.frame += 1

    def _reader_of(self, buffer: Buffer) -> str | None:
        return next((each.node for each in self.unfinished if buffer in each.inputs), None)

    def _writer_of(self, buffer: Buffer) -> str | None:
        return next((each.node for each in self.unfinished if buffer in each.outputs), None)

    def _report_not_flushed(self, operation: Operation, buffers: Sequence[Buffer]) -> None:
        for each in dict.fromkeys(buffers):
            self._fault("not_flushed", operation, each, each.dirtied_by)

    def _fault(self, kind: FaultKind, operation: Operation, buffer: Buffer, other: str | None) -> None:
        if other is not None:
            fault = Fault(kind, operation.name, buffer.layout.name, other)
            self.driver.records.faults.setdefault(fault, []).append(self.frame)


class _EngineAccess:
    """The engine reads DDR when a task starts, and the results are there when it ends."""

    __slots__ = ("compute", "inputs", "node", "outputs", "unfinished", "values")

    values: list[Value | None]

    def __init__(
        self,
        node: str,
        inputs: Sequence[Buffer],
        outputs: Sequence[Buffer],
        compute: Compute | None,
        unfinished: deque[_EngineAccess],
    ) -> None:
        self.node, self.compute, self.unfinished = node, compute, unfinished
        self.inputs, self.outputs = inputs, outputs
        unfinished.append(self)

    def read(self) -> None:
        self.values = [each.in_ddr for each in self.inputs]

    def write(self) -> None:
        results = self.compute and _results(self.compute, self.inputs, self.values, self.outputs)
        self.unfinished.remove(self)
        for index, each in enumerate(self.outputs):
            each.store_past_cache(results[index] if results else None, self.node)


def _results(
    compute: Compute | None, inputs: Sequence[Buffer], values: list[Value | None], outputs: Sequence[Buffer]
) -> Sequence[Value | None]:
    if compute is None:
        return [None] * len(outputs)
    pairs = zip(inputs, values, strict=True)
    return compute([each.layout.shape.zeros() if value is None else value for each, value in pairs])
