"""The origin and the error range of a network's time."""

from __future__ import annotations

import re
from typing import NamedTuple

from socsim.hardware.loading import Chip
from socsim.hardware.network_unit import ErrorRange, Precision
from socsim.networks.layers import Network
from socsim.plan.networks.layer_costs import VECTOR_WORK
from socsim.plan.networks.published import Correction
from socsim.plan.networks.units import EngineFigures

_UNMEASURED = ErrorRange()  # the spread of a time that no measurement backs
_STAND_IN = 1.5  # the minimum error factor of a stand-in network


class Certainty(NamedTuple):
    origin: str
    basis: str
    low: float
    high: float

    def widened(self, assumed_share: float) -> Certainty:
        """Widen the range of a fitted time, for the share of it that depends on assumed figures."""
        if self.origin != "fitted":
            return self
        low = self.low * (1 + assumed_share * (_UNMEASURED.low - 1))
        return self._replace(low=low, high=self.high * (1 + assumed_share * (_UNMEASURED.high - 1)))


def certainty_of(
    chip: Chip, figures: EngineFigures, network: Network, precision: Precision, published: Correction | None
) -> Certainty:
    low, high = figures.unit.error.low, figures.unit.error.high
    if published:
        row = published.rows[0]
        credit = ", ".join(dict.fromkeys(_publisher(each.source) for each in published.rows))
        if published.spread:
            return Certainty(
                "documented", f"published for {row.network} on {row.soc} ({credit})", *published.spread
            )
        case = f"{row.size[0]}x{row.size[1]}, batch {row.batch}, {row.clock_hz / 1e6:g} MHz"
        return Certainty(
            "fitted", f"predicted from the time published for {row.network} at {case} ({credit})", low, high
        )
    source = f"a stand-in ({network.stand_in})" if network.stand_in else "its layers"
    kind = _origin(chip, *figures.key, "efficiency", precision)
    if kind == "assumed":
        basis = f"predicted from {source}, with figures for {precision.upper()} that are not fitted"
        return Certainty(kind, basis, _UNMEASURED.low, _UNMEASURED.high)
    if network.stand_in:
        return Certainty("assumed", f"predicted from {source}", min(low, 1 / _STAND_IN), max(high, _STAND_IN))
    return Certainty("given" if kind == "given" else "fitted", f"predicted from {source}", low, high)


def assumed_speeds(chip: Chip, figures: EngineFigures) -> list[str]:
    names = (f"{name}_cycles" for name in VECTOR_WORK)
    return [name for name in names if _origin(chip, *figures.key, name) == "assumed"]


def _origin(chip: Chip, *key: str) -> str:
    return chip.origins[key].kind if key in chip.origins else "assumed"


def _publisher(source: str) -> str:
    """Shorten a source: a repository without its commit and file, or else the first words."""
    return re.split(r"@|:| \S+/|,", source)[0]
