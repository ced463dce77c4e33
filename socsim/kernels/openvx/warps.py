"""Geometric warps by inverse mapping: each output pixel is read from a position in the input."""

from __future__ import annotations

from collections.abc import Callable
from typing import Any, Literal

import numpy as np

from socsim.data.shapes import Array, Shape
from socsim.errors import VerifyError
from socsim.kernels.declaration import Call, image, tensor
from socsim.kernels.openvx.rules import Level, Side, chosen, resampling_work
from socsim.kernels.openvx.scaling import blend
from socsim.kernels.openvx.windows import Border, padded, strips
from socsim.kernels.registry import kernel

Interpolation = Literal["nearest", "bilinear"]

_MARGIN = 2  # wide enough to hold all four neighbours of a position that is far outside


def _resample(source: Array, positions: Callable[[slice], tuple[Array, Array]], call: Call) -> Array:
    """`positions` gives the source x and y of some output rows. An undefined border reads as 0."""
    out, border = np.empty(call.outputs[0].dims or (), np.uint8), call.params["border"]
    fill = call.params["constant_value"] if border == "constant" else 0
    around = padded(source, _MARGIN, "replicate" if border == "replicate" else "constant", fill).view(
        np.uint8
    )
    (height, width), stride, flat = source.shape, around.shape[1], around.ravel()
    if call.params["interpolation"] == "bilinear":
        # Each pixel with its right-hand neighbour, so that one gather fetches both.
        pairs = np.ndarray(len(flat) - 1, "<u2", flat.data, strides=(1,)).copy()
    for rows in strips(*out.shape):
        with np.errstate(all="ignore"):
            x, y = positions(rows)
        x, y = _clamped(x, width), _clamped(y, height)
        if call.params["interpolation"] == "nearest":
            out[rows] = flat.take(_index(np.floor(x + 0.5), np.floor(y + 0.5), stride))
            continue
        left, top = np.floor(x), np.floor(y)
        at, across = _index(left, top, stride), x - left
        upper, lower = (
            blend((pair & 255).astype(np.float32), (pair >> 8).astype(np.float32), across)
            for pair in (pairs.take(at), pairs[stride:].take(at))
        )
        value = blend(upper, lower, y - top)
        out[rows] = value + 0.5 if source.dtype == bool else value
    return out.view(source.dtype)


def _clamped(place: Array, size: int) -> Array:
    clamped = place.clip(np.float32(-_MARGIN), np.float32(size))
    clamped[np.isnan(clamped)] = -_MARGIN
    return clamped


def _index(x: Array, y: Array, stride: int) -> Array:
    return (y.astype(np.int32) * stride + x.astype(np.int32) + _MARGIN * (stride + 1)).astype(np.intp)


def _warped_shape(call: Call, rows: int) -> Shape:
    (source, matrix), stated = call.inputs, call.stated()
    if matrix.dims != (rows, 3):
        fix = f"Give {rows} rows of 3, the first for x: the transpose of the array in OpenVX's C API"
        raise VerifyError(f"the matrix is a {matrix}", fix)
    width = chosen(call, "width", stated.width, source.width)
    return Shape.image(width, chosen(call, "height", stated.height, source.height), source.format or "U8")


def _declaration(rows: int, *formats: str) -> dict[str, Any]:
    return {
        "inputs": [image("input", *formats), tensor("matrix", "F32", "F64")],
        "outputs": [image("output", *formats)],
        "shapes": lambda call: _warped_shape(call, rows),
        "fidelity": "within tolerance",
        "work": resampling_work,
    }


@kernel("warp_affine", **_declaration(2, "U8", "U1"))
@kernel("warp_perspective", **_declaration(3, "U8"))
def warp(
    source: Array,
    matrix: Array,
    *,
    interpolation: Interpolation = "bilinear",
    width: Side | None = None,
    height: Side | None = None,
    border: Border = "undefined",
    constant_value: Level = 0,
    call: Call,
) -> Array:
    """Warp by a matrix that maps each output (x, y, 1) to its position in the input.

    The matrix has 2 rows of 3 for an affine warp, and 3 of 3 for a perspective one. `nearest` takes the
    pixel whose centre is closest, as the specification says; the Khronos sample rounds down.
    """
    x, y = (np.arange(side, dtype=np.float32) for side in (call.outputs[0].width, call.outputs[0].height))

    def positions(rows: slice) -> tuple[Array, Array]:
        u, v, *depth = (a * x + b * y[rows, None] + c for a, b, c in matrix.astype(np.float32))
        return (u / depth[0], v / depth[0]) if depth else (u, v)

    return _resample(source, positions, call)


def _remapped_shape(call: Call) -> Shape:
    dims = call.inputs[1].dims or ()
    if len(dims) != 3 or dims[2] != 2:
        raise VerifyError(
            f"the table is a {call.inputs[1]}", "Give height x width x 2: one source (x, y) for each pixel"
        )
    return Shape.image(dims[1], dims[0])


@kernel(
    "remap",
    inputs=[image("input", "U8"), tensor("table", "F32", "F64")],
    outputs=[image("output", "U8")],
    shapes=_remapped_shape,
    fidelity="within tolerance",
    work=resampling_work,
)
def remap(
    source: Array,
    table: Array,
    *,
    interpolation: Interpolation = "bilinear",
    border: Border = "undefined",
    constant_value: Level = 0,
    call: Call,
) -> Array:
    """Read each output pixel from the (x, y) that a table gives for it."""

    def positions(rows: slice) -> tuple[Array, Array]:
        return table[rows, :, 0].astype(np.float32), table[rows, :, 1].astype(np.float32)

    return _resample(source, positions, call)
