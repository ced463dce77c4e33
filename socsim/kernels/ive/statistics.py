"""Sums over a picture or its blocks: integrals, histograms, correlation and SAD."""

from __future__ import annotations

from typing import Literal

import numpy as np

from socsim.data.shapes import Array, Shape
from socsim.kernels.declaration import Call, Pass, image, tensor
from socsim.kernels.ive.arithmetic import PAIR, sub
from socsim.kernels.ive.declare import U8, U16, check_multiple, check_range, operator, sized_as
from socsim.kernels.ive.fixed import saturate

_SRC = [image("src", "U8")]
_HISTOGRAM = Shape.tensor((256,), "U32")
_SUM_BITS = 28  # of a combined integral; the sum of squares has the 36 above them
BLOCKS = {"mb_4x4": 4, "mb_8x8": 8, "mb_16x16": 16}

SadMode = Literal["mb_4x4", "mb_8x8", "mb_16x16"]


@operator(
    "ive.integ",
    _SRC,
    [image("dst")],
    lambda call: sized_as(call, "U32" if call.params["out_ctrl"] == "sum" else "U64"),
    "bit-exact",
)
def integ(src: Array, *, out_ctrl: Literal["combine", "sum", "sqsum"] = "combine") -> Array:
    """The integral image of the pixels (U32), of their squares (U64), or both packed in one U64."""
    wide = src.astype(np.uint64)
    if out_ctrl == "sum":
        return _integral(wide).astype(np.uint32)
    squares = _integral(wide * wide)
    return squares if out_ctrl == "sqsum" else squares << _SUM_BITS | _integral(wide) % (1 << _SUM_BITS)


def _integral(values: Array) -> Array:
    return values.cumsum(axis=0).cumsum(axis=1)


@operator("ive.hist", _SRC, [tensor("hist")], lambda call: _HISTOGRAM, "bit-exact")
def hist(src: Array) -> Array:
    """The count of each of the 256 grey levels."""
    return np.bincount(src.ravel(), minlength=256).astype(np.uint32)


def _equalize_work(call: Call) -> list[Pass]:
    pixels = call.inputs[0].pixels
    return [
        Pass({"pixel": pixels}, pixels, _HISTOGRAM.size_bytes),
        Pass({"pixel": pixels}, pixels + 256, pixels),
    ]


@operator("ive.equalize_hist", _SRC, [image("dst")], sized_as, "within tolerance", work=_equalize_work)
def equalize_hist(src: Array) -> Array:
    """Map each grey level to 255 times the share of pixels at or below it."""
    return (hist(src).cumsum() * 255 // src.size).astype(np.uint8)[src]


@operator("ive.ncc", PAIR, [tensor("sums")], lambda call: Shape.tensor((3,), "U64"), "bit-exact")
def ncc(src1: Array, src2: Array) -> Array:
    """The three sums of a normalised cross-correlation: src1 * src2, src1 squared and src2 squared."""
    first, second = src1.ravel().astype(np.uint64), src2.ravel().astype(np.uint64)
    return np.array([first @ second, first @ first, second @ second], np.uint64)


def _sad_shapes(call: Call) -> list[Shape]:
    src, mode, out_ctrl = call.inputs[0], call.params["mode"], call.params["out_ctrl"]
    block = BLOCKS[mode]
    check_multiple(src, block, f"mode '{mode}'")
    if out_ctrl == "8bit_both":
        check_range("thr", call.params["thr"], 0, 255, "with out_ctrl '8bit_both'")
    formats = ["U16" if out_ctrl.startswith("16bit") else "U8"]
    if out_ctrl.endswith("both"):
        formats.append("U8")
    return [Shape.image(src.width // block, src.height // block, format) for format in formats]


@operator("ive.sad", PAIR, [image("dst"), image("thr", optional=True)], _sad_shapes, "bit-exact")
def sad(
    src1: Array,
    src2: Array,
    *,
    mode: SadMode = "mb_4x4",
    out_ctrl: Literal["16bit_both", "8bit_both", "16bit_sad", "8bit_sad", "thresh"] = "16bit_both",
    thr: U16 = 200,
    min_val: U8 = 0,
    max_val: U8 = 255,
) -> tuple[Array, ...]:
    """Each block's sum of absolute differences, whether it is above `thr`, or both."""
    block = BLOCKS[mode]
    sums = sub(src1, src2).reshape(len(src1) // block, block, -1, block).sum(axis=(1, 3), dtype=np.uint16)
    if out_ctrl.startswith("8bit"):
        sums = saturate(sums, np.uint8)
    marks = np.where(sums > thr, max_val, min_val).astype(np.uint8)
    return (marks,) if out_ctrl == "thresh" else (sums, marks)
