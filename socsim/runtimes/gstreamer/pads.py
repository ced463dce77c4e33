"""Pad templates, and what verification finds out about each pad."""

from __future__ import annotations

import re
from dataclasses import dataclass, field
from fractions import Fraction
from typing import Any, NamedTuple

from socsim.data import limits
from socsim.data.shapes import Shape
from socsim.data.units import NS_PER_S
from socsim.runtimes.gstreamer.caps import Caps, Structure
from socsim.runtimes.gstreamer.caps_text import parse_caps
from socsim.runtimes.gstreamer.flow import Flow
from socsim.runtimes.gstreamer.launch.description import Position
from socsim.runtimes.gstreamer.properties import Property


class PadTemplate(NamedTuple):
    """A template with `%u` in its name is for request pads: each link creates one more."""

    name: str
    is_sink: bool
    caps: Caps
    properties: tuple[Property, ...]
    optional: bool  # it may stay unlinked
    independent_caps: bool  # an input whose caps are unrelated to the outputs' caps
    max_pads: int

    @property
    def on_request(self) -> bool:
        return "%" in self.name

    def fits(self, name: str) -> bool:
        return bool(
            re.fullmatch(re.sub("%[ud]", "(?:[0-9]{1,9}|%[ud])", self.name).replace("%s", ".+"), name)
        )

    def numbered(self, number: int) -> str:
        if self.name == "%s":  # any name is accepted
            return ("sink" if self.is_sink else "src") + (f"_{number}" if number else "")
        return re.sub("%[uds]", str(number), self.name)


def sink_pad(
    name: str = "sink",
    caps: str = "ANY",
    *properties: Property,
    optional: bool = False,
    independent_caps: bool = False,
    max_pads: int = limits.MAX_NODES,
) -> PadTemplate:
    return PadTemplate(name, True, parse_caps(caps), properties, optional, independent_caps, max_pads)


def src_pad(
    name: str = "src",
    caps: str = "ANY",
    *properties: Property,
    optional: bool = False,
    max_pads: int = limits.MAX_NODES,
) -> PadTemplate:
    return PadTemplate(name, False, parse_caps(caps), properties, optional, False, max_pads)


@dataclass(eq=False)
class Pad:
    """A linked pad. `pad[NAME]` is the value of one of its properties."""

    element: str
    name: str
    template: PadTemplate
    position: Position  # of its link
    values: dict[str, Any] = field(default_factory=dict)
    peer: Pad = field(init=False, repr=False)
    caps: Structure = field(default_factory=Structure)  # fixed, once it is negotiated
    shape: Shape = field(default_factory=Shape)  # of one buffer
    flow: Flow = field(init=False, repr=False)  # set once the upstream element is prepared

    def __getitem__(self, key: str) -> Any:
        return self.values[key]

    @property
    def rate_fps(self) -> Fraction:
        return self.caps["framerate"]

    @property
    def period_ns(self) -> int:
        return self.stamp_ns(1)

    def stamp_ns(self, number: int) -> int:
        """Return a frame's time stamp, without the error of adding up rounded periods."""
        rate_fps = self.rate_fps
        return number * NS_PER_S * rate_fps.denominator // rate_fps.numerator

    def __str__(self) -> str:
        return f"{self.element}.{self.name}"
