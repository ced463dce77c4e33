import pytest

import socsim
from socsim.runtimes.tiovx.tuning.moves import target_values
from socsim.simulation.verify import verify
from tests.explore.problems import against_exhaustive, three_cameras
from tests.graphs import chain


def figures(tuned):
    summary = tuned.result.summary()
    return summary["graphs"]["main"]["fps"], summary["memory_bytes"]


@pytest.mark.parametrize("seed", range(20))
def test_tune_equals_exhaustive_search(seed):
    found, least = zip(*against_exhaustive(seed, most_points=120), strict=True)
    assert found == least


def test_three_equal_stages_need_depth_three_and_two_buffers_between():
    tuned = socsim.tune(chain("10ms", "10ms", "10ms", depth=9, buffers=9, size=1000), fps=100)
    assert tuned.settings == {"depth": 3} | {
        f"data.d{index}.buffers": count for index, count in enumerate([1, 2, 2, 1])
    }
    assert (figures(tuned), tuned.proven) == ((100, 6000), True)


def test_the_search_reaches_far_beyond_the_workloads_own_counts():
    workload = chain(*["10ms"] * 7, depth=1, buffers=1)
    workload["nodes"]["n6"]["in"].append("d1")
    tuned = socsim.tune(workload, fps=100)
    assert (tuned.settings["depth"], tuned.settings["data.d1.buffers"], tuned.proven) == (7, 7, True)


def test_a_latency_is_met_by_less_depth():
    workload = chain("5ms", "20ms", depth=6, buffers=6)
    assert socsim.tune(workload, 50, 41, pin=["buffers"]).settings == {"depth": 2}


def test_a_node_moves_only_when_it_must():
    workload = chain("10ms", {"DSP1": "10ms", "DSP2": "12ms"})
    workload["nodes"]["n1"]["target"] = "DSP1"
    assert "nodes.n1.target" not in socsim.tune(workload, fps=40).settings
    assert socsim.tune(workload, fps=80).settings["nodes.n1.target"] == "DSP2"
    for pin in ("targets", "nodes.n1.target", "nodes.n1"):
        with pytest.raises(socsim.InfeasibleError, match=r"cannot reach 80 fps.* 50\.00 fps.*DSP1"):
            socsim.tune(workload, fps=80, pin=[pin])


@pytest.mark.parametrize(("soc", "others"), [("ideal", []), ("j721e", ["DSP2"])])
def test_a_measured_time_holds_only_on_the_same_kind_of_engine(soc, others):
    plan = verify(chain("10ms", soc=soc))
    assert target_values(plan, plan.workload.spec.nodes["n0"], None, [plan.tasks[0]]) == ("DSP1", *others)


def test_pins_keep_their_values():
    tuned = socsim.tune(chain("10ms", "10ms", size=1000), fps=100, pin={"depth": 5, "data.d0.buffers": 4})
    assert (tuned.workload.spec.depth, figures(tuned)) == (5, (100, 7000))
    with pytest.raises(socsim.InputError, match="dept"):
        socsim.tune(chain("10ms"), fps=1, pin=["dept"])


def test_a_margin_needs_more_buffers():
    workload = chain("10ms", "10ms", size=1000)
    assert figures(socsim.tune(workload, fps=48)) == (50, 3000)
    assert figures(socsim.tune(workload, fps=48, margin=0.1)) == (100, 4000)


def test_what_is_out_of_reach_names_its_limit():
    workload = chain("10ms", "10ms")
    with pytest.raises(socsim.InfeasibleError, match=r"longest chain of nodes.* alone takes 20\.0 ms"):
        socsim.tune(workload, latency_ms=15)
    workload["data"]["d2"]["delay"] = 2
    workload["nodes"]["n0"]["in"].append("d2@-1")
    with pytest.raises(socsim.InfeasibleError, match=r"cannot reach 60 fps.* 50\.00 fps.*Feedback"):
        socsim.tune(workload, fps=60)


def test_a_workload_that_does_not_fit_is_tuned_until_it_does():
    workload = chain("10ms", "10ms", buffers=9, size=1000, soc_settings={"tiovx.shared_memory": 4000})
    assert figures(socsim.tune(workload, fps=100)) == (100, 4000)


def test_a_large_pipeline_gets_the_same_unproven_answer_twice():
    first, second = (
        socsim.tune(three_cameras().with_settings({"frames": 60}), 30, effort=0.05) for _ in "12"
    )
    assert (first.settings, first.proven) == (second.settings, False)
    assert figures(first)[0] >= 30


def test_a_search_that_ends_too_soon_keeps_settings_that_meet_the_goal():
    tuned = socsim.tune(chain("10ms", "10ms", "10ms", depth=9, buffers=9), fps=100, effort=1e-9)
    assert (tuned.settings, tuned.proven, figures(tuned)[0]) == ({}, False, 100)


def test_ranked_values_give_the_best_mix_even_if_worse_is_not_easier():
    vary = {"nodes.n0.time": ["30ms", "15ms", "40ms"], "depth": [1, 2]}
    tuned = socsim.tune(chain("10ms", "10ms"), fps=50, vary=vary)
    assert (tuned.settings, tuned.proven) == ({"nodes.n0.time": "15ms", "depth": 2}, True)


@pytest.mark.parametrize(
    "goal", [{}, {"fps": 0}, {"fps": float("nan")}, {"fps": "30"}, {"fps": 1, "margin": 10}]
)
def test_an_invalid_goal_is_refused(goal):
    with pytest.raises(socsim.InputError):
        socsim.tune(chain("1ms"), **goal)


def test_a_camera_and_a_display_keep_the_buffers_that_their_drivers_need():
    summary = socsim.tune("single_cam", fps=10).result.summary()
    counts = {name: pool["count"] for name, pool in summary["graphs"]["main"]["buffers"].items()}
    assert (counts.pop("raw"), counts.pop("screen"), set(counts.values())) == (3, 2, {1})
