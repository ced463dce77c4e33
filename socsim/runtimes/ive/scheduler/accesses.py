"""An operation with its buffers, and what it does to them."""

from __future__ import annotations

from collections.abc import Callable, Sequence

from socsim.data.shapes import Value
from socsim.runtimes.ive.plan.model import Operation
from socsim.runtimes.ive.scheduler.buffers import Buffer

Compute = Callable[[list[Value]], Sequence[Value]]  # makes outputs from inputs


class Access:
    """In a frame without pixels it has no `compute`, and may be used again in the next frame."""

    __slots__ = ("buffers", "compute", "inputs", "operation", "outputs", "values")

    def __init__(
        self,
        operation: Operation,
        inputs: Sequence[Buffer],
        outputs: Sequence[Buffer],
        compute: Compute | None,
    ) -> None:
        self.operation, self.compute = operation, compute
        self.inputs, self.outputs, self.buffers = inputs, outputs, (*inputs, *outputs)
        self.values: list[Value | None] = []  # of its inputs, when they were read

    def read_from_ddr(self) -> None:
        """The engine reads when the operation's first task starts."""
        self.values = [each.in_ddr for each in self.inputs]

    def write_to_ddr(self) -> None:
        """The engine's results are there when the operation's last task ends."""
        if self.compute is None:
            for each in self.outputs:
                each.store_past_cache(None, self.operation.name)
        else:
            for each, value in zip(self.outputs, self._results(), strict=True):
                each.store_past_cache(value, self.operation.name)

    def run_on_cpu(self) -> None:
        self.values = [each.load() for each in self.inputs]
        for each, value in zip(self.outputs, self._results(), strict=True):
            each.store(value, self.operation.name)

    def _results(self) -> Sequence[Value | None]:
        if self.compute is None:
            return [None] * len(self.outputs)
        pairs = zip(self.inputs, self.values, strict=True)
        return self.compute([each.layout.shape.zeros() if value is None else value for each, value in pairs])
