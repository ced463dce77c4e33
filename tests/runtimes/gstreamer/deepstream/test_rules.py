"""Which objects a secondary infers, and which labels they carry."""

import json
from pathlib import Path

import numpy as np
import pytest

import socsim
from tests.runtimes.gstreamer.deepstream.pipelines import (
    box,
    figures,
    inferred_frames,
    pipeline,
    run_example,
    script,
)

DATA = Path(__file__).parents[3] / "data" / "deepstream"
EXAMPLES = json.loads((DATA / "nvinfer_examples.json").read_text())["examples"]
SLOW = {"classifier-async-mode": 1, "network": {"time": "1ms", "latency": "150ms"}}


def test_there_are_eight_examples():
    assert len(EXAMPLES) == 8


@pytest.mark.parametrize("example", EXAMPLES, ids=lambda example: example["name"])
def test_worked_example(example):
    assert run_example(example) == [buffer["expect"] for buffer in example["buffers"]]


@pytest.mark.parametrize("lag", [1, 3, 12])
def test_labels_are_late_by_any_lag_with_several_batches_a_buffer(lag):
    frames = [[box(id, name=str(id), result=f"{id}/{n}") for id in range(9)] for n in range(16)]
    config = {"network-type": 1, "batch-size": 2, "classifier-async-mode": 1, "secondary-reinfer-interval": 0}
    simulated = run_example({"config": config, "result_lag_buffers": lag, "buffers": script(frames)})
    assert [each["labels"]["8"] for each in simulated] == [None] * lag + [f"8/{n}" for n in range(16 - lag)]


def test_release_4_does_not_infer_an_object_in_flight():
    workload = pipeline(SLOW | {"secondary-reinfer-interval": 0}, script=script([[box()]] * 5))
    assert inferred_frames(workload | {"release": "4.0.1"}) == [0, 2, 4]


def test_areas_are_float32_products():
    first, second = (100.1, 100), (120.12, 100)
    areas = [float(np.float32(w) * np.float32(h)) for w, h in (first, second)]
    assert areas[0] * 1.2 == areas[1] and first[0] * first[1] * 1.2 <= second[0] * second[1]
    assert inferred_frames(pipeline({}, script=script([[box(1, *first)], [box(1, *second)]]))) == [0]
    assert inferred_frames(pipeline({}, script=script([[box(1, 100)], [box(1, 120.000001)]]))) == [0]


def test_a_source_may_give_several_frames_to_a_buffer_and_its_own_numbers_count():
    frames = [{"frame": number, "objects": [box(result=str(number))]} for number in (10, 12, 13, 20)]
    workload = pipeline(
        {"secondary-reinfer-interval": 2, "batch-size": 2}, script=[{"n": 0, "frames": frames}]
    )
    table = socsim.simulate(workload).table("labels")
    # Frame 12 is skipped while the first batch is open, and gets the cache as that batch leaves it.
    assert list(table["label"]) == ["10", "13", "13", "20"]


def test_a_detector_ignores_growth_and_runs_on_every_frame_unless_it_has_an_interval():
    growing = script([[box(w=100 * (n + 1))] for n in range(5)])
    assert inferred_frames(pipeline({"network-type": 0}, script=growing)) == [0, 1, 2, 3, 4]
    assert inferred_frames(
        pipeline({"network-type": 0, "secondary-reinfer-interval": 2}, script=growing)
    ) == [0, 3]


def test_asynchronous_mode_is_only_for_classifiers_and_interval_only_for_primaries():
    secondary = {"network-type": 0, "classifier-async-mode": 1, "interval": 3}
    summary = socsim.simulate(pipeline(secondary, script=script([[box()]] * 4))).summary()
    assert summary["deepstream"]["networks"]["c"]["mode"] == "sync"
    assert summary["deepstream"]["networks"]["c"]["inferences"] == 4
    assert "no effect" in summary["notes"][0] and "Asynchronous mode is off" in summary["notes"][1]


def test_the_end_of_a_stream_clears_its_history():
    buffers = script([[box()]] * 4)
    buffers[1]["frames"][0]["last"] = True
    assert inferred_frames(pipeline({}, script=buffers)) == [0, 2]


def test_clean_up_keeps_objects_that_are_in_flight_or_were_seen_while_filtered():
    forever = {"classifier-async-mode": 1, "network": {"time": "1ms", "latency": "30s"}}
    frames = {0: [box(1), box(2)], 1600: [box(3)], 1700: [box(2, w=4)], 1801: [box(1), box(2), box(3)]}
    table = socsim.simulate(pipeline(forever, script=script(frames))).table("labels")
    assert list(table[table["frame"] == 1801]["batch"].notna()) == [True, False, False]


def test_a_source_that_has_advanced_less_than_1800_frames_is_not_cleaned():
    buffers = [{"n": n, "frames": [{"source": 1, "frame": frame, "objects": own}]}
               for n, frame, own in ((0, 0, [box()]), (1799, 1799, []), (1801, 1800, [box()]))]  # fmt: skip
    assert inferred_frames(pipeline({}, script=buffers)) == [0]


def test_label_figures_of_a_scripted_scene():
    frames = [
        [box(1), box(2), box(3, result=None), box(4, w=8), box(5, **{"class": 1})],
        [box(1), box(2), box(3)],
        [box(1), box(3)],
        [box(1), box(6)],
    ]
    found = figures(pipeline(SLOW | {"operate-on-class-ids": "0;"}, script=script(frames)))
    labels = found["labels"]["c"]
    assert labels["never_labelled_because"] == {"not_inferred": 1, "below_threshold": 1, "too_late": 1}
    assert (labels["objects"], labels["first_label_frames"]) == (4, 2)  # 5 is no car, and 6 is still in view
    assert labels["cache_hit_rate"] == 6 / 10
    assert labels["label_age_ms"]["mean"] == 250
    assert 200 < labels["first_label_ms"]["mean"] < 210
    assert found["networks"]["c"]["batch_fill"] == 4 / 8
