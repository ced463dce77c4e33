"""Between RGB and NV12, with OpenVX's default colour space: BT.709 at full range."""

from __future__ import annotations

import numpy as np

from socsim.data.colour_spaces import RGB_TO_YUV
from socsim.data.shapes import Array, Shape, Value
from socsim.kernels.vpac.planes import NEUTRAL_CHROMA, WHITE, join, plane_dims, split
from socsim.kernels.vpac.resample import resize

_TO_YUV = np.array(RGB_TO_YUV["bt709"], np.float32)


def from_rgb(rgb: Array, shape: Shape) -> Value:
    """Encode H x W x 3 levels of 0 to 255, which may have fractions."""
    white = WHITE[shape.dtype.name]
    rgb = rgb.astype(np.float32, copy=False)
    planes = [rgb if shape.format == "RGB" else rgb @ (_TO_YUV[0] * (white / 255))]
    for dims in plane_dims(shape)[1:]:
        planes.append((resize(rgb, dims) @ _TO_YUV[1:].T + NEUTRAL_CHROMA) * ((white + 1) // 256))
    return join([np.clip(plane + 0.5, 0, white).astype(shape.dtype) for plane in planes], shape.format)


def to_rgb(picture: Value, shape: Shape) -> Array:
    """Decode an 8-bit image to float32 levels of 0 to 255."""
    luma, *chroma = split(picture, shape.format)
    if not chroma:
        return (luma[..., :3] if luma.ndim == 3 else np.dstack([luma] * 3)).astype(np.float32)
    yuv = np.dstack([luma, resize(chroma[0], luma.shape, "bilinear") - NEUTRAL_CHROMA])
    return np.clip(yuv @ np.linalg.inv(_TO_YUV).T, 0, 255)
