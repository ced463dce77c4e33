"""Write plain values as YAML text that `yaml_text` reads back unchanged."""

from __future__ import annotations

import io
import re
import sys
import textwrap
from collections.abc import Mapping, Sequence
from typing import Any

from ruamel.yaml import YAML
from ruamel.yaml.comments import CommentedMap, CommentedSeq
from ruamel.yaml.emitter import RoundTripEmitter
from ruamel.yaml.representer import RoundTripRepresenter
from ruamel.yaml.scalarstring import DoubleQuotedScalarString, LiteralScalarString

from socsim.data.validation import KeyPath
from socsim.data.yaml_text import OLD_BOOLEANS, scalar

_WIDTH = 110
_WORD = re.compile(r"[\w./][\w./@-]*", re.ASCII)
# The reader would replace these characters. They occur only inside quotes, where an escape keeps them.
_ESCAPES = {code: f"\\u{code:04x}" for code in (0xA0, 0x200B, 0x2018, 0x201C, 0x202F)}


class _Emitter(RoundTripEmitter):
    def write_double_quoted(self, text: Any, split: Any = True) -> None:
        super().write_double_quoted(text, split=False)  # a split after an escape reads back with a space


class _Representer(RoundTripRepresenter):
    """Writes None as `null`, as an empty value cannot stand in a list on one line."""


_Representer.add_representer(
    type(None), lambda own, _: own.represent_scalar("tag:yaml.org,2002:null", "null")
)


def yaml_of(tree: Any, heading: Sequence[str] = (), comments: Mapping[KeyPath, str] | None = None) -> str:
    """Return a whole file. `heading` has the paragraphs of its first comment; `comments` go after their keys."""
    paragraphs = (
        textwrap.fill(
            _printable(each), _WIDTH, initial_indent="# ", subsequent_indent="#   ", break_on_hyphens=False
        )
        for each in heading
    )
    return "\n".join(
        [*(each or "#" for each in paragraphs), _dumped(_styled(tree, (), comments or {}), _WIDTH)]
    )


def one_line(value: Any) -> str:
    holder = _styled({"value": value}, (), {})
    holder.fa.set_flow_style()  # this also applies to everything inside it
    return _dumped(holder, sys.maxsize).removeprefix("{value: ").removesuffix("}\n")


def _dumped(styled: Any, width: int) -> str:
    yaml, text = YAML(), io.StringIO()
    yaml.Emitter, yaml.Representer, yaml.width = _Emitter, _Representer, width
    yaml.dump(styled, text)
    return text.getvalue().translate(_ESCAPES)


def _styled(value: Any, path: KeyPath, comments: Mapping[KeyPath, str]) -> Any:
    """Choose the YAML style of each value. Lists, and short mappings with nothing nested, get flow style."""
    if isinstance(value, str):
        if (
            len(path) == 1
            and value.endswith("\n")
            and all(line.isprintable() and line == line.strip() for line in value.split("\n"))
        ):
            return LiteralScalarString(value)
        is_plain = _WORD.fullmatch(value) and scalar(value) == value and value.lower() not in OLD_BOOLEANS
        return value if is_plain else DoubleQuotedScalarString(value)
    if isinstance(value, list):
        items = CommentedSeq(_styled(item, (*path, index), comments) for index, item in enumerate(value))
        items.fa.set_flow_style()
        return items
    if not isinstance(value, dict):
        return value
    mapping = CommentedMap(
        (_styled(key, path, {}), _styled(item, (*path, key), comments)) for key, item in value.items()
    )
    commented = [key for key in value if comments.get((*path, key))]
    for key in commented:
        mapping.yaml_add_eol_comment(_printable(comments[(*path, key)]), key, column=0)
    is_flat = not any(isinstance(item, dict) for item in value.values())
    if path and is_flat and not commented and len(f"{path[-1]}: {value}") <= _WIDTH:
        mapping.fa.set_flow_style()
    return mapping


def _printable(text: str) -> str:
    return "".join(each if each.isprintable() else "?" for each in text)
