"""Bounds that rule out points without simulating them.

A simulation may get worse with more buffers. These bounds ignore all queueing and messages, so they can only improve
with more buffers, and it is safe to skip a point that breaks one. They also ignore waits between graphs. For a node
that is split over several targets, they follow only the part with the first camera.
"""

from __future__ import annotations

import graphlib
import math
from collections import Counter
from collections.abc import Iterator, Sequence
from typing import NamedTuple

import numpy as np

from socsim.data.units import NS_PER_MS, NS_PER_S
from socsim.plan.model import Jitter, Task
from socsim.runtimes.tiovx.plan.model import GraphPlan, TiovxPlan
from socsim.runtimes.tuning import UNDECIDED, Bounds, Choice, Count, Goal, Point, with_value
from socsim.workload.nodes import Ref

_DRAWS = 50_000
_ROUNDING = 1e-6
_NEVER_NS = 2.0**80

Timed = tuple[Task, float]  # a task, and a lower bound on its mean time per frame


class Edge(NamedTuple):
    """Task `after` cannot start frame n until task `before` has ended frame n - `frames`."""

    before: int
    after: int
    frames: int = 0
    knob: int | None = None  # the index of a count that adds to `frames`
    kept: int = 0  # how many of that count a camera or a display keeps for itself


class GraphBounds(Bounds):
    def __init__(
        self, plan: TiovxPlan, counts: Sequence[Count], choices: Sequence[Choice], goal: Goal
    ) -> None:
        super().__init__(counts, choices)
        self.goal, self.plan = goal, plan
        self._goals = goals = goal.by_graph(plan.streams)
        self._periods_ns = {
            graph: NS_PER_S / own.fps * (1 + _ROUNDING) if own.fps else _NEVER_NS
            for graph, own in goals.items()
        }
        self._period_ns = min(self._periods_ns.values())  # loads are measured over this period
        nodes: dict[tuple[str, str], list[int]] = {}
        for index, task in enumerate(plan.tasks):
            if task.role == "node":
                nodes.setdefault(task.node, []).append(index)
        # By task, then by option: the node's parts. They are stored with the task of the first part.
        self._options: list[list[list[Timed]]] = [
            [[self._timed(task)] if task.role in ("host", "sleep") else []] for task in plan.tasks
        ]
        for parts in nodes.values():
            self._options[parts[0]] = [[self._timed(plan.tasks[part]) for part in parts]]
        self._knob_of: dict[int, int] = {}
        for index, choice in enumerate(choices, len(counts)):
            if choice.task is None:  # it changes no node's own time
                continue
            self._options[choice.task] = [list(map(self._timed, parts)) for parts in choice.tasks]
            self._knob_of[choice.task] = index
        after = {index: task.after for index, task in enumerate(plan.tasks)}
        self._order = list(graphlib.TopologicalSorter(after).static_order())
        self._edges = [Edge(before, task) for task in self._order for before in after[task]]
        self._edges += [edge for graph in plan.graphs for edge in self._edges_back(graph)]
        self._edges = [
            edge for edge in self._edges if self._options[edge.before][0] and self._options[edge.after][0]
        ]
        self._floors: dict[tuple[float, ...], list[int] | None] = {}

    def too_few(self, point: Point) -> list[int] | None:
        if not (cycle := self._slow_cycle(point)):
            return None
        return list(dict.fromkeys(edge.knob for edge in cycle if edge.knob is not None))

    def causes(self) -> list[str]:
        causes = []
        paths_ms = self._paths_ms((0,) * len(self.counts) + (UNDECIDED,) * len(self.choices))
        for graph, own in self._goals.items():
            if min(own.latency_ms, own.worst_latency_ms) < math.inf:
                where = f" of '{graph}'" if len(self._goals) > 1 else ""
                chain = f"The longest chain of nodes{where}, with any sensor's read-out,"
                causes.append(f"{chain} alone takes {paths_ms[graph]:.1f} ms.")
        if any(graph.host.loop == "process" for graph in self.plan.graphs):
            causes.append("To pipeline the process loop, list host.queues and use the lockstep loop.")
        return causes

    def loads_ns(self, point: Point) -> Counter[str]:
        """Return each target's and engine's time in one frame of the fastest graph. Undecided nodes are left out."""
        soc = self.plan.chip.soc
        loads: Counter[str] = Counter()
        self.spent += len(self._options)
        for index, options in enumerate(self._options):
            if (choice := point[self._knob_of[index]] if index in self._knob_of else 0) != UNDECIDED:
                for task, time_ns in options[choice]:
                    frames = self._period_ns / self._periods_ns[task.graph]
                    loads[task.target] += int(time_ns * frames)
                    for step in task.steps:
                        if step.engine:
                            own_ns = time_ns if len(task.steps) == 1 else step.duration_ns / task.every
                            loads[f"engine {step.engine}"] += int(
                                own_ns * frames / soc.engines[step.engine].cores
                            )
        return loads

    def _paths_ms(self, point: Point) -> dict[str, float]:
        """Return each graph's critical path, which is a lower bound on its mean latency."""
        tasks, times_ns = self.plan.tasks, self._times_ns(point)
        sensors = {
            index: task.pace for index, task in enumerate(tasks) if task.pace and task.pace.kind == "source"
        }
        readouts_ns = {index: pace.lines_ns for index, pace in sensors.items() if pace.lines_ns}
        # With a sensor, latency counts from the start of its frame. Other head nodes may have run long before.
        with_sensor = {tasks[index].graph for index in readouts_ns}
        ends_ns, paths_ms = [0.0] * len(tasks), dict.fromkeys(self._goals, 0.0)
        for index in (index for index in self._order if tasks[index].role == "node"):
            first_ns = -math.inf if tasks[index].graph in with_sensor else 0
            since_ns = max((ends_ns[before] for before in tasks[index].after), default=first_ns)
            ends_ns[index] = readouts_ns.get(index, since_ns + times_ns[index])
            graph = tasks[index].graph
            paths_ms[graph] = max(paths_ms[graph], ends_ns[index] / NS_PER_MS)
        return paths_ms

    def floor(self, point: Point) -> Point | None:
        if max(self.loads_ns(point).values(), default=0) > self._period_ns or self._has_slow_pace():
            return None
        times_ns = self._times_ns(point)
        if any(
            time_ns > self._periods_ns[task.graph]
            for task, time_ns in zip(self.plan.tasks, times_ns, strict=True)
        ):
            return None  # an undecided node is too slow wherever it goes
        for graph, path_ms in self._paths_ms(point).items():
            own = self._goals[graph]
            if path_ms > min(own.latency_ms, own.worst_latency_ms) * (1 + _ROUNDING):
                return None
        if times_ns not in self._floors:
            self._floors[times_ns] = self._least_counts(point)
        counts = self._floors[times_ns]
        return None if counts is None else (*counts, *point[len(counts) :])

    def _slow_cycle(self, point: Point) -> list[Edge]:
        """Find a cycle that takes longer than the periods of the frames in it. Return [] if there is none.

        This is Bellman-Ford for longest paths: such a cycle has a positive weight.
        """
        times_ns = self._times_ns(point)
        periods_ns = [self._periods_ns[task.graph] for task in self.plan.tasks]
        weighted = [
            (edge, times_ns[edge.before] - periods_ns[edge.before] * self._frames(edge, point))
            for edge in self._edges
        ]
        starts_ns = [0.0] * len(times_ns)
        via: dict[int, Edge] = {}
        while True:
            self.spent += len(weighted) // 8 + 1
            latest = None
            for edge, weight_ns in weighted:
                if (start_ns := starts_ns[edge.before] + weight_ns) > starts_ns[edge.after] + 1:
                    starts_ns[edge.after], via[edge.after], latest = start_ns, edge, edge.after
            if latest is None:
                return []
            walk: dict[int, Edge] = {}
            while latest in via and latest not in walk:
                walk[latest] = via[latest]
                latest = via[latest].before
            if latest in walk:
                return list(walk.values())[list(walk).index(latest) :]

    def _least_counts(self, point: Point) -> list[int] | None:
        """Find the lowest value of each count that leaves no slow cycle when all other counts are at their highest."""
        highest = (*(count.high for count in self.counts), *point[len(self.counts) :])
        if self._slow_cycle(highest):
            return None
        return [
            next(
                each
                for each in range(count.low, count.high + 1)
                if not self._slow_cycle(with_value(highest, index, each))
            )
            for index, count in enumerate(self.counts)
        ]

    def _has_slow_pace(self) -> bool:
        """Whether a source, a display, the host's own pause or DDR is too slow, whatever the settings are."""
        paces = [(task.graph, task.pace.period_ns) for task in self.plan.tasks if task.pace]
        paces += [(stream.graph, stream.period_ns) for stream in self.plan.streams]
        paces += [(graph.name, graph.host.min_period_ns) for graph in self.plan.graphs]
        if any(period_ns > self._periods_ns[graph] for graph, period_ns in paces):
            return True
        bytes_per_ns = sum(min(map(self._bytes_per_ns, options)) for options in self._options)
        return 1e3 * bytes_per_ns > self.plan.shared_mb_s

    def _bytes_per_ns(self, parts: list[Timed]) -> float:
        return sum(
            (step.read_bytes + step.write_bytes) / task.every / self._periods_ns[task.graph]
            for task, _ in parts
            for step in task.steps
        )

    @staticmethod
    def _frames(edge: Edge, point: Point) -> int:
        return edge.frames if edge.knob is None else edge.frames + max(point[edge.knob] - edge.kept, 1)

    def _times_ns(self, point: Point) -> tuple[float, ...]:
        """Return each task's time at this point. An undecided node gets its best time."""
        choices = (
            point[self._knob_of[task]] if task in self._knob_of else 0 for task in range(len(self._options))
        )
        return tuple(
            min(
                parts[0][1] if parts else 0
                for parts in (options if choice == UNDECIDED else [options[choice]])
            )
            for options, choice in zip(self._options, choices, strict=True)
        )

    def _timed(self, task: Task) -> Timed:
        task = task.slowed(self.goal.margin)
        if not (given := task.durations_ns):
            return task, sum(step.duration_ns for step in task.steps if not step.alongside) / task.every
        if not isinstance(given, Jitter):
            used = given[:: math.gcd(len(given), task.every)]  # the times of the frames that it works on
            return task, sum(used) / len(used) / task.every
        times_ns = np.array(given.draw(_DRAWS, 0, ""))
        error_ns = 4 * times_ns.std() / math.sqrt(len(times_ns))  # four standard errors of the mean
        return task, max(float(times_ns.mean() - error_ns), 0) / task.every

    def _edges_back(self, graph: GraphPlan) -> Iterator[Edge]:
        """Yield the edges from the nodes that release a graph instance or a buffer to the nodes that take it next."""
        knobs = {
            count.capacity[1:]: index
            for index, count in enumerate(self.counts)
            if count.capacity.graph == graph.name
        }
        nodes, host = graph.nodes.values(), graph.host
        heads = [graph.nodes[name].task for name in graph.heads]
        for leaf in (node.task for node in nodes if not node.successors):
            yield from (Edge(leaf, head, 0, knobs["depth", ""]) for head in heads)
        writers = {ref: [node.task] for node in reversed(nodes) for ref in node.outputs}
        readers: dict[Ref, list[int]] = {}
        for node in nodes:
            for ref in node.inputs:
                readers.setdefault(ref, []).append(node.task)
        for name, each in graph.objects.items():
            if not each.free_buffers:
                continue
            ring = [Ref(name, (each.home + step) % each.slots) for step in range(each.slots)]
            takers = [writers.get(ref) or readers.get(ref, []) for ref in ring]
            releasers = [readers.get(ref) or writers.get(ref, []) for ref in ring]
            for befores, afters in zip(releasers, takers[1:], strict=False):
                yield from (Edge(before, after, 1) for before in befores for after in afters)
            knob = knobs["buffers", name]
            kept = each.least_buffers - 1 if each.slots == 1 else 0
            first = takers[0] + heads if host.queues[:1] == (name,) else takers[0]
            yield from (Edge(before, after, 0, knob, kept) for before in releasers[-1] for after in first)
            if host.work is not None and name in host.queues[: None if host.loop == "lockstep" else 1]:
                yield from (Edge(before, host.work) for before in releasers[-1])
                yield from (Edge(host.work, after, 0, knob) for after in first)
