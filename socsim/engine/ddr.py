"""DDR's delay, which grows with its load."""

from __future__ import annotations

import math
from collections.abc import Hashable
from typing import Protocol

import simpy

from socsim.engine.moment import Moment
from socsim.engine.targets import Callbacks, Dispatcher
from socsim.plan.model import Plan

_MAX_LOAD = 0.99  # at a load of 1, the queue would be infinite
_MIN_DELAY = 0.002  # as a share of a flow's time. A smaller delay is not worth an event


class FlowOwner(Protocol):
    def end(self, now_ns: int) -> None: ...

    def identity(self, now: Moment) -> Hashable: ...


class Flow:
    """Work that moves bytes at a steady rate. Its owner starts the same Flow again for each execution."""

    __slots__ = (
        "bytes_per_ns",
        "due_ns",
        "duration_ns",
        "is_delayed",
        "mb_s",
        "moved_at_start",
        "owner",
        "sequence",
        "since_ns",
        "size_bytes",
        "tolerance",
        "work_ns",
    )  # fmt: skip

    owner: FlowOwner

    def __init__(self, tolerance: float) -> None:
        self.tolerance = float(tolerance)  # the DDR load up to which its engine hides the delay
        self.since_ns = self.moved_at_start = self.due_ns = self.sequence = 0
        self.work_ns: float = -1  # until the first `resize`
        self.is_delayed = False  # its work is done, and only its delay is left

    def resize(self, duration_ns: float, work_ns: float, bytes_per_ns: float) -> None:
        """`duration_ns` is its time with DDR to itself, and `work_ns` its time with infinite bandwidth."""
        self.duration_ns, self.work_ns, self.bytes_per_ns = duration_ns, work_ns, bytes_per_ns
        self.mb_s, self.size_bytes = int(1e3 * bytes_per_ns), duration_ns * bytes_per_ns


class Ddr:
    """A flow's bytes queue behind those of others, as in an M/M/1 queue at the others' mean load during its work.

    An engine hides that wait up to the load that it tolerates. The rest is added when its work is due, so the
    delay costs at most one more event.
    """

    def __init__(self, dispatcher: Dispatcher, plan: Plan) -> None:
        self.env, self.sequences = dispatcher.env, dispatcher.sequences
        self.usable_mb_s, self.delay = plan.chip.soc.ddr.usable_mb_s, plan.chip.soc.ddr.delay
        self.constant_mb_s = self.usable_mb_s - plan.shared_mb_s
        self.bytes_per_ns = plan.shared_mb_s / 1e3
        # These are integers, so that only differences matter and a state can repeat.
        self.moving_mb_s = 0  # the total rate of the flows, without those that only wait out their delay
        self.moved = 0  # in MB/s times nanoseconds
        self.updated_ns = 0
        self.timers: dict[simpy.Event, Flow] = {}
        self._on_timer: Callbacks = [self._timer_fired]

    def min_time_ns(self, size_bytes: int) -> int:
        """The time that these bytes need when they have DDR to themselves."""
        return math.ceil(size_bytes / self.bytes_per_ns)

    def start(self, flow: Flow, now_ns: int) -> None:
        if self.moving_mb_s:
            self.moved += (now_ns - self.updated_ns) * self.moving_mb_s
        self.updated_ns = now_ns
        self.moving_mb_s += flow.mb_s
        flow.since_ns, flow.moved_at_start, flow.is_delayed = now_ns, self.moved, False
        self._set_timer(flow, round(flow.duration_ns), now_ns)

    def pause(self, flow: Flow, now_ns: int) -> float:
        """Take a flow out. Return the time that it has left, with the delay that it has met so far."""
        del self.timers[next(timer for timer, each in self.timers.items() if each is flow)]
        self.moved += (now_ns - self.updated_ns) * self.moving_mb_s
        self.updated_ns = now_ns
        left_ns = flow.due_ns - now_ns
        if flow.is_delayed:
            return left_ns
        self.moving_mb_s -= flow.mb_s
        if ran_ns := now_ns - flow.since_ns:
            return left_ns + self._delay_ns(flow, now_ns, ran_ns / (ran_ns + left_ns))
        return left_ns

    def state(self, now: Moment) -> Hashable:
        flows = [
            (now.timer(each.due_ns, each.sequence), self._flow_state(each, now))
            for each in self.timers.values()
        ]
        return *flows, (self.updated_ns - now.now_ns if flows else 0)

    def _flow_state(self, flow: Flow, now: Moment) -> Hashable:
        if flow.is_delayed:
            return flow.owner.identity(now)
        start = flow.since_ns - now.now_ns, flow.moved_at_start - self.moved
        return flow.owner.identity(now), start, flow.mb_s, flow.work_ns, flow.size_bytes, flow.tolerance

    def _delay_ns(self, flow: Flow, now_ns: int, done: float = 1.0) -> int:
        """How much longer the share `done` of a flow takes with its delay than it has taken so far."""
        took_ns, tolerance = now_ns - flow.since_ns or 1, flow.tolerance
        others_mb_s = (self.moved - flow.moved_at_start - 1e3 * done * flow.size_bytes) / took_ns
        load = (others_mb_s + self.constant_mb_s) / self.usable_mb_s
        if load <= tolerance or tolerance >= _MAX_LOAD:
            return 0
        waits = 1.0 / (1.0 - (load if load < _MAX_LOAD else _MAX_LOAD)) - 1.0 / (1.0 - tolerance)
        queued_ns = self.delay * waits * 1e3 * flow.size_bytes / self.usable_mb_s
        delay_ns = round(done * (flow.work_ns + queued_ns)) - took_ns
        return delay_ns if delay_ns > _MIN_DELAY * took_ns else 0

    def _set_timer(self, flow: Flow, after_ns: int, now_ns: int) -> None:
        flow.due_ns, flow.sequence = now_ns + after_ns, next(self.sequences)
        timer = simpy.Timeout(self.env, after_ns)
        timer.callbacks = self._on_timer
        self.timers[timer] = flow

    def _timer_fired(self, timer: simpy.Event) -> None:
        if (flow := self.timers.pop(timer, None)) is None:
            return  # its flow was paused
        now_ns = flow.due_ns
        if not flow.is_delayed:
            self.moved += (now_ns - self.updated_ns) * self.moving_mb_s
            self.updated_ns = now_ns
            self.moving_mb_s -= flow.mb_s
            if delay_ns := self._delay_ns(flow, now_ns):
                flow.is_delayed = True
                self._set_timer(flow, delay_ns, now_ns)
                return
        flow.owner.end(now_ns)
