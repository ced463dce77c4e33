"""The time from a change on the live page to the redrawn chart, beside the simulation alone. Writes live_speed.md."""

import itertools
import os
import platform
import statistics
import time
from pathlib import Path

import socsim
from tests.browsers import chromium
from tests.web.browser.live_page import LivePage
from tests.web.serving import serving

CHANGES = 20
# A setting for each workload. No value comes twice, so no cache can answer.
KNOBS = {
    "dof": ("nodes.visualize.time", lambda step: f"{25 + step / 10}ms"),
    "gst_detector": ("elements.detect.time", lambda step: f"{9 + step / 10}ms"),
    "ive_motion": ("nodes.report.time", lambda step: f"{1 + step / 10}ms"),
    "deepstream_cars": ("sink.time", lambda step: f"{1 + step / 10}ms"),
}
CHANGE = """async ([setting, text]) => {
  const [view, earlier] = [await gantt.shown, run];
  const field = document.querySelector(`[data-setting="${setting}"]`);
  const beganMs = performance.now();
  field.value = text;
  field.dispatchEvent(new Event("change", { bubbles: true }));
  await new Promise((resolve) => view.repainted.connect(() => run !== earlier && resolve()));
  return performance.now() - beganMs;
}"""


def simulation_ms(workload):
    began_s = time.perf_counter()
    socsim.simulate(workload)
    return (time.perf_counter() - began_s) * 1e3


def measure(browser, name):
    """Return the times of the simulation alone and of the page, which are taken in turn."""
    setting, value_at = KNOBS[name]
    with serving(name) as address:
        page = browser.new_page(viewport={"width": 1366, "height": 800})
        page.goto(address)
        LivePage(page).settle()
        pairs = []
        for value in map(value_at, range(CHANGES + 1)):
            page.wait_for_selector("#advice")  # so that no process of the server is at work
            alone_ms = simulation_ms(socsim.load(name).with_settings({setting: value}))
            pairs.append((alone_ms, page.evaluate(CHANGE, [setting, value])))
        page.close()
    return pairs[1:]  # the first loads socsim in this process


def row(name, pairs):
    extra_ms = [page_ms - alone_ms for alone_ms, page_ms in pairs]
    medians_ms = map(statistics.median, (*zip(*pairs, strict=True), extra_ms))
    cells = (f"{each:.0f}" for each in itertools.chain(medians_ms, [max(extra_ms)]))
    return f"| `{name}` | {' | '.join(cells)} |"


def main():
    with chromium() as browser:
        rows, version = [row(name, measure(browser, name)) for name in KNOBS], browser.version
    lines = [
        "# Speed of the live page",
        "",
        f"`python -m reports.live_speed` writes this file. It changes a node's time {CHANGES} times, and takes",
        "the time by the clock from the field's change to the end of the chart's repaint. Before each change it times",
        "`socsim.simulate` alone, with the same setting. The advice comes after the chart, and is not counted.",
        f"Measured on {os.cpu_count()} {platform.machine()} cores, in headless Chromium {version} without a GPU,",
        f"at a load average of {os.getloadavg()[0]:.1f}. Times are medians in ms, apart from the last column.",
        "",
        "| workload | the simulation alone | change to redrawn chart | the page's share | its worst |",
        "|---|--:|--:|--:|--:|",
        *rows,
        "",
        "The goal for `dof` is a share of at most 150 ms.",
    ]
    text = "\n".join(lines) + "\n"
    Path(__file__).with_suffix(".md").write_text(text)
    print(text)


if __name__ == "__main__":
    main()
