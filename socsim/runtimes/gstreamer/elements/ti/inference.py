"""From a picture to a tensor, and through a network on a C7x."""

from __future__ import annotations

from collections.abc import Mapping
from functools import cached_property
from typing import Any

from socsim.data.files import path_from
from socsim.data.formats import ELEMENTS
from socsim.data.shapes import Shape
from socsim.engine.threads import Thread, Waiting
from socsim.errors import VerifyError, located
from socsim.networks.recipes import Recipe, recipe_of
from socsim.plan.costs import Priced
from socsim.runtimes.gstreamer.bases.transform import Transform
from socsim.runtimes.gstreamer.buffers import Buffer, Pixels
from socsim.runtimes.gstreamer.caps import Caps
from socsim.runtimes.gstreamer.element import Element
from socsim.runtimes.gstreamer.elements.ti.node import ARM, OUT_POOL, Node, OpenVxFilter, channels
from socsim.runtimes.gstreamer.pads import Pad, sink_pad, src_pad
from socsim.runtimes.gstreamer.plan.inference import Inference
from socsim.runtimes.gstreamer.plan.planner import Planner
from socsim.runtimes.gstreamer.properties import Choice, Property, Real, declare

TENSOR = "application/x-tensor-tiovx(ANY)"
_TYPES = {2: "int8", 3: "uint8", 4: "int16", 5: "uint16", 10: "float32"}
_CORES = {number: f"C7x{number}" for number in range(1, 5)}


class WithModel(Element):
    properties = declare(
        Property(
            "model", "", "A folder of TI's model zoo, an ONNX or TFLite file, or a network of the library."
        )
    )

    @cached_property
    def recipe(self) -> Recipe:
        if not self["model"]:
            raise VerifyError(f"'{self.name}' has no model", "Give one, as in model=yolox_nano_lite")
        with located(self.given["model"]):
            return recipe_of(path_from(self.folder, self["model"]))


class Preprocessor(WithModel):
    """If a `model` is given, it sets the tensor's type and layout."""

    properties = declare(
        Choice("data-type", "float32", "The tensor's type.", _TYPES),
        Choice("channel-order", "nchw", "Its layout.", ("nchw", "nhwc")),
        Choice("tensor-format", "rgb", "The order of its colours.", ("rgb", "bgr")),
        *(Real(f"mean-{index}", 0, "Subtracted from that colour's levels.", -1e6, 1e6) for index in range(3)),
        *(
            Real(f"scale-{index}", 1, "The levels are then multiplied by this.", -1e6, 1e6)
            for index in range(3)
        ),
    )
    converts = ("media",)

    def shape(self, pad: Pad) -> Shape:
        size = pad.caps["width"], pad.caps["height"]
        if self["model"]:
            return self.recipe.tensor(size)
        element = next(name for name, dtype in ELEMENTS.items() if dtype == self["data-type"])
        return Shape.tensor(
            (1, 3, *size[::-1]) if self["channel-order"] == "nchw" else (1, *size[::-1], 3), element
        )

    def bind(self) -> Node:
        mean, scale = (tuple(self[f"{key}-{index}"] for index in range(3)) for key in ("mean", "scale"))
        if self["model"]:
            mean, scale = self.recipe.mean or mean, self.recipe.scale or scale
        inputs, outputs = [self.inputs[0].shape], [self.outputs[0].shape]
        return Node.bind(
            "nn.preprocess", inputs, outputs, order=self["tensor-format"], mean=mean, scale=scale
        )

    def price(self, planner: Planner) -> Priced:
        picture, tensor, count = self.inputs[0].shape, self.outputs[0].shape, channels(self.inputs[0])
        read_bytes, write_bytes = picture.size_bytes * count, tensor.size_bytes * count
        return planner.on_cpu("ti.preprocess", read_bytes, write_bytes, pixel=picture.pixels * count)


class PreProc(Preprocessor, OpenVxFilter):
    """Converts a picture to a tensor on the Arm, in the one thread that serves all such OpenVX nodes."""

    factories = ("tiovxdlpreproc",)
    pads = (sink_pad(caps="video/x-raw(ANY),format={NV12,RGB,NV21}"), src_pad(caps=TENSOR))
    harmless = "target"
    target = ARM

    def cost(self, planner: Planner, target: str) -> Priced:
        return self.price(planner)


class ArmPreProc(Preprocessor, Transform):
    """Converts a picture to a tensor on the Arm, without OpenVX."""

    factories = ("tidlpreproc",)
    pads = (sink_pad(caps="video/x-raw,format={NV12,RGB}"), src_pad(caps=TENSOR))
    properties = declare(OUT_POOL)

    def prepare(self, planner: Planner) -> None:
        self.node = self.bind()
        self.task = planner.task(self, self.price(planner))
        pad = self.outputs[0]
        planner.pool(pad, planner.offered_pool(pad) or self.pool_size("out-pool-size"))

    def paint(self, pixels: Pixels) -> Pixels:
        return self.node.run(pixels)


class Inferer(WithModel, OpenVxFilter):
    """Runs a network on a C7x. The upstream thread waits until it has finished.

    Only an ONNX file gives values in a run with pixels.
    """

    factories = ("tidlinferer",)
    pads = (sink_pad(caps=TENSOR), src_pad(caps=TENSOR))
    properties = declare(Choice("target", "C7x1", "Which C7x.", _CORES, tune=tuple(_CORES.values())))
    harmless = "debug-level"
    converts = ("media",)

    def target_name(self, value: Any) -> str:
        return f"DSP_C7_{value[-1]}"

    def accepted(self, pad: Pad, downstream: Mapping[Pad, Caps]) -> Caps:
        """Prefer the network's input size, so that an upstream scaler gives it unless caps set another."""
        allowed = super().accepted(pad, downstream)
        if not (self["model"] and (size := self.recipe.size)):
            return allowed
        return *(each.with_fields({"width": size[0], "height": size[1]}) for each in allowed), *allowed

    @cached_property
    def inference(self) -> Inference | None:
        """With a measured time it needs no model."""
        if self["time"] and not self["model"]:
            return None
        return Inference(self.recipe, self.inputs[0].shape)

    def shape(self, pad: Pad) -> Shape:
        return self.inference.output if self.inference else Shape.opaque(1)

    def prepare(self, planner: Planner) -> None:
        target = self.target_on(planner)
        self.plan_memory(planner)
        if self.inference:
            self.tasks = self.inference.plan(planner, self, target, channels(self.inputs[0]))
        else:
            self.tasks = (planner.task(self, planner.sleeping(0), target),)

    def work(self, thread: Thread, buffer: Buffer) -> Waiting[None]:
        for task in self.tasks:
            yield thread.execute(task, buffer.number)

    def paint(self, frame: Pixels) -> Pixels:
        return (
            self.inference.run(frame) if self.inference else Pixels(Shape.opaque(1).zeros(), Shape.opaque(1))
        )
