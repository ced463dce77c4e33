"""tidlpostproc: a network's result, drawn on the picture."""

from __future__ import annotations

from typing import TYPE_CHECKING

from socsim.data.shapes import Shape
from socsim.engine.threads import Signal, Thread, Waiting
from socsim.errors import VerifyError
from socsim.plan.costs import Priced
from socsim.runtimes.gstreamer.bases.aggregator import oldest
from socsim.runtimes.gstreamer.buffers import Buffer, Pixels
from socsim.runtimes.gstreamer.caps import Caps, Structure
from socsim.runtimes.gstreamer.elements.ti.colour import NV12
from socsim.runtimes.gstreamer.elements.ti.inference import TENSOR, WithModel
from socsim.runtimes.gstreamer.elements.ti.node import Node
from socsim.runtimes.gstreamer.flow import Flow
from socsim.runtimes.gstreamer.pads import Pad, sink_pad, src_pad
from socsim.runtimes.gstreamer.plan.planner import Planner
from socsim.runtimes.gstreamer.properties import Integer, Real, declare

if TYPE_CHECKING:
    from collections.abc import Mapping

    from socsim.runtimes.gstreamer.pipeline import Pipeline

_TEXT_BYTES = 1024
_DRAWN_SHARE = 0.05  # of the picture, that boxes and labels cover; assumed


class PostProc(WithModel):
    """Draws boxes, classes or a mask into the picture on the Arm.

    The thread of the first input to arrive waits. The thread of the second draws and pushes.
    """

    factories = ("tidlpostproc",)
    pads = (
        sink_pad("sink", NV12),
        sink_pad("tensor", TENSOR, independent_caps=True),
        src_pad("src", NV12, optional=True),
        src_pad("text", "text/x-raw", optional=True),
    )
    properties = declare(
        Real("viz-threshold", 0.5, "Boxes with a lower score are left out."),
        Real("alpha", 0.5, "How much of the picture shows through a mask."),
        Integer("top-N", 5, "How many classes it lists.", 0, 100),
    )
    harmless = "display-model"

    def accepted(self, pad: Pad, downstream: Mapping[Pad, Caps]) -> Caps:
        return super().accepted(pad, {each: caps for each, caps in downstream.items() if each.name == "src"})

    def offered(self, pad: Pad) -> Caps:
        (picture,) = super().offered(pad)
        return (
            picture if pad.name == "src" else Structure("text/x-raw", picture.without(["format"]).fields),
        )

    def shape(self, pad: Pad) -> Shape:
        return super().shape(pad) if pad.name == "src" else Shape.opaque(_TEXT_BYTES)

    def passes_buffers(self) -> bool:
        """It does pass buffers on, but it does not forward the allocation query."""
        return False

    def flow(self, pad: Pad) -> Flow:
        assert self.main_input
        return super().flow(pad)._replace(pool=self.main_input.flow.pool if pad.name == "src" else None)

    def prepare(self, planner: Planner) -> None:
        if not self.outputs:
            raise VerifyError(
                f"the output of '{self.name}' is not linked", "Link its src or its text to a sink"
            )
        self.kind = self.recipe.task if self["model"] else "detection"
        self.task = planner.task(self, self._cost(planner))

    def start(self, pipeline: Pipeline) -> None:
        super().start(pipeline)
        self.arrived: dict[str, Buffer] = {}
        self.drawn, self.has_ended = Signal(self.machine.env), False

    def chain(self, thread: Thread, pad: Pad, buffer: Buffer) -> Waiting[None]:
        if self.has_ended:
            buffer.release(thread)
            return
        self.arrived[pad.name] = buffer
        if len(self.arrived) == 1:
            yield from thread.wait(self.drawn.event())
            return
        tensor, picture = self.arrived["tensor"], self.arrived["sink"]
        yield thread.execute(self.task, buffer.number)
        stamps = oldest([tensor, picture])._replace(memories=(), pixels=None)
        for output in sorted(self.outputs, key=lambda each: each.name != "src"):
            made = stamps._replace(memories=picture.hold().memories) if output.name == "src" else stamps
            if output.name == "src" and tensor.pixels and picture.pixels:
                made = self.painted(made, self._paint(picture.pixels, tensor.pixels), output)
            yield from self.push(thread, made, output)
        self._release_inputs(thread)

    def end(self, thread: Thread, pad: Pad) -> Waiting[None]:
        self.has_ended = True
        self._release_inputs(thread)
        yield from super().end(thread, pad)

    def stuck(self) -> str:
        if len(self.arrived) != 1:
            return ""
        return f"'{self.name}' waits for its input {'sink' if 'tensor' in self.arrived else 'tensor'}"

    def _release_inputs(self, thread: Thread) -> None:
        for buffer in self.arrived.values():
            buffer.release(thread)
        self.arrived = {}
        self.drawn.wake(thread.wakeup)

    def _cost(self, planner: Planner) -> Priced:
        """A mask is blended into all of the chroma plane. Boxes and labels cover few pixels."""
        picture, tensor = self.pad("sink"), self.pad("tensor")
        assert picture and tensor
        pixels = picture.shape.pixels if self.pad("src") else 0
        if self.kind == "segmentation":
            return planner.on_cpu("ti.mask", tensor.shape.size_bytes + pixels // 2, pixels // 2, pixel=pixels)
        drawn = round(pixels * _DRAWN_SHARE)
        return planner.on_cpu(
            "ti.draw", tensor.shape.size_bytes + drawn * 3 // 2, drawn * 3 // 2, pixel=drawn
        )

    def _paint(self, picture: Pixels, result: Pixels) -> Pixels:
        tensor = self.pad("tensor")
        assert tensor
        params = {"threshold": self["viz-threshold"], "top": self["top-N"], "alpha": self["alpha"]}
        space = tensor.caps["width"], tensor.caps["height"]
        inputs = [picture.shape, result.shape]
        return Node.bind("nn.annotate", inputs, inputs[:1], task=self.kind, box_space=space, **params).run(
            picture, result
        )
