"""Rewrites the tables of speed.md. Run `python -m reports.speed` on a quiet machine, in a clone with its history."""

import argparse
import os
import platform
import re

from reports.speed import commands, engine, exploring, sweeps
from reports.speed.versions import ROOT, both_versions

PAGE = ROOT / "reports" / "speed.md"
PARTS = {  # by their headings in the page
    "sweeps": sweeps.rows,
    "commands": commands.rows,
    "engine": engine.rows,
    "growth": engine.growth_rows,
    "exploring": exploring.rows,
    "exhaustive": exploring.exhaustive_rows,
}
DEFAULT_PARTS = [part for part in PARTS if part != "exhaustive"]  # that one is slow, and times nothing


def write_table(part: str, lines: list[str]) -> None:
    """Replace the first table under the part's heading."""
    page = PAGE.read_text(encoding="utf-8")
    table = re.compile(r"(^\|.*\n)+", re.MULTILINE).search(page, page.index(f"\n## {part.title()}\n"))
    assert table, f"{PAGE.name} has no table for {part}"
    page = page[: table.start()] + "".join(f"{line}\n" for line in lines) + page[table.end() :]
    machine = f"Python {platform.python_version()} on {os.cpu_count()} {platform.machine()} cores"
    PAGE.write_text(re.sub(r"Python \S+ on \d+ \S+ cores", machine, page), encoding="utf-8")


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("parts", nargs="*", help=f"any of {', '.join(PARTS)}; by default all but the last")
    parser.add_argument(
        "--only", nargs="+", default=(), metavar="WORKLOAD", help="print these, and write nothing"
    )
    given = parser.parse_args()
    if unknown := set(given.parts) - set(PARTS):
        parser.error(f"there is no part {', '.join(sorted(unknown))}")
    with both_versions() as versions:
        for part in given.parts or DEFAULT_PARTS:
            lines: list[str] = []
            for row in PARTS[part](versions, given.only):
                lines.append(f"| {' | '.join(row)} |")
                print(lines[-1], flush=True)
            lines.insert(1, "|---" * len(row) + "|")
            if not given.only:
                write_table(part, lines)


if __name__ == "__main__":
    main()
