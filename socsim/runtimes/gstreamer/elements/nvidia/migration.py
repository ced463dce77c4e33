"""Convert the DeepStream costs in SoC files and settings of release 0.1 from times and rates to prices."""

from __future__ import annotations

from collections.abc import Iterator
from typing import Annotated, Any, Literal

from pydantic import Field

from socsim.data.documents import Document, Section, Tree
from socsim.data.files import bundled_folder
from socsim.data.units import NS_PER_S, TimeNs
from socsim.data.validation import KeyPath
from socsim.hardware.network_unit import Precision, plain_figures
from socsim.hardware.origins import GIVEN, Origin, take_origins
from socsim.hardware.soc import Engine

Rate = Annotated[float, Field(ge=1e-3, le=1e9)]

PRICED_CUDA_CORES = 128  # the GPU's price list is for this many cores
_FULL_HD_PIXELS_S = 1920 * 1080 * 30
_YOLOV4_MACS_PER_PIXEL, _YOLOV4_LAYERS = 173_600, 125
# For each old key: the engine, the entry of its price list, and the unit.
_PRICES: dict[tuple[str, ...], list[tuple[str, str, str]]] = {
    ("decode_streams", "h264"): [("NVDEC", "codec.h264_decode", "pixel")],
    ("decode_streams", "h265"): [("NVDEC", "codec.h265_decode", "pixel")],
    ("vic_mpixel_s",): [("VIC", "scale", "pixel")],
    ("gpu_mpixel_s",): [("GPU", "scale", "pixel"), ("GPU", "normalize", "pixel")],
    ("copy_mb_s",): [("COPY", "copy", "read_byte")],
    ("launch",): [
        ("VIC", "scale", "pass"),
        ("GPU", "scale", "pass"),
        ("GPU", "normalize", "image"),
        ("GPU", "clear", "image"),
        ("COPY", "copy", "pass"),
    ],
    ("mux", "call"): [("CPU", "mux", "pass")],
    ("mux", "item"): [("CPU", "mux", "frame")],
    ("walk", "call"): [("CPU", "walk", "pass")],
    ("walk", "item"): [("CPU", "walk", "object")],
    ("parse_classes", "call"): [("CPU", "parse.classes", "pass")],
    ("parse_classes", "item"): [("CPU", "parse.classes", "image")],
    ("parse_boxes", "call"): [("CPU", "parse.boxes", "pass")],
    ("parse_boxes", "item"): [("CPU", "parse.boxes", "image")],
    ("track_iou", "call"): [("CPU", "track.iou", "frame")],
    ("track_iou", "item"): [("CPU", "track.iou", "object")],
    ("track_nvdcf", "call"): [("GPU", "track.nvdcf", "frame")],
    ("track_nvdcf", "item"): [("GPU", "track.nvdcf", "object")],
}
_TIMES = dict[Literal["call", "item"], TimeNs]


class _OldCosts(Section):
    decode_streams: dict[Literal["h264", "h265"], Rate] | None = None  # of 1080p at 30 fps
    vic_mpixel_s: Rate | None = None
    gpu_mpixel_s: Rate | None = None
    copy_mb_s: Rate | None = None
    launch: TimeNs | None = None
    mux: _TIMES | None = None
    walk: _TIMES | None = None
    parse_classes: _TIMES | None = None
    parse_boxes: _TIMES | None = None
    track_iou: _TIMES | None = None
    track_nvdcf: _TIMES | None = None

    def seconds(self) -> Iterator[tuple[tuple[str, ...], float]]:
        """Yield each key with the time of one unit."""
        for key, value in self.model_dump(exclude_none=True).items():
            if key == "decode_streams":
                yield from (((key, codec), 1 / (count * _FULL_HD_PIXELS_S)) for codec, count in value.items())
            elif isinstance(value, dict):
                yield from (((key, part), time_ns / NS_PER_S) for part, time_ns in value.items())
            else:
                yield (key,), value / NS_PER_S if key == "launch" else 1e-6 / value


class _OldNetworks(Section):
    network_speed: dict[Precision, Rate] = Field(default_factory=dict)  # YOLOv4's Mpixel/s on the GPU
    batch_overhead: TimeNs | None = None  # the fixed part of YOLOv4's run
    dla_slowdown: Rate | None = None  # relative to the GPU
    large_network_pixels: Rate | None = None  # not needed: a network's own layers give its fixed part


def with_newer_figures(document: Document, origins: dict[KeyPath, Origin], key: str) -> Tree:
    """Fill in the prices that an old file lacks from those of the bundled Jetson modules."""
    if (
        key not in document.tree
        or "gstreamer" in document.tree
        or not isinstance(document.tree.get("engines"), dict)
    ):
        return document.tree
    found: dict[KeyPath, Origin] = {}
    common = take_origins(Document.read(bundled_folder("hw_models") / "common" / "jetson.yaml").tree, found)
    changed = document.with_value(("gstreamer",), common["gstreamer"], "")
    changed = changed.with_value(("targets", "CPU"), common["targets"]["CPU"], "")
    for engine in common["engines"].keys() & document.tree["engines"].keys():
        for entry, cost in common["engines"][engine].get("kernels", {}).items():
            if entry not in (document.tree["engines"][engine] or {}).get("kernels", {}):
                place = ("engines", engine, "kernels", entry)
                changed = changed.with_value(place, cost, "")
                origins |= {path: origin for path, origin in found.items() if path[:4] == place}
    return changed.tree


def _cuda_cores(section: Tree) -> float:
    cores = section.get("cuda_cores")
    return cores if isinstance(cores, int) else PRICED_CUDA_CORES


def with_prices(document: Document, origins: dict[KeyPath, Origin], key: str) -> Tree:
    """Convert each old cost to cycles, so that it takes the same time at its engine's current clock."""
    section, engines = document.tree.get(key), document.tree.get("engines")
    if not (isinstance(section, dict) and isinstance(engines, dict)):
        return document.tree

    old = {name: value for name, value in section.items() if name in _OldCosts.model_fields}
    kept = {name: value for name, value in section.items() if name not in old}
    changed = document.with_value((key,), kept, "")
    for path, seconds in document.validate(_OldCosts, old, (key,)).seconds():
        origin = origins.pop((key, *path), GIVEN)
        for engine, entry, unit in _PRICES[path]:
            place = ("engines", engine, "kernels", entry, "cycles", unit)
            cycles = seconds * _clock_hz(document, engine)
            if engine == "GPU" and unit not in ("pass", "image"):
                cycles *= _cuda_cores(section) / PRICED_CUDA_CORES
            changed, origins[place] = changed.with_value(place, cycles, ""), origin
    return changed.tree


def with_network_figures(document: Document, origins: dict[KeyPath, Origin], key: str) -> Tree:
    """Convert the old figures so that YOLOv4 takes about the same time. Other networks scale with their work."""
    section, engines = document.tree.get(key), document.tree.get("engines")
    if not (isinstance(section, dict) and isinstance(engines, dict) and isinstance(engines.get("GPU"), dict)):
        return document.tree
    given = {name: value for name, value in section.items() if name in _OldNetworks.model_fields}
    if not given:
        return document.tree
    old, clock_hz = document.validate(_OldNetworks, given, (key,)), _clock_hz(document, "GPU")
    changed = document.with_value(
        (key,), {name: each for name, each in section.items() if name not in given}, ""
    )
    units: dict[str, dict[str, Any]] = {"GPU": dict(engines["GPU"].get("network") or {})}
    if old.network_speed:
        macs = {
            each: rate * 1e6 * _YOLOV4_MACS_PER_PIXEL / clock_hz for each, rate in old.network_speed.items()
        }
        units["GPU"] = plain_figures(_with_others(macs, units["GPU"]), units["GPU"].get("layer_cycles", 0))
    if old.batch_overhead is not None:
        units["GPU"]["layer_cycles"] = old.batch_overhead / NS_PER_S * clock_hz / _YOLOV4_LAYERS
    for name, engine in engines.items():
        if name.startswith("DLA") and "like" not in engine and (old.dla_slowdown or "network" not in engine):
            units[name] = _slowed(
                units["GPU"], (old.dla_slowdown or 1) * _clock_hz(document, name) / clock_hz
            )
    for name, unit in units.items():
        place = ("engines", name, "network")
        if name != "GPU" or old.network_speed:  # the fitted figures' origins no longer hold
            for path in [path for path in origins if path[:3] == place]:
                del origins[path]
        changed = changed.with_value(place, unit, "")
    return changed.tree


def _with_others(macs: dict[Precision, float], before: dict[str, Any]) -> dict[Precision, float]:
    """A precision that is not given keeps the speed that it had."""
    share = before.get("efficiency", {})
    had = {
        each: peak * share.get(each, 1) * before.get("units", 1)
        for each, peak in before.get("macs_per_cycle", {}).items()
    }
    return had | macs


def _slowed(unit: dict[str, Any], factor: float) -> dict[str, Any]:
    slower = {name: value * factor for name, value in unit.items() if name.endswith("_cycles")}
    speeds = {each: macs / factor for each, macs in unit.get("macs_per_cycle", {}).items()}
    return unit | slower | {"macs_per_cycle": speeds, "published": ""}


def _clock_hz(document: Document, engine: str) -> float:
    own = document.tree["engines"].get(engine)
    clock = {"clock": own["clock"]} if isinstance(own, dict) and "clock" in own else {}
    return document.validate(Engine, clock, ("engines", engine)).clock_hz
