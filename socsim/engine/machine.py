"""A SoC, made ready to run one plan."""

from __future__ import annotations

import math
from collections import defaultdict
from collections.abc import Hashable, Sequence
from dataclasses import replace
from typing import Any

import simpy

from socsim.data import limits
from socsim.engine.bandwidth import SharedBandwidthDdr
from socsim.engine.cores import Core
from socsim.engine.ddr import Ddr, Flow
from socsim.engine.devices import Camera, Device, Display
from socsim.engine.jobs import Work
from socsim.engine.moment import Moment
from socsim.engine.phases import Clocks
from socsim.engine.pools import Pool
from socsim.engine.targets import UNLIMITED, Dispatcher, Target
from socsim.engine.trace import Cycle, PoolLog, Trace, UncontendedStep
from socsim.plan.model import Jitter, Pace, Plan, Task

_SEEDS_APART = 2**32  # each phase draws its own random times, so the phases are independent samples


class Guest:
    """The part of a run that belongs to its runtime."""

    def state(self, now: Moment) -> Hashable | None:
        """Return all of its state that affects the rest of the run. None if that is unknown, or if the end is near."""
        return None

    def skip_cycles(self, cycle: Cycle) -> bool:
        """Called when a run stops early. Return True if it has cut its program short, and needs the end simulated."""
        return False

    def finish(self) -> None:
        """Called when no event is left, or the run has stopped early. Raises DeadlockError if it is stuck."""


class Machine:
    """The hardware that all runtimes use. The runtime decides when each task is ready, and posts a job for it."""

    def __init__(
        self, plan: Plan, seed: int, pixel_frames: int = 0, phase: int = 0, summary_only: bool = False
    ) -> None:
        self.plan, self.soc, self.seed = plan, plan.chip.soc, seed + plan.workload.spec.seed
        self.pixel_frames = pixel_frames  # the first frames carry real pictures
        self.summary_only = summary_only  # so no log messages are printed
        self.env = simpy.Environment()
        self.trace = trace = Trace(plan, Clocks(plan, phase))
        self.dispatcher = dispatcher = Dispatcher(self.env)
        self.targets: dict[str, Target] = {}
        self.pools: list[Pool] = []
        self.devices: list[Device] = []
        self._pixel_bytes = 0
        self._beside = {task.target: task.beside for task in plan.tasks if task.beside}
        durations_ns = [self._durations_ns(task) for task in plan.tasks]
        self.ddr = self._ddr_for(durations_ns)
        self.cores: dict[str | None, Core] = {
            None: Core(dispatcher, trace, self.ddr, -1, UNLIMITED, self.soc.ddr_tolerance(None))
        }
        for index, (name, engine) in enumerate(self.soc.engines.items()):
            self.cores[name] = Core(
                dispatcher, trace, self.ddr, index, engine.cores, self.soc.ddr_tolerance(name)
            )
        shared = self._shared_engines()
        self.works = [self._work(index, each, shared) for index, each in enumerate(durations_ns)]

    @property
    def now_ns(self) -> int:
        now_ns: Any = self.env.now
        return now_ns

    def add(self, task: Task) -> int:
        """Add a task during the run. The plan must hold a task without steps, so that DDR is modelled in full."""
        self.plan = replace(self.plan, tasks=(*self.plan.tasks, task))
        self.works.append(self._work(len(self.works), self._durations_ns(task), set(self.soc.engines)))
        return len(self.works) - 1

    def target(self, name: str) -> Target:
        """Return a target of the SoC, or else one for a thread of the host program."""
        if name not in self.targets:
            like = self._beside.get(name, name)
            priority = self.soc.targets[like].priority if like in self.soc.targets else 0
            new = self.targets[name] = Target(self.dispatcher, name, len(self.targets), priority)
            for other in self.targets.values():
                message_ns = self._message_ns(other.name, name) if name in self.soc.targets else 0
                new.message_ns.append(message_ns)
                if other is not new:
                    other.message_ns.append(message_ns)
        return self.targets[name]

    def pool(self, graph: str, name: str, buffers: int, buffer_bytes: int, free: int | None = None) -> Pool:
        """Make a pool. `free` is the number of buffers in it at the start: by default all."""
        free = buffers if free is None else free
        self.trace.pools.append(log := PoolLog(graph, name, buffers, buffer_bytes, buffers - free))
        self.pools.append(pool := Pool(free, self.trace.reason("buffers", name), log))
        return pool

    def camera(self, pace: Pace, frames: float = math.inf) -> Camera:
        stream, log = self.plan.streams[pace.stream], self.trace.streams[pace.stream]
        placed, reason = (
            self.trace.clocks.placed(pace, stream.graph),
            self.trace.reason("source", stream.name),
        )
        self.devices.append(camera := Camera(*placed, [self.seed, len(self.devices)], log, reason, frames))
        return camera

    def display(self, pace: Pace, graph: str | None = None) -> Display:
        placed = self.trace.clocks.placed(pace, graph or self.plan.streams[0].graph)
        self.devices.append(display := Display(*placed, [self.seed, len(self.devices)]))
        return display

    def reserve_pixels(self, size_bytes: int) -> None:
        """Count arrays that the trace will keep, and refuse more than the limit."""
        self._pixel_bytes += size_bytes
        limits.check(
            self._pixel_bytes,
            limits.MAX_PIXEL_BYTES,
            "the bytes of pixels to keep",
            "Ask for fewer frames of pixels",
        )

    def state(self, now: Moment) -> Hashable:
        targets = [each for each in self.targets.values() if each.busy or each.incoming]
        engines = now.states(*targets), now.states(*[each for each in self.cores.values() if each.running])
        return engines, self.ddr and self.ddr.state(now), now.states(*self.works, *self.pools, *self.devices)

    def _message_ns(self, sender: str, receiver: str) -> int:
        """Between two cores, the slower one sets the time. Threads of the host's program cost nothing."""
        targets, engines = self.soc.targets, self.soc.engines
        sender, receiver = self._beside.get(sender, sender), self._beside.get(receiver, receiver)
        if sender not in targets or receiver not in targets or targets[sender].core == targets[receiver].core:
            return 0
        return max(engines[targets[sender].core].message_ns, engines[targets[receiver].core].message_ns)

    def _durations_ns(self, task: Task) -> Sequence[int]:
        if isinstance(task.durations_ns, Jitter):
            return task.durations_ns.draw(
                self.plan.frames,
                self.seed + self.trace.clocks.phase * _SEEDS_APART,
                f"{task.graph}/{task.name}",
            )
        return task.durations_ns or ((task.steps[0].duration_ns,) if len(task.steps) == 1 else ())

    def _ddr_for(self, durations_ns: list[Sequence[int]]) -> Ddr | None:
        """Return the cheapest DDR model that is exact with every target at its peak rate. None if DDR slows nothing."""
        if self.plan.shared_mb_s == math.inf:
            return None
        peak_per_ns: defaultdict[tuple[str, str | None], float] = defaultdict(float)
        for task, given_ns in zip(self.plan.tasks, durations_ns, strict=True):
            if not task.steps and task.role != "sleep":
                return SharedBandwidthDdr(self.dispatcher, self.trace, self.plan)
            for step in task.steps:
                per_ns = (step.read_bytes + step.write_bytes) / max(
                    min(given_ns, default=step.duration_ns), 1
                )
                peak_per_ns[task.target, step.engine] = max(peak_per_ns[task.target, step.engine], per_ns)
        if (spare_mb_s := self.plan.shared_mb_s - 1e3 * sum(peak_per_ns.values())) < 0:
            return SharedBandwidthDdr(self.dispatcher, self.trace, self.plan)
        for (_, engine), per_ns in peak_per_ns.items():
            others_load = 1 - (spare_mb_s + 1e3 * per_ns) / self.soc.ddr.usable_mb_s
            if per_ns and others_load > self.soc.ddr_tolerance(engine):
                return Ddr(self.dispatcher, self.plan)
        return None

    def _shared_engines(self) -> set[str | None]:
        users: defaultdict[str, set[str]] = defaultdict(set)
        for task in self.plan.tasks:
            if not task.steps and task.role != "sleep":
                return set(self.soc.engines)  # its steps may use any engine
            for step in task.steps:
                if step.engine:
                    users[step.engine].add(task.target)
        return {engine for engine, targets in users.items() if len(targets) > self.soc.engines[engine].cores}

    def _work(self, index: int, durations_ns: Sequence[int], shared: set[str | None]) -> Work:
        task = self.plan.tasks[index]
        device: Device | None = None
        if task.pace:
            device = (
                self.camera(task.pace) if task.pace.kind == "source" else self.display(task.pace, task.graph)
            )
        work = Work(
            index,
            task.graph,
            self.target(task.target),
            self.trace,
            self.cores,
            task.steps,
            durations_ns,
            device,
            task.stretch,
        )
        if durations_ns and not device and task.steps[0].engine not in shared:
            step = task.steps[0]
            work.is_uncontended, work.size_bytes = True, step.read_bytes + step.write_bytes
            engine = self.cores[step.engine].index
            self.trace.uncontended_steps[index] = UncontendedStep(
                engine, step.read_bytes, step.write_bytes, durations_ns
            )
            if self.ddr and work.size_bytes:
                work.ddr, work.min_time_ns = self.ddr, self.ddr.min_time_ns(work.size_bytes)
                work.flow = Flow(self.cores[step.engine].tolerance)
        return work
