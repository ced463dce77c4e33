"""The bundled workload, and long runs."""

import gc
import json
from functools import cache

import pytest

import socsim
from socsim.explore import goal
from socsim.explore.trials import Bench
from socsim.runtimes.gstreamer.deepstream.plan import DeepStreamPlan
from socsim.runtimes.gstreamer.elements.nvidia import history
from socsim.runtimes.gstreamer.elements.nvidia.buffers import Frame, ObjectRecord
from socsim.runtimes.gstreamer.elements.nvidia.history import Entry
from socsim.runtimes.gstreamer.elements.nvidia.results import run_log
from socsim.runtimes.gstreamer.pipeline import Pipeline
from socsim.simulation.result import run_of
from tests.runtimes.gstreamer.deepstream.pipelines import figures, pipeline

CARS = socsim.load("deepstream_cars").with_settings({"frames": 150})


@cache
def cars(asynchronous, reinfer=30):
    summary = socsim.simulate(CARS.with_settings({"async": asynchronous, "reinfer": reinfer})).summary()
    return summary["graphs"]["main"], summary["deepstream"]


def test_asynchronous_mode_lowers_latency_and_labels_come_later():
    (sync, sync_own), (lagging, lagging_own) = cars(False), cars(True)
    assert len(sync_own["streams"]) == 4 and len(sync_own["labels"]) == 3
    assert sync["fps"] == lagging["fps"] == pytest.approx(30)
    assert lagging["latency_ms"]["mean"] < sync["latency_ms"]["mean"] - 2
    assert lagging_own["gpu_load"] == pytest.approx(sync_own["gpu_load"], abs=0.005)
    for name, labels in sync_own["labels"].items():
        assert lagging_own["labels"][name]["first_label_ms"]["mean"] > labels["first_label_ms"]["mean"] + 10
        assert lagging_own["labels"][name]["label_age_ms"]["mean"] > labels["label_age_ms"]["mean"] + 10


@pytest.mark.parametrize("asynchronous", [False, True])
def test_an_overloaded_gpu_stalls_every_stream(asynchronous):
    graph, own = cars(asynchronous, reinfer=0)
    assert graph["bottleneck"]["name"] == "GPU" and own["gpu_load"] > 0.97
    assert all(stream["fps"] < 24 and stream["dropped_frames"] > 20 for stream in own["streams"])
    assert graph["latency_ms"]["mean"] > 5 * cars(asynchronous)[0]["latency_ms"]["mean"]


def test_the_seed_fixes_the_traffic_and_it_is_as_dense_as_asked():
    workload = pipeline({}, frames=200, sources={"camera": {"traffic": {"objects": 10, "stay": "0.1s"}}})
    first, again, other = (socsim.simulate(workload, seed=seed).table("labels") for seed in (1, 1, 2))
    assert first.equals(again) and not first.equals(other)
    assert len(first) / 200 == pytest.approx(10, rel=0.15)


@pytest.fixture
def little_detail(monkeypatch):
    monkeypatch.setattr(DeepStreamPlan, "detailed_executions", 300)
    monkeypatch.setattr(run_log, "MAX_DETAIL_BOXES", 300)


def test_figures_do_not_depend_on_how_much_detail_is_kept(request):
    workload = pipeline({}, frames=400)
    whole = figures(workload)
    request.getfixturevalue("little_detail")
    thinned = figures(workload)
    # Loads are kept in slices of time, and the two at the ends of the steady state count in proportion.
    for own in (whole, thinned):
        loads = [own.pop("gpu_load"), own.pop("cpu_load"), own["headline"].pop("gpu_load")]
        own["loads"] = pytest.approx(
            [*loads, *(each.pop("load") for each in own["networks"].values())], rel=0.002
        )
    assert thinned.pop("loads").expected == whole.pop("loads")
    assert thinned == whole


def test_what_a_run_retains_does_not_grow_with_its_length(little_detail, monkeypatch):
    monkeypatch.setattr(history, "CLEAN_UP_FRAMES", 600)
    running, finish = [], Pipeline.finish
    # A result does not keep the elements, so hold on to them to see their history too.
    monkeypatch.setattr(Pipeline, "finish", lambda self: (running.append(self), finish(self)))

    def retained(frames):
        running.clear()
        traffic = {"objects": 2, "stay": "0.4s"}
        result = socsim.simulate(pipeline({}, frames=frames, sources={"camera": {"traffic": traffic}}))
        trace = run_of(result).trace
        gc.collect()
        records = sum(isinstance(each, Frame | ObjectRecord | Entry) for each in gc.get_objects())
        logs = len(trace.executions()), len(trace.spans()), sum(len(pool.taken_ns) for pool in trace.pools)
        return logs, records, result.summary()["deepstream"]["labels"]["c"]["objects"]

    # Each ends just after a clean-up of nvinfer's history.
    (logs, records, objects), (long_logs, long_records, long_objects) = retained(610), retained(1211)
    assert long_logs == logs
    assert long_records < records + 30 and long_objects > objects + 80


def test_sweep_and_tune_work_on_streams_batches_intervals_and_mode(monkeypatch):
    monkeypatch.setattr(goal, "_MAX_GROWTH", 2)  # tune confirms its answers on runs this many times as long
    small = CARS.with_settings({"frames": 60, "sources.camera.traffic.objects": 3})
    table = socsim.sweep(
        small, {"streams": [1, 12], "batch": [2], "interval": [0, 2], "async": [True]}, jobs=1
    )
    assert list(table["fps"] > 29.9) == [True, True, False, True]
    assert table["gpu_load"][1] < table["gpu_load"][0] and table["batch_fill"].min() >= 0.5
    assert socsim.tune(small, fps=30, vary={"streams": [12, 4, 1]}).workload.spec.streams == 4
    overloaded = CARS.with_settings({"frames": 60, "reinfer": 0})
    chosen = socsim.tune(overloaded, fps=30, pin=["batch", "async"]).settings
    assert chosen == {"reinfer": 5}


def test_a_margin_slows_work_that_is_priced_as_it_runs():
    bench = Bench(CARS.with_settings({"streams": 1}), 0)
    plain, slowed = (bench.screen({}, 30, margin).row["gpu_load"] for margin in (0, 0.2))
    assert slowed == pytest.approx(1.2 * plain, rel=0.05)


def test_run_prints_the_figures_and_draws_the_lives(socsim_command, tmp_path):
    ran = socsim_command("run", "deepstream_cars", "--frames", 30, "--set", "streams=1", "--out", "out")
    assert ran.status == 0 and "first label ms" in ran.out and "Documented: published for yolov7" in ran.out
    assert {"lives.png", "labels.csv", "gantt.png"} <= {path.name for path in (tmp_path / "out").iterdir()}
    assert json.loads((tmp_path / "out" / "summary.json").read_text())["deepstream"]["streams"][0][
        "fps"
    ] == pytest.approx(30)
