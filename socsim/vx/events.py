"""What a graph tells the host as it runs: node callbacks, and the context's queue of events."""

from __future__ import annotations

from collections.abc import Callable
from functools import partial
from typing import TYPE_CHECKING, Any, Literal, NamedTuple

from socsim.data.units import NS_PER_MS
from socsim.data.validation import brief
from socsim.data.zones import log
from socsim.errors import InputError, SocsimError

if TYPE_CHECKING:
    from socsim.vx.context import Context
    from socsim.vx.graph import Graph
    from socsim.vx.nodes import Node
    from socsim.vx.parameters import GraphParameter
    from socsim.vx.runner import Runner

EventKind = Literal["node_completed", "graph_completed", "parameter_consumed", "user"]


class Event(NamedTuple):
    kind: EventKind
    source: Node | Graph | GraphParameter | None
    value: Any  # what it was registered or sent with
    time_ms: float  # when it reached the host


class AbandonedError(SocsimError):
    """A node's callback returned "abandon". The frame has still run to its end, as it does in TIOVX."""


def add_event(context: Context, kind: EventKind, source: Any, value: Any, now_ns: int) -> None:
    if len(context._events) >= context._limits.events:
        log("error", f"an event is lost: the queue is full, with {len(context._events)} events")
        return
    context._events.append(Event(kind, source, value, now_ns / NS_PER_MS))


def watch(graph: Graph, runner: Runner) -> None:
    """Connect the running graph to the events and callbacks that the program registered."""
    context, running = graph._context, runner.graphs[graph.name]

    def notifier(kind: EventKind, source: Any) -> Callable[[int, int], None]:
        def notify(now_ns: int, cause: int) -> None:
            if source in context._registered:
                add_event(context, kind, source, context._registered[source], context._earlier_ns + now_ns)
                runner.wake_for_event(cause)

        return notify

    running.on_complete.append(notifier("graph_completed", graph))
    for queue in running.parameters:
        queue.on_done = notifier("parameter_consumed", graph._parameters[queue.name])
    for node in graph._nodes.values():
        if node._callback or node in context._registered:
            runner.watch_node(
                graph.name, node.name, partial(_on_node_end, node, runner, notifier("node_completed", node))
            )


def _on_node_end(
    node: Node, runner: Runner, notify: Callable[[int, int], None], now_ns: int, cause: int
) -> None:
    if node._callback:
        runner.in_callback = node._graph.name, node.name
        try:
            action = node._callback(node)
        finally:
            runner.in_callback = None
        if not (action is None or (isinstance(action, str) and action in ("continue", "abandon"))):
            raise InputError(
                f"the callback of '{node.name}' returned {brief(action)}", 'Return None or "abandon"'
            )
        if action == "abandon":
            node._graph._abandoned_by = node.name
    notify(now_ns, cause)
