"""The files that NVIDIA's elements name."""

import pytest

from tests.runtimes.gstreamer.deepstream.pipelines import figures, pipeline
from tests.runtimes.gstreamer.lines import planned

MUXER = "nvarguscamerasrc ! m.sink_0 nvstreammux name=m config-file-path={} ! fakesink"


@pytest.fixture
def home(tmp_path, monkeypatch):
    monkeypatch.setenv("HOME", str(tmp_path))
    return tmp_path


def test_a_missing_file_of_the_muxer_is_named_in_a_note():
    notes = planned(MUXER.format("nope.txt"), soc="jetson_agx_orin").notes
    assert any(
        note.startswith("ASSUMED: 'm' has the new muxer's defaults, as its file nope.txt") for note in notes
    )
    assert notes[0].startswith("ASSUMED")


def test_the_muxers_file_may_be_in_the_home_folder(home):
    (home / "mux.txt").write_text("[property]\nmax-same-source-frames=3\n")
    plan = planned(MUXER.format("~/mux.txt"), soc="jetson_agx_orin")
    assert plan.elements["m"].spec.max_same_source_frames == 3
    assert not any("mux.txt" in note for note in plan.notes)


def test_tracks_and_labels_may_be_in_the_home_folder(home):
    (home / "tracks.txt").write_text(
        "".join(f"{frame},7,10,10,100,100,1,-1,-1,-1\n" for frame in range(1, 61))
    )
    (home / "labels.txt").write_text("car\n")
    workload = pipeline(
        {},
        sources={"camera": {"tracks": "~/tracks.txt"}},
        primary={"network": {"time": "1ms"}, "labelfile-path": "~/labels.txt"},
    )
    assert figures(workload)["labels"]["c"]["objects"] == 1
