"""The two opaque objects of the auto-exposure loop. Their layouts are socsim's own, not TI's.

Statistics are uint16: the number of cells, then each cell's mean red, green and blue and its peak, as
shares of 65535. A result is four float32: the red, green and blue gains, and the exposure gain.
"""

from __future__ import annotations

import math

import numpy as np

from socsim.data.shapes import Array
from socsim.kernels.vpac.demosaic import sites

STATISTICS_BYTES = 24576  # the size of TI's H3A buffer
MIN_STATISTICS_BYTES = 10
RESULT_BYTES = 16
_MAX_SIDE = 32
_FULL_SCALE = 65535


def measure(raw: Array, pattern: str, size_bytes: int) -> Array:
    """The statistics of linear raw levels from 0 to 1, on the finest grid that fits the block."""
    rows, columns = len(raw) // 2, raw.shape[1] // 2
    side = min(_MAX_SIDE, rows, columns, math.isqrt((size_bytes - 2) // 8))

    def cells(plane: Array) -> Array:
        return plane[: rows - rows % side, : columns - columns % side].reshape(side, rows // side, side, -1)

    colours = [cells(raw[sites(pattern, colour)[0]]) for colour in "rgb"]
    means = [colour.mean(axis=(1, 3)) for colour in colours]
    peak = np.maximum.reduce(colours).max(axis=(1, 3))
    table = np.rint(np.clip(np.dstack([*means, peak]), 0, 1) * _FULL_SCALE)
    return np.append(side * side, table).astype(np.uint16)


def read_cells(block: Array) -> Array:
    """N x (red, green, blue, peak), from 0 to 1. A block that was never written has none."""
    words = np.frombuffer(block.tobytes(), np.uint16, block.nbytes // 2)
    count = min(int(words[0]), (len(words) - 1) // 4)
    return words[1 : 1 + 4 * count].reshape(-1, 4) / _FULL_SCALE


def read_gains(block: Array) -> Array:
    """Return the red, green and blue gains, times the exposure. A block that was never written gives 1."""
    values = np.frombuffer(block.tobytes()[:RESULT_BYTES].ljust(RESULT_BYTES, b"\0"), np.float32)
    return values[:3] * values[3] if np.all((values > 0) & (values < 1e6)) else np.ones(3, np.float32)
