"""A graph that GStreamer wrote into GST_DEBUG_DUMP_DOT_DIR. It has one statement a line."""

from __future__ import annotations

import re
from collections.abc import Callable, Iterator
from dataclasses import dataclass, field
from typing import NamedTuple

from socsim.data import limits
from socsim.errors import located
from socsim.runtimes.gstreamer.launch.description import End, Position, Text

MAX_DUMP_BYTES = 16_000_000
_MAX_DEPTH = limits.MAX_NESTING + 2  # the bins, an element, and its group of pads

_ELEMENT = re.compile(r"subgraph cluster_(\w+_(?:0x)?[0-9a-fA-F]{6,}) \{")
_LABEL = re.compile(r'label="(.+)";')
_PAD = re.compile(r'(\w+) \[color=.*label="([^\\"]+)')
_EDGE = re.compile(r"(\w+) -> (\w+)(.*)")
_CAPS = re.compile(r'label="((?:\\.|[^"\\])*+)"')


@dataclass
class Box:
    """An element or a bin."""

    position: Position
    parent: Box | None
    type_name: str = ""
    name: str = ""
    properties: dict[str, str] = field(default_factory=dict)  # those that differ from their class's default
    is_bin: bool = False


class Wire(NamedTuple):
    source: End
    sink: End
    caps: dict[str, str]  # with the key `media`; empty if they were not negotiated yet


def recognises(text: str) -> bool:
    return bool(re.search(r"^[ \t]*+digraph pipeline \{", text, re.MULTILINE))


class Dump:
    def __init__(self, text: Text) -> None:
        self.name = ""  # of the pipeline
        self.boxes: list[Box] = []
        self.pads: dict[str, tuple[Box, str]] = {}
        self.edges: dict[str, tuple[str, dict[str, str]]] = {}
        self.open: list[Box | None] = []  # None is a group of pads
        with located(text.name):
            fix = "Dump a smaller pipeline"
            limits.check(len(text.content), MAX_DUMP_BYTES, "the graph dump's length", fix)
        offset = 0
        for line in text.content.splitlines(keepends=True):
            self._read(line.strip(), text.at(offset))
            if len(self.boxes) > limits.MAX_NODES:
                raise text.at(offset).error(f"the graph has over {limits.MAX_NODES:,} elements", fix)
            if len(self.open) > _MAX_DEPTH:
                raise text.at(offset).error(f"bins are nested over {limits.MAX_NESTING} deep", fix)
            offset += len(line)
        if self.open or not text.content.rstrip().endswith("}") or not self.boxes:
            raise text.at(offset).error("the graph is empty or cut short", "Dump it again")

    def flattened(self, stays_whole: Callable[[Box], bool]) -> tuple[dict[str, Box], list[Wire]]:
        """The elements and their links, with bins opened. Each gets a name that a launch line can refer to."""
        names: dict[int, str] = {}
        elements: dict[str, Box] = {}
        for box in reversed(self.boxes):  # GStreamer lists the newest first
            if (not box.is_bin or stays_whole(box)) and not any(map(stays_whole, _parents(box))):
                name = plain_name(box.name)
                while name in elements:
                    name = f"{plain_name(box.parent.name) if box.parent else 'pipeline'}-{name}"
                names[id(box)], elements[name] = name, box
        ends = {key: End(names[id(box)], pad) for key, (box, pad) in self.pads.items() if id(box) in names}
        wires = []
        for start, source in ends.items():
            if start in self.edges and not source.pad.startswith("proxypad"):
                end, caps = self.edges[start]
                for _ in self.edges:  # through ghost pads, and not for ever
                    if end in ends or end not in self.edges:
                        break
                    end = self.edges[end][0]
                if end in ends and ends[end].element != source.element:
                    wires.append(Wire(source, ends[end], caps))
        return elements, wires

    def _read(self, line: str, position: Position) -> None:
        box = next((each for each in reversed(self.open) if each), None)
        if _ELEMENT.fullmatch(line):
            self.boxes.append(Box(position, box))
            self.open.append(self.boxes[-1])
            if box:
                box.is_bin = True
        elif line.startswith("subgraph "):
            self.open.append(None)
        elif line == "}" and self.open:
            self.open.pop()
        elif not (self.boxes or self.name) and (found := _LABEL.fullmatch(line)):
            self.name = " ".join(found[1].split("\\n")[:2])
        elif box and not box.name and (found := _LABEL.fullmatch(line)):
            parts = [*found[1].split("\\n"), "unnamed"]
            box.type_name, box.name = parts[:2]
            pairs = (each.partition("=") for each in parts[3:])
            box.properties = {key: value.replace("\\", "").strip('"') for key, _, value in pairs if value}
        elif (found := _EDGE.match(line)) and "invis" not in found[3]:
            self.edges[found[1]] = found[2], _caps(found[3])
        elif box and (found := _PAD.match(line)):
            self.pads[found[1]] = box, found[2]


def plain_name(name: str) -> str:
    return re.sub(r"[^\w-]|^-", "_", name, flags=re.ASCII)


def _parents(box: Box) -> Iterator[Box]:
    while box.parent:
        box = box.parent
        yield box


def _caps(attributes: str) -> dict[str, str]:
    """Until they are fixed, a label has several media types or a choice of values."""
    label = _CAPS.search(attributes)
    lines = [line.strip() for line in label[1].split("\\l")[:-1]] if label else []
    if not lines or "/" not in lines[0] or any(": " not in line for line in lines[1:]):
        return {}
    fields = dict(line.split(": ", 1) for line in lines[1:])
    if any(value.startswith(("[", "{")) for value in fields.values()):
        return {}
    return {"media": lines[0], **fields}
