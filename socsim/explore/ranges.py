"""The range of a run's figures, and which uncertain figures to measure first.

Each end of the range is one more simulation, with every uncertain figure at that end.
"""

from __future__ import annotations

from collections.abc import Callable, Sequence
from dataclasses import replace
from functools import cached_property
from typing import Any, Literal

from socsim.analysis.figures import Summary
from socsim.data.units import NS_PER_S
from socsim.errors import DeadlockError
from socsim.explore.doubts import Doubt, End, at_end, doubts_of
from socsim.plan.model import Plan
from socsim.simulation.quick import quick_summary
from socsim.simulation.result import Result, run_of
from socsim.simulation.running import run_plan, summary_of

Holds = Literal["always", "in part", "never"]

# Every run gets ranges, so a large run is shortened for them. Work is counted in executions.
_WORK_PER_END = 4_000
_WORK_PER_OVERLOADED_END = 60_000  # its rate follows the load, and a short run may meet another load
_MAX_WORK_PER_FIGURE = 5_000  # for a larger run, figures are ranked by their loads, without simulation
_MIN_FRAMES = 40
_MAX_TRIED, _MAX_NAMED = 4, 3
_SAME_RATE, _SAME_LATENCY = 0.005, 0.002


class Ranges:
    """A run, and the same plan with every uncertain figure at its fast end, and at its slow end."""

    def __init__(self, result: Result, seed: int | None = None) -> None:
        self.run, self.summary = run_of(result), result.summary()
        self.plan, self.seed = self.run.plan, (self.run.seed or 0) if seed is None else seed
        self.doubts = doubts_of(self.plan)

    def holds(self, meets: Callable[[Summary], bool]) -> Holds:
        """Whether a goal is met across the range."""
        return _verdict([meets(each) for each in self._summaries])

    def by_graph(self) -> dict[str, dict[str, Any]]:
        return {graph: self._of_graph(graph) for graph in self.summary["graphs"]}

    def effects(self) -> list[dict[str, Any]]:
        """Rank the uncertain figures by one-at-a-time sensitivity: by their effect on the rate, then on the latency."""
        weights = {each: each.weight(self.run) for each in self.doubts}
        likeliest = sorted(weights, key=weights.__getitem__, reverse=True)[:_MAX_TRIED]
        short = self._shortened(0)
        if not likeliest or self._work_of(short) > _MAX_WORK_PER_FIGURE:
            return [_described(each) for each in likeliest[:_MAX_NAMED] if weights[each]]
        before = self._simulated(short, every_phase=False)
        moved = []
        for doubt in likeliest:
            after = self._simulated(at_end(short, [doubt], "slow"), every_phase=False)
            rate, latency = _shift(before, after) if before and after else (0, 0)
            if self.run.other_phases:  # at one phase, a display hides a delay or turns it into a whole period
                latency = weights[doubt]
            if rate or latency:
                moved.append(((rate, latency), doubt))
        moved.sort(key=lambda each: each[0], reverse=True)
        return [_described(doubt) for _, doubt in moved[:_MAX_NAMED]]

    @cached_property
    def _summaries(self) -> list[Summary]:
        ends: Sequence[End] = ("fast", "slow") if self.doubts else ()
        is_paced = all(map(self.run.is_paced, self.run.frames))
        plan = self._shortened(_WORK_PER_END if is_paced else _WORK_PER_OVERLOADED_END)
        simulated = (self._simulated(at_end(plan, self.doubts, end)) for end in ends)
        return [self.summary, *(each for each in simulated if each)]

    def _of_graph(self, graph: str) -> dict[str, Any]:
        """Return a graph's ranges. A slower node may let another start sooner, so any run may give either end."""
        figures: list[Any] = [each["graphs"][graph] for each in self._summaries]
        found: dict[str, Any] = {
            "fps": _ends([each["fps"] for each in figures]),
            "latency_ms": _ends([each["latency_ms"]["mean"] for each in figures]),
            "nodes": {
                name: _ends([each["nodes"][name]["mean_ms"] for each in figures if name in each["nodes"]])
                for name in figures[0]["nodes"]
            },
        }
        if period_ns := max(stream.period_ns for stream in self.plan.streams if stream.graph == graph):
            least_fps = NS_PER_S / period_ns * (1 - _SAME_RATE)
            found["keeps_up"] = _verdict(
                [each["bottleneck"]["kind"] == "source" and each["fps"] > least_fps for each in figures]
            )
        if "deadline" in figures[0]:
            found["meets_deadline"] = _verdict([not each["deadline"]["missed_frames"] for each in figures])
        return found

    def _work_of(self, plan: Plan) -> float:
        return self.run.trace.rows * (1 + len(self.run.other_phases)) * plan.frames / self.plan.frames

    def _shortened(self, max_work: int) -> Plan:
        deepest = max(graph.get("depth", 1) for graph in self.summary["graphs"].values())
        frames = max(int(self.plan.frames * max_work / self._work_of(self.plan)), _MIN_FRAMES, 6 * deepest)
        return replace(self.plan, frames=min(frames, self.plan.frames))

    def _simulated(self, plan: Plan, every_phase: bool = True) -> Summary | None:
        try:
            if every_phase:
                return quick_summary(plan, self.seed)
            return summary_of(run_plan(plan, self.seed, summary_only=True, phase=self.run.trace.clocks.phase))
        except DeadlockError:  # a queue may overflow only at other times
            return None


def ranges_of(result: Result, seed: int | None = None) -> dict[str, Any]:
    """Return the keys that `explain` has for ranges."""
    ranges = Ranges(result, seed)
    effects = ranges.effects()
    return {
        "ranges": ranges.by_graph(),
        "measure_first": [each["name"] for each in effects],
        "doubts": effects,
    }


def _ends(values: Sequence[float]) -> list[float]:
    return [min(values), max(values)]


def _verdict(met: Sequence[bool]) -> Holds:
    if all(met):
        return "always"
    return "in part" if any(met) else "never"


def _shift(before: Summary, after: Summary) -> tuple[float, float]:
    """Return the largest relative changes of a rate and of a latency. A change that is too small gives 0."""
    pairs = [(each, after["graphs"][name]) for name, each in before["graphs"].items()]
    rate = max(abs(new["fps"] / old["fps"] - 1) for old, new in pairs)
    latency = max(
        abs(new["latency_ms"]["mean"] / max(old["latency_ms"]["mean"], 1e-6) - 1) for old, new in pairs
    )
    return rate if rate > _SAME_RATE else 0, latency if latency > _SAME_LATENCY else 0


def _described(doubt: Doubt) -> dict[str, Any]:
    low, high = sorted((doubt.fast, doubt.slow))
    return {"name": doubt.name, "origin": doubt.origin, "times": [round(low, 3), round(high, 3)]}
