"""The lexer for launch lines. As in GStreamer's own lexer, the longest match wins."""

from __future__ import annotations

import re
from collections.abc import Iterator
from typing import NamedTuple

from socsim.runtimes.gstreamer.launch.description import Position, Text
from socsim.runtimes.gstreamer.launch.shell import Word

_NAME = r"\w[\w%:-]*+"
_BARE = r"(?:\\.|\S)++"
_QUOTED = r""""(?:\\"|[^"])*+"|'(?:\\'|[^'])*+'"""
_KEY = rf"(?:{_NAME}|@preset)\s*+=\s*+"
_PATTERNS = [
    (kind, re.compile(pattern, re.ASCII | re.DOTALL))
    for kind, pattern in (
        ("assignment", f"{_KEY}{_BARE}"),
        ("assignment", f"{_KEY}(?:{_QUOTED})"),
        ("pad", rf"\.{_NAME}"),
        ("reference", rf"{_NAME}\.(?:{_NAME})?"),
        ("bin", rf"{_NAME}\s*+\.\s*+\(|\("),
        ("name", _NAME),
        ("link", r"""[!:]\s*+["']?[A-Za-z0-9-]++/[A-Za-z0-9-](?:\\.|[^!])*[!:]|[!:]"""),
        ("uri", rf"[A-Za-z][A-Za-z0-9+,.-]*+://(?:{_BARE})?"),
        ("other", "."),
    )
]


class Token(NamedTuple):
    kind: str  # a kind from _PATTERNS, or `end`
    text: str
    position: Position


def tokens(text: Text, words: list[Word]) -> Iterator[Token]:
    line, offsets = _joined(words)
    at = 0
    while at < len(line):
        if line[at].isspace():
            at += 1
            continue
        matches = ((kind, found[0]) for kind, pattern in _PATTERNS if (found := pattern.match(line, at)))
        kind, matched = max(matches, key=lambda match: len(match[1]))
        yield Token(kind, matched, text.at(offsets[at]))
        at += len(matched)
    yield Token("end", "", text.at(len(text.content)))


def unescaped(value: str) -> str:
    """Remove the quotes around a property's value, and the backslashes that are outside inner quotes."""
    if len(value) > 1 and value[0] == value[-1] == '"':
        value = value[1:-1]
    return re.sub(r'("(?:\\"|[^"])*+"?)|\\(.?)', lambda found: found[1] or found[2], value, flags=re.DOTALL)


def _joined(words: list[Word]) -> tuple[str, list[int]]:
    """Join the arguments into one line, and escape the spaces inside each with a backslash.

    An argument that has links is a quoted piece of a pipeline, so its spaces are not escaped.
    """
    chars: list[str] = []
    offsets: list[int] = []
    for word in words:
        escapes_spaces = not re.match(r"[^=]*\s!\s", str(word)) and len(words) > 1
        quoted = False
        for before, char, offset in zip([" ", *word.chars], word.chars, word.offsets, strict=False):
            if char == '"' and not (quoted and before == "\\"):
                quoted = not quoted
            if char.isspace() and escapes_spaces and not quoted:
                chars.append("\\")
                offsets.append(offset)
            chars.append(char)
            offsets.append(offset)
        chars.append(" ")
        offsets.append(word.offsets[-1])
    return "".join(chars), offsets
