"""Software codecs. They run on the CPU, and block the thread that pushes to them."""

from __future__ import annotations

from typing import ClassVar

from socsim.data.shapes import Shape
from socsim.runtimes.gstreamer import video
from socsim.runtimes.gstreamer.buffers import Pixels
from socsim.runtimes.gstreamer.caps import Structure
from socsim.runtimes.gstreamer.elements.core.framing import Framing
from socsim.runtimes.gstreamer.pads import Pad
from socsim.runtimes.gstreamer.plan.planner import Planner
from socsim.runtimes.gstreamer.properties import Integer, Property, declare

_H264, _H265, _JPEG, _PNG = "video/x-h264", "video/x-h265", "image/jpeg", "image/png"
_YUV = f"{video.RAW},format={{I420,NV12,YV12,Y42B,Y444,NV16}}"
_DECODED = f"{video.RAW},format={{I420,Y42B,Y444,RGB,GRAY8}}"
_IN_PNG = f"{video.RAW},format={{RGB,RGBA,GRAY8}}"


class SoftwareCodec(Framing):
    def plan_work(self, planner: Planner, direction: str, picture: Pad, coded: Pad) -> None:
        """Video also reads a reference frame, and its work is shared among the cores."""
        is_video = coded.caps.media.startswith("video/")
        read_bytes = self.inputs[0].shape.size_bytes + (picture.shape.size_bytes if is_video else 0)
        pixels = picture.caps["width"] * picture.caps["height"]
        name = f"gst.{direction}_{'video' if is_video else 'image'}"
        priced = planner.on_cpu(name, read_bytes, self.outputs[0].shape.size_bytes, pixel=pixels)
        threads = self.values.get("threads", self.values.get("max-threads", 1)) if is_video else 1
        self.task = planner.task(self, planner.on_cores(priced, threads))


class SoftwareDecoder(SoftwareCodec):
    """Decodes on the CPU. The price is only a rough estimate: give a measured `time`."""

    sides: ClassVar = {
        "avdec_h264": (_H264, _DECODED),
        "avdec_h265": (_H265, _DECODED),
        "openh264dec": (_H264, _DECODED),
        "avdec_mjpeg": (_JPEG, _DECODED),
        "jpegdec": (_JPEG, _DECODED),
        "pngdec": (_PNG, _IN_PNG),
    }
    factories = tuple(sides)
    properties = declare(Integer("max-threads", 0, "How many cores share a frame of video. 0 is all."))
    harmless = "max-errors output-corrupt direct-rendering discard-corrupted-frames"
    unmodelled = "idct-method lowres skip-frame thread-type"

    def preferred(self, pad: Pad) -> Structure:
        usual = "RGB" if self.inputs[0].caps.media == _PNG else "I420"
        return Structure(video.RAW, {**super().preferred(pad).fields, "format": usual})

    def prepare(self, planner: Planner) -> None:
        self.plan_work(planner, "decode", self.outputs[0], self.inputs[0])
        planner.use_offered_pool(self.outputs[0])


class SoftwareEncoder(SoftwareCodec):
    """Encodes on the CPU, at a fast setting that holds no frames. For any other setting, give a measured `time`."""

    sides: ClassVar = {
        "x264enc": (_YUV, _H264),
        "openh264enc": (_YUV, _H264),
        "x265enc": (_YUV, _H265),
        "jpegenc": (video.RAW, _JPEG),
        "pngenc": (_IN_PNG, _PNG),
    }
    factories = tuple(sides)
    properties = declare(
        Integer("threads", 0, "How many cores share a frame of video. 0 is all."),
        Property(
            "tune",
            "",
            "Without zerolatency, x264enc and x265enc hold frames. That is not modelled, and a note says so.",
        ),
    )
    harmless = "bitrate quality key-int-max byte-stream aud snapshot"
    unmodelled = "speed-preset bframes rc-lookahead sliced-threads complexity compression-level idct-method"

    def shape(self, pad: Pad) -> Shape:
        return video.shape_of(pad.caps)

    def prepare(self, planner: Planner) -> None:
        self.plan_work(planner, "encode", self.inputs[0], self.outputs[0])
        if self.factory in ("x264enc", "x265enc") and not (
            "zerolatency" in self["tune"] or self["tune"] in ("4", "0x4", "0x00000004")
        ):
            self.warnings.append(
                f"NOT MODELLED: without tune=zerolatency, '{self.name}' holds dozens of frames, and adds as "
                "much latency."
            )

    def paint(self, pixels: Pixels) -> Pixels:
        return pixels
