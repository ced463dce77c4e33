"""What all API calls share: logging to the API and ERROR zones, and the naming of new objects."""

from __future__ import annotations

import functools
from collections.abc import Callable, Container
from typing import Any, TypeVar

from socsim.data.validation import brief
from socsim.data.zones import log
from socsim.errors import InputError, SocsimError

Method = TypeVar("Method", bound=Callable[..., Any])


def logged(method: Method) -> Method:
    @functools.wraps(method)
    def call(self: Any, /, *arguments: Any, **keywords: Any) -> Any:
        what = f"{method.__qualname__} on '{self.name}'"
        log("api", what)
        try:
            return method(self, *arguments, **keywords)
        except SocsimError as error:
            log("error", f"{what}: {error}")
            raise

    return call  # type: ignore[return-value]


def new_name(given: str | None, stem: str, taken: Container[str], last: dict[str, int] | None = None) -> str:
    """Return `given`, or else the first unused name of `image`, `image_2`, `image_3` and so on.

    `last` keeps each stem's last number, so that a program with thousands of objects does not search from 1.
    """
    if given is None:
        last = {} if last is None else last
        number = last.get(stem, 1)
        while (name := f"{stem}_{number}" if number > 1 else stem) in taken:
            number += 1
        last[stem] = number
        return name
    if not isinstance(given, str) or not given.strip() or "@" in given:
        raise InputError(f"{brief(given)} cannot be a name", "Give some text without an @")
    if given in taken:
        raise InputError(f"the name '{given}' is taken", "Choose another, or leave it out")
    return given
