"""Scale several pictures into windows of one picture, on the scaler or on the Arm."""

from __future__ import annotations

from collections.abc import Mapping, Sequence
from typing import NamedTuple

from socsim.engine.threads import Thread, Waiting
from socsim.errors import VerifyError, located
from socsim.plan.costs import Priced, price_work, work_on
from socsim.runtimes.gstreamer.bases.aggregator import Aggregator, oldest
from socsim.runtimes.gstreamer.buffers import Buffer, Pixels
from socsim.runtimes.gstreamer.caps import Caps, Structure
from socsim.runtimes.gstreamer.elements.ti.node import (
    SCALED,
    SINK_POOL,
    SRC_POOL,
    Node,
    OpenVxAggregator,
    channels,
    pool_property,
)
from socsim.runtimes.gstreamer.elements.ti.scaler import check_ratio
from socsim.runtimes.gstreamer.pads import Pad, sink_pad, src_pad
from socsim.runtimes.gstreamer.plan.planner import Planner, in_turn
from socsim.runtimes.gstreamer.properties import Choice, Integers, declare

_BOTH = "VPAC_MSC1_AND_MSC2"
_THREADS = ("VPAC_MSC1", "VPAC_MSC2", _BOTH)
_WINDOW_PROPERTIES = (
    Integers("startx", (), "The left edge of each of its windows."),
    Integers("starty", (), "The top edge."),
    Integers("width", (), "The width: by default the input's."),
    Integers("height", (), "The height: by default the input's."),
)
_FOR_BATCHES = (
    Integers("widths", (), "The same as `width`."),
    Integers("heights", (), "The same as `height`."),
    Integers("channels", (), "The channels of a batch that its windows show: by default all."),
)


class Window(NamedTuple):
    pad: Pad
    channel: int
    at: tuple[int, int]
    size: tuple[int, int]


class Tiling(Aggregator):
    """The canvas is as large as its windows need, unless downstream caps set its size."""

    harmless = "background"
    converts = ("width", "height", "framerate", "features")

    def windows(self) -> list[Window]:
        return [each for pad in self.inputs if not pad.template.independent_caps for each in _windows_of(pad)]

    def preferred(self, pad: Pad) -> Structure:
        windows = self.windows()
        width, height = (max(each.at[side] + each.size[side] for each in windows) for side in (0, 1))
        rate_fps = min(each.pad.rate_fps for each in windows)
        return super().preferred(pad).with_fields({"width": width, "height": height, "framerate": rate_fps})

    def offered(self, pad: Pad) -> Caps:
        if not self.main_input:
            raise VerifyError(f"'{self.name}' has only a background", "Link a picture to it")
        return super().offered(pad)

    def bind(self) -> Node:
        windows, canvas = self.windows(), self.outputs[0].shape
        for pad, _, (x, y), (width, height) in windows:
            if (
                min(x, y) < 0
                or min(width, height) < 2
                or x + width > canvas.width
                or y + height > canvas.height
            ):
                raise VerifyError(
                    f"the window of {pad}, {width}x{height} at {x},{y}, "
                    f"does not lie inside the canvas of {canvas.width}x{canvas.height}",
                    "Move it, or change the caps after the mosaic",
                    str(pad.position),
                )
        places = [{"to": each.size, "at": each.at, "input": index} for index, each in enumerate(windows)]
        return Node.bind("vpac.mosaic", [each.pad.shape for each in windows], [canvas], windows=places)


class Mosaic(OpenVxAggregator, Tiling):
    """Scales its inputs into windows of one picture on the scaler, each to between a quarter and its own size."""

    factories = ("tiovxmosaic",)
    pads = (
        sink_pad("sink_%u", SCALED, SINK_POOL, *_WINDOW_PROPERTIES, *_FOR_BATCHES),
        sink_pad("background", SCALED, SINK_POOL, optional=True, independent_caps=True),
        src_pad("src", SCALED, SRC_POOL),
    )
    properties = declare(
        Choice("target", _BOTH, "The threads that take its windows in turn.", _THREADS, tune=_THREADS)
    )

    def target_name(self, value: str) -> str:
        return _THREADS[0] if value == _BOTH else value

    def bind(self) -> Node:
        for pad, _, _, size in self.windows():
            with located(pad.position):
                check_ratio(f"the window of {pad}", (pad.shape.width, pad.shape.height), size)
        return Tiling.bind(self)

    def cost(self, planner: Planner, target: str) -> Priced:
        kernel, passes = work_on(planner.soc, target, *self.node)
        turns = [passes] if self["target"] == _BOTH else [[each] for each in passes]
        return in_turn([price_work(planner.chip, target, kernel, each) for each in turns])

    def paint(self, frames: Mapping[Pad, list[Pixels]]) -> list[Pixels]:
        return [self.node.run(*(frames[each.pad][each.channel] for each in self.windows()))]


class ArmMosaic(Tiling):
    """Scales its inputs into windows of one picture on the Arm."""

    factories = ("timosaic",)
    pads = (
        sink_pad("sink_%u", "video/x-raw,format=NV12", *_WINDOW_PROPERTIES, max_pads=8),
        src_pad("src", "video/x-raw,format=NV12", pool_property("pool-size", "Its output buffers.")),
    )
    properties = declare(pool_property("pool-size", "The same as that of its output pad."))

    def prepare(self, planner: Planner) -> None:
        self.node = self.bind()
        pixels = sum(width * height for *_, (width, height) in self.windows())
        read_bytes = sum(pad.shape.size_bytes for pad in self.inputs)
        self.task = planner.task(self, planner.on_cpu("ti.scale", read_bytes, pixels * 3 // 2, pixel=pixels))
        pad = self.outputs[0]
        planner.pool(pad, self.pool_size("pool-size", pad if "src::pool-size" in self.given else None))

    def combine(self, thread: Thread, buffers: Sequence[Buffer]) -> Waiting[None]:
        output = yield from self.new_buffer(thread, self.outputs[0], oldest(buffers))
        yield thread.execute(self.task, output.number)
        frames = [each.pixels for each in buffers if each.pixels]
        if len(frames) == len(buffers):
            output = self.painted(output, self.node.run(*frames))
        yield from self.push(thread, output)


def _windows_of(pad: Pad) -> list[Window]:
    def item(index: int, default: int, *keys: str) -> int:
        values = next((pad[key] for key in keys if pad.values.get(key)), ())
        return values[index] if index < len(values) else default

    shown = pad.values.get("channels") or range(channels(pad))
    if not all(0 <= each < channels(pad) for each in shown):
        cause = f"{pad} has {channels(pad)} channels, but `channels` is {list(shown)}"
        raise VerifyError(cause, "Count them from 0", str(pad.position))
    return [
        Window(
            pad,
            channel,
            (item(index, 0, "startx"), item(index, 0, "starty")),
            (
                item(index, 0, "widths", "width") or pad.shape.width,
                item(index, 0, "heights", "height") or pad.shape.height,
            ),
        )
        for index, channel in enumerate(shown)
    ]
