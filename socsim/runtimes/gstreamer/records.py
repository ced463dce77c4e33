"""What a finished run of a pipeline keeps for its figures. It is the trace's `details`."""

from __future__ import annotations

from array import array
from collections import Counter
from dataclasses import dataclass, field
from typing import Any, NamedTuple, TypeVar

from socsim.analysis.run import Run

Log = TypeVar("Log")


class SinkLog(NamedTuple):
    arrivals: int
    too_late: int  # the buffers that it dropped for being late
    ages_ns: array[int]  # each buffer's age on arrival, as a latency tracer measures it


@dataclass
class Records:
    dropped_by: Counter[str] = field(default_factory=Counter)  # by element
    sinks: dict[str, SinkLog] = field(default_factory=dict)
    _vendor_logs: dict[type, Any] = field(default_factory=dict)

    def keep(self, log: object) -> None:
        """Store the log of one vendor's elements."""
        self._vendor_logs[type(log)] = log

    def log(self, kind: type[Log]) -> Log:
        log: Log = self._vendor_logs[kind]
        return log


def records_of(run: Run) -> Records:
    records: Records = run.trace.details
    return records
