"""Build one graph from its DOT files.

The first file identifies objects by name. The others identify them by descriptor (`d_34`), and have the pools. Both
kinds list each node's parameters in order, which is how they are matched.
"""

from __future__ import annotations

from collections import Counter, defaultdict
from dataclasses import dataclass
from typing import NamedTuple

from socsim.data import limits
from socsim.errors import InputError, listed, located
from socsim.runtimes.tiovx.importer.dot import DotFile, Edge, Kind, Vertex
from socsim.runtimes.tiovx.importer.model import Data, Graph, Node, unique_name
from socsim.workload.nodes import Ref

_TARGET_OF_COLOUR = {
    "palegreen": "DSP-1", "darkturquoise": "DSP-2", "grey": "MCU2-0", "LightSalmon": "MCU2-1",
    "lightblue": "MPU-0", "yellow": "DSP_C7-1", "chocolate": "VPAC_NF", "aquamarine": "VPAC_LDC1",
    "antiquewhite": "VPAC_MSC1", "azure": "VPAC_MSC2", "beige": "DMPAC_SDE", "bisque": "DMPAC_DOF",
    "blanchedalmond": "VPAC_VISS1", "blue": "CAPTURE1", "brown": "CAPTURE2", "burlywood": "DISPLAY1",
    "cadetblue": "DISPLAY2",
}  # fmt: skip


class Port(NamedTuple):
    key: str  # of the vertex at its other end
    is_input: bool
    replicated: bool
    both_ways: bool


@dataclass
class _Listed:
    """A node as one file lists it."""

    vertex: Vertex
    ports: list[Port]


def read_exports(files: list[tuple[str, DotFile]]) -> list[Graph]:
    """`files` has each file with its folder. The folder separates graphs that were exported with the same prefix."""
    kinds = Counter((file.prefix, file.kind) for _, file in files)
    clashing = {prefix for (prefix, _), count in kinds.items() if count > 1}
    groups: defaultdict[tuple[str, str], dict[Kind, DotFile]] = defaultdict(dict)
    for folder, file in files:
        group = groups[file.prefix, folder if file.prefix in clashing else ""]
        if (twin := group.setdefault(file.kind, file)).edges != file.edges:
            cause = f"it is another export of '{file.prefix}' than {twin.place}"
            raise InputError(cause, "Keep one, or put each graph's files in a folder of its own", file.place)
    return [_Export(group).graph for group in groups.values()]


class _Export:
    def __init__(self, files: dict[Kind, DotFile]) -> None:
        first = next(iter(files.values()))
        self.graph = Graph(first.prefix or "main", wired=True)
        self.by_name = files.get("objects")
        self.by_descriptor = files.get("instances") or files.get("first instance")
        if not (self.by_name or self.by_descriptor):
            fix = f"Add {first.prefix}_1_img.txt and {first.prefix}_2_pipe_img.txt"
            raise InputError("this export has the graph's pools, but not its nodes", fix, first.place)
        others = [file for kind, file in files.items() if kind != "objects"] if self.by_descriptor else []
        # Keys of the first file get a blank in front, which no descriptor has.
        self.vertices = {key: vertex for file in others for key, vertex in file.vertices.items()}
        self.edges = list(dict.fromkeys(edge for file in others for edge in file.edges))
        self.legend = [each for file in files.values() for each in file.legend]
        self.tails: defaultdict[str, list[Edge]] = defaultdict(list)
        if self.by_name:
            self.vertices |= {f" {key}": vertex for key, vertex in self.by_name.vertices.items()}
            self.edges += [
                each._replace(tail=f" {each.tail}", head=f" {each.head}") for each in self.by_name.edges
            ]
        for edge in self.edges:
            self.tails[edge.head].append(edge)
        self.keys = {
            (key.startswith(" "), vertex.name): key
            for key, vertex in self.vertices.items()
            if key.startswith((" ", "d_")) and not vertex.is_box and "bufs" not in vertex.figures
        }
        self.refs: dict[str, Ref] = {}  # by the key of an object, or of its pool
        with located(first.place):
            self._read_nodes()
        self._read_settings(has_depth="instances" in files or "pools" in files)

    def _read_nodes(self) -> None:
        described = self._described_nodes()
        named = self._named_nodes([len(each.ports) for each in described.values()])
        if (
            named
            and described
            and [each.vertex.name for each in named] != [each.vertex.name for each in described.values()]
        ):
            raise InputError("the graph's DOT files have different nodes", "Take all of them from one export")
        nodes = list(described.values()) or named
        if not nodes:
            raise InputError("the export has no nodes", "Export the graph after vxVerifyGraph")
        limits.check(len(nodes), limits.MAX_NODES, "the number of nodes", "Import a smaller graph")
        twins: list[list[Port]] = [each.ports for each in named] or [[] for _ in nodes]
        indexed = [self._with_indices(each.ports, twin) for each, twin in zip(nodes, twins, strict=True)]
        self.twins = {self._container(port.key): twin for ports in indexed for _, port, twin in ports if twin}
        self._read_delays()
        for each, ports in zip(nodes, indexed, strict=True):
            node = Node(
                self._target(each.vertex.colour), replicated=any(port.replicated for port in each.ports)
            )
            self.graph.nodes[unique_name(each.vertex.name, self.graph.nodes)] = node
            for index, port, _ in ports:
                ref = self._ref(self._container(port.key))
                (node.inputs if port.is_input else node.outputs).append(ref)
                if port.both_ways:
                    node.in_place.append(ref)
                if index is not None:
                    node.parameters[index] = ref.name
        _split_shared_outputs(self.graph, self._depth())
        self._add_hidden_edges(dict(zip(described, self.graph.nodes, strict=False)))

    def _described_nodes(self) -> dict[str, _Listed]:
        if not self.by_descriptor:
            return {}
        nodes = {
            key: _Listed(vertex, [])
            for key, vertex in self.by_descriptor.vertices.items()
            if key.startswith("n_") and not vertex.figures.get("pipe")
        }
        for edge in self.by_descriptor.edges:
            for own, other, is_input in ((edge.head, edge.tail, True), (edge.tail, edge.head, False)):
                if own in nodes and not edge.dashed:
                    nodes[own].ports.append(Port(other, is_input, edge.replicated, edge.both_ways))
        return nodes

    def _named_nodes(self, port_counts: list[int]) -> list[_Listed]:
        """List the nodes of the first file. Its edges come node by node, which separates nodes that share a name."""
        if not self.by_name:
            return []
        keys = [key for key, _ in self.by_name.boxes]
        nodes, at, known = [_Listed(vertex, []) for _, vertex in self.by_name.boxes], 0, set(keys)
        for edge in self.by_name.edges:
            is_input = edge.head in known
            own, other = (edge.head, edge.tail) if is_input else (edge.tail, edge.head)
            if edge.dashed or own not in known:
                continue
            if keys[at : at + 2] == [own, own] and nodes[at].ports:
                at += self._begins_a_node(other, is_input, nodes[at].ports, port_counts[at : at + 1])
            at = keys.index(own, at) if own in keys[at:] else keys.index(own)
            nodes[at].ports.append(Port(f" {other}", is_input, edge.replicated, edge.both_ways))
        return nodes

    def _begins_a_node(self, key: str, is_input: bool, ports: list[Port], count: list[int]) -> bool:
        """Whether this port starts the next node of the same name.

        `count` has the number of parameters of the current node, if another file gives it.
        """
        if f" {key}" not in self.vertices:  # an absent parameter, whose key ends in its index
            return not key.endswith(f"_{len(ports)}")
        if count:
            return sum(port.key in self.vertices for port in ports) >= count[0]
        return is_input and not ports[-1].is_input

    def _with_indices(
        self, ports: list[Port], named: list[Port]
    ) -> list[tuple[int | None, Port, str | None]]:
        """Give each parameter its index and its key in the first file. Only that file also lists absent parameters."""
        given = [(index, port) for index, port in enumerate(named) if port.key in self.vertices]
        if not self.by_descriptor:
            return [(index, port, None) for index, port in given]
        if [port.is_input for _, port in given] != [port.is_input for port in ports]:
            return [(None, port, None) for port in ports]
        return [
            (index, port, self._container(twin.key)) for port, (index, twin) in zip(ports, given, strict=True)
        ]

    def _container(self, key: str) -> str:
        """Return the pyramid or object array that a vertex is part of, or else the vertex itself."""
        vertex = self.vertices.get(key)
        return self.keys.get((key.startswith(" "), vertex.parent), key) if vertex and vertex.parent else key

    def _buffer(self, key: str) -> str:
        """Return the first buffer of a pool, or else the object itself."""
        vertex = self.vertices.get(key)
        if vertex and "bufs" in vertex.figures:
            queues = (edge.tail for edge in self.tails[key] if edge.tail.startswith("queue_"))
            for holder in (f"d_{vertex.name}", *queues):
                for edge in self.tails[holder]:
                    if (held := self.vertices.get(edge.tail)) and "bufs" not in held.figures:
                        return self._container(edge.tail)
        return key

    def _ref(self, key: str) -> Ref:
        buffer = self._buffer(key)
        if buffer not in self.refs:
            vertex = self.vertices.get(self.twins.get(key, buffer)) or self.vertices.get(buffer)
            size_bytes, items = self._size(buffer)
            data = Data(size_bytes, items, virtual=bool(vertex and vertex.virtual))
            self.refs[buffer] = self.graph.add_data(vertex.name if vertex else key, data)
        ref = self.refs[key] = self.refs[buffer]
        return ref

    def _size(self, key: str) -> tuple[int | None, int | None]:
        """Return the bytes of one item, and the number of items. A pyramid's levels differ in size, and are summed."""
        if (vertex := self.vertices.get(key)) is None or "size" in vertex.figures:
            return vertex.figures["size"] if vertex else None, None
        parts = [self.vertices.get(edge.tail) for edge in self.tails[key] if edge.dashed and edge.age is None]
        sizes = [part.figures.get("size") for part in parts if part]
        if len(set(sizes)) == 1:
            return sizes[0], len(sizes) if sizes[1:] else None
        return sum(size or 0 for size in sizes) or None, None

    def _read_delays(self) -> None:
        """Find the delays.

        A dashed edge leads to each slot from the one before it, and is labelled with the slot's number.
        """
        keys = {twin: key for key, twin in self.twins.items()}
        links = [edge for edge in self.edges if edge.age is not None]
        pooled = [edge for edge in links if not edge.head.startswith(" ") and self._is_first(edge.head)]
        onward = {edge.tail: edge.head for edge in pooled or links}
        for newest in (edge.head for edge in pooled or links if edge.age == 0):
            ring = [newest]
            while (older := onward.get(ring[-1])) and older not in ring:
                ring.append(older)
            name = self._ref(keys.get(newest, newest)).name
            self.graph.data[name].slots = len(ring)
            for age, slot in enumerate(keys.get(slot, slot) for slot in ring):
                self.refs[slot] = self.refs[self._buffer(slot)] = Ref(name, age)

    def _is_first(self, key: str) -> bool:
        return key in self.vertices and not self.vertices[key].figures.get("pipe")

    def _target(self, colour: str) -> str | None:
        targets = {target for each, target in self.legend if each == colour}
        return targets.pop() if len(targets) == 1 else _TARGET_OF_COLOUR.get(colour)

    def _add_hidden_edges(self, names: dict[str, str]) -> None:
        """TIOVX also orders two nodes when one uses a part, such as a region, of what the other writes."""
        graph, writers = self.graph, self.graph.writers()
        for edge in self.edges:
            if edge.dashed and edge.tail in names and edge.head in names:
                before, after = names[edge.tail], graph.nodes[names[edge.head]]
                if all(writers.get(ref) != before for ref in after.inputs):
                    data = Data(
                        0, buffers=self._depth(), remark="stands for an edge that has no object of its own"
                    )
                    ref = graph.add_data(f"{before}_to_{names[edge.head]}", data)
                    graph.nodes[before].outputs.append(ref)
                    after.inputs.append(ref)
                    writers[ref] = before

    def _depth(self) -> int:
        return 1 + max((vertex.figures.get("pipe", 0) for vertex in self.vertices.values()), default=0)

    def _read_settings(self, has_depth: bool) -> None:
        graph = self.graph
        graph.pooled = bool(self.by_descriptor)
        pools = {
            key: each for key, each in self.vertices.items() if "bufs" in each.figures and key in self.refs
        }
        if graph.pooled and (has_depth or not pools):
            graph.depth = self._depth()
        for key, pool in pools.items():
            name = self.refs[key].name
            data = graph.data[name]
            data.buffers = max(data.buffers, pool.figures["bufs"])
            if pool.colour == "yellow" and name not in graph.queues:
                graph.queues.append(name)
                data.virtual = False
                feeders = (edge.tail for queue in self.tails[key] for edge in self.tails[queue.tail])
                index = next((each.removeprefix("enqueue_") for each in feeders if "enqueue_" in each), "")
                data.graph_index = int(index) if index.isdecimal() and len(index) < 4 else None


def _split_shared_outputs(graph: Graph, depth: int) -> None:
    """Give each further writer of an object an object of its own, because a workload allows only one writer."""
    written: dict[Ref, str] = {}
    nodes, split = list(graph.nodes.items()), []
    for position, (name, node) in enumerate(nodes):
        node.outputs = list(dict.fromkeys(node.outputs))
        node.inputs = [ref for ref in node.inputs if ref not in node.outputs]
        for index, ref in enumerate(node.outputs):
            if written.setdefault(ref, name) != name:
                data = Data(0, buffers=depth, remark=f"stands for the part of {ref.name} that it writes")
                own = node.outputs[index] = graph.add_data(ref.name, data)
                if ref in node.in_place:
                    node.inputs.append(ref)
                split.append(ref.name)
                for _, later in nodes[position + 1 :]:
                    if ref in later.inputs:
                        later.inputs.append(own)
    if split:
        graph.notes.append(
            f"Several nodes write {listed(split)}. Each after the first has an object of its own."
        )
