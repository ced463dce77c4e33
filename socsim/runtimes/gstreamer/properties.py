"""How an element declares a property: its default, what it means, and how a value is read."""

from __future__ import annotations

import math
import re
from collections.abc import Mapping, Sequence
from dataclasses import KW_ONLY, dataclass
from typing import Any

from socsim.data import limits
from socsim.data.units import parse_time_ns
from socsim.data.validation import brief
from socsim.errors import InputError, suggest
from socsim.runtimes.gstreamer.caps import Caps
from socsim.runtimes.gstreamer.caps_text import parse_caps
from socsim.workload.timing import Timing, parse_timing

INT_MAX, UINT_MAX, UINT64_MAX = 2**31 - 1, 2**32 - 1, 2**64 - 1
_FLAGS = dict.fromkeys(("true", "yes", "t", "1"), True) | dict.fromkeys(("false", "no", "f", "0"), False)


@dataclass(frozen=True)
class Property:
    """A text property. A value comes as text from a launch line, and as any YAML value from `elements`."""

    name: str
    default: Any
    doc: str
    _: KW_ONLY
    tune: Sequence[Any] = ()  # values that all do the same job, for tune and the advice to try
    socsim_only: bool = False  # it is set under `elements`, and never appears in a launch line

    def read(self, given: Any) -> Any:
        if isinstance(given, dict | list) or given is None:
            raise InputError(f"{self.name} cannot be {brief(given)}", "Give one value")
        return str(given)

    def to_text(self, value: Any) -> str:
        """Return the value as it is written in a launch line."""
        return str(value)

    @property
    def values(self) -> str:
        """The allowed values, as the element reference shows them."""
        return "text"


@dataclass(frozen=True)
class Integer(Property):
    low: int = 0
    high: int = UINT_MAX

    def read(self, given: Any) -> int:
        text = str(given).strip().lower()
        if re.fullmatch(r"[-+]?0[0-7]{1,22}", text):
            number = int(text, 8)
        elif re.fullmatch(r"[-+]?(0|[1-9][0-9]{0,20}|0x[0-9a-f]{1,16})", text):
            number = int(text, 0)
        else:
            raise InputError(f"{self.name} cannot be {brief(given)}", "Give a whole number")
        if number == -1 and self.low == 0 and self.high in (UINT_MAX, UINT64_MAX):
            return self.high  # -1 wraps around, as in C
        if not self.low <= number <= self.high:
            raise InputError(f"{self.name} cannot be {number}", f"Give {self.values}")
        return number

    @property
    def values(self) -> str:
        return f"{self.low} or more" if self.high >= INT_MAX else f"{self.low} to {self.high}"


@dataclass(frozen=True)
class Time(Integer):
    """A time, as an integer in the unit that GStreamer uses for the property. `200ms` is accepted too."""

    high: int = limits.MAX_TIME_NS
    unit: str = "ns"

    def read(self, given: Any) -> int:
        if self.socsim_only or (isinstance(given, str) and given.endswith("s")):
            given = round(parse_time_ns(given) / parse_time_ns(f"1{self.unit}"))
        return super().read(given)

    @property
    def values(self) -> str:
        if self.socsim_only:
            return "a time, such as 5ms"
        if self.high == limits.MAX_TIME_NS:
            return f"{self.unit}, up to an hour"
        return f"{super().values}, in {self.unit}"


@dataclass(frozen=True)
class Real(Property):
    low: float = 0
    high: float = 1

    def read(self, given: Any) -> float:
        try:
            number = float(given)
        except (TypeError, ValueError):
            number = math.nan
        if not self.low <= number <= self.high:
            raise InputError(f"{self.name} cannot be {brief(given)}", f"Give {self.values}")
        return number

    @property
    def values(self) -> str:
        return f"{self.low:g} to {self.high:g}"


class Flag(Property):
    def read(self, given: Any) -> bool:
        if (flag := _FLAGS.get(str(given).lower())) is None:
            raise InputError(f"{self.name} cannot be {brief(given)}", "Give true or false")
        return flag

    def to_text(self, value: Any) -> str:
        return str(value).lower()

    @property
    def values(self) -> str:
        return "true, false"


@dataclass(frozen=True)
class Choice(Property):
    """An enumeration, given by name or by number. Its value is the name."""

    choices: Sequence[str] | Mapping[int, str] = ()

    @property
    def numbered(self) -> Mapping[int, str]:
        return self.choices if isinstance(self.choices, Mapping) else dict(enumerate(self.choices))

    def read(self, given: Any) -> str:
        # YAML 1.1 and the command line read `no` as false.
        text = "0" if given is False else str(given).lower()
        for number, name in self.numbered.items():
            if text in (str(number), name.lower()):
                return name
        raise InputError(f"{self.name} cannot be {brief(given)}", suggest(text, self.numbered.values(), 30))

    @property
    def values(self) -> str:
        return ", ".join(f"{name} ({number})" for number, name in self.numbered.items())


class Integers(Property):
    """An array, such as `<0, 640>`. A single number is an array of one."""

    def read(self, given: Any) -> tuple[int, ...]:
        items = given if isinstance(given, list) else str(given).strip().strip("<>").split(",")
        number = Integer(self.name, 0, "", low=-INT_MAX)
        return tuple(number.read(re.sub(r"\(\w+\)", "", str(each))) for each in items if str(each).strip())

    def to_text(self, value: Any) -> str:
        return f"<{','.join(map(str, value))}>"

    @property
    def values(self) -> str:
        return "<a, b, ...>"


class Names(Property):
    def read(self, given: Any) -> tuple[str, ...]:
        items = given if isinstance(given, list) else str(given).split(",")
        return tuple(str(each).strip() for each in items)

    @property
    def values(self) -> str:
        return "names"


class CapsProperty(Property):
    def read(self, given: Any) -> Caps:
        return parse_caps(super().read(given))

    def to_text(self, value: Any) -> str:
        return ";".join(map(str, value))

    @property
    def values(self) -> str:
        return "caps"


class Measured(Property):
    def read(self, given: Any) -> Timing:
        return parse_timing(given)

    @property
    def values(self) -> str:
        return "a time, as for a node"


def declare(*properties: Property) -> tuple[Property, ...]:
    """Return an element's `properties`. With a plain tuple, mypy would fix their number and types in subclasses."""
    return properties
