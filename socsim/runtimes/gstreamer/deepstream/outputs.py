"""What follows the networks in the short form: the tiler or the demuxer, the on-screen display, and the sinks."""

from __future__ import annotations

from collections import defaultdict
from typing import Any

from socsim.data.units import NS_PER_S
from socsim.data.validation import KeyPath
from socsim.hardware.soc import Soc
from socsim.runtimes.gstreamer import video
from socsim.runtimes.gstreamer.bases.sink import Sink
from socsim.runtimes.gstreamer.caps_text import parse_caps
from socsim.runtimes.gstreamer.deepstream.app_elements import AppWork, Canvas
from socsim.runtimes.gstreamer.deepstream.assembly import Assembly
from socsim.runtimes.gstreamer.deepstream.parts import Output
from socsim.runtimes.gstreamer.deepstream.spec import Spec
from socsim.runtimes.gstreamer.element import Element
from socsim.runtimes.gstreamer.elements.core.codecs import SoftwareEncoder
from socsim.runtimes.gstreamer.elements.core.plumbing import CapsFilter, Tee
from socsim.runtimes.gstreamer.elements.core.queue import BaseQueue
from socsim.runtimes.gstreamer.elements.core.sinks import FakeSink, FileSink, NetworkSink
from socsim.runtimes.gstreamer.elements.nvidia.codecs import NvEncoder
from socsim.runtimes.gstreamer.elements.nvidia.costs import codec_targets
from socsim.runtimes.gstreamer.elements.nvidia.demuxer import StreamDemux
from socsim.runtimes.gstreamer.elements.nvidia.drawing import (
    JetsonDisplay,
    OnScreenDisplay,
    Tiler,
    VideoConvert,
)
from socsim.runtimes.gstreamer.elements.nvidia.setup import COMPUTE_HW, NVMM

Named = tuple[str, KeyPath, Output]


def add_outputs(parts: Assembly, last: Element, spec: Spec, streams: int, soc: Soc, notes: list[str]) -> None:
    """Without a tiler, a sink that takes pictures gets only the stream of its source-id."""
    sinks: list[Named] = [
        ("sink", ("sink",), spec.sink),
        *((name, ("sinks", name), each) for name, each in spec.sinks.items()),
    ]
    tile_size = spec.tiler.size if spec.tiler else spec.sink.display
    by_stream: defaultdict[int | None, list[Named]] = defaultdict(list)
    for name, path, sink in sinks:
        takes_batches = tile_size or streams == 1 or (sink.type == "fake" and not spec.osd)
        stream = sink.source_id if takes_batches else sink.source_id or 0
        if stream is not None and stream >= streams:
            notes.append(
                f"'{name}' gets nothing: its source-id is {stream}, and there are {streams} streams."
            )
        else:
            by_stream[stream].append((name, path, sink))
    whole = by_stream.pop(None, [])
    if whole and by_stream:
        last = parts.then(last, Tee, "outputs")
    ends = _Outputs(parts, spec, soc, notes)
    if whole:
        tiled = parts.queue(last, "tiler" if tile_size else "sink")
        if tile_size:
            hardware = COMPUTE_HW[spec.tiler.compute_hw if spec.tiler else 0]
            values = {"width": tile_size[0], "height": tile_size[1], "compute-hw": hardware}
            tiled = parts.then(tiled, Tiler, "tiler", ("tiler",), **values)
        ends.add(tiled, whole, "", is_reported=True)
    if by_stream or not whole:
        demuxer = parts.then(parts.queue(last, "demuxer"), StreamDemux, "demuxer")
        for stream in range(streams):
            if stream in by_stream:
                own = parts.queue(demuxer, by_stream[stream][0][0], f"src_{stream}")
                ends.add(own, by_stream[stream], f"{stream}", is_reported=not whole)
            elif not whole:
                end = parts.add(FakeSink, f"unshown{stream}", **_never_late(sync=False))
                parts.link(demuxer, end, f"src_{stream}")


class _Outputs:
    def __init__(self, parts: Assembly, spec: Spec, soc: Soc, notes: list[str]) -> None:
        self.parts, self.spec, self.soc, self.notes = parts, spec, soc, notes

    def add(self, last: Element, sinks: list[Named], suffix: str, is_reported: bool) -> None:
        """The streams' figures are measured at the first sink. The other sinks can only delay it."""
        parts = self.parts
        if self.spec.osd:
            if isinstance(last, Tiler):
                last = parts.queue(last, "converter")
            last = self._convert(last, f"converter{suffix}", f"{NVMM},format=RGBA")
            mode = ("CPU", "GPU", "VIC")[self.spec.osd.process_mode]
            last = parts.queue(last, f"osd{suffix}")
            last = parts.then(last, OnScreenDisplay, f"osd{suffix}", ("osd",), **{"process-mode": mode})
        if sinks[1:]:
            last = parts.then(last, Tee, f"sinks{suffix}")
        for index, (name, path, sink) in enumerate(sinks):
            before = last if isinstance(last, BaseQueue) else parts.queue(last, name)
            self._add_sink(before, name, path, sink).is_reported = is_reported and not index

    def _add_sink(self, last: Element, name: str, path: KeyPath, sink: Output) -> Sink:
        parts, values = self.parts, _never_late(sink.sync and not self.spec.script)
        if sink.time_ns:
            last = parts.then(last, AppWork, f"{name}.work", (*path, "time"))
            last.time_ns = sink.time_ns
        if sink.type == "display":
            values["refresh-hz"] = NS_PER_S / sink.refresh_ns
            return parts.then(last, JetsonDisplay, name, path, **values)
        if sink.type == "fake":
            return parts.then(last, Canvas if sink.display else FakeSink, name, path, **values)
        last = self._add_encoder(last, name, path, sink)
        return parts.then(last, FileSink if sink.type == "file" else NetworkSink, name, path, **values)

    def _add_encoder(self, last: Element, name: str, path: KeyPath, sink: Output) -> Element:
        in_software = sink.enc_type or not codec_targets(self.soc, sink.codec, "encode")
        if in_software and not sink.enc_type:
            self.notes.append(
                f"{self.soc.name} has no hardware encoder, so '{name}' encodes on the CPU, as with enc-type=1."
            )
        last = self._convert(last, f"{name}.converter", f"{video.RAW if in_software else NVMM},format=I420")
        encoder: Element
        if in_software:
            encoder = self.parts.then(last, SoftwareEncoder, f"{name}.encoder", path, tune="zerolatency")
            encoder.factory = sink.codec.replace("h", "x") + "enc"
        else:
            encoder = self.parts.then(last, NvEncoder, f"{name}.encoder", path)
            encoder.factory = f"nvv4l2{sink.codec}enc"
        return encoder

    def _convert(self, last: Element, name: str, caps: str) -> Element:
        converter = self.parts.then(last, VideoConvert, name)
        return self.parts.then(converter, CapsFilter, f"{name}.caps", caps=parse_caps(caps))


def _never_late(sync: bool) -> dict[str, Any]:
    """deepstream-app's sinks drop nothing, and do not delay the start."""
    return {"sync": sync, "async": False, "max-lateness": -1, "qos": False, "processing-deadline": 0}
