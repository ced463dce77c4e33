"""From a result to what the views take."""

from __future__ import annotations

from collections.abc import Sequence
from typing import Any

from socsim.explore.advice import explain
from socsim.explore.points import applied
from socsim.simulation.loading import runtime_of
from socsim.simulation.result import Result, run_of, simulate
from socsim.views.report.run_page import Shown
from socsim.workload.loading import Workload


def shown(result: Result, advice: dict[str, Any] | None = None, command: Sequence[str] = ()) -> Shown:
    return Shown(run_of(result), result.summary(), runtime_of(result.workload), advice, command)


def shown_point(workload: Workload, seed: int, settings: dict[str, Any]) -> Shown:
    """One point of a sweep, with its advice."""
    result = simulate(applied(workload, settings), seed=seed)
    return shown(result, explain(result, seed))
