"""The `ports` section of a SoC file: its camera and display ports. A kind that is left out has no limit."""

from __future__ import annotations

from typing import Annotated

from pydantic import Field

from socsim.data.documents import Section
from socsim.data.units import Count, RateHz


class CameraPorts(Section):
    """MIPI CSI-2 receivers, all alike."""

    count: Annotated[Count, Field(le=16)]  # each camera needs one port, and may use any
    lanes: Count = 4  # of each port
    lane_gbit_s: Annotated[float, Field(ge=1e-3, le=1e6)]
    virtual_channels: Annotated[Count, Field(le=32)] = 4  # how many cameras can share a port


class DisplayPorts(Section):
    pipes: Count  # how many pictures it can show at once, on one screen or several
    pixel_clock_hz: RateHz = Field(alias="pixel_clock")  # of its fastest output


class Ports(Section):
    cameras: CameraPorts | None = None
    displays: DisplayPorts | None = None
