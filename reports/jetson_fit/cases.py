"""Each published pipeline as a workload. Fixed rules fill in what a row does not say."""

from __future__ import annotations

import csv
import re
from pathlib import Path
from typing import Any, NamedTuple

import socsim

DATA = Path(__file__).parents[2] / "tests/data/deepstream"
USUAL_STREAMS = 8  # of NVIDIA's tables, which give only a total
_SOCS = {
    "AGX Orin 32GB": "jetson_agx_orin_32gb",
    "Orin": "jetson_agx_orin",
    "Nano": "jetson_nano",
    "Nano 4GB": "jetson_nano",
}
_NETWORKS = {"YOLOv3-tiny-PRN": "yolov3_tiny", "a detector": "trafficcamnet"}
_MODES = {"FP32": 0, "INT8": 1, "FP16": 2}


class Case(NamedTuple):
    name: str
    grade: str
    row: dict[str, str]
    workload: dict[str, Any]
    fps: float  # of all streams; 0 if none is published

    @property
    def is_timed(self) -> bool:
        return bool(self.row["network_ms"])

    def simulate(self, settings: dict[str, float] | None = None) -> dict[str, Any]:
        own = self.workload["soc_settings"] | (settings or {})
        summary = socsim.simulate(self.workload | {"soc_settings": own}).summary()
        total_fps = sum(each["fps"] for each in summary["deepstream"]["streams"])
        return {"fps": total_fps, "summary": summary, **summary["deepstream"]}


def cases() -> list[Case]:
    """Skip the rows that a camera paces or memory limits, and those with only a claim or only latencies."""
    with (DATA / "pipelines.csv").open(newline="", encoding="utf-8") as file:
        rows = list(csv.DictReader(file))
    found = []
    for before, row in zip([{}, *rows], rows, strict=False):
        if "Savant" in row["software"] and not row["primary"]:  # the same sample as the row before
            row = before | {key: value for key, value in row.items() if value}
        if row["primary"] and not re.search(
            "camera sets the rate|a claim|RAM limits|gives both", row["note"]
        ):
            found.append(_case(row))
    return found


def _case(row: dict[str, str]) -> Case:
    streams, is_live = int(row["streams"] or USUAL_STREAMS), bool(re.search("RTSP|cameras", row["video"]))
    source = {
        "count": streams,
        "live": is_live,
        "size": "1280x720" if "720p" in row["video"] else "1920x1080",
    }
    source["codec"] = (
        "raw" if "cameras" in row["video"] else "h265" if re.search("265|not given", row["video"]) else "h264"
    )
    mode = (
        re.sub(" core", "CORE", row["power_mode"]).replace(" ", "_") if "core" in row["power_mode"] else None
    )
    workload = {
        "runtime": "deepstream",
        "soc": _SOCS.get(row["module"], row["module"]),
        "soc_settings": {"power_mode": mode} if mode else {},
        "frames": max(240 // streams, 60),
        "sources": {"video": source},
        "muxer": {"batched-push-timeout": "40ms"} if is_live else {},
        **_networks(row, streams),
        "tracker": _tracker(row),
        **_outputs(row["output"]),
    }
    if "1.9 GHz" in row["note"]:
        workload["soc_settings"]["engines.CPU.clock"] = "1900MHz"
    fps = float(row["total_fps"] or 0) or streams * float(row["fps_per_stream"] or 0)
    what = [
        row["primary"],
        row["precision"],
        row["engine"].removeprefix("GPU"),
        row["secondaries"] and "secondaries",
    ]
    what += [
        f"{streams} streams" if streams > 1 and row["streams"] else "",
        re.findall(r"H\.26.|$", row["video"])[0],
        row["output"],
    ]
    what += [re.findall("Savant|lpr|nvinferserver|$", row["software"])[0]]
    return Case(f"{row['module']}: {', '.join(filter(None, what))}", row["grade"], row, workload, fps)


def _networks(row: dict[str, str], streams: int) -> dict[str, Any]:
    """Without a precision, NVIDIA's own models are INT8, and others FP16."""
    name = _NETWORKS.get(row["primary"], row["primary"].split()[0])
    usual = "FP16" if name.startswith("YOLO") else "INT8"
    primary: dict[str, Any] = {
        "network": {"published": name} | ({"input": row["input"]} if row["input"] else {}),
        "network-mode": _MODES[row["precision"] or usual],
        "batch-size": int(row["batch"] or streams),
        "interval": int(row["interval"] or 0),
        "enable-dla": "DLA" in row["engine"],
        "plugin-type": int("nvinferserver" in row["software"]),
    }
    if row["network_ms"]:
        primary["network"]["time"] = f"{row['network_ms']}ms"
    if "DLA1" in row["engine"]:
        primary["batch-size"] = 1
        second = primary | {"network": {"published": "dashcamnet"}, "use-dla-core": 1}
        return {"primary": primary, "branches": {"second": {"primary": second, "tracker": {"enable": False}}}}
    on_cars = {"batch-size": 16, "network-mode": 1, "operate-on-gie-id": 1}
    if "LPD" in row["secondaries"]:
        plates = on_cars | {"network": {"published": "lpdnet"}, "network-type": 0, "gie-unique-id": 2}
        text = on_cars | {
            "network": {"published": "resnet18", "input": "96x48"},
            "network-mode": 2,
            "operate-on-gie-id": 2,
        }
        return {"primary": primary, "secondaries": {"plates": plates, "text": text}}
    count = 3 if row["secondaries"].startswith("3") else 2 if row["secondaries"] else 0
    classifier = on_cars | {"network": {"published": "vehicletypenet"}, "classifier-async-mode": True}
    return {"primary": primary, "secondaries": {f"classifier{index}": classifier for index in range(count)}}


def _tracker(row: dict[str, str]) -> dict[str, Any]:
    """NVIDIA's reference application is measured with its lightest tracker."""
    if row["tracker"] in ("", "none"):
        return {"enable": False}
    kind = "iou" if row["tracker"] == "yes" else "nvsort" if "SORT" in row["tracker"] else "nvdcf"
    return {"kind": kind, "size": re.findall("[0-9]+x[0-9]+|$", row["tracker"])[0] or "960x544"}


def _outputs(output: str) -> dict[str, Any]:
    is_shown = bool(re.search("(?<!no )display|3x3", output))
    keys: dict[str, Any] = {"sink": {"type": "display" if is_shown else "fake", "sync": False}}
    if is_shown or re.search("tiler|no display", output):
        keys |= {"tiler": {"size": "1920x1080" if "1080p" in output else "1280x720"}, "osd": {}}
    if "encoder" in output:
        keys["sinks"] = {"recording": {"type": "file", "sync": False}}
    if "analytics" in output:
        keys["analytics"] = True
    return keys
