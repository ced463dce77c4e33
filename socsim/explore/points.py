"""One point of a sweep or a search: some settings, and the row of figures that they give."""

from __future__ import annotations

from collections.abc import Mapping
from typing import Any

from socsim.analysis.figures import GraphFigures, Summary, own_figures
from socsim.errors import DeadlockError, InputError
from socsim.simulation.notes import CARRIED
from socsim.simulation.quick import quick_summary
from socsim.workload.loading import Workload, broad_first

Settings = Mapping[str, Any]
Row = dict[str, Any]

LOAD = "load."  # the prefix of a column with an engine's load
FAILURES = ("verify_error", "deadlock")  # the statuses of a point that did not run
COLUMNS = (
    "status",
    "fps",
    "latency_ms",
    "memory_bytes",
    "latency_max_ms",
    "dropped_frames",
    "ddr_mb_s",
    "bottleneck",
)


def applied(workload: Workload, settings: Settings) -> Workload:
    """Apply the settings. General ones go first."""
    return workload.with_settings({setting: settings[setting] for setting in broad_first(settings)})


def measure(workload: Workload, settings: Settings, seed: int) -> Row:
    try:
        summary = quick_summary(applied(workload, settings), seed)
    except (DeadlockError, InputError) as error:
        return failure(error)
    return figures(summary) | {f"{LOAD}{name}": load for name, load in loads(summary).items()}


def loads(summary: Summary) -> dict[str, float]:
    """Return the load of DDR, and of each engine that has work."""
    engines = {name: each["utilization"] for name, each in summary["engines"].items()}
    return {"ddr": summary["ddr"]["utilization"]} | engines


def failure(error: DeadlockError | InputError) -> Row:
    """Make the row of a point that failed. The reason has no place, so equal failures have equal text."""
    if isinstance(error, InputError):
        return {"status": "verify_error", "reason": str(InputError(error.cause, error.fix))}
    first, *waits = (line.strip() for line in str(error).splitlines())
    return {"status": "deadlock", "reason": "; ".join(waits) or first}


def figures(summary: Summary) -> Row:
    """Make a row from a summary. With several graphs, it has the lowest fps and the highest latency."""
    graphs = summary["graphs"]
    row: Row = {
        "status": "ok",
        "fps": slowest(summary)["fps"],
        "latency_ms": max(graph["latency_ms"]["mean"] for graph in graphs.values()),
        "memory_bytes": summary["memory_bytes"],
        "latency_max_ms": max(graph["latency_ms"]["max"] for graph in graphs.values()),
        "dropped_frames": sum(graph["dropped_frames"] for graph in graphs.values()),
        "ddr_mb_s": round(summary["ddr"]["read_mb_s"] + summary["ddr"]["write_mb_s"], 6),
        "bottleneck": limit_of(slowest(summary)),
    }
    row["settled"] = all(graph["settled"] for graph in graphs.values())
    if deadlines := [graph["deadline"] for graph in graphs.values() if "deadline" in graph]:
        row["missed_frames"] = sum(each["missed_frames"] for each in deadlines)
    if notes := [note for note in summary["notes"] if note.startswith(CARRIED)]:
        row["note"] = " ".join(notes)
    if len(graphs) > 1:
        for name, graph in graphs.items():
            row |= {f"{name}.fps": graph["fps"], f"{name}.latency_ms": graph["latency_ms"]["mean"]}
            row[f"{name}.latency_max_ms"] = graph["latency_ms"]["max"]
    return row | {name: number for name, number in headline(summary).items() if name not in row}


def limit_of(graph: GraphFigures) -> str:
    kind, name = graph["bottleneck"]["kind"], graph["bottleneck"]["name"]
    return kind if kind in ("depth", "host", "ddr") else f"{kind} {name}"


def slowest(summary: Summary) -> GraphFigures:
    return min(summary["graphs"].values(), key=lambda graph: graph["fps"])


def headline(summary: Summary) -> Row:
    """Return the figures that the runtime adds to a row."""
    return own_figures(summary).get("headline", {})


def present_value(workload: Workload, setting: str, filled_in: bool = False) -> Any:
    """Return a setting's value in the file, or None if it has none. With `filled_in`, variables are replaced."""
    branch: Any = workload.values if filled_in else workload.document.tree
    try:
        for key in workload.setting_paths(setting)[0]:
            branch = branch[key]
    except (LookupError, TypeError):
        return None
    return branch
