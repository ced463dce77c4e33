"""Load a workload and its SoC, in the file formats of its runtime."""

from __future__ import annotations

from collections.abc import Mapping
from dataclasses import replace
from pathlib import Path
from typing import Any

from socsim.data.documents import Document, bundled_names, find_file
from socsim.data.validation import as_choice, brief
from socsim.errors import InputError, VerifyError, located, suggest
from socsim.hardware.loading import Chip, load_chip
from socsim.runtimes.protocol import Runtime
from socsim.runtimes.table import DEFAULT, RUNTIMES
from socsim.workload.loading import Workload
from socsim.workload.spec import BaseSpec

WorkloadLike = Workload | Document | str | Path | Mapping[str, Any]


def load(source: WorkloadLike) -> Workload:
    """Load a workload from a bundled name, a path or a dict."""
    if isinstance(source, Workload):
        return source
    if isinstance(source, Mapping):
        source = Document.of(source, "workload")
    elif isinstance(source, str | Path):
        document = Document.read(find_file(source, "workloads", "workload", Path()))
        source = replace(document, path=document.path and document.path.absolute())
    if not isinstance(source, Document):
        raise InputError(f"{brief(source)} is not a workload", "Give a bundled name, a path or a dict")
    return Workload(source, _format_of)


def runtime_of(workload: Workload) -> Runtime[Any]:
    return RUNTIMES[workload.spec.runtime]()


def chip_of(workload: Workload) -> Chip:
    spec, document, section = workload.spec, workload.document, runtime_of(workload).Section
    if spec.soc is None:
        fix = f"Add 'soc: NAME'. {suggest('', bundled_names('hw_models'), 30)}"
        raise InputError("no SoC is named", fix, document.name)
    with located(document.place("soc")):
        chip = load_chip(
            spec.soc, spec.soc_settings, document.folder, tuple(RUNTIMES), section.upgraded, spec.sdk
        )
        if section.KEY not in chip.runtimes:
            fix = "Choose a SoC that has it: see 'socsim list socs'"
            raise VerifyError(f"{chip.soc.name} has no {spec.runtime} runtime", fix)
        chip.section(section)
    return chip


def _format_of(document: Document) -> tuple[str, type[BaseSpec]]:
    name = as_choice(document.tree.get("runtime", DEFAULT), {each: each for each in RUNTIMES})
    if not isinstance(name, str) or name not in RUNTIMES:
        raise InputError(f"unknown runtime {brief(name)}", suggest(name, RUNTIMES), document.place("runtime"))
    return name, RUNTIMES[name]().Spec
