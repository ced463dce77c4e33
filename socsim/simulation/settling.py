"""Run a plan at every phase of its clocks, and for as many frames as its figures need to settle."""

from __future__ import annotations

import math
from dataclasses import replace

from socsim.analysis.run import Run
from socsim.analysis.settling import rate_error, why_unsettled
from socsim.data import limits
from socsim.engine.phases import PHASES
from socsim.plan.model import Plan
from socsim.simulation.running import run_plan

_MIN_GROWTH, _MAX_GROWTH, _SAFETY_FACTOR = 2, 50, 1.3
_MIN_SLOWDOWN = 0.005  # another phase is shown only if it is slower by this share
_SIGMAS = 4  # and also by this many standard errors


def run_until_settled(
    plan: Plan,
    seed: int,
    pixel_frames: int = 0,
    summary_only: bool = False,
    may_extend: bool | None = None,
    max_executions: float = math.inf,
) -> Run:
    """By default it `may_extend` unless the workload fixes its frames. The run is that of the worst phase.

    It gives up, unsettled, where the next round would take more executions than `max_executions`.
    """
    if may_extend is None:
        may_extend = not plan.frames_are_fixed
    elif plan.is_finite:
        may_extend = False
    run = _worst_phase(plan, seed, pixel_frames, summary_only)
    while may_extend and (unsettled := why_unsettled(run)):
        again = [run, *run.other_phases] if unsettled.at_every_phase else [run]
        executions = sum(map(_executions, again))
        affordable = limits.MAX_SETTLING_EXECUTIONS / executions
        growth = min(max(_SAFETY_FACTOR * unsettled.growth, _MIN_GROWTH), _MAX_GROWTH, affordable)
        if (
            growth < _MIN_GROWTH
            or run.plan.frames * growth > limits.MAX_FRAMES
            or executions * growth > max_executions
        ):
            break
        longer, spent = replace(plan, frames=round(run.plan.frames * growth / 100 + 0.5) * 100), run.spent
        if unsettled.at_every_phase:
            run = _worst_phase(longer, seed, pixel_frames, summary_only)
        else:
            others, run = (
                run.other_phases,
                run_plan(longer, seed, pixel_frames, summary_only, run.trace.clocks.phase),
            )
            run.other_phases = others
        run.spent += spent
    return run


def _executions(run: Run) -> float:
    """Count executions in the same way for a run that stopped early, as a sweep and a full run must extend alike."""
    cycle = run.trace.cycle
    return len(cycle.rows) if cycle else run.trace.rows


def _worst_phase(plan: Plan, seed: int, pixel_frames: int, summary_only: bool) -> Run:
    run = run_plan(plan, seed, pixel_frames, summary_only)
    if not run.trace.clocks.phase_gap_ns():
        return run
    phases = [run, *(run_plan(plan, seed, summary_only=True, phase=phase) for phase in range(1, PHASES))]
    worst = max(phases, key=lambda each: _severity(each, run))
    if worst is not run and not summary_only:
        phase = worst.trace.clocks.phase
        worst = phases[phase] = run_plan(plan, seed, pixel_frames, phase=phase)
    worst.other_phases = [each for each in phases if each is not worst]
    worst.spent = sum(each.spent for each in phases)
    return worst


def _severity(run: Run, first: Run) -> tuple[float, int]:
    """Return how much slower it is than the first phase, and how many deadlines it misses."""
    slower = max(run.frames[graph].period_ns / frames.period_ns - 1 for graph, frames in first.frames.items())
    noise = _SIGMAS * rate_error(first)
    return round(slower, 4) if slower > _MIN_SLOWDOWN + noise else 0, sum(
        map(run.deadline_misses, run.frames)
    )
