import json

import numpy as np
import pandas as pd
import pytest

import socsim
from socsim.explore.sweep import workers
from socsim.explore.sweep.pareto import FIGURES, on_front
from tests.graphs import chain

VARY = {"depth": range(1, 4), "buffers": [1, 2]}


@pytest.fixture
def simulated(monkeypatch):
    """The points that are simulated in this process."""
    points, measure = [], workers.measure
    monkeypatch.setattr(workers, "measure", lambda *given: points.append(given[1]) or measure(*given))
    return points


def test_each_row_is_what_simulate_gives():
    workload = socsim.load(chain("10ms", "20ms +- 2ms", "5ms", frames=50))
    table = socsim.sweep(workload, VARY, seed=3)
    assert list(table.columns[:6]) == ["depth", "buffers", "status", "fps", "latency_ms", "memory_bytes"]
    assert len(table) == 6
    for row in table.itertuples():
        summary = socsim.simulate(
            workload.with_settings({"depth": row.depth, "buffers": row.buffers}), seed=3
        ).summary()
        graph = summary["graphs"]["main"]
        assert (row.fps, row.latency_ms) == (graph["fps"], graph["latency_ms"]["mean"])
        assert row.memory_bytes == summary["memory_bytes"]


def test_failures_are_rows_with_their_reasons():
    workload = chain("1ms", "1ms", "1ms", soc_settings={"tiovx.limits.target_queue": 2}, buffers=8)
    table = socsim.sweep(workload, {"depth": [1, 8, 99]})
    assert table.status.tolist() == ["ok", "deadlock", "verify_error"]
    assert table.fps.isna().tolist() == [False, True, True]
    assert "queue" in table.reason[1]
    assert "TIOVX allows 15" in table.reason[2]


@pytest.mark.parametrize(
    "setting",
    ["deph", "nodes.flwo.target", "data.pyr.bufers", "soc.ddr.rate", "vars.n", "nodes.flow.params.median"],
)
def test_a_misspelt_setting_is_refused_up_front(setting, simulated):
    with pytest.raises(socsim.InputError):
        socsim.sweep("dof", {"depth": [1, 2], setting: [1, 2]})
    assert not simulated


def test_one_objects_buffers_win_over_all_buffers():
    table = socsim.sweep(chain("1ms", size=100), {"data.d0.buffers": [5], "buffers": [1]})
    assert table.memory_bytes[0] == 600


def test_several_graphs_give_the_worst_and_each():
    graphs = {
        name: {"nodes": {name: {"time": time, "target": target}}}
        for name, time, target in (("near", "10ms", "DSP1"), ("far", "40ms", "DSP2"))
    }
    row = socsim.sweep({"soc": "ideal", "graphs": graphs}, {"depth": [1]}).iloc[0]
    assert (row.fps, row.latency_ms, row["near.fps"], row["near.latency_ms"]) == (25, 40, 100, 10)


def test_the_front_is_what_no_other_point_beats():
    points = np.random.default_rng(0).integers(0, 6, (200, 3)).astype(float)
    costs = points * [-1, 1, 1]
    beaten = [((costs <= each).all(axis=1) & (costs < each).any(axis=1)).any() for each in costs]
    assert on_front([dict(zip(FIGURES, each, strict=True)) for each in points]).tolist() == [
        not each for each in beaten
    ]


def test_a_sweep_resumes_after_a_torn_line(tmp_path, simulated):
    whole = socsim.sweep(chain("10ms", "20ms"), VARY, out=tmp_path)
    lines = (tmp_path / "points.jsonl").read_text().splitlines(keepends=True)
    (tmp_path / "points.jsonl").write_text("".join(lines[:4]) + lines[4][:50])
    for expected in (2, 0):
        simulated.clear()
        pd.testing.assert_frame_equal(socsim.sweep(chain("10ms", "20ms"), VARY, out=tmp_path), whole)
        assert len(simulated) == expected


def test_an_edited_workload_or_soc_is_simulated_again(tmp_path):
    def fps(cycles, clock):
        (tmp_path / "base.yaml").write_text(f"extends: ideal\nengines: {{core: {{clock: {clock}}}}}")
        (tmp_path / "soc.yaml").write_text("extends: base.yaml")
        workload = chain(f"{cycles} cycles", soc=str(tmp_path / "soc.yaml"))
        return socsim.sweep(workload, {"depth": [1]}, out=tmp_path / "out").fps[0]

    assert [fps("10M", "1GHz"), fps("20M", "1GHz"), fps("20M", "500MHz")] == [100, 50, 25]


def test_points_of_a_later_format_are_refused_and_kept(tmp_path):
    (tmp_path / "points.jsonl").write_text(text := json.dumps({"version": 2}) + "\n")
    with pytest.raises(socsim.InputError, match="format version is 2"):
        socsim.sweep(chain("1ms"), VARY, out=tmp_path)
    assert (tmp_path / "points.jsonl").read_text() == text


def test_workers_give_the_same_table(simulated):
    workload, vary = (
        chain("10ms +- 1ms", "9ms +- 2ms", frames=2000),
        {"depth": range(1, 7), "buffers": range(1, 5)},
    )
    spread = socsim.sweep(workload, vary, jobs=2)
    assert not simulated
    pd.testing.assert_frame_equal(spread, socsim.sweep(workload, vary))


def test_a_small_sweep_starts_no_workers(simulated):
    socsim.sweep(chain("1ms"), VARY, jobs=2)
    assert len(simulated) == 6
