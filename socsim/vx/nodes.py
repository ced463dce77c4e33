"""A node: one use of a kernel."""

from __future__ import annotations

from collections.abc import Callable
from typing import TYPE_CHECKING, Any

from socsim.data.documents import Tree
from socsim.data.validation import brief
from socsim.errors import InputError
from socsim.hardware.soc import AND
from socsim.vx.calls import logged
from socsim.vx.objects import Data, checked_objects

if TYPE_CHECKING:
    from socsim.vx.graph import Graph


class Node:
    """A node, from `Graph.node`. After any change, its graph is verified again."""

    def __init__(self, graph: Graph, name: str, inputs: list[Data], outputs: list[Data], keys: Tree) -> None:
        self._graph, self._name, self._inputs, self._outputs = graph, name, inputs, outputs
        self._keys = keys  # as a workload file declares it
        self._callback: Callable[[Node], str | None] | None = None

    @property
    def name(self) -> str:
        return self._name

    @property
    def target(self) -> str:
        """The target that it runs on. Reading this verifies the graph."""
        return self._graph._verified().target_of(self._graph.name, self.name)

    @logged
    def set_target(self, target: str | None) -> None:
        """Set the target. With None, the node gets the SoC's default target for its kernel."""
        soc = self._graph._context._soc
        if target is not None and not soc.has_target(str(target)):
            for each in str(target).split(AND):
                soc.target_name(each)
        self._graph._mark_changed()
        self._keys["target"] = target

    @logged
    def set_params(self, **params: Any) -> None:
        self._graph._mark_changed()
        self._keys["params"] = self._keys["params"] | params

    @logged
    def set_buffers(self, output: Data, count: int | str) -> None:
        """Set how many buffers an output has when the graph is pipelined: a number, or "auto"."""
        graph, (output, *_) = self._graph, checked_objects([output], self._graph._context)
        if output not in self._outputs:
            role = "an input, not an output," if output in self._inputs else "not an output"
            raise InputError(
                f"'{output.name}' is {role} of '{self.name}'", "Call set_buffers on the node that writes it"
            )
        if output._ref.name in graph._parameters:
            fix = "Give add_parameter as many objects as it should have buffers"
            raise InputError(f"'{output.name}' is a graph parameter, so the host supplies its buffers", fix)
        graph._mark_changed()
        graph._buffers[output._ref.name] = count

    @logged
    def set_callback(self, callback: Callable[[Node], str | None] | None) -> None:
        """Call `callback(node)` after each execution. It may read the node's objects, and may return "abandon"."""
        if not (callback is None or callable(callback)):
            raise InputError(f"{brief(callback)} is not a function", "Give one that takes the node, or None")
        self._graph._mark_changed()
        self._callback = callback

    @logged
    def control(self, command: str, /, **values: Any) -> Any:
        """Send a command to the node's target and wait. Return what a user kernel's `control` returns."""
        return self._graph._verified().control(self._graph.name, self.name, command, values)

    def _declared(self) -> Tree:
        sides = {"in": self._inputs, "out": self._outputs}
        keys = self._keys | {side: [str(each._ref) for each in objects] for side, objects in sides.items()}
        return {key: value for key, value in keys.items() if not (value is None or _is_empty(value))}

    def __repr__(self) -> str:
        return f"<Node {self.name} of {self._graph.name}>"


def _is_empty(value: Any) -> bool:
    return isinstance(value, dict | list) and not value
