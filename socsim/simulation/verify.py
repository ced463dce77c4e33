"""Verify a workload of any runtime."""

from __future__ import annotations

from dataclasses import replace
from pathlib import Path

from socsim.data import limits
from socsim.errors import VerifyError, listed, located
from socsim.plan.model import Jitter, Plan, Task
from socsim.plan.refusals import in_force
from socsim.simulation.loading import WorkloadLike, chip_of, load, runtime_of
from socsim.simulation.notes import carried_times


def verify(workload: WorkloadLike, soc: str | Path | None = None, frames: int | None = None) -> Plan:
    """Check the workload against its SoC, or against `soc`, and work out every shape, target and cost."""
    given = {"soc": soc, "frames": frames}
    workload = load(workload).with_settings({key: value for key, value in given.items() if value is not None})
    plan: Plan = runtime_of(workload).verify(workload, chip_of(workload))
    if plan.refusals:
        refusals = in_force(plan.chip.soc, plan.refusals)
        plan = replace(plan, refusals=refusals, notes=(*(each.note for each in refusals), *plan.notes))
    if workload.spec.sdk != plan.chip.sdk:
        plan = replace(plan, notes=(*plan.notes, _sdk_note(plan)))
    if idle_mb_s := plan.chip.soc.ddr.idle_read_mb_s:
        plan = replace(plan, constant_read_mb_s=plan.constant_read_mb_s + idle_mb_s)
    document = workload.document
    if plan.shared_mb_s < 1:
        streams_mb_s = plan.constant_read_mb_s + plan.constant_write_mb_s
        raise VerifyError(
            f"cameras, displays and background traffic need {streams_mb_s:,.0f} MB/s, "
            f"and DDR gives {plan.chip.soc.ddr.usable_mb_s:,.0f} MB/s",
            "Lower their sizes or rates, or use a faster DDR",
            document.place("background"),
        )
    with located(document.place("frames")):
        limits.check(
            plan.frames * len(plan.tasks), limits.MAX_EXECUTIONS, "frames times nodes", "Use fewer frames"
        )
        longest_ns = plan.frames * sum(_longest_ns(task, plan) for task in plan.tasks)
        limits.check(
            longest_ns, limits.MAX_RUN_NS, "the run's length in nanoseconds", "Check the times and sizes"
        )
    return replace(plan, notes=(*plan.notes, *carried)) if (carried := carried_times(plan)) else plan


def _sdk_note(plan: Plan) -> str:
    soc, asked = plan.chip.soc, plan.workload.spec.sdk
    if not soc.sdks:
        return f"'sdk: {asked}' changes nothing: {soc.name} has the same figures for every SDK."
    return (
        f"{soc.name} has figures for SDK {listed(list(soc.sdks))}, so {plan.chip.sdk} stands in for {asked}."
    )


def _longest_ns(task: Task, plan: Plan) -> float:
    given = task.durations_ns
    varied_ns = given.max_ns if isinstance(given, Jitter) else max(given or (0,))
    moving_ns = 1e3 * sum(step.read_bytes + step.write_bytes for step in task.steps) / plan.shared_mb_s
    return (
        varied_ns
        + moving_ns
        + sum(step.duration_ns for step in task.steps)
        + (task.pace.period_ns if task.pace else 0)
    )
