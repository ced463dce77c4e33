"""How a search keeps clear of what a board would refuse."""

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
    """Those that the workload has before any search."""
    plan = _some_plan(workload)
    return plan.refusals if plan else ()


def mends(workload: Workload, pins: Pins) -> dict[str, Any]:
    """The settings that end the workload's own refusals, where there are any and they are not pinned."""
    offered = (each for refusal in own_refusals(workload) for each in refusal.fix_settings.items())
    kept: dict[str, Any] = {}
    for setting, value in offered:
        if setting not in pins and _some_plan(workload.with_settings({setting: value})):
            kept[setting] = value
    return kept


def check_adds_none(plan: Plan, own: Container[Refusal]) -> None:
    """A candidate may keep the refusals that the user's workload has. One that adds another is not played."""
    for refusal in plan.refusals:
        if refusal not in own:
            raise VerifyError(refusal.note)


def _some_plan(workload: Workload) -> Plan | None:
    """If the workload needs too much memory, that of its leanest form."""
    for settings in ({}, runtime_of(workload).leanest(workload, chip_of(workload))):
        with suppress(InputError):
            return verify(workload.with_settings(settings))
    return None
