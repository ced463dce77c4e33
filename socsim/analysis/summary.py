"""The figures of a run."""

from __future__ import annotations

import math
from typing import Any

import numpy as np

from socsim.analysis.bottleneck import find_bottleneck
from socsim.analysis.figures import (
    BottleneckFigures,
    Figures,
    GraphFigures,
    NodeFigures,
    PoolFigures,
    StreamFigures,
    Summary,
    tidy,
)
from socsim.analysis.latency import glass_to_glass_ms, latency_ms, startup_latency_ms, stream_latency_ms
from socsim.analysis.run import Run
from socsim.analysis.series import buffers_in_use
from socsim.analysis.settling import Unsettled, why_unsettled
from socsim.analysis.ties import ties_of
from socsim.data.units import NS_PER_MS, NS_PER_S
from socsim.engine.trace import PoolLog, Window
from socsim.errors import listed


def summarise(run: Run, own: Figures) -> Summary:
    """Build the summary. `own` is what the runtime adds."""
    plan, soc = run.plan, run.plan.chip.soc
    nodes, unsettled = _node_figures(run), why_unsettled(run)
    # A thread that only waits for its camera is no target.
    targets = {task.target for task in plan.tasks if not (task.pace and task.role == "sleep")}
    targets |= {task.thread for task in plan.tasks}
    summary: Summary = {
        "workload": plan.workload.name,
        "runtime": plan.workload.spec.runtime,
        "soc": soc.name,
        "frames": plan.frames,
        "graphs": {
            graph: _graph_figures(run, graph, nodes.get(graph, {}), unsettled) for graph in run.frames
        },
        "targets": {
            name: {"utilization": tidy(load)} for name, load in run.target_loads.items() if name in targets
        },
        "engines": {name: {"utilization": tidy(load)} for name, load in run.engine_loads.items()},
        "ddr": {
            "read_mb_s": tidy(run.ddr_mb_s[0]),
            "write_mb_s": tidy(run.ddr_mb_s[1]),
            "utilization": tidy(run.ddr_load),
            "bandwidth_mb_s": tidy(soc.ddr.usable_mb_s) if math.isfinite(soc.ddr.usable_mb_s) else None,
        },
        "memory_bytes": plan.memory_bytes + run.trace.grown_bytes(),
        "notes": [*own.warnings, *plan.notes, *_notes(run), *own.notes],
    }
    _add(summary, own.keys)
    return summary


def stream_figures(run: Run, stream: int) -> StreamFigures:
    frames = run.streams[stream]
    return {
        "fps": tidy(NS_PER_S / frames.period_ns),
        "dropped_frames": run.lost(stream),
        "latency_ms": stream_latency_ms(run, stream),
    }


def _add(figures: Any, more: dict[str, Any]) -> None:
    for key, value in more.items():
        if key not in figures:
            figures[key] = value
        elif isinstance(value, dict):
            _add(figures[key], value)
        else:
            raise ValueError(f"a runtime may not replace the figure '{key}'")


def _notes(run: Run) -> list[str]:
    notes = []
    tasks = (task for task in run.plan.tasks if task.role != "setup" and not task.pace)
    if assumed := list(dict.fromkeys(task.name for task in tasks if task.origin == "assumed")):
        notes.append(
            f"These figures rest on assumed times, neither measured nor published, for {listed(assumed, 8)}."
        )
    if run.trace.clocks.phase:
        notes.append("The phase between the devices' clocks matters here. This run has the worst one.")
    if run.trace.slices:
        seconds = run.trace.slices[0].window_ns[0] / NS_PER_S
        notes.append(
            f"The timeline and the node and buffer tables cover the first {seconds:.0f} s; all else, the whole run."
        )
    return notes


def _graph_figures(
    run: Run, graph: str, nodes: dict[str, NodeFigures], unsettled: Unsettled | None
) -> GraphFigures:
    period_ns, window_ns = run.frames[graph].period_ns, _window_ns(run, graph)
    streams = [index for index, stream in enumerate(run.plan.streams) if stream.graph == graph]
    if run.plan.has_branches:
        streams = run.reported_streams(graph)
    pools = {
        pool.name: _pool_figures(pool, window_ns, period_ns)
        for pool in run.trace.pools
        if pool.graph == graph
    }
    figures: GraphFigures = {
        "fps": tidy(NS_PER_S / period_ns),
        "period_ms": tidy(period_ns / NS_PER_MS),
        "settled": unsettled is None,
        "delivered_frames": sum(map(run.delivered, streams)),
        "dropped_frames": sum(map(run.lost, streams)),
        "latency_ms": latency_ms(run, graph),
        "startup_latency_ms": startup_latency_ms(run, graph),
        "nodes": nodes,
        "buffers": pools,
        "bottleneck": _bottleneck_figures(run, graph, pools, unsettled),
    }
    if glass_to_glass := glass_to_glass_ms(run, graph):
        figures["glass_to_glass_ms"] = glass_to_glass
    if deadline_ns := run.plan.workload.spec.deadline_of(graph):
        figures["deadline"] = {
            "latency_ms": deadline_ns / NS_PER_MS,
            "missed_frames": run.deadline_misses(graph),
        }
    return figures


def _bottleneck_figures(
    run: Run, graph: str, pools: dict[str, PoolFigures], unsettled: Unsettled | None
) -> BottleneckFigures:
    found = find_bottleneck(run, graph)
    ties, sentence = ties_of(run, graph, found, pools)
    sentences = [found.sentence, sentence]
    if unsettled:
        sentences.append(f"These figures have not settled in {run.plan.frames:,} frames: {unsettled.cause}.")
    return {
        "kind": found.kind,
        "name": found.name,
        "sentence": " ".join(filter(None, sentences)),
        "ties": ties,
    }


def _window_ns(run: Run, graph: str) -> Window:
    """Return the window for the figures that need every execution."""
    is_common = run.trace.cycle or graph not in run.frames
    return run.detailed(run.window_ns if is_common else run.frames[graph].window_ns)


def _pool_figures(pool: PoolLog, window_ns: Window, period_ns: float) -> PoolFigures:
    in_use = buffers_in_use(pool, window_ns)
    ended_ns, waited_ns = np.frombuffer(pool.waits_ns, np.int64).reshape(-1, 2).T
    steady_ns = waited_ns[(ended_ns > window_ns[0]) & (ended_ns <= window_ns[1])].sum()
    return {
        "count": pool.buffers,
        "bytes_each": pool.buffer_bytes,
        "mean_in_use": tidy(in_use.mean()),
        "peak_in_use": int(in_use.peak()),
        "wait_ms": tidy(float(steady_ns) * period_ns / (window_ns[1] - window_ns[0]) / NS_PER_MS),
    }


def _node_figures(run: Run) -> dict[str, dict[str, NodeFigures]]:
    """Use each node's executions that end in its graph's steady window, or all of them if none does."""
    rows, tasks = run.rows, run.plan.tasks
    by_graph = {graph: _window_ns(run, graph) for graph in {task.graph for task in tasks}}
    windows_ns = np.array([by_graph[task.graph] for task in tasks])
    owner, end_ns = rows["task"], rows["end_ns"]
    steady = (end_ns > windows_ns[owner, 0]) & (end_ns <= windows_ns[owner, 1])
    steady |= (np.bincount(owner[steady], minlength=len(tasks)) == 0)[owner]
    owner = owner[steady]
    counts = np.bincount(owner, minlength=len(tasks))
    duration_ns = (end_ns - rows["start_ns"])[steady]
    min_ns, max_ns = np.full(len(tasks), np.iinfo(np.int64).max), np.zeros(len(tasks), np.int64)
    np.minimum.at(min_ns, owner, duration_ns)
    np.maximum.at(max_ns, owner, duration_ns)
    totals_ns = [duration_ns, run.wait_for_target_ns[steady], rows["blocked_ns"][steady]]
    means_ns = [np.bincount(owner, each, len(tasks)) / np.maximum(counts, 1) for each in totals_ns]
    columns_ms = (np.array([*means_ns, np.minimum(min_ns, max_ns), max_ns]).T / NS_PER_MS).round(6).tolist()
    figures: dict[str, dict[str, NodeFigures]] = {}
    for task, (mean_ms, for_target_ms, for_buffer_ms, min_ms, max_ms) in zip(tasks, columns_ms, strict=True):
        if task.role == "node":
            figures.setdefault(task.graph, {})[task.name] = {
                "target": task.target,
                "mean_ms": mean_ms,
                "min_ms": min_ms,
                "max_ms": max_ms,
                "wait_target_ms": for_target_ms,
                "wait_buffer_ms": for_buffer_ms,
                "origin": task.origin,
            }
    return figures
