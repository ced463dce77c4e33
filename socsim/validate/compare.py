"""The rules for comparing an output with its reference."""

from __future__ import annotations

from collections.abc import Sequence
from dataclasses import dataclass
from typing import Annotated, Any, Literal, Self

import numpy as np
from pydantic import BaseModel, ConfigDict, Field, model_validator

from socsim.data.shapes import Array, Value

_Size = Annotated[float, Field(ge=0)]
_Share = Annotated[float, Field(ge=0, le=1)]


class Rule(BaseModel):
    """How one array is compared."""

    model_config = ConfigDict(extra="forbid", frozen=True, allow_inf_nan=False)

    rule: Literal["exact", "tolerance", "points", "edges", "tracks"]
    abs: _Size = 0  # a value is off if it differs by more than this
    max_share: _Share = 0  # the share of values that may be off
    margin: Annotated[int, Field(ge=0)] = 0  # pixels left out on each side, for an undefined border
    ignore_value: float | None = None  # values are left out where the reference holds this
    wrap: _Size | None = None  # the distance is circular with this period, such as 256 for a phase
    # How far a match may be: on each axis for `points` and `edges`, in a straight line for `tracks`. Those
    # rules require it, and the next two.
    radius: _Size = 0
    min_recall: _Share = 1  # the share of the reference's points that must be found, or still be tracked
    min_precision: _Share = 1  # the share of the kernel's points that must have a match
    min_same: _Share = 0  # the share that must be at exactly the same place
    # A match's strength, in the third column, must be within this factor.
    strength_factor: Annotated[float, Field(gt=0)] | None = None

    @model_validator(mode="after")
    def _sets_state_their_limits(self) -> Self:
        needed = {"radius", "min_recall", "min_precision"}
        if self.rule not in ("exact", "tolerance") and not needed <= self.model_fields_set:
            raise ValueError(f"The rule '{self.rule}' needs radius, min_recall and min_precision")
        return self


@dataclass(frozen=True)
class Agreement:
    """The result of a comparison. `worst_error` is in levels, or pixels for points; None if not measurable."""

    worst_error: float | None
    why: str = ""  # empty when the output passes

    @property
    def ok(self) -> bool:
        return not self.why


def worst_of(agreements: Sequence[Agreement], names: Sequence[str]) -> Agreement:
    """Combine the results of several parts: the largest error, and the first failure with its part's name."""
    errors = [agreement.worst_error for agreement in agreements if agreement.worst_error is not None]
    failures = (f"{name}: {each.why}" for name, each in zip(names, agreements, strict=True) if each.why)
    return Agreement(max(errors, default=None), next(failures, ""))


def compare(rules: Rule | Sequence[Rule], expected: Value, actual: Any) -> Agreement:
    """Compare `actual` with an array, or with a list of planes or levels. Give one rule, or one for each part."""
    count = len(expected) if isinstance(expected, list) else 1
    rules = [rules] * count if isinstance(rules, Rule) else rules
    if not isinstance(expected, list):
        if isinstance(actual, list) and len({np.shape(part) for part in actual}) > 1:
            return Agreement(None, f"got {len(actual)} planes or levels, expected one array")
        return _RULES[rules[0].rule](rules[0], np.asarray(expected), np.asarray(actual))
    if not isinstance(actual, list | tuple) or len(actual) != count:
        got = len(actual) if isinstance(actual, list | tuple) else "one array"
        return Agreement(None, f"got {got}, expected {count} planes or levels")
    agreements = [compare(*part) for part in zip(rules, expected, actual, strict=True)]
    return worst_of(agreements, [f"part {index}" for index in range(count)])


def _wrong_layout(want: Array, got: Array) -> Agreement:
    return Agreement(None, f"got {got.dtype} {got.shape}, expected {want.dtype} {want.shape}")


def _same_layout(want: Array, got: Array) -> bool:
    # A scalar may come back as a plain Python number, so only its value counts.
    return want.shape == got.shape and (want.ndim == 0 or want.dtype == got.dtype)


def _inside(array: Array, margin: int) -> Array:
    return array[margin:-margin, margin:-margin] if margin else array


def _values(rule: Rule, want: Array, got: Array) -> Agreement:
    if not _same_layout(want, got):
        return _wrong_layout(want, got)
    want, got = (np.atleast_1d(_inside(array, rule.margin)).astype(np.float64) for array in (want, got))
    with np.errstate(invalid="ignore"):
        error = np.abs(want - got)
    if rule.wrap is not None:
        error = np.minimum(error, rule.wrap - error)
    counted = np.ones(want.shape, bool) if rule.ignore_value is None else want != rule.ignore_value
    if not (total := np.count_nonzero(counted)):
        return Agreement(None, "the rule leaves no value to compare")
    missed = counted & ~(error <= rule.abs)  # NaN is a miss
    misses, finite = np.count_nonzero(missed), error[counted & np.isfinite(error)]
    worst = float(finite.max()) if finite.size else None
    if misses <= rule.max_share * total:
        return Agreement(worst)
    first = np.unravel_index(missed.argmax(), missed.shape)
    index = [int(at) + rule.margin * (axis < 2) for axis, at in enumerate(first)]
    return Agreement(
        worst,
        f"{misses} of {total} values are off by more than {rule.abs:g}; "
        f"the first, at {index}, is {got[first]:g} and should be {want[first]:g}",
    )


def _shares(rule: Rule, worst: float, recall: float, precision: float, same: float) -> Agreement:
    for share, minimum, what in (
        (recall, rule.min_recall, "of the reference's points are found"),
        (precision, rule.min_precision, f"of the points are within {rule.radius:g} of the reference's"),
        (same, rule.min_same, "of the points are identical"),
    ):
        if not share >= minimum:
            return Agreement(worst, f"{share:.1%} {what}, and {minimum:.1%} must be")
    return Agreement(worst)


def _sets_agree(rule: Rule, want: Array, got: Array) -> Agreement:
    """Compare two sets of points by recall and precision, within the rule's radius."""
    from scipy.spatial import KDTree

    if not len(want) or not len(got):
        agree = len(want) == len(got)
        return Agreement(0.0) if agree else Agreement(None, f"got {len(got)} points, expected {len(want)}")
    if not (np.isfinite(want[:, :2]).all() and np.isfinite(got[:, :2]).all()):
        return Agreement(None, "a point has no finite position")
    if len(np.unique(got[:, :2], axis=0)) != len(got):
        return Agreement(None, "a point is listed twice")
    # Use k-d trees: a full table of distances between the edges of two real pictures needs gigabytes.
    wanted, given = KDTree(want[:, :2]), KDTree(got[:, :2])
    to_given, to_wanted = given.query(want[:, :2], p=np.inf)[0], wanted.query(got[:, :2], p=np.inf)[0]
    pairs = wanted.sparse_distance_matrix(given, rule.radius, p=np.inf, output_type="ndarray")
    if rule.strength_factor is not None:
        with np.errstate(all="ignore"):
            ratio = got[pairs["j"], 2] / want[pairs["i"], 2]
        pairs = pairs[(ratio > 1 / rule.strength_factor) & (ratio < rule.strength_factor)]
    recall, precision = len(np.unique(pairs["i"])) / len(want), len(np.unique(pairs["j"])) / len(got)
    worst = float(max(np.max(to_given), np.max(to_wanted)))
    return _shares(rule, worst, recall, precision, float(np.mean(to_given == 0)))


def _points(rule: Rule, want: Array, got: Array) -> Agreement:
    if got.ndim != 2 or got.shape[1] != want.shape[1]:
        return _wrong_layout(want, got)
    return _sets_agree(rule, want.astype(np.float64), got.astype(np.float64))


def _edges(rule: Rule, want: Array, got: Array) -> Agreement:
    if not _same_layout(want, got):
        return _wrong_layout(want, got)
    want, got = _inside(want, rule.margin), _inside(got, rule.margin)
    if not np.isin(got, (0, 255)).all():
        return Agreement(None, "an edge map may hold only 0 and 255")
    return _sets_agree(rule, np.argwhere(want), np.argwhere(got))


def _tracks(rule: Rule, want: Array, got: Array) -> Agreement:
    if want.shape != got.shape:
        return _wrong_layout(want, got)
    tracked = want[:, 3] != 0
    both = tracked & (got[:, 3] != 0)
    if not both.any():
        return Agreement(None, "every point was lost") if tracked.any() else Agreement(0.0)
    offset = np.floor(got[both, :2].astype(np.float64) + 0.5) - want[both, :2]
    distance = np.hypot(offset[:, 0], offset[:, 1])
    worst = float(distance[np.isfinite(distance)].max(initial=0))
    near, same = (distance <= rule.radius).mean(), (distance == 0).mean()
    return _shares(rule, worst, both.sum() / tracked.sum(), near, same)


_RULES = {"exact": _values, "tolerance": _values, "points": _points, "edges": _edges, "tracks": _tracks}
