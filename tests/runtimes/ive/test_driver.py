from itertools import pairwise

import pandas as pd
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

import socsim
from tests.runtimes.ive.programs import ROUND, operator, program, task, tasks_of

THREE = {"a": task(), "b": task(), "c": task()}
CAMERA = {"grab": {"kernel": "capture", "period": "25fps", "out": "src"}}


def times_us(workload, *keys):
    return [tuple(getattr(each, f"{key}_ns") // 1000 for key in keys) for each in tasks_of(workload)]


def figures(workload):
    return socsim.simulate(workload).summary()


def test_calls_return_at_once_and_the_tasks_behind_the_first_share_one_interrupt():
    assert times_us(program(THREE), "created", "start", "end", "reported") == [
        (10, 10, 1010, 1015),
        (20, 1015, 2015, 3020),
        (30, 2015, 3015, 3020),
    ]


def test_an_instant_task_has_its_own_interrupt_and_the_engine_waits_for_it():
    nodes = THREE | {"b": task(instant=True)}
    assert times_us(program(nodes), "start", "reported") == [(10, 1015), (1015, 2020), (2020, 3025)]


def test_a_task_that_is_created_while_a_chain_runs_waits_for_the_next_chain():
    nodes = THREE | {"mine": {"time": "1.5ms"}, "d": task()}
    assert times_us(program(nodes), "reported") == [(1015,), (3020,), (3020,), (4025,)]


def test_the_last_task_in_the_queue_is_reported_even_if_it_is_not_instant():
    assert times_us(program({"a": task(instant=False)}), "reported") == [(1015,)]


def test_querying_each_task_costs_an_interrupt_a_wake_and_a_create_more_for_each():
    last, each = (figures(program(THREE, query=query)) for query in ("last", "each"))
    assert last["graphs"]["main"]["latency_ms"]["mean"] == pytest.approx(3.04)
    assert each["graphs"]["main"]["latency_ms"]["mean"] == pytest.approx(3.035 + 2 * 0.035)
    assert [summary["ive"]["proc"]["interrupts"] for summary in (last, each)] == [2, 3]


def test_polling_notices_the_end_at_the_next_poll():
    summary = figures(program({"a": task()}, poll="300us"))
    assert summary["graphs"]["main"]["latency_ms"]["mean"] == pytest.approx(0.011 + 4 * 0.301)


def test_cpu_work_that_needs_no_result_overlaps_the_engine():
    nodes = {"a": task("2ms", out="src"), "mine": {"time": "1ms"}, "b": task()}
    assert times_us(program(nodes), "created", "start") == [(10, 10), (1020, 2015)]


def test_cpu_work_waits_for_the_task_whose_result_it_reads():
    nodes = {"a": task("2ms", out="src"), "mine": {"time": "1ms", "in": "src"}, "b": task()}
    assert times_us(program(nodes), "created") == [(10,), (3045,)]


def test_a_flush_takes_time_by_its_bytes():
    costs = ROUND | {"ive.flush": "10us", "ive.flush_mb_s": 1000}
    workload = program(
        {"clean": {"flush": "big"}}, {"big": {"bytes": "2MB", "cached": True}}, soc_settings=costs
    )
    assert figures(workload)["graphs"]["main"]["nodes"]["clean"]["mean_ms"] == pytest.approx(2.01)


def test_the_cpu_part_of_an_operator_costs_cpu_time_and_no_handle():
    nodes = {"first": operator("st_candi_corner", "src", "a"), "second": operator("st_corner", "a", "b")}
    summary = figures(program(nodes))
    second = summary["graphs"]["main"]["nodes"]["second"]
    assert (second["target"], second["mean_ms"]) == ("CPU", pytest.approx(64 * 64 * 15 / 600e3))
    assert summary["ive"]["proc"]["invoked"] == {"ive.st_candi_corner": 1}


def test_a_pyramid_is_a_chain_of_tasks():
    workload = program({"p": operator("pyramid", "src", "pyr")}, {"src": {"image": "256x256"}})
    assert figures(workload)["ive"]["proc"]["invoked"] == {"ive.dma": 3, "ive.filter": 2}


def test_the_tasks_that_a_channel_creates_in_a_row_stay_together():
    assert [each.channel for each in tasks_of(program(THREE, channels=2))] == [0, 0, 0, 1, 1, 1]


def test_channels_share_the_engine_and_drop_what_it_cannot_do():
    fitting, full = (figures(program(CAMERA | {"a": task("10ms")}, channels=n, frames=100)) for n in (3, 5))
    assert [each["fps"] for each in fitting["ive"]["channels"]] == [25, 25, 25]
    assert fitting["graphs"]["main"]["latency_ms"]["max"] == pytest.approx(
        40 + 30, abs=0.1
    )  # with the read-out
    assert fitting["targets"]["IVE"]["utilization"] == pytest.approx(0.75)
    graph = full["graphs"]["main"]
    assert (graph["fps"], graph["bottleneck"]["name"]) == (pytest.approx(20, rel=0.01), "IVE")
    assert graph["dropped_frames"] == sum(each["dropped_frames"] for each in full["ive"]["channels"])
    assert graph["dropped_frames"] == pytest.approx(5 * 25, abs=10)


@pytest.mark.parametrize(("buffers", "fps", "kind"), [(1, 12.5, "buffers"), (2, 20, "host")])
def test_a_slow_thread_loses_every_other_frame_with_one_buffer(buffers, fps, kind):
    nodes = CAMERA | {"a": task("25ms"), "mine": {"time": "25ms"}}
    graph = figures(socsim.load(program(nodes, frames=50)).with_settings({"buffers": buffers}))["graphs"][
        "main"
    ]
    assert (graph["fps"], graph["bottleneck"]["kind"]) == (pytest.approx(fps, rel=0.01), kind)


def test_the_proc_page_counts_interrupts():
    proc = figures(program(CAMERA | THREE, query="each", frames=75))["ive"]["proc"]
    assert (proc["tasks_created"], proc["tasks_finished"], proc["interrupts"]) == (225, 225, 225)
    assert (proc["interrupts_per_s"], proc["max_interrupts_per_s"]) == (75, 75)
    assert (proc["interrupt_us_per_s"], proc["total_interrupt_us"]) == (375, 1125)


def test_a_program_that_never_queries_fills_the_queue():
    with pytest.raises(socsim.VerifyError, match=r"nodes: HI_ERR_IVE_BUF_FULL.*512"):
        socsim.simulate(program({"a": task(query=False)}, frames=600))


def test_video_takes_ddr_from_the_engine():
    quiet = program({"m": operator("gmm", "src", "fg bg model")}, {"src": {"image": "720x576"}})
    busy = quiet | {"video": {"size": "1920x1080", "period": "30fps", "inputs": 2, "encoders": 2}}
    alone, beside = (figures(each) for each in (quiet, busy))
    assert beside["ddr"]["read_mb_s"] > 2 * 7.5 * 1920 * 1080 * 30 / 1e6
    assert beside["graphs"]["main"]["period_ms"] > 1.2 * alone["graphs"]["main"]["period_ms"]


@settings(max_examples=25)
@given(
    st.lists(st.tuples(st.integers(1, 300), st.booleans(), st.booleans()), min_size=1, max_size=5),
    st.integers(1, 3),
    st.sampled_from([{}, {"poll": "70us"}]),
)
def test_tasks_run_one_at_a_time_in_order_of_creation(steps, channels, polling):
    nodes = {
        f"n{index}": task(f"{time_us}us", instant=instant, query=query)
        for index, (time_us, instant, query) in enumerate(steps)
    }
    tasks = tasks_of(program(nodes, channels=channels, frames=3, **polling))
    assert len(tasks) == 3 * channels * len(steps)
    assert all(each.created_ns <= each.start_ns < each.end_ns < each.reported_ns for each in tasks)
    assert all(a.created_ns <= b.created_ns and a.end_ns <= b.start_ns for a, b in pairwise(tasks))


def test_a_slight_overload_is_named_before_it_drops_a_frame():
    graph = figures(program(CAMERA | {"a": task("20.1ms")}, channels=2, frames=50))["graphs"]["main"]
    assert (graph["dropped_frames"], graph["bottleneck"]["name"]) == (0, "IVE")


def test_several_channels_and_a_node_named_like_a_driver_call_can_be_written_out(socsim_command):
    socsim.load(program(CAMERA | {"query": task()}, channels=2, frames=3)).save("w.yaml")
    assert socsim_command("run", "w.yaml", "--out", "out")[0] == 0
    assert pd.read_csv("out/tasks.csv").channel.tolist() == [0, 1] * 3


def test_a_task_waits_for_the_target_only_behind_another_frame_or_channel():
    alone = socsim.simulate(program(THREE)).timeline
    assert set(alone.wait_target_ms) == {0}
    assert set(alone.waited_for) == {"input"}
    shared = socsim.simulate(program(THREE) | {"channels": 2}).timeline.query("frame == 0")
    assert shared.wait_target_ms.max() >= 1  # a whole task of the other channel
