"""What a pipeline with NVIDIA's muxer adds to a result, whether it is a launch line or the short form."""

from __future__ import annotations

from collections.abc import Callable, Mapping
from functools import partial
from pathlib import Path
from typing import TYPE_CHECKING, Any

from socsim.analysis.figures import Figures, Summary
from socsim.analysis.run import Run
from socsim.data.files import write_csv
from socsim.runtimes.gstreamer.elements.nvidia.results.figures import deepstream_figures
from socsim.runtimes.gstreamer.elements.nvidia.setup import Setup
from socsim.runtimes.gstreamer.elements.nvidia.views.labels import labels_table
from socsim.runtimes.gstreamer.elements.nvidia.views.text import print_figures
from socsim.runtimes.gstreamer.plan.model import PipelinePlan

if TYPE_CHECKING:
    import pandas as pd


class DeepStreamReport:
    def applies_to(self, plan: PipelinePlan) -> bool:
        return Setup in plan.shared and bool(plan.shared[Setup].scene_sources)

    def figures(self, plan: PipelinePlan, run: Run) -> Figures:
        return deepstream_figures(plan, run)

    def tables(self, plan: PipelinePlan, run: Run) -> Mapping[str, Callable[[], pd.DataFrame]]:
        return {"labels": partial(labels_table, run)}

    def write_views(self, plan: PipelinePlan, run: Run, summary: Summary, folder: Path) -> list[Path]:
        if not plan.shared[Setup].secondaries:
            return []
        from socsim.runtimes.gstreamer.elements.nvidia.views.lives import write_lives

        own: Any = summary
        lives = write_lives(plan.shared[Setup], run, own["deepstream"]["labels"], folder / "lives.png")
        return [write_csv(folder / "labels.csv", labels_table(run)), lives]

    def print_figures(self, summary: Summary) -> None:
        own: Any = summary
        if "deepstream" in own:
            print_figures(own["deepstream"])
