"""The section of accuracy.md on networks. `python -m reports.network_fit` makes the predictions that it reads."""

from __future__ import annotations

import csv
from dataclasses import replace
from pathlib import Path
from typing import NamedTuple

import jinja2
import numpy as np

from reports.accuracy_summary import Section, summary_row
from reports.network_fit import scores
from reports.network_fit.figures import range_kind_of
from reports.network_fit.fit import LEFT_OUT, is_pruned, network_of, range_of, rows_of
from socsim.data.shapes import Array
from socsim.hardware.loading import load_chip
from socsim.hardware.network_times import Row, published_rows
from socsim.networks.library import entries
from socsim.networks.opening import open_model
from socsim.plan.networks import price_network
from socsim.plan.networks.published import predicted_ns

# The DDR traffic of one run, in MB: from the blog of Arrowes, and from TI's white paper on the AM62A.
TRAFFIC_MB = {("j721e", "yolox_s_lite"): 16.22, ("am62a", "ssd_mobilenet_v1"): 18.84}
# Images a second on the Orin Nano 8GB, from a copy of NVIDIA's benchmark page. It gives no batch or precision.
LOOSE_FPS = {
    "inception_v4": 361,
    "vgg19": 361,
    "yolov3_tiny": 731,
    "resnet50": 1158,
    "ssd_mobilenet_v1": 2156,
    "yolov5s": 301,
    "yolov5m": 131,
    "peoplenet_unpruned": 117,
    "dashcamnet": 400,
}


class Judged(NamedTuple):
    rows: list[Row]
    left_out_ns: Array
    family_left_out_ns: Array

    @property
    def errors(self) -> Array:
        return self.left_out_ns / [row.time_ns for row in self.rows] - 1

    def by_network(self) -> list[tuple[str, int, float, float]]:
        """Each network's count of rows, and its least and greatest error."""
        names = np.array([network_of(row) for row in self.rows])
        found = {name: self.errors[names == name] for name in sorted(set(names))}
        return [(name, len(each), each.min(), each.max()) for name, each in found.items()]


def judged(kind: str) -> Judged:
    with LEFT_OUT.open(encoding="utf-8", newline="") as file:
        table = [each for each in csv.DictReader(file) if each["kind"] == kind]
    times_ns = (
        np.array([1e6 * float(each[key]) for each in table]) for key in ("left_out_ms", "family_left_out_ms")
    )
    return Judged(rows_of(kind), *times_ns)


def figures(kind: str) -> dict[str, object]:
    found = judged(kind)
    rows, left_out_ns = found.rows, found.left_out_ns
    return {
        "networks": found.by_network(),
        "rows": len(rows),
        "socs": len({row.soc for row in rows}),
        "error": scores.mean_error(rows, left_out_ns),
        "row_error": np.abs(found.errors).mean(),
        "family_error": scores.mean_error(rows, found.family_left_out_ns),
        "released": None if kind == "dla" else scores.mean_error(rows, scores.released_ns(rows)),
        "refitted": scores.mean_error(rows, scores.refitted_roofline_ns(rows)),
        "coverage": scores.coverage(rows, left_out_ns),
        "ranges": {each: range_of(each, rows, left_out_ns) for each in sorted(set(map(range_kind_of, rows)))},
    }


def traffic_mb(soc: str, name: str) -> float:
    steps = price_network(load_chip(soc), "c7x_1", open_model(name).network_at()).steps
    return sum(each.read_bytes + each.write_bytes for each in steps) / 1e6


def loose_fps(name: str) -> float:
    network = replace(
        open_model(name).network_at(), name="", stand_in="unnamed"
    )  # so no published time is used
    return 16e9 / price_network(load_chip("jetson_orin_nano"), "GPU", network, "int8", 16).duration_ns


def section() -> Section:
    template = Path(__file__).with_name("accuracy_networks.md.j2").read_text(encoding="utf-8")
    environment = jinja2.Environment(
        trim_blocks=True, keep_trailing_newline=True, undefined=jinja2.StrictUndefined
    )
    environment.filters |= {"share": "{:.1%}".format, "signed": "{:+.0%}".format, "zip": zip}
    checked = [each for each in entries().values() if each.published_gmacs]
    text = environment.from_string(template).render(
        kinds={"TI's C7x": figures("mma64"), "Jetson GPUs": figures("gpu"), "Orin's DLA": figures("dla")},
        traffic=[(*case, mb, traffic_mb(*case)) for case, mb in TRAFFIC_MB.items()],
        pruned=[(row, predicted_ns(row) / row.time_ns - 1) for row in published_rows() if is_pruned(row)],
        loose=[(name, loose_fps(name) / fps - 1) for name, fps in LOOSE_FPS.items()],
        library=len(entries()),
        macs_errors=[abs(float(each.gmacs) / float(each.published_gmacs) - 1) for each in checked],
    )
    return Section(
        text, [_summary_row("mma64", "TI: network times"), _summary_row("gpu", "Jetson: network times")]
    )


def _summary_row(kind: str, figure: str) -> str:
    found = judged(kind)
    return summary_row(figure, f"{len(found.rows)} times of {len(found.by_network())} networks", found.errors)
