"""The largest number of streams that a SoC can run, for a workload with a `streams` setting."""

from __future__ import annotations

from collections.abc import Callable
from typing import NamedTuple

from socsim.analysis.bottleneck import find_bottleneck
from socsim.analysis.run import Run
from socsim.errors import InputError, VerifyError
from socsim.explore.doubts import End, at_end, doubts_of
from socsim.hardware.loading import socs_with
from socsim.simulation.loading import runtime_of
from socsim.simulation.running import run_plan
from socsim.simulation.verify import verify
from socsim.workload.loading import Workload

SETTING = "streams"
_MAX_STREAMS = 256
_FRAMES = 120
_MAX_LOAD = 0.99  # above this an engine falls behind, which buffers would hide in a short run
_HIGH_LOAD = 0.9


class StreamCapacity(NamedTuple):
    soc: str
    power_mode: str
    streams: int
    least: int  # the number of streams with every uncertain figure at its slow end
    most: int  # the same at the fast end
    limit: str  # what prevents one more stream


def socs_for(workload: Workload) -> list[str]:
    return socs_with(runtime_of(workload).Section.KEY)


def stream_capacity(workload: Workload, seed: int = 0) -> StreamCapacity:
    """Find how many streams the workload's own SoC can run. Every stream must keep its source's rate."""
    if SETTING not in type(workload.spec).model_fields:
        cause = f"a {workload.spec.runtime} workload has no '{SETTING}' setting"
        fix = "Use a DeepStream workload: 'socsim import' makes one from a deepstream-app or nvinfer configuration"
        raise InputError(cause, fix, workload.document.name)
    workload = workload.with_settings({"frames": _FRAMES})
    one = verify(workload.with_settings({SETTING: 1}))
    if not all(stream.period_ns for stream in one.streams):
        fix = "Add --set live=true, so that they have a rate to keep"
        raise InputError(
            "the sources are files, which are read as fast as the pipeline takes them",
            fix,
            workload.document.name,
        )
    limited_by: dict[int, str] = {}

    def run_with(count: int, end: End | None) -> Run | None:
        try:
            plan = verify(workload.with_settings({SETTING: count}))
        except VerifyError:  # one stream passed, so these are too many
            plan = None
        if plan is None or plan.refusals:
            limited_by[count] = "memory"
            return None
        run = run_plan(at_end(plan, doubts_of(plan), end) if end else plan, seed)
        if end is None and not _keeps_up(run):
            load, engine = max((load, name) for name, load in run.engine_loads.items())
            limited_by[count] = (
                engine if load > _HIGH_LOAD else find_bottleneck(run, run.plan.streams[0].graph).name
            )
        return run

    streams = _search(lambda count: run_with(count, None), 1)
    least = _search(lambda count: run_with(count, "slow"), streams or 1)
    most = _search(lambda count: run_with(count, "fast"), streams or 1)
    soc = one.chip.soc
    return StreamCapacity(
        soc.name,
        soc.power_mode,
        streams,
        min(least, streams),
        max(most, streams),
        limited_by.get(streams + 1, ""),
    )


def _search(run_with: Callable[[int], Run | None], count: int) -> int:
    """Find the largest count that keeps up. This is interpolation search: each run's loads give the next guess."""
    fits, fails = 0, _MAX_STREAMS + 1
    while fails - fits > 1:
        run = run_with(count)
        if run and _keeps_up(run):
            fits = count
        else:
            fails = count
        guess = (
            int(count * _share_of_rate(run) / max(_highest_load(run), 1e-3)) if run else (fits + fails) // 2
        )
        count = min(max(guess, fits + 1), fails - 1)
    return fits


def _keeps_up(run: Run) -> bool:
    has_all = len(run.streams) == len(run.plan.streams)
    return has_all and all(map(run.keeps_up, run.streams)) and _highest_load(run) <= _MAX_LOAD


def _highest_load(run: Run) -> float:
    return max(*run.engine_loads.values(), *run.target_loads.values())


def _share_of_rate(run: Run) -> float:
    """Return the share of its source's rate that the slowest stream reaches."""
    shares = (run.plan.streams[stream].period_ns / series.period_ns for stream, series in run.streams.items())
    return min(min(shares, default=0), 1)
