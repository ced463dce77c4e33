"""Infer edges and buffer counts when there is only an event log.

A node that always starts after another has ended is assumed to depend on it. Some starts are later than the node's
inputs and its target explain. If such a start comes just as a node of an earlier frame ends, it is assumed to be a
wait for a buffer.
"""

from __future__ import annotations

from collections.abc import Sequence

import numpy as np

from socsim.data.shapes import Array
from socsim.runtimes.tiovx.importer.model import Data, Graph, Timeline
from socsim.workload.nodes import Ref

_FRAMES = 400  # only this many frames are examined
_HANDOVER_NS = 400_000  # the longest time on a board from one node's end to the next node's start


def has_no_overheads(graphs: Sequence[Graph]) -> bool:
    """Whether most nodes start in the same microsecond as their cause, as they do on a virtual clock."""
    timelines = [graph.timeline for graph in graphs if graph.timeline]
    if not timelines:
        return False
    starts_ns = np.concatenate(
        [each[:_FRAMES] for timeline in timelines for each in timeline.start_ns.values()]
    )
    causes_ns = np.concatenate(
        [each for timeline in timelines for each in (timeline.posted_ns, *timeline.end_ns.values())]
    )
    return bool(np.isin(starts_ns, causes_ns).mean() > 0.5)


def wire_from_timeline(graph: Graph, graphs: Sequence[Graph]) -> None:
    assert graph.timeline and graph.depth
    evidence = _Evidence(graph, graph.timeline, graphs)
    for name in graph.nodes:
        evidence.join(name)
    if graph.depth > 1:
        evidence.add_parameter()
    graph.fitted = True
    graph.notes.append(
        "Edges are inferred from the log: a node that always starts after another has ended follows it. So are "
        "the buffer counts that held a node up; the others are assumed equal to the depth. Add the DOT files "
        "for the real ones."
    )


class _Evidence:
    def __init__(self, graph: Graph, timeline: Timeline, graphs: Sequence[Graph]) -> None:
        self.graph, self.graphs, self.depth = graph, graphs, graph.depth or 1
        self.posted_ns = timeline.posted_ns[:_FRAMES]
        self.start_ns = {name: each[:_FRAMES] for name, each in timeline.start_ns.items()}
        self.end_ns = {name: each[:_FRAMES] for name, each in timeline.end_ns.items()}
        self.slack_ns = 0 if has_no_overheads(graphs) else _HANDOVER_NS
        order = sorted(graph.nodes, key=lambda name: (self.start_ns[name][0], self.end_ns[name][0]))
        self.earlier = {
            name: [other for other in order[:at] if (self.end_ns[other] <= self.start_ns[name]).all()]
            for at, name in enumerate(order)
        }
        self.predecessors = {
            name: [each for each in earlier if all(each not in self.earlier[other] for other in earlier)]
            for name, earlier in self.earlier.items()
        }

    def join(self, writer: str) -> None:
        """Give a node one output for each buffer count, and the delay inputs that its waits suggest."""
        graph = self.graph
        buffers = {reader: self.depth for reader, before in self.predecessors.items() if writer in before}
        for other, lag in self._waits(writer):
            if writer in self.earlier[other]:
                buffers[other] = min(lag, buffers.get(other, lag))
            else:
                data = Data(
                    slots=lag + 1, buffers=self.depth, remark=f"inferred: {writer} waits for an older frame"
                )
                delay = graph.add_data(f"{other}_delay", data)
                graph.nodes[other].outputs.append(delay)
                graph.nodes[writer].inputs.append(Ref(delay.name, lag))
        for reader in buffers:  # a reader that always ends before another can share that reader's object
            buffers[reader] = min(
                own for other, own in buffers.items() if reader in (other, *self.earlier[other])
            )
        for count in sorted(set(buffers.values())):
            remark = f"inferred: {writer} waits for them" if count < self.depth else ""
            ref = graph.add_data(f"{writer}_out", Data(buffers=count, remark=remark))
            graph.nodes[writer].outputs.append(ref)
            for reader in (reader for reader, own in buffers.items() if own == count):
                graph.nodes[reader].inputs.append(ref)

    def _waits(self, name: str) -> list[tuple[str, int]]:
        """Find the nodes, each with a lag in frames, whose ends explain this node's late starts (greedy set cover)."""
        start_ns = self.start_ns[name]
        ready_ns = np.max([self.posted_ns, *(self.end_ns[each] for each in self.predecessors[name])], axis=0)
        late = start_ns - np.maximum(ready_ns, self._target_free_ns(name)) > self.slack_ns
        explained = {
            (other, lag): np.concatenate([np.zeros(lag, bool), gaps_ns <= self.slack_ns])
            for other, lag, gaps_ns in self._latest_ends(start_ns, self.depth - 1)
            if other != name
        }
        waits = []
        while explained:
            best = max(
                explained, key=lambda each: ((explained[each] & late).sum(), name in self.earlier[each[0]])
            )
            if (explained[best] & late).sum() <= len(late) // 20:
                break
            waits.append(best)
            late &= ~explained.pop(best)
        return waits

    def _latest_ends(self, times_ns: Array, max_lag: int) -> list[tuple[str, int, Array]]:
        """For each node, find the smallest lag at which its end always comes before these times.

        Also return the gaps.
        """
        ends = []
        for other, end_ns in self.end_ns.items():
            for lag in range(1, min(max_lag + 1, len(end_ns))):
                if (gaps_ns := times_ns[lag:] - end_ns[:-lag]).min() >= 0:
                    ends.append((other, lag, gaps_ns))
                    break
        return ends

    def _target_free_ns(self, name: str) -> Array:
        target = self.graph.nodes[name].target
        ends_ns = [
            end_ns
            for graph in self.graphs
            if graph.timeline
            for other, end_ns in graph.timeline.end_ns.items()
            if graph.nodes[other].target == target
        ]
        ordered_ns = np.sort(np.concatenate([[0], *ends_ns]))
        return ordered_ns[ordered_ns.searchsorted(self.start_ns[name], "right") - 1]

    def add_parameter(self) -> None:
        """Add a graph input.

        The host starts a frame when an input returns, so the steadiest gap shows its last reader.
        """
        graph = self.graph
        readers, buffers = [name for name, before in self.predecessors.items() if not before], self.depth
        if ends := self._latest_ends(self.posted_ns, self.depth):
            other, buffers, _ = min(ends, key=lambda bound: self._unsteadiness(bound[2]))
            readers = list(dict.fromkeys([*readers, other]))
        remark = "inferred: a frame is asked for when one of these comes back"
        ref = graph.add_data("input", Data(buffers=buffers, remark=remark))
        graph.queues.append(ref.name)
        for reader in readers:
            graph.nodes[reader].inputs.insert(0, ref)

    def _unsteadiness(self, gaps_ns: Array) -> tuple[float, float]:
        """Return a sort key: gaps that are mostly equal, and near zero, come first."""
        steady_ns = gaps_ns[len(gaps_ns) // 5 :]
        tight = (steady_ns <= steady_ns.min() + self.slack_ns).mean()
        return -round(float(tight), 1) - (steady_ns.min() <= self.slack_ns) * 0.5, float(steady_ns.mean())
