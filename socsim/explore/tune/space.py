"""The points among which `tune` looks for the least memory. Each has a number per count and a value per choice."""

from __future__ import annotations

from dataclasses import replace
from typing import Any

from socsim.errors import InputError
from socsim.explore.pins import Pins
from socsim.explore.points import present_value
from socsim.explore.trials import Bench, Trial
from socsim.plan.model import Plan, Task
from socsim.runtimes.tuning import UNDECIDED, Choice, Count, Knob, Point
from socsim.simulation.verify import verify
from socsim.workload.loading import Workload


class Space:
    def __init__(self, bench: Bench, plan: Plan, knobs: list[Knob], pins: Pins) -> None:
        """`plan` is the workload's plan at its smallest settings, and `knobs` are the knobs of that plan."""
        self.plan, self._adjusted = bench.adjusted(plan), bench.adjusted
        self.counts = [
            replace(knob, low=knob.value, high=knob.value) if knob.setting in pins else knob
            for knob in knobs
            if isinstance(knob, Count)
        ]
        self.choices = self._verified_choices(
            [k for k in knobs if isinstance(k, Choice) and k.setting not in pins]
        )
        self._given = [_given(bench.workload, count) for count in self.counts]
        self.lowest: Point = (*(count.low for count in self.counts), *(0 for _ in self.choices))
        self.highest: Point = (
            *(count.high for count in self.counts),
            *(len(each.values) - 1 for each in self.choices),
        )
        self.undecided: Point = (*(count.low for count in self.counts), *(UNDECIDED for _ in self.choices))
        self.choice_indices = range(len(self.counts), len(self.lowest))

    def settings(self, point: Point) -> dict[str, Any]:
        """Return the settings of a point, but only those that differ from the workload."""
        counts = zip(self.counts, point, self._given, strict=False)
        choices = zip(self.choices, point[len(self.counts) :], strict=True)
        return {count.setting: number for count, number, given in counts if number != given} | {
            choice.setting: choice.values[index] for choice, index in choices if index
        }

    def given(self) -> Point:
        """Return the point that the workload itself has."""
        return self.clipped(
            [*(each if isinstance(each, int) else 0 for each in self._given), *(0 for _ in self.choices)]
        )

    def clipped(self, numbers: list[int]) -> Point:
        return tuple(
            min(max(each, low), high)
            for each, low, high in zip(numbers, self.lowest, self.highest, strict=True)
        )

    def cost(self, point: Point) -> tuple[int, ...]:
        """Return the sort key of a point: memory, then the number of changed choices, then depth, then buffers."""
        memory_bytes = depth = buffers = 0
        for count, number in zip(self.counts, point, strict=False):
            memory_bytes += count.bytes_each * number
            if count.capacity.kind == "depth":
                depth += number
            else:
                buffers += number
        return memory_bytes, sum(index > 0 for index in point[len(self.counts) :]), depth, buffers

    def worth_raising(self, point: Point, trial: Trial) -> list[int]:
        """List the counts for which one more could change the trial's run."""
        if trial.row["status"] == "verify_error":
            return []
        return [
            index
            for index, count in enumerate(self.counts)
            if point[index] < count.high
            and (not trial.ran or count.always_matters or count.capacity in trial.short_of)
        ]

    def _verified_choices(self, choices: list[Choice]) -> list[Choice]:
        """Keep only the values that verify, and attach the node's tasks for each value."""
        kept = {
            each.setting: self._with_option(replace(each, values=()), each.values[0], self.plan.tasks)
            for each in choices
        }
        for turn in range(1, max((len(each.values) for each in choices), default=0)):
            moves = [(each.setting, each.values[turn]) for each in choices if turn < len(each.values)]
            for setting, value, tasks in self._verified(moves):
                kept[setting] = self._with_option(kept[setting], value, tasks)
        return [each for each in kept.values() if each.values[1:]]

    def _with_option(self, choice: Choice, value: Any, tasks: tuple[Task, ...]) -> Choice:
        if choice.task is not None:
            node = self.plan.tasks[choice.task].node
            own = tuple(task for task in tasks if task.node == node and task.role == "node")
            choice = replace(choice, tasks=(*choice.tasks, own))
        return replace(choice, values=(*choice.values, value))

    def _verified(self, moves: list[tuple[str, Any]]) -> list[tuple[str, Any, tuple[Task, ...]]]:
        """Return the moves that verify, each with the plan's tasks after it.

        All moves are verified together, which usually works. If it fails, each half is tried by itself.
        """
        try:
            tasks = self._adjusted(verify(self.plan.workload.with_settings(dict(moves)))).tasks
        except InputError:
            half = len(moves) // 2
            return self._verified(moves[:half]) + self._verified(moves[half:]) if half else []
        return [(setting, value, tasks) for setting, value in moves]


def _given(workload: Workload, count: Count) -> Any:
    """Return a count as the workload has it, which may be a word such as `auto`."""
    if count.low == count.high == count.value:
        return count.value
    value = present_value(workload, count.setting, filled_in=True)
    return count.default if value is None else value
