"""Sweeps of the bundled workloads, beside the release."""

from collections.abc import Collection, Iterator
from statistics import median
from typing import NamedTuple

from reports.speed.versions import Row, Timing, Versions

ROUNDS = 7


class Sweep(NamedTuple):
    workload: str
    setting: str  # a time that moves the schedule, so that no point can reuse the run of another
    value: str  # with a place for a number of microseconds
    first_us: int
    points: int  # in a round
    goal: float


SWEEPS = (
    Sweep("dof", "host.work", "{}us", 1000, 20, 1.5),
    Sweep("dof", "nodes.visualize.time", "28ms +- {}us", 100, 6, 1.5),
    Sweep("multi_cam", "host.work", "{}us", 1000, 8, 1.5),
    Sweep("multi_cam", "nodes.aewb.time", "2ms +- {}us", 100, 3, 1.5),
    Sweep("ive_motion", "nodes.report.time", "{}us", 200, 8, 1.5),
    Sweep("ive_motion", "nodes.report.time", "2ms +- {}us", 100, 8, 1.5),
    Sweep("deepstream_cars", "muxer.batched-push-timeout", "{}us", 40_000, 2, 3),
)


def rows(versions: Versions, only: Collection[str]) -> Iterator[Row]:
    yield (
        "workload", "swept", "frames simulated a point", "µs a simulated frame", "times as fast", "goal",
        "ms a point", "times as fast",
    )  # fmt: skip
    for sweep in SWEEPS:
        if not only or sweep.workload in only:
            yield _row(versions, sweep)


def _row(versions: Versions, sweep: Sweep) -> Row:
    rounds = []
    for turn in range(1 + ROUNDS):
        steps = (turn + point * (1 + ROUNDS) for point in range(sweep.points))  # no value comes twice
        vary = {sweep.setting: [sweep.value.format(sweep.first_us + 17 * step) for step in steps]}
        rounds.append([each.timed(workload=sweep.workload, vary=vary) for each in versions])
    del rounds[0]  # it imports modules and reads the SoC

    def frame_us(timing: Timing) -> float:
        return 1e6 * timing.cpu_s / timing.frames

    sides = list(zip(*rounds, strict=True))
    return (
        f"`{sweep.workload}`",
        f"`{sweep.setting}`" + (", with jitter" if "+-" in sweep.value else ""),
        " → ".join(f"{median(each.frames for each in side) / sweep.points:,.0f}" for side in sides),
        " → ".join(f"{median(map(frame_us, side)):,.0f}" for side in sides),
        f"**{median(frame_us(old) / frame_us(new) for old, new in rounds):.2f}**",
        f"{sweep.goal:g}",
        " → ".join(f"{1e3 * median(each.cpu_s for each in side) / sweep.points:,.1f}" for side in sides),
        f"{median(old.cpu_s / new.cpu_s for old, new in rounds):.2f}",
    )
