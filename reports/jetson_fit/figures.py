"""The fitted figures. Each row that depends on one implies a value, and the figure is their median."""

from __future__ import annotations

from collections.abc import Callable
from statistics import median
from typing import NamedTuple

from reports.jetson_fit.cases import Case
from socsim.hardware.loading import load_chip

_PIXELS = 1920 * 1080


class Figure(NamedTuple):
    setting: str
    implied: dict[str, float]  # by the group of rows that is left out together
    group_of: Callable[[Case], str]

    def value(self, without: Case | None = None) -> float:
        """Return the median of the implied values, or 0 if no row is left."""
        left_out = self.group_of(without) if without else None
        return median([value for group, value in self.implied.items() if group != left_out] or [0])

    def is_informed_by(self, case: Case) -> bool:
        return self.group_of(case) in self.implied


def figures(cases: list[Case]) -> list[Figure]:
    return [
        _display(cases),
        _decoder(cases, "h264"),
        _decoder(cases, "h265"),
        _triton(cases),
        _drivers(cases),
    ]


def _own(case: Case) -> str:
    return f"{case.name} {case.row['interval']} {case.row['cpu_pct']}"


def _display(cases: list[Case]) -> Figure:
    """Fit the display's cost to the Nano's rates with and without a display."""

    def pair(case: Case) -> str:
        return case.name.rpartition(",")[0] if case.row["module"] == "Nano 4GB" else ""

    shown, unshown = (
        {pair(each): each.fps for each in cases if pair(each) and each.row["output"] == output}
        for output in ("display", "no display")
    )
    clock_hz = load_chip("jetson_nano").soc.engines["GPU"].clock_hz
    implied = {name: (1 / shown[name] - 1 / unshown[name]) * clock_hz for name in shown}
    return Figure("engines.GPU.kernels.display.cycles.frame", implied, pair)


def _decoder(cases: list[Case], codec: str) -> Figure:
    """Use the rows that Orin's decoder seems to limit. A count of N streams is taken as N + 0.5."""
    implied = {}
    for case in cases:
        source, soc = case.workload["sources"]["video"], load_chip(case.workload["soc"]).soc
        is_count = "the most streams" in case.row["note"]
        is_limited = is_count if codec == "h264" else case.row["module"] == "AGX Orin" and case.fps > 1000
        if is_limited and source["codec"] == codec:
            implied[_own(case)] = (
                soc.engines["NVDEC"].clock_hz / (case.fps + (15 if is_count else 0)) / _PIXELS
            )
    return Figure(f"engines.NVDEC.kernels.codec.{codec}_decode.cycles.pixel", implied, _own)


def _triton(cases: list[Case]) -> Figure:
    setting = "engines.CPU.kernels.triton.cycles.pass"
    chosen = [each for each in cases if each.workload["primary"]["plugin-type"]]
    implied = {
        _own(each): _solve(each, setting, lambda found: 1 / found["fps"], 1 / each.fps, 3e6, 5e6)
        for each in chosen
    }
    return Figure(setting, implied, _own)


def _drivers(cases: list[Case]) -> Figure:
    setting = "engines.CPU.kernels.driver.cycles.frame"
    implied = {
        _own(each): _solve(
            each, setting, lambda found: found["cpu_load"], float(each.row["cpu_pct"]) / 100, 4e6, 9e6
        )
        for each in cases
        if each.row["cpu_pct"]
    }
    return Figure(setting, implied, _own)


def _solve(
    case: Case, setting: str, measure: Callable[..., float], wanted: float, low: float, high: float
) -> float:
    """Find the figure by linear interpolation: the measure is linear in it."""
    at_low, at_high = (measure(case.simulate({setting: value})) for value in (low, high))
    return max(low + (wanted - at_low) * (high - low) / (at_high - at_low), 0)
