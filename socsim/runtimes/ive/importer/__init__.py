"""Import the proc pages of the IVE's driver and of the motion detector."""

from __future__ import annotations

from collections.abc import Sequence
from dataclasses import dataclass
from pathlib import Path
from typing import Any

from socsim.analysis.figures import Summary
from socsim.analysis.run import Run
from socsim.data.files import read_text
from socsim.data.yaml_writing import yaml_of
from socsim.errors import InputError, located
from socsim.hardware.loading import load_chip
from socsim.hardware.names import chips_by_name
from socsim.runtimes.importing import MAX_IMPORTED_BYTES, Draft, Importer, Simulator, soc_reference
from socsim.runtimes.ive.importer.comparison import compare
from socsim.runtimes.ive.importer.draft import draft
from socsim.runtimes.ive.importer.measured import Measured, measured_by
from socsim.runtimes.ive.importer.page import read_pages, recognises
from socsim.runtimes.ive.soc import Ive

_WALL_CLOCK = (
    "CostTmPerFrm is wall-clock time: it includes the detector's waits for the CPU, and the workload has no other "
    "threads. A busy camera shows many times the simulated figure."
)


@dataclass
class ProcDraft(Draft):
    measured: Measured

    def compare(self, run: Run, summary: Summary) -> dict[str, Any]:
        return compare(self.measured, run, summary)


class ProcImporter(Importer):
    runtime = "ive"
    kinds = "a proc page of HiSilicon's IVE"
    example = "A proc page is what 'cat /proc/umap/ive /proc/umap/md' prints"

    def recognises(self, content: bytes, text: str) -> bool:
        return recognises(text)

    def read(self, paths: Sequence[Path], soc: str | None, out: Path, simulator: Simulator) -> Draft:
        pages = [
            page for path in paths for page in read_pages(read_text(path, MAX_IMPORTED_BYTES), str(path))
        ]
        measured = measured_by(pages)
        with located(pages[0].place):
            tree, notes = draft(measured, _soc(measured, soc, pages[0].place))
        # The first chips print a CclMode, but have only one.
        modes = load_chip(tree["soc"]).section(Ive).only.get("ive.ccl", {}).get("mode")
        if modes and measured.detectors and tree["vars"]["ccl_mode"] not in modes:
            tree["vars"]["ccl_mode"] = modes[0]
        try:
            simulator.verify(tree)
        except InputError as error:
            cause = f"its calls cannot be simulated on {tree['soc']}: {error.cause}"
            raise InputError(
                cause, "Check the page, and name the board's chip with --soc", pages[0].place
            ) from None
        heading = [f"Made by socsim import from {', '.join(path.name for path in paths)}.", *notes]
        if not soc:
            notes.append(
                f"The page names the SDK, which several chips share. "
                f"If the board's chip is not {tree['soc']}, give --soc."
            )
        if measured.detectors:
            notes.append(_WALL_CLOCK)
        return ProcDraft(yaml_of(tree, heading), dict.fromkeys(paths, "proc page"), notes, measured)


def _soc(measured: Measured, given: str | None, place: str) -> str:
    if given:
        return soc_reference(given)
    if measured.chip not in chips_by_name():
        cause = (
            f"socsim has no chip '{measured.chip}'" if measured.chip else "the page does not name its chip"
        )
        raise InputError(cause, "Give the nearest with --soc; 'socsim list socs' shows them", place)
    return chips_by_name()[measured.chip]
