"""`explain`: the few changes that would help a run most, and what it could do without. Each is played in full."""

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
from socsim.explore.changes import Change, change_of, moves, ranked_changes
from socsim.explore.gains import Changes, costs_nothing, described, gain, settings_of
from socsim.explore.points import figures
from socsim.explore.ranges import ranges_of
from socsim.explore.trials import Bench, Trial
from socsim.plan.model import Capacity
from socsim.runtimes.tuning import Count
from socsim.simulation.loading import runtime_of
from socsim.simulation.result import Result, run_of

# Advice comes with every run, so it must not take much longer than a small one. Work is in executions.
_BUDGET = 12_000  # for screening
_TRIALS = 10  # that a larger workload gets,
_MAX_WORK = 150_000  # up to this
_MAX_CONFIRMED_WORK = 1_500_000  # of a run, for its advice to be played in full
_PATIENCE, _TIMES_THE_RUN = 50_000, 3  # a change that needs more than both to settle is not advised
_FRAMES = 60
_FRAMES_PER_INSTANCE = 6
_GAINS_SHARE = 0.7
_MAX_CHANGES = 3
_MAX_CONFIRMED = 5
_MAX_MOVES = 4
_STEPS = 3


def explain(result: Result, seed: int | None = None) -> dict[str, Any]:
    """Each change goes from the run's own figures to those of a run with its `settings`. `spare` holds all together.

    The seed is by default the run's own.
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
    frames = min(run.plan.frames, max(_FRAMES, _FRAMES_PER_INSTANCE * deepest))
    if run.trace.rows * frames / run.plan.frames > _MAX_WORK / 4:
        return explained
    if run.trace.rows > _MAX_CONFIRMED_WORK and not run.trace.cycle:
        return explained
    bench = Bench(result.workload, (run.seed or 0) if seed is None else seed)
    adviser = _Adviser(run, bench, frames)
    if adviser.base.ran:
        # A run that a program drove, or one with another seed, is not what a change would be set against.
        own = Trial(figures(summary), summary) if run.seed == bench.seed else bench.run({})
        gains, savings = adviser.gains(), adviser.savings(summary)
        if own.settled:
            bench.max_executions = max(_PATIENCE, _TIMES_THE_RUN * run.spent)
        changes = _confirmed_gains(bench, own, gains)
        savings = [
            each for each in savings if settings_of(each) not in (change["settings"] for change in changes)
        ]
        explained |= {"changes": changes, "spare": _confirmed_saving(bench, own, savings)}
    return explained | {"simulations": bench.simulations}


def _confirmed_gains(bench: Bench, own: Trial, candidates: list[Changes]) -> list[dict[str, Any]]:
    kept: dict[frozenset[str], tuple[Changes, Trial]] = {}  # one for each set of settings
    tried, allowed = (
        0,
        bench.spent + _TIMES_THE_RUN * min(bench.max_executions, limits.MAX_SETTLING_EXECUTIONS / 2),
    )
    for changes in (each for each in candidates if frozenset(each) not in kept):
        if (
            len(kept) == _MAX_CHANGES
            or (tried := tried + 1) > _MAX_CONFIRMED
            or (kept and bench.spent > allowed)
        ):
            break
        trial = bench.run(settings_of(changes))
        if any(gain(own, trial)) and (not own.settled or _lasts(bench, changes, trial)):
            kept[frozenset(changes)] = changes, trial
    best_first = sorted(kept.values(), key=lambda each: gain(own, each[1]), reverse=True)
    return [described(changes, own, trial) for changes, trial in best_first]


def _lasts(bench: Bench, changes: Changes, trial: Trial) -> bool:
    """Where the user has fixed too few frames for it to settle, a run that plays on must agree."""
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
        self.budget = min(max(_BUDGET, _TRIALS * bench.spent), _MAX_WORK)
        self.allowed = _GAINS_SHARE * self.budget
        self.trials: dict[str, Trial] = {}
        self.helpful: list[tuple[Changes, Trial]] = []

    def gains(self) -> list[Changes]:
        """The most promising first."""
        self._follow_the_chains()
        keeps_up = all(self.run.keeps_up(stream) for stream in self.run.streams)
        if not self.counts:  # so there will be no savings to look for
            self.allowed = self.budget
        for change in ranked_changes(self.run.plan.workload, self.knobs, keeps_up):
            self._offer(_joined([change]))
        return [
            changes for changes, _ in sorted(self.helpful, key=lambda each: self._gain(each[1]), reverse=True)
        ]

    def savings(self, summary: Summary) -> list[Changes]:
        """Give back what the run never used, and then one at a time what it used to no gain."""
        self.allowed = self.budget
        used = {
            Capacity(graph, "buffers", name): pool
            for graph, own in summary["graphs"].items()
            for name, pool in own["buffers"].items()
        }
        pools = [(count, used[capacity]) for capacity, count in self.counts.items() if capacity in used]
        pools.sort(key=lambda pool: -pool[1]["bytes_each"])
        unused = _joined(
            count._replace(after=min(max(pool["peak_in_use"], count.least), count.before))
            for count, pool in pools
        )
        steps = [unused if unused and self._costs_nothing(unused) else {}]
        # A shorter queue of a pool's buffers saves nothing.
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
                if not self._costs_nothing(leaner := steps[-1] | _joined([count])):
                    break
                steps.append(leaner)
        return [changes for changes in steps if changes]

    def _follow_the_chains(self) -> None:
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
            helped = [self._offer(each) for each in singles]
            if singles and not any(helped):
                self._build_on(singles[0])
            busiest = [task for task, _ in chain.busy_ns.most_common()]
            moved = [
                _joined([move]) for move in itertools.islice(moves(self.run, self.knobs, busiest), _MAX_MOVES)
            ]
            helped += [self._offer(each) for each in moved]
            if moved and not any(helped) and limit == "target":
                self._build_on(moved[0])

    def _build_on(self, start: Changes) -> None:
        """A change that does not help alone may have met a second limit. Ease that too, or else all of them."""
        for everything in (False, True):
            changes = start
            for _ in range(_STEPS):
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
                    self.helpful.append(self._pared(changes, trial))
                    return

    def _pared(self, changes: Changes, trial: Trial) -> tuple[Changes, Trial]:
        """Without the changes that the gain does not need."""
        for setting in list(changes):
            fewer = {other: change for other, change in changes.items() if other != setting}
            if fewer and (lean := self._try(fewer)) and self._gain(lean)[0] >= self._gain(trial)[0]:
                changes, trial = fewer, lean
        return changes, trial

    def _try(self, changes: Changes) -> Trial | None:
        """None once the budget is spent."""
        settings = settings_of(changes)
        if (key := repr(sorted(settings.items()))) not in self.trials and self.bench.spent < self.allowed:
            self.trials[key] = self.bench.screen(settings, self.frames)
        return self.trials.get(key)

    def _offer(self, changes: Changes) -> bool:
        if (trial := self._try(changes)) and any(gained := self._gain(trial)):
            self.helpful.append((changes, trial))
            return bool(gained[0])
        return False

    def _gain(self, trial: Trial) -> tuple[float, float]:
        return gain(self.base, trial)

    def _costs_nothing(self, changes: Changes) -> bool:
        return (trial := self._try(changes)) is not None and costs_nothing(self.base, trial)


def _joined(changes: Iterable[Change]) -> Changes:
    return {change.setting: change for change in changes if change.after != change.before}


def _one_more(changes: Changes, counts: list[Change]) -> Changes:
    present = (changes.get(count.setting, count) for count in counts)
    return changes | _joined(
        count._replace(after=min(count.after + 1, max(count.most, count.after))) for count in present
    )
