"""What changes over time: DDR traffic, buffers in use, and losses."""

from __future__ import annotations

from itertools import dropwhile, islice, takewhile
from typing import NamedTuple

import numpy as np

from socsim.analysis.run import Run
from socsim.data.shapes import Array
from socsim.engine.loads import progress_ns
from socsim.engine.trace import PoolLog, Window


class StepFunction(NamedTuple):
    """A value that holds from each time to the next. There is one more time than there are values."""

    time_ns: Array
    value: Array

    @property
    def lengths_ns(self) -> Array:
        return self.time_ns[1:] - self.time_ns[:-1]

    def mean(self) -> float:
        # Not `@`, which wakes BLAS threads that then spin for longer than a run takes.
        return float((self.lengths_ns * self.value).sum() / (self.time_ns[-1] - self.time_ns[0]))

    def integral_at(self, time_ns: Array) -> Array:
        """The area under the steps, from the first time up to each of those given."""
        return np.interp(time_ns, self.time_ns, np.append(0, (self.lengths_ns * self.value).cumsum()))

    def peak(self) -> float:
        return float(self.value[self.lengths_ns > 0].max())


def running_total(rises_ns: Array, falls_ns: Array, window: Window, *amounts: Array) -> list[StepFunction]:
    """Return sums that rise and fall at those times: one for each of `amounts`, or else a count."""
    time_ns = np.concatenate([[window[0]], rises_ns, falls_ns, [window[1]]])
    order = time_ns.argsort(kind="stable")
    time_ns = np.minimum(np.maximum(time_ns[order], window[0]), window[1])
    pairs = [(each, each) for each in amounts] or [(np.ones(len(rises_ns)), np.ones(len(falls_ns)))]
    return [
        StepFunction(time_ns, np.concatenate([[0], up, -down, [0]])[order].cumsum()[:-1])
        for up, down in pairs
    ]


def ddr_traffic(run: Run, window: Window) -> tuple[StepFunction, StepFunction]:
    """Return the rates of reading and of writing, in MB/s."""
    spans, (changed_ns, speed) = run.spans, run.trace.ddr_speeds().T
    spans = spans[
        (spans["end_ns"] > np.maximum(spans["start_ns"], window[0])) & (spans["start_ns"] < window[1])
    ]
    took_ns = progress_ns(run.trace, spans["start_ns"], spans["end_ns"])
    full_speed = (1e3 * spans[side] / took_ns for side in ("read_bytes", "write_bytes"))
    read, write = running_total(spans["start_ns"], spans["end_ns"], window, *full_speed)
    speed = speed[changed_ns.searchsorted(read.time_ns[:-1], "right") - 1]
    return (
        StepFunction(read.time_ns, np.maximum(read.value, 0) * speed + run.plan.constant_read_mb_s),
        StepFunction(read.time_ns, np.maximum(write.value, 0) * speed + run.plan.constant_write_mb_s),
    )


def loss_times_ns(run: Run, window: Window, max_count: int) -> dict[int, list[int]]:
    """For each task whose streams lost pictures in the window, the time of each, up to `max_count` for a stream."""
    found: dict[int, list[int]] = {}
    for stream, log in zip(run.plan.streams, run.trace.streams, strict=True):
        each_ns = (
            time_ns + step * stream.period_ns
            for time_ns, count in log.losses().tolist()
            for step in range(count)
        )
        later_ns = islice(dropwhile(lambda time_ns: time_ns < window[0], each_ns), max_count)
        if times_ns := list(takewhile(lambda time_ns: time_ns <= window[1], later_ns)):
            found[stream.task] = sorted(found.get(stream.task, []) + times_ns)
    return found


def buffers_in_use(pool: PoolLog, window: Window) -> StepFunction:
    """Count the buffers that are not free for the next frame, because a node, the host or a device has them.

    A delay's older slots bring one buffer each, which are not counted.
    """
    taken_ns, returned_ns = (np.frombuffer(times, np.int64) for times in (pool.taken_ns, pool.returned_ns))
    (out,) = running_total(taken_ns, returned_ns, window)
    return StepFunction(out.time_ns, np.maximum(out.value + pool.out_at_start, 0))
