"""Fit the host's loop and the devices' clocks, which no file gives, by simulating candidates."""

from __future__ import annotations

import math
from collections.abc import Callable, Sequence

from socsim.analysis.steady import Frames
from socsim.data.documents import Tree
from socsim.errors import DeadlockError, InputError
from socsim.runtimes.importing import Simulator
from socsim.runtimes.tiovx.importer.comparison import logged_frames, relative_error
from socsim.runtimes.tiovx.importer.devices import SENSOR_NS, likely_devices, note_devices, waits_for_device
from socsim.runtimes.tiovx.importer.guesses import device_kind
from socsim.runtimes.tiovx.importer.host_loops import add_input, likely_hosts
from socsim.runtimes.tiovx.importer.model import Graph, Host
from socsim.runtimes.tiovx.importer.workload_file import graph_key

_TOLERANCE = 0.01  # a period this close to the measured one needs no further fitting
_DEVICE_SLACK = 0.015  # frames that end on a clock's ticks blur the period of a short run
_LATENCY_WEIGHT = 0.2


class Fitter:
    """Changes the graphs in place. `tree` builds the workload from their current state."""

    def __init__(self, graphs: Sequence[Graph], tree: Callable[[], Tree], simulator: Simulator) -> None:
        self.graphs, self.tree, self.simulator = graphs, tree, simulator
        self.logged = logged_frames(graphs)
        self._results: dict[
            str, dict[str, Frames]
        ] = {}  # by workload; each step starts from the last one's best

    def fit(self) -> None:
        # Fit the hosts first, while each device node still has its measured times.
        before = self._simulate()
        assumed = [graph.host for graph in self.graphs]
        for _ in range(2 if len(self.graphs) > 1 else 1):  # graphs that share a target affect each other
            for graph in self.graphs:
                if self._key(graph) in self.logged:
                    self._fit_host(graph)
        for graph in self.graphs:
            self._fit_devices(graph)
            if self._key(graph) not in self.logged and graph.loop_ns:
                self._fit_host_period(graph, graph.loop_ns)
        for graph, host in zip(self.graphs, assumed, strict=True):
            self._note_host(graph, host, before.get(self._key(graph)))

    def _key(self, graph: Graph) -> str:
        return graph_key(graph, self.graphs)

    def _simulate(self) -> dict[str, Frames]:
        """Return each graph's frames, or nothing if these settings cannot run."""
        tree = self.tree()
        if (key := repr(tree)) not in self._results:
            try:
                self._results[key] = self.simulator.run(tree).frames
            except (DeadlockError, InputError):
                self._results[key] = {}
        return self._results[key]

    def _error(self) -> float:
        if not (simulated := self._simulate()):
            return math.inf
        return sum(
            relative_error(simulated[key].period_ns, frames.period_ns)
            + _LATENCY_WEIGHT * relative_error(simulated[key].latency_ns.mean(), frames.latency_ns.mean())
            for key, frames in self.logged.items()
        )

    def _fit_host(self, graph: Graph) -> None:
        """Choose the host loop with the least error. A more complex loop is chosen only if it is clearly better."""
        assert graph.timeline
        best, least = graph.host, self._error()
        for host in likely_hosts(graph, graph.timeline, round(self.logged[self._key(graph)].period_ns)):
            if least < _TOLERANCE / 2:
                break
            graph.host = host
            if (error := self._error()) < least - _TOLERANCE / 2:
                best, least = host, error
        graph.host = best

    def _fit_host_period(self, graph: Graph, loop_ns: int) -> None:
        """Give the host a minimum period, if the printed loop is slower than the graph alone would be."""
        frames = self._simulate().get(self._key(graph))
        if not frames or frames.period_ns > loop_ns * (1 - 3 * _TOLERANCE):
            return
        if graph.host.loop == "stream":
            if graph.pooled:
                return
            add_input(graph)
        graph.host = Host("lockstep" if graph.queues else "process", min_period_ns=loop_ns)
        if not self._simulate():
            graph.host = graph.host._replace(loop="eager")

    def _fit_devices(self, graph: Graph) -> None:
        """Choose the most realistic model of each device that still gives the measured period."""
        devices = {name: node for name, node in graph.nodes.items() if waits_for_device(name, node, graph)}
        key = self._key(graph)
        if not devices or not (simulated := self._simulate()):
            return
        period_ns = (
            self.logged[key].period_ns if key in self.logged else graph.loop_ns or simulated[key].period_ns
        )
        if not any(node.printed for node in devices.values()) and not graph.timeline:
            period_ns = SENSOR_NS
        allowed = _DEVICE_SLACK + relative_error(simulated[key].period_ns, period_ns)
        for name, node in sorted(devices.items(), key=lambda each: device_kind(each[1]) != "capture"):
            for device in [*likely_devices(name, node, graph, round(period_ns)), None]:
                node.device = device
                simulated = self._simulate()
                error = relative_error(simulated[key].period_ns, period_ns) if simulated else math.inf
                if error <= allowed:
                    allowed = min(allowed, _DEVICE_SLACK + error)
                    break
        note_devices(graph, devices)

    def _note_host(self, graph: Graph, assumed: Host, before: Frames | None) -> None:
        host = graph.host
        if host == assumed:
            if graph.queues:
                graph.notes.append(
                    "The host is assumed to enqueue each buffer again at once (the eager loop)."
                )
            return
        graph.fitted = True
        what = f"the {host.loop} loop"
        if host.work_ns:
            what += f" with {host.work_ns / 1e6:.3f} ms of work"
        if host.min_period_ns:
            what += f", held to {host.min_period_ns / 1e6:.3f} ms"
        without = (
            f" With a host that adds no delay, the period is {before.period_ns / 1e6:.3f} ms."
            if before
            else ""
        )
        graph.notes.append(f"The host is fitted to the measurements: {what}.{without}")
