"""Import a configuration of edgeai-tiovx-apps."""

from __future__ import annotations

from collections.abc import Sequence
from pathlib import Path

from socsim.data.documents import Tree
from socsim.data.yaml_writing import yaml_of
from socsim.errors import InputError
from socsim.hardware.loading import load_chip
from socsim.runtimes import edgeai
from socsim.runtimes.importing import (
    Draft,
    Simulator,
    on_first_soc,
    read_imported,
    soc_reference,
)
from socsim.runtimes.tiovx.edgeai.graph import Graph

_DEFAULT_SOCS = ("j721e", "am62a", "j784s4")  # without --soc, the first that can run the graph is used


def recognises(text: str) -> bool:
    return edgeai.is_configuration(text) and edgeai.has_openvx_flows(text)


def read(paths: Sequence[Path], soc: str | None, out: Path, simulator: Simulator) -> Draft:
    path, *others = paths
    if others:
        raise InputError(
            "a configuration of edgeai-tiovx-apps is among these files",
            "Import it by itself",
            f"{path}, {others[0]}",
        )
    configuration = edgeai.Configuration(read_imported(path), str(path))
    if soc:
        tree, notes = _workload(configuration, soc_reference(soc), out, simulator)
    else:
        default, (tree, notes) = on_first_soc(
            _DEFAULT_SOCS, lambda name: _workload(configuration, name, out, simulator)
        )
        notes.append(f"The file names no SoC, so it is {default}. Choose another with --soc.")
    return Draft(yaml_of(tree, [f"Imported from {path.name}.", *notes]), {path: "configuration"}, notes)


def _workload(
    configuration: edgeai.Configuration, soc: str, out: Path, simulator: Simulator
) -> tuple[Tree, list[str]]:
    """Return the verified workload for one SoC, and its notes."""
    graph = Graph(configuration, load_chip(soc).soc)
    tree = {"name": out.stem, "description": configuration.sections.title or "", "soc": soc} | graph.tree
    try:
        simulator.verify(tree)
    except InputError as error:
        part = error.place.rpartition(": ")[2]
        raise type(error)(
            error.cause, error.fix, f"{configuration.document.name}, as a graph: {part}"
        ) from None
    return tree, list(dict.fromkeys(graph.notes))
