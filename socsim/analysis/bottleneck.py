"""What limits a graph's frame rate."""

from __future__ import annotations

from collections import Counter
from typing import NamedTuple

import numpy as np

from socsim.analysis.chains import Chain, critical_chain
from socsim.analysis.run import Run
from socsim.data.units import NS_PER_MS, NS_PER_S
from socsim.engine.trace import Reason
from socsim.errors import joined_with_and, listed

FULL = 0.97  # a resource with at least this load counts as full
_NEARLY_FULL = 0.9  # enough if its tasks wait for each other, which always leaves gaps
_MIN_DDR_SHARE = 0.1  # DDR is the bottleneck if it adds more than this share of the critical chain's time
_OVERLOADED = 0.9999
_MIN_DDR_DELAY_SHARE = 0.25  # the same share, for a DDR that is never full and only delays
_MAX_NAMES = 5


class Bottleneck(NamedTuple):
    kind: str  # target, depth, buffers, queue, source, host, ddr or feedback
    name: str
    sentence: str


def limiting_stream(run: Run, graph: str) -> int:
    """Return the slowest stream that falls behind its source, or else the slowest stream."""
    own = run.streams_of[graph]
    return next((stream for stream in own if not run.keeps_up(stream)), own[0])


def find_bottleneck(run: Run, graph: str) -> Bottleneck:
    stream = limiting_stream(run, graph)
    own = [index for index, task in enumerate(run.plan.tasks) if task.graph == graph]
    if found := _source(run, stream) or _display(run, graph):
        return _overloaded(run, graph, own) or found
    chain = critical_chain(run, stream)
    tasks = [task for task, _ in chain.busy_ns.most_common()] or [run.plan.streams[stream].task]
    if found := _ddr(run, chain) or _full_engine(run, graph, tasks) or _full_target(run, tasks, FULL):
        return found
    if any(
        (task := run.plan.tasks[each]).role == "sleep" and not task.pace and task.graph == graph
        for each in tasks
    ):
        return Bottleneck("host", "host", "The host sets the rate: its loop sleeps to fill its min_period.")
    if waits := chain.waits or _own_waits(run, stream):
        reason, own_stream = waits.most_common(1)[0][0], run.plan.streams[stream]
        if reason == ("source", own_stream.name) and own_stream.fed_by in run.frames:
            found = find_bottleneck(run, own_stream.fed_by)
            waiting = f"It waits for the pictures of '{own_stream.name}'. There: {found.sentence}"
            return found._replace(sentence=waiting)
        return _wait(run, graph, reason, tasks)
    return _full_target(run, own, _NEARLY_FULL) or _serial_program(run, chain)


def _source(run: Run, index: int) -> Bottleneck | None:
    if not run.keeps_up(index):
        return None
    stream = run.plan.streams[index]
    rate = f"{NS_PER_S / stream.period_ns:.4g}"
    sentence = f"The source '{stream.name}' sets the rate: the pipeline keeps up with its {rate} fps."
    if (own := run.streams_of[stream.graph])[1:]:
        sentence = "The sources set the rate: every stream keeps up."
    if any(map(run.lost, own)):
        sentence = f"The source '{stream.name}' sets the rate, {rate} fps: frames are lost only as the pipeline starts."
    return Bottleneck("source", stream.name, sentence)


def _display(run: Run, graph: str) -> Bottleneck | None:
    if not (pace := run.display_at_full_rate(graph)):
        return None
    shows = [
        task for task in run.plan.tasks if task.graph == graph and task.pace and task.pace.kind == "display"
    ]
    name = next(
        (task.target for task in shows if task.pace and task.pace.period_ns == pace.period_ns), "display"
    )
    rate = f"it shows one frame at each vertical sync, {NS_PER_S / pace.period_ns:.4g} a second"
    return Bottleneck("target", name, f"{name} sets the rate: {rate}.")


def _overloaded(run: Run, graph: str, own: list[int]) -> Bottleneck | None:
    """A target that the graph never leaves idle is falling behind, though buffers may hide that for now."""
    loads = Counter[str]()
    for index in own:
        if (task := run.plan.tasks[index]).steps and not task.pace and task.role != "sleep":
            loads[task.target] += run.loads.task_ns[index]
    if run.trace.cycle or max(loads.values(), default=0) < _OVERLOADED:
        return None
    return _full_target(run, own, _OVERLOADED)


def _ddr(run: Run, chain: Chain) -> Bottleneck | None:
    stall_shares = run.loads.stall_ns / np.maximum(run.loads.task_ns, 1e-12)
    stalled_ns = sum(busy_ns * stall_shares[task] for task, busy_ns in chain.busy_ns.items())
    if stalled_ns <= (0 if run.ddr_load >= FULL else _MIN_DDR_SHARE * chain.busy_ns.total()):
        return None
    if run.ddr_load < FULL and len(run.trace.ddr_speeds()) == 1:
        if (share := stalled_ns / chain.busy_ns.total()) < _MIN_DDR_DELAY_SHARE:
            return None
        waits = f"it is {run.ddr_load:.0%} loaded, and waiting for it takes {share:.0%} of the nodes' time"
        return Bottleneck("ddr", "DDR", f"DDR is the bottleneck: {waits}.")
    wants = f"the nodes want more than its {run.plan.chip.soc.ddr.usable_mb_s:,.0f} MB/s, and slow down"
    if run.ddr_load < FULL:
        wants = f"it is {run.ddr_load:.0%} loaded on average, but at times {wants}"
    return Bottleneck("ddr", "DDR", f"DDR is the bottleneck: {wants}.")


def _full_engine(run: Run, graph: str, on_chain: list[int]) -> Bottleneck | None:
    """Find a full engine that several targets share, or that threads use. Any other is reported as its target."""
    soc, tasks = run.plan.chip.soc, run.plan.tasks
    for engine, load in sorted(run.engine_loads.items(), key=lambda each: -each[1]):
        if load < _NEARLY_FULL:
            break
        shares = run.engine_shares(engine)
        users = {task.target for task, share in zip(tasks, shares, strict=True) if share}
        own_load = sum(share for task, share in zip(tasks, shares, strict=True) if task.graph == graph)
        is_limit = own_load >= FULL or (len(users) > 1 and any(shares[task] for task in on_chain))
        if is_limit and (len(users) > 1 or users.isdisjoint(soc.targets)):
            name = soc.target_name(engine) if soc.has_target(engine) else engine
            return Bottleneck("target", name, f"{name} is the bottleneck: {_busy(run, load, shares)}.")
    return None


def _full_target(run: Run, tasks: list[int], full: float) -> Bottleneck | None:
    plan = run.plan
    targets = [plan.tasks[task].target for task in tasks if not plan.tasks[task].pace]
    target = max(targets, key=run.target_loads.__getitem__, default=None)
    if target is None or run.target_loads[target] < full:
        threads = [plan.tasks[task].thread for task in tasks if plan.tasks[task].thread]
        target = max(threads, key=run.target_loads.__getitem__, default=None)
    if target is None or run.target_loads[target] < full:
        return None
    own = [target == task.thread or (target == task.target and task.role != "sleep") for task in plan.tasks]
    busy = _busy(run, run.target_loads[target], (run.loads.task_ns * own).tolist())
    if target in plan.chip.soc.targets:
        return Bottleneck("target", target, f"{target} is the bottleneck: {busy}.")
    if all(task.role != "node" for task in plan.tasks if target in (task.target, task.thread)):
        return Bottleneck("host", "host", f"The host is the bottleneck: {busy}.")
    return Bottleneck("host", target, f"The thread '{target}' is the bottleneck: {busy}.")


def _busy(run: Run, load: float, shares: list[float]) -> str:
    users = sorted(zip(shares, run.plan.tasks, strict=True), key=lambda each: -each[0])
    parts = [
        f"'{task.name}' ({share * run.frames[task.graph].period_ns / NS_PER_MS:.1f} ms a frame)"
        for share, task in users
        if share and task.graph in run.frames
    ]
    named = [*parts[:3], "more"] if parts[3:] else parts or ["its work"]
    return f"it is {load:.0%} busy with {joined_with_and(named)}"


def _own_waits(run: Run, stream: int) -> Counter[Reason]:
    """Count all that the graph's executions waited for. This is for a chain that ends at another graph's camera."""
    graph = run.plan.streams[stream].graph
    if len(run.frames) == 1:
        return Counter()
    low, high = run.rows["end_ns"].searchsorted(run.detailed(run.window_ns), "right").tolist()
    rows = run.rows[low:high]
    own = np.array([task.graph == graph for task in run.plan.tasks])[rows["task"]]
    reasons = (run.trace.reasons[reason] for reason in rows["reason"][own].tolist())
    return Counter(reason for reason in reasons if reason.kind not in ("input", "target"))


def _wait(run: Run, graph: str, reason: Reason, on_chain: list[int]) -> Bottleneck:
    tasks, (kind, name) = run.plan.tasks, reason
    holders = {
        graph,
        *(each.graph for each in run.plan.streams if each.fed_by == graph and kind == "buffers"),
    }
    longest = [task for task in on_chain if tasks[task].graph in holders and tasks[task].role != "skip"][
        :_MAX_NAMES
    ]
    path = listed([tasks[task].name for task in sorted(longest)])
    sentences = {
        "depth": f"Depth limits the rate: a frame cannot start until an earlier one has been through {path}.",
        "buffers": f"The buffers of '{name}' limit the rate: each is in use until its frame has passed {path}.",
        "queue": f"The queue '{name}' limits the rate: it is full while its frames wait for {path}.",
        "feedback": f"Feedback through the delay '{name}' limits the rate: one frame at a time passes {path}.",
        "host": f"The host limits the rate: each frame waits for {path}.",
        "source": f"The source '{name}' sets the rate: the other streams wait for its frames.",
    }
    return Bottleneck(kind, name or (graph if kind == "depth" else "host"), sentences[kind])


def _serial_program(run: Run, chain: Chain) -> Bottleneck:
    """Describe a run in which nothing is short or full, because a thread waits for each step before the next."""
    spent_ns: Counter[str] = Counter()
    for task, busy_ns in chain.busy_ns.items():
        spent_ns[run.plan.tasks[task].target] += busy_ns
    loads = " and ".join(
        f"{target} is {run.target_loads[target]:.0%} busy" for target, _ in spent_ns.most_common(2)
    )
    sentence = f"The program sets the rate: its thread waits for each step before the next, so nothing is full. {loads}"
    return Bottleneck("host", "host", sentence.strip().removesuffix(".") + ".")
