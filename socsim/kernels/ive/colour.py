"""Colour space conversion."""

from __future__ import annotations

from typing import Literal

import numpy as np

from socsim.data.channels import channels, combined
from socsim.data.colour_spaces import RGB_TO_YUV
from socsim.data.formats import format_name
from socsim.data.shapes import Array, Shape, Value
from socsim.errors import VerifyError
from socsim.kernels.declaration import Call, image
from socsim.kernels.ive.declare import PACKED_COLOUR, PLANAR_COLOUR, YUV_FORMATS, operator, sized_as
from socsim.kernels.ive.filters import Norm, filter_, filter_work
from socsim.kernels.ive.fixed import round_shift, saturate, to_fixed
from socsim.kernels.ive.window import GAUSSIAN, Mask

ToRgb = Literal["video_bt601_yuv2rgb", "video_bt709_yuv2rgb", "pic_bt601_yuv2rgb", "pic_bt709_yuv2rgb"]
Mode = Literal[
    ToRgb,
    "pic_bt601_yuv2hsv",
    "pic_bt709_yuv2hsv",
    "pic_bt601_yuv2lab",
    "pic_bt709_yuv2lab",
    "video_bt601_rgb2yuv",
    "video_bt709_rgb2yuv",
    "pic_bt601_rgb2yuv",
    "pic_bt709_rgb2yuv",
]

_THREE_CHANNELS = (*PACKED_COLOUR, *PLANAR_COLOUR)
_SRC, _DST = ([image(name, *YUV_FORMATS, *_THREE_CHANNELS)] for name in ("src", "dst"))
_RED_AND_BLUE_IN_LUMA = {space: matrix[0][::2] for space, matrix in RGB_TO_YUV.items()}
_MATRIX_BITS = 10  # assumed
_SRGB_TO_XYZ = (
    (0.412453, 0.357580, 0.180423),
    (0.212671, 0.715160, 0.072169),
    (0.019334, 0.119193, 0.950227),
)


def _shape(call: Call) -> Shape:
    mode = call.params["mode"]
    sides = (_THREE_CHANNELS, YUV_FORMATS)
    sources, results = sides if mode.endswith("2yuv") else sides[::-1]
    format = format_name(call.params["out_format"] or call.stated().format or results[0])
    for side, given, allowed in (("read", call.inputs[0].format, sources), ("write", format, results)):
        if given not in allowed:
            raise VerifyError(f"mode '{mode}' cannot {side} {given}", f"Choose from {', '.join(allowed)}")
    return sized_as(call, format)


@operator("ive.csc", _SRC, _DST, _shape, "within tolerance")
def csc(src: Value, *, call: Call, mode: Mode = "pic_bt601_yuv2rgb", out_format: str | None = None) -> Value:
    """Convert YUV to RGB, HSV or Lab, or RGB to YUV, by BT.601 or BT.709. RGB is stored as B, G, R."""
    transfer, standard, direction = mode.split("_")
    matrix, offsets = _rgb_to_yuv_matrix(transfer, standard)
    source, result = call.inputs[0].format, call.outputs[0].format
    if direction == "rgb2yuv":
        bgr = np.stack(src) if isinstance(src, list) else np.moveaxis(src, -1, 0)
        luma, *chroma = saturate(_transform(matrix, bgr[::-1]) + offsets, np.uint8)
        return combined(
            [luma, *(_subsample(plane, _chroma_rows(result)) for plane in chroma)], call.outputs[0]
        )
    luma, *chroma = channels(src, source)
    full = np.stack([luma, *(plane.repeat(_chroma_rows(source), 0).repeat(2, 1) for plane in chroma)])
    planes = saturate(_transform(np.linalg.inv(matrix), full - offsets), np.uint8)
    if direction == "yuv2rgb":
        planes = planes[::-1]
    else:
        planes = saturate(np.rint(_hsv(planes) if direction == "yuv2hsv" else _lab(planes)), np.uint8)
    return list(planes) if result in PLANAR_COLOUR else np.stack(list(planes), axis=-1)


@operator("ive.filter_and_csc", _SRC, _DST, _shape, "within tolerance", work=filter_work)
def filter_and_csc(
    src: Value,
    *,
    call: Call,
    mode: ToRgb = "pic_bt601_yuv2rgb",
    mask: Mask = GAUSSIAN,
    norm: Norm = 8,
    out_format: str | None = None,
) -> Value:
    """Filter a YUV picture with a 5x5 mask and convert it to RGB, in one pass."""
    return csc(filter_(src, call=call, mask=mask, norm=norm), call=call, mode=mode, out_format=out_format)


def _rgb_to_yuv_matrix(transfer: str, standard: str) -> tuple[Array, Array]:
    """`video` keeps RGB on luma's own scale; `pic` fits RGB's 0 to 255 into luma's 16 to 235."""
    red, blue = _RED_AND_BLUE_IN_LUMA[standard]
    luma = np.array([red, 1 - red - blue, blue])
    u, v = (np.eye(3)[2] - luma) / (2 - 2 * blue), (np.eye(3)[0] - luma) / (2 - 2 * red)
    rgb_span, black = (219, 0) if transfer == "video" else (255, 16)
    return np.array([219 * luma, 224 * u, 224 * v]) / rgb_span, np.array(
        [[[black]], [[128]], [[128]]], np.int32
    )


def _transform(matrix: Array, planes: Array) -> Array:
    weights = to_fixed(matrix, _MATRIX_BITS).astype(np.int32)
    return round_shift(np.einsum("ij,jyx->iyx", weights, planes.astype(np.int32)), _MATRIX_BITS)


def _chroma_rows(format: str | None) -> int:
    """Return how many rows share a chroma sample. Two columns always do."""
    return 2 if format in ("NV12", "NV21") else 1


def _subsample(plane: Array, rows: int) -> Array:
    blocks = plane.reshape(plane.shape[0] // rows, rows, -1, 2)
    return ((blocks.sum(axis=(1, 3), dtype=np.int32) + rows) // (2 * rows)).astype(np.uint8)


def _hsv(rgb: Array) -> Array:
    """A full turn of hue is 256."""
    red, green, blue = planes = rgb.astype(np.float32)
    value, spread = planes.max(axis=0), np.ptp(planes, axis=0)
    sixths = np.select(
        [value == red, value == green], [green - blue, blue - red + 2 * spread], red - green + 4 * spread
    ) / np.maximum(spread, 1)
    return np.stack([np.rint(sixths * 256 / 6) % 256, 255 * spread / np.maximum(value, 1), value])


def _lab(rgb: Array) -> Array:
    """CIE Lab of sRGB under D65, with L scaled to 255 and 128 added to a and b."""
    level = np.arange(256) / 255
    linear = np.where(level > 0.04045, ((level + 0.055) / 1.055) ** 2.4, level / 12.92)[rgb]
    matrix = np.array(_SRGB_TO_XYZ)
    xyz = np.tensordot(matrix / matrix.sum(axis=1, keepdims=True), linear, 1)
    x, y, z = np.where(xyz > 0.008856, np.cbrt(xyz), 7.787 * xyz + 16 / 116)
    return np.stack([(116 * y - 16) * 2.55, 500 * (x - y) + 128, 200 * (y - z) + 128])
