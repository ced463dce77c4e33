"""The points of a sweep: every combination of the settings' values."""

from __future__ import annotations

import itertools
from collections.abc import Iterator
from typing import Any

from socsim.errors import InputError, ParameterError, SocsimError, VerifyError
from socsim.explore.points import Settings, applied
from socsim.explore.values import Vary
from socsim.plan.model import Plan
from socsim.simulation.loading import chip_of
from socsim.simulation.verify import verify
from socsim.workload.loading import Workload

_PROBES = 8  # about how many values of a setting are tried before the sweep


def grid(vary: Vary) -> list[Settings]:
    """List all combinations. The last setting changes fastest."""
    return [dict(zip(vary, values, strict=True)) for values in itertools.product(*vary.values())]


def check_paths(workload: Workload, vary: Vary) -> None:
    """Refuse a setting that fails with every value. If only some values fail, they become rows of the table."""
    socs = [{"soc": soc} for soc in vary.get("soc", [])[:_PROBES]] or [{}]
    for setting, values in vary.items():
        errors = []
        for soc, value in itertools.product(socs, _sample(values)):
            if (error := _input_error(workload, soc | {setting: value}, setting)) is None:
                break
            errors.append(error)
        else:
            raise errors[0]


def sample_plans(workload: Workload, points: list[Settings]) -> Iterator[Plan]:
    """Yield the plans of a few points, spread over the grid."""
    for settings in _sample(points):
        try:
            yield verify(applied(workload, settings))
        except SocsimError:
            continue


def _sample(values: list[Any]) -> list[Any]:
    """Pick a few evenly spaced values, including the first and the last."""
    return [*values[: -1 : len(values) // _PROBES + 1], values[-1]]


def _input_error(workload: Workload, settings: Settings, setting: str) -> InputError | None:
    """Return the error if these settings are malformed. A refusal by the runtime or the chip does not count."""
    try:
        changed = applied(workload, settings)
        chip_of(changed)
    except InputError as error:
        return None if isinstance(error, VerifyError) else error
    # Only its kernel knows the names of a node's parameters.
    if ".params." in setting and (found := _parameter_error(changed)):
        # If the error is there without this setting too, another setting of the sweep may fix it.
        without = _parameter_error(
            applied(workload, {key: each for key, each in settings.items() if key != setting})
        )
        return None if without and without.cause == found.cause else found
    return None


def _parameter_error(workload: Workload) -> ParameterError | None:
    try:
        verify(workload)
    except InputError as error:
        return error if isinstance(error, ParameterError) else None
    return None
