"""Split a colour image into its channels, and combine channels into an image."""

from __future__ import annotations

from collections.abc import Sequence

import numpy as np

from socsim.data.shapes import Array, Shape, Value


def channels(picture: Value, format: str | None) -> list[Array]:
    """Return a view of each channel, at its own size: Y, U and V, or else the channels in their stored order."""
    if isinstance(picture, list):
        if len(picture) == 3:
            return picture
        luma, chroma = picture
        u = 1 if format in ("NV21", "YUV422SP") else 0
        return [luma, chroma[..., u], chroma[..., 1 - u]]
    if format in ("UYVY", "YUYV"):
        y = 1 if format == "UYVY" else 0
        return [picture[..., y], picture[:, 0::2, 1 - y], picture[:, 1::2, 1 - y]]
    return list(np.moveaxis(picture, -1, 0))


def combined(parts: Sequence[Array], shape: Shape) -> Value:
    """The inverse of `channels`."""
    picture = shape.zeros()
    for channel, part in zip(channels(picture, shape.format), parts, strict=True):
        channel[...] = part
    return picture
