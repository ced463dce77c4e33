"""Quantities as people type them: times, rates, sizes and byte counts."""

from __future__ import annotations

import re
from collections.abc import Callable, Mapping
from contextlib import suppress
from typing import Annotated, Any

from pydantic import BeforeValidator, Field, WithJsonSchema

from socsim.data import limits
from socsim.data.formats import format_name
from socsim.data.validation import brief
from socsim.errors import InputError

NS_PER_MS = 10**6
NS_PER_S = 10**9

_TIME_NS = {
    "ns": 1, "us": 1e3, "usec": 1e3, "usecs": 1e3, "ms": 1e6, "msec": 1e6, "msecs": 1e6,
    "s": 1e9, "sec": 1e9, "secs": 1e9, "min": 60e9, "h": 3600e9,
}  # fmt: skip
_RATE_HZ = {"fps": 1, "hz": 1, "khz": 1e3, "mhz": 1e6, "ghz": 1e9}
_BYTES = {
    "": 1,
    "b": 1,
    "bytes": 1,
    "kb": 1e3,
    "mb": 1e6,
    "gb": 1e9,
    "kib": 2**10,
    "mib": 2**20,
    "gib": 2**30,
    "tb": 1e12,
    "tib": 2**40,
}
_CYCLES = {f"{prefix}{word}": scale for prefix, scale in {"": 1, "k": 1e3, "m": 1e6, "g": 1e9}.items()
           for word in ("", "cycles")}  # fmt: skip

_QUANTITY = re.compile(r"([-+]?(?:\d[\d_]{0,40}\.?\d{0,40}|\.\d{1,40})(?:e[-+]?\d{1,4})?)([a-z]*)", re.ASCII)


def _split(given: object, what: str, example: str) -> tuple[float, str]:
    """Split a quantity into its number and its lower-case unit."""
    # Spaces are dropped, except between digits. The micro sign and the Greek letter both stand for "u".
    spaced = " ".join(str(given).split())
    text = re.sub(r"(?<=\D) | (?=\D)", "", spaced).lower().translate({0xB5: "u", 0x3BC: "u"})
    if re.match(r"[-+]?\d+,\d", text):
        raise InputError(
            f"{brief(given)} has a comma, which may be a decimal comma or a thousands separator",
            f"Use a decimal point and no separator, as in {example}",
        )
    if not (found := _QUANTITY.fullmatch(text)):
        raise InputError(f"{brief(given)} is not {what}", f"Write it like {example}")
    number = float(found[1].replace("_", ""))
    if number < 0:
        raise InputError(f"{brief(given)} is negative", f"Write it like {example}")
    return number, found[2]


def _quantity(given: object, scales: Mapping[str, float], what: str, example: str) -> float:
    number, unit = _split(given, what, example)
    if unit in scales:
        return number * scales[unit]
    if unit:
        raise InputError(
            f"{brief(given)} has the unit '{unit}', and must be {what}", f"Write it like {example}"
        )
    if number:
        raise InputError(f"{brief(given)} has no unit", f"Add one, as in {example}; decimals take a point")
    return 0


def parse_time_ns(given: object) -> int:
    time_ns = _quantity(given, _TIME_NS, "a time", "33.3ms or 500us")
    if time_ns > limits.MAX_TIME_NS:
        raise InputError(f"{brief(given)} is over the limit of one hour", "Check the unit")
    return round(time_ns)


def parse_rate_hz(given: object, bare: bool = False) -> float:
    """Parse a frequency. With `bare`, a number without a unit is in hertz."""
    rate_hz = _quantity(given, _RATE_HZ | ({"": 1} if bare else {}), "a rate", "30fps or 650MHz")
    if not 1e-3 <= rate_hz <= 1e12:
        raise InputError(f"{brief(given)} is not a usable rate", "Give one between 0.001Hz and 1000GHz")
    return rate_hz


def parse_period_ns(given: object) -> int:
    """Parse the time between two frames. It may be given as a rate."""
    is_rate = _split(given, "a period", "33.3ms or 30fps")[1] in _RATE_HZ
    period_ns = round(NS_PER_S / parse_rate_hz(given)) if is_rate else parse_time_ns(given)
    if period_ns < 1:
        raise InputError("a period cannot be zero", "Write it like 33.3ms or 30fps, or leave it out")
    return period_ns


def parse_bytes(given: object) -> int:
    size_bytes = _quantity(given, _BYTES, "a number of bytes", "4096, 1.5MB or 64KiB")
    limits.check(size_bytes, limits.MAX_OBJECT_BYTES, "the number of bytes", "Check the unit")
    return round(size_bytes)


def parse_cycles(given: object) -> float:
    cycles = _quantity(given, _CYCLES, "a number of cycles", "1200000 or 1.2M cycles")
    limits.check(cycles, 10**13, "the number of cycles", "Check the figure")
    return cycles


def parse_size(given: object) -> tuple[int, int]:
    """Parse (width, height) from `1920x1080`, `1920 X 1080` or `[1920, 1080]`."""
    text = "x".join(map(str, given)) if isinstance(given, list | tuple) else str(given)
    if not (found := re.fullmatch(r"\s*([0-9]{1,12})\s*[xX*\u00d7]\s*([0-9]{1,12})\s*", text)):
        raise InputError(f"{brief(given)} is not a size", "Write the width and height like 1920x1080")
    width, height = int(found[1]), int(found[2])
    if not width or not height:
        raise InputError(f"{brief(given)} has no pixels", "Make both sides at least 1")
    check_picture_size(width, height)
    return width, height


def check_picture_size(width: int, height: int) -> None:
    limits.check(
        max(width, height), limits.MAX_PICTURE_SIDE, "the picture's longer side", "Use a smaller picture"
    )
    limits.check(
        width * height, limits.MAX_PICTURE_PIXELS, "the picture's pixel count", "Use a smaller picture"
    )


def format_time(time_ns: float) -> str:
    """Format a time as it is written in a file, exact to the nanosecond."""
    return f"{time_ns / NS_PER_MS:.6f}".rstrip("0").rstrip(".") + "ms"


def format_bytes(size_bytes: float) -> str:
    for unit, scale in (("GB", 1e9), ("MB", 1e6), ("kB", 1e3)):
        if abs(size_bytes) >= scale:
            return f"{size_bytes / scale:.1f} {unit}"
    return f"{size_bytes:.0f} bytes"


def parsed_by(parse: Callable[[Any], Any]) -> BeforeValidator:
    """Make a parser that raises InputError into a validator for a pydantic field."""

    def validate(given: Any) -> Any:
        try:
            return parse(given)
        except InputError as error:
            raise ValueError(str(error)) from error

    return BeforeValidator(validate)


def _typed_as(description: str, *types: str) -> WithJsonSchema:
    return WithJsonSchema({"type": ["string", *types], "description": description})


def _checked_count(given: Any) -> Any:
    if isinstance(given, bool):
        raise InputError(f"{str(given).lower()} is not a number", "Give a whole number")
    with suppress(TypeError, ValueError, OverflowError):  # pydantic reports what is not a number
        limits.check(int(given), limits.MAX_NUMBER, "the number", "Check it")
    return given


# Field types for the file formats.
TimeNs = Annotated[int, parsed_by(parse_time_ns), _typed_as("A time, such as 33.3ms or 500us")]
PeriodNs = Annotated[int, parsed_by(parse_period_ns), _typed_as("A period, such as 33.3ms or 30fps")]
RateHz = Annotated[float, parsed_by(parse_rate_hz), _typed_as("A rate, such as 650MHz")]
Bytes = Annotated[int, parsed_by(parse_bytes), _typed_as("Bytes, such as 4096 or 1.5MB", "integer")]
Cycles = Annotated[float, parsed_by(parse_cycles), _typed_as("Cycles, such as 1.2M", "number")]
Size = Annotated[tuple[int, int], parsed_by(parse_size), _typed_as("A size, such as 1920x1080", "array")]
FormatName = Annotated[str, parsed_by(format_name), _typed_as("A format, such as U8 or NV12")]
Count = Annotated[int, Field(ge=1), parsed_by(_checked_count)]
