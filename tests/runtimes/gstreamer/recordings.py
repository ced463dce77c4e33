"""Pipelines that were recorded from GStreamer itself, and the rule by which a run matches one."""

import json
import re
from pathlib import Path

import socsim
from socsim.errors import DeadlockError

FOLDER = Path(__file__).parents[2] / "data" / "gstreamer"
OVERSLEPT_US = 350  # by which each sleep ran over while they were recorded


def cases(name):
    return json.loads((FOLDER / name).read_text())


def misses(case, overslept_us=0):
    """A match is fps within 2%, `delivered` within 3, and latency within 5% or 3 ms."""
    workload, expected = dict(case["workload"]), case["expected"]
    workload["pipeline"] = re.sub(
        r"(?<=sleep-time=)\d+", lambda found: str(int(found[0]) + overslept_us), workload["pipeline"]
    )
    try:
        sinks = socsim.simulate(workload).summary()["gstreamer"]["sinks"]
    except DeadlockError:
        return [] if expected["outcome"] == "deadlock" else ["a deadlock"]
    found = [] if expected["outcome"] == "ok" else ["no deadlock"]
    for name, recorded in expected["sinks"].items():
        simulated = {**sinks[name], "latency_ms": (sinks[name]["latency_ms"] or {}).get("mean", 0)}
        for key, value in recorded.items():
            allowed = {"fps": 0.02 * value, "delivered": 3, "latency_ms": max(0.05 * value, 3)}[key]
            if abs(simulated[key] - value) > allowed:
                found.append(f"{name} {key} {simulated[key]:.4g} against {value:g}")
    return found
