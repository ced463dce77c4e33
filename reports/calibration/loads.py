"""What DDR's load does to each run: the delay of its nodes, at each tolerance of their engines."""

from __future__ import annotations

from functools import cache
from typing import NamedTuple

import numpy as np

from reports.calibration.figures import LINEAR, TOLERANCES, settings
from reports.calibration.observations import kind_of, linearised
from reports.calibration.runs import Run, Settings
from socsim.analysis.run import Run as Simulated
from socsim.data.shapes import Array
from socsim.simulation.running import run_plan
from socsim.simulation.verify import verify

_FRAMES = 40
LEVELS = (0, 0.1, 0.2, 0.35, 0.5, 0.7, 1)  # of tolerance
_PRIORS = {figure: figure.prior for figure in LINEAR}


class Delay(NamedTuple):
    observation: int
    engine: str
    ms: Array  # at each level


def run_once(run: Run, changes: Settings) -> Simulated:
    """Simulate one phase of its display, which is enough for node times."""
    return run_plan(verify(run.loaded(changes), frames=_FRAMES), 0)


@cache
def measured_traffic(run: Run) -> Settings:
    """Give the measured traffic that the workload does not explain to its longest software node."""
    if run.grade == "A":
        return {}
    plan, measured = verify(run.loaded(settings(_PRIORS, run))), run.measured
    name = max(run.software_nodes, key=measured["node_ms"].__getitem__)
    others = [step for task in plan.tasks if task.name != name for step in task.steps]
    found = {}
    for side in ("read", "write"):
        tasks_mb_s = measured["ddr_mb_s"][side] - getattr(plan, f"constant_{side}_mb_s")
        rest_bytes = 1e6 * tasks_mb_s / measured["fps"] - sum(
            getattr(each, f"{side}_bytes") for each in others
        )
        found[side] = max(round(rest_bytes), 0)
    return {f"nodes.{name}.ddr": found}


@cache
def delays(run: Run) -> list[Delay]:
    """Simulate the delays with the fit's starting figures, so that no run's table depends on another run."""
    nodes = {each.node: index for index, each in enumerate(linearised(run).observations) if each.node}
    found: dict[str, Delay] = {}
    for level, tolerance in enumerate(LEVELS[:-1]):
        figures = _PRIORS | dict.fromkeys(TOLERANCES.values(), tolerance)
        stalls = _stalls_ms(run, settings(figures, run) | measured_traffic(run))
        if not any(stalls.values()):
            break
        for (node, engine), stall_ms in stalls.items():
            found.setdefault(node, Delay(nodes[node], engine, np.zeros(len(LEVELS)))).ms[level] = stall_ms
    return list(found.values())


def _stalls_ms(run: Run, changes: Settings) -> dict[tuple[str, str], float]:
    """A frame's stall on each node's own engine. A partner engine works, and stalls, beside it."""
    simulated = run_once(run, changes)
    spans, soc, found = simulated.spans, simulated.plan.chip.soc, {}
    for index, task in enumerate(simulated.plan.tasks):
        if task.name in run.accelerated and kind_of(engine := soc.targets[task.target].engine) in TOLERANCES:
            own = spans[(spans["task"] == index) & (spans["engine"] == simulated.trace.engines.index(engine))]
            stall_ns = (own["end_ns"] - own["start_ns"] - own["work_ns"]).sum() / _FRAMES
            found[task.name, kind_of(engine)] = round(stall_ns / 1e6, 4)
    return found
