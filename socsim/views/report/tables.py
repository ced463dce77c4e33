"""A runtime's own figures as tables, whatever their keys."""

from __future__ import annotations

from collections.abc import Iterator
from typing import Any, NamedTuple

_MAX_COLUMNS = 6
_UNITS = {"_mb_s": "MB/s", "_ms": "ms", "_us": "\u00b5s", "_bytes": "bytes", "_hz": "Hz"}


class Table(NamedTuple):
    title: str
    headings: list[str]  # empty for a list of names and values
    rows: list[list[Any]]

    @property
    def numeric(self) -> list[bool]:
        """For each column, whether it holds numbers alone."""
        return [
            all(isinstance(cell, int | float | None) for cell in column)
            for column in zip(*self.rows, strict=True)
        ]


def tables_of(figures: dict[str, Any], title: str = "") -> Iterator[Table]:
    """Plain values make one list. A set of records makes a table, and any other mapping starts again."""
    plain = {key: value for key, value in figures.items() if not _is_nested(value)}
    if rows := [[heading(key), value] for key, value in plain.items() if value not in (None, [], {})]:
        yield Table(title, [], rows)
    for key, value in figures.items():
        if key in plain or key == "headline":  # which repeats some figures, for sweeps
            continue
        own_title = f"{title}: {key}" if title else heading(key).capitalize()
        records = value if isinstance(value, dict) else _by_name(value)
        if all(isinstance(each, dict) for each in records.values()):
            yield _record_table(own_title, records)
        else:
            yield from tables_of(records, own_title)


def _by_name(records: list[dict[str, Any]]) -> dict[str, Any]:
    """By their names if those differ, and else by their places."""
    named = {each.get("name", ""): {key: each[key] for key in each if key != "name"} for each in records}
    if "" not in named and len(named) == len(records):
        return named
    return {str(place): each for place, each in enumerate(records)}


def _record_table(title: str, records: dict[str, Any]) -> Table:
    """A few records with many fields stand side by side."""
    keys = list(dict.fromkeys(key for each in records.values() for key in each))
    if len(records) <= _MAX_COLUMNS < len(keys):
        rows = [[heading(key), *(each.get(key) for each in records.values())] for key in keys]
        return Table(title, ["", *records], rows)
    return Table(
        title, ["", *map(heading, keys)], [[name, *map(each.get, keys)] for name, each in records.items()]
    )


def heading(key: str) -> str:
    """`wait_ms` reads "wait (ms)". A key with a dot is a name, such as a kernel's, and stays."""
    if "." in key:
        return key
    for suffix, unit in _UNITS.items():
        if key.endswith(suffix):
            return f"{key.removesuffix(suffix).replace('_', ' ')} ({unit})"
    return key.replace("_", " ")


def _is_nested(value: Any) -> bool:
    return bool(value) and (
        isinstance(value, dict) or (isinstance(value, list) and isinstance(value[0], dict))
    )
