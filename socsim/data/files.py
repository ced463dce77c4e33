"""Read users' text files, and write results atomically."""

from __future__ import annotations

import errno
import os
import re
import tempfile
import zlib
from collections.abc import Iterator
from contextlib import contextmanager, suppress
from functools import cache
from pathlib import Path
from typing import TYPE_CHECKING

from socsim.data.inputs import note_input
from socsim.data.replacing import refuse_input, replace_file
from socsim.errors import InputError

if TYPE_CHECKING:
    import pandas as pd

_ENCODINGS = ("utf-8", "utf-8-sig", "utf-16", "utf-16-le", "utf-16-be", "cp1252")


@cache
def bundled_folder(name: str) -> Path:
    """Find `hw_models` or `workloads`. It is inside the package in a wheel, and beside it in a checkout."""
    package = Path(__file__).parent.parent
    return package / name if (package / name).is_dir() else package.parent / name


def path_from(folder: Path, name: str | Path) -> Path:
    """Return the path that a file in `folder` means by `name`. `~` is the home folder, as in a shell."""
    return folder / os.path.expanduser(name)  # noqa: PTH111 (Path.expanduser raises for an unknown user)


def read_bytes(path: Path, limit_bytes: int) -> bytes:
    note_input(path)
    try:
        with path.open("rb") as file:
            size_bytes = os.fstat(file.fileno()).st_size  # 0 for a pipe
            # `read` allocates all that it is asked for, which is slow for a small file with a large limit.
            content = file.read(size_bytes + 1) if size_bytes <= limit_bytes else b""
            if len(content) > size_bytes:
                content += file.read(limit_bytes - size_bytes)
    except (OSError, ValueError) as error:
        if os.path.isdir(path):  # noqa: PTH112 (never raises)
            raise InputError("this is a folder", "Name a file", str(path)) from None
        cause = getattr(error, "strerror", error)
        raise InputError(f"cannot read the file: {cause}", "Check the path", str(path)) from None
    if max(size_bytes, len(content)) > limit_bytes:
        raise InputError(
            f"the file is over the limit of {limit_bytes:,} bytes",
            "Check that it is the right file",
            str(path),
        )
    return content


def read_text(path: Path, limit_bytes: int) -> str:
    return decode(read_bytes(path, limit_bytes))


def decode(content: bytes) -> str:
    """Decode UTF-8, UTF-16 or Windows-1252, with or without a BOM. All line ends become LF."""
    import chardet

    found = chardet.detect(content, include_encodings=_ENCODINGS, max_bytes=len(content) + 1)
    text = content.decode(found["encoding"] or "utf-8", errors="replace")
    return text.lstrip("\ufeff").replace("\r\n", "\n").replace("\r", "\n")


@contextmanager
def whole_file(path: Path) -> Iterator[Path]:
    """Yield a temporary path with the same suffix. It replaces `path` only if all of it was written.

    An input of the running command is never replaced. A file that socsim did not write is kept as a backup.
    """
    try:
        refuse_input(path)
        if path.exists() and not (path.is_file() or path.is_dir()):
            with _written_to_stream(path) as draft:
                yield draft
            return
        real = path.resolve()  # write through a symbolic link, and keep the link
        real.parent.mkdir(parents=True, exist_ok=True)
        draft = real.with_name(f".{os.urandom(4).hex()}.{path.name}")
        try:
            yield draft
            replace_file(real, draft)
        finally:
            with suppress(OSError):
                draft.unlink()
    except OSError as error:
        in_the_way = isinstance(error, FileExistsError | NotADirectoryError)
        cause = "a file stands where its folder should be" if in_the_way else error.strerror or error
        fix = "Free some space" if error.errno == errno.ENOSPC else "Choose a place that you can write to"
        raise InputError(f"cannot write the file: {cause}", fix, str(path)) from None


@contextmanager
def _written_to_stream(path: Path) -> Iterator[Path]:
    """Like `whole_file`, for a pipe or a device. It is written to, and never replaced."""
    with tempfile.TemporaryDirectory() as folder:
        yield (draft := Path(folder) / path.name)
        path.write_bytes(draft.read_bytes())


def write_text(path: Path, text: str) -> Path:
    with whole_file(path) as draft:
        draft.write_text(text, encoding="utf-8")
    return path


def write_csv(path: Path, table: pd.DataFrame) -> Path:
    """Write a table. Text that a spreadsheet would run as a formula gets a leading apostrophe."""
    safe = table.rename(columns=csv_text)
    for column in safe.select_dtypes(exclude=["number", "bool"]):
        safe[column] = safe[column].map(csv_text)
    with whole_file(path) as draft:
        safe.to_csv(draft, index=False)
    return path


def csv_text(cell: object) -> object:
    return f"'{cell}" if isinstance(cell, str) and cell.lstrip(" ").startswith(tuple("=+-@\t\r")) else cell


def file_stem(name: str) -> str:
    """Make a user's name safe as part of a file name. Different names stay different."""
    safe = re.sub(r"[^\w-]", "_", name)[:60]
    return safe if safe == name else f"{safe}-{zlib.crc32(name.encode(errors='replace')):08x}"
