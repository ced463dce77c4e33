"""The grammar of a launch line, by recursive descent.

line     = chain*
chain    = (element | bin | reference | URI) pads (link pads (element | bin) pads)* [link (reference | URI)]
element  = NAME (KEY=VALUE)*
bin      = [NAME.] "(" (KEY=VALUE)* chain+ ")"
"""

from __future__ import annotations

import re
from collections import Counter
from collections.abc import Mapping
from typing import NamedTuple

from socsim.data import limits
from socsim.errors import located, suggest
from socsim.runtimes.gstreamer.launch.description import (
    Assignment,
    Description,
    End,
    Link,
    ParsedElement,
    Position,
    Text,
    default_name,
)
from socsim.runtimes.gstreamer.launch.shell import Word, launch_words
from socsim.runtimes.gstreamer.launch.tokens import Token, tokens, unescaped

# The element that a URI stands for as a source and as a sink, and the property that takes the URI.
_SCHEMES = {
    "file": ("filesrc", "filesink", "location"),
    "rtsp": ("rtspsrc", "rtspclientsink", "location"),
    "udp": ("udpsrc", "udpsink", "uri"),
    "http": ("souphttpsrc", "souphttpclientsink", "location"),
    "https": ("souphttpsrc", "souphttpclientsink", "location"),
    "v4l2": ("v4l2src", "v4l2sink", "device"),
}


class _Side(NamedTuple):
    """One side of a link. A reference may come before its element, so references are resolved at the end."""

    element: ParsedElement | Token
    pads: tuple[str, ...] = ()


def parse_launch(text: Text, variables: Mapping[str, object] | None = None) -> Description:
    return parse_words(text, launch_words(text, variables or {}))


def parse_words(text: Text, words: list[Word]) -> Description:
    return _Parser(text, words).description()


class _Parser:
    def __init__(self, text: Text, words: list[Word]) -> None:
        self.tokens = tokens(text, words)
        self.next = next(self.tokens)
        self.elements: dict[str, ParsedElement] = {}
        self.links: list[tuple[_Side, Token, _Side]] = []
        self.counts: Counter[str] = Counter()
        self.bins: list[str] = []  # the bins that are still open
        self.bin_names: set[str] = set()
        self.taken_names: set[tuple[str, str]] = set()  # the bin and the name of each element

    def description(self) -> Description:
        self._chains()
        if self.next.kind != "end":
            raise self.next.position.error("this ')' closes no bin", "Remove it, or open the bin with '('")
        if not self.elements:
            raise self.next.position.error("the pipeline has no elements", "Try 'videotestsrc ! fakesink'")
        links = [link for written in self.links for link in self._resolved(*written)]
        return Description(self.elements, links)

    def _take(self) -> Token:
        taken, self.next = self.next, next(self.tokens, self.next)
        return taken

    def _chains(self) -> list[tuple[_Side | None, _Side | None]]:
        chains = []
        while self.next.kind != "end" and self.next.text != ")":
            chains.append(self._chain())
        return chains

    def _chain(self) -> tuple[_Side | None, _Side | None]:
        """Parse a chain. Return its first and last elements, or None where it has a reference or a URI instead."""
        first: _Side | None = None
        last: _Side | None
        if self.next.kind == "reference":
            last = self._reference()
        elif self.next.kind == "uri":
            last = _Side(self._uri(is_sink=False))
        else:
            first, last = self._element_or_bin()
        while self.next.kind == "link":
            link, pads = self._take(), self._pads()
            sink: _Side | None
            if self.next.kind in ("reference", "uri") and not pads:
                sink = self._reference() if self.next.kind == "reference" else _Side(self._uri(is_sink=True))
                self._link(last, link, sink)
                return first, None
            sink, after = self._element_or_bin()
            self._link(last, link, sink and sink._replace(pads=pads))
            last = after
        if last and (last.pads or isinstance(last.element, Token)):
            raise last.element.position.error("this reference is linked to nothing", "Add a '!' after it")
        return first, last

    def _link(self, source: _Side | None, link: Token, sink: _Side | None) -> None:
        if not (source and sink):
            raise link.position.error(
                "the bin has no element at this end", "Link to one of its elements by name"
            )
        self.links.append((source, link, sink))

    def _element_or_bin(self) -> tuple[_Side | None, _Side | None]:
        token = self._take()
        first: _Side | None
        last: _Side | None
        if token.kind == "name":
            first = last = _Side(
                self._add(ParsedElement(token.text, token.position, "", self._assignments()))
            )
        elif token.kind == "bin":
            first, last = self._bin(token)
        else:
            raise token.position.error(*_unexpected(token))
        pads = self._pads()
        return first, last and last._replace(pads=pads)

    def _bin(self, opening: Token) -> tuple[_Side | None, _Side | None]:
        kind = re.split(r"[\s.]", opening.text)[0]
        if kind not in ("(", "bin", "pipeline"):
            raise opening.position.error(f"'{kind}' is not a kind of bin", "Write 'bin.(' or just '('")
        if len(self.bins) >= limits.MAX_NESTING:
            raise opening.position.error(f"bins are nested over {limits.MAX_NESTING} deep", "Use fewer bins")
        given = self._assignments().get("name")
        self.bins.append(given.value if given else self._default_name("bin"))
        self.bin_names.add(self.bins[-1])
        chains = self._chains()
        self.bins.pop()
        if self._take().kind == "end":
            raise opening.position.error("this bin is never closed", "Add a ')', with a space before it")
        if not chains:
            raise opening.position.error("this bin is empty", "Remove it")
        return chains[0][0], chains[-1][1]

    def _assignments(self) -> dict[str, Assignment]:
        found: dict[str, Assignment] = {}
        while self.next.kind == "assignment":
            token = self._take()
            key, _, value = token.text.partition("=")
            if key.strip() != "name" or "name" not in found:  # of two names, the first is used
                found[key.strip()] = Assignment(unescaped(value.lstrip()), token.position)
        return found

    def _pads(self) -> tuple[str, ...]:
        return self._more_pads(self._take().text[1:]) if self.next.kind == "pad" else ()

    def _more_pads(self, first: str) -> tuple[str, ...]:
        pads = [first] if first else []
        while self.next.text == ",":
            comma = self._take()
            if self.next.kind != "name":
                raise comma.position.error(
                    "a pad's name must follow the comma", "Add it, or remove the comma"
                )
            pads.append(self._take().text)
        return tuple(pads)

    def _reference(self) -> _Side:
        token = self._take()
        name, _, pad = token.text.partition(".")
        return _Side(token._replace(text=name), self._more_pads(pad))

    def _uri(self, is_sink: bool) -> ParsedElement:
        token = self._take()
        uri = unescaped(token.text)
        scheme, _, path = uri.partition("://")
        if scheme.lower() not in _SCHEMES:
            raise token.position.error(f"no element is known for '{scheme}://'", "Name the element itself")
        source, sink, key = _SCHEMES[scheme.lower()]
        value = Assignment(path if scheme in ("file", "v4l2") else uri, token.position)
        return self._add(ParsedElement(sink if is_sink else source, token.position, "", {key: value}))

    def _add(self, parsed: ParsedElement) -> ParsedElement:
        if len(self.elements) >= limits.MAX_NODES:
            with located(parsed.position):
                limits.check(len(self.elements) + 1, limits.MAX_NODES, "the number of elements", "Use fewer")
        given = parsed.properties.pop("name", None)
        name = given.value if given else self._default_name(parsed.factory)
        bin_name = self.bins[-1] if self.bins else ""
        if (bin_name, name) in self.taken_names or not name:
            position = given.position if given else parsed.position
            raise position.error(f"the name '{name}' is empty or already taken", "Give each element its own")
        self.taken_names.add((bin_name, name))
        parsed.name, parsed.named = name, bool(given)
        while parsed.name in self.elements:  # two bins may use the same name
            parsed.name, parsed.named = f"{bin_name or 'pipeline'}-{parsed.name}", True
        self.elements[parsed.name] = parsed
        return parsed

    def _default_name(self, factory: str) -> str:
        self.counts[factory] += 1
        return default_name(factory, self.counts[factory] - 1)

    def _resolved(self, source: _Side, token: Token, sink: _Side) -> list[Link]:
        position = token.position
        if source.pads and sink.pads and len(source.pads) != len(sink.pads):
            raise position.error("the two sides name different numbers of pads", "Name as many on each")
        caps = token.text[1:-1].strip()
        all_pads = ":" in (token.text[0], token.text[-1])
        links = []
        for index in range(max(len(source.pads), len(sink.pads), 1)):
            start, end = (End(self._name(side), *side.pads[index : index + 1]) for side in (source, sink))
            if caps:
                between = End(self._filter(caps, position).name)
                links += [Link(start, between, position), Link(between, end, position)]
            else:
                links.append(Link(start, end, position, all_pads))
        return links

    def _filter(self, caps: str, position: Position) -> ParsedElement:
        if caps[0] in "\"'" and caps[-1] == caps[0]:
            caps = caps[1:-1]
        value = Assignment(re.sub(r"\\(\s)", r"\1", caps), position)
        return self._add(ParsedElement("capsfilter", position, "", {"caps": value}, inline=True))

    def _name(self, side: _Side) -> str:
        if isinstance(side.element, ParsedElement):
            return side.element.name
        name, position = side.element.text, side.element.position
        if name in self.elements:
            return name
        if name in self.bin_names:
            raise position.error(f"the bin '{name}' has no pads", "Link to one of its elements by name")
        fix = suggest(name, (each.name for each in self.elements.values() if each.named))
        raise position.error(f"no element is named '{name}'", fix or f"Add name={name} to the one you mean")


def _unexpected(token: Token) -> tuple[str, str]:
    if token.kind == "end":
        return "the line ends after a link", "Add the element that comes next, or remove the '!'"
    if token.kind == "link":
        return "this link has no element before it", "Add one, or remove the '!'"
    if token.kind == "assignment":
        return "this property belongs to no element", "Put it after the name of its element"
    if token.text == "/":
        return "caps must be between two links", "Write them as in 'a ! video/x-raw,width=640 ! b'"
    return f"{token.text!r} is not expected here", "Write an element here, or quote a value that has spaces"
