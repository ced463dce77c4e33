"""Give an element the values of its properties, from the launch line and from `elements`."""

from __future__ import annotations

import difflib
from collections.abc import Mapping
from fnmatch import fnmatchcase
from typing import Any, NamedTuple

from socsim.errors import InputError, located, suggest
from socsim.runtimes.gstreamer.declaration import Declared
from socsim.runtimes.gstreamer.properties import Property

CHILD = "::"
_USUALLY_HARMLESS = ("silent", "async-handling", "message-forward")
_MIN_SIMILARITY = 0.85  # an unknown name this similar to a modelled property is reported as misspelt


class Setting(NamedTuple):
    key: str
    value: Any
    place: object
    in_line: bool


def key_of(spelling: str) -> str:
    """GObject accepts `max_size_time` for `max-size-time`."""
    child, separator, name = spelling.rpartition(CHILD)
    return child + separator + name.replace("_", "-")


def apply(element: Declared, setting: Setting) -> None:
    """Set a property. A pad's property can be set only after the element is linked."""
    child, _, name = key_of(setting.key).rpartition(CHILD)
    declared, values = element.all_properties(), element.values
    if child:
        if not (pad := element.pad(child)):
            element.notes.append(
                f"{element.name}: {setting.key} changes nothing, as no pad '{child}' is linked."
            )
            return
        declared, values = {each.name: each for each in pad.template.properties}, pad.values
    with located(setting.place):
        if name not in declared:
            _not_declared(element, name, setting, declared)
            return
        if declared[name].socsim_only and setting.in_line:
            raise InputError(
                f"'{name}' is socsim's, and GStreamer would refuse it",
                f"Move it out of the line, to elements.{element.name}.{name}",
            )
        values[name] = declared[name].read(setting.value)
        element.given[key_of(setting.key)] = setting.place


def is_listed(element: type[Declared], listing: str, name: str) -> bool:
    return any(fnmatchcase(name, pattern) for pattern in element.all_names(listing))


def _not_declared(element: Declared, name: str, setting: Setting, declared: Mapping[str, Property]) -> None:
    usually_harmless = name in _USUALLY_HARMLESS and not element.all_listed
    if is_listed(type(element), "unmodelled", name):
        element.warnings.append(
            f"NOT MODELLED: {setting.key} of '{element.name}' affects timing, and is ignored. "
            f"If you have measured the element, set elements.{element.name}.time."
        )
    elif setting.in_line and (is_listed(type(element), "harmless", name) or usually_harmless):
        pass
    elif name in element.all_names("harmless"):
        element.notes.append(f"{element.name}: {setting.key} does not affect timing.")
    elif (
        element.all_listed
        or not setting.in_line
        or difflib.get_close_matches(name, declared, 1, _MIN_SIMILARITY)
    ):
        known = [*declared, *(each for each in element.all_names("harmless") if "*" not in each)]
        raise InputError(f"{element.factory} has no property '{setting.key}'", suggest(name, known))
    else:
        element.warnings.append(
            f"NOT MODELLED: socsim does not know the property {setting.key} of '{element.name}', and ignores it."
        )
