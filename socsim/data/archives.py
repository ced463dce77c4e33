"""NPZ files, as `numpy.savez` writes them."""

from __future__ import annotations

import zipfile
import zlib
from pathlib import Path

import numpy as np
from numpy.lib.npyio import NpzFile

from socsim.data.inputs import note_input
from socsim.data.shapes import Array
from socsim.errors import InputError


def read_npz(path: Path, max_bytes: int) -> dict[str, Array]:
    """Read the arrays without unpickling. Raises OSError if the file cannot be opened: the caller reports it."""
    fix = "Write it with numpy.savez, from numbers and text only"
    note_input(path)
    try:
        with path.open("rb") as file:
            if file.peek().startswith(np.lib.format.MAGIC_PREFIX):
                raise InputError("it is a single array, not an NPZ archive", fix)
            with NpzFile(file, allow_pickle=False) as archive:
                assert archive.zip
                if sum(member.file_size for member in archive.zip.infolist()) > max_bytes:
                    raise InputError(f"it unpacks to more than {max_bytes >> 20:,} MiB", "Use a smaller one")
                return {name: np.asarray(archive[name]) for name in archive.files}
    except (zipfile.BadZipFile, zlib.error, ValueError, EOFError, MemoryError, RuntimeError):
        raise InputError("it is damaged, or is not an NPZ file of plain arrays", fix) from None
