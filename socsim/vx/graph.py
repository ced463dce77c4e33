"""A graph as the host builds and runs it."""

from __future__ import annotations

from collections.abc import Callable, Sequence
from typing import TYPE_CHECKING, Any

from socsim.data.documents import Tree
from socsim.data.validation import brief
from socsim.errors import InputError, VerifyError
from socsim.kernels.registry import find_kernel, name_of
from socsim.vx.calls import logged, new_name
from socsim.vx.events import AbandonedError
from socsim.vx.nodes import Node
from socsim.vx.objects import Data, Delay, checked_objects
from socsim.vx.parameters import GraphParameter
from socsim.vx.verification import check_idle, verified
from socsim.workload.nodes import Ref

if TYPE_CHECKING:
    from socsim.vx.context import Context
    from socsim.vx.runner import Runner


class Graph:
    """A graph, from `Context.graph`. Two nodes are connected when one writes what the other reads."""

    def __init__(self, context: Context, name: str) -> None:
        self._context, self._name = context, name
        self._nodes: dict[str, Node] = {}
        self._parameters: dict[str, GraphParameter] = {}
        self._buffers: dict[str, int | str] = {}
        self._aged: list[Delay] = []
        self._depth: int | str = 1
        self._is_verified = False
        self._abandoned_by: str | None = None  # since the last wait

    @property
    def name(self) -> str:
        return self._name

    def virtual_image(
        self,
        width: int | None = None,
        height: int | None = None,
        format: str | None = None,
        *,
        name: str | None = None,
    ) -> Data:
        """Create an image between two nodes. The host cannot access it, and verify infers what is left out."""
        size = f"{width}x{height}" if width or height else None
        return self._context._object(
            name, "virtual", {"image": size, "format": format, "virtual": True}, self
        )

    def virtual(self, *, name: str | None = None) -> Data:
        """Create a virtual object of any kind. Verify infers it from the node that writes it."""
        return self.virtual_image(name=name)

    def borrow(self, data: Data, *, every: int = 1, newest: bool = False, name: str | None = None) -> Data:
        """Use an object that another graph writes as an input: every Nth of its frames, or the newest.

        A frame of this graph waits for its picture. The buffer returns to the other graph after it is read.
        """
        (data,) = checked_objects([data], self._context)
        writers = [
            graph
            for graph in self._context._graphs.values()
            if graph is not self and any(data in node._outputs for node in graph._nodes.values())
        ]
        if len(writers) != 1:
            cause = f"{'several graphs write' if writers else 'no other graph writes'} '{data.name}'"
            raise InputError(cause, "Give it to a node of one other graph as an output first")
        keys = {"from": f"{writers[0].name}.{data.name}", "every": every, "newest": newest}
        return self._context._object(name, f"{data.name}_in_{self.name}", keys, self)

    @logged
    def node(
        self,
        kernel: str | Callable[..., Any] | None,
        inputs: Data | Sequence[Data] = (),
        outputs: Data | Sequence[Data] = (),
        *,
        name: str | None = None,
        target: str | Sequence[str] | None = None,
        replicate: int | None = None,
        every: int | None = None,
        time: Any = None,
        period: str | None = None,
        ddr: dict[str, Any] | None = None,
        **params: Any,
    ) -> Node:
        """Add a node. The keywords are those of a workload file, and any other is a parameter of the kernel."""
        if kernel is not None:
            kernel = find_kernel(kernel).name if isinstance(kernel, str) else name_of(kernel)
        reads, writes = self._own_objects(inputs), self._own_objects(outputs)
        name = new_name(name, (kernel or "node").replace(".", "_"), self._nodes)
        keys: Tree = {"kernel": kernel, "target": target, "in": None, "out": None, "params": params}
        keys |= {"replicate": replicate, "every": every, "time": time, "period": period, "ddr": ddr}
        self._mark_changed()
        self._nodes[name] = Node(self, name, reads, writes, keys)
        return self._nodes[name]

    @logged
    def auto_age(self, delay: Delay) -> None:
        """Age the delay each time that this graph completes."""
        if not isinstance(delay, Delay):
            raise InputError(f"{brief(delay)} is not a delay", "Make one with context.delay()")
        if delay not in self._aged:
            self._own_objects(delay[0])
            self._mark_changed()
            self._aged.append(delay)

    @logged
    def set_depth(self, depth: int | str) -> None:
        """Set how many frames may be in flight at once: a number, or "auto"."""
        self._mark_changed()
        self._depth = depth

    @logged
    def add_parameter(self, objects: Data | Sequence[Data]) -> GraphParameter:
        """Make an object a graph parameter, with a queue. It comes first in `objects`; the rest are more buffers."""
        if not (buffers := self._own_objects(objects)):
            raise InputError("a graph parameter has no buffers", "Give at least the object that a node uses")
        first = buffers[0]
        taken = [each for parameter in self._parameters.values() for each in parameter._objects]
        for index, each in enumerate(buffers):
            if each._virtual_in:
                raise InputError(
                    f"'{each.name}' is virtual, so it cannot be queued", "Make it with the context"
                )
            if each in taken or each in buffers[:index]:
                raise InputError(f"'{each.name}' is a buffer of a graph parameter already", "List it once")
            if (each.shape, each._count) != (first.shape, first._count) or (index and each._delay):
                fix = f"Give plain objects like '{first.name}', {first.shape}"
                raise InputError(f"'{each.name}' cannot be a buffer of '{first.name}'", fix)
        if first._ref.name in self._buffers:
            cause = f"'{first.name}' has a buffer count, which a graph parameter cannot have"
            raise InputError(cause, "Remove its set_buffers")
        self._mark_changed()
        parameter = self._parameters[first._ref.name] = GraphParameter(self, buffers)
        return parameter

    @logged
    def verify(self) -> None:
        """Infer shapes, choose targets, allocate, and create the nodes. Running a graph does this if needed."""
        self._verified()

    @logged
    def process(self) -> None:
        """Run one frame, and wait for it."""
        self._wait(self._schedule())

    @logged
    def schedule(self) -> None:
        """Request one frame, and return at once."""
        self._schedule()

    @logged
    def wait(self) -> None:
        """Wait until every requested frame is done."""
        self._wait(self._verified())

    def _wait(self, runner: Runner) -> None:
        runner.wait(self.name)
        if node := self._abandoned_by:
            self._abandoned_by = None
            raise AbandonedError(f"the callback of '{node}' abandoned the graph '{self.name}'")

    def _schedule(self) -> Runner:
        if self._parameters:
            cause = f"'{self.name}' has graph parameters, so their queues start its frames"
            raise InputError(cause, "Enqueue a buffer on each")
        runner = self._verified()
        runner.schedule(self.name)
        return runner

    def _verified(self) -> Runner:
        return verified(self._context, self)

    def _mark_changed(self) -> None:
        check_idle(self._context, self)
        self._is_verified = False

    def _own_objects(self, given: Data | Sequence[Data]) -> list[Data]:
        objects = checked_objects(given, self._context)
        for each in objects:
            if each._virtual_in not in (None, self):
                raise InputError(f"'{each.name}' is virtual in another graph", "Make it with the context")
        return objects

    def _objects(self) -> dict[Ref, Data]:
        """Every object that a node uses, with all the slots of its delay."""
        used = (each for node in self._nodes.values() for each in (*node._inputs, *node._outputs))
        return {slot._ref: slot for each in used for slot in (each._delay._slots if each._delay else [each])}

    def _is_pipelined(self) -> bool:
        return bool(self._parameters) or self._depth != 1

    def _check_access(self, data: Data) -> None:
        runner = self._context._runner
        if not (runner and self._is_verified and data._ref in self._objects()):
            return
        if any(data in parameter._objects for parameter in self._parameters.values()):
            return
        if runner.in_callback and runner.in_callback[0] == self.name:
            node = self._nodes[runner.in_callback[1]]
            if data in (*node._inputs, *node._outputs):
                return
        if runner.is_running(self.name):
            fix = "Call its wait() first, or make the object a graph parameter"
            raise InputError(f"'{data.name}' is in use, as the graph '{self.name}' is running", fix)
        if data._delay and self._is_pipelined() and runner.graphs[self.name].started:
            cause = f"the slots of '{data._ref.name}' circulate inside the pipelined graph '{self.name}'"
            raise InputError(cause, "Make the delay a graph parameter")

    def _declared(self) -> Tree:
        """Return the graph as it would be written in a workload file."""
        objects = self._objects()
        buffers = self._buffers | {name: each._count for name, each in self._parameters.items()}
        data = {
            ref.name: each._keys | ({"buffers": buffers[ref.name]} if ref.name in buffers else {})
            for ref, each in objects.items()
            if not ref.age
        }
        written = {each._ref.name for node in self._nodes.values() for each in node._outputs}
        for ref, each in objects.items():
            if each._immediate_valid and ref.name not in written:
                data[ref.name]["valid"] = list(each._immediate_valid)
        for name, parameter in self._parameters.items():
            if name not in data or any(
                each._ref in objects for each in parameter._objects[1 : parameter._count]
            ):
                cause = f"the nodes of '{self.name}' must use the graph parameter '{name}', and no other of its buffers"
                raise VerifyError(cause, "Put the object that they use first in add_parameter")
        for each in objects.values():
            if self._is_pipelined() and each._delay and each._delay not in self._aged:
                cause = f"the host cannot age '{each._ref.name}' while '{self.name}' is pipelined"
                raise VerifyError(cause, "Call the graph's auto_age() with it")
        nodes = {name: node._declared() for name, node in self._nodes.items()}
        host = {"host": {"queues": list(self._parameters)}} if self._parameters else {}
        return {"depth": self._depth, "data": data, "nodes": nodes, **host}

    def __repr__(self) -> str:
        return f"<Graph {self.name}: {', '.join(self._nodes) or 'no nodes'}>"
