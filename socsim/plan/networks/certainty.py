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

_UNMEASURED = ErrorRange()  # the error range of a time that was never compared with a measurement
_MIN_STAND_IN_FACTOR = 1.5  # the error range of a stand-in is at least this factor each way


class Certainty(NamedTuple):
    origin: str
    basis: str  # in words, where the time comes from
    low: float  # the time on a board is expected between `low` and `high` times the predicted time
    high: float

    def widened(self, assumed_share: float) -> Certainty:
        """Widen the range of a fitted time. `assumed_share` is the part of the time that uses assumed figures."""
        if self.origin != "fitted":
            return self
        low = self.low * (1 + assumed_share * (_UNMEASURED.low - 1))
        return self._replace(low=low, high=self.high * (1 + assumed_share * (_UNMEASURED.high - 1)))


def certainty_of(
    chip: Chip, figures: EngineFigures, network: Network, precision: Precision, published: Correction | None
) -> Certainty:
    """A time that is published for this exact case is documented. Any other time is a prediction."""
    low, high = figures.unit.error.low, figures.unit.error.high
    if published:
        row = published.rows[0]
        publishers = ", ".join(dict.fromkeys(_publisher(each.source) for each in published.rows))
        if published.spread:
            return Certainty(
                "documented", f"published for {row.network} on {row.soc} ({publishers})", *published.spread
            )
        case = f"{row.size[0]}x{row.size[1]}, batch {row.batch}, {row.clock_hz / 1e6:g} MHz"
        return Certainty(
            "fitted",
            f"predicted from the time published for {row.network} at {case} ({publishers})",
            low,
            high,
        )
    source = f"a stand-in ({network.stand_in})" if network.stand_in else "its layers"
    kind = _origin(chip, *figures.key, "efficiency", precision)
    if kind == "assumed":
        basis = f"predicted from {source}, with figures for {precision.upper()} that are not fitted"
        return Certainty(kind, basis, _UNMEASURED.low, _UNMEASURED.high)
    if network.stand_in:
        return Certainty(
            "assumed",
            f"predicted from {source}",
            min(low, 1 / _MIN_STAND_IN_FACTOR),
            max(high, _MIN_STAND_IN_FACTOR),
        )
    return Certainty("given" if kind == "given" else "fitted", f"predicted from {source}", low, high)


def assumed_speeds(chip: Chip, figures: EngineFigures) -> list[str]:
    """Return the names of the engine's speeds that are assumed, and not fitted."""
    names = (f"{name}_cycles" for name in VECTOR_WORK)
    return [name for name in names if _origin(chip, *figures.key, name) == "assumed"]


def _origin(chip: Chip, *key: str) -> str:
    return chip.origins[key].kind if key in chip.origins else "assumed"


def _publisher(source: str) -> str:
    """Shorten a source to a repository's name, without its commit and file, or else to its first words."""
    return re.split(r"@|:| \S+/|,", source)[0]
