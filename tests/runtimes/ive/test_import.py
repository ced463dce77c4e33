"""The page in pages/ is a Hi3516EV200 camera's, from a proc dump that is public on GitHub."""

import json
import re
from pathlib import Path

import pytest

import socsim
from socsim.runtimes.ive.importer.draft import CALLS

PAGE = (Path(__file__).parent / "pages/hi3516ev200.txt").read_text()
DRIVER, DETECTOR = PAGE[: PAGE.index("[MD]")], PAGE[PAGE.index("[MD]") :]
CHANNEL = DETECTOR.splitlines()[-1]


def counting(page, **counts):
    """The page with other figures under some names."""
    lines = page.splitlines()
    for index, line in enumerate(lines):
        if set(names := line.split()) & set(counts):
            figures = zip(names, lines[index + 1].split(), strict=True)
            lines[index + 1] = " ".join(str(counts.get(name, figure)) for name, figure in figures)
    return "\n".join(lines) + "\n"


@pytest.fixture
def imported(socsim_command):
    def run(text, *more, encoding="utf-8"):
        Path("page.txt").write_text(text, encoding=encoding)
        status, out, err = socsim_command("import", "page.txt", "--out", "w.yaml", "--json", *more)
        assert status == 0, err
        return json.loads(out)

    return run


def calls_a_frame():
    invoked = socsim.simulate("w.yaml", frames=1).summary()["ive"]["proc"]["invoked"]
    return {name.removeprefix("ive."): count for name, count in invoked.items()}


def test_the_cameras_page_gives_its_detector_and_its_interrupts(imported):
    found = imported(PAGE)
    assert found["soc"] == "hi3516ev200"
    assert calls_a_frame() == {"dma": 1, "sad": 2, "ccl": 2, "add": 1}
    assert socsim.load("w.yaml").spec.nodes["compare"].params["thr"] == 1000
    assert found["figures"]["CntPerSec"] == {"measured": 75, "simulated": pytest.approx(75), "taken": False}
    assert found["figures"]["CostTmPerFrm, us"]["measured"] == 19842


def test_the_table_sets_simulated_beside_measured(socsim_command):
    Path("page.txt").write_text(PAGE)
    out = socsim_command("import", "page.txt", "--out", "w.yaml").out
    assert re.search(r"interrupts a frame +5\.0 +5\.0", out)


def test_a_terminals_log_of_all_the_modules_reads_the_same(imported):
    other = "[RC] Version: [Hi3516EV200_MPP_V1.0.1.1]\nW H RunTm\n1 2\n"
    unnamed = "Module: [MIPI_RX]\n-----MIPI DEV ATTR-----\nW H\n1920 1080\n"
    prompt = "\x1b[1;32m~ #\x1b[0m date +%s\n1700000000\n"
    lines = f"~ # cat /proc/umap/*\n{other}{DRIVER}{prompt}{other}{DETECTOR}{unnamed}".splitlines()
    log = "".join(f"[2024-01-02 10:11:12.345] {line}\r\n" for line in lines)
    assert imported(log, encoding="utf-16")["figures"] == imported(PAGE)["figures"]


def test_the_later_layout_of_the_detectors_page(imported):
    text = """---md chn attr---
        no. w h alg sad_mode sad_out_ctrl sad_thr ccl_mode ccl_init_thr
        0 704 576 1 1 0 200 1 16
        1 704 576 1 1 0 200 1 16
        ccl_step xwt ywt frm_rate cost_tm_per_frm
        4 32768 32768 10 2625
        4 32768 32768 10 2630"""
    assert imported(text, "--soc", "hi3559a")["figures"]["fps"]["simulated"] == 10
    assert calls_a_frame() == {"dma": 2, "sad": 2, "ccl": 2}


def test_a_program_that_copies_nothing_but_also_dilates(imported):
    imported(counting(PAGE, DMA=244, Dilate=137774).replace("Hi3516EV200", "Hi3518EV200"))
    assert calls_a_frame() == {"sad": 2, "ccl": 2, "add": 1, "dilate": 1}


def test_counts_alone_give_the_rate_and_say_what_is_guessed(imported):
    found = imported(counting(DRIVER, KCF=137774))
    assert found["figures"]["fps"]["measured"] == pytest.approx(15, abs=0.02)
    assert calls_a_frame() == {"dma": 1, "sad": 2, "ccl": 2, "add": 1}
    assert all(any(word in note for note in found["notes"]) for word in ("640x360 is assumed", "KCF"))


def test_every_operator_that_the_import_knows_can_be_simulated(imported):
    names = {name.lower(): name for name in DRIVER.split()}
    imported(counting(DRIVER, **{names[name]: 137774 for name in CALLS}), "--soc", "hi3559a")
    assert calls_a_frame() == {call.operator: 1 for call in CALLS.values()}


def test_of_two_pages_only_what_lies_between_them_counts(imported):
    later = counting(DRIVER, Sobel=250, RunTm=9199, TotalIntCnt=689848, TotalIntCostTm=6033300, CntPerSec=25)
    assert imported(DRIVER + later)["figures"]["fps"]["measured"] == 25
    assert calls_a_frame() == {"sobel": 1}


@pytest.mark.parametrize(
    ("text", "message"),
    [
        (PAGE.replace(CHANNEL, CHANNEL[:80]), r"page.txt:\d+: this line has \d+ figures under 14 names"),
        (PAGE.replace("SadMode", "Sad?ode"), "14 figures under 0 names"),
        (PAGE[: PAGE.index("CostTm ")], "no figure under 'RunTm'"),
        (counting(DRIVER, DMA=0, Add=0, CCL=0, SAD=0), "no call of any operator"),
        (PAGE.replace("Hi3516EV200", "Hi3531DV200"), "no chip 'hi3531dv200'.*--soc"),
        (DRIVER + DETECTOR.replace("Hi3516EV200", "Hi3559AV100"), "Import each board by itself"),
        (counting(PAGE, SadMode=7), "SadMode is 7"),
        (counting(PAGE, GMM=137774), "cannot be simulated on hi3516ev200.*ive.gmm"),
        (counting(PAGE, Sobel=10**15), "over the limit"),
    ],
    ids=range(9),
)
def test_a_page_that_cannot_be_used_gets_one_error(socsim_command, text, message):
    Path("page.txt").write_text(text)
    status, _, err = socsim_command("import", "page.txt", "--out", "w.yaml")
    assert status == 2
    assert re.search(message, " ".join(err.split()))
    assert not Path("w.yaml").exists()
