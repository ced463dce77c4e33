import json

import pandas as pd
import pytest
from PIL import Image

import socsim
from socsim.cli.advice import print_advice
from socsim.explore.advice import explain
from tests.graphs import chain
from tests.runtimes.gstreamer.deepstream.pipelines import pipeline

WORKLOAD = """\
soc: ideal
data:  # all of one size
  between: {bytes: 1MB}
nodes:
  first: {time: 10ms, target: DSP1, out: [between]}  # measured in May
  second: {time: 10ms, target: DSP2, in: [between]}
"""


@pytest.fixture(autouse=True)
def _workload(tmp_path, monkeypatch):
    monkeypatch.setenv("XDG_CACHE_HOME", str(tmp_path / "cache"))
    (tmp_path / "w.yaml").write_text(WORKLOAD)


@pytest.mark.parametrize(
    "vary",
    [
        ["depth=1,2,99"],
        ["depth=1,2,99", "nodes.first.time=[1ms, 2ms],$\\x$,3ms"],
        ["depth=1,2,99", "buffers=1,2", "nodes.first.target=DSP1,=DSP2"],
    ],
)
def test_a_sweep_writes_its_table_and_plots(socsim_command, tmp_path, vary):
    ran = socsim_command("sweep", "w.yaml", *(f"--vary={each}" for each in vary), "--out", "out", "--json")
    rows, table = json.loads(ran.out), pd.read_csv(tmp_path / "out" / "sweep.csv")
    assert [row["status"] for row in rows] == table.status.tolist()
    assert (rows[0]["status"], rows[-1]["status"], rows[-1]["fps"]) == ("ok", "verify_error", None)
    assert ",=" not in (tmp_path / "out" / "sweep.csv").read_text()
    for name in ("sweep.png", "pareto.png"):
        assert len(Image.open(tmp_path / "out" / name).convert("L").getcolors()) > 50


def test_a_sweep_without_a_folder_prints_reasons_and_leaves_nothing(socsim_command, tmp_path):
    ran = socsim_command("sweep", "w.yaml", "--vary", "depth=2,99", "--vary", "buffers=1..2")
    assert (ran.status, "100.00" in ran.out, "verify_error at depth=99" in ran.out) == (0, True, True)
    assert not list((tmp_path / "cache" / "socsim").iterdir())


@pytest.mark.parametrize(
    ("arguments", "cause"),
    [
        ("sweep w.yaml", "nothing to vary"),
        ("sweep w.yaml --vary depth=1..1e12", "over the limit of 200,000"),
        ("sweep w.yaml --vary depth=1 --vary depth=2", "varied twice"),
        ("sweep w.yaml --vary depth=1 --out w.yaml", "cannot write"),
        ("tune w.yaml --fps 30 --margin 150%", "over the limit of 100%"),
        ("tune w.yaml --fps 30 --pin depth=", "--pin: 'depth=' is not a name and a value"),
        ("new .", "this is a folder"),
        ("import videotestsrc ! fakesink --out x.yaml", "not in quotes"),
        ("tune w.yaml", "no goal"),
        ("tune w.yaml --latency 120", "no unit"),
        ("tune w.yaml --fps 30 --margin 10", "not a percentage"),
        ("compare w.yaml --set-b nodes.third.time=1ms", "no 'third'"),
    ],
)
def test_bad_input_exits_with_2(socsim_command, arguments, cause):
    ran = socsim_command(*arguments.split())
    assert (ran.status, cause in ran.err) == (2, True), ran.err


def test_tune_writes_the_users_file_with_the_new_values(socsim_command, tmp_path):
    ran = socsim_command("tune", "w.yaml", "--fps", "100fps", "--latency", "20 ms", "--out", "out")
    assert ran.out.startswith("Proven best")
    tuned = WORKLOAD.replace("ideal\n", "ideal\ndepth: 2\n").replace("1MB", "1MB, buffers: 2")
    assert (tmp_path / "out" / "tuned.yaml").read_text() == tuned
    table = pd.read_csv(tmp_path / "out" / "tune.csv", index_col=0)
    assert table.loc["fps"].astype(float).tolist() == [50, 100]


@pytest.mark.parametrize(("fps", "holds"), [(5, "always"), (30, "in part")])
def test_tune_says_whether_the_goal_holds_across_the_doubt(socsim_command, fps, holds):
    # The slowest node of dof takes 28 ms, and up to 20% more.
    ran = socsim_command("tune", "dof", "--fps", fps, "--pin", "targets", "--json")
    assert json.loads(ran.out)["goal_holds"] == holds


def test_tune_does_not_offer_the_number_of_streams_that_the_sources_give():
    workload = pipeline(frames=30)
    assert "streams" not in socsim.tune(workload, fps=1).settings


def test_a_sweep_in_which_nothing_runs_says_so(socsim_command):
    out = socsim_command("sweep", "w.yaml", "--vary", "depth=99", "--vary", "buffers=1,2").out
    assert "None of the 2 points could run." in out and "Pareto" not in out and "changes none" not in out


def test_a_goal_out_of_reach_exits_with_1(socsim_command):
    ran = socsim_command("tune", "w.yaml", "--fps", "100", "--pin", "depth=1", "--json")
    assert (ran.status, json.loads(ran.out)["feasible"], "50.00 fps" in ran.err) == (1, False, True)


def test_compare_sets_both_runs_side_by_side(socsim_command, tmp_path):
    arguments = ["compare", "w.yaml", "--set", "depth=2", "--set-b", "buffers=2"]
    assert ["fps", "50.00", "100.00", "+100.0%"] in [
        line.split() for line in socsim_command(*arguments).out.split("\n")
    ]
    report = json.loads(socsim_command(*arguments, "--json", "--out", "out").out)
    assert [report[side]["memory_bytes"] for side in "ab"] == [10**6, 2 * 10**6]
    assert Image.open(tmp_path / "out" / "compare.png").height > 400


def test_advice_is_printed(capsys):
    print_advice(explain(socsim.simulate(chain("10ms", "10ms", depth=1, buffers=2))))
    out = capsys.readouterr().out
    assert "20.0 ms running" in out
    assert "depth 1 to 2: 50.0 to 100.0 fps" in out
