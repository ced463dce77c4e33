import json

import pytest

import socsim
from socsim.data.documents import bundled_names
from socsim.explore.advice import explain
from tests.graphs import chain, random_graph


def explained(workload):
    return explain(socsim.simulate(workload))


def test_one_more_buffer_is_advised_with_its_gain_and_its_price():
    change = explained(chain("10ms", "10ms", depth=2, buffers=1, size=1_200_000))["changes"][0]
    assert change["sentence"] == "1 to 2 buffers on 'd1': 50.0 to 100.0 fps, 1.2 MB more"


def test_two_changes_are_advised_where_neither_helps_alone():
    change = explained(chain("10ms", "10ms", depth=1, buffers=1))["changes"][0]
    assert (change["settings"], change["fps"]) == ({"depth": 2, "data.d1.buffers": 2}, [50, 100])


def test_a_node_is_moved_off_a_full_target():
    workload = chain("10ms", {"DSP1": "10ms", "DSP2": "12.5ms"})
    workload["nodes"]["n1"]["target"] = "DSP1"
    change = explained(workload)["changes"][0]
    assert (change["settings"], change["fps"]) == ({"nodes.n1.target": "DSP2"}, [50, 80])


def test_spare_depth_and_buffers_are_named():
    found = explained(chain("10ms", "10ms", depth=4, buffers=3))
    assert not found["changes"]
    assert found["spare"]["settings"] == {
        "depth": 2,
        "data.d0.buffers": 1,
        "data.d1.buffers": 2,
        "data.d2.buffers": 1,
    }


@pytest.mark.parametrize("seed", range(15))
def test_every_figure_is_what_simulating_the_change_gives(seed):
    workload = socsim.load(random_graph(seed))
    try:
        found = explained(workload)
    except socsim.DeadlockError:
        pytest.skip("there is no run to explain")
    assert found["simulations"]
    for change in filter(None, [*found["changes"], found["spare"]]):
        changed = socsim.simulate(workload.with_settings(change["settings"]), frames=found["frames"])
        assert change["fps"][1] == changed.summary()["graphs"]["main"]["fps"] >= 0.999 * change["fps"][0]


def test_a_workload_of_each_runtime_is_explained():
    workloads = {each.spec.runtime: each for each in map(socsim.load, bundled_names("workloads"))}
    for workload in workloads.values():
        found = explain(socsim.simulate(workload, frames=30))
        assert json.loads(json.dumps(found, allow_nan=False))["simulations"] >= 1


def test_a_cameras_driver_keeps_its_buffers():
    assert explained("single_cam")["spare"]["settings"]["data.raw.buffers"] == 3
