"""Trials: the simulations of a search. Each reports what limited it, and its work counts against a budget."""

from __future__ import annotations

import math
from collections.abc import Callable
from dataclasses import dataclass, field, replace
from functools import cached_property, partial

from socsim.analysis.figures import GraphFigures, Summary
from socsim.analysis.run import Run
from socsim.errors import DeadlockError, InputError
from socsim.explore.points import Row, Settings, applied, failure, figures
from socsim.explore.refused import check_no_new_refusal, own_refusals
from socsim.plan.model import Capacity, Plan, Stream, Task
from socsim.plan.refusals import Refusal
from socsim.simulation.loading import runtime_of
from socsim.simulation.running import run_plan, summary_of
from socsim.simulation.settling import run_until_settled
from socsim.simulation.verify import verify
from socsim.workload.loading import Workload

# Work is counted in executions, not in seconds, so that a search ends at the same place on every machine.
_SETUP = 350  # to verify and summarise a plan takes about as long as this many executions
_SETUP_PER_TASK = 50
DISPLAY_LAG = 0.03  # far more than a real clock's error, so that a short run shows the effect


@dataclass(frozen=True)
class Trial:
    row: Row
    summary: Summary | None = None  # None if it did not run
    short_of: frozenset[Capacity] = frozenset()  # what it ran out of; more of anything else changes nothing
    repeats: bool = False  # it is exactly periodic, so another length or seed gives the same figures
    has_phases: bool = False  # its clocks can have several phases, and each phase needs a run
    frames_are_fixed: bool = False
    frames: int = 0
    executions: int = 0
    streams: tuple[Stream, ...] = ()
    settings: Settings = field(default_factory=dict)

    @property
    def ran(self) -> bool:
        return self.row["status"] == "ok"

    @property
    def graphs(self) -> dict[str, GraphFigures]:
        return self.summary["graphs"] if self.summary else {}

    @property
    def settled(self) -> bool:
        return all(graph["settled"] for graph in self.graphs.values())


@dataclass
class Bench:
    """A test bench: it runs trials of one workload, and counts their work."""

    workload: Workload
    seed: int
    spent: int = 0
    simulations: int = 0
    max_executions: float = math.inf  # a run that does not settle is extended up to this
    adjusted: Callable[[Plan], Plan] = lambda plan: plan  # for example, moves a plan to one end of its doubt
    is_for_a_goal: bool = False  # if true, a plan that the hardware refuses is not simulated
    on_trial: Callable[[Trial], None] = lambda trial: None  # is called after each `run` and `screen`

    @cached_property
    def _own_refusals(self) -> tuple[Refusal, ...]:
        return tuple(
            each for each in own_refusals(self.workload) if not (each.is_hardware and self.is_for_a_goal)
        )

    @property
    def _frames_are_fixed(self) -> bool:
        return "frames" in self.workload.spec.model_fields_set

    def run(
        self, settings: Settings, slowdown: float = 0, may_extend: bool | None = None, seed: int | None = None
    ) -> Trial:
        """Run as the user would with these settings. With a `slowdown` of 0.1, nodes take a tenth longer."""
        own_seed = self.seed if seed is None else seed
        run = partial(
            run_until_settled,
            seed=own_seed,
            summary_only=True,
            may_extend=may_extend,
            max_executions=self.max_executions,
        )
        trial = self._trial(settings, slowdown, run)
        self.on_trial(trial)
        return trial

    def screen(self, settings: Settings, frames: int, slowdown: float = 0) -> Trial:
        """Do one short run at one clock phase. It can be wrong, so an answer must be confirmed with `run`."""
        run = partial(run_plan, seed=self.seed, summary_only=True)
        trial = self._trial({**settings, "frames": frames}, slowdown, run)
        self.on_trial(trial)
        return trial

    def screen_drifting(self, settings: Settings, frames: int) -> Trial:
        """Screen with displays that run a little slow, so that they drift through every phase of the cameras."""
        return self._trial(
            {**settings, "frames": frames},
            0,
            lambda plan: run_plan(_with_slow_displays(plan), self.seed, summary_only=True),
        )

    def _trial(self, settings: Settings, slowdown: float, simulate_plan: Callable[[Plan], Run]) -> Trial:
        self.simulations += 1
        self.spent += _SETUP
        try:
            plan = self.adjusted(verify(applied(self.workload, settings)))
            check_no_new_refusal(plan, self._own_refusals)
            self.spent += _SETUP_PER_TASK * len(plan.tasks)
            if slowdown:
                plan = replace(plan, tasks=tuple(task.slowed(slowdown) for task in plan.tasks))
            run = simulate_plan(plan)
        except (DeadlockError, InputError) as error:
            return Trial(failure(error))
        self.spent += run.spent
        summary, phases, runtime = summary_of(run), [run, *run.other_phases], runtime_of(plan.workload)
        short_of = frozenset(capacity for each in phases for capacity in runtime.shortages(plan, each))
        return Trial(
            figures(summary),
            summary,
            short_of,
            all(each.trace.cycle for each in phases),
            run.trace.clocks.phase_gap_ns() > 0,
            self._frames_are_fixed or plan.is_finite,
            run.plan.frames,
            run.trace.rows * len(phases),
            plan.streams,
            settings,
        )


def _with_slow_displays(plan: Plan) -> Plan:
    """Slow each display down, unless it would then be slower than its camera: no setting could make up for that."""
    periods_ns = {stream.graph: stream.period_ns for stream in plan.streams}

    def lagging(task: Task) -> Task:
        if not (task.pace and task.pace.kind == "display" and task.pace.has_any_phase):
            return task
        if task.pace.period_ns * (1 + 2 * DISPLAY_LAG) > periods_ns.get(task.graph, 0):
            return task
        period_ns = round(task.pace.period_ns / (1 - DISPLAY_LAG))
        return replace(task, pace=replace(task.pace, period_ns=period_ns, has_drift=True))

    return replace(plan, tasks=tuple(map(lagging, plan.tasks)))
