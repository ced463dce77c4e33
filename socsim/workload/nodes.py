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
    kernel: str | None = None  # from `socsim list kernels`; a node with a `time` needs none
    target: str | None = None  # by default, the SoC's choice for the kernel
    inputs: Names = Field((), alias="in")  # data objects, in the kernel's order
    outputs: Names = Field((), alias="out")  # data objects, in the kernel's order
    params: dict[str, Any] = Field(default_factory=dict)  # the kernel's parameters
    time: Measured | None = None  # your own measurement, which replaces the SoC's cost
    # Paces a source: the node ends at the first multiple of the period that its work allows.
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
