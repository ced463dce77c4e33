"""The executions in any window of a run, also where a long run has kept only totals."""

from __future__ import annotations

import numpy as np

from socsim.analysis.run import Detail, Run
from socsim.data.shapes import Array
from socsim.engine.trace import Window
from socsim.simulation.running import run_plan


def detail_of(run: Run, window: Window) -> Detail:
    """If the trace no longer has the window, simulate the run again and keep that part of it."""
    slices = run.trace.slices
    # The margin is for executions that wait in the window and end after it.
    if not slices or run.seed is None or window[1] <= slices[0].window_ns[0] // 2:
        return Detail(run.rows, run.spans)
    kept_rows, kept_spans = [run.rows], [run.spans]

    def keep(rows: Array, spans: Array) -> None:
        kept_rows.append(rows[(rows["end_ns"] > window[0]) & (rows["ready_ns"] < window[1])])
        # A pause at the end of the window is known only from the span that follows it.
        is_needed = spans["start_ns"] < max(window[1], kept_rows[-1]["end_ns"].max(initial=0))
        kept_spans.append(spans[(spans["end_ns"] > window[0]) & is_needed])

    run_plan(run.plan, run.seed, phase=run.trace.clocks.phase, on_aggregate=keep)
    return Detail(np.concatenate(kept_rows), np.concatenate(kept_spans))
