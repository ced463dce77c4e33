"""What the two Gaussian mixture operators share. The axes are component, channel and pixel."""

from __future__ import annotations

import numpy as np

from socsim.data.shapes import Array, Shape
from socsim.kernels.declaration import Call, Pass
from socsim.kernels.ive.declare import PACKED_COLOUR
from socsim.kernels.ive.fixed import round_shift, saturate

MEAN_BITS = 8


def channels(picture: Shape) -> int:
    return 3 if picture.format in PACKED_COLOUR else 1


def as_means(src: Array) -> Array:
    return src.reshape(src.shape[0] * src.shape[1], -1).T.astype(np.int64) << MEAN_BITS


def as_picture(means: Array, like: Array) -> Array:
    return saturate(round_shift(means, MEAN_BITS), np.uint8).T.reshape(like.shape)


def distances(pixels: Array, means: Array) -> Array:
    """Each component's squared distance, averaged over the channels, with 16 fraction bits."""
    return ((pixels - means) ** 2).sum(axis=1) // len(pixels)


def first(candidates: Array) -> Array:
    """Keep only the first candidate among each pixel's components."""
    return candidates & (candidates.cumsum(axis=0, dtype=np.int8) == 1)


def ranked(keys: Array, *fields: Array) -> list[Array]:
    """Sort each pixel's components by descending key, in all the fields."""
    order = np.argsort(-keys, axis=0, kind="stable")
    return [np.take_along_axis(field, order if field.ndim == 2 else order[:, None], 0) for field in fields]


def work(call: Call, model: Shape, written: list[Shape]) -> list[Pass]:
    """The whole model is read and written back, whether or not the graph names it."""
    read = [shape for shape in call.inputs if shape.kind == "image"]
    read_bytes, write_bytes = (sum(shape.size_bytes for shape in side) for side in ([*read, model], written))
    variant = "RGB" if channels(call.inputs[0]) == 3 else "U8"
    return [Pass({"pixel": call.inputs[0].pixels}, read_bytes, write_bytes, variant)]
