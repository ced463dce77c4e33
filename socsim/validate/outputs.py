"""Compare a workload's outputs with a board's, and find the first node and frame that differ."""

from __future__ import annotations

from collections.abc import Sequence
from dataclasses import dataclass, replace
from pathlib import Path

from socsim.data import limits
from socsim.data.files import file_stem
from socsim.data.shapes import Shape, Value
from socsim.engine.trace import Contents
from socsim.errors import InputError, located, suggest
from socsim.plan.model import Writer
from socsim.simulation.result import run_of, simulate
from socsim.validate import board_files
from socsim.validate.board_files import Reference
from socsim.validate.differences import Difference, by_checksum, by_values
from socsim.workload.loading import Workload


@dataclass(frozen=True)
class Rules:
    tolerance: float = 0
    share: float = 0  # the share of values that may be off by more than the tolerance
    stride_bytes: int | None = None  # of raw files
    first_frame: int = 0  # the frame number of the first file in a list


@dataclass(frozen=True)
class Checked:
    """One item of one object in one frame."""

    data: str
    node: str | None  # the node that wrote it; None for an input
    reference: Reference
    shape: Shape
    value: Value
    difference: Difference


class Outputs:
    """What every object held in the first frames of a run. With several graphs, a name is `graph.data`."""

    def __init__(self, workload: Workload, frames: int) -> None:
        self.frames, self.run = frames, run_of(simulate(workload, frames=frames, pixels=frames))
        contents, self._writers = self.run.trace.contents, self.run.plan.writers()
        several = len({graph for graph, _ in contents}) > 1
        self.keys = {f"{graph}.{name}" if several else name: (graph, name) for graph, name in contents}
        self.contents: dict[str, Contents] = {label: contents[key] for label, key in self.keys.items()}

    def label(self, given: str) -> str:
        found = (
            [given] if given in self.keys else [label for label, key in self.keys.items() if key[1] == given]
        )
        if len(found) > 1:
            raise InputError(f"several graphs have '{given}'", f"Say which, as in {found[0]}")
        if not found:
            raise InputError(f"there is no data object '{given}'", suggest(given, self.keys))
        return found[0]

    def stem(self, label: str) -> str:
        graph, name = self.keys[label]
        return file_stem(name) if label == name else f"{file_stem(graph)}.{file_stem(name)}"

    def items(self, label: str) -> int:
        return max(map(len, self.contents[label].frames.values()), default=1)

    def writer(self, label: str) -> Writer | None:
        return self._writers.get(self.keys[label])

    def written_at_ns(self, label: str) -> int:
        """Return when the object's writer first starts. For an input it is -1, so inputs sort first."""
        rows = self.run.rows
        return (
            int(rows["start_ns"][rows["task"] == writer.task].min()) if (writer := self.writer(label)) else -1
        )


def write_references(
    workload: Workload, folder: Path, frames: int, file_format: str, stride_bytes: int | None
) -> list[Path]:
    """Write every object. A board's test then has the inputs too, and can be narrowed down to one node."""
    outputs, written = Outputs(workload, frames), []
    for label, each in outputs.contents.items():
        with located(f"'{label}'"):
            written += board_files.write_references(
                folder, outputs.stem(label), each, file_format, stride_bytes
            )
    return written


def check_outputs(
    workload: Workload, expected: Sequence[tuple[str | None, str]], rules: Rules, frames: int | None = None
) -> tuple[list[Checked], list[str]]:
    """Return the checks, in the order in which the data was written, and notes for the user.

    Each of `expected` is an object's name with its files or checksums, or None with a folder for all objects.
    """
    outputs = Outputs(workload, 1)  # for the shapes, which say how many frames a raw file holds
    references = [each for data, given in expected for each in _references(outputs, data, given, rules)]
    references = [(label, each) for label, each in references if frames is None or each.frame < frames]
    if not references:
        raise InputError(f"no reference is for one of the first {frames} frames", "Raise --frames")
    last = max((each for _, each in references), key=lambda each: each.frame)
    with located(last.source):
        limits.check(
            last.frame, limits.MAX_FRAMES - 1, "the frame number", "Number the files from 0, or add --frames"
        )
    if last.frame:
        outputs = Outputs(workload, last.frame + 1)
    references.sort(key=lambda each: (each[1].frame, outputs.written_at_ns(each[0]), each[1].item))
    checks: list[Checked] = []
    failed = False
    for label, reference in references:
        check = _check(outputs, label, reference, rules)
        # Only the first failure is drawn, so the other references need not stay in memory.
        checks.append(replace(check, difference=replace(check.difference, plane=None)) if failed else check)
        failed = failed or bool(check.difference.why)
    return checks, _notes(outputs, checks, rules)


def _references(outputs: Outputs, data: str | None, given: str, rules: Rules) -> list[tuple[str, Reference]]:
    if data is not None:
        with located(f"--expect {data}"):
            label = outputs.label(data)
            shape, items = outputs.contents[label].shape, outputs.items(label)
            found = board_files.listed_references(given, shape, items, rules.first_frame, rules.stride_bytes)
        return [(label, each) for each in found]
    if not Path(given).is_dir():
        raise InputError(f"'{given}' is not a folder", "Give a folder, or DATA=FILES", "--expect")
    references = [
        (label, each)
        for label, contents in outputs.contents.items()
        for each in board_files.folder_references(
            Path(given), outputs.stem(label), contents.shape, outputs.items(label), rules.stride_bytes
        )
    ]
    if not references:
        example = outputs.stem(list(outputs.keys)[-1]) if outputs.keys else "output"
        fix = f"Name the files like {example}_0000.png, or give --expect {example}=FILES"
        raise InputError("no file is named after a data object", fix, given)
    return references


def _check(outputs: Outputs, label: str, reference: Reference, rules: Rules) -> Checked:
    contents, node = outputs.contents[label], outputs.writer(label)
    items, shape = contents.frames.get(reference.frame, []), contents.shape
    if reference.item >= len(items):
        cause = f"'{label}' has no item {reference.item} in frame {reference.frame}"
        raise InputError(cause, "Compare an object that a node uses", reference.source)
    value = items[reference.item]
    if isinstance(reference.expected, int):
        difference = by_checksum(reference.expected, value, shape)
    else:
        difference = by_values(reference.expected(), value, shape, rules.tolerance, rules.share)
    return Checked(label, node.name if node else None, reference, shape, value, difference)


def _notes(outputs: Outputs, checks: list[Checked], rules: Rules) -> list[str]:
    partly = dict.fromkeys(each.data for each in checks if each.difference.partly)
    notes = [f"The references of '{label}' hold only some of its channels or levels." for label in partly]
    if (rules.tolerance or rules.share) and any(isinstance(each.reference.expected, int) for each in checks):
        notes.append("A checksum has no tolerance.")
    first = next((each for each in checks if each.difference.why), None)
    if first is None or (node := outputs.writer(first.data)) is None:
        return notes
    if node.kernel is None or node.kernel.name == "capture":
        notes.append(f"'{node.name}' computes nothing, so its output is a stand-in for the board's.")
    elif node.kernel.fidelity != "bit-exact" and not node.kernel.targets:
        notes.append(f"'{node.kernel.name}' is not bit-exact: its fidelity is '{node.kernel.fidelity}'.")
    graph, compared = outputs.keys[first.data][0], {outputs.keys[each.data] for each in checks}
    if unseen := dict.fromkeys(f"'{name}'" for name in node.inputs if (graph, name) not in compared):
        notes.append(f"The cause may lie before '{node.name}': compare {' and '.join(unseen)} too.")
    return notes
