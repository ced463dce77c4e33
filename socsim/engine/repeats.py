"""Cycle detection: find the point from which a run without randomness repeats itself exactly."""

from __future__ import annotations

import math
from collections.abc import Hashable
from typing import NamedTuple

from socsim.engine.machine import Guest, Machine
from socsim.engine.moment import Moment
from socsim.engine.trace import Cycle
from socsim.plan.model import Jitter

_MAX_FRAMES = 2000  # the search for a cycle ends here


class _Mark(NamedTuple):
    now_ns: int
    rows: int
    delivered: list[int]  # by stream


def whole_state(machine: Machine, guest: Guest) -> Hashable | None:
    """Return the state of the machine and its guest. If it repeats, everything after it repeats too."""
    streams = zip(machine.plan.streams, machine.trace.streams, strict=True)
    frames = {task.graph: 0 for task in machine.plan.tasks} | {
        stream.graph: log.delivered for stream, log in streams
    }
    now = Moment(machine.now_ns, machine.trace.rows, frames)
    if (own := guest.state(now)) is None:
        return None
    return own, machine.state(now), now.order_of_timers()


def find_cycle(machine: Machine, guest: Guest) -> Cycle | None:
    """Run until a state repeats. The state must first appear before the usual steady window begins."""
    frames, logs, env = machine.plan.frames, machine.trace.streams, machine.env
    if any(isinstance(task.durations_ns, Jitter) for task in machine.plan.tasks):
        return None
    if any(device.pace.jitter_ns for device in machine.devices):
        return None
    if math.lcm(*(len(work.durations_ns) or 1 for work in machine.works)) > frames // 2:
        return None
    hints: set[Hashable] = set()
    states: dict[Hashable, _Mark] = {}
    last_ns = furthest = 0
    while furthest < min(frames // 2, _MAX_FRAMES) and machine.trace.rows < machine.plan.detailed_executions:
        before = logs[0].delivered
        while logs[0].delivered == before:
            if env.peek() == math.inf:
                return None
            env.step()
        mark = _Mark(now_ns := machine.now_ns, machine.trace.rows, [log.delivered for log in logs])
        # The whole state is slow to build, so wait until a cheap part of it has repeated.
        hint = now_ns - last_ns, *(now_ns % device.span_ns for device in machine.devices)
        last_ns, furthest = now_ns, max(mark.delivered)
        is_early = furthest <= frames // 5
        if hint in hints:
            if (state := whole_state(machine, guest)) is None:
                return None
            if state in states:
                return _cycle(states[state], mark)
            if is_early:
                states[state] = mark
        if not (is_early or states):
            break
        hints.add(hint)
    return None


def _cycle(first: _Mark, second: _Mark) -> Cycle | None:
    pictures = list(map(range, first.delivered, second.delivered))
    return (
        Cycle((first.now_ns, second.now_ns), range(first.rows, second.rows), pictures)
        if all(pictures)
        else None
    )
