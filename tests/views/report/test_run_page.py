import re

import pytest
from playwright.sync_api import expect

import socsim
from socsim.explore import showing
from socsim.explore.advice import explain
from socsim.views.report import diagram, timeline, write_report
from tests.views.scenes import AWKWARD, awkward_names, dropping_camera, preemption, three_stages

# Some boxes are too narrow for their content, and just those have the hint.
HINTS_ARE_RIGHT = """() => {
  const boxes = [...document.querySelectorAll(".scroll")];
  const isCut = (box) => box.scrollWidth > box.clientWidth + 1;
  const hasHint = (box) => getComputedStyle(box, "::before").content.includes("Scroll sideways");
  return boxes.some(isCut) && boxes.every((box) => isCut(box) === hasHint(box));
}"""


def report_of(workload, folder, **options):
    result = socsim.simulate(workload, **options)
    return write_report(showing.shown(result, explain(result)), folder / "report.html")


def view_ms(page):
    return [float(each.replace(",", "")) for each in re.findall(r"[\d,.]+", page.inner_text("#view-range"))]


def spot(page, label, time_ms):
    """Where a time is on the row of that label, as a reader would find it."""
    page.locator("#gantt-plot").scroll_into_view_if_needed()
    plot = page.locator("#gantt-plot").bounding_box()
    row = page.locator("#gantt-labels b").get_by_text(label, exact=True).bounding_box()
    from_ms, to_ms = view_ms(page)
    return plot["x"] + plot["width"] * (time_ms - from_ms) / (to_ms - from_ms), row["y"] + row["height"] / 2


def expect_painted(page, text):
    page.wait_for_function("text => painted.has(text)", arg=text, timeout=10_000)


def test_the_verdict_comes_first(open_page, tmp_path):
    page = open_page(report_of(three_stages(), tmp_path))
    sections = page.eval_on_selector_all("section", "all => all.map((each) => each.id)")
    assert sections == ["verdict", "timeline", "loads", "graph", "advice", "origins"]
    expect(page.locator("#verdict")).to_contain_text("The buffers of 'd1' limit the rate")
    expect(page.locator("#verdict")).to_contain_text("142.86 fps")
    expect(page.locator(".diagram .limits .name")).to_have_text("d1 [1]")
    expect(page.locator("#advice code").first).to_have_text("--set data.d1.buffers=2")
    expect(page.locator("#verdict")).to_contain_text(f"Advice: {page.inner_text('#advice li p >> nth=0')}")
    expect(page.locator("#graph th").nth(2)).to_have_text("Time")
    page.context.grant_permissions(["clipboard-read", "clipboard-write"])
    page.click("#advice .copy >> nth=0")
    expect(page.locator("#advice .copy").first).to_have_text("Copied")
    assert page.evaluate("navigator.clipboard.readText()") == "--set data.d1.buffers=2"
    page.evaluate("() => { navigator.clipboard.writeText = () => Promise.reject(); }")
    page.click("#recipe .copy")
    expect(page.locator("#recipe .copy")).to_have_text("Press Ctrl+C")


def test_hovering_says_what_ran_and_why_it_waited(open_page, tmp_path):
    page = open_page(report_of(three_stages(), tmp_path))
    page.mouse.move(*spot(page, "DSP1", 15))
    tip = page.locator("#tip")
    expect(tip).to_contain_text("n0, frame 2")
    expect(tip).to_contain_text("2.00 ms on DSP1, from 14.00 to 16.00 ms")
    expect(tip).to_contain_text("No buffer of 'd1' was free until 'n1' (frame 1) ended")
    page.mouse.move(*spot(page, "d2", 5))
    expect(tip).to_contain_text("1 of 3 buffers in use")
    page.mouse.move(*spot(page, "DDR", 4))
    expect(tip).to_contain_text("200 MB/s read, 200 MB/s written")
    page.mouse.move(*spot(page, "DSP1", 18))
    expect(tip).to_be_hidden()


def test_the_wheel_scrolls_the_page_or_with_ctrl_zooms_and_a_drag_pans(open_page, tmp_path):
    page = open_page(report_of(three_stages(), tmp_path))
    before, picture = view_ms(page), page.locator("#gantt-plot").screenshot()
    page.mouse.move(*spot(page, "DSP2", 30))
    scrolled_px = page.evaluate("scrollY")
    page.mouse.wheel(0, 100)
    page.wait_for_function("before => scrollY >= before + 99", arg=scrolled_px)
    assert view_ms(page) == before
    x, y = spot(page, "DSP2", 30)
    page.mouse.move(x, y)
    page.keyboard.down("Control")
    page.mouse.wheel(0, -200)
    page.keyboard.up("Control")
    page.wait_for_function("() => gantt.view.fromMs > 0")
    zoomed = view_ms(page)
    assert before[0] < zoomed[0] < 30 < zoomed[1] < before[1]
    assert page.locator("#gantt-plot").screenshot() != picture
    page.mouse.down()
    page.mouse.move(x - 200, y, steps=4)
    page.mouse.up()
    panned = view_ms(page)
    assert panned[0] > zoomed[0]
    assert panned[1] - panned[0] == pytest.approx(zoomed[1] - zoomed[0], abs=0.2)
    expect(page.locator("#followed")).to_be_empty()
    page.click("#show-all")
    assert view_ms(page) == [0, 141]
    page.keyboard.press("+")
    assert view_ms(page) == pytest.approx([35.25, 105.75], abs=0.06)
    page.locator("#gantt-plot").press("ArrowRight")
    assert view_ms(page) == pytest.approx([49.35, 119.85], abs=0.06)
    page.locator("#follow-frame").press("-")  # a key that is typed into a field does not zoom
    assert view_ms(page)[0] > 49
    page.locator("#gantt-plot").press("-")
    assert view_ms(page) == [0, 141]


def test_a_click_follows_a_frame_and_a_link_follows_what_held_it_up(open_page, tmp_path):
    page = open_page(report_of(three_stages(), tmp_path))
    page.mouse.click(*spot(page, "DSP2", 25))
    followed = page.locator("#followed")
    expect(followed).to_contain_text("Following frame 3: 8.00 ms")
    expect(followed.locator("td:nth-child(3)")).to_have_text(["21.00", "23.00", "28.00"])
    expect(followed.locator(".chosen th")).to_have_text("n1")
    followed.get_by_role("button", name="'n1' (frame 2)").click()
    expect(followed).to_contain_text("Following frame 2")
    page.fill("#follow-frame", "17")
    assert view_ms(page)[0] < 17 * 7 < view_ms(page)[1]
    page.keyboard.press("Escape")
    expect(followed).to_be_empty()


def test_on_a_phone_the_page_fits_and_a_tap_follows(open_page, tmp_path):
    page = open_page(report_of(three_stages(), tmp_path), 360, has_touch=True)
    page.touchscreen.tap(*spot(page, "DSP2", 11))
    expect(page.locator("#followed")).to_contain_text("Following frame 1")
    assert page.evaluate("document.documentElement.scrollWidth") == 360
    page.wait_for_function(HINTS_ARE_RIGHT)


def test_on_a_phone_a_pinch_zooms_and_a_swipe_up_still_scrolls(open_page, tmp_path):
    page = open_page(report_of(three_stages(), tmp_path), 360, has_touch=True)
    session, (x, y) = page.context.new_cdp_session(page), spot(page, "DSP2", 12)

    def gesture(fingers_at):
        for step in range(6):
            fingers = [
                {"x": x + dx, "y": y + dy, "id": index} for index, (dx, dy) in enumerate(fingers_at(step))
            ]
            session.send(
                "Input.dispatchTouchEvent",
                {"type": "touchMove" if step else "touchStart", "touchPoints": fingers},
            )
        session.send("Input.dispatchTouchEvent", {"type": "touchEnd", "touchPoints": []})

    gesture(lambda step: [(-20 - 10 * step, 0), (20 + 10 * step, 0)])
    page.wait_for_function("() => gantt.view.fromMs > 0")
    scrolled_px = page.evaluate("scrollY")
    gesture(lambda step: [(0, -20 * step)])
    page.wait_for_function("before => scrollY > before", arg=scrolled_px)


def test_names_stay_text_everywhere(open_page, tmp_path):
    page = open_page(report_of(awkward_names(), tmp_path, pixels=1))
    assert page.title() == f"{AWKWARD[0]} on ideal"
    page.click("#show-all")
    executions = socsim.simulate(awkward_names()).timeline.query("frame == 1 and graph == '$$x$$'")
    for row in executions.itertuples():
        page.evaluate("([from, to]) => gantt.show(from, to)", [row.start_ms - 1, row.end_ms + 1])
        expect_painted(page, f"{row.node} 1")
        page.mouse.move(*spot(page, row.target, row.start_ms + 2))
        expect(page.locator("#tip b")).to_have_text(f"{row.node}, frame 1 of $$x$$")
    page.mouse.click(*spot(page, row.target, row.start_ms + 2))
    for name in AWKWARD:
        for part in ("#followed", ".diagram", "#graph table", "#gantt-labels", "#origins"):
            expect(page.locator(part).first).to_contain_text(name)
    assert page.locator("main script, img:not([src^='data:'])").count() == 0


def test_a_long_run_draws_no_more_than_a_short_one_and_states_its_cap(open_page, tmp_path, monkeypatch):
    monkeypatch.setattr(timeline, "MAX_EXECUTIONS", 50_000)
    page = open_page(report_of(three_stages(17_000), tmp_path))
    expect(page.locator("#timeline .note")).to_contain_text("Only the first 50,000 of 51,000 executions")
    for _ in range(12):
        page.click("#zoom-out")
        assert (
            page.evaluate("gantt.drawn.bars.length + gantt.drawn.areas.flatMap((each) => each.xs).length")
            < 8000
        )
    assert view_ms(page)[1] > 100_000
    page.fill("#follow-frame", "16000")
    expect_painted(page, "n1 16000")


def test_dropped_frames_are_drawn(open_page, tmp_path):
    page = open_page(report_of(dropping_camera(), tmp_path))
    page.click("#show-all")
    dropped = socsim.simulate(dropping_camera()).summary()["graphs"]["main"]["dropped_frames"]
    assert page.evaluate("gantt.drawn.drops.length") == dropped > 0
    expect(page.locator(".stat", has_text="Dropped")).to_contain_text(f"{dropped} framesof {dropped + 20}")


def test_a_preempted_node_shows_where_it_did_not_run(open_page, tmp_path):
    page = open_page(report_of(preemption(), tmp_path))
    urgent = socsim.simulate(preemption()).timeline.query("node == 'urgent'").iloc[0]
    pause = page.evaluate("gantt.drawn.pauses[0]")
    assert (pause["left"], pause["right"]) == pytest.approx((urgent.start_ms, urgent.end_ms))
    page.mouse.move(*spot(page, "DSP_C7_1_PRI_2", 20))
    expect(page.locator("#tip")).to_contain_text("preempted or waited for its engine for 4.0")


def test_a_followed_frame_stays_in_its_own_part_of_a_pipeline(open_page, tmp_path):
    caps = "video/x-raw,format=NV12,width=64,height=48,framerate={}/1"
    line = " ".join(
        f"videotestsrc name={name} is-live=true ! {caps.format(fps)} ! identity name={name}_work sleep-time=3000 "
        "! fakesink"
        for name, fps in (("fast", 25), ("slow", 10))
    )
    page = open_page(
        report_of({"runtime": "gstreamer", "soc": "ideal", "pipeline": line}, tmp_path, frames=30)
    )
    page.select_option("#follow-graph", "slow")
    page.fill("#follow-frame", "5")
    expect(page.locator("#followed")).to_contain_text("Following frame 5 of slow: 3.0")
    expect(page.locator("#followed")).not_to_contain_text("fast")


def test_a_node_that_waits_for_another_target_of_its_core_does_not_blame_its_thread(open_page, tmp_path):
    page = open_page(write_report(showing.shown(socsim.simulate("adas", frames=6)), tmp_path / "report.html"))
    page.select_option("#follow-graph", "lanes")
    page.fill("#follow-frame", "1")
    expect(page.locator("#followed")).to_contain_text(
        "The core that serves DSP_C7_1_PRI_2 was busy until 'detect'"
    )
    expect(page.locator("#followed")).to_contain_text(
        "from the start of 'road_scaler' to the end of 'segment'"
    )
    expect(page.locator("main")).to_contain_text("a camera sends the frame")


@pytest.mark.parametrize(
    ("name", "node", "pictures"),
    [("ive_motion", "erode", "overlay"), ("deepstream_cars", "primary", "camera-3")],
)
def test_another_runtime_brings_its_own_figures_and_pictures(open_page, tmp_path, name, node, pictures):
    page = open_page(report_of(name, tmp_path, frames=12, pixels=1))
    expect(page.locator(".diagram")).to_contain_text(node)
    assert page.locator("#runtime table").count()
    expect(page.locator("#pictures")).to_contain_text(pictures)
    assert page.evaluate("[...document.images].every((image) => image.naturalWidth > 0)")
    page.locator("#timeline").evaluate("section => section.scrollIntoView()")
    page.fill("#follow-frame", "3")
    expect(page.locator("#followed")).to_contain_text(node)
    expect(page.locator("#followed")).to_be_in_viewport(ratio=1)


def test_each_figure_says_where_it_comes_from(open_page, tmp_path):
    soc = tmp_path / "mine.yaml"
    soc.write_text(
        "extends: ideal\nddr: {rate_mt_s: {value: 3200, documented: the data sheet}}\n"
        "engines:\n  mine: {kernels: {not: {cycles: {pixel: 2}, fitted: my board},"
        " box_3x3: {cycles: {pixel: 3}, assumed: unused}}}\ntargets: {MINE: {engine: mine}}\n"
    )
    workload = {
        "soc": str(soc),
        "data": {"a": {"image": "64x48", "format": "U8"}, "b": {}},
        "nodes": {
            "invert": {"kernel": "not", "target": "MINE", "in": ["a"], "out": ["b"]},
            "timed": {"time": "1ms", "target": "DSP1", "in": ["b"]},
        },
    }
    page = open_page(report_of(workload, tmp_path))
    expect(page.locator("#graph .origin")).to_have_text(["fitted", "given"])
    page.click("#origins summary")
    text = " ".join(page.inner_text("#origins details").split())
    assert "fitted my board (doubt 20%) engines.mine.kernels.not.cycles.pixel = 2" in text
    assert "documented the data sheet ddr.rate_mt_s = 3200" in text
    assert "unused" not in text


def test_a_graph_that_is_too_large_to_draw_says_so(tmp_path, monkeypatch):
    monkeypatch.setattr(diagram, "MAX_BOXES", 6)
    assert (
        "more than 6 nodes and data objects is not drawn" in report_of(three_stages(), tmp_path).read_text()
    )


def test_the_same_run_gives_the_same_bytes(tmp_path):
    first, second = (report_of(awkward_names(), tmp_path / name, pixels=1).read_bytes() for name in "ab")
    assert first == second


def test_a_followed_batch_has_its_own_frames_and_each_wait_its_true_cause(open_page, tmp_path):
    workload = socsim.load("deepstream_cars").with_settings({"frames": 90, "reinfer": 0})
    result = socsim.simulate(workload)
    page = open_page(write_report(showing.shown(result, None), tmp_path / "report.html"))
    page.fill("#follow-frame", "40")
    text = page.inner_text("#followed")
    span_ms = float(re.search(r"frame 40: ([\d,.]+) ms", text)[1].replace(",", ""))
    assert span_ms <= result.summary()["graphs"]["main"]["latency_ms"]["max"]
    assert "to read its previous input" in text and "It waited for a timer after 'make.parse' ended" in text
    assert "the core that serves" not in text
