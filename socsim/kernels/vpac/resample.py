"""Filtering and interpolation of planes. Borders replicate by default."""

from __future__ import annotations

import math
from collections.abc import Sequence
from typing import Literal

import numpy as np

from socsim.data.shapes import Array

Filter = Literal["area", "bilinear", "bicubic", "nearest"]
Border = Literal["edge", "reflect"]

GAUSSIAN = (1 / 16, 4 / 16, 6 / 16, 4 / 16, 1 / 16)


def neighbours(plane: Array, axis: int, radius: int, border: Border = "edge") -> list[Array]:
    """Return views of the plane, shifted by -radius to +radius pixels along an axis."""
    padded = np.pad(plane, [(radius * (each == axis),) * 2 for each in range(plane.ndim)], border)
    before = (slice(None),) * axis
    return [padded[(*before, slice(at, at + plane.shape[axis]))] for at in range(2 * radius + 1)]


def window(plane: Array, radius: int) -> list[Array]:
    """Views of the plane from each position in a square window, row by row."""
    rows, columns = plane.shape
    padded, side = np.pad(plane, radius, "edge"), range(2 * radius + 1)
    return [padded[y : y + rows, x : x + columns] for y in side for x in side]


def correlate(plane: Array, taps: Sequence[float], axis: int, border: Border = "edge") -> Array:
    total = np.zeros(plane.shape, np.float32)
    for tap, view in zip(taps, neighbours(plane, axis, len(taps) // 2, border), strict=True):
        if tap:
            total += view if tap == 1 else view * np.float32(tap)
    return total


def box_sum(plane: Array, radius: int) -> Array:
    """Sum each square window, in the plane's own type. With small integers this is several times faster than SciPy."""
    for axis in (0, 1):
        first, *rest = neighbours(plane, axis, radius)
        plane = first.copy()
        for view in rest:
            plane += view
    return plane


def halve(plane: Array) -> Array:
    """Blur with the 5x5 Gaussian and keep the even rows and columns."""
    return correlate(correlate(plane, GAUSSIAN, 0)[::2], GAUSSIAN, 1)[:, ::2]


def resize(plane: Array, dims: Sequence[int], filter: Filter = "area") -> Array:
    """Scale to (rows, columns) with pixel centres aligned, as float32. `area` enlarges bilinearly."""
    for axis, length in enumerate(dims):
        if length != plane.shape[axis]:
            indexes, weights = _polyphase(plane.shape[axis], length, filter)
            weights = weights.reshape(*weights.shape, *[1] * (plane.ndim - 1 - axis))
            taps = (
                plane.take(position, axis, mode="clip") * weight
                for position, weight in zip(indexes, weights, strict=True)
            )
            plane = sum(taps, next(taps))
    return plane.astype(np.float32, copy=False)


def sample(plane: Array, x: Array, y: Array, filter: Filter = "bilinear") -> Array:
    """The plane's values at fractional positions, as float32."""
    rows, columns = plane.shape[:2]
    padded = np.pad(plane, [(2, 2), (2, 2)] + [(0, 0)] * (plane.ndim - 2), "edge").astype(np.float32)
    flat = padded.reshape(-1, *plane.shape[2:])
    left, across = _taps(np.clip(x, 0, columns - 1), filter)
    top, down = _taps(np.clip(y, 0, rows - 1), filter)
    corner = (top + 2) * (columns + 4) + left + 2
    spread = (..., *[None] * (plane.ndim - 2))
    total = np.zeros(corner.shape + plane.shape[2:], np.float32)
    for row, row_weight in enumerate(down):
        start = row * (columns + 4)
        line = sum(flat[start + at :].take(corner, 0) * weight[spread] for at, weight in enumerate(across))
        total += line * row_weight[spread]
    return total


def _polyphase(source: int, target: int, filter: Filter) -> tuple[Array, Array]:
    """The source index and the weight of each tap, for each target pixel."""
    ratio = source / target
    if filter == "area" and ratio > 1:
        start = np.arange(target) * ratio
        indexes = start.astype(np.intp) + np.arange(math.ceil(ratio) + (ratio % 1 > 0))[:, None]
        covered = np.minimum(indexes + 1, start + ratio) - np.maximum(indexes, start)
        return indexes, (np.maximum(covered, 0) / ratio).astype(np.float32)
    first, weights = _taps((np.arange(target) + 0.5) * ratio - 0.5, filter)
    return first + np.arange(len(weights))[:, None], np.array(weights)


def _taps(position: Array, filter: Filter) -> tuple[Array, list[Array]]:
    """The index of the first tap, and each tap's weight."""
    if filter == "nearest":
        return np.floor(position + 0.5).astype(np.intp), [np.ones(position.shape, np.float32)]
    whole = np.floor(position)
    t = (position - whole).astype(np.float32, copy=False)
    s = 1 - t
    if filter != "bicubic":
        return whole.astype(np.intp), [s, t]
    catmull_rom = [
        -0.5 * t * s * s,
        1 + t * t * (1.5 * t - 2.5),
        1 + s * s * (1.5 * s - 2.5),
        -0.5 * s * t * t,
    ]
    return whole.astype(np.intp) - 1, catmull_rom
