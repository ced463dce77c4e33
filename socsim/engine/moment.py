"""The reference point against which each part of the machine gives its `state()`."""

from __future__ import annotations

from collections.abc import Hashable, Mapping
from dataclasses import dataclass, field
from typing import Protocol

from socsim.engine.trace import NO_ROW


class Stateful(Protocol):
    def state(self, now: Moment) -> Hashable: ...


@dataclass
class Moment:
    """A state holds times, frames and rows relative to now, so that a later state can be equal to it."""

    now_ns: int
    rows: int  # executions so far
    frames: Mapping[str, int]  # by graph: the number delivered
    _timers: list[tuple[int, int]] = field(default_factory=list)

    def row(self, row: int) -> int | None:
        return None if row == NO_ROW else row - self.rows

    def timer(self, due_ns: int, sequence: int) -> int:
        """Record a timer that a part waits for, and return the time until it is due."""
        self._timers.append((due_ns, sequence))
        return due_ns - self.now_ns

    def states(self, *parts: Stateful) -> Hashable:
        return tuple([part.state(self) for part in parts]) if parts else ()

    def order_of_timers(self) -> Hashable:
        """Return the order in which the timers will fire. Those due at the same time fire in order of creation."""
        return tuple(sorted(range(len(self._timers)), key=self._timers.__getitem__))
