"""`explain`: the few changes that would help a run most, and the depth and buffers that it does not need.

Candidates are found by screening on short runs. Each one that is advised is then confirmed on a full run.
"""

from __future__ import annotations

import itertools
from collections.abc import Iterable
from typing import Any

from socsim.analysis.bottleneck import find_bottleneck, limiting_stream
from socsim.analysis.chains import critical_chain
from socsim.analysis.figures import Summary
from socsim.analysis.latency import latency_parts
from socsim.analysis.run import Run
from socsim.data import limits
from socsim.explore.advice.changes import Change, change_of, moves, ranked_changes
from socsim.explore.advice.gains import Changes, costs_nothing, described, gain, settings_of
from socsim.explore.points import figures
from socsim.explore.ranges import ranges_of
from socsim.explore.trials import Bench, Trial
from socsim.plan.model import Capacity
from socsim.runtimes.tuning import Count
from socsim.simulation.loading import runtime_of
from socsim.simulation.result import Result, run_of

# Every run gets advice, so it must not take much longer than a small run. Work is counted in executions.
_MIN_BUDGET = 12_000  # for screening
_MIN_TRIALS = 10  # the budget grows so that a large workload still gets this many trials
_MAX_BUDGET = 150_000  # the budget never grows beyond this
_MAX_CONFIRMED_WORK = 1_500_000  # a longer run gets no advice, because confirming it would take too long
# A change is not advised if it needs more executions than this, and more than this many times the run's, to settle.
_SETTLING_EXECUTIONS, _SETTLING_FACTOR = 50_000, 3
_SCREENING_FRAMES = 60  # of a screening run
_FRAMES_PER_INSTANCE = 6  # a deep pipeline gets more frames
_GAINS_SHARE = 0.7  # of the budget; the rest is for savings
_MAX_CHANGES = 3
_MAX_CONFIRMED = 5
_MAX_MOVES = 4
_MAX_EXTENSIONS = 3


def explain(result: Result, seed: int | None = None) -> dict[str, Any]:
    """Return the advice for a run. The seed is the run's own by default.

    Each change gives the run's own figures and those of a run with its `settings`. The savings in `spare` are valid
    all together.
    """
    run, summary = run_of(result), result.summary()
    explained: dict[str, Any] = {
        "latency_ms": {graph: latency_parts(run, graph) for graph in run.frames},
        "changes": [],
        "spare": None,
        "frames": run.plan.frames,
        "simulations": 0,
        **ranges_of(result, seed),
    }
    deepest = max(graph.get("depth", 1) for graph in summary["graphs"].values())
    frames = min(run.plan.frames, max(_SCREENING_FRAMES, _FRAMES_PER_INSTANCE * deepest))
    if run.trace.rows * frames / run.plan.frames > _MAX_BUDGET / 4:
        return explained
    if run.trace.rows > _MAX_CONFIRMED_WORK and not run.trace.cycle:
        return explained
    bench = Bench(result.workload, (run.seed or 0) if seed is None else seed)
    adviser = _Adviser(run, bench, frames)
    if adviser.base.ran:
        # A change must be compared with a plain run of the same seed, not with one that a program drove.
        own = Trial(figures(summary), summary) if run.seed == bench.seed else bench.run({})
        gains, savings = adviser.gains(), adviser.savings(summary)
        if own.settled:
            bench.max_executions = max(_SETTLING_EXECUTIONS, _SETTLING_FACTOR * run.spent)
        changes = _confirmed_gains(bench, own, gains)
        savings = [
            each for each in savings if settings_of(each) not in (change["settings"] for change in changes)
        ]
        explained |= {"changes": changes, "spare": _confirmed_saving(bench, own, savings)}
    return explained | {"simulations": bench.simulations}


def _confirmed_gains(bench: Bench, own: Trial, candidates: list[Changes]) -> list[dict[str, Any]]:
    kept: dict[frozenset[str], tuple[Changes, Trial]] = {}  # one for each set of settings
    allowed = bench.spent + _SETTLING_FACTOR * min(bench.max_executions, limits.MAX_SETTLING_EXECUTIONS / 2)
    for changes in itertools.islice(
        (each for each in candidates if frozenset(each) not in kept), _MAX_CONFIRMED
    ):
        if len(kept) == _MAX_CHANGES or (kept and bench.spent > allowed):
            break
        trial = bench.run(settings_of(changes))
        if any(gain(own, trial)) and (not own.settled or _gain_is_steady(bench, changes, trial)):
            kept[frozenset(changes)] = changes, trial
    best_first = sorted(kept.values(), key=lambda each: gain(own, each[1]), reverse=True)
    return [described(changes, own, trial) for changes, trial in best_first]


def _gain_is_steady(bench: Bench, changes: Changes, trial: Trial) -> bool:
    """Whether the trial settled. If the user fixed too few frames for that, a longer run must show the same gain."""
    if trial.settled or not trial.frames_are_fixed:
        return trial.settled
    longer = bench.run(settings_of(changes), may_extend=True)
    return longer.settled and not any(gain(longer, trial))


def _confirmed_saving(bench: Bench, own: Trial, candidates: list[Changes]) -> dict[str, Any] | None:
    """Each candidate saves more than the one before. Try the last, one from the middle, and the first."""
    for index in dict.fromkeys((len(candidates) - 1, len(candidates) // 2 - 1, 0)):
        if index in range(len(candidates)) and costs_nothing(
            own, trial := bench.run(settings_of(candidates[index]))
        ):
            return described(candidates[index], own, trial)
    return None


class _Adviser:
    """Finds candidates, by screening them on short runs."""

    def __init__(self, run: Run, bench: Bench, frames: int) -> None:
        self.run, self.bench, self.frames = run, bench, frames
        self.knobs = runtime_of(run.plan.workload).knobs(run.plan)
        self.counts = {knob.capacity: change_of(knob) for knob in self.knobs if isinstance(knob, Count)}
        self.base = bench.screen({}, frames)
        self.budget = min(max(_MIN_BUDGET, _MIN_TRIALS * bench.spent), _MAX_BUDGET)
        self.allowed = _GAINS_SHARE * self.budget
        self.trials: dict[str, Trial] = {}
        self.helpful: list[tuple[Changes, Trial]] = []

    def gains(self) -> list[Changes]:
        """Return the changes that help on a short run, the most promising first."""
        self._try_critical_chains()
        keeps_up = all(self.run.keeps_up(stream) for stream in self.run.streams)
        if not self.counts:  # so there will be no savings to look for
            self.allowed = self.budget
        for change in ranked_changes(self.run.plan.workload, self.knobs, keeps_up):
            self._consider(_by_setting([change]))
        return [
            changes for changes, _ in sorted(self.helpful, key=lambda each: self._gain(each[1]), reverse=True)
        ]

    def savings(self, summary: Summary) -> list[Changes]:
        """Return ever larger savings: first the buffers that the run never used, then counts lowered one at a time."""
        self.allowed = self.budget
        used = {
            Capacity(graph, "buffers", name): pool
            for graph, own in summary["graphs"].items()
            for name, pool in own["buffers"].items()
        }
        pools = [(count, used[capacity]) for capacity, count in self.counts.items() if capacity in used]
        pools.sort(key=lambda pool: -pool[1]["bytes_each"])
        unused = _by_setting(
            count._replace(after=min(max(pool["peak_in_use"], count.least), count.before))
            for count, pool in pools
        )
        steps = [unused if unused and self._costs_nothing(unused) else {}]
        # A queue that only holds a pool's buffers has no memory of its own to save.
        free = {
            knob.capacity
            for knob in self.knobs
            if isinstance(knob, Count) and knob.capacity.kind == "queue" and not knob.bytes_each
        }
        others = [count for capacity, count in self.counts.items() if capacity not in used.keys() | free]
        for count in (
            steps[-1].get(count.setting, count) for count in (*others, *(count for count, _ in pools))
        ):
            while count.after > count.least:
                fewer = (count.after + 1) // 2 if count.after > 6 else count.after - 1
                count = count._replace(after=max(fewer, count.least))
                if not self._costs_nothing(smaller := steps[-1] | _by_setting([count])):
                    break
                steps.append(smaller)
        return [changes for changes in steps if changes]

    def _try_critical_chains(self) -> None:
        """Try one more of what each critical chain waits for, and other targets for its busiest nodes."""
        for graph in sorted(self.run.frames, key=lambda graph: -self.run.frames[graph].period_ns):
            chain = critical_chain(self.run, limiting_stream(self.run, graph))
            limit = find_bottleneck(self.run, graph).kind
            short = [
                count
                for reason, _ in chain.waits.most_common()
                if (count := self.counts.get(Capacity(graph, *reason)))
            ]
            singles = [
                _one_more({}, [count])
                for count in short[:_MAX_CHANGES]
                if limit not in ("target", "source", "ddr")
            ]
            helped = [self._consider(each) for each in singles]
            if singles and not any(helped):
                self._extend(singles[0])
            busiest = [task for task, _ in chain.busy_ns.most_common()]
            moved = [
                _by_setting([move])
                for move in itertools.islice(moves(self.run, self.knobs, busiest), _MAX_MOVES)
            ]
            helped += [self._consider(each) for each in moved]
            if moved and not any(helped) and limit == "target":
                self._extend(moved[0])

    def _extend(self, start: Changes) -> None:
        """A change that does not help alone may have met a second limit.

        Raise that limit too, or else all of them.
        """
        for everything in (False, True):
            changes = start
            for _ in range(_MAX_EXTENSIONS):
                if not (trial := self._try(changes)) or not trial.ran:
                    break
                limits = [(name, each["bottleneck"]) for name, each in trial.graphs.items()]
                short = [
                    self.counts[each]
                    for each in sorted(trial.short_of & self.counts.keys())
                    if everything
                    or any(
                        each[:2] == (name, limit["kind"]) and each.name in ("", limit["name"])
                        for name, limit in limits
                    )
                ]
                changes = _one_more(changes, short)
                if (trial := self._try(changes)) and self._gain(trial)[0]:
                    self.helpful.append(self._minimised(changes, trial))
                    return

    def _minimised(self, changes: Changes, trial: Trial) -> tuple[Changes, Trial]:
        """Leave out the changes that the gain does not need."""
        for setting in list(changes):
            fewer = {other: change for other, change in changes.items() if other != setting}
            if (
                fewer
                and (smaller_trial := self._try(fewer))
                and self._gain(smaller_trial)[0] >= self._gain(trial)[0]
            ):
                changes, trial = fewer, smaller_trial
        return changes, trial

    def _try(self, changes: Changes) -> Trial | None:
        """Screen the changes. Return None once the budget is spent."""
        settings = settings_of(changes)
        if (key := repr(sorted(settings.items()))) not in self.trials and self.bench.spent < self.allowed:
            self.trials[key] = self.bench.screen(settings, self.frames)
        return self.trials.get(key)

    def _consider(self, changes: Changes) -> bool:
        """Keep the changes if they help. Return whether they raise the rate."""
        if (trial := self._try(changes)) and any(gained := self._gain(trial)):
            self.helpful.append((changes, trial))
            return bool(gained[0])
        return False

    def _gain(self, trial: Trial) -> tuple[float, float]:
        return gain(self.base, trial)

    def _costs_nothing(self, changes: Changes) -> bool:
        return (trial := self._try(changes)) is not None and costs_nothing(self.base, trial)


def _by_setting(changes: Iterable[Change]) -> Changes:
    return {change.setting: change for change in changes if change.after != change.before}


def _one_more(changes: Changes, counts: list[Change]) -> Changes:
    present = (changes.get(count.setting, count) for count in counts)
    return changes | _by_setting(
        count._replace(after=min(count.after + 1, max(count.most, count.after))) for count in present
    )
