"""The noise filter: a 5x5 convolution, or a bilateral filter."""

from __future__ import annotations

from typing import Annotated, Literal

import numpy as np
from pydantic import Field

from socsim.data.shapes import Array, Shape
from socsim.data.units import FormatName
from socsim.errors import VerifyError
from socsim.kernels.declaration import Call, image
from socsim.kernels.registry import kernel
from socsim.kernels.vpac import work
from socsim.kernels.vpac.arguments import output_image
from socsim.kernels.vpac.planes import GREY, quantize
from socsim.kernels.vpac.resample import GAUSSIAN, window

RADIUS = 2
Sigma = Annotated[float, Field(ge=0.01)]


def _shape(call: Call) -> Shape:
    source, weights = call.inputs[0], call.params["weights"]
    if weights is not None:
        if call.params["mode"] != "generic":
            raise VerifyError("the bilateral filter takes no 'weights'", "Remove them, or use mode: generic")
        if len(weights) not in (1, 3, 5) or {len(row) for row in weights} not in ({1}, {3}, {5}):
            raise VerifyError(
                "the noise filter cannot hold these weights", "Give 1, 3 or 5 rows of 1, 3 or 5"
            )
    return output_image(call, 0, source, (source.width, source.height))


@kernel(
    "vpac.nf",
    inputs=[image("input", *GREY)],
    outputs=[image("output", *GREY)],
    shapes=_shape,
    fidelity="same job",
    work=work.nf,
)
def noise_filter(
    plane: Array,
    *,
    mode: Literal["generic", "bilateral"] = "generic",
    weights: list[list[Annotated[int, Field(ge=-256, le=255)]]] | None = None,
    shift: Annotated[int, Field(ge=0, le=15)] = 8,
    offset: Annotated[int, Field(ge=0, le=4095)] = 0,
    sigma_space: Sigma = 1.5,
    sigma_range: Sigma = 20.0,
    out_format: FormatName | None = None,
    call: Call,
) -> Array:
    """Filter a grey image over a 5x5 window, with fixed weights or bilaterally.

    `generic` correlates with `weights` (a Gaussian by default) and divides by 2^`shift`.
    `bilateral` weighs each neighbour by its distance (`sigma_space`, pixels) and by its difference from
    the centre (`sigma_range`, input levels). `offset` is added last, in input levels.
    """
    if mode == "bilateral":
        filtered = _bilateral(plane, sigma_space, sigma_range)
    else:
        taps = np.array(weights) if weights else 256 * np.outer(GAUSSIAN, GAUSSIAN)
        taps = np.pad(taps, [(RADIUS - side // 2,) * 2 for side in taps.shape]).astype(np.int32)
        views = window(plane.astype(np.int32), RADIUS)
        filtered = np.asarray(sum(view * tap for view, tap in zip(views, taps.flat, strict=True))) / 2**shift
    return quantize(filtered + offset, plane, call.outputs[0])


def _bilateral(plane: Array, sigma_space: float, sigma_range: float) -> Array:
    centre = plane.astype(np.float32)
    distances = (np.mgrid[-RADIUS : RADIUS + 1, -RADIUS : RADIUS + 1] ** 2).sum(axis=0)
    total, weights = np.zeros_like(centre), np.zeros_like(centre)
    for view, squared in zip(window(centre, RADIUS), distances.ravel().tolist(), strict=True):
        weight = np.exp(-0.5 * (((view - centre) / sigma_range) ** 2 + squared / sigma_space / sigma_space))
        total += weight * view
        weights += weight
    return total / weights
