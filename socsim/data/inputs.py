"""Record which files were read. A command must not replace them, and a sweep's stored rows depend on them."""

from __future__ import annotations

import hashlib
import os
import stat
import time
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from contextvars import ContextVar
from functools import lru_cache
from pathlib import Path

Version = tuple[object, ...]  # changes when the file does; empty if the file does not exist


class Inputs(dict[Path, Version]):
    """The files that were read, each with the version that was first seen."""

    def __init__(self) -> None:
        self.since_ns = time.time_ns()

    def refresh(self) -> list[Path]:
        """Return the files that have changed, and take their new versions."""
        changed = {path: now for path, seen in self.items() if (now := _version(path)) != seen}
        self.update(changed)
        return list(changed)


_records: ContextVar[tuple[Inputs, ...]] = ContextVar("records", default=())
_check: ContextVar[Callable[[Path], None]] = ContextVar("check", default=lambda path: None)


@contextmanager
def recording() -> Iterator[Inputs]:
    """Yield a record of the files that are read inside the `with` block."""
    record = Inputs()
    token = _records.set((*_records.get(), record))
    try:
        yield record
    finally:
        _records.reset(token)


@contextmanager
def checking_reads(check: Callable[[Path], None]) -> Iterator[None]:
    """Call `check` before each file is read inside. It raises an error to refuse the file."""
    token = _check.set(check)
    try:
        yield
    finally:
        _check.reset(token)


def note_input(path: Path) -> Version:
    """Record that a file is read, and return its version. Every reader calls this first.

    A reader with a cache puts the version in its key, so each use is recorded and an edit is noticed.
    """
    _check.get()(path)
    version = _version(path)
    for record in _records.get():
        record.setdefault(path, version)
    return version


def forget_input(path: Path) -> None:
    """Remove a file from the records, because it was only inspected and not used."""
    for record in _records.get():
        record.pop(path, None)


def is_input(path: Path) -> bool:
    """Whether the file was read, under any name. The first item of a version is the file's identity."""
    identity = _version(path)[:1] if os.path.isfile(path) else None  # noqa: PTH113 (never raises)
    return any(each[:1] == identity for record in _records.get() for each in record.values())


def was_written_meanwhile(path: Path) -> bool:
    """Whether the file was written after the recording began, for example by another command."""
    return any(path.stat().st_mtime_ns > record.since_ns for record in _records.get())


@lru_cache(maxsize=256)
def content_digest(path: Path, version: Version) -> str:
    """Hash a file, or the files in a folder. Returns "changed" if it no longer has this version."""
    digest = hashlib.sha256()
    try:
        for each in sorted(filter(Path.is_file, path.iterdir() if path.is_dir() else [path])):
            with each.open("rb") as file:
                digest.update(os.fsencode(each.name) + hashlib.file_digest(file, "sha256").digest())
    except (OSError, ValueError):
        return "unreadable"
    return digest.hexdigest()[:24] if _version(path) == version else "changed"


def _version(path: Path) -> Version:
    try:
        status = path.stat()
        if stat.S_ISDIR(status.st_mode):
            return None, *sorted((each.name, _version(each)) for each in path.iterdir() if each.is_file())
    except (OSError, ValueError):
        return ()
    return (status.st_dev, status.st_ino), status.st_size, status.st_mtime_ns, status.st_ctime_ns
