"""What each run says about the figures: measured amounts, beside the same amounts on an idle chip."""

from __future__ import annotations

import copy
from collections.abc import Iterator, Sequence
from functools import cache
from typing import NamedTuple

import numpy as np

import socsim
from reports.calibration.figures import LINEAR, Fit, settings
from reports.calibration.runs import Run
from socsim.data.shapes import Array
from socsim.plan.model import Step
from socsim.simulation.verify import verify
from socsim.workload.loading import Workload

# The names of the targets' tasks in TI's R5F loads.
R5F_TASKS = {
    "TIVXVVISS1": "VPAC_VISS1",
    "TIVX_V1LDC1": "VPAC_LDC1",
    "TIVX_V1SC1": "VPAC_MSC1",
    "TIVX_DOF": "DMPAC_DOF",
    "TIVX_SDE": "DMPAC_SDE",
    "TIVX_CAPT1": "CAPTURE1",
    "TIVX_CAPT2": "CAPTURE2",
    "TIVX_DISP1": "DISPLAY1",
    "TIVX_DISP2": "DISPLAY2",
}
_VISUALISERS = ("dof.visualize", "sde.visualize", "sde.histogram_visualize")
_R5F_WEIGHT = 0.1  # a load also counts work that is outside the node's time, so it is trusted less

PRIORS = np.array([figure.prior for figure in LINEAR])


class Observation(NamedTuple):
    node: str | None  # the accelerator node, if this is the time of one
    measured: float
    idle: float
    weight: float = 1


class Linear(NamedTuple):
    """On an idle chip, a run's observations are `offset + slopes @ figures`."""

    observations: list[Observation]
    offset: Array
    slopes: Array


@cache
def linearised(run: Run) -> Linear:
    """The slopes come from the simulator's own plans, so the fit holds no second copy of the cost model."""
    workload = _with_visualisers_modelled(run)
    priors: Fit = {figure: figure.prior for figure in LINEAR}

    def idle(fit: Fit) -> Array:
        return np.array([each.idle for each in _observe(run, workload.with_settings(settings(fit, run)))])

    observations = list(_observe(run, workload.with_settings(settings(priors, run))))
    base = np.array([each.idle for each in observations])
    engines = {kind_of(step.engine) for task in verify(workload).tasks for step in task.steps}
    engines |= {"csirx", "dss"}  # their only cost is set-up, on the R5F
    slopes = np.zeros((len(base), len(LINEAR)))
    for column, figure in enumerate(LINEAR):
        if figure.holds_in(run) and any(key[0] == "ddr" or key[1] in engines for key in figure.keys):
            slopes[:, column] = (idle({**priors, figure: 2 * figure.prior}) - base) / figure.prior
    return Linear(observations, base - slopes @ PRIORS, slopes)


def kind_of(engine: str | None) -> str | None:
    """Return the engine that this one copies with `like` in the SoC files."""
    return engine and engine.removeprefix("vpac2_").replace("msc1", "msc0").replace("c7x_2", "c7x_1")


def idle_ms(steps: Sequence[Step]) -> float:
    rounds_ns: list[int] = []
    for step in steps:
        rounds_ns.append(max(rounds_ns.pop(), step.duration_ns) if step.alongside else step.duration_ns)
    return sum(rounds_ns) / 1e6


def _with_visualisers_modelled(run: Run) -> Workload:
    tree = copy.deepcopy(run.workload)
    for name, software in run.entry.get("software_nodes", {}).items():
        if software["kernel"] in _VISUALISERS:
            tree["nodes"][name]["kernel"] = software["kernel"]
            del tree["nodes"][name]["time"]
    return socsim.load(tree | {"sdk": run.sdk})


def _observe(run: Run, workload: Workload) -> Iterator[Observation]:
    plan, measured = verify(workload), run.measured
    soc, fps = plan.chip.soc, measured["fps"]
    for task in plan.tasks:
        if task.cost_key and not task.pace:
            node = task.name if task.name in run.accelerated else None
            yield Observation(node, measured["node_ms"][task.name], idle_ms(task.steps))
    for loads in measured.get("r5f_task_load_pct", {}).values():
        for name in sorted(loads.keys() & R5F_TASKS):
            driver = soc.targets[R5F_TASKS[name]].core
            tasks = [task for task in plan.tasks if task.target == R5F_TASKS[name]]
            busy_ns = sum(step.duration_ns for task in tasks for step in task.steps if step.engine == driver)
            busy_ns += len(tasks) * soc.engines[driver].message_ns
            yield Observation(None, 10 * loads[name] / fps, busy_ns / 1e6, _R5F_WEIGHT)
    if run.grade == "A":
        frame_bytes = sum(step.read_bytes for task in plan.tasks for step in task.steps)
        yield Observation(
            None, measured["ddr_mb_s"]["read"], plan.constant_read_mb_s + frame_bytes * fps / 1e6
        )
