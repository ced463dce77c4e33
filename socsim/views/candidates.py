"""What `choose` finds for each chip, as a record, a row and a sentence."""

from __future__ import annotations

from collections.abc import Sequence
from dataclasses import dataclass, field
from typing import TYPE_CHECKING, Any

from socsim.data.files import file_stem

if TYPE_CHECKING:
    import pandas as pd

FITS, IN_DOUBT, DOES_NOT_FIT = "fits", "within doubt", "does not fit"
HEADROOM = "headroom."  # and an engine's name, or ddr

_FIGURES = ("fps", "latency_ms", "latency_max_ms", "memory_bytes")


@dataclass(frozen=True)
class Candidate:
    soc: str
    verdict: str
    fits: bool  # a run with `settings` meets the goal, with every figure at its best estimate
    reason: str
    limit: str  # its bottleneck, or on a chip that fits, the resource with the highest load
    settings: dict[str, Any] = field(default_factory=dict)
    figures: dict[str, Any] = field(default_factory=dict)  # empty if nothing runs
    goal_fps: float = 0  # of the graph whose rate `figures` has
    headroom: dict[str, float] = field(default_factory=dict)  # the free share of DDR and each used engine
    engines: tuple[str, ...] = ()  # all the engines of the chip
    mapping: str = ""  # the choices among `settings`, in words
    rests_on: str = ""
    notes: tuple[str, ...] = ()

    @classmethod
    def unable(cls, soc: str, reason: str, limit: str = "cannot run") -> Candidate:
        return cls(soc, DOES_NOT_FIT, False, reason, limit)

    @property
    def could_fit(self) -> bool:
        return self.verdict != DOES_NOT_FIT

    @property
    def file_stem(self) -> str:
        return file_stem(self.soc)

    def free_share(self, name: str) -> float | None:
        """Return the free share of a resource. None if the chip lacks the engine, or if nothing runs."""
        return self.headroom.get(name, 1.0 if self.headroom and name in self.engines else None)


def resources_of(candidates: Sequence[Candidate]) -> list[str]:
    """Return DDR, and each engine that has work on any of the chips."""
    return sorted(
        {name for each in candidates for name in each.headroom}, key=lambda name: (name != "ddr", name)
    )


def rows_of(candidates: Sequence[Candidate]) -> list[dict[str, Any]]:
    figures = dict.fromkeys([*_FIGURES, *(name for each in candidates for name in each.figures)])
    return [
        {"soc": each.soc, "fits": each.fits, "verdict": each.verdict}
        | {name: each.figures.get(name) for name in figures}
        | {"limit": each.limit, "reason": each.reason, "rests_on": each.rests_on}
        | {f"{HEADROOM}{name}": each.free_share(name) for name in resources_of(candidates)}
        | {"settings": each.settings}
        for each in candidates
    ]


def table_of(candidates: Sequence[Candidate]) -> pd.DataFrame:
    import pandas as pd

    table = pd.DataFrame(rows_of(candidates))
    numbers = [name for name in table.columns if name in _FIGURES or name.startswith(HEADROOM)]
    return table.astype(dict.fromkeys(numbers, float) | {"memory_bytes": "Int64"})


def headline(candidates: Sequence[Candidate], workload: str, goal: str) -> str:
    """Sum up the candidates, which are in order from the smallest chip up."""
    sure = next((index for index, each in enumerate(candidates) if each.verdict == FITS), len(candidates))
    doubtful = " and ".join(each.soc for each in candidates[:sure] if each.verdict == IN_DOUBT)
    if sure < len(candidates):
        sentence = f"The smallest chip that runs {workload} at {goal} is {candidates[sure].soc}."
        return (
            f"{sentence} The smaller {doubtful} may do, within the range of doubt." if doubtful else sentence
        )
    if doubtful:
        return f"No chip is sure to run {workload} at {goal}, but {doubtful} may, within the range of doubt."
    return f"No chip was found to run {workload} at {goal}."
