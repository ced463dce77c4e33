"""Kernels that map each level to another: depth conversion, thresholds and look-up tables."""

from __future__ import annotations

from typing import Annotated, Literal

import numpy as np
from pydantic import Field

from socsim.data.shapes import Array, Shape
from socsim.errors import VerifyError
from socsim.kernels.declaration import Call, image, tensor
from socsim.kernels.openvx.arithmetic import Policy
from socsim.kernels.openvx.rules import Level, format_work, input_work, out_format
from socsim.kernels.openvx.windows import by_strips, saturated
from socsim.kernels.registry import kernel


def _depth_shape(call: Call) -> Shape:
    source = call.inputs[0]
    format = out_format(call, "S16" if source.format == "U8" else "U8")
    if format == source.format:
        raise VerifyError(f"the input is {format} already", "Choose another format, or remove the node")
    return source.with_format(format)


@kernel(
    "convertdepth",
    inputs=[image("input", "U8", "S16", "U1")],
    outputs=[image("output", "U8", "S16", "U1")],
    shapes=_depth_shape,
    fidelity="bit-exact",
    work=input_work(lambda call: f"{call.inputs[0].format}>{call.outputs[0].format}"),
)
def convertdepth(
    source: Array,
    *,
    out_format: Literal["U8", "S16", "U1"] | None = None,
    policy: Policy = "saturate",
    shift: Annotated[int, Field(ge=0, le=7)] = 0,
    call: Call,
) -> Array:
    """Change the bit depth. Widening shifts left, and narrowing shifts right.

    To U1, anything but zero is true. From U1, true has every bit set. Neither shifts.
    """
    target = call.outputs[0]
    if target.format == "U1":
        return source != 0
    if source.dtype == bool:
        return np.negative(source, dtype=target.dtype)
    if target.format == "S16":
        return np.multiply(source, 1 << shift, dtype=np.int16)
    if policy == "wrap":
        return by_strips(lambda part: part >> shift, np.uint8, source)
    return by_strips(lambda part: saturated(part >> shift, np.uint8), np.uint8, source)


def two_levels(mask: Array, out: Shape, true_value: int, false_value: int) -> Array:
    """Turn a mask into a picture with two levels. It overwrites the mask."""
    if out.format == "U1":
        true_value, false_value = bool(true_value), bool(false_value)
    levels = mask.view(np.uint8)
    levels *= (true_value - false_value) % 256
    if false_value:
        levels += np.uint8(false_value)
    return levels.view(out.dtype)


def check_limits(call: Call) -> None:
    lower, upper = call.params["lower"], call.params["upper"]
    if lower > upper:
        raise VerifyError(f"'lower' is {lower:g}, above 'upper' at {upper:g}", "Swap them")


def _threshold_shape(call: Call) -> Shape:
    type = call.params["type"]
    needed = ["value"] if type == "binary" else ["lower", "upper"]
    if [name for name in ("value", "lower", "upper") if call.params[name] is not None] != needed:
        raise VerifyError(
            f"a {type} threshold takes {' and '.join(map(repr, needed))}, and no other limit",
            "Give 'value' with type 'binary', or 'lower' and 'upper' with type 'range'",
        )
    if type == "range":
        check_limits(call)
    return call.inputs[0].with_format(out_format(call, "U8"))


@kernel(
    "threshold",
    inputs=[image("input", "U8", "S16")],
    outputs=[image("output", "U8", "U1")],
    shapes=_threshold_shape,
    fidelity="bit-exact",
    work=input_work(lambda call: call.params["type"]),
)
def threshold(
    source: Array,
    *,
    type: Literal["binary", "range"] = "binary",
    value: int | None = None,
    lower: int | None = None,
    upper: int | None = None,
    true_value: Level = 255,
    false_value: Level = 0,
    out_format: Literal["U8", "U1"] | None = None,
    call: Call,
) -> Array:
    """Mark the pixels above `value`, or those from `lower` to `upper` inclusive."""
    mask = np.greater(source, value or 0) if type == "binary" else (source >= lower) & (source <= upper)
    return two_levels(mask, call.outputs[0], true_value, false_value)


def _lookup_shape(call: Call) -> Shape:
    source, table = call.inputs
    max_entries = 256**source.dtype.itemsize
    if table.format != source.format or len(table.dims or ()) != 1 or not 1 <= table.pixels <= max_entries:
        fix = f"For a {source.format} picture, give one row of 1 to {max_entries} {source.format} entries"
        raise VerifyError(f"the look-up table is a {table}", fix)
    return source


@kernel(
    "table_lookup",
    inputs=[image("input", "U8", "S16"), tensor("lut", "U8", "S16")],
    outputs=[image("output", "U8", "S16")],
    shapes=_lookup_shape,
    fidelity="bit-exact",
    work=format_work,
)
def table_lookup(source: Array, table: Array) -> Array:
    """Replace each pixel by its entry in a table.

    Level 0 is the first entry of a U8 table and the middle one of an S16 table. Other levels give 0.
    """
    first = 0 if source.dtype == np.uint8 else -(len(table) // 2)
    every_level = np.zeros(256**source.itemsize, source.dtype)
    every_level[np.arange(len(table)) + first] = table
    return by_strips(every_level.take, source.dtype, source.view(f"u{source.itemsize}"))
