"""Small stories of single elements, with figures that follow from their rules."""

import numpy as np
import pytest

import socsim
from socsim.errors import DeadlockError
from socsim.runtimes.gstreamer.elements.table import FACTORIES
from socsim.runtimes.gstreamer.views.reference import reference
from tests.runtimes.gstreamer.lines import CAMERA, FILE, LIVE, SMALL, planned, simulated, sink, work, workload
from tests.runtimes.gstreamer.recordings import FOLDER

approx = pytest.approx
RTP = "application/x-rtp,width=64,height=48,framerate=25/1"


def test_a_camera_that_is_blocked_loses_frames_and_a_test_source_does_not():
    camera, test = (sink(f"{source} ! {work(80)} ! fakesink") for source in (CAMERA, LIVE))
    assert camera["fps"] == approx(12.5, rel=0.02) and test["fps"] == approx(12.5)
    assert camera["delivered"] + camera["dropped_frames"] == 100 and camera["dropped_frames"] > 40
    assert (test["delivered"], test["dropped_frames"]) == (100, 0)


def test_a_cameras_pool_and_not_the_queue_bounds_the_frames_in_flight():
    def latency_ms(buffers):
        line = f"{CAMERA} ! queue ! {work(80)} ! fakesink"
        return sink(line, elements={"v4l2src0": {"buffers": buffers}})["latency_ms"]["mean"]

    assert latency_ms(6) - latency_ms(3) == approx(3 * 80, abs=1)


def test_a_cameras_latency_counts_from_the_start_of_its_frame():
    assert sink(f"{CAMERA} ! {work(7)} ! fakesink")["latency_ms"]["max"] == approx(47, abs=0.01)


def test_the_graph_has_the_slowest_sinks_figures():
    summary = simulated(
        f"{LIVE} ! tee name=t ! queue ! fakesink t. ! queue leaky=2 ! {work(100)} ! fakesink name=b"
    )
    slow, main = summary["gstreamer"]["sinks"]["b"], summary["graphs"]["main"]
    assert all(main[key] == slow[key] for key in ("fps", "latency_ms", "dropped_frames"))
    assert summary["gstreamer"]["sinks"]["fakesink0"]["dropped_frames"] == 0 < slow["dropped_frames"]


def test_the_bottleneck_is_the_thread_with_the_most_work():
    found = simulated(f"{FILE} ! {work(30)} ! queue ! {work(20)} ! {work(25)} ! fakesink")["graphs"]["main"]
    assert (found["bottleneck"]["name"], found["fps"]) == ("queue0:src", approx(1000 / 45))


def test_one_sink_with_sync_paces_the_other_branches_too():
    found = simulated(f"{FILE} ! tee name=t ! queue ! fakesink sync=true t. ! queue ! fakesink")["graphs"][
        "main"
    ]
    assert (found["bottleneck"]["kind"], found["fps"]) == ("source", approx(25))


def test_a_display_that_drops_late_frames_says_so():
    line = f"{FILE} ! {work(60)} ! kmssink"
    assert any("With sync=false it would show them" in note for note in simulated(line)["notes"])
    assert sink(f"{line} sync=false", "kmssink0")["dropped_frames"] == 0


def test_threads_share_the_chips_cores():
    branches = " ".join(f"t. ! queue ! identity name=w{n} ! fakesink" for n in range(4))
    times = {f"w{n}": {"time": "20ms"} for n in range(4)}
    rates = [
        sink(f"{FILE} ! tee name=t {branches}", soc=soc, elements=times, frames=600)["fps"]
        for soc in ("j721e", "j784s4")
    ]
    assert rates == [approx(25, rel=0.05), approx(50, rel=0.02)]


def test_a_converter_works_only_where_the_caps_change():
    nodes = simulated(f"{FILE} ! videoconvert ! videoscale ! video/x-raw,width=32 ! fakesink")["graphs"][
        "main"
    ]["nodes"]
    assert "videoscale0" in nodes and "videoconvert0" not in nodes


def test_a_display_shows_one_picture_at_each_vertical_sync():
    assert sink(f"{FILE} ! kmssink sync=false", "kmssink0", elements={"kmssink0": {"refresh-hz": 50}})[
        "fps"
    ] == approx(50, rel=0.001)


def test_a_jitter_buffer_delays_only_a_sink_with_sync():
    line = f"udpsrc caps={RTP} ! rtpjitterbuffer latency=300 ! rtph264depay ! fakesink sync="
    assert [sink(line + each)["latency_ms"]["mean"] for each in ("true", "false")] == [
        approx(320, abs=0.1),
        approx(0, abs=0.1),
    ]


def test_a_jitter_buffer_hides_the_networks_jitter():
    def latency_ms(sync):
        line = f"rtspsrc latency=100 ! {RTP} ! rtph264depay ! fakesink sync={sync}"
        return sink(line, elements={"rtspsrc0": {"jitter": "30ms"}})["latency_ms"]

    steady, shaky = latency_ms("true"), latency_ms("false")
    assert steady["max"] == approx(steady["mean"]) and shaky["max"] > 1.5 * shaky["mean"]


def test_a_file_with_sound_goes_through_a_demuxer_and_a_muxer():
    line = (
        "filesrc location=clip_640x360.mp4 ! qtdemux name=d d.video_0 ! queue ! h264parse ! m.video_0 "
        "d.audio_0 ! queue ! m.audio_0 mp4mux name=m ! filesink sync=true"
    )
    summary = simulated(line)
    assert summary["gstreamer"]["sinks"]["filesink0"]["delivered"] == 100
    assert summary["notes"][0].startswith("ASSUMED") and "640x360 at 30 fps" in summary["notes"][0]


def test_an_applications_thread_joins_two_appsinks_to_an_appsrc():
    line = (
        f"{LIVE} ! tee name=t ! queue ! appsink name=view_1 max-buffers=2 drop=true sync=false "
        "t. ! queue ! appsink name=tensor_1 max-buffers=2 drop=true sync=false appsrc name=drawn_1 ! fakesink"
    )
    summary = simulated(line, elements={"drawn_1": {"time": "50ms"}})
    assert list(summary["gstreamer"]["sinks"]) == ["fakesink0"]
    assert summary["graphs"]["main"]["fps"] == approx(20, rel=0.01)
    assert summary["graphs"]["main"]["bottleneck"]["name"] == "drawn_1:app"


def test_an_unknown_element_gets_a_note_until_it_has_a_time():
    line = f"{FILE} ! qeueu depth=3 ! fakesink"
    note = simulated(line)["notes"][0]
    assert note.startswith("UNKNOWN ELEMENT") and "elements.qeueu0.time" in note and "'queue'?" in note
    timed = simulated(line, elements={"qeueu0": {"time": "8ms"}})
    assert timed["graphs"]["main"]["fps"] == approx(125) and not any(
        "UNKNOWN" in each for each in timed["notes"]
    )


def test_a_property_that_affects_timing_and_is_not_modelled_gets_a_note():
    assert simulated(f"{FILE} ! fakesink max-bitrate=1000")["notes"][0].startswith(
        "NOT MODELLED: max-bitrate"
    )
    assert not simulated(f"{FILE} ! fakesink silent=false")["notes"]


def test_a_deadlock_says_who_waits_and_what_to_do():
    with pytest.raises(DeadlockError, match=r"waits in 'a'.* none reaches 'b'.* with a queue"):
        simulated(f"{FILE} ! tee name=t ! fakesink name=a t. ! fakesink name=b")
    with pytest.raises(DeadlockError, match="all 2 buffers of 'v4l2src0' are held"):
        simulated(
            f"{CAMERA} ! queue min-threshold-buffers=3 ! fakesink", elements={"v4l2src0": {"buffers": 2}}
        )


def test_a_long_run_of_elements_needs_no_deep_stack():
    assert sink(f"{FILE} ! {' ! '.join([work(1)] * 1200)} ! fakesink", frames=3)["delivered"] == 3


def test_pixels_are_cropped_rotated_and_mixed(tmp_path):
    picture = np.random.default_rng(0).integers(0, 256, (48, 64, 3), np.uint8)
    np.save(tmp_path / "in.npy", picture)
    line = (
        f"videotestsrc name=in ! {SMALL.replace('NV12', 'RGB')} ! tee name=t ! queue ! m. "
        "t. ! queue ! videocrop left=16 ! videoflip method=clockwise ! m. compositor name=m sink_1::xpos=64 ! fakesink"
    )
    result = socsim.simulate(
        workload(line, elements={"in": {"pictures": str(tmp_path / "in.npy")}}), pixels=2
    )
    assert np.array_equal(result.pixels("fakesink0", 1), np.hstack([picture, np.rot90(picture[:, 16:], -1)]))


def test_bayer_samples_come_out_in_the_colours_that_went_in(tmp_path):
    np.save(tmp_path / "in.npy", np.full((48, 64, 3), (200, 30, 90), np.uint8))
    line = "v4l2src ! video/x-bayer,format=grbg,width=64,height=48,framerate=25/1 ! bayer2rgb ! fakesink"
    result = socsim.simulate(
        workload(line, elements={"v4l2src0": {"pictures": str(tmp_path / "in.npy")}}), pixels=1
    )
    assert result.pixels("fakesink0", 0)[24, 32, :3] == approx([200, 30, 90], abs=8)


def test_a_setting_replaces_the_lines_value():
    loaded = socsim.load(workload(f"{FILE} ! queue max-size-buffers=9 ! fakesink"))
    changed = loaded.with_settings({"elements.queue0.max-size-buffers": 2, "elements.queue0.leaky": False})
    assert (
        planned(changed.spec.pipeline, elements=changed.spec.elements).elements["queue0"]["max-size-buffers"]
        == 2
    )


def test_every_declaration_is_documented_and_the_reference_is_current():
    assert all(
        each.summary() and all(p.doc for p in each.all_properties().values()) for each in FACTORIES.values()
    )
    assert (FOLDER.parents[2] / "docs" / "elements.md").read_text() == reference() + "\n", (
        "Run 'make generated'"
    )


@pytest.mark.parametrize("name", ["cam", "cam.0", "a.b.c"])
def test_a_setting_finds_an_element_whose_name_has_dots(name):
    line = f"videotestsrc ! identity name={name} ! fakesink"
    loaded = socsim.load({"runtime": "gstreamer", "soc": "ideal", "pipeline": line, "frames": 20})
    summary = socsim.simulate(loaded.with_settings({f"elements.{name}.time": "50ms"})).summary()
    assert summary["graphs"]["main"]["nodes"][name]["mean_ms"] == 50
