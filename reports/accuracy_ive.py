"""The IVE section of accuracy.md, and the fit behind the SoC files' cycles. Run it to print that fit.

Seven figures are fitted: cycles a pixel for five kinds of operator, and the two clocks that are not published.
"""

import numpy as np
from scipy.optimize import least_squares

import socsim
from reports.accuracy_summary import Section, summary_row
from reports.ive_times import CHAINS, OPERATORS, ROWS
from socsim.runtimes.ive.importer.comparison import detector_us
from socsim.runtimes.ive.soc import Ive
from socsim.simulation.result import run_of
from socsim.simulation.verify import verify

KINDS = {
    "point": "dma thresh thresh_s16 and",
    "arithmetic": "add sub sad 16bit_to_8bit",
    "window": "filter csc sobel dilate erode ord_stat_filter integ",
    "resize": "resize",
    "ccl": "ccl",
}
KIND_OF = {f"ive.{name}": kind for kind, names in KINDS.items() for name in names.split()}
CLOCKS_MHZ = {"hi3516dv300": 400, "hi3516ev300": 400}  # where the fit starts


class Model:
    """One row's time as a sum, which is quick enough to fit. The reported times come from the simulator."""

    def __init__(self, row):
        plan = verify(row.workload())
        soc, costs = plan.chip.soc, plan.chip.section(Ive)
        calls = [node.operation for node in plan.nodes if node.operation.on_engine]
        call_ns = costs.create_ns + soc.engines["ive"].overhead_ns + costs.interrupt_ns + costs.wake_ns
        self.row, self.clock_mhz = row, soc.engines["ive"].clock_hz / 1e6
        self.fixed_us = len(calls) * call_ns / 1e3 + (500 if row.copies_frame else 0)
        self.tasks = []  # each its kind, its pixels, and the time that its bytes need
        for call in calls:
            passes = call.kernel.work(call.call)
            kind = "window" if passes[0].units.get("interval_pixel") else KIND_OF[call.kernel.name]
            moved_bytes = sum(each.read_bytes + each.write_bytes for each in passes)
            pixels = sum(each.units["pixel"] for each in passes)
            self.tasks.append((kind, pixels, moved_bytes / soc.ddr.usable_mb_s))

    def time_ms(self, figures):
        clock_mhz = figures.get(self.row.soc, self.clock_mhz)
        tasks_us = (max(pixels * figures[kind] / clock_mhz, ddr_us) for kind, pixels, ddr_us in self.tasks)
        return (self.fixed_us + sum(tasks_us)) / 1e3

    def own_cycles(self, figures):
        """The cycles a pixel that give a single operator's measured time."""
        clock_mhz = figures.get(self.row.soc, self.clock_mhz)
        return (self.row.measured_ms * 1e3 - self.fixed_us) * clock_mhz / self.tasks[0][1]


def fit(models):
    """Fit the logarithms by least squares, with a soft L1 loss so that one outlier counts little."""
    start = dict.fromkeys(KINDS, 1.0) | CLOCKS_MHZ

    def residuals(logs):
        figures = dict(zip(start, np.exp(logs), strict=True))
        return [np.log(each.time_ms(figures) / each.row.measured_ms) for each in models]

    found = least_squares(residuals, np.log(list(start.values())), loss="soft_l1", f_scale=0.1)
    return dict(zip(start, np.exp(found.x).tolist(), strict=True))


def simulated_ms(row, figures=None):
    """Simulate a row with the SoC file as it is, or with `figures` in place of its clock and cycles."""
    settings = {}
    if figures:
        for name in {"ive.dma", *(f"ive.{step[0]}" for step in row.steps)}:
            settings[f"engines.ive.kernels.{name}.cycles.pixel"] = figures[KIND_OF[name]]
        settings["engines.ive.kernels.ive.dma.cycles.interval_pixel"] = figures["window"] - figures["point"]
        if row.soc in figures:
            settings["engines.ive.clock"] = f"{figures[row.soc]:.3f}MHz"
    return socsim.simulate(row.workload(settings)).summary()["graphs"]["main"]["period_ms"]


def left_out_ms(alike=lambda row, other: row is other):
    """Each row's time, from a fit that saw neither it nor the rows that are `alike`."""
    models = [Model(row) for row in ROWS]
    return {
        (row.soc, row.name): simulated_ms(row, fit([each for each in models if not alike(row, each.row)]))
        for row in ROWS
    }


def same_operator(row, other):
    return row is other or [step[0] for step in row.steps] == [step[0] for step in other.steps]


def mean_error(rows, times_ms):
    return float(np.mean([abs(times_ms[row.soc, row.name] / row.measured_ms - 1) for row in rows]))


def section():
    figures, alone, together = fit([Model(row) for row in ROWS]), left_out_ms(), left_out_ms(same_operator)
    cycles = ", ".join(f"{kind} {figures[kind]:.2f}" for kind in KINDS)
    lines = []
    for row in ROWS:
        time_ms = alone[row.soc, row.name]
        cells = [row.soc, row.name, row.size, row.measured_ms, f"{time_ms:.2f}"]
        cells += [f"{time_ms / row.measured_ms - 1:+.0%}", f"{simulated_ms(row):.2f}"]
        lines.append(f"| {' | '.join(map(str, cells))} |")
    table = "\n".join(lines)
    operators, chains = (mean_error(rows, alone) for rows in (OPERATORS, CHAINS))
    clocks = " and ".join(f"{figures[soc]:.0f} MHz on the {soc}" for soc in CLOCKS_MHZ)
    text = f"""## HiSilicon's IVE

One user timed {len(OPERATORS)} single operators on two chips (YunKaiRiYueLang/easyToUseHisiSVP), and
widgetii/qemu-hisilicon timed {len(CHAINS)} chains on a third. Seven figures are fitted to them. Five are the cycles a
pixel of a kind of operator: {cycles}.
Two are the clocks that are not published: {clocks}.
The kinds were chosen with the times known.

**Left out of the fit one at a time, the single operators are off by {operators:.0%} on average, and the chains by
{chains:.0%}.** Some rows have almost the same measurement in another row, which makes them easy.
With every row of the same operator left out, the operators are off by {mean_error(OPERATORS, together):.0%}.
Resize then has no figure, and is taken at one cycle a sample.
The summary above uses this stricter test, over the operators and the chains together.
In the SoC files, an operator that was timed on the chip has cycles of its own, so the last column is not a prediction.

| Chip | Operator or chain | Size | Measured, ms | Left out, ms | Error | Fitted, ms |
|---|---|---|--:|--:|--:|--:|
{table}

The Hi3516A's DMA takes twice as long as its Thresh, which moves the same bytes; on the Hi3516DV300 it is the quicker.
The cause is not known, though the user's timer for DMA also includes two `printf` calls. CCL was never timed alone, and
costs the same here for any picture. The number plate's edge map may give it many more regions than the other chains do.

### The motion detector

A camera's proc page (Hi3516EV200, 640x360, 15 fps) shows 5 interrupts a frame, and 19.8 ms for a `HI_IVS_MD_Process`.
`ive_md` makes the library's calls and has the 5 interrupts, but takes {_detector_ms():.1f} ms.
**This difference is not explained.**

- The camera's figure is wall-clock time. The library reads `gettimeofday` before and after a call that sleeps
  twice in a query, so the figure includes every wait for the camera's one CPU. It also includes the
  CPU's copies of moving regions under 32 pixels wide, which socsim does not charge.
- The engine seems far quicker. On the Hi3516EV300, which has the same driver, a SAD, a CCL and two copies of a
  picture twice as large take 2.4 ms (the motion chain above). The sample page in HiSilicon's IVS reference, which is of
  a later chip, has 2.6 ms at 720x576.
- Two waits of one 10 ms scheduler tick each would give the figure. One snapshot cannot confirm that.
"""
    errors = (together[row.soc, row.name] / row.measured_ms - 1 for row in ROWS)
    compared_with = f"{len(OPERATORS)} operator calls and {len(CHAINS)} chains"
    return Section(text, [summary_row("HiSilicon: IVE times", compared_with, errors)])


def _detector_ms():
    return detector_us(run_of(socsim.simulate("ive_md"))) / 1e3


if __name__ == "__main__":
    all_models = [Model(row) for row in ROWS]
    fitted = fit(all_models)
    print({name: round(value, 2) for name, value in fitted.items()})
    for model in all_models[: len(OPERATORS)]:
        print(f"{model.row.soc} {model.row.name}: {model.own_cycles(fitted):.2f} cycles a pixel")
