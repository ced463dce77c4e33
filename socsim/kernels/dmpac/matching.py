"""What flow and stereo share: the census transform (Zabih and Woodfill, 1994) and a median filter."""

from __future__ import annotations

import numpy as np

from socsim.data.shapes import Array
from socsim.kernels.vpac.resample import neighbours, window


def census(plane: Array, radius: int = 2) -> Array:
    """One bit for each neighbour that is darker than the centre, so that exposure does not matter."""
    views = window(plane, radius)
    del views[len(views) // 2]
    code = np.zeros(plane.shape, np.uint32 if len(views) <= 32 else np.uint64)
    for view in views:
        code <<= 1
        code |= view < plane
    return code


def median(plane: Array) -> Array:
    """A separable median of five, down the columns and then along the rows. It is close to 5x5, and much faster."""
    low, high = np.minimum, np.maximum
    for axis in (0, 1):
        a, b, c, d, e = neighbours(plane, axis, 2)
        # The least and the greatest of four values cannot be the median of five.
        f, g = high(low(a, b), low(c, d)), low(high(a, b), high(c, d))
        plane = high(low(f, g), low(high(f, g), e))
    return plane
