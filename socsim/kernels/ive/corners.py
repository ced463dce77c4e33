"""Shi and Tomasi's corners (1994) in two steps: the engine finds candidates, and the CPU selects."""

from __future__ import annotations

from functools import reduce
from typing import Annotated

import numpy as np
from pydantic import Field

from socsim.data.shapes import Array, Shape
from socsim.kernels.declaration import Call, Pass, image, tensor
from socsim.kernels.ive.declare import PositiveU8, PositiveU16, check_range, operator, sized_as
from socsim.kernels.ive.window import SOBEL, gradients, neighbours


def _candidate_work(call: Call) -> list[Pass]:
    """Assumed from the 4 bytes per pixel of scratch memory: packed gradients, then 16-bit eigenvalues."""
    pixels = call.inputs[0].pixels
    return [
        Pass({"pixel": pixels}, read * pixels, write * pixels) for read, write in ((1, 2), (2, 2), (2, 1))
    ]


@operator(
    "ive.st_candi_corner",
    [image("src", "U8")],
    [image("candi_corner")],
    sized_as,
    "same job",
    work=_candidate_work,
)
def st_candi_corner(src: Array, *, quality_level: PositiveU8 = 25) -> Array:
    """Corner strength, up to 255, at each peak above `quality_level` / 256 of the best; elsewhere zero."""
    hor, ver = gradients(src, SOBEL)
    xx, xy, yy = (reduce(np.add, neighbours(product, 3)) for product in (hor * hor, hor * ver, ver * ver))
    strength = np.rint(smaller_eigenvalue(xx, xy, yy)).astype(np.int64)
    best = max(int(strength.max()), 1)
    peaks = (strength == reduce(np.maximum, neighbours(strength, 3))) & (
        256 * strength > quality_level * best
    )
    peaks[[0, -1]] = peaks[:, [0, -1]] = False
    return (-(-255 * strength // best) * peaks).astype(np.uint8)


def smaller_eigenvalue(xx: Array, xy: Array, yy: Array) -> Array:
    return (xx + yy) / 2 - np.hypot((xx - yy) / 2, xy)


@operator(
    "ive.st_corner",
    [image("candi_corner", "U8")],
    [tensor("corners")],
    lambda call: Shape.tensor((call.params["max_corner_num"], 2), "U16"),
    "same job",
    rules={"min_dist": lambda call: check_range("min_dist", call.params["min_dist"], 1, 255)},
)
def st_corner(
    candi_corner: Array,
    *,
    max_corner_num: Annotated[int, Field(ge=1, le=500)] = 500,
    min_dist: PositiveU16 = 5,
) -> Array:
    """On the CPU, list the x, y of the strongest candidates that are at least `min_dist` apart."""
    remaining = np.argwhere(candi_corner)[:, ::-1]
    remaining = remaining[np.argsort(255 - candi_corner[remaining[:, 1], remaining[:, 0]], kind="stable")]
    corners: list[list[int]] = []
    while len(remaining) and len(corners) < max_corner_num:
        corners.append(remaining[0].tolist())
        remaining = remaining[((remaining - remaining[0]) ** 2).sum(axis=1) >= min_dist**2]
    return np.array(corners, np.uint16).reshape(-1, 2)
