"""The hardware codecs, behind Linux's V4L2 drivers."""

from __future__ import annotations

import re
from collections import deque
from collections.abc import Iterable, Mapping
from typing import TYPE_CHECKING, Any, ClassVar

from socsim.data.shapes import Shape
from socsim.engine.threads import Thread, Waiting
from socsim.errors import VerifyError
from socsim.hardware.soc import Codec
from socsim.kernels.registry import find_kernel
from socsim.plan.placement import targets_with
from socsim.runtimes.gstreamer import video
from socsim.runtimes.gstreamer.buffers import Buffer
from socsim.runtimes.gstreamer.caps import Caps, Structure, intersect
from socsim.runtimes.gstreamer.caps_text import parse_caps
from socsim.runtimes.gstreamer.element import Element
from socsim.runtimes.gstreamer.elements.core.capture import IO_MODES
from socsim.runtimes.gstreamer.elements.core.queue import BufferQueue
from socsim.runtimes.gstreamer.elements.ti.node import Node
from socsim.runtimes.gstreamer.flow import Flow, PoolSize
from socsim.runtimes.gstreamer.pads import Pad, sink_pad, src_pad
from socsim.runtimes.gstreamer.plan.planner import Planner
from socsim.runtimes.gstreamer.properties import Choice, Integer, Property, declare

if TYPE_CHECKING:
    from socsim.runtimes.gstreamer.pipeline import Pipeline

MEDIA = {"h264": "video/x-h264", "h265": "video/x-h265", "jpeg": "image/jpeg"}
_CODED = "; ".join(MEDIA.values())
_IN_SOFTWARE = {"h264enc": "x264enc", "h265enc": "x265enc", "h264dec": "avdec_h264", "h265dec": "avdec_h265"}
_IMPORTS = ("dmabuf-import", "userptr")
_QUEUED_BUFFERS = 2  # these wait in the driver while the engine works on another
_SPARE_BUFFERS = 2  # GStreamer adds these to a decoder's minimum pool size


def _factories(direction: str, second_device: int) -> tuple[str, ...]:
    """GStreamer names the elements of a second codec by its device."""
    first = (f"v4l2{standard}{direction}" for standard in MEDIA)
    return *first, *(f"v4l2video{second_device}{standard}{direction}" for standard in ("h264", "h265"))


class V4l2Codec(Element):
    """The upstream thread only queues a frame. The engine runs by itself, and another thread pushes its output."""

    harmless = "device* min-force-key-unit-interval"
    unmodelled = "qos"
    converts = ("media",)

    own_thread = True
    direction: ClassVar[str]
    task: int
    copy: int | None = None
    driver: int | None = None
    held_frames = 0

    @property
    def standard(self) -> str:
        return self.factory[-7:-3]

    def passes_buffers(self) -> bool:
        return False

    def plan_engine(self, planner: Planner, picture: Shape, coded: Shape, **params: Any) -> Codec:
        """Plan the engine's task, and return the figures of its driver."""
        soc, name = planner.soc, f"codec.{self.standard}_{self.direction}"
        targets: dict[str, str] = {}  # by engine
        for target in targets_with(soc, find_kernel(name)):
            targets.setdefault(soc.targets[target].engine, target)
        engines, instance = list(targets), 1 if self.factory.startswith("v4l2video") else 0
        if instance >= len(engines):
            raise self._missing_codec_error(soc.name, bool(engines))
        engine = engines[instance]
        codec = soc.engines[engine].codec or Codec()
        open_streams = sum(
            task.cost_key.startswith("codec.") and soc.targets[task.target].engine == engine
            for task in planner.tasks
        )
        if codec.streams and open_streams >= codec.streams:
            cause = (
                f"the engine '{engine}' of {soc.name} serves {codec.streams} streams, and this is one more"
            )
            raise VerifyError(cause, "Use fewer encoders and decoders")
        inputs, outputs = ([picture], [coded]) if self.direction == "encode" else ([coded], [picture])
        bits_per_pixel = min(8 * coded.size_bytes / picture.pixels, 24)
        node = Node.bind(name, inputs, outputs, bits_per_pixel=bits_per_pixel, **params)
        priced = planner.on_target(targets[engine], *node)
        self.task = planner.task(self, priced, targets[engine], thread=f"{self.name}:driver")
        self.driver = None if self["time"] else planner.task(self, planner.on_cpu("gst.v4l2"), part="dequeue")
        return codec

    def start(self, pipeline: Pipeline) -> None:
        super().start(pipeline)
        self.queued = BufferQueue(self, self.name, 1, (_QUEUED_BUFFERS, 0, 0))
        self.done = BufferQueue(self, "", 1, (0, 0, 0))

    def threads(self) -> Iterable[Waiting[None]]:
        return [self._run_engine(Thread(self.machine)), self._push_outputs(Thread(self.machine))]

    def chain(self, thread: Thread, pad: Pad, buffer: Buffer) -> Waiting[None]:
        if self.copy is not None:
            yield thread.execute(self.copy, buffer.number)
            buffer.release(thread)
            buffer = buffer._replace(memories=())
        yield from self.queued.offer(thread, buffer)

    def end(self, thread: Thread, pad: Pad) -> Waiting[None]:
        self.queued.close(thread)
        yield from ()

    def _run_engine(self, thread: Thread) -> Waiting[None]:
        held: deque[Buffer] = deque()
        while buffer := (yield from self.queued.next(thread)):
            output = yield from self.new_buffer(thread, self.outputs[0], buffer)
            yield thread.execute(self.task, buffer.number)
            buffer.release(thread)
            held.append(output._replace(pixels=buffer.pixels))
            if len(held) > self.held_frames:
                yield from self.done.offer(thread, held.popleft())
        for output in held:
            yield from self.done.offer(thread, output)
        self.done.close(thread)

    def _push_outputs(self, thread: Thread) -> Waiting[None]:
        while buffer := (yield from self.done.next(thread)):
            if self.driver is not None:
                yield thread.execute(self.driver, buffer.number)
            if buffer.pixels and self.direction == "decode":
                buffer = self.painted(buffer, buffer.pixels.as_image(self.outputs[0].shape))
            yield from self.push(thread, buffer)
        yield from self.push_end(thread)

    def _missing_codec_error(self, soc: str, has_one: bool) -> VerifyError:
        plain = self.standard + self.factory[-3:]
        what = f"{self.standard.upper().replace('H2', 'H.2')} {self.direction}r"
        if has_one:
            return VerifyError(f"{soc} has only one {what}", f"Use v4l2{plain}")
        fix = f"Use {_IN_SOFTWARE.get(plain, plain)}, which runs on the CPU, or another SoC"
        return VerifyError(f"{soc} has no {what}", fix)


def picture_of(pad: Pad) -> Shape:
    """Return the pad's picture. A format whose pixels are not simulated counts as UYVY of the same size."""
    if pad.shape.kind == "image":
        return pad.shape
    return video.shape_of(pad.caps.with_fields({"format": "UYVY"}))


class Decoder(V4l2Codec):
    """Decodes on the SoC's codec. It outputs each frame a few frames late, so its pool has a minimum size."""

    factories = _factories("dec", 2)
    pads = (sink_pad(caps=_CODED), src_pad(caps="video/x-raw,format={NV12,I420,NV21,NV16}"))
    properties = declare(
        Choice(
            "capture-io-mode",
            "auto",
            "With dmabuf-import it fills the pool of the element after it.",
            IO_MODES,
        ),
        Integer("buffers", 0, "Its own pool. 0 is two more than the minimum.", 0, 32, socsim_only=True),
    )
    harmless = "output-io-mode max-errors discard-corrupted-frames automatic-request-*"
    unmodelled = "extra-controls"
    direction = "decode"

    def accepted(self, pad: Pad, downstream: Mapping[Pad, Caps]) -> Caps:
        return intersect(super().accepted(pad, downstream), parse_caps(MEDIA[self.standard]))

    def preferred(self, pad: Pad) -> Structure:
        return Structure(video.RAW, {**super().preferred(pad).fields, "format": "NV12"})

    def prepare(self, planner: Planner) -> None:
        pad = self.outputs[0]
        codec = self.plan_engine(planner, picture_of(pad), self.inputs[0].shape)
        self.held_frames = 0 if self.standard == "jpeg" else codec.held_frames
        min_buffers = max(codec.least_buffers, self.held_frames + 1)
        usual = min_buffers + _SPARE_BUFFERS
        own = PoolSize(self["buffers"] or usual, memory="dmabuf")
        size = (self["capture-io-mode"] in _IMPORTS and planner.offered_pool(pad)) or own
        if size.buffers < min_buffers:
            cause = (
                f"the decoder '{self.name}' needs a pool of {min_buffers} buffers, and gets {size.buffers}"
            )
            fix = f"Set {size.setting or self.setting('buffers')} to {usual}"
            raise VerifyError(
                cause, fix if size is own else f"{fix}, or put tiovxmemalloc pool-size={usual} after it"
            )
        planner.pool(pad, size._replace(low=usual))  # tune leaves a margin, as streams differ in their needs

    def flow(self, pad: Pad) -> Flow:
        return super().flow(pad).delayed(self.held_frames * pad.period_ns, self.held_frames * pad.period_ns)


class Encoder(V4l2Codec):
    """Encodes on the SoC's codec. The CPU first copies a picture from another element's pool, unless it is imported."""

    factories = _factories("enc", 3)
    pads = (sink_pad(caps="video/x-raw,format={NV12,I420,NV21,NV16,YUY2,UYVY}"), src_pad(caps=_CODED))
    properties = declare(
        Choice("output-io-mode", "auto", "With dmabuf-import it reads each picture in place.", IO_MODES),
        Property(
            "extra-controls",
            "",
            "Only `video_bitrate`, and `video_gop_size` or `h264_i_frame_period`, are used.",
        ),
    )
    harmless = "capture-io-mode"
    direction = "encode"

    def gives(self, pad: Pad) -> Caps:
        return parse_caps(MEDIA[self.standard])

    def shape(self, pad: Pad) -> Shape:
        if bits_per_s := self._control("video_bitrate"):
            return Shape.opaque(max(round(bits_per_s / 8 / pad.rate_fps), 1))
        return video.shape_of(pad.caps)

    def prepare(self, planner: Planner) -> None:
        pad = self.inputs[0]
        gop = self._control("video_gop_size|h264_i_frame_period")
        params = {"gop": gop} if gop and self.standard != "jpeg" else {}
        self.plan_engine(planner, picture_of(pad), self.outputs[0].shape, **params)
        planner.pool(self.outputs[0], PoolSize(_QUEUED_BUFFERS + _SPARE_BUFFERS))
        if pad.flow.pool and self["output-io-mode"] not in _IMPORTS and not self["time"]:
            priced = planner.on_cpu("gst.copy", pad.shape.size_bytes, pad.shape.size_bytes)
            self.copy = planner.task(self, priced, part="copy", thread=self.inflow.thread)

    def _control(self, names: str) -> int:
        found = re.search(rf"\b(?:{names})\s*=\s*(?:\(\w+\))?\s*([0-9]{{1,10}})\b", self["extra-controls"])
        return int(found[1]) if found else 0
