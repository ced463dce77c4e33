"""Rules and devices that are in no recorded case. Each expectation is worked out by hand."""

import pytest

import socsim
from tests.graphs import chain


def figures(workload):
    return socsim.simulate(workload).summary()["graphs"]["main"]


def starts_ms(workload, node, count=4):
    timeline = socsim.simulate(workload).timeline
    return timeline[timeline.node == node].start_ms.tolist()[:count]


def camera(work, buffers=3, **more):
    return {
        "soc": "ideal",
        "depth": 4,
        "data": {"raw": {"image": "640x480", "buffers": buffers}, "out": {"bytes": 8}},
        "nodes": {
            "grab": {"kernel": "capture", "period": "10ms", "out": ["raw"]},
            "work": {"time": work, "target": "DSP1", "in": ["raw"], "out": ["out"]},
        },
        "host": {"queues": ["raw"]},
    } | more


def displayed(time, buffers=3):
    workload = chain(time, buffers=buffers)
    workload["nodes"]["show"] = {"kernel": "display", "in": ["d1"], "params": {"refresh_hz": 50}}
    return workload


def test_a_camera_drops_nothing_when_the_graph_keeps_up():
    found = figures(camera("7ms"))
    assert (found["fps"], found["dropped_frames"], found["bottleneck"]["kind"]) == (100, 0, "source")


def test_a_camera_drops_the_frames_that_it_has_no_buffer_for():
    found = figures(camera("25ms"))
    assert found["fps"] == 40
    assert (
        found["dropped_frames"]
        == socsim.simulate(camera("25ms")).timeline.query("node == 'grab'").end_ms.max() / 10 - 300
        > 400
    )


def test_spare_buffers_in_the_driver_take_frames_while_the_node_is_not_running():
    bursty = ["1ms", "1ms", "1ms", "25ms"]
    plain = figures(camera(bursty, depth=1))
    piped_up = figures(camera(bursty, depth=1, soc_settings={"tiovx.camera_buffers": 2}))
    assert (plain["period_ms"], piped_up["period_ms"], piped_up["dropped_frames"]) == (15, 10, 0)


def test_a_camera_writes_to_ddr_at_its_own_rate():
    assert socsim.simulate(camera("25ms")).summary()["ddr"]["write_mb_s"] == pytest.approx(
        640 * 480 * 100 / 1e6, rel=1e-3
    )


def test_a_display_ends_at_vertical_sync_and_sets_the_rate():
    result = socsim.simulate(displayed("7ms"))
    assert result.timeline.query("node == 'show'").end_ms.tolist()[:3] == [20, 40, 60]
    assert result.summary()["graphs"]["main"]["bottleneck"]["name"] == "DISPLAY1"


def test_a_display_holds_its_buffer_until_the_next_frame_replaces_it():
    # Frame 0's buffer comes back when frame 1 is shown, at 40 ms.
    assert starts_ms(displayed("7ms", buffers=2), "n0") == [0, 7, 40, 60]


def test_a_deadlock_names_who_waits_for_what():
    workload = displayed("7ms", buffers=2)
    workload["data"]["d0"]["buffers"] = 1
    workload["host"]["loop"] = "lockstep"
    with pytest.raises(socsim.DeadlockError, match="host waits to dequeue 'd1', which the display holds"):
        socsim.simulate(workload)


def test_a_job_posted_to_a_full_queue_is_lost():
    with pytest.raises(socsim.DeadlockError, match="'n0' of frame 2 was lost, as the queue of DSP1 was full"):
        socsim.simulate(chain("5ms", "5ms", soc_settings={"tiovx.limits.target_queue": 2}))


def test_heads_are_posted_in_reverse_order_of_creation():
    nodes = {name: {"time": "1ms", "target": "DSP1"} for name in "abc"}
    assert socsim.simulate({"soc": "ideal", "nodes": nodes}, frames=1).timeline.node.tolist() == [
        "c",
        "b",
        "a",
    ]


def test_notices_wait_behind_a_node_on_the_hosts_target():
    hog = {"nodes": {"hog": {"time": "50ms", "target": "MPU_0"}}}
    quick = {"nodes": {"quick": {"time": "1ms", "target": "DSP1"}}}
    assert starts_ms({"soc": "ideal", "graphs": {"hog": hog, "quick": quick}}, "quick", 3) == [0, 50, 100]


def test_messages_between_cores_take_time():
    workload = chain(
        "5ms", "5ms", loop="process", soc_settings={"engines.core.message": "100us", "tiovx.notice": "30us"}
    )
    assert starts_ms(workload, "n0", 2) + starts_ms(workload, "n1", 1) == pytest.approx([0.1, 10.43, 5.2])


def test_a_delay_that_is_a_graph_parameter_returns_a_buffer_after_its_oldest_slot():
    workload = chain("5ms", "9ms", buffers=1, depth=2)
    workload["data"]["d0"]["delay"] = 2
    workload["data"]["d1"]["buffers"] = 2
    workload["nodes"]["n1"]["in"].append("d0@-1")
    assert starts_ms(workload, "n0", 3) == [0, 14, 28]


def test_min_period_slows_the_host():
    workload = chain("5ms", "5ms", loop="lockstep")
    workload["host"]["min_period"] = "40ms"
    found = figures(workload)
    assert (found["period_ms"], found["bottleneck"]["kind"]) == (40, "host")


def test_the_hosts_fills_are_ddr_writes():
    workload = chain("10ms", size=10**6, loop="lockstep")
    workload["host"] |= {"fills": ["d0"], "work": "1ms"}
    assert socsim.simulate(workload).summary()["ddr"]["write_mb_s"] == pytest.approx(200)


def test_a_graph_without_a_host_streams():
    workload = chain("5ms", "7ms", host={})
    assert figures(workload)["period_ms"] == 7


def test_graphs_on_one_target_slow_each_other():
    graphs = {
        name: {"nodes": {name: {"time": time, "target": "DSP1"}}}
        for name, time in (("a", "4ms"), ("b", "6ms"))
    }
    summary = socsim.simulate({"soc": "ideal", "graphs": graphs}).summary()
    assert [each["period_ms"] for each in summary["graphs"].values()] == [10, 10]


def with_scarce_input():
    """The parameter `key` has one buffer, which `n1` keeps until its end."""
    workload = chain("5ms", "9ms")
    workload["data"]["key"] = {"bytes": 8}
    workload["host"]["queues"].append("key")
    for node in workload["nodes"].values():
        node["in"].append("key")
    return workload


def test_a_job_that_lacks_an_input_has_not_taken_its_outputs():
    assert figures(with_scarce_input())["buffers"]["d1"]["peak_in_use"] == 1


def test_a_job_behind_a_blocked_one_waits_for_a_buffer_too():
    third = socsim.simulate(with_scarce_input()).timeline.query("node == 'n0' and frame == 2").iloc[0]
    # It is behind frame 1 until that starts at 14 ms, for the target until 19, and for `key` until 28.
    assert (third.start_ms, third.wait_buffer_ms, third.wait_target_ms) == (28, 18, 10)


def test_jobs_that_wait_on_one_pool_are_posted_again_in_order():
    nodes = {name: {"time": "1ms", "target": "DSP1", "in": ["key"]} for name in "ab"}
    nodes["c"] = {"time": "1ms", "target": "DSP2", "in": ["tick"]}
    data = {"tick": {"bytes": 8, "buffers": 2}, "key": {"bytes": 8}}
    host = {"queues": ["tick", "key"], "loop": "eager"}
    timeline = socsim.simulate(
        {"soc": "ideal", "depth": 2, "data": data, "nodes": nodes, "host": host}
    ).timeline
    assert timeline.query("target == 'DSP1'").node.tolist()[:4] == ["b", "a", "b", "a"]


def test_a_freed_buffer_wakes_its_writer_by_a_message_at_the_slower_cores_speed():
    slow = {"engines.DSP1.message": "100us", "engines.DSP2.message": "300us"}
    workload = chain("5ms", "9ms", soc_settings=slow)
    workload["data"]["d1"]["buffers"] = 1
    assert figures(workload)["period_ms"] == pytest.approx(5 + 0.3 + 9 + 0.3)


def test_the_bottleneck_is_followed_through_a_message():
    starved = {key: chain("5ms", "9ms")[key] for key in ("depth", "data", "nodes", "host")}
    starved["data"]["d1"]["buffers"] = 1
    ticking = {
        "depth": 15,
        "nodes": {"tick": {"time": "1.7ms", "target": "MPU_1"}},
    }  # ends during each message
    workload = {"soc": "ideal", "soc_settings": {"engines.DSP2.message": "2ms"}, "frames": 600}
    found = figures(workload | {"graphs": {"main": starved, "other": ticking}})["bottleneck"]
    assert found["name"] == "d1" and "'n0', 'n1'" in found["sentence"]


def test_an_eager_host_spends_its_work_once_a_frame():
    workload = chain("5ms", "5ms")
    workload["host"]["work"] = "8ms"
    assert figures(workload)["period_ms"] == 8
