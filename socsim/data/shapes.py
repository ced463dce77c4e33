"""The shape of a data object, and the numpy values that fill it.

An image is one array, or a list of planes (see `formats`). A pyramid is a list of levels. A tensor is
any other array: a scalar, a matrix, a look-up table, a list of points. An opaque object only has a size.
"""

from __future__ import annotations

import math
from dataclasses import dataclass, field, replace
from functools import lru_cache
from typing import Any, Literal, NamedTuple

import numpy as np
from numpy.typing import NDArray

from socsim.data import limits
from socsim.data.formats import ELEMENTS, FORMATS, format_name
from socsim.errors import InputError

Array = NDArray[Any]
Value = Array | list[Array]
Kind = Literal["image", "pyramid", "tensor", "opaque"]

PYRAMID_SCALES = {"half": 0.5, "orb": 0.8408964}


class Rect(NamedTuple):
    """A rectangle. The right and bottom edges are exclusive."""

    left: int
    top: int
    right: int
    bottom: int

    def within(self, other: Rect) -> Rect:
        """Return the intersection, which may be empty."""
        left, top = max(self.left, other.left), max(self.top, other.top)
        return Rect(
            left, top, max(left, min(self.right, other.right)), max(top, min(self.bottom, other.bottom))
        )


@dataclass(frozen=True)
class Shape:
    """The kind, format and size of an object. A declaration may leave fields as None, for verify to infer."""

    kind: Kind | None = None
    format: str | None = None
    dims: tuple[int, ...] | None = None  # numpy's order; (height, width) for an image or a pyramid's base
    levels: int | None = None
    scale: float | None = None
    valid: Rect | None = field(default=None, compare=False)  # None: every pixel is defined

    @staticmethod
    def image(width: int, height: int, format: str = "U8") -> Shape:
        return Shape("image", format, (height, width))

    @staticmethod
    def pyramid(width: int, height: int, levels: int, format: str = "U8", scale: float = 0.5) -> Shape:
        return Shape("pyramid", format, (height, width), levels, scale)

    @staticmethod
    def tensor(dims: tuple[int, ...], format: str) -> Shape:
        """Make a tensor's shape. For a list that varies in length, `dims` is its capacity."""
        return Shape("tensor", format, dims)

    @staticmethod
    def opaque(size_bytes: int) -> Shape:
        return Shape("opaque", "U8", (size_bytes,))

    @property
    def width(self) -> int:
        return self.dims[-1] if self.dims else 0

    @property
    def height(self) -> int:
        return self.dims[-2] if self.dims and len(self.dims) > 1 else 0

    @property
    def pixels(self) -> int:
        """The pixels of an image or of a pyramid's base, or the elements of anything else."""
        return math.prod(self.dims or ())

    @property
    def complete(self) -> bool:
        needed = (self.kind, self.format, self.dims)
        return None not in needed and (self.kind != "pyramid" or self.levels is not None)

    @property
    def size_bytes(self) -> int:
        return _size_bytes(self)

    @property
    def samples(self) -> int:
        """The number of samples in all planes, channels and levels."""
        return sum(math.prod(dims) for dims in self.array_dims())

    @property
    def sample_bits(self) -> int:
        return FORMATS[self.format or "U8"].sample_bits or 8 * self.dtype.itemsize

    @property
    def stored_bits(self) -> int:
        """The bits that one sample takes in memory."""
        return self.sample_bits if FORMATS[self.format or "U8"].is_packed else 8 * self.dtype.itemsize

    @property
    def dtype(self) -> np.dtype[Any]:
        return np.dtype(FORMATS[self.format or "U8"].dtype)

    def level(self, index: int) -> Shape:
        """One level of a pyramid, as an image. Sizes round up, as in OpenVX."""
        # Every fourth ORB level is exactly a half, and the levels after it start from that.
        halvings, steps = divmod(index, 4) if self.scale == PYRAMID_SCALES["orb"] else (0, index)
        width, height = (
            math.ceil(math.ceil(side / 2**halvings) * (self.scale or 0.5) ** steps)
            for side in (self.width, self.height)
        )
        return Shape.image(width, height, self.format or "U8")

    def array_dims(self) -> list[tuple[int, ...]]:
        """The numpy shape of each plane or level."""
        if self.kind == "pyramid":
            return [dims for index in range(self.levels or 1) for dims in self.level(index).array_dims()]
        if self.kind != "image":
            return [self.dims or ()]
        return [plane.dims(self.width, self.height) for plane in FORMATS[self.format or "U8"].planes]

    def zeros(self) -> Value:
        limits.check(len(self.dims or ()), limits.MAX_TENSOR_AXES, "the number of axes", "Merge some of them")
        try:
            arrays = [np.zeros(dims, self.dtype) for dims in self.array_dims()]
        except MemoryError:
            raise InputError(f"this computer has no memory for {self}", "Simulate without pixels") from None
        return arrays if self.kind == "pyramid" or len(arrays) > 1 else arrays[0]

    def with_format(self, format: str) -> Shape:
        return replace(self, format=format)

    def with_valid(self, valid: Rect | None) -> Shape:
        return replace(self, valid=valid)

    def __str__(self) -> str:
        if self.kind == "opaque":
            return f"{self.width} opaque bytes"
        dims = self.dims or ()
        size = "x".join(map(str, dims if self.kind == "tensor" else dims[::-1]))
        levels = f"of {self.levels} levels" if self.levels else ""
        kind = "scalar" if self.kind == "tensor" and self.dims == () else self.kind
        return " ".join(word for word in (size, self.format, kind, levels) if word) or "an unstated shape"


def check_size(shape: Shape) -> None:
    """Refuse an image that is empty, or whose size does not suit its chroma."""
    if shape.kind not in ("image", "pyramid") or shape.dims is None:
        return
    if min(shape.dims) < 1:
        raise InputError(f"{shape} has no pixels", "Use a larger picture")
    across, down = FORMATS[shape.format or "U8"].multiple
    if shape.width % across or shape.height % down:
        sides = "width and height" if down > 1 else "width"
        raise InputError(f"{shape} has an odd size", f"{shape.format} needs an even {sides}")


def shape_of(value: Value, kind: Kind | None = None, format: str | None = None) -> Shape:
    """Infer the shape of arrays. `format` decides between formats with one layout, such as NV12 and NV21."""
    arrays = value if isinstance(value, list) else [value]
    first = arrays[0]
    element = next((name for name, dtype in ELEMENTS.items() if first.dtype == dtype), None)
    if element is None:
        raise InputError(f"arrays of {first.dtype} are not supported", "Convert with .astype()")
    if kind == "pyramid":
        return _pyramid_shape(arrays, element)
    if kind in (None, "image") and first.ndim >= 2:
        for name in [format_name(format)] if format else FORMATS:
            shape = Shape.image(first.shape[1], first.shape[0], name)
            if _holds(shape, arrays):
                return shape
    if kind == "image" or format or len(arrays) > 1:
        raise InputError(
            f"{_describe(arrays)} is not {f'a {format}' if format else 'an'} image",
            "Pass H x W for grey, H x W x 3 uint8 for RGB, or a list of planes such as [y, uv] for NV12",
        )
    return Shape.opaque(first.nbytes) if kind == "opaque" else Shape.tensor(first.shape, element)


def _pyramid_shape(arrays: list[Array], element: str) -> Shape:
    if arrays[0].ndim == 2:
        height, width = arrays[0].shape
        for scale in PYRAMID_SCALES.values():
            if _holds(shape := Shape.pyramid(width, height, len(arrays), element, scale), arrays):
                return shape
    raise InputError(
        f"{_describe(arrays)} is not a pyramid", "Pass a list of levels, each half the last, rounded up"
    )


def _holds(shape: Shape, arrays: list[Array]) -> bool:
    return [(array.shape, array.dtype) for array in arrays] == [(d, shape.dtype) for d in shape.array_dims()]


def _describe(arrays: list[Array]) -> str:
    return " + ".join(f"{array.dtype} {array.shape}" for array in arrays)


def channels_last(dims: tuple[int | None, ...]) -> bool:
    """Whether a tensor of pictures is NHWC rather than NCHW."""
    return dims[-3] not in (1, 3) and dims[-1] in (1, 3)


@lru_cache(maxsize=1024)  # verify asks for each size many times, at every point of a sweep
def _size_bytes(shape: Shape) -> int:
    return (shape.samples * shape.stored_bits + 7) // 8
