"""Point operators on one picture: thresholds, narrowing to 8 bits and look-up tables."""

from __future__ import annotations

from typing import Literal

import numpy as np

from socsim.data.shapes import Array, Shape
from socsim.errors import VerifyError
from socsim.kernels.declaration import Call, image, tensor
from socsim.kernels.ive.declare import (
    S8,
    S16,
    U8,
    U16,
    PositiveU16,
    check_input,
    check_order,
    check_range,
    operator,
    sized_as,
)
from socsim.kernels.ive.fixed import saturate

_DST = [image("dst")]
# The modes with one threshold, written like the others: what the low, middle and high bands become.
_ONE_THRESHOLD = {"binary": "min_max_max", "trunc": "ori_max_max", "to_minval": "min_ori_ori"}


def _bands(src: Array, mode: str, low_thr: int, high_thr: int, **values: int) -> Array:
    """The mode's last three words name what each band becomes; `ori` is the pixel itself."""
    wide: Array = src.astype(np.int16 if src.itemsize == 1 else np.int32)
    low, middle, high = (
        wide if word == "ori" else wide.dtype.type(values[word]) for word in mode.split("_")[-3:]
    )
    return np.where(wide <= low_thr, low, np.where(wide <= high_thr, middle, high))


def _thresh_shape(call: Call) -> Shape:
    if call.params["mode"] not in _ONE_THRESHOLD:
        check_order(call, "low_thr", "high_thr")
    return sized_as(call)


@operator("ive.thresh", [image("src", "U8")], _DST, _thresh_shape, "bit-exact")
def thresh(
    src: Array,
    *,
    mode: Literal[
        "binary",
        "trunc",
        "to_minval",
        "min_mid_max",
        "ori_mid_max",
        "min_mid_ori",
        "min_ori_max",
        "ori_mid_ori",
    ] = "binary",
    low_thr: U8 = 127,
    high_thr: U8 = 255,
    min_val: U8 = 0,
    mid_val: U8 = 128,
    max_val: U8 = 255,
) -> Array:
    """Set or keep the pixels up to `low_thr`, those up to `high_thr`, and those above."""
    bands = _ONE_THRESHOLD.get(mode, mode)
    return _bands(src, bands, low_thr, high_thr, min=min_val, mid=mid_val, max=max_val).astype(np.uint8)


def _narrowed(mode: str) -> tuple[str, int]:
    """The output's format, and its lowest value."""
    return ("S8", -128) if "to_s8" in mode else ("U8", 0)


def _wide_thresh_shape(call: Call) -> Shape:
    mode = call.params["mode"]
    format, lowest = _narrowed(mode)
    check_order(call, "low_thr", "high_thr")
    for name in ("min_val", "mid_val", "max_val"):
        if call.params[name] is not None:
            check_range(name, call.params[name], lowest, lowest + 255, f"in mode '{mode}'")
    if "_ori_" in mode:  # the pixels that are kept must fit in 8 bits
        for name in ("low_thr", "high_thr"):
            check_range(name, call.params[name], lowest - 1, lowest + 255, f"in mode '{mode}'")
    return sized_as(call, format)


@operator("ive.thresh_s16", [image("src", "S16")], _DST, _wide_thresh_shape, "bit-exact")
def thresh_s16(
    src: Array,
    *,
    call: Call,
    mode: Literal[
        "s16_to_s8_min_mid_max", "s16_to_s8_min_ori_max", "s16_to_u8_min_mid_max", "s16_to_u8_min_ori_max"
    ] = "s16_to_s8_min_mid_max",
    low_thr: S16 = 0,
    high_thr: S16 = 127,
    min_val: int | None = None,
    mid_val: int | None = None,
    max_val: int | None = None,
) -> Array:
    """Threshold S16 to 8 bits in three bands. The values default to the output's minimum, middle and maximum."""
    lowest = _narrowed(mode)[1]
    given = {"min": (min_val, 0), "mid": (mid_val, 128), "max": (max_val, 255)}
    values = {word: lowest + step if value is None else value for word, (value, step) in given.items()}
    return _bands(src, mode, low_thr, high_thr, **values).astype(call.outputs[0].dtype)


@operator("ive.thresh_u16", [image("src", "U16")], _DST, _wide_thresh_shape, "bit-exact")
def thresh_u16(
    src: Array,
    *,
    mode: Literal["u16_to_u8_min_mid_max", "u16_to_u8_min_ori_max"] = "u16_to_u8_min_mid_max",
    low_thr: U16 = 127,
    high_thr: U16 = 255,
    min_val: U8 = 0,
    mid_val: U8 = 128,
    max_val: U8 = 255,
) -> Array:
    """Threshold U16 to U8 in three bands."""
    return _bands(src, mode, low_thr, high_thr, min=min_val, mid=mid_val, max=max_val).astype(np.uint8)


def _to_8bit_shape(call: Call) -> Shape:
    mode = call.params["mode"]
    check_input(call, 0, "src", sized_as(call, mode[:3].upper()))
    check_order(call, "numerator", "denominator")
    return sized_as(call, _narrowed(mode)[0])


@operator("ive.16bit_to_8bit", [image("src", "S16", "U16")], _DST, _to_8bit_shape, "within tolerance")
def to_8bit(
    src: Array,
    *,
    call: Call,
    mode: Literal["s16_to_s8", "s16_to_u8_abs", "s16_to_u8_bias", "u16_to_u8"] = "s16_to_s8",
    numerator: U8 = 1,
    denominator: PositiveU16 = 1,
    bias: S8 = 0,
) -> Array:
    """Scale 16 bits by `numerator` / `denominator`, round towards zero and saturate to 8."""
    scaled = np.abs(src.astype(np.int32)) * numerator // denominator
    if mode != "s16_to_u8_abs":
        scaled *= np.sign(src)
    return saturate(scaled + bias if mode == "s16_to_u8_bias" else scaled, call.outputs[0].dtype)


def _map_shape(call: Call) -> Shape:
    table = call.inputs[1]
    format = str(call.params["mode"] or table.format).upper()
    if table.dims != (256,) or table.size_bytes > Shape.tensor((256,), format).size_bytes:
        raise VerifyError(f"input 'map' is {table}", f"It must be 256 values of {format}")
    return sized_as(call, format)


@operator("ive.map", [image("src", "U8"), tensor("map", "U8", "U16", "S16")], _DST, _map_shape, "bit-exact")
def map_(src: Array, table: Array, *, call: Call, mode: Literal["u8", "s16", "u16"] | None = None) -> Array:
    """Look each pixel up in a table of 256. The mode defaults to the table's format."""
    return table.astype(call.outputs[0].dtype)[src]
