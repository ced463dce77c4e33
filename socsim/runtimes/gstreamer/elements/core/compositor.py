"""compositor: several videos in one picture, on the CPU."""

from __future__ import annotations

from typing import TYPE_CHECKING

import numpy as np

from socsim.data.shapes import Shape
from socsim.data.units import NS_PER_S
from socsim.engine.threads import Thread, Waiting, by_clock
from socsim.runtimes.gstreamer import video
from socsim.runtimes.gstreamer.bases.aggregator import Aggregator, Input
from socsim.runtimes.gstreamer.buffers import Buffer, Pixels
from socsim.runtimes.gstreamer.caps import Caps, Structure
from socsim.runtimes.gstreamer.flow import Flow
from socsim.runtimes.gstreamer.pads import Pad, sink_pad, src_pad
from socsim.runtimes.gstreamer.plan.planner import Planner, in_turn
from socsim.runtimes.gstreamer.properties import INT_MAX, Integer, Real

if TYPE_CHECKING:
    from socsim.runtimes.gstreamer.pipeline import Pipeline

# It stops repeating frames after this, so that an upstream deadlock ends the run.
_MAX_REPEAT_NS = 60 * NS_PER_S
_WINDOW = (
    Integer("xpos", 0, "The left edge of its window.", -INT_MAX, INT_MAX),
    Integer("ypos", 0, "The top edge of its window.", -INT_MAX, INT_MAX),
    Integer("width", -1, "The window's width; by default the input's.", -1, 16384),
    Integer("height", -1, "The window's height.", -1, 16384),
    Integer("zorder", 0, "A window with a higher value is drawn later."),
    Real("alpha", 1, "The window's opacity."),
)


class Compositor(Aggregator):
    """Produces a frame at each tick of its own rate, from the frame of each input that covers that tick.

    With a live input, it waits at most its latency for a late frame, and then repeats that input's last frame.
    """

    factories = ("compositor", "videomixer")
    pads = (sink_pad("sink_%u", video.RAW, *_WINDOW), src_pad(caps=video.RAW))
    harmless = "background zero-size-is-unscaled operator sizing-policy converter-config"
    unmodelled = "max-threads ignore-inactive-pads repeat-after-eos max-last-buffer-repeat"
    converts = video.PICTURE_FIELDS

    obeys_qos = True

    def preferred(self, pad: Pad) -> Structure:
        sizes = [(each["xpos"] + _size(each)[0], each["ypos"] + _size(each)[1]) for each in self.inputs]
        fields = {"width": max(size[0] for size in sizes), "height": max(size[1] for size in sizes)}
        rate_fps = max(each.rate_fps for each in self.inputs)
        return super().preferred(pad).with_fields({**fields, "framerate": rate_fps})

    def fixate(self, pad: Pad, options: Caps) -> Structure:
        """Choose the caps that let downstream converters pass buffers through, even if that crops a window."""
        return super().fixate(pad, options[:1])

    def prepare(self, planner: Planner) -> None:
        output = self.outputs[0].shape
        parts = [planner.on_cpu("gst.fill", 0, output.size_bytes)]
        for pad in self.inputs:
            width, height = _size(pad)
            written_bytes = output.size_bytes * width * height // output.pixels
            parts.append(
                planner.on_cpu("gst.blend", pad.shape.size_bytes, written_bytes, pixel=width * height)
            )
            if (width, height) != (pad.caps["width"], pad.caps["height"]):
                parts.append(planner.on_cpu("gst.scale", pixel=width * height))
            if pad.caps["format"] != self.outputs[0].caps["format"]:
                parts.append(planner.on_cpu("gst.convert", pixel=width * height))
        self.task = planner.task(self, in_turn(parts))

    def flow(self, pad: Pad) -> Flow:
        flow = super().flow(pad)._replace(period_ns=pad.period_ns, min_latency_ns=self.upstream_latency_ns())
        if flow.period_ns != self.inflow.period_ns:
            flow = flow._replace(source=self.name)
        return flow.delayed(self["latency"] + pad.period_ns, self["latency"] + pad.period_ns)

    def start(self, pipeline: Pipeline) -> None:
        super().start(pipeline)
        self.current: dict[Pad, Buffer] = {}
        self.changed_pads: list[Pad] = []  # only these are checked again when a frame arrives
        self.shown: set[Pad] = set()  # inputs whose current frame was already in an output
        self.ticks = self.newest_ns = 0  # newest_ns is the last tick at which an input had a new frame
        self.reason = self.machine.trace.reason(
            "source", self.outputs[0].flow.source, f"the timeout of '{self.name}', as an input was late"
        )

    def chain(self, thread: Thread, pad: Pad, buffer: Buffer) -> Waiting[None]:
        yield from super().chain(thread, pad, buffer)
        self.changed_pads.append(pad)

    def end(self, thread: Thread, pad: Pad) -> Waiting[None]:
        self.changed_pads.append(pad)
        return super().end(thread, pad)

    def on_qos(self, pts_ns: int, late_ns: int) -> None:
        """Without a live input it skips more frames, to catch up."""
        if late_ns > 0 and not self.inflow.live:
            late_ns = 2 * late_ns + self.outputs[0].period_ns
        super().on_qos(pts_ns, late_ns)

    def aggregate(self, thread: Thread) -> Waiting[bool]:
        pad, number = self.outputs[0], self.ticks
        start_ns, end_ns = pad.stamp_ns(number), pad.stamp_ns(number + 1)
        yield from self._gather(thread, start_ns, end_ns)
        if not self.current and all(queue.ended and not queue.entries for queue in self.queues.values()):
            return False
        self.ticks += 1
        if not self.current:
            return True
        if start_ns < self.earliest_ns:
            self.count_loss()
            return True
        fresh = {each: buffer for each, buffer in self.current.items() if each not in self.shown}
        for each, buffer in fresh.items():
            self.renumber(each, buffer.number, number)
        self.shown.update(self.current)
        born_ns = min((each.born_ns for each in fresh.values()), default=self.machine.now_ns)
        output = Buffer(number, start_ns, end_ns - start_ns, born_ns)
        yield thread.execute(self.task, number)
        if any(each.pixels for each in self.current.values()):
            output = self.painted(output, self._paint())
        yield from self.push(thread, output)
        return True

    def _gather(self, thread: Thread, start_ns: int, end_ns: int) -> Waiting[None]:
        """Wait until each input has a frame for this tick or has ended, or until a live pipeline times out."""
        env, flow = self.machine.env, self.outputs[0].flow
        deadline_ns = self.clock.base_ns + start_ns + flow.min_latency_ns if flow.live else None
        waiting, timer = set(self.inputs), None
        self.changed_pads = list(self.inputs)
        while True:
            for pad in self.changed_pads:
                if pad in waiting and self._advance(thread, self.queues[pad], start_ns, end_ns):
                    waiting.remove(pad)
            self.changed_pads.clear()
            if not waiting:
                return
            if deadline_ns is not None and start_ns - self.newest_ns < _MAX_REPEAT_NS:
                if self.machine.now_ns >= deadline_ns:
                    return
                if timer is None:
                    timer = env.timeout(deadline_ns - self.machine.now_ns, by_clock(reason=self.reason))
                    timer.callbacks.append(lambda timer: self.changed.wake(timer.value))
            yield from thread.wait(self.changed.event())

    def _advance(self, thread: Thread, queue: Input, start_ns: int, end_ns: int) -> bool:
        """Advance one input to this tick. Return False if it needs another frame."""
        pad = queue.pad
        while (buffer := queue.head) and buffer.pts_ns < end_ns:
            self._replace(thread, pad, queue.pop(thread))
            self.newest_ns = start_ns
            if buffer.end_ns > start_ns:
                return True
        if queue.head or (pad in self.current and self.current[pad].end_ns > start_ns):
            return True
        if queue.ended:
            self._replace(thread, pad, None)
        return queue.ended

    def _replace(self, thread: Thread, pad: Pad, buffer: Buffer | None) -> None:
        if before := self.current.pop(pad, None):
            before.release(thread)
        self.shown.discard(pad)
        if buffer:
            self.current[pad] = buffer

    def _paint(self) -> Pixels:
        shape = self.outputs[0].shape
        width, height = self.outputs[0].caps["width"], self.outputs[0].caps["height"]
        canvas = np.zeros((height, width, 3), np.uint8)
        for pad in sorted(self.inputs, key=lambda pad: pad["zorder"]):
            if pad in self.current and (pixels := self.current[pad].pixels):
                picture = np.asarray(pixels.as_image(Shape.image(*_size(pad), "RGB")).value)
                left, top = pad["xpos"], pad["ypos"]
                window = canvas[max(top, 0) :, max(left, 0) :]
                picture = picture[max(-top, 0) :, max(-left, 0) :][: window.shape[0], : window.shape[1]]
                window = window[: picture.shape[0], : picture.shape[1]]
                window[...] = np.rint(pad["alpha"] * picture + (1 - pad["alpha"]) * window)
        return Pixels(canvas, Shape.image(width, height, "RGB")).as_image(shape)


def _size(pad: Pad) -> tuple[int, int]:
    width, height = (pad[key] if pad[key] > 0 else pad.caps[key] for key in ("width", "height"))
    return width, height
