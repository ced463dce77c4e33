"""Input past a limit of docs/limits.md gets one clear error."""

import numpy as np
import pytest

import socsim
from socsim import ive, vx
from socsim.data import limits
from socsim.data.files import read_bytes
from socsim.hardware.loading import load_chip
from socsim.validate import check_cases

GREY = np.zeros((4, 4), np.uint8)
HUGE = np.broadcast_to(np.uint8(0), (8_000, 8_000))
VAST = np.broadcast_to(np.uint8(0), (100_000, 100_000))


@pytest.mark.parametrize(
    ("settings", "message"),
    [
        ({"vars.cameras": range(10**10)}, "values is 10,000,000,000, over the limit of 200,000,000"),
        ({"data.raw.value": [HUGE] * 4}, "values is 256,000,004, over"),
        ({"vars.a": [[[0] * 1_000] * 1_000] * 1_000}, "values is 1,001,001,000, over"),
        ({"data.raw.delay": 10**18}, "delay: 1000000000000000000 cannot be used"),
        ({"frames": 10**5000}, "a number is far over the limit"),
        ({"soc.ddr.width_bits": "9" * 400}, "width_bits: the number is far over the limit"),
        ({".".join("a" * 41): 1}, "parts in the path is 41, over the limit of 40"),
        ({"background.read_mb_s": 1e308}, "read_mb_s: 1e.308 cannot be used"),
        (
            {"nodes.mosaic.params.windows": [{"to": "480x270", "count": 256}] * 2_000},
            "windows is 512,000, over",
        ),
    ],
)
def test_settings(settings, message):
    with pytest.raises(socsim.InputError, match=message):
        socsim.simulate(socsim.load("multi_cam").with_settings(settings), frames=1)


def test_the_axes_of_a_tensor_with_contents():
    nodes = {"read": {"time": "1ms", "target": "DSP1", "in": ["input"]}}
    with pytest.raises(socsim.InputError, match="axes is 65, over the limit of 64"):
        socsim.simulate({"soc": "ideal", "data": {"input": {"tensor": [1] * 65}}, "nodes": nodes}, pixels=1)


def test_variables_that_are_used_many_times():
    workload = {"soc": "ideal", "vars": {"a": "x" * 100_000}}
    with pytest.raises(socsim.InputError, match="description: the variables expand to over the limit"):
        socsim.load(workload | {"description": "${a}" * 10_002})


def test_engines_of_a_soc(tmp_path, monkeypatch):
    monkeypatch.setattr(limits, "MAX_COPIED_FIGURES", 10_000)
    engines = "".join(f"  e{index}: {{like: mpu}}\n" for index in range(1_000))
    (tmp_path / "soc.yaml").write_text(f"extends: j721e\nengines:\n{engines}")
    with pytest.raises(socsim.InputError, match=r"soc\.yaml:2: engines: .* over the limit of 10,000 figures"):
        load_chip(tmp_path / "soc.yaml")


def test_a_file_at_the_limit_is_read(tmp_path):
    (tmp_path / "file").write_bytes(b"12345")
    assert read_bytes(tmp_path / "file", 5) == b"12345"
    with pytest.raises(socsim.InputError, match="over the limit of 4 bytes"):
        read_bytes(tmp_path / "file", 4)


def test_the_most_cameras_that_ports_can_have():
    ports = {"ports.cameras.count": 16, "ports.cameras.virtual_channels": 32}
    data = {"raw": {"image": "64x64", "count": 512, "buffers": 4}}
    nodes = {"camera": {"kernel": "capture", "period": "30fps", "out": ["raw"]}}
    workload = {"soc": "j721e", "soc_settings": ports, "frames": 2, "data": data, "nodes": nodes}
    assert not any("CSI-2" in note for note in socsim.simulate(workload).summary()["notes"])


@pytest.mark.parametrize(
    ("call", "message"),
    [
        (
            lambda: socsim.run_kernel("nvinfer.crop", GREY, np.zeros((999, 4)), size="4000x4000"),
            "outputs' size",
        ),
        (lambda: socsim.run_kernel(3, GREY), "3 is not a kernel's name"),
        (lambda: socsim.disparity(HUGE, HUGE, 64), "pixels times disparities is 4,096,000,000"),
        (lambda: socsim.dense_flow(VAST, VAST), "pixel count is 10,000,000,000"),
        (lambda: socsim.run_kernel("mean_stddev", VAST), "inputs' size in bytes is 10,000,000,000"),
        (lambda: ive.Board("hi3516a").alloc(VAST), "buffer's size in bytes is 10,000,000,000"),
        (lambda: ive.Board("hi3516a").alloc(image="64x64").write(VAST), "cannot hold uint8 .100000, 100000"),
        (lambda: vx.Context().image(4, 4).write(VAST), "uint8 .100000, 100000. is not 4x4"),
        (lambda: socsim.dense_flow([[1, 2], [3]], GREY), "rows of equal length"),
        (lambda: vx.Context().user_data("900GB").read(), "'user_data': the size in bytes is 900,000,000,000"),
        (lambda: vx.Context().image(4, 4).set_valid_region([1, [2]]), "'image': valid"),
        (lambda: (context := vx.Context()).delay(context.image(4, 4), None), "slots is None"),
        (lambda: vx.Context(None), "soc"),
    ],
)
def test_python_calls(call, message):
    with pytest.raises(socsim.InputError, match=message):
        call()


def test_the_objects_of_a_graph_with_pixels():
    context = vx.Context("ideal")
    graph = context.graph()
    graph.node(None, context.image(4, 4), context.user_data("50GB"), time="1ms", target="DSP1")
    with pytest.raises(socsim.InputError, match="the objects of 'main': the size in bytes is 50,000,000,016"):
        graph.process()


def test_a_number_too_long_for_python_in_a_list_of_cases(tmp_path):
    (tmp_path / "cases.json").write_text(f"[{'1' * 5000}]")
    with pytest.raises(socsim.InputError, match=r"cases\.json: it holds a number with thousands of digits"):
        check_cases(tmp_path)
