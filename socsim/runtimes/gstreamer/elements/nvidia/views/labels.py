"""The table of what each secondary did with each box."""

from __future__ import annotations

from typing import TYPE_CHECKING

from socsim.analysis.run import Run
from socsim.data.units import NS_PER_MS
from socsim.runtimes.gstreamer.elements.nvidia.results.figures import run_log_of

if TYPE_CHECKING:
    import pandas as pd

_COLUMNS = {
    "buffer": "int64",
    "secondary": "object",
    "stream": "int64",
    "frame": "int64",
    "id": "object",  # None when untracked
    "name": "object",
    "class": "int64",
    "width": "float64",
    "height": "float64",
    "passed": "bool",
    "batch": "Int64",
    "label": "object",
    "label_frame": "Int64",
    "sink_ms": "float64",
}


def labels_table(run: Run) -> pd.DataFrame:
    """Return a row for each box and secondary, in processing order, for the part of the run kept in detail."""
    import pandas as pd

    rows = [
        (
            buffer.number,
            name,
            each.frame.source,
            each.frame.number,
            each.box.id,
            each.box.name,
            each.box.class_id,
            each.box.width,
            each.box.height,
            each.passed,
            each.batch,
            *(each.label or (None, None)),
            buffer.left_ns / NS_PER_MS,
        )
        for buffer in run_log_of(run).kept
        for name, visit in buffer.visits.items()
        for each in visit.records
    ]
    return pd.DataFrame(rows, columns=list(_COLUMNS), dtype=object).astype(_COLUMNS)
