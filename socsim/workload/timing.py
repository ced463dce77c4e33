"""A node's measured time: one value, a list or a distribution, for all targets or for each target or SoC."""

from __future__ import annotations

import re
from dataclasses import dataclass, field, replace
from typing import Annotated, Any

from pydantic import InstanceOf, WithJsonSchema

from socsim.data.units import NS_PER_S, parse_cycles, parse_time_ns, parsed_by
from socsim.errors import InputError, suggest

_SPREAD_KEYS = ("mean", "stddev", "min", "max")


@dataclass(frozen=True)
class Duration:
    amount: float
    in_cycles: bool = False

    def ns_at(self, clock_hz: float) -> int:
        return round(self.amount * NS_PER_S / clock_hz if self.in_cycles else self.amount)


@dataclass(frozen=True)
class Spread:
    mean: Duration
    stddev: Duration
    min: Duration | None = None
    max: Duration | None = None


Times = tuple[Duration, ...] | Spread  # a tuple is cycled frame by frame


@dataclass(frozen=True)
class Timing:
    by_target: dict[str | None, Times]  # None is any target
    # The same entries, with their keys read as SoC names. Only verify can tell a target from a SoC.
    by_soc: dict[str, Timing] = field(default_factory=dict)

    def times(self, count: float) -> Timing:
        """Return the time of `count` executions in a row."""

        def scaled(each: Any) -> Any:
            return each and replace(each, amount=each.amount * count)

        def scaled_times(own: Times) -> Times:
            if isinstance(own, tuple):
                return tuple(map(scaled, own))
            return Spread(*map(scaled, vars(own).values()))

        return Timing(
            {target: scaled_times(own) for target, own in self.by_target.items()},
            {soc: own.times(count) for soc, own in self.by_soc.items()},
        )


def parse_timing(given: Any) -> Timing:
    if not _is_by_name(given):
        return Timing({None: _times(given)})
    by_soc = {name: parse_timing(times) for name, times in given.items()}
    if any(map(_is_by_name, given.values())):
        return Timing({}, by_soc)
    return Timing({target: _times(times) for target, times in given.items()}, by_soc)


def _is_by_name(given: Any) -> bool:
    """Whether it is a mapping from targets or SoCs to times."""
    return isinstance(given, dict) and bool(given) and not any(key in given for key in _SPREAD_KEYS)


def _times(given: Any) -> Times:
    if isinstance(given, str) and len(parts := re.split(r"\u00b1|\+/?-", given)) == 2:
        given = dict(zip(_SPREAD_KEYS, parts, strict=False))
    if isinstance(given, dict):
        return _spread(given)
    if given == []:
        raise InputError("the list of times is empty", "Give at least one, as in [9ms, 11ms]")
    return tuple(map(_duration, given if isinstance(given, list) else [given]))


def _spread(given: dict[str, Any]) -> Spread:
    for key in given:
        if key not in _SPREAD_KEYS:
            raise InputError(f"a spread has no key '{key}'", suggest(key, _SPREAD_KEYS))
    if "mean" not in given or "stddev" not in given:
        raise InputError("a spread needs a mean and a stddev", "Write it like {mean: 6ms, stddev: 0.5ms}")
    spread = Spread(**{key: _duration(value) for key, value in given.items()})
    ordered = [each for each in (spread.min, spread.mean, spread.max) if each]
    if len({each.in_cycles for each in (*ordered, spread.stddev)}) > 1:
        raise InputError("the spread mixes times and cycles", "Use one of them throughout")
    if ordered != sorted(ordered, key=lambda each: each.amount):
        raise InputError("the mean is not between min and max", "Check the three figures")
    return spread


def _duration(given: Any) -> Duration:
    if isinstance(given, str) and given.rstrip().lower().endswith("cycles"):
        return Duration(parse_cycles(given), in_cycles=True)
    return Duration(parse_time_ns(given))


Measured = Annotated[
    InstanceOf[Timing],
    parsed_by(parse_timing),
    WithJsonSchema(
        {
            "type": ["string", "array", "object"],
            "description": "6ms, [9ms, 11ms], {mean: 6ms, stddev: 1ms}, 1.2M cycles, {DSP1: 6ms} or {j721e: 6ms}",
        }
    ),
]
