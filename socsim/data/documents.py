"""A workload or SoC file as a tree of plain values, with the line or setting that each came from."""

from __future__ import annotations

import os
import types
import typing
from collections.abc import Iterable, Mapping
from dataclasses import dataclass, field, replace
from functools import cache, lru_cache
from pathlib import Path
from typing import Any, TypeVar

from pydantic import BaseModel, ConfigDict, ValidationError, model_validator

from socsim.data import limits
from socsim.data.files import bundled_folder, decode, path_from, read_bytes
from socsim.data.validation import KeyPath, as_choice, brief, choices_of, first_error
from socsim.errors import InputError, located, suggest

Tree = dict[str, Any]
Model = TypeVar("Model", bound=BaseModel)

FORMAT_VERSION = 1
_SCALARS = (str, int, float, bool)


class Section(BaseModel):
    """The base of every part of both file formats."""

    model_config = ConfigDict(
        extra="forbid",
        frozen=True,
        allow_inf_nan=False,
        coerce_numbers_to_str=True,
        defer_build=True,
    )

    @model_validator(mode="before")
    @classmethod
    def _with_known_spellings(cls, given: Any) -> Any:
        if not (isinstance(given, dict) and (choices := _choices_by_key(cls))):
            return given
        return given | {key: as_choice(given[key], each) for key, each in choices.items() if key in given}


@cache
def _choices_by_key(model: type[BaseModel]) -> dict[str, dict[str, Any]]:
    found = {each.alias or name: choices_of(each.annotation) for name, each in model.model_fields.items()}
    return {key: choices for key, choices in found.items() if choices}


@dataclass(frozen=True)
class Document:
    tree: Tree
    name: str  # for messages
    path: Path | None = None
    text: str | None = None
    lines: Mapping[KeyPath, int] = field(default_factory=dict)
    # The values that were changed after loading, each with the setting that changed it.
    settings: Mapping[KeyPath, str] = field(default_factory=dict)

    @staticmethod
    def read(path: Path) -> Document:
        return parsed_file(path, read_bytes(path, limits.MAX_FILE_BYTES))

    @staticmethod
    def parse(text: str, name: str) -> Document:
        from socsim.data.yaml_text import parse_yaml

        tree, lines = parse_yaml(text, name)
        if not isinstance(tree, dict):
            cause = (
                "the file is empty" if tree is None else f"the file holds {brief(tree)}, not keys and values"
            )
            raise InputError(cause, "Write lines such as 'name: demo'; 'socsim new' makes a starter", name)
        return Document(tree, name, None, text, lines)

    @staticmethod
    def of(tree: Mapping[str, Any], name: str) -> Document:
        with located(name):
            return Document(plain(tree), name)

    @property
    def folder(self) -> Path:
        """The folder from which the file's relative paths start."""
        return self.path.parent if self.path else Path()

    def place(self, *path: str | int) -> str:
        """Return `file:line: key.path` for a message, or the setting that put the value there."""
        line, prefix = "", path
        while prefix:
            if prefix in self.settings:
                return f"{self.name}: setting {self.settings[prefix]}"
            if not line and prefix in self.lines:
                line = f":{self.lines[prefix]}"
            prefix = prefix[:-1]
        if path and path not in self.lines:  # a setting may have made this key, on the way to its own
            for changed, setting in self.settings.items():
                if changed[: len(path)] == path and self.lines:
                    return f"{self.name}: setting {setting}"
        return f"{self.name}{line}" + (f": {'.'.join(map(str, path))}" if path else "")

    def with_value(self, path: KeyPath, value: Any, setting: str) -> Document:
        tree = _with_value(self.tree, path, value)
        return replace(self, tree=tree, settings={**self.settings, path: setting})

    def validate(self, model: type[Model], tree: Tree | None = None, at: KeyPath = ()) -> Model:
        """Check the tree against a file format. To check a part, give it as `tree`, and its key path as `at`."""
        if (version := self.tree.get("version", FORMAT_VERSION)) != FORMAT_VERSION:
            fix = f"This socsim reads version {FORMAT_VERSION}: upgrade it, or correct the number"
            raise InputError(f"the format version is {brief(version)}", fix, self.place("version"))
        try:
            return model.model_validate(self.tree if tree is None else tree)
        except ValidationError as error:
            path, found = first_error(error, lambda path: _keys_at(model, path))
            raise InputError(found.cause, found.fix, self.place(*at, *path)) from None


@lru_cache(maxsize=64)
def parsed_file(path: Path, content: bytes) -> Document:
    """Parse a file, with a cache. The content is part of the cache key, so an edit takes effect at once."""
    # Bundled files are UTF-8, and loading the library behind `decode` takes a sixth of a short run.
    is_bundled = any(path.is_relative_to(bundled_folder(name)) for name in ("hw_models", "workloads"))
    text = content.decode(errors="replace") if is_bundled else decode(content)
    return replace(Document.parse(text, str(path)), path=path)


@cache
def bundled_names(folder: str) -> tuple[str, ...]:
    return tuple(sorted(path.stem for path in bundled_folder(folder).glob("*.yaml")))


def find_file(name: str | Path, folder: str, what: str, beside: Path) -> Path:
    """Return the user's file, relative to `beside`, or else the bundled file of that name."""
    path = path_from(beside, name)
    if os.path.isfile(path):  # noqa: PTH113 (Path.is_file raises for a name that is too long)
        return path
    if (bare := str(name).strip().lower()) in (known := bundled_names(folder)):
        return bundled_folder(folder) / f"{bare}.yaml"
    if path.suffix or os.path.exists(path) or Path(name).name != str(name):  # noqa: PTH110
        return path  # reading it will report the error
    raise InputError(
        f"there is no {what} '{name}', as a file or a bundled name", suggest(bare, known, max_names=30)
    )


def split_path(dotted: str, tree: Any) -> KeyPath:
    """Split a dotted path into keys. A key in the tree may itself hold dots, as `vpac.msc` does."""
    words = dotted.strip().split(".")
    limits.check(len(words), limits.MAX_SETTING_PARTS, "the number of parts in the path", "Check the setting")
    path: list[str | int] = []
    while words:
        key: str | int = words[0]
        length = 1
        if isinstance(tree, dict):
            length = next((n for n in range(len(words), 1, -1) if ".".join(words[:n]) in tree), 1)
            key = ".".join(words[:length])
            tree = tree.get(key)
        elif isinstance(tree, list):
            if not (words[0].isdecimal() and int(words[0]) < len(tree)):
                raise InputError(f"'{words[0]}' is not an index of a list of {len(tree)}", "Count from 0")
            key = int(words[0])
            tree = tree[key]
        path.append(key)
        words = words[length:]
    return tuple(path)


def plain(value: Any) -> Any:
    """Copy a Python value into the plain types that a YAML file can hold."""
    count = _count_values(value, 0, {})
    limits.check(count, limits.MAX_PYTHON_VALUES, "the number of values", "Give large arrays as NPY files")
    return _plain(value)


def _count_values(value: Any, depth: int, counts: dict[tuple[int, int], int]) -> int:
    """Count the values of a copy, before it is made. A list that occurs many times is visited once."""
    if not isinstance(value, Mapping | list | tuple):
        if isinstance(value, range):
            return abs((value.stop - value.start) // value.step)  # `len` fails for a very long range
        return getattr(value, "size", 1) if hasattr(value, "tolist") else 1
    limits.check(
        depth, limits.MAX_NESTING, "the nesting", "Flatten it, and check that it does not hold itself"
    )
    if (key := (id(value), depth)) not in counts:
        items = value.values() if isinstance(value, Mapping) else value
        inner = (item for item in items if type(item) not in _SCALARS)
        counts[key] = len(value) + sum(_count_values(item, depth + 1, counts) for item in inner)
    return counts[key]


def _plain(value: Any) -> Any:
    if type(value) in _SCALARS:
        if type(value) is int and abs(value) > limits.MAX_NUMBER:
            limits.check(abs(value), limits.MAX_NUMBER, "a number", "Check it")
        return value
    if isinstance(value, Mapping):
        if any(isinstance(key, bool) for key in value):
            cause = "a name is a boolean: many YAML tools read on, off, yes and no as true or false"
            raise InputError(cause, "Put the name in quotes")
        return {str(key): _plain(item) for key, item in value.items()}
    if isinstance(value, list | tuple | range):
        return [_plain(item) for item in value]
    if hasattr(value, "tolist"):
        return value.tolist()
    return str(value) if isinstance(value, Path) else value


def _with_value(tree: Any, path: KeyPath, value: Any) -> Any:
    if not path:
        return value
    key, rest = path[0], path[1:]
    if isinstance(tree, list) and isinstance(key, int):
        return [*tree[:key], _with_value(tree[key], rest, value), *tree[key + 1 :]]
    tree = tree if isinstance(tree, dict) else {}
    return {**tree, key: _with_value(tree.get(key), rest, value)}


def _keys_at(annotation: Any, path: KeyPath) -> Iterable[str]:
    """Return the keys that a file format allows in the mapping at `path`."""
    origin, arguments = typing.get_origin(annotation), typing.get_args(annotation)
    if origin is typing.Annotated:
        return _keys_at(arguments[0], path)
    if origin in (typing.Union, types.UnionType):
        return [key for argument in arguments for key in _keys_at(argument, path)]
    if origin in (dict, list, tuple):
        return _keys_at(arguments[origin is dict], path[1:]) if path else []
    if not (isinstance(annotation, type) and issubclass(annotation, BaseModel)):
        return []
    fields = {each.alias or name: each.annotation for name, each in annotation.model_fields.items()}
    return _keys_at(fields.get(str(path[0])), path[1:]) if path else list(fields)
