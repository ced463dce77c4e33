"""Gaussian and Laplacian pyramids (Burt and Adelson, 1983)."""

from __future__ import annotations

import math
from dataclasses import replace
from typing import Annotated, Literal

import numpy as np
from pydantic import Field

from socsim.data.shapes import PYRAMID_SCALES, Array, Shape, Value
from socsim.errors import VerifyError
from socsim.kernels.declaration import Call, Pass, image, pyramid
from socsim.kernels.openvx.rules import Level, chosen, format_work, input_work, out_format, resized
from socsim.kernels.openvx.scaling import smooth_and_shrink
from socsim.kernels.openvx.windows import Border, binomial, padded, saturated, strips
from socsim.kernels.registry import kernel

Levels = Annotated[int, Field(ge=1, le=32)]


def _gaussian_shape(call: Call) -> Shape:
    source, stated = call.inputs[0], call.stated()
    scale = PYRAMID_SCALES.get(call.params["scale"]) or stated.scale or 0.5
    if not any(math.isclose(scale, known, rel_tol=1e-4) for known in PYRAMID_SCALES.values()):
        raise VerifyError(f"a Gaussian pyramid cannot have a scale of {scale:g}", "Use 'half' or 'orb'")
    levels = chosen(call, "levels", stated.levels)
    return Shape.pyramid(source.width, source.height, levels, "U8", scale).with_valid(source.valid)


def _gaussian_work(call: Call) -> list[Pass]:
    luma = call.inputs[0].pixels
    return [Pass({"pixel": luma}, luma, call.outputs[0].size_bytes)]


@kernel(
    "gaussian_pyramid",
    inputs=[image("input", "U8", "NV12")],
    outputs=[pyramid("gaussian", "U8")],
    shapes=_gaussian_shape,
    fidelity="bit-exact",
    work=_gaussian_work,
)
def gaussian_pyramid(
    source: Value,
    *,
    levels: Levels | None = None,
    scale: Literal["half", "orb"] | None = None,
    border: Border = "undefined",
    constant_value: Level = 0,
    call: Call,
) -> list[Array]:
    """Build a pyramid. Each level is the previous one, smoothed by a 5x5 Gaussian and scaled down.

    Level 0 is the input, or the luma plane of NV12. The scale is `half` unless stated. A constant border
    follows the specification; the Khronos sample always replicates.
    """
    built = [(source[0] if isinstance(source, list) else source).copy()]
    for index in range(1, call.outputs[0].levels or 1):
        built.append(smooth_and_shrink(built[-1], call.outputs[0].level(index), 5, border, constant_value))
    return built


def _doubled(small: Array, axis: int) -> Array:
    """Upsample by two: insert zeros and filter by 1 4 6 4 1, but skip the multiplications by zero."""
    shape = list(small.shape)
    shape[axis] = 2 * (shape[axis] - 2)
    out = np.empty(shape, small.dtype)
    source, target = (np.moveaxis(array, axis, 0) for array in (small, out))
    target[0::2] = np.moveaxis(binomial(small, 3, axis), axis, 0) + 4 * source[1:-1]
    target[1::2] = 4 * (source[1:-1] + source[2:])
    return out


def _plus_upsampled(large: Array, small: Array, sign: Literal[1, -1], dtype: np.dtype[np.generic]) -> Array:
    around, out = padded(small, 1), np.empty(large.shape, dtype)
    narrow = small.dtype == large.dtype == np.uint8
    for rows in strips(*large.shape):
        part = around[rows.start // 2 : (rows.stop + 1) // 2 + 2].astype(np.int16 if narrow else np.int32)
        # The Khronos sample truncates before it restores the gain of 4.
        smooth = (_doubled(_doubled(part, 1), 0) >> 8) * (4 * sign)
        out[rows] = saturated(large[rows] + smooth[: rows.stop - rows.start, : large.shape[1]], dtype)
    return out


def _laplacian_shapes(call: Call) -> list[Shape]:
    source, levels = call.inputs[0], chosen(call, "levels", call.stated().levels)
    details = Shape.pyramid(source.width, source.height, levels, "S16").with_valid(source.valid)
    last = details.level(levels)
    lowest = resized(source, last.width, last.height)
    return [details, lowest.with_format(call.stated(1).format or source.format or "U8")]


@kernel(
    "laplacian_pyramid",
    inputs=[image("input", "U8", "S16")],
    outputs=[pyramid("laplacian", "S16"), image("lowest", "U8", "S16")],
    shapes=_laplacian_shapes,
    fidelity="bit-exact",
    work=format_work,
)
def laplacian_pyramid(
    source: Array, *, levels: Levels | None = None, call: Call
) -> tuple[list[Array], Array]:
    """Split a picture into the detail that each halving loses, and the small picture that is left."""
    details, lowest = call.outputs
    built = []
    for index in range(details.levels or 1):
        smaller = smooth_and_shrink(source, details.level(index + 1), 5, "replicate")
        built.append(_plus_upsampled(source, smaller, -1, details.dtype))
        source = smaller
    return built, saturated(source, lowest.dtype).astype(lowest.dtype)


def _reconstructed_shape(call: Call) -> Shape:
    details, lowest = call.inputs
    if details.scale not in (None, 0.5):
        raise VerifyError("the Laplacian pyramid is not half-scale", "Build it with 'laplacian_pyramid'")
    wanted = details.level(details.levels or 1)
    if lowest.dims != wanted.dims:
        raise VerifyError(
            f"the small picture is {lowest}, which is not the next level of the {details}",
            f"It must be {wanted.width}x{wanted.height}",
        )
    return replace(details.level(0), format=out_format(call, lowest.format), valid=details.valid)


@kernel(
    "laplacian_reconstruct",
    inputs=[pyramid("laplacian", "S16"), image("lowest", "U8", "S16")],
    outputs=[image("output", "U8", "S16")],
    shapes=_reconstructed_shape,
    fidelity="bit-exact",
    work=input_work(lambda call: f"{call.outputs[0].format}"),
)
def laplacian_reconstruct(
    details: list[Array], lowest: Array, *, out_format: Literal["U8", "S16"] | None = None, call: Call
) -> Array:
    """Rebuild a picture from the two outputs of `laplacian_pyramid`."""
    for level in reversed(details):
        lowest = _plus_upsampled(level, lowest, 1, call.outputs[0].dtype)
    return lowest
