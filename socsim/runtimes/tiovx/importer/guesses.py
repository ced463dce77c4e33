"""Fill in what the files do not give, with a note for each assumption."""

from __future__ import annotations

from collections.abc import Sequence

from socsim.errors import listed
from socsim.hardware.soc import spelling
from socsim.runtimes.tiovx.importer.from_timeline import wire_from_timeline
from socsim.runtimes.tiovx.importer.model import Data, Graph, Host, Node, Times
from socsim.runtimes.tiovx.soc import TiovxLimits

ASSUMED_TIME_NS = 1_000_000
_ASSUMED_TARGET = "DSP-1"
_ASSUMED_BUFFERS = 4


def device_kind(node: Node) -> str | None:
    """Return "capture" or "display" if the node's target is one of those, and otherwise None."""
    kind = spelling(node.target or "").rstrip("0123456789").lower()
    return kind if kind in ("capture", "display") else None


def cycle_ns(times: Times) -> list[int]:
    """Return a cycle of times with the printed mean. A wide spread is kept, unless the mean shows that it is rare."""
    between_ns = 3 * times.mean_ns - times.min_ns - times.max_ns
    if times.max_ns - times.min_ns > times.mean_ns / 10 and times.min_ns <= between_ns <= times.max_ns:
        return [times.min_ns, times.max_ns, between_ns]
    return [times.mean_ns]


def complete(graph: Graph, graphs: Sequence[Graph]) -> None:
    logged = graph.timeline.start_ns if graph.timeline else {}
    if unplaced := [name for name, node in graph.nodes.items() if not node.target]:
        graph.notes.append(f"The files give no target for {listed(unplaced)}. {_ASSUMED_TARGET} is assumed.")
        for name in unplaced:
            graph.nodes[name].target = _ASSUMED_TARGET
    if untimed := [name for name, node in graph.nodes.items() if not node.printed and name not in logged]:
        graph.notes.append(
            f"The files give no time for {listed(untimed)}. 1 ms is assumed: type in yours, or add the printout."
        )
    if idle := [name for name, node in graph.nodes.items() if node.printed and not node.printed.max_ns]:
        graph.notes.append(f"The printout has no time above zero for {listed(idle)}: print it after the run.")
    spread = [name for name, node in graph.nodes.items() if node.printed and cycle_ns(node.printed)[1:]]
    if varying := [name for name in spread if name not in logged and not device_kind(graph.nodes[name])]:
        graph.notes.append(
            f"The times of {listed(varying)} vary, in an order that only the event log has. A cycle of three "
            "is assumed, with the printed minimum, maximum and mean."
        )
    if graph.wired:
        _take_memory(graph)
        if not graph.pooled:
            _assume_pools(graph)
    elif len(logged) == len(graph.nodes):
        wire_from_timeline(graph, graphs)
        _size_outputs(graph)
    else:
        _assume_chain(graph)
    if graph.depth is None:
        graph.depth = min(len(graph.nodes), TiovxLimits().depth)
        graph.notes.append(f"The depth is assumed to be {graph.depth}, enough for every node to run at once.")
    if not graph.queues:
        graph.host = Host("process" if graph.depth == 1 else "stream")
    if unsized := [name for name, data in graph.data.items() if data.size_bytes is None]:
        graph.notes.append(
            f"The files give no size for {listed(unsized, 4)}. 0 bytes are assumed, so memory and DDR traffic "
            "are too low."
        )


def _take_memory(graph: Graph) -> None:
    """Take the sizes and buffer counts that the first DOT file lacks from the NODE_MEM lines."""
    for node in graph.nodes.values():
        for index, memory in node.memory.items():
            if index in node.parameters:
                data = graph.data[node.parameters[index]]
                if data.size_bytes is None:
                    data.size_bytes, data.items = memory.size_bytes, data.items or memory.items
                if not graph.pooled and not memory.is_input:
                    data.buffers, data.remark = memory.buffers, "buffers from NODE_MEM"


def _assume_pools(graph: Graph) -> None:
    if graph.depth == 1:
        return
    written = {ref.name for ref in graph.writers()}
    cameras = {
        ref.name for node in graph.nodes.values() if device_kind(node) == "capture" for ref in node.outputs
    }
    for name, data in graph.data.items():
        read = any(ref.name == name for node in graph.nodes.values() for ref in node.inputs)
        if name in cameras or (name in written and (read or data.slots) and not data.remark):
            data.buffers, data.remark = _ASSUMED_BUFFERS, "buffers assumed"
    graph.notes.append(
        "Without the _2_pipe_img file the graph parameters are unknown, so the graph is assumed to stream, with "
        f"{_ASSUMED_BUFFERS} buffers wherever no NODE_MEM line has a count."
    )


def _size_outputs(graph: Graph) -> None:
    for node in graph.nodes.values():
        written = [memory for memory in node.memory.values() if not memory.is_input]
        if written and node.outputs:
            graph.data[node.outputs[0].name].size_bytes = sum(
                each.size_bytes * (each.items or 1) for each in written
            )


def _assume_chain(graph: Graph) -> None:
    """Connect the nodes so that each reads what the one before it writes."""
    nodes = list(graph.nodes.items())
    for (name, node), following in zip(nodes, [*(node for _, node in nodes[1:]), None], strict=True):
        feeds = following is not None and device_kind(following) != "capture"
        if device_kind(node) == "display":  # it writes nothing, so the next node reads the same
            if following and feeds:
                following.inputs += node.inputs
            continue
        for index, memory in node.memory.items():
            # A graph parameter shows one buffer, whatever its queue holds, and a camera's output is one.
            known = device_kind(node) != "capture"
            data = Data(memory.size_bytes, memory.items, memory.buffers if known else _ASSUMED_BUFFERS)
            ref = graph.add_data(f"{name}_{'in' if memory.is_input else 'out'}", data)
            (node.inputs if memory.is_input else node.outputs).append(ref)
            node.parameters[index] = ref.name
        if not node.outputs and (feeds or device_kind(node)):
            node.outputs.append(graph.add_data(f"{name}_out", Data(buffers=_ASSUMED_BUFFERS)))
        if following and feeds:
            following.inputs.append(max(node.outputs, key=lambda ref: graph.data[ref.name].buffers))
    counts = f"{_ASSUMED_BUFFERS} buffers on each edge"
    if any(node.memory for node in graph.nodes.values()):
        counts = "the buffer counts of the NODE_MEM lines (where a graph parameter shows 1, whatever it has)"
    graph.notes.append(
        f"A printout has no edges. The nodes are assumed to be a chain, in the printed order, with {counts}, "
        "and to stream without the host. Add the DOT files or the event log for the real graph."
    )
