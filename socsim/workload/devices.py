"""The keys of a camera's or a display's clock, in any runtime."""

from __future__ import annotations

import re
from typing import Annotated, Any

from pydantic import Field, WithJsonSchema

from socsim.data.documents import Section
from socsim.data.units import TimeNs, parsed_by
from socsim.data.validation import brief
from socsim.errors import InputError

_MAX_PPM = 100_000


def parse_ppm(given: Any) -> float:
    found = re.fullmatch(r"([-+]?\d{1,9}(?:\.\d{1,9})?) *(ppm|%)|0", str(given).strip().lower())
    if not found:
        raise InputError(f"{brief(given)} is not a drift", "Write it like 50ppm, -50ppm or 0.1%")
    if abs(ppm := float(found[1] or 0) * (1e4 if found[2] == "%" else 1)) > _MAX_PPM:
        raise InputError(f"{brief(given)} is over the limit of 10%", "Change the period instead")
    return ppm


Ppm = Annotated[
    float,
    parsed_by(parse_ppm),
    WithJsonSchema({"type": ["string", "integer"], "description": "Such as 50ppm"}),
]


class DeviceClock(Section):
    # Of a source or display: the time of its first tick. Without it, the figures cover every phase.
    phase_ns: TimeNs | None = Field(None, alias="phase")
    drift_ppm: Ppm | None = Field(None, alias="drift")  # how much faster its clock runs, such as 50ppm
    jitter_ns: TimeNs = Field(0, alias="jitter")  # each tick is up to this much early or late
    exposure_ns: TimeNs | None = Field(None, alias="exposure")  # of a camera; by default a whole period
    # From the sensor's first line to its last; by default a whole period.
    readout_ns: TimeNs | None = Field(None, alias="readout")
    # From the display's first line to its last; by default a whole period.
    scanout_ns: TimeNs | None = Field(None, alias="scanout")

    def clock_keys(self) -> list[str]:
        """Return the clock keys that the file sets."""
        return [
            each.alias or key
            for key, each in DeviceClock.model_fields.items()
            if key in self.model_fields_set
        ]
