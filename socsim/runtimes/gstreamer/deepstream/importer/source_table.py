"""Read the CSV file that lists a YAML configuration's sources, one on each row."""

from __future__ import annotations

import csv
import re
from pathlib import Path

from socsim.data import limits
from socsim.data.files import read_text
from socsim.data.validation import brief
from socsim.errors import InputError
from socsim.runtimes.gstreamer.elements.nvidia.files.config import Group

_NEEDED = ("enable", "type")
_FIX = "Give a header such as enable,type,uri,num-sources, and under it a row for each source"
_NO_ROW = re.compile(r"\s*(?:#\s|```|~~~)|[\s,;\"|-]*$")  # a comment, a fence, a rule or empty cells


def read_sources(path: Path) -> list[Group]:
    numbered = enumerate(read_text(path, limits.MAX_FILE_BYTES).split("\n"), 1)
    lines = [(line, f"{path}:{number}") for number, line in numbered if not _NO_ROW.match(line)]
    start, delimiter, keys = _header(lines, path)
    groups = []
    for index, (line, place) in enumerate(lines[start + 1 :]):
        cells = _cells(line, delimiter, place)
        if any(cells[len(keys) :]):
            raise InputError(
                "this row has more cells than the header", "Quote a cell with a separator", place
            )
        entries = {key: (cell, place) for key, cell in zip(keys, cells, strict=False) if key and cell}
        group = Group(f"source{index}", path.parent, entries)
        if "enable" not in entries or (group.integer("enable") and "type" not in entries):
            raise InputError("this source needs both 'enable' and 'type'", "Fill in those cells", place)
        groups.append(group)
    if not groups:
        raise InputError("this file lists no sources", _FIX, str(path))
    return groups


def _header(lines: list[tuple[str, str]], path: Path) -> tuple[int, str, list[str]]:
    """Find the header: its index, delimiter and keys. Titles and a spreadsheet's `sep=` line may come before it."""
    if not lines:
        raise InputError("this file is empty", _FIX, str(path))
    for index, (line, place) in enumerate(lines):
        delimiter = max(",;\t", key=line.count)
        keys = [re.sub(r"[\s_]+", "-", cell.lower()) for cell in _cells(line, delimiter, place)]
        if all(key in keys for key in _NEEDED):
            return index, delimiter, keys
    line, place = lines[0]
    raise InputError(
        f"no header has the columns 'enable' and 'type': the first is {brief(line)}", _FIX, place
    )


def _cells(line: str, delimiter: str, place: str) -> list[str]:
    try:
        return [cell.strip() for cell in next(csv.reader([line], delimiter=delimiter, skipinitialspace=True))]
    except csv.Error as error:
        raise InputError(f"this is not a CSV file: {error}", _FIX, place) from None
