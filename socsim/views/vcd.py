"""A run as a value change dump, for GTKWave and other waveform viewers."""

from __future__ import annotations

import re
from collections import defaultdict
from collections.abc import Sequence
from pathlib import Path
from typing import Any

import numpy as np
from vcd.writer import VCDWriter

from socsim.analysis.run import Run
from socsim.data.files import whole_file
from socsim.data.shapes import Array
from socsim.views.excerpt import MAX_TRACE_EXECUTIONS, Excerpt


def write_vcd(run: Run, path: Path) -> Path:
    excerpt = Excerpt(run, MAX_TRACE_EXECUTIONS)
    with whole_file(path) as draft, draft.open("w", encoding="ascii", newline="\n") as file:
        # With no date, the same run gives the same bytes.
        writer = VCDWriter(
            file, "1 ns", date="", comment=excerpt.cut_note, version="socsim", check_values=False
        )
        dump = _Dump(writer)
        _add_executions(dump, excerpt)
        for side, (time_ns, value) in excerpt.ddr_mb_s().items():
            dump.add(("ddr", f"{side}_mb_s"), "real", time_ns[:-1], value.tolist(), 0)
        for pool, (time_ns, value) in excerpt.buffers_in_use():
            dump.add(("graphs", pool.graph, "buffers", pool.name), "integer", time_ns[:-1], value.tolist(), 0)
        for task, ticks_ns in excerpt.dropped_ns().items():
            source, counts = excerpt.tasks[task], range(1, len(ticks_ns) + 1)
            dump.add(
                ("graphs", source.graph, "dropped", source.name), "integer", np.array(ticks_ns), counts, 0
            )
        dump.write_changes()
        writer.close(excerpt.end_ns)
    return path


def _add_executions(dump: _Dump, excerpt: Excerpt) -> None:
    names = np.array([_identifier(task.name) for task in excerpt.tasks], object)
    lanes = np.array(excerpt.target_of)[excerpt.rows["task"]]
    for lane, target in enumerate(excerpt.targets):
        rows = excerpt.rows[lanes == lane]
        dump.add_while(("targets", target, "busy"), "wire", rows, 1, 0)
        dump.add_while(("targets", target, "node"), "string", rows, names[rows["task"]], "-")
        dump.add_while(("targets", target, "frame"), "integer", rows, rows["frame"], "z")
    for index, task in enumerate(excerpt.tasks):
        rows = excerpt.rows[excerpt.rows["task"] == index]
        dump.add_while(("graphs", task.graph, "nodes", task.name), "integer", rows, rows["frame"], "z")


class _Dump:
    """Collects whole signals, and then writes their changes in order of time."""

    def __init__(self, writer: VCDWriter) -> None:
        self.writer = writer
        # By scope, and then by name.
        self.identifiers: defaultdict[tuple[str, ...], dict[str, str]] = defaultdict(dict)
        self.times_ns: list[Array] = []
        self.variables: list[Any] = []
        self.values: list[Any] = []

    def add(
        self, path: tuple[str, ...], kind: str, time_ns: Array, values: Sequence[Any], initial: Any
    ) -> None:
        *scope, name = (self._unique(path[:depth], part) for depth, part in enumerate(path))
        bits = {"wire": 1, "integer": 32}.get(kind)
        self.variables += [self.writer.register_var(scope, name, kind, bits, initial)] * len(values)
        self.times_ns.append(time_ns)
        self.values += values

    def add_while(self, path: tuple[str, ...], kind: str, rows: Array, running: Any, idle: Any) -> None:
        """Add a signal with one value during each execution, and another between them."""
        time_ns = np.column_stack([rows["start_ns"], rows["end_ns"]]).ravel()
        values = np.full(len(time_ns), idle, object)
        values[::2] = running
        has_length = np.diff(time_ns, append=np.iinfo(np.int64).max) > 0
        self.add(path, kind, time_ns[has_length], values[has_length].tolist(), idle)

    def write_changes(self) -> None:
        time_ns = np.concatenate(self.times_ns)
        order = time_ns.argsort(kind="stable")
        for index, at_ns in zip(order.tolist(), time_ns[order].tolist(), strict=True):
            self.writer.change(self.variables[index], at_ns, self.values[index])

    def _unique(self, scope: tuple[str, ...], name: str) -> str:
        known = self.identifiers[scope]
        if name not in known:
            identifier = _identifier(name)
            while identifier in known.values():
                identifier += "_"
            known[name] = identifier
        return known[name]


def _identifier(name: str) -> str:
    """VCD is ASCII, and spaces, dots, brackets and dollar signs are its syntax."""
    plain = re.sub(r"[^\w\x80-\U0010ffff]", "_", name, flags=re.ASCII)
    return re.sub(r"[^\x00-\x7f]", lambda found: f"u{ord(found[0]):04x}", plain) or "_"
