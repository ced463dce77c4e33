"""The changes to a workload that are worth simulating for advice, and the words for them."""

from __future__ import annotations

from collections.abc import Iterable, Iterator
from functools import partial
from typing import Any, NamedTuple

from socsim.analysis.run import Run
from socsim.errors import joined_with_and
from socsim.explore.points import present_value
from socsim.hardware.soc import AND
from socsim.runtimes.tuning import Choice, Count, Knob, Ranking
from socsim.workload.loading import Workload

_RANKS_TRIED = 4
_TARGETS_TRIED = 2


class Change(NamedTuple):
    setting: str
    before: Any
    after: Any
    wording: str  # a format: {0} is the old value, {1} the new value, and {2} the subject
    subject: str = ""
    least: int = 1  # for a count: its smallest and largest values
    most: int = 1
    is_depth: bool = False


def in_words(changes: Iterable[Change]) -> str:
    """Describe the changes. Equal changes share one phrase: "3 to 2 buffers on 'left' and 'right'"."""
    subjects: dict[tuple[str, str, str], list[str]] = {}
    for change in sorted(changes, key=lambda change: not change.is_depth):
        subjects.setdefault((change.wording, str(change.before), str(change.after)), []).append(
            change.subject
        )
    return "; ".join(
        wording.format(before, after, joined_with_and(names))
        for (wording, before, after), names in subjects.items()
    )


def change_of(count: Count) -> Change:
    """Return a change that starts and ends at the count's present value."""
    return Change(
        count.setting,
        count.value,
        count.value,
        count.wording,
        count.subject,
        count.low,
        count.high,
        count.capacity.kind == "depth",
    )


def moves(run: Run, knobs: list[Knob], tasks: list[int]) -> Iterator[Change]:
    """Yield other values for the choices that affect `tasks`, in the tasks' order. The least busy target is first."""
    choices, targets = [knob for knob in knobs if isinstance(knob, Choice)], run.plan.chip.soc.targets
    nodes = {index: task.node for index, task in enumerate(run.plan.tasks)}
    for node in dict.fromkeys([*(nodes[task] for task in tasks), None]):
        for choice in (each for each in choices if (None if each.task is None else nodes[each.task]) == node):
            present, *others = choice.values
            by_engine: dict[Any, Any] = {}
            for value in sorted(others, key=partial(_load_after, run, node)):
                by_engine.setdefault(targets[value].engine if value in targets else value, value)
            for value in list(by_engine.values())[:_TARGETS_TRIED]:
                yield Change(choice.setting, present, value, choice.wording, choice.subject)


def _load_after(run: Run, node: tuple[str, str] | None, value: Any) -> float:
    """Return the highest load on the targets that the value names, if the node moved there and kept its time."""
    loads = dict.fromkeys(str(value).split(AND), 0.0)
    for task, load in zip(run.plan.tasks, run.loads.task_ns.tolist(), strict=True):
        for target in loads:
            if task.node == node:
                loads[target] += load / len(loads)
            elif task.target == target:
                loads[target] += load
    return max(loads.values())


def ranked_changes(workload: Workload, knobs: list[Knob], keeps_up: bool) -> Iterator[Change]:
    """Yield a few other values of each ranking, the nearest first.

    A worse value gives something up, so it is not advised for a workload that keeps up with its sources.
    """
    ranked = []
    for setting, values in ((each.setting, each.values) for each in knobs if isinstance(each, Ranking)):
        now = present_value(workload, setting)
        place = next((rank for rank, value in enumerate(values) if str(value) == str(now)), -1)
        others = sorted(
            (rank for rank in range(place if keeps_up else len(values)) if rank != place),
            key=lambda rank: abs(rank - place),
        )
        wording = "{2} = {1}" if now is None else "{2} from {0} to {1}"
        ranked += [
            (turn, Change(setting, now, values[rank], wording, setting))
            for turn, rank in enumerate(others[:_RANKS_TRIED])
        ]
    return (change for _, change in sorted(ranked, key=lambda each: each[0]))
