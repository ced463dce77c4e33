"""Foreground confirmed by gradients. The SDK documents the parameters; the rule is socsim's own."""

from __future__ import annotations

from typing import Annotated, Literal

import numpy as np
from pydantic import Field

from socsim.data.shapes import Array, Shape
from socsim.kernels.declaration import Call, Port, image
from socsim.kernels.ive.declare import check_input, operator, sized_as
from socsim.kernels.ive.gradients import packed_gradient


def _shape(call: Call) -> Shape:
    for index, name in ((1, "cur_grad"), (2, "bg_grad")):
        check_input(call, index, name, packed_gradient(call.inputs[0], call.inputs[index]))
    return sized_as(call)


@operator(
    "ive.grad_fg",
    [
        image("bg_diff_fg", "S8"),
        *(Port(name, None, ("S8C2_PACKAGE", "S8")) for name in ("cur_grad", "bg_grad")),
    ],
    [image("grad_fg")],
    _shape,
    "same job",
)
def grad_fg(
    bg_diff_fg: Array,
    cur_grad: Array,
    bg_grad: Array,
    *,
    mode: Literal["use_cur_grad", "find_min_grad"] = "use_cur_grad",
    edw_factor: Annotated[int, Field(ge=500, le=2000)] = 1000,
    crl_coef_thr: Annotated[int, Field(ge=50, le=100)] = 80,
    mag_crl_thr: Annotated[int, Field(ge=0, le=20)] = 4,
    min_mag_diff: Annotated[int, Field(ge=2, le=8)] = 2,
    noise_val: Annotated[int, Field(ge=1, le=8)] = 1,
    edw_dark: bool = True,
) -> Array:
    """Mark (255) the foreground pixels whose gradients differ from the background's. This removes shadows."""
    current, background = cur_grad.astype(np.int64), bg_grad.astype(np.int64)
    cur_mag, bg_mag = np.abs(current).sum(axis=-1), np.abs(background).sum(axis=-1)
    strength = cur_mag
    if mode == "find_min_grad":
        strength = np.minimum(cur_mag, np.abs(current - background).sum(axis=-1))
    lengths = np.sqrt((current**2).sum(axis=-1) * (background**2).sum(axis=-1))
    turned = 100 * (current * background).sum(axis=-1) < crl_coef_thr * lengths
    # A weak gradient's direction is mostly noise, so there only a rise in magnitude counts.
    differs = np.where(np.minimum(cur_mag, bg_mag) > mag_crl_thr, turned, cur_mag - bg_mag >= min_mag_diff)
    foreground = bg_diff_fg != 0 if edw_dark else bg_diff_fg > 0
    return (foreground & differs & (strength * edw_factor > 1000 * noise_val)) * np.uint8(255)
