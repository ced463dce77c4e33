"""Elements that change the frame rate."""

from __future__ import annotations

from fractions import Fraction
from typing import TYPE_CHECKING

from socsim.engine.threads import Thread, Waiting
from socsim.runtimes.gstreamer.buffers import Buffer
from socsim.runtimes.gstreamer.caps import Caps, Range
from socsim.runtimes.gstreamer.element import Element
from socsim.runtimes.gstreamer.flow import Flow
from socsim.runtimes.gstreamer.pads import Pad, sink_pad, src_pad
from socsim.runtimes.gstreamer.properties import INT_MAX, Flag, Integer, declare

if TYPE_CHECKING:
    from socsim.runtimes.gstreamer.pipeline import Pipeline

_PICTURES = "video/x-raw(ANY); video/x-bayer(ANY); image/jpeg(ANY); image/png(ANY)"


class VideoRate(Element):
    """Drops or duplicates frames. It holds a frame until the next one shows which is nearer to each tick."""

    factories = ("videorate",)
    pads = (sink_pad(caps=_PICTURES), src_pad(caps=_PICTURES))
    properties = declare(
        Flag("drop-only", False, "It duplicates no frames, so it holds none."),
        Integer("max-rate", INT_MAX, "The maximum frame rate.", 1, INT_MAX),
        Flag("skip-to-first", False, "Its ticks start at the first buffer, and not at zero."),
    )
    harmless = "silent qos new-pref max-closing-segment-duplication-duration drop-out-of-segment"
    unmodelled = "average-period rate max-duplication-time"
    all_listed = True
    converts = ("framerate",)

    def offered(self, pad: Pad) -> Caps:
        max_fps = Fraction(self["max-rate"])
        if self["drop-only"]:
            max_fps = min(max_fps, self.inputs[0].rate_fps)
        return (self.inputs[0].caps.with_fields({"framerate": Range(Fraction(0), max_fps)}),)

    def flow(self, pad: Pad) -> Flow:
        held_ns = 0 if self["drop-only"] else self.inputs[0].period_ns
        return super().flow(pad).delayed(held_ns, held_ns)

    def start(self, pipeline: Pipeline) -> None:
        super().start(pipeline)
        self.held: Buffer | None = None
        self.first_ns: int | None = None if self["skip-to-first"] else 0
        self.ticks = 0

    def chain(self, thread: Thread, pad: Pad, buffer: Buffer) -> Waiting[None]:
        if self.first_ns is None:
            self.first_ns = buffer.pts_ns
        if self["drop-only"]:
            if buffer.pts_ns >= self._tick_ns(self.ticks):
                yield from self._push_tick(thread, buffer)
            buffer.release(thread)
            return
        held, self.held = self.held, buffer
        if held and buffer.pts_ns < held.pts_ns:  # it is out of order
            held, self.held = buffer, held
        elif held:
            nearer_ns = 1
            while nearer_ns > 0:
                tick_ns = self._tick_ns(self.ticks)
                nearer_ns = abs(buffer.pts_ns - tick_ns) - abs(held.pts_ns - tick_ns)
                if nearer_ns >= 0:
                    yield from self._push_tick(thread, held)
        if held:
            held.release(thread)

    def end(self, thread: Thread, pad: Pad) -> Waiting[None]:
        if self.held:
            yield from self._push_tick(thread, self.held)
            self.held.release(thread)
        yield from self.push_end(thread)

    def _tick_ns(self, tick: int) -> int:
        return (self.first_ns or 0) + self.outputs[0].stamp_ns(tick)

    def _push_tick(self, thread: Thread, buffer: Buffer) -> Waiting[None]:
        number, self.ticks = self.ticks, self.ticks + 1
        self.renumber(self.inputs[0], buffer.number, number)
        pts_ns = self._tick_ns(number)
        duration_ns = self._tick_ns(number + 1) - pts_ns
        return self.push(
            thread, buffer.hold()._replace(number=number, pts_ns=pts_ns, duration_ns=duration_ns)
        )
