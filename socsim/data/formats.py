"""Pixel and element formats, and how each is laid out in numpy arrays."""

from __future__ import annotations

from dataclasses import dataclass

from socsim.errors import InputError, suggest


@dataclass(frozen=True)
class Plane:
    """One array of an image: (height / step, width / step), with a last axis if it has several channels."""

    channels: int = 1
    step: int = 1
    keeps_rows: bool = False  # only its width is divided, as in 4:2:2

    def dims(self, width: int, height: int) -> tuple[int, ...]:
        sides = (height if self.keeps_rows else height // self.step, width // self.step)
        return (*sides, self.channels) if self.channels > 1 else sides


@dataclass(frozen=True)
class Format:
    dtype: str
    planes: tuple[Plane, ...] = (Plane(),)
    # Chroma is shared between pixels, so the width and height must be multiples of these.
    multiple: tuple[int, int] = (1, 1)
    sample_bits: int | None = None  # set if a sample has fewer bits than its dtype
    # In memory a sample takes only `sample_bits`; the numpy array still has the dtype.
    is_packed: bool = False


ELEMENTS = {
    "U8": "uint8", "S8": "int8", "U16": "uint16", "S16": "int16", "U32": "uint32", "S32": "int32",
    "U64": "uint64", "S64": "int64", "F16": "float16", "F32": "float32", "F64": "float64", "U1": "bool",
}  # fmt: skip

FORMATS = {name: Format(dtype) for name, dtype in ELEMENTS.items()} | {
    "RGB": Format("uint8", (Plane(3),)),
    "RGBX": Format("uint8", (Plane(4),)),
    "NV12": Format("uint8", (Plane(), Plane(2, 2)), (2, 2)),
    "NV21": Format("uint8", (Plane(), Plane(2, 2)), (2, 2)),
    "IYUV": Format("uint8", (Plane(), Plane(1, 2), Plane(1, 2)), (2, 2)),
    "YUV4": Format("uint8", (Plane(), Plane(), Plane())),
    "YUYV": Format("uint8", (Plane(2),), (2, 1)),
    "UYVY": Format("uint8", (Plane(2),), (2, 1)),
}

# TIOVX's formats. A raw sample is stored in 8 bits, 16 bits or packed 12 bits, so RAW10 takes two bytes.
FORMATS |= {
    "BGRX": Format("uint8", (Plane(4),)),
    "RGB565": Format("uint16"),
    "P12": Format("uint16", multiple=(2, 1), sample_bits=12, is_packed=True),
    "NV12_P12": Format("uint16", (Plane(), Plane(2, 2)), (2, 2), sample_bits=12, is_packed=True),
    "RAW10": Format("uint16", sample_bits=10),
    "RAW12": Format("uint16", multiple=(2, 1), sample_bits=12, is_packed=True),
}
RAW = ("RAW10", "RAW12")

# HiSilicon's formats, as its SDK names them. Interleaved chroma has V before U, and colour has blue first.
FORMATS |= {
    "BGR": Format("uint8", (Plane(3),)),
    "U8C3_PLANAR": Format("uint8", (Plane(),) * 3),
    "YUV422SP": Format("uint8", (Plane(), Plane(2, 2, keeps_rows=True)), (2, 1)),
    "YUV422P": Format("uint8", (Plane(), *(Plane(1, 2, keeps_rows=True),) * 2), (2, 1)),
    "S8C2_PACKAGE": Format("int8", (Plane(2),)),
    "S8C2_PLANAR": Format("int8", (Plane(),) * 2),
}

# Four-character codes as TIOVX prints them, and the names that other tools use.
_ALIASES = {
    "U008": "U8", "U016": "U16", "S016": "S16", "U032": "U32", "S032": "S32", "U001": "U1", "RGB2": "RGB",
    "U8C3_PACKAGE": "BGR", "YUV420SP": "NV21", "YUV420P": "IYUV", "NV61": "YUV422SP",
    "RGBA": "RGBX", "I420": "IYUV", "YUY2": "YUYV", "GRAY8": "U8", "U8C1": "U8", "S8C1": "S8",
    "U16C1": "U16", "S16C1": "S16", "U32C1": "U32", "S32C1": "S32", "U64C1": "U64", "S64C1": "S64",
    "P012": "P12", "N12P": "NV12_P12", "R565": "RGB565", "BGRA": "BGRX", "RAW8": "U8", "RAW16": "U16",
} | {dtype.upper(): name for name, dtype in ELEMENTS.items()}  # fmt: skip


def format_name(spelling: object) -> str:
    """Return the canonical name for a spelling such as `nv12` or `VX_DF_IMAGE_NV12`."""
    name = str(spelling).strip().upper()
    for prefix in ("TIVX_DF_IMAGE_", "VX_DF_IMAGE_", "VX_TYPE_", "IVE_IMAGE_TYPE_"):
        name = name.removeprefix(prefix)
    name = _ALIASES.get(name, name)
    if name not in FORMATS:
        raise InputError(f"unknown format '{spelling}'", suggest(name, FORMATS, max_names=len(FORMATS)))
    return name
