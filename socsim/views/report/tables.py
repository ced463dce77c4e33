"""A runtime's own figures as tables, whatever their keys."""

from __future__ import annotations

from collections.abc import Iterator
from typing import Any, NamedTuple

from socsim.data.units import format_bytes
from socsim.views.figure_names import is_share, name_of
from socsim.views.report.page import figure

_MAX_COLUMNS = 6


class Cell(NamedTuple):
    text: str
    is_number: bool = False


class Table(NamedTuple):
    title: str
    headings: list[str]  # empty for a list of names and values
    rows: list[list[Cell]]

    @property
    def numeric(self) -> list[bool]:
        """For each column, whether it holds only numbers."""
        return [all(cell.is_number for cell in column) for column in zip(*self.rows, strict=True)]


def tables_of(figures: dict[str, Any], title: str = "") -> Iterator[Table]:
    """Plain values make one list, and a set of records makes a table. Any other mapping is split in the same way."""
    plain = {key: value for key, value in figures.items() if not _is_nested(value)}
    shown = {key: value for key, value in plain.items() if value not in (None, [], {})}
    if shown:
        yield Table(title, [], [[Cell(name_of(key)), _cell(key, value)] for key, value in shown.items()])
    for key, value in figures.items():
        if key in plain or key == "headline":  # the headline repeats some figures, for sweeps
            continue
        name = name_of(key)
        own_title = f"{title}: {name}" if title else name[:1].upper() + name[1:]
        records = value if isinstance(value, dict) else _by_name(value)
        if all(isinstance(each, dict) for each in records.values()):
            yield _record_table(own_title, records)
        else:
            yield from tables_of(records, own_title)


def _cell(key: str, value: Any) -> Cell:
    if isinstance(value, dict):
        parts = (f"{name_of(name)} {_cell(name, each).text}" for name, each in value.items())
        return Cell(", ".join(parts))
    if not isinstance(value, int | float) or isinstance(value, bool):
        return Cell(figure(value), value is None)
    if is_share(key):
        return Cell(f"{value:.1%}", True)
    return Cell(format_bytes(round(value)) if key.endswith("_bytes") else figure(value), True)


def _by_name(records: list[dict[str, Any]]) -> dict[str, Any]:
    """Key the records by their names if those differ, and else by their indices."""
    named = {each.get("name", ""): {key: each[key] for key in each if key != "name"} for each in records}
    if "" not in named and len(named) == len(records):
        return named
    return {str(index): each for index, each in enumerate(records)}


def _record_table(title: str, records: dict[str, Any]) -> Table:
    """A record is a row. A few records with many fields are columns instead."""
    keys = list(dict.fromkeys(key for each in records.values() for key in each))
    if len(records) <= _MAX_COLUMNS < len(keys):
        rows = [
            [Cell(name_of(key)), *(_cell(key, each.get(key)) for each in records.values())] for key in keys
        ]
        return Table(title, ["", *records], rows)
    rows = [[Cell(name), *(_cell(key, each.get(key)) for key in keys)] for name, each in records.items()]
    return Table(title, ["", *map(name_of, keys)], rows)


def _is_nested(value: Any) -> bool:
    return bool(value) and (
        isinstance(value, dict) or (isinstance(value, list) and isinstance(value[0], dict))
    )
