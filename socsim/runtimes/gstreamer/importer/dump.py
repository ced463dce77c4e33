"""Parse a graph that GStreamer wrote into GST_DEBUG_DUMP_DOT_DIR. It has one statement on each line."""

from __future__ import annotations

import re
from collections.abc import Callable, Iterator
from dataclasses import dataclass, field
from typing import NamedTuple

from socsim.data import limits
from socsim.runtimes.gstreamer.launch.description import End, Position, Text

# A bin that counts as one element may hold many, so these are far above the limits of a launch line.
MAX_DUMPED_ELEMENTS = 100_000
MAX_DUMP_DEPTH = 1_000

_ELEMENT = re.compile(r"subgraph cluster_(\w+_(?:0x)?[0-9a-fA-F]{6,}) \{")
_LABEL = re.compile(r'label="(.+)";')
_PAD = re.compile(r'(\w+) \[color=.*label="([^\\"]+)')
_EDGE = re.compile(r"(\w+) -> (\w+)(.*)")
_CAPS = re.compile(r'label="((?:\\.|[^"\\])*+)"')


@dataclass
class DumpedElement:
    """An element or a bin."""

    position: Position
    parent: DumpedElement | None
    type_name: str = ""
    name: str = ""
    properties: dict[str, str] = field(default_factory=dict)  # those that differ from their class's default
    is_bin: bool = False


class DumpedLink(NamedTuple):
    source: End
    sink: End
    caps: dict[str, str]  # with the key `media`; empty if they were not negotiated yet


def recognises(text: str) -> bool:
    return bool(re.search(r"^[ \t]*+digraph pipeline \{", text, re.MULTILINE))


class Dump:
    def __init__(self, text: Text) -> None:
        self.name = ""  # of the pipeline
        self.elements_and_bins: list[DumpedElement] = []
        self.pads: dict[str, tuple[DumpedElement, str]] = {}
        self.edges: dict[str, tuple[str, dict[str, str]]] = {}
        self.open: list[DumpedElement | None] = []  # None is a group of pads
        offset, fix = 0, "Dump a smaller pipeline"
        for line in text.content.splitlines(keepends=True):
            self._read(line.strip(), text.at(offset))
            if len(self.elements_and_bins) > MAX_DUMPED_ELEMENTS:
                raise text.at(offset).error(f"the graph has over {MAX_DUMPED_ELEMENTS:,} elements", fix)
            if len(self.open) > MAX_DUMP_DEPTH:
                raise text.at(offset).error(f"bins are nested over {MAX_DUMP_DEPTH:,} deep", fix)
            offset += len(line)
        if self.open or not text.content.rstrip().endswith("}") or not self.elements_and_bins:
            raise text.at(offset).error("the graph is empty or cut short", "Dump it again")

    def flattened(
        self, is_opaque: Callable[[DumpedElement], bool]
    ) -> tuple[dict[str, DumpedElement], list[DumpedLink]]:
        """Return the elements and their links, with each bin replaced by its contents unless it `is_opaque`.

        Each element gets a name that a launch line can refer to.
        """
        names: dict[int, str] = {}
        elements: dict[str, DumpedElement] = {}
        for element in reversed(self.elements_and_bins):  # GStreamer lists the newest first
            if (not element.is_bin or is_opaque(element)) and not any(map(is_opaque, _parents(element))):
                name = plain_name(element.name)
                while name in elements:
                    name = f"{plain_name(element.parent.name) if element.parent else 'pipeline'}-{name}"
                names[id(element)], elements[name] = name, element
                if len(elements) > limits.MAX_NODES:
                    raise element.position.error(
                        f"the pipeline has over {limits.MAX_NODES:,} elements", "Use fewer"
                    )
        ends = {
            key: End(names[id(element)], pad)
            for key, (element, pad) in self.pads.items()
            if id(element) in names
        }
        links = []
        for start, source in ends.items():
            if start in self.edges and not source.pad.startswith("proxypad"):
                end, caps = self.edges[start]
                for _ in self.edges:  # follow ghost pads; the bound ends a cycle
                    if end in ends or end not in self.edges:
                        break
                    end = self.edges[end][0]
                if end in ends and ends[end].element != source.element:
                    links.append(DumpedLink(source, ends[end], caps))
        return elements, links

    def _read(self, line: str, position: Position) -> None:
        element = next((each for each in reversed(self.open) if each), None)
        if _ELEMENT.fullmatch(line):
            self.elements_and_bins.append(DumpedElement(position, element))
            self.open.append(self.elements_and_bins[-1])
            if element:
                element.is_bin = True
        elif line.startswith("subgraph "):
            self.open.append(None)
        elif line == "}" and self.open:
            self.open.pop()
        elif not (self.elements_and_bins or self.name) and (found := _LABEL.fullmatch(line)):
            self.name = " ".join(found[1].split("\\n")[:2])
        elif element and not element.name and (found := _LABEL.fullmatch(line)):
            parts = [*found[1].split("\\n"), "unnamed"]
            element.type_name, element.name = parts[:2]
            pairs = (each.partition("=") for each in parts[3:])
            element.properties = {key: value.replace("\\", "").strip('"') for key, _, value in pairs if value}
        elif (found := _EDGE.match(line)) and "invis" not in found[3]:
            self.edges[found[1]] = found[2], _caps(found[3])
        elif element and (found := _PAD.match(line)):
            self.pads[found[1]] = element, found[2]


def plain_name(name: str) -> str:
    return re.sub(r"[^\w-]|^-", "_", name, flags=re.ASCII)


def _parents(element: DumpedElement) -> Iterator[DumpedElement]:
    while element.parent:
        element = element.parent
        yield element


def _caps(attributes: str) -> dict[str, str]:
    """Parse a link's caps. Before negotiation they have several media types or ranges, and the result is empty."""
    label = _CAPS.search(attributes)
    lines = [line.strip() for line in label[1].split("\\l")[:-1]] if label else []
    if not lines or "/" not in lines[0] or any(": " not in line for line in lines[1:]):
        return {}
    fields = dict(line.split(": ", 1) for line in lines[1:])
    if any(value.startswith(("[", "{")) for value in fields.values()):
        return {}
    return {"media": lines[0], **fields}
