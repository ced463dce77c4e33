"""The Jetson section of accuracy.md: whole pipelines that others measured, each left out of the fit."""

import csv
from collections.abc import Iterable, Iterator
from pathlib import Path
from statistics import fmean, median
from typing import Any, NamedTuple

import jinja2

from reports.accuracy_summary import Section, summary_row
from reports.jetson_fit.cases import DATA, USUAL_STREAMS, Case, cases
from reports.jetson_fit.figures import Figure, figures


class Score(NamedTuple):
    case: Case
    found: dict[str, Any]

    @property
    def error(self) -> float:
        return self.found["fps"] / self.case.fps - 1

    @property
    def is_paced(self) -> bool:
        return "held by the monitor" in self.case.row["note"]


def left_out(case: Case, fitted: list[Figure]) -> Score:
    settings = {each.setting: each.value(without=case) for each in fitted if each.is_informed_by(case)}
    return Score(case, case.simulate(settings))


def yolov7_cases(parsing: str) -> list[Case]:
    """NVIDIA's own pipelines, with their parser on the GPU or the CPU. The same source times the network."""
    with (DATA / "yolov7_pipelines.csv").open(newline="") as file:
        rows = [row for row in csv.DictReader(file) if row["parsing"] == parsing]
    return [
        Case(
            f"AGX Orin: YOLOv7, {row['precision'].upper()}, batch {row['streams']}",
            "A",
            {"network_ms": "in the library", "module": "", "interval": "", "cpu_pct": "", "note": ""},
            {
                "runtime": "deepstream",
                "soc": row["soc"],
                "soc_settings": {},
                "frames": 60,
                "sources": {"video": {"count": row["streams"], "live": False}},
                "primary": {
                    "network": {"published": "yolov7"},
                    "network-mode": {"int8": 1, "fp16": 2}[row["precision"]],
                },
                "tracker": {"enable": False},
                "sink": {"sync": False},
            },
            float(row["total_fps"]),
        )
        for row in rows
    ]


def _by_grade(scores: list[Score]) -> Iterator[tuple[str, int, float, float, float]]:
    """For each grade and for all: the count, and the mean, median and worst error."""
    for grade in ("A", "B", "C", "all"):
        if errors := [abs(each.error) for each in scores if grade in (each.case.grade, "all")]:
            yield grade, len(errors), fmean(errors), median(errors), max(errors)


def _error_range(scores: Iterable[Score], *words: str) -> str:
    errors = [each.error for each in scores if all(word in each.case.name for word in words)]
    return f"{min(errors):+.0%} to {max(errors):+.0%}"


def section() -> Section:
    published = cases()
    fitted = figures(published)
    scores = [left_out(case, fitted) for case in published + yolov7_cases("GPU")]
    rated = [each for each in scores if each.case.fps]
    timed = [each for each in rated if each.case.is_timed and not each.is_paced]
    untimed = [each for each in rated if not each.case.is_timed and not each.is_paced]
    environment = jinja2.Environment(trim_blocks=True, undefined=jinja2.StrictUndefined)
    environment.filters |= {
        "share": "{:.1%}".format,
        "signed": "{:+.0%}".format,
        "by_grade": _by_grade,
        "error_range": _error_range,
    }
    decoders = [each for each in fitted if "NVDEC" in each.setting]
    text = environment.from_string(Path(__file__).with_suffix(".md.j2").read_text()).render(
        scores=scores,
        rated=rated,
        timed=timed,
        untimed=untimed,
        fitted=fitted,
        decoder_rows=[each for each in rated if any(one.is_informed_by(each.case) for one in decoders)],
        cpu_parser=[left_out(case, fitted) for case in yolov7_cases("CPU")],
        usual_streams=USUAL_STREAMS,
    )
    rows = [
        summary_row(
            f"Jetson: fps, not paced, {kind}", f"{len(group)} pipelines", (one.error for one in group)
        )
        for kind, group in (("network's time given", timed), ("network only named", untimed))
    ]
    return Section(text, rows)
