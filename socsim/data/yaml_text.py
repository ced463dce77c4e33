"""Parse YAML or JSON text into a tree of values and their lines. Tags are refused, so no code is ever run.

The tree is built from the parser's events, as the library's own trees do not say where an alias stands.
"""

from __future__ import annotations

import re
from collections.abc import Iterator
from dataclasses import dataclass, field
from typing import Any

from ruamel.yaml import YAML, events
from ruamel.yaml.error import YAMLError

from socsim.data import limits
from socsim.data.validation import KeyPath
from socsim.errors import InputError

VARIABLE = re.compile(r"\$\{(\w+)\}")

_SLOW_PARSER_CHARACTERS = 100_000
_INTEGER = re.compile(r"[-+]?(?:[0-9]{1,30}|0x[0-9a-fA-F]{1,16})")
_FLOAT = re.compile(r"[-+]?(?:[0-9]{1,30}\.?[0-9]{0,30}|\.[0-9]{1,30})(?:[eE][-+]?[0-9]{1,2})?")
_WORDS = {"true": True, "false": False, "null": None, "~": None, "": None}
OLD_BOOLEANS = {"on", "off", "yes", "no", "true", "false"}
# What word processors and web pages put in place of plain characters.
_TYPOGRAPHY = {0xA0: " ", 0x202F: " ", 0x200B: None, 0xFEFF: None, 0x1A: None}
_FENCE = re.compile(r"^```\w*[ \t]*$", re.M)  # as copied from a web page
_JSON_COMMENT = re.compile(r"^[ \t]*//.*$", re.M)
_CURLY_QUOTED = re.compile(
    r"(?<=[\s\[{,])[\u201c\u2018]([^\"'\u201c\u201d\u2018\u2019\n]*)[\u201d\u2019](?=\s*(?:[,:\]}#]|$))", re.M
)


@dataclass(slots=True)
class Node:
    """A value as it is written. Values from an alias or a merge are in `value`, but not in `children`."""

    value: Any
    opening: Any  # the parser's first and last events for it; their marks give lines and columns
    closing: Any
    key: Any = None  # the event of its key, if it is in a mapping
    children: dict[str | int, Node] = field(default_factory=dict)

    @property
    def line(self) -> int:
        return (self.key or self.opening).start_mark.line + 1

    def lines(self, path: KeyPath = ()) -> Iterator[tuple[KeyPath, int]]:
        yield path, self.line
        for key, child in self.children.items():
            yield from child.lines((*path, key))


def parse_yaml(text: str, name: str, keys_may_repeat: bool = False) -> tuple[Any, dict[KeyPath, int]]:
    """Return the values in `text`, and the line of each key path. `name` is used in messages."""
    root = parse_tree(text, name, keys_may_repeat)
    return (root.value, dict(root.lines())) if root else (None, {})


def parse_tree(text: str, name: str, keys_may_repeat: bool = False) -> Node | None:
    try:
        try:
            return _Reader(name, keys_may_repeat).read(text, pure=False)
        except YAMLError:
            if len(text) > _SLOW_PARSER_CHARACTERS:
                raise
            # The C parser is five times as fast, but refuses some valid YAML, such as [rtsp://host/x].
            return _Reader(name, keys_may_repeat).read(text, pure=True)
    except YAMLError as error:
        mark = getattr(error, "problem_mark", None)
        line = mark.line + 1 if mark else text.count("\n", 0, getattr(error, "position", 0)) + 1
        problem = getattr(error, "problem", None) or getattr(error, "reason", "it cannot be read")
        if re.match(r" *\t", [*text.split("\n"), ""][min(line - 1, text.count("\n") + 1)]):
            raise InputError("a tab is used to indent", "Indent with spaces", f"{name}:{line}") from None
        fix = "Check the indentation, brackets and quotes"
        if (opened := getattr(error, "context_mark", None)) and opened.line + 1 != line:
            fix += f", from line {opened.line + 1} on"
        raise InputError(f"this is not valid YAML or JSON: {problem}", fix, f"{name}:{line}") from None
    # The scanner raises these for bad directives and escapes.
    except (AssertionError, ValueError, OverflowError):
        raise InputError("this is not valid YAML or JSON", "Check its directives and escapes", name) from None


def _tidy(text: str) -> str:
    """Undo what editors and web pages do to text.

    Every value keeps its line. It keeps its column too, unless an invisible character came before it.
    """
    text = _CURLY_QUOTED.sub(r'"\1"', text.translate(_TYPOGRAPHY))
    # Hide the braces of `${name}`, which YAML would take for a mapping inside `{...}`.
    text = VARIABLE.sub("$\ue000\\1\ue001", _FENCE.sub("", text))
    if (bare := _JSON_COMMENT.sub("", text)).lstrip().startswith("{"):
        return bare.replace("\t", " ")  # in JSON, indentation means nothing
    return "\n".join(_without_inner_tabs(line.rstrip()) for line in text.split("\n"))


def _text_of(event: Any) -> str:
    text = event.value.replace("\ue000", "{").replace("\ue001", "}")
    # JSON escapes a character such as an emoji as a surrogate pair, and the YAML parser does not join those.
    return text if text.isascii() else text.encode("utf-16", "surrogatepass").decode("utf-16", "replace")


def _without_inner_tabs(line: str) -> str:
    """Replace tabs by spaces, except in the indentation, where a tab is ambiguous."""
    words = line.lstrip()
    return words if words.startswith("#") else line[: len(line) - len(words)] + words.replace("\t", " ")


class _Reader:
    def __init__(self, name: str, keys_may_repeat: bool) -> None:
        self.name = name
        self.keys_may_repeat = keys_may_repeat  # in other programs' files; the last one counts
        self.anchors: dict[str, tuple[Any, int]] = {}  # the value, and how many values it holds
        self.count = 0

    def read(self, text: str, pure: bool) -> Node | None:
        self.events = iter(YAML(typ="safe", pure=pure).parse(_tidy(text)))
        root = None
        for event in self.events:
            if isinstance(event, events.NodeEvent) and (node := self.node(event, 0)).value is not None:
                if root:
                    raise self.error(event, "the file holds a second document", "Keep one in a file")
                root = node
        return root

    def error(self, event: Any, cause: str, fix: str) -> InputError:
        return InputError(cause, fix, f"{self.name}:{event.start_mark.line + 1}")

    def count_values(self, count: int, event: Any) -> None:
        self.count += count
        if self.count > limits.MAX_VALUES:
            cause = f"the file is over the limit of {limits.MAX_VALUES:,} values, counting what its aliases expand to"
            raise self.error(event, cause, "Use fewer")

    def node(self, event: Any, depth: int) -> Node:
        before, node = self.count, Node(None, event, event)
        if depth > limits.MAX_NESTING:
            raise self.error(
                event, f"nesting is over the limit of {limits.MAX_NESTING} levels", "Flatten the file"
            )
        if isinstance(event, events.AliasEvent):
            if event.anchor not in self.anchors:
                raise self.error(
                    event, f"the alias *{event.anchor} has no finished anchor above it", "Define it first"
                )
            node.value, count = self.anchors[event.anchor]
            self.count_values(count, event)
            return node
        if event.tag:
            raise self.error(
                event, f"the tag {event.tag} is not allowed", "Remove it: these files hold plain data"
            )
        self.count_values(1, event)
        if isinstance(event, events.ScalarEvent):
            node.value = _text_of(event) if event.style else scalar(_text_of(event))
        elif isinstance(event, events.SequenceStartEvent):
            while not isinstance(item := next(self.events), events.SequenceEndEvent):
                node.children[len(node.children)] = self.node(item, depth + 1)
            node.value, node.closing = [child.value for child in node.children.values()], item
        else:
            self.fill_mapping(node, depth)
        if event.anchor:
            self.anchors[event.anchor] = node.value, self.count - before
        return node

    def fill_mapping(self, node: Node, depth: int) -> None:
        merged: dict[str, Any] = {}
        own: dict[str, Any] = {}
        while not isinstance(event := next(self.events), events.MappingEndEvent):
            if not isinstance(event, events.ScalarEvent):
                raise self.error(event, "a key must be a plain name", "Check for a stray bracket or brace")
            key = _text_of(event)
            if key in own and not self.keys_may_repeat:
                first = node.children[key].line
                raise self.error(
                    event, f"the key '{key}' is given twice, first on line {first}", "Remove or rename one"
                )
            if not event.style and key.lower() in OLD_BOOLEANS:
                cause = f"the name {key} is ambiguous: many YAML tools read it as a boolean, true or false"
                raise self.error(event, cause, f'Put it in quotes, "{key}", or choose another name')
            child = node.children[key] = self.node(next(self.events), depth + 1)
            child.key, value = event, child.value
            if value is None and not event.style and re.fullmatch(r"[a-z_]+:[^/].*", key):
                raise self.error(
                    event, f"'{key}' has no space after its colon", f"Write {key.replace(':', ': ', 1)}"
                )
            if value is None and key[:1].isdigit() and own and str(last := [*own.values()][-1]).isdigit():
                raise self.error(
                    event,
                    f"'{last},{key}' has a decimal comma or a thousands separator",
                    "Use a decimal point and no separator",
                )
            if key != "<<":
                own[key] = value
                continue
            for part in value if isinstance(value, list) else [value]:
                if not isinstance(part, dict):
                    raise self.error(event, "'<<' merges only mappings", "Point it at one, as in <<: *base")
                merged = part | merged
        node.value, node.closing = merged | own, event


def scalar(text: str) -> Any:
    """Return the value of an unquoted word: a boolean, None, a number or the text itself."""
    if text.lower() in _WORDS:
        return _WORDS[text.lower()]
    if _INTEGER.fullmatch(text):
        return int(text, 16 if "x" in text else 10)
    return float(text) if _FLOAT.fullmatch(text) else text


def parse_value(text: str, name: str) -> Any:
    """Parse a value from the command line: a word, a number, or a YAML list or mapping."""
    return parse_yaml(text, name)[0] if text.lstrip().startswith(tuple("[{'\"")) else scalar(text.strip())
