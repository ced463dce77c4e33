"""Leave each demo out of the fit in turn, on all its SoCs and in all its SDKs."""

from __future__ import annotations

import math
from functools import cache

import numpy as np

from reports.calibration.figures import Fit, settings
from reports.calibration.fit import fit
from reports.calibration.runs import Run, published, with_remeasured
from reports.calibration.scores import Score, simulated

# The engine of each accelerator's kernel.
ENGINES = {
    "vpac.viss": "viss",
    "vpac.ldc": "ldc",
    "vpac.msc": "msc0",
    "vpac.pyramid": "msc0",
    "vpac.mosaic": "msc0",
    "dmpac.dof": "dof",
    "dmpac.sde": "sde",
}


@cache
def fit_without(app: str) -> Fit:
    return fit([run for run in with_remeasured() if run.app != app])


@cache
def left_out(run: Run) -> list[Score]:
    return simulated(run, settings(fit_without(run.app), run))


def without_sdk(run: Run) -> list[Score]:
    """Score the run as `left_out` does, but with a workload that does not name its SDK."""
    unnamed = Run(run.entry | {"sdk": None})
    return simulated(unnamed, settings(fit_without(run.app), unnamed))


def engine_of(score: Score) -> str:
    return ENGINES[score.run.workload["nodes"][score.name]["kernel"]]


def doubts_pct() -> dict[str, int]:
    """Return, for each engine, the left-out error that nine in ten of its nodes stay within."""
    ratios: dict[str, list[float]] = {}
    for score in (each for run in published() for each in left_out(run) if each.kind == "node"):
        ratio = score.measured / score.predicted
        ratios.setdefault(engine_of(score), []).append(max(ratio, 1 / ratio))
    return {engine: math.ceil(100 * (np.quantile(each, 0.9) - 1)) for engine, each in ratios.items()}
