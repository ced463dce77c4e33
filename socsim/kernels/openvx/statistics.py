"""Statistics of a picture. Pixels outside its valid region are ignored."""

from __future__ import annotations

import math
from typing import Annotated

import numpy as np
from pydantic import Field

from socsim.data.shapes import Array, Shape
from socsim.errors import VerifyError
from socsim.kernels.declaration import Call, image, tensor
from socsim.kernels.openvx.levels import table_lookup
from socsim.kernels.openvx.rules import (
    Count,
    Level,
    capacity,
    check_region,
    chosen,
    format_work,
    region,
    valid_part,
)
from socsim.kernels.openvx.windows import strips
from socsim.kernels.registry import kernel

_Span = Annotated[int, Field(ge=1, le=65536)]


def _counts(pixels: Array) -> Array:
    counts = np.zeros(256, np.int64)
    for rows in strips(*pixels.shape):
        counts += np.bincount(pixels[rows].ravel(), minlength=256)
    return counts


def _histogram_shape(call: Call) -> Shape:
    check_region(call.inputs[0])
    span = call.params["range"]
    bins = chosen(call, "bins", call.stated().width, span)
    if bins > span:
        raise VerifyError(f"{bins} bins are more than the range of {span} levels", f"Use at most {span}")
    return Shape.tensor((bins,), "U32")


def _check_levels(call: Call) -> None:
    if call.params["offset"] + call.params["range"] > 256:
        raise VerifyError("its offset and range reach past level 255", "Make their sum 256 at most")


@kernel(
    "histogram",
    inputs=[image("input", "U8")],
    outputs=[tensor("distribution", "U32")],
    shapes=_histogram_shape,
    rules={"levels": _check_levels},
    fidelity="bit-exact",
)
def histogram(
    source: Array, *, bins: _Span | None = None, offset: Level = 0, range: _Span = 256, call: Call
) -> Array:
    """Count the `range` levels from `offset` into equal bins, one for each level unless stated."""
    counts, bins = _counts(valid_part(source, call.inputs[0]))[offset : offset + range], call.outputs[0].width
    return np.bincount(np.arange(len(counts)) * bins // range, counts, bins).astype(np.uint32)


def _checked_input(call: Call) -> Shape:
    check_region(call.inputs[0])
    return call.inputs[0]


@kernel(
    "equalize_histogram",
    inputs=[image("input", "U8")],
    outputs=[image("output", "U8")],
    shapes=_checked_input,
    fidelity="bit-exact",
)
def equalize_histogram(source: Array, *, call: Call) -> Array:
    """Spread the levels so that their cumulative histogram is a straight line. A uniform picture is unchanged."""
    totals = _counts(valid_part(source, call.inputs[0])).cumsum()
    above_darkest = (totals - totals[totals > 0][0]).clip(0).astype(np.float32)
    if not above_darkest[-1]:
        return source.copy()
    return table_lookup(source, (above_darkest / above_darkest[-1] * 255 + 0.5).astype(np.uint8))


@kernel(
    "integral_image",
    inputs=[image("input", "U8")],
    outputs=[image("output", "U32")],
    shapes=lambda call: _checked_input(call).with_format("U32"),
    fidelity="bit-exact",
)
def integral_image(source: Array, *, call: Call) -> Array:
    """The sum of the pixels above and to the left of each, itself included, modulo 2**32."""
    out = np.zeros(source.shape, np.uint32)
    sums = valid_part(out, call.inputs[0])
    sums[...] = valid_part(source, call.inputs[0])
    # Adding whole rows is several times faster than numpy's cumsum down the columns.
    for row in range(1, len(sums)):
        sums[row] += sums[row - 1]
    np.cumsum(sums, axis=1, out=sums)
    return out


def _moments_shapes(call: Call) -> list[Shape]:
    check_region(call.inputs[0])
    return [Shape.tensor((), "F32")] * 2


@kernel(
    "mean_stddev",
    inputs=[image("input", "U8", "U1")],
    outputs=[tensor("mean", "F32"), tensor("stddev", "F32", optional=True)],
    shapes=_moments_shapes,
    fidelity="within tolerance",
)
def mean_stddev(source: Array, *, call: Call) -> tuple[Array, Array]:
    """The mean and the standard deviation of the pixels."""
    pixels = valid_part(source, call.inputs[0])
    total = squares = 0
    for rows in strips(*pixels.shape):
        part = pixels[rows].astype(np.uint32)
        total += int(part.sum(axis=0, dtype=np.uint32).sum())
        squares += int((part * part).sum(axis=0, dtype=np.uint32).sum())
    deviation = math.sqrt(squares * pixels.size - total * total) / pixels.size
    return np.array(total / pixels.size, np.float32), np.array(deviation, np.float32)


def _extremes_shapes(call: Call) -> list[Shape]:
    level, count = Shape.tensor((), _checked_input(call).format or "U8"), Shape.tensor((), "U32")
    return [
        level,
        level,
        *(Shape.tensor((capacity(call, index), 2), "U32") for index in (2, 3)),
        count,
        count,
    ]


@kernel(
    "minmaxloc",
    inputs=[image("input", "U8", "S16")],
    outputs=[
        *(tensor(name, "U8", "S16") for name in ("min", "max")),
        *(tensor(name, "U32", optional=True) for name in ("min_loc", "max_loc", "min_count", "max_count")),
    ],
    shapes=_extremes_shapes,
    fidelity="bit-exact",
    work=format_work,
)
def minmaxloc(source: Array, *, capacity: Count | None = None, call: Call) -> tuple[Array, ...]:
    """The lowest and highest levels, where they occur as rows of (x, y), and how often."""
    pixels, (left, top, _, _) = valid_part(source, call.inputs[0]), region(call.inputs[0])
    levels, places, counts = [np.array(pixels.min()), np.array(pixels.max())], [], []
    for level, shape in zip(levels, call.outputs[2:], strict=False):
        at = np.flatnonzero(pixels == level)
        y, x = np.divmod(at[: shape.height], pixels.shape[1])
        places.append(np.column_stack([x + left, y + top]).astype(np.uint32))
        counts.append(np.array(len(at), np.uint32))
    return *levels, *places, *counts
