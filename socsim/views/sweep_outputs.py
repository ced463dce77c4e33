"""Everything that `socsim sweep --out` writes."""

from __future__ import annotations

from collections.abc import Callable, Sequence
from pathlib import Path
from typing import Any

import pandas as pd

from socsim.data.files import write_csv
from socsim.views.letters import short
from socsim.views.report import write_sweep_report
from socsim.views.report.run_page import Shown
from socsim.views.sweep_charts import plot_front, plot_settings, settings_of
from socsim.workload.loading import Workload


def write_sweep_outputs(
    table: pd.DataFrame,
    workload: Workload,
    show: Callable[[dict[str, Any]], Shown],
    folder: Path,
    seed: int = 0,
    plugins: Sequence[Path] = (),
    command: Sequence[str] = (),
) -> list[Path]:
    settings = settings_of(table)
    written = [
        write_csv(folder / "sweep.csv", table.astype({"memory_bytes": "Int64", "dropped_frames": "Int64"})),
        write_sweep_report(table, settings, workload, show, folder / "report.html", seed, plugins, command),
    ]
    if (table["status"] == "ok").any():
        subject = short(workload.name, 60)
        if "soc" not in settings:
            subject += f" on {Path(workload.spec.soc or '').stem}"
        for plot, name in ((plot_settings, "sweep.png"), (plot_front, "pareto.png")):
            plot(table, subject, folder / name)
            written.append(folder / name)
    return written
