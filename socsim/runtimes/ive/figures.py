"""What a summary says of an IVE program: its channels, the driver's proc page, and its faults."""

from __future__ import annotations

from collections import Counter
from typing import Any

import numpy as np

from socsim.analysis.figures import Figures, tidy
from socsim.analysis.run import Run
from socsim.analysis.summary import stream_figures
from socsim.data.shapes import Array
from socsim.data.units import NS_PER_S
from socsim.engine.trace import Window
from socsim.errors import counted
from socsim.runtimes.ive.plan.model import IvePlan
from socsim.runtimes.ive.scheduler.records import Records

_NS_PER_US = 1000


def figures(plan: IvePlan, run: Run) -> Figures:
    records: Records = run.trace.details
    soc = plan.chip.soc
    loads = {
        name: tidy(run.engine_loads.get(soc.targets[soc.target_name(name)].engine, 0))
        for name in ("IVE", "CPU")
    }
    faults: list[dict[str, Any]] = [
        fault._asdict() | {"count": len(when), "first_frame": min(when), "sentence": str(fault)}
        for fault, when in records.faults.items()
    ]
    warnings = [
        f"FAULT, {counted(each['count'], 'time')} from frame {each['first_frame']}: " + each["sentence"]
        for each in faults
    ]
    proc = _proc_page(run, plan, records) | {"utilization": loads["IVE"]}
    headline = {
        "ive_utilization": loads["IVE"],
        "cpu_utilization": loads["CPU"],
        "interrupts_per_frame": tidy(proc["interrupts"] / (plan.frames * plan.channels)),
        "faults": sum(each["count"] for each in faults),
    }
    channels = [stream_figures(run, stream) for stream in run.streams]
    return Figures(
        {"ive": {"headline": headline, "channels": channels, "proc": proc, "faults": faults}}, warnings
    )


def _proc_page(run: Run, plan: IvePlan, records: Records) -> dict[str, Any]:
    """Build the driver's proc page. Counts are for the whole run, and rates for its steady state."""
    begin_ns, finish_ns = run.window_ns  # if cycles were skipped, this is the cycle
    end_ns, cost_ns = _all_interrupts_ns(records, run.window_ns)
    invoked, skipped_tasks = Counter([each.operator for each in records.tasks]), 0
    for each in records.tasks if records.skipped_cycles else ():
        if begin_ns < each.created_ns <= finish_ns:
            invoked[each.operator] += records.skipped_cycles
            skipped_tasks += records.skipped_cycles
    last_frame_ns = max(each.end_ns[-1] for each in run.streams.values())
    last_frame_ns += records.skipped_cycles * (finish_ns - begin_ns)
    steady, steady_s = (end_ns > begin_ns) & (end_ns <= finish_ns), (finish_ns - begin_ns) / NS_PER_S
    return {
        "max_node_num": plan.queue_tasks,
        "peak_queued": records.peak_queued,
        "tasks_created": len(records.tasks) + skipped_tasks,
        "tasks_finished": len([each for each in records.tasks if each.reported_ns]) + skipped_tasks,
        "last_instant": bool(records.tasks) and records.tasks[-1].instant,
        "interrupts": len(end_ns),
        "interrupts_per_s": tidy(steady.sum() / steady_s),
        "max_interrupts_per_s": max(Counter((end_ns // NS_PER_S).tolist()).values(), default=0),
        "max_interrupt_us": tidy(cost_ns.max(initial=0) / _NS_PER_US),
        "interrupt_us_per_s": tidy(cost_ns[steady].sum() / _NS_PER_US / steady_s),
        "total_interrupt_us": tidy(cost_ns.sum() / _NS_PER_US),
        "run_time_s": tidy(max(end_ns.max(initial=0), last_frame_ns) / NS_PER_S),
        "invoked": dict(invoked),
    }


def _all_interrupts_ns(records: Records, cycle_ns: Window) -> Array:
    """Return two rows, each interrupt's end and duration, with those of the skipped cycles put back."""
    logged = np.array(records.interrupts_ns, np.int64).reshape(-1, 2)
    if not records.skipped_cycles:
        return logged.T
    first, after = logged[:, 0].searchsorted(cycle_ns, "right")
    shifts = np.outer(np.arange(1, records.skipped_cycles + 1), [cycle_ns[1] - cycle_ns[0], 0])
    skipped = (logged[first:after] + shifts[:, np.newaxis]).reshape(-1, 2)
    return np.concatenate([logged[:after], skipped, logged[after:] + shifts[-1]]).T
