"""Following one frame through a pipeline, and the cause that each of its steps names."""

from functools import cache

import numpy as np
import pytest

import socsim
from socsim.engine.trace import NO_FRAME, NO_ROW
from socsim.simulation.result import run_of
from tests.runtimes.gstreamer.lines import CAMERA, LIVE, work, workload

SLOW = "videotestsrc is-live=true ! video/x-raw,format=NV12,width=64,height=48,framerate=10/1"
OVERLOADED = socsim.load("deepstream_cars").with_settings({"frames": 90, "reinfer": 0})
TO_MUXER = "video/x-raw(memory:NVMM),format=NV12,width=640,height=480,framerate={}/1 ! m.sink_{}"
RENUMBERING = {
    "videorate": workload(f"{LIVE} ! videorate ! video/x-raw,framerate=5/1 ! {work(3)} ! fakesink"),
    "compositor": workload(f"{LIVE} ! c. {SLOW} ! {work(3)} ! c. compositor name=c ! fakesink"),
    "funnel": workload(f"{LIVE} ! f. {SLOW} ! f. funnel name=f ! {work(3)} ! fakesink"),
    "unknown mixer": workload(
        f"{CAMERA} ! m. {SLOW} ! m. mymixer name=m ! {work(3)} ! fakesink",
    ),
    "application": workload(
        f"{LIVE} ! appsink name=a drop=true max-buffers=1 {SLOW} ! appsink name=b appsrc name=out ! fakesink",
        elements={"out": {"from": ["a", "b"], "time": "3ms"}},
    ),
    "muxer and demuxer": workload(
        f"nvarguscamerasrc ! {TO_MUXER.format(30, 0)} nvarguscamerasrc ! {TO_MUXER.format(10, 1)} "
        "nvstreammux name=m width=640 height=480 batched-push-timeout=20000 ! nvstreamdemux name=d "
        "d.src_0 ! queue ! fakesink async=false d.src_1 ! queue ! fakesink async=false",
        soc="jetson_agx_orin",
    ),
    "decoder that skips": workload(
        "udpsrc ! rtph264depay ! nvv4l2decoder drop-frame-interval=3 ! fakesink", soc="jetson_agx_orin"
    ),
    "overloaded muxer": OVERLOADED,
}
MUXED = "nvarguscamerasrc ! {} nvstreammux name={} width=640 height=480 ! fakesink async=false"
SEPARATE = {
    "two lines": workload(f"{LIVE} ! {work(2)} ! fakesink {SLOW} ! {work(3)} ! fakesink"),
    "a mixer and a line": workload(
        f"{LIVE} ! c. {LIVE} ! c. compositor name=c ! {work(2)} ! fakesink {SLOW} ! {work(3)} ! fakesink"
    ),
    "two muxers": workload(
        MUXED.format(TO_MUXER.format(30, 0), "m")
        + " "
        + MUXED.format(TO_MUXER.format(10, 0).replace("m.sink", "n.sink"), "n"),
        soc="jetson_agx_orin",
    ),
}


@cache
def result(name):
    return socsim.simulate((RENUMBERING | SEPARATE)[name])


def run(name):
    return run_of(result(name))


def longest_frame_ns(rows, frames):
    followed = (rows[frames == frame] for frame in np.unique(frames) if frame != NO_FRAME)
    return max(each["end_ns"].max() - each["start_ns"].min() for each in followed)


@pytest.mark.parametrize("name", RENUMBERING)
def test_the_steps_of_a_frame_span_no_more_than_the_worst_latency(name):
    rows, trace = run(name).rows, run(name).trace
    pictures = np.concatenate([each.pictures() for each in trace.streams])
    worst_ns = (pictures["end_ns"] - pictures["born_ns"]).max()
    # A source works on a frame before the frame is born, and the drivers work on it after it is delivered.
    limit_ns = worst_ns + 5_000_000
    assert longest_frame_ns(rows, trace.frames(rows)) <= limit_ns < longest_frame_ns(rows, rows["frame"])


@pytest.mark.parametrize("name", RENUMBERING)
def test_a_connected_pipeline_counts_its_frames_once(name):
    assert len(set(run(name).trace.counters(run(name).rows))) == 1


@pytest.mark.parametrize("name", SEPARATE)
def test_parts_that_never_meet_count_their_frames_apart(name):
    rows, trace = run(name).rows, run(name).trace
    frames, counters = trace.frames(rows), np.array(trace.counters(rows))
    parts = [counters == each for each in set(counters)]
    assert len(parts) == 2
    assert max(longest_frame_ns(rows[own], frames[own]) for own in parts) < 250e6
    assert longest_frame_ns(rows, frames) > 1e9


def test_a_batch_has_the_decodes_of_its_own_frames():
    own, labels = run("overloaded muxer"), result("overloaded muxer").table("labels")
    rows = own.rows[own.trace.frames(own.rows) == 40]
    decoded = np.array([row["frame"] for row in rows if own.plan.tasks[row["task"]].name == "decode"])
    batched = labels[labels["buffer"] == 40].groupby("stream")["frame"].first()
    assert sorted(decoded) == sorted(batched) and len(decoded) == 4 and decoded.min() > 40


@pytest.mark.parametrize("name", RENUMBERING)
def test_a_step_starts_when_its_cause_ends(name):
    rows = run(name).rows
    caused = rows[rows["cause"] != NO_ROW]
    assert len(caused) and (rows["end_ns"][caused["cause"]] == caused["start_ns"]).all()


def test_a_step_names_another_network_only_where_they_share_the_target():
    overloaded = run("overloaded muxer")
    rows, tasks, trace = overloaded.rows, overloaded.plan.tasks, overloaded.trace
    frames, shared_targets, without_cause = trace.frames(rows), set(), set()
    for index, row in enumerate(rows):
        task, kind = tasks[row["task"]], trace.reasons[row["reason"]].kind
        if row["cause"] == NO_ROW:
            if kind == "target":
                without_cause.add(trace.awaited[row["reason"]])
            continue
        cause = tasks[rows["task"][row["cause"]]]
        if kind == "input":
            assert frames[row["cause"]] == frames[index]
        networks = {each.name.split(".")[0] for each in (task, cause)} & {"type", "colour", "make"}
        if len(networks) == 2:
            assert kind == "target" and cause.target == task.target
            shared_targets.add(task.target)
    assert shared_targets and shared_targets <= {"VIC", "COPY"}
    assert "the network of 'make' to read its previous input" in without_cause


def test_a_decode_waits_for_its_camera_the_decoder_or_a_surface():
    overloaded = run("overloaded muxer")
    rows, names = overloaded.rows, [task.name for task in overloaded.plan.tasks]
    waits = {
        (
            overloaded.trace.reasons[row["reason"]].kind,
            names[rows["task"][row["cause"]]] if row["cause"] >= 0 else "",
        )
        for row in rows[(rows["task"] == names.index("decode")) & (rows["start_ns"] > 0)]
    }
    # The muxer gives a surface back once the drivers have freed a batch for it to copy the frame into.
    assert waits == {("source", ""), ("target", "decode"), ("buffers", "drivers")}
