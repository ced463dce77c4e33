"""TI's measured pipelines as workloads. None is given a time."""

from __future__ import annotations

import json
from collections.abc import Iterator
from pathlib import Path
from typing import Any, NamedTuple

import socsim
from socsim.hardware.loading import load_chip
from socsim.runtimes.edgeai import Configuration
from socsim.runtimes.tiovx.edgeai.graph import Graph
from socsim.simulation.verify import verify

DATA = Path(__file__).resolve().parents[2] / "tests" / "data"
FRAMES = 90
_VIDEO = {"source": "VIDEO", "width": 1280, "height": 768}
_CAMERA = {"source": "LINUX_CAM", "width": 1920, "height": 1080, "sensor-name": "imx219"}
# silicon/pipelines.json calls its loads as the board prints them.
_LOADS = {"mpu1_0": "arm", "c7x_1": "c7x"}


class Run(NamedTuple):
    id: str
    networks: tuple[str, ...]
    workload: dict[str, Any]
    measured: dict[str, Any]
    judges_fps: bool = True

    def summary(self, settings: dict[str, Any] | None = None) -> dict[str, Any]:
        return socsim.simulate(self.workload | {"frames": FRAMES, "soc_settings": settings or {}}).summary()


class Figure(NamedTuple):
    run: str
    kind: str
    name: str
    measured: float
    simulated: float

    @property
    def error(self) -> float:
        return self.simulated / self.measured - 1


def pipelines() -> list[Run]:
    """Return all runs but the one whose pipeline is not known."""
    runs = []
    for entry in json.loads((DATA / "gstreamer" / "ti_pipelines.json").read_text())["runs"]:
        model = entry.get("model", [])
        networks = tuple(model) if isinstance(model, list) else (model,)
        if "launch" in entry:
            workload = {"runtime": "gstreamer", "soc": entry["soc"], "pipeline": entry["launch"]}
            if "appsrc" in entry["launch"]:
                workload["elements"] = {
                    f"drawn_{index}": {"model": each} for index, each in enumerate(networks)
                }
        elif entry["framework"] == "tiovx":
            workload = _graph(entry["soc"], _VIDEO, model)
        else:
            continue
        judges_fps = "do not judge fps" not in " ".join(entry.get("notes", ()))
        runs.append(Run(entry["id"], networks, workload, entry["measured"], judges_fps))
    return runs


def camera_graphs() -> list[Run]:
    """The four runs of edgeai-tiovx-apps, with a camera in place of the video."""
    runs = []
    for entry in json.loads((DATA / "silicon" / "pipelines.json").read_text())["partial"]:
        network = (
            entry["id"].removeprefix("edge_ai_cam_").partition(".")[0].replace("mobiledet", "mobiledet_dsp")
        )
        measured = entry["measured"]
        loads = {_LOADS[name]: load for name, load in measured["cpu_load_pct"].items()}
        figures = {"fps": measured["fps"], "load_pct": loads, "ddr_mb_s": measured["ddr_mb_s"]}
        runs.append(Run(entry["id"], (network,), _graph(entry["soc"], _CAMERA, network), figures))
    return runs


def _graph(soc: str, source: dict[str, Any], network: str) -> dict[str, Any]:
    """Return the workload that `socsim import` makes of this configuration."""
    configuration = {
        "inputs": {"input": source},
        "models": {"model": {"model_path": network}},
        "outputs": {"output": {"sink": "LINUX_DISPLAY", "width": 1920, "height": 1080}},
        "flows": {"flow": {"pipeline": ["input", "model", "output"], "mosaic": [[320, 150, 1280, 720]]}},
    }
    return {"soc": soc} | Graph(Configuration(json.dumps(configuration), "run"), load_chip(soc).soc).tree


def figures(run: Run, summary: dict[str, Any]) -> Iterator[Figure]:
    measured, graph = run.measured, summary["graphs"]["main"]
    if "fps" in measured and run.judges_fps:
        yield Figure(run.id, "fps", "", measured["fps"], graph["fps"])
    for name, load_pct in measured.get("load_pct", {}).items():
        engine = {"arm": "mpu", "c7x": "c7x_1"}.get(name, name.removeprefix("r5f_"))
        kind = {"c7": "C7x", "mp": "Arm", "mc": "R5F"}.get(engine[:2], "VPAC")
        if load_pct:
            yield Figure(run.id, kind, engine, load_pct, 100 * summary["engines"][engine]["utilization"])
    if traffic := measured.get("ddr_mb_s"):
        simulated = {side: summary["ddr"][f"{side}_mb_s"] for side in traffic}
        yield from (Figure(run.id, f"DDR {side}", "", traffic[side], simulated[side]) for side in traffic)
        yield Figure(run.id, "DDR", "", sum(traffic.values()), sum(simulated.values()))
    for factory, given in measured.get("element_latency_ms", {}).items():
        time_ms = sum(given) / 2 if isinstance(given, list) else given
        yield Figure(run.id, "element", factory, time_ms, _element_ms(run, graph, f"{factory}0"))
    if time_ms := measured.get("pipeline_latency_ms"):
        # The tracer starts when the camera's frame is complete, and socsim when it begins.
        yield Figure(run.id, "element", "all", time_ms, graph["latency_ms"]["mean"] - graph["period_ms"])


def _element_ms(run: Run, graph: dict[str, Any], name: str) -> float:
    """Return an element's latency as a tracer measures it. Exposure control runs on every second frame."""
    parts = {key: each["mean_ms"] for key, each in graph["nodes"].items() if key.partition(".")[0] == name}
    held_frames = getattr(verify(run.workload).elements[name], "held_frames", 0)
    return sum(parts.values()) - parts.get(f"{name}.aewb", 0) / 2 + held_frames * graph["period_ms"]
