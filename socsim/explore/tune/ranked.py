"""The search over settings whose values are ranked: it finds the best combination that meets the goal."""

from __future__ import annotations

import itertools
from typing import Any

from socsim.explore.goal import judge
from socsim.explore.trials import Bench
from socsim.explore.tune.verdicts import Verdicts
from socsim.explore.values import Vary
from socsim.runtimes.tuning import Goal, Point, with_value


class RankedSearch(Verdicts):
    """A point has an index into each setting's values, and points are compared in lexicographic order.

    So the first setting matters most, and the first value of each setting is its best.
    """

    def __init__(self, vary: Vary, goal: Goal, bench: Bench, budget: int) -> None:
        super().__init__(bench, goal, self.settings, cost=tuple)
        self.vary, self.budget = vary, budget
        self.proven = False

    def settings(self, point: Point) -> dict[str, Any]:
        return {
            setting: values[rank] for (setting, values), rank in zip(self.vary.items(), point, strict=True)
        }

    def run(self) -> None:
        """Find a first answer by bisection, which assumes that worse values are easier. Then try all better points."""
        self.proven = False
        sizes = [len(values) for values in self.vary.values()]
        if not self._meets((0,) * len(sizes)) and self._meets(tuple(size - 1 for size in sizes)):
            for index in range(len(sizes)):
                self._bisect(index)
        for point in itertools.product(*map(range, sizes)):
            if not self._has_budget() and point not in self.by_point:
                return
            if self._meets(point):
                break
        self.proven = True

    def _has_budget(self) -> bool:
        return self.bench.spent - self.spent_confirming <= self.budget

    def _bisect(self, index: int) -> None:
        low = 0
        while self.best and low < self.best[index] and self._has_budget():
            middle = (low + self.best[index]) // 2
            if not self._meets(with_value(self.best, index, middle)):
                low = middle + 1

    def _meets(self, point: Point) -> bool:
        if point not in self.by_point:
            self.add(point, judge(self.bench, self.goal, self.settings(point)))
        return not self.by_point[point].shortfall
