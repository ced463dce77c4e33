"""A sweep's rows on disk. Each is appended as one line, so that a stopped sweep can resume."""

from __future__ import annotations

import json
import math
from collections.abc import Iterable, Iterator
from contextlib import contextmanager, suppress
from pathlib import Path
from typing import Any

from socsim.errors import InputError
from socsim.explore.points import COLUMNS, FAILURES, Row, Settings
from socsim.explore.sweep.fingerprint import CurrentFiles

VERSION = 1


def key_of(settings: Settings) -> str:
    return json.dumps(settings, sort_keys=True, default=str)


class Journal:
    """Lines are only appended. Those that are out of date, as after an edit of the workload, are skipped."""

    def __init__(self, path: Path, study: str, files: CurrentFiles) -> None:
        self.path, self.study, self.files = path, study, files
        self.rows: dict[str, Row] = {}  # the rows that the file had when it was opened, by `key_of`
        self.outdated = 0
        with self._reporting():
            path.parent.mkdir(parents=True, exist_ok=True)
            # The file stays open and each batch is one write, so another sweep cannot remove it or split a line.
            self.file = path.open("a+b")
            self.file.seek(0)
            line = b"\n"
            for number, line in enumerate(self.file, 1):
                self._load_entry(_entry(line), number)
            self.missing_newline = "" if line.endswith(b"\n") else "\n"  # if a killed sweep left half a line

    def add(self, points: Iterable[Settings], rows: Iterable[Row], bases: Iterable[dict[str, Any]]) -> None:
        entries = (
            {"version": VERSION, "study": self.study, "settings": settings, "figures": row, "basis": basis}
            for settings, row, basis in zip(points, rows, bases, strict=True)
        )
        text = self.missing_newline + "".join(json.dumps(entry, default=str) + "\n" for entry in entries)
        with self._reporting():
            self.file.write(text.encode())
            self.file.flush()
        self.missing_newline = ""

    def close(self) -> None:
        with suppress(OSError):  # `add` has reported it
            self.file.close()

    def _load_entry(self, entry: dict[str, Any], number: int) -> None:
        if (version := entry.get("version", VERSION)) != VERSION:
            fix = f"This socsim reads version {VERSION}: upgrade it, or choose another folder"
            raise InputError(f"the format version is {version!r}", fix, f"{self.path}:{number}")
        if not (_is_sound(row := entry.get("figures", {})) and "settings" in entry):
            return
        basis = entry.get("basis")
        is_ours = (
            entry.get("study") == self.study
            and isinstance(basis, dict)
            and isinstance(basis.get("files"), dict)
        )
        if is_ours and self.files.still_holds(entry["settings"], entry["basis"]):
            self.rows[key_of(entry["settings"])] = row
        else:
            self.outdated += 1

    @contextmanager
    def _reporting(self) -> Iterator[None]:
        try:
            yield
        except OSError as error:
            fix = "Free some space, or choose a folder that you can write to"
            raise InputError(f"cannot write the file: {error.strerror}", fix, str(self.path)) from None


def _is_sound(row: Any) -> bool:
    """Whether a stored row has the figures that its status promises. If not, its point is simulated again."""
    if not isinstance(row, dict):
        return False
    if row.get("status") != "ok":
        return row.get("status") in FAILURES and isinstance(row.get("reason"), str)
    numbers = [row.get(name) for name in COLUMNS if name not in ("status", "bottleneck")]
    return all(isinstance(each, int | float) and abs(each) < math.inf for each in numbers)


def _entry(line: bytes) -> dict[str, Any]:
    """Parse a line. A damaged one gives an empty entry, so its point is simulated again."""
    with suppress(ValueError, RecursionError):
        if isinstance(entry := json.loads(line), dict):
            return entry
    return {}
