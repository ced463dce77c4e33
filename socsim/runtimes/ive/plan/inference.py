"""Resolve the nodes' references, infer every object's shape, and bind each kernel."""

from __future__ import annotations

import re

from socsim.data.documents import Document
from socsim.data.shapes import Shape
from socsim.errors import VerifyError, located, suggest
from socsim.kernels.declaration import Call, Kernel, port_at
from socsim.plan.binding import bind_once, completed
from socsim.runtimes.ive.plan.rules import as_taken_by
from socsim.runtimes.ive.spec import MAX_SLOTS, Spec
from socsim.workload.nodes import Ref, split_slot


class Inference:
    """An object is a buffer, so several nodes may write it if they agree on its shape."""

    def __init__(self, spec: Spec, document: Document, kernels: dict[str, Kernel]) -> None:
        self.nodes, self.document, self.kernels, self.data = spec.nodes, document, kernels, spec.objects()
        self.inputs = {name: self._refs(name, "in", node.inputs) for name, node in self.nodes.items()}
        self.outputs = {name: self._refs(name, "out", node.outputs) for name, node in self.nodes.items()}
        self.flushed = {name: self._refs(name, "flush", node.flush) for name, node in self.nodes.items()}
        self._max_ages: dict[str, int] = {}  # by object
        for refs in (*self.inputs.values(), *self.outputs.values(), *self.flushed.values()):
            for name, age in refs:
                self._max_ages[name] = max(age, self._max_ages.get(name, 0))
        self.declared: dict[str, Shape] = {}
        self.shapes: dict[str, Shape] = {}
        self.calls: dict[str, Call] = {}
        inferred = {ref.name for name in kernels for ref in self.outputs[name]}
        for name, each in self.data.items():
            with located(document.place("data", name), VerifyError):
                declared = self.declared[name] = each.shape()
                if declared.complete or name not in inferred:
                    self.shapes[name] = completed(declared)
        self._bind_all()

    def slots(self, name: str) -> int:
        return self.data[name].delay or 1 + self._max_ages.get(name, 0)

    def _refs(self, node: str, key: str, references: tuple[str, ...]) -> tuple[Ref, ...]:
        if not references:
            return ()
        refs = []
        with located(self.document.place("nodes", node, key)):
            for reference in references:
                name, slot = split_slot(reference)
                if name not in self.data:
                    raise VerifyError(f"there is no data object '{name}'", suggest(name, self.data))
                slots = self.data[name].delay or MAX_SLOTS
                if slot is not None and not (re.fullmatch("0|-[0-9]{1,9}", slot) and -int(slot) < slots):
                    raise VerifyError(
                        f"'{name}' has no slot '{slot}'", f"Count back from {name}@0 to {name}@{1 - slots}"
                    )
                refs.append(Ref(name, -int(slot or 0)))
            if key == "out" and len(set(refs)) < len(refs):
                raise VerifyError("two outputs are the same object", "Give each its own")
        return tuple(refs)

    def _bind_all(self) -> None:
        pending = list(self.kernels)
        while pending:
            waiting = [name for name in pending if not self._bind(name)]
            if waiting == pending:
                self._break_feedback(waiting[0])
            pending = waiting

    def _break_feedback(self, name: str) -> None:
        """Resolve an operator that reads its own output, such as a background model, as an optional input."""
        refs, ports, known = self.inputs[name], self.kernels[name].inputs, len(self.shapes)
        first = next(index for index, ref in enumerate(refs) if ref.name not in self.shapes)
        if ports and port_at(ports, first).optional:
            self._bind(name, first)
        if len(self.shapes) == known:
            with located(self.document.place("data", refs[first].name)):
                self.shapes[refs[first].name] = completed(self.declared[refs[first].name])

    def _bind(self, name: str, input_count: int | None = None) -> bool:
        inputs, outputs = self.inputs[name][:input_count], self.outputs[name]
        if any(ref.name not in self.shapes for ref in inputs):
            return False
        with located(self.document.place("nodes", name), VerifyError):
            self.calls[name], shapes = bind_once(
                self.kernels[name],
                [as_taken_by(self.kernels[name], self.shapes[ref.name]) for ref in inputs],
                self.nodes[name].params,
                {str(ref): self.declared[ref.name] for ref in outputs},
                self.document.folder,
            )
            for ref, shape in zip(outputs, shapes, strict=True):
                if (known := self.shapes.setdefault(ref.name, shape)) != shape:
                    raise VerifyError(
                        f"'{ref.name}' is {known} elsewhere, but this node writes {shape}",
                        "Give the node an output of its own",
                    )
        return True
