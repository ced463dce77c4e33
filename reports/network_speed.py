"""Rewrites network_speed.md. Run `python -m reports.network_speed` on a quiet machine."""

import multiprocessing
import time
from pathlib import Path
from typing import Any

import socsim

ROUNDS = 7
# Three that have published times, and the one with the most layers.
CASES = [
    ("mobilenet_v1", "am62a"),
    ("yolox_s_lite", "j721e"),
    ("yolov9e", "j784s4"),
    ("yolov8s", "jetson_orin_nx"),
]


def workload(soc: str, model: str | None) -> dict[str, Any]:
    """With no model, the network has a given time."""
    if soc.startswith("jetson"):
        network = {"published": model} if model else {"time": {1: "7ms", 2: "13ms"}}
        return {
            "runtime": "deepstream",
            "soc": soc,
            "frames": 300,
            "primary": {"network": network, "network-mode": 2},
        }
    node = (
        {"kernel": "nn.infer", "params": {"model": model}} if model else {"time": "9ms", "target": "DSP_C7_1"}
    )
    data = {"x": {"tensor": [1, 3, 640, 640]}, "y": {"bytes": 4096}}
    return {"soc": soc, "frames": 300, "data": data, "nodes": {"net": node | {"in": ["x"], "out": ["y"]}}}


def run_ms(soc: str, model: str | None) -> float:
    began_s = time.process_time()
    socsim.simulate(workload(soc, model)).summary()
    return 1e3 * (time.process_time() - began_s)


def three_runs_ms(soc: str, model: str) -> tuple[float, float, float]:
    """With a given time, once the rest of socsim is imported; then with the network, twice."""
    run_ms(soc, None)
    return run_ms(soc, None), run_ms(soc, model), run_ms(soc, model)


def main() -> None:
    rows = []
    with multiprocessing.get_context("spawn").Pool(1, maxtasksperchild=1) as pool:
        for model, soc in CASES:
            rounds = [pool.apply(three_runs_ms, (soc, model)) for _ in range(ROUNDS)]
            given_ms, first_ms, later_ms = map(min, zip(*rounds, strict=True))
            rows.append(
                f"| {model} | {soc} | {first_ms - given_ms:.0f} ms | {later_ms / given_ms:.2f} times |"
            )
    Path(__file__).with_suffix(".md").write_text(
        f"""# What a library network adds to a run

Made by `python -m reports.network_speed`. A run of 300 frames that names the network is compared with one that has a
given time, in CPU time: the fastest of {ROUNDS} new processes. The first run imports the readers, opens the
library and prices the layers. The target is under 50 ms.

| network | SoC | added to the first run | a later run, against the given time |
|---|---|--:|--:|
"""
        + "\n".join(rows)
        + "\n"
    )


if __name__ == "__main__":
    main()
