"""Where a node could move to: targets on which its time is known, other priorities, and splits over targets."""

from __future__ import annotations

import itertools
import re
from collections import Counter

from socsim.hardware.loading import Chip
from socsim.hardware.soc import AND, Soc
from socsim.kernels.declaration import Kernel
from socsim.plan.costs import timing_on
from socsim.plan.model import Plan, Task
from socsim.plan.placement import cost_key, targets_with
from socsim.plan.refusals import is_registered
from socsim.runtimes.tiovx.spec import NodeSpec

_MAX_PARTS = 4


def target_values(plan: Plan, node: NodeSpec, kernel: Kernel | None, parts: list[Task]) -> tuple[str, ...]:
    """List the possible values of the node's `target`, the current one first."""
    soc, present = plan.chip.soc, [part.placed_on for part in parts]
    if present[0] not in soc.targets:
        return (present[0],)
    if kernel and parts[0].pace and sum(task.target == present[0] for task in plan.tasks) > 1:
        return present[0], *_free_queues(plan, parts[0])
    known = list(dict.fromkeys([*present, *_known_targets(plan.chip, node, kernel, parts[0])]))
    # A time for each target is the user's own list of where the node may go.
    is_listed = node.time is not None and None not in timing_on(plan.chip, node.time).by_target
    singles = known if is_listed else _few_queues(soc, known, spare=True)
    splits = _splits(soc, _few_queues(soc, known, spare=False), 1 if parts[0].pace else node.replicate or 1)
    values = [AND.join(present), *singles, *_priorities(plan, known, parts[0]), *splits]
    return tuple(dict.fromkeys(values))


def legal_targets(plan: Plan, node: NodeSpec, kernel: Kernel | None, task: Task) -> list[str]:
    """Every target that a board would accept for the node, even one on which its time is not known."""
    soc = plan.chip.soc
    if task.pace or task.placed_on not in soc.targets:
        return []
    if kernel:
        return [name for name in targets_with(soc, kernel) if is_registered(soc, kernel, name)]
    if node.time and None not in timing_on(plan.chip, node.time).by_target:
        return []
    # The user's own code runs on processors. A target with a driver is a fixed-function accelerator.
    return [name for name, target in soc.targets.items() if not target.driver]


def _known_targets(chip: Chip, node: NodeSpec, kernel: Kernel | None, task: Task) -> list[str]:
    """List the targets on which the node's time is known and its kernel is registered."""
    soc = chip.soc

    def allowed(name: str) -> bool:
        return kernel is None or is_registered(soc, kernel, name)

    timing = node.time and timing_on(chip, node.time)
    if timing and None not in timing.by_target:
        return list(filter(allowed, map(soc.target_name, filter(None, timing.by_target))))
    if task.pace:  # a camera or a display is wired to its port
        return []
    if kernel and kernel.targets and not (node.time or node.cycles):
        known = targets_with(soc, kernel)
    elif kernel is None or kernel.cost or node.time or node.cycles or task.network:
        known = [name for name in soc.targets if _same_kind(soc, name, task.target)]
    else:
        known = [
            name for name in targets_with(soc, kernel) if _has_real_price(chip, name, kernel, task.origin)
        ]
    return list(filter(allowed, known))


def _few_queues(soc: Soc, targets: list[str], spare: bool) -> list[str]:
    """Keep only as many targets per engine as it has cores: more would only make the search larger.

    With `spare`, keep one more, which lets a driver set up one job while the engine runs another.
    """
    queues: Counter[str] = Counter()
    kept = []
    for name in targets:
        target = soc.targets[name]
        queues[target.engine] += 1
        if queues[target.engine] <= soc.engines[target.engine].cores + bool(spare and target.driver):
            kept.append(name)
    return kept


def _free_queues(plan: Plan, task: Task) -> list[str]:
    """Offer a camera or a display an unused target of the same device. Those on one target wait for each other."""
    targets, used = plan.chip.soc.targets, {each.target for each in plan.tasks}
    free = [
        name for name in targets if name not in used and targets[name].engine == targets[task.target].engine
    ]
    sharing = [each for each in plan.tasks if each.target == task.target]
    return free[sharing.index(task) - 1 :][:1] if sharing.index(task) else []


def _priorities(plan: Plan, known: list[str], task: Task) -> list[str]:
    """If work at different rates shares an engine, list its highest-priority targets, one for each rate."""
    targets, found = plan.chip.soc.targets, []
    for engine in dict.fromkeys(targets[name].engine for name in known):
        others = (
            each
            for each in plan.tasks
            if each.role == "node" and each.target in targets and targets[each.target].engine == engine
        )
        rates = {(each.graph, each.every) for each in (task, *others)}
        by_priority = {
            targets[name].priority: name for name in reversed(known) if targets[name].engine == engine
        }
        if len(rates) > 1:
            found += [by_priority[each] for each in sorted(by_priority, reverse=True)[: len(rates)]]
    return found


def _splits(soc: Soc, targets: list[str], replicas: int) -> list[str]:
    """List each set of targets of one kind that the replicas can be split over."""
    kinds: list[list[str]] = []
    for name in (name for name in soc.targets if name in targets):
        kind = next((kind for kind in kinds if _same_kind(soc, kind[0], name)), None)
        if kind is None:
            kinds.append([name])
        elif len(kind) < _MAX_PARTS:
            kind.append(name)
    return [
        AND.join(chosen)
        for kind in kinds
        for count in range(2, min(len(kind), replicas) + 1)
        for chosen in itertools.combinations(kind, count)
    ]


def _has_real_price(chip: Chip, target: str, kernel: Kernel, origin: str) -> bool:
    """Whether the SoC prices this kernel on the target. An assumed price counts only if the current one is assumed.

    The price for `*`, any kernel, is a placeholder and does not count.
    """
    engine, key = chip.soc.targets[target].engine, cost_key(chip.soc, target, kernel)
    if key is None or key == "*" or chip.soc.engines[engine].kernels[key].cycles is None:
        return False
    kinds = {each.kind for each in chip.figures("engines", engine, "kernels", key).values()}
    return origin == "assumed" or kinds != {"assumed"}


def _same_kind(soc: Soc, first: str, second: str) -> bool:
    """Whether two targets are on twin engines, such as c66x_1 and c66x_2.

    An engine that runs any kernel has no twin.
    """
    names = [soc.targets[target].engine for target in (first, second)]
    one, other = (soc.engines[name] for name in names)
    stems = {re.sub(r"[\d_]+$", "", name).rpartition("_")[2] for name in names}
    return one == other and "*" not in one.kernels and len(stems) == 1
