"""Notes on what the user's settings did, and did not, do."""

from __future__ import annotations

from contextlib import suppress
from dataclasses import replace

from socsim.analysis.run import Run
from socsim.errors import SocsimError, listed
from socsim.plan.model import Plan, Task
from socsim.simulation.loading import chip_of, runtime_of
from socsim.simulation.running import run_plan, summary_of
from socsim.workload.loading import Workload, history_of

CARRIED = "A time is carried over"

_MAX_SETTINGS = 12  # with more settings than this, none is checked
_FIRST_FRAMES = 12


def carried_times(plan: Plan) -> list[str]:
    """Note the times that were given for one core, if a setting has moved their nodes to another."""
    written, settings = history_of(plan.workload)
    if not any(setting.partition(".")[0] == "soc" or setting.endswith(".target") for setting in settings):
        return []
    if (before := _plan_of(written)) is None:
        return []
    tasks = {(task.graph, task.name): task for task in before.tasks}
    names = [
        task.name
        for task in plan.tasks
        if task.role == "node" and task.origin in ("measured", "given", "estimated") and not task.pace
        if (earlier := tasks.get((task.graph, task.name))) and earlier.origin == task.origin
        if _times(earlier) == _times(task) and _cores(earlier, before) != _cores(task, plan)
    ]
    if not names:
        return []
    return [
        f"{CARRIED}: that of {listed(names)} was given for a core of {before.chip.soc.name}, and is used unchanged "
        "on another kind of core or at another clock. Give one for each SoC or target, or give cycles."
    ]


def idle_settings(run: Run) -> list[str]:
    """Note the settings without which the run is exactly the same."""
    written, settings = history_of(run.plan.workload)
    if run.seed is None or run.trace.contents or len(settings) > _MAX_SETTINGS:
        return []
    idle = []
    for setting in (setting for setting in settings if setting not in ("soc", "frames")):
        with suppress(SocsimError):
            without = written.with_settings(
                {other: value for other, value in settings.items() if other != setting}
            )
            is_repeated = without.values == run.plan.workload.values  # the file already says so
            if not is_repeated and (plan := _plan_of(without)) and _gives_the_same(plan, run):
                idle.append(setting)
    return [f"The setting {setting} changes none of these figures." for setting in idle]


def _plan_of(workload: Workload) -> Plan | None:
    with suppress(SocsimError):
        return runtime_of(workload).verify(workload, chip_of(workload))
    return None


def _times(task: Task) -> object:
    return task.durations_ns, [step.duration_ns for step in task.steps]


def _cores(task: Task, plan: Plan) -> object:
    """Return what sets the speed of its engines. A task that is priced as it runs may use any engine."""
    engines = plan.chip.soc.engines
    if not task.steps:
        return engines
    return [engines[step.engine].model_copy(update={"cores": 1}) for step in task.steps if step.engine]


def _gives_the_same(plan: Plan, run: Run) -> bool:
    """Whether the plan gives the run's summary. The cheapest test comes first."""
    own, seed = run.plan, run.seed or 0
    if (plan.tasks, plan.memory_bytes, plan.capacities()) != (own.tasks, own.memory_bytes, own.capacities()):
        return False
    for frames in dict.fromkeys([min(_FIRST_FRAMES, own.frames), own.frames]):
        first, second = (
            summary_of(run_plan(replace(each, frames=frames), seed, summary_only=True))
            for each in (plan, own)
        )
        if first != second:
            return False
    return True
