import shutil
from pathlib import Path

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

import socsim
from socsim.runtimes.gstreamer.deepstream.importer import import_files
from socsim.runtimes.gstreamer.deepstream.importer.input_files import recognises
from socsim.simulation.importing import SIMULATOR
from tests.runtimes.gstreamer.deepstream.test_trtexec import log

DATA = Path(__file__).parents[4] / "data" / "deepstream"
APP, COLOUR = ((DATA / name).read_text() for name in ("app.txt", "colour.txt"))
KITTI = "car 3 0.0 0 0.0 10 20 140 160 0.0 0.0 0.0 0.0 0.0 0.0 0.0 0.9\n"


def imported(folder, files, soc="jetson_xavier_nx"):
    """Write the files, import them all, and load the result."""
    for name, text in files.items():
        (folder / name).parent.mkdir(exist_ok=True)
        (folder / name).write_text(text)
    out = folder / "made" / "w.yaml"
    draft = import_files([folder / name for name in files], soc, out, SIMULATOR)
    out.parent.mkdir(exist_ok=True)
    out.write_text(draft.text)
    return socsim.load(out), "\n".join(draft.notes)


def test_an_application_with_missing_models_videos_and_files_runs_at_once(tmp_path):
    shutil.copy(DATA / "colour.txt", tmp_path)
    workload, notes = imported(tmp_path, {"app.txt": APP})
    spec = workload.spec
    assert [(each.count, each.live, each.codec, each.size) for each in spec.sources.values()] == [
        (2, False, "h265", (1280, 720)),
        (1, True, "raw", (640, 480)),
    ]
    assert (spec.muxer.batch_size, spec.muxer.timeout_ns, spec.primary.interval) == (None, 40_000_000, 1)
    assert (spec.tracker.kind, spec.tracker.probation_age, spec.tiler.size) == ("iou", 4, (1280, 720))
    colour = spec.secondaries["colour"]
    assert (colour.batch_size, colour.classifier_async_mode, colour.network.input) == (8, True, (128, 96))
    assert (
        "[application] enable-perf-measurement" in notes
        and "[property] gpu-id; [class-attrs-all] topk" in notes
    )
    assert "detector.txt, was not found" in notes and "source2" not in notes
    networks = socsim.simulate(workload, frames=40).summary()["deepstream"]["networks"]
    assert networks["colour"]["inferences"] > 0 and networks["primary"]["origin"] == "assumed"


def test_a_group_that_names_the_detector_keeps_the_files_classes(tmp_path):
    workload, _ = imported(tmp_path, {"app.txt": APP, "elsewhere/colour.txt": COLOUR})
    assert workload.spec.secondaries["colour"].operate_on_class_ids == (0, 2)
    workload, _ = imported(
        tmp_path, {"app.txt": APP.replace("operate-on-gie-id=1", ""), "renamed.txt": COLOUR}
    )
    assert workload.spec.secondaries["colour"].operate_on_class_ids == (0, 2)


def test_logs_go_to_their_networks_and_tracks_to_the_streams(tmp_path):
    files = {
        "app.txt": APP,
        "colour.txt": COLOUR,
        "one.log": log("--int8 --onnx=colour/resnet18.onnx --shapes=x:1x3x96x128", 1),
        "eight.log": log("--loadEngine=x.engine --shapes=x:8x3x96x128", 3),
        "big.log": log("--onnx=yolo.onnx --shapes=x:3x3x640x640", 12),
        "kitti/00_000_000004.txt": KITTI,
        "kitti/00_001_000004.txt": "",
    }
    workload, _ = imported(tmp_path, files)
    result = socsim.simulate(workload)
    networks = result.summary()["deepstream"]["networks"]
    assert [(each["origin"], each["full_batch_ms"]) for each in networks.values()] == [
        ("measured", 12),
        ("measured", 3),
    ]
    assert workload.spec.frames == 5 and set(result.table("labels")["stream"]) <= {0, 2}


def test_a_yaml_configuration_with_its_csv_of_sources(tmp_path):
    (tmp_path / "cameras.csv").write_text(
        "enable,type,uri,num-sources\n1,4,rtsp://camera,1\n1,3,file://a.mp4,2\n"
    )
    (tmp_path / "p.yml").write_text(
        "property:\n  batch-size: 2\n  network-mode: 2\n  onnx-file: yolov4.onnx\n"
    )
    text = "source:\n  csv-file-path: cameras.csv\nstreammux:\n  batch-size: 2\n"
    text += "primary-gie:\n  enable: 1\n  config-file: p.yml\n"
    spec = imported(tmp_path, {"app.yml": text})[0].spec
    assert (spec.stream_count(), spec.muxer.batch_size, spec.primary.network.published) == (3, 2, "yolov4")
    assert spec.sources["source0"].live and not spec.tracker.enable


@pytest.mark.parametrize("text", [COLOUR, log("--batch=4", 3), "1,1,0,0,99,99,1,-1,-1,-1\n"])
def test_any_one_file_makes_a_pipeline(tmp_path, text):
    assert recognises(text)
    workload, notes = imported(tmp_path, {"file.txt": text}, soc=None)
    assert socsim.simulate(workload, frames=9).summary()["deepstream"]["headline"]["inferences_per_s"] >= 0
    assert "Assumed: the SoC is" in notes


@pytest.mark.parametrize(
    "text", ["", "name: flow\nsoc: j721e\n", "[tool]\na=1\n", "GRAPH: x (#nodes = 1)\n1 2 3\n"]
)
def test_other_files_are_not_recognised(text):
    assert not recognises(text)


@pytest.mark.parametrize(
    ("old", "new", "message"),
    [
        ("interval=1", "interval=often", r"app.txt:43: interval: 'often' is not a number"),
        ("interval=1", "interval 1", r"app.txt:43: 'interval 1' is not a key"),
        ("batch-size=8", "batch-size=5000", r"app.txt:52: batch-size: 5000 cannot be used"),
        ("[primary-gie]\nenable=1", "[primary-gie]", r"no \[primary-gie\] is enabled"),
    ],
)
def test_a_bad_value_is_reported_at_its_own_line(tmp_path, old, new, message):
    with pytest.raises(socsim.InputError, match=message):
        imported(tmp_path, {"app.txt": APP.replace(old, new)})


def test_the_command_imports_a_long_folder_of_frames(socsim_command, tmp_path):
    (tmp_path / "kitti").mkdir()
    for frame in range(510):
        (tmp_path / "kitti" / f"00_000_{frame:06}.txt").write_text(KITTI)
    ran = socsim_command("import", DATA / "colour.txt", "kitti", "--out", "w.yaml")
    assert ran.status == 0, ran.err
    assert "510 frames" in ran.out and "Ignored in colour.txt" in ran.out


VALUES = st.sampled_from(
    ["", "0", "1", "-1", "2", "1.5", "1e30", "9" * 9, "1;2", "x", "${a}", "\0", "true", "a: b"]
)


@settings(max_examples=60)
@given(st.dictionaries(st.integers(0, 80), VALUES, max_size=4))
def test_any_values_give_a_workload_or_an_input_error(tmp_path, changes):
    lines = f"{APP}<>\n{COLOUR}".split("\n")
    for index, value in changes.items():
        key, equals, _ = lines[index % len(lines)].partition("=")
        lines[index % len(lines)] = f"{key}={value}" if equals else key
    files = dict(zip(["app.txt", "colour.txt"], "\n".join(lines).split("<>"), strict=True))
    try:
        assert socsim.simulate(imported(tmp_path, files)[0], frames=2).summary()["graphs"]["main"]["fps"] > 0
    except socsim.InputError as error:
        assert error.place


def test_a_name_or_a_path_that_yaml_would_misread_is_quoted(tmp_path):
    files = {
        "app.txt": APP,
        "colour.txt": COLOUR.replace("classifier-type=colour", "classifier-type=on"),
        "12:30.log": log("--int8 --onnx=colour/resnet18.onnx --shapes=x:1x3x96x128", 1),
    }
    workload, _ = imported(tmp_path, files)
    assert list(workload.spec.secondaries) == ["on"]
    assert "12:30" in str(workload.to_dict())
