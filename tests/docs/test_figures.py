"""The figures in the manual's prose agree with the code and the reports. A new figure needs a line in claims.py."""

import re

import pytest

from tests.docs.claims import CLAIMS
from tests.docs.pages import PAGES, ROOT, prose

FIGURE = re.compile(r"\d(?:%|,\d{3}| (?:ms|us|fps|ppm|[kMG]i?B|times|Hz|cycles|pixels|frames|buffers)\b)")
GENERATED = ("api.md", "commands.md", "elements.md", "kernels.md", "keys.md", "socs.md")
PARTLY_CLAIMED = ("limits.md",)


def check_figures(name, text):
    claims, text = CLAIMS.get(name, list)(), prose(text)
    for claim in claims:
        assert claim in text, f"{name} should say: {claim}"
    for claim in claims:
        text = text.replace(claim, "")
    if name not in PARTLY_CLAIMED:
        text = re.sub("`[^`]*`", "", text)  # a value that a user types is no claim
        unchecked = [text[: found.end()][-40:] for found in FIGURE.finditer(text)]
        assert not unchecked, f"{name} has figures that nothing checks: {unchecked}"


@pytest.mark.parametrize(
    "page", [each for each in PAGES if each.name not in GENERATED], ids=lambda page: page.name
)
def test_the_figures_are_those_of_the_code_and_the_reports(page):
    check_figures(page.name, page.read_text())


def test_a_change_to_any_digit_of_the_readmes_accuracy_fails():
    text = (ROOT / "README.md").read_text()
    section = re.search(r"^## Accuracy.*?^## ", text, re.M | re.S)
    places = [section.start() + digit.start() for digit in re.finditer(r"\d", section[0])]
    assert len(places) > 50
    for at in places:
        with pytest.raises(AssertionError, match="should say"):
            check_figures("README.md", f"{text[:at]}{(int(text[at]) + 1) % 10}{text[at + 1 :]}")


def test_a_figure_that_nothing_checks_fails():
    with pytest.raises(AssertionError, match="nothing checks"):
        check_figures("tutorial.md", "It runs at 45 fps.")
