"""Each page says how it was made. These tests read the HTML, and need no browser."""

import html
import re
import shlex
from pathlib import Path

import pytest

import socsim
from socsim.explore.showing import shown
from socsim.views.report.run_page import report_html
from tests.views.scenes import three_stages

FILE = "my chain.yaml"
JITTER = ["--set", "nodes.n0.time={mean: 2ms, stddev: 1ms}", "--seed", "5"]


def text_of(page, pattern):
    return html.unescape(re.sub("<[^>]*>", "", re.search(pattern, page, re.DOTALL)[1]))


def command_of(page):
    program, *arguments = shlex.split(text_of(page, 'id="recipe".*?<code>(.*?)</code>'))
    assert program == "socsim"
    return arguments


@pytest.mark.parametrize(
    "arguments",
    [
        ["run", FILE, *JITTER, "--frames", "12", "--pixels", "1"],
        ["sweep", FILE, *JITTER, "--vary", "depth=1,2", "--vary", "buffers=1,2"],
        ["compare", FILE, *JITTER, "--set-b", "depth=1"],
        ["tune", FILE, "--fps", "150", "--pin", "targets"],
        ["choose", FILE, "--fps", "100", "--soc", "j721e", "--pin", "targets"],
    ],
    ids=lambda arguments: arguments[0],
)
def test_a_page_has_the_command_and_the_file_that_made_it(socsim_command, arguments):
    socsim.load(three_stages(description="<b>mine</b>")).save(FILE)
    assert socsim_command(*arguments, "--out", "out", "--json").status == 0
    page = Path("out/report.html").read_text()
    repeated = command_of(page)
    assert repeated[:2] == arguments[:2]
    options = (sorted(zip(words[2::2], words[3::2], strict=True)) for words in (repeated, arguments))
    assert next(options) == next(options)
    assert text_of(page, "<pre[^>]*>(.*?)</pre>") == Path(FILE).read_text()


def test_a_run_from_python_can_be_repeated_from_its_page_alone(socsim_command):
    workload = socsim.load(three_stages()).with_settings({"nodes.n1.time": "5ms +- 2ms"})
    page = report_html(shown(socsim.simulate(workload, seed=7)))
    Path("workload.yaml").write_text(text_of(page, "<pre[^>]*>(.*?)</pre>"))
    fps = text_of(page, "Frame rate</dt>.*?<b>(.*?)</b>")
    assert f"\n{fps} fps" in socsim_command(*command_of(page)).out


def test_an_exported_page_gives_the_run_with_its_flags(socsim_command):
    socsim_command("export", "dof", "--frames", 8, "--out", "page.html")
    page = Path("page.html").read_text()
    assert command_of(page) == ["run", "dof", "--frames", "8"]
    assert "<pre" not in page.partition("<script")[0]  # the reader has the bundled workloads
