"""The critical path, here called chain: from a late picture back through the executions that caused each other."""

from __future__ import annotations

from collections import Counter
from typing import NamedTuple

import numpy as np

from socsim.analysis.run import Run
from socsim.data import limits
from socsim.engine.trace import INPUT, NO_ROW, Reason

_MAX_ROWS = 4000  # of a run that does not repeat
_NOT_LIMITS = ("input", "target")  # waits that only pass on a frame or a target, so they are not limits


class Chain(NamedTuple):
    # How often it crosses each of the graph's own waits, or ends at one of its sources.
    waits: Counter[Reason]
    busy_ns: Counter[int]  # by task


def critical_chain(run: Run, stream: int) -> Chain:
    """Walk back along the causes. A loop is the critical cycle. If a clock ends the walk, it restarts earlier."""
    graph, cycle = run.plan.streams[stream].graph, run.trace.cycle
    delivered = run.trace.streams[stream].pictures()["row"]
    low, high = (cycle.rows.start, cycle.rows.stop) if cycle else _steady_rows(run, stream)
    rows = run.rows[low:high]
    tasks, reasons = rows["task"].tolist(), rows["reason"].tolist()
    # A timer that ran from its input's arrival only passes that input on.
    is_delayed = (rows["cause"] == NO_ROW) & (rows["reason"] == INPUT)
    causes = np.where(is_delayed, rows["after"], rows["cause"]).tolist()
    busy_ns = (rows["end_ns"] - rows["start_ns"]).tolist()
    starts = (delivered[(delivered >= low) & (delivered < high)] - low).tolist()
    sources = _sources_kept_up_with(run)
    lossy = {
        Reason("source", run.plan.streams[each].name)
        for each in run.streams_of[graph]
        if not run.keeps_up(each)
    }
    path: dict[int, Reason | None] = {}  # by row
    at, unbroken = starts.pop() if starts else -1, 0
    while at >= 0 and at not in path:
        reason = sources.get(tasks[at]) or run.trace.reasons[reasons[at]]
        is_own = run.plan.tasks[tasks[at]].graph == graph
        path[at] = reason if is_own and reason.kind not in _NOT_LIMITS and reason not in lossy else None
        if tasks[at] in sources or causes[at] == NO_ROW:
            while starts and (starts[-1] >= at or starts[-1] in path):
                starts.pop()
            at, unbroken = starts.pop() if starts else -1, len(path)
        else:
            # A cause before the cycle has an equivalent row inside the cycle.
            at = (causes[at] - low) % len(tasks) if cycle else causes[at] - low
    steps = list(path)
    if at in steps[unbroken:]:
        steps = steps[steps.index(at) :]  # the earlier steps only led to the critical cycle
    elif not unbroken and (first := next((place for place, each in enumerate(steps) if path[each]), 0)):
        steps = steps[first:]
    chain = Chain(Counter(filter(None, map(path.__getitem__, steps))), Counter())
    for each in steps:
        chain.busy_ns[tasks[each]] += busy_ns[each]
    return chain


def _steady_rows(run: Run, stream: int) -> tuple[int, int]:
    """Return a range of steady rows that every run keeps, so that a sweep and a full run find the same chain."""
    begin_ns, end_ns = run.streams[stream].window_ns
    kept_ns = run.rows["end_ns"][: limits.MAX_DETAILED_EXECUTIONS]
    low, high = kept_ns.searchsorted([begin_ns, end_ns], "right").tolist()
    if high == limits.MAX_DETAILED_EXECUTIONS:
        low = min(low, high // 2)
    # A slow stream beside a fast one needs more rows to show a few of its frames.
    frames = run.streams[stream]
    rows_a_frame = (high - low) * frames.period_ns / max(kept_ns[high - 1] - kept_ns[min(low, high - 1)], 1)
    return max(low, high - max(_MAX_ROWS, round(32 * rows_a_frame))), high


def _sources_kept_up_with(run: Run) -> dict[int, Reason]:
    """Return the sources by task. One that loses frames was delayed by something else, so it is left out."""
    return {
        index: Reason("source", run.plan.streams[task.pace.stream].name)
        for index, task in enumerate(run.plan.tasks)
        if task.pace and task.pace.kind == "source" and task.pace.stream in run.streams
        if run.keeps_up(task.pace.stream)
    }
