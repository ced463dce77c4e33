"""What one vendor's elements add to the result of a pipeline."""

from __future__ import annotations

from collections.abc import Callable, Mapping
from pathlib import Path
from typing import TYPE_CHECKING, Protocol

from socsim.analysis.figures import Figures, Summary
from socsim.analysis.run import Run
from socsim.runtimes.gstreamer.plan.model import PipelinePlan

if TYPE_CHECKING:
    import pandas as pd


class VendorReport(Protocol):
    """The methods with a plan are called only if `applies_to` is true for it."""

    def applies_to(self, plan: PipelinePlan) -> bool: ...

    def figures(self, plan: PipelinePlan, run: Run) -> Figures: ...

    def tables(self, plan: PipelinePlan, run: Run) -> Mapping[str, Callable[[], pd.DataFrame]]: ...

    def write_views(self, plan: PipelinePlan, run: Run, summary: Summary, folder: Path) -> list[Path]: ...

    def print_figures(self, summary: Summary) -> None:
        """Print its part of the summary, if the summary has one."""
