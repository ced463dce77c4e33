"""Stereo disparity by census costs and semi-global matching (Hirschmueller, 2008).

Cost volumes are rows x disparities x columns, so that each step along a path works on whole lines.
"""

from __future__ import annotations

import numpy as np

from socsim.data.shapes import Array
from socsim.kernels.dmpac.matching import census, median
from socsim.kernels.dmpac.packing import DISPARITY_SCORES
from socsim.kernels.vpac.resample import box_sum

_CENSUS_RADIUS = 3
_OUTSIDE_COST = 16  # the cost of a match outside the right picture: poor, but better than chance
_INFINITE_COST = np.int16(2**14)


def estimate_disparity(
    left: Array,
    right: Array,
    *,
    disparities: int = 64,
    min_disparity: int = 0,
    p1: int = 10,
    p2: int = 64,
    left_right_threshold: int = 1,
    texture_threshold: int = 0,
    median_filter: bool = True,
) -> tuple[Array, Array]:
    """Pixels, with left[y, x] matching right[y, x - d], and a score from 0 (no answer) to 127."""
    shifts = range(min_disparity, min_disparity + disparities)
    total = _aggregate(_costs(left, right, shifts), p1, p2)
    best, lowest = _winners(total)
    columns = np.arange(left.shape[1]) - best - min_disparity
    seen_from_right = np.take_along_axis(_right_winners(total, shifts), columns.clip(0, left.shape[1] - 1), 1)
    consistent = (
        (np.abs(seen_from_right - best) <= left_right_threshold) & (columns >= 0) & (columns < left.shape[1])
    )
    if texture_threshold:
        consistent &= _texture(left) * 1024 >= texture_threshold

    around = np.clip(best[:, None] + np.array([[-1], [0], [1]]), 0, disparities - 1)
    before, _, after = np.moveaxis(np.take_along_axis(total, around, 1).astype(np.float32), 1, 0)
    # The sub-pixel part is the vertex of a parabola through three costs.
    fraction = (before - after) / np.maximum(2 * (before + after - 2 * lowest), 1)
    disparity = (best + min_disparity + fraction * ((best > 0) & (best < disparities - 1))).astype(np.float32)

    np.put_along_axis(total, around, _INFINITE_COST, 1)
    second_best = total.min(axis=1)
    score = (DISPARITY_SCORES - 1) * (second_best - lowest).astype(np.float32) / np.maximum(second_best, 1)
    return median(disparity) if median_filter else disparity, (score * consistent).astype(np.uint8)


def _overlap(shift: int, width: int) -> tuple[slice, slice]:
    """The columns of the left picture, and of the right, that meet at a disparity."""
    count = max(width - abs(shift), 0)
    return slice(max(shift, 0), max(shift, 0) + count), slice(max(-shift, 0), max(-shift, 0) + count)


def _costs(left: Array, right: Array, shifts: range) -> Array:
    left, right = census(left, _CENSUS_RADIUS), census(right, _CENSUS_RADIUS)
    costs = np.full((len(left), len(shifts), left.shape[1]), _OUTSIDE_COST, np.uint8)
    for index, shift in enumerate(shifts):
        in_left, in_right = _overlap(shift, left.shape[1])
        costs[:, index, in_left] = np.bitwise_count(left[:, in_left] ^ right[:, in_right])
    return costs


def _aggregate(costs: Array, p1: int, p2: int) -> Array:
    """Sum the path costs of eight directions."""
    across = np.ascontiguousarray(costs.transpose(2, 1, 0))
    total = np.zeros(across.shape, np.int16)
    for direction in (1, -1):
        _add_path(across[::direction], total[::direction], 0, p1, p2)
    total = np.ascontiguousarray(total.transpose(2, 1, 0))
    for direction in (1, -1):
        for column_step in (-1, 0, 1):
            _add_path(costs[::direction], total[::direction], column_step, p1, p2)
    return total


def _add_path(costs: Array, total: Array, column_step: int, p1: int, p2: int) -> None:
    path = np.zeros(costs.shape[1:], np.int16)
    for cost, summed in zip(costs, total, strict=True):
        if column_step:
            path = np.roll(path, column_step, 1)
            path[:, 0 if column_step > 0 else -1] = 0  # a new path enters at the border
        path -= path.min(axis=0)
        stepped = path + p1
        np.minimum(path, p2, out=path)
        np.minimum(path[1:], stepped[:-1], out=path[1:])
        np.minimum(path[:-1], stepped[1:], out=path[:-1])
        path += cost
        summed += path


def _winners(total: Array) -> tuple[Array, Array]:
    """Winner takes all: return each pixel's best disparity index, and its cost."""
    return np.array([row.argmin(axis=0) for row in total]), total.min(axis=1)


def _right_winners(total: Array, shifts: range) -> Array:
    """The best disparity index for each pixel of the right picture."""
    lowest = np.full(total[:, 0].shape, _INFINITE_COST)
    best = np.zeros_like(lowest)
    for index, shift in enumerate(shifts):
        in_left, in_right = _overlap(shift, total.shape[2])
        cost = total[:, index, in_left]
        best[:, in_right][cost < lowest[:, in_right]] = index
        np.minimum(lowest[:, in_right], cost, out=lowest[:, in_right])
    return best


def _texture(plane: Array) -> Array:
    """The mean horizontal gradient over the mean level, in a 5x5 window."""
    plane = plane.astype(np.float32)
    return box_sum(np.abs(np.diff(plane, append=plane[:, -1:])), 2) / (box_sum(plane, 2) + 1)
