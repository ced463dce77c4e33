"""How fast report.html is written, opens and redraws, for a short and a long run. Writes page_speed.md."""

import os
import platform
import tempfile
import time
from pathlib import Path

import socsim
from socsim.explore.showing import shown
from socsim.simulation.result import run_of
from socsim.views.perfetto import write_perfetto
from socsim.views.report import write_report
from socsim.views.vcd import write_vcd
from tests.browsers import chromium

FRAMES = (300, 8_334, 16_666)  # of dof, which has six executions a frame
REDRAWS = 30
# The length of each view in milliseconds, as the page works it out.
VIEWS = {"300 ms": "300", "5 s": "5000", "the whole run": "0.95 * run.endMs"}
PAN = """async (lengthMs) => {
  const view = await gantt.shown;
  let painted = () => {};
  view.repainted.connect(() => painted());
  for (let step = 0; step < %d; step++) {
    const fromMs = (run.endMs - lengthMs) / 2 + (step * lengthMs) / 2000;
    gantt.show(fromMs, fromMs + lengthMs);
    await new Promise((resolve) => (painted = resolve));
  }
}"""


def cpu_s(function, *arguments):
    began = time.process_time()
    function(*arguments)
    return time.process_time() - began


def measure(browser, frames, folder):
    result = socsim.simulate("dof", frames=frames)
    path = folder / "report.html"
    column = {
        "executions": f"{len(run_of(result).rows):,}",
        "writing the page (s)": cpu_s(write_report, shown(result), path),
        "writing the Perfetto trace (s)": cpu_s(write_perfetto, run_of(result), folder / "trace.pftrace"),
        "writing the VCD file (s)": cpu_s(write_vcd, run_of(result), folder / "trace.vcd"),
        "the page's size (MB)": path.stat().st_size / 1e6,
    }
    page = browser.new_page(viewport={"width": 1366, "height": 800}, offline=True)
    session = page.context.new_cdp_session(page)
    session.send("Performance.enable", {"timeDomain": "threadTicks"})

    def busy_s():
        metrics = session.send("Performance.getMetrics")["metrics"]
        return next(each["value"] for each in metrics if each["name"] == "TaskDuration")

    page.goto(path.as_uri())
    page.evaluate("gantt.shown.then(() => {})")
    column["opening it (s)"] = busy_s()
    page.locator("#gantt-plot").scroll_into_view_if_needed()
    page.evaluate(PAN % REDRAWS, 300)  # so that the scripts are compiled
    for name, length in VIEWS.items():
        began_s = busy_s()
        page.evaluate(PAN % REDRAWS, page.evaluate(length))
        column[f"a redraw with {name} in view (ms)"] = (busy_s() - began_s) / REDRAWS * 1e3
    page.close()
    return column


def main():
    with chromium() as browser, tempfile.TemporaryDirectory() as folder:
        write_report(shown(socsim.simulate("dof")), Path(folder, "warm-up.html"))  # compiles the templates
        columns, version = [measure(browser, frames, Path(folder)) for frames in FRAMES], browser.version
    heading, *names = columns[0]
    lines = [
        "# Speed of the report",
        "",
        "`python -m reports.page_speed` writes this file. It simulates `dof` at three lengths, and pans the chart.",
        "Times are CPU time. In the browser, that is the time of the page's thread; a 60 Hz screen allows 16.7 ms.",
        f"Measured on {os.cpu_count()} {platform.machine()} cores, in headless Chromium {version} without a GPU.",
        "",
        f"| {heading} | {' | '.join(column[heading] for column in columns)} | middle / first |",
        "|---|" + "--:|" * (len(columns) + 1),
        *(
            f"| {name} | {' | '.join(f'{column[name]:.3g}' for column in columns)} "
            f"| {columns[1][name] / columns[0][name]:.1f} |"
            for name in names
        ),
    ]
    Path(__file__).with_suffix(".md").write_text("\n".join(lines) + "\n")


if __name__ == "__main__":
    main()
