"""Use a tracer log: take the elements' times from it, and compare its figures with the simulated ones."""

from __future__ import annotations

from collections.abc import Sequence
from typing import Any

import numpy as np

from socsim.analysis.figures import Summary
from socsim.analysis.run import Run
from socsim.data.shapes import Array
from socsim.data.units import NS_PER_MS, format_time
from socsim.errors import listed
from socsim.runtimes.gstreamer.element import Element
from socsim.runtimes.gstreamer.elements.core.plumbing import CapsFilter, Tee
from socsim.runtimes.gstreamer.importer.dump import plain_name
from socsim.runtimes.gstreamer.importer.reader import ImportedPipeline
from socsim.runtimes.gstreamer.importer.tracer import TracerLog
from socsim.runtimes.gstreamer.plan.model import PipelinePlan
from socsim.runtimes.gstreamer.records import records_of

_QUICKEST_SHARE = 0.1  # this share of an element's buffers is assumed not to have waited


def take_times(log: TracerLog, plan: PipelinePlan, pipeline: ImportedPipeline) -> None:
    """Set the elements' times. A tracer measures from a buffer's arrival to the next push, which includes waits."""
    times = {plain_name(name): _trimmed(each) for name, each in log.element_ns.items()}
    elements = {plain_name(name): each for name, each in plan.elements.items()}
    waiting, holding = [], []
    for name, times_ns in times.items():
        if (element := elements.get(name)) is None or isinstance(element, CapsFilter | Tee):
            continue
        time: Any = {"mean": format_time(times_ns.mean()), "stddev": format_time(times_ns.std())}
        if _holds_buffers(element):
            holding += [element.name] if any(task.name == element.name for task in plan.tasks) else []
            continue
        if element.own_thread or any(pad in plan.pools for pad in element.outputs):
            time = format_time(float(np.quantile(times_ns, _QUICKEST_SHARE)))
            waiting.append(element.name)
        pipeline.settings.setdefault(element.name, {})["time"] = time
    if waiting:
        pipeline.notes.append(
            f"The log's times of {listed(waiting)} include waits for a buffer, so their 10th percentile is used."
        )
    if holding:
        pipeline.notes.append(
            f"The log's times of {listed(holding)} are mostly waiting, so socsim's own times are used."
        )
    if unknown := [name for name in times if name not in elements and not name.startswith("capsfilter")]:
        pipeline.notes.append(f"The log has elements that are not in the pipeline: {listed(unknown)}.")
    if not times:
        pipeline.notes.append(
            'The log has no times of elements. Record with GST_TRACERS="latency(flags=pipeline+element)".'
        )


def compare(log: TracerLog, run: Run, summary: Summary) -> dict[str, Any] | None:
    """Compare each sink's period and latency. The latency is the tracer's: from the source's pad to the sink's."""
    plan, main = run.plan, summary["graphs"]["main"]
    assert isinstance(plan, PipelinePlan)
    measured = {
        plain_name(name): float(_trimmed(each).mean()) / NS_PER_MS for name, each in log.element_ns.items()
    }
    nodes = {
        name: {
            "target": each["target"],
            "mean_ms": {"measured": measured[plain_name(name)], "simulated": each["mean_ms"]},
            "waits_for_device": False,
        }
        for name, each in main["nodes"].items()
        if plain_name(name) in measured
    }
    arrivals = {plain_name(name): each for name, each in log.arrivals_ns.items()}
    graphs: dict[str, Any] = {}
    for stream in run.streams_of["main"]:
        sink = plan.ends[stream].sink
        period_ms, latency_ms = _period_and_latency_ms(arrivals.get(plain_name(sink), {}))
        graphs[sink] = {
            "period_ms": {"measured": period_ms, "simulated": run.streams[stream].period_ns / NS_PER_MS},
            "latency_ms": {
                "measured": latency_ms,
                "simulated": float(_trimmed(records_of(run).sinks[sink].ages_ns).mean()) / NS_PER_MS,
            },
            "fitted": False,
            "nodes": {} if graphs else nodes,
            "bottleneck": main["bottleneck"] if not graphs else {"kind": "", "name": "", "sentence": ""},
        }
    return {"graphs": graphs, "loads": {}, "ddr": {}}


def _holds_buffers(element: Element) -> bool:
    if not (element.inputs and element.outputs) or element.inputs[1:] or element.values.get("sync"):
        return True
    flow = element.outputs[0].flow
    return (flow.min_latency_ns, flow.max_latency_ns) != (
        element.inflow.min_latency_ns,
        element.inflow.max_latency_ns,
    ) or (element.own_thread and element.passes_buffers())


def _period_and_latency_ms(by_source: dict[str, list[tuple[int, int]]]) -> tuple[float | None, float | None]:
    records = max(by_source.values(), key=len, default=[])
    at_ns, latency_ns = _trimmed([each[0] for each in records]), _trimmed([each[1] for each in records])
    gaps_ns = np.diff(at_ns)
    gaps_ns = gaps_ns[gaps_ns >= 0]  # the clock starts again where the logs hold several runs
    if not len(gaps_ns):
        return None, None
    return float(gaps_ns.mean()) / NS_PER_MS, float(latency_ns.mean()) / NS_PER_MS


def _trimmed(values: Sequence[int]) -> Array:
    """Leave out the first and the last fifth, in which the pipeline starts and stops."""
    return np.array(values[len(values) // 5 : len(values) - len(values) // 5], np.float64)
