"""The values that a setting takes in a sweep, as typed or as given from Python."""

from __future__ import annotations

import itertools
import math
import re
from collections.abc import Iterable, Mapping
from decimal import Decimal
from typing import Any

from socsim.data import limits
from socsim.data.documents import plain
from socsim.data.units import format_time, parse_time_ns
from socsim.data.validation import brief
from socsim.data.yaml_text import parse_value
from socsim.errors import InputError, located

MAX_POINTS = 200_000  # in one sweep

Vary = dict[str, list[Any]]

_AMOUNT = r"([-+]?(?:\d{1,30}(?:\.\d{1,30})?|\.\d{1,30})(?:[eE][-+]?\d{1,3})?) ?([a-zA-Z\u00b5\u03bc]*)"
_RANGE = re.compile(rf"{_AMOUNT} ?\.\. ?{_AMOUNT}(?: ?(?::|\.\.| step ) ?{_AMOUNT})?", re.ASCII)
_TOKEN = re.compile(r""""[^"]*"|'[^']*'|.""", re.S)


def checked(vary: Mapping[str, Any]) -> Vary:
    """Return each setting's values as a list. Text is parsed as on the command line."""
    if not isinstance(vary, Mapping) or not vary:
        raise InputError("there is nothing to vary", "Name a setting and its values, as in --vary depth=1..6")
    lists = {}
    for setting, given in vary.items():
        with located(f"vary {setting}"):
            lists[str(setting)] = _as_list(given)
        _check_count(math.prod(map(len, lists.values())))
    return lists


def parse_values(text: str) -> list[Any]:
    """Parse `1..6`, `2ms..8ms:0.5ms`, `DSP1,DSP2`, or several of those with commas between them."""
    values: list[Any] = []
    for item in _items(text):
        if not item:
            raise InputError(f"{brief(text)} has an empty value", "Remove the stray comma")
        if found := _RANGE.fullmatch(" ".join(item.replace("...", "..").split())):
            values += _range(item, [pair for pair in _pairs(found.groups()) if pair[0]])
        elif re.match(r"[-+]?\d[\w.]* ?(\.\.|\u2026)|\.\. ?\d|\d+ ?[-\u2013] ?\d+$", item):
            raise InputError(f"{brief(item)} is not a range", "Write it like 1..6, 0..100:25 or 2ms..8ms:2ms")
        else:
            values.append(parse_value(item, "the value"))
        _check_count(len(values))
    return values


def _as_list(given: Any) -> list[Any]:
    if isinstance(given, str):
        given = parse_values(given)
    elif isinstance(given, Mapping) or not isinstance(given, Iterable):
        given = [given]
    elif isinstance(given, set | frozenset):
        given = sorted(given, key=lambda value: (len(str(value)), str(value)))  # the same order in every run
    elif isinstance(given, range):
        _check_count((given.stop - given.start) // given.step)
    if not (values := list(itertools.islice(given, MAX_POINTS + 1))):
        raise InputError("there are no values", "Give at least one")
    _check_count(len(values))
    return list({repr(value): value for value in map(plain, values)}.values())


def _check_count(count: float) -> None:
    limits.check(min(count, 1e30), MAX_POINTS, "the number of points", "Use fewer values, or a larger step")


def _items(text: str) -> list[str]:
    """Split at the commas that are outside brackets and quotes."""
    items, depth = [""], 0
    for token in _TOKEN.findall(text):
        depth += (token in "[{") - (token in "]}")
        if token == "," and not depth:
            items.append("")
        else:
            items[-1] += token
    return [item.strip() for item in items]


def _pairs(groups: tuple[str, ...]) -> list[tuple[str, str]]:
    return list(zip(groups[::2], groups[1::2], strict=True))


def _range(text: str, amounts: list[tuple[str, str]]) -> list[Any]:
    """Expand a range, including both ends. A unit that is given once applies to all three numbers."""
    units = list(dict.fromkeys(unit for _, unit in amounts if unit)) or [""]
    if len({unit.lower() for unit in units}) > 1:
        amounts = [(format_time(parse_time_ns("".join(each))).removesuffix("ms"), "") for each in amounts]
        units = ["ms"]
    first, last, *given = (Decimal(number) for number, _ in amounts)
    if not given and any(end != end.to_integral_value() for end in (first, last)):
        raise InputError(f"{brief(text)} needs a step", "Add one after a colon, as in 0.5..0.9:0.1")
    if not (step := abs(given[0]) if given else Decimal(1)):
        raise InputError(f"{brief(text)} has a step of zero", "Give a larger one")
    steps = abs(last - first) / step
    _check_count(float(steps) + 1)
    numbers = [first + (step if last > first else -step) * index for index in range(int(steps) + 1)]
    if units[0]:
        return [f"{number.normalize():f}{units[0]}" for number in numbers]
    whole = all(each == each.to_integral_value() for each in (first, step))
    return [int(number) if whole else float(number) for number in numbers]
