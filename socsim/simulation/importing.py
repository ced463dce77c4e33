"""Find the runtime that can import the user's files, let it write a workload, and run that workload."""

from __future__ import annotations

import os
from collections.abc import Sequence
from dataclasses import dataclass
from pathlib import Path
from typing import Any, NamedTuple

from socsim.data import limits
from socsim.data.files import decode, read_bytes, write_text
from socsim.data.inputs import forget_input
from socsim.errors import InputError, listed, located
from socsim.hardware.loading import load_chip
from socsim.runtimes.console import clean_text
from socsim.runtimes.importing import MAX_IMPORTED_BYTES, Draft, Importer, Simulator
from socsim.runtimes.table import RUNTIMES
from socsim.simulation.result import Result, run_of, simulate
from socsim.simulation.verify import verify

MAX_FILES = 500
SIMULATOR = Simulator(verify, lambda workload: run_of(simulate(workload)))


@dataclass
class Imported:
    result: Result  # the run of the workload file that was written
    draft: Draft
    notes: list[str]
    comparison: dict[str, Any] | None


class _Choice(NamedTuple):
    """An importer, the files that it will read, and notes on the files that it will not."""

    importer: Importer
    files: list[Path]
    notes: list[str]


def import_files(paths: Sequence[Path | str], soc: str | None, out: Path) -> Imported:
    if os.path.isdir(out):  # noqa: PTH112 (Path.is_dir raises for a name that is too long)
        raise InputError("this is a folder", "Name the workload file, as in --out mine.yaml", f"--out {out}")
    importer, files, notes = _choose_by_argument(paths) or _choose_by_content([Path(each) for each in paths])
    if soc:
        _check_soc(soc, importer)
    draft = importer.read(files, soc, out, SIMULATOR)
    write_text(out, draft.text)
    notes += draft.notes
    result = simulate(out)
    return Imported(result, draft, notes, draft.compare(run_of(result), result.summary()))


def _check_soc(soc: str, importer: Importer) -> None:
    with located("--soc"):
        chip = load_chip(soc)
        if RUNTIMES[importer.runtime]().Section.KEY not in chip.runtimes:
            cause = f"the files are for the {importer.runtime} runtime, which {chip.soc.name} does not have"
            raise InputError(cause, "Choose a SoC that has it: see 'socsim list socs'")


def _importers() -> list[Importer]:
    return [importer for runtime in RUNTIMES.values() if (importer := runtime().importer())]


def _choose_by_argument(given: Sequence[Path | str]) -> _Choice | None:
    """An argument that is not a file may be the input itself, such as a launch line."""
    if "!" in given:
        raise InputError(
            "the launch line is not in quotes", "Give it as one argument: 'videotestsrc ! fakesink'"
        )
    for argument in given:
        if isinstance(argument, str) and not os.path.exists(argument):  # noqa: PTH110
            for general in _importers():
                if importer := general.with_argument(argument):
                    return _Choice(importer, [Path(each) for each in given if each is not argument], [])
    return None


def _choose_by_content(given: Sequence[Path]) -> _Choice:
    importers = _importers()
    files = _files(given, importers)
    # A project's folder also holds videos and engines. Only a file that the user named is refused for its size.
    large = [path for path in files if path not in given and _is_too_large(path)]
    found = _by_importer({path: files[path] for path in files if path not in large}, importers)
    skipped = found.pop(None, [])
    for path in skipped:  # such as the workload of an earlier import, which this one may replace
        forget_input(path)
    if not (known := [each for each in importers if each in found]):
        if large and not skipped:
            read_bytes(large[0], MAX_IMPORTED_BYTES)  # raises
        raise _nothing_to_import(skipped or list(given), importers)
    notes = []
    if skipped:
        notes.append(f"Skipped, because socsim imports no such files: {_names(skipped)}.")
    if large:
        notes.append(f"Not imported, because the limit is {MAX_IMPORTED_BYTES:,} bytes: {_names(large)}.")
    first, *others = known
    if others and first.family and all(each.family == first.family for each in others):
        chosen = max(known, key=lambda each: each.rank(found[each]))
        rest = [path for each in known if each is not chosen for path in found[each]]
        return _Choice(
            chosen, found[chosen], [f"Read only if the pipeline names them: {_names(rest)}.", *notes]
        )
    if others:
        cause = f"this is {others[0].kinds}, and {found[first][0]} is {first.kinds}"
        raise InputError(cause, "Import each kind by itself", str(found[others[0]][0]))
    return _Choice(first, found[first], notes)


def _files(given: Sequence[Path], importers: list[Importer]) -> dict[Path, Importer | None]:
    """List the files, sorted so that the given order makes no difference.

    A folder that counts as one input comes with its importer.
    """
    files: dict[Path, Importer | None] = {}
    for path in given:
        is_folder = os.path.isdir(path)  # noqa: PTH112
        for each in filter(Path.is_file, path.rglob("*")) if is_folder else [path]:
            if not any(part.startswith(".") for part in each.relative_to(path).parts):
                folders = {folder: one for one in importers if (folder := one.folder_of(each))}
                files.update(folders or dict.fromkeys([each]))
            with located(path):
                limits.check(len(files), MAX_FILES, "the number of files", "Name only the board's files")
    return {path: files[path] for path in sorted(files)}


def _is_too_large(path: Path) -> bool:
    return path.is_file() and path.stat().st_size > MAX_IMPORTED_BYTES


def _by_importer(
    files: dict[Path, Importer | None], importers: list[Importer]
) -> dict[Importer | None, list[Path]]:
    """Group the files by the first importer that recognises them. A second copy of a file is left out."""
    found: dict[Importer | None, list[Path]] = {}
    seen: set[int] = set()
    for path, importer in files.items():
        if importer is None:
            content = read_bytes(path, MAX_IMPORTED_BYTES)
            if hash(content) in seen:
                continue
            seen.add(hash(content))
            text = clean_text(decode(content))
            importer = next((each for each in importers if each.recognises(content, text)), None)
        found.setdefault(importer, []).append(path)
    return found


def _names(paths: list[Path]) -> str:
    return listed([path.name for path in paths])


def _nothing_to_import(paths: list[Path], importers: list[Importer]) -> InputError:
    kinds = "; ".join(each.kinds for each in importers)
    fix = ". ".join([f"Give one of these: {kinds}", *(each.example for each in importers if each.example)])
    if len(paths) > 1 or not paths[0].is_file():
        return InputError("there is no file that socsim can import", fix, ", ".join(map(str, paths[:3])))
    if not paths[0].stat().st_size:
        return InputError("the file is empty", "Copy it from the board again", str(paths[0]))
    return InputError("this is not a file that socsim can import", fix, str(paths[0]))
