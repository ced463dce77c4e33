"""The interface through which a runtime makes a workload from its users' files."""

from __future__ import annotations

import os
from collections.abc import Callable, Sequence
from dataclasses import dataclass
from pathlib import Path
from typing import Any, NamedTuple, Protocol, TypeVar

from socsim.analysis.figures import Summary
from socsim.analysis.run import Run
from socsim.data.documents import Document, Tree
from socsim.data.files import read_text
from socsim.errors import InputError
from socsim.plan.model import Plan
from socsim.runtimes.console import clean_text

MAX_IMPORTED_BYTES = 64_000_000  # of one file

T = TypeVar("T")


class Simulator(NamedTuple):
    """Lets an importer verify and simulate its draft."""

    verify: Callable[[Tree | Document], Plan]
    run: Callable[[Tree | Document], Run]


@dataclass
class Draft:
    """A workload that is not yet saved."""

    text: str
    files: dict[Path, str]  # the files that were read, and the kind of each
    notes: list[str]

    def compare(self, run: Run, summary: Summary) -> dict[str, Any] | None:
        """Return the simulated figures beside the measured ones, if the files have measurements."""
        return None

    def draw(self, run: Run, path: Path) -> Path | None:
        """Draw the measured timeline beside the simulated one, if the files have a timeline."""
        return None


class Importer(Protocol):
    runtime: str  # the name of the runtime whose workloads it writes
    kinds: str  # the files that it reads, in words
    example: str = ""  # a sentence on how to recognise such a file
    family: str = ""  # the files of importers in one family may be mixed in one project

    def rank(self, paths: Sequence[Path]) -> int:
        """Within a family, the importer with the highest rank is used: 2 for an application, 0 for single elements."""
        return 1

    def recognises(self, content: bytes, text: str) -> bool:
        """Whether it reads this file. `text` is the content, decoded and cleaned."""

    def with_argument(self, argument: str) -> Importer | None:
        """Return an importer for an argument that is the input itself, such as a launch line. Otherwise None."""
        return None

    def folder_of(self, path: Path) -> Path | None:
        """Return the folder that counts as one input, if the path is such a folder or a file in it."""
        return None

    def read(self, paths: Sequence[Path], soc: str | None, out: Path, simulator: Simulator) -> Draft: ...


def read_imported(path: Path) -> str:
    """Read a text file in the form that `Importer.recognises` saw."""
    return clean_text(read_text(path, MAX_IMPORTED_BYTES))


def soc_reference(soc: str) -> str:
    """Return the value of --soc in a form that finds the same SoC from the workload's folder."""
    return str(Path(soc).absolute()) if os.path.isfile(soc) else soc  # noqa: PTH113 (never raises)


def on_first_soc(names: Sequence[str], make: Callable[[str], T]) -> tuple[str, T]:
    """Return the first SoC for which `make` succeeds, with its result. If all fail, raise the first error."""
    errors = []
    for name in names:
        try:
            return name, make(name)
        except InputError as error:
            errors.append(error)
    raise errors[0]
