import json
import shutil
from pathlib import Path

import numpy as np
import pytest

import socsim
from socsim.simulation.verify import verify
from tests.runtimes.gstreamer.lines import FILE, LIVE, work, workload
from tests.runtimes.gstreamer.recordings import FOLDER

SCRIPT = """#!/bin/bash
# Don't run gst-launch-1.0 as root
cat <<EOF
it's used like this: gst-launch-1.0 source ! sink
EOF
W=${W:-1280}; H=720
echo starting gst-launch-1.0 now
GST_DEBUG=GST_TRACER:7 gst-launch-1.0 -e v4l2src device=$1 ! "video/x-raw, width=$W, height=$H, framerate=30/1" ! \\
   queue leaky=2 ! fakesink > /dev/null 2>&1 &
gst-launch-1.0 videotestsrc ! fakesink
"""


@pytest.mark.parametrize("encode", [str.encode, lambda text: text.replace("\n", "\r\n").encode("utf-8-sig")])
def test_a_script_gives_its_first_line_with_its_variables(socsim_command, encode):
    Path("run.sh").write_bytes(encode(SCRIPT))
    ran = socsim_command("import", "run.sh", "--out", "w.yaml")
    assert "Line 10 has another" in ran.out + ran.err and "'$1'" in ran.out + ran.err
    elements = verify("w.yaml").elements
    assert list(elements) == ["v4l2src0", "capsfilter0", "queue0", "fakesink0"]
    assert elements["queue0"].inputs[0].caps["width"] == 1280


def test_an_imported_lines_relative_paths_start_beside_its_script(socsim_command):
    Path("board").mkdir()
    Path("board/clip.h264").touch()
    Path("board/run.sh").write_text("gst-launch-1.0 filesrc location=clip.h264 ! fakesink")
    socsim_command("import", "board/run.sh", "--out", "out/w.yaml")
    assert socsim.load("out/w.yaml").spec.folder == "../board"


def test_an_error_points_into_the_script(socsim_command):
    Path("run.sh").write_text(SCRIPT.replace("leaky=2", "leaky=7"))
    ran = socsim_command("import", "run.sh", "--out", "w.yaml")
    assert "run.sh, line 9, column 10" in ran.err and not Path("w.yaml").exists()


def test_an_error_names_the_variables_that_the_script_does_not_set(socsim_command):
    Path("run.sh").write_text("gst-launch-1.0 videotestsrc num-buffers=$N ! fakesink")
    assert "The script gives no value for '$N'" in socsim_command("import", "run.sh", "--out", "w.yaml").err


def test_a_line_can_be_the_argument(socsim_command):
    socsim_command(
        "import", "rtspsrc location=rtsp://camera/1 ! fakesink", "--out", "w.yaml", "--soc", "j721e"
    )
    assert verify("w.yaml").elements["rtspsrc0"]["latency"] == 2000
    assert "rtsp://camera/1" in socsim_command("export", "w.yaml", "--format", "launch").out


def test_a_line_needs_no_spaces(socsim_command):
    assert socsim_command("import", "videotestsrc!fakesink", "--out", "w.yaml").status == 0
    assert socsim.load("w.yaml").spec.pipeline.strip() == "videotestsrc ! fakesink"


def test_a_dumped_graph_gives_the_pipeline_that_ran(socsim_command):
    socsim_command(
        "import", FOLDER / "ready.dot", FOLDER / "playing.dot", "--out", "w.yaml", "--soc", "ideal"
    )
    elements = verify("w.yaml").elements
    assert [pad.peer.element for pad in elements["t"].outputs] == ["queue0", "queue1"]
    assert (elements["queue0"]["leaky"], elements["work"]["sleep-time"]) == ("downstream", 30_000)
    assert (elements["a_b"]["sync"], elements["fpsdisplaysink0"].has_screen) == (False, False)
    assert str(elements["a_b"].inputs[0].caps) == "video/x-raw,format=RGB,width=69,height=64,framerate=10/1"


def test_a_sink_whose_dump_leaves_sync_out_has_it_on(socsim_command):
    Path("g.dot").write_text((FOLDER / "playing.dot").read_text().replace("\\nsync=FALSE", ""))
    socsim_command("import", "g.dot", "--out", "w.yaml")
    assert verify("w.yaml").elements["a_b"]["sync"]


def test_a_graph_that_is_cut_short_is_refused(socsim_command):
    Path("g.dot").write_text((FOLDER / "playing.dot").read_text()[:5000])
    assert "cut short" in socsim_command("import", "g.dot", "--out", "w.yaml").err


def test_a_tracer_log_gives_times_and_is_compared_with_the_run(socsim_command):
    shutil.copy(FOLDER / "playing.dot", ".")
    ran = socsim_command(
        "import", "playing.dot", FOLDER / "tracer.log", "--out", "w.yaml", "--soc", "ideal", "--json"
    )
    figures = json.loads(ran.out)["graphs"]["fpsdisplaysink0"]
    for pair in (figures["period_ms"], figures["latency_ms"], figures["nodes"]["work"]["mean_ms"]):
        assert pair["simulated"] == pytest.approx(pair["measured"], rel=0.02)
    assert list(socsim.load("w.yaml").spec.elements) == [
        "work",
        "videoconvert0",
    ]  # a queue's time is only waiting


def test_two_runs_in_a_tracer_log_give_the_period_of_one(socsim_command):
    Path("twice.log").write_text((FOLDER / "tracer.log").read_text() * 2)
    once, twice = (
        json.loads(socsim_command("import", FOLDER / "playing.dot", log, "--out", "w.yaml", "--json").out)
        for log in (FOLDER / "tracer.log", "twice.log")
    )
    once_ms, twice_ms = (each["graphs"]["fpsdisplaysink0"]["period_ms"]["measured"] for each in (once, twice))
    assert twice_ms == pytest.approx(once_ms, rel=0.05)


def test_a_tracer_log_alone_asks_for_the_pipeline(socsim_command):
    assert "launch line" in socsim_command("import", FOLDER / "tracer.log", "--out", "w.yaml").err


def test_tune_adds_the_missing_queue_and_writes_it_into_the_line(socsim_command):
    socsim.load(workload(f"{FILE} ! {work(30)} ! {work(30, 'late')} ! fakesink")).save("w.yaml")
    assert socsim_command("tune", "w.yaml", "--fps", 30, "--out", "out").status == 0
    line = Path("out/launch.sh").read_text()
    assert "queue name=before_late" in line
    assert socsim.simulate(workload(line)).summary()["graphs"]["main"]["fps"] == pytest.approx(
        1000 / 30, rel=0.01
    )


def test_tune_shortens_a_queue_for_a_latency():
    tuned = socsim.tune(
        workload(f"{FILE} ! {work(10)} ! queue ! {work(30)} ! fakesink"), fps=30, latency_ms=150
    )
    assert tuned.settings == {"elements.queue0.max-size-buffers": 1}


def test_tune_lets_a_queue_leak_when_nothing_else_meets_a_latency():
    tuned = socsim.tune(workload(f"{LIVE} ! queue ! {work(60)} ! fakesink"), fps=15, latency_ms=100)
    assert tuned.settings == {"elements.queue0.leaky": "downstream", "elements.queue0.max-size-buffers": 1}


def test_a_workload_that_is_saved_elsewhere_still_finds_its_files(socsim_command):
    np.save("in.npy", np.zeros((48, 64, 3), np.uint8))
    socsim.load(workload(f"{FILE} ! fakesink", elements={"videotestsrc0": {"pictures": "in.npy"}})).save(
        "w.yaml"
    )
    socsim.load("w.yaml").save("deeper/still/w.yaml")
    assert not socsim.simulate("deeper/still/w.yaml", pixels=1).pixels("fakesink0")[0].any()


def test_tune_lowers_a_pool_that_the_line_has_raised():
    line = (
        f"{LIVE} ! tiovxmultiscaler name=scale src_0::pool-size=6 ! video/x-raw,width=32,height=24 ! fakesink"
    )
    assert socsim.tune(workload(line, "am62a"), fps=25).settings == {"elements.scale.src_0::pool-size": 2}


def test_the_advice_suggests_a_queue():
    advice = socsim.explain(socsim.simulate(workload(f"{LIVE} ! {work(30)} ! {work(30, 'late')} ! fakesink")))
    assert "a queue before 'late'" in str(advice)
