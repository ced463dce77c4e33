"""Capture and display. They compute nothing: the runtime paces them, and gives the camera its pictures."""

from __future__ import annotations

from typing import Annotated

from pydantic import Field

from socsim.data.shapes import Shape, Value
from socsim.errors import InputError, VerifyError
from socsim.kernels.declaration import Call, Pass, Port
from socsim.kernels.registry import kernel


def _as_declared(call: Call) -> tuple[Shape, ...]:
    if not call.declared:
        raise InputError("a camera has nothing to compute", "Use it as a node in a workload")
    if not all(shape.dims is not None for shape in call.declared):
        raise VerifyError(
            "a camera's output cannot be inferred", "Declare it, as in {image: 1920x1080, format: U16}"
        )
    return tuple(shape.with_format(shape.format or "U8") for shape in call.declared)


def _set_up_only(call: Call) -> list[Pass]:
    """Their DDR traffic is continuous, so it is not part of the node's execution."""
    return [Pass({}, 0, 0)]


@kernel(
    "capture",
    inputs=[],
    outputs=[Port("frames", repeats=True)],
    shapes=_as_declared,
    fidelity="same job",
    family="devices",
    work=_set_up_only,
)
def capture(
    *,
    call: Call,
    channels: Annotated[int, Field(ge=1)] | None = None,
    bits: Annotated[int, Field(ge=1, le=64)] | None = None,
    lanes: Annotated[int, Field(ge=1, le=8)] | None = None,
) -> tuple[Value, ...]:
    """A camera, or one for each item of an object array. It drops a frame when it holds no empty buffer.

    `bits` is the size of a pixel on the CSI-2 link: by default that of the format, and 12 for U16.
    `lanes` is for a camera that is wired with fewer than its port has.
    """
    return tuple(shape.zeros() for shape in call.outputs)


@kernel(
    "display",
    inputs=[Port("picture")],
    outputs=[],
    shapes=lambda call: (),
    fidelity="same job",
    family="devices",
    work=_set_up_only,
)
def display(picture: Value, *, refresh_hz: Annotated[float, Field(ge=0.1, le=10_000)] = 60) -> tuple[()]:
    """Show a picture from the next vertical sync, and hold its buffer until another replaces it."""
    return ()
