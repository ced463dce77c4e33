"""How far a set of settings falls short of a goal."""

from __future__ import annotations

import math
from dataclasses import replace
from typing import Any, NamedTuple

from socsim.analysis.figures import GraphFigures
from socsim.data import limits
from socsim.data.units import NS_PER_S
from socsim.errors import InfeasibleError
from socsim.explore.points import Settings
from socsim.explore.trials import DISPLAY_LAG, Bench, Trial
from socsim.runtimes.tuning import Goal

_ROUNDING = 1e-6  # a period is whole nanoseconds, so 30 fps may come out as 29.9999994
_SEARCH_FRAMES = 600  # a longer workload is simulated in full only if it passes on this many frames
_SETTLING_GAIN = 0.05  # the largest shortfall that may disappear once a run settles
_PHASE_TOLERANCE = 0.005  # how much the rate of a settled run may differ between clock phases
# A long run is up to this many times as long as the workload's, and has about this many executions in all its phases.
_MAX_GROWTH, _LONG_EXECUTIONS = 30, 60_000
_CONFIRMING_SEEDS = 2
_FULL_RATE = 0.998  # a goal above this share of a camera's rate needs every picture
_DRIFTING_FRAMES = 300


class OutOfReach(InfeasibleError):
    """A search has found nothing that meets the goal."""

    def __init__(self, message: str, closest: Trial, proven: bool) -> None:
        super().__init__(message)
        self.closest, self.proven = closest, proven

    def __reduce__(self) -> tuple[Any, ...]:
        return InfeasibleError, self.args  # another process gets a plain InfeasibleError


def shortfall_of(goal: Goal, trial: Trial) -> float:
    """Return 0 if the goal is met. Otherwise return the sum of the shares by which it is missed."""
    if trial.summary is None:
        return math.inf
    return round(sum(miss.slow + miss.late for miss in misses(goal, trial).values()), 7)


class Miss(NamedTuple):
    """The shares by which one graph's rate and latency fall short."""

    slow: float
    late: float


def misses(goal: Goal, trial: Trial) -> dict[str, Miss]:
    """Return how far each graph misses its goal. The trial must have run."""
    assert trial.summary
    found = {}
    for name, wanted in goal.by_graph(trial.streams).items():
        graph = trial.summary["graphs"][name]
        slow = wanted.fps / graph["fps"] - 1
        worst = graph["latency_ms"]["max"] / wanted.worst_latency_ms
        late = max(latency_of(goal, graph) / wanted.latency_ms, worst) - 1
        found[name] = Miss(slow if slow > _ROUNDING else 0, late if late > _ROUNDING else 0)
    return found


def latency_of(goal: Goal, graph: GraphFigures) -> float:
    """Return the latency that the goal applies to: the mean, or the worst if there is a margin."""
    return graph["latency_ms"]["max"] if goal.margin else graph["latency_ms"]["mean"]


class Verdict(NamedTuple):
    shortfall: float
    trial: Trial  # the trial that missed the goal, or the last trial if all met it

    def closer_than(self, other: Verdict | None) -> bool:
        """Compare shortfalls.

        On a tie, prefer the run that depth and buffers did not limit: it shows the real limit.
        """
        return other is None or self._distance() < other._distance()

    def _distance(self) -> tuple[float, bool]:
        return self.shortfall, self.trial.row.get("bottleneck", "").startswith(("depth", "buffers"))


def judge(bench: Bench, goal: Goal, settings: Settings) -> Verdict:
    """Judge settings on short runs. Settings that pass must still be `confirmed`.

    Most settings fail, so the quickest and hardest trial goes first.
    """
    frames = settings.get("frames", bench.workload.spec.frames)
    trial = bench.screen(settings, min(frames, _SEARCH_FRAMES), goal.margin)
    shortfall = shortfall_of(goal, trial)
    # The rate is that of the worst clock phase, so one phase can fail it. The mean latency needs all phases.
    allowed = _PHASE_TOLERANCE if trial.settled else _SETTLING_GAIN
    is_slow = not trial.ran or any(miss.slow > allowed for miss in misses(goal, trial).values())
    if is_slow or (shortfall > _SETTLING_GAIN and not trial.has_phases):
        return Verdict(shortfall, trial)
    for slowdown in dict.fromkeys((goal.margin, 0)):
        if trial.has_phases or frames > _SEARCH_FRAMES or slowdown != goal.margin:
            trial = bench.run(settings, slowdown, may_extend=False)
        if 0 < shortfall_of(goal, trial) <= _SETTLING_GAIN and not (trial.settled or trial.frames_are_fixed):
            trial = bench.run(_longer(settings, trial), slowdown)
        if shortfall := shortfall_of(goal, trial):
            return Verdict(shortfall, trial)
    return _fails_when_clocks_drift(bench, goal, settings, trial) or Verdict(0, trial)


def _fails_when_clocks_drift(bench: Bench, goal: Goal, settings: Settings, met: Trial) -> Verdict | None:
    """Return a failing verdict if the goal is met only while the camera's and the display's clocks are locked.

    For example, one frame for every second vertical sync is exactly enough only until the two clocks drift apart.
    """
    wanted = goal.by_graph(met.streams)
    every_frame = {
        stream.graph
        for stream in met.streams
        if wanted[stream.graph].fps * stream.period_ns > _FULL_RATE * NS_PER_S
    }
    if not (met.has_phases and every_frame):
        return None
    trial = bench.screen_drifting(settings, _DRIFTING_FRAMES)
    if not trial.ran:
        return Verdict(math.inf, trial)
    slow = sum(miss.slow for graph, miss in misses(goal, trial).items() if graph in every_frame)
    return Verdict(round(slow, 7), trial) if slow > DISPLAY_LAG / 2 else None


def confirmed(bench: Bench, goal: Goal, settings: Settings, met: Verdict) -> Verdict:
    """Judge passing settings again: on longer runs with other seeds, and on the run that the user will get."""
    if met.trial.repeats and not goal.margin:
        return met
    for seed in range(bench.seed + 1, bench.seed + 1 + _CONFIRMING_SEEDS):
        trial = bench.run(_longer(settings, met.trial), goal.margin, seed=seed)
        # The worst latency keeps growing with the length of a run, so only the mean is checked.
        if shortfall := shortfall_of(replace(goal, margin=0), trial):
            return Verdict(shortfall, trial)
    trial = bench.run(settings)
    return Verdict(shortfall_of(goal, trial), trial)


def is_met(bench: Bench, goal: Goal, settings: Settings) -> bool:
    """Whether the settings meet the goal, on short runs and then on long ones."""
    verdict = judge(bench, goal, settings)
    return not (verdict.shortfall or confirmed(bench, goal, settings, verdict).shortfall)


def _longer(settings: Settings, trial: Trial) -> Settings:
    growth = min(max(_LONG_EXECUTIONS / max(trial.executions, 1), 1), _MAX_GROWTH)
    return {**settings, "frames": min(round(trial.frames * growth), limits.MAX_FRAMES)}
