"""The exact search: a best-first branch and bound, which tries points in order of cost.

It starts from the lowest counts. When a point fails, a higher point can only meet the goal if it has more of
something that the failed run was short of. Otherwise it would run in exactly the same way. So the search takes only
those steps, and it does not assume that more buffers always help.
"""

from __future__ import annotations

import heapq

from socsim.explore.tune.search import Search
from socsim.runtimes.tuning import UNDECIDED, Point, with_value


class BranchAndBound:
    def __init__(self, search: Search) -> None:
        self.search, self.space = search, search.space
        self._queue: list[tuple[tuple[int, ...], Point]] = []
        self._seen: set[Point] = set()
        self._add(search.bounds.floor(self.space.undecided))

    @property
    def proven(self) -> bool:
        """Whether no point with less memory than the best meets the goal. Without a best: whether no point does."""
        best = self.search.best
        return not self._queue or (best is not None and self._queue[0][0][0] >= self.space.cost(best)[0])

    def run(self) -> None:
        """Search until the best point is proven. Raises BudgetSpent, and may then be called again to go on."""
        while self._queue and self.search.would_improve(point := self._queue[0][1]):
            self.search.check_budget()
            steps = self._steps(point)
            heapq.heappop(self._queue)
            for step in steps:
                self._add(step)

    def _add(self, point: Point | None) -> None:
        if point is not None and point not in self._seen:
            self._seen.add(point)
            self.search.bounds.spent += len(point) // 4 + 1
            heapq.heappush(self._queue, (self.space.cost(point), point))

    def _steps(self, point: Point) -> list[Point | None]:
        """Branch: decide the next open choice, or else raise each count that the point's run was short of."""
        highest, bounds = self.space.highest, self.search.bounds
        if UNDECIDED in point:
            index = point.index(UNDECIDED)
            return [bounds.floor(with_value(point, index, choice)) for choice in range(highest[index] + 1)]
        return [with_value(point, index, point[index] + 1) for index in self.search.worth_raising(point)]
