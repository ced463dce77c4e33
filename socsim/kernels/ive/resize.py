"""Scaling, with pixel centres placed as OpenCV places them."""

from __future__ import annotations

import math
from typing import Literal

import numpy as np

from socsim.data.shapes import Array, Shape, Value
from socsim.errors import VerifyError
from socsim.kernels.declaration import Call, Pass, image, one_pass
from socsim.kernels.ive.declare import PLANAR_COLOUR, PositiveU16, check_picture, check_range, operator
from socsim.kernels.ive.fixed import round_shift, to_fixed

_MAX_PICTURES, _MAX_RATIO, _WEIGHT_BITS = 64, 16, 11  # the bit count is assumed


def _shapes(call: Call) -> list[Shape]:
    check_range("the number of pictures", len(call.inputs), 1, _MAX_PICTURES)
    if 0 < len(call.declared) != len(call.inputs):
        cause = f"'ive.resize' has {len(call.inputs)} inputs and {len(call.declared)} outputs"
        raise VerifyError(cause, "Give each input one output")
    shapes = []
    for index, src in enumerate(call.inputs):
        stated = call.stated(index)
        width, height = call.params["width"] or stated.width, call.params["height"] or stated.height
        if not (width and height):
            raise VerifyError(
                "'ive.resize' has no size to scale to", "Give width and height, or size its output"
            )
        shapes.append(dst := Shape.image(width, height, src.format or "U8"))
        check_picture("ive.resize", dst)
        if any(max(sides) > _MAX_RATIO * min(sides) for sides in ((src.width, width), (src.height, height))):
            raise VerifyError(
                f"the ratio between {src} and {dst} is too large",
                f"Scale by at most {_MAX_RATIO} in one step",
            )
    return shapes


def _work(call: Call) -> list[Pass]:
    pairs = zip(call.inputs, call.outputs, strict=True)
    return one_pass(call, pixel=sum(max(src.size_bytes, dst.size_bytes) for src, dst in pairs))


@operator(
    "ive.resize",
    [image("src", "U8", *PLANAR_COLOUR, repeats=True)],
    [image("dst", repeats=True)],
    _shapes,
    "within tolerance",
    same_size=False,
    work=_work,
)
def resize(
    *sources: Value,
    call: Call,
    mode: Literal["linear", "area"] = "linear",
    width: PositiveU16 | None = None,
    height: PositiveU16 | None = None,
) -> tuple[Value, ...]:
    """Scale up to 64 grey or planar pictures, bilinearly or by area."""
    return tuple(
        [_scale(plane, dst, mode) for plane in src] if isinstance(src, list) else _scale(src, dst, mode)
        for src, dst in zip(sources, call.outputs, strict=True)
    )


def _scale(plane: Array, dst: Shape, mode: str) -> Array:
    scaled = _scale_rows(_scale_rows(plane, dst.height, mode).T, dst.width, mode).T
    return np.ascontiguousarray(round_shift(scaled, 2 * _WEIGHT_BITS), np.uint8)


def _scale_rows(plane: Array, rows: int, mode: str) -> Array:
    """Each new row is the mean over a span of old ones. A span of one row is bilinear interpolation."""
    ratio = len(plane) / rows
    span = ratio if mode == "area" else 1.0
    start = (np.arange(rows) + 0.5) * ratio - span / 2
    edges = np.floor(start).astype(int) + np.arange(math.ceil(span) + 2)[:, None]
    # Rounding the running total makes the weights sum to exactly one.
    weights = np.diff(to_fixed(np.clip((edges - start) / span, 0, 1), _WEIGHT_BITS), axis=0).astype(np.int32)
    scaled = np.zeros((rows, plane.shape[1]), np.int32)
    for taken, weight in zip(edges[:-1], weights, strict=True):
        scaled += plane[np.clip(taken, 0, len(plane) - 1)] * weight[:, None]
    return scaled
