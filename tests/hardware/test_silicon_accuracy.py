"""The shipped files against TI's boards. These runs are in the fit; reports/accuracy.md leaves each out."""

import pytest

from reports.calibration.runs import published
from reports.calibration.scores import errors_pct, simulated, spreadsheet


@pytest.fixture(scope="module")
def scores():
    return [each for run in published() for each in simulated(run, {})]


def test_every_measured_application_runs_as_it_is(scores):
    assert len({each.run.id for each in scores}) == 31


def test_accelerator_node_times(scores):
    mean_pct, worst_pct = errors_pct(scores, "node")
    assert mean_pct <= 2.5
    assert worst_pct <= 15


def test_frame_rates(scores):
    assert errors_pct(scores, "fps")[0] <= 3


def test_ddr_traffic(scores):
    assert errors_pct(scores, "ddr")[0] <= 4


def test_the_optical_flow_demo_on_the_j721e(scores):
    own = [each for each in scores if each.run.id == "optical_flow.j721e"]
    assert errors_pct(own, "fps")[1] <= 3
    assert errors_pct(own, "node")[1] <= 10


def test_the_overloaded_run_slows_gradually_with_ddr_half_loaded(scores):
    own = [each for each in scores if each.run.id == "split_cam_8.j721e"]
    assert errors_pct(own, "fps")[1] <= 5
    assert own[0].run.simulate({}, 40)["ddr"]["utilization"] < 0.6


def test_eight_cameras_overload_the_viss_which_a_spreadsheet_misses():
    (run,) = (run for run in published() if run.id == "split_cam_8.j721e")
    graph = run.simulate({}, 120)["graphs"]["main"]
    assert graph["dropped_frames"] > 0
    assert graph["bottleneck"]["name"] == "VPAC_VISS1"
    assert errors_pct(spreadsheet(run), "fps")[0] > 30
