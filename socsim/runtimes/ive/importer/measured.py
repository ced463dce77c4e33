"""What a board's proc pages say about one frame."""

from __future__ import annotations

from collections.abc import Sequence
from dataclasses import dataclass, field

from socsim.errors import InputError
from socsim.runtimes.ive.importer.page import Page, Table, key

_RARE = 0.02  # an operator with fewer calls than this share of the most called one is not part of a frame
_SAD_MODES, _CCL_MODES = ("mb_4x4", "mb_8x8", "mb_16x16"), ("4c", "8c")


@dataclass(frozen=True)
class Detector:
    """One channel of HI_IVS_MD."""

    has_background: bool
    size: tuple[int, int]
    sad_mode: str
    sad_thr: int
    ccl_mode: str
    init_area_thr: int
    step: int
    weights: tuple[int, int]
    fps: int
    cost_us: int = field(compare=False)

    @staticmethod
    def of(row: Table) -> Detector:
        return Detector(
            _choice(row, "Alg", ("background", "reference")) == "background",
            (row.need("W"), row.need("H")),
            _choice(row, "SadMode", _SAD_MODES),
            row.need("SadT", "sad_thr"),
            _choice(row, "CclMode", _CCL_MODES),
            row.need("CclInitT", "ccl_init_thr"),
            row.need("CclStep"),
            (row.need("XWt"), row.need("YWt")),
            row.need("FrmRate"),
            row.need("CostTmPerFrm"),
        )


@dataclass
class Measured:
    """Counts start when the driver was loaded. With several pages, they run from the first page to the last."""

    chip: str
    detectors: list[Detector]
    driver: Table | None  # the last page of the IVE
    invoked: dict[str, int] = field(default_factory=dict)  # only those that were called
    interrupts: int = 0
    interrupt_us: int = 0
    time_s: int = 0

    @property
    def frames(self) -> int:
        """The number of frames of all channels. The page does not count frames, so this is derived from the calls."""
        calls = {key(name): count for name, count in self.invoked.items()}
        if self.detectors and calls.get("sad"):
            return max(calls["sad"] // (2 if self.detectors[0].has_background else 1), 1)
        commonest = max(calls.values(), default=0)
        return min((count for count in calls.values() if count >= _RARE * commonest), default=0)

    @property
    def fps(self) -> float | None:
        """The rate of one channel. The last second is preferred, because the program may have been idle before it."""
        if self.detectors and self.detectors[0].fps:
            return self.detectors[0].fps
        if not (self.driver and self.frames):
            return None
        frames = self.frames / max(len(self.detectors), 1)
        if (per_s := self.driver.need("CntPerSec")) and self.interrupts:
            return per_s * frames / self.interrupts
        return frames / self.time_s if self.time_s else None


def measured_by(pages: Sequence[Page]) -> Measured:
    drivers = sorted((each for each in pages if each.module == "IVE"), key=_run_time_s)
    detectors = [each for each in pages if each.module == "MD" and each.rows]
    chip = next((each.chip for each in pages if each.chip), "")
    if other := next((each for each in pages if each.chip not in ("", chip)), None):
        raise InputError(
            f"this page is from a {other.chip}, and another is from a {chip}",
            "Import each board by itself",
            other.place,
        )
    channels = [Detector.of(row) for row in detectors[-1].rows] if detectors else []
    channels.sort(key=lambda each: -each.size[0] * each.size[1])
    measured = Measured(chip, channels, drivers[-1].rows[0] if drivers else None)
    if drivers:
        _count(measured, drivers[0], drivers[-1])
    if not (channels or measured.invoked):
        fix = "Read the page while the program runs: cat /proc/umap/ive /proc/umap/md"
        raise InputError("the page shows no call of any operator", fix, pages[-1].place)
    return measured


def _run_time_s(page: Page) -> int:
    return (page.rows[0] if page.rows else Table(page.place)).need("RunTm")


def _count(measured: Measured, first: Page, last: Page) -> None:
    def figures(page: Page) -> dict[str, int]:
        return page.invoked | {
            name: page.rows[0].need(name) for name in ("TotalIntCnt", "TotalIntCostTm", "RunTm")
        }

    counts, before = figures(last), figures(first)
    since = {name: count - before.get(name, 0) for name, count in counts.items()}
    # Use the differences, unless nothing was called between the pages or the driver restarted.
    if min(since.values()) >= 0 and any(since[name] for name in last.invoked):
        counts = since
    measured.invoked = {name: counts[name] for name in last.invoked if counts[name] > 0}
    measured.interrupts, measured.interrupt_us = counts["TotalIntCnt"], counts["TotalIntCostTm"]
    measured.time_s = counts["RunTm"]


def _choice(row: Table, name: str, choices: Sequence[str]) -> str:
    if not 0 <= (value := row.need(name)) < len(choices):
        raise InputError(f"{name} is {value}", f"The SDK's values are 0 to {len(choices) - 1}", row.place)
    return choices[value]
