"""The start of a run, up to a number of executions: what a trace file or a page holds."""

from __future__ import annotations

from collections import defaultdict

import numpy as np

from socsim.analysis.run import Run
from socsim.analysis.series import StepFunction, buffers_in_use, ddr_traffic, loss_times_ns
from socsim.data.units import NS_PER_MS
from socsim.engine.trace import PoolLog

MAX_TRACE_EXECUTIONS = 500_000  # in a Perfetto or VCD file


class Excerpt:
    """`rows` are in the order of their ends, so every cause comes before its effect."""

    def __init__(self, run: Run, max_executions: int) -> None:
        self.run, self.tasks = run, run.plan.tasks
        self.rows = run.rows[:max_executions]
        self.end_ns = int(self.rows["end_ns"][-1])
        self.causes = self.rows["cause"]
        self.wait_for_target_ns = run.wait_for_target_ns[:max_executions]
        self.targets = list(run.target_loads)
        self.target_of = [self.targets.index(task.target) for task in self.tasks]  # by task
        self._graphs_with: defaultdict[str, set[str]] = defaultdict(set)
        for graph, name in (*((each.graph, each.name) for each in self.tasks), *run.trace.contents):
            self._graphs_with[name].add(graph)
        for pool in run.trace.pools:
            self._graphs_with[pool.name].add(pool.graph)

    @property
    def cut_note(self) -> str:
        """Say where the excerpt ends. The text is empty if it is the whole run."""
        if len(self.rows) == self.run.trace.rows:
            return ""
        return (
            f"Only the first {len(self.rows):,} of {self.run.trace.rows:,} executions are here, "
            f"up to {self.end_ns / NS_PER_MS:,.0f} ms."
        )

    def label(self, graph: str, name: str) -> str:
        """Return the name of a node or of data. Add the graph's name if another graph uses the same one."""
        return f"{name} ({graph})" if len(self._graphs_with[name]) > 1 else name

    def ddr_mb_s(self) -> dict[str, StepFunction]:
        """Return the read, write and total traffic, rounded to whole MB/s."""
        read, write = ddr_traffic(self.run, (0, self.end_ns))
        total = read._replace(value=read.value + write.value)
        return {"read": _changes(read), "write": _changes(write), "total": _changes(total)}

    def buffers_in_use(self) -> list[tuple[PoolLog, StepFunction]]:
        return [(pool, _changes(buffers_in_use(pool, (0, self.end_ns)))) for pool in self.run.trace.pools]

    def dropped_ns(self) -> dict[int, list[int]]:
        """Return the times of the dropped frames, by the source's task. Their count is limited, like that of rows."""
        return loss_times_ns(self.run, (0, self.end_ns), max(len(self.rows), 10_000))


def _changes(steps: StepFunction) -> StepFunction:
    """Round the values, and leave out the steps that take no time or change nothing."""
    has_length = np.diff(steps.time_ns) > 0
    time_ns, value = steps.time_ns[:-1][has_length], np.rint(steps.value[has_length]).astype(np.int64)
    differs = np.append(True, value[1:] != value[:-1])
    return StepFunction(np.append(time_ns[differs], steps.time_ns[-1]), value[differs])
