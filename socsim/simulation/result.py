"""`simulate`, and what it gives back."""

from __future__ import annotations

import copy
from dataclasses import replace
from functools import cached_property
from pathlib import Path
from typing import TYPE_CHECKING

import numpy as np

from socsim.analysis.figures import Summary
from socsim.analysis.run import Run
from socsim.data.files import write_text
from socsim.data.shapes import Value
from socsim.data.units import NS_PER_MS
from socsim.data.validation import whole_number
from socsim.errors import InputError, suggest
from socsim.plan.model import Plan
from socsim.simulation.loading import WorkloadLike, runtime_of
from socsim.simulation.notes import idle_settings
from socsim.simulation.running import summary_of
from socsim.simulation.settling import run_until_settled
from socsim.simulation.verify import verify
from socsim.workload.loading import Workload

if TYPE_CHECKING:
    import pandas as pd
    from matplotlib.axes import Axes
    from matplotlib.figure import Figure


def simulate(
    workload: WorkloadLike,
    soc: str | Path | None = None,
    frames: int | None = None,
    pixels: int = 0,
    seed: int = 0,
    *,
    startup: bool = False,
) -> Result:
    """Simulate a workload. `soc` and `frames` replace its own, and the first `pixels` frames carry real pictures.

    With `startup`, an OpenVX run begins with verify and the creation of its nodes, and ends with their deletion.
    """
    pixels, seed = whole_number("pixels", pixels), whole_number("seed", seed)
    plan = verify(workload, soc, frames)
    if startup:
        plan = runtime_of(plan.workload).with_startup(plan)
    if pixels:
        plan = replace(plan, notes=(*plan.notes, *_shapes_only_notes(plan)))
    return Result(run_until_settled(plan, seed, pixels))


def _shapes_only_notes(plan: Plan) -> list[str]:
    """Note the networks that give zeros because only their shapes are known."""
    return [
        f"Only the shapes of {task.network.network} are known, so '{task.name}' gives zeros. An ONNX file gives values."
        for task in plan.tasks
        if task.cost_key and task.network and not task.network.gives_values
    ]


class Result:
    """One run. Its figures are computed when they are first needed."""

    def __init__(self, run: Run) -> None:
        self._run = run

    @property
    def workload(self) -> Workload:
        return self._run.plan.workload

    def summary(self) -> Summary:
        """The figures of the steady state, as `socsim run --json` prints them."""
        return copy.deepcopy(self._summary)

    @cached_property
    def timeline(self) -> pd.DataFrame:
        """One row for each execution of a node, in order of start, with what it waited for."""
        import pandas as pd

        run = self._run
        tasks = run.plan.tasks
        chosen = np.flatnonzero(np.array([task.role == "node" for task in tasks])[run.rows["task"]])
        chosen = chosen[run.rows["start_ns"][chosen].argsort(kind="stable")]
        rows = run.rows[chosen]
        labels = np.array([(task.graph, task.name, task.target) for task in tasks], object)[rows["task"]]
        reasons = np.array([" ".join(reason).strip() for reason in run.trace.reasons], object)
        times_ns = {
            "start_ms": rows["start_ns"],
            "end_ms": rows["end_ns"],
            "ready_ms": rows["ready_ns"],
            "wait_target_ms": run.wait_for_target_ns[chosen],
            "wait_buffer_ms": rows["blocked_ns"],
            "message_ms": rows["message_ns"],
        }
        return pd.DataFrame(
            {"graph": labels[:, 0], "frame": rows["frame"], "node": labels[:, 1], "target": labels[:, 2]}
            | {key: column / NS_PER_MS for key, column in times_ns.items()}
            | {"waited_for": reasons[rows["reason"]]}
        )

    def gantt(
        self, start_ms: float | None = None, end_ms: float | None = None, ax: Axes | None = None
    ) -> Axes:
        """Draw the schedule between two times, onto `ax` or in a new figure. The default is the first frames."""
        from socsim.simulation.detail import detail_of
        from socsim.views.gantt import plot_gantt, plot_gantt_onto
        from socsim.views.windows import chosen_window

        run = self._run
        detail = detail_of(run, window := chosen_window(run, start_ms, end_ms))
        if ax is None:
            return plot_gantt(run, self._summary, window, detail=detail)
        return plot_gantt_onto(ax, run, window, detail)

    def plot_loads(self, ax: Axes | None = None) -> Figure:
        """Draw the steady-state loads onto `ax`. A new figure also has loads, DDR traffic and buffers over time."""
        from socsim.views.resources import plot_loads, plot_loads_onto

        return plot_loads(self._run, self._summary) if ax is None else plot_loads_onto(ax, self._run)

    def table(self, name: str) -> pd.DataFrame:
        """One of the runtime's own tables, such as DeepStream's `labels`."""
        tables = runtime_of(self.workload).tables(self._run.plan, self._run)
        if name not in tables:
            raise InputError(f"there is no table '{name}'", suggest(name, tables) or "Use .timeline")
        return tables[name]()

    def pixels(self, data: str, frame: int = 0, item: int = 0, graph: str | None = None) -> Value:
        """What a data object held in one frame of a run with `pixels`. `item` picks from an object array."""
        contents = self._run.trace.contents
        if not contents:
            raise InputError("the run had no pixels", "Simulate with pixels=N")
        found = [each for (owner, name), each in contents.items() if name == data and graph in (None, owner)]
        if len(found) > 1:
            raise InputError(f"several graphs have '{data}'", "Say which, with graph=")
        if not found:
            raise InputError(
                f"there is no data object '{data}'", suggest(data, [name for _, name in contents])
            )
        if not 0 <= item < len(items := found[0].frames.get(frame, ())):
            raise InputError(
                f"'{data}' has no pixels for frame {frame}, item {item}", "Raise pixels=, or count from 0"
            )
        return items[item]

    @cached_property
    def _summary(self) -> Summary:
        summary = summary_of(self._run)
        summary["notes"] += idle_settings(self._run)
        return summary

    def _repr_html_(self) -> str:
        from socsim.views.notebook import result_html

        return result_html(self._run, self._summary)

    def __repr__(self) -> str:
        rates = ", ".join(f"{name} {each['fps']:.1f} fps" for name, each in self._summary["graphs"].items())
        return f"<Result of {self.workload.name} on {self._summary['soc']}: {rates}>"


def write_exports(result: Result, folder: Path) -> list[Path]:
    """The settings in the form that the user's program takes, if its runtime has one."""
    exports = runtime_of(result.workload).exports(run_of(result).plan)
    return [write_text(folder / each.file_name, each.text) for each in exports]


def run_of(result: Result) -> Run:
    """The plan and trace behind a result, for socsim's own views. They are not part of the public contract."""
    return result._run
