"""DDR's bandwidth, which the running flows share: a fluid model with processor sharing."""

from __future__ import annotations

from collections.abc import Hashable
from heapq import heapify, heappop, heappush

import simpy

from socsim.engine.ddr import Ddr, Flow
from socsim.engine.moment import Moment
from socsim.engine.targets import Dispatcher
from socsim.engine.trace import Trace, pack_ddr_speed
from socsim.plan.model import Plan

_SLACK_NS = 0.01  # for rounding
_HALF_SLACK_NS = _SLACK_NS / 2


class SharedBandwidthDdr(Ddr):
    """When the flows together want more than DDR gives, all of them slow down by the same factor.

    So they share one virtual time, as in fair queuing, and nothing has to be recomputed flow by flow. A flow
    takes the longer of two times: the one at this speed, and the one with DDR's delay.
    """

    def __init__(self, dispatcher: Dispatcher, trace: Trace, plan: Plan) -> None:
        super().__init__(dispatcher, plan)
        self.log = trace.ddr_log
        self.flows: list[
            tuple[float, int, Flow]
        ] = []  # a heap, by virtual end time and then by sequence number
        self.wanted_per_ns = 0.0
        self.speed = 1.0
        self.virtual_ns = 0.0
        self.timer: simpy.Event | None = None  # for the flow that ends first
        self.timer_ns = self.timer_sequence = 0

    def start(self, flow: Flow, now_ns: int) -> None:
        if now_ns != self.updated_ns:
            self._advance(now_ns)
        flow.since_ns, flow.moved_at_start, flow.is_delayed = now_ns, self.moved, False
        heappush(self.flows, (self.virtual_ns + flow.duration_ns, next(self.sequences), flow))
        self.wanted_per_ns += flow.bytes_per_ns
        self.moving_mb_s += flow.mb_s
        if self.timer is None or self.timer_ns > now_ns:  # otherwise the timer is about to do it
            self._reschedule(now_ns)

    def pause(self, flow: Flow, now_ns: int) -> float:
        self._advance(now_ns)
        entry = next(entry for entry in self.flows if entry[2] is flow)
        self.flows.remove(entry)
        heapify(self.flows)
        self.wanted_per_ns -= flow.bytes_per_ns
        left_ns = max(entry[0] - self.virtual_ns, 0)
        if not flow.is_delayed:
            self.moving_mb_s -= flow.mb_s
            if flow.tolerance < 1.0 and (left_bytes := left_ns * flow.bytes_per_ns) < flow.size_bytes:
                left_ns += self._delay_ns(flow, now_ns, 1 - left_bytes / flow.size_bytes)
        if self.timer is None or self.timer_ns > now_ns:
            self._reschedule(now_ns)
        return left_ns

    def state(self, now: Moment) -> Hashable:
        timer = self.timer and now.timer(self.timer_ns, self.timer_sequence)
        if not self.flows:
            return timer
        # With an integer clock, absolute time does not affect the state. Otherwise it does, by its rounding.
        zero_ns = self.virtual_ns if self.virtual_ns.is_integer() and self.speed == 1 else 0
        flows = [
            (
                due_ns - zero_ns,
                self._flow_state(flow, now) if flow.tolerance < 1.0 else flow.owner.identity(now),
            )
            for due_ns, _, flow in sorted(self.flows)
        ]
        return timer, self.virtual_ns - zero_ns, self.updated_ns - now.now_ns, self.speed, *flows

    def _advance(self, now_ns: int) -> None:
        if self.flows:
            progress_ns = self.speed * (now_ns - self.updated_ns)
            self.virtual_ns += progress_ns
            self.moved += int(progress_ns * self.moving_mb_s)
        self.updated_ns = now_ns

    def _timer_fired(self, timer: simpy.Event) -> None:
        if timer is not self.timer:
            return  # an earlier timer replaced it
        self._advance(now_ns := self.timer_ns)
        flows, due_ns = self.flows, self.virtual_ns + _SLACK_NS
        while flows and flows[0][0] <= due_ns:
            _, sequence, flow = heappop(flows)
            if not flow.is_delayed:
                self.moving_mb_s -= flow.mb_s
                if flow.tolerance < 1.0 and (delay_ns := self._delay_ns(flow, now_ns)):
                    # It keeps its share of the bandwidth, as the trace spreads its bytes over all of its time.
                    flow.is_delayed = True
                    heappush(flows, (self.virtual_ns + self.speed * delay_ns, sequence, flow))
                    continue
            self.wanted_per_ns -= flow.bytes_per_ns
            flow.owner.end(now_ns)
        self.timer = None
        self._reschedule(now_ns)

    def _reschedule(self, now_ns: int) -> None:
        flows = self.flows
        if not flows:
            self.virtual_ns = self.wanted_per_ns = 0.0  # so that rounding errors do not build up
        wanted, given = self.wanted_per_ns, self.bytes_per_ns
        if (speed := given / wanted if wanted > given else 1.0) != self.speed:
            self.speed = speed
            self.log += pack_ddr_speed(now_ns, speed)
        if not flows:
            return
        after_ns = int((flows[0][0] - self.virtual_ns - _HALF_SLACK_NS) / speed) + 1
        due_ns = now_ns + after_ns
        # A timer that has become too early is left to fire, and is then set again.
        if self.timer is None or due_ns < self.timer_ns:
            self.timer_ns, self.timer_sequence = due_ns, next(self.sequences)
            self.timer = timer = simpy.Timeout(self.env, after_ns)
            timer.callbacks = self._on_timer
