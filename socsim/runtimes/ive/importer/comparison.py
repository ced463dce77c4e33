"""Compare a run's proc page with the board's."""

from __future__ import annotations

from typing import Any

import numpy as np

from socsim.analysis.figures import Summary, own_figures, tidy
from socsim.analysis.run import Run
from socsim.runtimes.ive.importer.measured import Measured
from socsim.runtimes.ive.plan.model import GRAPH, IvePlan
from socsim.runtimes.ive.scheduler.records import Records
from socsim.runtimes.ive.soc import Ive

_NS_PER_US = 1000


def compare(measured: Measured, run: Run, summary: Summary) -> dict[str, Any]:
    """A figure is marked `taken` if the workload was made from it. Then its agreement proves nothing."""
    plan, proc = run.plan, own_figures(summary)["proc"]
    assert isinstance(plan, IvePlan)
    frames = plan.frames * plan.channels
    rows: dict[str, tuple[float | None, float, bool]] = {
        "fps": (measured.fps, summary["graphs"][GRAPH]["fps"], True)
    }
    if measured.driver and measured.frames:
        driver, is_guess = measured.driver, not measured.detectors
        rows |= {
            "tasks a frame": (
                sum(measured.invoked.values()) / measured.frames,
                proc["tasks_created"] / frames,
                True,
            ),
            "interrupts a frame": (
                measured.interrupts / measured.frames,
                proc["interrupts"] / frames,
                is_guess,
            ),
            "CntPerSec": (driver.get("CntPerSec"), proc["interrupts_per_s"], is_guess),
            "CostTmPerSec, us": (driver.get("CostTmPerSec"), proc["interrupt_us_per_s"], True),
            "Utili, %": (driver.get("Utili"), 100 * proc["utilization"], False),
        }
    if measured.detectors:
        rows["CostTmPerFrm, us"] = (measured.detectors[0].cost_us or None, detector_us(run), False)
    figures = {
        name: {
            "measured": None if board is None else tidy(board),
            "simulated": tidy(simulated),
            "taken": taken,
        }
        for name, (board, simulated, taken) in rows.items()
    }
    return {"graphs": {}, "loads": {}, "ddr": {}, "figures": figures}


def detector_us(run: Run) -> float:
    """Return the mean time of HI_IVS_MD_Process: from the call of a frame's first SAD to the query of its `label`."""
    records: Records = run.trace.details
    costs = run.plan.chip.section(Ive)
    start_ns: dict[tuple[int, int], int] = {}
    times_ns = []
    for task in records.tasks:
        if task.operator == "ive.sad":
            start_ns.setdefault((task.channel, task.frame), task.created_ns - costs.create_ns)
        elif run.plan.tasks[task.task].name == "label" and task.reported_ns:
            times_ns.append(task.reported_ns + costs.wake_ns - start_ns[task.channel, task.frame])
    return float(np.mean(times_ns)) / _NS_PER_US
