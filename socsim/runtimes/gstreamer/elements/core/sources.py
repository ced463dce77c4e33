"""Test patterns and files."""

from __future__ import annotations

import re
from fractions import Fraction
from pathlib import PurePath
from typing import ClassVar

from socsim.plan.costs import Priced
from socsim.runtimes.gstreamer import video
from socsim.runtimes.gstreamer.bases.source import CAPS, Source
from socsim.runtimes.gstreamer.caps import ANY, Caps, Structure
from socsim.runtimes.gstreamer.pads import Pad, src_pad
from socsim.runtimes.gstreamer.plan.planner import Planner
from socsim.runtimes.gstreamer.properties import CapsProperty, Flag, Property, declare

IS_LIVE = Flag("is-live", False, "It produces each buffer at its time stamp, and not before.")
_MEDIA_BY_ENDING = {
    "video/x-h264": ".h264 .264 .avc",
    "video/x-h265": ".h265 .265 .hevc",
    "image/jpeg": ".jpg .jpeg .mjpeg .mjpg",
    "image/png": ".png",
    "video/quicktime": ".mp4 .mov .m4v",
    "video/x-matroska": ".mkv .webm",
    "video/x-msvideo": ".avi",
    "video/mpegts": ".ts",
    video.RAW: ".yuv .nv12 .rgb .raw",
}
_NAMED_SIZES = {"4k": (3840, 2160), "2160p": (3840, 2160), "1080p": (1920, 1080), "720p": (1280, 720)}


class VideoTestSrc(Source):
    """Draws frames on the CPU: by default 320x240 at 30 fps."""

    factories = ("videotestsrc",)
    pads = (src_pad(caps="video/x-raw; video/x-bayer"),)
    properties = declare(IS_LIVE)
    harmless = (
        "pattern k[0xyt] k[xyt][xyt2] xoffset yoffset *-color horizontal-speed animation-mode motion flip"
    )
    unmodelled = "timestamp-offset"
    all_listed = True

    knows_its_caps = True

    @property
    def live(self) -> bool:
        return bool(self["is-live"])

    def preferred(self, pad: Pad) -> Structure:
        return Structure(
            video.RAW, {"format": "I420", "width": 320, "height": 240, "framerate": Fraction(30)}
        )

    def fixate(self, pad: Pad, options: Caps) -> Structure:
        return super().fixate(pad, options[:1])

    def cost(self, planner: Planner) -> Priced:
        return planner.on_cpu("gst.fill", 0, self.outputs[0].shape.size_bytes)

    def prepare(self, planner: Planner) -> None:
        super().prepare(planner)
        planner.use_offered_pool(self.outputs[0])


class FakeSrc(Source):
    """Produces empty buffers as fast as the pipeline takes them."""

    factories = ("fakesrc",)
    properties = declare(IS_LIVE)
    harmless = "silent data size* filltype pattern signal-handoffs parentsize can-activate-* format"
    unmodelled = "datarate sync dump"
    all_listed = True

    @property
    def live(self) -> bool:
        return bool(self["is-live"])


class FileSrc(Source):
    """Reads a file as fast as the pipeline takes it. socsim does not open the file: a buffer is one frame."""

    factories: ClassVar[tuple[str, ...]] = ("filesrc", "souphttpsrc")
    properties = declare(
        Property(
            "location", "", "Its extension, and a size or a rate in its name, are used if caps are missing."
        )
    )

    def preferred(self, pad: Pad) -> Structure:
        return self.caps_by_name(pad, self["location"])

    def caps_by_name(self, pad: Pad, location: str) -> Structure:
        path = PurePath(location)
        media = next(
            (media for media, endings in _MEDIA_BY_ENDING.items() if path.suffix.lower() in endings.split()),
            "",
        )
        caps = super().preferred(pad)
        if media != video.RAW:
            caps = Structure(media or "video/x-h264", caps.without(["format"]).fields)
        name = path.name.lower()
        if named := re.search(r"(?<![0-9a-z])(4k|2160p|1080p|720p)([0-9]{2}(?![0-9]))?", name):
            width, height = _NAMED_SIZES[named[1]]
            caps = caps.with_fields({"width": width, "height": height})
        rate = re.search(r"(?<![0-9.])([0-9]{1,3})_?fps", name)
        if fps := int(rate[1] if rate else (named and named[2]) or 0):
            caps = caps.with_fields({"framerate": Fraction(fps)})
        if size := re.search(r"(?<![0-9])([1-7]?[0-9]{3})[x_]([1-4]?[0-9]{3})(?![0-9])", name):
            width, height = int(size[1]), int(size[2])
            caps = caps.with_fields({"width": width, "height": height} if min(width, height) >= 100 else {})
        return caps

    def cost(self, planner: Planner) -> Priced:
        size_bytes = self.outputs[0].shape.size_bytes
        return planner.on_cpu("gst.file", size_bytes, size_bytes)


class MultiFileSrc(FileSrc):
    """Reads numbered files, or one file repeatedly. It runs for `num-buffers` or `frames`, whatever its indices."""

    factories = ("multifilesrc",)
    properties = declare(CapsProperty("caps", ANY, CAPS))
    harmless = "loop index start-index stop-index"
