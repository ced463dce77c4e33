import pytest

from tests.browsers import chromium, watch

# Keeps every text that is drawn on a canvas, which the page's own elements cannot show.
RECORD_CANVAS_TEXT = """
window.painted = new Set();
const fillText = CanvasRenderingContext2D.prototype.fillText;
CanvasRenderingContext2D.prototype.fillText = function (text, ...rest) {
  painted.add(text);
  return fillText.call(this, text, ...rest);
};
"""
CHARTS_DRAWN = """async () => {
  if (byId("gantt-plot")) await gantt.shown;
  if (byId("sweep-plot")) await scatter.shown;
}"""


@pytest.fixture(scope="module")
def browser():
    with chromium() as browser:
        yield browser


@pytest.fixture
def open_page(browser):
    """Opens a file. The test fails if the page logs an error, opens a dialog, or asks for anything."""
    pages, trouble = [], []

    def open_file(path, width=1280, **options):
        page = browser.new_page(viewport={"width": width, "height": 900}, offline=True, **options)
        pages.append(page)
        page.add_init_script(RECORD_CANVAS_TEXT)
        watch(page, path.as_uri(), trouble)
        page.goto(path.as_uri())
        page.evaluate(CHARTS_DRAWN)
        return page

    yield open_file
    for page in pages:
        page.close()
    assert trouble == []
