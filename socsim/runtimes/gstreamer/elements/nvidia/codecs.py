"""The hardware decoder and encoder. They are V4L2 codecs, which keep their pictures in NVIDIA's memory."""

from __future__ import annotations

from socsim.engine.threads import Thread, Waiting
from socsim.runtimes.gstreamer import video
from socsim.runtimes.gstreamer.buffers import Buffer
from socsim.runtimes.gstreamer.caps import Caps, Structure
from socsim.runtimes.gstreamer.caps_text import parse_caps
from socsim.runtimes.gstreamer.elements.nvidia.setup import ANY_VIDEO, NVMM, setup_of
from socsim.runtimes.gstreamer.elements.ti.v4l2 import MEDIA, V4l2Codec, picture_of
from socsim.runtimes.gstreamer.flow import Flow, PoolSize
from socsim.runtimes.gstreamer.pads import Pad, sink_pad, src_pad
from socsim.runtimes.gstreamer.plan.planner import Planner
from socsim.runtimes.gstreamer.properties import Integer, declare

_CODED = "; ".join(MEDIA.values())
_SURFACES = 5  # a decoder keeps two of them as reference frames
_CODED_BUFFERS = 4


class NvDecoder(V4l2Codec):
    """Decodes H.264, H.265 and JPEG on NVDEC."""

    factories = ("nvv4l2decoder", "nvjpegdec")
    pads = (sink_pad(caps=_CODED), src_pad(caps=f"{NVMM},format={{NV12,I420}}"))
    properties = declare(
        Integer("drop-frame-interval", 0, "Every frame is decoded, and each Nth is pushed.", 0, 30),
        Integer("num-extra-surfaces", 1, f"The buffers in its pool, in addition to {_SURFACES}.", 0, 55),
    )
    harmless = "gpu-id cudadec-memtype enable-* mjpeg bufapi-version *-io-mode deepstream"
    unmodelled = "skip-frames disable-dpb low-latency-mode"
    direction = "decode"

    @property
    def standard(self) -> str:
        return next(standard for standard, media in MEDIA.items() if media == self.inputs[0].caps.media)

    @property
    def every(self) -> int:
        return max(self["drop-frame-interval"], 1)

    def preferred(self, pad: Pad) -> Structure:
        return Structure(video.RAW, {**super().preferred(pad).fields, "format": "NV12"})

    def fixate(self, pad: Pad, options: Caps) -> Structure:
        caps = super().fixate(pad, options)
        return caps.with_fields({"framerate": caps["framerate"] / self.every})

    def prepare(self, planner: Planner) -> None:
        setup_of(self, planner)
        self.plan_engine(planner, picture_of(self.outputs[0]), self.inputs[0].shape)
        planner.pool(self.outputs[0], PoolSize(_SURFACES + self["num-extra-surfaces"]))

    def flow(self, pad: Pad) -> Flow:
        return super().flow(pad)._replace(source=self.inflow.source)

    def pad_of(self, task: int) -> Pad:
        return self.inputs[0]

    def push(self, thread: Thread, buffer: Buffer, pad: Pad | None = None) -> Waiting[None]:
        if buffer.number % self.every:
            buffer.release(thread)
        else:
            self.renumber(self.inputs[0], buffer.number, buffer.number // self.every)
            yield from super().push(thread, buffer._replace(number=buffer.number // self.every))


class NvEncoder(V4l2Codec):
    """Encodes on NVENC, which the Orin Nano lacks."""

    factories = ("nvv4l2h264enc", "nvv4l2h265enc")
    pads = (sink_pad(caps=f"{ANY_VIDEO},format={{NV12,I420}}"), src_pad(caps=_CODED))
    harmless = (
        "gpu-id *bitrate control-rate profile level i*interval insert-* maxperf-enable bufapi-version qp-* quant-* "
        "vbv-* poc-type *-io-mode"
    )
    unmodelled = "preset-level preset-id tuning-info-id num-B-Frames num-Ref-Frames EnableTwopassCBR"
    direction = "encode"

    def gives(self, pad: Pad) -> Caps:
        return parse_caps(MEDIA[self.standard])

    def prepare(self, planner: Planner) -> None:
        setup_of(self, planner)
        self.plan_engine(planner, picture_of(self.inputs[0]), self.outputs[0].shape)
        planner.pool(self.outputs[0], PoolSize(_CODED_BUFFERS))
