"""What the live page does alike for every runtime."""

import pytest
from playwright.sync_api import expect

import socsim
from socsim.data.files import bundled_folder
from tests.web.serving import serving


@pytest.fixture(scope="module")
def folder(tmp_path_factory):
    folder = tmp_path_factory.mktemp("served")
    text = (bundled_folder("workloads") / "dof.yaml").read_text()
    text = text.replace("soc: j721e", "soc: board.yaml").replace("frames: 300", "frames: 40")
    (folder / "app.yaml").write_text(text.replace("show_flow:", '"<img src=x onerror=alert(1)>":'))
    (folder / "board.yaml").write_text("extends: j721e\n")
    (folder / "other.yaml").write_text("extends: j721e\nsecret: in the file\n")
    return folder


@pytest.fixture(scope="module")
def address(folder):
    with serving("app.yaml", "--seed", 3, folder=folder) as address:
        yield address


@pytest.fixture(scope="module")
def page(address, open_live):
    with open_live(address) as live:
        yield live


@pytest.fixture
def live(page):
    yield page
    page.page.evaluate("send({do: 'reset'}); send({do: 'unpin'})")
    page.settle()


def set_any(live, setting, value):
    live.tab("Settings")
    live.page.get_by_label("Setting", exact=True).fill(setting)
    live.page.get_by_label("Value", exact=True).fill(value)
    live.press("Set")


def test_a_refused_value_stays_in_its_field_until_it_is_mended(live):
    before = live.headline
    live.set("depth", 999)
    expect(live.page.locator("#problem")).to_contain_text("TIOVX allows 15")
    assert (live.field("depth").input_value(), live.headline) == ("999", before)
    live.set("depth", "")
    expect(live.page.locator("#problem")).to_have_count(0)
    assert (live.field("depth").input_value(), live.changes) == ("3", [])


def test_a_setting_cannot_read_a_file_that_the_workload_does_not_name(live, folder):
    set_any(live, "soc", str(folder / "other.yaml"))
    expect(live.page.locator("#problem")).to_contain_text("only the files that the workload names")
    assert "secret" not in live.page.inner_text("#problem")
    live.set("soc", "j721s2").set("soc", "board.yaml")
    expect(live.page.locator("h1")).to_contain_text("dof on board")


def test_another_soc_drops_the_clocks_and_moves_nodes_off_targets_that_it_lacks(live):
    live.set("soc", "j784s4").set("nodes.pyramid.target", "VPAC2_MSC1").set("soc.engines.dof.clock", "100MHz")
    before = live.changes
    assert live.set("soc", "j721s2").changes == ["soc=j721s2", "nodes.pyramid.target=VPAC_MSC1"]
    set_any(live, "nodes.visualize.target", "DSP9")
    expect(live.page.locator("#problem")).to_contain_text("DSP9")
    assert live.press("Undo").press("Undo").changes == before

    live.tab("Search")
    live.page.get_by_label("Setting 1").fill("soc")
    live.page.get_by_label("Values 1").fill("j721e")
    live.press("Sweep").press("Load point 1")
    assert live.changes == ["soc=j721e", "nodes.pyramid.target=VPAC_MSC1"]
    expect(live.page.locator("#points .chosen")).to_contain_text("{}, {}, {}".format(*live.headline))


def test_an_edit_in_the_file_wins_over_the_page_and_the_soc_file_is_followed_too(live, folder):
    text = (folder / "app.yaml").read_text()
    live.set("depth", 1).set("data.pyr.buffers", 4)
    try:
        (folder / "draft").write_text(text.replace("depth: 3", "depth: 2"))
        (folder / "draft").replace(folder / "app.yaml")  # as editors save
        expect(live.field("depth")).to_have_value("2")
        assert live.changes == ["data.pyr.buffers=4"]
        expect(live.page.locator("#notice")).to_contain_text("depth")
        (folder / "app.yaml").write_text(text.replace("depth: 3", "depth: 99"))
        expect(live.page.locator("#problem")).to_contain_text("TIOVX allows 15")
        expect(live.set("depth", 4).page.locator("#problem")).to_have_count(0)
        (folder / "board.yaml").write_text("extends: j721e\nddr: {rate_mt_s: 1600}\n")
        expect(live.field("soc.ddr.rate_mt_s")).to_have_value("1600")
    finally:
        (folder / "app.yaml").write_text(text)
        (folder / "board.yaml").write_text("extends: j721e\n")
    expect(live.field("soc.ddr.rate_mt_s")).to_have_value("4266")
    expect(live.field("depth")).to_have_value("3")


def test_a_downloaded_workload_finds_its_soc_file_from_another_folder(live, tmp_path):
    live.set("depth", 2)
    (graph,) = socsim.simulate(live.download("Workload", tmp_path), seed=3).summary()["graphs"].values()
    assert live.headline[0] == f"{graph['fps']:.2f} fps"
    assert "--seed 3" in live.page.text_content("#exports .command code")


def test_the_answer_of_a_tune_is_loaded(live, folder):
    live.tab("Search")
    live.page.fill("[name=fps]", "30")
    live.press("Tune")
    expect(live.page.locator("#answer")).to_contain_text("Proven best")
    live.press("Load point 1")
    tuned = socsim.tune(folder / "app.yaml", fps=30, seed=3)
    assert sorted(live.changes) == sorted(f"{name}={value}" for name, value in tuned.settings.items())

    live.page.fill("[name=fps]", "900")
    live.press("Tune")
    expect(live.page.locator("#answer")).to_contain_text("cannot reach 900 fps")
    (folder / "board.yaml").write_text("extends: j721e  # edited\n")
    expect(live.page.locator("#outdated")).to_be_visible()


def test_too_large_a_sweep_is_refused(live):
    live.tab("Search")
    live.page.get_by_label("Setting 1").fill("frames")
    live.page.get_by_label("Values 1").fill("1..1001")
    live.press("Sweep")
    expect(live.page.locator("#answer")).to_contain_text("1,000")


def test_the_keyboard_reaches_every_control_and_keeps_its_place(live):
    page, keyboard = live.page, live.page.keyboard
    live.tab("Settings")
    live.field("depth").focus()
    for key in ("ArrowUp", "ArrowUp", "ArrowUp", "ArrowDown"):
        keyboard.press(key)
    assert live.settle().changes == ["depth=5"]
    expect(live.field("depth")).to_be_focused()
    keyboard.press("Control+z")
    expect(live.settle().field("depth")).to_have_value("6")

    live.set("depth", 1)
    page.locator("#advice").get_by_role("button", name="Apply").first.focus()
    keyboard.press("Enter")
    assert live.settle().changes != ["depth=1"]
    assert page.evaluate("byId('report').contains(document.activeElement)")

    page.wait_for_selector("#advice")
    page.evaluate("addEventListener('focusin', ({ target }) => (target.wasFocused = true))")
    controls = "[...document.querySelectorAll('a[href], button:enabled, input, select, summary')]"
    for tab in ("Settings", "Search", "Export"):
        live.button(tab).focus()
        keyboard.press("Enter")
        live.button("Undo").focus()
        last = page.evaluate_handle(f"{controls}.findLast((each) => each.checkVisibility())")
        for _ in range(200):
            keyboard.press("Tab")
            if last.evaluate("last => last === document.activeElement") or (
                tab != "Settings" and page.evaluate("byId('report').contains(document.activeElement)")
            ):
                break
        missed = f"{controls}.filter((each) => each.checkVisibility() && !each.wasFocused)"
        assert page.evaluate(f"{missed}.map((each) => each.outerHTML)") == []


def test_a_second_tab_shows_the_same_state_and_fits_a_phone(live, address, open_live):
    live.set("depth", 2).press("Pin as baseline")
    with open_live(address, width=375, has_touch=True) as phone:
        assert phone.headline == live.headline
        expect(phone.page.locator("#baseline-plot")).to_be_visible()
        expect(phone.field("depth")).to_be_hidden()
        phone.set("depth", 1)
        expect(live.field("depth")).to_have_value("1")
        assert phone.page.evaluate("document.documentElement.scrollWidth") == 375


def test_an_edit_of_a_plugin_is_followed(tmp_path, open_live):
    plugin = tmp_path / "mine.py"
    source = (
        "import socsim\n@socsim.kernel(cost=lambda picture: '{}')\ndef mine(picture):\n    return picture\n"
    )
    plugin.write_text(source.format("20ms"))
    (tmp_path / "app.yaml").write_text(
        "soc: ideal\nframes: 10\ndata: {a: {image: 64x64, format: U8}, b: {}}\n"
        "nodes: {copy: {kernel: mine, in: [a], out: [b]}}\n"
    )
    with serving("app.yaml", "--plugin", "mine.py", folder=tmp_path) as address, open_live(address) as live:
        assert live.headline[0] == "50.00 fps"
        plugin.write_text("import socsim\nsocsim.nothing\n")
        expect(live.page.locator("#problem .wrong")).to_have_text("2socsim.nothing")
        plugin.write_text(source.format("40ms"))
        expect(live.page.locator("#headline")).to_contain_text("25.00 fps")
        assert f"--plugin {plugin}" in live.page.text_content("#exports .command code")
