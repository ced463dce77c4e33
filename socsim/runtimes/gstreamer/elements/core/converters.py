"""Conversion, scaling, cropping and drawing on the CPU."""

from __future__ import annotations

from collections.abc import Mapping
from typing import ClassVar

import numpy as np

from socsim.data.shapes import Shape
from socsim.errors import VerifyError
from socsim.plan.costs import Priced
from socsim.runtimes.gstreamer import video
from socsim.runtimes.gstreamer.bases.transform import QOS, Transform
from socsim.runtimes.gstreamer.buffers import Pixels
from socsim.runtimes.gstreamer.caps import Caps, Structure
from socsim.runtimes.gstreamer.pads import Pad, sink_pad, src_pad
from socsim.runtimes.gstreamer.plan.planner import Planner, in_turn
from socsim.runtimes.gstreamer.properties import Choice, Flag, Integer, declare

_ANY_RAW = "video/x-raw(ANY)"
_EDGES = ("left", "right", "top", "bottom")
_TURNS = ("none", "clockwise", "rotate-180", "counterclockwise")
_FLIPS = ("horizontal-flip", "vertical-flip", "upper-left-diagonal", "upper-right-diagonal", "automatic")
_DIRECTIONS = ("identity", "90r", "180", "90l", "horiz", "vert", "ul-lr", "ur-ll", "auto")


class VideoFilter(Transform):
    """A filter that is in passthrough mode when both sides have the same caps."""

    pads = (sink_pad(caps=_ANY_RAW), src_pad(caps=_ANY_RAW))
    properties = declare(Flag("qos", True, QOS))

    def passes_buffers(self) -> bool:
        return self.in_place or not self.changes_caps()

    def cost(self, planner: Planner) -> Priced:
        return planner.on_cpu("gst.copy", self.outputs[0].shape.size_bytes, self.outputs[0].shape.size_bytes)

    def prepare(self, planner: Planner) -> None:
        if self.in_place or not self.passes_buffers():
            self.task = planner.task(self, self.cost(planner))
        if not self.passes_buffers():
            planner.use_offered_pool(self.outputs[0])


class VideoConvertScale(VideoFilter):
    """Changes the format and the size."""

    factories: ClassVar[tuple[str, ...]] = ("videoconvertscale", "autovideoconvert")
    properties = declare(Integer("n-threads", 1, "How many cores share each frame. 0 is all."))
    harmless = "add-borders sharpness sharpen dither* envelope chroma-* alpha-* matrix-mode"
    unmodelled = "method gamma-* primaries-mode"
    converts: ClassVar[tuple[str, ...]] = ("format", "width", "height")

    def fixate(self, pad: Pad, options: Caps) -> Structure:
        """If only the width or the height is given, the other is unchanged, unless the pixel aspect ratio is given."""
        caps, before = super().fixate(pad, options), self.inputs[0].caps
        chosen = next(each for each in options if not each.conflict(caps))
        for given, free in (("width", "height"), ("height", "width")):
            if (
                "pixel-aspect-ratio" in chosen.fields
                and chosen.get(given) == caps[given]
                and chosen.get(free) != caps[free]
            ):
                in_proportion = max(round(before[free] * caps[given] / before[given]), 1)
                return Structure(caps.media, chosen.fields, caps.features).fixated(
                    {**caps.fields, free: in_proportion}
                )
        return caps

    def cost(self, planner: Planner) -> Priced:
        before, after = self.inputs[0], self.outputs[0]
        moved = before.shape.size_bytes, after.shape.size_bytes
        pixels = [pad.caps["width"] * pad.caps["height"] for pad in (before, after)]
        parts = []
        if any(before.caps[key] != after.caps[key] for key in ("width", "height")):
            parts.append(planner.on_cpu("gst.scale", *moved, pixel=pixels[1]))
            moved = 0, 0
        if before.caps["format"] != after.caps["format"] or not parts:
            parts.append(planner.on_cpu("gst.convert", *moved, pixel=min(pixels)))
        return planner.on_cores(in_turn(parts), self["n-threads"])


class VideoConvert(VideoConvertScale):
    """Changes the format."""

    factories = ("videoconvert",)
    converts = ("format",)


class VideoScale(VideoConvertScale):
    """Changes the size."""

    factories = ("videoscale",)
    converts = ("width", "height")


class Bayer2Rgb(VideoFilter):
    """Converts Bayer samples to RGB."""

    factories = ("bayer2rgb",)
    pads = (
        sink_pad(caps=video.BAYER),
        src_pad(caps="video/x-raw,format={RGBx,xRGB,BGRx,xBGR,RGBA,ARGB,BGRA,ABGR}"),
    )
    converts = ("media",)

    def cost(self, planner: Planner) -> Priced:
        before, after = self.inputs[0].shape, self.outputs[0].shape
        return planner.on_cpu("gst.convert", before.size_bytes, after.size_bytes, pixel=after.pixels)

    def paint(self, pixels: Pixels) -> Pixels:
        """Each 2x2 cell of samples gives one pixel, and the result is scaled up."""
        pattern, bits = video.bayer_layout(self.inputs[0].caps)
        samples = np.asarray(pixels.value)[: pixels.shape.height // 2 * 2, : pixels.shape.width // 2 * 2]
        places = (divmod(pattern.index(colour), 2) for colour in "rgb")
        linear = np.dstack([samples[row::2, column::2] for row, column in places]) / (2**bits - 1)
        picture = np.rint(255 * linear).astype(np.uint8)
        return Pixels(picture, Shape.image(picture.shape[1], picture.shape[0], "RGB")).as_image(
            self.outputs[0].shape
        )


class VideoCrop(VideoFilter):
    """Crops the edges."""

    factories = ("videocrop",)
    properties = declare(*(Integer(edge, 0, f"Pixels to crop at the {edge}.", 0, 16384) for edge in _EDGES))
    converts = ("width", "height")

    def accepted(self, pad: Pad, downstream: Mapping[Pad, Caps]) -> Caps:
        return (
            tuple(self._resized(each, 1) for allowed in downstream.values() for each in allowed)
            or pad.template.caps
        )

    def offered(self, pad: Pad) -> Caps:
        caps = self._resized(self.inputs[0].caps, -1)
        if min(caps["width"], caps["height"]) < 1:
            raise VerifyError(f"'{self.name}' crops the whole picture", "Crop less, or use a larger picture")
        return (caps,)

    def paint(self, pixels: Pixels) -> Pixels:
        before, after = self.inputs[0].caps, self.outputs[0].caps
        picture = np.asarray(pixels.as_image(Shape.image(before["width"], before["height"], "RGB")).value)
        left, right, top, bottom = (max(-self[edge], 0) for edge in _EDGES)
        padded = np.pad(picture, ((top, bottom), (left, right), (0, 0)))
        cut = padded[max(self["top"], 0) :, max(self["left"], 0) :][: after["height"], : after["width"]]
        return Pixels(cut, Shape.image(after["width"], after["height"], "RGB")).as_image(
            self.outputs[0].shape
        )

    def _resized(self, caps: Structure, sign: int) -> Structure:
        cuts = {"width": self["left"] + self["right"], "height": self["top"] + self["bottom"]}
        sides = {key: caps[key] + sign * cut for key, cut in cuts.items() if isinstance(caps.get(key), int)}
        return self.carried(caps).with_fields(sides)


class VideoBox(VideoCrop):
    """Crops the edges, or adds borders."""

    factories = ("videobox",)
    properties = declare(
        *(
            Integer(edge, 0, f"Pixels to crop at the {edge}. A negative number adds a border.", -16384, 16384)
            for edge in _EDGES
        )
    )
    harmless = "fill alpha border-alpha"
    unmodelled = "autocrop"


class VideoFlip(VideoFilter):
    """Rotates or mirrors the picture."""

    factories = ("videoflip",)
    properties = declare(
        Choice("method", "none", "The rotation or flip.", (*_TURNS, *_FLIPS)),
        Choice("video-direction", "identity", "The newer name of `method`.", _DIRECTIONS),
    )
    converts = ("width", "height")

    @property
    def method(self) -> int:
        return (_DIRECTIONS.index(self["video-direction"]) or (*_TURNS, *_FLIPS).index(self["method"])) % 8

    def passes_buffers(self) -> bool:
        return not self.method

    def accepted(self, pad: Pad, downstream: Mapping[Pad, Caps]) -> Caps:
        return (
            tuple(self._turned(each) for allowed in downstream.values() for each in allowed)
            or pad.template.caps
        )

    def offered(self, pad: Pad) -> Caps:
        return (self._turned(self.inputs[0].caps),)

    def cost(self, planner: Planner) -> Priced:
        shape = self.outputs[0].shape
        return planner.on_cpu("gst.scale", shape.size_bytes, shape.size_bytes, pixel=shape.pixels)

    def paint(self, pixels: Pixels) -> Pixels:
        picture = np.asarray(pixels.as_image(pixels.shape.with_format("RGB")).value)
        mirrored = {
            4: (picture[:, ::-1], 0),
            5: (picture[::-1], 0),
            6: (picture[::-1], 1),
            7: (picture[::-1], 3),
        }
        picture, quarters = mirrored.get(self.method, (picture, self.method))
        turned = np.ascontiguousarray(np.rot90(picture, -quarters))
        return Pixels(turned, Shape.image(turned.shape[1], turned.shape[0], "RGB")).as_image(
            self.outputs[0].shape
        )

    def _turned(self, caps: Structure) -> Structure:
        names = {"width": "height", "height": "width"} if self.method in (1, 3, 6, 7) else {}
        return Structure(
            caps.media, {names.get(key, key): value for key, value in caps.fields.items()}, caps.features
        )


class Overlay(VideoFilter):
    """Draws a line of text on the picture. socsim counts the time, but draws nothing."""

    factories = ("textoverlay", "timeoverlay", "clockoverlay")
    pads = (sink_pad("video_sink", _ANY_RAW), src_pad(caps=_ANY_RAW))
    properties = declare(Flag("qos", False, QOS))
    harmless = "*"

    in_place = True

    def cost(self, planner: Planner) -> Priced:
        band_bytes = self.inputs[0].shape.size_bytes // 20
        return planner.on_cpu("gst.blend", band_bytes, band_bytes, pixel=self.inputs[0].shape.pixels // 20)
