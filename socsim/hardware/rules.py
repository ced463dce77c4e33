"""The `rules` section of a SoC file: what the vendor's own software accepts on a board."""

from __future__ import annotations

from collections.abc import Iterable
from fnmatch import fnmatchcase
from typing import Annotated

from pydantic import BeforeValidator, Field

from socsim.data.documents import Section
from socsim.data.units import Count, FormatName, Size

Patterns = Annotated[
    tuple[str, ...], BeforeValidator(lambda given: [given] if isinstance(given, str) else given)
]


class KernelRules(Section):
    """The rules for one kernel or family. A kernel inherits the keys that it leaves out from its family."""

    # The targets that have the kernel, by name or pattern. If empty, the vendor's software lacks the kernel.
    targets: Patterns | None = None
    formats: dict[str, tuple[FormatName, ...]] = Field(default_factory=dict)  # the accepted formats, by port
    lacks: tuple[FormatName, ...] = ()  # formats that no port takes
    # The accepted values, by parameter.
    values: dict[str, tuple[str | int | bool, ...]] = Field(default_factory=dict)
    most: dict[str, int] = Field(default_factory=dict)  # the maximum, by parameter
    sizes: dict[str, tuple[Size, Size]] = Field(default_factory=dict)  # minimum and maximum, by input
    most_inputs: Count | None = None  # of one node
    most_outputs: Count | None = None  # of one node
    most_instances: Count | None = None  # nodes and replicas on one engine
    # The minimum and maximum width and height, by port.
    sides: dict[str, tuple[Count, Count]] = Field(default_factory=dict)
    waived: tuple[str, ...] = ()  # rules in the kernel's declaration that do not apply to this SoC


class Rules(Section):
    # The targets that the vendor's software has. Any other target has every kernel that its engine has a cost
    # for.
    targets: tuple[str, ...] = ("*",)
    outside: dict[str, str] = Field(default_factory=dict)  # targets that it lacks, and what each models
    # By name, by `family.*`, or `*`. For a kernel with an entry, the rules in its declaration also apply.
    kernels: dict[str, KernelRules] = Field(default_factory=dict)
    lifted: Patterns = ()  # rules that are switched off, by name or by a pattern such as `*.targets`


def matches(names: Iterable[str], patterns: Iterable[str]) -> bool:
    return any(fnmatchcase(name, pattern) for pattern in patterns for name in names)
