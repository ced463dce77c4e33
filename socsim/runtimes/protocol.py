"""What a runtime gives to the rest of socsim. A method with a body is optional."""

from __future__ import annotations

from collections.abc import Callable, Iterable, Mapping, Sequence
from pathlib import Path
from typing import TYPE_CHECKING, Any, Protocol, TypeVar

from socsim.analysis.figures import Figures, Summary
from socsim.analysis.run import Run
from socsim.engine.machine import Guest, Machine
from socsim.errors import InputError
from socsim.hardware.loading import Chip
from socsim.hardware.soc import RuntimeSection
from socsim.plan.model import Capacity, Plan
from socsim.runtimes.importing import Importer
from socsim.runtimes.tuning import Bounds, Choice, Count, Goal, Knob
from socsim.workload.loading import Workload
from socsim.workload.spec import BaseSpec

if TYPE_CHECKING:
    import pandas as pd

    from socsim.runtimes.controls import Control
    from socsim.views.report.dataflow import Dataflow

P = TypeVar("P", bound=Plan)


class Runtime(Protocol[P]):
    title: str  # as people write it
    Spec: type[BaseSpec]  # its workload file
    Section: type[RuntimeSection]  # its part of a SoC file

    # Running.

    def verify(self, workload: Workload, chip: Chip) -> P: ...

    def start(self, plan: P, machine: Machine) -> Guest:
        """Put threads and callbacks on the machine. It never runs the clock."""
        ...

    def figures(self, plan: P, run: Run) -> Figures:
        """What it adds to the common summary. It replaces nothing."""
        ...

    def with_startup(self, plan: P) -> P:
        """The plan with the work before the first frame and after the last."""
        raise InputError(f"{self.title} has no simulated start-up", "Leave the option out")

    # Tuning and advice.

    def knobs(self, plan: P) -> list[Knob]: ...

    def controls(self, plan: P) -> Iterable[Control]:
        """What the live page offers, beside the variables and the SoC."""
        return ()

    def leanest(self, workload: Workload, chip: Chip) -> dict[str, Any]:
        """Settings with which the workload fits in memory if any do, and still shows all its knobs."""
        return {}

    def ported(self, workload: Workload, chip: Chip) -> dict[str, Any]:
        """Settings that take the workload off what this chip lacks, such as a second accelerator."""
        return {}

    def bounds(self, plan: P, counts: Sequence[Count], choices: Sequence[Choice], goal: Goal) -> Bounds:
        return Bounds(counts, choices)

    def shortages(self, plan: P, run: Run) -> set[Capacity]:
        """What the run was short of. More of anything else would give the very same run."""
        return run.trace.shortages()

    # Showing and exporting.

    def add_boxes(self, plan: P, flow: Dataflow) -> None:
        """Fill the report's diagram of one graph."""
        ...

    def print_figures(self, summary: Summary) -> None:
        return None

    def tables(self, plan: P, run: Run) -> Mapping[str, Callable[[], pd.DataFrame]]:
        """For `Result.table`, by name."""
        return {}

    def write_views(self, plan: P, run: Run, summary: Summary, folder: Path) -> list[Path]:
        """Its own charts and tables, for `--out` and the report."""
        return []

    def exports(self, plan: P) -> dict[str, str]:
        """The plan's settings as the user's program needs them: each text by its file's name."""
        return {}

    def elements(self) -> list[dict[str, str]]:
        """Its rows of `socsim list elements`."""
        return []

    def importer(self) -> Importer | None:
        return None
