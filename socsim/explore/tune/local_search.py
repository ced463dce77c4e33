"""The quick search: climb to a point that meets the goal, then lower its cost by greedy local steps."""

from __future__ import annotations

from collections.abc import Iterator
from operator import add

from socsim.explore.tune.search import Search
from socsim.runtimes.tuning import Point, with_value

_START_MARGINS = (0, 1, 2, 4, 8)  # what to add to the lowest counts, for the starting points


class LocalSearch:
    def __init__(self, search: Search) -> None:
        self.search, self.space, self.bounds = search, search.space, search.bounds

    def run(self) -> None:
        """Leave the best point found in the search. Raises BudgetSpent."""
        self._climb()
        while (before := self.search.best) is not None:
            self._shrink()
            if self.search.best == before and not any(map(self._improves, self._trades(before))):
                return

    def _climb(self) -> None:
        """Hill climbing: take steps until the goal is met, or until no step brings it closer."""
        tried = []
        for point in self._starts():
            tried.append((self.search.verdict(point).shortfall, point))
            if self.search.best:
                return
        shortfall, point = min(tried)
        while shortfall:
            closer = (step for step in self._steps(point) if self.search.verdict(step).shortfall < shortfall)
            if (found := next(closer, None)) is None:
                return
            shortfall, point = self.search.verdict(found).shortfall, found

    def _starts(self) -> Iterator[Point]:
        space = self.space
        balanced = self._balanced()
        floors = [
            floor for point in dict.fromkeys([space.lowest, balanced]) if (floor := self.bounds.floor(point))
        ]
        if not floors:  # the goal is out of reach, so look for the closest point, perhaps in few runs
            yield *space.given()[: len(space.counts)], *balanced[len(space.counts) :]
            floors = list(dict.fromkeys([balanced, space.lowest]))
        for extra in _START_MARGINS:
            for floor in floors:
                for deeper in (extra, 0, 2 * extra):  # depth adds latency
                    more = [deeper if count.capacity.kind == "depth" else extra for count in space.counts]
                    yield space.clipped([*map(add, floor, more), *floor[len(more) :]])
            yield space.given()

    def _balanced(self) -> Point:
        """Greedy load balancing: move one node at a time, as long as that lowers the highest loads."""

        def sorted_loads(point: Point) -> list[int]:
            self.search.check_budget()
            return sorted(self.bounds.loads_ns(point).values(), reverse=True)

        point = self.space.lowest
        while (better := min([point, *self._moves(point)], key=sorted_loads)) != point:
            point = better
        return point

    def _moves(self, point: Point) -> list[Point]:
        """List the points that differ from this one in one choice."""
        return [
            with_value(point, index, choice)
            for index in self.space.choice_indices
            for choice in range(self.space.highest[index] + 1)
            if choice != point[index]
        ]

    def _steps(self, point: Point) -> Iterator[Point]:
        """Yield the neighbours to try from a point that fails, the most promising first."""
        short = self.space.worth_raising(point, self.search.verdict(point).trial)
        yield tuple(number + (index in short) for index, number in enumerate(point))
        yield from (with_value(point, index, point[index] + 1) for index in short)
        yield from self._moves(self._enabled(point))
        yield from (with_value(point, index, point[index] - 1) for index in self._lowerable(point))

    def _enabled(self, point: Point) -> Point:
        """Turn on every choice that a move may need to take effect. `_shrink` later turns off the unused ones."""
        for index, choice in zip(self.space.choice_indices, self.space.choices, strict=True):
            if choice.only_enables:
                point = with_value(point, index, 1)
        return point

    def _lowerable(self, point: Point) -> list[int]:
        """List the counts that could be lower. Those with the largest buffers come first."""
        counts = self.space.counts
        return sorted(
            (index for index, count in enumerate(counts) if point[index] > count.low),
            key=lambda index: -counts[index].bytes_each,
        )

    def _improves(self, point: Point) -> bool:
        if not self.search.would_improve(point) or self.search.is_ruled_out(point):
            return False
        return self.search.passes_screening(point) and not self.search.verdict(point).shortfall

    def _shrink(self) -> None:
        """Lower each count and choice of the best point in turn, as far as the goal is still met."""
        search = self.search
        assert search.best
        for index in [*self._lowerable(search.best), *self.space.choice_indices]:
            for number in range(self.space.lowest[index], search.best[index]):
                if self._improves(with_value(search.best, index, number)):
                    break

    def _trades(self, point: Point) -> Iterator[Point]:
        """Yield points with one buffer fewer, and another depth, more small buffers or a moved node in exchange."""
        counts = self.space.counts
        fewer = [
            with_value(point, index, point[index] - 1)
            for index in self._lowerable(point)
            if counts[index].bytes_each
        ]
        for reduced in fewer:
            self.search.check_budget()
            together = reduced
            for index in sorted(
                self.search.worth_raising(reduced), key=lambda index: counts[index].bytes_each
            ):
                together = with_value(together, index, reduced[index] + 1)
                yield from (with_value(reduced, index, reduced[index] + 1), together)
            yield from (
                with_value(reduced, index, reduced[index] - 1)
                for index in self._lowerable(reduced)
                if not counts[index].bytes_each
            )
        for reduced in fewer:
            self.search.check_budget()
            yield from self._moves(reduced)
