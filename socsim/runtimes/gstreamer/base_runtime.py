"""What the runtimes for launch lines and for DeepStream's short form have in common."""

from __future__ import annotations

from collections.abc import Callable, Mapping
from pathlib import Path
from typing import TYPE_CHECKING, TypeVar

from socsim.analysis.figures import Figures, Summary
from socsim.analysis.run import Run
from socsim.engine.machine import Guest, Machine
from socsim.runtimes.gstreamer.elements.table import VENDOR_REPORTS
from socsim.runtimes.gstreamer.pipeline import Pipeline
from socsim.runtimes.gstreamer.plan.model import PipelinePlan
from socsim.runtimes.gstreamer.vendor_report import VendorReport
from socsim.runtimes.protocol import Runtime

if TYPE_CHECKING:
    import pandas as pd

P = TypeVar("P", bound=PipelinePlan)


class PipelineRuntime(Runtime[P]):
    """Runs a pipeline, and reports what the vendors' elements add to its result."""

    def start(self, plan: P, machine: Machine) -> Guest:
        return Pipeline(plan, machine)

    def figures(self, plan: P, run: Run) -> Figures:
        return joined_figures([each.figures(plan, run) for each in _reports(plan)])

    def tables(self, plan: P, run: Run) -> Mapping[str, Callable[[], pd.DataFrame]]:
        return {name: table for each in _reports(plan) for name, table in each.tables(plan, run).items()}

    def write_views(self, plan: P, run: Run, summary: Summary, folder: Path) -> list[Path]:
        return [path for each in _reports(plan) for path in each.write_views(plan, run, summary, folder)]

    def print_figures(self, summary: Summary) -> None:
        for each in VENDOR_REPORTS:
            each.print_figures(summary)


def joined_figures(parts: list[Figures]) -> Figures:
    return Figures(
        {key: value for each in parts for key, value in each.keys.items()},
        [warning for each in parts for warning in each.warnings],
        [note for each in parts for note in each.notes],
    )


def _reports(plan: PipelinePlan) -> list[VendorReport]:
    return [each for each in VENDOR_REPORTS if each.applies_to(plan)]
