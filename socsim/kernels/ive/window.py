"""The engine's sliding window. It repeats the picture's edge pixels."""

from __future__ import annotations

from typing import Annotated, Any

import numpy as np
from pydantic import BeforeValidator

from socsim.data.shapes import Array
from socsim.errors import InputError
from socsim.kernels.ive.declare import S8


def _flatten(given: Any) -> Any:
    values = np.asarray(given, dtype=object)
    if values.shape not in ((25,), (5, 5)):
        fix = "Give 25 numbers, flat or as 5 rows of 5; put zeros around a 3x3 mask"
        raise ValueError from InputError("it is not a 5x5 mask", fix)
    return tuple(values.ravel().tolist())


FLAT_MASK = BeforeValidator(_flatten)
Mask = Annotated[tuple[S8, ...], FLAT_MASK]

SOBEL = (0, 0, 0, 0, 0, 0, -1, 0, 1, 0, 0, -2, 0, 2, 0, 0, -1, 0, 1, 0, 0, 0, 0, 0, 0)
GAUSSIAN = tuple(row * column for row in (1, 4, 6, 4, 1) for column in (1, 4, 6, 4, 1))  # sums to 2**8


def neighbours(picture: Array, size: int) -> list[Array]:
    """One shifted view of the picture for each place in the window, row by row."""
    height, width = picture.shape
    padded = np.pad(picture, size // 2, mode="edge")
    return [padded[y : y + height, x : x + width] for y in range(size) for x in range(size)]


def correlate(picture: Array, mask: tuple[int, ...]) -> Array:
    total = np.zeros(picture.shape, np.int32)
    for weight, shifted in zip(mask, neighbours(picture.astype(np.int32), 5), strict=True):
        if weight:
            total += weight * shifted
    return total


def gradients(picture: Array, mask: tuple[int, ...]) -> tuple[Array, Array]:
    """The responses to the mask and to its transpose."""
    transposed = tuple(mask[5 * column + row] for row in range(5) for column in range(5))
    return correlate(picture, mask), correlate(picture, transposed)
