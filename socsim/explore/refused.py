"""Keeps a search away from settings that a board would refuse."""

from __future__ import annotations

from collections.abc import Container
from contextlib import suppress
from typing import Any

from socsim.errors import InputError, VerifyError
from socsim.explore.pins import Pins
from socsim.plan.model import Plan
from socsim.plan.refusals import Refusal
from socsim.simulation.loading import chip_of, runtime_of
from socsim.simulation.verify import verify
from socsim.workload.loading import Workload


def own_refusals(workload: Workload) -> tuple[Refusal, ...]:
    """Return the refusals that the workload has before any search."""
    plan = _some_plan(workload)
    return plan.refusals if plan else ()


def refusal_fixes(workload: Workload, pins: Pins) -> dict[str, Any]:
    """Return the settings that fix the workload's own refusals. Pinned settings are left out."""
    offered = (each for refusal in own_refusals(workload) for each in refusal.fix_settings.items())
    kept: dict[str, Any] = {}
    for setting, value in offered:
        if setting not in pins and _some_plan(workload.with_settings({setting: value})):
            kept[setting] = value
    return kept


def check_no_new_refusal(plan: Plan, own: Container[Refusal]) -> None:
    """Raise if a candidate has a refusal that the user's workload does not have."""
    for refusal in plan.refusals:
        if refusal not in own:
            raise VerifyError(refusal.note)


def _some_plan(workload: Workload) -> Plan | None:
    """Verify the workload. If that fails, as when it needs too much memory, try its smallest settings."""
    for settings in ({}, runtime_of(workload).smallest_settings(workload, chip_of(workload))):
        with suppress(InputError):
            return verify(workload.with_settings(settings))
    return None
