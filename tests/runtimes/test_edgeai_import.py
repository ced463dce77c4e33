import copy

import pytest

from socsim.data.yaml_writing import yaml_of
from socsim.errors import InputError
from socsim.runtimes.importing import read_imported
from socsim.runtimes.table import RUNTIMES
from socsim.simulation.importing import SIMULATOR, import_files
from socsim.simulation.verify import verify
from tests.runtimes.pasted import PASTED

MODELS = {
    "boxes": {
        "model_path": "/opt/model_zoo/ONR-OD-8200-yolox-nano-lite-mmdet-coco-416x416",
        "viz_threshold": 0.6,
    },
    "classes": {"model_path": "/opt/model_zoo/ONR-CL-6360-regNetx-200mf/"},
    "unused": {"model_path": "/nowhere"},
}
FULL_HD, HD = {"width": 1920, "height": 1080}, {"width": 1280, "height": 720}
GST = {
    "title": "Two's company",
    "inputs": {
        "in": {
            "source": "/my films/$a'b.h264",
            "format": "h264",
            "framerate": 25,
            "width": 1280,
            "height": 768,
        }
    },
    "models": MODELS,
    "outputs": {"out": {"sink": "kmssink", "overlay-perf-type": "graph", **FULL_HD}},
    "flows": {
        "a": ["in", "boxes", "out", [0, 0, 640, 360]],
        "b": ["in", "classes", "out", [640, 0, 640, 360]],
    },
}
OPENVX = {
    "inputs": {
        "in": {
            "source": "RTOS_CAM",
            "sensor-name": "imx390",
            "channel-mask": "00001001",
            "ldc": True,
            **FULL_HD,
        }
    },
    "models": MODELS,
    "outputs": {"out": {"sink": "H265_ENCODE", **FULL_HD}},
    "flows": {"a": {"pipeline": ["in", "boxes", "out"], "mosaic": [[0, 0, 640, 360], [640, 0, 640, 360]]}},
}


@pytest.fixture
def planned(tmp_path):
    def plan(base, soc="am62a", **changes):
        tree = copy.deepcopy(base)
        for section, entries in changes.items():
            tree[section] = entries
        (tmp_path / "app.yaml").write_text(yaml_of(tree))
        importer = RUNTIMES["gstreamer" if base is GST else "tiovx"]().importer()
        draft = importer.read([tmp_path / "app.yaml"], soc, tmp_path / "w.yaml", SIMULATOR)
        (tmp_path / "w.yaml").write_text(draft.text)
        return verify(tmp_path / "w.yaml")

    return plan


def test_without_a_soc_the_first_that_has_the_encoder_is_chosen(planned):
    assert planned(OPENVX, soc=None).chip.soc.name == "am62a"


def test_a_soc_file_is_found_from_the_workloads_folder(planned, tmp_path, monkeypatch):
    (tmp_path / "socs").mkdir()
    (tmp_path / "socs/mine.yaml").write_text("extends: am62a\nname: mine\n")
    monkeypatch.chdir(tmp_path / "socs")
    assert [planned(each, soc="mine.yaml").chip.soc.name for each in (GST, OPENVX)] == ["mine", "mine"]


@pytest.mark.parametrize("form", PASTED)
@pytest.mark.parametrize("tree", [GST, OPENVX], ids=["gstreamer", "tiovx"])
def test_a_configuration_that_was_pasted_reads_like_a_clean_one(tmp_path, tree, form):
    def draft_of(text):
        (path := tmp_path / "app.yaml").write_text(text)
        importer = RUNTIMES["gstreamer" if tree is GST else "tiovx"]().importer()
        assert importer.recognises(path.read_bytes(), read_imported(path))
        return importer.read([path], "am62a", tmp_path / "w.yaml", SIMULATOR).text

    assert draft_of(PASTED[form](yaml_of(tree))) == draft_of(yaml_of(tree))


def targets(plan):
    return {task.name: task.target for task in plan.tasks}


@pytest.mark.parametrize(("tree", "runtime", "fps"), [(GST, "gstreamer", 60), (OPENVX, "tiovx", 30)])
def test_a_configuration_is_recognised_and_runs(tmp_path, tree, runtime, fps):
    (tmp_path / "app.yaml").write_text(yaml_of(tree))
    summary = import_files([tmp_path / "app.yaml"], "am68a", tmp_path / "w.yaml").result.summary()
    assert summary["runtime"] == runtime
    assert summary["graphs"]["main"]["fps"] == pytest.approx(fps, rel=0.01)
    assert not [note for note in summary["notes"] if not note.startswith("These figures rest")]


def test_the_scalers_are_those_of_tis_own_line(planned):
    elements = planned(GST).elements
    split = elements["in_split0"]
    assert [(pad.caps["width"], pad.caps["height"]) for pad in split.outputs] == [
        (416, 416),
        (640, 360),
        (280, 224),
        (640, 360),
    ]
    assert [split.outputs[2][f"roi-{key}"] for key in ("startx", "starty", "width", "height")] == [
        80,
        48,
        1120,
        672,
    ]
    assert elements["tiovxmultiscaler0"]["target"] == "VPAC_MSC2"
    assert elements["in"]["location"] == "/my films/$a'b.h264"
    assert elements["in"].outputs[0].rate_fps == 25


@pytest.mark.parametrize(
    ("soc", "second"), [("j721s2", "DSP_C7_1"), ("j722s", "DSP_C7_2"), ("j784s4", "DSP_C7_2")]
)
def test_networks_are_spread_over_the_chips_c7x(planned, soc, second):
    found = targets(planned(GST, soc))
    assert (found["a_net"], found["b_net"]) == ("DSP_C7_1", second)


@pytest.mark.parametrize(
    ("source", "factory"),
    [
        ({"source": "/dev/video-usb-cam0", "format": "jpeg"}, "jpegdec"),
        ({"source": "/dev/video2", "format": "YUY2", "framerate": "30000/1001"}, "tiovxdlcolorconvert"),
        ({"source": "/dev/video3", "format": "rggb12", "sen-id": "imx390", "ldc": True}, "tiovxldc"),
        ({"source": "rtsp://camera/live"}, "rtph264depay"),
        ({"source": "https://films/a.mkv"}, "decodebin"),
        ({"source": "a.mp4", "format": "h265"}, "v4l2h265dec"),
        ({"source": "pictures/%04d.png"}, "pngdec"),
        ({"source": "videotestsrc", "format": "I420"}, "videotestsrc"),
    ],
)
def test_each_kind_of_input(planned, source, factory):
    plan = planned(GST, inputs={"in": source | HD})
    assert factory in {each.factory for each in plan.elements.values()}
    assert not [
        note for note in plan.notes if note.startswith(("UNKNOWN", "NOT MODELLED", "ASSUMED: nothing"))
    ]


@pytest.mark.parametrize(
    ("soc", "sink", "factory"),
    [
        ("am62a", {"sink": "out/%04d.jpg"}, "v4l2jpegenc"),
        ("j721e", {"sink": "remote", "encoding": "jpeg"}, "jpegenc"),
        ("j721e", {"sink": "remote"}, "rtph264pay"),
        ("j722s", {"sink": "out.mkv"}, "matroskamux"),
        ("j722s", {"sink": "fakesink"}, "fakesink"),
    ],
)
def test_each_kind_of_output(planned, soc, sink, factory):
    plan = planned(GST, soc, outputs={"out": sink | HD}, flows={"a": ["in", None, "out"]})
    assert factory in {each.factory for each in plan.elements.values()}


def test_each_channel_of_a_capture_node_is_a_replica(planned):
    nodes = planned(OPENVX, "j721s2").workload.document.tree["nodes"]
    assert [nodes[name]["replicate"] for name in ("in_viss", "in_ldc", "a_net")] == [2, 2, 2]
    assert [window["input"] for window in nodes["out_mosaic"]["params"]["windows"]] == [0, 1, 2]


@pytest.mark.parametrize(
    ("base", "soc", "changes", "message"),
    [
        (
            GST,
            "am62a",
            {"flows": {"a": ["in", "boxs", "out"]}},
            r"app.yaml:\d+: flows.a: .*Did you mean 'boxes'",
        ),
        (
            GST,
            "am62a",
            {"flows": {"a": ["in", "unused", "out"]}},
            "models.unused.model_path: 'nowhere' is neither",
        ),
        (GST, "am62a", {"flows": {"a": "in"}}, "this is not a flow"),
        (GST, "am62a", {"flows": {"a": ["in", None, "out", [1900, 0, 64, 64]]}}, "reaches outside 1920x1080"),
        (GST, "am62a", {"flows": {"a": ["in", None, "out"], "b": ["in", None, "out"]}}, "has no window"),
        (GST, "am62a", {"inputs": {"in": {"source": "a.gif", **HD}}}, "inputs.in: 'a.gif' is not a source"),
        (GST, "am62a", {"inputs": {"in": {"source": "a.mp4"}}}, "inputs.in.*width"),
        (
            GST,
            "j721e",
            {"outputs": {"out": {"sink": "a.mkv", "width": 3840, "height": 2160}}},
            "j721e takes 2,088,960",
        ),
        (OPENVX, "j721e", {}, "app.yaml, as a graph: nodes.out_encode.*codec.h265_encode"),
        (
            OPENVX,
            "j721s2",
            {"flows": {"a": {"pipeline": ["in", None, "out"]}}},
            "2 channels, and the flow has 1",
        ),
    ],
)
def test_a_bad_configuration_gets_one_clear_error(planned, base, soc, changes, message):
    with pytest.raises(InputError, match=message):
        planned(base, soc, **changes)
