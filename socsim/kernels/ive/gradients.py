"""Gradients by a 5x5 mask (horizontal) and its transpose (vertical)."""

from __future__ import annotations

from typing import Literal

import numpy as np

from socsim.data.shapes import Array, Shape
from socsim.kernels.declaration import Call, Port, image
from socsim.kernels.ive.declare import U16, operator, sized_as
from socsim.kernels.ive.filters import Norm
from socsim.kernels.ive.fixed import round_shift, saturate
from socsim.kernels.ive.window import SOBEL, Mask, gradients

_SRC = [image("src", "U8")]


def packed_gradient(picture: Shape, like: Shape) -> Shape:
    """Return the shape of two gradients per pixel. It is a tensor if `like` is one; the array is the same."""
    if like.kind == "tensor" or like.format == "S8":
        return Shape.tensor((picture.height, picture.width, 2), "S8")
    return Shape.image(picture.width, picture.height, "S8C2_PACKAGE")


@operator(
    "ive.sobel",
    _SRC,
    [image("dst"), image("dst_v", optional=True)],
    lambda call: [sized_as(call, "S16")] * (2 if call.params["out_ctrl"] == "both" else 1),
    "bit-exact",
)
def sobel(
    src: Array, *, out_ctrl: Literal["both", "hor", "ver"] = "both", mask: Mask = SOBEL
) -> tuple[Array, ...]:
    """The horizontal gradient, the vertical one or both, as S16."""
    hor, ver = (saturate(gradient, np.int16) for gradient in gradients(src, mask))
    return (ver,) if out_ctrl == "ver" else (hor, ver)


@operator(
    "ive.mag_and_ang",
    _SRC,
    [image("mag"), image("ang", optional=True)],
    lambda call: [sized_as(call, "U16"), sized_as(call)][: 1 if call.params["out_ctrl"] == "mag" else 2],
    "same job",
)
def mag_and_ang(
    src: Array, *, out_ctrl: Literal["mag", "mag_and_ang"] = "mag_and_ang", thr: U16 = 0, mask: Mask = SOBEL
) -> tuple[Array, ...]:
    """The gradient's magnitude |H| + |V|, zero below `thr`, and its direction in eighths of a turn."""
    hor, ver = gradients(src, mask)
    magnitude = saturate(np.abs(hor) + np.abs(ver), np.uint16)
    magnitude[magnitude < thr] = 0
    if out_ctrl == "mag":
        return (magnitude,)
    return magnitude, (np.rint(np.arctan2(ver, hor) * (4 / np.pi)) % 8).astype(np.uint8)


def _norm_grad_shapes(call: Call) -> list[Shape]:
    if call.params["out_ctrl"] == "combine":
        return [packed_gradient(call.inputs[0], call.stated())]
    return [sized_as(call, "S8")] * (2 if call.params["out_ctrl"] == "hor_and_ver" else 1)


@operator(
    "ive.norm_grad", _SRC, [Port("dst"), image("dst_v", optional=True)], _norm_grad_shapes, "within tolerance"
)
def norm_grad(
    src: Array,
    *,
    out_ctrl: Literal["hor_and_ver", "hor", "ver", "combine"] = "hor_and_ver",
    mask: Mask = SOBEL,
    norm: Norm = 3,
) -> tuple[Array, ...]:
    """Gradients divided by 2**`norm` and saturated to S8, separate or packed in pairs."""
    hor, ver = (saturate(round_shift(gradient, norm), np.int8) for gradient in gradients(src, mask))
    if out_ctrl == "combine":
        return (np.stack([hor, ver], axis=-1),)
    return (ver,) if out_ctrl == "ver" else (hor, ver)
