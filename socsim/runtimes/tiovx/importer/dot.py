"""Parse one file from tivxExportGraphToDot.

TIOVX writes names without quotes, so a name with a space or a hyphen is not valid DOT, and a general parser
refuses it. TIOVX also writes one statement on each line, and this parser relies on that.
"""

from __future__ import annotations

import re
from dataclasses import dataclass, field
from typing import Literal, NamedTuple

from socsim.errors import InputError

_MAX_LINE_LENGTH = 2_000  # TIOVX cuts its own at 1,024
_OPENING = re.compile(r"^[ \t]{0,40}digraph\b([^\n]{0,300})\{[ \t]{0,40}$", re.M)
_ATTRIBUTES = re.compile(r"\[(?= ?(?:label|shape|style|dir) ?=)")
_LABEL = re.compile(r'label ?= ?"(.*)"')
_COLOUR = re.compile(r"color ?= ?(\w+)")
_LEGEND = re.compile(r'bgcolor="(\w+)">([\w-]{1,64})<')
_FIGURE = re.compile(r"(bufs|pipe|desc|size|in_nodes) ([0-9]{1,12})")
_SLOT = re.compile(r"label ?= ?(?:0|-([0-9]{1,2})),")
_TIOVX_MARKS = re.compile(
    r"/\* List of (?:Nodes \*/|nodes \( Pipeline)|\|bufs [0-9]+\|pipe |shape=box, color=\w+, style=f"
)

# By the number in the file's name: 1, 2, 3 and 4.
Kind = Literal["objects", "instances", "pools", "first instance"]


class Vertex(NamedTuple):
    name: str
    colour: str
    is_box: bool
    figures: dict[str, int]  # bufs, pipe, desc, size
    parent: str | None  # the name of its pyramid or object array
    virtual: bool


class Edge(NamedTuple):
    tail: str
    head: str
    dashed: bool
    replicated: bool
    both_ways: bool
    age: int | None  # for an edge between a delay's slots: the age of the head


@dataclass
class DotFile:
    place: str
    prefix: str
    vertices: dict[str, Vertex] = field(default_factory=dict)
    boxes: list[tuple[str, Vertex]] = field(default_factory=list)  # in order, as their names may repeat
    edges: list[Edge] = field(default_factory=list)
    legend: list[tuple[str, str]] = field(default_factory=list)  # colour and target; a PC writes none

    @property
    def kind(self) -> Kind:
        if self.boxes:
            return "objects"
        if any(key.startswith("ln_") for key in self.vertices):
            return "instances"
        return "first instance" if any(key.startswith("n_") for key in self.vertices) else "pools"


def recognises(text: str) -> bool:
    """Whether this is a DOT export of TIOVX. An empty graph counts: that is the third file of a graph without pools."""
    opening = _OPENING.search(text)
    return bool(opening and (_TIOVX_MARKS.search(text) or text[opening.end() :].strip() == "}"))


def read_dot(text: str, name: str) -> list[DotFile]:
    """Read every `digraph` in the text, because several files may have been pasted into one."""
    before, *parts = _OPENING.split(text)
    files, line = [], before.count("\n") + 1
    for prefix, body in zip(parts[::2], parts[1::2], strict=True):
        files.append(_read_graph(body, DotFile(f"{name}:{line}", prefix.strip().strip('"'))))
        line += body.count("\n")
    return files


def _read_graph(body: str, file: DotFile) -> DotFile:
    arrows: list[tuple[str, str]] = []
    for line in body.split("\n"):
        if len(line) > _MAX_LINE_LENGTH:
            continue
        line = " ".join(line.split()).removesuffix(";")
        if line == "}":
            break
        subject, *attributes = _ATTRIBUTES.split(line, maxsplit=1)
        subject, rest = subject.strip(), "".join(attributes)
        if legend := _LEGEND.search(line):
            file.legend.append((legend[1], legend[2]))
        elif "shape" in rest and (label := _LABEL.search(rest)):
            vertex = file.vertices[subject] = _vertex(label[1], rest.replace(label[0], ""))
            if vertex.is_box:
                file.boxes.append((subject, vertex))
        elif " -> " in subject:
            arrows.append((subject, rest))
    else:
        raise InputError("the graph is cut short: it has no closing brace", "Copy the file again", file.place)
    file.edges = [_edge(subject, rest, file) for subject, rest in arrows]
    return file


def _vertex(label: str, attributes: str) -> Vertex:
    colour = found[1] if (found := _COLOUR.search(attributes)) else ""
    if "box" in attributes:
        return Vertex(label, colour, True, {}, None, False)
    fields = [each.strip() for each in label.removeprefix("{").removesuffix("}").split("|")]
    figures, parent, virtual = {}, None, False
    while fields[1:]:  # from the end, as a name may hold a bar
        if figure := _FIGURE.fullmatch(fields[-1]):
            figures[figure[1]] = int(figure[2])
        elif fields[-1].startswith("[in] "):
            parent = fields[-1].removeprefix("[in] ")
        elif fields[-1] == "virtual":
            virtual = True
        elif fields[-1] != "delay_slot_auto_age":
            break
        fields.pop()
    return Vertex("|".join(fields), colour, False, figures, parent, virtual)


def _edge(subject: str, attributes: str, file: DotFile) -> Edge:
    """Parse an edge. A name may contain an arrow too, so split at the arrow that gives known vertices."""
    splits = [(subject[: at.start()], subject[at.end() :]) for at in re.finditer(" -> ", subject)]
    tail, head = max(splits, key=lambda ends: sum(end in file.vertices for end in ends))
    slot = _SLOT.search(attributes)
    age = int(slot[1] or 0) if slot else None
    return Edge(tail, head, "dashed" in attributes, "replicated" in attributes, "both" in attributes, age)
