"""The record of a run: each execution with its cause, each picture delivered or lost, and the bytes moved."""

from __future__ import annotations

import math
import struct
from array import array
from collections.abc import Callable, Sequence
from dataclasses import dataclass, field
from typing import TYPE_CHECKING, Any, NamedTuple

import numpy as np

from socsim.data.shapes import Array, Shape, Value
from socsim.engine.phases import Clocks
from socsim.plan.model import Capacity, Plan

if TYPE_CHECKING:
    from socsim.engine.aggregation import Slice

Window = tuple[int, int]  # in nanoseconds: after the first time, up to and including the second

# An execution is known by its row: its place in the order of ends.
NO_ROW = -1  # as a cause: a clock, or the start of the run
NO_FRAME = -1  # in `Trace.frames`: work that became part of no frame

# Rows are packed as they come: a tenth of the memory of tuples, and numpy reads them without a copy.
EXECUTION = np.dtype(
    [
        (name, np.int64)
        for name in (
            "task",
            "frame",
            "ready_ns",  # its inputs were complete, or its frame was started
            "start_ns",
            "end_ns",
            "blocked_ns",  # the part of the wait that was for a buffer
            "message_ns",  # the part that messages took. The rest was for the target
            "reason",  # the last thing that it waited for: an index into `reasons`
            "cause",  # the row whose end ended that wait
            "after",  # the row that completed its inputs
        )
    ]
)
# A span is uninterrupted work on one engine. `work_ns` is how long it would have taken with DDR to itself.
SPAN = np.dtype(
    [(name, np.int64) for name in ("engine", "task", "start_ns", "end_ns")]
    + [(name, np.float64) for name in ("work_ns", "read_bytes", "write_bytes")]
)
# `number` counts the source's pictures, lost ones too. `row` is the execution that delivered it.
PICTURE = np.dtype([("born_ns", np.int64), ("end_ns", np.int64), ("number", np.int32), ("row", np.int32)])
pack_execution = struct.Struct("10q").pack
pack_span = struct.Struct("4q3d").pack
pack_ddr_speed = struct.Struct("2d").pack
_pack_picture = struct.Struct("2q2i").pack


class Reason(NamedTuple):
    kind: str  # input, target, depth, host, buffers, feedback, queue or source
    name: str = ""


INPUT, TARGET, DEPTH, HOST = range(4)


class UncontendedStep(NamedTuple):
    engine: int
    read_bytes: int
    write_bytes: int
    durations_ns: Sequence[int]  # at full speed, cycled frame by frame


class Cycle(NamedTuple):
    """A part of the run that repeats exactly, until the end of the run is near."""

    window_ns: Window
    rows: range
    pictures: list[range]  # by stream: the pictures delivered in it


class StreamLog:
    """The pictures of one stream that were delivered, and those that were lost."""

    def __init__(self) -> None:
        self.delivered = 0
        self.last_number = -1  # of the picture that was last delivered
        self._pictures = bytearray()
        self._losses = array("q")

    def deliver(self, number: int, born_ns: int, now_ns: int, row: int) -> None:
        self.delivered += 1
        self.last_number = number
        self._pictures += _pack_picture(born_ns, now_ns, number % 2**31, row)

    def lose(self, time_ns: int, count: int = 1) -> None:
        """Record lost pictures. They are one period of the source apart, and the first is at `time_ns`."""
        self._losses.append(time_ns)
        self._losses.append(count)

    def pictures(self) -> Array:
        return np.frombuffer(self._pictures, PICTURE)

    def losses(self) -> Array:
        """Return two columns: the time and the count."""
        return np.frombuffer(self._losses, np.int64).reshape(-1, 2)


@dataclass
class PoolLog:
    """When buffers left a pool and came back."""

    graph: str
    name: str
    buffers: int
    buffer_bytes: int
    out_at_start: int = 0
    grown: int = 0  # how many of the buffers were added during the run
    taken_ns: array[int] = field(default_factory=lambda: array("q"))
    returned_ns: array[int] = field(default_factory=lambda: array("q"))
    # Pairs: when a wait for a buffer ended, and its length.
    waits_ns: array[int] = field(default_factory=lambda: array("q"))


@dataclass
class Contents:
    """The arrays that one object held: for each frame, one value for each item."""

    shape: Shape
    shown: bool  # it is an input or a result, not an intermediate object
    frames: dict[int, list[Value]] = field(default_factory=dict)


class Trace:
    """Read its arrays when the run is over: a log cannot grow while it is viewed."""

    def __init__(self, plan: Plan, clocks: Clocks) -> None:
        self.clocks = clocks
        self.engines = list(plan.chip.soc.engines)
        self.reasons = [Reason("input"), Reason("target"), Reason("depth"), Reason("host")]
        self.awaited: dict[int, str] = {}  # by reason
        self.renumber: Callable[[Array], Array] | None = None  # a runtime's own rule for `frames`
        # For each row, the name of what counts its frames. Without this, each graph counts its own.
        self.counters: Callable[[Array], list[str]] | None = None
        self.rows = 0  # executions so far, kept or not
        self.execution_log = bytearray()
        self.span_log = bytearray()
        # Tasks with one step on an uncontended engine log no spans, as those follow from their executions.
        self.uncontended_steps: dict[int, UncontendedStep] = {}
        # Pairs: a time, and the speed of work that uses DDR from then on.
        self.ddr_log = bytearray(pack_ddr_speed(0, 1))
        self.streams = [StreamLog() for _ in plan.streams]
        self.pools: list[PoolLog] = []
        # The smallest value of each capacity that gives the same run. Infinite if the run needed more than it had.
        self.needs: dict[Capacity, float] = {}
        self.cycle: Cycle | None = None
        self.stopped_early = False  # because the rest would only repeat the cycle
        self.slices: list[Slice] = []  # in a long run: the totals of all that came after the logs above
        self.contents: dict[tuple[str, str], Contents] = {}  # by graph and object
        self.details: Any = None  # a runtime's own records, for its own figures

    def reason(self, kind: str, name: str, awaited: str = "") -> int:
        """`awaited` completes "It waited for", where the kind and the name would mislead a reader."""
        if awaited:
            self.awaited[len(self.reasons)] = awaited
        self.reasons.append(Reason(kind, name))
        return len(self.reasons) - 1

    def grown_bytes(self) -> int:
        return sum(pool.grown * pool.buffer_bytes for pool in self.pools)

    def shortages(self) -> set[Capacity]:
        return {capacity for capacity, need in self.needs.items() if need == math.inf}

    def executions(self) -> Array:
        return np.frombuffer(self.execution_log, EXECUTION)

    def frames(self, rows: Array) -> Array:
        """Return a number for each of the first rows, which is the same for all the steps of one frame."""
        return self.renumber(rows) if self.renumber else rows["frame"]

    def ddr_speeds(self) -> Array:
        return np.frombuffer(self.ddr_log, np.float64).reshape(-1, 2)

    def spans(self) -> Array:
        """A span's engine is an index into `engines`, or -1."""
        return self.with_uncontended_steps(np.frombuffer(self.span_log, SPAN), self.executions())

    def with_uncontended_steps(self, logged: Array, rows: Array) -> Array:
        if not self.uncontended_steps:
            return logged
        steps = self.uncontended_steps.values()
        line_of = np.full(max(rows["task"].max(initial=0), *self.uncontended_steps) + 1, -1)
        line_of[list(self.uncontended_steps)] = range(len(steps))
        lines = line_of[rows["task"]]
        chosen = slice(None) if lines.min(initial=0) >= 0 else lines >= 0
        engine, read_bytes, write_bytes, count = np.array([(*each[:3], len(each[3])) for each in steps]).T
        lines, first = lines[chosen], count.cumsum() - count
        spans = np.empty(len(logged) + len(lines), SPAN)
        spans[: len(logged)] = logged
        added = spans[len(logged) :]
        for key in ("task", "start_ns", "end_ns"):
            added[key] = rows[key][chosen]
        added["engine"], added["read_bytes"], added["write_bytes"] = (
            engine[lines],
            read_bytes[lines],
            write_bytes[lines],
        )
        all_ns = np.concatenate([each.durations_ns for each in steps])
        added["work_ns"] = all_ns[first[lines] + rows["frame"][chosen] % count[lines]]
        return spans
