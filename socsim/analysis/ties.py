"""Ties: limits that are as tight as the bottleneck, so that removing the bottleneck alone may not help."""

from __future__ import annotations

from collections.abc import Iterator

import numpy as np

from socsim.analysis.bottleneck import FULL, Bottleneck
from socsim.analysis.figures import PoolFigures
from socsim.analysis.run import Run
from socsim.engine.trace import NO_ROW, PoolLog
from socsim.errors import listed
from socsim.plan.model import Capacity

_NO_SLACK = 0.02  # of a period

Tie = tuple[str, str]  # a kind and a name, as a bottleneck has them


def ties_of(run: Run, graph: str, found: Bottleneck, pools: dict[str, PoolFigures]) -> tuple[list[str], str]:
    """Return each tie as its kind and name, and a sentence that names them."""
    if found.kind == "source":
        return [], ""
    ties = list(_full_parts(run, graph))
    if found.kind in ("depth", "buffers", "queue", "feedback", "host"):
        ties += _used_up(run, graph, pools)
    targets = run.plan.chip.soc.targets
    on_it = [("target", name) for name, target in targets.items() if target.engine == found.name]
    ties = [each for each in dict.fromkeys(ties) if each not in (found[:2], *on_it)]
    words = [name for kind, name in ties if kind in ("target", "ddr")]
    words += [f"the source '{name}'" for kind, name in ties if kind == "source"]
    words += ["depth" for kind, _ in ties if kind == "depth"]
    if names := [name for kind, name in ties if kind == "buffers"]:
        words.append(f"the buffers of {listed(names)}")
    sentence = (
        f"The rate is also limited by {' and '.join(words)}, so one change alone may gain little."
        if words
        else ""
    )
    return [f"{kind} {name}" for kind, name in ties], sentence


def _full_parts(run: Run, graph: str) -> Iterator[Tie]:
    period_ns, soc = run.frames[graph].period_ns, run.plan.chip.soc
    for task in (task for task in run.plan.tasks if task.graph == graph and task.role != "sleep"):
        if task.pace and task.pace.period_ns >= FULL * period_ns:
            yield ("source", task.name) if task.pace.kind == "source" else ("target", task.target)
        elif not task.pace and task.target in soc.targets and run.target_loads[task.target] >= FULL:
            yield "target", task.target
    if run.ddr_load >= FULL:
        yield "ddr", "DDR"


def _used_up(run: Run, graph: str, pools: dict[str, PoolFigures]) -> Iterator[Tie]:
    """Yield the depth and the pools that are used again as soon as they are free."""
    frames, window_ns = run.frames[graph], run.detailed(run.window_ns)
    min_ns = _NO_SLACK * frames.period_ns
    if depth := run.plan.capacities().get(Capacity(graph, "depth")):
        own = np.array([task.graph == graph and task.role == "node" for task in run.plan.tasks])
        rows = run.rows[own[run.rows["task"]] & (run.rows["after"] == NO_ROW) & (run.rows["frame"] >= depth)]
        rows = rows[(rows["end_ns"] > window_ns[0]) & (rows["end_ns"] <= window_ns[1])]
        if (rows["ready_ns"] - frames.end_ns[rows["frame"] - depth] < min_ns).any():
            yield "depth", graph
    for log in (log for log in run.trace.pools if log.graph == graph):
        if pools[log.name]["peak_in_use"] >= log.buffers and _min_free_ns(log, *window_ns) < min_ns:
            yield "buffers", log.name


def _min_free_ns(log: PoolLog, begin_ns: int, end_ns: int) -> float:
    """Return the shortest time for which a buffer was free before it was taken."""
    taken_ns = np.frombuffer(log.taken_ns, np.int64)[log.buffers - log.out_at_start :]
    returned_ns = np.frombuffer(log.returned_ns, np.int64)[: len(taken_ns)]
    free_ns = (taken_ns - returned_ns)[(taken_ns > begin_ns) & (taken_ns <= end_ns)]
    return float(free_ns.min(initial=np.iinfo(np.int64).max))
