"""The SoC file format."""

from __future__ import annotations

import math
import re
from functools import cached_property
from typing import Annotated, Any, ClassVar, Literal

from pydantic import BeforeValidator, Field

from socsim.data.documents import Document, Section, Tree
from socsim.data.units import Bytes, Count, RateHz, TimeNs
from socsim.data.validation import KeyPath
from socsim.errors import VerifyError, suggest
from socsim.hardware.network_unit import NetworkUnit
from socsim.hardware.origins import Origin
from socsim.hardware.ports import Ports
from socsim.hardware.rules import Rules

AND = "+"  # between the names of targets that share one node's work

Price = Annotated[float, Field(ge=0, le=1e12)]
# By unit of a kernel's work: `pixel`, `line`, `read_byte`, `pass`... A bare number is for each pixel.
Prices = Annotated[
    dict[str, Price],
    BeforeValidator(
        lambda given: given if isinstance(given, dict) else {"pixel": given},
        json_schema_input_type=dict[str, Price] | Price,
    ),
]
Positive = Annotated[float, Field(ge=1e-3, le=1e9)]
# The load that others may put on DDR, as a share of what is usable, before an engine is delayed.
Tolerance = Annotated[float, Field(ge=0, le=1)]


class Ddr(Section):
    """The external memory. Without `rate_mt_s`, its bandwidth is unlimited."""

    rate_mt_s: Positive | None = None  # million transfers a second
    width_bits: Count = 32  # of all channels together
    # The share of the peak bandwidth that can be used.
    efficiency: Annotated[float, Field(ge=0.01, le=1)] = 1.0
    tolerance: Tolerance = 1.0  # the default for engines. With 1, nothing slows until DDR is full
    # How long a byte waits, as a multiple of the wait in an M/M/1 queue.
    delay: Annotated[float, Field(ge=0, le=100)] = 1.0
    idle_read_mb_s: Annotated[float, Field(ge=0, le=1e9)] = 0  # the firmware's own traffic, for any workload

    @property
    def peak_mb_s(self) -> float:
        return self.rate_mt_s * self.width_bits / 8 if self.rate_mt_s else math.inf

    @property
    def usable_mb_s(self) -> float:
        return self.peak_mb_s * self.efficiency


class Cost(Section):
    """What one kernel costs on one engine. Without `cycles`, a node needs a measured time."""

    cycles: Prices | None = None  # for each unit of the kernel's work; a bare number is for each pixel
    # Other cycles, by the format or method of a pass.
    variants: dict[str, Prices] = Field(default_factory=dict)
    setup_ns: TimeNs = Field(0, alias="setup")  # for each pass, on the target's driver
    driver_cycles: Prices = Field(default_factory=dict)  # the driver's cycles for each unit of work
    extra_read_bytes: Prices = Field(default_factory=dict)  # for each unit: bytes that are read and not used
    extra_write_bytes: Prices = Field(default_factory=dict)  # for each unit: bytes written for its own use
    most: Prices = Field(default_factory=dict)  # the maximum of each unit in one pass
    spread: bool = False  # passes go round-robin to the target's engine and its partners, and run in parallel
    as_kernel: str | None = Field(None, alias="as")  # run it as this other kernel, with that one's limits


class Codec(Section):
    """What a codec's driver does with the streams of a pipeline."""

    streams: Count | None = None  # how many may be open at once
    held_frames: Annotated[int, Field(ge=0, le=32)] = 0  # a decoded frame is given out this many frames later
    least_buffers: Count = 2  # the minimum size of a decoder's buffer pool


class Preemption(Section):
    """On this engine, a network yields to a higher priority only between two layers."""

    copy_mb_s: Positive  # how fast its context is saved, and restored
    # The time of a layer, for a node that has only a time.
    layer_ns: Annotated[TimeNs, Field(ge=1)] = Field(alias="layer")
    context_bytes: Bytes = Field(alias="context")  # the size of such a node's context


class Engine(Section):
    """One physical core or accelerator."""

    clock_hz: RateHz = Field(1e9, alias="clock")
    cores: Count = 1  # how many steps it can run at once
    overhead_ns: TimeNs = Field(0, alias="overhead")  # the framework's share of each node that it serves
    message_ns: TimeNs = Field(0, alias="message")  # one way, to or from another core
    # The load that others may put on DDR before this engine is delayed. By default, DDR's `tolerance`.
    ddr_tolerance: Tolerance | None = None
    preemption: Preemption | None = None
    kernels: dict[str, Cost] = Field(default_factory=dict)  # costs, by name, by `family.*`, or `*`
    codec: Codec | None = None
    network: NetworkUnit | None = None  # how it runs the layers of a neural network
    line_width: Count | None = None  # the maximum picture width, in pixels


class Target(Section):
    """A queue that is served in order."""

    engine: str  # the engine that it runs on
    driver: str | None = None  # the core whose task serves the queue and sets the engine up
    priority: int = 0  # on a shared engine, a higher one interrupts a lower one
    partners: tuple[str, ...] = ()  # more engines, for the kernels that spread
    aliases: tuple[str, ...] = ()  # other names

    @property
    def core(self) -> str:
        return self.driver or self.engine


class RuntimeSection(Section):
    """A runtime's section of a SoC file. A SoC supports the runtime if it has the section."""

    KEY: ClassVar[str]

    @staticmethod
    def upgraded(document: Document, origins: dict[KeyPath, Origin]) -> Tree:
        """Return the whole file, with this section's keys from earlier releases migrated to the current form."""
        return document.tree


class Soc(Section):
    version: Literal[1] = 1
    name: str
    also_called: tuple[str, ...] = ()  # other names that find a bundled SoC
    description: str = ""
    is_chip: bool = True  # false for a model of no real chip, which `choose` leaves out
    power_mode: str = ""  # one of `power_modes`; by default the first
    power_modes: dict[str, dict[str, Any]] = Field(default_factory=dict)  # what each changes in the file
    ddr: Ddr = Field(default_factory=Ddr)
    ports: Ports = Field(default_factory=Ports)
    engines: dict[str, Engine]  # the physical cores and accelerators
    targets: dict[str, Target]  # the queues that nodes are given to
    # For a kernel or a `family.*`, the target of a node that names none.
    defaults: dict[str, str] = Field(default_factory=dict)
    # For each SDK release, the figures that differ, in the format of this file. Loading keeps only the names.
    sdks: dict[str, dict[str, Any]] = Field(default_factory=dict)
    rules: Rules = Field(default_factory=Rules)  # what the vendor's software accepts

    @cached_property
    def _by_spelling(self) -> dict[str, str]:
        aliases = {spelling(alias): name for name, target in self.targets.items() for alias in target.aliases}
        return aliases | {spelling(name): name for name in self.targets}

    def ddr_tolerance(self, engine: str | None) -> float:
        own = self.engines[engine].ddr_tolerance if engine else None
        return self.ddr.tolerance if own is None else own

    def has_target(self, given: str) -> bool:
        return spelling(given) in self._by_spelling

    def target_name(self, given: str) -> str:
        """Return the SoC's own name for a spelling such as `DSP1`, `DSP-1` or `TIVX_TARGET_DSP1`."""
        if (key := spelling(given)) not in self._by_spelling:
            raise VerifyError(
                f"{self.name} has no target '{given}'", suggest(given, self.targets, max_names=40)
            )
        return self._by_spelling[key]


def spelling(target: str) -> str:
    """Normalise a name, so that all its spellings compare equal."""
    return re.sub(r"[-_\s]", "", target.upper()).removeprefix("TIVXTARGET")
