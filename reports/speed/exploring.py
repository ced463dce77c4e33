"""The speed of a sweep's workers and of tune, and tune against exhaustive search."""

import statistics
import time
from collections.abc import Collection, Iterator

import socsim
from reports.speed import yardstick
from reports.speed.versions import Row, Versions
from tests.explore.problems import against_exhaustive, three_cameras

ROUNDS = 3
GRAPHS = 200


def large_sweeps() -> Iterator[Row]:
    """The yardstick runs its own graph for as many frames as all the points ask for."""
    dof, counts = socsim.load("dof"), range(1, 11)
    pools = {"depth": counts, "data.pyr.buffers": counts, "data.vectors.buffers": counts}
    unlike = {"depth": counts, "buffers": counts, "host.work": [f"{each}ms" for each in counts]}
    socsim.sweep(dof, {"host.work": ["1us"]})  # so that imports do not count
    for name, vary in (("depth and two pools", pools), ("depth, all buffers and host work", unlike)):
        began_s = time.process_time()
        yardstick.simulate(1000 * dof.spec.frames // 50)  # its time is linear in its frames
        plain_s, began_s = 50 * (time.process_time() - began_s), time.process_time()
        socsim.sweep(dof, vary, jobs=1)
        faster = plain_s / (time.process_time() - began_s)
        yield f"1,000 points of `dof` over {name}, against the yardstick", "20 times", f"{faster:.1f} times"


def two_workers() -> Row:
    """Wall time, as medians of interleaved rounds. Times vary, so no point is cut short.

    No summary may be reused either: each round has a seed of its own, and the workers go first, as they would
    inherit what this process has simulated.
    """
    workload, vary = three_cameras(), {"depth": range(1, 5), "host.work": "1..5ms:1"}
    seconds, same = {2: [], 1: []}, True
    for seed in range(1, ROUNDS + 1):
        tables = []
        for jobs, taken in seconds.items():
            start = time.perf_counter()
            tables.append(socsim.sweep(workload, vary, jobs, seed=seed))
            taken.append(time.perf_counter() - start)
        same &= tables[0].equals(tables[1])
    ratio = statistics.median(seconds[1]) / statistics.median(seconds[2])
    return (
        f"Two workers against one, on {len(tables[0])} points of a 20-node pipeline, in wall time",
        "1.6 times, and the same table",
        f"{ratio:.2f} times, and {'the same table' if same else 'DIFFERENT tables'}",
    )


def exhaustive_rows(versions: Versions, only: Collection[str]) -> Iterator[Row]:
    yield "measure", "goal", "measured"
    graphs = [list(against_exhaustive(seed)) for seed in range(GRAPHS)]
    equal = sum(all(found == least for found, least in goals) for goals in graphs)
    goals = [least for goals in graphs for _, least in goals]
    yield (
        f"Tune's memory against exhaustive search: {len(goals)} goals, of which {goals.count(None)} are out of reach",
        f"equal on {GRAPHS} seeded graphs",
        f"equal on {equal} of {GRAPHS}",
    )


def large_tune() -> Row:
    start = time.process_time()
    tuned = socsim.tune(three_cameras(), fps=30, latency_ms=120)
    seconds = time.process_time() - start
    verdict = "proven best" if tuned.proven else "best found"
    return (
        "Tune on a 20-node, three-camera pipeline whose times vary",
        "under 30 s",
        f"{seconds:.1f} s ({tuned.simulations} simulations, {verdict})",
    )


def rows(versions: Versions, only: Collection[str]) -> Iterator[Row]:
    yield "measure", "goal", "measured"
    yield from large_sweeps()
    yield two_workers()
    yield large_tune()
