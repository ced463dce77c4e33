import json
import re

import numpy as np
import pytest

import socsim
from socsim.errors import InputError
from socsim.runtimes.tiovx.views.measured import aligned
from socsim.simulation import importing
from socsim.simulation.result import run_of
from tests.runtimes.tiovx.importer.board_files import (
    DATA,
    graph_line,
    has_note,
    node_line,
    periods_ms,
    tree_of,
    truth,
    write_board,
)

CASES = json.loads((DATA.parent / "tiovx/cases.json").read_text())
CASES = {case["id"]: case for case in CASES if case["expected"]["outcome"] == "ok"}
NAMES = [
    "on",
    "1e3",
    "null",
    "a: b",
    "#x",
    "x@-1",
    "${cameras}",
    "[a, {b}]",
    'it\'s "q" \\',
    "*a",
    "größe 📷",
    "a -> b",
    "a|b",
]


@pytest.mark.parametrize("soc", [None, "ideal", "j721e"])
@pytest.mark.parametrize("case", ["flow", "two_graphs"])
def test_what_tiovx_wrote_runs_at_the_period_that_it_recorded(case, soc, imported):
    result = imported(DATA / case, soc=soc)
    assert periods_ms(result.result.summary()) == pytest.approx(periods_ms(truth(case)), rel=0.03)
    assert not any(graph["fitted"] for graph in result.comparison["graphs"].values())
    assert has_note(result, "truth.json")


@pytest.mark.parametrize("files", [["events.bin"], ["console.log", "*_img.txt"]])
@pytest.mark.parametrize("case", ["flow", "two_graphs"])
def test_fewer_files_are_enough(case, files, imported):
    result = imported(*(path for pattern in files for path in (DATA / case).glob(pattern)))
    assert periods_ms(result.result.summary()) == pytest.approx(periods_ms(truth(case)), rel=0.03)


@pytest.mark.parametrize("name", CASES)
def test_every_recorded_schedule_comes_back_from_its_files(name, imported, tmp_path):
    """The files are socsim's own, but the expected period is the one that TIOVX recorded."""
    write_board(CASES[name]["workload"] | {"frames": 100}, tmp_path / "board")
    summary = imported(tmp_path / "board").result.summary()
    assert periods_ms(summary) == pytest.approx(periods_ms(CASES[name]["expected"]), rel=0.03)


def test_a_slow_host_is_found_in_the_log_and_called_fitted(imported, tmp_path):
    write_board(CASES["chain_lockstep_host_work"]["workload"] | {"frames": 60}, tmp_path / "board")
    result = imported(tmp_path / "board")
    assert tree_of(result)["host"] == {"queues": ["src", "dst"], "loop": "lockstep", "work": "7ms"}
    assert result.comparison["graphs"]["main"]["fitted"]


def test_a_camera_and_a_display_become_clocks(imported):
    result = imported(DATA / "typed/demo.log")
    nodes, graph = tree_of(result)["nodes"], result.result.summary()["graphs"]["main"]
    assert [(nodes[name]["kernel"], nodes[name]["period"]) for name in ("capture_node", "DisplayNode")] == [
        ("capture", "33.29ms"),
        ("display", "16.667ms"),
    ]
    assert graph["bottleneck"]["kind"] == "source"
    assert graph["period_ms"] == pytest.approx(33.29, rel=0.01)
    assert result.comparison["loads"]["c7x_1"] == pytest.approx(
        {"measured": 0.27, "simulated": 0.27}, abs=0.005
    )


def test_a_cameras_rate_is_found_in_a_log_with_overheads_and_dropped_frames(imported, tmp_path):
    frame = {"image": "64x64", "buffers": 2}
    nodes = {
        "grab": {"time": "0.1ms", "period": "20ms", "target": "CAPTURE1", "out": "raw"},
        "work": {"time": ["12ms", "12ms", "55ms"], "target": "DSP1", "in": "raw"},
    }
    workload = {"soc": "j721e", "depth": 2, "data": {"raw": frame}, "nodes": nodes, "host": {"queues": "raw"}}
    recorded = write_board(workload | {"frames": 90}, tmp_path / "board")
    result = imported(tmp_path / "board")
    assert (tree_of(result)["soc"], tree_of(result)["nodes"]["grab"]["period"]) == ("j721e", "20ms")
    assert periods_ms(result.result.summary()) == pytest.approx(periods_ms(recorded), rel=0.02)


def test_a_printed_loop_that_the_nodes_do_not_explain_is_attributed_to_the_host(imported):
    result = imported(DATA / "typed/datasheet.md")
    assert tree_of(result)["host"]["min_period"] == "50ms"
    assert has_note(result, "With a host that adds no delay, the period is 9.0")


def test_names_survive(imported, tmp_path):
    nodes = {
        name: {"time": "1ms", "target": "DSP1", "in": [f"d{at - 1}"] * bool(at), "out": [f"d{at}"]}
        for at, name in enumerate(NAMES)
    }
    data = {f"d{at}": {"bytes": 8} for at in range(len(NAMES))}
    write_board({"soc": "ideal", "frames": 5, "data": data, "nodes": nodes}, tmp_path / "board")
    for path in (tmp_path / "board").glob("*.txt"):
        text = re.sub(r"\bd(\d+)", lambda found: NAMES[int(found[1])], path.read_text(encoding="utf-8"))
        path.write_text(text, encoding="utf-8")
    (graph,) = run_of(imported(tmp_path / "board").result).plan.graphs
    assert list(graph.nodes) == list(graph.objects) == NAMES
    assert [node.successors for node in graph.nodes.values()][:-1] == [(name,) for name in NAMES[1:]]


def test_the_soc_is_one_that_has_the_targets(imported):
    assert tree_of(imported(node_line("DSP-2", "a", 900)))["soc"] == "j721e"
    assert tree_of(imported(node_line("DSP_C7-4", "a", 900)))["soc"] == "j784s4"
    with pytest.raises(InputError, match=r"j721e has no target 'DSP_C7-4'.*j784s4"):
        imported(node_line("DSP_C7-4", "a", 900), soc="j721e")


def test_an_unknown_target_is_added_to_the_ideal_soc(imported):
    assert list(imported(node_line("EVE-1", "a", 900)).result.summary()["targets"]) == ["EVE-1"]


def test_a_soc_file_is_found_from_the_workloads_folder(tmp_path, socsim_command):
    (tmp_path / "mine.yaml").write_text("extends: j721e")
    assert (
        socsim_command("import", DATA / "flow/console.log", "--soc", "mine.yaml", "--out", "a/w.yaml").status
        == 0
    )
    assert socsim.simulate(tmp_path / "a/w.yaml").summary()["soc"] == "mine"


def test_limits_that_the_board_had_raised_are_raised(imported, tmp_path):
    nodes = {f"n{at}": {"time": "1ms", "target": "DSP1"} for at in range(9)}
    workload = {"soc": "ideal", "soc_settings": {"tiovx.limits.heads": 20}, "frames": 5, "nodes": nodes}
    write_board(workload, tmp_path / "board")
    assert tree_of(imported(tmp_path / "board"))["soc_settings"] == {"tiovx.limits.heads": 9}


def test_input_past_a_limit_is_refused(imported, monkeypatch):
    with pytest.raises(InputError, match="the number of graphs is 33"):
        imported("".join(graph_line(f"g{at}", 1) + node_line("DSP-1", "a", 5) for at in range(33)))
    monkeypatch.setattr(importing, "MAX_IMPORTED_BYTES", 100)
    with pytest.raises(InputError, match="over the limit of 100 bytes"):
        imported(DATA / "flow/console.log")


def test_both_timelines_share_an_axis(imported):
    result = imported(DATA / "two_graphs")
    for measured, simulated in zip(
        *aligned(run_of(result.result), result.draft.timelines(), 1_400_000_000), strict=True
    ):
        assert (measured.node, measured.start_ns[0] < 0) == (simulated.node, True)
        assert np.array_equal(measured.end_ns, simulated.end_ns)


def test_the_command_prints_both_figures_and_draws_the_timelines(socsim_command, tmp_path):
    status, out, _ = socsim_command("import", DATA / "flow", "--out", "flow.yaml")
    assert (status, "agrees with the measured 50.00 fps" in out) == (0, True)
    assert re.search(r"colour_node +DSP1 +9.300 +9.300", out)
    assert (tmp_path / "flow_timeline.png").read_bytes().startswith(b"\x89PNG")
    assert "# - The host is assumed" in (tmp_path / "flow.yaml").read_text()


def test_the_command_says_when_it_disagrees(socsim_command, tmp_path):
    (tmp_path / "log").write_text(node_line("DSP-1", "a", 20_000) + " PERF:  TOTAL:  100. 0 FPS\n")
    assert "DISAGREES" in socsim_command("import", "log", "--out", "w.yaml").out
    printed = json.loads(socsim_command("import", "log", "--out", "w.yaml", "--json").out)
    assert printed["graphs"]["main"]["period_ms"] == pytest.approx(
        {"measured": 10, "simulated": 20}, rel=0.02
    )


@pytest.mark.parametrize(
    ("file", "out", "words"),
    [
        ("absent.log", "w.yaml", "absent.log: cannot read"),
        (
            DATA / "flow/truth.json",
            "w.yaml",
            "truth.json: this is not a file that socsim can import",
        ),
        ("log", "log", "one of the command's inputs"),
        ("log", ".", "this is a folder"),
    ],
)
def test_bad_input_gets_one_error_and_no_file(file, out, words, socsim_command, tmp_path):
    (tmp_path / "log").write_text(node_line("DSP-1", "a", 5))
    status, _, err = socsim_command("import", file, "--out", out)
    assert (status, words in err, [path.name for path in tmp_path.iterdir()]) == (2, True, ["log"])


def test_deepstream_files_go_to_their_own_importer(imported, tmp_path):
    app = DATA.parent / "deepstream/app.txt"
    (tmp_path / "tracks").mkdir()
    for frame in range(importing.MAX_FILES + 1):
        line = "car 1 0.0 0 0.0 100.0 100.0 300.0 260.0 0.0 0.0 0.0 0.0 0.0 0.0 0.0 0.9\n"
        (tmp_path / f"tracks/00_000_{frame:06}.txt").write_text(line)
    result = imported(app, tmp_path / "tracks")
    assert (result.result.summary()["runtime"], len(result.draft.files)) == ("deepstream", 2)
    with pytest.raises(InputError, match="Import each kind by itself"):
        imported(app, DATA / "flow")


def test_a_period_without_a_name_is_read_unless_another_is_called_total(imported, tmp_path):
    log = DATA / "unnamed_period.log"
    assert periods_ms(imported(log).result.summary()) == pytest.approx({"main": 40}, rel=0.01)
    both = tmp_path / "both.log"
    both.write_text(" PERF: TOTAL: avg = 50000 usecs, min/max = 1 / 2 usecs\n" + log.read_text())
    assert periods_ms(imported(both).result.summary()) == pytest.approx({"main": 50}, rel=0.01)


def test_what_the_board_ran_is_not_said_to_be_refused(imported, tmp_path):
    lines = [graph_line("big", 70), *(node_line("DSP-1", f"n{at}", 100) for at in range(70))]
    (tmp_path / "big.log").write_text("\n".join(lines))
    found = imported(tmp_path / "big.log", soc="j721e")
    assert has_note(found, "lifts 'tiovx.limits.core_nodes'")
    assert not run_of(found.result).plan.refusals
