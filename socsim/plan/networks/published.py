"""Correct a prediction with the times that are published for the same network on the same SoC.

A *row* is one published time. Its *factor* is that time, without the host's part, over the predicted time.
"""

from __future__ import annotations

import math
from collections import defaultdict
from collections.abc import Sequence
from functools import cache, lru_cache
from statistics import median
from typing import NamedTuple

import numpy as np

from socsim.data.units import NS_PER_S
from socsim.hardware.loading import load_chip
from socsim.hardware.network_times import Row, published_rows
from socsim.hardware.network_unit import NetworkUnit, Precision
from socsim.hardware.soc import Soc
from socsim.networks import library
from socsim.networks.layers import Network
from socsim.plan.networks.layer_costs import Counts, call_cycles, count_work, layer_cycles, speeds_of
from socsim.plan.networks.passes import with_separate_activations

_MIN_SPREAD = 0.05  # two boards, or two releases of the software, are assumed to differ by this much


class OperatingPoint(NamedTuple):
    """Everything that a network's time depends on, apart from the network."""

    unit: NetworkUnit
    clock_hz: float
    ddr_peak_mb_s: float


class Correction(NamedTuple):
    factor: float  # multiply the predicted time by this
    # The error range, as multiples of the corrected time. It is None unless the rows are for this exact case.
    spread: tuple[float, float] | None
    rows: Sequence[Row]  # the rows to name as the source


class Case(NamedTuple):
    """The inputs of the cost model for one published row."""

    counts: Counts
    speeds: dict[str, float]
    host_ns: float  # the host's time, if the row includes it
    point: OperatingPoint


def correction(
    network: Network, point: OperatingPoint, precision: Precision, batch: int
) -> Correction | None:
    """Return the ratio of published to predicted time, or None if nothing is published.

    It uses the rows with the nearest speed (clock times units), and of those, the nearest input size. So a small
    change to the case makes only a small change to the time.
    """
    soc, _, engine = point.unit.published.partition(".")
    names = library.names_of(network) if soc and network.size else ()
    rows = [row for name in sorted(names) for row in published_rows(name)]
    rows = [
        row
        for row in rows
        if (row.soc, row.engine, row.precision) == (soc, engine, precision) and row.same_layers
    ]
    if not rows:
        return None

    def distance(row: Row) -> tuple[float, float]:
        speed = row.clock_hz * row.units / (point.clock_hz * point.unit.units)
        return abs(math.log(speed)), abs(math.log(math.prod(row.size) / math.prod(network.size or ())))

    nearest = min(map(distance, rows))
    by_batch: dict[int, list[Row]] = defaultdict(list)
    for row in sorted(rows, key=lambda row: row.batch):
        if distance(row) == nearest:
            by_batch[row.batch].append(row)
    factors = [median(map(_factor, _best_graded(each))) for each in by_batch.values()]
    # Interpolate in 1 / batch, because the share of a call's fixed cost falls in that way.
    factor = float(np.interp(-1 / batch, [-1 / each for each in by_batch], factors))
    rows = by_batch[min(by_batch, key=lambda each: abs(math.log(each / batch)))]
    if (rows[0].batch, rows[0].size, case_of(rows[0]).point) != (batch, network.size, point):
        return Correction(factor, None, _best_graded(rows))
    ratios = [_factor(row) / factor for row in rows]
    return Correction(
        factor, (min(*ratios, 1 - _MIN_SPREAD), max(*ratios, 1 + _MIN_SPREAD)), _best_graded(rows)
    )


@lru_cache(maxsize=1024)
def case_of(row: Row) -> Case:
    """Describe a row's measurement on the bundled SoC, in the row's power mode, without the user's changes."""
    soc = _bundled(row.soc)
    bundled = soc.engines[row.engine].network
    assert bundled and bundled.host
    unit = bundled.model_copy(update={"units": row.units})
    point = OperatingPoint(unit, row.clock_hz, row.ddr_mt_s * soc.ddr.width_bits / 8)
    network = library.LibraryModel(library.entries()[row.network]).network([(1, 3, *row.size[::-1])])
    network = with_separate_activations(network, "curve" in unit.fuses, unit.operators)
    host_ns = call_cycles(network, unit, row.batch) * NS_PER_S / soc.engines[bundled.host].clock_hz
    return Case(
        count_work(network, unit, row.precision, row.batch).counts,
        speeds_of(unit, row.precision, point.clock_hz, point.ddr_peak_mb_s),
        host_ns if row.with_host else 0,
        point,
    )


@cache
def _bundled(name: str) -> Soc:
    return load_chip(name).soc


def predicted_ns(row: Row) -> float:
    """Predict the engine's part of the row's time from the layers alone."""
    case = case_of(row)
    return layer_cycles(case.counts, case.speeds).sum() * NS_PER_S / row.clock_hz


@lru_cache(maxsize=1024)
def _factor(row: Row) -> float:
    return (row.time_ns - case_of(row).host_ns) / predicted_ns(row)


def _best_graded(rows: Sequence[Row]) -> list[Row]:
    """Keep the rows with the best grade. Grade A, a known method on a board, is better than B."""
    return [row for row in rows if row.grade == min(each.grade for each in rows)]
