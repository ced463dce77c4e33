"""Fit a workload's assumed figures to a board's measurements, and compare the simulated figures with them."""

from __future__ import annotations

import re
from dataclasses import replace
from statistics import fmean, median
from typing import Any

from socsim.analysis.figures import Summary
from socsim.analysis.run import Run
from socsim.analysis.summary import stream_figures
from socsim.hardware.loading import Chip
from socsim.runtimes.gstreamer.deepstream.importer.draft import Draft
from socsim.runtimes.gstreamer.elements.nvidia.files.board import BoardLog, steady
from socsim.runtimes.importing import Simulator

_CAMERA_RATES_FPS = (5, 6, 7.5, 10, 12, 12.5, 15, 20, 24, 25, 30, 50, 60)
_TOLERANCE = 0.015
_FULL_GPU_LOAD = 0.9
_TRIAL_FRAMES = 100
_MAX_ITERATIONS = 4
_RATE, _GPU = "total fps", "GPU load %"
# Matches the name that deepstream-app gives an nvinfer instance in a latency log.
_COMPONENT = re.compile(r"primary|pgie|secondary\D*([0-9]+)")


def calibrate(draft: Draft, board: BoardLog, simulator: Simulator) -> set[str]:
    """Fit the draft to the log. Return the names of the fitted figures, which are then not predictions."""
    rates_fps, gpu_load = board.streams_fps(), _load(draft.chip, board, "GPU")
    if not rates_fps:
        return set()
    count = sum(each["count"] for each in draft.tree["sources"].values())
    if len(rates_fps) != count:
        draft.notes.insert(
            0, f"NOT CALIBRATED: the PERF lines have {len(rates_fps)} streams, and the pipeline {count}."
        )
        return set()
    is_paced = (gpu_load or 0) < _FULL_GPU_LOAD and _take_camera_rates(draft, rates_fps)
    fitted = {_RATE} if is_paced else set()
    if gpu_load and _fit_networks(draft, simulator, sum(rates_fps), gpu_load):
        fitted.add(_GPU if gpu_load < _FULL_GPU_LOAD else _RATE)
    elif not is_paced and not gpu_load and _fit_networks(draft, simulator, sum(rates_fps), None):
        fitted.add(_RATE)
    return fitted


def compare(board: BoardLog, fitted: set[str], run: Run, summary: Summary) -> dict[str, Any]:
    figures: Any = summary
    own, chip = figures["deepstream"], run.plan.chip
    rows: dict[str, tuple[float, float | None]] = {}
    if rates_fps := board.streams_fps():
        rows[_RATE] = sum(rates_fps), sum(each["fps"] for each in own["streams"])
        rows["slowest stream's fps"] = min(rates_fps), min(each["fps"] for each in own["streams"])
    if board.latencies_ms:
        means_ms = [each["latency_ms"]["mean"] for each in own["streams"] if each["latency_ms"]]
        rows["frame latency ms"] = fmean(steady(board.latencies_ms)), fmean(means_ms)
    for name, times_ms in board.components_ms.items():
        rows[f"{name} ms"] = fmean(steady(times_ms)), _added_ms(name, list(own["networks"].values()))
    for engine in ("GPU", "CPU", "VIC", "NVDEC", "NVENC"):
        if (load := _load(chip, board, engine)) is not None:
            rows[f"{engine} load %"] = 100 * load, 100 * run.engine_loads.get(engine, 0)
    if (rate_mt_s := chip.soc.ddr.rate_mt_s) and (load := board.load("EMC", rate_mt_s / 2)) is not None:
        moved_mb_s = figures["ddr"]["read_mb_s"] + figures["ddr"]["write_mb_s"]
        rows["EMC load %"] = 100 * load, 100 * moved_mb_s / chip.soc.ddr.peak_mb_s
    if busy := board.busy_samples():
        idle_mb = min(each.used_mb for each in board.samples)
        name = (
            "memory MB, over idle" if len(busy) < len(board.samples) else "memory MB, with Linux on the board"
        )
        used_mb = median(each.used_mb for each in busy) - (idle_mb if len(busy) < len(board.samples) else 0)
        rows[name] = used_mb, run.plan.memory_bytes / 2**20
    fitted = fitted | {"slowest stream's fps"} if _RATE in fitted else fitted
    board_rows = {
        name: {"measured": measured, "simulated": simulated, "fitted": name in fitted}
        for name, (measured, simulated) in rows.items()
    }
    return {"graphs": summary["graphs"], "board": board_rows}


def _load(chip: Chip, board: BoardLog, engine: str) -> float | None:
    return board.load(engine, chip.soc.engines[engine].clock_hz / 1e6) if engine in chip.soc.engines else None


def _added_ms(component: str, networks: list[dict[str, Any]]) -> float | None:
    """Return the simulated latency of a component of the log. The summary has it only for networks."""
    if not (found := _COMPONENT.search(component)):
        return None
    index = 1 + int(found[1]) if found[1] else 0
    return networks[index]["added_latency_ms"]["mean"] if index < len(networks) else None


def _take_camera_rates(draft: Draft, rates_fps: list[float]) -> bool:
    """Whether every stream runs at a common camera rate. If so, those rates replace the assumed ones."""
    found, first, sink_syncs = {}, 0, draft.tree.get("sink", {}).get("sync", True)
    for name, source in draft.tree["sources"].items():
        source_fps = max(rates_fps[first : first + source["count"]]) * max(
            source.get("drop-frame-interval", 1), 1
        )
        first += source["count"]
        nearest_fps = min(_CAMERA_RATES_FPS, key=lambda each: abs(each - source_fps))
        if abs(source_fps / nearest_fps - 1) > _TOLERANCE or not (source.get("live", True) or sink_syncs):
            return False
        if ("sources", name, "period") in draft.comments:
            found[name] = nearest_fps
    for name, fps in found.items():
        draft.put(("sources", name, "period"), f"{fps:g}fps", "from the PERF lines")
    if found:
        draft.notes.append(
            "The PERF lines show common camera rates, so the sources are assumed to have those rates."
        )
    return True


def _fit_networks(draft: Draft, simulator: Simulator, total_fps: float, gpu_load: float | None) -> bool:
    """Scale the networks that have no trtexec log, by fixed-point iteration. Return whether it converged.

    The target is the GPU's time for each frame, or the frame rate if the GPU's load is not known.
    """
    branches = [draft.tree, *draft.tree.get("branches", {}).values()]
    gies = [
        gie
        for each in branches
        for gie in (each.get("primary"), *each.get("secondaries", {}).values())
        if gie
    ]
    networks = [
        gie["network"] for gie in gies if "trtexec" not in gie["network"] and not gie.get("enable-dla")
    ]
    if not networks:
        return False
    before, scale = [dict(each) for each in networks], 1.0
    for _ in range(_MAX_ITERATIONS):
        run = simulator.run(replace(draft.document, tree=draft.tree | {"frames": _TRIAL_FRAMES}))
        streams_fps = sum(stream_figures(run, stream)["fps"] for stream in run.streams)
        simulated_s = run.engine_loads["GPU"] / streams_fps
        if gpu_load is None and run.engine_loads["GPU"] >= _FULL_GPU_LOAD:
            simulated_s = 1 / streams_fps
        ratio = (gpu_load or 1) / total_fps / simulated_s
        if abs(ratio - 1) < _TOLERANCE:
            target = (
                "the GPU's load"
                if gpu_load
                else "the rate. Without tegrastats, the GPU is assumed to be full"
            )
            draft.notes.append(
                f"FITTED: the networks without a trtexec log take {scale:g} times what their layers predict, "
                f"to match {target}."
            )
            return True
        scale = float(f"{min(max(scale * ratio, 1e-3), 1e3):.3g}")
        for network in networks:
            network["scale"] = scale
    for network, was in zip(networks, before, strict=True):
        network.clear()
        network.update(was)
    draft.notes.insert(0, "NOT CALIBRATED: scaling the networks' times does not reach the board's figures.")
    return False
