"""Lens distortion correction: a map gives the source position of each output pixel."""

from __future__ import annotations

import math
from typing import Annotated, Literal

import numpy as np
from pydantic import BeforeValidator, Field

from socsim.data.shapes import Array, Shape, Value
from socsim.data.units import FormatName, Size
from socsim.errors import VerifyError
from socsim.kernels.declaration import Call, Port, image
from socsim.kernels.registry import kernel
from socsim.kernels.vpac import work
from socsim.kernels.vpac.arguments import Point, output_image
from socsim.kernels.vpac.planes import (
    SEMI_PLANAR,
    YUV,
    join,
    neutral_chroma,
    plane_dims,
    quantize,
    split,
)
from socsim.kernels.vpac.resample import sample

SUBPIXELS = 8  # positions and mesh offsets have three fraction bits
_OUTPUT_FORMATS = {
    "NV12": SEMI_PLANAR,
    "NV12_P12": SEMI_PLANAR,
    "UYVY": (*YUV, "NV12_P12"),
    "YUYV": (*YUV, "NV12_P12"),
    "U8": ("U8", "P12"),
    "U16": ("U16", "U8"),
    "P12": ("P12", "U8"),
}

Matrix = Annotated[list[tuple[float, float, float]], Field(min_length=2, max_length=3)]
Coefficients = Annotated[
    list[float],
    Field(max_length=3),
    BeforeValidator(lambda given: [given] if isinstance(given, int | float | str) else given),
]


def _shapes(call: Call) -> list[Shape]:
    source, (width, height) = call.inputs[0], call.params["block"]
    if width % 8 or height % 2 or max(width, height) > 255:
        fix = "Use a width that is a multiple of 8 and an even height, both under 256"
        raise VerifyError(f"the LDC has no {width}x{height} block", fix)
    if call.params["origin"][0] % 8 or call.params["origin"][1] % 2:
        raise VerifyError("the LDC cannot start at that origin", "Make x a multiple of 8, and y even")
    outputs = [output_image(call, 0, source, call.params["size"])]
    if len(call.declared) > 1:
        outputs.append(outputs[0].with_format(call.stated(1).format or outputs[0].format or "U8"))
    allowed = _OUTPUT_FORMATS[source.format or "U8"]
    for output in outputs:
        if output.format not in allowed:
            cause = f"the LDC cannot make {output.format} from {source.format}"
            raise VerifyError(cause, f"Declare its output as {' or '.join(allowed)}")
    for mesh in call.inputs[1:]:
        if mesh.kind != "opaque" and (mesh.kind, mesh.format) != ("image", "U32"):
            raise VerifyError(f"the LDC's mesh is {mesh}", "Give a U32 image of packed offsets")
    return outputs


def _check_narrowing(call: Call) -> None:
    if (call.inputs[0].format, call.outputs[0].format) == ("U16", "U8"):
        raise VerifyError("the LDC narrows U16 only on its second output", "Give it a U16 output first")


@kernel(
    "vpac.ldc",
    inputs=[image("input", *_OUTPUT_FORMATS), Port("mesh", optional=True)],
    outputs=[image("output", *_OUTPUT_FORMATS), image("copy", *_OUTPUT_FORMATS, optional=True)],
    shapes=_shapes,
    fidelity="same job",
    work=work.ldc,
    rules={"narrowing": _check_narrowing},
)
def ldc(
    picture: Value,
    mesh: Array | None = None,
    *,
    affine: Matrix | None = None,
    radial: Coefficients | None = None,
    mesh_step: Literal[1, 2, 4, 8, 16, 32, 64, 128] = 16,
    origin: Point = (0, 0),
    interpolation: Literal["bilinear", "bicubic"] = "bilinear",
    block: Size = (64, 32),
    size: Size | None = None,
    out_format: FormatName | None = None,
    call: Call,
) -> tuple[Value, ...]:
    """Warp an image by an affine or perspective matrix, a mesh of offsets and a radial lens model.

    The maps lead from output to input, in that order; with none, the output is a crop from `origin`.
    `affine` is 2x3, or 3x3 for perspective. `mesh` has a point every `mesh_step` pixels, with the x offset
    in its upper 16 bits and y in the lower, signed, in eighths of a pixel; an opaque object there only
    costs its traffic. `radial` is [k1, k2, k3] of r' = r (1 + k1 r^2 + k2 r^4 + k3 r^6), with r = 1 at the
    input's corners: a negative k1 corrects barrel distortion. Anything outside the input is black. `block` is
    the tile that the engine fetches at once, and changes only the time.
    """
    source, target = call.inputs[0], call.outputs[0]
    y, x = np.mgrid[: target.height, : target.width].astype(np.float32)
    x, y = x + origin[0], y + origin[1]
    with np.errstate(all="ignore"):  # a perspective map divides by zero on its horizon
        if affine:
            x, y, *depth = (np.nan_to_num(a * x + b * y + c) for a, b, c in affine)
            x, y = (np.nan_to_num(each / depth[0] if depth else each, nan=-1) for each in (x, y))
        if mesh is not None and mesh.ndim == 2:
            offsets = np.dstack([(mesh >> 16).astype(np.int16), mesh.astype(np.int16)])
            moves = sample(offsets, x / mesh_step, y / mesh_step) / SUBPIXELS
            x, y = x + moves[..., 0], y + moves[..., 1]
        if radial:
            x, y = _distort(x, y, radial, source)
        x, y = (
            np.rint(np.clip(np.nan_to_num(each, nan=-1), -1, 1e5) * SUBPIXELS) / SUBPIXELS for each in (x, y)
        )
    planes = split(picture, source.format)
    return tuple(_fetch(planes, x, y, shape, interpolation) for shape in call.outputs)


def _distort(x: Array, y: Array, coefficients: list[float], source: Shape) -> tuple[Array, Array]:
    centre_x, centre_y = (source.width - 1) / 2, (source.height - 1) / 2
    x, y = x - centre_x, y - centre_y
    squared = (x * x + y * y) / (math.hypot(source.width, source.height) / 2) ** 2
    gain = 1 + sum(k * squared**power for power, k in enumerate(coefficients, 1))
    return x * gain + centre_x, y * gain + centre_y


def _fetch(
    planes: list[Array], x: Array, y: Array, shape: Shape, filter: Literal["bilinear", "bicubic"]
) -> Value:
    rows, columns = planes[0].shape
    outside = (x < -0.5) | (x > columns - 0.5) | (y < -0.5) | (y > rows - 0.5)
    luma = quantize(sample(planes[0], x, y, filter), planes[0], shape)
    luma[outside] = 0
    if len(planes) == 1:
        return luma
    # Chroma uses the position of the first luma pixel that shares it, and is always bilinear.
    sited = np.s_[:: shape.height // plane_dims(shape)[1][0], ::2]
    chroma = quantize(sample(planes[1], x[sited] / 2, y[sited] * (len(planes[1]) / rows)), planes[1], shape)
    chroma[outside[sited]] = neutral_chroma(shape)
    return join([luma, chroma], shape.format)
