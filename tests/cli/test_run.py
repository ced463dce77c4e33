import errno
import json
import os
import subprocess
import sys
import types
from pathlib import Path

import numpy as np
import pandas as pd
import pytest
from PIL import Image

import socsim
from socsim.data.documents import bundled_names
from socsim.data.footage import moving_photograph
from tests.graphs import chain


@pytest.mark.parametrize("name", bundled_names("workloads"))
def test_every_bundled_workload_keeps_the_json_contract(socsim_command, name):
    status, out, _ = socsim_command("run", name, "--frames", 40, "--json")
    summary = json.loads(out)
    assert status == 0 and summary["memory_bytes"] > 0 and summary["ddr"]["read_mb_s"] > 0
    assert all(0 <= each["utilization"] <= 1 for each in summary["targets"].values())
    for graph in summary["graphs"].values():
        assert graph["fps"] * graph["period_ms"] == pytest.approx(1000)
        assert graph["latency_ms"]["p50"] <= graph["latency_ms"]["p99"] <= graph["latency_ms"]["max"]
        assert graph["bottleneck"]["kind"] in {
            "target",
            "depth",
            "buffers",
            "source",
            "host",
            "ddr",
            "feedback",
        }
    assert socsim_command("check", name).status == 0


def test_the_demo_finds_the_motion_in_the_users_own_pictures(socsim_command):
    for number, frame in ((9, 0), (10, 1)):  # in numbered order, not alphabetical
        Image.fromarray(moving_photograph(320, 240, frame, (4, 0), 0)).save(f"f{number}.png")
    smaller = ["--set", "data.camera.image=320x240", "--set", "data.pyr.pyramid=320x240", "--frames", 20]
    assert socsim_command("run", "dof", *smaller, "--input", "camera=f*.png", "--out", "o").status == 0
    assert np.array_equal(Image.open("o/pictures/camera_0001.png"), Image.open("f10.png").convert("L"))
    # Vectors point back to the frame before: leftwards, which is cyan on the colour wheel.
    red, green, blue = np.median(Image.open("o/pictures/colours_0001.png"), axis=(0, 1))
    assert red < min(green, blue) - 20
    assert len(pd.read_csv("o/timeline.csv")) == 100
    assert json.loads(Path("o/summary.json").read_text())["frames"] == 20


def test_names_stay_text_and_inside_the_folder(socsim_command, tmp_path):
    data = {"../../up": {"image": "8x8"}, "$\\bad{$": {}}
    nodes = {"=1+1 $\\bad{$ [/b]": {"kernel": "not", "in": ["../../up"], "out": ["$\\bad{$"]}}
    Path("w.json").write_text(
        json.dumps({"name": "$\\bad{$", "soc": "ideal", "frames": 3, "data": data, "nodes": nodes})
    )
    status, out, _ = socsim_command("run", "w.json", "--pixels", 1, "--out", "a/b/c")
    assert status == 0 and "[/b]" in out
    assert pd.read_csv("a/b/c/timeline.csv").node[0].startswith("'=")
    assert {path.parent for path in tmp_path.rglob("*_0000.png")} == {tmp_path / "a/b/c/pictures"}


def test_json_is_the_summary_and_advice_comes_when_asked_for(socsim_command):
    assert json.loads(socsim_command("run", "dof", "--json").out) == socsim.simulate("dof").summary()
    explained = json.loads(socsim_command("run", "dof", "--set", "depth=1", "--json", "--explain").out)
    assert {"depth": 2} in [change["settings"] for change in explained["advice"]["changes"]]


def test_advice_moves_no_node_from_a_fitted_time_to_an_assumed_one():
    rebuilt = socsim.load("dof").with_settings({"soc.rules.lifted": ["*.targets"]})
    moves = [
        change["settings"]["nodes.visualize.target"]
        for change in socsim.explain(socsim.simulate(rebuilt))["changes"]
    ]
    assert moves == ["DSP_C7_1"]


def test_a_missing_argument_is_named(socsim_command):
    status, _, err = socsim_command("run")
    assert status == 2 and "Missing argument" in err


def test_a_deadlock_is_the_answer_no(socsim_command):
    Path("w.json").write_text(json.dumps(chain("1ms", "1ms")))
    status, out, err = socsim_command("run", "w.json", "--set", "soc.tiovx.limits.target_queue=1", "--json")
    assert (status, out) == (1, "") and "deadlocked" in err


@pytest.mark.parametrize(
    ("arguments", "words"),
    [
        (["dfo"], "Did you mean 'dof'"),
        (["missing.yaml"], "missing.yaml: cannot read"),
        (["."], "folder"),
        (["dof", "--set", "depth"], "not a name and a value"),
        (["dof", "--frames", 0], "frames"),
        (["dof", "--input", "camera=none*.png"], "no picture matches"),
        (["dof", "--input", "camera=file"], "file: cannot read the picture"),
        (["dof", "--input", "camra=file"], "Did you mean 'camera'"),
        (["dof", "--pixels", 9000, "--frames", 9000], "over the limit"),
        (["dof", "--out", "file/below"], "cannot write"),
    ],
)
def test_bad_input_is_one_line_and_status_2(socsim_command, arguments, words):
    Path("file").write_text("not a picture")
    status, _, err = socsim_command("run", *arguments)
    assert status == 2 and words in err and err.count("\n") == 1


def test_a_full_standard_output_is_one_line_and_status_2(socsim_command, monkeypatch):
    def refuse(text):
        raise OSError(errno.ENOSPC, "No space left on device")

    monkeypatch.setattr(sys, "stdout", types.SimpleNamespace(write=refuse, flush=lambda: None))
    status, _, err = socsim_command("list", "socs", "--json")
    assert (status, err) == (2, "error: cannot write the output: No space left on device.\n")


def test_a_name_that_the_output_cannot_encode_is_escaped(tmp_path):
    (tmp_path / "w.json").write_text(json.dumps(chain("1ms", name="Go\u00eb")))
    ran = subprocess.run(
        [sys.executable, "-m", "socsim", "check", tmp_path / "w.json"],
        env=os.environ | {"PYTHONIOENCODING": "ascii"},
        capture_output=True,
        check=True,
    )
    assert ran.stdout.startswith(b"Go\\xeb verifies")


def test_no_command_loses_a_users_workload(socsim_command):
    socsim_command("new", "mine.yaml")
    Path("mine.yaml").write_text(mine := Path("mine.yaml").read_text() + "# edited\n")
    assert socsim_command("export", "mine.yaml", "--format", "c", "--out", "mine.yaml").status == 2
    log = Path(__file__).parents[1] / "data/board/flow/console.log"
    assert "kept as mine.yaml.1.bak" in socsim_command("import", log, "--out", "mine.yaml").err
    assert Path("mine.yaml.1.bak").read_text() == mine


def test_new_writes_a_workload_that_runs_and_overwrites_nothing(socsim_command):
    assert [
        socsim_command(*each).status for each in (["new", "a"], ["run", "a.yaml"], ["new", "a.yaml"])
    ] == [0, 0, 2]


@pytest.mark.parametrize(
    ("what", "name"), [("socs", "j721e"), ("workloads", "dof"), ("kernels", "dmpac.dof")]
)
def test_list(socsim_command, what, name):
    assert name in [row["name"] for row in json.loads(socsim_command("list", what, "--json").out)]
    assert name in socsim_command("list", what).out


@pytest.mark.parametrize(
    ("arguments", "heavy"),
    [
        (["--help"], {"numpy", "pydantic", "rich.table"}),
        (["run", "dof"], {"pandas", "matplotlib", "scipy", "PIL"}),
    ],
)
def test_heavy_packages_are_not_imported_until_needed(arguments, heavy):
    ran = subprocess.run(
        [sys.executable, "-X", "importtime", "-m", "socsim", *arguments],
        capture_output=True,
        text=True,
        check=True,
    )
    assert not heavy & {line.rpartition("|")[2].strip() for line in ran.stderr.splitlines()}
