"""A workload, and the settings that change it."""

from __future__ import annotations

import os
from collections.abc import Callable, Iterable, Mapping
from functools import reduce
from operator import getitem
from pathlib import Path
from typing import Any

from socsim.data import limits
from socsim.data.documents import Document, Tree, plain
from socsim.data.files import path_from, write_text
from socsim.data.paths import PathOrName, find_paths
from socsim.data.validation import KeyPath
from socsim.data.yaml_text import VARIABLE
from socsim.data.yaml_writing import yaml_of
from socsim.errors import InputError, located, suggest
from socsim.workload.spec import BaseSpec

_SECTIONS = ("description", "vars", "soc_settings", "background", "data", "nodes", "host", "graphs", "params")


FormatOf = Callable[[Document], tuple[str, type[BaseSpec]]]  # a document's runtime, and its file format


class Workload:
    """A loaded workload file. It is immutable: `with_settings` returns a new one."""

    def __init__(self, document: Document, format_of: FormatOf) -> None:
        self.document, self._format_of = document, format_of
        self._original = self  # as it was loaded
        self._settings: dict[str, Any] = {}  # the settings made after loading, in order
        runtime, spec_type = format_of(document)
        self.values = _substituted(document, spec_type.VERBATIM)  # the tree with its variables filled in
        self.spec = document.validate(spec_type, self.values | {"runtime": runtime})

    @property
    def name(self) -> str:
        return self.spec.name or Path(self.document.name).stem

    def with_settings(self, settings: Mapping[str, Any]) -> Workload:
        """Return a copy with dotted paths changed, in the order given: `{"depth": 3, "nodes.mine.target": "DSP2"}`."""
        document = self.document
        for setting, value in settings.items():
            with located(f"{document.name}: setting {setting}"):
                value = plain(value)
                if setting == "soc" and isinstance(value, str) and Path(value).suffix:
                    value = str(Path(value).absolute())  # a setting's path is relative to the current folder
                for path in self.setting_paths(setting):
                    document = document.with_value(path, value, setting)
        if not settings:
            return self
        changed = Workload(document, self._format_of)
        earlier = {setting: value for setting, value in self._settings.items() if setting not in settings}
        changed._original, changed._settings = self._original, earlier | dict(settings)
        return changed

    def setting_paths(self, setting: str) -> list[KeyPath]:
        if setting.startswith("soc."):
            return [("soc_settings", setting.removeprefix("soc."))]
        return self.spec.setting_paths(setting, self.document.tree)

    def to_dict(self) -> Tree:
        return plain(self.document.tree)

    def paths(self) -> dict[KeyPath, str]:
        """Return each file path in the workload, with its variables filled in, by its key path."""
        return {
            place: name
            for place, name in find_paths(self.document.tree, self.spec, self.spec.vars)
            if not isinstance(name, PathOrName) or os.path.isfile(path_from(self.document.folder, name))  # noqa: PTH113
        }

    def seen_from(self, folder: Path) -> Tree:
        """Like `to_dict`, but with relative paths rewritten to lead from `folder` to the same files."""
        tree, own_folder, new_folder = self.to_dict(), self.document.folder.resolve(), folder.resolve()
        shares_top_folder = (
            own_folder.anchor == new_folder.anchor and own_folder.parts[1:2] == new_folder.parts[1:2]
        )
        way_back = Path(os.path.relpath(own_folder, new_folder)) if shares_top_folder else own_folder
        for (*parents, key), name in self.paths().items():
            if own_folder != new_folder and not (name.startswith("~") or Path(name).is_absolute()):
                branch: Any = reduce(getitem, parents, tree)  # type: ignore[arg-type]
                branch[key] = (way_back / branch[key]).as_posix()
        return tree if own_folder == new_folder else tree | self.spec.keys_when_moved(own_folder, way_back)

    def save(self, path: str | Path) -> None:
        """Write it as a YAML file. If it came from a file, relative paths are rewritten to lead to the same files."""
        write_text(
            Path(path), yaml_of(self.seen_from(Path(path).parent) if self.document.path else self.to_dict())
        )

    def __repr__(self) -> str:
        return f"<Workload {self.name} on {self.spec.soc}>"


def history_of(workload: Workload) -> tuple[Workload, dict[str, Any]]:
    """Return the workload as it was loaded, and the settings that were made after that."""
    return workload._original, workload._settings


def _substituted(document: Document, verbatim: tuple[str, ...]) -> Tree:
    """Return the tree with each `${name}` replaced by its value from `vars`."""
    given = document.tree.get("vars")
    values = given if isinstance(given, dict) else {}

    sizes: dict[str, int] = {}  # of the variables that were used, in characters
    added = 0

    def value_of(name: str, path: KeyPath) -> Any:
        nonlocal added
        if name not in values:
            fix = suggest(name, values) or f"Add it, as in vars: {{{name}: 4}}"
            raise InputError(f"there is no variable '{name}'", fix, document.place(*path))
        if name not in sizes:
            sizes[name] = len(str(values[name]))
        elif (added := added + sizes[name]) > limits.MAX_EXPANDED_CHARACTERS:
            cause = f"the variables expand to over the limit of {limits.MAX_EXPANDED_CHARACTERS:,} characters"
            raise InputError(cause, "Use shorter values, or use them less often", document.place(*path))
        return values[name]

    def substitute(tree: Any, path: KeyPath) -> Any:
        if isinstance(tree, dict):
            # A section whose entries are all commented out counts as absent.
            items = ((key, value) for key, value in tree.items() if value is not None or key not in _SECTIONS)
            return {key: substitute(value, (*path, key)) for key, value in items}
        if isinstance(tree, list):
            return [substitute(item, (*path, index)) for index, item in enumerate(tree)]
        if not isinstance(tree, str) or "${" not in tree or path[0] in verbatim:
            return tree
        if whole := VARIABLE.fullmatch(tree):
            return value_of(whole[1], path)
        return VARIABLE.sub(lambda found: str(value_of(found[1], path)), tree)

    return substitute(document.tree, ())


def broad_first(settings: Iterable[str]) -> list[str]:
    """Order settings from general to specific, so that `buffers` does not undo `data.pyr.buffers`."""
    return sorted(settings, key=lambda setting: setting.count("."))
