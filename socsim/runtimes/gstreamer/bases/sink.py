"""The base of sinks: preroll, sync, lateness and QoS."""

from __future__ import annotations

from array import array
from collections.abc import Iterable, Mapping
from typing import TYPE_CHECKING, ClassVar

from socsim.data import limits
from socsim.data.units import NS_PER_MS, NS_PER_S
from socsim.engine.threads import Thread, Waiting
from socsim.plan.costs import Priced
from socsim.runtimes.gstreamer.buffers import Buffer
from socsim.runtimes.gstreamer.element import Element
from socsim.runtimes.gstreamer.pads import Pad, PadTemplate, sink_pad
from socsim.runtimes.gstreamer.plan.planner import Planner
from socsim.runtimes.gstreamer.properties import Flag, Time, declare
from socsim.runtimes.gstreamer.records import SinkLog
from socsim.runtimes.tuning import Knob, Ranking

if TYPE_CHECKING:
    from socsim.runtimes.gstreamer.pipeline import Pipeline

SYNC = "Wait for each buffer's time stamp, plus the pipeline's latency."
MAX_LATENESS = "With sync, drop a buffer that comes this long after its end. -1 drops none."
QOS = "With sync, tell the elements before it how late each buffer was."
DEADLINE = "What it adds to a live pipeline's latency, for the work before it."
_INT64_MAX = 2**63 - 1
_MAX_GAP_NS = NS_PER_S  # after such a gap in the shown time stamps, a late buffer is shown anyway


def max_lateness(default_ns: int) -> Time:
    return Time("max-lateness", default_ns, MAX_LATENESS, -1, _INT64_MAX)


class Sink(Element):
    pads: ClassVar[tuple[PadTemplate, ...]] = (sink_pad(),)
    properties = declare(
        Flag("sync", True, SYNC),
        Flag("async", True, "The pipeline starts only when this sink has a buffer."),
        max_lateness(-1),
        Flag("qos", False, QOS),
        Time("processing-deadline", 20 * NS_PER_MS, DEADLINE),
        Time("render-delay", 0, "It renders this much earlier, and adds the same time to the latency."),
        Time("ts-offset", 0, "It renders this much later.", -limits.MAX_TIME_NS),
        Time("throttle-time", 0, "The minimum time between the time stamps that it renders."),
    )
    harmless = "enable-last-sample blocksize"
    unmodelled = "max-bitrate"

    stream: int | None = None
    is_reported = True  # False if this sink's figures are left out of the summary
    by_source: Mapping[int, int] = {}  # if it gets batches: the stream of each source

    def cost(self, planner: Planner) -> Priced:
        """Return the cost of one buffer."""
        return planner.on_cpu("gst.buffer")

    def prepare(self, planner: Planner) -> None:
        self.task = planner.task(self, self.cost(planner))
        self.add_stream(planner)

    def add_stream(self, planner: Planner) -> None:
        if not self.is_reported:
            return
        self.by_source = {
            each.number: planner.stream(self, each.paced or self["sync"], each)
            for each in self.inflow.batched
        }
        if not self.by_source:
            self.stream = planner.stream(self, self.inflow.paced or self["sync"])

    def latency_ns(self) -> int:
        """Return the latency that it asks for. The deadline counts only as far as upstream elements can buffer."""
        flow = self.inflow
        if not (flow.live and self["sync"]):
            return 0
        wanted_ns = flow.min_latency_ns + self["processing-deadline"]
        return round(min(wanted_ns, max(flow.max_latency_ns, flow.min_latency_ns))) + self["render-delay"]

    def knobs(self) -> Iterable[Knob]:
        """Turning sync off loses the even spacing of frames, but no frame is then dropped for being late."""
        if self["sync"] and (self["qos"] or self["max-lateness"] >= 0 or self.inflow.live):
            yield Ranking(self.setting("sync"), (True, False))

    def start(self, pipeline: Pipeline) -> None:
        super().start(pipeline)
        pipeline.unfinished[self.name] = None
        if self["async"]:
            self.clock.awaited[self.name] = None
        upstream = pipeline.upstream_of(self) if self["qos"] and self["sync"] else []
        self.listeners = [each for each in upstream if each.obeys_qos]
        self.reason = self.machine.trace.reason(
            "source", self.inflow.source, f"its time stamp at '{self.name}'"
        )
        self.arrivals, self.is_finite = 0, pipeline.plan.is_finite
        self.ages_ns = array("q")  # each buffer's age on arrival, as a latency tracer measures it
        self.too_late = 0
        self.shown_pts_ns: int | None = None

    def chain(self, thread: Thread, pad: Pad, buffer: Buffer) -> Waiting[None]:
        self.arrivals += 1
        self.ages_ns.append(self.machine.now_ns - buffer.born_ns - buffer.unseen_ns)
        if self.arrivals == 1:
            yield from self._preroll(thread)
        if self.shown_pts_ns is not None and 0 <= buffer.pts_ns - self.shown_pts_ns < self["throttle-time"]:
            self.drop(thread, buffer)
            return
        late_ns = 0
        if self["sync"]:
            offset_ns = self.clock.latency_ns + self["ts-offset"] - self["render-delay"]
            late_ns = self.clock.running_ns - max(buffer.pts_ns + offset_ns, 0)
            yield from thread.sleep(-late_ns, self.reason)
        if self._is_too_late(buffer, late_ns):
            self.too_late += 1
            self.drop(thread, buffer)
        else:
            self.shown_pts_ns = buffer.pts_ns
            yield from self.render(thread, buffer)
        if self.arrivals > 1:
            for element in self.listeners:
                element.on_qos(buffer.pts_ns, late_ns)

    def end(self, thread: Thread, pad: Pad) -> Waiting[None]:
        if not self.arrivals:
            yield from self._preroll(thread)
        self.pipeline.unfinished.pop(self.name, None)

    def finish(self) -> None:
        self.pipeline.records.sinks[self.name] = SinkLog(self.arrivals, self.too_late, self.ages_ns)

    def render(self, thread: Thread, buffer: Buffer) -> Waiting[None]:
        yield thread.execute(self.task, buffer.number)
        self.deliver(thread, buffer)
        buffer.release(thread)

    def deliver(self, thread: Thread, buffer: Buffer) -> None:
        if buffer.batch:
            buffer.batch.delivered(thread)
            for frame in buffer.batch.frames:
                if frame.source in self.by_source:
                    log = self.machine.trace.streams[self.by_source[frame.source]]
                    log.deliver(frame.number, frame.born_ns, self.machine.now_ns, thread.after)
        if self.stream is None:
            return
        log = self.machine.trace.streams[self.stream]
        # A mixer's numbers have no gap for frames lost before it, but the search for a steady state needs the gap.
        number = buffer.number if self.is_finite else log.delivered + self.pipeline.losses[self.stream].total
        log.deliver(number, buffer.born_ns, self.machine.now_ns, thread.after)
        if buffer.pixels:
            self.painted(buffer, buffer.pixels)

    def _preroll(self, thread: Thread) -> Waiting[None]:
        """A sink with async=false renders before the other sinks have a buffer, but only in a live pipeline."""
        self.clock.prerolled(thread, self.name)
        if self["async"] or not self.clock.live:
            yield from self.clock.until_playing(thread, self.name)

    def _is_too_late(self, buffer: Buffer, late_ns: int) -> bool:
        if self["max-lateness"] < 0 or late_ns <= self["max-lateness"] + buffer.duration_ns:
            return False
        if self.shown_pts_ns is None:
            self.shown_pts_ns = buffer.pts_ns
        return buffer.pts_ns - self.shown_pts_ns <= _MAX_GAP_NS
