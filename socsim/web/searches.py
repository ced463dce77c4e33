"""A tune or a sweep from the page: the jobs, and what they have found so far."""

from __future__ import annotations

import math
from dataclasses import dataclass, field
from typing import Any, Literal, NamedTuple

from socsim.data import limits
from socsim.errors import InputError
from socsim.explore.goal import shortfall_of
from socsim.explore.grid import check_paths, grid
from socsim.explore.points import Row, failure, measure
from socsim.explore.sweep.pareto import on_front
from socsim.explore.trials import Trial
from socsim.explore.tune import tune_to
from socsim.explore.tune.report import tune_report, verdict_sentences
from socsim.explore.values import checked
from socsim.runtimes.tuning import Goal
from socsim.web.history import with_changes
from socsim.web.scenario import Scenario, with_page_settings
from socsim.web.workers import Send

MAX_POINTS = 1_000  # that the page lists


class Point(NamedTuple):
    settings: dict[str, Any]
    row: Row
    meets_goal: bool = False
    is_exact: bool = True  # or else a tune tried it, perhaps on a short run


class Total(NamedTuple):
    points: int


class TuneAnswer(NamedTuple):
    point: Point
    sentence: str


@dataclass
class SearchProgress:
    kind: Literal["tune", "sweep"]
    start: dict[str, Any]  # the page's settings when it began
    state: Literal["running", "done", "cancelled", "failed"] = "running"
    simulations: int = 0
    total: int | None = None
    points: list[Point] = field(default_factory=list)
    answer: int | None = None  # an index into the points
    sentence: str = ""
    is_outdated: bool = False  # a file has been edited since it began

    def add(self, result: Point | Total | TuneAnswer) -> None:
        match result:
            case Total():
                self.total = result.points
            case TuneAnswer():
                self.answer, self.sentence = len(self.points), result.sentence
                self.points.append(result.point)
            case Point():
                self.simulations += 1
                is_new = all(point.settings != result.settings for point in self.points)
                if is_new and len(self.points) < MAX_POINTS:
                    self.points.append(result)

    def settings_of(self, index: int) -> dict[str, Any]:
        """Return the page's settings that give this point."""
        return with_changes(self.start, self.points[index].settings)

    def listed(self) -> list[tuple[int, Point, bool]]:
        """Return each point with its index, and whether it is marked as one of the best."""
        if self.kind == "tune":
            order = sorted(enumerate(self.points), key=lambda each: _rank(each[1]))
            answer = None if self.answer is None else self.points[self.answer].settings
            return [
                (index, point, index == self.answer)
                for index, point in order
                if index == self.answer or point.settings != answer
            ]
        front = on_front([each.row for each in self.points])
        return [(index, point, bool(front[index])) for index, point in enumerate(self.points)]


def _rank(point: Point) -> tuple[bool, bool, float]:
    """The answer comes first. Then come the points that meet the goal, by memory, and then the others, by fps."""
    cost = point.row["memory_bytes"] if point.meets_goal else -point.row["fps"]
    return not point.is_exact, not point.meets_goal, cost


def sweep_job(scenario: Scenario, vary: dict[str, str], send: Send) -> None:
    values = checked(vary)
    count = math.prod(map(len, values.values()))
    limits.check(count, MAX_POINTS, "the number of points", "Use fewer values, or run 'socsim sweep'")
    with scenario.opened() as (base, workload):
        check_paths(workload, values)
        send(Total(count))
        for settings in grid(values):
            try:
                # In the same way as when the point is loaded, so that both give the same figures.
                point = with_page_settings(base, with_changes(scenario.settings, settings))
                row = measure(point, {}, scenario.seed)
            except InputError as error:
                row = failure(error)
            send(Point(dict(settings), row))


def tune_job(scenario: Scenario, goal: Goal, effort: float, send: Send) -> None:
    def send_trial(trial: Trial) -> None:
        if trial.ran:
            settings = {name: value for name, value in trial.settings.items() if name != "frames"}
            send(Point(settings, trial.row, not shortfall_of(goal, trial), is_exact=False))

    with scenario.opened() as (_, workload):
        tuned = tune_to(workload, goal, (), scenario.seed, effort=effort, on_trial=send_trial)
        report = tune_report(workload, tuned, goal, scenario.seed)
    point = Point(tuned.settings, report["after"], meets_goal=True)
    send(TuneAnswer(point, " ".join(verdict_sentences(report, tuned, goal))))
