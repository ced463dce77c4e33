"""`choose`: find the chips that meet a goal, each with the best mapping found for it."""

from __future__ import annotations

from collections.abc import Iterable, Mapping
from dataclasses import replace
from pathlib import Path
from typing import TYPE_CHECKING, Any

from socsim.data.validation import whole_number
from socsim.errors import InputError, VerifyError
from socsim.explore.choose.chip_check import ChipCheck
from socsim.explore.points import applied
from socsim.explore.tune import check_effort, pinned_values, with_pins
from socsim.hardware.loading import Chip, load_chip, socs_with
from socsim.runtimes.tuning import Goal, GoalValue
from socsim.simulation.loading import WorkloadLike, load, runtime_of
from socsim.views.candidates import Candidate, table_of

if TYPE_CHECKING:
    import pandas as pd

Socs = Iterable[str | Path] | str | Path | None


def choose(
    workload: WorkloadLike,
    fps: GoalValue = None,
    latency_ms: GoalValue = None,
    *,
    worst_latency_ms: GoalValue = None,
    socs: Socs = None,
    pin: Iterable[str] | Mapping[str, Any] = (),
    effort: float = 1,
    seed: int = 0,
) -> pd.DataFrame:
    """Tune the workload on each chip that has its runtime, or on each of `socs`. One row for each, smallest first.

    `fits` is true if a run with the row's `settings` meets the goal. `verdict` also allows for the doubt of figures.
    The other arguments are those of `tune`.
    """
    return table_of(try_chips(workload, Goal(fps, latency_ms, 0, worst_latency_ms), socs, pin, effort, seed))


def try_chips(
    source: WorkloadLike,
    goal: Goal,
    socs: Socs,
    pin: Iterable[str] | Mapping[str, Any],
    effort: float,
    seed: int,
) -> list[Candidate]:
    """Tune the workload on each chip. A chip that cannot run it gives a candidate that says why."""
    check_effort(effort)
    seed = whole_number("seed", seed)
    workload, pins = with_pins(load(source), pin)
    runtime, candidates, errors = runtime_of(workload), [], []
    chips = chips_for(runtime.Section.KEY, socs)
    for name, chip in chips:
        ported = {each: value for each, value in runtime.ported(workload, chip).items() if each not in pins}
        settings = {"soc": name, **ported}
        try:
            found = ChipCheck(applied(workload, settings), goal, pins, effort, seed).candidate()
        except InputError as error:
            # One chip may lack what a setting or a node names. Any other input error applies to all chips.
            if not isinstance(error, VerifyError) and not workload.spec.soc_settings:
                raise
            errors.append(error)
            found = Candidate.unable(
                chip.soc.name, f"It cannot run there: {InputError(error.cause, error.fix)}"
            )
        candidates.append(replace(found, settings=pinned_values(pin) | settings | found.settings))
    if len(errors) == len(chips) > 1 and len({error.cause for error in errors}) == 1:
        raise errors[0]
    return candidates


def chips_for(runtime: str, socs: Socs = None) -> list[tuple[str, Chip]]:
    """Load the chips, each with the name that finds it. The smallest comes first."""
    names = [socs] if isinstance(socs, str | Path) else list(socs or ())
    found = {(chip := load_chip(name)).soc.name: (str(name), chip) for name in names or socs_with(runtime)}
    chips = [(name, chip) for name, chip in found.values() if names or chip.soc.is_chip]
    return sorted(chips, key=lambda each: (each[1].soc.ddr.peak_mb_s, len(each[1].soc.engines)))
