"""Copies and fills."""

from __future__ import annotations

import math
from typing import Annotated, Literal

import numpy as np
from pydantic import BeforeValidator, Field

from socsim.data.shapes import Array, Shape, Value
from socsim.errors import VerifyError
from socsim.kernels.declaration import Call, Pass, image
from socsim.kernels.ive.declare import PLANAR_COLOUR, PositiveU8, check_picture, check_range, operator

# Pydantic would read a numpy integer through a float, and lose the low bytes.
U64 = Annotated[
    int,
    Field(ge=0, lt=1 << 64),
    BeforeValidator(lambda val: int(val) if isinstance(val, np.integer) else val),
]


_FORMATS = ("U8", "S8", "NV12", "NV21", "IYUV", "YUV422SP", "YUV422P", "S8C2_PLANAR", *PLANAR_COLOUR)


def _plane(call: Call) -> Shape:
    """The engine sees only rows of bytes, with no format."""
    planes = call.inputs[0].array_dims()
    check_range("plane", call.params["plane"], 0, len(planes) - 1, f"for a {call.inputs[0]}")
    rows, *row = planes[call.params["plane"]]
    return Shape.image(math.prod(row), rows)


def _shape(call: Call) -> Shape:
    src, params = _plane(call), call.params
    check_picture("ive.dma", src)
    if params["mode"] != "interval_copy":
        return src
    segment, kept, rows = params["hor_seg_size"], params["elem_size"], params["ver_seg_rows"]
    if segment not in (2, 3, 4, 8, 16):
        raise VerifyError(f"hor_seg_size is {segment}", "Choose from 2, 3, 4, 8 and 16")
    check_range("elem_size", kept, 1, segment - 1)
    check_range("ver_seg_rows", rows, 1, min(65535 // src.width, src.height))
    if src.width % segment:
        raise VerifyError(f"{src} does not divide into segments", f"Make its width a multiple of {segment}")
    return Shape.image(src.width // segment * kept, -(-src.height // rows))


def _work(call: Call) -> list[Pass]:
    mode, dst = call.params["mode"], call.outputs[0]
    # Skipped rows are never fetched, but skipped bytes share a burst with those that are kept.
    touched = _plane(call).width * dst.height
    units = {"pixel": touched, "interval_pixel": touched if mode == "interval_copy" else 0}
    return [Pass(units, 0 if mode.startswith("set") else touched, dst.size_bytes, mode)]


@operator(
    "ive.dma", [image("src", *_FORMATS)], [image("dst")], _shape, "bit-exact", work=_work, even_sides=False
)
def dma(
    src: Value,
    *,
    mode: Literal["direct_copy", "interval_copy", "set_3byte", "set_8byte"] = "direct_copy",
    val: U64 = 0,
    hor_seg_size: PositiveU8 = 2,
    elem_size: PositiveU8 = 1,
    ver_seg_rows: PositiveU8 = 2,
    plane: int = 0,
) -> Array:
    """Copy, decimate or fill a plane of bytes. For a YUV picture it is the luma, unless `plane` gives another."""
    chosen = src[plane] if isinstance(src, list) else src
    rows = chosen.reshape(len(chosen), -1).view(np.uint8)
    if mode == "direct_copy":
        return rows.copy()
    if mode == "interval_copy":
        return rows[::ver_seg_rows, np.arange(rows.shape[1]) % hor_seg_size < elem_size]
    pattern = np.frombuffer(val.to_bytes(8, "little"), np.uint8)[: 3 if mode == "set_3byte" else 8]
    return np.tile(np.resize(pattern, rows.shape[1]), (len(rows), 1))
