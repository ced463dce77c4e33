"""Run reference cases through the kernels, and compare the outputs."""

from __future__ import annotations

import os
import typing
from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from pathlib import Path
from typing import Any

from socsim.data.shapes import Array, Kind, Shape, Value, shape_of
from socsim.errors import InputError, VerifyError, suggest
from socsim.kernels.declaration import Fidelity, Port, port_at
from socsim.kernels.registry import find_kernel
from socsim.validate.case_files import Case, Entry, Node, read_cases
from socsim.validate.compare import Agreement, compare, worst_of

REFERENCES = Path(__file__).parent / "references"


@dataclass(frozen=True)
class CaseResult:
    id: str
    kernel: str
    reference: str  # what computed the expected outputs
    rule: str
    worst_error: float | None  # in levels, or in pixels for points; None when nothing could be measured
    fidelity: Fidelity | None  # for a graph, that of its least exact kernel; None for an unknown kernel
    ok: bool
    why: str  # empty when the case passes


def check_cases(folder: str | os.PathLike[str]) -> list[CaseResult]:
    """Check every case in a folder. A case that a kernel refuses fails; a malformed file is an InputError."""
    cases, arrays = read_cases(Path(folder))
    return [check_case(case, arrays, Path(folder)) for case in cases]


def check_bundled() -> list[CaseResult]:
    """Check the references that come with socsim."""
    return [result for file in sorted(REFERENCES.glob("*/cases.json")) for result in check_cases(file.parent)]


def check_case(case: Case, arrays: Mapping[str, Array], folder: Path) -> CaseResult:
    names = [each.name if case.nodes else f"output {index}" for index, each in enumerate(case.outputs)]
    given = {each.name if case.nodes else f"input {index}": each for index, each in enumerate(case.inputs)}
    alone = {"kernel": case.kernel, "params": case.params, "in": list(given), "out": names}
    nodes = case.nodes or [Node.model_validate(alone)]
    fidelity = None
    try:
        fidelity = max(
            (find_kernel(node.kernel).fidelity for node in nodes), key=typing.get_args(Fidelity).index
        )
        graph = _Graph(given, arrays, folder)
        graph.run(nodes, names)
    except InputError as error:
        agreement = Agreement(None, str(error))
    else:
        agreements = [
            compare(entry.rules(), entry.value(arrays), graph.values[name])
            for name, entry in zip(names, case.outputs, strict=True)
        ]
        agreement = worst_of(agreements, names)
    rule = ", ".join(dict.fromkeys(entry.rules()[0].rule for entry in case.outputs))
    return CaseResult(
        case.id,
        case.kernel,
        case.reference,
        rule,
        agreement.worst_error,
        fidelity,
        agreement.ok,
        agreement.why,
    )


class _Graph:
    """Runs a case's nodes on named values. It also tracks shapes, which carry the valid regions."""

    def __init__(self, given: Mapping[str, Entry], arrays: Mapping[str, Array], folder: Path) -> None:
        self.given, self.folder = given, folder
        self.values: dict[str, Value] = {name: entry.value(arrays) for name, entry in given.items()}
        self.shapes: dict[str, Shape] = {}

    def run(self, nodes: Sequence[Node], wanted: Sequence[str]) -> None:
        waiting = list(nodes)
        while ready := next((node for node in waiting if self.values.keys() >= set(node.reads)), None):
            waiting.remove(ready)
            self._run_node(ready)
        for name in [name for node in waiting for name in node.reads] + list(wanted):
            if name not in self.values:
                raise VerifyError(f"nothing writes '{name}' before it is read", suggest(name, self.values))

    def _run_node(self, node: Node) -> None:
        kernel = find_kernel(node.kernel)
        ports = kernel.inputs or [Port("")]
        shapes = [self._shape(name, port_at(ports, index)) for index, name in enumerate(node.reads)]
        params: dict[str, Any] = node.params | {
            name: str(self.folder / str(node.params[name])) for name in kernel.files if node.params.get(name)
        }
        call = kernel.bind(shapes, params)
        if len(call.outputs) < len(node.writes):  # optional outputs appear only when asked for
            call = kernel.bind(shapes, params, [Shape()] * len(node.writes))
        outputs = kernel.run_once(call, [self.values[name] for name in node.reads])
        for name, shape, value in zip(node.writes, call.outputs, outputs, strict=False):
            if name in self.values:
                raise VerifyError(f"'{name}' is written twice", "Give each output its own name")
            self.shapes[name], self.values[name] = shape, value

    def _shape(self, name: str, port: Port) -> Shape:
        if name in self.shapes:
            return self.shapes[name]
        entry = self.given[name]
        stated: dict[str, Kind] = {"image": "image", "pyramid": "pyramid"}
        kind = port.kind or stated.get(entry.type, "tensor" if entry.type else None)
        return shape_of(self.values[name], kind, entry.format if kind == "image" else None)
