"""The generated reference pages. `make generated` brings them up to date."""

import pytest

from docs.generate.__main__ import PAGES
from tests.docs.pages import ROOT


@pytest.mark.parametrize("name", PAGES)
def test_the_page_is_up_to_date(name):
    assert (ROOT / "docs" / name).read_text(encoding="utf-8") == PAGES[name](), "Run: python -m docs.generate"
