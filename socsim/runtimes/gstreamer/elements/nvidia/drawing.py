"""Converters, the tiler, the on-screen display, analytics, and displays."""

from __future__ import annotations

import math
from collections.abc import Mapping
from functools import cache
from typing import TYPE_CHECKING

from socsim.engine.threads import Thread, Waiting
from socsim.plan.costs import Price, Priced, joined
from socsim.runtimes.gstreamer.bases.transform import Transform
from socsim.runtimes.gstreamer.buffers import Buffer
from socsim.runtimes.gstreamer.caps import Caps, Structure, intersect
from socsim.runtimes.gstreamer.caps_text import parse_caps
from socsim.runtimes.gstreamer.element import Element
from socsim.runtimes.gstreamer.elements.core.sinks import DisplaySink
from socsim.runtimes.gstreamer.elements.nvidia.buffers import batch_of
from socsim.runtimes.gstreamer.elements.nvidia.costs import GpuPrice, Scaling, Steps
from socsim.runtimes.gstreamer.elements.nvidia.demuxer import StreamDemux
from socsim.runtimes.gstreamer.elements.nvidia.muxer import StreamMux
from socsim.runtimes.gstreamer.elements.nvidia.setup import (
    ANY_VIDEO,
    COMPUTE_HW,
    NVMM,
    require_batches,
    setup_of,
    size_of,
)
from socsim.runtimes.gstreamer.flow import PoolSize
from socsim.runtimes.gstreamer.pads import Pad, sink_pad, src_pad
from socsim.runtimes.gstreamer.plan.planner import Planner
from socsim.runtimes.gstreamer.properties import Choice, Integer, declare

if TYPE_CHECKING:
    from socsim.runtimes.gstreamer.pipeline import Pipeline

_COMPUTE_HW = Choice(
    "compute-hw", "Default", "The engine that does the work: the VIC or the GPU.", COMPUTE_HW
)
_OSD_ENGINES = ("CPU", "GPU", "VIC")
_TILER_BUFFERS = 4


class BatchTransform(Transform):
    """A transform whose work depends on the frames and objects in each buffer."""

    def steps(self, frames: int, objects: int) -> Steps:
        raise NotImplementedError

    def plan_work(self, planner: Planner, price: Price) -> None:
        """Add its task. The thread waits for the engine."""
        setup_of(self, planner)
        target = "VIC" if price.engine == "VIC" else ""
        self.task = planner.task(self, Priced((), None, price.origin), target)
        self.is_job = price.engine != "CPU"

    def start(self, pipeline: Pipeline) -> None:
        super().start(pipeline)
        self._steps = cache(self.steps)

    def transform(self, thread: Thread, task: int, buffer: Buffer) -> Waiting[Buffer]:
        frames = batch_of(buffer).frames if buffer.batch else ()
        steps = (
            () if self["time"] else self._steps(len(frames) or 1, sum(len(frame.boxes) for frame in frames))
        )
        output = (
            buffer.hold() if self.in_place else (yield from self.new_buffer(thread, self.outputs[0], buffer))
        )
        yield thread.execute(task, buffer.number, steps)
        if buffer.batch:
            batch_of(buffer).jobs += self.is_job
        buffer.release(thread)
        return output._replace(pixels=buffer.pixels and self.paint(buffer.pixels))


class VideoConvert(BatchTransform):
    """Converts and scales each frame of a buffer, and moves it into or out of NVIDIA's memory."""

    factories = ("nvvideoconvert", "nvvidconv")
    pads = (sink_pad(caps=ANY_VIDEO), src_pad(caps=ANY_VIDEO))
    properties = declare(
        _COMPUTE_HW, Integer("output-buffers", 4, "The number of buffers in its pool.", 1, 64)
    )
    harmless = (
        "gpu-id nvbuf-memory-type interpolation-method bl-output copy-hw contiguous-buffers allow-odd-crop"
    )
    unmodelled = "src-crop dest-crop left right top bottom flip-method disable-passthrough"
    converts = ("format", "width", "height", "features")

    def passes_buffers(self) -> bool:
        return not self.changes_caps()

    def fixate(self, pad: Pad, options: Caps) -> Structure:
        """Prefer NVMM memory for the output."""
        return super().fixate(pad, intersect(options, parse_caps(NVMM)) or options)

    def prepare(self, planner: Planner) -> None:
        if self.changes_caps():
            setup_of(self, planner)
            self.scaling = Scaling(planner.chip, COMPUTE_HW.index(self["compute-hw"]))
            self.plan_work(planner, self.scaling.price)
            self.pictures = _pictures_in(self, planner)
            size_bytes = self.pictures * self.outputs[0].shape.size_bytes
            planner.pool(self.outputs[0], self.pool_size("output-buffers"), size_bytes)

    def steps(self, frames: int, objects: int) -> Steps:
        before, after = self.inputs[0], self.outputs[0]
        read_pixels = math.prod(size_of(before))
        depth = before.shape.size_bytes / read_pixels
        step = self.scaling.step(read_pixels, math.prod(size_of(after)), after.shape.size_bytes, depth)
        return joined([step] * min(frames, self.pictures))


class Tiler(BatchTransform):
    """Scales each frame of a batch into its tile of one picture, and pushes that picture for every batch."""

    factories = ("nvmultistreamtiler",)
    pads = (sink_pad(caps=ANY_VIDEO), src_pad(caps=NVMM))
    properties = declare(
        Integer("width", 1920, "The width of the whole picture.", 16, 16384),
        Integer("height", 1080, "The height of the whole picture.", 16, 16384),
        _COMPUTE_HW,
    )
    harmless = "rows columns gpu-id nvbuf-memory-type interpolation-method square-seq-grid custom-tile-config"
    unmodelled = "show-source"
    converts = ("width", "height", "features")

    def offered(self, pad: Pad) -> Caps:
        return (
            self.carried(self.inputs[0].caps).with_fields({key: self[key] for key in ("width", "height")}),
        )

    def prepare(self, planner: Planner) -> None:
        setup_of(self, planner)
        require_batches(self)
        self.scaling = Scaling(planner.chip, COMPUTE_HW.index(self["compute-hw"]))
        self.plan_work(planner, self.scaling.price)
        planner.pool(self.outputs[0], PoolSize(_TILER_BUFFERS))

    def steps(self, frames: int, objects: int) -> Steps:
        before, after, tiles = self.inputs[0], self.outputs[0], len(self.inflow.batched)
        read_pixels = math.prod(size_of(before))
        tile = math.prod(size_of(after)) // tiles, after.shape.size_bytes // tiles
        return joined([self.scaling.step(read_pixels, *tile, before.shape.size_bytes / read_pixels)] * frames)


class OnScreenDisplay(BatchTransform):
    """Draws each object's box and text on the picture."""

    factories = ("nvdsosd",)
    pads = (sink_pad(caps=f"{ANY_VIDEO},format={{RGBA,NV12}}"), src_pad(caps=ANY_VIDEO))
    properties = declare(Choice("process-mode", "GPU", "The engine that draws the boxes.", _OSD_ENGINES))
    harmless = "gpu-id *clock* display-text display-bbox font* hw-blend-color-attr"
    unmodelled = "display-mask"
    in_place = True

    def accepted(self, pad: Pad, downstream: Mapping[Pad, Caps]) -> Caps:
        """Prefer RGBA: it takes nothing else on the CPU, or up to DeepStream 6.2."""
        caps = super().accepted(pad, downstream)
        return (*intersect(caps, parse_caps(f"{ANY_VIDEO},format=RGBA")), *caps)

    def prepare(self, planner: Planner) -> None:
        setup_of(self, planner)
        engine, chip = self["process-mode"], planner.chip
        self.price = (
            GpuPrice(chip, "draw", "object") if engine == "GPU" else Price(chip, engine, "draw", "object")
        )
        self.plan_work(planner, self.price)

    def steps(self, frames: int, objects: int) -> Steps:
        return (self.price.step(object=objects),)


class Analytics(BatchTransform):
    """Counts objects in regions and across lines, on the CPU."""

    factories = ("nvdsanalytics",)
    harmless = "config-file enable unique-id"
    in_place = True

    def prepare(self, planner: Planner) -> None:
        setup_of(self, planner)
        self.price = Price(planner.chip, "CPU", "walk", "object")
        self.plan_work(planner, self.price)

    def steps(self, frames: int, objects: int) -> Steps:
        return (self.price.step(object=objects),)


class EglTransform(Element):
    """Passes a picture to EGL. The cost is counted in the display after it."""

    factories = ("nvegltransform",)


class JetsonDisplay(DisplaySink):
    """A window that the GPU draws, at each vertical sync. nvdrmvideosink and nvoverlaysink need no GPU."""

    factories = ("nveglglessink", "nv3dsink", "nvdrmvideosink", "nvoverlaysink")
    harmless = "gpu-id create-window rows columns winsys conn-id set-mode offset-* overlay* color-range bufapi-version"

    def cost(self, planner: Planner) -> Priced:
        setup_of(self, planner)
        if self.factory in ("nvdrmvideosink", "nvoverlaysink"):
            return super().cost(planner)
        price, size_bytes = GpuPrice(planner.chip, "display", "frame"), self.inputs[0].shape.size_bytes
        return Priced((price.step(size_bytes, size_bytes, frame=1),), None, price.origin, "display")


def _pictures_in(element: Element, planner: Planner) -> int:
    """Return the maximum number of pictures in one of its buffers."""
    while element.main_input:
        element = planner.elements[element.main_input.peer.element]
        if isinstance(element, Tiler | StreamDemux):
            return 1
        if isinstance(element, StreamMux):
            return element.batch_size
    return 1
