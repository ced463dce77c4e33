"""The steady state of a run: the pictures and the window of time that the figures describe."""

from __future__ import annotations

import math
from collections.abc import Sequence
from dataclasses import dataclass, replace

import numpy as np

from socsim.data.shapes import Array
from socsim.engine.trace import StreamLog, Trace, Window
from socsim.plan.model import Pace, Plan

_MIN_FRAMES = 8  # with fewer, the middle of a stream is not representative
_MAX_TRIES = 32
_SAME_RATE = 1e-4
_MIN_LATENCIES = 2  # the window of a run that loses frames must last this many latencies
_BURST = 0.7  # pictures that come faster than this share of the source's period are a burst


@dataclass(frozen=True, eq=False)
class Frames:
    """The pictures that one stream delivered. The steady ones come after `first`, up to and including `last`."""

    start_ns: Array
    end_ns: Array
    first: int  # -1 if they begin with the very first
    last: int
    period_ns: float

    @property
    def steady(self) -> slice:
        return slice(self.first + 1, self.last + 1)

    @property
    def window_ns(self) -> Window:
        return int(self.end_ns[self.first]) if self.first >= 0 else 0, int(self.end_ns[self.last])

    @property
    def latency_ns(self) -> Array:
        return self.end_ns[self.steady] - self.start_ns[self.steady]


def steady_frames(plan: Plan, trace: Trace) -> tuple[dict[int, Frames], Window]:
    """Return the steady pictures of each stream that delivered any, and the window in which all streams run."""
    pictures = {index: log.pictures() for index, log in enumerate(trace.streams) if log.delivered}
    if cycle := trace.cycle:
        length_ns = cycle.window_ns[1] - cycle.window_ns[0]
        return {
            index: Frames(each["born_ns"], each["end_ns"], own.start - 1, own.stop - 1, length_ns / len(own))
            for (index, each), own in zip(pictures.items(), cycle.pictures, strict=True)
        }, cycle.window_ns
    frames, window_ns = middle_frames([(each["born_ns"], each["end_ns"]) for each in pictures.values()])
    found = dict(zip(pictures, frames, strict=True))
    if plan.is_finite:
        found = {
            index: _source_middle(each, plan.streams[index].length) or found[index]
            for index, each in pictures.items()
        }
        return found, max(found.values(), key=lambda own: own.period_ns).window_ns
    if any(
        _is_a_backlog(own, plan.streams[index].period_ns, trace.streams[index])
        for index, own in found.items()
    ):
        found = {index: _whole(own.start_ns, own.end_ns) for index, own in found.items()}
        window_ns = 0, max(own.window_ns[1] for own in found.values())
    return {index: _within_limits(own, plan, index, trace) for index, own in found.items()}, window_ns


def middle_frames(times_ns: Sequence[tuple[Array, Array]]) -> tuple[list[Frames], Window]:
    """Find the steady pictures from each stream's starts and ends, by leaving out the first and the last fifth.

    Streams slow each other, so the first to finish closes the window for all.
    """
    streams = [_middle(*each) for each in times_ns]
    # A stream that delivered only a few pictures does not show when the run is over.
    representative = [each for each in streams if each.last - each.first >= _MIN_FRAMES] or streams
    common_ns = min((each.window_ns for each in representative), key=lambda window_ns: window_ns[1])
    for index, each in enumerate(streams):
        first = int(each.end_ns.searchsorted(common_ns[0], "left"))
        last = int(each.end_ns.searchsorted(common_ns[1], "right")) - 1
        if (
            last <= first < len(each.end_ns) and each in representative
        ):  # so slow that it has no period inside
            first, last = max(first - 1, -1), min(max(first, last), len(each.end_ns) - 1)
        if each.window_ns != common_ns and (
            last > first if each in representative else last - first >= _MIN_FRAMES
        ):
            streams[index] = _between(each.start_ns, each.end_ns, first, last)
    return streams, (common_ns[0], max(common_ns[1], common_ns[0] + 1))


def _middle(start_ns: Array, end_ns: Array) -> Frames:
    count = len(end_ns)
    return _between(start_ns, end_ns, count // 5, min(count - count // 5, count - 1))


def _source_middle(pictures: Array, made: int) -> Frames | None:
    """Return the delivered pictures among the middle three fifths of those that the source made."""
    inside = np.flatnonzero(np.abs(pictures["number"] - (made - 1) / 2) <= 0.3 * (made - 1))
    if len(inside) < 2:
        return None
    return _between(pictures["born_ns"], pictures["end_ns"], int(inside[0]), int(inside[-1]))


def _between(start_ns: Array, end_ns: Array, first: int, last: int) -> Frames:
    """Cut the range to whole batches or whole repeats of a pattern, because a part of one would bias the means."""
    if first < 0:
        return Frames(start_ns, end_ns, -1, last, max(int(end_ns[last]), 1) / (last + 1))
    first, last = (end_ns.searchsorted(end_ns[[first, last]], "right") - 1).tolist()
    if first == last:
        return _whole(start_ns, end_ns)
    steps_ns = np.diff(end_ns[first : last + 1])
    for length in np.flatnonzero(steps_ns[1 : len(steps_ns) // 2 + 1] == steps_ns[0])[:_MAX_TRIES] + 1:
        if (steps_ns[length:] == steps_ns[:-length]).all():
            last -= len(steps_ns) % int(length)
            break
    return Frames(start_ns, end_ns, first, last, int(end_ns[last] - end_ns[first]) / (last - first))


def _whole(start_ns: Array, end_ns: Array) -> Frames:
    return Frames(start_ns, end_ns, -1, len(end_ns) - 1, max(int(end_ns[-1]), 1) / len(end_ns))


def _within_limits(frames: Frames, plan: Plan, index: int, trace: Trace) -> Frames:
    """The ends of a window fall on a display's syncs, or inside a burst, so its rate may be above what is possible."""
    stream = plan.streams[index]
    frames = _after_first_readout(frames, plan.tasks[stream.task].pace)
    frames = _limited_by_source(frames, stream.period_ns, trace.streams[index])
    return replace(frames, period_ns=max(frames.period_ns, plan.min_period_ns(stream.graph)))


def _after_first_readout(frames: Frames, pace: Pace | None) -> Frames:
    """Leave the wait for the sensor's first frame out of a rate that covers the whole run."""
    if frames.first >= 0 or pace is None:
        return frames
    return replace(frames, period_ns=max(frames.period_ns - pace.lines_ns / (frames.last + 1), 1))


def _is_a_backlog(frames: Frames, source_ns: int, log: StreamLog) -> bool:
    """Whether the middle of a short overloaded run holds only queued pictures that leave in a burst."""
    begin_ns, end_ns = frames.window_ns
    if len(log.losses()) and end_ns - begin_ns < _MIN_LATENCIES * frames.latency_ns.mean():
        return True
    return frames.period_ns < _BURST * source_ns


def _limited_by_source(frames: Frames, source_ns: int, log: StreamLog) -> Frames:
    """A stream is never faster than its source. If it loses nothing and falls no further behind, it is no slower."""
    if not source_ns:
        return frames
    since, losses = max(frames.first, 0), log.losses()
    numbers = log.pictures()["number"][since : frames.last + 1].astype(np.int64)
    if frames.first < 0 or numbers[-1] - numbers[0] >= len(numbers):
        return replace(frames, period_ns=max(frames.period_ns, source_ns))
    if lost := int(losses[losses[:, 0] > frames.start_ns[since], 1].sum()):
        # The middle was in time, but what came after it was not.
        last = len(frames.end_ns) - 1
        period_ns = source_ns * (1 + lost / max(last - since, 1))
        return replace(frames, last=last, period_ns=max(frames.period_ns, period_ns))
    if len(numbers) >= _MIN_FRAMES:
        early_ns, late_ns = np.array_split(frames.end_ns[since : frames.last + 1] - numbers * source_ns, 2)
        usual_ns = np.sort(early_ns)[math.ceil(len(early_ns) / 4)]
        if late_ns.min() <= usual_ns + _SAME_RATE * source_ns * len(late_ns):
            return replace(frames, period_ns=source_ns)
    return replace(frames, period_ns=max(frames.period_ns, source_ns))
