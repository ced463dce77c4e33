import numpy as np
import pytest

from socsim.errors import InputError
from socsim.runtimes.tiovx.importer.events import read_events
from tests.runtimes.tiovx.importer.board_files import (
    DATA,
    EVENT_BYTES,
    INDEX_BYTES,
    has_note,
    periods_ms,
    tree_of,
    write_board,
)

LOG = (DATA / "two_graphs/events.bin").read_bytes()
INDEX, EVENTS = LOG[:INDEX_BYTES], LOG[INDEX_BYTES:]


def test_the_log_gives_each_graphs_nodes_targets_depth_and_times():
    (front, rear), notes = read_events(LOG, "log")
    assert [node.target for node in front.nodes.values()] == ["VPAC_VISS1", "VPAC_MSC1", "DSP_C7-1", "DSP-2"]
    assert (front.depth, rear.depth, list(rear.nodes), notes) == (4, 2, ["ldc_node", "edges_node"], [])
    assert front.timeline.durations_ns("tidl_node").tolist() == [17_200_000, 18_400_000] * 50


@pytest.mark.parametrize(("first", "last_byte"), [(1, -1), (7, -30), (333, -5000), (1000, -20_011)])
def test_a_ring_may_begin_and_end_anywhere(first, last_byte, imported):
    result = imported(INDEX + EVENTS[first * EVENT_BYTES : last_byte])
    assert periods_ms(result.result.summary()) == pytest.approx({"front": 31.9, "rear": 21.5}, rel=0.005)


def test_the_tail_of_an_older_log_is_left_out(imported):
    result = imported(INDEX + EVENTS[len(EVENTS) // 48 * 24 :] + EVENTS[:2400])
    assert has_note(result, "left from an older log")
    assert result.comparison["graphs"]["front"]["period_ms"]["measured"] == pytest.approx(31.9, rel=0.005)


def test_a_log_without_a_whole_frame_is_refused():
    with pytest.raises(InputError, match="log: the event log holds no whole frame"):
        read_events(INDEX + EVENTS[: 5 * EVENT_BYTES], "log")


def test_a_short_log_does_not_stop_the_other_files(imported):
    result = imported(INDEX + EVENTS[: 5 * EVENT_BYTES], DATA / "two_graphs/console.log")
    assert has_note(result, "holds no whole frame")


def test_edges_depth_and_a_scarce_buffer_are_inferred(imported):
    front = tree_of(imported(LOG))["graphs"]["front"]
    (written,) = front["nodes"]["viss_node"]["out"]
    assert [name for name, node in front["nodes"].items() if written in node["in"]] == [
        "scaler_node",
        "draw_node",
    ]
    assert (front["depth"], front["data"][written]["buffers"]) == (4, 1)


def test_times_that_never_repeat_are_kept_frame_by_frame(imported, tmp_path):
    times = [f"{each / 1000}ms" for each in np.random.default_rng(1).integers(2000, 9000, 120).tolist()]
    write_board(
        {"soc": "ideal", "frames": 120, "nodes": {"a": {"time": times, "target": "DSP1"}}}, tmp_path / "b"
    )
    tree = tree_of(imported(tmp_path / "b"))
    assert (tree["nodes"]["a"]["time"], tree["frames"]) == (times, 120)


def test_nodes_that_the_index_lacks_find_their_graph_and_their_name(imported, tmp_path):
    def graph(times, target):
        return {"nodes": {"work": {"time": times, "target": target}}}

    graphs = {"left": graph(["3ms", "5ms"], "DSP1"), "right": graph(["8ms", "9ms"], "DSP2")}
    write_board({"soc": "ideal", "frames": 30, "graphs": graphs}, tmp_path / "b")
    assert tree_of(imported(tmp_path / "b"))["graphs"]["right"]["nodes"]["work"]["time"] == ["8ms", "9ms"]
