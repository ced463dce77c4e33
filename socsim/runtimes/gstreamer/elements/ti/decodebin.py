"""The bins that choose a decoder: the SoC's codec if it has one, and else software."""

from __future__ import annotations

from collections.abc import Mapping

from socsim.data.shapes import Shape
from socsim.hardware.soc import Codec
from socsim.kernels.registry import find_kernel
from socsim.plan.costs import Priced
from socsim.plan.placement import targets_with
from socsim.runtimes.gstreamer import video
from socsim.runtimes.gstreamer.caps import ANY, Caps, Structure
from socsim.runtimes.gstreamer.element import Element
from socsim.runtimes.gstreamer.elements.core.sources import FileSrc
from socsim.runtimes.gstreamer.elements.ti.node import Node
from socsim.runtimes.gstreamer.elements.ti.v4l2 import MEDIA, Decoder, picture_of
from socsim.runtimes.gstreamer.flow import PoolSize
from socsim.runtimes.gstreamer.pads import Pad, sink_pad, src_pad
from socsim.runtimes.gstreamer.plan.planner import Planner
from socsim.runtimes.gstreamer.properties import Property, declare

_STANDARDS = {media: standard for standard, media in MEDIA.items()} | {"image/png": "png"}
_ONLY_VIDEO = "socsim simulates only its video: remove the audio branch"
_HARMLESS = "max-size-* connection-speed expose-all-streams force-sw-decoders"


def _has_decoder(planner: Planner, standard: str) -> bool:
    return standard in MEDIA and bool(targets_with(planner.soc, find_kernel(f"codec.{standard}_decode")))


def _in_software(planner: Planner, standard: str, coded: Shape, pad: Pad) -> Priced:
    is_video = standard.startswith("h26")
    read_bytes = coded.size_bytes + (pad.shape.size_bytes if is_video else 0)
    name = "gst.decode_video" if is_video else "gst.decode_image"
    priced = planner.on_cpu(name, read_bytes, pad.shape.size_bytes, pixel=picture_of(pad).pixels)
    return planner.on_cores(priced, 0 if is_video else 1)


def _assumption(element: Element) -> str:
    return f"ASSUMED: '{element.name}' decodes H.264. For another codec, name the demuxer and the decoder."


class DecodeBin(Decoder):
    """Decodes on the SoC's codec if it supports the standard, or else on the CPU. Containers are assumed to hold
    H.264.
    """

    factories = ("decodebin", "decodebin3")
    pads = (sink_pad(), src_pad("src_%u", f"{video.RAW},format={{NV12,I420,NV21,RGB}}", max_pads=1))
    harmless = _HARMLESS
    no_output_left = _ONLY_VIDEO
    unmodelled = "use-buffering"

    @property
    def standard(self) -> str:
        return _STANDARDS.get(self.inputs[0].caps.media, "h264")

    def accepted(self, pad: Pad, downstream: Mapping[Pad, Caps]) -> Caps:
        return Element.accepted(self, pad, downstream) or ANY

    def prepare(self, planner: Planner) -> None:
        coded, pad = self.inputs[0], self.outputs[0]
        if coded.caps.media not in (*_STANDARDS, video.RAW):
            self.warnings.append(_assumption(self))
        if coded.caps.media == video.RAW:
            self.task = planner.task(self, planner.on_cpu("gst.buffer"))
        elif _has_decoder(planner, self.standard) and pad.caps["format"] != "RGB":
            super().prepare(planner)
        else:
            self.task = planner.task(self, _in_software(planner, self.standard, coded.shape, pad))
            planner.use_offered_pool(pad)


class UriDecodeBin(FileSrc):
    """A file or an RTSP stream, with its decoder. The frames that a decoder holds are not simulated."""

    factories = ("uridecodebin", "uridecodebin3")
    pads = (src_pad("src_%u", f"{video.RAW},format={{NV12,I420}}", max_pads=1),)
    properties = declare(Property("uri", "", "Without caps, a size in the name is used. rtsp:// is live."))
    harmless = _HARMLESS
    no_output_left = _ONLY_VIDEO
    unmodelled = "use-buffering buffer-* download"

    @property
    def live(self) -> bool:
        return bool(self["uri"].startswith(("rtsp", "udp", "srt")))

    def preferred(self, pad: Pad) -> Structure:
        return Structure(video.RAW, {**self.caps_by_name(pad, self["uri"]).fields, "format": "NV12"})

    def prepare(self, planner: Planner) -> None:
        pad = self.outputs[0]
        self.warnings.append(_assumption(self))
        coded = video.shape_of(Structure(MEDIA["h264"], pad.caps.fields))
        if not _has_decoder(planner, "h264"):
            self.plan_source(planner, _in_software(planner, "h264", coded, pad))
            return
        node = Node.bind("codec.h264_decode", [coded], [pad.shape])
        target = targets_with(planner.soc, node.kernel)[0]
        self.plan_source(planner, planner.on_target(target, *node), target)
        codec = planner.soc.engines[planner.soc.targets[target].engine].codec or Codec()
        planner.pool(pad, PoolSize(codec.least_buffers, memory="dmabuf"))
