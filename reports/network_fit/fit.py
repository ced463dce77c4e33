"""Least squares on the logarithms of the times, and predictions by fits that left a network out."""

from __future__ import annotations

import re
from collections import Counter
from collections.abc import Callable, Hashable, Sequence
from functools import cache
from pathlib import Path

import numpy as np
from scipy.optimize import least_squares

from reports.network_fit.figures import FIGURES, kinds_of, range_kind_of
from socsim.data.shapes import Array
from socsim.hardware.network_times import Row, published_rows
from socsim.networks import library
from socsim.plan.networks.layer_costs import layer_cycles
from socsim.plan.networks.published import case_of

LEFT_OUT = Path(__file__).with_name("left_out.csv")
SHARE_OUTSIDE = 0.05  # of the left-out errors, on each side of a range
_PULL = 0.03  # of the priors: being out by a factor of e counts like an error of 3% on one network
_OUTLIER = 0.1  # a larger error counts by its size, not its square


def network_of(row: Row) -> str:
    """Versions that differ only in their classes are one network."""
    return row.network.removesuffix("_widerface")


def family_of(row: Row) -> str:
    """All sizes of one design. YOLO11 and YOLO26 have nearly the same layers."""
    name = row.network.replace("yolo26", "yolo11").replace("ssdlite", "ssd")
    return re.match(r"yolov?\d+|yolox|deeplab|[a-z]+", name)[0]  # type: ignore[index]


def weights_of(keys: Sequence[Hashable]) -> Array:
    """Return weights that sum to 1 over the rows of each key."""
    counts = Counter(keys)
    return np.array([1 / counts[each] for each in keys])


class Problem:
    """The rows of one general kind of engine. A stand-in's rows are not fitted, nor judged."""

    def __init__(self, kind: str) -> None:
        self.rows = rows_of(kind)
        self.figures = FIGURES[kind]
        self.measured_ns = np.array([row.time_ns for row in self.rows])
        self.weights = np.sqrt(weights_of([(network_of(row), row.soc) for row in self.rows]))
        cases = [case_of(row) for row in self.rows]
        self._lengths = [len(case.counts["layer"]) for case in cases]
        self._starts = np.cumsum([0, *self._lengths[:-1]])
        self._counts = {
            name: np.concatenate([case.counts[name] for case in cases]) for name in cases[0].counts
        }
        self._speeds = {name: np.array([case.speeds[name] for case in cases]) for name in cases[0].speeds}
        self._holds = [np.array([each.holds_for(row) for row in self.rows]) for each in self.figures]
        self._host_ns = np.array([case.host_ns for case in cases])
        self._clock_ghz = np.array([row.clock_hz / 1e9 for row in self.rows])

    def predict_ns(self, values: Array | None = None) -> Array:
        """Predict the times with these values of the figures, or else with those in the SoC files."""
        speeds = dict(self._speeds)
        if values is not None:
            for figure, holds, value in zip(self.figures, self._holds, values, strict=True):
                speeds[figure.name] = np.where(holds, value, speeds[figure.name])
        speeds = {name: np.repeat(each, self._lengths) for name, each in speeds.items()}
        return (
            np.add.reduceat(layer_cycles(self._counts, speeds), self._starts) / self._clock_ghz
            + self._host_ns
        )

    def fit(self, kept: Array | None = None) -> Array:
        """Fit the figures. The fit starts from the priors, so a left-out row cannot affect it."""
        weights = self.weights if kept is None else self.weights * kept
        priors = np.log([each.prior for each in self.figures])

        def errors(logs: Array) -> Array:
            return np.r_[
                np.log(self.predict_ns(np.exp(logs)) / self.measured_ns) * weights, _PULL * (logs - priors)
            ]

        bounds = np.log([each.bounds for each in self.figures]).T
        return np.exp(
            least_squares(errors, priors, bounds=bounds, loss="soft_l1", f_scale=_OUTLIER, ftol=1e-4).x
        )

    def left_out_ns(self, group_of: Callable[[Row], str] = network_of) -> Array:
        groups = np.array([group_of(row) for row in self.rows])
        predicted_ns = np.zeros(len(groups))
        for group in np.unique(groups):
            predicted_ns[groups == group] = self.predict_ns(self.fit(groups != group))[groups == group]
        return predicted_ns


def rows_of(kind: str) -> list[Row]:
    return [row for row in published_rows() if kinds_of(row)[0] == kind and not is_pruned(row)]


def is_pruned(row: Row) -> bool:
    entry = library.entries()[row.network]
    return bool(entry.stand_in) and not entry.published_gmacs


@cache
def problem(kind: str) -> Problem:
    return Problem(kind)


def range_of(kind: str, rows: Sequence[Row], predicted_ns: Array, without: str = "") -> tuple[float, float]:
    """The multiples of a prediction that nine in ten measured times lie between. Each network counts the same."""
    kept = [
        index for index, row in enumerate(rows) if range_kind_of(row) == kind and network_of(row) != without
    ]
    ratios = [rows[index].time_ns / predicted_ns[index] for index in kept]
    weights = weights_of([network_of(rows[index]) for index in kept])
    low, high = np.quantile(
        ratios, [SHARE_OUTSIDE, 1 - SHARE_OUTSIDE], weights=weights, method="inverted_cdf"
    )
    return float(min(low, 1)), float(max(high, 1))
