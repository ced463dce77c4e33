"""Read and write the files of a board test: one object's frames, as pictures, arrays or raw bytes."""

from __future__ import annotations

import re
from collections.abc import Callable, Iterator
from dataclasses import dataclass
from functools import partial
from pathlib import Path

import numpy as np
from PIL import Image

from socsim.data import limits
from socsim.data.dumps import Dumps, is_dump, write_dump
from socsim.data.files import whole_file, write_text
from socsim.data.footage import find_pictures
from socsim.data.pictures import check_numbers, read_picture
from socsim.data.shapes import Array, Shape, Value
from socsim.data.values import parts_of
from socsim.engine.trace import Contents
from socsim.errors import InputError, located
from socsim.validate.checksums import CHECKSUM_SUFFIXES, checksums_text, parse_checksums, read_checksums

# The image formats that each kind of picture file holds without loss.
_HOLDS = {"png": ("U8", "U16", "RGB"), "bmp": ("U8", "RGB"), "pgm": ("U8", "U16")}
_YUV = ("NV12", "NV21", "IYUV", "YUV4", "YUYV", "UYVY", "YUV422SP", "YUV422P")


@dataclass(frozen=True)
class Reference:
    """What one item of an object should hold in one frame."""

    frame: int
    item: int
    source: str
    expected: int | Callable[[], Value]  # a checksum, or how to read the arrays


def listed_references(
    given: str, shape: Shape, items: int, first_frame: int, stride_bytes: int | None
) -> list[Reference]:
    """Read checksums, a file of checksums, or data files. They go to the items of each frame in turn."""
    found: list[tuple[str, int | Callable[[], Value]]]
    if re.match("0x", given, re.IGNORECASE) and not Path(given).exists():
        found = [("a checksum", each) for each in parse_checksums(given, "")]
    elif Path(given).suffix.lower() in CHECKSUM_SUFFIXES:
        found = [(given, each) for each in read_checksums(Path(given))]
    else:
        files = find_pictures([given] if Path(given).exists() else given.split(","), Path())
        found = [each for path in files for each in _frames_in(path, shape, stride_bytes)]
    return [Reference(first_frame + index // items, index % items, *each) for index, each in enumerate(found)]


def folder_references(
    folder: Path, stem: str, shape: Shape, items: int, stride_bytes: int | None
) -> list[Reference]:
    """Find the object's files in a folder, named as by `write_references`. If there are none, use checksums."""
    references = []
    for path in sorted(folder.iterdir()):
        if named := re.fullmatch(rf"{re.escape(stem)}(?:\.([0-9]+))?_([0-9]+)\.\w+", path.name):
            frames = enumerate(_frames_in(path, shape, stride_bytes), int(named[2]))
            references += [Reference(frame, int(named[1] or 0), *each) for frame, each in frames]
    if not references and (sums := folder / f"{stem}.checksums.txt").exists():
        return listed_references(str(sums), shape, items, 0, None)
    return references


def write_references(
    folder: Path, stem: str, contents: Contents, file_format: str, stride_bytes: int | None
) -> list[Path]:
    """Write a file for each frame and item, and their checksums. Data that the format cannot hold is raw."""
    written, shape, frames = [], contents.shape, sorted(contents.frames.items())
    for frame, items in frames:
        for item, value in enumerate(items):
            name = f"{stem}.{item}_{frame:04}" if len(items) > 1 else f"{stem}_{frame:04}"
            written.append(_write(folder, name, value, shape, file_format, stride_bytes))
    if values := [value for _, items in frames for value in items]:
        written.append(write_text(folder / f"{stem}.checksums.txt", checksums_text(values, shape)))
    return written


def _write(
    folder: Path, name: str, value: Value, shape: Shape, file_format: str, stride_bytes: int | None
) -> Path:
    full = [part.shape for part in parts_of(value)] == shape.array_dims()
    if not isinstance(value, list):
        if shape.kind == "image" and shape.format in _HOLDS.get(file_format, ()):
            with whole_file(path := folder / f"{name}.{file_format}") as draft:
                Image.fromarray(np.ascontiguousarray(value)).save(draft)
            return path
        if file_format == "npy" or not full or (shape.kind == "tensor" and file_format != "raw"):
            with whole_file(path := folder / f"{name}.npy") as draft:
                np.save(draft, value)
            return path
    suffix = "yuv" if shape.format in _YUV else "raw"
    return write_dump(folder / f"{name}.{suffix}", value, shape, stride_bytes)


def _frames_in(
    path: Path, shape: Shape, stride_bytes: int | None
) -> Iterator[tuple[str, Callable[[], Value]]]:
    if not is_dump(path):
        yield str(path), partial(_read, path, shape)
        return
    dumps = Dumps([path], shape, stride_bytes)
    with located(path):
        limits.check(len(dumps), limits.MAX_EXECUTIONS, "the number of frames", "Check the object's size")
    for index in range(len(dumps)):
        yield f"{path}[{index}]" if len(dumps) > 1 else str(path), partial(dumps.__getitem__, index)


def _read(path: Path, shape: Shape) -> Array:
    """Read a file's values without scaling or conversion. For a YUV image, a grey picture is its luma."""
    array, dims = read_picture(path), shape.array_dims()[0]
    with located(path):
        check_numbers(array)
        if shape.kind not in ("image", "pyramid"):
            return array
        if path.suffix.lower() != ".npy":
            array = _as_stored(array, path, shape)
        allowed = [dims]
        if shape.format in _YUV:
            allowed.append(dims[:2])
        elif shape.format == "RGBX":
            allowed.append((*dims[:2], 3))
        if array.shape not in allowed:
            size = "x".join(map(str, array.shape[1::-1]))
            if array.shape[2:] == (3,):
                size += " in colour"
            fix = "Give a picture of the same size and kind, or the board's raw bytes as .yuv or .raw"
            raise InputError(f"it is {size}, and the object is {shape}", fix)
    return array


def _as_stored(picture: Array, path: Path, shape: Shape) -> Array:
    """Undo what picture files do to values: grey stored as RGB, a PGM's scaled range, and the loss of sign."""
    if picture.ndim == 3 and shape.format not in ("RGB", "RGBX") and (picture == picture[..., :1]).all():
        picture = picture[..., 0]
    with path.open("rb") as file:
        header = re.sub(rb"#[^\n]*", b"", file.read(1024)).split()
    if (
        header[0] in (b"P2", b"P3", b"P5", b"P6")
        and (max_value := int(header[3])) < np.iinfo(picture.dtype).max
    ):
        picture = np.rint(picture * (max_value / np.iinfo(picture.dtype).max)).astype(picture.dtype)
    if shape.format == "U1":
        return picture > 0
    if picture.dtype.itemsize != shape.dtype.itemsize:
        cause = f"it has {8 * picture.dtype.itemsize}-bit pixels, and the object is {shape}"
        raise InputError(cause, "Give the board's raw bytes as .raw, or an NPY file")
    return picture.view(shape.dtype)
