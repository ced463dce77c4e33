"""The parts of a plan that the engine needs, for any runtime."""

from __future__ import annotations

import math
import zlib
from array import array
from collections.abc import Hashable, Sequence
from dataclasses import astuple, dataclass, field, replace
from typing import TYPE_CHECKING, Any, ClassVar, Literal, NamedTuple

import numpy as np

from socsim.data import limits
from socsim.hardware.loading import Chip
from socsim.kernels.declaration import Kernel
from socsim.plan.refusals import Refusal
from socsim.workload.loading import Workload

if TYPE_CHECKING:
    from socsim.plan.networks import NetworkPrice
    from socsim.plan.preemption import Yielding

_MAX_DRAWS = 60_000


class YieldPoint(NamedTuple):
    """A place in a step at which work of a higher priority may take its engine."""

    share: float  # the part of the step that is done at this point
    context_bytes: int  # written to DDR when it yields, and read back when it resumes
    context_ns: int  # the time to save the context, and also to restore it


class Step(NamedTuple):
    """Work on one engine, with its duration on an idle SoC. With no engine, it competes only for DDR."""

    engine: str | None
    duration_ns: int
    read_bytes: int = 0
    write_bytes: int = 0
    alongside: bool = False  # starts together with the step before it
    yields: tuple[YieldPoint, ...] | None = None  # None: it can yield anywhere, at once and at no cost

    def cut(self, done: float) -> tuple[Step, Step] | None:
        """Split the rest of the step, after the share `done`, at the next yield point. None if there is none.

        The first ends by saving the context, and the second starts by restoring it.
        """
        points = [each for each in self.yields or () if each.share >= done]
        if not points:
            return None
        share, context_bytes, context_ns = points[0]

        def part(since: float, until: float, read_bytes: int, write_bytes: int) -> Step:
            time_ns, own_read, own_write = (round(each * until) - round(each * since) for each in self[1:4])
            return Step(self.engine, time_ns + context_ns, own_read + read_bytes, own_write + write_bytes)

        head, tail = part(done, share, 0, context_bytes), part(share, 1, context_bytes, 0)
        later = (
            each._replace(share=1 - (1 - each.share) * self.duration_ns / max(tail.duration_ns, 1))
            for each in points[1:]
        )
        return head._replace(yields=()), tail._replace(yields=tuple(later))


@dataclass(frozen=True)
class Jitter:
    """Log-normal durations: always positive, with the long tail that measured times have."""

    mean_ns: int
    stddev_ns: int
    min_ns: int
    max_ns: int

    def draw(self, frames: int, seed: int, stream: str) -> Sequence[int]:
        """Draw the durations. Each node has its own random stream, so a change to one does not affect the others.

        A very long run repeats the draws, with a different cycle length for each node.
        """
        key = zlib.crc32(stream.encode(errors="replace"))
        variance = math.log1p((self.stddev_ns / self.mean_ns) ** 2)
        mean, count = math.log(self.mean_ns) - variance / 2, min(frames, _MAX_DRAWS - key % 10_000)
        drawn = np.random.default_rng([seed, key]).lognormal(mean, math.sqrt(variance), count)
        return array("q", np.clip(np.rint(drawn), self.min_ns, self.max_ns).astype(np.int64).tobytes())


@dataclass(frozen=True)
class Pace:
    """An execution ends at a tick of a clock: a sensor's frame, or a display's vertical sync."""

    period_ns: int
    kind: Literal["source", "display"]
    phase_ns: int = 0  # of its first tick
    stream: int = 0  # the index of the stream that a source feeds
    spare_buffers: int = 0  # buffers that a camera fills while its node is not running
    jitter_ns: int = 0
    # The other fields are only for a real camera or display: see `plan/pacing.py`.
    lines_ns: int = 0  # from its first line to its last: read-out or scan-out
    exposure_ns: int = 0
    has_any_phase: bool = False
    has_drift: bool = False  # the workload states a drift


@dataclass(frozen=True)
class Task:
    """Something that runs once a frame. A task is identified by its index in the plan."""

    graph: str
    name: str
    target: str  # a target of the SoC, or else a thread of the host program
    steps: tuple[Step, ...]  # empty if the runtime gives them for each execution
    durations_ns: tuple[int, ...] | Jitter | None = None  # of its one step, frame by frame
    pace: Pace | None = None
    after: tuple[int, ...] = ()  # the tasks of the same frame that it waits for
    # Only nodes belong to a frame. A sleep adds no load. A skip is a node's turn in a frame that it leaves out.
    role: Literal["node", "host", "sleep", "setup", "skip"] = "node"
    origin: str = "given"  # of its time: measured, documented, fitted, given, estimated or assumed
    cost_key: str = ""  # the entry in its engine's `kernels` that priced it, if one did
    thread: str = ""  # the host thread that is blocked while this runs on another target
    network: NetworkPrice | None = field(default=None, repr=False, compare=False)  # if its time is predicted
    yielding: Yielding | None = field(default=None, repr=False, compare=False)  # if it yields between layers
    stretch: float = 1  # scales the steps that the runtime gives for each execution
    every: int = 1  # it runs in one frame of this many
    part_of: str = ""  # the workload's node, if it is split into several tasks
    beside: str = ""  # for a thread of its own: the SoC's target whose core and priority it has

    @property
    def node(self) -> tuple[str, str]:
        """Its graph, and the name that the workload gives it."""
        return self.graph, self.part_of or self.name

    @property
    def placed_on(self) -> str:
        """The target that the workload or the SoC chose for it."""
        return self.beside or self.target

    def slowed(self, share: float) -> Task:
        """Return a slower copy. With a `share` of 0.1, it takes 10% longer."""

        def longer(time_ns: int) -> int:
            return round(time_ns * (1 + share))

        given = self.durations_ns
        if isinstance(given, Jitter):
            given = Jitter(*map(longer, astuple(given)))
        elif given:
            given = tuple(map(longer, given))
        steps = tuple(step._replace(duration_ns=longer(step.duration_ns)) for step in self.steps)
        stretch = self.stretch if self.role == "sleep" else self.stretch * (1 + share)
        return replace(self, steps=steps, durations_ns=given, stretch=stretch)


@dataclass(frozen=True)
class Stream:
    """Pictures that follow each other from a source to where they are delivered."""

    graph: str
    name: str
    period_ns: int  # of its source; 0 if pictures come as fast as they are taken
    task: int  # the first task that works on a picture
    # The share of the source's pictures that it should get. 0 if it takes as many as it has time for.
    share: float = field(default=1, kw_only=True)
    fed_by: str = field(default="", kw_only=True)  # the other graph that its pictures come from, if any
    length: int = field(default=0, kw_only=True)  # the number of pictures, if the source is finite


class Capacity(NamedTuple):
    """A count that can limit a run: a graph's depth, an object's buffers, or a queue's length."""

    graph: str
    kind: str  # depth, buffers or queue
    name: str = ""


class Writer(NamedTuple):
    """The node that writes an object."""

    name: str
    task: int
    kernel: Kernel | None
    inputs: list[str]


@dataclass(frozen=True)
class Plan:
    workload: Workload
    chip: Chip
    frames: int
    tasks: tuple[Task, ...]
    streams: tuple[Stream, ...]
    # Cameras, scan-out and background traffic: constant, and served first.
    constant_read_mb_s: float
    constant_write_mb_s: float
    memory_bytes: int
    notes: tuple[str, ...]  # settings that have no effect, and other surprises
    refusals: tuple[Refusal, ...] = field(default=(), kw_only=True)  # verify adds a note for each

    # A run keeps details of this many executions, and only totals of the rest.
    detailed_executions: ClassVar[int] = limits.MAX_EXECUTIONS

    # If true, the streams are branches of the same pictures. A graph then has the slowest one's latency and
    # losses.
    has_branches: ClassVar[bool] = False

    @property
    def is_finite(self) -> bool:
        """Whether all sources end by themselves. The run then cannot be longer, and its middle gives the figures."""
        return bool(self.streams) and all(stream.length for stream in self.streams)

    @property
    def frames_are_fixed(self) -> bool:
        """Whether the number of frames is fixed. If not, a run may be extended until its figures settle."""
        spec = self.workload.spec
        return "frames" in spec.model_fields_set or self.frames != spec.frames or self.is_finite

    def min_period_ns(self, graph: str) -> int:
        """Return a lower bound on the graph's mean time from frame to frame, or 0 if none is known."""
        return 0

    def capacities(self) -> dict[Capacity, int]:
        return {}

    def all_but_capacities(self) -> Hashable | None:
        """Return a key that is equal for plans that differ only in `capacities`, or None if there is none."""
        return None

    def writers(self) -> dict[tuple[str, str], Writer]:
        """Return the writer of each object, by graph and object name."""
        return {}

    def inferred(self) -> list[dict[str, Any]]:
        """A row for each data object, for `socsim check`."""
        return []

    @property
    def shared_mb_s(self) -> float:
        """The DDR bandwidth that is left for the tasks."""
        return self.chip.soc.ddr.usable_mb_s - self.constant_read_mb_s - self.constant_write_mb_s
