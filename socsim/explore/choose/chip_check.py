"""Whether a workload fits one chip, at the best estimates of its figures and at both ends of their doubt."""

from __future__ import annotations

from typing import Any

from socsim.errors import listed
from socsim.explore.doubts import End, at_end, doubts_of
from socsim.explore.goal import OutOfReach, is_met, judge, misses, shortfall_of
from socsim.explore.pins import Pins
from socsim.explore.points import Settings, applied, limit_of, loads
from socsim.explore.refused import own_refusals, refusal_fixes
from socsim.explore.trials import Bench, Trial
from socsim.explore.tune import search_settings
from socsim.hardware.origins import SUREST_FIRST
from socsim.plan.model import Plan
from socsim.runtimes.tuning import Choice, Count, Goal, GraphGoal
from socsim.simulation.loading import chip_of, runtime_of
from socsim.simulation.verify import verify
from socsim.views.candidates import DOES_NOT_FIT, FITS, IN_DOUBT, Candidate
from socsim.workload.loading import Workload

_EFFORT = 0.2  # a share of `tune`'s effort, most of which goes to saving the last bytes of memory
_MAX_SETTLING_EXECUTIONS = 100_000  # stop extending a run that does not settle


class ChipCheck:
    """Tunes a workload on its chip, and gives the verdict: it fits, it does not, or it is in doubt."""

    def __init__(self, workload: Workload, goal: Goal, pins: Pins, effort: float, seed: int) -> None:
        self.fixes = refusal_fixes(workload, pins)
        self.workload = applied(workload, self.fixes)
        self.goal, self.pins, self.effort, self.seed = goal, pins, _EFFORT * effort, seed

    def candidate(self) -> Candidate:
        """Raises InputError if the workload does not verify on the chip at all."""
        if refusals := own_refusals(self.workload):
            first = min(refusals, key=lambda each: not each.is_hardware)
            return Candidate.unable(chip_of(self.workload).soc.name, first.note, first.rule)
        try:
            settings = self._search(None)
        except OutOfReach as failed:
            return self._after_failure(failed)
        trial = self._bench(None).run(settings)
        if not judge(self._bench("slow"), self.goal, settings).shortfall:
            return self._candidate(trial, FITS, "It meets the goal.")
        try:
            # The settings with the least memory have no reserve, so search again at the slow end.
            with_reserve = self._search("slow")
        except OutOfReach as failed:
            reason = (
                f"It meets the goal, but not with every figure at its slow end. {self._gap(failed.closest)}"
            )
            return self._candidate(trial, IN_DOUBT, reason)
        if is_met(self._bench(None), self.goal, with_reserve):
            return self._candidate(self._bench(None).run(with_reserve), FITS, "It meets the goal.")
        return self._candidate(
            trial, IN_DOUBT, "It meets the goal, but no one mapping does so across the range."
        )

    def _after_failure(self, failed: OutOfReach) -> Candidate:
        """Give the verdict when the goal is missed at the best estimates. It is in doubt if the fast end meets it."""
        if not failed.closest.ran:
            return Candidate.unable(
                chip_of(self.workload).soc.name, f"It cannot run there: {failed.closest.row['reason']}"
            )
        trial = self._bench(None).run(
            {key: each for key, each in failed.closest.settings.items() if key != "frames"}
        )
        if not trial.ran or not shortfall_of(self.goal, trial):  # only a longer run falls short
            trial = failed.closest
        opening = "It cannot meet the goal" if failed.proven else "No mapping was found that meets the goal"
        try:
            self._search("fast")
        except OutOfReach:
            return self._candidate(trial, DOES_NOT_FIT, f"{opening}. {self._gap(trial)}")
        reason = f"It meets the goal only if its figures are better than estimated. {self._gap(trial)}"
        return self._candidate(trial, IN_DOUBT, reason)

    def _bench(self, end: End | None) -> Bench:
        def at_the_end(plan: Plan) -> Plan:
            return at_end(plan, doubts_of(plan), end) if end else plan

        return Bench(
            self.workload,
            self.seed,
            max_executions=_MAX_SETTLING_EXECUTIONS,
            adjusted=at_the_end,
            is_for_a_goal=True,
        )

    def _search(self, end: End | None) -> Settings:
        # At the fast end we only need to know whether the goal can be met.
        return search_settings(
            self._bench(end), self.goal, self.pins, self.effort, same_job=True, finds_closest=end != "fast"
        ).settings

    def _gap(self, trial: Trial) -> str:
        """Say what a trial that missed the goal reached, and what limited it."""
        if not trial.ran:
            return trial.row["reason"]
        name, miss = max(misses(self.goal, trial).items(), key=lambda each: each[1])
        graph, for_graph = trial.graphs[name], f" for '{name}'" if len(trial.graphs) > 1 else ""
        if miss.slow:
            return f"The closest is {graph['fps']:.2f} fps{for_graph}. {graph['bottleneck']['sentence']}"
        latency = graph["latency_ms"]
        return (
            f"The closest is a latency of {latency['mean']:.1f} ms (worst {latency['max']:.1f}){for_graph}."
        )

    def _candidate(self, trial: Trial, verdict: str, reason: str) -> Candidate:
        assert trial.summary
        settings = {**self.fixes, **{key: each for key, each in trial.settings.items() if key != "frames"}}
        plan = verify(applied(self.workload, settings))
        goals, missed = self.goal.by_graph(trial.streams), misses(self.goal, trial)
        main_graph = max(goals, key=lambda name: (goals[name].fps, goals[name] != GraphGoal()))
        worst = max(missed, key=missed.__getitem__)
        free = {name: max(1 - load, 0) for name, load in loads(trial.summary).items()}
        if missed[worst].slow:
            limit = limit_of(trial.graphs[worst])
        elif missed[worst].late:
            limit = "latency"
        else:
            limit = min(free, key=free.__getitem__)
            reason += f" The busiest is {'DDR' if limit == 'ddr' else limit}, with {free[limit]:.0%} free."
        return Candidate(
            plan.chip.soc.name,
            verdict,
            fits=not any(missed[worst]),
            reason=reason,
            limit=limit,
            settings=settings,
            figures=_figures(trial, main_graph),
            goal_fps=goals[main_graph].fps,
            headroom=free,
            engines=tuple(plan.chip.soc.engines),
            mapping=_mapping(plan, settings),
            rests_on=_rests_on(plan),
            notes=plan.notes,
        )


def _figures(trial: Trial, main_graph: str) -> dict[str, Any]:
    latency = trial.graphs[main_graph]["latency_ms"]
    own = {
        "fps": trial.graphs[main_graph]["fps"],
        "latency_ms": latency["mean"],
        "latency_max_ms": latency["max"],
    }
    prefixes = tuple(f"{name}." for name in trial.graphs)
    return own | {
        name: each for name, each in trial.row.items() if name == "memory_bytes" or name.startswith(prefixes)
    }


def _mapping(plan: Plan, settings: Settings) -> str:
    """Describe the settings that were changed, except for depths and buffer counts."""
    parts = []
    for knob in runtime_of(plan.workload).knobs(plan):
        if knob.setting in settings and not isinstance(knob, Count):
            if isinstance(knob, Choice) and knob.setting.endswith(".target"):
                parts.append(f"{knob.subject} on {settings[knob.setting]}")
            else:
                parts.append(f"{knob.setting} = {settings[knob.setting]}")
    return ", ".join(parts)


def _rests_on(plan: Plan) -> str:
    """Say where the nodes' times come from, the least certain first."""
    by_origin: dict[str, list[str]] = {}
    for task in plan.tasks:
        if task.role == "node" and not task.pace and task.node[1] not in by_origin.get(task.origin, ()):
            by_origin.setdefault(task.origin, []).append(task.node[1])
    parts = [f"{kind} for {listed(by_origin[kind])}" for kind in reversed(SUREST_FIRST) if kind in by_origin]
    return f"Times that are {'; '.join(parts)}." if parts else "The rates of its sources alone."
