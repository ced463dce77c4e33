import json
import shlex
from functools import partial

import pytest
from playwright.sync_api import expect

import socsim
from socsim.data.yaml_text import parse_value
from socsim.explore.showing import shown_point
from socsim.views.commands import as_typed
from socsim.views.report import sweep_page, write_sweep_report
from tests.views.scenes import AWKWARD, three_stages

REPAINTED = """() => new Promise((done) => {
  scatter.view.repainted.connect(() => done());
  scatter.view.request_repaint();
})"""
GRID = {"data.d1.buffers": [1, 2], "buffers": [1, 3], "nodes.n2.target": ["DSP2", "DSP_C7_1", "nowhere"]}


def report_of(workload, vary, folder):
    workload = socsim.load(workload)
    show = partial(shown_point, workload, 0)
    return write_sweep_report(socsim.sweep(workload, vary), vary, workload, show, folder / "report.html")


def spot(page, x, y):
    page.locator("#sweep-plot").scroll_into_view_if_needed()
    page.evaluate(REPAINTED)
    box = page.locator("#sweep-plot").bounding_box()
    scales = "([x, y]) => [scatter.view.frame.x_scale.compute(x), scatter.view.frame.y_scale.compute(y)]"
    across, down = page.evaluate(scales, [x, y])
    return box["x"] + across, box["y"] + down


def test_the_verdict_names_the_fastest_point_and_shows_it_in_full(open_page, tmp_path):
    page = open_page(report_of(three_stages(), GRID, tmp_path))
    expect(page.locator("#best")).to_contain_text("12 points, from 142.9 to 200.0 fps")
    expect(page.locator("#best .stat").first).to_contain_text(
        "data.d1.buffers=2, buffers=3, nodes.n2.target=DSP_C7_1"
    )
    expect(page.locator("#verdict")).to_contain_text("200.00 fps")
    expect(page.locator("#failures td").first).to_have_text("4")


def test_a_point_opens_its_settings_and_its_command_repeats_it(open_page, tmp_path, socsim_command):
    socsim.load(three_stages()).save("my chain.yaml")
    ran = socsim_command(
        "sweep", "my chain.yaml", "--set", "nodes.n0.time={mean: 2ms, stddev: 1ms}", "--frames", 40, "--seed", 5,
        "--vary", "data.d1.buffers=1,2", "--vary", "buffers=2,3", "--jobs", 1, "--out", "out", "--json",
    )  # fmt: skip
    row = next(each for each in json.loads(ran.out) if (each["data.d1.buffers"], each["buffers"]) == (1, 3))
    page = open_page(tmp_path / "out" / "report.html")
    page.select_option("#axis-x", "memory (MB)")
    x, y = spot(page, row["memory_bytes"] / 1e6, row["fps"])
    page.mouse.move(x, y)
    expect(page.locator("#tip b")).to_have_text("data.d1.buffers=1, buffers=3")
    page.mouse.click(x, y)
    expect(page.locator("#point table").first.locator("td")).to_have_text(["1", "3"])
    program, *arguments = shlex.split(page.text_content("#point-command"))
    again = json.loads(socsim_command(*arguments, "--json").out)
    assert program == "socsim"
    assert (again["graphs"]["main"]["fps"], again["memory_bytes"]) == (row["fps"], row["memory_bytes"])


def test_filters_and_rows_reach_a_point_that_cannot_run(open_page, tmp_path):
    page = open_page(report_of(three_stages(), GRID, tmp_path), 360)
    page.get_by_label("nodes.n2.target").last.select_option("nowhere")
    expect(page.locator("#row-count")).to_have_text("4 of 4 points")
    page.locator("#rows td").last.click()
    expect(page.locator("#point .note")).to_contain_text("no target 'nowhere'")
    assert page.evaluate("document.documentElement.scrollWidth") == 360


def test_points_at_one_spot_are_counted_and_a_click_opens_the_one_that_is_seen(open_page, tmp_path):
    page = open_page(report_of(three_stages(), {"depth": [2, 3], "data.d2.buffers": [2, 3]}, tmp_path))
    page.select_option("#axis-y", "fps")
    x, y = spot(page, 3, 1000 / 7)
    page.wait_for_function("() => painted.has('\u00d72')")
    inner_px, outer_px = page.evaluate(
        "scatter.spots.find((spot) => spot.x === 3).discs.map((disc) => disc.size)"
    )
    for offset_px, buffers in ((0, "2"), ((inner_px + outer_px) / 4, "3")):
        page.mouse.click(x + offset_px, y)
        expect(page.locator("#point table").first.locator("td")).to_have_text(["3", buffers])
    page.locator("#next-point").press("Enter")
    expect(page.locator("#point")).to_contain_text("2 of 2 points at this spot")
    expect(page.locator("#next-point")).to_be_focused()

    length = "scatter.ranges.x.end - scatter.ranges.x.start"
    before, scrolled_px = page.evaluate(length), page.evaluate("scrollY")
    page.keyboard.press("+")
    page.mouse.wheel(0, 100)
    page.wait_for_function("before => scrollY > before", arg=scrolled_px)
    assert page.evaluate(length) == pytest.approx(before / 2)


def test_bounds_filter_the_rows_which_the_keyboard_reaches(open_page, tmp_path):
    page = open_page(report_of(three_stages(), GRID, tmp_path))
    table = socsim.sweep(three_stages(), GRID)
    page.get_by_label("At least").fill("200")
    fast = table[table.fps > 199.99]
    assert 0 < len(fast) < table.fps.count()
    expect(page.locator("#row-count")).to_have_text(f"{len(fast)} of {len(fast)} points")
    page.fill("#max-memory", "0.1")
    expect(page.locator("#row-count")).to_have_text("No point passes these filters.")
    page.fill("#max-memory", "")
    page.fill("#min-fps", "1")
    page.locator("#rows button").last.press("Tab")
    page.keyboard.press("ArrowDown")
    page.keyboard.press("Enter")
    expect(page.locator("#rows tr").nth(2)).to_have_class("chosen")
    expect(page.locator("#rows tr").nth(2)).to_be_focused()

    page.check("#front-only")
    page.get_by_label("nodes.n2.target").last.select_option("DSP2")
    page.goto("about:blank")
    page.go_back()
    page.evaluate("scatter.shown.then(() => {})")
    shown = page.inner_text("#row-count")
    page.dispatch_event("#front-only", "change")  # filters by what the controls show now
    assert page.inner_text("#row-count") == shown


def test_names_stay_text_on_the_axes(open_page, tmp_path):
    setting, values = "$$x$$", [*(name[:20] for name in AWKWARD[:5]), "@x $x"]
    page = open_page(report_of(three_stages(vars={setting: 1}), {f"vars.{setting}": values}, tmp_path))
    for text in (f"vars.{setting}", *values):
        page.wait_for_function("text => painted.has(text)", arg=text, timeout=10_000)
    page.mouse.move(*spot(page, 3, 8))
    expect(page.locator("#tip b")).to_have_text(f"vars.{setting}={values[3]}")
    assert page.locator("main script, main img").count() == 0


def test_a_sweep_in_which_nothing_runs_gives_the_reasons(open_page, tmp_path):
    page = open_page(report_of(three_stages(), {"nodes.n0.target": ["here", "there"]}, tmp_path))
    expect(page.locator("#best")).to_contain_text("No point of this sweep can run")
    expect(page.locator("#failures")).to_contain_text("no target 'there'")


def test_a_large_sweep_keeps_its_best_points_and_says_what_it_left_out(open_page, tmp_path, monkeypatch):
    monkeypatch.setattr(sweep_page, "MAX_POINTS", 5)
    page = open_page(report_of(three_stages(), GRID, tmp_path))
    expect(page.locator("#best .note")).to_contain_text("5 of the 12 points")
    expect(page.locator("#point")).to_contain_text("200.00")


@pytest.mark.parametrize(
    "value", [3, 0.5, True, None, "2ms", "3", "true", " a", "[a", "a\nb", ["1ms", 2], {"a": "b"}]
)
def test_a_value_reads_back_as_it_was(value):
    assert parse_value(as_typed(value), "") == value
