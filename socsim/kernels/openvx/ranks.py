"""Rank filters: minimum, median, maximum and local maxima."""

from __future__ import annotations

from typing import Annotated, Any, Literal

import numpy as np
from pydantic import Field

from socsim.data.shapes import Array, Rect, Shape
from socsim.errors import VerifyError
from socsim.kernels.declaration import Call, image, tensor
from socsim.kernels.openvx.rules import Count, Level, input_work, overlap, shrunk, windowed
from socsim.kernels.openvx.windows import Border, box, by_strips, fold, padded, running, shifts
from socsim.kernels.registry import kernel

_MAX_MASK_SIDE = 15  # so that a count of its cells fits 8 bits

_Index = Annotated[int, Field(ge=0)]

_DECLARATION: dict[str, Any] = {
    "inputs": [image("input", "U8", "U1")],
    "outputs": [image("output", "U8", "U1")],
    "shapes": windowed(1),
    "fidelity": "bit-exact",
}


@kernel("erode_3x3", **_DECLARATION)
def erode_3x3(source: Array, *, border: Border = "undefined", constant_value: Level = 0) -> Array:
    """The minimum of each 3x3 window."""
    around = padded(source, 1, border, constant_value)
    return by_strips(lambda part: box(np.minimum, part, 3), source.dtype, around, extra_rows=2)


@kernel("dilate_3x3", **_DECLARATION)
def dilate_3x3(source: Array, *, border: Border = "undefined", constant_value: Level = 0) -> Array:
    """The maximum of each 3x3 window."""
    around = padded(source, 1, border, constant_value)
    return by_strips(lambda part: box(np.maximum, part, 3), source.dtype, around, extra_rows=2)


def _middle(a: Array, b: Array, c: Array) -> Array:
    return np.maximum(np.minimum(a, b), np.minimum(np.maximum(a, b), c))


@kernel("median_3x3", **_DECLARATION)
def median_3x3(source: Array, *, border: Border = "undefined", constant_value: Level = 0) -> Array:
    """The median of each 3x3 window."""

    def median(part: Array) -> Array:
        # Sort each column. The result is the median of: the largest low, the median middle and the smallest high.
        rows = shifts(part, 3, 0)
        lows, middles, highs = fold(np.minimum, rows), _middle(*rows), fold(np.maximum, rows)
        low, high = running(np.maximum, lows, 3, 1), running(np.minimum, highs, 3, 1)
        return _middle(low, _middle(*shifts(middles, 3, 1)), high)

    return by_strips(median, source.dtype, padded(source, 1, border, constant_value), extra_rows=2)


def _mask_reach(call: Call) -> Rect:
    mask = call.inputs[1]
    if len(mask.dims or ()) != 2 or not all(1 <= side <= _MAX_MASK_SIDE for side in mask.dims or ()):
        raise VerifyError(f"the mask is a {mask}", f"Give 1 to {_MAX_MASK_SIDE} rows and columns")
    x, y = call.params["origin"] or (mask.width // 2, mask.height // 2)
    if x >= mask.width or y >= mask.height:
        raise VerifyError(f"the origin ({x}, {y}) is outside the mask, a {mask}", "Count [x, y] from 0")
    return Rect(x, y, mask.width - 1 - x, mask.height - 1 - y)


def _median_of(cells: list[Array]) -> Array:
    """Find the upper median bit by bit. It is the largest level with at most half of the cells below it."""
    found = np.zeros(cells[0].shape, np.uint8)
    for bit in (128, 64, 32, 16, 8, 4, 2, 1):
        trial, below = found | bit, np.zeros_like(found)
        for cell in cells:
            below += (cell < trial).view(np.uint8)
        found |= (below <= len(cells) // 2).view(np.uint8) * bit
    return found


@kernel(
    "non_linear_filter",
    inputs=[image("input", "U8", "U1"), tensor("mask", "U8", "U1")],
    outputs=[image("output", "U8", "U1")],
    shapes=lambda call: shrunk(call.inputs[0], _mask_reach(call), call.params["border"]),
    fidelity="bit-exact",
    work=input_work(lambda call: f"{call.params['function']} {call.inputs[1].width}x{call.inputs[1].height}"),
)
def non_linear_filter(
    source: Array,
    mask: Array,
    *,
    function: Literal["median", "min", "max"],
    origin: tuple[_Index, _Index] | None = None,
    border: Border = "undefined",
    constant_value: Level = 0,
    call: Call,
) -> Array:
    """The median, minimum or maximum of the pixels under a mask's non-zero cells.

    `origin` is the [x, y] of the cell over the output pixel, by default the centre. A mask of
    zeros copies the input.
    """
    if not mask.any():
        return source.copy()
    offsets, width = np.argwhere(mask).tolist(), source.shape[1]

    def pick(part: Array) -> Array:
        height = len(part) - len(mask) + 1
        cells = [part[y : y + height, x : x + width] for y, x in offsets]
        if function == "median":
            return _median_of(cells)
        return fold(np.minimum if function == "min" else np.maximum, cells)

    around = padded(source, _mask_reach(call), border, constant_value).view(np.uint8)
    return by_strips(pick, source.dtype, around, extra_rows=len(mask) - 1)


def peaks(around: Array, radius: int) -> Array:
    """Mark the local maxima of a padded picture. Among equal pixels, the last in raster order wins."""
    if not radius:
        return np.ones(around.shape, bool)
    height, width = (side - 2 * radius for side in around.shape)
    lines = running(np.maximum, running(np.maximum, around, 2 * radius + 1, 1), radius, 0)
    middle = around[radius:-radius]
    beside, centre = running(np.maximum, middle, radius, 1), middle[:, radius:-radius]
    before = np.maximum(lines[:height], beside[:, :width])
    after = np.maximum(lines[radius + 1 :], beside[:, radius + 1 :])
    return (centre >= before) & (centre > after)


def _suppressed_shape(call: Call) -> Shape:
    source, size = overlap(call.inputs), call.params["window_size"]
    if size % 2 == 0 or size > min(source.width, source.height):
        raise VerifyError(
            f"a window of {size} does not suit a {source}", "Use an odd size that fits the picture"
        )
    return shrunk(source, size // 2)


@kernel(
    "non_max_suppression",
    inputs=[image("input", "U8", "S16"), image("mask", "U8", "U1", optional=True)],
    outputs=[image("output", "U8", "S16")],
    shapes=_suppressed_shape,
    fidelity="bit-exact",
)
def non_max_suppression(source: Array, mask: Array | None = None, *, window_size: Count = 3) -> Array:
    """Keep the local maxima, and set other pixels to the format's lowest level.

    Pixels where the mask is not zero are kept, and suppress no others.
    """
    radius, lowest = window_size // 2, np.iinfo(source.dtype).min
    unmasked = source if mask is None else np.where(mask, lowest, source)
    around = padded(unmasked, radius, "constant", lowest)
    kept = by_strips(lambda part: peaks(part, radius), bool, around, extra_rows=2 * radius)
    if mask is not None:
        kept |= mask != 0
    return (source ^ lowest) * kept ^ lowest  # like np.where, but faster
