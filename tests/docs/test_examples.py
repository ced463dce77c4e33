"""The manual's examples run, and print what it shows. Each page runs in order, in a folder of its own.

In a `console` block, the lines after a command must be among the lines that it prints, in that order.
In a `python` block, the comment after a `print` is such a line. In both, `...` stands for any text.
"""

import contextlib
import io
import re
import shlex
import shutil
from pathlib import Path

import pytest

from socsim.kernels import registry
from tests.docs.pages import BLOCK, PAGES, ROOT

READERS_FILES = ROOT / "tests/data/docs"
RUNNABLE = [page for page in PAGES if re.search(r"^```(console|python)", page.read_text(), re.M)]


def check_printed(shown_lines, printed):
    lines = iter(" ".join(line.split()) for line in printed.splitlines())
    for shown in shown_lines:
        pattern = ".*".join(map(re.escape, " ".join(shown.split()).split("...")))
        assert any(re.fullmatch(pattern, line) for line in lines), f"Not printed: {shown}\n\n{printed}"


def run_console(text, socsim_command):
    for example in re.split(r"^\$ ", text.replace("\\\n", ""), flags=re.M)[1:]:
        command, *shown = (line for line in example.splitlines() if line and not line.startswith("#"))
        program, *arguments = shlex.split(command, comments=True)
        assert program == "socsim"
        ran = socsim_command(*arguments)
        assert ran.status == 0, f"{command}\n{ran.err}"
        check_printed(shown, ran.out)


def run_page(text, socsim_command):
    names = {"__name__": "example"}
    for language, title, block in BLOCK.findall(text):
        if title:
            Path(title).write_text(block)
        elif language == "console":
            run_console(block, socsim_command)
        elif language == "python":
            with contextlib.redirect_stdout(io.StringIO()) as printed:
                exec(block, names)
            check_printed(re.findall(r"^ *print\(.*\)  # (.*)", block, re.M), printed.getvalue())


@pytest.mark.parametrize("page", RUNNABLE, ids=lambda page: page.name)
def test_the_examples_print_what_the_page_shows(page, socsim_command, monkeypatch):
    monkeypatch.setattr(registry, "_kernels", dict(registry.all_kernels()))  # a page may declare its own
    shutil.copytree(READERS_FILES, ".", dirs_exist_ok=True)
    run_page(page.read_text(), socsim_command)


@pytest.mark.parametrize(
    ("page", "right", "wrong"),
    [
        ("```console\n$ socsim run not_scale --frames 5\n{} fps ...\n```", "22.68", "22.69"),
        ("```console\n$ socsim run not_scale --frames 5\n{} fps ...\n```", "22.68", "2.68"),
        ("```python\nprint(6 * 7)  # {}\n```", "42", "4"),
        ("```python\nprint(1)  # {}\nprint(2)  # 2\n```", "1", "2"),
    ],
)
def test_a_wrong_figure_in_an_example_fails(page, right, wrong, socsim_command):
    run_page(page.format(right), socsim_command)
    with pytest.raises(AssertionError, match="Not printed"):
        run_page(page.format(wrong), socsim_command)
