"""Gradients, and Canny's edge detector."""

from __future__ import annotations

from typing import Annotated, Literal

import numpy as np
from pydantic import Field

from socsim.data.shapes import Array, Shape
from socsim.kernels.declaration import Call, image
from socsim.kernels.openvx.levels import check_limits, two_levels
from socsim.kernels.openvx.rules import Level, like_inputs, out_format, shrunk, valid_part
from socsim.kernels.openvx.windows import Border, binomial, by_strips, padded, shifts, strips
from socsim.kernels.registry import kernel

Aperture = Literal[3, 5, 7]

# arctan(t) / t in powers of t squared, good to 1e-5 radians for |t| <= 1 (Abramowitz and Stegun).
_ARCTAN = (0.0208351, -0.0851330, 0.1801410, -0.3302995, 0.9998660)

_GRADIENTS = (image("grad_x", "S16"), image("grad_y", "S16"))


def sobel(around: Array, size: int) -> tuple[Array, Array]:
    """The x and y gradients of a picture that is padded by `size // 2`."""
    wide = around.astype(np.int16 if size < 7 else np.int32)

    def along(axis: int) -> Array:
        before, _, after = shifts(wide, 3, axis)
        return binomial(binomial(after - before, size - 2, axis), size, 1 - axis)

    return along(1), along(0)


@kernel(
    "sobel_3x3",
    inputs=[image("input", "U8")],
    outputs=[image("grad_x", "S16"), image("grad_y", "S16", optional=True)],
    shapes=lambda call: [shrunk(call.inputs[0], 1, call.params["border"]).with_format("S16")] * 2,
    fidelity="bit-exact",
)
def sobel_3x3(
    source: Array, *, border: Border = "undefined", constant_value: Level = 0
) -> tuple[Array, Array]:
    """The horizontal and vertical Sobel gradients."""
    around = padded(source, 1, border, constant_value)
    x, y = np.empty(source.shape, np.int16), np.empty(source.shape, np.int16)
    for rows in strips(*source.shape):
        x[rows], y[rows] = sobel(around[rows.start : rows.stop + 2], 3)
    return x, y


def _length(x: Array, y: Array, dtype: type[np.floating]) -> Array:
    squares = np.square(x, dtype=dtype)
    squares += np.square(y, dtype=dtype)
    return np.sqrt(squares, out=squares)


@kernel(
    "magnitude",
    inputs=_GRADIENTS,
    outputs=[image("magnitude", "S16")],
    shapes=like_inputs,
    fidelity="bit-exact",
)
def magnitude(x: Array, y: Array) -> Array:
    """The length of each gradient, rounded and saturated."""
    return by_strips(lambda x, y: (_length(x, y, np.float64) + 0.5).clip(0.0, 32767.0), np.int16, x, y)


def _angle(x: Array, y: Array) -> Array:
    """Return atan2 in 256ths of a turn. A polynomial around 45 degrees is several times faster than np.arctan2."""
    x, y = x.astype(np.float32), y.astype(np.float32)
    across, down = np.abs(x) + 1e-10, np.abs(y)  # so that a zero gradient has the angle 0
    slope = (down - across) / (down + across)
    square, series = slope * slope, np.full_like(slope, _ARCTAN[0])
    for coefficient in _ARCTAN[1:]:
        series *= square
        series += coefficient
    from_y_axis = 32 - series * slope * (128 / np.pi)
    return np.rint(np.copysign(64 - np.copysign(from_y_axis, x), y)).astype(np.int16).astype(np.uint8)


@kernel(
    "phase",
    inputs=_GRADIENTS,
    outputs=[image("orientation", "U8")],
    shapes=lambda call: like_inputs(call).with_format("U8"),
    fidelity="within tolerance",
)
def phase(x: Array, y: Array) -> Array:
    """The direction of each gradient, in 256ths of a turn from the x axis towards the y axis."""
    return by_strips(_angle, np.uint8, x, y)


def _edges_shape(call: Call) -> Shape:
    check_limits(call)
    edges = shrunk(call.inputs[0], call.params["gradient_size"] // 2 + 1, call.params["border"])
    return edges.with_format(out_format(call, "U8"))


@kernel(
    "canny_edge_detector",
    inputs=[image("input", "U8")],
    outputs=[image("edges", "U8", "U1")],
    shapes=_edges_shape,
    fidelity="within tolerance",
)
def canny_edge_detector(
    source: Array,
    *,
    lower: Annotated[float, Field(ge=0, le=1e6)],
    upper: Annotated[float, Field(ge=0, le=1e6)],
    gradient_size: Aperture = 3,
    norm: Literal["l1", "l2"] = "l1",
    out_format: Literal["U8", "U1"] | None = None,
    border: Border = "undefined",
    constant_value: Level = 0,
    call: Call,
) -> Array:
    """Canny edges (1986): local maxima of the gradient above `lower` that are connected to one above `upper`.

    If two pixels across an edge are equal, one is kept, as in OpenCV. The Khronos sample drops both, and so
    misses a clean step.
    """
    from scipy import ndimage

    reach = gradient_size // 2 + 1
    around, grades = padded(source, reach, border, constant_value), np.zeros(source.shape, np.uint8)
    for rows in strips(*source.shape):
        x, y = sobel(around[rows.start : rows.stop + 2 * reach], gradient_size)
        strength = np.abs(x) + np.abs(y) if norm == "l1" else _length(x, y, np.float32)
        grades[rows] = _non_max_suppressed(x, y, strength, lower, upper)
    edges = np.zeros(source.shape, bool)
    valid_part(edges, call.outputs[0])[...] = valid_part(grades, call.outputs[0])
    # Hysteresis: keep each connected component that has a strong pixel.
    labels, count = ndimage.label(edges, np.ones((3, 3), bool))
    at = np.flatnonzero(edges)
    chains, strong = labels.ravel()[at], np.zeros(count + 1, bool)
    strong[chains[grades.ravel()[at] == 2]] = True
    edges.ravel()[at] = strong[chains]
    return two_levels(edges, call.outputs[0], 255, 0)


def _non_max_suppressed(x: Array, y: Array, strength: Array, lower: float, upper: float) -> Array:
    """Return 1 on weak edges and 2 on strong ones. The outermost pixels are only neighbours, and are cut off."""
    candidates, width = np.zeros(strength.shape, bool), strength.shape[1]
    candidates[1:-1, 1:-1] = strength[1:-1, 1:-1] > np.float32(lower)
    at, flat = np.flatnonzero(candidates), strength.ravel()
    sector = (_angle(x.ravel()[at], y.ravel()[at]) + 16) >> 5 & 3
    across, own = np.array([1, width + 1, width, width - 1])[sector], flat[at]
    grades = np.zeros(strength.shape, np.uint8)
    grades.ravel()[at] = ((own > flat[at - across]) & (own >= flat[at + across])) * (1 + (own > upper))
    return grades[1:-1, 1:-1]
