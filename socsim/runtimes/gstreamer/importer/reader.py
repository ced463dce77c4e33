"""The interface of a reader: it makes a pipeline from one kind of file."""

from __future__ import annotations

from collections.abc import Callable, Iterator, Sequence
from contextlib import contextmanager
from dataclasses import dataclass, field
from typing import Any, NamedTuple

from socsim.errors import InputError
from socsim.hardware.loading import Chip
from socsim.runtimes.gstreamer.launch.description import Description, Text


@dataclass
class ImportedPipeline:
    description: Description  # its positions are in the user's file, so that errors point there
    settings: dict[str, dict[str, Any]] = field(default_factory=dict)  # for the workload's `elements`
    notes: list[str] = field(default_factory=list)
    hint: str = ""  # a likely cause, which is added to an error about the pipeline


@contextmanager
def with_hint(hint: str) -> Iterator[None]:
    """Add a sentence to the fix of an InputError from inside."""
    try:
        yield
    except InputError as error:
        if not hint:
            raise
        raise type(error)(error.cause, f"{InputError(error.fix)} {hint}".lstrip(), error.place) from None


class Reader(NamedTuple):
    kind: str
    recognises: Callable[[str], bool]
    # Parses all the files of its kind, and returns a function that gives their pipeline on a chip.
    read: Callable[[Sequence[Text]], Callable[[Chip], ImportedPipeline]]
