"""What a pipeline adds to the summary."""

from __future__ import annotations

from typing import Any

from socsim.analysis.figures import Figures, tidy
from socsim.analysis.run import Run
from socsim.analysis.summary import stream_figures
from socsim.data.units import NS_PER_MS
from socsim.runtimes.gstreamer.plan.model import PipelinePlan
from socsim.runtimes.gstreamer.records import records_of
from socsim.views.terminal import print_table

_MAX_LATE_SHARE = 0.05


def figures(plan: PipelinePlan, run: Run) -> Figures:
    records = records_of(run)
    sinks: dict[str, Any] = {}
    for stream, (name, *_) in enumerate(plan.ends):
        nothing = {"fps": 0.0, "dropped_frames": run.lost(stream), "latency_ms": None}
        seen: Any = stream_figures(run, stream) if stream in run.streams else nothing
        own = {**seen, "delivered": run.trace.streams[stream].delivered}
        if other := sinks.get(name):  # for batches, report the slowest source's figures and the total counts
            counts = {key: own[key] + other[key] for key in ("delivered", "dropped_frames")}
            own = min(other, own, key=lambda each: each["fps"]) | counts
        sinks[name] = own
    own_figures = {
        "sinks": sinks,
        "dropped_by": dict(records.dropped_by),
        "pipeline_latency_ms": tidy(max(clock.latency_ns for clock in plan.clocks) / NS_PER_MS),
    }
    warnings = [f"The sink '{name}' got no frame." for name, each in sinks.items() if not each["delivered"]]
    for name, sink in records.sinks.items():
        if sink.too_late > _MAX_LATE_SHARE * sink.arrivals:
            warnings.append(
                f"'{name}' drops {sink.too_late} of the {sink.arrivals} frames that reach it, because they "
                f"arrive too long after their time stamps. With sync=false it would show them."
            )
    return Figures({"gstreamer": own_figures}, warnings)


def print_figures(own: dict[str, Any]) -> None:
    def latency(sink: dict[str, Any], key: str) -> str:
        return f"{sink['latency_ms'][key]:.1f}" if sink["latency_ms"] else "-"

    print()
    print_table(
        ["sink", ">fps", ">latency ms", ">worst", ">delivered", ">dropped"],
        (
            [
                name,
                f"{each['fps']:.2f}",
                latency(each, "mean"),
                latency(each, "max"),
                each["delivered"],
                each["dropped_frames"],
            ]
            for name, each in own["sinks"].items()
        ),
    )
    if own["dropped_by"]:
        print(
            "Dropped by " + ", ".join(f"{name}: {count}" for name, count in own["dropped_by"].items()) + "."
        )
    if own["pipeline_latency_ms"]:
        print(
            f"Sinks with sync render {own['pipeline_latency_ms']:.1f} ms after each time stamp: the pipeline's latency."
        )
