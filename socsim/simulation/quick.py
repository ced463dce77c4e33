"""Quick summaries for sweeps and searches: a frame is not simulated if its outcome is already known."""

from __future__ import annotations

import pickle
from collections.abc import Hashable
from functools import lru_cache
from typing import NamedTuple

from socsim.analysis.figures import Summary
from socsim.plan.model import Capacity, Plan
from socsim.simulation.loading import WorkloadLike
from socsim.simulation.running import summary_of
from socsim.simulation.settling import run_until_settled
from socsim.simulation.verify import verify

_MAX_CACHED = 64  # summaries, for plans that differ only in their capacities


class _Cached(NamedTuple):
    capacities: dict[Capacity, int]
    needs: dict[Capacity, float]
    summary: bytes  # pickled, which is the quickest way to copy it

    def holds_for(self, capacity: Capacity, given: int) -> bool:
        """With just enough of a capacity the schedule is the same, but the verdict may name it as a tie."""
        had = self.capacities[capacity]
        return given == had or min(given, had) > self.needs[capacity]


def quick_summary(workload: WorkloadLike | Plan, seed: int = 0) -> Summary:
    """Return the same summary as `simulate`, except that a long run takes its node figures from its first part.

    A run stops once it repeats. Depth or buffers that a run never used up do not affect its schedule, so its
    summary is reused for any plan that differs only in having enough of those.
    """
    plan = workload if isinstance(workload, Plan) else verify(workload)
    if (key := plan.all_but_capacities()) is None:
        return summary_of(run_until_settled(plan, seed, summary_only=True))
    deadlines_ns = (plan.workload.spec.deadline_of(stream.graph) for stream in plan.streams)
    family, capacities = _family((key, seed, plan.frames_are_fixed, *deadlines_ns)), plan.capacities()
    for known in reversed(family):
        if all(known.holds_for(each, given) for each, given in capacities.items()):
            return _resized(pickle.loads(known.summary), plan)
    run = run_until_settled(plan, seed, summary_only=True)
    summary = summary_of(run)
    needs = {each: max(phase.trace.needs[each] for phase in (run, *run.other_phases)) for each in capacities}
    family.append(_Cached(capacities, needs, pickle.dumps(summary)))
    del family[:-_MAX_CACHED]
    return summary


@lru_cache(maxsize=32)
def _family(key: Hashable) -> list[_Cached]:
    return []


def _resized(summary: Summary, plan: Plan) -> Summary:
    summary["memory_bytes"] = plan.memory_bytes
    for (graph, kind, name), count in plan.capacities().items():
        if kind == "depth":
            summary["graphs"][graph]["depth"] = count
        elif kind == "buffers":
            summary["graphs"][graph]["buffers"][name]["count"] = count
    return summary
