from contextlib import contextmanager

import pytest

from tests.views.report.conftest import browser  # noqa: F401
from tests.web.served import LivePage


@pytest.fixture(scope="module")
def open_live(browser):  # noqa: F811
    """Opens an address. It fails if the page logs an error, opens a dialog, or asks another server."""

    @contextmanager
    def open_address(address, width=1366, **options):
        page, trouble = browser.new_page(viewport={"width": width, "height": 800}, **options), []
        page.on("console", lambda said: said.type in ("error", "warning") and trouble.append(said.text))
        page.on("pageerror", lambda error: trouble.append(error.stack))
        page.on("dialog", lambda dialog: (trouble.append(dialog.message), dialog.dismiss()))
        allowed = (address, "data:", "blob:")
        page.on("request", lambda request: request.url.startswith(allowed) or trouble.append(request.url))
        live = LivePage(page)
        page.goto(address)
        yield live.settle()
        page.close()
        assert trouble == []

    return open_address
