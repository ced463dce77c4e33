"""A file, a network camera or a local one, with its decoder if it needs one."""

from __future__ import annotations

import math
import re
from collections.abc import Sequence
from dataclasses import replace
from typing import ClassVar

from socsim.data.units import NS_PER_MS
from socsim.engine.devices import Camera
from socsim.engine.pools import Pool
from socsim.engine.threads import Thread, Waiting
from socsim.engine.trace import INPUT, NO_ROW, TARGET, StreamLog
from socsim.plan.costs import Priced
from socsim.plan.model import Step
from socsim.plan.pacing import pace_of
from socsim.runtimes.gstreamer.bases.source import Source
from socsim.runtimes.gstreamer.buffers import Buffer, Memory
from socsim.runtimes.gstreamer.caps import Caps, Structure
from socsim.runtimes.gstreamer.elements.nvidia.costs import Steps, decoding
from socsim.runtimes.gstreamer.elements.nvidia.model import frame_bytes
from socsim.runtimes.gstreamer.elements.nvidia.properties import Outage, VideoSource
from socsim.runtimes.gstreamer.elements.nvidia.setup import NVMM, setup_of, size_of, varying_task
from socsim.runtimes.gstreamer.flow import Flow, PoolPlan, PoolSize
from socsim.runtimes.gstreamer.pads import Pad, PadTemplate, src_pad
from socsim.runtimes.gstreamer.plan.planner import Planner
from socsim.runtimes.gstreamer.properties import Choice, Integer, Property, Time, declare

_REFERENCE_FRAMES = 2  # that a decoder keeps; assumed
_DEFAULT_SURFACES = 4


class UriSource(Source):
    """Reads and decodes a file or an RTSP stream.

    A camera loses the frames that arrive while all its buffers are full.
    """

    factories: ClassVar[tuple[str, ...]] = ("nvurisrcbin",)
    pads: ClassVar[tuple[PadTemplate, ...]] = (src_pad("vsrc_%u", f"{NVMM},format=NV12", max_pads=1),)
    properties = declare(
        Property("uri", "", "A file is read as fast as the pipeline takes it. Any other URI is live."),
        Time("latency", 100, "The latency of an RTSP stream's jitter buffer.", high=2**32 - 1, unit="ms"),
        Integer("drop-frame-interval", 0, "Every frame is decoded, and each Nth is pushed.", 0, 30),
        Integer(
            "num-extra-surfaces",
            0,
            f"The frames that may wait after it, in addition to {_DEFAULT_SURFACES}.",
            0,
            1000,
        ),
        Choice(
            "codec",
            None,
            "By default H.264, unless the URI names H.265.",
            ("h264", "h265", "jpeg"),
            socsim_only=True,
        ),
    )
    harmless = (
        "type gpu-id cudadec-memtype source-id file-loop *rtsp-reconnect-* select-rtp-protocol disable-audio"
    )
    unmodelled = "smart-rec* dec-skip-frames udp-buffer-size low-latency-mode drop-on-latency"

    given_spec: VideoSource | None = None  # set by the short form; without it, the properties are read
    stream_name = ""
    spread = 0.0  # the phase of its frames, as a share of the period

    @property
    def live(self) -> bool:
        return self.spec.live

    @property
    def every(self) -> int:
        return max(self["drop-frame-interval"], 1)

    def fixate(self, pad: Pad, options: Caps) -> Structure:
        caps = super().fixate(pad, options)
        return caps.with_fields({"framerate": caps["framerate"] / self.every})

    def read_spec(self) -> VideoSource:
        pad, uri = self.outputs[0], self["uri"].lower()
        return VideoSource.model_construct(
            size=size_of(pad),
            period_ns=pad.period_ns // self.every,
            live=not uri.startswith(("file:", "/")),
            codec=self["codec"] or ("h265" if re.search("265|hevc", uri) else "h264"),
            latency_ns=self["latency"] * NS_PER_MS if uri.startswith("rtsp") else None,
            buffers=_DEFAULT_SURFACES + self["num-extra-surfaces"],
        )

    def prepare(self, planner: Planner) -> None:
        setup = setup_of(self, planner)
        self.spec = self.given_spec or self.read_spec()
        spec, size_bytes = self.spec, frame_bytes(self.spec.size)
        self.steps: Steps = (Step(None, 1, 0, size_bytes),)
        priced = Priced((), None, "documented")
        if spec.codec != "raw":
            priced = decoding(planner, spec.codec, spec.size)
            self.steps = priced.steps
        if setup.decode_task is None:
            setup.decode_task = varying_task(planner, "decode", "NVDEC", priced.origin, priced.cost_key)
        self.task = setup.decode_task
        if spec.live:
            self.pace = pace_of(spec, spec.period_ns, "source", is_real=spec.codec == "raw")
            if spec.phase_ns is None:
                self.pace = replace(
                    self.pace, phase_ns=round(self.spread * spec.period_ns), has_any_phase=False
                )
        planner.other_bytes += (spec.buffers + _REFERENCE_FRAMES) * size_bytes

    def flow(self, pad: Pad) -> Flow:
        period_ns = self.pace.period_ns * self.every if self.live else pad.period_ns
        surfaces = PoolPlan(self.name, PoolSize(self.spec.buffers), pad.shape.size_bytes)
        flow = (
            super()
            .flow(pad)
            ._replace(source=self.stream_name or self.name, period_ns=period_ns, pool=surfaces)
        )
        return flow._replace(min_latency_ns=self.spec.latency_ns or 0)

    def _stream(self, thread: Thread) -> Waiting[None]:
        """The frame that it holds while it waits for a surface counts as one of its buffers."""
        machine, spec, every = self.machine, self.spec, self.every
        count = max(spec.buffers - 1, 1) if spec.live else spec.buffers
        surfaces = Pool(count, machine.trace.reason("buffers", self.name), None)
        camera, ticks, last = self._camera(), self.frames * every, -1
        while last + 1 < ticks:
            slot = yield from thread.take(surfaces)
            tick = (yield from thread.capture(camera)) if camera else last + 1
            for _ in range(-(-(last + 1) // every), -(-(ticks if tick is None else tick) // every)):
                self.count_loss()
            if tick is None:
                break
            last, thread.after = tick, NO_ROW
            if thread.reason == INPUT and thread.cause != NO_ROW:  # the frame came while the thread was busy
                thread.reason = TARGET
            pts_ns = camera.tick_ns(tick) if camera else tick * spec.period_ns
            is_sent = not (spec.outages and _is_down(spec.outages, pts_ns))
            born_ns = camera.born_ns(tick) if camera else machine.now_ns
            if is_sent:
                yield thread.execute(self.task, tick // every, self.steps)
                self.pipeline.numbering.assign(thread.after, None if tick % every else self.outputs[0])
            if is_sent and not tick % every:
                memories = (Memory(surfaces, slot),)
                yield from self.push(
                    thread, Buffer(tick // every, pts_ns, every * spec.period_ns, born_ns, memories)
                )
                continue
            thread.give(surfaces, slot)
            if not tick % every:
                self.count_loss()
        yield from self.push_end(thread)

    def _camera(self) -> Camera | None:
        """Encoded frames can wait in the jitter buffer for as long as its latency."""
        if not self.live:
            return None
        spare = 1 + (self.spec.latency_ns or 0) // self.spec.period_ns
        pace = replace(self.pace, stream=min(self.streams, default=0), spare_buffers=spare)
        camera = self.machine.camera(pace, self.frames * self.every)
        camera.log = StreamLog()  # `_stream` counts the losses, as several sinks may share them
        return camera


class CameraSource(UriSource):
    """A CSI or USB camera that writes to NVIDIA's memory. Latency counts from the start of the sensor's frame."""

    factories = ("nvarguscamerasrc", "nvv4l2camerasrc")
    pads = (src_pad(caps=NVMM),)
    harmless = "sensor-* device wbmode saturation *range tnr-* ee-* ae* awb* exposure* bufapi-version timeout"

    def read_spec(self) -> VideoSource:
        return super().read_spec().model_copy(update={"live": True, "codec": "raw"})


def _is_down(outages: Sequence[Outage], time_ns: int) -> bool:
    return any(0 <= time_ns - each.at_ns < (each.for_ns or math.inf) for each in outages)
