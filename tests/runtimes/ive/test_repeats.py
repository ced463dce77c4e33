"""A sweep skips the frames of an IVE program that only repeat, and no figure changes."""

import random

import numpy as np
import pytest

from socsim.engine.trace import NO_ROW
from socsim.simulation.running import run_plan, summary_of
from socsim.simulation.verify import verify
from tests.random_workloads import ive_workload
from tests.runtimes.ive.programs import program, task


def round_program(seed):
    """Its times are round, so events often fall at the same moment, and overloaded cameras repeat too."""
    rng = random.Random(f"round {seed}")
    data = {name: {"image": "64x64", "cached": rng.random() < 0.1} for name in ("a", "b")}
    nodes, more = {}, {"channels": rng.randint(1, 4), "query": rng.choice(["last", "each"])}
    if rng.random() < 0.7:
        data["src"] = {"image": "64x64", "buffers": rng.randint(1, 3)}
        nodes["grab"] = {"kernel": "capture", "period": f"{rng.choice([2, 4, 5, 10, 20])}ms", "out": ["src"]}
    for index in range(rng.randint(1, 4)):
        times = [f"{rng.choice([0.5, 1, 2, 3])}ms" for _ in range(rng.choice([1, 1, 1, 2, 3]))]
        node = {"time": times, "in": [rng.choice(["src", "src", "a", "b@-2"])], "out": [rng.choice("ab")]}
        if (kind := rng.random()) < 0.6:
            node["target"] = "IVE"
            node |= rng.choice([{}, {}, {}, {"query": False}, {"instant": True}, {"instant": False}])
        elif kind < 0.7:
            node = {"flush": [rng.choice("ab")]}
        elif kind < 0.8:
            node = {
                "kernel": "ive.pyramid",
                "in": ["src"],
                "out": [f"levels{index}"],
                "params": {"levels": 2},
            }
        nodes[f"node{index}"] = node
    if rng.random() < 0.3:
        more["poll"] = rng.choice(["0.5ms", "1ms", "3ms"])
    if rng.random() < 0.6:
        costs = ("create", "query", "wake", "interrupt")
        more["soc_settings"] = {f"ive.{each}": rng.choice(["0.25ms", "0.5ms"]) for each in costs}
    return program(nodes, data, **more)


def check_cycle(run):
    """Every execution of the cycle comes again a cycle later, with the same waits and causes."""
    cycle = run.trace.cycle
    rows, length_ns = len(cycle.rows), cycle.window_ns[1] - cycle.window_ns[0]
    first = run.rows[cycle.rows.start : cycle.rows.stop]
    expected, found = first.copy(), run.rows[cycle.rows.stop : cycle.rows.stop + rows]
    expected["frame"] += len(cycle.pictures[0])
    for key in ("ready_ns", "start_ns", "end_ns"):
        expected[key] += length_ns
    for key in ("cause", "after"):
        expected[key] += np.where(first[key] == NO_ROW, 0, rows)
    assert found.tolist() == expected.tolist()


def compare(workload, frames):
    """Return the run that may stop early, after checking it against the full run."""
    plan = verify(workload, frames=frames)
    quick = run_plan(plan, 0, summary_only=True)
    if quick.trace.stopped_early:
        full = run_plan(plan, 0)
        assert summary_of(quick) == summary_of(full)
        check_cycle(full)
    return quick


def test_skipping_cycles_gives_the_figures_of_the_full_run():
    workloads = [*map(ive_workload, range(25)), *map(round_program, range(75))]
    runs = [compare(each, 40 + index % 7) for index, each in enumerate(workloads)]
    short = [each for each in runs if each.trace.details.skipped_cycles]
    assert len(short) >= 30
    assert any(each.plan.poll_ns and each.plan.channels > 1 for each in short)
    assert any(each.lost(0) and each.plan.channels > 1 for each in short)
    assert any(len(each.trace.cycle.pictures[0]) > 1 for each in short)


@pytest.mark.parametrize("channels", [1, 3])
def test_a_program_that_repeats_simulates_the_same_few_frames_at_any_length(channels):
    workload = program({"work": task()}, channels=channels)
    runs = [run_plan(verify(workload, frames=frames), 0, summary_only=True) for frames in (100, 10_000)]
    assert runs[0].trace.streams[0].delivered == runs[1].trace.streams[0].delivered < 10
    assert summary_of(runs[1])["ive"]["proc"]["tasks_finished"] == 10_000 * channels


def test_a_program_with_a_fault_in_every_frame_runs_to_its_end():
    nodes = {"write": task(out=["a"], query=False), "read": {"time": "2ms", "in": ["a"]}}
    run = compare(program(nodes, {"a": {"image": "64x64"}}), 50)
    assert summary_of(run)["ive"]["headline"]["faults"] == 50


def test_a_fault_that_only_begins_after_some_frames_is_counted():
    """The timing repeats from the start. Only the buffers show that a fault is coming."""
    nodes = {"write": {"time": "1ms", "out": ["a"]}, "read": task(**{"in": ["a@-8"]})}
    run = compare(program(nodes, {"a": {"image": "64x64", "cached": True}}), 50)
    assert summary_of(run)["ive"]["headline"]["faults"] == 42


def test_a_program_with_jitter_runs_to_its_end():
    assert compare(program({"work": task("1ms +- 0.1ms")}), 50).trace.streams[0].delivered == 50
