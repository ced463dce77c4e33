"""The properties of a camera's or a display's clock. Only socsim has them, so they are never in a launch line."""

from __future__ import annotations

from dataclasses import dataclass
from typing import Any, Literal

from socsim.plan.model import Pace
from socsim.plan.pacing import pace_of
from socsim.runtimes.gstreamer.element import Element
from socsim.runtimes.gstreamer.properties import Property, Time
from socsim.workload.devices import DeviceClock, parse_ppm


@dataclass(frozen=True)
class _Drift(Property):
    def read(self, given: Any) -> float:
        return parse_ppm(given)

    @property
    def values(self) -> str:
        return "such as 50ppm"


_ANY_CLOCK = (
    Time(
        "phase", None, "The phase of its clock. Without it, the figures cover every phase.", socsim_only=True
    ),
    _Drift("drift", None, "How much too fast its clock runs.", socsim_only=True),
    Time("jitter", None, "The maximum time by which a tick is early or late.", socsim_only=True),
)
CAMERA_CLOCK = (
    *_ANY_CLOCK,
    Time("exposure", None, "The sensor's exposure time. By default a whole frame.", socsim_only=True),
    Time(
        "readout",
        None,
        "The time from the sensor's first line to its last. By default a whole frame.",
        socsim_only=True,
    ),
)
DISPLAY_CLOCK = (
    *_ANY_CLOCK,
    Time(
        "scanout",
        None,
        "The time from the display's first line to its last. By default a whole frame.",
        socsim_only=True,
    ),
)


def device_pace(element: Element, period_ns: int, kind: Literal["source", "display"]) -> Pace:
    given = {
        each.alias: value
        for each in DeviceClock.model_fields.values()
        if each.alias and (value := element.values.get(each.alias)) is not None
    }
    return pace_of(DeviceClock.model_construct(**given), period_ns, kind)
