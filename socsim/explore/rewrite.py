"""Save a changed workload, and keep the comments and the layout of the user's file."""

from __future__ import annotations

import itertools
import json
from collections.abc import Iterator
from contextlib import suppress
from pathlib import Path
from typing import Any

from ruamel.yaml import events

from socsim.data.files import write_text
from socsim.data.yaml_text import Node, parse_tree
from socsim.data.yaml_writing import one_line, yaml_of
from socsim.errors import InputError
from socsim.workload.loading import Workload

_ROUNDS = 4  # an edit to an anchor also changes its aliases, which the next round corrects

Edit = tuple[int, int, str]  # a start offset, an end offset, and the text that replaces that span


def save_as_written(workload: Workload, path: Path) -> bool:
    """Save with only the changed values edited. Return False if the file's comments could not be kept."""
    written, tree = workload.document.text, workload.seen_from(path.parent)
    text = edited(written, tree) if written else None
    write_text(path, text or yaml_of(tree))
    return bool(text or not written)


def edited(text: str, wanted: dict[str, Any]) -> str | None:
    """Edit the text as little as possible, so that it parses as `wanted`. Return None if that fails."""
    with suppress(InputError, ValueError, IndexError):
        for _ in range(_ROUNDS):
            if (root := parse_tree(text, "")) is None:
                break
            if root.value == wanted:
                return text
            edits = list(_Editor(text).edits(root, wanted))
            # Aliases go last, as the edits to their anchors may be all that they need.
            direct = [edit for edit in edits if not text.startswith("*", edit[0])]
            for start, end, new in sorted(direct or edits, reverse=True):
                text = text[:start] + new + text[end:]
    return None


class _Editor:
    def __init__(self, text: str) -> None:
        self.text = text
        self.line_starts = [0, *itertools.accumulate(len(line) + 1 for line in text.split("\n"))]

    def edits(self, node: Node, wanted: Any) -> Iterator[Edit]:
        present, event = node.value, node.opening
        if present == wanted:
            return
        grows = isinstance(present, dict) and isinstance(wanted, dict) and present.keys() <= wanted.keys()
        is_alias = isinstance(event, events.AliasEvent)
        if grows:
            changed = {key: value for key, value in wanted.items() if (key, value) not in present.items()}
            if is_alias:
                yield *self._span(node), f"{{<<: *{event.anchor}, {self._written(changed)[1:]}"
                return
            for key in changed.keys() & node.children.keys():
                yield from self.edits(node.children[key], wanted[key])
            if new := {key: value for key, value in changed.items() if key not in node.children}:
                yield self._added(node, new)
        elif isinstance(present, list) and isinstance(wanted, list) and len(wanted) == len(node.children) > 0:
            for child, item in zip(node.children.values(), wanted, strict=True):
                yield from self.edits(child, item)
        else:
            start, end = self._span(node)
            lead = f"&{event.anchor} " if event.anchor and not is_alias else ""
            yield start, end, (" " if start == end else lead) + self._written(wanted)

    def _added(self, node: Node, new: dict[str, Any]) -> Edit:
        children = list(node.children.values())
        if not children:
            end = self._span(node)[1] - 1
            return end, end, self._written(new)[1:-1]
        if node.opening.flow_style:
            end = self._span(children[-1])[1]
            return end, end, f", {self._written(new)[1:-1]}"
        first = children[0].key.start_mark
        indent = " " * first.column
        lines = [self._written({key: value})[1:-1] for key, value in new.items()]
        # Insert after the last one-line entry, so that the new key is not hidden at the end of a long section.
        for child in reversed(children):
            line_end = self.line_starts[child.line] - 1
            if self._span(child)[1] <= line_end and not (isinstance(child.value, dict) and child.children):
                return line_end, line_end, "".join(f"\n{indent}{line}" for line in lines)
        return self._offset(first), self._offset(first), "".join(f"{line}\n{indent}" for line in lines)

    def _span(self, node: Node) -> tuple[int, int]:
        """Return where a node's text starts and ends. The parser's own end may include the comments after it."""
        start, end = self._offset(node.opening.start_mark), self._offset(node.closing.end_mark)
        if node.children and not node.opening.flow_style:
            end = self._span([*node.children.values()][-1])[1]
        elif start == end and node.key:
            start = end = self.text.index(":", self._offset(node.key.end_mark)) + 1
        return start, end

    def _offset(self, mark: Any) -> int:
        return self.line_starts[mark.line] + mark.column

    def _written(self, value: Any) -> str:
        return (
            json.dumps(value, ensure_ascii=False) if self.text.lstrip().startswith("{") else one_line(value)
        )
