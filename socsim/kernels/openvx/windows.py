"""Array tools for neighbourhood kernels: borders, strips and separable sums."""

from __future__ import annotations

from collections.abc import Callable, Iterator
from typing import Any, Literal

import numpy as np
from numpy.typing import DTypeLike

from socsim.data.shapes import Array, Rect

Border = Literal["undefined", "replicate", "constant"]

# The temporaries of a strip this size stay in the cache, which makes numpy several times faster.
_STRIP_PIXELS = 1 << 16


def padded(pixels: Array, reach: Rect | int, border: str = "replicate", constant_value: int = 0) -> Array:
    """Add a border. An undefined border may hold anything, so it is replicated, which looks best."""
    left, top, right, bottom = [reach] * 4 if isinstance(reach, int) else reach
    widths = [(top, bottom), (left, right), (0, 0)][: pixels.ndim]
    if border == "constant":
        return np.pad(pixels, widths, constant_values=pixels.dtype.type(constant_value))
    return np.pad(pixels, widths, mode="edge")


def strips(height: int, width: int) -> Iterator[slice]:
    """Yield bands of rows that cover a picture. Each starts on an even row, so no chroma row is split."""
    rows = max(16, _STRIP_PIXELS // max(width, 1) & ~1)
    return (slice(top, min(top + rows, height)) for top in range(0, height, rows))


def by_strips(function: Callable[..., Array], dtype: DTypeLike, *arrays: Array, extra_rows: int = 0) -> Array:
    """Compute `function(*arrays)` strip by strip, and cast as C does. A window needs `extra_rows` more of input."""
    height, out = len(arrays[0]) - extra_rows, np.empty(0, dtype)
    for rows in strips(height, arrays[0].shape[1]):
        part = function(*(array[rows.start : rows.stop + extra_rows] for array in arrays))
        if not rows.start:
            out = np.empty((height, *part.shape[1:]), dtype)
        out[rows] = part
    return out


def shifts(array: Array, size: int, axis: int) -> list[Array]:
    """Return `size` views, each shifted one more pixel along `axis`."""
    length = array.shape[axis] - size + 1
    return [array[:, at : at + length] if axis else array[at : at + length] for at in range(size)]


def running(combine: np.ufunc, array: Array, size: int, axis: int) -> Array:
    """The sum, minimum or maximum of every `size` neighbours along an axis."""
    return fold(combine, shifts(array, size, axis))


def fold(combine: np.ufunc, arrays: list[Array]) -> Array:
    total = combine(arrays[0], arrays[1]) if len(arrays) > 1 else arrays[0].copy()
    for array in arrays[2:]:
        combine(total, array, out=total)
    return total


def box(combine: np.ufunc, array: Array, size: int) -> Array:
    return running(combine, running(combine, array, size, 0), size, 1)


def binomial(array: Array, size: int, axis: int) -> Array:
    """Filter by 1 2 1, or 1 4 6 4 1 and so on, by adding neighbours repeatedly."""
    for _ in range(size - 1):
        array = running(np.add, array, 2, axis)
    return array


def saturated(values: Array, dtype: DTypeLike) -> Array:
    """Clip `values` to the range of `dtype`. They keep their own type."""
    limits: Any = np.iinfo(np.dtype(dtype))
    low, high = limits.min, limits.max
    if values.dtype.kind != "f":
        own = np.iinfo(values.dtype)
        low, high = max(low, own.min), min(high, own.max)
    return values.clip(values.dtype.type(low), values.dtype.type(high))
