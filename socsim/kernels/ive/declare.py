"""What the IVE's operators share in their declarations: parameter types, size checks and refusals."""

from __future__ import annotations

from collections.abc import Callable, Mapping, Sequence
from itertools import pairwise
from typing import Annotated, Any

from pydantic import Field

from socsim.data.shapes import Shape
from socsim.errors import VerifyError
from socsim.kernels.declaration import Call, Fidelity, Port
from socsim.kernels.ive.limits import PICTURE_SIZES
from socsim.kernels.registry import Function, kernel

U8 = Annotated[int, Field(ge=0, le=255)]
S8 = Annotated[int, Field(ge=-128, le=127)]
U16 = Annotated[int, Field(ge=0, le=65535)]
S16 = Annotated[int, Field(ge=-32768, le=32767)]
U32 = Annotated[int, Field(ge=0, le=0xFFFFFFFF)]
PositiveU8 = Annotated[int, Field(ge=1, le=255)]
PositiveU16 = Annotated[int, Field(ge=1, le=65535)]

ShapeRule = Callable[[Call], Shape | Sequence[Shape]]
BoardRule = Callable[[Call], None]

# The engine knows only that a picture has three channels: it takes the first as blue, whatever the name.
PACKED_COLOUR = ("BGR", "RGB")
PLANAR_COLOUR = ("U8C3_PLANAR", "YUV4")
# The engine has YUV420SP, which is NV21, and YUV422SP. The others hold the same samples in another order.
YUV_FORMATS = ("NV12", "NV21", "YUV422SP", "YUYV", "UYVY")


def operator(
    name: str,
    inputs: Sequence[Port],
    outputs: Sequence[Port],
    shapes: ShapeRule,
    fidelity: Fidelity,
    *,
    same_size: bool = True,
    even_sides: bool = True,
    rules: Mapping[str, BoardRule] | None = None,
    **more: Any,
) -> Callable[[Function], Function]:
    """Declare a kernel whose input pictures must be within its limits, and all of one size if `same_size`."""

    def checked_shapes(call: Call) -> Shape | Sequence[Shape]:
        pictures = [shape for shape in call.inputs if shape.kind in ("image", "pyramid")]
        for shape in pictures:
            check_picture(name, shape)
            if same_size and shape.dims != pictures[0].dims:
                raise VerifyError(f"'{name}' was given {pictures[0]} and {shape}", "Make them one size")
        return shapes(call)

    board_rules = dict(rules or {})
    if even_sides:
        board_rules["even_sides"] = _check_even_sides
    return kernel(
        name,
        inputs=inputs,
        outputs=outputs,
        shapes=checked_shapes,
        fidelity=fidelity,
        refusal="HI_ERR_IVE_ILLEGAL_PARAM",
        rules=board_rules,
        **more,
    )


def _check_even_sides(call: Call) -> None:
    for verb, shapes in (("reads", call.inputs), ("writes", call.outputs)):
        for shape in shapes:
            if shape.kind == "image" and (shape.width % 2 or shape.height % 2):
                raise VerifyError(
                    f"it {verb} a {shape}, and the IVE's pictures have even sides",
                    "Crop or pad the picture that the chain starts from",
                )


def not_equal(lower: str, upper: str) -> BoardRule:
    """Return a rule that refuses equal values for two parameters, as the driver does."""

    def check(call: Call) -> None:
        if call.params[lower] is not None and call.params[lower] == call.params[upper]:
            raise VerifyError(
                f"{lower} and {upper} are both {call.params[lower]}", f"Make {upper} the greater"
            )

    return check


def check_picture(name: str, shape: Shape) -> None:
    low, high = PICTURE_SIZES[name]
    if not (low[0] <= shape.width <= high[0] and low[1] <= shape.height <= high[1]):
        raise VerifyError(
            f"'{name}' cannot take {shape}",
            f"Scale, crop or pad it to between {low[0]}x{low[1]} and {high[0]}x{high[1]}",
        )


def check_range(what: str, value: int, low: int, high: int, when: str = "") -> None:
    if not low <= value <= high:
        raise VerifyError(f"{what} is {value}", f"It must be from {low} to {high} {when}".strip())


def check_order(call: Call, *names: str) -> None:
    """Check that each of the named parameters is at most the next one."""
    for lower, upper in pairwise(names):
        if call.params[lower] > call.params[upper]:
            cause = f"{lower} ({call.params[lower]}) is above {upper} ({call.params[upper]})"
            raise VerifyError(cause, f"Lower {lower}, or raise {upper}")


def check_input(call: Call, index: int, name: str, wanted: Shape) -> None:
    """Refuse an input that is given, but is not `wanted`."""
    if index < len(call.inputs) and call.inputs[index] != wanted:
        raise VerifyError(f"input '{name}' is {call.inputs[index]}", f"It must be: {wanted}")


def check_multiple(shape: Shape, step: int, why: str) -> None:
    if shape.width % step or shape.height % step:
        raise VerifyError(f"{shape} does not suit {why}", f"Make its width and height multiples of {step}")


def sized_as(call: Call, format: str = "U8") -> Shape:
    """An image the size of the first input."""
    return Shape.image(call.inputs[0].width, call.inputs[0].height, format)
