"""The VPAC's image signal processor and its lens correction."""

from __future__ import annotations

import math
import re
from collections.abc import Mapping
from dataclasses import replace

from socsim.data.shapes import Shape
from socsim.engine.threads import Thread, Waiting
from socsim.plan.costs import Priced
from socsim.runtimes.edgeai import LDCS, VISSES
from socsim.runtimes.gstreamer.buffers import Buffer, Pixels
from socsim.runtimes.gstreamer.elements.ti.node import (
    SINK_POOL,
    SRC_POOL,
    Node,
    OpenVxAggregator,
    OpenVxSplitter,
    channels,
)
from socsim.runtimes.gstreamer.pads import Pad, sink_pad, src_pad
from socsim.runtimes.gstreamer.plan.planner import Planner
from socsim.runtimes.gstreamer.properties import Choice, Integer, Property, declare

_WARPED = "video/x-raw(ANY),format={NV12,UYVY,GRAY8,GRAY16_LE}"
_PATTERNS = ("rggb", "grbg", "gbrg", "bggr")


class Isp(OpenVxAggregator):
    """Converts Bayer samples to NV12 on the VISS. After every second frame it runs exposure control on the Arm.

    Each extra input is one more exposure of the same picture.
    """

    factories = ("tiovxisp",)
    pads = (
        sink_pad("sink_%u", "video/x-bayer(ANY)", SINK_POOL, max_pads=4),
        src_pad("src", "video/x-raw(ANY),format={NV12,GRAY8}", SRC_POOL),
    )
    properties = declare(Choice("target", VISSES[0], "Which VPAC.", VISSES, tune=VISSES))
    harmless = (
        "sensor-name dcc-isp-file dcc-2a-file device format-msb num-exposures wdr-enabled bypass-* ee-mode "
        "meta-height-*"
    )
    unmodelled = "lines-interleaved ae-mode awb-mode ae-num-skip-frames awb-num-skip-frames"
    converts = ("media",)

    def bind(self) -> Node:
        raw = self.inputs[0]
        pattern, bits = re.findall("([a-z]*)([0-9]*)", raw.caps["format"])[0]
        return Node.bind(
            "vpac.viss",
            [raw.shape],
            [self.outputs[0].shape],
            pattern=pattern if pattern in _PATTERNS else "rggb",
            bits=min(max(int(bits or 8), 8), 16),
        )

    def cost(self, planner: Planner, target: str) -> Priced:
        exposures = tuple(pad.shape for pad in self.inputs)
        call = replace(self.node.call, inputs=exposures)
        return planner.on_target(target, self.node.kernel, call, channels(self.inputs[0]))

    def prepare(self, planner: Planner) -> None:
        super().prepare(planner)
        self.control = None if self["time"] else planner.task(self, planner.on_cpu("ti.aewb"), part="aewb")

    def work(self, thread: Thread, buffer: Buffer) -> Waiting[None]:
        yield thread.execute(self.task, buffer.number)
        if self.control is not None and buffer.number % 2:
            yield thread.execute(self.control, buffer.number)

    def paint(self, frames: Mapping[Pad, list[Pixels]]) -> list[Pixels]:
        return [self.node.run(each) for each in frames[self.inputs[0]]]


class Ldc(OpenVxSplitter):
    """Corrects lens distortion on the LDC. The tuning files are not read, so the picture is only cropped."""

    factories = ("tiovxldc",)
    pads = (sink_pad("sink", _WARPED, SINK_POOL), src_pad("src_%u", _WARPED, SRC_POOL, max_pads=1))
    properties = declare(
        Choice("target", LDCS[0], "Which VPAC.", LDCS, tune=LDCS),
        Integer("out-block-width", 64, "The width of the block that it computes at once.", 8, 255),
        Integer("out-block-height", 64, "Its height.", 2, 255),
        Property("dcc-file", "", "With this or `lut-file`, it also reads a mesh for each frame."),
        Property("lut-file", "", "The mesh."),
        Integer("ldc-table-width", 1920, "The width of the picture that the mesh covers.", 1, 8192),
        Integer("ldc-table-height", 1080, "Its height.", 1, 8192),
        Integer("ldc-ds-factor", 2, "The mesh has a point every 2^N pixels.", 0, 7),
    )
    harmless = "sensor-name warp-params* ldc-init-* pixel-pad"
    converts = ("format", "width", "height")

    def bind(self) -> Node:
        inputs = [self.inputs[0].shape]
        if self["dcc-file"] or self["lut-file"]:
            sides = self["ldc-table-width"], self["ldc-table-height"]
            inputs.append(
                Shape.opaque(4 * math.prod(side // 2 ** self["ldc-ds-factor"] + 1 for side in sides))
            )
        block = self["out-block-width"], self["out-block-height"]
        return Node.bind("vpac.ldc", inputs, [self.outputs[0].shape], block=block)
