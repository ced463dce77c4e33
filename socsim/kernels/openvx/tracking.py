"""Sparse optical flow, after Bouguet's pyramidal Lucas-Kanade tracker (2000). All points are iterated together."""

from __future__ import annotations

from typing import Annotated, Literal

import numpy as np
from pydantic import Field

from socsim.data.shapes import Array, Shape
from socsim.errors import InputError, VerifyError
from socsim.kernels.declaration import Call, pyramid, tensor
from socsim.kernels.openvx.rules import input_work, overlap, region, resized
from socsim.kernels.openvx.windows import strips
from socsim.kernels.registry import kernel

_MAX_ITERATIONS = 1000  # ends a search by `epsilon` that never converges
# A window with less texture is not tracked. It is the Khronos sample's value, in squared levels per pixel.
_MIN_EIGENVALUE = 0.1024
_OSCILLATION_PX = 0.01  # if two steps cancel to within this, the answer lies between them


def _tracked_shape(call: Call) -> Shape:
    old, new, points, *estimates = call.inputs
    if old != new:
        raise VerifyError(
            f"the pyramids differ: {old} and {new}", "Build both with the same size, levels and scale"
        )
    for shape in (points, *estimates):
        if len(shape.dims or ()) != 2 or shape.width != 4:
            raise VerifyError(f"the points are a {shape}", "Give rows of (x, y, strength, tracking status)")
    if call.params["use_initial_estimate"] and not estimates:
        raise VerifyError("'use_initial_estimate' is on, without estimates", "Give them as the fourth input")
    return points.with_format("F32")


@kernel(
    "optical_flow_pyr_lk",
    inputs=[
        pyramid("old_images", "U8"),
        pyramid("new_images", "U8"),
        tensor("old_points", "F32", "F64"),
        tensor("estimates", "F32", "F64", optional=True),
    ],
    outputs=[tensor("new_points", "F32")],
    shapes=_tracked_shape,
    fidelity="within tolerance",
    work=input_work(lambda call: "{0}x{0}".format(call.params["window_dimension"])),
)
def optical_flow_pyr_lk(
    old: list[Array],
    new: list[Array],
    points: Array,
    estimates: Array | None = None,
    *,
    termination: Literal["iterations", "epsilon", "both"] = "both",
    epsilon: Annotated[float, Field(ge=0)] = 0.01,
    num_iterations: Annotated[int, Field(ge=1, le=_MAX_ITERATIONS)] = 20,
    use_initial_estimate: bool = False,
    window_dimension: Annotated[int, Field(ge=2, le=101)] = 9,
    call: Call,
) -> Array:
    """Track keypoints from one pyramid to the next, by Lucas-Kanade.

    Positions are whole pixels, as in OpenVX. A point whose window is flat or leaves the valid region
    gets the status 0, and a point that has that status is not tracked.
    """
    out = (estimates if use_initial_estimate and estimates is not None else points).astype(np.float32)
    if len(out) != len(points):
        raise InputError(f"there are {len(out)} estimates for {len(points)} points", "Give one for each")
    out[(points[:, 3] == 0) | ~np.isfinite(points[:, :2] + out[:, :2]).all(axis=1), 3] = 0
    live, both = np.flatnonzero(out[:, 3]), overlap(call.inputs[:2])
    steps = _MAX_ITERATIONS if termination == "epsilon" else num_iterations
    epsilon_px2 = -1.0 if termination == "iterations" else epsilon
    for batch in strips(len(live), window_dimension**2):
        which = live[batch]
        start, guess = points[which, :2].astype(np.float64), out[which, :2].astype(np.float64)
        for index in reversed(range(len(old))):
            scale, (height, width) = (both.scale or 0.5) ** index, old[index].shape
            level = _Level(old[index], new[index], resized(both, width, height), window_dimension)
            found, kept = level.track(start * scale, guess * scale, steps, epsilon_px2)
            guess = found / scale
        out[which, :2] = np.floor(guess + 0.5)
        out[which[~kept], 3] = 0
    return out


class _Level:
    """One level of both pyramids. A window is given by the (x, y) of its top left corner."""

    def __init__(self, old: Array, new: Array, shape: Shape, size: int) -> None:
        self.old, self.new, self.size = old, new, size
        left, top, right, bottom = region(shape)
        self.first, self.end = np.array([left, top]), np.array([right, bottom]) - size - 1

    def track(self, start: Array, guess: Array, steps: int, epsilon_px2: float) -> tuple[Array, Array]:
        """Return each point's new position, and whether it was tracked."""
        half = self.size // 2
        corners, kept = guess - half, self._fits(start - half)
        moving = np.flatnonzero(kept)
        around = self._windows(self.old, start[moving] - half, margin=1)
        template, gradient = around[:, 1:-1, 1:-1], _scharr(around)
        moments = np.einsum("inyx,jnyx->nij", gradient, gradient).astype(np.float64)
        kept[moving] = textured = np.linalg.eigvalsh(moments)[:, 0] >= _MIN_EIGENVALUE * self.size**2
        rows = np.flatnonzero(textured)  # of `moving`, `template` and `gradient`
        inverse, last = np.zeros_like(moments), np.full((len(moving), 2), np.inf)
        inverse[rows] = np.linalg.inv(moments[rows])
        for _ in range(steps):
            kept[moving[rows]] = inside = self._fits(corners[moving[rows]])
            if not len(rows := rows[inside]):
                break
            residual = template[rows] - self._windows(self.new, corners[moving[rows]])
            step = np.einsum(
                "nij,nj->ni", inverse[rows], np.einsum("inyx,nyx->ni", gradient[:, rows], residual)
            )
            small = np.square(step).sum(axis=1) <= epsilon_px2
            oscillates = ~small & (np.abs(step + last[rows]) < _OSCILLATION_PX).all(axis=1)
            corners[moving[rows]] += np.where(oscillates[:, None], step / 2, step)
            last[rows] = step
            rows = rows[~(small | oscillates)]
        return corners + half, kept

    def _fits(self, corners: Array) -> Array:
        return ((corners >= self.first) & (corners < self.end)).all(axis=1)

    def _windows(self, pixels: Array, corners: Array, margin: int = 0) -> Array:
        whole, span = np.floor(corners), np.arange(-margin, self.size + margin + 1)
        x, y = (np.maximum(whole[:, axis, None].astype(np.intp) + span, self.first[axis]) for axis in (0, 1))
        patch = pixels.take(y[:, :, None] * pixels.shape[1] + x[:, None, :]).astype(np.float32)
        across, down = (corners - whole).astype(np.float32).T[:, :, None, None]
        patch = patch[:, :-1] + down * (patch[:, 1:] - patch[:, :-1])
        return patch[:, :, :-1] + across * (patch[:, :, 1:] - patch[:, :, :-1])


def _scharr(around: Array) -> Array:
    """The x and y gradients inside each window, in levels per pixel."""
    x, y = around[:, :, 2:] - around[:, :, :-2], around[:, 2:] - around[:, :-2]
    x = 3 * (x[:, :-2] + x[:, 2:]) + 10 * x[:, 1:-1]
    y = 3 * (y[:, :, :-2] + y[:, :, 2:]) + 10 * y[:, :, 1:-1]
    return np.stack([x, y]) / 32
