"""The parameter types and output rules that TI's kernels share."""

from __future__ import annotations

from typing import Annotated

import numpy as np
from pydantic import BaseModel, ConfigDict, Field

from socsim.data.shapes import Array, Shape
from socsim.errors import VerifyError
from socsim.kernels.declaration import Call

# The accelerators' offset registers hold 13 bits.
Offset = Annotated[int, Field(ge=0, le=8191)]
Point = tuple[Offset, Offset]  # x, y


class Settings(BaseModel):
    """A parameter that is a mapping."""

    model_config = ConfigDict(extra="forbid", frozen=True, defer_build=True)


def output_image(call: Call, index: int, like: Shape, size: tuple[int, int] | None = None) -> Shape:
    """Return an output's shape. Its size and format come from the parameters, or its declaration, or `like`."""
    stated = call.stated(index)
    sized = stated if stated.dims and stated.kind in ("image", "pyramid") else like
    format = call.params.get("out_format") or (stated.kind != "opaque" and stated.format) or like.format
    width, height = size or (sized.width, sized.height)
    return Shape.image(width, height, format or "U8")


def record_shape(stated: Shape, usual: Shape, min_bytes: int = 0) -> Shape:
    """Return the shape of a histogram or of statistics. It may be declared as any large enough opaque object."""
    if stated.kind != "opaque" or stated.dims is None:
        return usual
    if stated.size_bytes < (needed := min_bytes or usual.size_bytes):
        raise VerifyError(f"{stated} cannot hold this output", f"Declare at least {needed} bytes")
    return stated


def fill_record(values: Array, shape: Shape) -> Array:
    """Store `values` in an output whose shape came from `record_shape`."""
    if shape.kind != "opaque":
        return values
    return np.pad(values.ravel().view(np.uint8), (0, shape.size_bytes - values.nbytes))
