"""Import the files that TIOVX writes on a board: performance printouts, DOT exports and event logs."""

from __future__ import annotations

import os
from collections.abc import Sequence
from dataclasses import dataclass
from pathlib import Path
from typing import Any

from socsim.analysis.figures import Summary
from socsim.analysis.run import Run
from socsim.analysis.steady import Frames
from socsim.errors import InputError
from socsim.runtimes.importing import Draft, Importer, Simulator, read_imported
from socsim.runtimes.tiovx.edgeai import importer as edgeai
from socsim.runtimes.tiovx.importer.comparison import compare, logged_frames
from socsim.runtimes.tiovx.importer.fitting import Fitter
from socsim.runtimes.tiovx.importer.guesses import complete
from socsim.runtimes.tiovx.importer.model import Timeline
from socsim.runtimes.tiovx.importer.socs import choose_soc
from socsim.runtimes.tiovx.importer.sources import Sources, read_sources, recognises
from socsim.runtimes.tiovx.importer.workload_file import frames_kept, graph_key, workload_text, workload_tree


@dataclass
class TiovxDraft(Draft):
    sources: Sources

    def compare(self, run: Run, summary: Summary) -> dict[str, Any]:
        return compare(self.sources, summary, logged_frames(self.sources.graphs))

    def timelines(self) -> dict[str, tuple[Timeline, Frames]]:
        """Return each logged graph's timeline and steady state, by name."""
        graphs, logged = self.sources.graphs, logged_frames(self.sources.graphs)
        return {
            key: (graph.timeline, logged[key])
            for graph in graphs
            if graph.timeline and (key := graph_key(graph, graphs)) in logged
        }

    def draw(self, run: Run, path: Path) -> Path | None:
        if not (timelines := self.timelines()):
            return None
        from socsim.runtimes.tiovx.views.measured import write_timelines

        return write_timelines(run, timelines, path)


class TiovxImporter(Importer):
    runtime = "tiovx"
    kinds = "a TIOVX performance printout, DOT export or event log"
    example = "A printout has lines like ' NODE: DSP-1: my_node: avg = 900 usecs, min/max = 880 / 950 usecs'"

    def recognises(self, content: bytes, text: str) -> bool:
        return recognises(content, text) or edgeai.recognises(text)

    def read(self, paths: Sequence[Path], soc: str | None, out: Path, simulator: Simulator) -> Draft:
        if any(edgeai.recognises(read_imported(path)) for path in paths):
            return edgeai.read(paths, soc, out, simulator)
        sources = read_sources(paths)
        try:
            text, notes = _workload(sources, soc, out, simulator)
        except InputError as error:
            if not error.place.startswith("workload"):
                raise
            # The place is in a workload that was never written.
            place = f"{next(iter(sources.read))}: the imported {error.place}"
            raise InputError(error.cause, error.fix or "Check the files", place) from None
        return TiovxDraft(text, sources.read, notes, sources)


def _workload(
    sources: Sources, given_soc: str | None, out: Path, simulator: Simulator
) -> tuple[str, list[str]]:
    graphs = sources.graphs
    kept = frames_kept(graphs)
    for graph in graphs:
        complete(graph, graphs)
        if graph.timeline and (frames := len(graph.timeline.posted_ns)) > kept:
            graph.notes.append(f"The log has {frames:,} frames. The times of the first {kept:,} are kept.")
    soc, settings = choose_soc(sources, given_soc, simulator)
    name = out.stem if graphs[1:] or graphs[0].name == "main" else graphs[0].name
    Fitter(graphs, lambda: workload_tree(graphs, name, soc, settings), simulator).fit()
    notes = sources.notes + [
        f"{graph.name}: {note}" if len(graphs) > 1 else note for graph in graphs for note in graph.notes
    ]
    if Path(soc).is_file():  # a workload finds its SoC from its own folder
        soc = os.path.relpath(soc, out.parent)
    origin = f"Imported from {', '.join(path.name for path in sources.read)}."
    comments = [origin, "", "What had to be assumed, inferred or left out:", *(f"- {note}" for note in notes)]
    return workload_text(workload_tree(graphs, name, soc, settings), comments), notes
