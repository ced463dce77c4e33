"""Tuning whole applications: a goal for each graph, priorities, and splits."""

import itertools
import json
from pathlib import Path

import pytest

import socsim
from socsim.errors import InfeasibleError, InputError
from socsim.explore.goal import judge
from socsim.explore.pins import Pins
from socsim.explore.trials import Bench
from socsim.explore.tune.space import Space
from socsim.runtimes.tuning import Goal
from socsim.simulation.loading import runtime_of
from socsim.simulation.verify import verify
from tests.runtimes.tiovx.test_sharing import random_application, two_rates
from tests.runtimes.tiovx.test_spreading import cameras

APPLICATIONS = Path(__file__).parents[1] / "data" / "applications"
FOUR_CAMERAS = APPLICATIONS / "four_8mp_cameras.yaml"


def test_four_8_mp_cameras_are_spread_over_both_vpacs_and_the_files_show_it(socsim_command):
    assert socsim_command("tune", FOUR_CAMERAS, "--fps", "30", "--effort", "0.2", "--out", "o").status == 0
    graph = socsim.simulate("o/tuned.yaml", frames=1000).summary()["graphs"]["main"]
    assert (graph["fps"], graph["dropped_frames"]) == (pytest.approx(30), 0)
    assert "VPAC_VISS1+VPAC2_VISS1" in Path("o/tuned.yaml").read_text()
    code = Path("o/settings.c").read_text()
    assert "vxSetNodeTarget(viss_2_3_node, VX_TARGET_STRING, TIVX_TARGET_VPAC2_VISS1)" in code
    assert "viss_2_3_node has items 2 to 3" in " ".join(code.split())


def test_the_advice_offers_a_split():
    first = socsim.explain(socsim.simulate(FOUR_CAMERAS))["changes"][0]
    assert "+" in first["settings"]["nodes.msc.target"]
    assert first["fps"][1] > 1.25 * first["fps"][0]


def test_no_goal_is_met_through_a_link_that_cannot_carry_it():
    workload = socsim.load(APPLICATIONS / "camera_link.yaml").with_settings({"vars.rate": "60fps"})
    with pytest.raises(InfeasibleError, match="link cannot carry them"):
        socsim.tune(workload, fps=60)
    assert socsim.tune(workload, fps=60, vary={"vars.n": [4, 2, 1]}).settings == {"vars.n": 1}


def test_one_rate_is_that_of_the_sources():
    tuned = socsim.tune(two_rates(every=3, buffers=1), fps=50, effort=0.05)
    assert [each["fps"] for each in tuned.result.summary()["graphs"].values()] == pytest.approx([50, 50 / 3])


def test_each_graph_has_its_own_goal():
    workload = two_rates(newest=True, buffers=1)
    graphs = socsim.tune(workload, fps={"fast": 50, "slow": 15}, effort=0.05).result.summary()["graphs"]
    assert graphs["fast"]["fps"] > 49.99 and graphs["slow"]["fps"] >= 15
    with pytest.raises(InfeasibleError, match=r"cannot reach 50 fps for 'fast' and 25 fps for 'slow'.*DSP2"):
        socsim.tune(workload, fps={"fast": 50, "slow": 25}, effort=0.05)
    with pytest.raises(InputError, match="Did you mean 'slow'"):
        socsim.tune(workload, fps={"slwo": 10})


def test_the_worst_latency_is_met_by_a_priority_where_the_mean_needs_none(socsim_command):
    workload = two_rates(slow="25ms", every=4) | {"soc": "j721e"}
    for graph, node in (("fast", "detect"), ("slow", "segment")):
        workload["graphs"][graph]["nodes"][node]["target"] = "DSP_C7_1"
    socsim.load(workload).save("both.yaml")

    def targets(*goal):
        report = json.loads(
            socsim_command("tune", "both.yaml", "--fps", "50", *goal, "--effort", "0.05", "--json").out
        )
        return {name: each["after"] for name, each in report["changes"].items() if name.endswith("target")}

    assert targets("--latency", "fast=30ms") == {}
    assert targets("--worst-latency", "fast=26ms") == {"graphs.slow.nodes.segment.target": "DSP_C7_1_PRI_2"}


def spread_problem(seed):
    workload = cameras(3 + seed % 3, "DSP_C7_2", "DSP_C7_3", soc="j784s4")
    for node in workload["nodes"].values():
        del node["kernel"]
    return workload


@pytest.mark.parametrize(
    "workload", [*map(random_application, range(6)), *map(spread_problem, range(2))], ids=lambda _: ""
)
def test_no_bound_rules_out_what_a_run_reaches(workload):
    workload = socsim.load(workload).with_settings({"frames": 300})
    plan, runtime = verify(workload), runtime_of(workload)
    space = Space(Bench(workload, 0), plan, runtime.knobs(plan), Pins(workload, []))
    counts = [min(count.low + 1, count.high) for count in space.counts]
    choices = itertools.product(*(range(0, len(each.values), 5) for each in space.choices))
    for point in ((*counts, *each) for each in choices):
        bench = Bench(workload, 0)
        graphs = bench.run(space.settings(point)).summary["graphs"]
        goal = Goal(
            {name: 0.99 * each["fps"] for name, each in graphs.items()},
            {name: 1.01 * each["latency_ms"]["mean"] for name, each in graphs.items()},
        )
        bounds = runtime.bounds(plan, space.counts, space.choices, goal)
        assert not judge(bench, goal, space.settings(point)).shortfall
        assert bounds.floor(point) is not None and bounds.too_few(point) is None


def test_a_sweep_has_loads_worst_latencies_times_as_numbers_and_seeds():
    workload = two_rates(slow="40ms +- 4ms", every=3, buffers=6)
    table = socsim.sweep(workload, {"nodes.detect.time": ["500us", "5ms"], "seed": [0, 1]})
    assert table["nodes.detect.time_ms"].tolist() == [0.5, 0.5, 5, 5]
    (detector,) = (
        name for name in table if name.startswith("load.") and table[name][2] == pytest.approx(0.25, 0.02)
    )
    assert table[detector][0] == pytest.approx(0.025, rel=0.02)
    assert (table["slow.latency_max_ms"] > table["slow.latency_ms"]).all()
    for seed in (0, 1):
        graphs = socsim.simulate(workload, seed=seed).summary()["graphs"]
        assert table["slow.latency_ms"][2 + seed] == graphs["slow"]["latency_ms"]["mean"]
    assert table["slow.latency_ms"][2] != table["slow.latency_ms"][3]


def test_cameras_that_name_no_target_are_given_one_each():
    graphs = {
        name: {
            "depth": 2,
            "data": {"raw": {"image": "640x480", "format": "U16", "buffers": 3}},
            "nodes": {"camera": {"kernel": "capture", "period": rate, "out": ["raw"]}},
            "host": {"queues": ["raw"]},
        }
        for name, rate in (("fast", "60fps"), ("slow", "5fps"))
    }
    tuned = socsim.tune({"soc": "j721e", "graphs": graphs}, fps={"fast": 60, "slow": 5}, effort=0.05)
    assert tuned.settings["graphs.slow.nodes.camera.target"] == "CAPTURE2"


def test_a_network_is_told_to_yield_where_a_priority_alone_is_not_enough():
    settings = {
        "nodes.segment.target": "DSP_C7_1",
        "nodes.segment.max_pre_empt_delay": None,
        "vars.segmenter": "yolox_l",
        "nodes.road_prepare.params.size": "640x640",
    }
    workload = socsim.load("adas").with_settings(settings)
    assert socsim.simulate(workload).summary()["graphs"]["front"]["latency_ms"]["max"] > 63
    tuned = socsim.tune(
        workload, fps=30, worst_latency_ms={"front": 62}, pin=["depth", "buffers"], effort=0.04
    )
    assert tuned.settings["graphs.lanes.nodes.segment.target"] == "DSP_C7_1_PRI_2"
    assert tuned.settings["graphs.lanes.nodes.segment.max_pre_empt_delay"] == "0ms"


def test_a_networks_cameras_are_spread_over_the_c7x_cores():
    detect = {"kernel": "nn.infer", "replicate": 4, "params": {"model": "yolox_s_lite"}}
    workload = {
        "soc": "j784s4",
        "data": {"tensor": {"tensor": [1, 3, 640, 640], "format": "U8", "count": 4}, "boxes": {}},
        "nodes": {"detect": detect | {"in": ["tensor"], "out": ["boxes"]}},
    }
    alone = socsim.simulate(workload).summary()["graphs"]["main"]["fps"]
    tuned = socsim.tune(workload, fps=3 * alone)
    assert tuned.settings == {"nodes.detect.target": "DSP_C7_1+DSP_C7_2+DSP_C7_3+DSP_C7_4"}
