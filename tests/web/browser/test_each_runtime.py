"""The live page in a browser, for each runtime. `simulate` and the command line are the reference for its figures."""

import json
import shlex
from typing import NamedTuple

import pytest
from playwright.sync_api import expect

import socsim
from socsim.data.files import bundled_folder
from socsim.data.units import format_bytes
from tests.web.serving import serving

FRAMES = 40
MANY_FRAMES = 100_000  # a run of so many takes longer than the test


class Case(NamedTuple):
    workload: str
    slower: tuple  # a setting and a value that cost frames a second, and for which there is advice
    others: dict  # a move to another target, another SoC, a clock
    program_file: str | None


CASES = {
    "tiovx": Case(
        "dof",
        ("depth", 1),
        {"nodes.visualize.target": "DSP2", "soc": "j721s2", "soc.engines.dof.clock": "100MHz"},
        "settings.c",
    ),
    "gstreamer": Case(
        "gst_detector",
        ("elements.detect.time", "40ms"),
        {"elements.shrink.target": "VPAC_MSC1", "vars.model": "yolox_tiny_lite", "soc": "j721s2"},
        "launch.sh",
    ),
    "deepstream": Case(
        "deepstream_yolo",
        ("primary.network.time", "12ms"),
        {"secondaries.type.enable-dla": "true", "soc": "jetson_agx_orin", "soc.engines.GPU.clock": "500MHz"},
        None,
    ),
    "ive": Case(
        "ive_motion",
        ("channels", 6),
        {"nodes.erode.time": "3ms", "nodes.erode.target": "CPU", "soc.engines.ive.clock": "100MHz"},
        None,
    ),
}


@pytest.fixture(scope="module", params=CASES)
def served(request, tmp_path_factory, open_live):
    case = CASES[request.param]
    file = tmp_path_factory.mktemp("served") / "my app.yaml"
    text = "# my own comment\n" + (bundled_folder("workloads") / f"{case.workload}.yaml").read_text()
    file.write_text(text)
    with serving(file, "--frames", FRAMES) as address, open_live(address) as live:
        yield case, file, live
    assert list(file.parent.iterdir()) == [file]
    assert file.read_text() == text


@pytest.fixture
def case(served):
    return served[0]


@pytest.fixture
def file(served):
    return served[1]


@pytest.fixture
def live(served):
    live = served[2]
    yield live
    live.page.evaluate("send({do: 'reset'}); send({do: 'unpin'})")
    live.settle()


def headline_of(summary):
    (graph,) = summary["graphs"].values()
    return [
        f"{graph['fps']:,.2f} fps",
        f"{graph['latency_ms']['mean']:,.1f} ms",
        format_bytes(summary["memory_bytes"]),
    ]


def simulated(file, settings=()):
    return socsim.simulate(socsim.load(file).with_settings({"frames": FRAMES, **dict(settings)})).summary()


def test_a_change_moves_the_verdict_the_chart_and_the_loads_and_can_be_undone(live, case, file):
    live.page.click("#zoom-in")
    before = live.headline, live.bars, live.page.inner_text("#loads")
    view_ms = live.view_ms
    assert before[0] == headline_of(simulated(file))

    live.set(*case.slower)
    summary = simulated(file, [case.slower])
    assert live.headline == headline_of(summary) != before[0]
    assert live.page.inner_text(".sentence") == summary["graphs"]["main"]["bottleneck"]["sentence"]
    assert live.bars != before[1]
    assert live.page.inner_text("#loads") != before[2]
    assert live.view_ms == view_ms

    live.press("Undo")
    assert (live.headline, live.bars, live.page.inner_text("#loads")) == before
    assert live.field(case.slower[0]).input_value() != str(case.slower[1])
    assert live.press("Redo").headline == headline_of(summary)


def test_advice_gives_what_it_promises_and_a_baseline_shows_the_difference(live, case, file):
    live.set(*case.slower).press("Pin as baseline")
    slow = live.headline
    advice = live.page.locator("#advice li").first
    latency_ms = float(slow[1].split()[0].replace(",", ""))
    promise = advice.locator("p").first.inner_text()
    advice.get_by_role("button", name="Apply").click()
    live.settle()

    assert f"{latency_ms:.1f} to {live.headline[1]}" in promise
    fps_cells = live.page.locator("#differences tr").nth(1).locator("td").all_inner_texts()
    assert fps_cells[:2] == [slow[0].split()[0], live.headline[0].split()[0]]

    live.page.click("#zoom-out")
    assert live.page.evaluate("[baselineGantt.range.start, baselineGantt.range.end]") == live.view_ms
    baseline_bars = live.page.evaluate("baselineGantt.layers.bars.data.left")
    assert baseline_bars != live.bars
    assert live.press("Undo").bars == baseline_bars
    live.press("Unpin")
    expect(live.page.locator("#baseline-timeline")).to_be_hidden()


def test_each_export_gives_the_figures_of_the_page(live, case, file, tmp_path, socsim_command):
    seen = [live.headline]
    for setting, value in case.others.items():
        seen.append(live.set(setting, value).headline)
        expect(live.page.locator("#problem")).to_have_count(0)
    assert seen[-1] not in seen[:-1]

    workload = live.download("Workload", tmp_path)
    assert workload.read_text().startswith("# my own comment\n")
    assert headline_of(json.loads(socsim_command("run", workload, "--json").out)) == live.headline

    program, *arguments = shlex.split(live.page.text_content("#exports .command code"))
    assert program == "socsim"
    assert headline_of(json.loads(socsim_command(*arguments, "--json").out)) == live.headline

    report = live.download("Report", tmp_path).read_text()
    assert f"<b>{live.headline[1].split()[0]}</b> ms" in report
    assert "data-send" not in report.split("<main>")[1].split("</main>")[0]

    if case.program_file:
        text = live.download(case.program_file, tmp_path).read_text()
        assert socsim_command("export", workload, "--out", tmp_path / f"own-{case.program_file}").status == 0
        assert text == (tmp_path / f"own-{case.program_file}").read_text()


def test_the_page_follows_the_file_and_keeps_the_last_good_run(live, case, file):
    text, before = file.read_text(), (live.headline, live.bars)
    try:
        file.write_text(f"{text}\ncolour: <b>blue</b>\n")
        line = text.count("\n") + 2
        expect(live.page.locator("#problem .message")).to_contain_text(f"my app.yaml:{line}")
        expect(live.page.locator("#problem .wrong")).to_have_text(f"{line}colour: <b>blue</b>")
        assert (live.headline, live.bars) == before

        file.write_text(json.dumps(socsim.load(case.workload).with_settings(dict([case.slower])).to_dict()))
        expect(live.page.locator("#headline b")).to_have_text(headline_of(simulated(file)))
        expect(live.page.locator("#problem")).to_have_count(0)
        assert live.headline != before[0]
    finally:
        file.write_text(text)
    expect(live.page.locator("#headline b")).to_have_text(before[0])


def test_a_slow_run_and_a_tune_do_not_block_a_newer_run_and_the_tune_can_be_cancelled(live, case, file):
    live.begin("frames", MANY_FRAMES)
    live.tab("Search")
    live.page.fill("[name=fps]", "20")
    live.button("Tune").click()
    expect(live.button("Cancel")).to_be_visible()
    expect(live.page.locator("#status")).to_have_text("Simulating…")

    live.set("frames", FRAMES + 1)
    expect(live.page.locator("h1")).to_contain_text(f"{FRAMES + 1} frames")
    live.tab("Search")
    live.press("Cancel")
    expect(live.page.locator("#progress")).to_contain_text("Tune cancelled")


def test_a_point_of_a_sweep_is_loaded(live, case, file):
    setting, value = case.slower
    live.tab("Search")
    for name, text in {
        "Setting 1": setting,
        "Values 1": value,
        "Setting 2": "frames",
        "Values 2": "30,35",
    }.items():
        live.page.get_by_label(name).fill(str(text))
    live.press("Sweep")
    expect(live.page.locator("#progress")).to_contain_text("2 of 2")
    expect(live.page.locator("#progress")).to_contain_text("Sweep finished")
    live.press("Load point 2")
    assert live.headline == headline_of(simulated(file, [case.slower, ("frames", 35)]))
    expect(live.page.locator("#points .chosen")).to_contain_text("{}, {}, {}".format(*live.headline))
