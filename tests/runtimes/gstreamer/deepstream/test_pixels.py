"""Classifiers on real crops."""

import numpy as np
import pytest
from PIL import Image

import socsim
from socsim.runtimes.gstreamer.elements.nvidia.pixels import PAINTS
from tests.kernels.nn import models
from tests.runtimes.gstreamer.deepstream.pipelines import box, pipeline, script

COLOURS = ["red", "green", "blue", "yellow"]
APART = script([[box(id, left=130 * id, top=50) for id in range(4)]] * 2)
PLUGIN = """
import numpy as np
from socsim.data.shapes import Shape
from socsim.kernels.declaration import tensor
from socsim.kernels.registry import kernel

@kernel("test.brightest", inputs=[tensor("crops")], outputs=[tensor("scores")], fidelity="same job",
        shapes=lambda call: Shape.tensor(call.inputs[0].dims[:2], "F32"))
def brightest(crops):
    return crops.mean(axis=(2, 3))
"""


def nearest_paint(batch):
    distances = np.abs(batch.mean(axis=(2, 3))[:, None] - np.array(PAINTS)).sum(axis=2)
    return 1 / (1 + distances)


def labels(secondary, **keys):
    workload = pipeline(
        {"classifier": nearest_paint, "labels": COLOURS} | secondary, **{"script": APART} | keys
    )
    return list(socsim.simulate(workload, pixels=2).table("labels")["label"])


def test_a_function_labels_each_object_and_the_cache_repeats_it():
    assert labels({"batch-size": 3}) == COLOURS * 2


def test_colour_order_offsets_scale_and_threshold_reach_the_classifier():
    assert labels({"model-color-format": 1})[0] == "blue"
    seen = []
    recording = {"classifier": lambda batch: seen.append(batch) or np.full((len(batch), 4), 0.51)}
    assert (
        labels(recording | {"offsets": "100;20;0", "net-scale-factor": 0.5, "classifier-threshold": 0.51})
        == [None] * 8
    )
    assert seen[0].shape == (4, 3, 224, 224) and list(seen[0][0, :, 0, 0]) == [50, 10, 20]


def test_several_output_layers_use_the_lines_of_a_label_file(tmp_path):
    (tmp_path / "labels.txt").write_text(";".join(COLOURS) + ";\r\nvan;car\r\n")
    two = {"labels": [], "labelfile-path": tmp_path / "labels.txt"}
    assert (
        labels(two | {"classifier": lambda batch: (nearest_paint(batch), [[0, 1]] * len(batch))})[1]
        == "green car"
    )


def test_an_onnx_model_classifies_the_users_pictures(tmp_path):
    random = np.random.default_rng(3)
    patches = random.integers(0, 200, (1, 32, 3), np.uint8).repeat(20, axis=1)
    picture = patches + random.integers(0, 50, (480, 640, 3), np.uint8)
    Image.fromarray(picture).save(tmp_path / "frame.png")
    mean = np.full((8, 8, 3), 128, np.uint8)
    Image.fromarray(mean).save(tmp_path / "mean.ppm")
    secondary = {
        "classifier": models.classifier(tmp_path / "m.onnx"),
        "labels": list("abcde"),
        "classifier-threshold": -1e6,
    }
    sources = {"camera": {"size": "640x480", "pictures": [tmp_path / "frame.png"]}}
    boxes = script([[box(id, 24, 24, left=24 * id) for id in range(20)]])
    crops = np.stack([picture[1:24:3, 24 * id + 1 : 24 * id + 24 : 3] for id in range(20)]) - 128.0
    expected = ["abcde"[index] for index in models.classify(crops.transpose(0, 3, 1, 2)).argmax(axis=1)]
    assert len(set(expected)) > 1
    assert labels(secondary | {"mean-file": tmp_path / "mean.ppm"}, sources=sources, script=boxes) == expected


def test_a_plugin_kernel_is_a_classifier(socsim_command, tmp_path, monkeypatch):
    monkeypatch.setattr("socsim.kernels.registry._kernels", dict(socsim.kernels.registry.all_kernels()))
    (tmp_path / "mine.py").write_text(PLUGIN)
    secondary = {"classifier": "test.brightest", "labels": COLOURS[:3]}
    socsim.load(pipeline(secondary, script=APART)).save(tmp_path / "w.yaml")
    assert socsim_command("run", "w.yaml").status == 2
    assert socsim_command("run", "w.yaml", "--plugin", "mine.py", "--pixels", 1, "--out", "out").status == 0
    assert (tmp_path / "out" / "labels.csv").read_text().count("green") == 2
    assert (tmp_path / "out" / "pictures" / "camera_0000.png").exists()


def test_pixels_do_not_change_the_timing():
    workload = pipeline({"classifier": nearest_paint, "labels": COLOURS}, frames=5)
    result = socsim.simulate(workload, pixels=3)
    assert result.timeline.equals(socsim.simulate(workload).timeline)
    assert result.pixels("camera", 2).shape == (480, 640, 3) and result.pixels("c.crops").shape == (
        224,
        224,
        3,
    )


@pytest.mark.parametrize(
    ("secondary", "message"),
    [
        ({"classifier": lambda batch: [0.5]}, "a row of probabilities for each crop"),
        ({"classifier": lambda batch: "cat"}, "the classifier gave 'cat'"),
        ({"classifier": 3}, "3 is not a classifier"),
        ({"classifier": "absent.onnx"}, "cannot read the file"),
        ({"labels": []}, "without label text"),
        ({"offsets": [1, 2]}, "2 offsets for 3 channels"),
    ],
)
def test_a_bad_classifier_is_refused(secondary, message):
    with pytest.raises(socsim.InputError, match=message):
        labels(secondary)
