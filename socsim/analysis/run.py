"""A plan with its trace, and the quantities that several figures share."""

from __future__ import annotations

import math
from collections import defaultdict
from functools import cached_property
from typing import NamedTuple

import numpy as np

from socsim.analysis.steady import Frames, steady_frames
from socsim.data.shapes import Array
from socsim.engine.loads import Loads, loads_in
from socsim.engine.trace import SPAN, Trace, Window
from socsim.plan.model import Pace, Plan

_SAME_RATE = 0.002


class Detail(NamedTuple):
    """Executions and spans, as in the trace."""

    rows: Array
    spans: Array


def wait_for_target_ns(rows: Array) -> Array:
    return np.maximum(rows["start_ns"] - rows["ready_ns"] - rows["blocked_ns"] - rows["message_ns"], 0)


class Run:
    """Loads and traffic are those of the steady state."""

    def __init__(self, plan: Plan, trace: Trace, seed: int | None = None) -> None:
        """A run that a user's program drove has no seed, because it cannot be repeated."""
        self.plan, self.trace, self.seed = plan, trace, seed
        # The cost of the run, in executions. A step that competes for an engine costs about as much as one.
        self.spent = trace.rows + len(trace.span_log) // SPAN.itemsize
        self.other_phases: list[Run] = []  # the same plan, with its clocks at other phases
        self.rows = trace.executions()
        self.streams, self.window_ns = steady_frames(plan, trace)
        self.streams_of: dict[str, list[int]] = {}  # by graph, the slowest first
        for index in self.streams:
            self.streams_of.setdefault(plan.streams[index].graph, []).append(index)
        for own in self.streams_of.values():
            own.sort(key=lambda index: -self.streams[index].period_ns)
        self.frames: dict[str, Frames] = {
            graph: self.streams[own[0]] for graph, own in self.streams_of.items()
        }

    @cached_property
    def spans(self) -> Array:
        return self.trace.spans()

    def detailed(self, window_ns: Window) -> Window:
        """Return the nearest window for which the trace still has every execution."""
        if not self.trace.slices or (cut_ns := self.trace.slices[0].window_ns[0]) >= window_ns[1]:
            return window_ns
        return min(window_ns[0], cut_ns // 2), cut_ns

    @cached_property
    def loads(self) -> Loads:
        """The loads in the steady state, per nanosecond."""
        begin_ns, end_ns = self.window_ns
        loads = loads_in(self.trace, len(self.plan.tasks), self.rows, self.spans, self.window_ns)
        for (since_ns, until_ns), more in self.trace.slices:
            if (inside_ns := min(until_ns, end_ns) - max(since_ns, begin_ns)) > 0:
                loads = loads.plus(more, inside_ns / (until_ns - since_ns))
        return Loads(*(each / (end_ns - begin_ns) for each in loads))

    @cached_property
    def target_loads(self) -> dict[str, float]:
        """The share of time for which each target's queue is held, waits for a device included."""
        loads: defaultdict[str, float] = defaultdict(float)
        for task, load in zip(self.plan.tasks, self.loads.task_ns.tolist(), strict=True):
            loads[task.target] += 0 if task.role == "sleep" else load
            if task.thread:
                loads[task.thread] += load
        return dict(loads)

    @cached_property
    def engine_loads(self) -> dict[str, float]:
        """The share of each physical engine that is at work. Idle ones are left out."""
        engines = self.plan.chip.soc.engines
        busy = zip(engines.items(), self.loads.engine_ns.sum(axis=1).tolist(), strict=False)
        return {name: load / engine.cores for (name, engine), load in busy if load}

    def engine_shares(self, engine: str) -> list[float]:
        """Return each task's part of an engine's load."""
        line = self.loads.engine_ns[self.trace.engines.index(engine)]
        return (line / self.plan.chip.soc.engines[engine].cores).tolist()

    @cached_property
    def ddr_mb_s(self) -> tuple[float, float]:
        """The rates of reading and of writing."""
        read_mb_s, write_mb_s = (1e3 * self.loads.moved_bytes).tolist()
        return read_mb_s + self.plan.constant_read_mb_s, write_mb_s + self.plan.constant_write_mb_s

    @property
    def ddr_load(self) -> float:
        return sum(self.ddr_mb_s) / self.plan.chip.soc.ddr.usable_mb_s

    @cached_property
    def wait_for_target_ns(self) -> Array:
        return wait_for_target_ns(self.rows)

    def latency_ns(self, graph: str) -> Array:
        """Return the latencies of the steady pictures."""
        return np.concatenate([self.streams[index].latency_ns for index in self.reported_streams(graph)])

    def reported_streams(self, graph: str) -> list[int]:
        """Return the streams that give the graph's latency and losses. Of equally slow branches, that is the latest."""
        own = self.streams_of[graph]
        if not self.plan.has_branches:
            return own
        slowest = [each for each in own if self.streams[each].period_ns == self.frames[graph].period_ns]
        return [max(slowest, key=lambda each: self.streams[each].latency_ns.mean())]

    def deadline_misses(self, graph: str) -> int:
        """Count the pictures of the whole run that were delivered late."""
        deadline_ns = self.plan.workload.spec.deadline_of(graph) or math.inf
        own = (self.streams[index] for index in self.streams_of[graph])
        return sum(int((each.end_ns - each.start_ns > deadline_ns).sum()) for each in own)

    def delivered(self, stream: int) -> int:
        if self.trace.stopped_early:
            return math.ceil(round(self.plan.frames * self.plan.streams[stream].share, 6))
        return self.trace.streams[stream].delivered

    def lost(self, stream: int) -> int:
        """Count the losses of the whole run. A run that stopped early would lose the same number in each cycle."""
        log, cycle = self.trace.streams[stream], self.trace.cycle
        if not (self.trace.stopped_early and cycle):
            return int(log.losses()[:, 1].sum())
        numbers, own = log.pictures()["number"].tolist(), cycle.pictures[stream]
        turns, place = divmod(self.plan.frames - 1 - own.start, len(own))
        last = numbers[own[place]] + turns * (numbers[own[-1]] - numbers[own.start - 1])
        return last - numbers[0] + 1 - self.plan.frames

    def keeps_up(self, stream: int) -> bool:
        """Whether the stream keeps up with its source in the steady state."""
        source_ns = self.plan.streams[stream].period_ns
        return self.streams[stream].period_ns < source_ns * (1 + _SAME_RATE) and not self.loses_frames(stream)

    def display_at_full_rate(self, graph: str) -> Pace | None:
        """Return the graph's display, if it gets a picture for each vertical sync."""
        displays = (
            pace for owner, pace in self.trace.clocks.paces if owner == graph and pace.kind == "display"
        )
        min_ns = self.frames[graph].period_ns / (1 + _SAME_RATE)
        return next((pace for pace in displays if pace.period_ns > min_ns), None)

    def is_paced(self, graph: str) -> bool:
        """Whether it has the rate of its source or of its display."""
        return self.keeps_up(self.streams_of[graph][0]) or self.display_at_full_rate(graph) is not None

    def loses_frames(self, stream: int) -> bool:
        """Whether the stream loses frames in the steady state."""
        frames, log = self.streams[stream], self.trace.streams[stream]
        if self.trace.cycle:
            numbers = log.pictures()["number"][max(frames.first, 0) : frames.last + 1]
            return bool(numbers[-1] - numbers[0] >= len(numbers))
        return bool((log.losses()[:, 0] > frames.start_ns[max(frames.first, 0)]).any())
