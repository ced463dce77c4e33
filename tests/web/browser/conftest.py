from contextlib import contextmanager

import pytest

from tests.browsers import chromium, watch
from tests.web.browser.live_page import LivePage


@pytest.fixture(scope="module")
def open_live():
    """Opens an address. It fails if the page logs an error, opens a dialog, or asks another server."""

    @contextmanager
    def open_address(address, width=1366, **options):
        page, trouble = browser.new_page(viewport={"width": width, "height": 800}, **options), []
        watch(page, address, trouble)
        live = LivePage(page)
        page.goto(address)
        yield live.settle()
        page.close()
        assert trouble == []

    with chromium() as browser:
        yield open_address
