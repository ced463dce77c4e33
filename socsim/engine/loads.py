"""How much each task and engine worked in a stretch of time, and how many bytes moved."""

from __future__ import annotations

from typing import NamedTuple

import numpy as np

from socsim.data.shapes import Array
from socsim.engine.trace import Trace, Window


class Loads(NamedTuple):
    task_ns: Array  # by task: the time for which it held its target
    engine_ns: Array  # by engine and task. The last row is for work on no engine
    stall_ns: Array  # by task: the time that DDR added to its work
    moved_bytes: Array  # read and written

    def plus(self, other: Loads, share: float) -> Loads:
        return Loads(*(own + share * more for own, more in zip(self, other, strict=True)))


def loads_in(trace: Trace, tasks: int, rows: Array, spans: Array, window: Window) -> Loads:
    held_ns = np.maximum(np.minimum(rows["end_ns"], window[1]) - np.maximum(rows["start_ns"], window[0]), 0)
    start_ns, end_ns, task = spans["start_ns"], spans["end_ns"], spans["task"]
    since_ns, until_ns = np.maximum(start_ns, window[0]), np.minimum(end_ns, window[1])
    inside_ns = np.maximum(until_ns - since_ns, 0)
    # The share of its work that a span did in the window. DDR may have slowed it unevenly.
    share = (inside_ns > 0).astype(float)
    cut = np.flatnonzero((inside_ns > 0) & (inside_ns < end_ns - start_ns))
    share[cut] = progress_ns(trace, since_ns[cut], until_ns[cut]) / progress_ns(
        trace, start_ns[cut], end_ns[cut]
    )
    lines = len(trace.engines) + 1
    return Loads(
        np.bincount(rows["task"], held_ns, tasks),
        np.bincount(spans["engine"] % lines * tasks + task, inside_ns, lines * tasks).reshape(lines, tasks),
        np.bincount(task, share * (end_ns - start_ns - spans["work_ns"]), tasks),
        # Not `@`, which wakes BLAS threads that then spin for longer than a run takes.
        np.array([(share * spans[side]).sum() for side in ("read_bytes", "write_bytes")]),
    )


def progress_ns(trace: Trace, start_ns: Array, end_ns: Array) -> Array:
    """Return how far work that uses DDR got between those times, in nanoseconds at full speed."""
    changed_ns, speed = trace.ddr_speeds().T
    if len(speed) == 1:
        return end_ns - start_ns
    reached_ns = np.concatenate([[0], (np.diff(changed_ns) * speed[:-1]).cumsum()])

    def at(time_ns: Array) -> Array:
        last = changed_ns.searchsorted(time_ns, "right") - 1
        return reached_ns[last] + (time_ns - changed_ns[last]) * speed[last]

    return at(end_ns) - at(start_ns)
