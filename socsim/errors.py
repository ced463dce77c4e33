"""The errors that socsim raises, and the wording that they share."""

from __future__ import annotations

import difflib
from collections.abc import Iterable, Iterator, Sequence
from contextlib import contextmanager


class SocsimError(Exception):
    """The base of every error that socsim raises on purpose."""


class InputError(SocsimError):
    """Something that the user gave cannot be used. Reads as `place: cause. Fix.`"""

    def __init__(self, cause: str, fix: str = "", place: str = "") -> None:
        super().__init__(cause, fix, place)
        self.cause, self.fix, self.place = cause, fix, place

    def __str__(self) -> str:
        sentences = (
            text if text.endswith((".", "?")) else f"{text}." for text in (self.cause, self.fix) if text
        )
        return (f"{self.place}: " if self.place else "") + " ".join(sentences)


class VerifyError(InputError):
    """The files are well formed, but the runtime or the hardware would refuse the graph."""


class ParameterError(VerifyError):
    """A kernel does not have a parameter, or does not accept its value."""


class DeadlockError(SocsimError):
    """The run can make no more progress. The message says who waits for what."""


class InfeasibleError(SocsimError):
    """No setting meets the goal. The message gives the limit and what sets it."""


@contextmanager
def located(place: object, kind: type[InputError] | None = None) -> Iterator[None]:
    """Give `place` to an InputError from inside that has none, and optionally raise it as `kind`."""
    try:
        yield
    except InputError as error:
        if kind and not isinstance(error, kind):
            raise kind(error.cause, error.fix, error.place or str(place)) from error.__cause__
        if error.place:
            raise
        raise type(error)(error.cause, error.fix, str(place)) from error.__cause__


def suggest(word: str, known: Iterable[str], max_names: int = 12) -> str:
    """Return the fix for an unknown name: the nearest known name, or else the list of choices."""
    by_lower = {name.lower(): name for name in known}
    if near := difflib.get_close_matches(str(word).lower(), by_lower, n=1):
        return f"Did you mean '{by_lower[near[0]]}'?"
    names = list(by_lower.values())
    if not names:
        return ""
    choices = ", ".join(names[:max_names])
    if len(names) > max_names:
        return f"Choose from {choices} and {len(names) - max_names} more."
    return f"Choose from {choices}."


def listed(names: Sequence[str], max_names: int = 6) -> str:
    """Return the names in quotes, for a message."""
    text = ", ".join(f"'{name}'" for name in names[:max_names])
    return f"{text} and {len(names) - max_names} more" if names[max_names:] else text


def counted(count: int, noun: str) -> str:
    """Return a count with its noun: `1 buffer` or `3 buffers`."""
    return f"{count:,} {noun}" if count == 1 else f"{count:,} {noun}s"


def joined_with_and(parts: Sequence[str]) -> str:
    """Return `a`, `a and b`, or `a, b and c`."""
    return f"{', '.join(parts[:-1])} and {parts[-1]}" if len(parts) > 1 else "".join(parts)
