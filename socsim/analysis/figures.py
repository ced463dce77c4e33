"""The summary's keys and types: what `--json` prints."""

from __future__ import annotations

from dataclasses import dataclass, field
from typing import Any, NotRequired, TypedDict

import numpy as np

from socsim.data.shapes import Array
from socsim.data.units import NS_PER_MS


class Spread(TypedDict):
    mean: float
    p50: float
    p99: float
    max: float


class Load(TypedDict):
    utilization: float


class NodeFigures(TypedDict):
    target: str
    mean_ms: float
    min_ms: float
    max_ms: float
    wait_target_ms: float
    wait_buffer_ms: float
    origin: str


class PoolFigures(TypedDict):
    count: int
    bytes_each: int
    mean_in_use: float
    peak_in_use: int
    wait_ms: float  # for each frame, by nodes, threads and the host


class BottleneckFigures(TypedDict):
    kind: str
    name: str
    sentence: str
    ties: list[str]  # other limits that are just as tight, each as its kind and name


class Deadline(TypedDict):
    latency_ms: float
    missed_frames: int


class StreamFigures(TypedDict):
    fps: float
    dropped_frames: int
    latency_ms: Spread


class GraphFigures(StreamFigures):
    period_ms: float
    settled: bool
    delivered_frames: int
    startup_latency_ms: float
    nodes: dict[str, NodeFigures]
    buffers: dict[str, PoolFigures]
    bottleneck: BottleneckFigures
    depth: NotRequired[int]
    glass_to_glass_ms: NotRequired[dict[str, float]]
    deadline: NotRequired[Deadline]


class DdrFigures(TypedDict):
    read_mb_s: float
    write_mb_s: float
    utilization: float
    bandwidth_mb_s: float | None


class Summary(TypedDict):
    """A runtime adds its own figures under its name."""

    workload: str
    runtime: str
    soc: str
    frames: int
    graphs: dict[str, GraphFigures]
    targets: dict[str, Load]
    engines: dict[str, Load]
    ddr: DdrFigures
    memory_bytes: int
    notes: list[str]
    startup: NotRequired[dict[str, Any]]


@dataclass
class Figures:
    """What a runtime adds to the summary."""

    keys: dict[str, Any] = field(default_factory=dict)  # merged into the summary. All must be new
    warnings: list[str] = field(default_factory=list)  # notes that come before the others
    notes: list[str] = field(default_factory=list)


def own_figures(summary: Summary) -> dict[str, Any]:
    """Return the figures under the runtime's name."""
    whole: dict[str, Any] = dict(summary)
    return whole.get(summary["runtime"], {})


def tidy(number: float) -> float:
    """Round to nine significant digits, as the others are only rounding noise."""
    return float(f"{number:.9g}")


def spread_ms(times_ns: Array, weights: Array | None = None) -> Spread:
    """Return the mean, percentiles and maximum. By default all times have the same weight."""
    order = times_ns.argsort()
    ordered_ms = times_ns[order] / NS_PER_MS
    weights = np.ones(len(order), np.int64) if weights is None else weights[order]
    so_far = weights.cumsum()
    p50, p99 = ordered_ms[so_far.searchsorted(np.array([0.5, 0.99]) * so_far[-1] * (1 - 1e-9))]
    mean = (ordered_ms * weights).sum() / so_far[-1]
    return {"mean": tidy(mean), "p50": tidy(p50), "p99": tidy(p99), "max": tidy(ordered_ms[-1])}
