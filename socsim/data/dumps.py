"""Raw frames, as a board writes its buffers: plane after plane, little-endian, with no header."""

from __future__ import annotations

import itertools
import math
from collections.abc import Sequence
from pathlib import Path

import numpy as np

from socsim.data.files import whole_file
from socsim.data.inputs import note_input
from socsim.data.shapes import Array, Shape, Value
from socsim.data.values import from_parts, parts_of
from socsim.errors import InputError

RAW_SUFFIXES = (".yuv", ".raw", ".bin", ".nv12", ".nv21", ".yuyv", ".uyvy", ".rgb", ".gray", ".y")


def is_dump(path: Path) -> bool:
    return path.suffix.lower() in RAW_SUFFIXES


class Dumps:
    """The frames in a list of raw files. A file may hold several. `stride_bytes` is the first plane's stride."""

    def __init__(self, files: Sequence[Path], shape: Shape, stride_bytes: int | None = None) -> None:
        self.files, self.shape, self.layout = files, shape, _layout(shape, stride_bytes)
        self.frame_bytes = sum(rows * stride for rows, _, stride in self.layout)
        self._ends = list(itertools.accumulate(self._count_frames(path) for path in files))

    def __len__(self) -> int:
        return self._ends[-1]

    def _locate(self, index: int) -> tuple[Path, int]:
        """Return the file that holds a frame, and the frame's number in that file."""
        file = int(np.searchsorted(self._ends, index, "right"))
        return self.files[file], index - (self._ends[file - 1] if file else 0)

    def __getitem__(self, index: int) -> Value:
        path, number = self._locate(index)
        try:
            rest = np.fromfile(path, np.uint8, self.frame_bytes, offset=number * self.frame_bytes)
        except OSError as error:
            raise InputError(f"cannot read the file: {error.strerror}", "Check the path", str(path)) from None
        parts = []
        for dims, (rows, row_bytes, stride) in zip(self.shape.array_dims(), self.layout, strict=True):
            lines = rest[: rows * stride].reshape(rows, stride)[:, :row_bytes].copy()
            rest = rest[rows * stride :]
            if _is_packed(self.shape):
                parts.append(_unpacked(lines, dims, self.shape))
            else:
                parts.append(
                    lines.view(self.shape.dtype.newbyteorder("<")).astype(self.shape.dtype).reshape(dims)
                )
        return from_parts(parts, self.shape)

    def _count_frames(self, path: Path) -> int:
        note_input(path)
        if not path.is_file():
            raise InputError("cannot read the file", "Check the path", str(path))
        size_bytes = path.stat().st_size
        if not size_bytes or not self.frame_bytes or size_bytes % self.frame_bytes:
            raise InputError(
                f"its {size_bytes:,} bytes are not whole frames of {self.shape}, which take {self.frame_bytes:,}",
                "Check the size and the format, and give the stride if the rows are padded",
                str(path),
            )
        return size_bytes // self.frame_bytes


def write_dump(path: Path, value: Value, shape: Shape, stride_bytes: int | None = None) -> Path:
    with whole_file(path) as draft, draft.open("wb") as file:
        for part, (_, _, stride) in zip(parts_of(value), _layout(shape, stride_bytes), strict=True):
            lines = byte_rows(part, shape)
            file.write(np.pad(lines, ((0, 0), (0, max(stride - lines.shape[1], 0)))).tobytes())
    return path


def byte_rows(part: Array, shape: Shape) -> Array:
    """Return one plane or level as it is in memory, with a row of bytes for each line.

    An object that is not an image or a pyramid is one row.
    """
    if _is_packed(shape):
        bits = part.reshape(len(part), -1, 1).astype(np.uint16) >> _bit_positions(shape) & 1
        return np.packbits(bits.reshape(len(part), -1), axis=1, bitorder="little")
    stored = np.ascontiguousarray(part, part.dtype.newbyteorder("<")).reshape(-1).view(np.uint8)
    return stored.reshape(len(part) if shape.kind in ("image", "pyramid") else 1, -1)


def _unpacked(lines: Array, dims: tuple[int, ...], shape: Shape) -> Array:
    positions = _bit_positions(shape)
    bits = np.unpackbits(lines, axis=1, count=math.prod(dims[1:]) * len(positions), bitorder="little")
    return (bits.reshape(*dims, -1) << positions).sum(axis=-1, dtype=np.uint16).astype(shape.dtype)


def _bit_positions(shape: Shape) -> Array:
    """A packed row is one bit stream, with the lowest bit of each sample first."""
    return np.arange(_bits(shape), dtype=np.uint16)


def _bits(shape: Shape) -> int:
    return 1 if (shape.kind, shape.format) == ("image", "U1") else shape.stored_bits


def _is_packed(shape: Shape) -> bool:
    return _bits(shape) % 8 != 0


def _layout(shape: Shape, stride_bytes: int | None) -> list[tuple[int, int, int]]:
    """Return (rows, bytes in a row, stride in bytes) for each plane or level."""
    if shape.kind not in ("image", "pyramid"):
        return [(1, shape.size_bytes, shape.size_bytes)]
    planes = [(dims[0], math.ceil(math.prod(dims[1:]) * _bits(shape) / 8)) for dims in shape.array_dims()]
    first_bytes = planes[0][1]
    if stride_bytes is None or shape.kind == "pyramid":
        return [(rows, row_bytes, row_bytes) for rows, row_bytes in planes]
    if stride_bytes < first_bytes:
        cause = f"a stride of {stride_bytes} bytes is less than a row of {shape}"
        raise InputError(cause, f"Give the bytes from one row to the next: at least {first_bytes}")
    return [(rows, row_bytes, stride_bytes * row_bytes // first_bytes) for rows, row_bytes in planes]
