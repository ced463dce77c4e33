"""The browser that tests and benchmarks open pages in."""

import os
import shutil
from contextlib import contextmanager

import pytest
from playwright.sync_api import sync_playwright

# The first is Chromium without its window, and needs half the CPU time.
PROGRAMS = ("chromium-headless-shell", "chromium", "chromium-browser")
NO_CALLS_HOME = ["--disable-background-networking", "--disable-component-update", "--disable-quic"]


@contextmanager
def chromium():
    program = next(filter(None, map(shutil.which, PROGRAMS)), None)
    if not program:
        (pytest.fail if os.environ.get("CI") else pytest.skip)("there is no chromium on the PATH")
    with sync_playwright() as playwright:
        yield playwright.chromium.launch(executable_path=program, args=NO_CALLS_HOME)


def watch(page, address, trouble):
    """Adds to `trouble` each error that the page logs, each dialog, and each request for another address."""
    page.on("console", lambda said: said.type in ("error", "warning") and trouble.append(said.text))
    page.on("pageerror", lambda error: trouble.append(error.stack))
    page.on("dialog", lambda dialog: (trouble.append(dialog.message), dialog.dismiss()))
    allowed = (address, "data:", "blob:")
    page.on("request", lambda request: request.url.startswith(allowed) or trouble.append(request.url))
