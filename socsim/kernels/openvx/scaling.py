"""Resizing. Samples sit at pixel centres, and the outer edges of the two pictures coincide."""

from __future__ import annotations

import math
from typing import Literal

import numpy as np

from socsim.data.shapes import Array, Shape
from socsim.kernels.declaration import Call, image
from socsim.kernels.openvx.rules import Level, Side, chosen, region, resampling_work, resized, with_region
from socsim.kernels.openvx.windows import Border, binomial, padded, strips
from socsim.kernels.registry import kernel


def centres(source: int, target: int) -> Array:
    """Return each target pixel's position in the source. Single precision breaks ties as the Khronos sample does."""
    return (np.arange(target, dtype=np.float32) + 0.5) * (np.float32(source) / np.float32(target)) - 0.5


def nearest(source: int, target: int) -> Array:
    return np.minimum(np.floor(centres(source, target).astype(np.float64) + 0.5), source - 1).astype(np.intp)


def _columns(pixels: Array, columns: Array) -> Array:
    # A slice is much faster than a gather, and halving is the common case.
    if pixels.shape[1] == 2 * len(columns) and np.array_equal(columns, np.arange(1, pixels.shape[1], 2)):
        return pixels[:, 1::2]
    return pixels.take(columns, axis=1)


def smooth_and_shrink(source: Array, to: Shape, size: int, border: str, constant_value: int = 0) -> Array:
    """Filter by a Gaussian of `size` taps and truncate, at the source pixels that are nearest to those of `to`."""
    rows, columns = nearest(len(source), to.height), nearest(source.shape[1], to.width)
    wide = np.uint16 if source.dtype == np.uint8 else np.int32
    around, out = padded(source, size // 2, border, constant_value), np.empty(to.dims or (), source.dtype)
    for strip in strips(to.height, source.shape[1]):
        total: Array = around[rows[strip]].astype(wide)
        for tap in range(1, size):
            total += around[rows[strip] + tap] * wide(math.comb(size - 1, tap))
        out[strip] = _columns(binomial(total, size, 1) >> 2 * (size - 1), columns)
    return out


def sampled(source: Shape, width: int, height: int, border: str, radius: int | None) -> Shape:
    """Return the resized shape. Each pixel reads `radius` around its nearest source pixel, or interpolates if None."""
    if border != "undefined" and source.valid is None:
        return Shape.image(width, height, source.format or "U8")
    left, top, right, bottom = region(source)
    spans = []
    for size, count, start, stop in (
        (source.width, width, left, right),
        (source.height, height, top, bottom),
    ):
        at, reach = (centres(size, count), 0) if radius is None else (nearest(size, count), radius)
        first, last = np.floor(at) - reach, np.ceil(at) + reach
        if border != "undefined":
            first, last = first.clip(0, size - 1), last.clip(0, size - 1)
        spans.append((int((first < start).sum()), int((last < stop).sum())))
    (left, right), (top, bottom) = spans
    return with_region(Shape.image(width, height, source.format or "U8"), left, top, right, bottom)


def _scaled_shape(call: Call) -> Shape:
    source, stated, how = call.inputs[0], call.stated(), call.params["interpolation"]
    width, height = chosen(call, "width", stated.width), chosen(call, "height", stated.height)
    if how == "area":
        return resized(source, width, height)
    return sampled(source, width, height, call.params["border"], 0 if how == "nearest" else None)


@kernel(
    "scale_image",
    inputs=[image("input", "U8", "U1")],
    outputs=[image("output", "U8", "U1")],
    shapes=_scaled_shape,
    fidelity="within tolerance",
    work=resampling_work,
)
def scale_image(
    source: Array,
    *,
    interpolation: Literal["nearest", "bilinear", "area"] = "bilinear",
    width: Side | None = None,
    height: Side | None = None,
    border: Border = "undefined",
    constant_value: Level = 0,
    call: Call,
) -> Array:
    """Resize a picture.

    `nearest` is bit-exact. `area` is the true mean of the covered pixels, where the Khronos sample
    takes the nearest one.
    """
    to = call.outputs[0]
    if interpolation == "nearest":
        columns = nearest(source.shape[1], to.width)
        return np.ascontiguousarray(_columns(source[nearest(len(source), to.height)], columns))
    if interpolation == "area":
        return _area(source.view(np.uint8), to).view(source.dtype)
    around = padded(source, 1, border, constant_value).view(np.uint8)
    return _bilinear(around, to, 0.5 if to.format == "U1" else 0).view(source.dtype)


def _bilinear(around: Array, to: Shape, rounding: float) -> Array:
    y, x = centres(len(around) - 2, to.height), centres(around.shape[1] - 2, to.width)
    rows, columns = np.floor(y).astype(np.intp) + 1, np.floor(x).astype(np.intp) + 1
    down, across = (y - np.floor(y))[:, None], x - np.floor(x)
    out = np.empty((to.height, to.width), np.uint8)
    for strip in strips(to.height, max(to.width, around.shape[1])):
        upper, lower = (around[rows[strip] + step].astype(np.float32) for step in (0, 1))
        line = blend(upper, lower, down[strip])
        value = blend(line.take(columns, axis=1), line.take(columns + 1, axis=1), across)
        out[strip] = value + rounding if rounding else value
    return out


def blend(first: Array, second: Array, share: Array) -> Array:
    """Linear interpolation that is exact between equal values. It overwrites `second`."""
    second -= first
    second *= share
    second += first
    return second


def _area(source: Array, to: Shape) -> Array:
    (rows, row_shares), (columns, column_shares) = (
        _cover(len(source), to.height),
        _cover(source.shape[1], to.width),
    )
    out = np.empty((to.height, to.width), np.uint8)
    for strip in strips(to.height, source.shape[1] * len(rows) // 2):
        line = np.einsum("tyx,ty->yx", source[rows[:, strip]].astype(np.float32), row_shares[:, strip])
        out[strip] = np.einsum("ytx,tx->yx", line.take(columns, axis=1), column_shares) + 0.5
    return out


def _cover(source: int, target: int) -> tuple[Array, Array]:
    """Return the source pixels that each target pixel covers, and their weights. Both are taps x target pixels."""
    starts = np.arange(target) * source  # in units of 1 / target of a source pixel
    taps = int(((starts + source - 1) // target - starts // target).max()) + 1
    covered = starts // target + np.arange(taps)[:, None]
    lengths = np.minimum((covered + 1) * target, starts + source) - np.maximum(covered * target, starts)
    return np.minimum(covered, source - 1), (lengths.clip(0) / source).astype(np.float32)


def _halved_shape(call: Call) -> Shape:
    source, radius = call.inputs[0], call.params["kernel_size"] // 2
    return sampled(source, (source.width + 1) // 2, (source.height + 1) // 2, call.params["border"], radius)


@kernel(
    "halfscale_gaussian",
    inputs=[image("input", "U8")],
    outputs=[image("output", "U8")],
    shapes=_halved_shape,
    fidelity="bit-exact",
)
def halfscale_gaussian(
    source: Array,
    *,
    kernel_size: Literal[1, 3, 5] = 3,
    border: Border = "undefined",
    constant_value: Level = 0,
    call: Call,
) -> Array:
    """Smooth with a Gaussian and halve the size, rounding it up."""
    return smooth_and_shrink(source, call.outputs[0], kernel_size, border, constant_value)
