"""Conversion between RGB and full-range YUV, and between the layouts of each."""

from __future__ import annotations

from typing import Literal

import numpy as np

from socsim.data.channels import channels
from socsim.data.colour_spaces import RGB_TO_YUV
from socsim.data.shapes import Array, Shape, Value
from socsim.errors import VerifyError
from socsim.kernels.declaration import Call, image
from socsim.kernels.openvx.rules import input_work, out_format
from socsim.kernels.openvx.windows import saturated, strips
from socsim.kernels.registry import kernel

_CONVERSIONS = {
    "RGB": ("RGBX", "NV12", "IYUV", "YUV4"),
    "RGBX": ("RGB", "NV12", "IYUV", "YUV4"),
    "NV12": ("RGB", "RGBX", "IYUV", "YUV4"),
    "NV21": ("RGB", "RGBX", "IYUV", "YUV4"),
    "UYVY": ("RGB", "RGBX", "NV12", "IYUV"),
    "YUYV": ("RGB", "RGBX", "NV12", "IYUV"),
    "IYUV": ("RGB", "RGBX", "NV12", "YUV4"),
}
_SAME_COST = {"NV12": "NVXX", "NV21": "NVXX", "UYVY": "YUVX", "YUYV": "YUVX"}

# These are the Khronos sample's constants. They are not exactly the inverse of RGB_TO_YUV.
_FROM_CHROMA = {
    "bt709": ((0, 1.5748), (-0.1873, -0.4681), (1.8556, 0)),
    "bt601": ((0, 1.403), (-0.344, -0.714), (1.773, 0)),
}


def _converted_shape(call: Call) -> Shape:
    source, format = call.inputs[0], out_format(call)
    if format not in (choices := _CONVERSIONS[source.format or ""]):
        fix = f"Choose from {', '.join(choices)}"
        if format == "U8":
            fix = "For grey, take channel 'y' of a YUV picture with 'channel_extract'"
        raise VerifyError(f"'color_convert' cannot turn {source.format} into {format}", fix)
    return source.with_format(format)


def _variant(call: Call) -> str:
    source = call.inputs[0].format or ""
    return f"{_SAME_COST.get(source, source)}>{call.outputs[0].format}"


@kernel(
    "color_convert",
    inputs=[image("input", *_CONVERSIONS)],
    outputs=[image("output", "RGB", "RGBX", "NV12", "IYUV", "YUV4")],
    shapes=_converted_shape,
    fidelity="bit-exact",
    work=input_work(_variant),
)
def color_convert(
    picture: Value,
    *,
    out_format: Literal["RGB", "RGBX", "NV12", "IYUV", "YUV4"] | None = None,
    color_space: Literal["bt709", "bt601"] = "bt709",
    call: Call,
) -> Value:
    """Convert between RGB and YUV formats, at full range.

    Chroma is subsampled by averaging, and upsampled by repeating. `bt601` applies in both directions, as the
    specification says; the Khronos sample makes YUV by BT.709 only.
    """
    source, target = call.inputs[0], call.outputs[0]
    out = target.zeros()
    given, wanted = channels(picture, source.format), channels(out, target.format)
    from_rgb, to_rgb = (shape.format in ("RGB", "RGBX") for shape in (source, target))
    for rows in strips(source.height, source.width):
        parts = [_rows_of(channel, rows, source.height) for channel in given[:3]]
        if from_rgb != to_rgb:
            parts = _yuv(parts, color_space) if from_rgb else _rgb(parts, color_space)
        for channel, part in zip(wanted, parts, strict=False):
            into = _rows_of(channel, rows, source.height)
            into[...] = _resampled(part, into.shape)
    if target.format == "RGBX":
        wanted[3][...] = 255
    return out


def _rows_of(channel: Array, rows: slice, height: int) -> Array:
    step = height // len(channel)
    return channel[rows.start // step : rows.stop // step]


def _weighted(weights: tuple[float, ...], planes: list[Array]) -> Array:
    first, *others = (plane * float(np.float32(w)) for w, plane in zip(weights, planes, strict=True) if w)
    for other in others:
        first += other
    return first


def _yuv(rgb: list[Array], color_space: str) -> list[Array]:
    planes = [channel.astype(np.float64) for channel in rgb]
    y, u, v = (_weighted(weights, planes).astype(np.int16) for weights in RGB_TO_YUV[color_space])
    return [y, u + 128, v + 128]


def _rgb(yuv: list[Array], color_space: str) -> list[Array]:
    luma, chroma = yuv[0].astype(np.int16), [channel.astype(np.float64) - 128 for channel in yuv[1:]]
    # Luma is an integer, so flooring the chroma term at its own size equals flooring the sum.
    offsets = (np.floor(_weighted(weights, chroma)).astype(np.int16) for weights in _FROM_CHROMA[color_space])
    return [saturated(luma + _resampled(offset, luma.shape), np.uint8) for offset in offsets]


def _resampled(part: Array, shape: tuple[int, ...]) -> Array:
    """Resize `part` to the same, half or twice its size on each axis."""
    if part.shape[0] > shape[0]:
        pairs = np.add(part[0::2], part[1::2], dtype=np.int16)
        return (pairs[:, 0::2] + pairs[:, 1::2]) >> 2 if part.shape[1] > shape[1] else pairs >> 1
    if part.shape[1] < shape[1]:
        part = np.stack([part, part], axis=-1).reshape(len(part), -1)
    return part.repeat(2, axis=0) if part.shape[0] < shape[0] else part
