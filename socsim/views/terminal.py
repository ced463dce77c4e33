"""Text, tables and JSON on the terminal. Users' names are printed as they are, never as markup."""

from __future__ import annotations

import json
import sys
from collections.abc import Iterable, Sequence
from pathlib import Path
from typing import Any


def print_json(value: Any) -> None:
    print(json.dumps(value, indent=2, allow_nan=False))


def print_table(headers: Sequence[str], rows: Iterable[Sequence[object]]) -> None:
    """A header that starts with `>` is a column of numbers, aligned to the right."""
    from rich.console import Console
    from rich.table import Table

    table = Table(box=None, padding=(0, 1), header_style="bold")
    for header in headers:
        table.add_column(
            header.lstrip(">"), justify="right" if header.startswith(">") else "left", overflow="fold"
        )
    for row in rows:
        table.add_row(*map(str, row))
    console = Console(markup=False, emoji=False, highlight=False, width=None if sys.stdout.isatty() else 200)
    with console.capture() as captured:
        console.print(table)
    print("\n".join(line.rstrip() for line in captured.get().splitlines()))


def print_notes(notes: Iterable[str]) -> None:
    for note in notes:
        print(f"note: {note}")


def print_written(paths: Sequence[Path], folder: Path) -> None:
    """Print to standard error, so that the output of `--json` stays pure JSON."""
    names = dict.fromkeys(path.name if path.parent == folder else f"{path.parent.name}/" for path in paths)
    print(f"\nWrote to {folder}: {', '.join(names)}", file=sys.stderr)
