"""Pauses: the times in which an execution holds its target, while its engine does other work."""

from __future__ import annotations

import numpy as np

from socsim.data.shapes import Array

PAUSE = np.dtype([(name, np.int64) for name in ("row", "start_ns", "end_ns")])


def pauses_of(rows: Array, spans: Array) -> Array:
    """Return the pauses of the executions, in order. A pause's `row` is an index into `rows`.

    An execution pauses when it is preempted, and when one of its steps waits for a busy engine.
    """
    spans = spans[(spans["end_ns"] > spans["start_ns"]) & (spans["start_ns"] < rows["end_ns"].max(initial=0))]
    spans = spans[np.lexsort((spans["start_ns"], spans["task"]))]
    by_task = rows["task"].argsort(kind="stable")
    tasks, firsts = np.unique(rows["task"][by_task], return_index=True)
    span_ranges = spans["task"].searchsorted(np.column_stack([tasks, tasks + 1]))
    found = [np.empty(0, PAUSE)]
    for own, (first, last) in zip(np.split(by_task, firsts)[1:], span_ranges, strict=True):
        resumed_ns = spans["start_ns"][first:last]
        # Steps may run in parallel, so the task has stopped only when all the earlier steps have ended.
        stopped_ns = np.append(0, np.maximum.accumulate(spans["end_ns"][first:last]))[:-1]
        row = own[np.minimum(rows["end_ns"][own].searchsorted(resumed_ns, "right"), len(own) - 1)]
        pauses = np.empty(len(row), PAUSE)
        pauses["row"], pauses["end_ns"] = row, resumed_ns
        pauses["start_ns"] = np.maximum(stopped_ns, rows["start_ns"][row])
        found.append(pauses[(pauses["start_ns"] < resumed_ns) & (resumed_ns < rows["end_ns"][row])])
    pauses = np.concatenate(found)
    return pauses[np.lexsort((pauses["start_ns"], pauses["row"]))]
