"""Corner detectors. A keypoint is a row of (x, y, strength, tracking status). They are listed in raster order."""

from __future__ import annotations

import math
from typing import Annotated, Any

import numpy as np
from pydantic import Field

from socsim.data.shapes import Array, Shape
from socsim.kernels.declaration import Call, image, tensor
from socsim.kernels.openvx.gradients import Aperture, sobel
from socsim.kernels.openvx.ranks import peaks
from socsim.kernels.openvx.rules import Count, Share, capacity, input_work, region, valid_part
from socsim.kernels.openvx.windows import box, by_strips, padded
from socsim.kernels.registry import kernel

# The Bresenham circle of radius 3, clockwise from the top. A quarter turn takes the y offsets to the x.
_RING_Y = np.array([-3, -3, -2, -1, 0, 1, 2, 3, 3, 3, 2, 1, 0, -1, -2, -3])
_RING_X = np.roll(_RING_Y, -4)


def _corner_shapes(call: Call) -> list[Shape]:
    shapes = [Shape.tensor((capacity(call, 0), 4), "F32"), Shape.tensor((), "U32")]
    return shapes[: len(call.declared) or 1]


_DECLARATION: dict[str, Any] = {
    "inputs": [image("input", "U8")],
    "outputs": [tensor("corners", "F32"), tensor("count", "U32", optional=True)],
    "shapes": _corner_shapes,
}


def _keypoints(scores: Array, margin: int, call: Call) -> tuple[Array, Array]:
    """Return the pixels with a score, up to the capacity, and their full count.

    `scores` covers the valid region, less `margin` on each side.
    """
    at, (left, top, _, _) = np.flatnonzero(scores > 0), region(call.inputs[0])
    y, x = np.divmod(at[: call.outputs[0].height], max(scores.shape[1], 1))
    points = np.column_stack([x + left + margin, y + top + margin, scores[y, x], np.ones(len(x))])
    return points.astype(np.float32), np.array(len(at), np.uint32)


def _only_peaks(scores: Array) -> Array:
    around = padded(scores, 1, "constant")
    return by_strips(lambda part: part[1:-1, 1:-1] * peaks(part, 1), scores.dtype, around, extra_rows=2)


@kernel(
    "fast_corners",
    **_DECLARATION,
    fidelity="bit-exact",
    work=input_work(lambda call: "nms" if call.params["nonmax_suppression"] else "no nms"),
)
def fast_corners(
    source: Array,
    *,
    strength_thresh: Annotated[float, Field(ge=0, lt=256)],
    nonmax_suppression: bool = True,
    capacity: Count | None = None,
    call: Call,
) -> tuple[Array, Array]:
    """FAST-9 corners (Rosten and Drummond, 2006): nine contiguous pixels of the ring are all brighter or all
    darker.

    They must differ from the centre by more than `strength_thresh`. A corner's strength is the highest threshold
    at which it is still a corner.
    """
    pixels = valid_part(source, call.inputs[0])
    if min(pixels.shape) < 7:
        return _keypoints(np.zeros((0, 0)), 3, call)
    scores = by_strips(lambda part: _fast_scores(part, int(strength_thresh)), np.uint8, pixels, extra_rows=6)
    return _keypoints(_only_peaks(scores) if nonmax_suppression else scores, 3, call)


def _fast_scores(part: Array, threshold: int) -> Array:
    levels = part.astype(np.int16, order="C")
    centre, width = levels[3:-3, 3:-3], part.shape[1]
    up, down, left, right = levels[:-6, 3:-3], levels[6:, 3:-3], levels[3:-3, :-6], levels[3:-3, 6:]
    # Nine contiguous pixels include one end of each diameter. This quick test rejects most pixels.
    likely = np.zeros(part.shape, bool)
    likely[3:-3, 3:-3] = (np.minimum(np.maximum(up, down), np.maximum(left, right)) > centre + threshold) | (
        np.maximum(np.minimum(up, down), np.minimum(left, right)) < centre - threshold
    )
    at = np.flatnonzero(likely)
    ring = levels.take(at + (_RING_Y * width + _RING_X)[:, None]) - levels.take(at)
    arcs = np.stack([ring, -ring], axis=1)[np.arange(24) % 16]
    for step in (1, 2, 4, 1):  # the minimum of 2, 4, 8, then 9 in a row
        arcs = np.minimum(arcs[:-step], arcs[step:])
    contrast, scores = arcs.max(axis=(0, 1)), np.zeros(part.shape, np.uint8)
    scores.ravel()[at] = (contrast - 1) * (contrast > threshold)
    return scores[3:-3, 3:-3]


@kernel("harris_corners", **_DECLARATION, fidelity="within tolerance")
def harris_corners(
    source: Array,
    *,
    strength_thresh: Annotated[float, Field(ge=0, le=1e30)],
    min_distance: Annotated[float, Field(ge=0, le=1000)] = 5.0,
    sensitivity: Share = 0.04,
    gradient_size: Aperture = 3,
    block_size: Aperture = 3,
    capacity: Count | None = None,
    call: Call,
) -> tuple[Array, Array]:
    """Harris corners (1988): local maxima of the response above a threshold, at least `min_distance` apart."""
    pixels, reach = valid_part(source, call.inputs[0]), gradient_size // 2 + block_size // 2
    margin = reach + 2  # as in the Khronos sample: a peak needs neighbours, and the outermost ring is skipped
    if min(pixels.shape) <= 2 * margin:
        return _keypoints(np.zeros((0, 0)), margin, call)
    unit = np.float32(1 / (2 ** (gradient_size - 1) * block_size * 255))

    def response(part: Array) -> Array:
        x, y = (gradient.astype(np.float32) * unit for gradient in sobel(part, gradient_size))
        xx, yy, xy = (box(np.add, product, block_size) for product in (x * x, y * y, x * y))
        value = xx * yy - xy * xy - sensitivity * np.square(xx + yy)
        return value * (value >= strength_thresh)

    scores = _only_peaks(by_strips(response, np.float32, pixels, extra_rows=2 * reach))[2:-2, 2:-2]
    _enforce_min_distance(scores, min_distance)
    return _keypoints(scores, margin, call)


def _enforce_min_distance(scores: Array, distance: float) -> None:
    """Keep corners greedily, strongest first. Each one that is kept removes the others in a disc around it."""
    if distance <= 2:  # peaks are never neighbours
        return
    reach = math.ceil(distance)
    disc = np.hypot(*np.mgrid[-reach : reach + 1, -reach : reach + 1]) < distance
    taken, at = np.zeros(np.add(scores.shape, 2 * reach), bool), np.flatnonzero(scores > 0)
    rows, columns = np.divmod(at[np.argsort(-scores.ravel()[at], kind="stable")], scores.shape[1])
    for y, x in zip(rows.tolist(), columns.tolist(), strict=True):
        if taken[y + reach, x + reach]:
            scores[y, x] = 0
        else:
            taken[y : y + len(disc), x : x + len(disc)] |= disc
