"""Conclusions that the first release got wrong, each with its small input."""

from pathlib import Path

import pytest

import socsim
from socsim.explore.points import figures, measure
from socsim.simulation.result import run_of
from socsim.views.excerpt import Excerpt

ANSWERS = Path(__file__).parents[1] / "data/faults/answers"


def load(name, **settings):
    return socsim.load(ANSWERS / f"{name}.yaml").with_settings(settings)


def graphs(workload, **options):
    return socsim.simulate(workload, **options).summary()["graphs"]


def test_a_slow_graph_is_judged_while_the_fast_one_runs():
    slow = graphs(load("slow_beside_fast"))["slow"]
    # It gets a quarter of the core, and its 250 ms grow by some 6 ms for saving its context.
    assert slow["fps"] == pytest.approx(250 / 256, rel=0.01) and slow["settled"]
    short = graphs(load("slow_beside_fast"), frames=300)["slow"]
    assert short["fps"] == pytest.approx(1, rel=0.05) and not short["settled"]
    assert "have not settled in 300 frames" in short["bottleneck"]["sentence"]
    with pytest.raises(socsim.InfeasibleError, match=r"0\.9\d fps"):
        socsim.tune(load("slow_beside_fast"), fps=3, effort=0.05)


def test_frames_that_were_buffered_at_the_start_prove_nothing():
    with pytest.raises(socsim.InfeasibleError, match="cannot reach 60 fps"):
        socsim.tune(load("just_too_slow"), fps=60, effort=0.05)


def test_an_overloaded_pipeline_does_not_keep_up():
    own, long = graphs(load("falling_behind"))["main"], graphs(load("falling_behind"), frames=12_000)["main"]
    assert own["settled"] and own["dropped_frames"] and own["bottleneck"]["name"] == "DSP1"
    assert own["fps"] == pytest.approx(1e3 / 33.5, rel=1e-3)
    assert own["latency_ms"]["mean"] == pytest.approx(long["latency_ms"]["mean"], rel=0.02)
    short = graphs(load("falling_behind"), frames=300)["main"]
    assert not short["settled"] and short["bottleneck"]["name"] == "DSP1"


@pytest.mark.parametrize(
    "workload",
    [load("advice_backwards"), socsim.load("deepstream_cars").with_settings({"reinfer": 0, "frames": 100})],
)
def test_advice_goes_from_the_runs_figures_to_those_of_its_settings(workload):
    result = socsim.simulate(workload)
    advice = socsim.explain(result)
    assert advice["simulations"] > 1
    for change in advice["changes"]:
        before, after = result.summary()["graphs"], graphs(workload.with_settings(change["settings"]))
        assert change["fps"] == [before[change["graph"]]["fps"], after[change["graph"]]["fps"]]
        assert all(after[name]["fps"] > 0.99 * before[name]["fps"] for name in before)


def test_a_graph_is_not_told_that_anothers_camera_limits_it():
    verdict = graphs(load("two_cameras"))["b"]["bottleneck"]
    assert (verdict["kind"], verdict["name"][0]) == ("buffers", "b")


def test_a_run_and_a_sweep_name_one_bottleneck():
    workload = load("sweep_vs_run")
    assert (
        measure(workload, {}, 0)["bottleneck"] == figures(socsim.simulate(workload).summary())["bottleneck"]
    )


def test_the_summary_and_the_trace_count_the_same_drops():
    result = socsim.simulate(load("drops"))
    drawn = sum(map(len, Excerpt(run_of(result), 10**6).dropped_ns().values()))
    counted = sum(graph["dropped_frames"] for graph in result.summary()["graphs"].values())
    assert drawn == counted == measure(load("drops"), {}, 0)["dropped_frames"] > 0
    ends_ms = result.timeline.query("node == 'acam'").end_ms
    own = result.summary()["graphs"]["a"]
    assert own["dropped_frames"] + own["delivered_frames"] == round((ends_ms.max() - ends_ms.min()) / 40) + 1


def test_a_buffers_trip_is_through_its_nodes_and_the_hosts_wait_is_shown():
    main = graphs(socsim.load("dof").with_settings({"buffers": 2}))["main"]
    assert "'pyramid', 'flow', 'visualize', 'show_flow'" in main["bottleneck"]["sentence"]
    assert max(pool["wait_ms"] for pool in main["buffers"].values()) > 0.5 * main["period_ms"]


def test_the_worst_at_start_up_is_given_apart(socsim_command):
    result = socsim.simulate("dof")
    main, frames = result.summary()["graphs"]["main"], result.timeline.groupby("frame")
    worst_ms = (frames.end_ms.max() - frames.start_ms.min()).max()
    assert (
        main["startup_latency_ms"] == pytest.approx(worst_ms) and main["latency_ms"]["max"] < 0.8 * worst_ms
    )
    assert f"once steady, {worst_ms:.1f} at start-up" in socsim_command("run", "dof").out


def test_a_latency_goal_is_not_met_by_moving_the_start_of_the_clock():
    with pytest.raises(socsim.InfeasibleError, match="cannot reach 30 fps and a latency of 40 ms"):
        socsim.tune(load("detect_camera"), fps=30, latency_ms=40, effort=0.05)
    assert graphs(load("detect_camera", depth=1))["main"]["latency_ms"]["mean"] > 60


def test_answers_hold_for_clocks_that_are_not_locked():
    stated_ms = graphs(load("detect_camera"))["main"]["latency_ms"]["max"]
    drifting = load("detect_camera", **{"nodes.display.period": "59.94Hz", "nodes.display.phase": 0})
    assert 0.97 * stated_ms < graphs(drifting, frames=1200)["main"]["latency_ms"]["max"] <= stated_ms
    tuned = socsim.tune(load("detect_camera"), fps=30, pin=["targets"], effort=0.3).workload
    faster = tuned.with_settings({"nodes.capture.period": "30.86fps"})
    assert graphs(faster, frames=1200)["main"]["dropped_frames"] == 0


def test_the_mirror_is_within_15_percent_of_what_ti_calculates():
    assert graphs(load("mirror"))["main"]["glass_to_glass_ms"]["mean"] == pytest.approx(57, rel=0.15)


def test_a_time_that_is_carried_to_another_chip_gets_a_note(socsim_command):
    printed = socsim_command("sweep", ANSWERS / "time_of_one_chip.yaml", "--vary", "soc=j721e,am62a").out
    assert "note: A time is carried over: that of 'net' was given for a core of j721e" in printed
    assert graphs(load("time_of_one_chip"))["main"]["nodes"]["net"]["origin"] == "given"


@pytest.mark.parametrize("on_am62a", ["70ms", {"DSP_C7_1": "70ms"}])
def test_a_time_may_be_given_for_each_chip(on_am62a):
    workload = load("time_of_one_chip", **{"nodes.net.time": {"tda4vm": "20ms", "am62a": on_am62a}})
    for soc, time_ms in (("j721e", 20), ("am62a", 70)):
        summary = socsim.simulate(workload, soc).summary()
        assert summary["graphs"]["main"]["nodes"]["net"]["mean_ms"] == time_ms
        assert "carried" not in str(summary["notes"])
    with pytest.raises(socsim.VerifyError, match=r"nodes\.net.*there is no time for j784s4"):
        socsim.simulate(workload, "j784s4")


def test_starved_ddr_is_blamed_and_not_the_gpu():
    workload = socsim.load("deepstream_cars").with_settings({"streams": 8, "soc.ddr.efficiency": 0.03})
    assert graphs(workload, frames=80)["main"]["bottleneck"]["kind"] == "ddr"


def test_a_slower_gpu_is_slower():
    workload = socsim.load("deepstream_cars").with_settings({"soc.engines.GPU.clock": "100MHz"})
    assert graphs(workload, frames=60)["main"]["fps"] < 10


def test_a_stretched_time_is_an_estimate():
    def origin(streams):
        workload = {"runtime": "deepstream", "soc": "jetson_agx_orin", "streams": streams, "frames": 5}
        return graphs(workload | {"primary": {"network": {"time": "3ms"}}})["main"]["nodes"]["primary.infer"][
            "origin"
        ]

    assert (origin(1), origin(9)) == ("given", "estimated")


@pytest.mark.parametrize(
    ("setting", "value", "is_idle"),
    [
        ("soc.engines.c7x_1.clock", "100MHz", True),
        ("soc.engines.c66x_1.clock", "1GHz", False),
        ("depth", 3, False),
    ],
)
def test_a_setting_that_changes_nothing_gets_a_note(setting, value, is_idle):
    notes = socsim.simulate(socsim.load("dof").with_settings({setting: value})).summary()["notes"]
    assert (f"The setting {setting} changes none of these figures." in notes) == is_idle


def test_a_sweep_says_which_setting_changes_nothing(socsim_command):
    printed = socsim_command(
        "sweep", "dof", "--vary", "depth=1,2", "--vary", "soc.engines.c7x_1.clock=1GHz,2GHz"
    ).out
    assert "The setting soc.engines.c7x_1.clock changes none" in printed and "setting depth" not in printed
