"""Reading a folder of reference cases: `cases.json` and `arrays.npz`."""

from __future__ import annotations

import json
from collections.abc import Iterable, Mapping
from difflib import get_close_matches
from pathlib import Path
from typing import Any, TypeVar

from pydantic import BaseModel, ConfigDict, Field, ValidationError, model_validator

from socsim.data import limits
from socsim.data.archives import read_npz
from socsim.data.files import read_text
from socsim.data.shapes import Array, Value
from socsim.data.validation import KeyPath, first_error
from socsim.errors import InputError, located, suggest
from socsim.validate.compare import Rule

_MAX_LIST_BYTES = 100_000_000
KHRONOS = "Khronos sample implementation"

Model = TypeVar("Model", bound=BaseModel)


class _Record(BaseModel):
    model_config = ConfigDict(extra="forbid", coerce_numbers_to_str=True)

    @model_validator(mode="before")
    @classmethod
    def _without_notes(cls, given: Any) -> Any:
        """Ignore the author's own keys. Keep a key that looks like one of ours, so that a typing error is refused."""
        if not isinstance(given, dict):
            return given
        known = _keys(cls)
        return {
            key: value for key, value in given.items() if get_close_matches(key.lower(), known, cutoff=0.8)
        }


def _keys(model: type[BaseModel]) -> list[str]:
    return [field.alias or name for name, field in model.model_fields.items()]


class Entry(_Record):
    """An input or an output."""

    name: str = ""
    type: str = ""
    format: str | None = None
    array: str | None = None
    arrays: list[str] = []
    compare: dict[str, Any] | None = None

    def value(self, arrays: Mapping[str, Array]) -> Value:
        return arrays[self.array] if self.array is not None else [arrays[key] for key in self.arrays]

    def rules(self) -> list[Rule]:
        """One rule for each plane or level."""
        if self.compare is None:
            raise InputError("'compare' is missing", 'Add it, such as {"rule": "exact"}')
        count = len(self.arrays) or 1
        for key, value in self.compare.items():
            if isinstance(value, list) and len(value) < count:
                raise InputError(f"'{key}' has {len(value)} values for {count} arrays", "Give one for each")
        return [
            _parsed(Rule, {key: v[part] if isinstance(v, list) else v for key, v in self.compare.items()})
            for part in range(count)
        ]


class Node(_Record):
    kernel: str
    params: dict[str, Any] = {}
    reads: list[str] = Field(alias="in")
    writes: list[str] = Field(alias="out")


class Case(_Record):
    id: str
    kernel: str
    reference: str = KHRONOS
    params: dict[str, Any] = {}
    nodes: list[Node] = []
    inputs: list[Entry]
    outputs: list[Entry] = Field(min_length=1)


def read_cases(folder: Path) -> tuple[list[Case], dict[str, Array]]:
    """Read the cases and their arrays, and check them against each other."""
    if not folder.is_dir():
        cause = "this is not a folder" if folder.exists() else "there is no such folder"
        raise InputError(cause, "Name the folder that holds cases.json and arrays.npz", str(folder))
    with located(folder / "cases.json"):
        listed = _read_list(folder / "cases.json")
    with located(folder / "arrays.npz"):
        arrays = _read_arrays(folder / "arrays.npz")
    cases: dict[str, Case] = {}
    for number, fields in enumerate(listed, 1):
        label = f"'{fields['id']}'" if isinstance(fields, dict) and "id" in fields else number
        with located(f"{folder / 'cases.json'}, case {label}"):
            case = _parsed(Case, fields)
            if cases.setdefault(case.id, case) is not case:
                raise InputError("an earlier case has the same id", "Rename one")
            _check_case(case, arrays)
    return list(cases.values()), arrays


def _read_list(path: Path) -> list[Any]:
    try:
        listed = json.loads(read_text(path, _MAX_LIST_BYTES))
    except InputError as error:
        raise InputError(error.cause, "A folder of cases needs this file") from None
    except json.JSONDecodeError as error:
        raise InputError(
            f"not JSON: {error.msg}",
            "Correct it; JSON has no comments and no trailing commas",
            f"{path}:{error.lineno}",
        ) from None
    except ValueError:
        raise InputError(
            "it holds a number with thousands of digits", "Check that it is the right file"
        ) from None
    except RecursionError:
        raise InputError("its lists are nested too deeply", "Check that it is the right file") from None
    if not isinstance(listed, list) or not listed:
        raise InputError("it holds no list of cases", 'Write [{"id": ..., "kernel": ..., ...}, ...]')
    return listed


def _read_arrays(path: Path) -> dict[str, Array]:
    try:
        arrays = read_npz(path, limits.MAX_PIXEL_BYTES)
    except OSError as error:
        raise InputError(f"cannot read it: {error.strerror}", "A folder of cases needs this file") from None
    return {
        key: array.astype(array.dtype.newbyteorder("="), copy=False)
        for key, array in arrays.items()
        if array.dtype.kind in "biuf"
    }


def _parsed(model: type[Model], fields: object) -> Model:
    def keys_at(path: KeyPath) -> Iterable[str]:
        return _keys(model if not path else Node if path[0] == "nodes" else Entry)

    try:
        return model.model_validate(fields)
    except ValidationError as error:
        path, found = first_error(error, keys_at)
        where = f"{'.'.join(map(str, path))}: " if path else ""
        raise InputError(where + found.cause, found.fix) from None


def _check_case(case: Case, arrays: Mapping[str, Array]) -> None:
    for side, entries in (("inputs", case.inputs), ("outputs", case.outputs)):
        for index, entry in enumerate(entries):
            try:
                _check_entry(entry, arrays, compared=side == "outputs")
                if case.kernel == "graph" and not entry.name:
                    raise InputError("'name' is missing", "A graph's inputs and outputs have names")
            except InputError as error:
                raise InputError(f"{side}.{index}: {error.cause}", error.fix) from None
    if (case.kernel == "graph") != bool(case.nodes):
        raise InputError("'nodes' and the kernel 'graph' need each other", "Give both or neither")


def _check_entry(entry: Entry, arrays: Mapping[str, Array], compared: bool) -> None:
    if (entry.array is None) == (not entry.arrays):
        raise InputError("it needs either 'array' or 'arrays'", "Give one of them")
    keys = entry.arrays or [entry.array or ""]
    for key in keys:
        if key not in arrays:
            raise InputError(
                f"arrays.npz has no array of numbers called '{key}'", suggest(key, arrays, max_names=4)
            )
    for key, rule in zip(keys, entry.rules() if compared else (), strict=False):
        shape = arrays[key].shape
        columns = {"points": 3 if rule.strength_factor else 2, "tracks": 4}.get(rule.rule, 0)
        if columns and (len(shape) != 2 or shape[1] < columns):
            cause = f"the rule '{rule.rule}' does not suit '{key}', of shape {shape}"
            raise InputError(cause, f"Give a row of at least {columns} values for each point")
        if (rule.margin and len(shape) < 2) or (rule.rule == "edges" and len(shape) != 2):
            raise InputError(
                f"'{key}', of shape {shape}, is not a picture", "Use 'edges' and 'margin' on pictures"
            )
