"""Cameras that bring more than the GPU can carry."""

import pytest

import socsim
from socsim.runtimes.gstreamer.deepstream.plan import DeepStreamPlan
from tests.runtimes.gstreamer.deepstream.pipelines import executions, pipeline

CAMERAS = {"camera": {"count": 2}}


def overloaded(time_ms, frames):
    return pipeline({"network": {"time": f"{time_ms}ms"}, "batch-size": 1}, sources=CAMERAS, frames=frames)


@pytest.mark.parametrize("frames", [1, 2, 5, 12, 30, 90, 300])
@pytest.mark.parametrize("time_ms", [25, 100, 500])
def test_the_rate_is_limited_by_a_slow_detector(time_ms, frames):
    primary = {"network": {"time": {1: f"{time_ms}ms", 2: f"{2 * time_ms}ms"}}}
    workload = pipeline(sources=CAMERAS, primary=primary, frames=frames, tracker={"enable": False})
    graph = socsim.simulate(workload).summary()["graphs"]["main"]
    # A single frame's time includes its decoding and its wait for the other camera's.
    assert graph["fps"] == pytest.approx(500 / time_ms, rel=0.05 if frames > 1 else 0.35)
    assert graph["bottleneck"]["kind"] != "source"


@pytest.mark.parametrize("frames", [2, 5, 12, 30, 90, 300])
@pytest.mark.parametrize("time_ms", [100, 500])
def test_a_backlog_that_leaves_in_a_burst_does_not_raise_the_rate(time_ms, frames):
    result = socsim.simulate(overloaded(time_ms, frames))
    summary, sunk = result.summary(), executions(result, "sink")
    graph, figures = summary["graphs"]["main"], summary["deepstream"]
    assert graph["fps"] == pytest.approx(1e3 * len(sunk) / sunk["end_ms"].max(), rel=0.25)
    assert graph["bottleneck"]["name"] == "GPU" and 0.95 < figures["gpu_load"] <= 1
    assert figures["networks"]["c"]["inferences_per_s"] == pytest.approx(1e3 / time_ms, rel=0.15)
    assert summary["ddr"]["read_mb_s"] > 0


def test_the_whole_run_is_measured_even_if_its_detail_is_not_kept(monkeypatch):
    kept = socsim.simulate(overloaded(100, 90)).summary()
    monkeypatch.setattr(DeepStreamPlan, "detailed_executions", 300)
    thinned = socsim.simulate(overloaded(100, 90)).summary()
    assert any("The timeline" in note for note in thinned["notes"])
    assert thinned["deepstream"]["gpu_load"] == pytest.approx(kept["deepstream"]["gpu_load"], rel=0.002)


@pytest.mark.parametrize(("crowded", "kind"), [(0, "source"), (84, "buffers")])
def test_lost_frames_mean_that_it_does_not_keep_up(tmp_path, crowded, kind):
    rows = [f"{frame},1,0,0,100,100" for frame in range(1, 101)]
    rows += [f"{crowded + 1},{id},0,0,100,100" for id in range(2, 60)]
    (tracks := tmp_path / "tracks.txt").write_text("\n".join(rows))
    secondary = {"network": {"time": "20ms"}, "batch-size": 1}
    sources = {"camera": {"period": "10fps", "tracks": str(tracks)}}
    graph = socsim.simulate(pipeline(secondary, sources=sources, frames=100)).summary()["graphs"]["main"]
    assert graph["dropped_frames"] and "keeps up" not in graph["bottleneck"]["sentence"]
    assert graph["bottleneck"]["kind"] == kind and (graph["fps"] == 10) == (kind == "source")


def test_tune_does_not_choose_an_overloaded_number_of_streams():
    with pytest.raises(socsim.SocsimError, match="30 fps"):
        socsim.tune(overloaded(100, 90), fps=30, vary={"streams": [8, 4]})


def test_a_network_time_of_zero_is_refused_with_its_unit():
    with pytest.raises(socsim.InputError, match=r"primary.network.time.*at least 1ns"):
        socsim.simulate(pipeline(primary={"network": {"time": "0ms"}}))
