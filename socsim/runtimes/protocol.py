"""The interface of a runtime. A method with a body is optional."""

from __future__ import annotations

from collections.abc import Callable, Iterable, Mapping, Sequence
from pathlib import Path
from typing import TYPE_CHECKING, Any, NamedTuple, Protocol, TypeVar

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


class Export(NamedTuple):
    format: str  # as `socsim export --format` names it
    file_name: str
    text: str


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
        """Return the figures that the runtime adds to the common summary. They replace none of it."""
        ...

    def with_startup(self, plan: P) -> P:
        """Add the work before the first frame and after the last to the plan."""
        raise InputError(f"{self.title} has no simulated start-up", "Leave the option out")

    # Tuning and advice.

    def knobs(self, plan: P) -> list[Knob]: ...

    def controls(self, plan: P) -> Iterable[Control]:
        """What the live page offers, beside the variables and the SoC."""
        return ()

    def smallest_settings(self, workload: Workload, chip: Chip) -> dict[str, Any]:
        """Return the settings that need the least memory and still offer all the workload's knobs."""
        return {}

    def ported(self, workload: Workload, chip: Chip) -> dict[str, Any]:
        """Return settings that move work away from what this chip lacks, such as a second accelerator."""
        return {}

    def bounds(self, plan: P, counts: Sequence[Count], choices: Sequence[Choice], goal: Goal) -> Bounds:
        return Bounds(counts, choices)

    def shortages(self, plan: P, run: Run) -> set[Capacity]:
        """Return the capacities that the run was short of. More of any other would give exactly the same run."""
        return run.trace.shortages()

    # Showing and exporting.

    def add_boxes(self, plan: P, flow: Dataflow) -> None:
        """Fill the report's diagram of one graph."""
        ...

    def print_figures(self, summary: Summary) -> None:
        return None

    def tables(self, plan: P, run: Run) -> Mapping[str, Callable[[], pd.DataFrame]]:
        """Return the tables that `Result.table` offers, by name."""
        return {}

    def write_views(self, plan: P, run: Run, summary: Summary, folder: Path) -> list[Path]:
        """Write the runtime's own charts and tables, for `--out` and the report."""
        return []

    def exports(self, plan: P) -> list[Export]:
        """Return the plan's settings, in the files that the user's program needs."""
        return []

    def elements(self) -> list[dict[str, str]]:
        """Return the runtime's rows of `socsim list elements`."""
        return []

    def importer(self) -> Importer | None:
        return None
