"""The one pipelined graph that edgeai-tiovx-apps builds from its flows."""

from __future__ import annotations

import os
from collections import defaultdict
from pathlib import PurePosixPath
from typing import Annotated, Any, Literal

from pydantic import Field

from socsim.data.documents import Tree
from socsim.errors import InputError
from socsim.hardware.soc import Soc
from socsim.kernels.vpac.msc import first_step
from socsim.runtimes import edgeai
from socsim.runtimes.edgeai import Configuration, Entry, Flow, Sized, Window, identifier

Size = tuple[int, int]

_SENSORS = {
    "imx390": ("1936x1100", "U16", 12),
    "imx219": ("1920x1080", "U8", 8),
    "ov2312": ("1600x1300", "U16", 10),
}
_FORMATS = {"NV12": "NV12", "RGB": "RGB", "I420": "IYUV", "UYVY": "UYVY", "YUY2": "YUYV"}
_OUTPUTS_PER_SCALER = 4
_OVERLAY_SHARE = 0.18  # of the output's height
_CODED_BYTES_PER_PIXEL = 0.5  # the size of a buffer of coded video


class _Input(Sized):
    source: Literal["RTOS_CAM", "LINUX_CAM", "VIDEO", "RAW_IMG"]
    sensor: Literal["imx390", "imx219", "ov2312"] = Field("imx390", alias="sensor-name")
    mask: Annotated[str, Field(pattern="^0*1[01]{0,11}$")] = Field("1", alias="channel-mask")
    ldc: bool = False
    video_path: str = ""
    format: Literal["NV12", "RGB", "I420", "UYVY", "YUY2"] = "NV12"

    @property
    def channels(self) -> int:
        return self.mask.count("1") if self.source == "RTOS_CAM" else 1


class _Output(Sized):
    sink: Literal["RTOS_DISPLAY", "LINUX_DISPLAY", "H264_ENCODE", "H265_ENCODE", "IMG_DIR"]
    overlay: bool = Field(True, alias="overlay-perf")


class _FlowEntry(Entry):
    pipeline: tuple[str, str | None, str]
    mosaic: list[Window] | None = None


def _size_text(size: Size) -> str:
    return f"{size[0]}x{size[1]}"


class Graph:
    def __init__(self, configuration: Configuration, soc: Soc) -> None:
        self.configuration, self.soc = configuration, soc
        self.data: Tree = {}
        self.nodes: Tree = {}
        self.queues: list[str] = []
        self.notes: list[str] = []
        self.scalers, self.visses, self.ldcs, self.cores = (
            edgeai.round_robin(soc, each)
            for each in (edgeai.SCALERS, edgeai.VISSES, edgeai.LDCS, edgeai.C7XS)
        )
        self.threads = edgeai.round_robin(soc, [f"MPU_{number}" for number in range(4)])
        self.ports = edgeai.round_robin(soc, [f"CAPTURE{number}" for number in range(1, 13)])
        self.displays = edgeai.round_robin(soc, ["DISPLAY1", "DISPLAY2"])
        self.decoders = edgeai.round_robin(soc, ["VDEC1", "VDEC2"])
        self.encoders = edgeai.round_robin(soc, ["VENC1", "VENC2"])
        flows = [self._flow(name) for name in configuration.sections.flows]
        shown: dict[str, list[tuple[str, Flow]]] = defaultdict(list)  # by output: each flow, with its picture
        for name in dict.fromkeys(each.input for each in flows):
            given, own = (
                configuration.entry(_Input, "inputs", name),
                [each for each in flows if each.input == name],
            )
            self.channels = given.channels
            picture = self._add_input(identifier(name), given)
            sizes = [
                size for flow in own for size in (flow.network and flow.network.size, _view(flow)) if size
            ]
            scaled = self._add_scalers(identifier(name), picture, (given.width, given.height), sizes)
            for flow in own:
                shown[flow.output].append((self._add_network(flow, scaled), flow))
        self.channels = 1
        for name, pictures in shown.items():
            self._add_output(identifier(name), configuration.entry(_Output, "outputs", name), pictures)

    @property
    def tree(self) -> Tree:
        """The graph's part of a workload."""
        return {
            "depth": "auto",
            "data": self.data,
            "nodes": self.nodes,
            "host": {"queues": self.queues, "loop": "lockstep"},
        }

    def _flow(self, name: str) -> Flow:
        configuration = self.configuration
        flow_entry = configuration.entry(_FlowEntry, "flows", name)
        flow = configuration.flow(name, flow_entry.pipeline, flow_entry.mosaic or [])
        output = configuration.entry(Sized, "outputs", flow.output)
        flow = flow._replace(windows=flow.windows or [(0, 0, output.width, output.height)])
        channels = configuration.entry(_Input, "inputs", flow.input).channels
        if len(flow.windows) != channels:
            cause = f"'{flow.input}' has {channels} channels, and the flow has {len(flow.windows)} windows"
            raise InputError(cause, "Give one for each", configuration.document.place("flows", name))
        return flow

    def _add(self, name: str, kernel: str, target: str, inputs: list[str], outputs: Tree, **more: Any) -> str:
        """Add a node, replicated for each channel. Return its first output."""
        node: Tree = {"kernel": kernel} | ({"target": target} if target else {})
        if self.channels > 1 and inputs:
            node["replicate"] = self.channels
        self.nodes[name] = (
            node | {key: value for key, value in (("in", inputs), ("out", list(outputs))) if value} | more
        )
        for key, declared in outputs.items():
            self.data[key] = declared | {"buffers": declared.get("buffers", "auto")}
        return next(iter(outputs), "")

    def _add_input(self, name: str, given: _Input) -> str:
        size = _size_text((given.width, given.height))
        if given.source == "VIDEO":
            standard = "h265" if given.video_path.lower().endswith((".h265", ".265", ".hevc")) else "h264"
            self.data[f"{name}_file"] = {
                "bytes": round(given.width * given.height * _CODED_BYTES_PER_PIXEL),
                "buffers": 10,
            }
            self.queues.append(f"{name}_file")
            picture = {name: {"image": size, "format": "NV12", "buffers": 10}}
            return self._add(
                f"{name}_decode",
                f"codec.{standard}_decode",
                next(self.decoders),
                [f"{name}_file"],
                picture,
            )
        if given.source == "RAW_IMG":
            self.data[name] = {"image": size, "format": _FORMATS[given.format]}
            self.queues.append(name)
            self.notes.append(f"The graph shows each picture of '{name}' again and again, as fast as it can.")
            if given.format == "NV12":
                return name
            self.notes.append(f"TI converts '{name}' to NV12 on the Arm. Here a DSP does.")
            return self._add(
                f"{name}_convert", "color_convert", "", [name], {f"{name}_nv12": {"format": "NV12"}}
            )
        return self._add_camera(name, given)

    def _add_camera(self, name: str, given: _Input) -> str:
        size, format, bits = _SENSORS[given.sensor]
        is_rtos = given.source == "RTOS_CAM"
        raw = {
            "image": size,
            "format": format,
            "buffers": 8 if is_rtos else 4,
            "source": {"bayer": "rggb", "bits": bits},
        }
        raw |= {"count": self.channels} if self.channels > 1 else {}
        self.queues.append(
            self._add(f"{name}_camera", "capture", next(self.ports), [], {name: raw}, period="30fps")
        )
        self.notes.append(f"The camera '{name}' is assumed to run at 30 fps.")
        made: Tree = {f"{name}_colour": {"format": "NV12"}} | ({f"{name}_statistics": {}} if is_rtos else {})
        picture = self._add(
            f"{name}_viss", "vpac.viss", next(self.visses), [name], made, params={"bits": bits}
        )
        if is_rtos:
            self._add(f"{name}_aewb", "vpac.aewb", "", [f"{name}_statistics"], {f"{name}_gains": {}})
        if given.ldc:
            straight = {f"{name}_straight": {"image": _size_text((given.width, given.height))}}
            picture = self._add(f"{name}_ldc", "vpac.ldc", next(self.ldcs), [picture], straight)
        return picture

    def _add_scalers(self, name: str, picture: str, size: Size, sizes: list[Size]) -> dict[Size, str]:
        """Add a scaler output for each size.

        Flows share equal sizes. A classifier gets the whole picture, not a crop.
        """
        scaled = {each: f"{name}_{_size_text(each)}" for each in sizes}
        wanted = list(scaled)
        for index, first in enumerate(range(0, len(wanted), _OUTPUTS_PER_SCALER)):
            steps = {each: first_step(size, each) for each in wanted[first : first + _OUTPUTS_PER_SCALER]}
            between = {
                each: scaled[each] if step == each else f"{scaled[each]}_step" for each, step in steps.items()
            }
            outputs = {between[each]: {"image": _size_text(step)} for each, step in steps.items()}
            self._add(f"{name}_scale{index}", "vpac.msc", target := next(self.scalers), [picture], outputs)
            for each, step in steps.items():
                if step != each:
                    second, output = (
                        edgeai.other_scaler(self.soc, target),
                        {scaled[each]: {"image": _size_text(each)}},
                    )
                    self._add(f"{name}_scale_{_size_text(each)}", "vpac.msc", second, [between[each]], output)
        return scaled

    def _add_network(self, flow: Flow, scaled: dict[Size, str]) -> str:
        """Add a flow's pre-processing, network and post-processing. Return the picture that the flow shows."""
        name, network, view = identifier(flow.name), flow.network, scaled[_view(flow)]
        if network is None:
            return view
        thread, shape = next(self.threads), network.recipe.tensor(network.size)
        tensor = {f"{name}_tensor": {"tensor": list(shape.dims or ()), "format": shape.format}}
        model = network.path if os.path.exists(network.path) else PurePosixPath(network.path).name  # noqa: PTH110
        self._add(f"{name}_pre", "nn.preprocess", thread, [scaled[network.size]], tensor)
        result = self._add(
            f"{name}_net",
            "nn.infer",
            next(self.cores),
            list(tensor),
            {f"{name}_result": {}},
            params={"model": model},
        )
        entry = network.entry
        given = {"task": network.recipe.task, "box_space": _size_text(network.size)}
        drawing = {"threshold": entry.viz_threshold, "alpha": entry.alpha, "top": entry.top}
        params = given | {key: value for key, value in drawing.items() if value is not None}
        return self._add(  # TI registers its post-processing on this one thread
            f"{name}_post", "nn.annotate", "MPU_0", [view, result], {f"{name}_drawn": {}}, params=params
        )

    def _add_output(self, name: str, given: _Output, pictures: list[tuple[str, Flow]]) -> None:
        inputs = list(dict.fromkeys(picture for picture, _ in pictures))
        counts = {picture: len(flow.windows) for picture, flow in pictures}
        firsts = {
            picture: sum(counts[each] for each in inputs[:index]) for index, picture in enumerate(inputs)
        }
        windows = [
            {"to": _size_text((width, height)), "at": [left, top], "input": firsts[picture] + channel}
            for picture, flow in pictures
            for channel, (left, top, width, height) in enumerate(flow.windows)
        ]
        if given.overlay:
            lines = max(int(given.height * _OVERLAY_SHARE) // 2 * 2, 2)
            band = _size_text((given.width, lines))
            self.data[f"{name}_overlay"] = {"image": band, "format": "NV12"}
            windows.append({"to": band, "at": [0, given.height - lines], "input": sum(counts.values())})
            inputs.append(f"{name}_overlay")
        canvas = {name: {"image": _size_text((given.width, given.height)), "format": "NV12", "buffers": 4}}
        self._add(f"{name}_mosaic", "vpac.mosaic", "VPAC_MSC2", inputs, canvas, params={"windows": windows})
        if given.sink.endswith("DISPLAY"):
            self._add(f"{name}_display", "display", next(self.displays), [name], {})
        elif given.sink.endswith("ENCODE"):
            kernel = f"codec.{given.sink[:4].lower()}_encode"
            self._add(f"{name}_encode", kernel, next(self.encoders), [name], {f"{name}_file": {}})


def _view(flow: Flow) -> Size:
    return max(each[2] for each in flow.windows), max(each[3] for each in flow.windows)
