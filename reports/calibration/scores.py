"""Predictions beside measurements, from the simulator and from a spreadsheet."""

from __future__ import annotations

import statistics
from collections import Counter
from collections.abc import Iterable
from functools import cache
from typing import Literal, NamedTuple

from reports.calibration.figures import LINEAR, settings
from reports.calibration.networks import networks_of, predicted_traffic
from reports.calibration.observations import idle_ms
from reports.calibration.runs import Run, Settings
from socsim.simulation.verify import verify

Kind = Literal["node", "fps", "ddr", "network ddr", "engine", "r5f"]

_FRAMES = 120

# TI's names for the engines' loads.
_ENGINES = {
    "VISS": "viss",
    "VISS_1": "vpac2_viss",
    "LDC": "ldc",
    "MSC0": "msc0",
    "MSC1": "msc1",
    "DOF": "dof",
    "SDE": "sde",
}


class Score(NamedTuple):
    run: Run
    kind: Kind
    name: str
    measured: float
    predicted: float

    @property
    def error_pct(self) -> float:
        return 100 * (self.predicted / self.measured - 1)

    @property
    def judged(self) -> bool:
        """What a GPU or a visualiser moves is not known, so those runs cannot judge DDR."""
        return self.run.grade == "A" if self.kind == "ddr" else self.kind == "node" or self.run.judges_fps


def errors_pct(scores: Iterable[Score], kind: Kind) -> tuple[float, float]:
    """Return the mean and the worst absolute error."""
    sizes = [abs(each.error_pct) for each in scores if each.kind == kind and each.judged]
    return statistics.mean(sizes), max(sizes)


@cache
def is_paced(run: Run) -> bool:
    """Whether the board ran at the rate of its camera, its display or the host's pause."""
    plan = verify(run.loaded({}))
    periods_ns = [task.pace.period_ns for task in plan.tasks if task.pace]
    periods_ns += [graph.host.min_period_ns for graph in plan.graphs]
    return run.measured["fps"] * max(periods_ns) > 0.98e9


def simulated(run: Run, changes: Settings) -> list[Score]:
    summary = run.simulate(changes | predicted_traffic(run), _FRAMES)
    graph, measured = summary["graphs"]["main"], run.measured
    times_ms = {name: node["mean_ms"] for name, node in graph["nodes"].items()}
    loads_pct = {name: 100 * engine["utilization"] for name, engine in summary["engines"].items()}
    return [
        *_scores(run, times_ms, graph["fps"], summary["ddr"]["read_mb_s"], summary["ddr"]["write_mb_s"]),
        *(
            Score(run, "engine", name, load["load_pct"], loads_pct[_ENGINES[name]])
            for name, load in measured["hwa"].items()
            if name in _ENGINES
        ),
        Score(run, "r5f", "mcu2_0", measured["cpu_load_pct"]["mcu2_0"], loads_pct["mcu2_0"]),
    ]


def spreadsheet(run: Run) -> list[Score]:
    """Estimate a time as pixels over clock. The slowest stage sets the rate, and each buffer moves once."""
    rates = {figure: figure.prior * (figure.keys[0][-1] == "pixel") for figure in LINEAR}
    plan = verify(run.loaded(settings(rates, run)))
    targets, times_ms = plan.chip.soc.targets, {}
    stages_ms: Counter[str] = Counter()
    periods_ms = [graph.host.min_period_ns / 1e6 for graph in plan.graphs]
    for task in plan.tasks:
        if task.pace:
            periods_ms.append(task.pace.period_ns / 1e6)
        elif task.role == "node":
            driver = targets[task.target].driver
            times_ms[task.name] = idle_ms([step for step in task.steps if step.engine != driver])
            stages_ms[task.target] += times_ms[task.name]
    fps = 1e3 / max(*periods_ms, *stages_ms.values())
    steps = [step for task in plan.tasks for step in task.steps]
    read_mb_s = plan.constant_read_mb_s + fps * sum(step.read_bytes for step in steps) / 1e6
    write_mb_s = plan.constant_write_mb_s + fps * sum(step.write_bytes for step in steps) / 1e6
    return _scores(run, times_ms, fps, read_mb_s, write_mb_s)


def _scores(
    run: Run, times_ms: dict[str, float], fps: float, read_mb_s: float, write_mb_s: float
) -> list[Score]:
    measured = run.measured
    ddr: Kind = "network ddr" if networks_of(run) else "ddr"
    return [
        *(Score(run, "node", name, measured["node_ms"][name], times_ms[name]) for name in run.accelerated),
        Score(run, "fps", "fps", measured["fps"], fps),
        Score(run, ddr, "DDR read", measured["ddr_mb_s"]["read"], read_mb_s),
        Score(run, ddr, "DDR write", measured["ddr_mb_s"]["write"], write_mb_s),
    ]
