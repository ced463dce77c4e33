"""Whether a much longer run would give the same figures: within 1% in rate and 5% in latency."""

from __future__ import annotations

import math
from collections import defaultdict
from collections.abc import Iterator
from typing import NamedTuple

import numpy as np

from socsim.analysis.run import Run
from socsim.analysis.steady import Frames
from socsim.data.shapes import Array
from socsim.plan.model import Jitter

_MIN_FRAMES = 32  # in the steady window of each stream
_BATCHES = 16  # for the method of batch means
# The allowed standard errors. Each is between a quarter and a third of the promised tolerance.
_RATE_ERROR, _LATENCY_ERROR = 0.0027, 0.012
_LONG_RUN = 15  # a run thirty times as long has its middle this many runs away
_TREND = 0.02  # the share by which the latency may have changed by then
_SIGMAS = 4.5  # a load must be this many standard errors below 100%
_FULL = 0.9999


class Unsettled(NamedTuple):
    growth: float  # the factor on the number of frames that may be enough
    cause: str
    at_every_phase: bool = True  # false if only the rate is unsettled, which comes from one phase


def why_unsettled(run: Run) -> Unsettled | None:
    """Return None if the run has settled or repeats. Graphs share engines and DDR, so they only settle together."""
    phases = [run, *run.other_phases]
    if all(each.trace.cycle for each in phases):
        return None
    causes = [cause for each in phases if not each.trace.cycle for cause in _of_transients(each)]
    return max(causes or list(_of_latencies(phases)) or list(_of_rates(run)), default=None)


def _of_transients(run: Run) -> Iterator[Unsettled]:
    for index, frames in run.streams.items():
        whose = f" of '{run.plan.streams[index].name}'" if len(run.streams) > 1 else ""
        count = int(np.diff(frames.end_ns.searchsorted(run.window_ns, "right"))[0])
        if frames.first < 0 or count < _MIN_FRAMES:
            yield Unsettled(
                1.5 * _MIN_FRAMES / max(count, 2), f"too few frames{whose} come out while all else runs"
            )
        elif trend := _trend(run, frames):
            yield Unsettled(4, f"the latency{whose} is still {trend}")
    yield from _of_hidden_queues(run)


def _trend(run: Run, frames: Frames) -> str:
    """Compare the two halves of the window. A trend that noise hides here shows in the batch means."""
    early_ns, late_ns = np.array_split(frames.latency_ns, 2)
    low_ns, high_ns = np.quantile(early_ns, [0.25, 0.75])
    # The halves are three tenths of the run apart.
    allowed_ns = _TREND * late_ns.mean() * 0.3 / _LONG_RUN + run.trace.clocks.drift_ns() * len(late_ns)
    if late_ns.min() > low_ns + allowed_ns:
        return "growing, as queues fill"
    return "falling, as the queues of the start drain" if late_ns.max() < high_ns - allowed_ns else ""


def _of_hidden_queues(run: Run) -> Iterator[Unsettled]:
    """A display hides a slowly growing wait until it misses a sync. So the targets before it need spare time."""
    plan, loads, variances = run.plan, defaultdict[str, float](float), defaultdict[str, float](float)
    paced = {graph for graph in run.frames if run.is_paced(graph)}
    for task, load in zip(plan.tasks, run.loads.task_ns.tolist(), strict=True):
        if task.graph in paced and not task.pace and task.role != "sleep" and task.steps:
            frames = run.frames[task.graph]
            loads[task.target] += load
            if isinstance(task.durations_ns, Jitter):
                share = task.durations_ns.stddev_ns / frames.period_ns
                variances[task.target] += share**2 / (frames.last - frames.first)
    for target, load in loads.items():
        if (spare := _FULL - load) < _SIGMAS * math.sqrt(variances[target]):
            growth = _SIGMAS**2 * variances[target] / spare**2 if spare > 0 else 4
            yield Unsettled(min(growth, 8), f"{target} is too close to full to tell whether it keeps up")
    for graph, pace in run.trace.clocks.paces:
        if graph in paced and pace.kind == "display" and run.keeps_up(stream := run.streams_of[graph][0]):
            source_ns, latency_ns = plan.streams[stream].period_ns, run.frames[graph].latency_ns.mean()
            own = (task.durations_ns for task in plan.tasks if isinstance(task.durations_ns, Jitter))
            jitter_ns = math.hypot(*(each.stddev_ns for each in own))
            # At the source's own rate a display never catches up, so each new worst delay stays for good.
            is_slower = pace.period_ns > source_ns and run.trace.clocks.drift_ns() > 0
            if is_slower or (pace.period_ns > 0.99 * source_ns and jitter_ns > _LATENCY_ERROR * latency_ns):
                yield Unsettled(4, "the display is no faster than the source, so its queue can only grow")


def _of_latencies(phases: list[Run]) -> Iterator[Unsettled]:
    for graph in phases[0].frames:
        means_ns = np.mean([_batch_latencies_ns(each, graph) for each in phases], axis=0)
        if (error := _relative_error(means_ns)) > _LATENCY_ERROR:
            yield Unsettled(
                (error / _LATENCY_ERROR) ** 2, f"the mean latency is only known to about {2 * error:.0%}"
            )


def _batch_latencies_ns(run: Run, graph: str) -> Array:
    if run.trace.cycle:
        return np.full(_BATCHES, run.latency_ns(graph).mean())
    means_ns = []
    for latency_ns in (run.streams[index].latency_ns for index in run.streams_of[graph]):
        edges = _edges(len(latency_ns))
        means_ns.append(np.add.reduceat(latency_ns, edges[:-1]) / np.diff(edges))
    return np.mean(means_ns, axis=0)


def _of_rates(run: Run) -> Iterator[Unsettled]:
    if (error := rate_error(run)) > _RATE_ERROR:
        cause = f"the rate is only known to about {2 * error:.1%}"
        yield Unsettled((error / _RATE_ERROR) ** 2, cause, at_every_phase=False)


def rate_error(run: Run) -> float:
    """Return the largest relative standard error of a stream's rate."""
    errors = [0.0]
    for index, frames in () if run.trace.cycle else run.streams.items():
        if frames.period_ns != run.plan.streams[index].period_ns and frames.last - frames.first > _BATCHES:
            edges = _edges(frames.last - max(frames.first, 0))
            errors.append(
                _relative_error(np.diff(frames.end_ns[max(frames.first, 0) + edges]) / np.diff(edges))
            )
    return max(errors)


def _edges(count: int) -> Array:
    return np.arange(_BATCHES + 1) * count // _BATCHES


def _relative_error(means: Array) -> float:
    """Return the relative standard error of their mean. Short batches may be correlated, so also try longer ones."""
    longer = means.reshape(4, -1).mean(axis=1)
    errors = (each.std(ddof=1) / math.sqrt(len(each)) for each in (means, longer))
    return float(max(errors) / max(means.mean(), 1))
