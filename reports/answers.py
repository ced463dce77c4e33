"""Writes answers.md: whether socsim's answers hold, on random workloads of every runtime.

Usage: python -m reports.answers [EVERY [WORKERS]]
"""

import sys
from concurrent.futures import ProcessPoolExecutor
from pathlib import Path
from typing import NamedTuple

import socsim
from socsim.data import limits
from tests import promises
from tests.random_workloads import BY_RUNTIME

COUNTS = {"tiovx": 150, "ive": 55, "gstreamer": 55, "deepstream": 55}
CLAIMS = {
    promises.settled_figures_hold: "a settled run is within 1% in fps and 5% in latency of a long one",
    promises.advice_holds: "advice is within 2% of a re-run, and no saving costs over 1% of the rate",
    promises.tuned_answer_holds: "a tuned answer meets its goal in a long run with another seed",
    promises.bottleneck_holds: "easing the bottleneck raises the rate or it has ties; a sweep names the same one",
    promises.frames_add_up: "no rate exceeds its source's, and dropped plus delivered is produced",
}

SHORT = 3_000  # frames
SLOW = (promises.settled_figures_hold, promises.tuned_answer_holds)
PAGE = """\
# Do the answers hold?

Written by `python -m reports.answers`. `tests/random_workloads.py` makes the workloads from their seeds, and
`tests/promises.py` has the checks. They have cameras, displays, jitter and several graphs. A third of the loads lie
within 4% of full.

Of {count} workloads ({counts}), **{share:.1%} settle**; the goal is 95%. {longer} of them
had to play on past 300 frames. These say that they have not settled within {bound:,} executions: {unsettled}.

| claim | workloads checked | it holds on |
|---|---|---|
{rows}

A long run has 9,000 frames, or twice those of a run that played on, if that is more. All checks on all workloads take
over an hour. `python -m reports.answers 10` makes the slow ones on every tenth seed only: those that need a long run,
and those that repeat a run of over 3,000 frames.
The goal for `tune` is the workload's own rate to three digits, which is as tight as a goal can be.

## Where a claim does not hold

{failures}
"""


class Outcome(NamedTuple):
    name: str
    settled: bool
    frames: int
    broken: dict[str, list[str]]  # by claim, of those that were checked


def outcome(runtime, seed, every):
    workload = BY_RUNTIME[runtime](seed)
    try:
        result = socsim.simulate(workload)
    except socsim.DeadlockError:
        return None
    summary = result.summary()
    found = Outcome(
        f"{runtime} {seed}",
        all(graph["settled"] for graph in summary["graphs"].values()),
        summary["frames"],
        {
            claim: promise(workload, result)
            for promise, claim in CLAIMS.items()
            if seed % every == 0
            or promise is promises.frames_add_up
            or (promise not in SLOW and summary["frames"] <= SHORT)
        },
    )
    print(
        found.name,
        found.frames,
        "" if found.settled else "not settled",
        *(said for each in found.broken.values() for said in each),
        file=sys.stderr,
    )
    return found


def page(outcomes):
    unsettled = [each.name for each in outcomes if not each.settled]
    longer = sum(each.settled and each.frames > 300 for each in outcomes)
    rows, failures = [], []
    for claim in CLAIMS.values():
        checked = [each for each in outcomes if claim in each.broken]
        rows.append(f"| {claim} | {len(checked)} | {sum(not each.broken[claim] for each in checked)} |")
        failures += [f"- `{each.name}`: {said}" for each in checked for said in each.broken[claim]]
    return PAGE.format(
        count=len(outcomes),
        counts=", ".join(f"{sum(each.name.startswith(name) for each in outcomes)} {name}" for name in COUNTS),
        share=1 - len(unsettled) / len(outcomes),
        longer=longer,
        bound=limits.MAX_SETTLING_EXECUTIONS,
        unsettled=", ".join(f"`{name}`" for name in unsettled) or "none",
        rows="\n".join(rows),
        failures="\n".join(failures) or "None.",
    )


if __name__ == "__main__":
    every, outcomes = int(sys.argv[1]) if sys.argv[1:] else 1, []
    cases = sorted(
        (seed / count, runtime, seed) for runtime, count in COUNTS.items() for seed in range(count)
    )
    with ProcessPoolExecutor(int(sys.argv[2]) if sys.argv[2:] else None) as pool:
        for future in [pool.submit(outcome, runtime, seed, every) for _, runtime, seed in cases]:
            outcomes += filter(None, [future.result()])
            if outcomes:  # it takes long, so the page is kept up to date
                Path(__file__).with_suffix(".md").write_text(page(outcomes))
