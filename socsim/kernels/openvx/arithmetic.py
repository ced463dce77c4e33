"""Arithmetic between two pictures, pixel by pixel."""

from __future__ import annotations

from collections.abc import Callable
from typing import Annotated, Any, Literal

import numpy as np
from pydantic import Field

from socsim.data.shapes import Array, Shape
from socsim.errors import VerifyError
from socsim.kernels.declaration import Call, image
from socsim.kernels.openvx.rules import Share, format_work, input_work, like_inputs, out_format, overlap
from socsim.kernels.openvx.windows import by_strips, saturated
from socsim.kernels.registry import kernel

Policy = Literal["wrap", "saturate"]
Depth = Literal["U8", "S16"]

_PORTS: dict[str, Any] = {
    "inputs": [image("in1", "U8", "S16"), image("in2", "U8", "S16")],
    "outputs": [image("output", "U8", "S16")],
}


def _widened_shape(call: Call) -> Shape:
    format = out_format(call, "S16")
    if format == "U8" and any(shape.format != "U8" for shape in call.inputs):
        raise VerifyError(
            "the output can be U8 only if both inputs are", "Make it S16, then use 'convertdepth'"
        )
    return overlap(call.inputs).with_format(format)


def _formats(sign: str) -> Callable[[Call], str]:
    def variant(call: Call) -> str:
        formats = [shape.format or "" for shape in call.inputs]
        operands = formats if sign == "-" else sorted(formats, reverse=True)
        return f"{sign.join(operands)}={call.outputs[0].format}"

    return variant


def _sum(operation: np.ufunc, first: Array, second: Array, policy: Policy, out: Shape) -> Array:
    if policy == "wrap" or (first.dtype == second.dtype != out.dtype):  # two U8 cannot overflow an S16
        return operation(first, second, dtype=out.dtype)
    if out.format == "S16":
        return by_strips(
            lambda a, b: saturated(operation(a, b, dtype=np.int32), np.int16), np.int16, first, second
        )
    # Clamp the second operand so that the result cannot overflow. The work then stays in 8 bits.
    return by_strips(
        lambda a, b: operation(a, np.minimum(b, ~a if operation is np.add else a)), np.uint8, first, second
    )


@kernel("add", **_PORTS, shapes=_widened_shape, fidelity="bit-exact", work=input_work(_formats("+")))
def add(
    first: Array, second: Array, *, policy: Policy = "saturate", out_format: Depth | None = None, call: Call
) -> Array:
    """Add two pictures. The output is S16 unless stated."""
    return _sum(np.add, first, second, policy, call.outputs[0])


@kernel("subtract", **_PORTS, shapes=_widened_shape, fidelity="bit-exact", work=input_work(_formats("-")))
def subtract(
    first: Array, second: Array, *, policy: Policy = "saturate", out_format: Depth | None = None, call: Call
) -> Array:
    """Subtract the second picture from the first. The output is S16 unless stated."""
    return _sum(np.subtract, first, second, policy, call.outputs[0])


@kernel(
    "multiply", **_PORTS, shapes=_widened_shape, fidelity="within tolerance", work=input_work(_formats("*"))
)
def multiply(
    first: Array,
    second: Array,
    *,
    scale: Annotated[float, Field(ge=0, le=65536)] = 1.0,
    policy: Policy = "saturate",
    rounding: Literal["to_zero", "nearest_even"] = "to_zero",
    out_format: Depth | None = None,
    call: Call,
) -> Array:
    """Multiply two pictures and a scale. The output is S16 unless stated.

    `to_zero` is bit-exact. `nearest_even` follows the specification, where the Khronos sample truncates.
    """
    dtype = call.outputs[0].dtype

    def product(a: Array, b: Array) -> Array:
        value = np.multiply(a, b, dtype=np.uint16 if a.dtype == b.dtype == np.uint8 else np.int32)
        if scale != 1:
            value = value * float(np.float32(scale))
            value = np.rint(value) if rounding == "nearest_even" else value
        return saturated(value, dtype) if policy == "saturate" else value.astype(np.int64)

    return by_strips(product, dtype, first, second)


@kernel("absdiff", **_PORTS, shapes=like_inputs, fidelity="bit-exact", work=format_work)
def absdiff(first: Array, second: Array) -> Array:
    """The absolute difference of two pictures, saturated."""

    def distance(a: Array, b: Array) -> Array:
        gap = np.maximum(a, b) - np.minimum(a, b)
        return gap if gap.dtype == np.uint8 else saturated(gap.view(np.uint16), np.int16)

    return by_strips(distance, first.dtype, first, second)


@kernel("min", **_PORTS, shapes=like_inputs, fidelity="bit-exact", work=format_work)
def minimum(first: Array, second: Array) -> Array:
    """The smaller of two pictures at each pixel."""
    return np.minimum(first, second)


@kernel("max", **_PORTS, shapes=like_inputs, fidelity="bit-exact", work=format_work)
def maximum(first: Array, second: Array) -> Array:
    """The larger of two pictures at each pixel."""
    return np.maximum(first, second)


@kernel(
    "weighted_average",
    inputs=[image("in1", "U8"), image("in2", "U8")],
    outputs=[image("output", "U8")],
    shapes=like_inputs,
    fidelity="bit-exact",
)
def weighted_average(first: Array, second: Array, *, alpha: Share) -> Array:
    """`alpha` times the first picture plus (1 - `alpha`) times the second, truncated."""
    share = np.float32(alpha)
    return by_strips(lambda a, b: a * share + b * (1 - share), np.uint8, first, second)
