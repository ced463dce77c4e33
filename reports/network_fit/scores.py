"""How good the left-out predictions are, beside two rooflines."""

from __future__ import annotations

from collections.abc import Sequence
from typing import NamedTuple

import numpy as np

from reports.network_fit.figures import kinds_of, range_kind_of
from reports.network_fit.fit import network_of, range_of, weights_of
from socsim.data.shapes import Array
from socsim.hardware.network_times import Row
from socsim.networks.layers import Network
from socsim.networks.opening import open_model

# The first release's figures. On a C7x: ns for each MAC and each layer that multiplies.
_RELEASED_TI = {"mma64": (0.001, 25_000), "mma32": (0.004, 60_000)}
# On a Jetson: the fixed ms of YOLOv4's run, and its Mpixel/s. It had no Orin NX and no Orin Nano.
_RELEASED_JETSON = {
    "jetson_nano": (9.3, {"fp32": 0.572, "fp16": 0.756}),
    "jetson_xavier_nx": (6.15, {"fp32": 2.08, "fp16": 4.74, "int8": 6.08}),
    "jetson_agx_xavier": (4.4, {"fp32": 4.2, "fp16": 9.26, "int8": 11.29}),
    "jetson_agx_orin": (1.88, {"fp32": 16.4, "fp16": 36, "int8": 59.5}),
}


class Coverage(NamedTuple):
    of_rows: float
    of_networks: float  # each network counts the same
    median_range: tuple[float, float]


def mean_error(rows: Sequence[Row], predicted_ns: Array) -> float:
    """Each network counts the same, however many rows it has. Rows with no prediction do not count."""
    known = [(row, time_ns) for row, time_ns in zip(rows, predicted_ns, strict=True) if not np.isnan(time_ns)]
    errors = [abs(time_ns / row.time_ns - 1) for row, time_ns in known]
    return float(np.average(errors, weights=weights_of([network_of(row) for row, _ in known])))


def coverage(rows: Sequence[Row], predicted_ns: Array) -> Coverage:
    """Each network's range is made from the errors of the others only."""
    cases = [(range_kind_of(row), network_of(row)) for row in rows]
    by_case = {(kind, name): range_of(kind, rows, predicted_ns, without=name) for kind, name in set(cases)}
    ranges, names = np.array([by_case[each] for each in cases]), [name for _, name in cases]
    ratios = np.array([row.time_ns for row in rows]) / predicted_ns
    inside = (ranges[:, 0] <= ratios) & (ratios <= ranges[:, 1])
    low, high = np.median(ranges, axis=0)
    return Coverage(float(inside.mean()), float(np.average(inside, weights=weights_of(names))), (low, high))


def released_ns(rows: Sequence[Row]) -> Array:
    """On a Jetson the release knew only published networks, so YOLOv4's time is scaled by MACs and layers."""
    yolov4 = open_model("yolov4").network_at()
    times_ns = []
    for row in rows:
        macs, layers = _size(_network(row), row.batch)
        if row.soc in _RELEASED_JETSON and row.engine == "GPU":
            fixed_ms, speeds = _RELEASED_JETSON[row.soc]
            pixels = macs / yolov4.macs * 416**2
            times_ns.append(
                fixed_ms * 1e6 * layers / _size(yolov4, 1)[1] + pixels * 1e3 / speeds[row.precision]
            )
        else:
            times_ns.append(np.dot(_RELEASED_TI.get(kinds_of(row)[-1], (np.nan, np.nan)), (macs, layers)))
    return np.array(times_ns)


def refitted_roofline_ns(rows: Sequence[Row]) -> Array:
    """Predict with release 0.1's model (cycles for each MAC and each layer), fitted without the network."""
    columns = {key: index for index, key in enumerate(sorted({each for row in rows for each in _terms(row)}))}
    terms = np.zeros((len(rows), len(columns)))
    for index, row in enumerate(rows):
        for key, count in _terms(row).items():
            terms[index, columns[key]] = count / row.time_ns
    names = np.array([network_of(row) for row in rows])
    weights = np.sqrt(weights_of([(network_of(row), row.soc) for row in rows]))
    ratios = np.zeros(len(rows))
    for name in np.unique(names):
        kept = weights * (names != name)
        ratios[names == name] = terms[names == name] @ np.linalg.lstsq(terms * kept[:, None], kept)[0]
    return ratios * [row.time_ns for row in rows]


def _terms(row: Row) -> dict[tuple[str, str], float]:
    macs, layers = _size(_network(row), row.batch)
    kind, cycle_ns = kinds_of(row)[-1], 1e9 / row.clock_hz
    return {
        (kind, row.precision): macs / row.units * cycle_ns / 1e3,
        (kind, "layer"): layers * cycle_ns * 1e4,
    }


def _network(row: Row) -> Network:
    return open_model(row.network).network([(1, 3, *row.size[::-1])])


def _size(network: Network, batch: int) -> tuple[int, int]:
    return network.macs * batch, sum(layer.kind == "matrix" for layer in network.layers)
