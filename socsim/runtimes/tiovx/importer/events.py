"""The run-time event log, from tivxLogRtTraceExportToFile."""

from __future__ import annotations

from dataclasses import dataclass
from typing import NamedTuple

import numpy as np

from socsim.data import limits
from socsim.data.shapes import Array
from socsim.errors import InputError, listed, located
from socsim.runtimes.tiovx.importer.model import Graph, Node, Timeline, unique_name

_ENTRY = np.dtype([("id", "<u8"), ("kind", "<u2"), ("padding", "V6"), ("name", "S64")])
_EVENT = np.dtype(
    [("time_us", "<u8"), ("id", "<u8"), ("instance", "<u4"), ("kind", "<u2"), ("is_end", "<u2")]
)
_ENTRIES = 128
_INDEX_BYTES = _ENTRIES * _ENTRY.itemsize
_NODE, _GRAPH, _TARGET, _KERNEL, _UNUSED = 0, 1, 2, 3, 0xFFFF
_MAX_SUBJECTS = 1_024  # nodes, or instances of graphs, or targets
_MAX_BACKWARDS_US = 100_000  # more than the clocks of two cores can differ
_WRAP_US = 10**12
_SAMPLES = 200  # the number of executions from which a node's target is found


class Spans(NamedTuple):
    """Starts paired with their ends, as positions in the log."""

    start: Array
    end: Array


@dataclass
class _Traced:
    name: str
    instances: dict[int, Spans]
    nodes: list[int]


def recognises(content: bytes) -> bool:
    """Whether this is an event log. It has no magic number, but no other file starts like its index."""
    if len(content) < _INDEX_BYTES:
        return False
    index = np.frombuffer(content, _ENTRY, _ENTRIES)
    return bool(
        np.isin(index["kind"], (_NODE, _GRAPH, _TARGET, _KERNEL, _UNUSED)).all() and index["kind"].any()
    )


def read_events(content: bytes, name: str) -> tuple[list[Graph], list[str]]:
    """Return each graph with its complete frames, and notes."""
    with located(name):
        log = _Log(content)
        graphs = [graph for traced in log.graphs() if (graph := log.graph_of(traced))]
    if not graphs:
        fix = "Call tivxLogRtTraceEnable before the run, and export before tivxLogRtTraceDisable"
        raise InputError("the event log holds no whole frame of a graph", fix, name)
    return graphs, [f"{name}: {note}" for note in log.notes]


class _Log:
    def __init__(self, content: bytes) -> None:
        self.notes: list[str] = []
        self.index = [
            (int(entry["kind"]), int(entry["id"]), entry["name"].partition(b"\0")[0].decode(errors="replace"))
            for entry in np.frombuffer(content, _ENTRY, _ENTRIES)
        ]
        self.names = {(kind, subject): name for kind, subject, name in self.index}
        count = (len(content) - _INDEX_BYTES) // _EVENT.itemsize
        self.events = self._valid_part(np.frombuffer(content, _EVENT, count, _INDEX_BYTES))
        # Keep the board's clock, so that several logs of one run line up.
        self.time_ns = self.events["time_us"].astype(np.int64) % _WRAP_US * 1000
        self.nodes, self.targets = self._spans(_NODE), self._spans(_TARGET)

    def _valid_part(self, events: Array) -> Array:
        """Cut the events at the first invalid one. TIOVX does not truncate its file, so an older log may follow."""
        steps_us = np.diff((events["time_us"] % _WRAP_US).astype(np.int64), prepend=0)
        broken = (events["kind"] > _KERNEL) | (events["is_end"] > 1) | (steps_us < -_MAX_BACKWARDS_US)
        if not broken.any():
            return events
        first = int(broken.argmax())
        at = _INDEX_BYTES + first * _EVENT.itemsize
        self.notes.append(f"from byte {at:,} on it is damaged or left from an older log, and is not used.")
        return events[:first]

    def _spans(self, kind: int) -> dict[int, Spans]:
        """Pair starts with ends, by id. An event without its partner was cut off by the ring buffer, and is dropped."""
        positions = np.flatnonzero(self.events["kind"] == kind)
        positions = positions[self.events["id"][positions].argsort(kind="stable")]
        subjects, firsts = np.unique(self.events["id"][positions], return_index=True)
        limits.check(len(subjects), _MAX_SUBJECTS, "the number of ids in the log", "Check the file")
        spans = {}
        for subject, own in zip(subjects.tolist(), np.split(positions, firsts[1:]), strict=False):
            is_end, instance = self.events["is_end"][own], self.events["instance"][own]
            paired = (is_end[:-1] < is_end[1:]) & (instance[:-1] == instance[1:])
            paired &= np.diff(self.time_ns[own]) >= 0
            if paired.any():
                spans[subject] = Spans(own[:-1][paired], own[1:][paired])
        return spans

    def graphs(self) -> list[_Traced]:
        """Assign the nodes to graphs.

        The index lists a graph's nodes just before the graph, but omits repeated names.
        """
        graphs: dict[int, _Traced] = {}
        indexed: dict[int, int] = {}
        pending: list[int] = []
        for kind, subject, name in self.index:
            if kind == _NODE:
                pending.append(subject)
            elif kind == _GRAPH:
                graphs[subject] = _Traced(name, {}, [])
                indexed |= dict.fromkeys(pending, subject)
                pending = []
        for subject, spans in self._spans(_GRAPH).items():
            instance = int(self.events["instance"][spans.start[0]])
            first = max((each for each in graphs if each <= subject), default=None) if instance else subject
            first = subject - instance if first is None else first
            graphs.setdefault(first, _Traced(f"graph_{first}", {}, [])).instances[instance] = spans
        running = {first: graph for first, graph in graphs.items() if graph.instances}
        order = {subject: at for at, (kind, subject, _) in enumerate(self.index) if kind == _NODE}
        # Nodes come from an array, so without an index their addresses give the order of creation.
        named = all(node in order for node in self.nodes)
        for node in sorted(self.nodes, key=order.__getitem__) if named else sorted(self.nodes):
            fits = {first: self._match_share(node, graph) for first, graph in reversed(running.items())}
            if any(fits.values()):
                best = max(fits, key=lambda first: fits[first] * (1.5 if first == indexed.get(node) else 1))
                running[best].nodes.append(node)
        for first, graph in graphs.items():
            silent = [node for node, own in indexed.items() if own == first and node not in self.nodes]
            if silent and graph.nodes:
                self.notes.append(
                    f"{listed([self.names[_NODE, node] for node in silent])} never ran in the log."
                )
        return list(graphs.values())

    def _match_share(self, node: int, graph: _Traced) -> float:
        """Return the share of the node's executions and the graph's frames that match one to one."""
        found = self._executions(node, graph)
        return int((found >= 0).sum()) / max(len(found), len(self.nodes[node].start))

    def _executions(self, node: int, graph: _Traced) -> Array:
        """For each frame of each instance, return the index of the node's one execution in it, or -1."""
        spans, found = self.nodes[node], []
        for instance, frames in graph.instances.items():
            own = np.flatnonzero(self.events["instance"][spans.start] == instance)
            first, beyond = (spans.start[own].searchsorted(edge) for edge in frames)
            found.append(np.where(beyond - first == 1, np.append(own, -1)[first], -1))
        return np.concatenate(found)

    def graph_of(self, traced: _Traced) -> Graph | None:
        found = {node: self._executions(node, traced) for node in traced.nodes}
        whole = np.flatnonzero(np.min(list(found.values()), axis=0) >= 0) if found else np.arange(0)
        if not len(whole):
            self.notes.append(f"the log holds no whole frame of '{traced.name}'.")
            return None
        posted = np.concatenate([frames.start for frames in traced.instances.values()])
        whole = whole[posted[whole].argsort()]
        graph = Graph(traced.name or "main", depth=max(traced.instances) + 1)
        timeline = graph.timeline = Timeline(self.time_ns[posted[whole]], {}, {})
        for node, executions in found.items():
            name = unique_name(self.names.get((_NODE, node), "unnamed_node"), graph.nodes)
            spans = Spans(*(edge[executions[whole]] for edge in self.nodes[node]))
            graph.nodes[name] = Node(self._target(spans))
            timeline.start_ns[name], timeline.end_ns[name] = (
                self.time_ns[spans.start],
                self.time_ns[spans.end],
            )
            if (_NODE, node) not in self.names:
                timeline.unnamed += (name,)
        return graph

    def _target(self, node: Spans) -> str | None:
        """Find the node's target: the one whose events enclose the node's most often, and then most tightly."""
        start, end = node.start[:_SAMPLES], node.end[:_SAMPLES]
        scores = {}
        for target, spans in self.targets.items():
            around = np.maximum(spans.start.searchsorted(start) - 1, 0)
            opened, closed = spans.start[around], spans.end[around]
            if (inside := (opened < start) & (closed > end)).any():
                slack_ns = (
                    self.time_ns[closed] - self.time_ns[end] + self.time_ns[start] - self.time_ns[opened]
                )
                between = closed - end + start - opened
                scores[target] = inside.mean() > 0.8, -slack_ns[inside].mean(), -between[inside].mean()
        return self.names.get((_TARGET, max(scores, key=scores.__getitem__))) if scores else None
