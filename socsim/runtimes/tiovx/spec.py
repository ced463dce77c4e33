"""The workload file format for OpenVX graphs."""

from __future__ import annotations

from typing import Annotated, Any, ClassVar, Literal

from pydantic import BeforeValidator, Field, WithJsonSchema

from socsim.data import limits
from socsim.data.documents import Section, Tree
from socsim.data.units import Bytes, Count, Cycles, PeriodNs, TimeNs, parsed_by
from socsim.data.validation import KeyPath, brief
from socsim.errors import InputError, suggest
from socsim.hardware.soc import AND
from socsim.workload.nodes import BaseNode, split_slot
from socsim.workload.objects import Names, ObjectSpec
from socsim.workload.spec import BaseSpec


def _count_or_auto(given: Any) -> Any:
    text = str(given).strip().lower().removesuffix(".0")
    if text != "auto" and not (text.isdecimal() and len(text) < 10 and int(text)):
        raise InputError(f"{brief(given)} is not a count", "Give a whole number from 1, or auto")
    return text if text == "auto" else int(text)


CountOrAuto = Annotated[
    int | Literal["auto"],
    parsed_by(_count_or_auto),
    WithJsonSchema({"anyOf": [{"type": "integer", "minimum": 1}, {"const": "auto"}]}),
]
Items = Annotated[Count, Field(le=limits.MAX_ITEMS)]
Every = Annotated[Count, Field(le=10_000)]


def _joined(given: Any) -> Any:
    is_list = isinstance(given, list) and given and all(isinstance(each, str) for each in given)
    return AND.join(given) if is_list else given


class DataSpec(ObjectSpec):
    # A count, or `auto`: one more than its readers, or 1 if its writer is a leaf. It has no effect on an
    # input that is not a graph parameter, or on an output that nothing reads.
    buffers: CountOrAuto = 1
    # A ring of this many slots, which nodes name `pyr`, `pyr@-1` and so on.
    delay: Annotated[Count, Field(le=limits.MAX_FRAMES)] | None = None
    count: Items | None = None  # an object array, with one item for each camera
    virtual: bool = False  # the host may not touch it
    shared_from: str | None = Field(None, alias="from")  # another graph's object, as GRAPH.DATA
    every: Every = 1  # with `from`: read every Nth frame of that graph
    newest: bool = False  # with `from`: a picture that waits is replaced by a later one
    # Its index among its writer's parameters. Only the C export uses it, and `socsim import` fills it in.
    node_index: Annotated[int, Field(ge=0, le=1000)] | None = None
    graph_index: Annotated[int, Field(ge=0, le=1000)] | None = None  # the same, among the graph's


class Traffic(Section):
    """The DDR bytes of one execution. If one is left out, the size of the node's data is used."""

    read_bytes: Bytes | None = Field(None, alias="read")
    write_bytes: Bytes | None = Field(None, alias="write")


class NodeSpec(BaseNode):
    # By default, the SoC's choice for the kernel. `A+B`, or a list, divides the replicas between targets.
    target: Annotated[str | None, BeforeValidator(_joined, json_schema_input_type=str | list[str] | None)] = (
        None
    )
    every: Every = 1  # it works on every Nth frame, and returns at once on the others
    cycles: Cycles | None = None  # in place of `time`, at the clock of its target
    replicate: Items | None = None  # it runs once for each item of its object arrays
    ddr: Traffic | None = None
    # How long a network may keep a higher priority waiting. The name is TIDL's.
    max_pre_empt_delay_ns: TimeNs | None = Field(None, alias="max_pre_empt_delay")


class HostSpec(Section):
    queues: Names = ()  # the graph parameters; each enqueue of the first one asks for a frame
    # By default `lockstep` if there are queues. Without queues it is `process`, or `stream` if a depth is
    # set.
    loop: Literal["process", "lockstep", "eager", "stream"] | None = None
    work_ns: TimeNs = Field(0, alias="work")  # the host's own time in each loop
    # Parameters that the host writes before it enqueues them. That is DDR traffic, and takes time if `work`
    # is too short.
    fills: Names = ()
    # The host sleeps until its loop has lasted this long.
    min_period_ns: PeriodNs | None = Field(None, alias="min_period")


class GraphSpec(Section):
    depth: CountOrAuto = 1  # graph instances, or `auto`: the number of nodes on the longest path
    deadline_ns: PeriodNs | None = Field(None, alias="deadline")  # frames with a longer latency are counted
    data: dict[str, Annotated[DataSpec, BeforeValidator(lambda given: given or {})]] = Field(
        default_factory=dict
    )
    nodes: dict[str, NodeSpec] = Field(default_factory=dict)  # in the order in which the program creates them
    host: HostSpec = Field(default_factory=HostSpec)


class Spec(GraphSpec, BaseSpec):
    """One graph at the top level, or several under `graphs`."""

    graphs: dict[str, GraphSpec] = Field(default_factory=dict)

    NAMED: ClassVar[tuple[str, ...]] = ("vars", "graphs", "nodes")

    def each_graph(self) -> list[tuple[str, KeyPath, GraphSpec]]:
        """List each graph with its name and its path in the file."""
        return [(name, ("graphs", name), graph) for name, graph in self.graphs.items()] or [
            ("main", (), self)
        ]

    def deadline_of(self, graph: str) -> int | None:
        return (graph in self.graphs and self.graphs[graph].deadline_ns) or self.deadline_ns

    def setting(self, graph: str, path: str) -> str:
        """Return the dotted path of a setting in one graph."""
        return f"graphs.{graph}.{path}" if self.graphs else path

    def setting_paths(self, setting: str, tree: Tree) -> list[KeyPath]:
        """`depth`, `buffers` and `host.*` apply to every graph. A node or an object is looked up in all graphs."""
        graphs = self.each_graph()
        for graph in graphs:
            if setting.startswith(prefix := f"graphs.{graph[0]}."):
                graphs, setting = [graph], setting.removeprefix(prefix)
                break
        section, _, rest = setting.partition(".")
        if setting == "buffers":
            return [(*at, "data", name, "buffers") for _, at, graph in graphs for name in _buffered(graph)]
        if section in ("depth", "host", "deadline"):
            return [(*at, *setting.split(".")) for _, at, _ in graphs]
        if section not in ("data", "nodes") or not rest:
            return super().setting_paths(setting, tree)
        names = [
            (at, name)
            for _, at, graph in graphs
            for name in (graph.nodes if section == "nodes" else _objects(graph))
        ]
        found = [(at, name) for at, name in names if f"{rest}.".startswith(f"{name}.")]
        if not found:
            given = rest.partition(".")[0]
            raise InputError(f"'{section}' has no '{given}'", suggest(given, [name for _, name in names]))
        at, name = max(found, key=lambda each: len(each[1]))
        if sum(other == name for _, other in found) > 1:
            raise InputError(f"several graphs have '{name}'", f"Say which, as in graphs.{at[1]}.{setting}")
        inside: KeyPath = tuple(rest.removeprefix(name).split(".")[1:])
        return [(*at, section, name, *inside)]


def _written(graph: GraphSpec) -> list[str]:
    return [split_slot(reference)[0] for node in graph.nodes.values() for reference in node.outputs]


def _objects(graph: GraphSpec) -> list[str]:
    return list(dict.fromkeys([*graph.data, *_written(graph)]))


def _buffered(graph: GraphSpec) -> list[str]:
    return list(dict.fromkeys([*graph.host.queues, *_written(graph)]))
