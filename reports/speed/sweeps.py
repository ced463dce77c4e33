"""Sweeps of the bundled workloads, beside the release."""

from collections.abc import Collection, Iterator
from statistics import median
from typing import NamedTuple

from reports.speed.versions import Row, Timing, Versions

ROUNDS = 7


class Sweep(NamedTuple):
    setting: str  # a time that moves the schedule, so that no point can reuse another's run
    first_us: int
    points: int  # in a round
    goal: float


SWEEPS = {
    "dof": Sweep("host.work", 1000, 8, 1.5),
    "multi_cam": Sweep("host.work", 1000, 8, 1.5),
    "ive_motion": Sweep("nodes.report.time", 200, 4, 1.5),
    "deepstream_cars": Sweep("muxer.batched-push-timeout", 40_000, 2, 3),
}


def rows(versions: Versions, only: Collection[str]) -> Iterator[Row]:
    yield (
        "workload", "frames", "frames simulated a point", "µs a simulated frame", "times as fast", "goal",
        "ms a point", "times as fast",
    )  # fmt: skip
    for name, sweep in SWEEPS.items():
        if not only or name in only:
            yield _row(versions, name, sweep, default_frames=False)
            yield _row(versions, name, sweep, default_frames=True)


def _row(versions: Versions, name: str, sweep: Sweep, default_frames: bool) -> Row:
    rounds = []
    for turn in range(1 + ROUNDS):
        # No value comes twice, in any round or row.
        steps = (turn + point * (1 + ROUNDS) for point in range(sweep.points))
        vary = {sweep.setting: [f"{sweep.first_us + 37 * step + default_frames}us" for step in steps]}
        rounds.append(
            [each.timed(workload=name, vary=vary, default_frames=default_frames) for each in versions]
        )
    del rounds[0]  # it imports modules and reads the SoC

    def frame_us(timing: Timing) -> float:
        return 1e6 * timing.cpu_s / timing.frames

    sides = list(zip(*rounds, strict=True))
    return (
        f"`{name}`",
        "default" if default_frames else "its own",
        " → ".join(f"{median(each.frames for each in side) / sweep.points:,.0f}" for side in sides),
        " → ".join(f"{median(map(frame_us, side)):,.0f}" for side in sides),
        f"**{median(frame_us(old) / frame_us(new) for old, new in rounds):.2f}**",
        f"{sweep.goal:g}",
        " → ".join(f"{1e3 * median(each.cpu_s for each in side) / sweep.points:,.0f}" for side in sides),
        f"{median(old.cpu_s / new.cpu_s for old, new in rounds):.2f}",
    )
