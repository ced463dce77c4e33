"""Files as users have them, which were once refused or misread."""

import shutil
from pathlib import Path

import pytest

import socsim
from socsim.runtimes.gstreamer.deepstream.importer import import_files as read
from socsim.runtimes.gstreamer.elements.nvidia.files.models import guess_network
from socsim.simulation.importing import SIMULATOR, import_files
from tests.runtimes.gstreamer.deepstream.pipelines import figures, pipeline
from tests.runtimes.pasted import PASTED

FAULTS = Path(__file__).parents[4] / "data" / "deepstream" / "faults"


@pytest.fixture
def imported(tmp_path):
    def run(folder, *names, soc="jetson_xavier_nx", frames=60):
        """The spec, the summary and the notes."""
        shutil.copytree(FAULTS / folder, here := tmp_path / "app", dirs_exist_ok=True)
        draft = read([here / name for name in names], soc, out := tmp_path / "w.yaml", SIMULATOR)
        out.write_text(draft.text)
        workload = socsim.load(out)
        return workload.spec, socsim.simulate(workload, frames=frames).summary(), "\n".join(draft.notes)

    return run


def test_in_the_samples_yaml_a_group_that_is_there_is_on(imported):
    spec, summary, _ = imported("sample_yaml", "app.yml")
    assert (spec.stream_count(), spec.primary.network_mode, spec.primary.interval) == (2, 1, 2)
    assert spec.tracker.enable and list(summary["deepstream"]["labels"]) == ["secondary-gie1"]


def _imported_sample(tmp_path, change):
    shutil.copytree(FAULTS / "sample_yaml", here := tmp_path / "app")
    for path in here.iterdir():
        path.write_text(change(path))
    return read(sorted(here.iterdir()), "jetson_xavier_nx", tmp_path / "w.yaml", SIMULATOR)


@pytest.mark.parametrize("form", PASTED)
def test_a_configuration_that_was_pasted_reads_like_a_clean_one(tmp_path, form):
    clean = _imported_sample(tmp_path / "clean", Path.read_text)
    pasted = _imported_sample(tmp_path / "pasted", lambda path: PASTED[form](path.read_text()))
    assert (pasted.text, pasted.notes) == (clean.text, clean.notes)


def test_a_configuration_under_other_text_is_not_dropped_in_silence(tmp_path):
    def titled(path):
        return f"Here is my file\n{path.read_text()}" if path.name == "app.yml" else path.read_text()

    assert _imported_sample(tmp_path, titled).notes[0].startswith("app.yml is NOT USED: it has other text")


def test_drop_frame_interval_decodes_every_frame_and_infers_few(imported):
    _, summary, _ = imported("drop_interval", "app.txt", "gate.log", soc="jetson_nano")
    graph = summary["graphs"]["main"]
    assert (round(graph["fps"], 2), graph["dropped_frames"]) == (6, 0)
    assert summary["engines"]["NVDEC"]["utilization"] == pytest.approx(
        720 * 1280 / (8 * 1080 * 1920), rel=0.05
    )


def test_the_files_class_filter_is_kept(imported):
    assert imported("class_filter", "app.txt", frames=2)[0].secondaries[
        "secondary-gie0"
    ].operate_on_class_ids == (2,)


def test_a_log_from_another_device_is_not_used(imported):
    _, summary, notes = imported("another_device", "app.txt", "desktop.log", soc="jetson_nano", frames=2)
    assert summary["deepstream"]["networks"]["primary"]["origin"] == "assumed"
    assert notes.startswith("desktop.log is NOT USED") and "RTX 3080" in notes


def test_each_tracker_has_its_own_cost(imported):
    names = ("NvDCF_max_perf", "NvDCF_accuracy", "NvDeepSORT", "MaskTracker")
    summaries = [imported("trackers", f"app_{name}.txt", frames=20)[1] for name in names]
    times_ms = [each["graphs"]["main"]["nodes"]["track"]["mean_ms"] for each in summaries]
    assert times_ms[0] < 0.5 * min(times_ms[1:]) and len({round(each) for each in times_ms}) == 4


def test_the_tracker_gives_ids_to_boxes_that_have_none(imported):
    labels = imported("boxes_without_ids", "app.txt", "det.txt")[1]["deepstream"]["labels"]["secondary-gie0"]
    assert labels["objects"] == 1 and labels["labelled_boxes"] > 0.9


def test_a_models_name_finds_its_network(imported):
    spec, summary, _ = imported("small_yolo", "app.txt", soc="jetson_nano")
    assert spec.primary.network.published == "yolov5n"
    assert summary["graphs"]["main"]["fps"] == pytest.approx(19, rel=0.3)  # as a user reports


def test_a_project_folder_imports_with_its_readme_and_scripts(tmp_path):
    shutil.copytree(FAULTS / "project_folder", here := tmp_path / "app")
    (here / "camera.sh").write_text("gst-launch-1.0 videotestsrc ! fakesink\n")
    assert import_files([here], None, tmp_path / "w.yaml").result.summary()["runtime"] == "deepstream"


def test_the_parallel_application_has_several_primaries(imported, tmp_path):
    spec, _, _ = imported("parallel_app", "app.yml", frames=2)
    assert spec.tracker.enable and spec.primary.network_mode == 2
    more = "\nprimary-gie1:\n  enable: 1\n  gie-unique-id: 2\n  config-file: detector.txt\nbranch1:\n  src-ids: 1\n"
    (tmp_path / "app" / "two.yml").write_text((tmp_path / "app" / "app.yml").read_text() + more)
    networks = imported("parallel_app", "two.yml", soc="jetson_agx_orin")[1]["deepstream"]["networks"]
    assert {name: each["inferences"] for name, each in networks.items()} == {
        "branch0-primary": 120,
        "branch1-primary": 60,
    }


def test_tritons_batch_size_and_interval_are_read(imported):
    spec, summary, _ = imported("triton", "app.txt")
    network = summary["deepstream"]["networks"]["primary"]
    assert (spec.primary.plugin_type, network["batch_size"], network["inferences"]) == (1, 1, 15)


def test_a_source_list_takes_the_shared_attributes(imported):
    sources = imported(".", "source_list.txt", frames=2)[0].sources.values()
    assert [(each.codec, each.size, round(1e9 / each.period_ns)) for each in sources] == [
        ("raw", (1280, 720), 60)
    ] * 2


def test_a_slow_source_holds_the_others_until_the_timeout():
    workload = socsim.load(FAULTS / "mixed_rates.yaml")
    slow, cured = (
        socsim.simulate(workload.with_settings({"muxer.batched-push-timeout": each})).summary()
        for each in ("200ms", "40ms")
    )
    assert slow["deepstream"]["muxer_fill"] > 0.95 and slow["graphs"]["main"]["bottleneck"]["name"] == "door"
    assert [round(each["fps"]) for each in slow["deepstream"]["streams"]] == [5, 5, 5, 5]
    assert [round(each["fps"]) for each in cured["deepstream"]["streams"]] == [25, 25, 25, 5]
    assert cured["graphs"]["main"]["bottleneck"]["name"] == "door"


def test_a_very_slow_source_keeps_its_rate():
    graph = socsim.simulate(pipeline(sources={"camera": {"period": "1000s"}})).summary()["graphs"]["main"]
    assert graph["fps"] == pytest.approx(0.001) and "0.001 fps" in graph["bottleneck"]["sentence"]


def test_a_software_encoder_an_rtsp_latency_and_a_display_each_change_the_answer():
    hardware, software = (
        figures(pipeline(sources={"camera": {}}, sink={"type": "file", "enc-type": each})) for each in (0, 1)
    )
    assert software["cpu_load"] > hardware["cpu_load"] + 0.05
    (delayed,) = figures(pipeline(sources={"camera": {"latency": "500ms"}}))["streams"]
    assert delayed["latency_ms"]["mean"] == pytest.approx(500, abs=1) and not delayed["dropped_frames"]
    files = {"file": {"live": False}}
    assert figures(pipeline(sources=files, sink={"type": "display", "sync": False}))["streams"][0][
        "fps"
    ] == pytest.approx(60)


def test_a_track_file_in_an_unknown_layout_is_refused(tmp_path):
    (tmp_path / "corners.txt").write_text("".join(f"{n},1,0.41,0.52,0.10,0.20\n" for n in range(1, 9)))
    with pytest.raises(socsim.InputError, match="layout"):
        import_files([tmp_path / "corners.txt"], None, tmp_path / "w.yaml")


@pytest.mark.parametrize(
    ("file", "network", "is_certain"),
    [
        ("yolov8n.onnx", "yolov8n", True),
        ("models/yolov8x_640.pt.onnx_b1_gpu0_fp16.engine", "yolov8x", True),
        ("Primary_Detector/resnet18_trafficcamnet_pruned.etlt", "trafficcamnet", True),
        ("yolov8s-seg.onnx", "yolov8s", False),
    ],
)
def test_a_name_that_says_more_than_the_network_is_only_a_stand_in(file, network, is_certain):
    assert guess_network([file]) == (network, is_certain)
