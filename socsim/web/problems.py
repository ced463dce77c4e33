"""An error as the page shows it: with the line of the file that it names."""

from __future__ import annotations

import re
from collections.abc import Collection
from contextlib import suppress
from pathlib import Path
from typing import NamedTuple

from socsim.data import limits
from socsim.data.files import read_text
from socsim.errors import InputError, SocsimError

_LINES_AROUND = 2
_MAX_COLUMNS = 200


class Problem(NamedTuple):
    error: SocsimError
    line: int = 0
    excerpt: tuple[tuple[int, str], ...] = ()  # the lines around it, with their numbers


def problem_of(error: SocsimError, files_read: Collection[Path]) -> Problem:
    if not isinstance(error, InputError):
        return Problem(SocsimError(str(error)))  # a subclass may hold things that cannot be pickled
    place = re.match(r"(.+?):(\d+)", error.place)
    if place and (path := Path(place[1])) in files_read:
        with suppress(InputError):
            lines = enumerate(read_text(path, limits.MAX_FILE_BYTES).split("\n"), start=1)
            line = int(place[2])
            near = ((at, text[:_MAX_COLUMNS]) for at, text in lines if abs(at - line) <= _LINES_AROUND)
            return Problem(error, line, tuple(near))
    return Problem(error)
