"""A pipeline description: a launch line's elements and links, before their factories are looked up."""

from __future__ import annotations

from dataclasses import dataclass, field
from typing import NamedTuple

from socsim.errors import InputError

_EXCERPT_CHARS = 32


class Text(NamedTuple):
    """The user's text, and the name of its file or setting."""

    content: str
    name: str

    def at(self, offset: int) -> Position:
        return Position(self, offset)


class Position(NamedTuple):
    text: Text
    offset: int

    def __str__(self) -> str:
        content, offset = self.text.content, self.offset
        if self.offset < 0:  # socsim generated the element, so only the text's name says where it is from
            return self.text.name
        column = offset - content.rfind("\n", 0, offset)
        place = f"column {column}"
        if "\n" in content.rstrip():
            line = content.count("\n", 0, offset) + 1
            place = f"line {line}, {place}"
        if excerpt := content[offset : offset + _EXCERPT_CHARS].strip().partition("\n")[0].strip():
            return f"{self.text.name}, {place}, at {excerpt!r}"
        return f"{self.text.name}, at its end"

    def error(self, cause: str, fix: str) -> InputError:
        return InputError(cause, fix, str(self))


class Assignment(NamedTuple):
    value: str
    position: Position


@dataclass
class ParsedElement:
    """One element of the line. The key of a child's property includes the child's name: `sink_0::xpos`."""

    factory: str
    position: Position
    name: str = ""
    properties: dict[str, Assignment] = field(default_factory=dict)
    named: bool = False  # true if the line gives the name
    inline: bool = False  # true for a capsfilter that is written as caps in a link


class End(NamedTuple):
    """One end of a link."""

    element: str
    pad: str = ""  # empty for any pad that fits


class Link(NamedTuple):
    source: End
    sink: End
    position: Position
    all_pads: bool = False


@dataclass
class Description:
    """A parsed launch line. Bins have no behaviour, so their elements are listed with all the others."""

    elements: dict[str, ParsedElement]
    links: list[Link]


def default_name(factory: str, number: int) -> str:
    """Name an element as GStreamer does. `number` counts the earlier unnamed elements of its factory."""
    return f"{factory}-{number}" if factory[-1].isdigit() else f"{factory}{number}"
