"""Which of the figures behind a run are measured, documented, fitted, given or assumed."""

from __future__ import annotations

from collections import defaultdict
from typing import Any, NamedTuple

from socsim.data.validation import KeyPath
from socsim.hardware.origins import Origin
from socsim.plan.model import Plan
from socsim.views.excerpt import Excerpt

MEANINGS = {  # the most certain first
    "measured": "read from a log of exactly this case",
    "documented": "from the vendor's documents or source",
    "fitted": "fitted to published measurements",
    "given": "typed into a file, a plugin or a setting, with no source named",
    "estimated": "scaled from a time that was given or measured for another case",
    "assumed": "neither measured nor published",
}
_NOT_FIGURES = ("like", "host", "description", "published", "fallback")


class Source(NamedTuple):
    kind: str
    note: str
    doubt: float
    figures: dict[str, Any]  # by dotted path, as `--set soc.PATH` takes it


def node_origins(excerpt: Excerpt) -> dict[str, list[str]]:
    names: dict[str, list[str]] = {kind: [] for kind in MEANINGS}
    for task in excerpt.tasks:
        if task.role == "node":
            names[task.origin].append(excerpt.label(task.graph, task.name))
    return {kind: own for kind, own in names.items() if own}


def soc_sources(excerpt: Excerpt) -> list[Source]:
    """Return the SoC's figures for the parts that this run uses, grouped by source, the least certain first."""
    plan = excerpt.run.plan
    soc = plan.chip.soc
    targets = [soc.targets[name] for name in excerpt.targets if name in soc.targets]
    engines = {*excerpt.run.engine_loads, *(name for each in targets for name in (each.engine, each.core))}
    costs = _costs_used(plan)
    is_priced_as_it_runs = any(task.role == "node" and not task.steps for task in plan.tasks)
    with_networks = {step.engine for task in plan.tasks if task.network for step in task.network.steps}
    groups: defaultdict[Origin, dict[str, Any]] = defaultdict(dict)
    for path, origin in plan.chip.origins.items():
        if path[0] == "engines":
            unused_cost = path[2:3] == ("kernels",) and path[1:4:2] not in costs and not is_priced_as_it_runs
            unused_network = path[2:3] == ("network",) and path[1] not in with_networks
            used = path[1] in engines and not (unused_cost or unused_network)
        else:
            used = path[0] in ("ddr", plan.workload.spec.runtime)
        if used and path[-1] not in _NOT_FIGURES and (value := _value(plan, path)) is not None:
            groups[origin][".".join(map(str, path))] = value
    sources = [Source(origin.kind, origin.note, origin.doubt, figures) for origin, figures in groups.items()]
    return sorted(sources, key=lambda source: -list(MEANINGS).index(source.kind))


def _costs_used(plan: Plan) -> set[tuple[str | None, str]]:
    """Return the engine and the key of each kernel cost that a node uses."""
    return {(step.engine, task.cost_key) for task in plan.tasks if task.cost_key for step in task.steps}


def _value(plan: Plan, path: KeyPath) -> Any:
    branch: Any = plan.chip.document.tree
    for key in path:
        branch = branch.get(key) if isinstance(branch, dict) else None
    return branch
