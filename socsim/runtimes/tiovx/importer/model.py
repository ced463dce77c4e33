"""What is known of an imported graph. Each kind of file fills in a part, and assumptions fill in the rest."""

from __future__ import annotations

from collections.abc import Container
from dataclasses import dataclass, field
from typing import NamedTuple

from socsim.data.shapes import Array
from socsim.workload.nodes import Ref

_MAX_NAME_LENGTH = 128  # twice what TIOVX keeps


class Times(NamedTuple):
    """A node's line of the printout."""

    mean_ns: int
    min_ns: int
    max_ns: int
    executions: int


class Memory(NamedTuple):
    """One parameter of a node, from the NODE_MEM lines."""

    is_input: bool
    size_bytes: int  # of one item
    items: int | None
    buffers: int


class Device(NamedTuple):
    """A node that waits for a sensor or for vertical sync."""

    kernel: str | None  # with None, the node only has a period, and takes at least `setup_ns`
    period_ns: int
    setup_ns: int
    assumed: bool  # its rate is a usual one, not a measured one


class Host(NamedTuple):
    loop: str = "eager"
    work_ns: int = 0
    min_period_ns: int = 0


@dataclass
class Node:
    target: str | None = None  # as the board spells it
    inputs: list[Ref] = field(default_factory=list)
    outputs: list[Ref] = field(default_factory=list)
    in_place: list[Ref] = field(default_factory=list)  # the outputs that it also reads
    replicated: bool = False
    printed: Times | None = None
    memory: dict[int, Memory] = field(default_factory=dict)  # by parameter index
    parameters: dict[int, str] = field(default_factory=dict)  # the object at each index, where known
    device: Device | None = None


@dataclass
class Data:
    size_bytes: int | None = None  # of one item
    items: int | None = None
    buffers: int = 1
    slots: int | None = None
    virtual: bool = False
    graph_index: int | None = None
    remark: str = ""


@dataclass
class Timeline:
    """A graph's complete frames in the event log. Every array has one entry for each frame."""

    posted_ns: Array
    start_ns: dict[str, Array]  # by node
    end_ns: dict[str, Array]
    unnamed: tuple[str, ...] = ()  # nodes that the log's index lacks

    def durations_ns(self, node: str) -> Array:
        return self.end_ns[node] - self.start_ns[node]


@dataclass
class Graph:
    name: str
    nodes: dict[str, Node] = field(default_factory=dict)  # in the order of creation
    data: dict[str, Data] = field(default_factory=dict)
    depth: int | None = None
    queues: list[str] = field(default_factory=list)
    host: Host = field(default_factory=Host)
    timeline: Timeline | None = None
    loop_ns: int | None = None  # the host's loop, as Vision Apps prints it
    wired: bool = False  # the edges were read, not guessed
    pooled: bool = False  # the buffer counts and the graph parameters were read, not guessed
    fitted: bool = False  # a setting was taken from the measured period, so that period is no prediction
    notes: list[str] = field(default_factory=list)

    def add_data(self, name: str, data: Data) -> Ref:
        name = unique_name(name, self.data)
        self.data[name] = data
        return Ref(name)

    def writers(self) -> dict[Ref, str]:
        return {ref: name for name, node in self.nodes.items() for ref in node.outputs}


def unique_name(name: str, taken: Container[str]) -> str:
    """TIOVX allows repeated names and a workload does not, so a second `scaler` becomes `scaler_2`."""
    name = name.strip()[:_MAX_NAME_LENGTH] or "unnamed"
    candidate, number = name, 1
    while candidate in taken or candidate == "<<":  # YAML's merge key
        number += 1
        candidate = f"{name}_{number}"
    return candidate
