"""The host loops that could explain a measurement."""

from __future__ import annotations

import numpy as np

from socsim.data.shapes import Array
from socsim.runtimes.tiovx.importer.guesses import device_kind
from socsim.runtimes.tiovx.importer.model import Data, Graph, Host, Timeline


def likely_hosts(graph: Graph, timeline: Timeline, period_ns: int) -> list[Host]:
    """List the loops that could have produced this log, the simplest first."""
    if graph.host.loop == "stream":
        return []
    period_ns = max(round(period_ns, -3), 1000)
    gaps_ns = _turnarounds_ns(graph, timeline)
    works_ns = [round(int(each), -3) for each in np.quantile(gaps_ns, [0.05, 0.5])] if len(gaps_ns) else []
    works_ns = list(dict.fromkeys([0, *(min(max(each, 0), period_ns) for each in works_ns)]))
    loops = ("lockstep", "eager") if graph.queues else ("process",)
    working = [Host(loop, work_ns) for loop in loops for work_ns in works_ns]
    return list(
        dict.fromkeys([*working, *(Host(loop, 0, period_ns) for loop in loops), Host(loops[0], period_ns)])
    )


def _turnarounds_ns(graph: Graph, timeline: Timeline) -> Array:
    """For each frame, return the time from when the host has all its buffers back until one of them is used again."""
    frames = len(timeline.posted_ns)
    back_ns, used_ns = np.zeros(frames), np.full(frames, np.inf)
    for position, queue in enumerate(graph.queues or [None]):
        users = [
            name
            for name, node in graph.nodes.items()
            if name in timeline.end_ns
            and queue in (None, *(ref.name for ref in (*node.inputs, *node.outputs)))
        ]
        lag = graph.data[queue].buffers if queue else 1
        if users and lag < frames:
            back_ns = np.max([back_ns, *(timeline.end_ns[name] for name in users)], axis=0)
            taken_ns = (
                np.min([timeline.start_ns[name] for name in users], axis=0)
                if position
                else timeline.posted_ns
            )
            used_ns[:-lag] = np.minimum(used_ns[:-lag], taken_ns[lag:])
    gaps_ns = (used_ns - back_ns)[frames // 5 :]
    return gaps_ns[np.isfinite(gaps_ns)]


def add_input(graph: Graph) -> None:
    """Add a graph parameter, through which the host can slow the graph down."""
    head = next(iter(graph.nodes.values()))
    if device_kind(head) == "capture" and head.outputs:
        ref = head.outputs[0]
    else:
        ref = graph.add_data("input", Data(0, buffers=2, remark="assumed"))
        head.inputs.insert(0, ref)
    graph.queues.append(ref.name)
