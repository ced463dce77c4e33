"""Smoothing and convolution."""

from __future__ import annotations

from typing import Annotated, Any, Literal

import numpy as np
from pydantic import Field

from socsim.data.shapes import Array, Rect, Shape
from socsim.errors import VerifyError
from socsim.kernels.declaration import Call, Port, image, tensor
from socsim.kernels.openvx.rules import Level, input_work, out_format, shrunk, windowed
from socsim.kernels.openvx.windows import Border, binomial, box, by_strips, padded, saturated
from socsim.kernels.registry import kernel

_MAX_MATRIX_SIDE = 15  # as in the Khronos sample; its sums just fit 32 bits

_DECLARATION: dict[str, Any] = {
    "inputs": [image("input", "U8")],
    "outputs": [image("output", "U8")],
    "shapes": windowed(1),
    "fidelity": "bit-exact",
}


@kernel("box_3x3", **_DECLARATION)
def box_3x3(source: Array, *, border: Border = "undefined", constant_value: Level = 0) -> Array:
    """The mean of each 3x3 window, truncated."""
    around = padded(source, 1, border, constant_value)
    return by_strips(lambda part: box(np.add, part.astype(np.uint16), 3) // 9, np.uint8, around, extra_rows=2)


@kernel("gaussian_3x3", **_DECLARATION)
def gaussian_3x3(source: Array, *, border: Border = "undefined", constant_value: Level = 0) -> Array:
    """Smooth with the weights 1 2 1 in both directions, truncating."""

    def smooth(part: Array) -> Array:
        return binomial(binomial(part.astype(np.uint16), 3, 0), 3, 1) >> 4

    return by_strips(smooth, np.uint8, padded(source, 1, border, constant_value), extra_rows=2)


def _reach(matrix: Shape) -> Rect:
    return Rect(*[matrix.width // 2, matrix.height // 2] * 2)


def _convolved_shape(call: Call) -> Shape:
    (source, matrix), scale = call.inputs, call.params["scale"]
    sides = matrix.dims or ()
    if len(sides) != 2 or any(side % 2 == 0 or side > _MAX_MATRIX_SIDE for side in sides):
        fix = f"Give an odd number of rows and of columns, up to {_MAX_MATRIX_SIDE}"
        raise VerifyError(f"the convolution is a {matrix}", fix)
    if scale.bit_count() != 1:
        raise VerifyError(
            f"a scale of {scale} is not a power of two", "Use a power of two, and rescale the coefficients"
        )
    return shrunk(source, _reach(matrix), call.params["border"]).with_format(out_format(call, "S16"))


@kernel(
    "custom_convolution",
    inputs=[image("input", "U8"), tensor("convolution", "S16")],
    outputs=[image("output", "U8", "S16")],
    shapes=_convolved_shape,
    fidelity="bit-exact",
    work=input_work(lambda call: f"{call.inputs[1].width}x{call.inputs[1].height}>{call.outputs[0].format}"),
)
def custom_convolution(
    source: Array,
    matrix: Array,
    *,
    scale: Annotated[int, Field(ge=1, le=2**31)] = 1,
    out_format: Literal["U8", "S16"] | None = None,
    border: Border = "undefined",
    constant_value: Level = 0,
    call: Call,
) -> Array:
    """Convolve with a matrix, divide by `scale` and saturate. The output is S16 unless stated.

    This is a true convolution: the matrix is flipped, unlike in OpenCV's filter2D.
    """
    flipped, dtype, width = matrix[::-1, ::-1], call.outputs[0].dtype, source.shape[1]
    wide = np.int16 if 255 * np.abs(matrix.astype(int)).sum() + scale < 2**15 else np.int32

    def convolve(part: Array) -> Array:
        part, height = part.astype(wide), len(part) - len(matrix) + 1
        total = np.zeros((height, width), wide)
        for y, x in np.argwhere(flipped).tolist():
            total += part[y : y + height, x : x + width] * flipped[y, x]
        if scale > 1:
            total += (total < 0) * wide(scale - 1)  # so that the shift rounds towards zero
            total >>= scale.bit_length() - 1
        return saturated(total, dtype)

    around = padded(source, _reach(call.inputs[1]), border, constant_value)
    return by_strips(convolve, dtype, around, extra_rows=len(matrix) - 1)


def _bilateral_shape(call: Call) -> Shape:
    source, constant = call.inputs[0], call.params["constant_value"]
    dims = source.dims or ()
    if source.kind not in ("image", "tensor") or len(dims) not in (2, 3) or 0 in dims or dims[2:] > (4,):
        raise VerifyError(
            f"a {source} cannot be filtered", "Give an image, or a tensor of H x W x 1 to 4 channels"
        )
    if source.format != "S16" and not 0 <= constant <= 255:
        raise VerifyError(f"a constant_value of {constant} does not fit {source.format}", "Use 0 to 255")
    if source.kind == "tensor":
        return source
    return shrunk(source, call.params["diameter"] // 2, call.params["border"])


@kernel(
    "bilateral_filter",
    inputs=[Port("input", formats=("U8", "S16", "RGB"))],
    outputs=[Port("output", formats=("U8", "S16", "RGB"))],
    shapes=_bilateral_shape,
    fidelity="within tolerance",
)
def bilateral_filter(
    source: Array,
    *,
    diameter: Literal[3, 5, 7, 9] = 5,
    sigma_space: Annotated[float, Field(ge=1e-6)],
    sigma_values: Annotated[float, Field(ge=1e-6)],
    border: Border = "undefined",
    constant_value: Annotated[int, Field(ge=-32768, le=32767)] = 0,
) -> Array:
    """Smooth within a disc, but not across edges (Tomasi and Manduchi, 1998).

    It takes an image, or a tensor with its channels last. The difference between two pixels is the sum of their
    channels' absolute differences.
    """
    radius, (height, width) = diameter // 2, source.shape[:2]
    around = padded(source.reshape(height, width, -1), radius, border, constant_value)
    differences = np.arange(256**source.itemsize * around.shape[2])
    range_weights = np.exp(-0.5 * (differences / sigma_values) ** 2)
    squared_distances = np.add.outer(*[np.arange(-radius, radius + 1) ** 2] * 2)
    tables = {}
    for squared in np.unique(squared_distances[squared_distances <= radius**2]):
        table = range_weights * np.exp(-0.5 * squared / sigma_space / sigma_space)
        tables[squared] = np.where(table < 1e-20, 0, table).astype(np.float32)  # subnormal floats are slow

    def smooth(part: Array) -> Array:
        rows, planes = len(part) - 2 * radius, np.moveaxis(part, -1, 0)
        levels, values = planes.astype(np.int32, order="C"), planes.astype(np.float32, order="C")
        centre = levels[:, radius : radius + rows, radius : radius + width]
        total, weights = np.zeros(centre.shape, np.float32), np.zeros(centre.shape[1:], np.float32)
        for y, x in np.argwhere(squared_distances <= radius**2).tolist():
            window = np.s_[:, y : y + rows, x : x + width]
            difference = np.abs(levels[window] - centre)
            weight = tables[squared_distances[y, x]].take(
                difference.sum(axis=0) if len(difference) > 1 else difference[0], mode="wrap"
            )
            total += values[window] * weight
            weights += weight
        return np.moveaxis(np.floor(total / weights + 0.5), 0, -1)

    return by_strips(smooth, source.dtype, around, extra_rows=2 * radius).reshape(source.shape)
