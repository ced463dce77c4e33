"""Window operators from 8 bits to 8 bits: linear, rank, morphology and local binary patterns."""

from __future__ import annotations

from functools import reduce
from typing import Annotated, Literal

import numpy as np
from pydantic import Field

from socsim.data.channels import channels, combined
from socsim.data.shapes import Array, Shape, Value
from socsim.errors import VerifyError
from socsim.kernels.declaration import Call, Pass, image, one_pass
from socsim.kernels.ive.declare import U8, YUV_FORMATS, check_range, operator, sized_as
from socsim.kernels.ive.fixed import saturate
from socsim.kernels.ive.window import FLAT_MASK, GAUSSIAN, Mask, correlate, neighbours

Norm = Annotated[int, Field(ge=0, le=13)]
BinaryMask = Annotated[tuple[U8, ...], FLAT_MASK]

_SRC, _DST = [image("src", "U8")], [image("dst")]


def filter_plane(plane: Array, mask: tuple[int, ...], norm: int) -> Array:
    return saturate(correlate(plane, mask) >> norm, np.uint8)


def filter_work(call: Call) -> list[Pass]:
    """The window passes over the chroma too, so each sample counts as a pixel."""
    return one_pass(call, pixel=call.inputs[0].size_bytes)


@operator(
    "ive.filter",
    [image("src", "U8", *YUV_FORMATS)],
    _DST,
    lambda call: sized_as(call, call.inputs[0].format or "U8"),
    "bit-exact",
    work=filter_work,
)
def filter_(src: Value, *, call: Call, mask: Mask = GAUSSIAN, norm: Norm = 8) -> Value:
    """Correlate with a 5x5 mask, shift right by `norm` and saturate."""
    format = call.inputs[0].format
    if format == "U8":
        return filter_plane(np.asarray(src), mask, norm)
    return combined([filter_plane(plane, mask, norm) for plane in channels(src, format)], call.inputs[0])


@operator("ive.ord_stat_filter", _SRC, _DST, sized_as, "bit-exact")
def ord_stat_filter(src: Array, *, mode: Literal["median", "max", "min"] = "median") -> Array:
    """The median, maximum or minimum of each 3x3 neighbourhood."""
    window = neighbours(src, 3)
    if mode != "median":
        return reduce(np.maximum if mode == "max" else np.minimum, window)
    # With each row sorted, the median of nine is among three values. This is much faster than a full sort.
    lows, mids, highs = zip(*(_sort3(*window[row : row + 3]) for row in (0, 3, 6)), strict=True)
    return _sort3(_sort3(*lows)[2], _sort3(*mids)[1], _sort3(*highs)[0])[1]


def _sort3(first: Array, second: Array, third: Array) -> tuple[Array, Array, Array]:
    low, high = np.minimum(first, second), np.maximum(first, second)
    return np.minimum(low, third), np.maximum(low, np.minimum(high, third)), np.maximum(high, third)


def _morphology_shape(call: Call) -> Shape:
    if invalid := set(call.params["mask"]) - {0, 255}:
        raise VerifyError(f"the mask holds {min(invalid)}", "Use only 0 and 255")
    return sized_as(call)


def _masked_neighbours(src: Array, mask: tuple[int, ...]) -> list[Array]:
    return [shifted for used, shifted in zip(mask, neighbours(src, 5), strict=True) if used]


@operator("ive.dilate", _SRC, _DST, _morphology_shape, "bit-exact")
def dilate(src: Array, *, mask: BinaryMask = (255,) * 25) -> Array:
    """Dilate a binary picture: the bitwise OR of the pixels under a 5x5 mask."""
    return reduce(np.bitwise_or, _masked_neighbours(src, mask), np.zeros_like(src))


@operator("ive.erode", _SRC, _DST, _morphology_shape, "bit-exact")
def erode(src: Array, *, mask: BinaryMask = (255,) * 25) -> Array:
    """Erode a binary picture: the bitwise AND of the pixels under a 5x5 mask."""
    return reduce(np.bitwise_and, _masked_neighbours(src, mask), np.full_like(src, 255))


def _lbp_shape(call: Call) -> Shape:
    mode = call.params["mode"]
    low = -128 if mode == "normal" else 0
    check_range("thr", call.params["thr"], low, low + 255, f"in mode '{mode}'")
    return sized_as(call)


@operator("ive.lbp", _SRC, _DST, _lbp_shape, "same job")
def lbp(src: Array, *, mode: Literal["normal", "abs"] = "normal", thr: int = 0) -> Array:
    """Local binary pattern of the 8 neighbours, clockwise from the top left, highest bit first."""
    window = neighbours(src.astype(np.int16), 3)
    code = np.zeros_like(src)
    for index in (0, 1, 2, 5, 8, 7, 6, 3):
        step = window[index] - window[4]
        code = code << 1 | ((np.abs(step) if mode == "abs" else step) >= thr)
    return code
