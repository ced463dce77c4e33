"""The keys of a node that are common to all runtimes with nodes."""

from __future__ import annotations

from typing import Any, NamedTuple

from pydantic import Field, ValidationInfo, field_validator

from socsim.data.paths import path_or_name
from socsim.data.units import PeriodNs
from socsim.kernels.registry import file_parameters
from socsim.workload.devices import DeviceClock
from socsim.workload.objects import Names
from socsim.workload.timing import Measured


class BaseNode(DeviceClock):
    kernel: str | None = None
    target: str | None = None
    inputs: Names = Field((), alias="in")
    outputs: Names = Field((), alias="out")
    params: dict[str, Any] = Field(default_factory=dict)
    time: Measured | None = None
    period_ns: PeriodNs | None = Field(None, alias="period")

    @field_validator("params")
    @classmethod
    def _with_paths(cls, params: dict[str, Any], info: ValidationInfo) -> dict[str, Any]:
        files = file_parameters(info.data.get("kernel") or "")
        return {name: path_or_name(value) if name in files else value for name, value in params.items()}


class Ref(NamedTuple):
    """An object, or one slot of a delay. `age` 1 is slot -1: the frame before."""

    name: str
    age: int = 0

    def __str__(self) -> str:
        return f"{self.name}@-{self.age}" if self.age else self.name


def split_slot(reference: str) -> tuple[str, str | None]:
    """Split a reference such as `pyr@-1` into the object `pyr` and the slot `-1`."""
    name, at, slot = reference.rpartition("@")
    return (name.strip(), slot.strip()) if at else (reference, None)
