"""Cameras and displays, which have clocks of their own."""

from __future__ import annotations

from collections import deque
from collections.abc import Hashable
from dataclasses import replace
from fractions import Fraction

import numpy as np

from socsim.engine.moment import Moment
from socsim.engine.trace import StreamLog
from socsim.plan.model import Pace

_DRAWS = 9973  # the number of jitter values. After that many ticks, they repeat


class Device:
    """Ticks are counted when they are next asked for, so an idle device costs no events."""

    def __init__(self, pace: Pace, period_ns: Fraction, seed: list[int]) -> None:
        """`period_ns` is the pace's period as an exact fraction."""
        self.pace, self.span_ns, self.span_ticks = pace, period_ns.numerator, period_ns.denominator
        self.next_tick = 0  # the first that is not yet accounted for
        self.errors_ns = [0]
        if pace.jitter_ns:
            self.errors_ns = (
                np.random.default_rng(seed).integers(-pace.jitter_ns, pace.jitter_ns + 1, _DRAWS).tolist()
            )

    def tick_ns(self, tick: int) -> int:
        return (
            self.pace.phase_ns
            + tick * self.span_ns // self.span_ticks
            + self.errors_ns[tick % len(self.errors_ns)]
        )

    def coming_tick(self, now_ns: int) -> int:
        """Return the first unused tick from now on."""
        since_ns = now_ns - self.pace.phase_ns - self.pace.jitter_ns
        tick = max(-(-since_ns * self.span_ticks // self.span_ns), self.next_tick)
        return tick + 1 if self.pace.jitter_ns and self.tick_ns(tick) < now_ns else tick

    def wait_ns(self, now_ns: int) -> int:
        """Return how long work that is ready now must wait for its tick. The tick then counts as used."""
        raise NotImplementedError

    def state(self, now: Moment) -> Hashable:
        return self.tick_ns(self.next_tick) - now.now_ns, self.next_tick % self.span_ticks


class Display(Device):
    """A display shows one picture at each vertical sync."""

    def wait_ns(self, now_ns: int) -> int:
        tick = self.coming_tick(now_ns)
        self.next_tick = tick + 1
        return self.tick_ns(tick) - now_ns


class Camera(Device):
    """A camera completes a frame at each tick. The frame is lost if no job waits and no spare buffer is free."""

    def __init__(
        self, pace: Pace, period_ns: Fraction, seed: list[int], log: StreamLog, reason: int, frames: float
    ) -> None:
        """The camera stops after `frames` ticks."""
        super().__init__(pace, period_ns, seed)
        if pace.lines_ns > pace.phase_ns:  # its first frame begins in the run, and not before it
            self.pace = replace(pace, phase_ns=pace.phase_ns + pace.period_ns)
        self.log, self.reason, self.frames = log, reason, frames
        self.filled: deque[int] = deque()  # the ticks whose frames wait in spare buffers
        self.taken: int | None = None  # the tick of the frame that was last handed out

    @property
    def has_ended(self) -> bool:
        """Whether the last call of `wait_ns` found no more frames."""
        return self.taken is not None and self.taken >= self.frames

    def born_ns(self, tick: int) -> int:
        """Return the time at which the sensor began to read that frame out."""
        return self.tick_ns(tick) - self.pace.lines_ns

    def wait_ns(self, now_ns: int) -> int:
        coming = self.coming_tick(now_ns)
        if self.taken is not None and coming > self.next_tick:  # the camera starts at the first call
            room = self.pace.spare_buffers - len(self.filled)
            self.filled.extend(range(self.next_tick, min(coming, self.next_tick + room)))
        self.next_tick = coming if self.filled else coming + 1
        tick = self.filled.popleft() if self.filled else coming
        if self.taken is not None and (lost := min(tick, self.frames) - self.taken - 1) > 0:
            self.log.lose(self.tick_ns(self.taken + 1), int(lost))
        self.taken = tick
        return max(self.tick_ns(tick) - now_ns, 0)

    def state(self, now: Moment) -> Hashable:
        """A cycle's losses are counted from the picture before it, so that picture must repeat too."""
        ticks = (*self.filled, self.taken, self.log.last_number) if self.taken is not None else ()
        return super().state(now), *(tick - self.next_tick for tick in ticks)
