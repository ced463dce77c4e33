"""A graph's edges and topological order, and the checks on them."""

from __future__ import annotations

import graphlib
import re
from collections import defaultdict
from collections.abc import Callable

from socsim.errors import VerifyError, suggest
from socsim.runtimes.tiovx.soc import TiovxLimits
from socsim.runtimes.tiovx.spec import DataSpec, GraphSpec
from socsim.workload.nodes import Ref, split_slot

Place = Callable[..., str]  # gives the place in the file of a key path inside the graph


class LimitError(VerifyError):
    """A graph is over one of TIOVX's limits. It verifies if the SoC's `setting` is raised to `needed`."""

    def __init__(self, cause: str, fix: str, place: str, setting: str = "", needed: int = 0) -> None:
        super().__init__(cause, fix, place)
        self.setting, self.needed = setting, needed


class Wiring:
    """Two nodes are joined when one writes what the other reads."""

    def __init__(self, graph: GraphSpec, place: Place) -> None:
        self.graph, self.place = graph, place
        self.data = graph.data | self._undeclared()
        self.inputs = {name: self._refs(name, "in", node.inputs) for name, node in graph.nodes.items()}
        self.outputs = {name: self._refs(name, "out", node.outputs) for name, node in graph.nodes.items()}
        self.writer: dict[Ref, str] = {}
        self.readers: defaultdict[Ref, list[str]] = defaultdict(list)
        for name in graph.nodes:
            self._connect(name)
        self.written = {ref.name: ref for ref in reversed(self.writer)}  # each object's first written slot
        self.successors = {
            name: tuple(dict.fromkeys(reader for ref in refs for reader in self.readers[ref]))
            for name, refs in self.outputs.items()
        }
        self.predecessors = {
            name: tuple(dict.fromkeys(self.writer[ref] for ref in refs if ref in self.writer))
            for name, refs in self.inputs.items()
        }
        self.order = self._ordered()

    def longest_path(self) -> int:
        length: dict[str, int] = {}
        for name in self.order:
            length[name] = 1 + max((length[before] for before in self.predecessors[name]), default=0)
        return max(length.values())

    def slots(self, name: str) -> list[Ref]:
        return [Ref(name, age) for age in range(self.data[name].delay or 1)]

    def users(self, name: str) -> list[str]:
        """List a node for each time that the object is read or written."""
        refs = self.slots(name)
        return [self.writer[ref] for ref in refs if ref in self.writer] + [
            node for ref in refs for node in self.readers[ref]
        ]

    def check_limits(self, limits: TiovxLimits) -> None:
        for name, spec in self.data.items():
            self.check(spec.delay or 1, limits, "delay_slots", "slots in a delay", "data", name, "delay")
        self.check(sum(bool(spec.delay) for spec in self.data.values()), limits, "delays", "delays", "data")
        queues = self.graph.host.queues
        self.check(len(queues), limits, "graph_parameters", "graph parameters", "host", "queues")
        for name in queues:
            uses = len(self.users(name))
            self.check(
                uses, limits, "parameter_uses", f"uses of the graph parameter '{name}'", "host", "queues"
            )

    def check(self, count: int, limits: TiovxLimits, limit: str, what: str, *path: str) -> None:
        if count > (most := getattr(limits, limit)):
            fix = (
                f"Use fewer, or, if your TIOVX is built for more, raise the setting soc.tiovx.limits.{limit}"
            )
            cause = f"{count} {what}, and TIOVX allows {most}"
            raise LimitError(cause, fix, self.place(*path), f"tiovx.limits.{limit}", count)

    def _undeclared(self) -> dict[str, DataSpec]:
        """Declare each object that a kernel writes and another node reads. Any other unknown name may be a typo."""
        nodes = self.graph.nodes.values()
        read = {name for node in nodes for name in node.inputs}
        joins = (name for node in nodes if node.kernel for name in node.outputs if name in read)
        return {name: DataSpec() for name in joins if name not in self.graph.data and "@" not in name}

    def _refs(self, node: str, side: str, references: tuple[str, ...]) -> tuple[Ref, ...]:
        refs = []
        for reference in references:
            name, slot = (reference, None) if reference in self.data else split_slot(reference)
            if name not in self.data:
                fix = f"{suggest(name, self.data)} A new object is declared under 'data'".strip()
                raise VerifyError(f"there is no data object '{name}'", fix, self.place("nodes", node, side))
            refs.append(
                Ref(name) if slot is None else self._slot(name, slot, self.place("nodes", node, side))
            )
        return tuple(refs)

    def _slot(self, name: str, slot: str, place: str) -> Ref:
        if not (slots := self.data[name].delay):
            raise VerifyError(
                f"'{name}' is not a delay, so it has no slot {slot}", "Declare it with 'delay: 2'", place
            )
        if not re.fullmatch(r"0|-[0-9]{1,6}", slot) or -int(slot) >= slots:
            raise VerifyError(
                f"the delay '{name}' has no slot {slot}", f"Its slots are 0 down to {1 - slots}", place
            )
        return Ref(name, -int(slot))

    def _connect(self, node: str) -> None:
        for ref in self.outputs[node]:
            if ref in self.writer:
                cause = f"'{ref}' has two writers, '{self.writer[ref]}' and '{node}'"
                raise VerifyError(cause, "Give each an object of its own", self.place("nodes", node, "out"))
            self.writer[ref] = node
        for ref in self.inputs[node]:
            self.readers[ref].append(node)

    def _ordered(self) -> list[str]:
        try:
            return list(graphlib.TopologicalSorter(self.predecessors).static_order())
        except graphlib.CycleError as error:
            cycle = error.args[1]
            back = next(ref for ref in self.inputs[cycle[-1]] if self.writer.get(ref) == cycle[-2])
            fix = f"Feedback goes through a delay: declare '{back.name}' with 'delay: 2', and read {back.name}@-1"
            raise VerifyError(
                f"the nodes form a cycle: {' -> '.join(cycle)}", fix, self.place("nodes", cycle[-1], "in")
            ) from None
