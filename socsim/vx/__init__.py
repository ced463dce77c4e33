"""Build and run OpenVX graphs from Python. The user's program is the host, and its calls advance simulated time."""

from socsim.vx.context import Context
from socsim.vx.events import AbandonedError, Event
from socsim.vx.graph import Graph
from socsim.vx.nodes import Node
from socsim.vx.objects import Data, Delay
from socsim.vx.parameters import GraphParameter

__all__ = ["AbandonedError", "Context", "Data", "Delay", "Event", "Graph", "GraphParameter", "Node"]
