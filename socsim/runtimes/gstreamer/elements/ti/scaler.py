"""The VPAC's multi-scaler: several sizes from one read, and pyramids."""

from __future__ import annotations

from dataclasses import replace

from socsim.data.shapes import Rect, Shape
from socsim.errors import VerifyError, located
from socsim.kernels.vpac.msc import MAX_SHRINK, first_step
from socsim.plan.costs import Priced, price_work, work_on
from socsim.runtimes.edgeai import SCALERS
from socsim.runtimes.gstreamer import video
from socsim.runtimes.gstreamer.buffers import Pixels
from socsim.runtimes.gstreamer.caps import Caps, Structure
from socsim.runtimes.gstreamer.elements.ti.node import (
    SCALED,
    SINK_POOL,
    SRC_POOL,
    Node,
    OpenVxFilter,
    OpenVxSplitter,
    channels,
)
from socsim.runtimes.gstreamer.pads import Pad, sink_pad, src_pad
from socsim.runtimes.gstreamer.plan.planner import Planner
from socsim.runtimes.gstreamer.properties import Choice, Integer, declare
from socsim.runtimes.gstreamer.soc import GStreamer

PYRAMID = "application/x-pyramid-tiovx"
ROI = (
    Integer("roi-startx", 0, "The left edge of the part that it scales.", 0, 8192),
    Integer("roi-starty", 0, "Its top edge.", 0, 8192),
    Integer("roi-width", 0, "Its width. 0 reaches the right edge.", 0, 8192),
    Integer("roi-height", 0, "Its height. 0 reaches the bottom edge.", 0, 8192),
)
_THREAD = "Which thread of the scaler."


def region(values: dict[str, int], picture: Shape) -> Rect:
    """Return the rectangle that the `ROI` properties select."""
    left, top, width, height = (values[each.name] for each in ROI)
    part = Rect(
        left, top, left + width if width else picture.width, top + height if height else picture.height
    )
    if not (left < part.right <= picture.width and top < part.bottom <= picture.height):
        cause = f"the ROI reaches outside the picture of {picture.width}x{picture.height}"
        raise VerifyError(cause, "Move it, or make it smaller")
    return part


def check_ratio(what: str, before: tuple[int, int], after: tuple[int, int]) -> None:
    job = f"{what} cannot be {after[0]}x{after[1]}, from {before[0]}x{before[1]}"
    if after[0] > before[0] or after[1] > before[1]:
        raise VerifyError(f"{job}: the scaler never enlarges", "Use a smaller size, or a tiscaler")
    width, height = first_step(before, after)
    if (width, height) != after:
        fix = f"Go through video/x-raw,width={width},height={height} and one more tiovxmultiscaler"
        raise VerifyError(f"{job}: the scaler shrinks {MAX_SHRINK} times at most", fix)


class MultiScaler(OpenVxSplitter):
    """Shrinks a picture to up to five sizes in one pass, each down to a quarter of its ROI."""

    factories = ("tiovxmultiscaler",)
    pads = (sink_pad("sink", SCALED, SINK_POOL), src_pad("src_%u", SCALED, SRC_POOL, *ROI, max_pads=5))
    properties = declare(
        Choice("target", SCALERS[0], _THREAD, SCALERS, tune=SCALERS),
        Choice(
            "enable-simul-processing",
            "default",
            "Scale luma and chroma at once, where the VPAC can.",
            {-1: "default", 0: "disabled", 1: "enabled"},
        ),
    )
    harmless = "interpolation-method"
    converts = ("width", "height")

    def fixate(self, pad: Pad, options: Caps) -> Structure:
        """Take the size that the downstream elements prefer."""
        return super().fixate(pad, options[:1])

    def bind(self) -> Node:
        self.nodes = {pad: self._bind_output(pad) for pad in self.outputs}
        kernel, call = self.nodes[self.outputs[0]]
        return Node(kernel, replace(call, outputs=tuple(pad.shape for pad in self.outputs)))

    def cost(self, planner: Planner, target: str) -> Priced:
        kernel, passes = work_on(planner.soc, target, *self.node)
        if self["enable-simul-processing"] == "enabled":
            if planner.chip.section(GStreamer).edgeai.scales_planes_at_once:
                luma = {"pixel": self.inputs[0].shape.pixels}
                passes = [replace(each, units={**each.units, **luma}) for each in passes]
            else:
                self.notes.append(
                    f"{self.name}: enable-simul-processing changes nothing on {planner.soc.name}."
                )
        return price_work(planner.chip, target, kernel, passes * channels(self.inputs[0]))

    def paint(self, frame: Pixels, pad: Pad) -> Pixels:
        return self.nodes[pad].run(frame)

    def _bind_output(self, pad: Pad) -> Node:
        picture = self.inputs[0].shape
        with located(pad.position):
            left, top, right, bottom = region(pad.values, picture)
            size = right - left, bottom - top
            check_ratio(str(pad), size, (pad.shape.width, pad.shape.height))
            return Node.bind("vpac.msc", [picture], [pad.shape], crop={"size": size, "at": (left, top)})


class Pyramid(OpenVxFilter):
    """Makes a pyramid on the scaler. The caps after it give `levels` and `scale`."""

    factories = ("tiovxpyramid",)
    pads = (
        sink_pad(caps=f"{SCALED},width=[1,2592],height=[1,1952]"),
        src_pad(caps=f"{PYRAMID}(ANY),levels=[1,8],scale=[0.25,1.0]"),
    )
    properties = declare(Choice("target", SCALERS[0], _THREAD, SCALERS[:2], tune=SCALERS[:2]))
    converts = ("media",)

    def carried(self, caps: Structure) -> Structure:
        return (
            super().carried(caps).with_fields({"format": caps["format"]} if "format" in caps.fields else {})
        )

    def fixate(self, pad: Pad, options: Caps) -> Structure:
        caps = options[0].fixated({"levels": 4, "scale": 0.5})
        if options[0]["levels"] != caps["levels"]:
            self.warnings.append(
                f"ASSUMED: '{self.name}' makes {caps['levels']} levels. Put {PYRAMID},levels=N after it."
            )
        return caps

    def shape(self, pad: Pad) -> Shape:
        caps = pad.caps
        layout = video.FORMATS[caps["format"]]
        return Shape.pyramid(caps["width"], caps["height"], caps["levels"], layout, float(caps["scale"]))

    def bind(self) -> Node:
        return Node.bind("vpac.pyramid", [self.inputs[0].shape], [self.outputs[0].shape])
