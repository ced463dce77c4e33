"""Flow and disparity of two pictures in plain units, without the engines' size limits."""

from __future__ import annotations

from numbers import Integral

import numpy as np
from numpy.typing import ArrayLike

from socsim.data import limits
from socsim.data.shapes import Array
from socsim.errors import InputError
from socsim.kernels.dmpac.dof import MAX_LEVELS, MIN_TOP_HEIGHT, MIN_TOP_WIDTH
from socsim.kernels.dmpac.flow import Search, estimate_flow
from socsim.kernels.dmpac.packing import pack_flow, unpack_disparity, unpack_flow
from socsim.kernels.dmpac.sde import packed_disparity
from socsim.kernels.dmpac.stereo import estimate_disparity
from socsim.kernels.vpac.resample import halve

MAX_DISPARITIES = 256  # what the packed form holds
MAX_COST_VOLUME = 2_500_000_000  # pixels times disparities; each takes about 5 bytes


def dense_flow(first: ArrayLike, second: ArrayLike) -> tuple[Array, Array]:
    """The flow that dmpac.dof finds between two grey pictures of any size, and its confidence.

    Flow is H x W x (u, v) in pixels, with first[p] matching second[p + flow[p]], up to 191 across and 48
    up or down. Confidence runs from 0 to 15.
    """
    pyramids = [[picture] for picture in _grey_pair(first, second)]
    for levels in pyramids:
        while len(levels) < MAX_LEVELS and _can_halve(levels[-1]):
            levels.append(halve(levels[-1]))
    return unpack_flow(pack_flow(*estimate_flow(pyramids[0], pyramids[1], Search())))


def disparity(left: ArrayLike, right: ArrayLike, disparities: int = 64) -> tuple[Array, Array]:
    """The disparity that dmpac.sde finds in a rectified grey pair of any size, and its confidence.

    Disparity is in pixels, with left[y, x] matching right[y, x - d], and NaN where the confidence, which
    runs from 0 to 7, is 0.
    """
    if not isinstance(disparities, Integral) or not 4 <= disparities <= MAX_DISPARITIES:
        fix = f"Give a whole number from 4 to {MAX_DISPARITIES}; the hardware has 64, 128 and 192"
        raise InputError(f"cannot search {disparities!r} disparities", fix)
    pair = _grey_pair(left, right)
    fix = "Use smaller pictures, or fewer disparities"
    limits.check(pair[0].size * int(disparities), MAX_COST_VOLUME, "pixels times disparities", fix)
    found = estimate_disparity(*pair, disparities=int(disparities))
    pixels, confidence = unpack_disparity(packed_disparity(*found))
    pixels[confidence == 0] = np.nan
    return pixels, confidence


def _can_halve(level: Array) -> bool:
    short, long = sorted(level.shape)
    return short >= 2 * MIN_TOP_HEIGHT and long >= 2 * MIN_TOP_WIDTH


def _grey_pair(first: ArrayLike, second: ArrayLike) -> tuple[Array, Array]:
    try:
        pair = np.asarray(first), np.asarray(second)
    except ValueError:
        raise InputError("a picture is not an array", "Give rows of equal length") from None
    for picture in pair:
        if picture.ndim != 2 or not picture.size or picture.dtype.kind not in "buif":
            cause = f"an array of {picture.dtype} {picture.shape} is not a grey picture"
            raise InputError(cause, "Pass H x W numbers; convert a colour picture to grey first")
        limits.check(
            picture.size, limits.MAX_PICTURE_PIXELS, "the picture's pixel count", "Use a smaller picture"
        )
        if not np.isfinite(picture).all():
            raise InputError("a picture holds NaN or infinity", "Replace them, as numpy.nan_to_num does")
    if pair[0].shape != pair[1].shape:
        raise InputError(f"the pictures differ in size: {pair[0].shape} and {pair[1].shape}", "Crop one")
    return pair
