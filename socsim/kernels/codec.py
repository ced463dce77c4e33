"""Video and JPEG codecs. There is one kernel for each standard and direction, because SoCs support different sets."""

from __future__ import annotations

import io
from collections.abc import Callable
from typing import Annotated

import numpy as np
from pydantic import Field

from socsim.data.pictures import from_picture, viewable
from socsim.data.shapes import Array, Shape, Value
from socsim.data.units import Size
from socsim.errors import VerifyError
from socsim.kernels.declaration import Call, Pass, Port, image
from socsim.kernels.registry import kernel

BitsPerPixel = Annotated[float, Field(gt=0, le=24)]
Gop = Annotated[int, Field(ge=0)]

_FORMATS = ("NV12", "NV21", "IYUV", "YUYV", "UYVY")
_BITSTREAM = Port("bitstream", "opaque")
_HEADER_BYTES = 1024
_QUALITIES = (85, 50, 20, 1)


def _bitstream_shape(call: Call) -> Shape:
    """A buffer must hold the largest coded frame, which is much larger than the mean."""
    stated = call.stated()
    return Shape.opaque(stated.width or call.inputs[0].pixels // 2 + _HEADER_BYTES)


def _picture_shape(call: Call) -> Shape:
    stated = call.stated()
    if not (call.params["size"] or stated.dims):
        raise VerifyError("a decoder's output cannot be inferred", "Declare it, as in {image: 1920x1080}")
    width, height = call.params["size"] or (stated.width, stated.height)
    return Shape.image(width, height, stated.format or "NV12")


def _traffic(call: Call, picture: Shape) -> tuple[int, int]:
    """Return the mean bytes of a coded frame, and of the reference frame that is read for it."""
    coded_bytes = round(picture.pixels * call.params["bits_per_pixel"] / 8)
    gop = call.params.get("gop", 1)
    predicted_share = 1 - 1 / gop if gop else 1
    return coded_bytes, round(picture.pixels * 1.5 * predicted_share)


def _units(picture: Shape, reference_bytes: int) -> dict[str, float]:
    return {"pixel": picture.pixels, "sample": picture.size_bytes, "reference_byte": reference_bytes}


def _encoding(call: Call) -> list[Pass]:
    """An encoder also writes the reconstructed frame, as the reference for the next one."""
    picture = call.inputs[0]
    coded_bytes, reference_bytes = _traffic(call, picture)
    units = _units(picture, reference_bytes)
    return [Pass(units, picture.size_bytes + reference_bytes, coded_bytes + reference_bytes)]


def _decoding(call: Call) -> list[Pass]:
    picture = call.outputs[0]
    coded_bytes, reference_bytes = _traffic(call, picture)
    return [Pass(_units(picture, reference_bytes), coded_bytes + reference_bytes, picture.size_bytes)]


def _encoder(standard: str) -> Callable[[Callable[..., Array]], Callable[..., Array]]:
    return kernel(
        f"codec.{standard}_encode",
        inputs=[image("picture", *_FORMATS)],
        outputs=[_BITSTREAM],
        shapes=_bitstream_shape,
        fidelity="same job",
        work=_encoding,
    )


def _decoder(standard: str) -> Callable[[Callable[..., Value]], Callable[..., Value]]:
    return kernel(
        f"codec.{standard}_decode",
        inputs=[_BITSTREAM],
        outputs=[image("picture", *_FORMATS)],
        shapes=_picture_shape,
        fidelity="same job",
        work=_decoding,
    )


@_encoder("h264")
def h264_encode(picture: Value, *, bits_per_pixel: BitsPerPixel = 0.1, gop: Gop = 30, call: Call) -> Array:
    """Encode a frame of H.264. The time and traffic are the encoder's, but the bytes are a JPEG picture.

    `bits_per_pixel` is the mean bit rate: 0.1 is 6 Mbit/s at 1080p30. One frame in `gop` is an intra frame
    (with 0, none is). Every other frame reads and writes a reference frame.
    """
    return _compressed(picture, call)


@_encoder("h265")
def h265_encode(picture: Value, *, bits_per_pixel: BitsPerPixel = 0.06, gop: Gop = 30, call: Call) -> Array:
    """Encode a frame of H.265. Otherwise it is like `codec.h264_encode`."""
    return _compressed(picture, call)


@_encoder("jpeg")
def jpeg_encode(picture: Value, *, bits_per_pixel: BitsPerPixel = 1.5, call: Call) -> Array:
    """Encode a JPEG picture, with zeros after it. `bits_per_pixel` sets only the traffic."""
    return _compressed(picture, call)


@_decoder("h264")
def h264_decode(
    bitstream: Array,
    *,
    size: Size | None = None,
    bits_per_pixel: BitsPerPixel = 0.1,
    gop: Gop = 30,
    call: Call,
) -> Value:
    """Decode a frame of H.264. It reads what the encoding kernels write; other bytes give a grey picture.

    The picture has the declared size, or `size`. The other parameters are those of `codec.h264_encode`.
    """
    return _decompressed(bitstream, call.outputs[0])


@_decoder("h265")
def h265_decode(
    bitstream: Array,
    *,
    size: Size | None = None,
    bits_per_pixel: BitsPerPixel = 0.06,
    gop: Gop = 30,
    call: Call,
) -> Value:
    """Decode a frame of H.265. Otherwise it is like `codec.h264_decode`."""
    return _decompressed(bitstream, call.outputs[0])


@_decoder("jpeg")
def jpeg_decode(
    bitstream: Array, *, size: Size | None = None, bits_per_pixel: BitsPerPixel = 1.5, call: Call
) -> Value:
    """Decode a JPEG picture to the declared size, or to `size`. Other bytes give a grey picture."""
    return _decompressed(bitstream, call.outputs[0])


def _compressed(picture: Value, call: Call) -> Array:
    """Encode a JPEG picture at the best quality that fits the buffer."""
    from PIL import Image

    buffer_bytes = call.outputs[0].size_bytes
    rgb = Image.fromarray(viewable(picture, call.inputs[0]))
    for quality in _QUALITIES:
        rgb.save(coded := io.BytesIO(), "JPEG", quality=quality)
        if coded.tell() <= buffer_bytes:
            break
    return np.frombuffer(coded.getvalue()[:buffer_bytes].ljust(buffer_bytes, b"\0"), np.uint8)


def _decompressed(bitstream: Array, shape: Shape) -> Value:
    from PIL import Image

    try:
        with Image.open(io.BytesIO(bitstream.tobytes()), formats=["JPEG"]) as coded:
            rgb = np.asarray(coded.convert("RGB"))
    except (OSError, Image.DecompressionBombError):
        rgb = np.full((shape.height, shape.width, 3), 128, np.uint8)
    return from_picture(rgb, shape)
