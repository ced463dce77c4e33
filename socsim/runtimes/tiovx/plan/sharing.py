"""Objects that one graph writes and another reads, and the inference of their shapes."""

from __future__ import annotations

import graphlib
from collections.abc import Iterator, Mapping
from dataclasses import replace
from pathlib import Path

from socsim.errors import VerifyError, located, suggest
from socsim.plan.binding import completed
from socsim.plan.model import Stream
from socsim.runtimes.tiovx.plan.inference import Borrowed, Inference
from socsim.runtimes.tiovx.plan.model import Link
from socsim.runtimes.tiovx.plan.wiring import Wiring

_NOT_FOR_A_LINK = ("delay", "source", "value", "virtual")


class Sharing:
    """Links the graphs, and infers the shapes of each graph after the graphs that it reads from."""

    def __init__(self, wirings: Mapping[str, Wiring], folder: Path) -> None:
        self.wirings = wirings
        self.links = [link for graph in wirings for link in self._links_into(graph)]
        self.inferences: dict[str, Inference] = {}
        for graph in self._ordered():
            borrowed = {link.name: self._borrowed(link) for link in self.links if link.graph == graph}
            self.inferences[graph] = Inference(wirings[graph], folder, borrowed)
        for link in self.links:
            self._check_shape(link)

    def lent(self, graph: str, name: str) -> list[Link]:
        """List the links through which other graphs read an object."""
        return [link for link in self.links if (link.source_graph, link.source) == (graph, name)]

    def paced(self, streams: list[Stream]) -> list[Stream]:
        """Give a graph without a source of its own the period of the slowest object that it waits for."""
        streams = list(streams)
        for graph in graphlib.TopologicalSorter(self._sources(waited_for=True)).static_order():
            own = [index for index, stream in enumerate(streams) if stream.graph == graph]
            feeds = [
                replace(
                    streams[own[0]],
                    name=str(link),
                    period_ns=link.every * source.period_ns,
                    share=0 if link.newest else source.share / link.every,
                    fed_by=link.source_graph,
                )
                for link in self.links
                for source in streams
                if link.graph == graph and link.waits and source.graph == link.source_graph
            ]
            if feeds and not streams[own[0]].period_ns:
                streams[own[0]] = max(feeds, key=lambda each: each.period_ns)
            for index in own if feeds else ():
                streams[index] = replace(streams[index], share=min(each.share for each in feeds))
        return streams

    def _links_into(self, graph: str) -> Iterator[Link]:
        """Yield a graph's links. A frame waits on a `newest` link only if nothing else paces the graph."""
        wiring = self.wirings[graph]
        is_paced = any(node.period_ns and not node.inputs for node in wiring.graph.nodes.values()) or any(
            spec.shared_from and not spec.newest for spec in wiring.data.values()
        )
        for name, spec in wiring.data.items():
            if spec.shared_from is None:
                if key := next((key for key in ("every", "newest") if key in spec.model_fields_set), None):
                    fix = "Add 'from: GRAPH.DATA'. For a node that skips frames, give the node 'every'"
                    raise VerifyError(
                        f"'{key}' is for another graph's object", fix, wiring.place("data", name, key)
                    )
                continue
            with located(wiring.place("data", name, "from")):
                source_graph, source = self._source(graph, spec.shared_from)
                self._check_use(wiring, name)
            readers = wiring.users(name)
            is_shown = any(wiring.graph.nodes[reader].kernel == "display" for reader in readers)
            waits = not (spec.newest and is_paced)
            yield Link(graph, name, source_graph, source, spec.every, spec.newest, waits, is_shown)
            is_paced = True

    def _source(self, reader: str, given: str) -> tuple[str, str]:
        known = {
            f"{graph}.{name}": (graph, name) for graph, each in self.wirings.items() for name in each.data
        }
        offered = [
            key
            for key, (graph, name) in known.items()
            if graph != reader and name in self.wirings[graph].written
        ]
        fix = suggest(given, offered) or "Put the graphs under 'graphs', and write GRAPH.DATA"
        if given.strip() not in known:
            raise VerifyError(f"there is no object '{given}' in another graph", fix)
        graph, name = known[given.strip()]
        spec = self.wirings[graph].data[name]
        if graph == reader:
            raise VerifyError(f"'{given}' is in the same graph", f"Give '{name}' to the node itself")
        if name not in self.wirings[graph].written:
            fix = (
                f"Take it from '{spec.shared_from}'"
                if spec.shared_from
                else "Name an object that a node writes"
            )
            raise VerifyError(f"no node of '{graph}' writes '{name}'", fix)
        if spec.delay or spec.virtual:
            what = "a delay" if spec.delay else "virtual"
            raise VerifyError(
                f"'{given}' is {what}, so the host cannot pass it to another graph", "Share a plain object"
            )
        return graph, name

    @staticmethod
    def _check_use(wiring: Wiring, name: str) -> None:
        if name in wiring.written or name in wiring.graph.host.fills:
            raise VerifyError(
                f"'{name}' belongs to another graph, so it can only be read", "Write to another object"
            )
        if not wiring.users(name):
            raise VerifyError(f"no node reads '{name}'", "Give it to a node, or remove it")
        if key := next((key for key in _NOT_FOR_A_LINK if key in wiring.data[name].model_fields_set), None):
            raise VerifyError(f"'{name}' belongs to another graph, so it has no '{key}'", "Remove that key")

    def _sources(self, waited_for: bool) -> dict[str, list[str]]:
        links = [link for link in self.links if link.waits or not waited_for]
        return {graph: [link.source_graph for link in links if link.graph == graph] for graph in self.wirings}

    def _ordered(self) -> list[str]:
        """Sort the graphs topologically. If they form a cycle, links that do not wait are left out."""
        try:
            return list(graphlib.TopologicalSorter(self._sources(waited_for=False)).static_order())
        except graphlib.CycleError:
            pass  # a graph may read the newest result of one that it feeds
        try:
            return list(graphlib.TopologicalSorter(self._sources(waited_for=True)).static_order())
        except graphlib.CycleError as error:
            cycle = error.args[1]
            back = next(
                each for each in self.links if (each.source_graph, each.graph) == (cycle[-2], cycle[-1])
            )
            raise VerifyError(
                f"the graphs wait for each other: {' -> '.join(cycle)}",
                "Let the one with the camera or the period read with 'newest: true'",
                self.wirings[back.graph].place("data", back.name, "from"),
            ) from None

    def _borrowed(self, link: Link) -> Borrowed:
        if source := self.inferences.get(link.source_graph):
            return Borrowed(source.shapes[link.source], source.items[link.source])
        wiring = self.wirings[link.graph]
        specs = wiring.data[link.name], self.wirings[link.source_graph].data[link.source]
        with located(wiring.place("data", link.name), VerifyError):
            for spec in specs:
                if spec.shape().dims is not None:
                    return Borrowed(completed(spec.shape()), specs[0].count or specs[1].count)
            raise VerifyError(
                f"the graphs read from each other, so the shape of '{link}' cannot be inferred",
                "Declare it here, as in {image: 1280x720, format: U8} or {bytes: 4096}",
            )

    def _check_shape(self, link: Link) -> None:
        source, reader = self.inferences[link.source_graph], self.inferences[link.graph]
        shape, items = source.shapes[link.source], source.items[link.source] or 1
        stated, count = reader.declared[link.name], reader.wiring.data[link.name].count
        keys = ("kind", "format", "dims", "levels", "scale")
        if (
            any(getattr(stated, key) not in (None, getattr(shape, key)) for key in keys)
            or (reader.shapes[link.name], reader.items[link.name] or 1) != (shape, items)
            or count not in (None, items)
        ):
            whole = f"{items} items of {shape}" if items > 1 else str(shape)
            raise VerifyError(
                f"'{link.name}' is declared differently from '{link}', which is {whole}",
                "Correct the declaration, or leave the shape out",
                reader.wiring.place("data", link.name),
            )
