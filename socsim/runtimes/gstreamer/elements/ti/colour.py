"""Colour conversion on a DSP or on the Arm, and TI's other picture elements that run on the Arm."""

from __future__ import annotations

import numpy as np

from socsim.data.shapes import Shape
from socsim.plan.costs import Priced
from socsim.runtimes.gstreamer import video
from socsim.runtimes.gstreamer.buffers import Pixels
from socsim.runtimes.gstreamer.caps import Caps, Structure
from socsim.runtimes.gstreamer.elements.core.converters import VideoFilter
from socsim.runtimes.gstreamer.elements.ti.motion import DSP
from socsim.runtimes.gstreamer.elements.ti.node import ARM, Node, OpenVxFilter, channels
from socsim.runtimes.gstreamer.elements.ti.scaler import ROI, region
from socsim.runtimes.gstreamer.pads import Pad, sink_pad, src_pad
from socsim.runtimes.gstreamer.plan.planner import Planner
from socsim.runtimes.gstreamer.properties import Choice, Flag, declare

NV12 = "video/x-raw,format=NV12"
_ARM_INPUTS, _ARM_OUTPUTS = "format={NV12,RGB,NV21,I420,UYVY,YUY2,GRAY8}", "format={RGB,NV12,I420}"
_NO_QOS = Flag("qos", False, "Drop a buffer if a sink reports that it would be late.")


def _conversion(planner: Planner, before: Pad, after: Pad) -> Priced:
    count = channels(before)
    read_bytes, write_bytes = before.shape.size_bytes * count, after.shape.size_bytes * count
    return planner.on_cpu("ti.convert", read_bytes, write_bytes, pixel=after.shape.pixels * count)


class Converter(OpenVxFilter):
    converts = ("format",)

    def passes_buffers(self) -> bool:
        return video.same_layout(self.inputs[0].caps, self.outputs[0].caps)


class ColorConvert(Converter):
    """Changes the format on a DSP."""

    factories = ("tiovxcolorconvert",)
    pads = (
        sink_pad(caps="video/x-raw(ANY),format={NV12,RGB,RGBx,NV21,UYVY,YUY2,I420}"),
        src_pad(caps="video/x-raw(ANY),format={RGB,RGBx,NV12,I420,Y444}"),
    )
    properties = declare(DSP)

    def bind(self) -> Node:
        return Node.bind("color_convert", [self.inputs[0].shape], [self.outputs[0].shape])


class DlColorConvert(Converter):
    """Changes the format on the Arm, in the one thread that serves all such OpenVX nodes."""

    factories = ("tiovxdlcolorconvert",)
    pads = (
        sink_pad(caps=f"video/x-raw(ANY),{_ARM_INPUTS}"),
        src_pad(caps=f"video/x-raw(ANY),{_ARM_OUTPUTS}"),
    )
    harmless = "target"
    target = ARM

    def cost(self, planner: Planner, target: str) -> Priced:
        return _conversion(planner, self.inputs[0], self.outputs[0])

    def paint(self, frame: Pixels) -> Pixels:
        return frame.as_image(self.outputs[0].shape)


class ArmColorConvert(VideoFilter):
    """Changes the format on the Arm, without OpenVX."""

    factories = ("ticolorconvert",)
    pads = (sink_pad(caps=f"video/x-raw,{_ARM_INPUTS}"), src_pad(caps=f"video/x-raw,{_ARM_OUTPUTS}"))
    properties = declare(_NO_QOS)
    converts = ("format",)

    def cost(self, planner: Planner) -> Priced:
        return _conversion(planner, self.inputs[0], self.outputs[0])


class ArmScaler(VideoFilter):
    """Scales a picture, or a part of it, on the Arm."""

    factories = ("tiscaler",)
    pads = (sink_pad(caps=NV12), src_pad(caps=NV12))
    properties = declare(_NO_QOS, *ROI)
    unmodelled = "method"
    converts = ("width", "height")

    def fixate(self, pad: Pad, options: Caps) -> Structure:
        return super().fixate(pad, options[:1])

    def passes_buffers(self) -> bool:
        return super().passes_buffers() and not any(self[each.name] for each in ROI)

    def cost(self, planner: Planner) -> Priced:
        left, top, right, bottom = region(self.values, self.inputs[0].shape)
        after = self.outputs[0].shape
        read_bytes = (right - left) * (bottom - top) * 3 // 2
        return planner.on_cpu("ti.scale", read_bytes, after.size_bytes, pixel=after.pixels)

    def paint(self, pixels: Pixels) -> Pixels:
        from socsim.kernels.vpac.resample import resize

        left, top, right, bottom = region(self.values, self.inputs[0].shape)
        picture = np.asarray(pixels.as_image(self.inputs[0].shape.with_format("RGB")).value)
        after = self.outputs[0].shape
        scaled = resize(picture[top:bottom, left:right], (after.height, after.width), "bilinear")
        return Pixels(np.rint(scaled).astype(np.uint8), after.with_format("RGB")).as_image(after)


class PerfOverlay(VideoFilter):
    """Draws the loads into a band of the picture, on the Arm. Only its time is simulated."""

    factories = ("tiperfoverlay",)
    pads = (sink_pad(caps=NV12), src_pad(caps=NV12))
    properties = declare(
        _NO_QOS,
        Flag("overlay", True, "Draw."),
        Choice("overlay-type", "graph", "Bars or text. Both take the same time here.", ("graph", "text")),
    )
    harmless = "dump update-stats-interval main-title title location start-dumps num-dumps"

    in_place = True

    def cost(self, planner: Planner) -> Priced:
        picture = self.inputs[0].shape
        lines = min(max(picture.height // 5, 50), 250, picture.height) if self["overlay"] else 0
        band = Shape.image(picture.width, lines, "NV12")
        return planner.on_cpu("ti.draw", band.size_bytes, band.size_bytes, pixel=band.pixels)
