"""Detect the kind of each of a board's files, and merge what the files say about each graph."""

from __future__ import annotations

from collections.abc import Sequence
from dataclasses import dataclass, field, replace
from pathlib import Path

from socsim.data import limits
from socsim.data.files import decode, read_bytes
from socsim.errors import InputError, listed, located
from socsim.runtimes.console import clean_text
from socsim.runtimes.importing import MAX_IMPORTED_BYTES
from socsim.runtimes.tiovx.importer import dot, events, printout
from socsim.runtimes.tiovx.importer.dot_graph import read_exports
from socsim.runtimes.tiovx.importer.model import Graph, Timeline, unique_name

MAX_GRAPHS = 32
MAX_DOT_BYTES = 4_000_000


@dataclass
class Sources:
    graphs: list[Graph] = field(default_factory=list)
    read: dict[Path, str] = field(default_factory=dict)  # each file that was used, and what it is
    loads: dict[str, float] = field(default_factory=dict)
    ddr_mb_s: dict[str, int] = field(default_factory=dict)
    exported_on_pc: bool = False
    notes: list[str] = field(default_factory=list)


def recognises(content: bytes, text: str) -> bool:
    return events.recognises(content) or dot.recognises(text) or printout.recognises(text)


def read_sources(paths: Sequence[Path]) -> Sources:
    sources = Sources()
    printed: list[Graph] = []
    logged: list[Graph] = []
    exports: list[tuple[str, dot.DotFile]] = []
    unusable: list[InputError] = []
    for path in paths:
        content, name = read_bytes(path, MAX_IMPORTED_BYTES), str(path)
        if events.recognises(content):
            try:
                graphs, notes = events.read_events(content, name)
            except InputError as error:  # the other files may be enough
                unusable.append(error)
                continue
            logged += graphs
            sources.notes += notes
            sources.read[path] = "event log"
            continue
        text = clean_text(decode(content))
        if dot.recognises(text):
            with located(name):
                limits.check(
                    len(content),
                    MAX_DOT_BYTES,
                    "a DOT file's size in bytes",
                    "Check that it is the right file",
                )
            exports += [(str(path.parent), file) for file in dot.read_dot(text, name)]
            sources.read[path] = "DOT export"
        if printout.recognises(text):
            printed += _take(printout.read_printout(text, name), sources)
            sources.read[path] = "printout"
    if unusable and not sources.read:
        raise unusable[0]
    sources.notes += map(str, unusable)
    sources.exported_on_pc = bool(exports) and not any(file.legend for _, file in exports)
    kinds = _distinct(printed), read_exports(exports), _distinct(logged)
    with located(next(iter(sources.read), "")):
        for graphs in kinds:
            limits.check(len(graphs), MAX_GRAPHS, "the number of graphs", "Import the files of one run")
            nodes = sum(len(graph.nodes) for graph in graphs)
            limits.check(nodes, limits.MAX_NODES, "the number of nodes", "Import fewer graphs")
    sources.graphs = _merged(*kinds)
    return sources


def _take(found: printout.Printout, sources: Sources) -> list[Graph]:
    sources.notes += found.notes
    sources.loads |= found.loads
    sources.ddr_mb_s |= found.ddr_mb_s
    if len(found.graphs) == 1:
        found.graphs[0].loop_ns = found.loop_ns
    elif found.loop_ns:
        sources.notes.append(
            f"The printed {1e9 / found.loop_ns:.2f} fps is not used, as the log does not say which graph it is for."
        )
    return found.graphs


def _merged(printed: list[Graph], exported: list[Graph], logged: list[Graph]) -> list[Graph]:
    """Match the graphs of the three kinds of file by their similarity, and merge each match."""
    graphs: list[Graph] = []
    for kind in (printed, exported, logged):
        # An export is named by its file prefix, so the nodes say more than the name.
        pairs = [
            (_similarity(old, new), at, own) for at, old in enumerate(graphs) for own, new in enumerate(kind)
        ]
        matched: dict[int, int] = {}
        for similarity, at, own in sorted(pairs, key=lambda pair: -pair[0]):
            if similarity >= 0.5 and own not in matched and at not in matched.values():
                matched[own] = at
                graphs[at] = _merge(graphs[at], kind[own])
        graphs += [new for own, new in enumerate(kind) if own not in matched]
    names: set[str] = set()
    for graph in graphs:
        graph.name = unique_name(graph.name, names)
        names.add(graph.name)
    return graphs


def _distinct(graphs: list[Graph]) -> list[Graph]:
    """Keep only the last of the graphs that several files have in common."""
    kept: dict[tuple[str, ...], Graph] = {}
    for graph in graphs:
        if (key := (graph.name, *graph.nodes)) in kept:
            graph.notes.append("Several files of one kind have this graph. The last, by name, is used.")
        kept[key] = graph
    return list(kept.values())


def _similarity(old: Graph, new: Graph) -> float:
    shared = len({*map(_squeezed, old.nodes)} & {*map(_squeezed, new.nodes)})
    unnamed = len(new.timeline.unnamed) if new.timeline else 0
    alike = min((shared + 0.9 * unnamed) / max(len(old.nodes), len(new.nodes)), 1)
    return alike + 0.4 * (old.name == new.name)


def _squeezed(name: str) -> str:
    return " ".join(name.split())


def _merge(old: Graph, new: Graph) -> Graph:
    """`old` has a printout, an export or both, and `new` is an export or a log."""
    known = {_squeezed(name): name for name in old.nodes}
    names = {name: known.get(_squeezed(name), name) for name in new.nodes}
    if new.timeline is None:
        for name, node in new.nodes.items():
            if printed := old.nodes.get(names[name]):
                node.target, node.printed, node.memory = printed.target, printed.printed, printed.memory
        if extra := [name for name in old.nodes if name not in names.values()]:
            new.notes.append(f"The DOT files lack {listed(extra)}, so the printout's line is not used.")
        nodes = {names[name]: node for name, node in new.nodes.items()}
        return replace(new, name=old.name, nodes=nodes, loop_ns=old.loop_ns, notes=old.notes + new.notes)
    left = [name for name in old.nodes if name not in names.values()]
    names |= dict(zip(new.timeline.unnamed, left, strict=False))
    for name, node in new.nodes.items():
        if names[name] in old.nodes or not old.wired:
            own = old.nodes.setdefault(names[name], node)
            own.target = own.target if own.printed else node.target or own.target
        else:
            old.notes.append(f"The DOT files lack '{name}', so its events are not used.")
    start_ns, end_ns = (
        {names[name]: each for name, each in edge.items() if names[name] in old.nodes}
        for edge in (new.timeline.start_ns, new.timeline.end_ns)
    )
    old.timeline = Timeline(new.timeline.posted_ns, start_ns, end_ns) if start_ns else None
    old.name, old.depth, old.notes = new.name, old.depth or new.depth, old.notes + new.notes
    return old
