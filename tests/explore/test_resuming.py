"""A resumed sweep notices any change in what its points read, and sweeps leave each other alone."""

import json
import shutil
from functools import partial
from pathlib import Path

import pytest

import socsim
from socsim.explore.sweep import workers
from tests.graphs import chain
from tests.kernels.users import forget_user_kernels  # noqa: F401

TRACKED = """\
runtime: deepstream
soc: jetson_xavier_nx
vars: {clip: t, kind: .txt}
frames: 20
sources: {camera: {size: 1920x1080, period: 30fps, tracks: "${clip}${kind}"}}
primary: {network: {time: 6ms}}
secondaries:
  colour: {network: {time: {1: 2ms, 8: 12ms}}, batch-size: 8, secondary-reinfer-interval: 0}
"""
PLUGIN = """\
import json, pathlib, socsim
TIMES = json.loads(pathlib.Path("times.json").read_text())

@socsim.kernel("resume_test.work", targets="DSP1", cost=lambda image, mode: TIMES[mode])
def work(image, *, mode="quick"):
    return image
"""


def write_mot(path, objects):
    rows = (
        f"{frame},{each},{each * 90},9,200,200,1,-1,-1,-1\n"
        for frame in range(1, 21)
        for each in range(objects)
    )
    path.write_text("".join(rows))


def write_kitti(folder, objects):
    folder.mkdir(exist_ok=True)
    for frame in range(20):
        rows = (
            f"car {each} 0 0 0 {each * 90} 9 {each * 90 + 200} 209 0 0 0 0 0 0 0 1\n"
            for each in range(objects)
        )
        (folder / f"00_000_{frame:06}.txt").write_text("".join(rows))


def on_each_point(monkeypatch, action):
    measure = workers.measure
    monkeypatch.setattr(workers, "measure", lambda *given: (action(given[1]), measure(*given))[1])


@pytest.fixture
def simulated(monkeypatch, tmp_path):
    monkeypatch.chdir(tmp_path)
    Path("w.yaml").write_text(TRACKED)
    on_each_point(monkeypatch, (points := []).append)
    return points


@pytest.mark.parametrize(("kind", "write"), [(".txt", write_mot), ("_frames", write_kitti)])
def test_only_the_points_whose_tracks_changed_are_simulated_again(simulated, kind, write):
    vary = {"vars.clip": ["t", "u"], "vars.kind": [kind]}
    for clip in "tu":
        write(Path(clip + kind), 1)
    socsim.sweep("w.yaml", vary)  # so that the tracks come from a cache
    before = socsim.sweep("w.yaml", vary, out="out")
    write(Path(f"u{kind}"), 9)
    simulated.clear()
    after = socsim.sweep("w.yaml", vary, out="out")
    assert [each["vars.clip"] for each in simulated] == ["u"]
    assert after.latency_ms[1] > before.latency_ms[1]
    assert after.equals(socsim.sweep("w.yaml", vary))


@pytest.mark.parametrize("edit", [{"fps": "n/a"}, {"fps": None}, {"fps": float("inf")}, {"status": "OK"}])
def test_a_stored_row_that_was_damaged_is_simulated_again(simulated, edit):
    sweep = partial(socsim.sweep, chain("10ms", frames=10), {"depth": [1, 2]}, out="out")
    before = sweep()
    first, second = map(json.loads, Path("out/points.jsonl").read_text().splitlines())
    first["figures"] |= edit
    Path("out/points.jsonl").write_text(f"{json.dumps(first)}\n{json.dumps(second)}\n")
    simulated.clear()
    assert sweep().equals(before) and simulated == [{"depth": 1}]


def test_a_file_that_was_missing_is_noticed_when_it_comes(simulated):
    write_mot(Path("t.txt"), 1)
    vary = {"vars.clip": ["t", "u"]}
    assert socsim.sweep("w.yaml", vary, out="out").status.tolist() == ["ok", "verify_error"]
    write_mot(Path("u.txt"), 1)
    assert socsim.sweep("w.yaml", vary, out="out").status.tolist() == ["ok", "ok"]


def test_a_copy_of_the_project_is_judged_by_its_own_files(simulated):
    Path("a").mkdir()
    shutil.copy("w.yaml", "a")
    write_mot(Path("a/t.txt"), 1)
    shutil.copytree("a", "b")
    for folder in "ab":
        socsim.sweep(f"{folder}/w.yaml", {"interval": [0]}, out="out")
    assert len(simulated) == 1
    write_mot(Path("b/t.txt"), 9)
    socsim.sweep("b/w.yaml", {"interval": [0]}, out="out")
    assert len(simulated) == 2


def test_a_file_that_changes_during_a_sweep_stops_it(simulated, monkeypatch):
    write_mot(Path("t.txt"), 1)
    on_each_point(monkeypatch, lambda settings: write_mot(Path("t.txt"), 1 + settings["interval"]))
    with pytest.raises(socsim.InputError, match=r"t\.txt: the file changed during the sweep"):
        socsim.sweep("w.yaml", {"interval": [0, 1]})


def test_a_table_that_a_plugin_reads(socsim_command):
    node = {"kernel": "resume_test.work", "in": ["picture"], "out": ["result"]}
    workload = {"soc": "ideal", "data": {"picture": {"image": "8x8"}, "result": {}}, "nodes": {"n": node}}
    Path("w.json").write_text(json.dumps(workload))
    Path("plugin.py").write_text(PLUGIN)
    command = "sweep w.json --plugin plugin.py --vary nodes.n.params.mode=quick,slow --jobs 1 --json"
    for slow_ms, resumed in ((20, ""), (40, "1 of 2")):
        Path("times.json").write_text(json.dumps({"quick": "10ms", "slow": f"{slow_ms}ms"}))
        ran = socsim_command(*command.split(), "--out", "out")
        assert [row["fps"] for row in json.loads(ran.out)] == [100, 1000 / slow_ms]
        assert resumed in ran.err


@pytest.mark.parametrize("other_seed", [1, 2])
def test_a_sweep_outlives_another_that_starts_and_ends_inside_it(socsim_command, monkeypatch, other_seed):
    Path("w.json").write_text(json.dumps(chain("12ms +- 2ms", "20ms +- 5ms", frames=50)))
    command = ["sweep", "w.json", "--vary", "depth=1..3", "--jobs", "1", "--json", "--seed"]
    alone = [socsim_command(*command, seed).out for seed in (1, other_seed)]
    waiting, others = [other_seed], []

    def interrupt(settings):
        if settings["depth"] == 2 and waiting:
            others.append(socsim_command(*command, waiting.pop()).out)

    on_each_point(monkeypatch, interrupt)
    assert [socsim_command(*command, 1).out, *others] == alone
