"""Data objects as a workload file declares them."""

from __future__ import annotations

import math
from typing import Annotated, Any, Literal

import numpy as np
from pydantic import BeforeValidator, Field

from socsim.data import limits
from socsim.data.documents import Section
from socsim.data.formats import ELEMENTS
from socsim.data.paths import FilePaths
from socsim.data.shapes import PYRAMID_SCALES, Array, Rect, Shape, check_size
from socsim.data.units import Bytes, Count, FormatName, Size
from socsim.errors import InputError

Names = Annotated[
    tuple[str, ...], BeforeValidator(lambda given: [given] if isinstance(given, str) else given or ())
]
Pixels = Annotated[float, Field(ge=-1e5, le=1e5)]


class Source(Section):
    """The pictures that an input gets. Without `files`, a photograph moves by `shift` and `turn` each frame."""

    # Files, folders or patterns, used in numbered order and then again. The items of an array take them in
    # turn. A picture of another size is scaled to cover the image, and cropped. Raw files among pictures
    # are left out, with a note. Of a picture of complex numbers, the real part is used.
    files: FilePaths = ()
    shift_px: tuple[Pixels, Pixels] = Field((3.0, -2.0), alias="shift")  # in pixels
    turn_deg: float = Field(0.0, alias="turn")  # in degrees, clockwise
    offset_px: Pixels = Field(0.0, alias="offset")  # to the right, as between the eyes of a stereo pair
    slant_px: Pixels = Field(0.0, alias="slant")  # more offset at the bottom, less at the top, as on a road
    # If given, the photograph stands still, and this many objects move over it from frame 1 on.
    objects: Annotated[Count, Field(le=16)] | None = None
    # What a sensor with this filter would record.
    bayer: Literal["rggb", "bggr", "grbg", "gbrg"] | None = None
    bits: Annotated[Count, Field(le=16)] | None = None  # the bit depth of Bayer samples
    stride_bytes: Bytes | None = Field(None, alias="stride")  # from row to row, in raw files


class ObjectSpec(Section):
    """A data object. Keys that are left out are inferred from the kernel that writes it."""

    image: Size | None = None
    pyramid: Size | None = None  # the size of its base
    tensor: tuple[Count, ...] | None = None  # the sides of any other array; [] is a scalar
    size_bytes: Bytes | None = Field(None, alias="bytes")  # an opaque object: only its size matters
    format: FormatName | None = None  # U8 by default
    levels: Annotated[Count, Field(le=32)] | None = None  # of a pyramid
    scale: Literal["half", "orb"] | None = None  # of a pyramid
    value: Any = None  # the contents of a constant: a number, or nested lists
    source: Source | None = None  # the pictures that an input or a camera gets
    valid: tuple[int, int, int, int] | None = None  # left, top, right and bottom of an image's defined pixels

    def shape(self) -> Shape:
        """Return the declared part of the shape."""
        keys = {"image": self.image, "pyramid": self.pyramid, "tensor": self.tensor, "bytes": self.size_bytes}
        if len(given := [key for key, value in keys.items() if value is not None]) > 1:
            raise InputError(f"it is declared as both '{given[0]}' and '{given[1]}'", "Keep one")
        if given and not self.pyramid and (self.levels or self.scale):
            raise InputError(
                "only a pyramid has levels and a scale", f"Write 'pyramid' for '{given[0]}', or remove them"
            )
        if self.valid and not self.image:
            raise InputError(
                "only an image of a stated size has a valid region", "Add 'image: WxH', or remove it"
            )
        if self.size_bytes is not None:
            return Shape.opaque(self.size_bytes)
        if self.tensor is not None or (self.value is not None and not given):
            dims = self._numbers().shape if self.tensor is None else self.tensor
            limits.check(
                math.prod(dims), limits.MAX_OBJECT_BYTES, "the number of elements", "Check the sizes"
            )
            if self.format and self.format not in ELEMENTS:
                raise InputError(
                    f"{self.format} is a picture's format", "Give a tensor one such as U8 or F32"
                )
            return Shape("tensor", self.format, dims)
        size = self.image or self.pyramid
        is_pyramid = self.pyramid or self.levels or self.scale
        scale = PYRAMID_SCALES[self.scale] if self.scale else None
        kind = "pyramid" if is_pyramid else "image" if size else None
        shape = Shape(kind, self.format, size and (size[1], size[0]), self.levels, scale)  # type: ignore[arg-type]
        check_size(shape)
        return shape.with_valid(_region(Rect(*self.valid), shape)) if self.valid else shape

    def constant(self, shape: Shape) -> Array:
        """Return `value` as an array of `shape`. A single number fills the whole array."""
        numbers = self._numbers()
        with np.errstate(all="ignore"):
            cast = numbers.astype(shape.dtype)
        if shape.dtype.kind != "f" and not np.array_equal(cast, numbers):
            raise InputError(
                f"the value does not fit {shape.format}", "Give a format that holds it, such as F32"
            )
        try:
            (dims,) = shape.array_dims()
            return np.broadcast_to(cast, dims)
        except ValueError:
            raise InputError(
                f"the value does not fill {shape}", "Give one number, or one for each element"
            ) from None

    def _numbers(self) -> Array:
        try:
            numbers = np.array(self.value, np.float64)
        except (ValueError, TypeError, OverflowError):
            numbers = np.array(np.nan)
        if not np.isfinite(numbers).all():
            raise InputError("the value is not a number or a table of numbers", "Give rows of equal length")
        return numbers


def _region(valid: Rect, shape: Shape) -> Rect | None:
    if not (0 <= valid.left <= valid.right <= shape.width and 0 <= valid.top <= valid.bottom <= shape.height):
        fix = "Give left, top, right and bottom, in that order"
        raise InputError(f"the valid region {list(valid)} does not lie in {shape}", fix)
    return None if valid == (0, 0, shape.width, shape.height) else valid
