"""What branch and bound and the local search share: the verdicts on a `Space`, its bounds, and the budget."""

from __future__ import annotations

from socsim.explore.goal import Verdict, judge, shortfall_of
from socsim.explore.trials import Bench
from socsim.explore.tune.space import Space
from socsim.explore.tune.verdicts import Verdicts
from socsim.runtimes.tuning import Bounds, Goal, Point

_SLOW_RUN_EXECUTIONS = 4_000
_SCREEN_FRAMES = 50
_SCREEN_TOLERANCE = 0.02  # a shortfall that a short run may show although a full run meets the goal
_NEAR_MISS = 1e-6  # the shortfall given to a point that passed its run but breaks a bound


class BudgetSpent(Exception):
    """The search has used up its share of the work."""


class Search(Verdicts):
    def __init__(self, space: Space, goal: Goal, bench: Bench, bounds: Bounds) -> None:
        super().__init__(bench, goal, space.settings, space.cost)
        self.space, self.bounds = space, bounds
        self.allowed = 0.0  # the search stops when `spent` passes this
        self._screened: dict[Point, bool] = {}
        self._slowest_run = 0

    @property
    def spent(self) -> int:
        return self.bench.spent + self.bounds.spent

    def check_budget(self) -> None:
        if self.spent > self.allowed:
            raise BudgetSpent

    def verdict(self, point: Point) -> Verdict:
        """Judge a point, unless it has been judged before. Raises BudgetSpent."""
        if point not in self.by_point:
            self.check_budget()
            before = self.bench.spent
            verdict = judge(self.bench, self.goal, self.space.settings(point))
            self._slowest_run = max(self._slowest_run, self.bench.spent - before)
            if not verdict.shortfall and self.is_ruled_out(point):
                verdict = verdict._replace(shortfall=_NEAR_MISS)
            if not verdict.shortfall and self.short_runs_mislead and self.would_improve(point):
                verdict = self.confirm(point, verdict)
            self.add(point, verdict)
        return self.by_point[point]

    def is_ruled_out(self, point: Point) -> bool:
        return self.bounds.floor(point) is None or self.bounds.too_few(point) is not None

    def passes_screening(self, point: Point) -> bool:
        """Try a point on a short run first, if full runs are slow. This can be wrong, so no proof may use it."""
        bench = self.bench
        if (
            point in self.by_point
            or self._slowest_run < _SLOW_RUN_EXECUTIONS
            or bench.workload.spec.frames < 2 * _SCREEN_FRAMES
        ):
            return True
        if point not in self._screened:
            self.check_budget()
            trial = bench.screen(self.space.settings(point), _SCREEN_FRAMES, self.goal.margin)
            self._screened[point] = shortfall_of(self.goal, trial) < _SCREEN_TOLERANCE
        return self._screened[point]

    def worth_raising(self, point: Point) -> list[int]:
        """For a point that fails: the counts of which at least one must be higher to meet the goal."""
        if (counts := self.bounds.too_few(point)) is not None:
            return [index for index in counts if point[index] < self.space.highest[index]]
        return self.space.worth_raising(point, self.verdict(point).trial)
