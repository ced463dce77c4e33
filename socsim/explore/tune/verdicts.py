"""What every search of `tune` keeps: the verdict on each point, the best point, and the closest miss."""

from __future__ import annotations

from collections.abc import Callable
from dataclasses import replace

from socsim.explore.goal import Verdict, confirmed
from socsim.explore.points import Settings
from socsim.explore.trials import Bench
from socsim.runtimes.tuning import Goal, Point


class Verdicts:
    """A search judges points on short runs. Only its answer is confirmed on long runs, because those are slow."""

    def __init__(
        self,
        bench: Bench,
        goal: Goal,
        settings: Callable[[Point], Settings],
        cost: Callable[[Point], tuple[int, ...]],
    ) -> None:
        self.bench, self.goal, self._settings, self._cost = bench, goal, settings, cost
        self.by_point: dict[Point, Verdict] = {}
        self.best: Point | None = None  # the point of lowest cost that meets the goal
        self.closest: Verdict | None = None
        self.short_runs_mislead = False  # a point has passed on a short run and failed on a long one
        self.spent_confirming = 0
        self._confirmed: set[Point] = set()

    def would_improve(self, point: Point) -> bool:
        return self.best is None or self._cost(point) < self._cost(self.best)

    def add(self, point: Point, verdict: Verdict) -> None:
        # Drop the summary to save memory: only that of the closest miss is read again.
        self.by_point[point] = verdict._replace(trial=replace(verdict.trial, summary=None))
        if verdict.closer_than(self.closest):
            self.closest = verdict
        if not verdict.shortfall and self.would_improve(point):
            self.best = point

    def confirm(self, point: Point, verdict: Verdict) -> Verdict:
        """Judge a point that has met the goal again, on long runs."""
        self._confirmed.add(point)
        before = self.bench.spent
        verdict = confirmed(self.bench, self.goal, self._settings(point), verdict)
        self.spent_confirming += self.bench.spent - before
        return verdict

    def confirm_best(self, search_again: Callable[[], None]) -> None:
        """Confirm the best point. Each time that one fails, the next best replaces it and the search goes on."""
        while (point := self.best) is not None and point not in self._confirmed:
            verdict = self.confirm(point, self.by_point[point])
            if verdict.shortfall:
                self.short_runs_mislead, self.closest = True, None
                self.add(point, verdict)
                passed = (each for each, own in self.by_point.items() if not own.shortfall)
                self.best = min(passed, key=self._cost, default=None)
                search_again()
