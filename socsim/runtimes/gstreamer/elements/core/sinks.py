"""Fake, file, network and display sinks."""

from __future__ import annotations

from typing import TYPE_CHECKING, ClassVar

from socsim.data.units import NS_PER_MS, NS_PER_S
from socsim.engine.threads import Thread, Waiting
from socsim.plan.capacities import Screen
from socsim.plan.costs import Priced
from socsim.runtimes.gstreamer.bases.sink import DEADLINE, QOS, SYNC, Sink, max_lateness
from socsim.runtimes.gstreamer.buffers import Buffer
from socsim.runtimes.gstreamer.devices import DISPLAY_CLOCK, device_pace
from socsim.runtimes.gstreamer.pads import Pad, sink_pad
from socsim.runtimes.gstreamer.plan.planner import Planner
from socsim.runtimes.gstreamer.properties import INT_MAX, Flag, Integer, Property, Real, Time, declare
from socsim.runtimes.gstreamer.soc import GStreamer

if TYPE_CHECKING:
    from socsim.runtimes.gstreamer.pipeline import Pipeline

_NO_SYNC = Flag("sync", False, SYNC)
_FOR_VIDEO = (
    max_lateness(5 * NS_PER_MS),
    Flag("qos", True, QOS),
    Time("processing-deadline", 15 * NS_PER_MS, DEADLINE),
)


class FakeSink(Sink):
    """Discards its buffers."""

    factories = ("fakesink",)
    properties = declare(
        _NO_SYNC, Integer("num-buffers", -1, "It takes only this many buffers. -1 is no limit.", -1, INT_MAX)
    )
    harmless = "silent signal-handoffs drop-out-of-segment can-activate-* state-error"
    unmodelled = "dump"
    all_listed = True

    def chain(self, thread: Thread, pad: Pad, buffer: Buffer) -> Waiting[None]:
        if 0 <= self["num-buffers"] <= self.arrivals:
            buffer.release(thread)
        else:
            yield from super().chain(thread, pad, buffer)


class FakeVideoSink(FakeSink):
    """Discards its buffers, with the timing rules of a display."""

    factories = ("fakevideosink",)
    properties = declare(Flag("sync", True, SYNC), *_FOR_VIDEO)
    harmless = "allocation-meta-flags async-handling message-forward"


class FileSink(Sink):
    """Writes to Linux's page cache. The disk is assumed to keep up."""

    factories = ("filesink", "multifilesink", "fdsink")
    properties = declare(_NO_SYNC)
    harmless = "location fd append buffer-mode buffer-size index max-file* next-file post-messages"
    unmodelled = "o-sync"

    def cost(self, planner: Planner) -> Priced:
        size_bytes = self.inputs[0].shape.size_bytes
        return planner.on_cpu("gst.file", size_bytes, size_bytes)


class SplitMuxSink(FileSink):
    """Puts a stream into a series of files."""

    factories = ("splitmuxsink", "hlssink", "hlssink2")
    pads = (sink_pad("video"),)
    harmless = "max-size-* muxer* sink* start-index send-keyframe-requests playlist-* target-duration"


class NetworkSink(Sink):
    """Sends through Linux's sockets. The network is assumed to keep up."""

    factories = (
        "udpsink",
        "multiudpsink",
        "tcpserversink",
        "tcpclientsink",
        "rtmpsink",
        "rtmp2sink",
        "srtsink",
    )
    harmless = "host port uri location clients bind-* ttl* *multicast* loop buffer-size qos-dscp"

    def cost(self, planner: Planner) -> Priced:
        size_bytes = self.inputs[0].shape.size_bytes
        return planner.on_cpu("gst.network", size_bytes, size_bytes)


class DisplaySink(Sink):
    """Shows a picture at the next vertical sync, and holds its buffer until another replaces it.

    If the picture is not in a pool, the CPU first copies it.
    """

    factories: ClassVar[tuple[str, ...]] = (
        "kmssink",
        "waylandsink",
        "autovideosink",
        "glimagesink",
        "xvimagesink",
        "ximagesink",
        "fbdevsink",
    )
    pads = (sink_pad(caps="video/x-raw(ANY)"),)
    properties = declare(
        *_FOR_VIDEO,
        Flag(
            "force-modesetting",
            False,
            "The video replaces the console, which saves the console's DDR traffic.",
        ),
        Real("refresh-hz", 60, "The display's refresh rate.", 0.1, 10_000, socsim_only=True),
        *DISPLAY_CLOCK,
    )
    harmless = (
        "driver-name bus-id connector-* plane-* force-* restore-crtc can-scale fd render-rectangle display* "
        "fullscreen show-preroll-frame window-* device"
    )
    unmodelled = "skip-vsync"

    @property
    def has_screen(self) -> bool:
        return True

    def prepare(self, planner: Planner) -> None:
        if not self.has_screen:
            super().prepare(planner)
            return
        size_bytes = self.inputs[0].shape.size_bytes
        self.copies = self.inflow.pool is None
        priced = planner.on_cpu("gst.copy", size_bytes, size_bytes) if self.copies else self.cost(planner)
        self.task = planner.task(self, priced)
        pace = device_pace(self, round(NS_PER_S / self["refresh-hz"]), "display")
        self.flip = planner.task(self, planner.sleeping(0), self.name, part="flip", pace=pace)
        if self.factory == "kmssink":  # the others share one screen through a compositor
            planner.screens.append(Screen(self.name, self.inputs[0].shape, pace.period_ns))
        planner.read_mb_s += (size_bytes + self._console_bytes(planner)) * self["refresh-hz"] / 1e6
        self.add_stream(planner)

    def _console_bytes(self, planner: Planner) -> int:
        """The first display keeps reading the console under the video, unless the video takes the console's plane."""
        console = planner.chip.section(GStreamer).console
        is_first = sum(task.name.endswith(".flip") for task in planner.tasks) == 1
        return 4 * console[0] * console[1] if console and is_first and not self["force-modesetting"] else 0

    def start(self, pipeline: Pipeline) -> None:
        super().start(pipeline)
        self.on_screen: Buffer | None = None

    def render(self, thread: Thread, buffer: Buffer) -> Waiting[None]:
        if not self.has_screen:
            yield from super().render(thread, buffer)
            return
        yield thread.execute(self.task, buffer.number)
        yield thread.execute(self.flip, buffer.number)
        self.deliver(thread, buffer)
        before, self.on_screen = self.on_screen, buffer
        if before:
            before.release(thread)

    def stuck(self) -> str:
        return (
            f"'{self.name}' keeps a buffer on the screen"
            if self.on_screen and self.on_screen.memories
            else ""
        )


class FpsDisplaySink(DisplaySink):
    """Counts frames, and passes them to another sink."""

    factories = ("fpsdisplaysink",)
    pads = (sink_pad(),)
    properties = declare(
        Property(
            "video-sink",
            "autovideosink",
            "The sink that it passes frames to. A fakesink or a fakevideosink has no display.",
        )
    )
    harmless = "text-overlay fps-update-interval signal-fps-measurements"

    @property
    def has_screen(self) -> bool:
        return not self["video-sink"].strip().startswith("fake")

    def prepare(self, planner: Planner) -> None:
        if self["video-sink"].strip().startswith("fakesink"):
            self.values |= {each.name: Sink.all_properties()[each.name].default for each in _FOR_VIDEO}
        super().prepare(planner)
