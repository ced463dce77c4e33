"""The context: one SoC, with its graphs, its data objects and the host's clock."""

from __future__ import annotations

from collections import deque
from collections.abc import Callable, Mapping, Sequence
from pathlib import Path
from typing import Any, Self

import numpy as np

from socsim.data.documents import Tree, plain
from socsim.data.files import path_from
from socsim.data.shapes import shape_of
from socsim.data.units import NS_PER_MS, parse_time_ns
from socsim.data.validation import brief, whole_number
from socsim.errors import DeadlockError, InputError, located
from socsim.runtimes.tiovx.soc import Tiovx
from socsim.simulation.loading import chip_of, load
from socsim.simulation.result import Result
from socsim.vx.calls import logged, new_name
from socsim.vx.events import Event, add_event
from socsim.vx.graph import Graph
from socsim.vx.immediate import call_once
from socsim.vx.nodes import Node
from socsim.vx.objects import Data, Delay, checked_objects
from socsim.vx.parameters import GraphParameter
from socsim.vx.runner import Runner
from socsim.vx.saving import with_contents
from socsim.vx.verification import delete
from socsim.workload.loading import Workload


class Context:
    """`soc` is a bundled name or a file, and `soc_settings` changes it by dotted paths.

    With `pixels=False` no kernel computes, and only time is simulated. With `startup=True`, verifying, allocating,
    creating and deleting take time too.
    """

    def __init__(
        self,
        soc: str | Path = "j721e",
        *,
        name: str = "vx",
        soc_settings: Mapping[str, Any] | None = None,
        pixels: bool = True,
        startup: bool = False,
        seed: int = 0,
    ) -> None:
        self._seed = whole_number("seed", seed)
        self._name, self._pixels, self._startup = name, pixels, startup
        is_file = Path(str(soc)).suffix
        self._header: Tree = {"name": name, "soc": path_from(Path.cwd(), str(soc)) if is_file else soc}
        self._header |= {"soc_settings": soc_settings} if soc_settings else {}
        chip = chip_of(load(self._header))
        self._soc, self._limits = chip.soc, chip.section(Tiovx).limits
        self._graphs: dict[str, Graph] = {}
        self._names: set[str] = set()
        self._last_numbers: dict[str, int] = {}
        self._runner: Runner | None = None
        self._earlier_ns = 0  # the time that passed before the current runner started
        self._immediate_target: str | None = None
        self._registered: dict[Node | Graph | GraphParameter, Any] = {}  # the value for each one's events
        self._events: deque[Event] = deque()

    @property
    def name(self) -> str:
        return self._name

    @property
    def now_ms(self) -> float:
        """The simulated time on the host's clock."""
        return self._now_ns / NS_PER_MS

    @property
    def _now_ns(self) -> int:
        return self._earlier_ns + (self._runner.machine.now_ns if self._runner else 0)

    def graph(self, name: str | None = None) -> Graph:
        name = new_name(name, "graph" if self._graphs else "main", self._graphs)
        self._graphs[name] = Graph(self, name)
        return self._graphs[name]

    def image(
        self,
        width: int,
        height: int,
        format: str = "U8",
        *,
        name: str | None = None,
        source: Tree | None = None,
    ) -> Data:
        """Create an image. `source` supplies the pictures of a camera or an unwritten input, as in a workload file."""
        return self._object(name, "image", {"image": f"{width}x{height}", "format": format, "source": source})

    def pyramid(
        self,
        width: int,
        height: int,
        levels: int,
        format: str = "U8",
        *,
        scale: str = "half",
        name: str | None = None,
    ) -> Data:
        keys = {"pyramid": f"{width}x{height}", "format": format, "levels": levels, "scale": scale}
        return self._object(name, "pyramid", keys)

    def tensor(self, dims: Sequence[int], format: str = "F32", *, name: str | None = None) -> Data:
        """Create a tensor. A scalar has the `dims` (). For an array of points, the first of `dims` is its capacity."""
        return self._object(name, "tensor", {"tensor": dims, "format": format})

    def constant(self, values: Any, format: str | None = None, *, name: str | None = None) -> Data:
        """Create a tensor of `values`, such as a matrix or a look-up table. Plain numbers default to F32."""
        if not (is_array := isinstance(values, np.ndarray)):
            values = plain(values)
        try:
            dims = np.shape(values)
        except ValueError:
            raise InputError("the values are not a table of numbers", "Give rows of equal length") from None
        made = self.tensor(
            dims, format or (is_array and shape_of(values, "tensor").format) or "F32", name=name
        )
        made.write(values.tolist() if is_array and format else values)
        return made

    def user_data(self, size_bytes: int | str, *, name: str | None = None) -> Data:
        """Create an opaque block of bytes."""
        return self._object(name, "user_data", {"bytes": size_bytes})

    def object_array(self, exemplar: Data, count: int, *, name: str | None = None) -> Data:
        """Create `count` objects like `exemplar`, such as one for each camera, for replicated nodes."""
        return self._object(name, "array", self._keys_like(exemplar) | {"count": count})

    def delay(self, exemplar: Data, slots: int = 2, *, name: str | None = None) -> Delay:
        made = Delay(self, new_name(name, "delay", self._names), self._keys_like(exemplar), slots)
        self._names.add(made.name)
        return made

    @logged
    def set_immediate_target(self, target: str | None) -> None:
        """Set the target of immediate calls. With None, they get the SoC's default target for the kernel."""
        self._immediate_target = None if target is None else self._soc.target_name(str(target))

    @logged
    def immediate(
        self,
        kernel: str | Callable[..., Any],
        inputs: Data | Sequence[Data] = (),
        outputs: Data | Sequence[Data] = (),
        **params: Any,
    ) -> Result:
        """Run one kernel now, and wait for it. The keywords are those of `Graph.node`."""
        if self._runner:
            self._runner.check_not_in_callback()
        result, time_ns = call_once(
            self, kernel, inputs, outputs, {"target": self._immediate_target} | params
        )
        self._advance_ns(time_ns, Runner.sleep)
        return result

    @logged
    def register_event(self, source: Node | Graph | GraphParameter, value: Any = None) -> None:
        """Queue an event whenever the node or the graph completes, or the graph is done with a parameter's buffer."""
        graph = source._graph if isinstance(source, Node | GraphParameter) else source
        if not (isinstance(graph, Graph) and graph._context is self):
            fix = "Give a node, a graph or a graph parameter of this context"
            raise InputError(f"{brief(source)} has no events", fix)
        graph._mark_changed()
        self._registered[source] = value

    @logged
    def send_event(self, value: Any = None) -> None:
        """Queue a user event."""
        add_event(self, "user", None, value, self._now_ns)

    @logged
    def wait_event(self, block: bool = True) -> Event | None:
        """Return the oldest event. If there is none, wait for one, or with `block=False` return None."""
        if block and not self._events:
            if not self._runner or self._runner.failed:
                raise DeadlockError("the host waits to get an event, and no graph is running")
            self._runner.wait_for_event(lambda: bool(self._events))
        return self._events.popleft() if self._events else None

    @logged
    def work(self, time: str) -> None:
        """Keep the host busy for a time such as "2ms". The graphs keep running."""
        self._advance(time, Runner.work)

    @logged
    def sleep(self, time: str) -> None:
        """Like `work`, but the host is idle."""
        self._advance(time, Runner.sleep)

    def workload(self) -> Workload:
        """Return the graphs as a workload. Its host loop is `process` or `lockstep`."""
        return self._workload(
            {name: with_contents(graph, None) for name, graph in self._graphs_with_nodes().items()}
        )

    def save(self, path: str | Path) -> None:
        """Write the workload as YAML, and beside it the pictures that the host has written into its inputs."""
        graphs = {name: with_contents(graph, Path(path)) for name, graph in self._graphs_with_nodes().items()}
        self._workload(graphs).save(path)

    def result(self) -> Result:
        """Return the figures of the frames that have finished since a graph was last verified."""
        if not self._runner:
            raise InputError("nothing has run", "Process a graph first")
        return self._runner.result()

    @logged
    def release(self) -> None:
        """Delete every node. The objects and the result can still be read."""
        for graph in self._graphs.values():
            delete(self, graph)
            graph._is_verified = False

    def __enter__(self) -> Self:
        return self

    def __exit__(self, *error: object) -> None:
        self.release()

    def _object(self, name: str | None, stem: str, keys: Tree, virtual_in: Graph | None = None) -> Data:
        made = Data(self, new_name(name, stem, self._names, self._last_numbers), keys, virtual_in)
        self._names.add(made.name)
        return made

    def _keys_like(self, exemplar: Data) -> Tree:
        if checked_objects([exemplar], self)[0]._virtual_in:
            raise InputError(
                f"'{exemplar.name}' is virtual, so it cannot be an exemplar", "Make it with the context"
            )
        return {key: value for key, value in exemplar._keys.items() if key != "delay"}

    def _advance(self, time: str, action: Any) -> None:
        with located("the host's time"):
            time_ns = parse_time_ns(time)
        self._advance_ns(time_ns, action)

    def _advance_ns(self, time_ns: int, action: Any) -> None:
        if self._runner and not self._runner.failed and time_ns:
            action(self._runner, time_ns)
        else:
            self._earlier_ns += time_ns

    def _graphs_with_nodes(self) -> dict[str, Graph]:
        return {name: graph for name, graph in self._graphs.items() if graph._nodes}

    def _workload(self, graphs: Tree) -> Workload:
        return load(self._header | (graphs["main"] if list(graphs) == ["main"] else {"graphs": graphs}))
