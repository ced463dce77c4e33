"""DDR's delay, which grows with its load."""

from __future__ import annotations

import math
from collections.abc import Hashable
from typing import Protocol

import simpy

from socsim.engine.moment import Moment
from socsim.engine.targets import Dispatcher
from socsim.plan.model import Plan

_MAX_LOAD = 0.99  # at 1, a queue has no end
_MIN_DELAY = 0.002  # of a flow's time. Less is not worth an event


class Flow(Protocol):
    """Work that moves bytes all the while."""

    def end(self, now_ns: int) -> None: ...

    def identity(self, now: Moment) -> Hashable: ...


# When a flow began, `moved` at that time, its work in ns, its bytes, and its engine's tolerance.
Exposure = tuple[int, int, float, float, float]


class Ddr:
    """A flow's bytes queue behind those of others, as in an M/M/1 queue at the others' mean load during its work.

    An engine hides that wait up to the load that it tolerates. The rest is added when its work is due, so the
    law costs at most one more event.
    """

    def __init__(self, dispatcher: Dispatcher, plan: Plan) -> None:
        self.env, self.tickets = dispatcher.env, dispatcher.tickets
        self.usable_mb_s, self.delay = plan.chip.soc.ddr.usable_mb_s, plan.chip.soc.ddr.delay
        self.constant_mb_s = self.usable_mb_s - plan.shared_mb_s
        self.bytes_per_ns = plan.shared_mb_s / 1e3
        # Whole numbers, so that only differences matter and a state can come round again.
        self.moving_mb_s = 0  # of the flows that are not waiting out their delay
        self.moved = 0  # in MB/s times nanoseconds
        self.updated_ns = 0
        # For each timer: when it is due, its ticket, the flow's MB/s, and the flow.
        self.timers: dict[simpy.Event, tuple[int, int, int, Flow, Exposure | None]] = {}

    def least_ns(self, size_bytes: int) -> int:
        """Even alone, work can go no faster than this."""
        return math.ceil(size_bytes / self.bytes_per_ns)

    def start(
        self,
        flow: Flow,
        duration_ns: float,
        work_ns: float,
        bytes_per_ns: float,
        tolerance: float,
        now_ns: int,
    ) -> None:
        """`duration_ns` is its time alone, and `work_ns` that with an endless bandwidth."""
        self.moved += (now_ns - self.updated_ns) * self.moving_mb_s
        self.updated_ns = now_ns
        self.moving_mb_s += (own_mb_s := int(1e3 * bytes_per_ns))
        exposure = now_ns, self.moved, work_ns, duration_ns * bytes_per_ns, tolerance
        timer = self.env.timeout(whole_ns := round(duration_ns))
        timer.callbacks.append(self._ring)
        self.timers[timer] = now_ns + whole_ns, next(self.tickets), own_mb_s, flow, exposure

    def pause(self, flow: Flow, now_ns: int) -> float:
        """Take a flow out, and give the time that it has left, with the delay that it has met so far."""
        timer = next(timer for timer, entry in self.timers.items() if entry[3] is flow)
        due_ns, _, own_mb_s, _, exposure = self.timers.pop(timer)
        self.moved += (now_ns - self.updated_ns) * self.moving_mb_s
        self.updated_ns = now_ns
        self.moving_mb_s -= own_mb_s
        if exposure and now_ns > exposure[0]:
            return (
                due_ns
                - now_ns
                + self._late_ns(exposure, now_ns, (now_ns - exposure[0]) / (due_ns - exposure[0]))
            )
        return due_ns - now_ns

    def state(self, now: Moment) -> Hashable:
        return tuple(
            (now.timer(due_ns, ticket), own_mb_s, flow.identity(now), self._exposed(exposure, now))
            for due_ns, ticket, own_mb_s, flow, exposure in self.timers.values()
        ), (self.updated_ns - now.now_ns if self.timers else 0)

    def _exposed(self, exposure: Exposure | None, now: Moment) -> Hashable:
        return exposure and (exposure[0] - now.now_ns, exposure[1] - self.moved, *exposure[2:])

    def _late_ns(self, exposure: Exposure, now_ns: int, done: float = 1) -> int:
        """How much longer the share of a flow that is `done` takes with its delay than it has taken."""
        since_ns, moved, work_ns, size_bytes, tolerance = exposure
        took_ns = now_ns - since_ns or 1
        others_mb_s = (self.moved - moved - 1e3 * done * size_bytes) / took_ns + self.constant_mb_s
        if (load := others_mb_s / self.usable_mb_s) <= tolerance or tolerance >= _MAX_LOAD:
            return 0
        waits = 1 / (1 - min(load, _MAX_LOAD)) - 1 / (1 - tolerance)
        delay_ns = self.delay * waits * 1e3 * size_bytes / self.usable_mb_s
        late_ns = round(done * (work_ns + delay_ns)) - took_ns
        return late_ns if late_ns > _MIN_DELAY * took_ns else 0

    def _ring(self, timer: simpy.Event) -> None:
        if not (entry := self.timers.pop(timer, None)):
            return  # its flow was paused
        now_ns, _, own_mb_s, flow, exposure = entry
        if exposure:
            self.moved += (now_ns - self.updated_ns) * self.moving_mb_s
            self.updated_ns = now_ns
            self.moving_mb_s -= own_mb_s
            if late_ns := self._late_ns(exposure, now_ns):
                timer = self.env.timeout(late_ns)
                timer.callbacks.append(self._ring)
                self.timers[timer] = now_ns + late_ns, next(self.tickets), 0, flow, None
                return
        flow.end(now_ns)
