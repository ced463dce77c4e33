"""Large or unusual input that the last release ran. No later limit or check may refuse it."""

from pathlib import Path

import numpy as np
import onnx
import pytest
from onnx import helper
from PIL import Image

import socsim
from socsim import vx
from socsim.data import footage
from socsim.data.documents import plain
from socsim.hardware.loading import load_chip
from socsim.networks.onnx_model import OnnxModel
from socsim.runtimes.gstreamer.elements.nvidia.files.tracks import parse_track
from socsim.validate.checksums import read_checksums

DUMP = Path(__file__).parents[1] / "data/gstreamer/playing.dot"
APP = "[source0]\nenable=1\ntype=3\nuri=file://a.mp4\n[streammux]\nbatch-size=1\nwidth=640\nheight=360\n"
EDGE_AI = """\
inputs: {in: {source: a.h264, format: h264, framerate: 25, width: 1280, height: 768}}
models: {m: {model_path: /opt/model_zoo/ONR-CL-6360-regNetx-200mf/}}
outputs: {out: {sink: kmssink, width: 1920, height: 1080}}
flows: {a: [in, m, out, [0, 0, 640, 360]]}
"""


def reading(keys, pixels=0, **top):
    """Run a graph whose one node reads the object `input`."""
    nodes = {"read": {"time": "1ms", "target": "DSP1", "in": ["input"]}}
    workload = {"soc": "ideal", "frames": 2, "data": {"input": keys}, "nodes": nodes} | top
    return socsim.simulate(workload, pixels=pixels)


def fps(result):
    return result.summary()["graphs"]["main"]["fps"]


@pytest.mark.parametrize("no_limit", [2**63 - 1, 10**100, str(10**100)])
def test_a_huge_count_that_means_no_limit(no_limit):
    assert fps(reading({"bytes": 4}, soc_settings={"tiovx.limits.target_queue": no_limit})) == 1000


def test_whole_turns_leave_the_photograph_as_it_is():
    turned, still = (reading({"image": "32x32", "source": {"turn": turn}}, 2) for turn in (360e15, 0))
    assert np.array_equal(turned.pixels("input", 1), still.pixels("input", 1))


def test_a_tensor_of_many_axes():
    assert fps(reading({"tensor": [1] * 70})) == 1000
    assert reading({"tensor": [1] * 64}, 1).pixels("input").ndim == 64


def test_heavy_background_traffic_on_the_ideal_soc():
    assert reading({"bytes": 4}, background={"read_mb_s": 2e9}).summary()["ddr"]["read_mb_s"] >= 2e9


def test_thousands_of_mosaic_windows():
    windows = {"nodes.mosaic.params.windows": [{"to": "480x270", "count": 256}] * 17}
    assert fps(socsim.simulate(socsim.load("multi_cam").with_settings(windows), frames=1)) < 1


def test_a_4k_picture_as_a_python_value():
    assert len(plain({"value": np.zeros((2160, 3840), np.uint8)})["value"]) == 2160


def test_a_large_variable_that_is_used_many_times():
    workload = {"soc": "ideal", "vars": {"a": "x" * 100_000, "id": 2**128}, "description": "${a}" * 200}
    assert len(socsim.load(workload).spec.description) == 20_000_000


def test_more_than_a_thousand_targets_and_engines(tmp_path):
    engines = "".join(f"  e{index}: {{clock: 1GHz}}\n" for index in range(1_100))
    targets = "".join(f"  T{index}: {{engine: e{index}}}\n" for index in range(1_100))
    (tmp_path / "soc.yaml").write_text(f"extends: ideal\nengines:\n{engines}targets:\n{targets}")
    assert load_chip(tmp_path / "soc.yaml").soc.targets["T1099"].engine == "e1099"


def test_an_hour_of_pictures(tmp_path, monkeypatch):
    hour = [tmp_path / "frame.png"] * 108_000
    monkeypatch.setattr(footage, "_matches", lambda *_: hour)  # making the files would take seconds
    monkeypatch.setattr(footage, "_natural_order", id)
    monkeypatch.setattr(footage, "note_input", id)
    assert len(footage.find_pictures(["clip"], tmp_path)) == 108_000


def test_a_folder_of_hidden_pictures_or_of_links_to_absent_ones(tmp_path):
    Image.new("L", (4, 4), 7).save(tmp_path / ".a.png")
    keys = {"image": "4x4", "source": {"files": tmp_path}}
    assert (reading(keys, 1).pixels("input") == 7).all()
    (tmp_path / "b.png").symlink_to("absent.png")
    assert fps(reading(keys)) == 1000
    with pytest.raises(socsim.InputError, match=r"b\.png: cannot read the picture"):
        reading(keys, 1)


@pytest.mark.parametrize(
    ("array", "keys"),
    [
        (np.arange(5, dtype=np.uint8), {"tensor": [4], "format": "U8"}),
        (np.uint8([3]), {"tensor": [], "format": "U8"}),
        (np.arange(50, dtype=np.uint8), {"bytes": 4}),
        (np.ones(2, [("x", "i2"), ("y", "i2")]), {"bytes": 8}),
        (np.full((4, 4), 9 + 0j), {"image": "4x4"}),
    ],
)
def test_an_array_that_is_not_as_its_object_is_declared(tmp_path, array, keys):
    np.save(tmp_path / "a.npy", array)
    found = reading(keys | {"source": {"files": tmp_path / "a.npy"}}, 1).pixels("input")
    assert np.array_equal(found, array)


def test_a_long_strip_of_a_stereo_pair():
    strip = np.zeros((2, 16_385), np.uint8)
    assert socsim.disparity(strip, strip, 4)[0].shape == strip.shape


def test_a_large_object_of_a_host_program():
    context = vx.Context("ideal")
    data = context.user_data("4100MB")  # its pages are never touched, so it takes no memory
    data.write(b"abc")
    assert data.read().tobytes() == b"abc"
    assert context.delay(context.image(4, 4), 2.0)[-1].shape.width == 4


@pytest.mark.parametrize(
    ("name", "text"),
    [
        ("a.csv", "frame,sum\n0,0x1\n1,0x2\n2,\n3,\n"),
        ("a.csv", "1920,1080\n0,0x1\n1,0x2\n"),
        ("a.csv", "0,0x1,#N/A\n1,0x2\n,,#DIV/0!\n"),
        ("a.log", "$ cat out/*.txt\n0x1 // not 0x9\n0x2\n"),
    ],
)
def test_checksums_among_other_text(tmp_path, name, text):
    (tmp_path / name).write_text(text)
    assert read_checksums(tmp_path / name) == [1, 2]


def test_a_reference_past_the_frames_that_are_compared(socsim_command):
    assert socsim_command("validate", "not_scale", "--write", "refs", "--frames", "1").status == 0
    first = next(Path("refs").glob("*_0000.png"))
    first.with_name(first.name.replace("0000", "20240101")).write_bytes(first.read_bytes())
    assert socsim_command("validate", "not_scale", "--expect", "refs", "--frames", "1").status == 0
    assert (
        "_20240101.png: the frame number" in socsim_command("validate", "not_scale", "--expect", "refs").err
    )


def test_a_model_of_more_constants_than_the_limit_on_operators(tmp_path):
    nodes = [helper.make_node("Constant", [], [f"c{index}"], value_float=1.0) for index in range(50_001)]
    source, result = (helper.make_tensor_value_info(name, onnx.TensorProto.FLOAT, [1, 4]) for name in "xy")
    graph = helper.make_graph([*nodes, helper.make_node("Relu", ["x"], ["y"])], "g", [source], [result])
    onnx.save(helper.make_model(graph, opset_imports=[helper.make_opsetid("", 13)]), tmp_path / "m.onnx")
    assert [each.name for each in OnnxModel(tmp_path / "m.onnx").outputs] == ["y"]


def test_more_jobs_than_any_computer_has_cores():
    assert socsim.sweep("dof", {"frames": [4]}, jobs=2_000).status.tolist() == ["ok"]


def test_more_than_ten_thousand_boxes_in_a_frame():
    rows = "".join(f"{frame},{index + 1},5,5,9,4\n" for frame in (1, 2) for index in range(10_001))
    assert len(parse_track(rows, "t").frames[1]) == 10_001


def test_thousands_of_links():
    branches = (
        f" videotestsrc ! tee name=t{index} compositor name=c{index} ! fakesink"
        + f" t{index}. ! c{index}." * 500
        for index in range(9)
    )
    workload = {"runtime": "gstreamer", "soc": "j721e", "frames": 1, "pipeline": "".join(branches)}
    assert socsim.simulate(workload).summary()["frames"] == 1


def _dump_with(inner):
    """Put more elements into the dump's fpsdisplaysink, a bin that counts as one element."""
    pads = "    subgraph cluster_fpsdisplaysink0_0x561ab3cfc1f0_sink {"
    before, after = DUMP.read_text().split(pads)
    return before + inner + pads + after


def _queue(index):
    return f'subgraph cluster_q{index}_0x{index + 0x1000000:x} {{\nlabel="GstQueue\\nq{index}\\n[=]";\n'


IMPORTS = {
    "a long Edge AI file": lambda: {"a.yaml": EDGE_AI + f"# {'x' * 100}\n" * 10_000},
    "many groups": lambda: {
        "a.txt": APP + "".join(f"[source{index}]\nenable=0\n" for index in range(1, 2_100))
    },
    "deep brackets": lambda: {
        "a.txt": f"{APP}[primary-gie]\nenable=1\nplugin-type=1\nconfig-file=b.txt\n",
        "b.txt": "infer_config { unique_id: 1 " + "a { " * 25 + "}" * 26,
    },
    "a full bin": lambda: {"a.dot": _dump_with("".join(_queue(index) + "}\n" for index in range(2_100)))},
    "deep bins": lambda: {"a.dot": _dump_with("".join(map(_queue, range(25))) + "}\n" * 25)},
}


@pytest.mark.parametrize("case", IMPORTS)
def test_imports(socsim_command, case):
    for name, text in (files := IMPORTS[case]()).items():
        Path(name).write_text(text)
    ran = socsim_command("import", next(iter(files)), "--out", "w.yaml")
    assert ran.status == 0, ran.err
