"""Parse caps such as `video/x-raw(memory:NVMM), width=(int)[1, 4096], format={NV12, RGB}`."""

from __future__ import annotations

import re
from fractions import Fraction
from functools import lru_cache

from socsim.data.validation import brief
from socsim.errors import InputError
from socsim.runtimes.gstreamer.caps import ANY, SYSTEM_MEMORY, Caps, Field, Fixed, Range, Structure

_QUOTED = r'"(?:\\.|[^"\\])*+"'
_HEAD = re.compile(r"\s*+([A-Za-z][\w/.+:-]*+)\s*+(?:\(([^()]*+)\))?\s*+", re.ASCII)
_FIELD = re.compile(
    r",\s*+(?P<key>[\w/.+:-]++)\s*+=\s*+(?:\(\s*+(?P<type>\w++)\s*+\))?\s*+"
    rf"(?P<value>{_QUOTED}|\[[^\[\]]*+\]|\{{[^{{}}]*+\}}|<(?:[^<>]|<[^<>]*+>)*+>|[\w/.+:-]++)\s*+",
    re.ASCII,
)
_EXAMPLE = "Write them like video/x-raw,format=NV12,width=1280,height=720,framerate=30/1"
# In GStreamer, a value of another type in these fields matches nothing, so negotiation would fail.
_TYPES: dict[str, tuple[type, str]] = {
    "width": (int, "1280"),
    "height": (int, "720"),
    "framerate": (Fraction, "30/1"),
    "format": (str, "NV12"),
}


@lru_cache(maxsize=1024)
def parse_caps(text: str) -> Caps:
    if text.strip() == "ANY":
        return ANY
    structures: list[Structure] = []
    at = 0
    while text[at:].strip() or not structures:
        if not (head := _HEAD.match(text, at)):
            raise InputError(f"the caps have no media type at {brief(text[at:])}", _EXAMPLE)
        fields, at = {}, head.end()
        while found := _FIELD.match(text, at):
            fields[found["key"]] = _field(found["key"], found["value"], found["type"])
            at = found.end()
        if fields.get("framerate") == 0:  # 0/1 means a variable rate
            del fields["framerate"]
        if text[at:].strip() == ",":
            at = len(text)
        if text[at : at + 1] not in (";", ""):
            raise InputError(f"the caps cannot be read from {brief(text[at:])}", _EXAMPLE)
        structures.append(Structure(head[1], fields, (head[2] or SYSTEM_MEMORY).strip()))
        at += 1
    return tuple(structures)


def _field(key: str, text: str, kind: str | None) -> Field:
    if text[0] not in "[{":
        return _fixed(key, text, kind)
    values = [_fixed(key, each.strip(), kind) for each in text[1:-1].split(",")]
    if text[0] == "{":
        return values if len(values) > 1 else values[0]
    numbers = [each for each in values if not isinstance(each, str)]
    if numbers != values or len(numbers) not in (2, 3) or numbers[0] >= numbers[1]:
        raise InputError(f"{key}={brief(text)} is not a range", "Write the lower end first, as in [1, 4096]")
    return Range(numbers[0], numbers[1], max(int(numbers[2]), 1) if numbers[2:] else 1)


def _fixed(key: str, text: str, kind: str | None) -> Fixed:
    if typed := re.fullmatch(r"\((\w+)\)\s*(.*)", text):
        kind, text = typed[1], typed[2]
    value = _value(text.strip('"'), kind)
    wanted, example = _TYPES.get(key, (object, ""))
    if not isinstance(value, wanted):
        raise InputError(f"{key} cannot be {brief(text)}", f"Write it like {key}={example}")
    return value


def _value(text: str, kind: str | None) -> Fixed:
    if kind in ("string", "str", "s"):
        return text
    if re.fullmatch(r"[-+]?[0-9]{1,18}", text):
        return Fraction(text) if kind == "fraction" else int(text)
    if re.fullmatch(r"[0-9]{1,10}/0*[1-9][0-9]{0,9}", text):
        return Fraction(text)
    if re.fullmatch(r"[-+]?[0-9]{0,18}\.[0-9]{1,18}", text):
        return float(text)
    return text
