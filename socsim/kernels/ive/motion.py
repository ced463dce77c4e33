"""The background update of the SDK's motion detector. It is library code, not an operator of the engine."""

from __future__ import annotations

from socsim.data.shapes import Array, Shape
from socsim.errors import VerifyError
from socsim.kernels.declaration import Call, Pass, image, tensor
from socsim.kernels.ive.arithmetic import PAIR, add, check_weights
from socsim.kernels.ive.declare import PositiveU16, operator, sized_as
from socsim.kernels.ive.statistics import BLOCKS, SadMode


def _shape(call: Call) -> Shape:
    if (call.inputs[2].dims or ())[1:] != (5,):
        raise VerifyError(f"the regions are {call.inputs[2]}", "Give the regions of an 'ive.ccl'")
    return sized_as(call)


def _work(call: Call) -> list[Pass]:
    """It is one Add task. The library's copy of each region depends on the picture, and is not counted."""
    pixels = call.inputs[0].pixels
    return [Pass({"pixel": pixels}, 2 * pixels, pixels, "add")]


@operator(
    "ive.md_background",
    [*PAIR, tensor("regions", "U32")],
    [image("dst")],
    _shape,
    "within tolerance",
    work=_work,
    rules={"weights": check_weights},
)
def md_background(
    src1: Array,
    src2: Array,
    regions: Array,
    *,
    x: PositiveU16 = 32768,
    y: PositiveU16 | None = None,
    sad_mode: SadMode = "mb_4x4",
) -> Array:
    """Blend a picture into a background with an Add task, except inside the bounding box of each moving region."""
    blended, block = add(src1, src2, x=x, y=y), BLOCKS[sad_mode]
    for _, left, right, top, bottom in regions[regions[:, 0] > 0].tolist():
        box = slice(top * block, (bottom + 1) * block), slice(left * block, (right + 1) * block)
        blended[box] = src2[box]
    return blended
