"""Write answers.md: whether socsim's answers hold, on random workloads of every runtime.

Usage: python -m reports.answers [SCALE [WORKERS]]
"""

import sys
import time
from concurrent.futures import ProcessPoolExecutor
from pathlib import Path
from typing import NamedTuple

import socsim
from socsim.data import limits
from tests import promises
from tests.random_workloads import BY_RUNTIME

COUNTS = {"tiovx": 150, "ive": 50, "gstreamer": 50, "deepstream": 50}  # at a scale of 1
SLOW_EVERY = 10  # the slow checks are made on every tenth seed
CLAIMS = {
    promises.settled_figures_hold: "a settled run is within 1% in fps and 5% in latency of a long one",
    promises.advice_holds: "advice is within 2% of a new run, and no saving costs over 1% of the rate",
    promises.tuned_answer_holds: "a tuned answer meets its goal in a long run with another seed",
    promises.bottleneck_holds: "relieving the bottleneck raises the rate, unless it has ties; a sweep names it too",
    promises.frames_add_up: "no rate exceeds its source's, and every frame is either dropped or delivered",
}

MAX_SHORT_FRAMES = 3_000
SLOW = (promises.settled_figures_hold, promises.tuned_answer_holds)
PAGE = """\
# Do the answers hold?

`python -m reports.answers` writes this page. It checks socsim against itself, not against a board.
`tests/random_workloads.py` makes the workloads from their seeds, and `tests/promises.py` has the checks. The workloads
have cameras, displays, jitter and several graphs. A third of the loads are within 4% of full.

**This is a small sample**, of {count} workloads ({counts}), which took
{minutes:.1f} minutes of CPU. It would not show a rare fault. `python -m reports.answers 2` checks twice as many.

**{share:.1%} of them settle**; the goal is 95%. {longer} needed more than 300 frames for that. These say that they have
not settled within {bound:,} executions: {unsettled}.

| claim | workloads checked | it holds on |
|---|--:|--:|
{rows}

The checks that need a long run are slow, so they are made only on every tenth seed. So are those that would repeat a
run of over {short:,} frames. A long run has 9,000 frames, or twice as many as the settled run if that is more.
The goal for `tune` is the workload's own rate to three digits. Where socsim makes no claim, because a run has not
settled or a search gave up, the check counts as holding.

## Where a claim does not hold

{failures}
"""


class Outcome(NamedTuple):
    name: str
    settled: bool
    frames: int
    cpu_s: float
    broken: dict[str, list[str]]  # by claim, of those that were checked


def outcome(runtime, seed):
    started_s, workload = time.process_time(), BY_RUNTIME[runtime](seed)
    try:
        result = socsim.simulate(workload)
    except socsim.DeadlockError:
        return None
    summary = result.summary()
    broken = {
        claim: promise(workload, result)
        for promise, claim in CLAIMS.items()
        if seed % SLOW_EVERY == 0
        or promise is promises.frames_add_up
        or (promise not in SLOW and summary["frames"] <= MAX_SHORT_FRAMES)
    }
    settled = all(graph["settled"] for graph in summary["graphs"].values())
    found = Outcome(f"{runtime} {seed}", settled, summary["frames"], time.process_time() - started_s, broken)
    print(f"{found.name}: {found.frames} frames, {found.cpu_s:.1f} s", file=sys.stderr)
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
        minutes=sum(each.cpu_s for each in outcomes) / 60,
        short=MAX_SHORT_FRAMES,
        longer=longer,
        bound=limits.MAX_SETTLING_EXECUTIONS,
        unsettled=", ".join(f"`{name}`" for name in unsettled) or "none",
        rows="\n".join(rows),
        failures="\n".join(failures) or "None.",
    )


if __name__ == "__main__":
    scale, outcomes = int(sys.argv[1]) if sys.argv[1:] else 1, []
    cases = sorted(
        (seed / count, runtime, seed) for runtime, count in COUNTS.items() for seed in range(scale * count)
    )
    with ProcessPoolExecutor(int(sys.argv[2]) if sys.argv[2:] else None) as pool:
        for future in [pool.submit(outcome, runtime, seed) for _, runtime, seed in cases]:
            outcomes += filter(None, [future.result()])
            if outcomes:  # it takes long, so the page is kept up to date
                Path(__file__).with_suffix(".md").write_text(page(outcomes))
