"""The links lead somewhere, and the README leads to every page."""

import re

import pytest

from tests.docs.pages import PAGES, ROOT, prose

REPORTS = sorted((ROOT / "reports").glob("*.md"))


@pytest.mark.parametrize("page", [*PAGES, *REPORTS], ids=lambda page: f"{page.parent.name}/{page.name}")
def test_the_links_lead_somewhere(page):
    for target, anchor in re.findall(r"\]\((?!https?:)([^)#]*)#?([^)]*)\)", prose(page.read_text())):
        linked = page.parent / target if target else page
        assert linked.exists(), target
        if anchor:
            headings = re.findall(r"^#+ (.*)", linked.read_text(), re.M)
            assert anchor in [re.sub(r"[^\w -]", "", each).lower().replace(" ", "-") for each in headings]


@pytest.mark.parametrize(("index", "pages"), [("README.md", PAGES), ("reports/README.md", REPORTS)])
def test_an_index_names_every_page(index, pages):
    text = (ROOT / index).read_text()
    assert [page.name for page in pages if page.name != "README.md" and f"{page.name})" not in text] == []
