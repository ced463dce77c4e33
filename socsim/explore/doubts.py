"""The doubt of a plan's figures: which of them are uncertain, and by how much."""

from __future__ import annotations

from collections.abc import Iterable, Iterator
from dataclasses import replace
from typing import Literal, NamedTuple

from socsim.hardware.origins import USUAL_DOUBT
from socsim.plan.model import Plan, Task

End = Literal["fast", "slow"]

_MIN_SHARED_MB_S = 1  # verify requires this much bandwidth beside the constant traffic


class Doubt(NamedTuple):
    name: str  # a node's name, or the setting for a figure of the SoC
    origin: str
    fast: float  # the factors that give the figure's fast end and its slow end
    slow: float
    task: int | None = None  # the task, if the figure is a task's time
    ddr_key: str = ""


def doubts_of(plan: Plan) -> list[Doubt]:
    """List the uncertain figures. A time that the workload gives counts as certain."""
    several = len({task.graph for task in plan.tasks}) > 1
    found = []
    for index, task in enumerate(plan.tasks):
        if task.role not in ("sleep", "setup") and (ends := _ends(plan, task)) != (1, 1):
            name = f"{task.graph}/{task.name}" if several else task.name
            found.append(Doubt(name, task.origin, *ends, index))
    return [*found, *_ddr_doubts(plan)]


def at_end(plan: Plan, doubts: Iterable[Doubt], end: End) -> Plan:
    """Return the plan with these figures at their fast or their slow end."""
    tasks, ddr = list(plan.tasks), plan.chip.soc.ddr
    for doubt in doubts:
        factor = getattr(doubt, end)
        if doubt.task is not None:
            tasks[doubt.task] = tasks[doubt.task].slowed(factor - 1)
        else:
            ddr = ddr.model_copy(update={doubt.ddr_key: factor * getattr(ddr, doubt.ddr_key)})
    if ddr is plan.chip.soc.ddr:
        return replace(plan, tasks=tuple(tasks))
    least = (plan.constant_read_mb_s + plan.constant_write_mb_s + _MIN_SHARED_MB_S) / ddr.peak_mb_s
    ddr = ddr.model_copy(update={"efficiency": min(max(ddr.efficiency, least), 1)})
    chip = replace(plan.chip, soc=plan.chip.soc.model_copy(update={"ddr": ddr}))
    return replace(plan, tasks=tuple(tasks), chip=chip)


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
    soc, origins = plan.chip.soc, plan.chip.origins
    if soc.ddr.rate_mt_s is None:
        return
    if (origin := origins.get(("ddr", "efficiency"))) and origin.doubt:
        yield Doubt(
            "soc.ddr.efficiency", origin.kind, 1 + origin.doubt, 1 / (1 + origin.doubt), None, "efficiency"
        )
    if (origin := origins.get(("ddr", "delay"))) and origin.doubt:
        yield Doubt("soc.ddr.delay", origin.kind, 1 / (1 + origin.doubt), 1 + origin.doubt, None, "delay")
