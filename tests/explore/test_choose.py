"""Which chip will do."""

import json
from pathlib import Path

import pandas as pd
import pytest

import socsim
from socsim.errors import InputError
from tests.runtimes.tiovx.test_spreading import cameras


def scaling(milliseconds):
    """One node of about that time on the chip below, whose price is assumed."""
    Path("chip.yaml").write_text(
        "tiovx: {host: CPU}\n"
        "engines: {cpu: {clock: 1GHz, kernels: {not: {cycles: 1, assumed: a guess}}}, host: {}}\n"
        "targets: {DSP: {engine: cpu}, CPU: {engine: host}}\n"
    )
    data = {"a": {"image": f"1000x{milliseconds * 1000}"}, "b": {}}
    return {"data": data, "nodes": {"invert": {"kernel": "not", "in": ["a"], "out": ["b"]}}, "frames": 50}


@pytest.fixture(autouse=True)
def in_a_folder_of_its_own(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)


def test_the_recorder_needs_two_vpacs_and_a_run_confirms_each_fit():
    table = socsim.choose("recorder", fps=30, effort=0.3).set_index("soc")
    assert table.index.tolist() == ["am62a", "j722s", "j721e", "j721s2", "j742s2", "j784s4"]
    assert table.fits.tolist() == [False] * 4 + [True] * 2
    assert "CSI-2" in table.reason["am62a"]
    # One VISS takes over 13 ms for each of the four cameras.
    assert table.limit["j721s2"] == "target VPAC_VISS1"
    assert 15 < table.fps["j721s2"] < 1000 / (4 * 13)
    assert pd.isna(table["headroom.vpac2_viss"]["j721s2"])
    for row in table[table.fits].to_dict("records"):
        workload = socsim.load("recorder").with_settings(row["settings"])
        summary = socsim.simulate(workload, frames=400, seed=7).summary()
        assert summary["graphs"]["main"]["fps"] == pytest.approx(30)
        assert row["headroom.viss"] == pytest.approx(1 - summary["engines"]["viss"]["utilization"], abs=0.01)


@pytest.mark.parametrize(
    ("milliseconds", "verdict", "fits"),
    [(6, "fits", True), (9, "within doubt", True), (12, "within doubt", False), (16, "does not fit", False)],
)
def test_the_verdict_weighs_the_range_of_an_assumed_figure(milliseconds, verdict, fits):
    (row,) = socsim.choose(scaling(milliseconds), fps=100, socs="chip.yaml").to_dict("records")
    assert (row["verdict"], row["fits"]) == (verdict, fits)
    assert row["fps"] == pytest.approx(1000 / milliseconds)
    assert row["rests_on"] == "Times that are assumed for 'invert'."


def test_a_latency_that_is_out_of_reach_is_named():
    (row,) = socsim.choose(scaling(6), fps=100, latency_ms=3, socs=["chip.yaml"]).to_dict("records")
    assert (row["fits"], row["limit"]) == (False, "latency")


def test_a_target_that_a_chip_lacks_gives_way_to_one_of_its_kind():
    workload = cameras(2, "DSP_C7_3+DSP_C7_4", "DSP_C7_2", soc="j784s4")
    for node in workload["nodes"].values():
        del node["kernel"]
    (row,) = socsim.choose(workload, fps=30, socs=["am62a"], effort=0.2).to_dict("records")
    assert row["fits"]
    assert row["settings"]["nodes.one.target"] == row["settings"]["nodes.two.target"] == "DSP_C7_1"


def test_no_stream_is_given_up_to_make_a_chip_fit():
    workload = socsim.load("deepstream_cars").with_settings({"frames": 40})
    (row,) = socsim.choose(workload, fps=15, socs=["jetson_xavier_nx"], effort=0.1).to_dict("records")
    assert not row["fits"]
    assert row["settings"].keys() <= {"soc", "batch"}
    one = workload.with_settings({"soc": "jetson_xavier_nx", "streams": 1})
    assert socsim.simulate(one).summary()["graphs"]["main"]["fps"] > 15


def test_each_runtime_gets_the_chips_that_have_it():
    table = socsim.choose(socsim.load("ive_canny").with_settings({"frames": 4}), fps=10**5)
    assert len(table) > 2 and all(name.startswith("hi") for name in table.soc)


def test_a_typo_is_an_error_and_not_a_row_for_each_chip():
    with pytest.raises(InputError, match="no graph 'lanse'"):
        socsim.choose("adas", fps={"lanse": 10})
    with pytest.raises(InputError, match="kernel 'nto'"):
        socsim.choose(socsim.load(cameras()).with_settings({"nodes.one.kernel": "nto"}), fps=1)


def test_the_command_writes_a_table_a_chart_a_page_and_what_fits(socsim_command):
    socsim.load(scaling(6) | {"name": "<b>mine</b>"}).save("mine.yaml")
    ran = socsim_command("choose", "mine.yaml", "--fps", "100", "--soc", "chip.yaml", "--out", "o", "--json")
    assert (ran.status, json.loads(ran.out)[0]["verdict"]) == (0, "fits")
    assert pd.read_csv("o/choose.csv").fits.tolist() == [True]
    assert Path("o/choose.png").read_bytes().startswith(b"\x89PNG")
    assert "&lt;b&gt;mine" in Path("o/report.html").read_text()
    assert socsim.simulate("o/tuned/chip.yaml").summary()["graphs"]["main"]["fps"] > 100
    assert socsim_command("choose", "mine.yaml", "--fps", "900", "--soc", "chip.yaml").status == 1
