import csv
import subprocess
import sys
from pathlib import Path

import onnx
import pytest

from reports.network_library import __main__ as script
from reports.network_library.recipes import RECIPES
from reports.network_library.sketch import Map, detected
from reports.network_library.yolos import yolox
from socsim import InputError
from socsim.hardware.network_times import published_rows
from socsim.networks import library
from socsim.networks.opening import open_model

ENTRIES = library.entries().values()


def test_each_network_has_its_published_macs_or_says_how_far_it_is():
    checked = [each for each in ENTRIES if each.published_gmacs]
    assert len(checked) > 120
    for entry in checked:
        error = abs(open_model(entry.name).network_at().macs / 1e9 / float(entry.published_gmacs) - 1)
        assert error < 0.05 or f"{error:.0%}" in entry.stand_in, entry.name


def test_the_library_is_what_its_script_builds():
    with script.CATALOGUE.open(newline="") as file:
        assert [row["name"] for row in csv.DictReader(file)] == list(library.entries())
    for entry in ENTRIES:
        stored = open_model(entry.name).network_at()
        assert stored.fingerprint == entry.fingerprint
        if entry.name in RECIPES:
            assert script.sketched(entry.name, stored.size)[0].layers == stored.layers


def test_yolox_has_the_layers_that_tis_compiler_found():
    picture = Map.picture(640, 640)
    layers = picture.graph.network("", [detected(yolox(picture, 0.33, 0.5, classes=37))[0].key]).layers
    with (Path(__file__).parents[1] / "data/networks/ti_yolox_s_layers.csv").open(newline="") as file:
        rows = list(csv.DictReader(file))
    convolutions = [(int(row["out_c"]), int(row["macs"])) for row in rows if row["type"] == "Convolution"]
    assert sorted((each.channels, each.macs) for each in layers if each.macs) == sorted(convolutions)
    for kind, name in (
        ("pointwise", "EltWise"),
        ("pool", "Pooling"),
        ("concat", "Concat"),
        ("resize", "Resize"),
    ):
        assert sum(each.kind == kind for each in layers) == sum(row["type"] == name for row in rows)


@pytest.mark.parametrize("name", ["resnet50", "vgg19", "densenet121"])
def test_another_frameworks_export_is_known_by_its_layers(name):
    """These graphs come with the onnx package. They are Caffe2's, and the library's are PyTorch's."""
    exported = open_model(Path(onnx.__file__).parent / f"backend/test/data/light/light_{name}.onnx")
    assert library.names_of(exported.network_at()) == {name}


@pytest.mark.parametrize(
    ("given", "name"),
    [
        ("YOLOv4-tiny", "yolov4_tiny"),
        ("FaceDetect-IR", "facedetectir"),
        ("ONR-OD-8200-yolox-nano-lite-mmdet-coco-416x416", "yolox_nano_lite"),
        ("/opt/model_zoo/TFL-CL-0000-mobileNetV1-mlperf/", "mobilenet_v1"),
        ("od-8220_onnxrt_coco_edgeai-mmdet_yolox_s_lite_640x640", "yolox_s_lite"),
    ],
)
def test_a_network_is_found_by_any_of_its_names(given, name):
    assert open_model(given).name == name


def test_no_two_networks_share_a_name():
    for entry in ENTRIES:
        assert {library.find(name) for name in (entry.name, *entry.aliases.split())} == {entry}


def test_an_unknown_name_gets_the_nearest():
    with pytest.raises(InputError, match="Did you mean 'mobilenet_v2'"):
        open_model("mobilnet_v2")
    with pytest.raises(InputError, match="neither a file"):
        open_model("a" * 400)


def test_another_input_size_scales_the_maps_and_not_the_classifier():
    model = open_model("yolov4")
    assert model.network_at((608, 608)).macs / 1e9 == pytest.approx(128.5 / 2, rel=0.005)  # Darknet's count
    assert open_model("yolov8s").sized_outputs([(2, 3, 320, 320)])[0].dims == (2, 84, 2100)
    assert open_model("resnet18").sized_outputs([(1, 448, 448, 3)])[0].dims == (1, 1000)


def test_a_library_network_needs_no_extra():
    workload = {
        "soc": "j721e",
        "data": {"x": {"tensor": [1, 3, 640, 640]}, "y": {}},
        "nodes": {"net": {"kernel": "nn.infer", "params": {"model": "yolov8n"}, "in": ["x"], "out": ["y"]}},
    }
    code = f"import sys, socsim; sys.modules.update(onnx=None, onnxruntime=None); socsim.simulate({workload}, frames=9)"
    subprocess.run([sys.executable, "-c", code], check=True)


def test_networks_with_published_times_differ_in_their_layers():
    for name in {row.network for row in published_rows()}:
        assert library.names_of(open_model(name).network_at()) == {name}
