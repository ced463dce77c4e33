"""A graph parameter: the queue through which the host passes buffers to a graph, and gets them back."""

from __future__ import annotations

from typing import TYPE_CHECKING

from socsim.errors import InputError
from socsim.vx.calls import logged
from socsim.vx.objects import Data, checked_objects

if TYPE_CHECKING:
    from socsim.vx.graph import Graph


class GraphParameter:
    """A graph parameter, from `Graph.add_parameter`."""

    def __init__(self, graph: Graph, objects: list[Data]) -> None:
        first = objects[0]
        self._graph, self._ref, self._count = graph, first._ref, len(objects)
        # A delay's other slots start inside the graph. They reach the host as the delay ages.
        self._delay_slots = (
            [slot for slot in first._delay._slots if slot is not first] if first._delay else []
        )
        self._objects = [*objects, *self._delay_slots]

    @property
    def name(self) -> str:
        return self._ref.name

    @logged
    def enqueue(self, *objects: Data) -> None:
        """Pass buffers to the graph. Each buffer on the graph's first parameter requests a frame."""
        runner = self._graph._verified()
        for each in checked_objects(objects, self._graph._context):
            if each not in self._objects:
                cause = f"'{each.name}' is not one of the buffers of the graph parameter '{self.name}'"
                raise InputError(cause, "List it in add_parameter")
            if each._queued:
                raise InputError(f"'{each.name}' is enqueued already", "Dequeue it first")
            each._queued = True
            runner.enqueue(self._graph.name, self.name, each._buffer)

    @logged
    def dequeue(self) -> Data:
        """Wait until the graph is done with a buffer, and take it back."""
        buffer = self._graph._verified().dequeue(self._graph.name, self.name)
        done = next(each for each in self._objects if each._buffer is buffer)
        done._queued = False
        return done

    def __repr__(self) -> str:
        return f"<GraphParameter {self.name} of {self._graph.name}>"
