"""Sources whose frames arrive whether or not the pipeline is ready: cameras and the network."""

from __future__ import annotations

import math
import random
import re
from collections.abc import Iterable
from dataclasses import replace
from typing import TYPE_CHECKING, ClassVar

from socsim.data import limits
from socsim.data.units import NS_PER_MS
from socsim.engine.threads import Thread, Waiting
from socsim.plan.capacities import Sensor
from socsim.plan.costs import Priced
from socsim.runtimes.gstreamer.bases.source import CAPS, Source
from socsim.runtimes.gstreamer.buffers import Buffer, Memory
from socsim.runtimes.gstreamer.caps import ANY
from socsim.runtimes.gstreamer.devices import CAMERA_CLOCK, device_pace
from socsim.runtimes.gstreamer.element import Element
from socsim.runtimes.gstreamer.elements.core.queue import BufferQueue
from socsim.runtimes.gstreamer.flow import Flow, PoolSize
from socsim.runtimes.gstreamer.pads import Pad, sink_pad, src_pad
from socsim.runtimes.gstreamer.plan.planner import Planner
from socsim.runtimes.gstreamer.properties import CapsProperty, Choice, Flag, Integer, Time, declare
from socsim.runtimes.gstreamer.video import BAYER

if TYPE_CHECKING:
    from socsim.runtimes.gstreamer.pipeline import Pipeline

RTP = "application/x-rtp"
IO_MODES = ("auto", "rw", "mmap", "userptr", "dmabuf", "dmabuf-import")
_LATENCY = "It holds the first packet this long, and adds the same time to the pipeline's latency."
_DROP_ON_LATENCY = Flag(
    "drop-on-latency", False, "It drops the oldest frames when it holds more than its latency."
)


class Receiver(Source):
    """A source whose driver collects the frames. Its streaming thread takes them from the driver."""

    @property
    def live(self) -> bool:
        return True

    def queue(self) -> BufferQueue:
        return BufferQueue(self, "", 1, (0, 0, 0))

    def receive(self, thread: Thread) -> Waiting[None]:
        """The driver's loop, which offers each frame to `received`."""
        raise NotImplementedError

    def start(self, pipeline: Pipeline) -> None:
        super().start(pipeline)
        self.received = self.queue()

    def threads(self) -> Iterable[Waiting[None]]:
        return [self._drive(Thread(self.machine)), self.push_loop(Thread(self.machine))]

    def push_loop(self, thread: Thread) -> Waiting[None]:
        while buffer := (yield from self.received.next(thread)):
            yield thread.execute(self.task, buffer.number)
            buffer = buffer._replace(unseen_ns=self.machine.now_ns - buffer.born_ns)
            yield from self.push(thread, self.filled(buffer))
        yield from self.push_end(thread)

    def _drive(self, thread: Thread) -> Waiting[None]:
        yield from self.receive(thread)
        self.received.close(thread)


class V4l2Src(Receiver):
    """A camera. It loses each frame that starts while its driver has no empty buffer.

    Latency counts from the start of the sensor's frame.
    """

    factories = ("v4l2src", "libcamerasrc")
    pads = (src_pad(caps="video/x-raw; video/x-bayer; image/jpeg; video/x-h264; video/x-h265"),)
    properties = declare(
        Choice(
            "io-mode",
            "auto",
            "With dmabuf-import or userptr it fills the pool of the element after it.",
            IO_MODES,
        ),
        Integer(
            "buffers",
            4,
            "The number of its driver's buffers, unless it fills another element's pool.",
            2,
            32,
            socsim_only=True,
        ),
        *CAMERA_CLOCK,
    )
    harmless = (
        "device* camera-name brightness contrast saturation hue norm pixel-aspect-ratio force-aspect-ratio"
    )
    unmodelled = "extra-controls crop-*"

    def prepare(self, planner: Planner) -> None:
        super().prepare(planner)
        pad = self.outputs[0]
        offered = planner.offered_pool(pad) if self["io-mode"] in ("dmabuf-import", "userptr") else None
        planner.pool(
            pad, offered or PoolSize(self["buffers"], memory="dmabuf")
        )  # a launch line cannot set it, so it is not a knob
        self.buffers = planner.pools[pad].size.buffers
        self.pace = device_pace(self, pad.period_ns, "source")
        planner.write_mb_s += 1e3 * pad.shape.size_bytes / pad.period_ns
        if pad.caps.media == BAYER:  # any other camera may be on USB
            bits = re.search("[0-9]+", pad.caps["format"])
            planner.sensors.append(
                Sensor(self.name, pad.shape, pad.period_ns, bits=int(bits[0]) if bits else 8)
            )

    def flow(self, pad: Pad) -> Flow:
        return (
            super()
            .flow(pad)
            ._replace(period_ns=self.pace.period_ns, max_latency_ns=self.buffers * pad.period_ns)
        )

    def receive(self, thread: Thread) -> Waiting[None]:
        pad, machine = self.outputs[0], self.machine
        pool = self.pipeline.pools[pad]
        camera = machine.camera(replace(self.pace, stream=min(self.streams)), self.frames)
        for number in range(self.frames):
            yield from thread.sleep(camera.born_ns(number) - machine.now_ns, camera.reason)
            began_ns, slot = machine.now_ns, pool.take(None, machine.now_ns)
            yield from thread.capture(camera)
            if slot is None:
                pool.ran_out = True
                self.count_loss()
            else:
                buffer = Buffer(number, began_ns, pad.period_ns, began_ns, (Memory(pool, slot),))
                yield from self.received.offer(thread, buffer)
        # A real camera never ends. If the pipeline holds all its buffers, that is a deadlock, and EOS must not hide it.
        thread.give(pool, (yield from thread.take(pool)))


class UdpSrc(Receiver):
    """Receives a stream that is sent at its own rate. A buffer is all the packets of one frame."""

    factories: ClassVar[tuple[str, ...]] = ("udpsrc", "tcpclientsrc", "tcpserversrc", "srtsrc")
    properties = declare(
        CapsProperty("caps", ANY, CAPS),
        Time("jitter", 0, "Each frame is delayed by a random time up to this.", socsim_only=True),
    )
    harmless = (
        "port address host uri multicast-* auto-multicast reuse loop close-socket timeout mtu retrieve-*"
    )
    unmodelled = "buffer-size latency"

    media = RTP

    def cost(self, planner: Planner) -> Priced:
        size_bytes = self.outputs[0].shape.size_bytes
        return planner.on_cpu("gst.network", size_bytes, size_bytes)

    def flow(self, pad: Pad) -> Flow:
        return super().flow(pad)._replace(min_latency_ns=0)

    def receive(self, thread: Thread) -> Waiting[None]:
        delays = random.Random(f"{self.machine.seed}/{self.name}")
        for number in range(self.frames):
            sent_ns = self.outputs[0].stamp_ns(number)
            yield from thread.sleep(
                sent_ns + delays.randint(0, self["jitter"]) - self.machine.now_ns, self.reason
            )
            yield from self.received.offer(thread, self.stamped(number, sent_ns))


class RtspSrc(UdpSrc):
    """Receives a network camera's stream, through a jitter buffer of its own."""

    factories = ("rtspsrc",)
    pads = (src_pad("stream_%u", RTP, max_pads=1),)
    properties = declare(
        Time("latency", 2000, _LATENCY, high=limits.MAX_TIME_NS // NS_PER_MS, unit="ms"),
        _DROP_ON_LATENCY,
        CapsProperty("caps", ANY, CAPS, socsim_only=True),
    )
    harmless = (
        "location protocols user-* proxy* tls-* debug retry *timeout do-rtcp do-rtsp-* port-range is-live"
    )
    unmodelled = "buffer-mode ntp-sync do-retransmission udp-buffer-size"

    def flow(self, pad: Pad) -> Flow:
        return super().flow(pad).delayed(self["latency"] * NS_PER_MS, math.inf)

    def queue(self) -> BufferQueue:
        return _jitter_queue(self)

    def push_loop(self, thread: Thread) -> Waiting[None]:
        reason = self.machine.trace.reason("source", self.name, f"the jitter buffer of '{self.name}'")
        yield from thread.sleep(self["latency"] * NS_PER_MS, reason)
        yield from super().push_loop(thread)


class RtpJitterBuffer(Element):
    """Starts a thread.

    After the first packet, packets in order pass at once, so only a sink with sync keeps the delay.
    """

    factories = ("rtpjitterbuffer",)
    pads = (sink_pad(caps=RTP), src_pad(caps=RTP))
    properties = declare(
        Time("latency", 200, _LATENCY, high=limits.MAX_TIME_NS // NS_PER_MS, unit="ms"), _DROP_ON_LATENCY
    )
    harmless = "do-lost post-drop-messages drop-messages-interval rtx-* max-*-time"
    unmodelled = "mode do-retransmission faststart-min-packets ts-offset"

    own_thread = True

    def flow(self, pad: Pad) -> Flow:
        return super().flow(pad).delayed(self["latency"] * NS_PER_MS, math.inf)

    def start(self, pipeline: Pipeline) -> None:
        super().start(pipeline)
        self.received = _jitter_queue(self)

    def threads(self) -> Iterable[Waiting[None]]:
        return [self._stream(Thread(self.machine))]

    def chain(self, thread: Thread, pad: Pad, buffer: Buffer) -> Waiting[None]:
        return self.received.offer(thread, buffer)

    def end(self, thread: Thread, pad: Pad) -> Waiting[None]:
        self.received.close(thread)
        yield from ()

    def _stream(self, thread: Thread) -> Waiting[None]:
        buffer = yield from self.received.next(thread)
        yield from thread.sleep(self["latency"] * NS_PER_MS)
        while buffer:
            yield from self.push(thread, buffer)
            buffer = yield from self.received.next(thread)
        yield from self.push_end(thread)


def _jitter_queue(element: Element) -> BufferQueue:
    max_ns = (
        element["latency"] * NS_PER_MS + element.outputs[0].period_ns if element["drop-on-latency"] else 0
    )
    return BufferQueue(element, "", 1, (0, 0, max_ns), "downstream")
