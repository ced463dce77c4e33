"""A simulated SoC whose clock advances as the program calls it. It uses the same driver model as workloads."""

from __future__ import annotations

from collections.abc import Sequence
from dataclasses import dataclass, replace
from pathlib import Path
from typing import Any

import numpy as np

from socsim.analysis.run import Run
from socsim.data import limits
from socsim.data.documents import Document
from socsim.data.shapes import Value, shape_of
from socsim.data.units import NS_PER_MS, parse_time_ns
from socsim.engine.threads import Answer, Waiting
from socsim.errors import InputError, VerifyError, located
from socsim.kernels.declaration import port_at
from socsim.kernels.registry import find_kernel
from socsim.plan.binding import bind, completed
from socsim.plan.model import Stream, Task
from socsim.runtimes.ive.plan.layout import Layout, scratch_bytes
from socsim.runtimes.ive.plan.model import GRAPH, IvePlan
from socsim.runtimes.ive.plan.operations import Pricer, with_unique_name
from socsim.runtimes.ive.plan.program import video_mb_s
from socsim.runtimes.ive.plan.rules import as_taken_by
from socsim.runtimes.ive.scheduler import buffers
from socsim.runtimes.ive.scheduler.accesses import Access, Compute
from socsim.runtimes.ive.scheduler.calls import Caller
from socsim.runtimes.ive.scheduler.driver import Driver
from socsim.runtimes.ive.spec import BufferSpec, Spec
from socsim.simulation.loading import chip_of, load
from socsim.simulation.result import Result
from socsim.simulation.running import SteppedMachine
from socsim.workload.timing import parse_timing

_MAX_LIST_COLUMNS = 5  # an array of at most this width is a list of points or regions, not a picture


class Buffer:
    """Memory that the CPU and the engine share. `Board.alloc` makes one."""

    def __init__(self, board: Board, layout: Layout) -> None:
        self._board, self._memory, self._layout = board, buffers.Buffer(layout), layout

    def read(self) -> Value:
        """Return what the CPU sees now. It is old data if the task has not finished or the cache is stale."""
        seen: list[Value] = []

        def capture(values: list[Value]) -> list[Value]:
            seen.extend(values)
            return []

        self._board._cpu_access("read", [self], [], capture)
        return _copied(seen[0])

    def write(self, contents: Value) -> None:
        """Write it from the CPU. A cached buffer then needs a `flush` before the engine sees the data."""
        value, shape = _arrays(contents), self._layout.shape
        found = [(each.shape, each.dtype) for each in (value if isinstance(value, list) else [value])]
        wanted = [(dims, shape.dtype) for dims in shape.array_dims()]
        if shape.kind == "tensor" and len(found) == 1 and found[0][0][:1] < wanted[0][0][:1]:
            wanted = [(found[0][0][:1] + wanted[0][0][1:], shape.dtype)]  # a list need not be full
        if found != wanted:
            given, needed = (
                " + ".join(f"{dtype} {dims}" for dims, dtype in side) for side in (found, wanted)
            )
            raise InputError(f"'{self._layout.name}' is {shape}, and cannot hold {given}", f"Give {needed}")
        own = _copied(value)  # only now: a wrong array may be huge
        self._board._cpu_access("write", [], [self], lambda _: [own])

    def flush(self) -> None:
        """Flush the CPU's cache, as HI_MPI_SYS_MmzFlushCache does."""
        board = self._board
        board._run(board._caller.flush(board._pricer.flush("flush", [self._layout]), [self._memory]))

    def __repr__(self) -> str:
        return f"<Buffer {self._layout.name}: {self._layout.shape}>"


@dataclass(frozen=True, eq=False)
class Handle:
    """What a call returns at once. An operator that runs on the CPU has already finished, and has no number."""

    number: int | None
    outputs: tuple[Buffer, ...]


class Board:
    """One thread on one simulated SoC. `settings` are a workload's `video`, `background` and `soc_settings`."""

    def __init__(self, soc: str | Path = "hi3516a", **settings: Any) -> None:
        if unknown := set(settings) - {"video", "background", "soc_settings"}:
            raise InputError(
                f"a Board has no '{min(unknown)}'", "It takes video, background and soc_settings"
            )
        workload = load(Document.of({"runtime": "ive", "name": "program", "soc": soc, **settings}, "Board"))
        assert isinstance(workload.spec, Spec)
        chip = chip_of(workload)
        # A task without steps tells the machine that more tasks will be added as it runs.
        tasks = [Task(GRAPH, "program", chip.soc.target_name("CPU"), (), role="host")]

        def add_first(task: Task) -> int:
            tasks.append(task)
            return len(tasks) - 1

        driver_tasks = Pricer(chip, add_first).driver_tasks()
        read_mb_s, write_mb_s = video_mb_s(workload.spec, chip)
        plan = IvePlan(
            workload,
            chip,
            1,
            tuple(tasks),
            (Stream(GRAPH, "program", 0, 0),),
            read_mb_s,
            write_mb_s,
            0,
            (),
            driver_tasks,
            {},
        )
        if plan.shared_mb_s < 1:
            raise VerifyError("video and background traffic need more than DDR gives", "Lower them", "Board")
        self._session = SteppedMachine(plan)
        self._machine = self._session.machine
        self._caller = Caller(Driver(self._machine, plan), 0)
        self._pricer = Pricer(chip, self._task_index)
        self._task_indices: dict[Task, int] = {}
        self._buffer_count = self._memory_bytes = self._scratch_bytes = self._frame_start_ns = 0
        self._notes: dict[str, None] = {}  # in order, and each once
        self._result: Result | None = None
        self._closed_by = ""

    @property
    def now_ms(self) -> float:
        return self._machine.now_ns / NS_PER_MS

    @property
    def faults(self) -> list[str]:
        """The races and missing flushes so far, each as a sentence."""
        return [str(fault) for fault in self._caller.driver.records.faults]

    def alloc(self, contents: Value | None = None, /, *, name: str | None = None, **keys: Any) -> Buffer:
        """Allocate a buffer. Declare it with the keys of a workload's `data`, or give its `contents`."""
        document = Document.of(keys, "alloc")
        if unused := {"value", "source"} & set(keys):
            raise InputError(f"alloc has no '{min(unused)}'", "Pass the contents as an array")
        spec = document.validate(BufferSpec)
        shape = spec.shape()
        if contents is not None and shape.dims is None:
            value = _arrays(contents)
            is_list = (
                isinstance(value, np.ndarray) and value.ndim == 2 and value.shape[1] <= _MAX_LIST_COLUMNS
            )
            shape = shape_of(value, "tensor") if is_list else shape_of(value, None, spec.format)
        buffer = self._new_buffer(Layout.of(name or f"buffer {self._buffer_count}", completed(shape), spec))
        if contents is not None:
            buffer.write(contents)
        return buffer

    def call(
        self,
        operator: str,
        /,
        *inputs: Buffer,
        out: Buffer | Sequence[Buffer] | None = None,
        instant: bool = True,
        time: str | None = None,
        **params: Any,
    ) -> Handle:
        """Create a task. Without `out`, every output gets a new buffer. `time` replaces the SoC's cost."""
        kernel = find_kernel(operator if "." in str(operator) else f"ive.{operator}")
        given = [] if out is None else list(out) if isinstance(out, list | tuple) else [out]
        for each in (*inputs, *given):
            if not isinstance(each, Buffer) or each._board is not self:
                cause = (
                    f"HI_ERR_IVE_BADADDR: '{kernel.name}' was given something that is not this board's buffer"
                )
                raise VerifyError(cause, "Pass board.alloc(array), or one of a handle's outputs")
        outputs = [each for each in given if isinstance(each, Buffer)]
        on_engine = self._pricer.runs_on_engine(kernel, None)
        read, written = ([each._layout for each in side] for side in (inputs, outputs))
        shapes = [as_taken_by(kernel, each.shape) for each in read]
        if out is None:
            call = kernel.bind(shapes, params)
            ports = (port_at(kernel.outputs, index) for index in range(len(call.outputs)))
            names = [f"{kernel.name.removeprefix('ive.')} {port.name}" for port in ports]
            written = [Layout.of(*each, BufferSpec()) for each in zip(names, call.outputs, strict=True)]
        else:
            declared = {f"out[{index}]": each.shape for index, each in enumerate(written)}
            call, _ = bind(kernel, shapes, params, declared, Path())
        timing = None if time is None else parse_timing(str(time))
        name = kernel.name.removeprefix("ive.")
        operation = self._pricer.operation(name, on_engine, kernel, call, timing, read, written)
        self._notes |= dict.fromkeys(each.note for each in operation.refusals)
        outputs = outputs or [self._new_buffer(each) for each in written]
        self._scratch_bytes = max(self._scratch_bytes, scratch_bytes(kernel.name, read))
        state = kernel.create(call) if kernel.create else None
        memories = [each._memory for each in inputs], [each._memory for each in outputs]

        def compute(values: list[Value]) -> Sequence[Value]:
            with located(name):
                try:
                    return kernel.run(call, values, state)
                except InputError:
                    # The engine is left in the middle of a task.
                    self._closed_by = f"the task '{name}' has failed" if on_engine else ""
                    raise

        if on_engine:
            return Handle(
                self._run(self._caller.create(Access(operation, *memories, compute), instant)), tuple(outputs)
            )
        self._run(self._caller.work(Access(operation, *memories, compute)))
        return Handle(None, tuple(outputs))

    def query(self, handle: Handle, block: bool = True) -> bool:
        """Whether the task has finished, and with it all that were created before it."""
        if not isinstance(handle, Handle) or handle.outputs[0]._board is not self:
            raise VerifyError(
                "HI_ERR_IVE_ILLEGAL_PARAM: that is not one of this board's handles",
                "Pass the result of `call`",
            )
        return handle.number is None or self._run(self._caller.query(handle.number, block))

    def work(self, time: str, name: str = "work") -> None:
        """Keep the CPU busy, as your own code would."""
        operation = self._pricer.operation(name, False, None, None, parse_timing(str(time)), [], [])
        self._run(self._caller.work(Access(operation, [], [], None)))

    def sleep(self, time: str) -> None:
        self._run(self._caller.sleep(parse_time_ns(time)))

    def end_frame(self) -> None:
        """Mark the end of a frame, for fps and latency. A program without marks is one frame."""
        self._check_open()
        self._caller.end_frame(self._caller.frame, self._frame_start_ns)
        self._frame_start_ns = self._machine.now_ns

    def finish(self) -> Result:
        """Let the engine finish, and return the run's figures. The board takes no more calls."""
        if self._result is None:
            self._check_open()
            if not self._task_indices:
                raise InputError("the program has called nothing", "Use `call` first")
            self._session.run_until(lambda: False)
            if not self._caller.frame:
                self.end_frame()
            memory_bytes = self._memory_bytes + self._scratch_bytes
            plan = replace(
                self._machine.plan,
                frames=self._caller.frame,
                memory_bytes=memory_bytes,
                notes=tuple(self._notes),
            )
            self._result, self._closed_by = Result(Run(plan, self._machine.trace)), "it has finished"
        return self._result

    def _check_open(self) -> None:
        if self._closed_by:
            raise InputError(f"the board takes no more calls: {self._closed_by}", "Make another Board")

    def _run(self, calling: Waiting[Answer]) -> Answer:
        self._check_open()
        return self._session.call(calling)

    def _task_index(self, task: Task) -> int:
        if task not in self._task_indices:
            self._check_open()
            self._task_indices[task] = self._machine.add(with_unique_name(task, self._machine.plan.tasks))
        return self._task_indices[task]

    def _new_buffer(self, layout: Layout) -> Buffer:
        limits.check(
            layout.size_bytes, limits.MAX_PIXEL_BYTES, "the buffer's size in bytes", "Use a smaller one"
        )
        self._buffer_count += 1
        self._memory_bytes += layout.size_bytes
        return Buffer(self, layout)

    def _cpu_access(self, name: str, read: list[Buffer], written: list[Buffer], compute: Compute) -> None:
        sizes_bytes = (sum(each._layout.shape.size_bytes for each in side) for side in (read, written))
        operation = self._pricer.copy(name, *sizes_bytes)
        memories = [each._memory for each in read], [each._memory for each in written]
        self._run(self._caller.work(Access(operation, *memories, compute)))


def _copied(value: Value) -> Value:
    """Copy the arrays, so that the caller's data and the simulated memory stay separate."""
    return [each.copy() for each in value] if isinstance(value, list) else value.copy()


def _arrays(value: Value) -> Value:
    if isinstance(value, np.ndarray):
        return value
    if not (
        isinstance(value, list | tuple) and value and all(isinstance(each, np.ndarray) for each in value)
    ):
        raise InputError("the contents are not a numpy array", "Give one, or a list of planes or levels")
    return list(value)
