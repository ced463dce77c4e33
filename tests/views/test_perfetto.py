"""Traces are read back, and held to the timeline."""

from collections import defaultdict

import numpy as np
import pytest
from perfetto.protos.perfetto.trace.perfetto_trace_pb2 import Trace, TrackEvent

import socsim
from socsim.simulation.result import run_of
from socsim.views import perfetto
from tests.views.scenes import AWKWARD, awkward_names, dropping_camera, three_stages


def events_by_track(result, folder):
    content = perfetto.write_perfetto(run_of(result), folder / "trace.pftrace").read_bytes()
    trace, names, events = Trace.FromString(content), {}, defaultdict(list)
    for packet in trace.packet:
        if packet.HasField("track_descriptor"):
            names[packet.track_descriptor.uuid] = packet.track_descriptor.name
        else:
            events[names[packet.track_event.track_uuid]].append((packet.timestamp, packet.track_event))
    return events


def arguments(event):
    return {each.name: getattr(each, each.WhichOneof("value")) for each in event.debug_annotations}


def begins(events):
    return [event for own in events.values() for _, event in own if event.type == TrackEvent.TYPE_SLICE_BEGIN]


@pytest.mark.parametrize("workload", ["dof", "ive_motion", three_stages()])
def test_every_execution_is_a_slice_on_its_target(workload, tmp_path):
    result = socsim.simulate(workload, frames=20)
    events = events_by_track(result, tmp_path)
    for target, rows in result.timeline.groupby("target"):
        own = events[target]
        assert [event.type for _, event in own] == [1, 2] * (len(own) // 2)
        slices = {
            (begin.name, arguments(begin)["frame"]): (start_ns / 1e6, end_ns / 1e6, arguments(begin))
            for (start_ns, begin), (end_ns, _) in zip(own[::2], own[1::2], strict=True)
        }
        for row in rows.itertuples():
            start_ms, end_ms, given = slices[row.node, row.frame]
            assert (start_ms, end_ms) == (row.start_ms, row.end_ms)
            assert given == {key: getattr(row, key) for key in given}


def test_arrows_follow_the_frame_and_the_buffer_that_it_waited_for(tmp_path):
    slices = begins(events_by_track(socsim.simulate(three_stages()), tmp_path))
    starts, ends = (
        {flow: (event.name, arguments(event)["frame"]) for event in slices for flow in getattr(event, field)}
        for field in ("flow_ids", "terminating_flow_ids")
    )
    assert starts.keys() == ends.keys()
    into_frame_5 = {(starts[flow], end) for flow, end in ends.items() if end[1] == 5}
    assert into_frame_5 == {(("n1", 4), ("n0", 5)), (("n0", 5), ("n1", 5)), (("n1", 5), ("n2", 5))}


def test_the_ddr_counter_adds_up_to_the_bytes_that_were_read(tmp_path):
    events = events_by_track(socsim.simulate(three_stages()), tmp_path)
    time_ns, mb_s = np.array([(at_ns, event.counter_value) for at_ns, event in events["DDR read"]]).T
    end_ns = events["DSP_C7_1"][-1][0]
    assert np.diff(time_ns, append=end_ns) @ mb_s / 1e9 == pytest.approx(20 * 3)


def test_a_buffer_is_in_use_from_its_writer_to_its_reader(tmp_path):
    events = events_by_track(socsim.simulate(three_stages()), tmp_path)
    samples = [(at_ns / 1e6, event.counter_value) for at_ns, event in events["d2 in use, of 3"]]
    assert samples[:4] == [(0, 0), (2, 1), (8, 0), (9, 1)]


def test_dropped_frames_are_marked_at_the_camera_s_ticks(tmp_path):
    result = socsim.simulate(dropping_camera())
    ticks_ns = [at_ns for at_ns, _ in events_by_track(result, tmp_path)["grab drops"]]
    assert len(set(ticks_ns)) == result.summary()["graphs"]["main"]["dropped_frames"] > 0
    assert {at_ns % 10_000_000 for at_ns in ticks_ns} == {0}


def test_names_come_back_as_they_were(tmp_path):
    slices = begins(events_by_track(socsim.simulate(awkward_names()), tmp_path))
    assert {event.name for event in slices} == {*AWKWARD, "host work"}


def test_a_long_run_says_where_it_was_cut(tmp_path, monkeypatch):
    monkeypatch.setattr(perfetto, "MAX_TRACE_EXECUTIONS", 30)
    events = events_by_track(socsim.simulate(three_stages()), tmp_path)
    assert len(begins(events)) == 30
    assert "Only the first 30 of 60 executions are here, up to 71 ms." in events


def test_no_arrow_leads_to_work_that_a_camera_s_clock_set_off(tmp_path):
    slices = begins(events_by_track(socsim.simulate("deepstream_cars", frames=12), tmp_path))
    assert {bool(event.terminating_flow_ids) for event in slices if event.name == "decode"} == {False}
    assert {bool(event.terminating_flow_ids) for event in slices if event.name == "primary.infer"} == {True}


def test_no_arrow_joins_two_channels(tmp_path):
    nodes = {
        "mask": {"kernel": "ive.thresh", "in": "frame", "out": "mask"},
        "thin": {"kernel": "ive.erode", "in": "mask", "out": "thin"},
        "count": {"time": "5ms", "in": "thin"},
    }
    data = {"frame": {"image": "640x480"}}
    workload = {"runtime": "ive", "soc": "hi3516a", "channels": 3, "data": data, "nodes": nodes}
    slices = begins(events_by_track(socsim.simulate(workload, frames=4), tmp_path))
    into_count = {flow for event in slices if event.name == "count" for flow in event.terminating_flow_ids}
    readers = [len(into_count & {*event.flow_ids}) for event in slices if event.name == "thin"]
    assert len(readers) == 12
    assert max(readers) <= 1
