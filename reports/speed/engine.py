"""The engine beside the yardstick, and how its time and memory grow."""

import itertools
import time
import tracemalloc
from collections.abc import Collection, Iterator, Sequence
from statistics import median
from typing import Any
from unittest import mock

import simpy

import socsim
from reports.speed import yardstick
from reports.speed.versions import Row, Versions

ROUNDS = 9
FRAMES = 3000
TARGETS = ("DSP1", "DSP2", "DSP_C7_1", "VPAC_MSC1", "VPAC_LDC1")
R5F_TARGETS = ("DSP1", "DSP2", "DSP_C7_1", "MCU2_0", "MCU2_1")


def yardstick_graph(
    frames: int = FRAMES, nodes: int = 10, targets: Sequence[str] = TARGETS, buffer_bytes: int = 10**6
) -> dict[str, Any]:
    """The yardstick's ten nodes on five cores, with times that vary by a tenth."""
    costs_us = itertools.cycle(yardstick.COSTS)
    return {
        "soc": "ideal",
        "frames": frames,
        "depth": yardstick.DEPTH,
        "data": {
            f"d{index}": {"bytes": buffer_bytes, "buffers": yardstick.BUFFERS} for index in range(nodes + 1)
        },
        "nodes": {
            f"n{index}": {
                "time": f"{cost_us}us +- {cost_us / 10}us",
                "target": targets[index % len(targets)],
                "in": [f"d{index}"],
                "out": [f"d{index + 1}"],
            }
            for index, cost_us in zip(range(nodes), costs_us, strict=False)
        },
        "host": {"queues": ["d0", f"d{nodes}"], "loop": "eager"},
    }


CASES = {
    "on `ideal`": (yardstick_graph(), 5),
    "on `ideal`, with DDR full": (yardstick_graph() | {"soc_settings": {"ddr.rate_mt_s": 1000}}, 3),
    "on `j721e`, with 3 MB buffers and four nodes on two R5Fs": (
        yardstick_graph(targets=R5F_TARGETS, buffer_bytes=3 * 10**6) | {"soc": "j721e"},
        3,
    ),
}


def rows(versions: Versions, only: Collection[str]) -> Iterator[Row]:
    yield (
        "times as fast as the yardstick",
        "goal",
        "release",
        "now",
        "SimPy events a frame",
        "those events alone",
    )
    for name, (workload, goal) in CASES.items():
        rounds, events = [], _count_events(workload)
        for _ in range(ROUNDS):
            plain_s = _yardstick_s()
            times_s = [*(each.timed(workload=workload).cpu_s for each in versions), _empty_events_s(events)]
            rounds.append([plain_s / each for each in times_s])
        release, now, alone = (f"{median(side):.1f}" for side in zip(*rounds, strict=True))
        yield name, str(goal), release, f"**{now}**", f"{events / FRAMES:.0f}", alone


def growth_rows(versions: Versions, only: Collection[str]) -> Iterator[Row]:
    def growth(larger: dict[str, Any]) -> str:
        small, timed = yardstick_graph(1000), versions.present.timed
        ratios = (timed(workload=larger).cpu_s / timed(workload=small).cpu_s for _ in range(ROUNDS))
        return f"{median(ratios):.1f} times"

    yield "the yardstick's graph", "goal", "measured"
    yield "time for ten times the frames", "at most 12 times", growth(yardstick_graph(10_000))
    yield "time for ten times the nodes", "at most 12 times", growth(yardstick_graph(1000, 100))
    socsim.sweep(yardstick_graph(10), {"depth": [4]})  # so that imports do not count as memory
    short, long = (_peak_bytes(yardstick_graph(frames)) for frames in (2500, 25_000))
    yield "a sweep's peak memory for ten times the frames", "no growth", f"{long / short:.1f} times"


def _yardstick_s() -> float:
    began_s = time.process_time()
    yardstick.simulate(FRAMES)
    return time.process_time() - began_s


def _count_events(workload: dict[str, Any]) -> int:
    step, count = simpy.Environment.step, itertools.count()

    def counting(env: simpy.Environment) -> None:
        next(count)
        step(env)

    with mock.patch.object(simpy.Environment, "step", counting):
        socsim.simulate(workload)
    return next(count)


def _empty_events_s(events: int) -> float:
    """The time that SimPy needs for that many timeouts which do nothing."""
    env, began_s = simpy.Environment(), time.process_time()
    for _ in range(events):
        simpy.Timeout(env, 10**6)
        env.step()
    return time.process_time() - began_s


def _peak_bytes(workload: dict[str, Any]) -> int:
    tracemalloc.start()
    socsim.sweep(workload, {"depth": [4]})
    peak = tracemalloc.get_traced_memory()[1]
    tracemalloc.stop()
    return peak
