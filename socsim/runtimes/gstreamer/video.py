"""From negotiated caps to the shape of a buffer."""

from __future__ import annotations

import re

from socsim.data import formats
from socsim.data.shapes import Shape
from socsim.data.units import check_picture_size
from socsim.errors import InputError, suggest
from socsim.runtimes.gstreamer.caps import Structure

RAW = "video/x-raw"
BAYER = "video/x-bayer"
PICTURE_FIELDS = ("format", "width", "height", "framerate")

# Each of socsim's formats, with the GStreamer formats that have its layout. Channel order is ignored.
_LAYOUTS = {
    "NV12": "NV12",
    "NV21": "NV21",
    "IYUV": "I420 YV12",
    "YUV4": "Y444",
    "YUYV": "YUY2 YVYU",
    "UYVY": "UYVY VYUY",
    "RGB": "RGB BGR",
    "RGBX": "RGBx RGBA BGRx BGRA xRGB ARGB xBGR ABGR",
    "U8": "GRAY8",
    "U16": "GRAY16_LE GRAY16_BE",
}
FORMATS = {name: layout for layout, names in _LAYOUTS.items() for name in names.split()}
# For these formats socsim knows the size of a buffer, but cannot compute pixels.
_BY_BITS = {
    9: "YUV9 YVU9",
    12: "Y41B IYU1 NV12_64Z32 NV12_4L4 NV12_32L32 NV12_16L32S NV12_8L128",
    16: "NV16 NV61 Y42B RGB16 BGR16 RGB15 BGR15 NV12_10LE32 NV12_10LE40",
    20: "A420 AV12",
    24: "NV24 v308 IYU2 GBR RGBP BGRP v210 P010_10LE P010_10BE P012_LE P016_LE I420_10LE I420_10BE I420_12LE",
    32: "AYUV VUYA GBRA Y210 Y410 v216 r210 I422_10LE I422_12LE RGB10A2_LE BGR10A2_LE",
    48: "Y444_10LE Y444_12LE Y444_16LE GBR_10LE GBR_12LE",
    64: "ARGB64 AYUV64 RGBA64_LE ARGB64_LE BGRA64_LE ABGR64_LE",
}
_BITS_PER_PIXEL = {name: bits for bits, names in _BY_BITS.items() for name in names.split()}
# Assumed, if no element gives a bit rate. For H.264 it is 6 Mbit/s at 1080p30.
_CODED_BITS_PER_PIXEL = {"image/jpeg": 1.5, "image/png": 12, "video/x-h265": 0.06}
_DEFAULT_CODED_BITS_PER_PIXEL = 0.1


def same_layout(first: Structure, second: Structure) -> bool:
    keys = ("format", "width", "height")
    return first.media == second.media and all(first.get(key) == second.get(key) for key in keys)


def bayer_layout(caps: Structure) -> tuple[str, int]:
    """Return the colour pattern and the bit depth of a format such as `rggb10`. An RGB-IR pattern counts as RGGB."""
    pattern, bits = re.findall(r"([a-z]*)([0-9]{0,2})", caps["format"])[0]
    return pattern if pattern in ("bggr", "grbg", "gbrg") else "rggb", min(max(int(bits or 8), 8), 16)


def shape_of(caps: Structure) -> Shape:
    width, height = caps["width"], caps["height"]
    if min(width, height) < 1:
        raise InputError(f"a picture of {width}x{height} has no pixels", "Make both sides at least 1")
    check_picture_size(width, height)
    if caps.media == BAYER:
        return Shape.image(width, height, "U16" if bayer_layout(caps)[1] > 8 else "U8")
    if caps.media != RAW:
        bits_per_pixel = _CODED_BITS_PER_PIXEL.get(caps.media, _DEFAULT_CODED_BITS_PER_PIXEL)
    elif caps["format"] in FORMATS:
        layout = FORMATS[caps["format"]]
        across, down = formats.FORMATS[layout].multiple  # GStreamer pads an odd size
        return Shape.image(width + width % across, height + height % down, layout)
    elif caps["format"] in _BITS_PER_PIXEL:
        bits_per_pixel = _BITS_PER_PIXEL[caps["format"]]
    else:
        known = [*FORMATS, *_BITS_PER_PIXEL]
        raise InputError(f"unknown video format '{caps['format']}'", suggest(caps["format"], known))
    return Shape.opaque(max(round(width * height * bits_per_pixel / 8), 1))
