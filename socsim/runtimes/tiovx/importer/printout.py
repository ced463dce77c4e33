"""Read the performance printout from a console log, or the same figures from TI's datasheets."""

from __future__ import annotations

import re
from collections.abc import Iterator
from dataclasses import dataclass, field

from socsim.data import limits
from socsim.errors import InputError, located
from socsim.runtimes.console import clean_text
from socsim.runtimes.tiovx.importer.model import Graph, Memory, Node, Times, unique_name


def _pattern(text: str, flags: int = 0) -> re.Pattern[str]:
    """Compile a pattern in which a blank matches any white space, because forums and terminals change the spacing."""
    text = text.replace(" ", r"\s{0,60}+").replace("<n>", "([0-9]{1,15})").replace("<|>", r"[|\t]? ")
    return re.compile(text.replace(" ", r"\s{0,60}+"), flags)


_NAME = r"([^\n]{0,200}?)"
_HUNDREDTHS = r"<n>\. <n>"  # printed with %2d, so "30. 6" is 30.06
_TIMES = r"avg = <n> u\w{1,5} , min / max = <n> / <n> u\w{1,5}(?: , # executions = <n>)?"
_CELLS = r"[^\S\n]{0,60}+\|? <n>(?![0-9]) <|><n> / <n>(?![0-9]) <|><n>"
_CONSOLE = {
    "graph": _pattern(rf"GRAPH : {_NAME} \( # nodes = <n> ,"),
    # The first SDKs put a rate, and a bracket, before the times.
    "node": _pattern(rf"NODE : ([\w-]{{1,64}}) : {_NAME} : (?:[0-9]{{1,9}}\. [0-9]{{1,2}} FPS \( )?{_TIMES}"),
    "memory": _pattern(
        rf"NODE_MEM : {_NAME} : param = <n> , dir = (\w{{1,20}}) , mem_size = \( <n> \* <n> \(depth\)"
        r"(?:[^\n]{0,120}?, (level|item|index) =)?"
    ),
    # Some of TI's demos leave the point that times their loop unnamed.
    "loop": _pattern(r"PERF : (TOTAL)? : avg = <n> u"),
    "fps": _pattern(rf"PERF : (TOTAL)? : {_HUNDREDTHS} FPS"),
    "load": _pattern(rf"(?:CPU|HWA) : (\w{{1,20}}) : (?:TOTAL)? LOAD = {_HUNDREDTHS} %"),
    "ddr": _pattern(r"DDR : (READ|WRITE) BW : AVG = <n> MB/s"),
}
_DATASHEET = {
    "table": _pattern(r"Total\sNodes <|>Total\sexecutions[-|\s]{1,200}+<n>"),
    "row": _pattern(rf"^[|\x20\t]{{0,60}}+{_NAME}\( ([\w-]{{1,64}}) \){_CELLS}", re.M),
    "loop": _pattern(rf"(TOTAL){_CELLS}"),
    "load": _pattern(
        rf"^[|\x20]{{0,20}}+((?:mpu|mcu|c6x|c7x)\w{{1,6}}|[A-Z]{{2,8}}[0-9]?) <|>{_HUNDREDTHS}"
        r"(?: % \(|[|\x20]{0,9}$)",
        re.M,
    ),
    "ddr": _pattern(r"(READ|WRITE) BW <|><n> MB/s"),
}
_NODE_LIKE = re.compile(r"NODE:[^\n]{0,300}?avg")


@dataclass
class Printout:
    graphs: list[Graph] = field(default_factory=list)
    loop_ns: int | None = None
    loads: dict[str, float] = field(default_factory=dict)  # by core or accelerator, from 0 to 1
    ddr_mb_s: dict[str, int] = field(default_factory=dict)  # read and write
    notes: list[str] = field(default_factory=list)


@dataclass
class _Block:
    """One graph in one printout."""

    graph: Graph
    line: int
    expected_nodes: int | None
    names: list[str] = field(default_factory=list)  # as printed, so with repeats

    @property
    def whole(self) -> bool:
        return len(self.names) >= (self.expected_nodes or 0)


def recognises(text: str) -> bool:
    return any(kind in ("graph", "node", "row") for kind, _ in _matches(text))


def read_printout(text: str, name: str) -> Printout:
    """Read the last printout of each graph, whose figures cover the whole run."""
    text, reader = clean_text(text), _Reader()
    read, position = set(), 0
    for kind, found in sorted(_matches(text), key=lambda each: each[1].start()):
        reader.line += text.count("\n", position, found.start())
        position = found.start()
        read.add(position)
        with located(f"{name}:{reader.line}"):
            getattr(reader, kind)(*found.groups())
    printout = reader.printout
    if garbled := [found.start() for found in _NODE_LIKE.finditer(text) if found.start() not in read]:
        line = text.count("\n", 0, garbled[0]) + 1
        more = f", and so are {len(garbled) - 1} more" if len(garbled) > 1 else ""
        printout.notes.append(f"{name}:{line}: this NODE line is garbled and left out{more}.")
    printout.graphs = _latest([block for block in reader.blocks if block.names], name, printout.notes)
    if reader.blocks and not printout.graphs:
        fix = "Copy the printout with its NODE lines, each one whole"
        raise InputError("no NODE line of the graph can be read", fix, f"{name}:{reader.blocks[0].line}")
    return printout


def _matches(text: str) -> Iterator[tuple[str, re.Match[str]]]:
    for patterns in (_CONSOLE, _DATASHEET if "min/max (usecs)" in text else {}):
        for kind, pattern in patterns.items():
            yield from ((kind, found) for found in pattern.finditer(text))


class _Reader:
    """One method for each kind of line."""

    def __init__(self) -> None:
        self.printout, self.line = Printout(), 1
        self.blocks: list[_Block] = []
        self.memory_at = 0, -1  # the node and the parameter of the last NODE_MEM line
        self.has_total = False

    def graph(self, name: str, nodes: str | None) -> None:
        self.blocks.append(_Block(Graph(name.strip() or "main"), self.line, int(nodes) if nodes else None))
        self.memory_at = 0, -1

    def table(self, nodes: str) -> None:
        self.graph("main", nodes)

    def row(self, name: str, target: str, *figures: str) -> None:
        self.node(target, name, *figures)

    def node(self, target: str, name: str, *figures: str | None) -> None:
        *times_us, executions = (int(figure or 0) for figure in figures)
        mean_ns, min_ns, max_ns = (1000 * time_us for time_us in times_us)
        limits.check(mean_ns, limits.MAX_TIME_NS, "the node's time in nanoseconds", "Check the line")
        if not self.blocks or self._is_finished(self.blocks[-1], name.strip(), target):
            self.graph("main", None)
        block = self.blocks[-1]
        block.names.append(name.strip())
        limits.check(len(block.names), limits.MAX_NODES, "the number of nodes", "Import a smaller graph")
        nodes = block.graph.nodes
        nodes[unique_name(name, nodes)] = Node(target, printed=Times(mean_ns, min_ns, max_ns, executions))

    @staticmethod
    def _is_finished(block: _Block, name: str, target: str) -> bool:
        if block.expected_nodes is not None:
            return block.whole
        return len(block.names) > 1 and (name, target) == (
            block.names[0],
            next(iter(block.graph.nodes.values())).target,
        )

    def memory(
        self, name: str, index: str, direction: str, size: str, buffers: str, part: str | None
    ) -> None:
        if not self.blocks:
            return
        block, (position, last_index) = self.blocks[-1], self.memory_at
        owners = [at for at, each in enumerate(block.names) if each == name.strip() and at >= position]
        # With a repeated name, a parameter index that does not rise means the next node of that name.
        if owners[1:] and owners[0] == position and int(index) + bool(part) <= last_index:
            del owners[0]
        if not owners:
            return
        self.memory_at = owners[0], int(index)
        known = list(block.graph.nodes.values())[owners[0]].memory
        before = known.get(int(index)) or Memory(False, 0, None, 1)
        size_bytes = int(size) + (before.size_bytes if part == "level" else 0)
        items = (before.items or 0) + 1 if part == "item" else None
        known[int(index)] = Memory(direction == "VX_INPUT", size_bytes, items, max(int(buffers), 1))

    def _times_loop(self, point: str | None) -> bool:
        """Whether a timing point measures the host's loop. An unnamed point counts only until one is called TOTAL."""
        self.has_total = self.has_total or bool(point)
        return bool(point) or not self.has_total

    def loop(self, point: str | None, mean_us: str, *_: str) -> None:
        if not self._times_loop(point):
            return
        self.printout.loop_ns = 1000 * int(mean_us) if 0 < 1000 * int(mean_us) <= limits.MAX_TIME_NS else None

    def fps(self, point: str | None, whole: str, hundredths: str) -> None:
        if not self._times_loop(point):
            return
        rate_hz, loop_ns = int(whole) + int(hundredths) / 100, self.printout.loop_ns
        # The rate is the loop's time again, with fewer digits.
        if 0 < rate_hz < 1e6 and not (loop_ns and abs(1e9 / loop_ns - rate_hz) < 0.02):
            self.printout.loop_ns = round(1e9 / rate_hz)

    def load(self, engine: str, whole: str, hundredths: str) -> None:
        if engine != "TOTAL":
            self.printout.loads[engine] = (int(whole) + int(hundredths) / 100) / 100

    def ddr(self, side: str, rate_mb_s: str) -> None:
        self.printout.ddr_mb_s[side.lower()] = int(rate_mb_s)


def _latest(blocks: list[_Block], name: str, notes: list[str]) -> list[Graph]:
    """Choose one printout of each graph: the last complete one, or else the longest."""
    whole = {block.graph.name for block in blocks if block.whole}
    printouts: dict[tuple[object, ...], list[_Block]] = {}
    for block in blocks:
        if block.whole or block.graph.name not in whole:
            names = block.names if block.whole else []
            printouts.setdefault((block.graph.name, *names), []).append(block)
        else:
            notes.append(f"{name}:{block.line}: this printout is cut short, so a whole one is used.")
    graphs = []
    for repeats in printouts.values():
        block = max(reversed(repeats), key=lambda each: len(each.names))
        graphs.append(block.graph)
        if repeats[1:]:
            block.graph.notes.append(
                f"The log has {len(repeats)} printouts of the graph. The one at {name}:{block.line} is used."
            )
        if not block.whole:
            block.graph.notes.append(
                f"{name}:{block.line}: the printout has only {len(block.names)} of the {block.expected_nodes} nodes."
            )
    return graphs
