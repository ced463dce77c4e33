"""The imported graphs as a workload, and as a commented file."""

from __future__ import annotations

from collections.abc import Iterator, Sequence
from typing import Any

from socsim.data.documents import Tree
from socsim.data.units import format_time
from socsim.data.validation import KeyPath
from socsim.data.yaml_text import VARIABLE
from socsim.data.yaml_writing import yaml_of
from socsim.runtimes.tiovx.importer.guesses import ASSUMED_TIME_NS, cycle_ns
from socsim.runtimes.tiovx.importer.model import Data, Graph, Node
from socsim.workload.nodes import Ref

FRAMES_KEPT = 1_000  # how many of a log's times are kept for each node
TIMES_KEPT = 12_000  # the same for all nodes together, so that the file loads quickly
_MIN_FRAMES = 100
_FRAMES = 300  # without a log


class Remarked(dict[str, Any]):
    """A mapping that is written with a comment."""

    remark = ""


def frames_kept(graphs: Sequence[Graph]) -> int:
    return min(FRAMES_KEPT, max(TIMES_KEPT // sum(len(graph.nodes) for graph in graphs), 1))


def graph_key(graph: Graph, graphs: Sequence[Graph]) -> str:
    return graph.name if graphs[1:] else "main"


def workload_tree(graphs: Sequence[Graph], name: str, soc: str, soc_settings: Tree) -> Tree:
    kept = frames_kept(graphs)
    logged = [len(graph.timeline.posted_ns) for graph in graphs if graph.timeline]
    tree: Tree = {"name": name, "soc": soc} | ({"soc_settings": soc_settings} if soc_settings else {})
    tree["frames"] = max(min(max(logged), kept), _MIN_FRAMES) if logged else _FRAMES
    trees = {graph.name: _graph(graph, kept) for graph in graphs}
    tree |= {"graphs": trees} if graphs[1:] else trees[graphs[0].name]
    if any(VARIABLE.search(text) for text in (name, *(each for graph in graphs for each in graph.data))):
        tree = _escaped(tree) | {
            "vars": _remarked({"dollar": "$"}, "keeps a name from being read as a variable")
        }
    return tree


def workload_text(tree: Tree, comments: Sequence[str]) -> str:
    return yaml_of(tree, comments, dict(_remarks(tree, ())))


def _graph(graph: Graph, kept: int) -> Tree:
    indices = {
        name: index
        for node in graph.nodes.values()
        for index, name in node.parameters.items()
        if any(ref.name == name for ref in node.outputs) and name not in graph.queues
    }
    nodes = {name: _node(name, node, graph, kept) for name, node in graph.nodes.items()}
    used = {each for node in nodes.values() for each in (*node.get("in", ()), *node.get("out", ()))}
    data = {
        name: _data(data, indices.get(name))
        for name, data in graph.data.items()
        if name in used or data.slots
    }
    host = graph.host
    settings = {
        "queues": graph.queues,
        "loop": host.loop,
        "work": format_time(host.work_ns) if host.work_ns else None,
        "min_period": format_time(host.min_period_ns) if host.min_period_ns else None,
    }
    remark = "fitted" if host.work_ns or host.min_period_ns else "none of the files has the host's loop"
    return (
        {"depth": graph.depth}
        | ({"data": data} if data else {})
        | {"nodes": nodes, "host": _remarked(settings, remark)}
    )


def _data(data: Data, node_index: int | None) -> Remarked:
    counts = {
        "count": data.items,
        "buffers": data.buffers,
        "delay": data.slots,
        "virtual": data.virtual or None,
    }
    indices = {"node_index": node_index, "graph_index": data.graph_index}
    remark = data.remark or ("size unknown" if data.size_bytes is None else "")
    return _remarked({"bytes": data.size_bytes or 0} | counts | indices, remark)


def _node(name: str, node: Node, graph: Graph, kept: int) -> Remarked:
    time, remark = _time(name, node, graph, kept)
    inputs, settings = node.inputs, {"target": node.target}
    counts = {graph.data[ref.name].items for ref in (*node.inputs, *node.outputs)} - {None}
    replicas = counts.pop() if node.replicated and len(counts) == 1 else None
    pace: Tree = {}
    if device := node.device:
        remark = f"{remark}, mostly waiting" if node.printed or graph.timeline else "period assumed"
        time = None if device.kernel else format_time(device.setup_ns)
        pace = {"period": format_time(device.period_ns)}
        if device.kernel:
            settings, inputs, replicas = (
                {"kernel": device.kernel} | settings,
                pooled_inputs(node, graph),
                None,
            )
    edges = {"in": [str(ref) for ref in inputs], "out": [str(ref) for ref in node.outputs]}
    return _remarked(settings | edges | {"replicate": replicas} | pace | {"time": time}, remark)


def pooled_inputs(node: Node, graph: Graph) -> list[Ref]:
    """List the node's inputs without the constant ones, such as a device's configuration."""
    varying = {*graph.queues, *(ref.name for ref in graph.writers())}
    return [ref for ref in node.inputs if ref.name in varying]


def _time(name: str, node: Node, graph: Graph, kept: int) -> tuple[Any, str]:
    if graph.timeline and name in graph.timeline.start_ns:
        durations_ns = graph.timeline.durations_ns(name)
        times = [format_time(each) for each in _one_cycle(durations_ns[:kept].tolist())]
        remark = f"logged: {_spread(durations_ns.mean(), min(durations_ns), max(durations_ns))}"
        return (times if len(times) > 1 else times[0]), remark
    if node.printed:
        times = [format_time(each) for each in cycle_ns(node.printed)]
        return times if times[1:] else times[0], f"printed: {_spread(*node.printed[:3])}"
    return format_time(ASSUMED_TIME_NS), "time assumed"


def _spread(mean_ns: float, min_ns: float, max_ns: float) -> str:
    mean = f"{mean_ns / 1e6:.3f} ms"
    return mean if min_ns == max_ns else f"{mean} ({min_ns / 1e6:.3f} to {max_ns / 1e6:.3f})"


def _one_cycle(times: list[int]) -> list[int]:
    """Return the shortest cycle of a list of times. A workload repeats its list, so one cycle is enough."""
    lengths = (length for length in range(1, len(times) // 2 + 1) if times[length:] == times[:-length])
    return times[: next(lengths, len(times))]


def _remarked(entries: Tree, remark: str) -> Remarked:
    mapping = Remarked({key: value for key, value in entries.items() if value not in (None, [])})
    mapping.remark = remark
    return mapping


def _escaped(value: Any) -> Any:
    """Variables are replaced once, so `${dollar}{x}` comes out as `${x}`."""
    if isinstance(value, dict):
        value.update({key: _escaped(item) for key, item in value.items()})
    elif isinstance(value, list):
        return [_escaped(item) for item in value]
    return VARIABLE.sub(r"${dollar}{\1}", value) if isinstance(value, str) else value


def _remarks(tree: Tree, path: KeyPath) -> Iterator[tuple[KeyPath, str]]:
    for key, value in tree.items():
        if isinstance(value, Remarked):
            yield (*path, key), value.remark
        elif isinstance(value, dict):
            yield from _remarks(value, (*path, key))
