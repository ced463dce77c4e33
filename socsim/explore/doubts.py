"""The doubt of a plan's figures: which of them are uncertain, and by how much."""

from __future__ import annotations

from abc import ABC, abstractmethod
from collections.abc import Iterable, Iterator
from dataclasses import dataclass, replace
from statistics import mean
from typing import Literal

import numpy as np

from socsim.analysis.run import Run
from socsim.hardware.origins import USUAL_DOUBT
from socsim.plan.model import Plan, Task
from socsim.plan.preemption import as_preemptible, targets_above

End = Literal["fast", "slow"]

_MIN_SHARED_MB_S = 1  # verify requires this much bandwidth beside the constant traffic
_PREEMPTION_FIELDS = {"copy_mb_s": "copy_mb_s", "layer": "layer_ns", "context": "context_bytes"}  # by key
_RATES = ("efficiency", "copy_mb_s")  # for these keys, more is faster


@dataclass(frozen=True)
class Doubt(ABC):
    name: str  # a node's name, or the setting for a figure of the SoC
    origin: str
    fast: float  # the factors that give the figure's fast end and its slow end
    slow: float

    @abstractmethod
    def scaled(self, plan: Plan, factor: float) -> Plan:
        """Return the plan with this figure multiplied by the factor."""

    @abstractmethod
    def weight(self, run: Run) -> float:
        """Estimate the figure's effect without simulating: the share of the run's time that is in doubt."""


@dataclass(frozen=True)
class _TimeDoubt(Doubt):
    task: int

    def scaled(self, plan: Plan, factor: float) -> Plan:
        tasks = list(plan.tasks)
        tasks[self.task] = tasks[self.task].slowed(factor - 1)
        return replace(plan, tasks=tuple(tasks))

    def weight(self, run: Run) -> float:
        """A nearly full target counts more: it decides the rate."""
        load = float(run.loads.engine_ns[:, self.task].sum())
        is_full = run.target_loads[run.plan.tasks[self.task].target] * self.slow > 1
        return load * (self.slow - 1) + (load if is_full else 0)


@dataclass(frozen=True)
class _DdrDoubt(Doubt):
    key: str

    def scaled(self, plan: Plan, factor: float) -> Plan:
        soc = plan.chip.soc
        ddr = soc.ddr.model_copy(update={self.key: factor * getattr(soc.ddr, self.key)})
        least = (plan.constant_read_mb_s + plan.constant_write_mb_s + _MIN_SHARED_MB_S) / ddr.peak_mb_s
        ddr = ddr.model_copy(update={"efficiency": min(max(ddr.efficiency, least), 1)})
        return replace(plan, chip=replace(plan.chip, soc=soc.model_copy(update={"ddr": ddr})))

    def weight(self, run: Run) -> float:
        return float(run.loads.stall_ns.sum()) + (run.ddr_load**4 if self.key == "efficiency" else 0)


@dataclass(frozen=True)
class _PreemptionDoubt(Doubt):
    key: str
    tasks: tuple[int, ...]  # those whose yield points depend on the figure

    def scaled(self, plan: Plan, factor: float) -> Plan:
        tasks, field = list(plan.tasks), _PREEMPTION_FIELDS[self.key]
        for index in self.tasks:
            yielding = tasks[index].yielding
            assert yielding
            value = factor * getattr(yielding.figures, field)
            update = {field: round(value) if self.key == "context" else value}
            figures = yielding.figures.model_copy(update=update)
            tasks[index] = as_preemptible(tasks[index], yielding._replace(figures=figures))
        return replace(plan, tasks=tuple(tasks))

    def weight(self, run: Run) -> float:
        """Each preemption waits half a layer on average, and copies a context twice."""
        share = 0.0
        for index in self.tasks:
            task = run.plan.tasks[index]
            assert task.yielding
            copies_ns = [each.context_ns for step in task.steps for each in step.yields or ()]
            cost_ns = (
                task.yielding.figures.layer_ns / 2 if self.key == "layer" else 2 * mean(copies_ns or [0])
            )
            arrivals_per_ns = (
                np.isin(run.rows["task"], _rivals(run.plan, task)).sum() / run.rows["end_ns"][-1]
            )
            share += float(arrivals_per_ns * run.loads.engine_ns[:, index].sum() * cost_ns)
        return share * (max(self.fast, self.slow) - 1)


def doubts_of(plan: Plan) -> list[Doubt]:
    """List the uncertain figures. A time that the workload gives counts as certain."""
    return [*_time_doubts(plan), *_ddr_doubts(plan), *_preemption_doubts(plan)]


def at_end(plan: Plan, doubts: Iterable[Doubt], end: End) -> Plan:
    """Return the plan with these figures at their fast or their slow end."""
    for doubt in doubts:
        plan = doubt.scaled(plan, getattr(doubt, end))
    return plan


def _time_doubts(plan: Plan) -> Iterator[Doubt]:
    several = len({task.graph for task in plan.tasks}) > 1
    for index, task in enumerate(plan.tasks):
        if task.role not in ("sleep", "setup") and (ends := _ends(plan, task)) != (1, 1):
            yield _TimeDoubt(f"{task.graph}/{task.name}" if several else task.name, task.origin, *ends, index)


def _ends(plan: Plan, task: Task) -> tuple[float, float]:
    """Return a task's fast and slow factors. It has the doubt of the least certain figure in its price."""
    if task.network:
        return task.network.error
    chip, target = plan.chip, plan.chip.soc.targets.get(task.target)
    engines = [target.engine] if target else [step.engine for step in task.steps if step.engine]
    origins = [
        origin
        for engine in dict.fromkeys(engines if task.cost_key else ())
        if task.cost_key in chip.soc.engines[engine].kernels
        for key in (("kernels", task.cost_key), ("clock",))
        for origin in chip.figures("engines", engine, *key).values()
    ]
    doubts = [each.doubt for each in origins]
    if all(each.kind != task.origin for each in origins):
        doubts.append(USUAL_DOUBT.get(task.origin, 0))
    return 1 / (1 + max(doubts)), 1 + max(doubts)


def _ddr_doubts(plan: Plan) -> Iterator[Doubt]:
    if plan.chip.soc.ddr.rate_mt_s is not None:
        for key in ("efficiency", "delay"):
            if found := _soc_figure(plan, "ddr", key):
                yield _DdrDoubt(*found, key)


def _preemption_doubts(plan: Plan) -> Iterator[Doubt]:
    """A node that has only a time uses all three figures. A real network has its own layers and contexts."""
    users: dict[tuple[str, str], list[int]] = {}  # by engine and key
    for index, task in enumerate(plan.tasks):
        if task.yielding and _rivals(plan, task):
            own_keys = ["copy_mb_s"] if any(step.yields for step in task.steps) else []
            for key in own_keys if task.yielding.network else _PREEMPTION_FIELDS:
                users.setdefault((task.yielding.engine, key), []).append(index)
    for (engine, key), tasks in users.items():
        if found := _soc_figure(plan, "engines", engine, "preemption", key):
            yield _PreemptionDoubt(*found, key, tuple(tasks))


def _rivals(plan: Plan, task: Task) -> list[int]:
    """Return the tasks that may preempt this one."""
    above = targets_above(plan.chip.soc, task.placed_on)
    return [index for index, each in enumerate(plan.tasks) if each.placed_on in above]


def _soc_figure(plan: Plan, *path: str) -> tuple[str, str, float, float] | None:
    """Return the fields of a Doubt for one figure of the SoC. None if the figure is certain."""
    if not ((origin := plan.chip.origins.get(path)) and origin.doubt):
        return None
    less, more = 1 / (1 + origin.doubt), 1 + origin.doubt
    fast, slow = (more, less) if path[-1] in _RATES else (less, more)
    return ".".join(("soc", *path)), origin.kind, fast, slow
