"""Sparse optical flow by Lucas and Kanade (1981), in the pyramid form of Bouguet (2000).

Points are rows of x, y: S32 in S25Q7 as the SDK has them, or U16 in whole pixels from `ive.st_corner`.
"""

from __future__ import annotations

from typing import Annotated, Literal, NamedTuple

import numpy as np
from pydantic import Field

from socsim.data.shapes import Array, Shape
from socsim.errors import InputError, VerifyError
from socsim.kernels.declaration import Call, Pass, image, pyramid, tensor
from socsim.kernels.ive.corners import smaller_eigenvalue
from socsim.kernels.ive.declare import (
    PositiveU8,
    PositiveU16,
    check_input,
    check_multiple,
    check_range,
    operator,
)
from socsim.kernels.ive.fixed import saturate, to_fixed

Iterations = Annotated[int, Field(ge=1, le=20)]

_WINDOW = 9  # assumed
_FRACTION_BITS = 7


class _Tracks(NamedTuple):
    motion: Array  # pixels
    found: Array
    error: Array  # mean absolute difference over the window, in grey levels


def _patches(picture: Array, centres: Array, size: int) -> Array:
    """Bilinear samples of a square around each centre."""
    corner = np.floor(centres).astype(np.int64)
    right, down = (centres - corner).T[..., None, None]
    places = corner[:, :, None] + np.arange(size + 1) - size // 2
    columns, rows = (np.clip(places[:, axis], 0, picture.shape[1 - axis] - 1) for axis in (0, 1))
    block = picture[rows[:, :, None], columns[:, None, :]]
    across = block[:, :, :-1] * (1 - right) + block[:, :, 1:] * right
    return across[:, :-1] * (1 - down) + across[:, 1:] * down


def _track(
    before: Array, after: Array, points: Array, guess: Array, min_eig_thr: int, iterations: int, eps: int
) -> _Tracks:
    """Refine the guessed motion on one level. Both thresholds are U0Q8."""
    around = _patches(before, points, _WINDOW + 2)
    template = around[:, 1:-1, 1:-1]
    dx, dy = (
        (around[:, 1:-1, 2:] - around[:, 1:-1, :-2]) / 2,
        (around[:, 2:, 1:-1] - around[:, :-2, 1:-1]) / 2,
    )
    xx, xy, yy = (product.mean(axis=(1, 2)) for product in (dx * dx, dx * dy, dy * dy))
    textured = smaller_eigenvalue(xx, xy, yy) >= min_eig_thr / 256
    determinant = np.where(textured, xx * yy - xy * xy, 1)
    motion, moving = guess.astype(np.float64), textured.copy()
    for _ in range(iterations):
        residual = template - _patches(after, points + motion, _WINDOW)
        along_x, along_y = (residual * dx).mean(axis=(1, 2)), (residual * dy).mean(axis=(1, 2))
        step = np.stack([yy * along_x - xy * along_y, xx * along_y - xy * along_x], 1) / determinant[:, None]
        motion[moving] += step[moving]
        moving &= (step**2).sum(axis=1) >= eps / 256
        if not moving.any():
            break
    ends = np.stack([points, points + motion])
    inside = ((ends > -1) & (ends < before.shape[::-1])).all(axis=(0, 2))
    error = np.abs(template - _patches(after, ends[1], _WINDOW)).mean(axis=(1, 2))
    return _Tracks(motion, textured & inside, error)


def _in_pixels(points: Array) -> Array:
    return points / (1 if points.dtype == np.uint16 else 1 << _FRACTION_BITS)


def _point_count(call: Call, parameter: str, max_points: int) -> int:
    """How many of the third input's points are tracked."""
    points = call.inputs[2]
    if (points.dims or ())[1:] != (2,):
        raise VerifyError(f"the points are {points}", "Give one row of x, y for each")
    count = min(points.height, call.params[parameter] or points.height)
    if count > max_points:
        raise VerifyError(f"{count} points are too many", f"Give at most {max_points}, or set {parameter}")
    return count


def _guesses(given: Array, points: Array, name: str) -> Array:
    if len(given) < len(points):
        raise InputError(
            f"input '{name}' has {len(given)} rows for {len(points)} points", "Give one for each"
        )
    return given[: len(points)]


def _work(call: Call, levels: int) -> list[Pass]:
    """Assumed: on each level a point fetches one block, twice the window's side, from each picture."""
    tracked = call.outputs[0].height * levels
    lists = sum(shape.size_bytes for shape in call.inputs[2:])
    written = sum(shape.size_bytes for shape in call.outputs)
    return [Pass({"point": tracked}, tracked * 2 * (2 * _WINDOW) ** 2 + lists, written)]


def _one_level_shape(call: Call) -> Shape:
    vectors = Shape.tensor((_point_count(call, "corner_num", 200), 3), "S32")
    check_input(call, 3, "mv", vectors)
    return vectors


@operator(
    "ive.lk_optical_flow",
    [
        image("src_pre", "U8"),
        image("src_cur", "U8"),
        tensor("point", "S32", "U16"),
        tensor("mv", "S32", optional=True),
    ],
    [tensor("mv")],
    _one_level_shape,
    "same job",
    work=lambda call: _work(call, 1),
)
def lk_optical_flow(
    src_pre: Array,
    src_cur: Array,
    point: Array,
    mv: Array | None = None,
    *,
    corner_num: PositiveU16 | None = None,
    min_eig_thr: PositiveU8 = 100,
    iter_count: Iterations = 10,
    epsilon: PositiveU8 = 2,
) -> Array:
    """Track up to 200 points on one level: rows of status (0, or -1 if lost), dx and dy in S9Q7."""
    points = _in_pixels(point[:corner_num])
    guess = np.zeros_like(points) if mv is None else _in_pixels(_guesses(mv, points, "mv")[:, 1:])
    tracks = _track(src_pre, src_cur, points, guess, min_eig_thr, iter_count, epsilon)
    motion = saturate(to_fixed(tracks.motion, _FRACTION_BITS), np.int16)
    return np.column_stack([np.where(tracks.found, 0, -1), motion]).astype(np.int32)


def _levels(call: Call) -> int:
    max_level = call.params["max_level"]
    return (call.inputs[0].levels or 1) if max_level is None else max_level + 1


def _pyramid_flow_shapes(call: Call) -> list[Shape]:
    prev, levels = call.inputs[0], _levels(call)
    check_range("max_level", levels - 1, 0, min(prev.levels or 1, 4) - 1, "for this pyramid")
    check_multiple(prev, 1 << (levels - 1), f"{levels} levels")
    if (prev.scale or 0.5) != 0.5:
        raise VerifyError(
            "the pyramid's levels are not each half the size of the previous one", "Use scale: half"
        )
    check_input(call, 1, "next_pyr", prev)
    count = _point_count(call, "pts_num", 500)
    if call.params["use_init_flow"] != (len(call.inputs) > 3):
        raise VerifyError("use_init_flow and the input 'next_pts' need each other", "Give both or neither")
    if call.params["use_init_flow"] and (call.inputs[3].dims or ())[1:] != (2,):
        raise VerifyError(f"input 'next_pts' is {call.inputs[3]}", "Give one row of x, y for each point")
    outputs = [Shape.tensor((count, 2), "S32"), Shape.tensor((count,), "U8"), Shape.tensor((count,), "U16")]
    return outputs[: {"none": 1, "status": 2, "both": 3}[call.params["out_mode"]]]


@operator(
    "ive.lk_optical_flow_pyr",
    [
        pyramid("prev_pyr", "U8"),
        pyramid("next_pyr", "U8"),
        tensor("prev_pts", "S32", "U16"),
        tensor("next_pts", "S32", "U16", optional=True),
    ],
    [tensor("next_pts"), tensor("status", optional=True), tensor("err", optional=True)],
    _pyramid_flow_shapes,
    "same job",
    work=lambda call: _work(call, _levels(call)),
)
def lk_optical_flow_pyr(
    prev_pyr: list[Array],
    next_pyr: list[Array],
    prev_pts: Array,
    next_pts: Array | None = None,
    *,
    call: Call,
    out_mode: Literal["none", "status", "both"] = "both",
    use_init_flow: bool = False,
    pts_num: PositiveU16 | None = None,
    max_level: int | None = None,
    min_eig_thr: PositiveU8 = 100,
    iter_cnt: Iterations = 10,
    eps: PositiveU8 = 2,
) -> tuple[Array, Array, Array]:
    """Track up to 500 points down a pyramid: their new positions in S25Q7, 1 if found, and an error in U9Q7."""
    points = _in_pixels(prev_pts[:pts_num])
    motion = (points if next_pts is None else _in_pixels(_guesses(next_pts, points, "next_pts"))) - points
    for level in reversed(range(_levels(call))):
        scale = 1 << level
        tracks = _track(
            prev_pyr[level], next_pyr[level], points / scale, motion / scale, min_eig_thr, iter_cnt, eps
        )
        motion = np.where(tracks.found[:, None], tracks.motion * scale, motion)
    return (
        saturate(to_fixed(points + motion, _FRACTION_BITS), np.int32),
        tracks.found.astype(np.uint8),
        to_fixed(tracks.error * tracks.found, _FRACTION_BITS).astype(np.uint16),
    )
