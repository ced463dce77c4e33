"""Bayer to RGB, by directional colour differences (after Pekkucuksen and Altunbasak, ICIP 2010)."""

from __future__ import annotations

import numpy as np

from socsim.data.shapes import Array
from socsim.kernels.vpac.resample import box_sum, correlate, neighbours

_DIFFERENCE_TAPS = (-0.2, 0.5, -0.6, 0.5, -0.2)  # the missing colour minus the pixel's own
_MIDPOINT_TAPS = (-1 / 16, 0, 9 / 16, 0, 9 / 16, 0, -1 / 16)
_SHARED_DETAIL = 0.85  # how much of green's detail red and blue take; under 1 suits strong colours


def sites(pattern: str, colour: str) -> list[tuple[slice, slice]]:
    """Return the pixels that have a colour filter: one numpy index for red or blue, and two for green."""
    return [np.s_[at // 2 :: 2, at % 2 :: 2] for at, seen in enumerate(pattern) if seen == colour]


def demosaic(raw: Array, pattern: str) -> Array:
    """H x W float32 in, H x W x 3 out. Borders reflect, which keeps the pattern's phase."""
    sign = np.ones_like(raw)
    for site in sites(pattern, "g"):
        sign[site] = -1
    differences = [sign * correlate(raw, _DIFFERENCE_TAPS, axis, "reflect") for axis in (0, 1)]
    weights = _side_weights(differences)
    smoothed = [correlate(each, (0.25, 0.5, 0.25), axis, "reflect") for axis, each in enumerate(differences)]
    green = raw + _from_sides(smoothed, weights) * (sign > 0)
    guide = _SHARED_DETAIL * green
    channels = []
    for colour, opposite in (("r", "b"), ("b", "r")):
        (own,), (across,) = sites(pattern, colour), sites(pattern, opposite)
        known = np.zeros_like(raw)
        known[own] = raw[own] - guide[own]
        known[across] = _filter_2d(known, _MIDPOINT_TAPS)[across]
        # The four neighbours of each green site are now known, and those of the others are zero.
        channels.append(guide + known + _from_sides([known, known], weights))
    return np.dstack([channels[0], green, channels[1]])


def _side_weights(differences: list[Array]) -> list[Array]:
    """Return weights for up, down, left and right. The side where the colour difference changes least gets most."""
    weights = []
    for axis, difference in enumerate(differences):
        change = box_sum(np.abs(correlate(difference, (-1, 0, 1), axis, "reflect")), 1)
        weights += neighbours(1 / (change * change + 1e-6), axis, 2, "reflect")[::4]
    total = sum(weights)
    return [weight / total for weight in weights]


def _from_sides(planes: list[Array], weights: list[Array]) -> Array:
    """Return the weighted mean of the first plane's vertical neighbours and the second's horizontal ones."""
    sides = (side for axis in (0, 1) for side in neighbours(planes[axis], axis, 1, "reflect")[::2])
    return np.asarray(sum(side * weight for side, weight in zip(sides, weights, strict=True)))


def _filter_2d(plane: Array, taps: tuple[float, ...]) -> Array:
    return correlate(correlate(plane, taps, 0, "reflect"), taps, 1, "reflect")
