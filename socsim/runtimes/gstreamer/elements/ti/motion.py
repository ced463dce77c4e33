"""The DMPAC's optical flow and stereo, and the elements that visualise them."""

from __future__ import annotations

from collections.abc import Mapping
from typing import ClassVar

from socsim.data.shapes import Shape
from socsim.runtimes.gstreamer.buffers import Pixels
from socsim.runtimes.gstreamer.elements.ti.node import (
    SINK_POOL,
    SRC_POOL,
    Node,
    OpenVxAggregator,
    OpenVxFilter,
)
from socsim.runtimes.gstreamer.elements.ti.scaler import PYRAMID
from socsim.runtimes.gstreamer.pads import Pad, sink_pad, src_pad
from socsim.runtimes.gstreamer.properties import Choice, Flag, Integer, declare

_FLOW, _DISPARITY = "application/x-dof-tiovx(ANY)", "application/x-sde-tiovx(ANY)"
_RGB = "video/x-raw(ANY),format=RGB"
_SIZES = "width=[1,2048],height=[1,1024]"
_PYRAMIDS = f"{PYRAMID}(ANY),format={{GRAY8,GRAY16_LE}},levels=[1,6],scale=0.5,{_SIZES}"
_VIEWS = f"video/x-raw(ANY),format={{GRAY8,GRAY16_LE,NV12}},{_SIZES}"
_MEDIAN = Flag("median-filter-enable", True, "Smooth the result.")
_DISPARITIES = {"disparity_max_63": 64, "disparity_max_127": 128, "disparity_max_191": 192}
_MAX_DISPARITY = Choice("disparity-max", "disparity_max_63", "How far it searches.", tuple(_DISPARITIES))

DSP = Choice("target", "DSP-1", "Which DSP.", ("DSP-1", "DSP-2"), tune=("DSP-1", "DSP-2"))


class Matcher(OpenVxAggregator):
    """It compares the pictures of its two inputs."""

    harmless = "target"
    converts = ("media",)
    result_format: ClassVar[str]

    @property
    def pair(self) -> list[Pad]:
        """The two input pads, in the order of their declarations."""
        return sorted(self.inputs, key=lambda pad: self.pads.index(pad.template))

    def shape(self, pad: Pad) -> Shape:
        return Shape.image(pad.caps["width"], pad.caps["height"], self.result_format)

    def paint(self, frames: Mapping[Pad, list[Pixels]]) -> list[Pixels]:
        return [self.node.run(*each) for each in zip(*(frames[pad] for pad in self.pair), strict=False)]


class Dof(Matcher):
    """Dense optical flow between a pyramid and an earlier one."""

    factories = ("tiovxdof",)
    pads = (
        sink_pad("sink", _PYRAMIDS, SINK_POOL),
        sink_pad("delayed_sink", _PYRAMIDS, SINK_POOL),
        src_pad("src", _FLOW, SRC_POOL),
    )
    properties = declare(
        Integer("horizontal-search-range", 191, "In pixels.", 0, 191),
        Integer("upward-search-range", 48, "In pixels.", 0, 62),
        Integer("downward-search-range", 48, "In pixels.", 0, 62),
        _MEDIAN,
    )
    harmless = "motion-direction motion-smoothness-factor"
    target = "DMPAC_DOF"
    result_format = "U32"

    def bind(self) -> Node:
        search = {
            "horizontal": self["horizontal-search-range"],
            "up": self["upward-search-range"],
            "down": self["downward-search-range"],
        }
        inputs, outputs = [pad.shape for pad in self.pair], [self.outputs[0].shape]
        return Node.bind("dmpac.dof", inputs, outputs, search=search, median_filter=self[_MEDIAN.name])


class Sde(Matcher):
    """The disparity of a rectified pair."""

    factories = ("tiovxsde",)
    pads = (
        sink_pad("left_sink", _VIEWS, SINK_POOL),
        sink_pad("right_sink", _VIEWS, SINK_POOL),
        src_pad("src", _DISPARITY, SRC_POOL),
    )
    properties = declare(_MAX_DISPARITY, _MEDIAN)
    harmless = "disparity-min texture-filter-enable threshold-* aggregation-penalty-* confidence-score-map-*"
    unmodelled = "reduced-range-search-enable"
    target = "DMPAC_SDE"
    result_format = "S16"

    def bind(self) -> Node:
        inputs, outputs = [pad.shape for pad in self.pair], [self.outputs[0].shape]
        disparities = _DISPARITIES[self["disparity-max"]]
        return Node.bind(
            "dmpac.sde", inputs, outputs, disparities=disparities, median_filter=self[_MEDIAN.name]
        )


class DofViz(OpenVxFilter):
    """Shows flow as colour, on a DSP."""

    factories = ("tiovxdofviz",)
    pads = (sink_pad(caps=_FLOW), src_pad(caps=_RGB))
    properties = declare(
        DSP, Integer("confidence-threshold", 9, "Vectors with a lower confidence are black.", 0, 15)
    )
    converts = ("media",)

    def bind(self) -> Node:
        inputs, outputs = [self.inputs[0].shape], [self.outputs[0].shape]
        return Node.bind("dof.visualize", inputs, outputs, threshold=self["confidence-threshold"])


class SdeViz(OpenVxFilter):
    """Shows disparity as colour, on a DSP."""

    factories = ("tiovxsdeviz",)
    pads = (sink_pad(caps=_DISPARITY), src_pad(caps=_RGB))
    properties = declare(DSP, _MAX_DISPARITY)
    harmless = "disparity-min disparity-only viz-confidence"
    converts = ("media",)

    def bind(self) -> Node:
        inputs, outputs = [self.inputs[0].shape], [self.outputs[0].shape]
        return Node.bind("sde.visualize", inputs, outputs, disparities=_DISPARITIES[self["disparity-max"]])
