"""Logic on the bits of U8 and U1 pictures."""

from __future__ import annotations

from typing import Any

from socsim.data.shapes import Array
from socsim.kernels.declaration import image
from socsim.kernels.openvx.rules import like_inputs
from socsim.kernels.registry import kernel


def _declaration(*names: str) -> dict[str, Any]:
    inputs, outputs = [image(name, "U8", "U1") for name in names], [image("output", "U8", "U1")]
    return {"inputs": inputs, "outputs": outputs, "shapes": like_inputs, "fidelity": "bit-exact"}


@kernel("and", **_declaration("in1", "in2"))
def bitwise_and(first: Array, second: Array) -> Array:
    """The bitwise AND of two pictures."""
    return first & second


@kernel("or", **_declaration("in1", "in2"))
def bitwise_or(first: Array, second: Array) -> Array:
    """The bitwise OR of two pictures."""
    return first | second


@kernel("xor", **_declaration("in1", "in2"))
def bitwise_xor(first: Array, second: Array) -> Array:
    """The bitwise exclusive OR of two pictures."""
    return first ^ second


@kernel("not", **_declaration("input"))
def bitwise_not(source: Array) -> Array:
    """Invert every bit."""
    return ~source
