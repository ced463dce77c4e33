"""Compare an imported workload's run with the board's measurements."""

from __future__ import annotations

from collections.abc import Sequence
from typing import Any

import numpy as np

from socsim.analysis.figures import Summary, tidy
from socsim.analysis.steady import Frames, middle_frames
from socsim.data.units import NS_PER_MS
from socsim.hardware.soc import spelling
from socsim.runtimes.tiovx.importer.model import Graph, Node
from socsim.runtimes.tiovx.importer.sources import Sources
from socsim.runtimes.tiovx.importer.workload_file import frames_kept, graph_key

_MIN_FRAMES = 3  # needed to measure a period


def logged_frames(graphs: Sequence[Graph]) -> dict[str, Frames]:
    """Find the steady state of each graph's log, in the same way as for a run.

    The keys are the workload's graph names.
    """
    times_ns, kept = {}, frames_kept(graphs)
    for graph in graphs:
        if (timeline := graph.timeline) and len(timeline.posted_ns) >= _MIN_FRAMES:
            start_ns = np.min([each[:kept] for each in timeline.start_ns.values()], axis=0)
            end_ns = np.max([each[:kept] for each in timeline.end_ns.values()], axis=0)
            times_ns[graph_key(graph, graphs)] = start_ns, end_ns
    return dict(zip(times_ns, middle_frames(list(times_ns.values()))[0], strict=True)) if times_ns else {}


def compare(sources: Sources, summary: Summary, logged: dict[str, Frames]) -> dict[str, Any]:
    """Each figure is a pair, `measured` and `simulated`. Either is None where it is unknown."""
    graphs = {}
    for graph in sources.graphs:
        key = graph_key(graph, sources.graphs)
        simulated, frames = summary["graphs"][key], logged.get(key)
        graphs[key] = {
            "period_ms": _pair(frames.period_ns if frames else graph.loop_ns, simulated["period_ms"]),
            "latency_ms": _pair(
                frames.latency_ns.mean() if frames else None, simulated["latency_ms"]["mean"]
            ),
            "fitted": graph.fitted,
            "bottleneck": simulated["bottleneck"],
            "nodes": {
                name: {
                    "target": simulated["nodes"][name]["target"],
                    "mean_ms": _pair(
                        _mean_ns(name, node, graph, frames), simulated["nodes"][name]["mean_ms"]
                    ),
                    "waits_for_device": node.device is not None,
                }
                for name, node in graph.nodes.items()
            },
        }
    loads = {engine_spelling(name): each["utilization"] for name, each in summary["engines"].items()}
    ddr_mb_s = {"read": summary["ddr"]["read_mb_s"], "write": summary["ddr"]["write_mb_s"]}
    return {
        "graphs": graphs,
        "loads": {
            name: {"measured": tidy(load), "simulated": loads.get(engine_spelling(name))}
            for name, load in sources.loads.items()
        },
        "ddr": {
            f"{side}_mb_s": {
                "measured": rate,
                "simulated": ddr_mb_s[side],
            }
            for side, rate in sources.ddr_mb_s.items()
        },
    }


def engine_spelling(name: str) -> str:
    """Normalise a core's name, so that a SoC file's name and Vision Apps' name compare equal."""
    return spelling(name).replace("C66X", "C6X").replace("MPU10", "MPU")


def _mean_ns(name: str, node: Node, graph: Graph, frames: Frames | None) -> float | None:
    if graph.timeline and name in graph.timeline.start_ns:
        steady = frames.steady if frames else slice(None)
        return float(graph.timeline.durations_ns(name)[steady].mean())
    return node.printed.mean_ns if node.printed else None


def _pair(measured_ns: float | None, simulated_ms: float) -> dict[str, float | None]:
    return {
        "measured": None if measured_ns is None else tidy(measured_ns / NS_PER_MS),
        "simulated": simulated_ms,
    }


def relative_error(simulated: float, measured: float) -> float:
    return abs(simulated - measured) / max(measured, 1)
