"""The data behind the page's Gantt chart. Times are whole nanoseconds, delta-encoded where that is shorter."""

from __future__ import annotations

import math
from typing import Any

import numpy as np

from socsim.analysis.series import StepFunction
from socsim.engine.trace import INPUT, NO_ROW, Reason
from socsim.views.excerpt import Excerpt
from socsim.views.pauses import pauses_of
from socsim.views.style import FRAME_COLOURS
from socsim.views.windows import opening_window

MAX_EXECUTIONS = 100_000
MAX_PAUSES = 200_000
MAX_POOLS = 40


def timeline_data(excerpt: Excerpt) -> dict[str, Any]:
    run, rows = excerpt.run, excerpt.rows
    ddr, usable_mb_s = excerpt.ddr_mb_s(), run.plan.chip.soc.ddr.usable_mb_s
    # These waited for a timer that their input started, such as a poll.
    is_timed = (rows["reason"] == INPUT) & (excerpt.causes == NO_ROW) & (rows["after"] != NO_ROW)
    pauses = pauses_of(rows, run.spans)[:MAX_PAUSES]
    counters, counter_of = _counters(excerpt)
    return {
        "end_ns": excerpt.end_ns,
        "opening_ns": opening_window(run)[1],
        "steady_ns": run.window_ns[0],
        "colours": FRAME_COLOURS,
        "targets": [{"name": name, "load": run.target_loads[name]} for name in excerpt.targets],
        "tasks": [
            {
                "name": task.name,
                "target": target,
                "thread": excerpt.targets.index(task.thread) if task.thread else None,
                "role": task.role,
                "idle": task.pace.kind if task.pace else "sleep" if task.role == "sleep" else "",
            }
            for task, target in zip(excerpt.tasks, excerpt.target_of, strict=True)
        ],
        "counters": counters,
        "reasons": [
            {**reason._asdict(), "awaited": run.trace.awaited.get(index)}
            for index, reason in enumerate((*run.trace.reasons, Reason("timer")))
        ],
        "executions": {
            **{key: rows[key].tolist() for key in ("task", "blocked_ns", "message_ns")},
            "frame": run.trace.frames(rows).tolist(),
            "counter": counter_of,
            "reason": np.where(is_timed, len(run.trace.reasons), rows["reason"]).tolist(),
            "end_step_ns": np.diff(rows["end_ns"], prepend=0).tolist(),
            "duration_ns": (rows["end_ns"] - rows["start_ns"]).tolist(),
            "wait_ns": (rows["start_ns"] - rows["ready_ns"]).tolist(),
            "cause_back": (np.arange(len(rows)) - np.where(is_timed, rows["after"], excerpt.causes)).tolist(),
        },
        "pauses": {
            "row": pauses["row"].tolist(),
            "after_start_ns": (pauses["start_ns"] - rows["start_ns"][pauses["row"]]).tolist(),
            "duration_ns": (pauses["end_ns"] - pauses["start_ns"]).tolist(),
            "is_cut": len(pauses) == MAX_PAUSES,
        },
        "drops": [{"task": task, "times_ns": times_ns} for task, times_ns in excerpt.dropped_ns().items()],
        "ddr": {
            "read": _series(ddr["read"]),
            "total": _series(ddr["total"]),
            "usable_mb_s": usable_mb_s if math.isfinite(usable_mb_s) else None,
        },
        "pools": [
            {"name": excerpt.label(pool.graph, pool.name), "buffers": pool.buffers, "in_use": _series(steps)}
            for pool, steps in excerpt.buffers_in_use()[:MAX_POOLS]
        ],
    }


def _counters(excerpt: Excerpt) -> tuple[list[str], list[int]]:
    """Return the names of all that count their own frames, and each row's index among them."""
    if rule := excerpt.run.trace.counters:
        by_row = rule(excerpt.rows)
        names = sorted(set(by_row))
    else:
        by_row = [excerpt.tasks[task].graph for task in excerpt.rows["task"].tolist()]
        names = list(dict.fromkeys(task.graph for task in excerpt.tasks))
    index = {name: place for place, name in enumerate(names)}
    return names, [index[name] for name in by_row]


def _series(steps: StepFunction) -> dict[str, list[int]]:
    return {"lengths_ns": np.diff(steps.time_ns).tolist(), "values": steps.value.tolist()}
