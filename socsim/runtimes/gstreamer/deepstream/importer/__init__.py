"""Import a DeepStream application's configuration, with its nvinfer files, tracks and logs."""

from __future__ import annotations

from collections.abc import Sequence
from dataclasses import dataclass
from pathlib import Path
from typing import Any

from socsim.analysis.figures import Summary
from socsim.analysis.run import Run
from socsim.runtimes import importing
from socsim.runtimes.gstreamer.deepstream.importer.application import add_application, add_default_pipeline
from socsim.runtimes.gstreamer.deepstream.importer.calibration import calibrate, compare
from socsim.runtimes.gstreamer.deepstream.importer.draft import Draft
from socsim.runtimes.gstreamer.deepstream.importer.input_files import (
    has_application,
    recognises,
    sort_files,
    track_folder,
)
from socsim.runtimes.gstreamer.deepstream.importer.module import choose_module
from socsim.runtimes.gstreamer.deepstream.importer.unused_keys import harmless_notes, unmodelled_notes
from socsim.runtimes.gstreamer.elements.nvidia.files.board import BoardLog


@dataclass
class CalibratedDraft(importing.Draft):
    board: BoardLog
    fitted: set[str]

    def compare(self, run: Run, summary: Summary) -> dict[str, Any] | None:
        return compare(self.board, self.fitted, run, summary) if self.board else None


class DeepStreamImporter(importing.Importer):
    runtime = "deepstream"
    kinds = "a DeepStream configuration, log or track file"
    family = "gstreamer"

    def rank(self, paths: Sequence[Path]) -> int:
        return 2 if has_application(paths) else 0

    def recognises(self, content: bytes, text: str) -> bool:
        return recognises(text)

    def folder_of(self, path: Path) -> Path | None:
        return track_folder(path)

    def read(
        self, paths: Sequence[Path], soc: str | None, out: Path, simulator: importing.Simulator
    ) -> importing.Draft:
        return import_files(list(paths), soc, out, simulator)


def import_files(
    paths: list[Path], soc: str | None, out: Path, simulator: importing.Simulator
) -> importing.Draft:
    """Draft the workload that will be saved as `out`. A path may be a folder of KITTI files."""
    given = sort_files(paths)
    draft = Draft(out=out, unassigned=given.configs)
    draft.tree |= {"runtime": "deepstream", "name": out.stem, "soc": "", "frames": 300, "sources": {}}
    choose_module(draft, soc, given)
    if given.application:
        add_application(draft, draft.use(given.application), given)
    else:
        add_default_pipeline(draft, given)
    draft.check(simulator, given.application.path if given.application else paths[0])
    fitted = calibrate(draft, given.board, simulator) if given.board else set()
    unused = [*given.unused, *(config.path for config in draft.unassigned)]
    notes = [
        f"{path.name} is NOT USED: it has other text before its first group, as a README has. "
        "If it is a configuration, remove that text."
        for path in given.documents
        if path.resolve() not in draft.configs
    ]
    notes += [*unmodelled_notes(draft.configs.values()), *draft.notes]
    notes += [f"{path.name} is not used: nothing in the configuration needs it." for path in unused]
    names = ", ".join(path.name for path in paths[:8])
    heading = f"Imported from {names} and more." if paths[8:] else f"Imported from {names}."
    kinds = dict.fromkeys(paths, "DeepStream file")
    return CalibratedDraft(
        draft.text([heading, *notes]),
        kinds,
        notes + harmless_notes(draft.configs.values()),
        given.board,
        fitted,
    )
