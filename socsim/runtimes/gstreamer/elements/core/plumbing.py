"""Elements that route buffers without reading them."""

from __future__ import annotations

import random
from collections import deque
from collections.abc import Mapping
from typing import TYPE_CHECKING

import simpy

from socsim.data import limits
from socsim.engine.threads import Thread, Waiting
from socsim.runtimes.gstreamer.bases.transform import Transform
from socsim.runtimes.gstreamer.buffers import Buffer
from socsim.runtimes.gstreamer.caps import ANY, Caps, intersect
from socsim.runtimes.gstreamer.element import Element
from socsim.runtimes.gstreamer.flow import Flow
from socsim.runtimes.gstreamer.pads import Pad, sink_pad, src_pad
from socsim.runtimes.gstreamer.plan.planner import Planner
from socsim.runtimes.gstreamer.properties import (
    INT_MAX,
    UINT_MAX,
    CapsProperty,
    Flag,
    Integer,
    Real,
    Time,
    declare,
)

if TYPE_CHECKING:
    from socsim.runtimes.gstreamer.pipeline import Pipeline

_SYNC = "Hold each buffer until its time stamp."
_TS_OFFSET = Time("ts-offset", 0, "With sync, hold it this much longer.", -limits.MAX_TIME_NS)


class Tee(Element):
    """Pushes each buffer to its branches, one after another. A full branch blocks all of them."""

    factories = ("tee",)
    pads = (sink_pad(), src_pad("src_%u"))
    harmless = "silent has-chain pull-mode alloc-pad allow-not-linked"
    all_listed = True

    def chain(self, thread: Thread, pad: Pad, buffer: Buffer) -> Waiting[None]:
        for output in self.outputs:
            yield from self.push(thread, buffer.hold(), output)
        buffer.release(thread)


class Funnel(Element):
    """Passes on the buffers of all its inputs as they arrive. Only one input's thread pushes at a time."""

    factories = ("funnel",)
    pads = (sink_pad("sink_%u"), src_pad())
    harmless = "forward-sticky-events"
    all_listed = True

    own_thread = True  # the input threads never overlap here, so they count as one
    interleaves_inputs = True

    def flow(self, pad: Pad) -> Flow:
        flows = [each.flow for each in self.inputs]
        period_ns = round(1 / sum(1 / each.period_ns for each in flows))
        paced = all(each.paced for each in flows)
        return super().flow(pad)._replace(source=self.name, period_ns=max(period_ns, 1), paced=paced)

    def start(self, pipeline: Pipeline) -> None:
        super().start(pipeline)
        self.turns: deque[simpy.Event] = deque()
        self.passed = 0
        self.reason = self.machine.trace.reason("queue", self.name)

    def chain(self, thread: Thread, pad: Pad, buffer: Buffer) -> Waiting[None]:
        self.turns.append(turn := self.machine.env.event())
        if len(self.turns) > 1:
            yield from thread.blocked(turn, self.reason)
        self.renumber(pad, buffer.number, self.passed)
        self.passed += 1
        yield from self.push(thread, buffer._replace(number=self.passed - 1))
        self.turns.popleft()
        if self.turns:
            self.turns[0].succeed(thread.cause)


class CapsFilter(Transform):
    """Limits the caps of a link. Caps written between two `!` make one."""

    factories = ("capsfilter",)
    properties = declare(CapsProperty("caps", ANY, "The caps that may pass."))
    harmless = "caps-change-mode"
    all_listed = True

    in_place = True

    def accepted(self, pad: Pad, downstream: Mapping[Pad, Caps]) -> Caps:
        return intersect(self["caps"], super().accepted(pad, downstream))


class Valve(Element):
    """Passes all buffers on, or drops them all."""

    factories = ("valve",)
    properties = declare(Flag("drop", False, "Drop all buffers."))
    unmodelled = "drop-mode"
    all_listed = True

    def chain(self, thread: Thread, pad: Pad, buffer: Buffer) -> Waiting[None]:
        if self["drop"]:
            buffer.release(thread)
        else:
            yield from self.push(thread, buffer)

    def end(self, thread: Thread, pad: Pad) -> Waiting[None]:
        """A closed valve passes nothing that could preroll a sink."""
        if self["drop"]:
            yield from self.clock.until_playing(thread, self.name)
        yield from self.push_end(thread)

    def stuck(self) -> str:
        return f"'{self.name}' is closed" if self["drop"] else ""


class ClockSync(Transform):
    """Holds each buffer until its time stamp."""

    factories = ("clocksync",)
    properties = declare(Flag("sync", True, _SYNC), _TS_OFFSET)
    unmodelled = "sync-to-first"

    in_place = True

    def flow(self, pad: Pad) -> Flow:
        return super().flow(pad)._replace(paced=self.inflow.paced or self["sync"])

    def start(self, pipeline: Pipeline) -> None:
        super().start(pipeline)
        self.reason = self.machine.trace.reason(
            "source", self.inflow.source, f"its time stamp at '{self.name}'"
        )

    def chain(self, thread: Thread, pad: Pad, buffer: Buffer) -> Waiting[None]:
        if self["sync"] and (self.clock.live or not self.clock.awaited):
            upstream_ns = self.inflow.min_latency_ns if self.inflow.live else 0
            due_ns = buffer.pts_ns + self["ts-offset"] + upstream_ns
            yield from thread.sleep(due_ns - self.clock.running_ns, self.reason)
        yield from super().chain(thread, pad, buffer)


class Identity(ClockSync):
    """Passes buffers on. With `sleep-time` or a `time`, it represents your own work."""

    factories = ("identity",)
    properties = declare(
        Time(
            "sleep-time",
            0,
            "It sleeps this long for each buffer. That blocks its thread, but uses no core.",
            high=UINT_MAX,
            unit="us",
        ),
        Flag("sync", False, _SYNC),
        Real("drop-probability", 0, "The share of buffers that it drops at random."),
        Integer("eos-after", -1, "The stream ends at this buffer. -1 is never.", -1, INT_MAX),
    )
    harmless = "silent check-imperfect-* signal-handoffs single-segment drop-allocation"
    unmodelled = "error-after drop-buffer-flags datarate dump"
    all_listed = True

    def prepare(self, planner: Planner) -> None:
        if self["sleep-time"]:
            self.task = planner.task(self, planner.sleeping(1000 * self["sleep-time"]))

    def start(self, pipeline: Pipeline) -> None:
        super().start(pipeline)
        self.seen = 0
        self.random = random.Random(f"{self.machine.seed}/{self.name}") if self["drop-probability"] else None

    def chain(self, thread: Thread, pad: Pad, buffer: Buffer) -> Waiting[None]:
        self.seen += 1
        if 0 < self["eos-after"] <= self.seen:
            buffer.release(thread)
            if self.seen == self["eos-after"]:
                yield from self.push_end(thread)
        elif self.random and self.random.random() < self["drop-probability"]:
            self.drop(thread, buffer)
        else:
            yield from super().chain(thread, pad, buffer)

    def end(self, thread: Thread, pad: Pad) -> Waiting[None]:
        if not 0 < self["eos-after"] <= self.seen:
            yield from self.push_end(thread)
