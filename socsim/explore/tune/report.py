"""What a tune found, as figures and as sentences."""

from __future__ import annotations

from typing import Any

from socsim.errors import counted
from socsim.explore.goal import shortfall_of
from socsim.explore.points import figures, measure, present_value
from socsim.explore.ranges import Ranges
from socsim.explore.trials import Trial
from socsim.explore.tune import Tuned, has_least_memory
from socsim.runtimes.tuning import Goal
from socsim.simulation.result import run_of
from socsim.workload.loading import Workload

_HOLDS = {
    "always": "The goal is met in all of the range that the doubt in fitted and assumed figures allows.",
    "in part": "The goal is met in only part of the range of doubt. 'socsim run' says what to measure first.",
    "never": "The final run misses the goal, and so do both ends of the range of doubt.",
}


def tune_report(workload: Workload, tuned: Tuned, goal: Goal, seed: int) -> dict[str, Any]:
    """Compare the tuned workload with the given one, as `socsim tune --json` prints it."""
    summary = tuned.result.summary()
    given = {setting: present_value(workload, setting) for setting in tuned.settings}
    after, streams = figures(summary), run_of(tuned.result).plan.streams
    return {
        "proven": tuned.proven,
        "simulations": tuned.simulations,
        **{name: after[name] for name in ("fps", "latency_ms", "memory_bytes")},
        "changes": {
            setting: {"before": given[setting], "after": value}
            for setting, value in tuned.settings.items()
            if value != given[setting]
        },
        "before": measure(workload, {}, seed),
        "after": after,
        "goal_holds": Ranges(tuned.result, seed).holds(
            lambda each: not shortfall_of(goal, Trial(figures(each), each, streams=streams))
        ),
        "notes": summary["notes"],
    }


def verdict_sentences(report: dict[str, Any], tuned: Tuned, goal: Goal) -> list[str]:
    best = "the least memory" if has_least_memory(tuned) else "the highest-ranked values"
    if report["proven"]:
        sentences = [f"Proven best: {best} for {goal}."]
    else:
        tried = counted(report["simulations"], "simulation")
        sentences = [f"Best found, not proven: {best} in {tried} for {goal}. A higher --effort tries more."]
    if isinstance(goal.fps, int | float):
        sentences += [
            f"That is the source's rate. '{name}' takes only some of its pictures, so it needs {own.fps:.4g} fps."
            for name, own in goal.by_graph(run_of(tuned.result).plan.streams).items()
            if 0 < own.fps < goal.fps
        ]
    sentences.append(_HOLDS[report["goal_holds"]])
    if not report["changes"]:
        sentences.append("The workload is already set that way.")
    if report["before"]["status"] != "ok":
        sentences.append(f"Before, it did not run: {report['before']['reason']}")
    return sentences
