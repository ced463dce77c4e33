"""Replace a file without losing anything that the user wrote.

For each file that it writes, socsim leaves an empty receipt in its cache, named after the file's path and
content. A file with no receipt is the user's. So losing the cache only costs a needless backup.
"""

from __future__ import annotations

import hashlib
import itertools
import os
import sys
from collections.abc import Iterator
from contextlib import ExitStack, contextmanager, suppress
from pathlib import Path

from socsim.data.inputs import is_input, was_written_meanwhile
from socsim.errors import InputError


def cache_folder() -> Path:
    return Path(os.environ.get("XDG_CACHE_HOME") or os.path.expanduser("~/.cache"), "socsim")  # noqa: PTH111


@contextmanager
def folder_lock(folder: Path) -> Iterator[None]:
    """Lock a folder while several files are written, so that concurrent commands do not mix their results."""
    from filelock import FileLock

    name = hashlib.sha256(os.fsencode(folder.resolve())).hexdigest()[:32]
    with ExitStack() as held:
        # A cache that cannot be locked must not stop the command.
        with suppress(OSError, NotImplementedError):
            held.enter_context(FileLock(cache_folder() / "written" / f"{name}.lock"))
        yield


def refuse_input(path: Path) -> None:
    if is_input(path):
        fix = "Give --out another name, or work from a copy"
        raise InputError("this file is one of the command's inputs, so it is not replaced", fix, str(path))


def replace_file(path: Path, draft: Path) -> None:
    """Move `draft` to `path`. A file there that socsim did not write is first renamed to NAME.N.bak."""
    new = _receipt(path, draft)
    if path.is_file() and path.stat().st_size:
        old = _receipt(path, path)
        if old != new and (not _remove_receipt(old) or was_written_meanwhile(path)):
            names = (path.with_name(f"{path.name}.{number}.bak") for number in itertools.count(1))
            kept = path.rename(next(name for name in names if not os.path.lexists(name)))
            print(f"note: The earlier {path.name} is kept as {kept.name}.", file=sys.stderr)
    with suppress(OSError):
        new.parent.mkdir(parents=True, exist_ok=True)
        new.touch()
    draft.replace(path)


def _receipt(path: Path, content: Path) -> Path:
    with content.open("rb") as file:
        digest = hashlib.file_digest(file, lambda: hashlib.sha256(os.fsencode(path) + b"\0"))
    return cache_folder() / "written" / digest.hexdigest()[:32]


def _remove_receipt(receipt: Path) -> bool:
    """Delete a receipt, and return whether it existed."""
    try:
        receipt.unlink()
    except OSError:
        return False
    return True
