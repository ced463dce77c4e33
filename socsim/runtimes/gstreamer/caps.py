"""Caps: the kinds of data that a pad may carry, and their intersection."""

from __future__ import annotations

from collections.abc import Collection, Iterable, Mapping
from dataclasses import dataclass, field, replace
from fractions import Fraction
from typing import Any, NamedTuple

SYSTEM_MEMORY = "memory:SystemMemory"
_MAX_STRUCTURES = 64

Number = int | float | Fraction
Fixed = Number | str


class Range(NamedTuple):
    low: Number
    high: Number
    step: int = 1


Field = Fixed | Range | list[Fixed]  # a list has the choices, the preferred one first


@dataclass(frozen=True)
class Structure:
    """One kind of data. A field that is left out may have any value, and so may an empty media type."""

    media: str = ""
    fields: Mapping[str, Field] = field(default_factory=dict)
    features: str = "ANY"

    def __getitem__(self, key: str) -> Any:
        return self.fields[key]

    def get(self, key: str, default: Any = None) -> Any:
        return self.fields.get(key, default)

    def with_fields(self, fields: Mapping[str, Field]) -> Structure:
        return replace(self, fields={**self.fields, **fields})

    def without(self, keys: Collection[str]) -> Structure:
        """Return a copy without these fields. `features` is accepted as a key too."""
        kept = {key: value for key, value in self.fields.items() if key not in keys}
        return Structure(self.media, kept, "ANY" if "features" in keys else self.features)

    def conflict(self, other: Structure) -> str | None:
        """Return the first part on which the two disagree: `media`, `features` or a field's name."""
        if self.media and other.media and self.media != other.media:
            return "media"
        if "ANY" not in (self.features, other.features) and self.features != other.features:
            return "features"
        shared = (key for key in self.fields if key in other.fields)
        return next((key for key in shared if common(self[key], other[key]) is None), None)

    def intersection(self, other: Structure) -> Structure | None:
        if self.conflict(other):
            return None
        fields: dict[str, Any] = {**self.fields, **other.fields}
        fields |= {
            key: common(value, other[key]) for key, value in self.fields.items() if key in other.fields
        }
        features = other.features if self.features == "ANY" else self.features
        return Structure(self.media or other.media, fields, features)

    def fixated(self, preferred: Mapping[str, Any]) -> Structure:
        """Choose one value for each field: the nearest to the preferred value, or else the first."""
        fields = {**preferred, **self.fields}
        fixed = {key: _nearest(value, preferred.get(key)) for key, value in fields.items()}
        return Structure(self.media, fixed, SYSTEM_MEMORY if self.features == "ANY" else self.features)

    def __str__(self) -> str:
        features = "" if self.features in (SYSTEM_MEMORY, "ANY") else f"({self.features})"
        fields = (f"{key}={to_text(value)}" for key, value in self.fields.items())
        return ",".join([(self.media or "ANY") + features, *fields])


Caps = tuple[Structure, ...]  # the alternatives, the preferred one first
ANY: Caps = (Structure(),)


def intersect(first: Iterable[Structure], second: Caps) -> Caps:
    """Intersect two caps, and keep the order of `first`."""
    found: list[Structure] = []
    for one in first:
        for other in second:
            if (both := one.intersection(other)) and both not in found:
                found.append(both)
    return *found[:1], *found[1:][-_MAX_STRUCTURES:]  # the last ones are the least restricted


def common(first: Field, second: Field) -> Field | None:
    """Return the values that both fields allow."""
    if isinstance(first, Range) and isinstance(second, Range):
        low, high = max(first.low, second.low), min(first.high, second.high)
        if low >= high:
            return low if low == high else None
        return Range(low, high, max(first.step, second.step))
    if isinstance(first, Range):
        first, second = second, first
    assert not isinstance(first, Range)
    values = [each for each in (first if isinstance(first, list) else [first]) if _allows(second, each)]
    return values if len(values) > 1 else next(iter(values), None)


def to_text(value: Field) -> str:
    if isinstance(value, Range):
        return f"[{to_text(value.low)},{to_text(value.high)}]"
    if isinstance(value, list):
        return "{" + ",".join(map(to_text, value)) + "}"
    return f"{value.numerator}/{value.denominator}" if isinstance(value, Fraction) else str(value)


def _allows(allowed: Field, value: Fixed) -> bool:
    if isinstance(allowed, Range):
        if isinstance(value, str):
            return False
        return allowed.low <= value <= allowed.high and (allowed.step == 1 or value % allowed.step == 0)
    return value in allowed if isinstance(allowed, list) else value == allowed


def _nearest(allowed: Field, wanted: Fixed | None) -> Fixed:
    if wanted is not None and _allows(allowed, wanted):
        return wanted
    if isinstance(allowed, Range):
        if wanted is None or isinstance(wanted, str):
            return allowed.low
        nearest = min(max(wanted, allowed.low), allowed.high)
        return nearest if allowed.step == 1 else nearest // allowed.step * allowed.step
    if not isinstance(allowed, list):
        return allowed
    numbers = [each for each in allowed if not isinstance(each, str)]
    if numbers and wanted is not None and not isinstance(wanted, str):
        return min(numbers, key=lambda number: abs(float(number) - float(wanted)))
    return allowed[0]
