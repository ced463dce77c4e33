"""Parsers, payloaders, muxers and demuxers. They wrap encoded frames on the CPU, and a buffer stays one frame."""

from __future__ import annotations

from collections.abc import Mapping
from typing import ClassVar

from socsim.data.shapes import Shape
from socsim.engine.threads import Thread, Waiting
from socsim.runtimes.gstreamer import video
from socsim.runtimes.gstreamer.bases.aggregator import Aggregator
from socsim.runtimes.gstreamer.bases.transform import Transform
from socsim.runtimes.gstreamer.buffers import Buffer
from socsim.runtimes.gstreamer.caps import ANY, Caps, Structure, intersect
from socsim.runtimes.gstreamer.caps_text import parse_caps
from socsim.runtimes.gstreamer.element import Element
from socsim.runtimes.gstreamer.elements.core.capture import RTP
from socsim.runtimes.gstreamer.pads import Pad, sink_pad, src_pad
from socsim.runtimes.gstreamer.plan.planner import Planner

_H264, _H265, _JPEG = "video/x-h264", "video/x-h265", "image/jpeg"
_CODED = f"{_H264}; {_H265}; {_JPEG}; video/x-vp8; video/x-vp9; video/x-av1; video/mpeg; {video.RAW}"
_IN_RTP = {"h264": _H264, "h265": _H265, "jpeg": _JPEG, "vp8": "video/x-vp8", "vp9": "video/x-vp9"}
_IN_RTP |= {"vraw": video.RAW, "mp2t": "video/mpegts"}
_CONTAINERS = {
    "qt": "video/quicktime",
    "mp4": "video/quicktime",
    "matroska": "video/x-matroska",
    "webm": "video/webm",
    "avi": "video/x-msvideo",
    "flv": "video/x-flv",
    "mpegts": "video/mpegts",
    "ts": "video/mpegts",
    "multipart": "multipart/x-mixed-replace",
}
_SOUND_BYTES = 512  # per video frame: about 128 kbit/s


class Framing(Transform):
    """One class serves several elements, which differ only in the media types of their pads."""

    sides: ClassVar[Mapping[str, tuple[str, str]]]
    converts: ClassVar[tuple[str, ...]] = ("media",)

    def accepted(self, pad: Pad, downstream: Mapping[Pad, Caps]) -> Caps:
        before, after = map(parse_caps, self.sides[self.factory])
        given = {output: intersect(allowed, after) for output, allowed in downstream.items()}
        return intersect(super().accepted(pad, given), before)

    def gives(self, pad: Pad) -> Caps:
        return parse_caps(self.sides[self.factory][1])

    def shape(self, pad: Pad) -> Shape:
        return (
            video.shape_of(pad.caps)
            if pad.caps.media == video.RAW
            else Shape.opaque(self.inputs[0].shape.size_bytes)
        )

    def prepare(self, planner: Planner) -> None:
        size_bytes = self.inputs[0].shape.size_bytes
        self.task = planner.task(
            self, planner.on_cpu("gst.parse", size_bytes, 0 if self.in_place else size_bytes)
        )


class Parser(Framing):
    """Finds the frames in an encoded stream."""

    sides: ClassVar = {"h264parse": (_H264, _H264), "h265parse": (_H265, _H265), "jpegparse": (_JPEG, _JPEG)}
    factories = tuple(sides)
    harmless = "config-interval disable-passthrough update-timecode"
    converts = ("stream-format", "alignment")

    in_place = True


class Payloader(Framing):
    """Splits frames into RTP packets."""

    sides: ClassVar = {f"rtp{name}pay": (media, RTP) for name, media in _IN_RTP.items()}
    factories = tuple(sides)
    harmless = "pt ssrc mtu *-offset config-interval sprop-parameter-sets aggregate-mode perfect-rtptime"


class Depayloader(Framing):
    """Assembles frames from RTP packets."""

    sides: ClassVar = {f"rtp{name}depay": (RTP, media) for name, media in _IN_RTP.items()}
    factories = tuple(sides)
    harmless = "source-info max-reorder wait-for-keyframe request-keyframe"


class Chopper(Element):
    """Splits buffers into smaller ones. In socsim a buffer stays one frame."""

    factories = ("rndbuffersize",)
    harmless = "min max seed"


class Demuxer(Element):
    """Extracts the streams from a container. Audio is one small buffer for each frame."""

    factories = ("qtdemux", "matroskademux", "avidemux", "flvdemux", "tsdemux", "parsebin")
    pads = (
        sink_pad(),
        src_pad("video_%u", _CODED),
        src_pad("audio_%u", optional=True),
        src_pad("%s", optional=True),
    )
    harmless = "program-number emit-stats"
    converts = ("media",)

    def accepted(self, pad: Pad, downstream: Mapping[Pad, Caps]) -> Caps:
        return super().accepted(pad, {each: caps for each, caps in downstream.items() if not _is_sound(each)})

    def preferred(self, pad: Pad) -> Structure:
        return Structure(
            "audio/mpeg" if _is_sound(pad) else _H264, super().preferred(pad).without(["format"]).fields
        )

    def shape(self, pad: Pad) -> Shape:
        return Shape.opaque(_SOUND_BYTES) if _is_sound(pad) else video.shape_of(pad.caps)

    def prepare(self, planner: Planner) -> None:
        self.task = planner.task(self, planner.on_cpu("gst.parse", self.inputs[0].shape.size_bytes))

    def chain(self, thread: Thread, pad: Pad, buffer: Buffer) -> Waiting[None]:
        yield thread.execute(self.task, buffer.number)
        for output in self.outputs:
            yield from self.push(thread, buffer.hold(), output)
        buffer.release(thread)


class Muxer(Aggregator):
    """Puts streams into a container, in order of time stamp. It has its own thread."""

    factories = tuple(f"{name}mux" for name in _CONTAINERS if name != "ts")
    pads = (
        sink_pad("video_%u"),
        sink_pad("audio_%u", independent_caps=True, optional=True),
        sink_pad("%s", optional=True),
        src_pad(),
    )
    harmless = (
        "faststart* streamable *-timescale fragment-* alignment *-interval writing-app reserved-* boundary"
    )
    converts = ("media",)

    last_number = 0  # the first video's latest frame

    def gives(self, pad: Pad) -> Caps:
        return parse_caps(_CONTAINERS[self.factory.removesuffix("mux")])

    def offered(self, pad: Pad) -> Caps:
        return super().offered(pad) if self.main_input else ANY

    def shape(self, pad: Pad) -> Shape:
        return Shape.opaque(sum(each.shape.size_bytes for each in self.inputs))

    def prepare(self, planner: Planner) -> None:
        size_bytes = self.outputs[0].shape.size_bytes
        self.task = planner.task(self, planner.on_cpu("gst.parse", size_bytes, size_bytes))

    def aggregate(self, thread: Thread) -> Waiting[bool]:
        """Each frame of the first video goes out with the other inputs' data up to its time stamp."""
        while any(not (queue.entries or queue.ended) for queue in self.queues.values()):
            yield self.changed.event()
        if not (waiting := [queue for queue in self.queues.values() if queue.entries]):
            return False
        queue = min(waiting, key=lambda queue: queue.entries[0][0].pts_ns)
        buffer = queue.pop(thread)
        if queue.pad is self.main_input:
            self.last_number = buffer.number
            yield from self.combine(thread, [buffer])
        self.renumber(queue.pad, buffer.number, self.last_number)
        buffer.release(thread)
        return True


def _is_sound(pad: Pad) -> bool:
    return pad.name.startswith("audio")
