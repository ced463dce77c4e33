"""Optical flow by coarse-to-fine census matching. In outline, it is the method of TI's engine.

The top level is searched exhaustively. On each finer level, every pixel takes the best of a few predictors, and
a local search goes on from there. Lucas-Kanade iterations then add the sub-pixel part. Vectors of low
confidence are filled in from their surroundings. Flow is held as 2 x H x W: u, then v.
"""

from __future__ import annotations

import itertools
import math
from collections.abc import Sequence
from typing import Annotated, Literal

import numpy as np
from pydantic import Field

from socsim.data.shapes import Array
from socsim.kernels.dmpac.matching import census, median
from socsim.kernels.dmpac.packing import FLOW_CONFIDENCE_LEVELS
from socsim.kernels.vpac.arguments import Settings
from socsim.kernels.vpac.resample import box_sum, correlate, resize, sample

Predictor = Literal["left", "pyramid", "temporal"]
PREDICTORS: tuple[Predictor, ...] = ("left", "pyramid", "temporal")
_TOP_SEARCH_RANGE = 12  # pixels of the top level
_RADIUS = 3  # of the window over which census distances are summed
_AREA = (2 * _RADIUS + 1) ** 2
_MIN_CONFIDENCE = 6  # below this, a vector is replaced by its surroundings
_DERIVATIVE = (1 / 12, -8 / 12, 0, 8 / 12, -1 / 12)  # three taps underestimate it, so the steps overshoot
_FOUR_NEIGHBOURS = ((1, 0), (-1, 0), (0, 1), (0, -1))


class Search(Settings):
    """The longest vectors, in pixels."""

    horizontal: Annotated[int, Field(ge=0, le=191)] = 191
    up: Annotated[int, Field(ge=0, le=62)] = 48
    down: Annotated[int, Field(ge=0, le=62)] = 48


class _Level:
    """One pyramid level, and the best integer vector found so far for each of its pixels."""

    def __init__(self, first: Array, second: Array, search: Search, scale: int, census_radius: int) -> None:
        self.first, self.second = census(first, census_radius), census(second, census_radius)
        self.bits = (2 * census_radius + 1) ** 2 - 1
        self.grid = np.indices(first.shape, np.int16)[::-1]
        reach = ((search.horizontal, search.up), (search.horizontal, search.down))
        back, self.highest = (np.ceil(np.reshape(each, (2, 1, 1)) / scale).astype(np.int16) for each in reach)
        self.lowest = -back
        self.flow = np.zeros_like(self.grid)
        self.cost = np.zeros(first.shape, np.int16)
        self.expected, self.smoothness = self.flow, 0

    def distance(self, flow: Array) -> Array:
        """Return the Hamming distance of the census codes, summed over each pixel's window."""
        rows, columns = self.first.shape
        x, y = self.grid + flow
        matched = self.second.take(y.astype(np.int32) * columns + x, mode="clip")
        bits = np.bitwise_count(self.first ^ matched)
        # Outside the picture nothing can be compared: count it as a poor match, but better than chance.
        bits[(x.view(np.uint16) >= columns) | (y.view(np.uint16) >= rows)] = self.bits // 3
        return box_sum(bits.astype(np.int16), _RADIUS)

    def start(self, flow: Array, smoothness: int) -> None:
        """Start from `flow`. A candidate is penalised by `smoothness` for each pixel that it differs from this."""
        self.expected = np.clip(flow, self.lowest, self.highest)
        self.flow, self.cost, self.smoothness = self.expected.copy(), self.distance(self.expected), smoothness

    def try_candidate(self, flow: Array) -> None:
        flow = np.clip(flow, self.lowest, self.highest)
        deviation = np.abs(flow - self.expected)
        cost = self.distance(flow) + np.minimum(deviation[0] + deviation[1], 4) * self.smoothness
        self.flow += (flow - self.flow) * (cost < self.cost)
        np.minimum(cost, self.cost, out=self.cost)

    def search_all(self) -> None:
        low, high = (
            np.clip(each.ravel(), -_TOP_SEARCH_RANGE, _TOP_SEARCH_RANGE)
            for each in (self.lowest, self.highest)
        )
        vectors = itertools.product(range(low[0], high[0] + 1), range(low[1], high[1] + 1))
        for vector in sorted(vectors, key=lambda each: math.hypot(*each)):
            self.try_candidate(np.array(vector, np.int16).reshape(2, 1, 1))

    def try_neighbours(self, flow: Array, distances: Sequence[int]) -> None:
        for distance, (x, y) in itertools.product(distances, _FOUR_NEIGHBOURS):
            self.try_candidate(_shifted(flow, x * distance, y * distance))

    def local_search(self) -> None:
        for axis in (_FOUR_NEIGHBOURS[:2], _FOUR_NEIGHBOURS[2:]):
            centre = _smoothed(self.flow)
            for move in axis:
                self.try_candidate(centre + np.array(move, np.int16).reshape(2, 1, 1))


def estimate_flow(
    first: Sequence[Array],
    second: Sequence[Array],
    search: Search,
    *,
    predictors: Sequence[str] = PREDICTORS,
    previous_flow: Array | None = None,
    smoothness: int = 12,
    median_filter: bool = True,
    census_radius: int = 2,
) -> tuple[Array, Array]:
    """H x W x (u, v) with first[p] matching second[p + flow[p]], and confidence from 0 to 15."""
    flow: Array | None = None
    for index in reversed(range(len(first))):
        level = _Level(first[index], second[index], search, 2**index, census_radius)
        if flow is None:
            level.start(level.flow, smoothness // 4)
            level.search_all()
        else:
            rows, columns = first[index].shape
            flow = np.rint(2 * flow).astype(np.int16).repeat(2, 1).repeat(2, 2)[:, :rows, :columns]
            level.start(flow, smoothness)
            if "pyramid" in predictors:
                level.try_neighbours(flow, (8, 24))
        if index == 0 and previous_flow is not None and "temporal" in predictors:
            level.try_candidate(np.rint(np.moveaxis(previous_flow, -1, 0)).astype(np.int16))
        for distance in (4,) if index == 0 else (16, 8, 4):
            level.local_search()
            if "left" in predictors:
                level.try_neighbours(_smoothed(level.flow), (distance,))
        flow = _smoothed(level.flow) if median_filter or index else level.flow
        flow = _refine(first[index], second[index], flow.astype(np.float32), level.grid)
        if median_filter or index:
            flow = _smoothed(flow)
        confidence = _confidence(level, flow)
        flow = _filled(flow, confidence >= _MIN_CONFIDENCE)
    assert flow is not None
    reach = ((-search.horizontal, -search.up), (search.horizontal, search.down))
    allowed = np.clip(flow, *(np.reshape(each, (2, 1, 1)).astype(np.float32) for each in reach))
    return np.dstack(list(allowed)), confidence * (np.abs(allowed - flow) < 0.5).all(axis=0)


def _shifted(flow: Array, x: int, y: int) -> Array:
    axis, by = (2, x) if x else (1, y)
    return flow.take(np.arange(flow.shape[axis]) + by, axis, mode="clip")


def _smoothed(flow: Array) -> Array:
    return np.stack([median(component) for component in flow])


def _refine(first: Array, second: Array, flow: Array, grid: Array) -> Array:
    """Refine by Lucas-Kanade on high-pass filtered pictures, which hardly depend on the exposure."""
    first, second = _detail(first), _detail(second)
    start = flow
    for _ in range(2):
        warped = sample(second, *(grid + flow))
        gx, gy = (correlate((first + warped) / 2, _DERIVATIVE, axis) for axis in (1, 0))
        # Each pixel's constraint is linearised about its own vector, so a window may mix vectors.
        target = gx * flow[0] + gy * flow[1] + first - warped
        damping = np.float32(0.05)
        xx, xy, yy, xt, yt = (
            box_sum(each, 3) for each in (gx * gx, gx * gy, gy * gy, gx * target, gy * target)
        )
        xx, yy, xt, yt = xx + damping, yy + damping, xt + damping * flow[0], yt + damping * flow[1]
        solved = np.stack([yy * xt - xy * yt, xx * yt - xy * xt]) / (xx * yy - xy * xy)
        flow = np.clip(solved, start - 1, start + 1)
    return flow


def _detail(plane: Array) -> Array:
    """Subtract the local mean, and divide by the local contrast."""
    plane = plane.astype(np.float32)
    detail = plane - box_sum(plane, 4) / 81
    contrast = box_sum(np.abs(detail), 4) / 81
    return detail / (contrast + contrast.mean() / 4 + np.float32(1e-3))


def _confidence(level: _Level, flow: Array) -> Array:
    """Confidence is high where the match is clearly better than the matches two pixels away."""
    whole = np.rint(flow).astype(np.int16)
    best = level.distance(whole)
    second_best = np.minimum.reduce(
        [level.distance(whole + 2 * np.array(m, np.int16).reshape(2, 1, 1)) for m in _FOUR_NEIGHBOURS]
    )
    margin = (second_best - best) / (second_best + np.float32(_AREA))
    score = np.sqrt(np.clip(margin * 2, 0, 1))
    return np.minimum(score * FLOW_CONFIDENCE_LEVELS, FLOW_CONFIDENCE_LEVELS - 1).astype(np.uint8)


def _filled(flow: Array, trusted: Array) -> Array:
    """Fill in vectors that are not trusted, such as occluded ones, by normalised convolution of the trusted ones."""
    if not trusted.any():
        return flow
    u, v, weight = (_pull_push(each * trusted) for each in (*flow, np.float32(1)))
    return np.where(trusted, flow, np.stack([u, v]) / weight)


def _pull_push(plane: Array) -> Array:
    """Blur by a pull-push pyramid. It reaches the whole plane, but the nearest values dominate."""
    if plane.size == 1:
        return plane
    coarse = _pull_push(resize(plane, [(length + 1) // 2 for length in plane.shape]))
    return plane + np.float32(0.2) * resize(coarse, plane.shape)
