"""What the runtime keeps in the trace, beyond the executions."""

from __future__ import annotations

from array import array
from dataclasses import dataclass, field
from typing import Literal, NamedTuple

FaultKind = Literal["early_read", "early_write", "not_flushed", "stale_cache"]

_SENTENCES = {
    "early_read": "'{node}' read '{data}' before the task '{other}' had finished, and got old data. "
    "Query that task first.",
    "early_write": "'{node}' wrote '{data}' before the task '{other}' had finished with it. Query that task first.",
    "not_flushed": "'{node}' was handed the cached buffer '{data}', which '{other}' had written and nothing had "
    "flushed. The engine sees only DDR, so flush it first.",
    "stale_cache": "'{node}' read '{data}' from the cache, and missed what '{other}' had written to DDR. "
    "Flush it first.",
}


class Fault(NamedTuple):
    kind: FaultKind
    node: str
    data: str
    other: str  # the node on the other side of the race

    def __str__(self) -> str:
        return _SENTENCES[self.kind].format(**self._asdict())


@dataclass(slots=True)
class TaskRecord:
    """A task's handle is its index in `Records.tasks`."""

    channel: int
    frame: int
    task: int  # of the plan
    operator: str
    instant: bool
    created_ns: int
    start_ns: int = 0
    end_ns: int = 0
    reported_ns: int = 0  # the time of its interrupt. From then on, a query says that it has finished


@dataclass
class Records:
    tasks: list[TaskRecord] = field(default_factory=list)
    peak_queued: int = 0
    faults: dict[Fault, list[int]] = field(default_factory=dict)  # the frames in which each fault happened
    # Pairs: when an interrupt ended, and its duration.
    interrupts_ns: array[int] = field(default_factory=lambda: array("q"))
    skipped_cycles: int = 0  # a sweep left out this many repeats of the trace's cycle, just after that cycle
