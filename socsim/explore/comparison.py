"""The figures of two runs, side by side."""

from __future__ import annotations

from socsim.analysis.latency import latency_parts
from socsim.explore.points import Row, figures, headline
from socsim.simulation.result import Result, run_of


def side_by_side(a: list[Row], b: list[Row]) -> list[Row]:
    """Make a row for each figure that either run has. The run that lacks a figure gets None."""
    return [
        {"figure": name, "a": first.get(name), "b": second.get(name)}
        for first, second in zip(a, b, strict=True)
        for name in first | second
        if any(isinstance(each.get(name), int | float) for each in (first, second))
        if not name.endswith("latency_ms.other") or first.get(name) or second.get(name)
    ]


def compared_figures(result: Result) -> list[Row]:
    """Group a run's figures: fps and latency, the other common figures, the runtime's own, and the loads."""
    summary = result.summary()
    row, graphs = figures(summary), summary["graphs"]
    parts = {
        name: {f"latency_ms.{part}": ms for part, ms in latency_parts(run_of(result), name).items()}
        for name in graphs
    }
    worst = max(graphs, key=lambda name: graphs[name]["latency_ms"]["mean"])
    return [
        {"fps": row["fps"], "latency_ms": row["latency_ms"]} | parts[worst],
        {name: row[name] for name in row if name not in ("fps", "latency_ms", *headline(summary))},
        headline(summary),
        {f"{name}.utilization": target["utilization"] for name, target in summary["targets"].items()},
    ]
