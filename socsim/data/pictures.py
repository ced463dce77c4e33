"""Convert between picture files and the arrays of any image format."""

from __future__ import annotations

import warnings
from pathlib import Path

import numpy as np
from PIL import Image, ImageOps

from socsim.data import limits
from socsim.data.channels import channels, combined
from socsim.data.colour_spaces import RGB_TO_YUV
from socsim.data.files import whole_file
from socsim.data.formats import ELEMENTS, FORMATS
from socsim.data.inputs import note_input
from socsim.data.shapes import Array, Shape, Value
from socsim.data.units import check_picture_size
from socsim.data.values import from_parts, parts_of
from socsim.errors import InputError, located

_RGB_TO_YUV = np.array(RGB_TO_YUV["bt709"], np.float32)  # OpenVX's default
_CHROMA_ZERO = np.array([0, 128, 128], np.float32)
_RGB565_SHIFTS, _RGB565_WHITE = np.array([11, 5, 0]), np.array([31, 63, 31])
_GRADIENTS = ("S8C2_PACKAGE", "S8C2_PLANAR")  # horizontal, then vertical
# Pillow hands some other formats to outside programs.
_FILE_FORMATS = ("PNG", "JPEG", "BMP", "PPM", "TIFF", "GIF", "WEBP")


def read_picture(path: Path) -> Array:
    """Read a grey file as H x W in its own bit depth, any other as H x W x 3, and NPY as it is stored."""
    note_input(path)
    with located(path), warnings.catch_warnings():
        warnings.simplefilter("ignore")
        try:
            if path.suffix.lower() == ".npy":
                return _read_npy(path)
            with Image.open(path, formats=_FILE_FORMATS) as file:
                check_picture_size(*file.size)
                upright = ImageOps.exif_transpose(file) or file
                if upright.mode == "F":
                    return np.asarray(upright)
                if upright.mode.startswith("I"):  # Pillow gives 32 bits for some 16-bit files
                    numbers = np.asarray(upright)
                    return numbers.astype(np.uint16) if _fits(numbers, np.dtype(np.uint16)) else numbers
                return np.asarray(upright.convert("L" if upright.mode in ("1", "L", "LA") else "RGB"))
        except (OSError, ValueError, EOFError, SyntaxError, Image.DecompressionBombError) as error:
            cause = getattr(error, "strerror", None) or "it is damaged, too large, or not a picture"
            raise InputError(
                f"cannot read the picture: {cause}", "Give a PNG, JPEG, BMP, PGM or NPY file"
            ) from None


def _read_npy(path: Path) -> Array:
    stored = np.lib.format.open_memmap(path, mode="r")
    limits.check(stored.size, 4 * limits.MAX_PICTURE_PIXELS, "the array's size", "Use a smaller one")
    return np.array(stored, stored.dtype.newbyteorder("="))


def check_numbers(array: Array) -> None:
    if array.dtype.kind not in "biuf":
        raise InputError(f"it holds {array.dtype}", "Save an array of real numbers")


def _fits(numbers: Array, dtype: np.dtype[np.generic]) -> bool:
    with np.errstate(all="ignore"):
        return dtype.kind == "f" or np.array_equal(numbers.astype(dtype), numbers)


def write_picture(path: Path, value: Value, shape: Shape) -> Path:
    with whole_file(path) as draft:
        Image.fromarray(viewable(value, shape)).save(draft, compress_level=3)
    return path


def viewable(value: Value, shape: Shape) -> Array:
    """Convert to 8-bit grey or RGB for display. Wider numbers are scaled so that their range fills 0 to 255."""
    if shape.kind == "pyramid":
        return viewable(value[0], shape.level(0))
    if shape.format in ("RGB", "RGBX"):
        return np.asarray(value)[..., :3]
    if shape.format == "BGRX":
        return np.asarray(value)[..., 2::-1]
    if shape.format == "RGB565":
        return _bytes(
            (np.asarray(value)[..., None] >> _RGB565_SHIFTS & _RGB565_WHITE) * (255 / _RGB565_WHITE)
        )
    if shape.format == "NV12_P12":
        return viewable([_bytes(plane >> 4) for plane in value], shape.with_format("NV12"))
    if shape.format in ("BGR", "U8C3_PLANAR"):
        return _channels_of(value)[..., ::-1]
    if shape.format in _GRADIENTS:
        return viewable(np.abs(_channels_of(value).astype(np.int16)).sum(axis=2), Shape())
    if isinstance(value, list) or value.ndim == 3:
        rgb = (_yuv_of(value, shape) - _CHROMA_ZERO) @ np.linalg.inv(_RGB_TO_YUV).T
        return _bytes(rgb)
    if value.dtype == np.uint8:
        return value
    numbers = np.nan_to_num(value.astype(np.float64))
    return _bytes((numbers - numbers.min()) * (255 / (np.ptp(numbers) or 1)))


def from_picture(picture: Array, shape: Shape) -> Value:
    """Make an image of `shape` from a grey or RGB picture: scale it to cover, crop it, and convert it."""
    if shape.format in ("BGR", "U8C3_PLANAR"):
        return _stored(np.asarray(from_picture(picture, shape.with_format("RGB")))[..., ::-1], shape)
    if [picture.shape] == shape.array_dims() and picture.dtype == shape.dtype:
        return picture
    picture = picture.real  # an inverse FFT gives a picture as complex numbers
    check_numbers(picture)
    if picture.shape[2:] == (1,):
        picture = picture[..., 0]
    if picture.ndim not in (2, 3) or picture.shape[2:] not in ((), (3,), (4,)) or not picture.size:
        raise InputError(f"an array of {picture.shape} is not a picture", "Give H x W or H x W x 3")
    if picture.dtype != np.uint8:
        is_wide_grey = picture.ndim == 2 and shape.format in ELEMENTS and shape.dtype.itemsize > 1
        if is_wide_grey and _fits(picture, shape.dtype):
            return _resized_numbers(picture, shape)
        picture = _eight_bits(picture)
    fitted = ImageOps.fit(Image.fromarray(picture), (shape.width, shape.height))
    if shape.format in ("RGB", "RGBX"):
        return np.asarray(fitted.convert("RGB").convert(shape.format))
    if shape.format == "BGRX":
        return np.asarray(fitted.convert("RGB").convert("RGBX"))[..., [2, 1, 0, 3]]
    if shape.format == "RGB565":
        levels = np.rint(np.asarray(fitted.convert("RGB")) * (_RGB565_WHITE / 255)).astype(np.uint16)
        return (levels << _RGB565_SHIFTS).sum(axis=2).astype(np.uint16)
    if shape.format in ("P12", "NV12_P12"):
        narrow = from_picture(
            np.asarray(fitted), shape.with_format("U8" if shape.format == "P12" else "NV12")
        )
        return from_parts([part.astype(np.uint16) << 4 for part in parts_of(narrow)], shape)
    if shape.format in _GRADIENTS:
        down, across = np.gradient(np.asarray(fitted.convert("L"), np.float32))
        return _stored(np.dstack([across, down]).clip(-128, 127).astype(np.int8), shape)
    if shape.array_dims() == [shape.dims]:
        grey = np.asarray(fitted.convert("L"))
        return grey > 127 if shape.format == "U1" else grey.astype(shape.dtype)
    return _planes_of(np.asarray(fitted.convert("RGB")) @ _RGB_TO_YUV.T + _CHROMA_ZERO, shape)


def _resized_numbers(picture: Array, shape: Shape) -> Array:
    """Scale and crop a grey picture whose numbers fit the format, and keep their range."""
    if picture.shape != shape.dims:
        floats = Image.fromarray(picture.astype(np.float32))
        scaled = np.asarray(ImageOps.fit(floats, (shape.width, shape.height)), np.float64)
        picture = (scaled if shape.dtype.kind == "f" else np.rint(scaled)).clip(picture.min(), picture.max())
    return picture.astype(shape.dtype)


def _eight_bits(picture: Array) -> Array:
    """Floats from 0 to 1 are shares of white. A grey picture that does not fit 8 bits is stretched to them."""
    if picture.dtype.kind in "bf" and picture.min() >= 0 and picture.max() <= 1:
        return _bytes(picture * 255.0)
    if picture.ndim == 3 or (picture.min() >= 0 and picture.max() <= 255):
        return _bytes(np.nan_to_num(picture))
    return viewable(picture, Shape())


def to_bayer(rgb: Array, pattern: str, bits: int, shape: Shape) -> Array:
    """Sample the picture as a sensor with this Bayer pattern would."""
    raw = np.empty(rgb.shape[:2], shape.dtype)
    for index, colour in enumerate(pattern):
        site = np.s_[index // 2 :: 2, index % 2 :: 2]
        raw[site] = np.rint(rgb[site][..., "rgb".index(colour)] * ((2**bits - 1) / 255))
    return raw


def _bytes(numbers: Array) -> Array:
    return np.clip(np.rint(numbers), 0, 255).astype(np.uint8)


def _channels_of(value: Value) -> Array:
    return np.dstack(value) if isinstance(value, list) else value


def _stored(samples: Array, shape: Shape) -> Value:
    """Store H x W x C channels in the layout of `shape`: interleaved, or one plane for each channel."""
    if len(shape.array_dims()) == 1:
        return np.ascontiguousarray(samples)
    return list(np.ascontiguousarray(np.moveaxis(samples, 2, 0)))


def _planes_of(yuv: Array, shape: Shape) -> Value:
    """Subsample and arrange H x W x 3 YUV in the format of `shape`."""
    across, down = FORMATS[shape.format or ""].multiple
    chroma = yuv[..., 1:].reshape(shape.height // down, down, shape.width // across, across, 2).mean((1, 3))
    return combined([_bytes(each) for each in (yuv[..., 0], chroma[..., 0], chroma[..., 1])], shape)


def _yuv_of(value: Value, shape: Shape) -> Array:
    """Expand an image in any YUV format to H x W x 3."""
    luma, *parts = channels(value, shape.format)
    chroma = np.dstack(parts)
    for axis in (0, 1):
        chroma = chroma.repeat(luma.shape[axis] // chroma.shape[axis], axis)
    return np.dstack([luma, chroma]).astype(np.float32)
