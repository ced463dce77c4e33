"""Graphs that read each other's objects, and nodes that skip frames."""

import itertools
import random
from collections import defaultdict

import numpy as np
import pytest

import socsim
from socsim import vx
from socsim.engine.machine import Machine
from socsim.errors import DeadlockError, InputError
from socsim.runtimes.tiovx.scheduler.context import Context
from socsim.simulation.quick import quick_summary
from socsim.simulation.verify import verify
from tests.graphs import TARGETS

PICTURE = {"image": "12x10", "format": "U8"}


def two_rates(slow="50ms", buffers=3, depth=1, **link):
    """A picture every 20 ms, which takes 5 ms in its own graph."""
    return {
        "soc": "ideal",
        "frames": 120,
        "graphs": {
            "fast": {
                "depth": 2,
                "data": {"raw": PICTURE | {"buffers": buffers}, "boxes": {"bytes": 8}},
                "nodes": {
                    "camera": {"period": "20ms", "out": ["raw"]},
                    "detect": {"time": "5ms", "target": "DSP1", "in": ["raw"], "out": ["boxes"]},
                },
            },
            "slow": {
                "depth": depth,
                "data": {"picture": {"from": "fast.raw"} | link, "mask": PICTURE},
                "nodes": {"segment": {"time": slow, "target": "DSP2", "in": ["picture"], "out": ["mask"]}},
            },
        },
    }


def graphs_of(workload):
    return socsim.simulate(workload).summary()["graphs"]


def test_every_third_picture_gives_a_third_of_the_rate_and_latency_runs_from_the_source():
    graphs = graphs_of(two_rates(every=3, buffers=5))
    assert [graphs[name]["fps"] for name in ("fast", "slow")] == pytest.approx([50, 50 / 3])
    assert graphs["slow"]["latency_ms"]["max"] == pytest.approx(graphs["fast"]["latency_ms"]["max"] + 50)
    assert graphs["slow"]["bottleneck"]["name"] == "fast.raw"


def test_a_reader_takes_no_memory_for_the_pictures_that_it_borrows():
    assert socsim.simulate(two_rates(every=3)).summary()["memory_bytes"] == 3 * 120 + 8 + 120


def test_a_reader_that_keeps_the_only_buffer_blocks_the_writer():
    graphs = graphs_of(two_rates(every=3, buffers=1))
    # Three frames take 20 + 20 + 60 ms: after the third, the buffer is away for 5 + 50 ms.
    assert graphs["fast"]["fps"] == pytest.approx(30, rel=0.02)
    for each in graphs.values():
        assert (each["bottleneck"]["kind"], each["bottleneck"]["name"]) == ("buffers", "raw")
        assert "'segment'" in each["bottleneck"]["sentence"]


def test_a_slow_reader_of_every_picture_sets_both_rates_and_one_of_the_newest_only_its_own():
    assert [each["fps"] for each in graphs_of(two_rates()).values()] == pytest.approx([20, 20], rel=0.02)
    graphs = graphs_of(two_rates(newest=True, buffers=4))
    assert [each["fps"] for each in graphs.values()] == pytest.approx([50, 20])
    assert graphs["slow"]["bottleneck"]["name"] == "DSP2"
    assert graphs["slow"]["latency_ms"]["max"] <= graphs["fast"]["latency_ms"]["max"] + 20 + 50


def test_a_host_that_asks_ten_times_a_second_gets_the_newest_picture():
    workload = two_rates(newest=True, buffers=4, depth=2)
    workload["graphs"]["slow"]["host"] = {"queues": ["picture"], "min_period": "100ms"}
    assert [each["fps"] for each in graphs_of(workload).values()] == pytest.approx([50, 10])


def test_a_graph_with_its_own_source_reads_the_last_result_and_does_not_wait():
    workload = two_rates(every=3, buffers=5)
    fast = workload["graphs"]["fast"]
    fast["data"] |= {"lanes": {"from": "slow.mask", "newest": True}, "boxes": PICTURE}
    fast["nodes"]["detect"]["in"] = ["lanes", "raw"]
    result = socsim.simulate(workload, pixels=8)
    assert result.summary()["graphs"]["fast"]["fps"] == pytest.approx(50)
    assert any("gets 2 buffers" in note for note in result.summary()["notes"])
    # Frame 0 comes at 20 ms and its mask at 75 ms. Frame 3, at 80 ms, is the first to see it.
    seen = [result.pixels("lanes", frame) for frame in range(8)]
    first = next(frame for frame, each in enumerate(seen) if each.any())
    assert first == 3
    assert (seen[first] == result.pixels("raw", 0)).all()


def test_a_node_on_every_third_frame_costs_a_third_and_keeps_its_last_output():
    workload = two_rates()["graphs"]["fast"] | {"soc": "ideal", "depth": 4, "frames": 120}
    workload["data"]["boxes"] = PICTURE
    workload["nodes"]["detect"] |= {"time": "45ms", "every": 3}
    result = socsim.simulate(workload, pixels=6)
    summary = result.summary()
    assert summary["graphs"]["main"]["fps"] == pytest.approx(50)
    assert summary["graphs"]["main"]["nodes"]["detect"]["mean_ms"] == 45
    assert summary["targets"]["DSP1"]["utilization"] == pytest.approx(0.75, abs=0.001)
    assert result.timeline.query("node == 'detect'").frame.tolist() == list(range(0, 120, 3))
    for frame in range(6):
        assert (result.pixels("boxes", frame) == result.pixels("raw", frame - frame % 3)).all()


def test_a_source_that_waits_leaves_its_target_to_other_nodes():
    workload = two_rates()["graphs"]["fast"] | {"soc": "j721e"}
    workload["nodes"]["camera"] |= {"time": "1ms", "target": "DSP1"}
    workload["nodes"]["detect"]["time"] = "15ms"
    summary = socsim.simulate(workload).summary()
    assert summary["graphs"]["main"]["fps"] == pytest.approx(50)
    assert summary["engines"]["c66x_1"]["utilization"] == pytest.approx(0.8)


@pytest.mark.parametrize(
    ("setting", "value", "message"),
    [
        ("data.picture.from", "fast.rwa", "Did you mean 'fast.raw'"),
        ("data.picture.from", "slow.mask", "in the same graph"),
        ("data.picture.image", "10x10", "declared differently from 'fast.raw'"),
        ("data.picture.delay", 2, "has no 'delay'"),
        ("data.mask.every", 2, "is for another graph's object"),
        ("data.raw.delay", 2, "is a delay"),
        ("nodes.segment.out", ["picture"], "cycle"),
        ("nodes.camera.every", 2, "cannot skip frames"),
        ("data.picture.every", 0, "every"),
    ],
)
def test_mistakes_are_refused_with_their_cause(setting, value, message):
    with pytest.raises(InputError, match=message):
        verify(socsim.load(two_rates()).with_settings({setting: value}))


def test_graphs_that_wait_for_each_other_are_refused():
    workload = two_rates()
    workload["graphs"]["fast"]["data"]["lanes"] = {"from": "slow.mask"}
    workload["graphs"]["fast"]["nodes"]["detect"]["in"].append("lanes")
    with pytest.raises(InputError, match=r"wait for each other.*newest"):
        verify(workload)


def test_two_rates_into_one_graph_are_a_deadlock_that_says_who_holds_what():
    workload = two_rates(every=3)
    workload["graphs"]["slow"]["data"]["each"] = {"from": "fast.raw"}
    workload["graphs"]["slow"]["nodes"]["segment"]["in"].append("each")
    with pytest.raises(DeadlockError, match=r"holds 3 of the buffers of 'fast\.raw'"):
        socsim.simulate(workload)


def random_application(seed, newest=True):
    """Up to four graphs of `not` and `subtract` nodes. Each after the first reads one of an earlier one."""
    rng = random.Random(seed)
    graphs, written = {}, []
    for name in "abcd"[: rng.randint(2, 4)]:
        objects = [f"{name}{index}" for index in range(rng.randint(2, 4))]
        data = {each: PICTURE | {"buffers": rng.randint(1, 4)} for each in objects}
        nodes = {}
        if written:
            is_newest = rng.random() < 0.3
            data[objects[0]] = {
                "from": rng.choice(written),
                "every": rng.randint(1, 3),
                "newest": is_newest and newest,
            }
        else:
            nodes["source"] = {"period": f"{rng.randint(10, 40)}ms", "out": [objects[0]]}
        for index, each in enumerate(objects[1:]):
            inputs = sorted({objects[index], objects[rng.randint(0, index)]})
            kernel = {"kernel": "subtract", "params": {"policy": "wrap"}} if inputs[1:] else {"kernel": "not"}
            nodes[f"make_{each}"] = kernel | {
                "time": [f"{rng.randint(10, 250) / 10}ms" for _ in range(rng.choice([1, 1, 2]))],
                "target": rng.choice(TARGETS),
                "every": rng.choice([1, 1, 1, 2, 3]),
                "in": inputs,
                "out": [each],
            }
        queues = rng.choice([[], [objects[0]], [objects[0], objects[-1]], [objects[-1]]])
        graphs[name] = {"depth": rng.randint(1, 4), "data": data, "nodes": nodes, "host": {"queues": queues}}
        written += [f"{name}.{each}" for each in objects if "from" not in data[each]]
    return {"soc": "ideal", "frames": 60, "graphs": graphs}


@pytest.mark.parametrize("seed", range(24))
def test_a_shared_buffer_is_never_written_while_another_graph_reads_it(seed):
    workload = random_application(seed)
    if seed % 2:  # the first graph also looks at the last one's newest result
        last = list(workload["graphs"].items())[-1]
        first = workload["graphs"]["a"]
        last[1]["data"][f"{last[0]}1"]["buffers"] = 7
        last[1]["host"] = {}  # in lockstep it would wait for the buffer that is kept
        first["data"] |= {"back": {"from": f"{last[0]}.{last[0]}1", "newest": True}, "seen": PICTURE}
        first["nodes"]["look"] = {"time": "3ms", "target": "DSP2", "in": ["a1", "back"], "out": ["seen"]}
    plan = verify(workload | {"soc_settings": {"tiovx.notice": f"{seed % 3 * 400}us"}})
    context = Context(plan, Machine(plan, seed=0))
    uses, borrowed = defaultdict(list), set()

    def note_buffers(job):
        for ref in {*job.node.inputs, *job.node.outputs} & set(job.instance.holds):
            buffer = job.instance.holds[ref].buffer
            if ref.name in job.graph.borrowers:
                if not (loan := job.graph.borrowers[ref.name].loan_of(job.frame)):
                    continue
                borrowed.add(buffer := loan.buffer)
            uses[buffer].append((job.work.task, job.frame, ref in job.node.outputs))

    for graph in context.graphs:
        graph.on_start = note_buffers
    context.start()
    context.machine.env.run()
    context.finish()
    rows = context.machine.trace.executions()
    times = {(row["task"], row["frame"]): (row["start_ns"], row["end_ns"]) for row in rows}
    assert borrowed
    for buffer in borrowed:
        spans = [(*times[task, frame], writes) for task, frame, writes in uses[buffer]]
        for (_, end_ns, first_writes), (start_ns, _, second_writes) in itertools.combinations(spans, 2):
            assert start_ns >= end_ns or not (first_writes or second_writes)


def by_hand(workload, name, frame, source):
    """What an object holds in a frame, with no scheduler."""
    graph = workload["graphs"][name[0]]
    if link := graph["data"][name].get("from"):
        return by_hand(workload, link[2:], frame * graph["data"][name]["every"], source)
    if name == "a0":
        return source(frame)
    node = graph["nodes"][f"make_{name}"]
    inputs = [by_hand(workload, each, frame - frame % node["every"], source) for each in node["in"]]
    return inputs[0] - inputs[1] if inputs[1:] else ~inputs[0]


@pytest.mark.parametrize("seed", range(8))
def test_pixels_across_graphs_are_the_same_at_every_depth_and_buffer_count(seed):
    workload = random_application(seed, newest=False)
    feed = verify(workload).graphs[0].objects["a0"].feed
    names = [name for graph in workload["graphs"].values() for name in graph["data"]]
    expected = {
        (name, frame): by_hand(workload, name, frame, lambda frame: feed.value(frame, 0))
        for name in names
        for frame in range(3)
    }
    for depth, buffers in [(1, 1), (2, 3), (6, 1), (5, 4)]:
        result = socsim.simulate(
            socsim.load(workload).with_settings({"depth": depth, "buffers": buffers}), pixels=3
        )
        for (name, frame), pixels in expected.items():
            assert np.array_equal(result.pixels(name, frame), pixels), (name, frame, depth, buffers)


@pytest.mark.parametrize("seed", range(10))
def test_a_repeat_that_is_found_goes_on_to_the_end(seed):
    workload = random_application(seed) | {"frames": 300}
    run = socsim.simulate(workload)._run
    if cycle := run.trace.cycle:
        length_ns, rows = cycle.window_ns[1] - cycle.window_ns[0], run.rows
        first = rows[cycle.rows.start : len(rows) // 2]
        second = rows[cycle.rows.stop :][: len(first)]
        assert np.array_equal(first["task"], second["task"])
        assert (second["end_ns"] - first["end_ns"] == length_ns).all()
    assert quick_summary(workload)["graphs"] == socsim.simulate(workload).summary()["graphs"]


def test_a_program_hands_every_other_picture_to_a_second_graph():
    context = vx.Context("ideal")
    fast, slow = context.graph("fast"), context.graph("slow")
    picture, negative, back = (context.image(12, 10) for _ in range(3))
    fast.node("not", picture, negative, time="5ms", target="DSP1").set_buffers(negative, 2)
    slow.node("not", slow.borrow(negative, every=2), back, time="8ms", target="DSP2")
    for frame in range(0, 8, 2):
        picture.write(np.full((10, 12), frame, np.uint8))
        fast.process()
        slow.schedule()
        picture.write(np.full((10, 12), 99, np.uint8))
        fast.process()  # into the other buffer, while the first is read
        slow.wait()
        assert (back.read() == frame).all()
    assert context.result().summary()["graphs"]["slow"]["latency_ms"]["max"] == 13
    assert socsim.simulate(context.workload()).summary()["graphs"]["slow"]["fps"] == pytest.approx(100)


def test_a_program_that_never_runs_the_reader_is_told_who_has_the_buffers():
    context = vx.Context("ideal")
    fast, slow = context.graph("fast"), context.graph("slow")
    picture, negative, back = (context.image(12, 10) for _ in range(3))
    fast.node("not", picture, negative)
    slow.node("not", slow.borrow(negative), back)
    fast.process()
    with pytest.raises(DeadlockError, match="holds 1 of the buffers"):
        fast.process()
