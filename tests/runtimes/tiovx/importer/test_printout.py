import re

import pytest

from socsim.errors import InputError
from socsim.runtimes.tiovx.importer.model import Memory
from socsim.runtimes.tiovx.importer.printout import read_printout
from tests.runtimes.tiovx.importer.board_files import DATA, graph_line, has_note, node_line, tree_of

CLEAN = (DATA / "flow/console.log").read_text()
DEMO = DATA / "typed/demo.log"


def nodes_in(text):
    return [
        [(name, node.target, node.printed.mean_ns // 1000) for name, node in graph.nodes.items()]
        for graph in read_printout(text, "log").graphs
    ]


def each_line(change):
    return "".join(change(line) for line in CLEAN.splitlines(keepends=True))


FORMS = {
    "time stamps": each_line(lambda line: f"[2024-05-17 09:41:07.113] {line}"),
    "core prefixes": each_line(lambda line: f"[MPU1_0]    112.402113 s: {line}"),
    "quoted in a mail": each_line(lambda line: f"> {line}"),
    "colours": re.sub(r"(\d+|NODE|GRAPH)", "\x1b[1;32m\\1\x1b[0m", CLEAN),
    "other lines": each_line(lambda line: f"{line}[MCU2_0] VX_ZONE_INFO: NODE 7 is ready\n"),
    "squeezed": re.sub(" +", " ", CLEAN),
    "on one line": CLEAN.replace("\n", " "),
    "wrapped": CLEAN.replace("usecs, min", "usecs,\nmin"),
    "no-break spaces": CLEAN.replace(" ", "\xa0"),
    "with rates": re.sub(r"(avg.*)", r"  71. 4 FPS (\1)", CLEAN),
    "crlf": CLEAN.replace("\n", "\r\n").encode(),
    "serial line ends": CLEAN.replace("\n", "\r\r\n").encode(),
    "utf-16": CLEAN.encode("utf-16"),
    "line noise": b"\xff\x00\x00\x9c" + CLEAN.encode(),
}


@pytest.mark.parametrize("form", FORMS)
def test_a_log_as_people_save_it_reads_like_a_clean_one(form, imported):
    assert tree_of(imported(FORMS[form])) == tree_of(imported(CLEAN))


def test_nodes_keep_their_order_targets_and_times():
    assert nodes_in(CLEAN) == [
        [
            ("pyramid_node", "VPAC_MSC1", 6000),
            ("dof_node", "DMPAC_DOF", 13997),
            ("colour_node", "DSP-1", 9300),
        ]
    ]


def test_names_may_repeat_and_hold_spaces_and_colons():
    text = graph_line("g", 3) + "".join(node_line("DSP-1", name, 5) for name in ("a b", "a b", "ns::c"))
    assert [name for name, _, _ in nodes_in(text)[0]] == ["a b", "a b_2", "ns::c"]


def test_the_last_whole_printout_of_each_graph_is_used():
    def printed(name, time_us):
        return graph_line(name, 2) + node_line("DSP-1", "a", time_us) + node_line("DSP-2", "b", time_us)

    cut = graph_line("front", 2) + node_line("DSP-1", "a", 9)
    found = nodes_in(printed("front", 1) + printed("rear", 2) + printed("front", 3) + cut)
    assert [graph[0][2] for graph in found] == [3, 2]


def test_node_lines_need_no_heading():
    lines = node_line("DSP-1", "a", 5) + node_line("DSP-2", "b", 6)
    assert nodes_in(lines + lines.replace(" 5 ", " 7 ")) == [[("a", "DSP-1", 7), ("b", "DSP-2", 6)]]


def test_a_lost_line_is_reported(imported):
    result = imported(CLEAN.replace("13997 usecs", "13[MCU2_0] AE: converged"))
    assert has_note(result, "given0:6: this NODE line is garbled")
    assert has_note(result, "only 2 of the 3 nodes")


def test_a_graph_without_nodes_is_refused():
    with pytest.raises(InputError, match="log:2: no NODE line"):
        read_printout("\n" + graph_line("g", 3), "log")


def test_node_mem_lines_add_up_levels_and_count_items():
    def line(index, size, part):
        return (
            f" NODE_MEM: a: param = {index}, dir = VX_OUTPUT, mem_size = ({size} * 2 (depth) = {2 * size}) bytes, "
            f"type = X, {part}, type = VX_TYPE_IMAGE\n"
        )

    lines = [
        line(1, 64, "level = 0"),
        line(1, 16, "level = 1"),
        line(2, 9, "item = 0"),
        line(2, 9, "item = 1"),
    ]
    text = graph_line("g", 2) + node_line("DSP-1", "a", 5) * 2 + "".join(lines) + line(1, 7, "level = 0")
    first, second = read_printout(text, "log").graphs[0].nodes.values()
    assert first.memory == {1: Memory(False, 80, None, 2), 2: Memory(False, 9, 2, 2)}
    assert second.memory == {1: Memory(False, 7, None, 2)}


def test_the_figures_of_vision_apps_are_read():
    found = read_printout(DEMO.read_text(), "log")
    assert (found.loop_ns, found.ddr_mb_s) == (33_290_000, {"read": 910, "write": 620})
    assert found.loads["c7x_1"] == pytest.approx(0.2705)  # printed as "27. 5"
    assert found.loads["VISS"] == pytest.approx(0.241)


@pytest.mark.parametrize("bar", ["|", "\t"])
def test_a_datasheet_reads_like_a_printout(bar):
    text = (DATA / "typed/datasheet.md").read_text().replace("|", bar)
    found = read_printout(text, "log")
    assert nodes_in(text) == [
        [("PreProcNode", "DSP-1", 3000), ("TIDLNode", "DSP_C7-1", 9000), ("PreProcNode_2", "DSP-1", 3100)]
    ]
    assert (found.loop_ns, found.ddr_mb_s["read"], list(found.loads)) == (
        50e6,
        700,
        ["mpu1_0", "c6x_1", "c7x_1"],
    )


def test_a_wide_spread_is_kept_with_its_mean_but_a_rare_outlier_is_not(imported):
    nodes = tree_of(
        imported(node_line("DSP-1", "a", 9000, 4000, 16000) + node_line("DSP-2", "b", 900, 880, 25000))
    )["nodes"]
    assert (nodes["a"]["time"], nodes["b"]["time"]) == (["4ms", "16ms", "7ms"], "0.9ms")
