"""Canny's edge detector (1986) in two steps: non-maximum suppression on the engine, hysteresis on the CPU."""

from __future__ import annotations

import math

import numpy as np

from socsim.data.shapes import Array, Shape
from socsim.errors import InputError, VerifyError
from socsim.kernels.declaration import Call, Pass, image, tensor
from socsim.kernels.ive.declare import U16, check_order, operator, sized_as
from socsim.kernels.ive.window import SOBEL, Mask, gradients

_WEAK, _NO_EDGE, _STRONG = 0, 1, 2
# The stack's length depends on the picture. For traffic, one pixel in 32 is assumed to be on it.
_STACK_BYTES_PER_PIXEL = 4 / 32


def _hys_shapes(call: Call) -> list[Shape]:
    check_order(call, "low_thr", "high_thr")
    return [sized_as(call), Shape.tensor((call.inputs[0].pixels, 2), "U16")]


def _hys_work(call: Call) -> list[Pass]:
    """Magnitude and angle, 3 bytes per pixel, are written to the SDK's scratch memory and read back."""
    pixels = call.inputs[0].pixels
    return [
        Pass({"pixel": pixels}, pixels, 3 * pixels),
        Pass({"pixel": pixels}, 3 * pixels, round(pixels * (1 + _STACK_BYTES_PER_PIXEL))),
    ]


@operator(
    "ive.canny_hys_edge",
    [image("src", "U8")],
    [image("edge"), tensor("stack")],
    _hys_shapes,
    "same job",
    work=_hys_work,
)
def canny_hys_edge(
    src: Array, *, low_thr: U16 = 50, high_thr: U16 = 150, mask: Mask = SOBEL
) -> tuple[Array, Array]:
    """Canny's first step: a map of weak (0), absent (1) and strong (2) edges, and the strong ones' x, y."""
    hor, ver = gradients(src, mask)
    magnitude = np.abs(hor) + np.abs(ver)
    candidate = _local_maxima(magnitude, hor, ver) & (magnitude > low_thr)
    edge = np.where(candidate, np.where(magnitude > high_thr, _STRONG, _WEAK), _NO_EDGE).astype(np.uint8)
    return edge, np.argwhere(edge == _STRONG)[:, ::-1].astype(np.uint16)


def _local_maxima(magnitude: Array, hor: Array, ver: Array) -> Array:
    """Mark where the magnitude peaks along the gradient. Of two equal pixels in a row or column, the first wins."""
    height, width = magnitude.shape
    padded = np.pad(magnitude, 1)

    def at(dx: int, dy: int) -> Array:
        return padded[1 + dy : 1 + dy + height, 1 + dx : 1 + dx + width]

    slope = math.tan(math.pi / 8)
    return np.select(
        [np.abs(ver) < slope * np.abs(hor), np.abs(hor) < slope * np.abs(ver), (hor < 0) == (ver < 0)],
        [
            (magnitude > at(-1, 0)) & (magnitude >= at(1, 0)),
            (magnitude > at(0, -1)) & (magnitude >= at(0, 1)),
            magnitude > np.maximum(at(-1, -1), at(1, 1)),
        ],
        magnitude > np.maximum(at(1, -1), at(-1, 1)),
    )


def _link_shape(call: Call) -> Shape:
    if (call.inputs[1].dims or ())[1:] != (2,):
        raise VerifyError(f"input 'stack' is {call.inputs[1]}", "Pass the stack of 'ive.canny_hys_edge'")
    return sized_as(call)


def _link_work(call: Call) -> list[Pass]:
    pixels = call.inputs[0].pixels
    return [Pass({"pixel": pixels}, round(pixels * (1 + _STACK_BYTES_PER_PIXEL)), pixels)]


@operator(
    "ive.canny_edge",
    [image("edge", "U8"), tensor("stack", "U16")],
    [image("edge")],
    _link_shape,
    "same job",
    work=_link_work,
)
def canny_edge(edge: Array, stack: Array) -> Array:
    """Canny's second step, on the CPU: 255 at strong edges and at weak ones that connect to the stack."""
    from scipy import ndimage

    if (stack >= edge.shape[::-1]).any():
        raise InputError(
            "the stack of 'ive.canny_edge' has a point outside the picture",
            "Pass both outputs of one 'ive.canny_hys_edge'",
        )
    labels, count = ndimage.label(edge != _NO_EDGE, np.ones((3, 3), bool))
    linked = np.zeros(count + 1, bool)
    linked[labels[stack[:, 1], stack[:, 0]]] = True
    linked[0] = False
    return (linked[labels] | (edge == _STRONG)) * np.uint8(255)
