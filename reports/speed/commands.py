"""`socsim run` of every bundled workload, beside the release."""

from collections.abc import Collection, Iterator
from statistics import median

from reports.speed.versions import Row, Versions

ROUNDS = 3


def rows(versions: Versions, only: Collection[str]) -> Iterator[Row]:
    yield "command", "release, s", "now, s", "times the release's time (goal: at most 2)"
    yield _row(versions, ["--help"], is_new=False)
    for name in versions.present.workloads:
        if not only or name in only:
            yield _row(versions, ["run", name], is_new=name not in versions.release.workloads)


def _row(versions: Versions, arguments: list[str], is_new: bool) -> Row:
    label = f"`socsim {' '.join(arguments)}`"
    if is_new:
        return label, "", f"{median(versions.present.command_s(*arguments) for _ in range(ROUNDS)):.2f}", ""
    rounds = [[each.command_s(*arguments) for each in versions] for _ in range(ROUNDS)]
    times_s = (f"{median(side):.2f}" for side in zip(*rounds, strict=True))
    return label, *times_s, f"{median(new / old for old, new in rounds):.2f}"
