"""The phase of each camera's and display's clock against the others.

On a board the clocks drift through every phase. So a plan is run at several phases, each with locked clocks.
"""

from __future__ import annotations

from collections.abc import Hashable
from dataclasses import replace
from fractions import Fraction

import numpy as np

from socsim.plan.model import Pace, Plan

PHASES = 7  # a prime, so that the phases differ whatever the ratio of two periods

_CRYSTAL_TOLERANCE = 1e-4  # rates that are this close to a simple ratio count as being in that ratio
_MAX_DENOMINATOR = 12  # the largest denominator of a simple ratio
_STEADY_SHARE = 0.6  # of a run's frames


class Clocks:
    """The cameras of one graph share a clock, and so do displays of one rate. The first clock is the reference."""

    def __init__(self, plan: Plan, phase: int) -> None:
        self.frames, self.phase = plan.frames, phase
        self.paces: list[tuple[str, Pace]] = []  # of each device, with its graph
        self.periods_ns: dict[Hashable, Fraction] = {}  # of each clock whose phase the workload does not give
        self._base_ns = next((stream.period_ns for stream in plan.streams if stream.period_ns), 0)

    def placed(self, pace: Pace, graph: str) -> tuple[Pace, Fraction]:
        """Return the pace at this run's phase, and its exact period."""
        period_ns = Fraction(pace.period_ns)
        if pace.lines_ns and not pace.has_drift and self._base_ns:
            locked_ns = self._base_ns * _simple_ratio(period_ns / self._base_ns)
            period_ns = locked_ns if abs(locked_ns / period_ns - 1) < _CRYSTAL_TOLERANCE else period_ns
        if pace.has_any_phase:
            clock = graph if pace.kind == "source" else pace.period_ns
            self.periods_ns.setdefault(clock, period_ns)
            steps = self.phase * list(self.periods_ns).index(clock) % PHASES
            pace = replace(pace, phase_ns=pace.phase_ns + steps * pace.period_ns // PHASES)
        self.paces.append((graph, pace))
        return pace, period_ns

    def phase_gap_ns(self) -> int:
        """Return the widest gap between the phases that all the runs cover together. 0 if one run is enough."""
        first_ns, *others_ns = list(self.periods_ns.values()) or [Fraction(1)]
        gaps_ns = [0.0]
        for period_ns in others_ns:
            frames = np.arange(min(round(_STEADY_SHARE * self.frames) + 1, 2000))
            seen_ns = np.sort(frames * float(first_ns % period_ns) % float(period_ns))
            gap_ns = np.diff(seen_ns, append=float(period_ns)).max()
            gaps_ns.append(gap_ns / PHASES if gap_ns > period_ns / (2 * PHASES) else 0)
        return round(max(gaps_ns))

    def drift_ns(self) -> float:
        """Return the most by which the wait for another clock can grow from one frame to the next."""
        ratios = [Fraction(pace.period_ns, self._base_ns or 1) for _, pace in self.paces if pace.lines_ns]
        drifts = [abs(_simple_ratio(ratio) / ratio - 1) for ratio in ratios]
        is_given = any(pace.has_drift for _, pace in self.paces)
        return (
            float(max((each for each in drifts if is_given or each >= _CRYSTAL_TOLERANCE), default=0))
            * self._base_ns
        )


def _simple_ratio(ratio: Fraction) -> Fraction:
    return ratio.limit_denominator(_MAX_DENOMINATOR) or ratio
