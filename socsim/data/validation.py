"""Reword pydantic's validation errors as one InputError."""

from __future__ import annotations

import re
import types
import typing
from collections.abc import Callable, Iterable, Mapping
from numbers import Integral
from typing import Any

from pydantic import ValidationError

from socsim.errors import InputError, suggest

KeyPath = tuple[str | int, ...]

_EXPECTED = {
    "dict_type": "keys and values, such as {name: value}",
    "model_type": "keys and values, such as {name: value}",
    "list_type": "a list, such as [a, b]",
    "tuple_type": "a list, such as [a, b]",
    "string_type": "text",
}


def first_error(
    error: ValidationError, keys_at: Callable[[KeyPath], Iterable[str]]
) -> tuple[KeyPath, InputError]:
    """Return the most useful error and its key path. `keys_at` gives the keys that a mapping may have."""
    # A misspelt key also makes the right one missing; the misspelling is the cause.
    finding = min(error.errors(), key=lambda found: found["type"] != "extra_forbidden")
    path, kind, given = finding["loc"], finding["type"], brief(finding["input"])
    context: dict[str, Any] = finding.get("ctx", {})
    if kind == "extra_forbidden":
        return path, InputError(f"unknown key '{path[-1]}'", suggest(str(path[-1]), keys_at(path[:-1])))
    if kind == "missing":
        return path[:-1], InputError(f"'{path[-1]}' is missing", "Add it")
    if kind == "value_error" and isinstance(inner := context["error"].__cause__, InputError):
        return path, inner
    if kind == "literal_error":
        choices = re.findall(r"'([^']*)'", context["expected"])
        fix = suggest(str(finding["input"]), choices) if choices else f"Use {context['expected']}"
        return path, InputError(f"{given} is not one of the choices", fix)
    message = finding["msg"].removeprefix("Value error, ")
    fix = f"Give {_EXPECTED[kind]}" if kind in _EXPECTED else message.replace("Input should", "It must")
    return path, InputError(f"{given} cannot be used here", fix)


def choices_of(annotation: Any) -> dict[str, Any]:
    """Return the values that a `Literal` type allows, each by its text in lower case."""
    origin, arguments = typing.get_origin(annotation), typing.get_args(annotation)
    if origin is typing.Literal:
        return {str(each).lower(): each for each in arguments}
    if origin in (typing.Union, types.UnionType, typing.Annotated) and str not in arguments:
        return {text: value for each in arguments for text, value in choices_of(each).items()}
    return {}


def as_choice(given: Any, choices: Mapping[str, Any]) -> Any:
    """Return the choice that `given` spells in another case, with spaces around it, or as a quoted number."""
    return choices.get(given.strip().lower(), given) if isinstance(given, str) else given


def whole_number(name: str, given: object) -> int:
    """Check that an argument, such as a seed, is an integer from 0, and return it as a Python int."""
    if not isinstance(given, Integral) or given < 0:
        raise InputError(f"{name} is {given!r}", "Give a whole number from 0")
    return int(given)


def brief(value: object) -> str:
    """Quote a user's value for a message, and shorten it if it is long."""
    if value is None:
        return "an empty value"
    text = repr(value)
    return text if len(text) <= 60 else f"{text[:57]}..."
