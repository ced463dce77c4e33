"""Running sums. OpenVX updates the accumulator in place. Here the old one is an input, and the new one the output."""

from __future__ import annotations

from typing import Annotated, Any

import numpy as np
from pydantic import Field

from socsim.data.shapes import Array
from socsim.kernels.declaration import image
from socsim.kernels.openvx.arithmetic import weighted_average
from socsim.kernels.openvx.rules import Share, overlap
from socsim.kernels.openvx.windows import by_strips, saturated
from socsim.kernels.registry import kernel


def _declaration(format: str) -> dict[str, Any]:
    return {
        "inputs": [image("input", "U8"), image("accumulator", format)],
        "outputs": [image("updated", format)],
        "shapes": lambda call: overlap(call.inputs).with_format(format),
        "fidelity": "bit-exact",
    }


@kernel("accumulate", **_declaration("S16"))
def accumulate(source: Array, total: Array) -> Array:
    """Add a picture to an accumulator, saturating."""
    return by_strips(
        lambda new, old: saturated(old.astype(np.int32) + new, np.int16), np.int16, source, total
    )


@kernel("accumulate_square", **_declaration("S16"))
def accumulate_square(source: Array, total: Array, *, shift: Annotated[int, Field(ge=0, le=15)] = 0) -> Array:
    """Add a picture's square, shifted right, to an accumulator, saturating."""

    def updated(new: Array, old: Array) -> Array:
        return saturated(old + (np.square(new, dtype=np.uint16) >> shift), np.int16)

    return by_strips(updated, np.int16, source, total)


@kernel("accumulate_weighted", **_declaration("U8"))
def accumulate_weighted(source: Array, average: Array, *, alpha: Share) -> Array:
    """Move a running average towards a picture by the share `alpha`."""
    return weighted_average(source, average, alpha=alpha)
