from pathlib import Path

import pytest

import socsim
from socsim.runtimes.gstreamer.elements.nvidia.batch_time import BatchTime
from socsim.simulation.verify import verify
from tests.kernels.nn.models import classifier
from tests.runtimes.gstreamer.deepstream.pipelines import pipeline
from tests.runtimes.gstreamer.deepstream.test_trtexec import log

OLD_SOC = str(Path(__file__).parents[3] / "release/stored/socs/my_jetson_xavier_nx.yaml")


def network(given, soc="jetson_agx_xavier", **keys):
    return (
        verify(pipeline(primary={"network": given, "network-mode": 2} | keys, soc=soc))
        .elements["primary"]
        .gie.network
    )


def test_a_table_of_times_is_interpolated_and_extrapolated():
    batch_time = BatchTime(None, {8: 10, 2: 4, 4: 8})
    assert [batch_time.ns(images) for images in (1, 2, 3, 6, 12)] == [2, 4, 6, 9, 12]
    assert BatchTime(None, {1: 5, 2: 4}).ns(100) == 4


@pytest.mark.parametrize("named", [{}, {"published": "yolov4"}, {"published": "not in the library"}])
def test_one_time_is_scaled_to_another_batch(named):
    """tkDNN measured 41.01 and 49.00 images a second, at batch 1 and 4."""
    timed = network({"time": "24.38ms", "input": "416x416"} | named)
    assert (timed.origin, timed.batch_time.ns(1)) == ("given", pytest.approx(24.38e6))
    assert timed.batch_time.ns(4) == pytest.approx(4e9 / 49.00, rel=0.1)


def test_each_kind_of_time_shows_its_origin(tmp_path):
    (tmp_path / "a.log").write_text(
        log("--fp16 --shapes=x:1x3x50x60", 2) + log("--fp16 --shapes=x:5x3x50x60", 4), "utf-16"
    )
    logged = network({"trtexec": tmp_path / "a.log"})
    assert (logged.origin, logged.size, logged.batch_time.ns(3)) == ("measured", (60, 50), 3e6)
    assert logged.basis == "trtexec's a.log, at batch 1, 5"
    exact = network({"published": "YOLOv4", "input": "416x416"})
    assert exact.origin == "documented" and "tkDNN" in exact.basis
    assert exact.batch_time.ns(4) == pytest.approx(4e9 / 49.00, rel=1e-3)
    assert network({"published": "yolov4", "input": "640x352"}).origin == "fitted"
    assert network({"published": "ResNet-18"}, "jetson_xavier_nx").basis == "predicted from its layers"
    assert network({"published": "resnet18"}, **{"enable-dla": 1}).origin == "assumed"
    from_file = network({"model": str(classifier(tmp_path / "net.onnx", "N"))})
    assert (from_file.origin, from_file.size, from_file.price.network) == ("fitted", (8, 8), "net.onnx")


def test_a_nano_falls_back_from_int8_and_a_dla_from_fp32():
    assert network({"published": "resnet18"}, **{"network-mode": 0, "enable-dla": 1}).precision == "fp16"
    assert network({"published": "resnet18"}, "jetson_nano", **{"network-mode": 1}).precision == "fp16"


def test_an_older_soc_file_or_setting_gives_yolov4_its_time():
    old = network({"published": "yolov4"}, OLD_SOC)
    assert old.batch_time.ns(1) == pytest.approx(6.15e6 + 416**2 * 1e3 / 4.74, rel=0.1)
    on_dla = network({"published": "yolov4"}, OLD_SOC, **{"enable-dla": 1})
    assert on_dla.batch_time.ns(1) == pytest.approx(3 * old.batch_time.ns(1), rel=0.1)
    settings = {"soc.deepstream.network_speed.fp16": 2, "soc.deepstream.batch_overhead": "9ms"}
    workload = socsim.load(pipeline(primary={"network": {"published": "yolov4"}, "network-mode": 2}))
    changed = verify(workload.with_settings(settings)).elements["primary"].gie.network
    assert changed.batch_time.ns(1) == pytest.approx(9e6 + 416**2 * 1e3 / 2, rel=0.05)


@pytest.mark.parametrize(
    ("settings", "message"),
    [
        ({"primary.network": {}}, "the network has no time"),
        ({"primary.network": {"published": "resnet19"}}, "Did you mean 'resnet18'"),
        ({"primary.enable_dla": 1, "soc": "jetson_nano"}, "jetson_nano has no DLA0"),
        ({"soc": "ideal"}, "no deepstream runtime"),
        ({"batch": 1025}, "setting batch"),
        ({"primary.gie-unique-id": 1, "secondaries.c.gie-unique-id": 1}, "the id 1 is already in use"),
        ({"secondaries.c.gie-unique-id": 5, "secondaries.c.operate-on-gie-id": 5}, "its own results"),
        ({"secondaries.d.batch-size": 1}, "'secondaries' has no 'd'"),
        ({"secondaries.c.batchsize": 1}, "Did you mean 'batch-size'"),
        ({"streams": 256, "frames": 100_000}, "frames times streams"),
        ({"streams": 256, "sources.camera.size": "8000x8000"}, "of memory"),
        ({"sources.camera.tracks": "absent.txt"}, "absent.txt: cannot read the tracks"),
        ({"sources.camera.traffic.classes": [0]}, "no class has a share"),
        ({"script": [{"n": 2, "frames": [{"frame": 0}]}] * 2}, "List the buffers in order"),
    ],
)
def test_a_bad_network_is_refused(settings, message):
    with pytest.raises(socsim.InputError, match=message):
        verify(socsim.load(pipeline({})).with_settings(settings))
