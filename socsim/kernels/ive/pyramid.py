"""A pyramid for the tracker. The SDK has no such operator: its users chain Filter and DMA, as this does."""

from __future__ import annotations

from typing import Annotated

from pydantic import Field

from socsim.data.shapes import Array, Shape
from socsim.kernels.declaration import Call, Pass, image, pyramid
from socsim.kernels.ive.declare import check_multiple, check_picture, operator
from socsim.kernels.ive.filters import Norm, filter_plane
from socsim.kernels.ive.window import GAUSSIAN, Mask


def _shape(call: Call) -> Shape:
    src, levels = call.inputs[0], call.params["levels"] or call.stated().levels or 3
    check_multiple(src, 1 << (levels - 1), f"{levels} levels")
    shape = Shape.pyramid(src.width, src.height, levels)
    for level in range(levels - 1):
        check_picture("ive.filter", shape.level(level))
    return shape


def _work(call: Call) -> list[Pass]:
    shape = call.outputs[0]
    passes = [Pass({"pixel": shape.pixels}, shape.pixels, shape.pixels, "dma")]
    for level in range((shape.levels or 1) - 1):
        pixels = shape.level(level).pixels
        passes.append(Pass({"pixel": pixels}, pixels, pixels, "filter"))
        kept_rows = {"pixel": pixels // 2, "interval_pixel": pixels // 2}
        passes.append(Pass(kept_rows, pixels // 2, pixels // 4, "dma"))
    return passes


@operator("ive.pyramid", [image("src", "U8")], [pyramid("dst")], _shape, "bit-exact", work=_work)
def build_pyramid(
    src: Array,
    *,
    call: Call,
    levels: Annotated[int, Field(ge=1, le=4)] | None = None,
    mask: Mask = GAUSSIAN,
    norm: Norm = 8,
) -> list[Array]:
    """Build the tracker's pyramid (3 levels by default), with a Filter task and a decimating DMA task for each."""
    built = [src.copy()]
    while len(built) < (call.outputs[0].levels or 1):
        built.append(filter_plane(built[-1], mask, norm)[::2, ::2].copy())
    return built
