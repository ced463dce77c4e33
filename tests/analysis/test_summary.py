import json

import pytest

import socsim
from tests.graphs import chain


def main_of(workload, **options):
    return socsim.simulate(workload, **options).summary()["graphs"]["main"]


def test_figures_of_a_chain_worked_by_hand():
    summary = socsim.simulate(chain("5ms", "20ms", depth=2, buffers=2, size=10**6)).summary()
    main = summary["graphs"]["main"]
    assert (main["fps"], main["latency_ms"]) == (50, {"mean": 40, "p50": 40, "p99": 40, "max": 40})
    assert (main["nodes"]["n1"]["mean_ms"], main["nodes"]["n1"]["wait_target_ms"]) == (20, 15)
    assert summary["targets"] == {"DSP1": {"utilization": 0.25}, "DSP2": {"utilization": 1}}
    assert (summary["ddr"]["read_mb_s"], summary["ddr"]["write_mb_s"], summary["memory_bytes"]) == (
        100,
        100,
        6 * 10**6,
    )
    assert (main["buffers"]["d2"]["mean_in_use"], main["buffers"]["d1"]["peak_in_use"]) == (1, 2)
    json.dumps(summary, allow_nan=False)


def with_feedback():
    workload = chain("5ms", "7ms", "1ms", depth=4)
    workload["data"]["d2"]["delay"] = 2
    workload["nodes"]["n0"]["in"].append("d2@-1")
    return workload


@pytest.mark.parametrize(
    ("workload", "settings", "kind", "name"),
    [
        (chain("5ms", "9ms", "5ms"), {}, "target", "DSP2"),
        (chain("5ms", "9ms", "5ms"), {"depth": 2}, "depth", "main"),
        (chain("5ms", "9ms", "5ms"), {"data.d2.buffers": 1}, "buffers", "d2"),
        (chain("5ms", "9ms", "5ms"), {"nodes.n0.period": "30fps"}, "source", "n0"),
        (chain("5ms", "9ms", loop="lockstep"), {"host.work": "12ms"}, "host", "host"),
        (chain("5ms", "9ms", size=10**7), {"soc.ddr.rate_mt_s": 500}, "ddr", "DDR"),
        ("dof", {"depth": 1}, "depth", "main"),
        (with_feedback(), {}, "feedback", "d2"),
    ],
)
def test_the_bottleneck_is_named(workload, settings, kind, name):
    found = main_of(socsim.load(workload).with_settings(settings))["bottleneck"]
    assert (found["kind"], found["name"]) == (kind, name)


def test_the_timeline_says_what_each_execution_waited_for():
    timeline = socsim.simulate(chain("5ms", "9ms", buffers=1, depth=2), frames=3).timeline
    second = timeline[timeline.frame == 1].set_index("node").loc["n0"]
    assert (second.ready_ms, second.start_ms, second.wait_buffer_ms, second.waited_for) == (
        5,
        14,
        9,
        "buffers d1",
    )


@pytest.mark.parametrize("frames", [1, 2, 3, 7])
def test_a_very_short_run_still_has_figures(frames):
    assert main_of(chain("5ms", "9ms", loop="process"), frames=frames)["period_ms"] == 14


def test_a_spread_has_its_mean_and_follows_the_seed():
    workload = chain({"mean": "10ms", "stddev": "2ms", "max": "19ms"}, frames=3000)
    times = socsim.simulate(workload).timeline.eval("end_ms - start_ms")
    assert (times.mean(), times.std()) == pytest.approx((10, 2), rel=0.05)
    assert times.max() < 19.000001
    assert main_of(workload, seed=1) == main_of(workload, seed=1) != main_of(workload, seed=2)


@pytest.mark.parametrize("frames", [40, 50, 60, 300])
def test_a_display_never_makes_the_rate_look_higher_than_the_busiest_target_allows(frames):
    nodes = {
        "work": {"time": "38ms", "target": "DSP1", "out": ["x"]},
        "show": {"kernel": "display", "target": "DISPLAY1", "in": ["x"], "period": "16.667ms"},
    }
    workload = {"soc": "j721e", "depth": 4, "data": {"x": {"bytes": 0, "buffers": 4}}, "nodes": nodes}
    period_ms = socsim.simulate(workload, frames=frames).summary()["graphs"]["main"]["period_ms"]
    assert 38 <= period_ms < 38 + 16.667 / (0.6 * frames)
