"""The calls that a thread of the program can make. Each is a SimPy generator, and takes CPU time."""

from __future__ import annotations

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
        self.thread = Thread(self.machine)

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
        access = _EngineAccess(operation.name, inputs, outputs, compute)
        for index, task in enumerate(tasks):
            yield thread.execute(driver.tasks.create, self.frame)
            is_last, now_ns = task == tasks[-1], thread.ready_ns
            record = TaskRecord(
                self.channel, self.frame, task, operation.operators[index], instant and is_last, now_ns
            )
            at_start = (
                access if compute and task == tasks[0] else None
            )  # without pixels there is nothing to read
            handle = driver.enqueue(record, thread.cause, at_start, access if is_last else None)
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
        for each in inputs:
            if each.writers:
                self._fault("early_read", operation, each, each.writers[0])
            self._fault("stale_cache", operation, each, each.outdated_by)
        results = _results(compute, inputs, [each.load() for each in inputs], outputs)
        for each, value in zip(outputs, results, strict=True):
            if not (each.writers and each in inputs):  # that race is reported already
                self._fault("early_write", operation, each, next(iter(each.readers + each.writers), None))
            each.store(value, operation.name)
        yield self.thread.execute(operation.tasks[0], self.frame)

    def end_frame(self, number: int, born_ns: int) -> None:
        self.machine.trace.streams[self.channel].deliver(
            number, born_ns, self.machine.now_ns, self.thread.after
        )
        self.frame += 1

    def _report_not_flushed(self, operation: Operation, buffers: Sequence[Buffer]) -> None:
        for each in dict.fromkeys(buffers):
            self._fault("not_flushed", operation, each, each.dirtied_by)

    def _fault(self, kind: FaultKind, operation: Operation, buffer: Buffer, other: str | None) -> None:
        if other is not None:
            fault = Fault(kind, operation.name, buffer.layout.name, other)
            self.driver.records.faults.setdefault(fault, []).append(self.frame)


class _EngineAccess:
    """The engine reads DDR when a task starts, and the results are there when it ends."""

    __slots__ = ("compute", "inputs", "node", "outputs", "values")

    def __init__(
        self, node: str, inputs: Sequence[Buffer], outputs: Sequence[Buffer], compute: Compute | None
    ) -> None:
        self.node, self.compute = node, compute
        self.inputs, self.outputs = inputs, outputs
        self.values: list[Value | None] = []
        for each in inputs:
            each.readers.append(node)
        for each in outputs:
            each.writers.append(node)

    def read(self) -> None:
        self.values = [each.in_ddr for each in self.inputs]

    def write(self) -> None:
        results = _results(self.compute, self.inputs, self.values, self.outputs)
        for each in self.inputs:
            each.readers.remove(self.node)
        for index, each in enumerate(self.outputs):
            each.writers.remove(self.node)
            each.store_past_cache(results[index], self.node)


def _results(
    compute: Compute | None, inputs: Sequence[Buffer], values: list[Value | None], outputs: Sequence[Buffer]
) -> Sequence[Value | None]:
    if compute is None:
        return [None] * len(outputs)
    pairs = zip(inputs, values, strict=True)
    return compute([each.layout.shape.zeros() if value is None else value for each, value in pairs])
