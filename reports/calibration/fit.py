"""Least squares on relative errors, with the time that nodes spend waiting taken from the simulator."""

from __future__ import annotations

from collections.abc import Mapping, Sequence

import numpy as np
from scipy.optimize import least_squares

from reports.calibration.figures import LINEAR, TOLERANCES, Fit, settings
from reports.calibration.loads import LEVELS, delays, measured_traffic, run_once
from reports.calibration.observations import PRIORS, linearised
from reports.calibration.runs import Run
from socsim.data.shapes import Array
from socsim.simulation.running import summary_of

_PRIOR_WEIGHT = 1e-3  # decides only the figures that no run depends on
_TOLERANCE_WEIGHT = 0.02  # few runs load DDR. Moving a tolerance by 1 counts like an error of 2%
_OUTLIER = 0.02  # larger errors count linearly, so that no one run pulls a figure far
_ROUNDS = 2


def fit(runs: Sequence[Run]) -> Fit:
    """Fit the figures. The waits depend on them, so fitting and simulating alternate."""
    found = _solve({run: np.zeros(len(linearised(run).offset)) for run in runs})
    for _ in range(_ROUNDS):
        found = _solve({run: _other_waits(run, found) for run in runs})
    return found


def _delays_ms(run: Run, tolerances: Sequence[float]) -> Array:
    by_engine = dict(zip(TOLERANCES, tolerances, strict=True))
    found = np.zeros(len(linearised(run).offset))
    for observation, engine, table_ms in delays(run):
        found[observation] = np.interp(by_engine[engine], LEVELS, table_ms)
    return found


def _other_waits(run: Run, figures: Fit) -> Array:
    """How much longer each node takes than the tables say: mostly, it waits for the R5F."""
    observations, offset, slopes = linearised(run)
    summary = summary_of(run_once(run, settings(figures, run) | measured_traffic(run)))
    nodes = summary["graphs"]["main"]["nodes"]
    idle = offset + slopes @ [figures[each] for each in LINEAR]
    pairs = zip(
        observations, idle + _delays_ms(run, [figures[each] for each in TOLERANCES.values()]), strict=True
    )
    return np.array([nodes[each.node]["mean_ms"] - known if each.node else 0 for each, known in pairs])


def _solve(waits: Mapping[Run, Array]) -> Fit:
    """The unknowns are the linear figures, as shares of their priors, and then the tolerances."""
    observed = [each for run in waits for each in linearised(run).observations]
    measured, weight = np.array([(each.measured, each.weight) for each in observed]).T
    matrix = np.vstack([linearised(run).slopes for run in waits]) * PRIORS
    known = np.concatenate([linearised(run).offset + wait for run, wait in waits.items()])
    start = np.concatenate([np.ones(len(PRIORS)), [figure.prior for figure in TOLERANCES.values()]])
    holds = np.repeat([_PRIOR_WEIGHT, _TOLERANCE_WEIGHT], [len(PRIORS), len(TOLERANCES)])
    tabled: dict[bytes, Array] = {}

    def errors(unknowns: Array) -> Array:
        shares, tolerances = np.split(unknowns, [len(PRIORS)])
        if (key := tolerances.tobytes()) not in tabled:
            tabled[key] = np.concatenate([_delays_ms(run, tolerances) for run in waits])
        predicted = known + matrix @ shares + tabled[key]
        return np.concatenate([weight * (predicted / measured - 1), holds * (unknowns - start)])

    most = np.repeat([np.inf, 1], [len(PRIORS), len(TOLERANCES)])
    found = least_squares(errors, start, bounds=(0, most), loss="soft_l1", f_scale=_OUTLIER).x
    found[: len(PRIORS)] *= PRIORS
    return dict(zip((*LINEAR, *TOLERANCES.values()), found.tolist(), strict=True))
