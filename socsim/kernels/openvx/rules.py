"""What the OpenVX shape rules share: matching inputs, declared outputs, valid regions and work."""

from __future__ import annotations

from collections.abc import Callable, Sequence
from typing import Annotated, Any

from pydantic import Field

from socsim.data.shapes import Array, Rect, Shape
from socsim.errors import VerifyError
from socsim.kernels.declaration import Call, Pass, one_pass

Level = Annotated[int, Field(ge=0, le=255)]
Side = Annotated[int, Field(ge=1, le=16384)]
Count = Annotated[int, Field(ge=1)]
Share = Annotated[float, Field(ge=0, le=1)]

DEFAULT_CAPACITY = 10_000


def region(shape: Shape) -> Rect:
    return shape.valid or Rect(0, 0, shape.width, shape.height)


def with_region(shape: Shape, left: int, top: int, right: int, bottom: int) -> Shape:
    """Return `shape` with a valid region. The region is clipped to the picture, and may be empty."""
    left, top = min(max(left, 0), shape.width), min(max(top, 0), shape.height)
    valid = Rect(left, top, max(left, min(right, shape.width)), max(top, min(bottom, shape.height)))
    return shape.with_valid(None if valid == (0, 0, shape.width, shape.height) else valid)


def shrunk(shape: Shape, reach: Rect | int, border: str = "undefined") -> Shape:
    """Shrink the valid region for a filter that reads `reach` pixels to the left, top, right and bottom."""
    reach = Rect(*[reach] * 4) if isinstance(reach, int) else reach
    left, top, right, bottom = region(shape)
    # A defined border extends the picture, but cannot repair pixels that were invalid already.
    lost = border == "undefined"
    return with_region(
        shape,
        left + reach.left * (lost or left > 0),
        top + reach.top * (lost or top > 0),
        right - reach.right * (lost or right < shape.width),
        bottom - reach.bottom * (lost or bottom < shape.height),
    )


def resized(shape: Shape, width: int, height: int) -> Shape:
    """Return `shape` at another size. A pixel is valid if the whole area that it covers was valid."""
    left, top, right, bottom = region(shape)
    return with_region(
        Shape.image(width, height, shape.format or "U8"),
        -(-left * width // shape.width),
        -(-top * height // shape.height),
        right * width // shape.width,
        bottom * height // shape.height,
    )


def overlap(shapes: Sequence[Shape]) -> Shape:
    """Check that the images have one size. Return the first, with the intersection of their valid regions."""
    first = shapes[0]
    for other in shapes[1:]:
        if other.dims != first.dims:
            raise VerifyError(f"the inputs differ in size: {first} and {other}", "Scale one to match")
    lefts, tops, rights, bottoms = zip(*map(region, shapes), strict=True)
    return with_region(first, max(lefts), max(tops), min(rights), min(bottoms))


def like_inputs(call: Call) -> Shape:
    """The shape rule of a kernel whose inputs and output all have one size and one format."""
    first = call.inputs[0]
    for other in call.inputs[1:]:
        if other.format != first.format:
            cause = f"the inputs differ in format: {first} and {other}"
            raise VerifyError(cause, "Convert one with 'convertdepth'")
    return overlap(call.inputs)


def windowed(radius: int) -> Callable[[Call], Shape]:
    """Return the shape rule of a filter with a square window and a `border` parameter."""
    return lambda call: shrunk(call.inputs[0], radius, call.params["border"])


def chosen(call: Call, name: str, declared: Any, default: Any = None) -> Any:
    """Return a property of an output: the parameter `name`, or else the declared value, or else the default."""
    for value in (call.params[name], declared or None, default):
        if value is not None:
            return value
    raise VerifyError(f"the parameter '{name}' is missing", "Add it, or declare the output in full")


def out_format(call: Call, default: str | None = None) -> str:
    return chosen(call, "out_format", call.stated().format, default)


def capacity(call: Call, index: int) -> int:
    """Return how many points an output list holds. Outside a graph nothing is allocated, so there is no limit."""
    declared = (call.stated(index).dims or (0,))[0]
    return chosen(call, "capacity", declared, DEFAULT_CAPACITY if call.declared else call.inputs[0].pixels)


def check_region(shape: Shape) -> None:
    left, top, right, bottom = region(shape)
    if left == right or top == bottom:
        raise VerifyError(
            f"the input, {shape}, has no valid pixel",
            "Give the nodes before this one 'border: replicate', or use a larger picture",
        )


def valid_part(pixels: Array, shape: Shape) -> Array:
    left, top, right, bottom = region(shape)
    return pixels[top:bottom, left:right]


def input_work(variant: Callable[[Call], str]) -> Callable[[Call], list[Pass]]:
    """One pass over the first input's pixels."""
    return lambda call: one_pass(call, variant(call))


def format_work(call: Call) -> list[Pass]:
    """One pass, priced by the first input's format."""
    return one_pass(call, call.inputs[0].format or "")


def resampling_work(call: Call) -> list[Pass]:
    """One pass over the output's pixels, priced by the interpolation."""
    return one_pass(call, call.params["interpolation"], pixel=call.outputs[0].pixels)
