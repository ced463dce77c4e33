"""The live page, as a user handles it."""

from playwright.sync_api import expect

TIMEOUT_MS = 60_000


class LivePage:
    def __init__(self, page):
        self.page = page
        page.set_default_timeout(TIMEOUT_MS)
        expect.set_options(timeout=TIMEOUT_MS)

    def settle(self):
        self.page.wait_for_selector("body[aria-busy=false]")
        return self

    def field(self, setting):
        return self.page.locator(f'[data-setting="{setting}"]')

    def begin(self, setting, value):
        """Changes a setting, and does not wait for the run."""
        self.tab("Settings")
        field = self.field(setting)
        if not field.is_visible():
            self.page.locator("#fields details").filter(has=field).locator("summary").click()
        if field.evaluate("field => field.matches('select')"):
            field.select_option(str(value))
        else:
            field.fill(str(value))
            field.press("Enter")

    def set(self, setting, value):
        self.begin(setting, value)
        return self.settle()

    def button(self, name):
        return self.page.get_by_role("button", name=name, exact=True)

    def press(self, name):
        self.button(name).click()
        return self.settle()

    def tab(self, name):
        if self.button(name).get_attribute("aria-expanded") == "false":
            self.button(name).click()

    def download(self, name, folder):
        self.tab("Export")
        with self.page.expect_download() as download:
            self.button(name).click()
        download.value.save_as(path := folder / download.value.suggested_filename)
        return path

    @property
    def headline(self):
        return self.page.locator("#headline b").all_inner_texts()

    @property
    def changes(self):
        return self.page.locator("#changes code").all_text_contents()

    @property
    def view_ms(self):
        return self.page.evaluate("[gantt.range.start, gantt.range.end]")

    @property
    def bars(self):
        """The starts of the bars that the chart has drawn."""
        return self.page.evaluate("gantt.layers.bars.data.left")
