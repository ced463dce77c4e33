"""Keep a long run small: full detail for its first part, and only totals after that. Pictures are always kept."""

from __future__ import annotations

from collections.abc import Callable
from typing import Any, NamedTuple

import numpy as np

from socsim.data.shapes import Array
from socsim.engine.loads import Loads, loads_in
from socsim.engine.machine import Machine
from socsim.engine.trace import EXECUTION, SPAN, Window

OnAggregate = Callable[[Array, Array], None]  # gets the executions and spans that are replaced with totals


class Slice(NamedTuple):
    """The totals of the work that ended in one window of time."""

    window_ns: Window
    loads: Loads


class Aggregator:
    """The rows that the trace holds now are kept. Each call of `aggregate` replaces newer rows with their totals."""

    def __init__(self, machine: Machine, on_aggregate: OnAggregate | None = None) -> None:
        self.on_aggregate = on_aggregate
        self.machine, trace = machine, machine.trace
        self.aggregated_ns = machine.now_ns
        pool_logs = [log for pool in trace.pools for log in (pool.taken_ns, pool.returned_ns, pool.waits_ns)]
        logs: list[Any] = [trace.execution_log, trace.span_log, trace.ddr_log, *pool_logs]
        self.kept = [(log, len(log)) for log in logs]

    def aggregate(self) -> None:
        trace, now_ns = self.machine.trace, self.machine.now_ns
        rows = np.frombuffer(trace.execution_log[self.kept[0][1] :], EXECUTION)
        spans = trace.with_uncontended_steps(np.frombuffer(trace.span_log[self.kept[1][1] :], SPAN), rows)
        if self.on_aggregate:
            self.on_aggregate(rows, spans)
        for log, length in self.kept:
            del log[length:]
        loads = loads_in(trace, len(self.machine.works), rows, spans, (0, now_ns))
        trace.slices.append(Slice((self.aggregated_ns, now_ns), loads))
        self.aggregated_ns = now_ns
