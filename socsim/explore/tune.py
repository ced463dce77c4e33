"""`tune`: the settings that meet a frame rate and a latency at the least cost."""

from __future__ import annotations

from collections.abc import Callable, Iterable, Mapping
from contextlib import suppress
from dataclasses import dataclass, field, replace
from typing import Any, NamedTuple

from socsim.data.validation import whole_number
from socsim.errors import InfeasibleError, InputError
from socsim.explore.descent import Descent
from socsim.explore.exact import Exact
from socsim.explore.goal import OutOfReach, Verdict, latency_of, misses
from socsim.explore.grid import check_paths
from socsim.explore.pins import Pins
from socsim.explore.points import Settings, applied
from socsim.explore.ranked import Ranked
from socsim.explore.refused import mends
from socsim.explore.search import Search, Spent
from socsim.explore.space import Space
from socsim.explore.trials import Bench, Trial
from socsim.explore.values import Vary, checked
from socsim.runtimes.tuning import Figure, Goal, Knob, Ranking
from socsim.simulation.loading import WorkloadLike, chip_of, load, runtime_of
from socsim.simulation.result import Result, simulate
from socsim.simulation.verify import verify
from socsim.workload.loading import Workload

_BUDGET = 1_200_000  # executions
_FEWEST_TRIALS = 40  # however large the workload is


@dataclass(frozen=True)
class Tuned:
    workload: Workload
    result: Result
    settings: dict[str, Any]  # those that it changed
    proven: bool  # nothing better meets the goal; otherwise it is the best that was found
    simulations: int
    _least_memory: bool = field(default=True, repr=False)  # or else the search was over ranked values


def tune(
    workload: WorkloadLike,
    fps: Figure = None,
    latency_ms: Figure = None,
    *,
    worst_latency_ms: Figure = None,
    pin: Iterable[str] | Mapping[str, Any] = (),
    margin: float = 0,
    vary: Mapping[str, Any] | None = None,
    effort: float = 1,
    seed: int = 0,
) -> Tuned:
    """Find the depth, buffer counts and targets that meet the goal with the least memory.

    Each figure of the goal is one number, or a number for each graph by name. `latency_ms` is the mean.
    `pin` names settings to leave alone, or maps them to values. With a `margin` of 0.1, the goal must still be
    met when every node takes a tenth longer. With `vary`, or where each setting gives something up, the search
    is instead for the best mix of ranked values. `effort` scales the number of simulations.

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
    mended = mends(workload, pins)
    bench = Bench(applied(workload, mended), whole_number("seed", seed), is_for_a_goal=True)
    if on_trial:
        bench.on_trial = lambda trial: on_trial(replace(trial, settings={**mended, **trial.settings}))
    settings, proven, least_memory = search_settings(bench, goal, pins, effort, vary)
    tuned = applied(bench.workload, settings)
    return Tuned(
        tuned, simulate(tuned, seed=seed), {**mended, **settings}, proven, bench.simulations, least_memory
    )


def check_effort(effort: float) -> None:
    if not (isinstance(effort, int | float) and 0 < effort <= 1e4):
        raise InputError(f"the effort is {effort!r}", "Give a number above 0, up to 10000")


def with_pins(workload: Workload, pin: Iterable[str] | Mapping[str, Any]) -> tuple[Workload, Pins]:
    if isinstance(pin, Mapping):
        workload = applied(workload, {setting: value for setting, value in pin.items() if value is not None})
    return workload, Pins(workload, [pin] if isinstance(pin, str) else list(pin))


class Answer(NamedTuple):
    settings: Settings
    proven: bool
    least_memory: bool  # or else the search was over ranked values


def search_settings(
    bench: Bench,
    goal: Goal,
    pins: Pins,
    effort: float,
    vary: Mapping[str, Any] | None = None,
    same_job: bool = False,
    finds_closest: bool = True,
) -> Answer:
    """With `same_job`, it gives up no stream, frame or result. Raises OutOfReach."""
    workload, runtime = bench.workload, runtime_of(bench.workload)
    leanest = runtime.leanest(workload, chip_of(workload))
    plan = verify(
        workload.with_settings({setting: leanest[setting] for setting in leanest if setting not in pins})
    )
    goal.by_graph(plan.streams)  # it refuses the name of a graph that is not there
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
            return Answer(_giving_up(knobs, pins, goal, bench, effort, error), False, False)
    if same_job:
        harmless = (knob for knob in knobs if isinstance(knob, Ranking) and knob.same_job)
        values = _unpinned(_rankings(harmless), pins)
    else:
        values = _ranked_values(workload, vary, knobs, pins)
    return Answer(*_best_ranked(values, goal, bench, effort), False)


def _least_memory(
    space: Space, goal: Goal, bench: Bench, effort: float, finds_closest: bool
) -> tuple[Settings, bool]:
    """Small graphs are proven at once. On others the quick search gives the proof an answer to stop at."""
    bounds = runtime_of(bench.workload).bounds(space.plan, space.counts, space.choices, goal)
    search = Search(space, goal, bench, bounds)
    exact = Exact(search)
    start = search.spent
    budget = effort * max(_BUDGET, _FEWEST_TRIALS * len(space.plan.tasks) * min(space.plan.frames, 1_000))
    # Then the search is mostly for how close the workload can come.
    hopeless = bounds.floor(space.undecided) is None
    if hopeless and not finds_closest:
        raise OutOfReach(f"{bench.workload.name} cannot reach {goal}.", Trial({}), proven=True)

    def spend(run: Callable[[], None], share: float) -> None:
        search.allowed = max(start + share * budget, search.spent)
        with suppress(Spent):
            run()

    spend(exact.run, 0.05)
    if search.best is None:
        spend(Descent(search).run, 0.2 if hopeless else 0.75)
        spend(exact.run, 0.3 if hopeless and search.best is None else 1)
    while not search.confirm_best():
        exact, start = Exact(search), search.spent
        if search.best is None:
            spend(Descent(search).run, 0.5)
        spend(exact.run, 1)
    if search.best is None:
        raise _out_of_reach(goal, bench, search.closest, hopeless or exact.proven, *bounds.causes())
    return space.settings(search.best), exact.proven


def _giving_up(
    knobs: list[Knob], pins: Pins, goal: Goal, bench: Bench, effort: float, error: InfeasibleError
) -> Settings:
    """The last resort: settings that give something up, as a leaky queue does. If they fail too, `error` stands."""
    if vary := _unpinned(_rankings(knobs), pins):
        with suppress(InfeasibleError):
            bench.spent = 0
            return _best_ranked(vary, goal, bench, effort)[0]
    raise error


def _rankings(knobs: Iterable[Knob]) -> Vary:
    return {each.setting: list(each.values) for each in knobs if isinstance(each, Ranking)}


def _unpinned(values: Vary, pins: Pins) -> Vary:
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
    search = Ranked(vary, goal, bench)
    search.run(round(effort * _BUDGET))
    if search.best is None:
        raise _out_of_reach(goal, bench, search.closest, search.proven)
    return _effective(bench.workload, search.settings(search.best)), search.proven


def _effective(workload: Workload, settings: Settings) -> Settings:
    """Without those that only spell out what the workload already has."""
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
    trial = closest.trial if closest else bench.run({}, goal.margin)
    name = bench.workload.name
    if proven:
        opening = f"{name} cannot reach {goal}."
    else:
        opening = (
            f"{name} did not reach {goal} in {bench.simulations:,} simulations; a higher effort tries more."
        )
    if trial.summary is None:
        return OutOfReach(f"{opening} Nothing that was tried runs: {trial.row['reason']}", trial, proven)
    graph, miss = max(misses(goal, trial).items(), key=lambda each: each[1])
    own = trial.summary["graphs"][graph]
    if miss.slow:
        causes = (own["bottleneck"]["sentence"], *causes)
    slowed = " with the nodes slowed by the margin" * bool(goal.margin)
    figures = f"{own['fps']:.2f} fps at a latency of {latency_of(goal, own):.1f} ms"
    if goal.worst_latency_ms is not None:
        figures += f" (worst {own['latency_ms']['max']:.1f})"
    if len(trial.summary["graphs"]) > 1:
        figures += f" for '{graph}'"
    return OutOfReach(" ".join([opening, f"The closest found{slowed} is {figures}.", *causes]), trial, proven)
