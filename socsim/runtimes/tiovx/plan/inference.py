"""Infer every object's shape and item count, and bind each node's kernel."""

from __future__ import annotations

import copy
from collections.abc import Mapping
from pathlib import Path
from typing import NamedTuple

from socsim.data.shapes import Shape
from socsim.errors import VerifyError, located
from socsim.kernels.declaration import Call, Kernel, port_at
from socsim.kernels.registry import find_kernel
from socsim.plan.binding import bind_once, completed
from socsim.runtimes.tiovx.plan.wiring import Wiring
from socsim.runtimes.tiovx.spec import NodeSpec
from socsim.workload.nodes import Ref


class Borrowed(NamedTuple):
    """The shape and item count of an object that belongs to another graph."""

    shape: Shape
    items: int | None


class Inference:
    def __init__(self, wiring: Wiring, folder: Path, borrowed: Mapping[str, Borrowed]) -> None:
        self.wiring, self.folder, self.nodes = wiring, folder, wiring.graph.nodes
        self.kernels: dict[str, Kernel] = {}
        self.declared: dict[str, Shape] = {}
        self.shapes = {name: each.shape for name, each in borrowed.items()}
        self.calls: dict[str, Call] = {}
        for name, node in self.nodes.items():
            if node.kernel is not None:
                with located(wiring.place("nodes", name, "kernel")):
                    self.kernels[name] = find_kernel(node.kernel)
        self.items = {name: self._items(name) for name in wiring.data}
        self.items |= {name: each.items for name, each in borrowed.items()}
        for name in self.nodes:
            with located(wiring.place("nodes", name)):
                self._check_replicas(name)
        for name in wiring.data:
            self._declare(name)
        self._bind_all()

    def for_part(self, name: str, part: NodeSpec) -> Inference:
        """Return a view in which the node is only this part of it, and object arrays have that part's items."""
        if part is self.nodes[name]:
            return self
        seen = copy.copy(self)
        seen.nodes = self.nodes | {name: part}
        if part.replicate:
            seen.items = {each: count and part.replicate for each, count in self.items.items()}
        return seen

    def is_kernel(self, node: str | None, kernel: str) -> bool:
        return node in self.kernels and self.kernels[node].name == kernel

    def size_bytes(self, refs: tuple[Ref, ...]) -> int:
        return sum(self.shapes[ref.name].size_bytes * (self.items[ref.name] or 1) for ref in refs)

    def _writer(self, name: str) -> str | None:
        return self.wiring.writer[self.wiring.written[name]] if name in self.wiring.written else None

    def _items(self, name: str) -> int | None:
        if (count := self.wiring.data[name].count) or (writer := self._writer(name)) is None:
            return count
        channels = self.nodes[writer].params.get("channels") if self.is_kernel(writer, "capture") else None
        return channels if isinstance(channels, int) and channels > 1 else self.nodes[writer].replicate

    def _check_replicas(self, name: str) -> None:
        node, wiring = self.nodes[name], self.wiring
        is_camera = self.is_kernel(name, "capture")
        wanted = node.params.get("channels") if is_camera else node.replicate
        arrays = [ref.name for ref in (*wiring.inputs[name], *wiring.outputs[name]) if self.items[ref.name]]
        for array in arrays:
            if wanted not in (None, self.items[array]):
                what = "channels" if is_camera else "replicas"
                cause = f"it has {wanted} {what}, but '{array}' has {self.items[array]} items"
                raise VerifyError(cause, "Make them equal")
        if name in self.kernels and not is_camera and not node.replicate:
            for ref in wiring.outputs[name]:
                if (count := self.items[ref.name] or 1) > 1:
                    raise VerifyError(
                        f"it writes one item of the {count} in '{ref.name}'", f"Add 'replicate: {count}'"
                    )

    def _declare(self, name: str) -> None:
        with located(self.wiring.place("data", name), VerifyError):
            declared = self.declared[name] = self.wiring.data[name].shape()
            if self.wiring.data[name].shared_from:
                return
            if not self.wiring.users(name) and declared.dims is None:
                self.shapes[name] = Shape.opaque(0)
            elif declared.complete or self._writer(name) not in self.kernels:
                self.shapes[name] = completed(declared)

    def _bind_all(self) -> None:
        """Bind each kernel as soon as the shapes of its inputs are known."""
        pending = [name for name in self.wiring.order if name in self.kernels]
        while pending:
            waiting = []
            for name in pending:
                if all(ref.name in self.shapes for ref in self.wiring.inputs[name]):
                    self._bind(name, self.wiring.inputs[name])
                else:
                    waiting.append(name)
            if waiting == pending:
                self._break_feedback(waiting[0])
            pending = waiting

    def _break_feedback(self, name: str) -> None:
        """Resolve a node that reads an older delay slot whose shape depends on the node itself."""
        refs = self.wiring.inputs[name]
        first = next(index for index, ref in enumerate(refs) if ref.name not in self.shapes)
        ports, known = self.kernels[name].inputs, len(self.shapes)
        if ports and port_at(ports, first).optional:
            self._bind(name, refs[:first])
        if len(self.shapes) == known:
            with located(self.wiring.place("data", refs[first].name)):
                self.shapes[refs[first].name] = completed(self.declared[refs[first].name])

    def _bind(self, name: str, refs: tuple[Ref, ...]) -> None:
        kernel, node, outputs = self.kernels[name], self.nodes[name], self.wiring.outputs[name]
        inputs = [
            self.shapes[ref.name]
            for index, ref in enumerate(refs)
            for _ in range((self.items[ref.name] or 1) if gathers(kernel, index, node.replicate) else 1)
        ]
        with located(self.wiring.place("nodes", name), VerifyError):
            declared = {str(ref): self.declared[ref.name] for ref in outputs}
            self.calls[name], shapes = bind_once(kernel, inputs, node.params, declared, self.folder)
            for ref, shape in zip(outputs, shapes, strict=True):
                if not self.declared[ref.name].complete and self.shapes.get(ref.name, shape) != shape:
                    cause = f"'{ref.name}' is read as {self.shapes[ref.name]}, but written as {shape}"
                    raise VerifyError(cause, "Declare its size and format")
                self.shapes[ref.name] = shape


def gathers(kernel: Kernel, index: int, replicas: int | None) -> bool:
    """Whether that input takes every item of an object array."""
    return bool(kernel.inputs) and port_at(kernel.inputs, index).gathers and not replicas
