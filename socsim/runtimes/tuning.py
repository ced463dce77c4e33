"""Knobs, goals and bounds: what tune and the advice may change, and what is known without a simulation."""

from __future__ import annotations

import math
from collections import Counter
from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from numbers import Real
from typing import Any, NamedTuple

from socsim.errors import InputError, joined_with_and, suggest
from socsim.plan.model import Capacity, Stream, Task

# A point of a search: a number for each count, then an index into the values of each choice.
Point = tuple[int, ...]
UNDECIDED = -1  # a choice that is still open


@dataclass(frozen=True)
class Count:
    """A knob that is a depth, or the size of a pool or a queue. More of it helps only a run that was short of it."""

    setting: str
    capacity: Capacity
    value: int  # the value in the plan
    low: int
    high: int
    wording: str  # describes a change: {0} is the old value, {1} the new value, and {2} the subject
    subject: str
    bytes_each: int = 0
    default: int = 1  # the value if the file leaves it out
    always_matters: bool = False  # one more may change the run, even if nothing waited for it


@dataclass(frozen=True)
class Choice:
    """A knob whose values all do the same job, such as a node's targets. The first value is the plan's."""

    setting: str
    values: tuple[Any, ...]
    wording: str
    subject: str
    task: int | None = None  # the task whose load it moves
    tasks: tuple[tuple[Task, ...], ...] = ()  # its node's tasks with each value; the search fills this in
    only_enables: bool = False  # its second value does nothing alone, and lets another choice take effect


@dataclass(frozen=True)
class Ranking:
    """A knob whose values each give something up, the best first. An earlier ranking matters more than a later one."""

    setting: str
    values: tuple[Any, ...]
    same_job: bool = False  # it only costs memory or time: no stream, frame or result is lost
    present: int | None = None  # the value in the plan, for a count that follows from other settings


Knob = Count | Choice | Ranking


GoalValue = float | Mapping[str, float] | None  # one number for all graphs, or a number for each by name


class GraphGoal(NamedTuple):
    fps: float = 0
    latency_ms: float = math.inf
    worst_latency_ms: float = math.inf


@dataclass(frozen=True)
class Goal:
    """A frame rate and latencies to meet.

    With a margin, the goal must be met when every node is that much slower, and `latency_ms` applies to the worst
    frame.
    """

    fps: GoalValue
    latency_ms: GoalValue
    margin: float = 0
    worst_latency_ms: GoalValue = None

    def __post_init__(self) -> None:
        if not any(self._numbers(name) for name in GraphGoal._fields):
            raise InputError("there is no goal", "Give a frame rate, a latency or both, as in --fps 30")
        for name in GraphGoal._fields:
            for number in self._numbers(name).values():
                if not (isinstance(number, Real) and 0 < float(number) < math.inf):
                    raise InputError(f"{name} is {number!r}", "Give a number above 0")
        if not (isinstance(self.margin, Real) and 0 <= self.margin <= 1):
            raise InputError(f"the margin is {self.margin!r}", "Give a share from 0 to 1: 0.1 is 10%")

    def by_graph(self, streams: Sequence[Stream]) -> dict[str, GraphGoal]:
        """Return each graph's goal.

        One fps for all graphs is the rate of the sources, so a graph that reads every third picture needs a third of
        it.
        """
        shares = {stream.graph: stream.share for stream in streams}
        goals = dict.fromkeys(shares, GraphGoal())
        for name in GraphGoal._fields:
            for given, number in self._numbers(name).items():
                if given is not None and given not in goals:
                    raise InputError(
                        f"there is no graph '{given}'", suggest(given, goals), f"the goal's {name}"
                    )
                for graph in goals if given is None else [given]:
                    scale = shares[graph] if name == "fps" and given is None else 1
                    goals[graph] = goals[graph]._replace(**{name: number * scale})
        return goals

    def __str__(self) -> str:
        wordings = "{:g} fps", "a latency of {:g} ms", "a worst latency of {:g} ms"
        parts = [
            wording.format(number) + ("" if graph is None else f" for '{graph}'")
            for name, wording in zip(GraphGoal._fields, wordings, strict=True)
            for graph, number in self._numbers(name).items()
        ]
        text = joined_with_and(parts)
        return f"{text} with a margin of {self.margin * 100:g}%" if self.margin else text

    def _numbers(self, name: str) -> dict[str | None, float]:
        """Return one figure of the goal by graph name. The key None stands for all graphs."""
        given = getattr(self, name)
        if isinstance(given, Mapping):
            return dict(given)
        return {} if given is None else {None: given}


class Bounds:
    """Rules out points that cannot meet a goal. This base class rules out none; a runtime's subclass knows more."""

    def __init__(self, counts: Sequence[Count], choices: Sequence[Choice]) -> None:
        self.counts, self.choices = counts, choices
        self.spent = 0  # the work done so far, in the unit of a search's budget: executions

    def floor(self, point: Point) -> Point | None:
        """Lower each count to a bound that holds however high the others are.

        Return None if no counts meet the goal.
        """
        return *(count.low for count in self.counts), *point[len(self.counts) :]

    def too_few(self, point: Point) -> list[int] | None:
        """If the point is ruled out, list the counts of which at least one must be higher. Otherwise return None."""
        return None

    def loads_ns(self, point: Point) -> Counter[str]:
        """Return the time that each target and engine needs for one frame."""
        return Counter()

    def causes(self) -> list[str]:
        """Return sentences that say why the goal may be out of reach."""
        return []


def with_value(point: Point, index: int, number: int) -> Point:
    return (*point[:index], number, *point[index + 1 :])
