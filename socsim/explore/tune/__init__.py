"""`tune`: find the settings that meet a frame rate and a latency at the least cost."""

from __future__ import annotations

from collections.abc import Callable, Iterable, Mapping
from contextlib import suppress
from dataclasses import dataclass, field, replace
from typing import Any, NamedTuple

from socsim.data.validation import whole_number
from socsim.errors import InfeasibleError, InputError, counted
from socsim.explore.goal import OutOfReach, Verdict, is_met, latency_of, misses
from socsim.explore.grid import check_paths
from socsim.explore.pins import Pins
from socsim.explore.points import Settings, applied
from socsim.explore.refused import refusal_fixes
from socsim.explore.trials import Bench, Trial
from socsim.explore.tune.branch_and_bound import BranchAndBound
from socsim.explore.tune.local_search import LocalSearch
from socsim.explore.tune.ranked import RankedSearch
from socsim.explore.tune.search import BudgetSpent, Search
from socsim.explore.tune.space import Space
from socsim.explore.values import Vary, checked
from socsim.runtimes.tuning import Goal, GoalValue, Knob, Ranking
from socsim.simulation.loading import WorkloadLike, chip_of, load, runtime_of
from socsim.simulation.result import Result, simulate
from socsim.simulation.verify import verify
from socsim.workload.loading import Workload

_BUDGET_EXECUTIONS = 1_200_000
_MIN_TRIALS = 40  # the budget grows so that a large workload still gets this many


@dataclass(frozen=True)
class Tuned:
    """What `tune` found: the tuned workload, and its result."""

    workload: Workload
    result: Result
    settings: dict[str, Any]  # the settings that tune changed
    proven: bool  # true if nothing better meets the goal; false if this is only the best that was found
    simulations: int
    _least_memory: bool = field(default=True, repr=False)  # false if the search was over ranked values


def tune(
    workload: WorkloadLike,
    fps: GoalValue = None,
    latency_ms: GoalValue = None,
    *,
    worst_latency_ms: GoalValue = None,
    pin: Iterable[str] | Mapping[str, Any] = (),
    margin: float = 0,
    vary: Mapping[str, Any] | None = None,
    effort: float = 1,
    seed: int = 0,
) -> Tuned:
    """Find the depth, buffer counts and targets that meet the goal with the least memory.

    Each figure of the goal is one number, or a number for each graph by name. `latency_ms` is the mean.
    `pin` names settings to leave alone, or maps them to values. With a `margin` of 0.1, the goal must still be
    met when every node takes a tenth longer. With `vary`, or if every knob trades quality for speed, it looks for
    the best combination of ranked values instead. `effort` scales the number of simulations.

    Raises InfeasibleError.
    """
    goal = Goal(fps, latency_ms, margin, worst_latency_ms)
    return tune_to(load(workload), goal, pin, seed, vary, effort)


def tune_to(
    workload: Workload,
    goal: Goal,
    pin: Iterable[str] | Mapping[str, Any],
    seed: int,
    vary: Mapping[str, Any] | None = None,
    effort: float = 1,
    on_trial: Callable[[Trial], None] | None = None,
) -> Tuned:
    """`tune`, which also gives `on_trial` each candidate that it simulates."""
    check_effort(effort)
    workload, pins = with_pins(workload, pin)
    fixes = refusal_fixes(workload, pins)
    bench = Bench(applied(workload, fixes), whole_number("seed", seed), is_for_a_goal=True)
    if on_trial:
        bench.on_trial = lambda trial: on_trial(replace(trial, settings={**fixes, **trial.settings}))
    settings, proven, least_memory = search_settings(bench, goal, pins, effort, vary)
    tuned = applied(bench.workload, settings)
    return Tuned(
        tuned, simulate(tuned, seed=seed), {**fixes, **settings}, proven, bench.simulations, least_memory
    )


def has_least_memory(tuned: Tuned) -> bool:
    """Whether the search was for the least memory, and not for the best of ranked values."""
    return tuned._least_memory


def check_effort(effort: float) -> None:
    if not (isinstance(effort, int | float) and 0 < effort <= 1e4):
        raise InputError(f"the effort is {effort!r}", "Give a number above 0, up to 10000")


def pinned_values(pin: Iterable[str] | Mapping[str, Any]) -> dict[str, Any]:
    """Return the pins that also set a value."""
    if not isinstance(pin, Mapping):
        return {}
    return {setting: value for setting, value in pin.items() if value is not None}


def with_pins(workload: Workload, pin: Iterable[str] | Mapping[str, Any]) -> tuple[Workload, Pins]:
    if values := pinned_values(pin):
        workload = applied(workload, values)
    return workload, Pins(workload, [pin] if isinstance(pin, str) else list(pin))


class Answer(NamedTuple):
    settings: Settings
    proven: bool
    least_memory: bool  # false if the search was over ranked values


def search_settings(
    bench: Bench,
    goal: Goal,
    pins: Pins,
    effort: float,
    vary: Mapping[str, Any] | None = None,
    same_job: bool = False,
    finds_closest: bool = True,
) -> Answer:
    """Run the search that suits the workload's knobs. Raises OutOfReach.

    With `same_job`, no stream, frame or result is given up. Without `finds_closest`, it stops as soon as the bounds
    rule the goal out.
    """
    workload, runtime = bench.workload, runtime_of(bench.workload)
    smallest = runtime.smallest_settings(workload, chip_of(workload))
    plan = verify(workload.with_settings(_unpinned(smallest, pins)))
    goal.by_graph(plan.streams)  # raises if the goal names an unknown graph
    knobs = runtime.knobs(plan)
    if not vary and not all(isinstance(knob, Ranking) for knob in knobs):
        pins.check([knob.setting for knob in knobs])
        if note := next((each.note for each in plan.refusals if each.is_hardware), None):
            raise InfeasibleError(f"{workload.name} cannot reach {goal} as it stands. {note}")
        try:
            return Answer(
                *_least_memory(Space(bench, plan, knobs, pins), goal, bench, effort, finds_closest), True
            )
        except OutOfReach as error:
            if same_job:
                raise
            return Answer(_last_resort(knobs, pins, goal, bench, effort, error), False, False)
    if same_job:
        same_job_knobs = (knob for knob in knobs if isinstance(knob, Ranking) and knob.same_job)
        values = _unpinned(_rankings(same_job_knobs), pins)
    else:
        values = _ranked_values(workload, vary, knobs, pins)
    settings, proven = _best_ranked(values, goal, bench, effort)
    present = [(knob.setting, knob.present) for knob in knobs if isinstance(knob, Ranking) and knob.present]
    return Answer(
        {setting: each for setting, each in settings.items() if (setting, each) not in present}, proven, False
    )


def _least_memory(
    space: Space, goal: Goal, bench: Bench, effort: float, finds_closest: bool
) -> tuple[Settings, bool]:
    """Return the settings with the least memory, and whether they are proven.

    Branch and bound alone proves small graphs at once. For larger ones, the local search first finds an answer, so
    that branch and bound can stop at its cost.
    """
    bounds = runtime_of(bench.workload).bounds(space.plan, space.counts, space.choices, goal)
    search = Search(space, goal, bench, bounds)
    exact = BranchAndBound(search)
    start = search.spent
    budget = effort * max(
        _BUDGET_EXECUTIONS, _MIN_TRIALS * len(space.plan.tasks) * min(space.plan.frames, 1_000)
    )
    # If the bounds rule the goal out, the search only finds how close the workload can come.
    is_ruled_out = bounds.floor(space.undecided) is None
    if is_ruled_out and not finds_closest:
        raise OutOfReach(f"{bench.workload.name} cannot reach {goal}.", Trial({}), proven=True)

    def spend(run: Callable[[], None], share: float) -> None:
        """Run a search until this share of the budget is used, counted from `start`."""
        search.allowed = max(start + share * budget, search.spent)
        with suppress(BudgetSpent):
            run()

    def search_again() -> None:
        nonlocal exact, start
        exact, start = BranchAndBound(search), search.spent
        if search.best is None:
            spend(LocalSearch(search).run, 0.5)
        spend(exact.run, 1)

    spend(exact.run, 0.05)
    if search.best is None:
        spend(LocalSearch(search).run, 0.2 if is_ruled_out else 0.75)
        spend(exact.run, 0.3 if is_ruled_out and search.best is None else 1)
    search.confirm_best(search_again)
    if search.best is None:
        proven = is_ruled_out or exact.proven
        if not proven and is_met(bench, goal, {}):  # the budget ended before the search came this far
            return {}, False
        raise _out_of_reach(goal, bench, search.closest, proven, *bounds.causes())
    return space.settings(search.best), exact.proven


def _last_resort(
    knobs: list[Knob], pins: Pins, goal: Goal, bench: Bench, effort: float, error: InfeasibleError
) -> Settings:
    """Try the settings that give something up, such as a leaky queue. If they fail too, raise `error`."""
    if vary := _unpinned(_rankings(knobs), pins):
        with suppress(InfeasibleError):
            bench.spent = 0
            return _best_ranked(vary, goal, bench, effort)[0]
    raise error


def _rankings(knobs: Iterable[Knob]) -> Vary:
    return {each.setting: list(each.values) for each in knobs if isinstance(each, Ranking)}


def _unpinned(values: Mapping[str, Any], pins: Pins) -> dict[str, Any]:
    return {setting: each for setting, each in values.items() if setting not in pins}


def _ranked_values(workload: Workload, vary: Mapping[str, Any] | None, knobs: list[Knob], pins: Pins) -> Vary:
    values = checked(vary) if vary else _rankings(knobs)
    pins.check(values)
    if not (values := _unpinned(values, pins)):
        raise InputError(
            "there is nothing to tune",
            "Name settings and their values, best first, as in --vary vars.size=1920x1080,1280x720",
            workload.document.name,
        )
    check_paths(workload, values)
    return values


def _best_ranked(vary: Vary, goal: Goal, bench: Bench, effort: float) -> tuple[Settings, bool]:
    search = RankedSearch(vary, goal, bench, round(effort * _BUDGET_EXECUTIONS))
    search.run()
    search.confirm_best(search.run)
    if search.best is None:
        raise _out_of_reach(goal, bench, search.closest, search.proven)
    return _without_redundant(bench.workload, search.settings(search.best)), search.proven


def _without_redundant(workload: Workload, settings: Settings) -> Settings:
    """Leave out the settings that only repeat what the workload already has."""
    wanted = applied(workload, settings).spec.model_dump()
    for setting in list(settings):
        fewer = {other: value for other, value in settings.items() if other != setting}
        with suppress(InputError):
            if applied(workload, fewer).spec.model_dump() == wanted:
                settings = fewer
    return settings


def _out_of_reach(
    goal: Goal, bench: Bench, closest: Verdict | None, proven: bool, *causes: str
) -> OutOfReach:
    """Build the error for a goal that was not met: how close the search came, and what limits it."""
    trial = closest.trial if closest else bench.run({}, goal.margin)
    name = bench.workload.name
    if proven:
        opening = f"{name} cannot reach {goal}."
    else:
        tried = counted(bench.simulations, "simulation")
        opening = f"{name} did not reach {goal} in {tried}; a higher effort tries more."
    if trial.summary is None:
        return OutOfReach(f"{opening} Nothing that was tried runs: {trial.row['reason']}", trial, proven)
    graph, miss = max(misses(goal, trial).items(), key=lambda each: each[1])
    own = trial.summary["graphs"][graph]
    if miss.slow:
        causes = (own["bottleneck"]["sentence"], *causes)
    slowed = " with the nodes slowed by the margin" if goal.margin else ""
    figures = f"{own['fps']:.2f} fps at a latency of {latency_of(goal, own):.1f} ms"
    if goal.worst_latency_ms is not None:
        figures += f" (worst {own['latency_ms']['max']:.1f})"
    if len(trial.summary["graphs"]) > 1:
        figures += f" for '{graph}'"
    return OutOfReach(" ".join([opening, f"The closest found{slowed} is {figures}.", *causes]), trial, proven)
