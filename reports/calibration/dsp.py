"""Cycles a pixel for each OpenVX kernel, from the kernel times in the TIOVX user guide."""

from __future__ import annotations

import csv
import math
import statistics
from collections import defaultdict

from reports.calibration.dsp_rows import DSP_ROWS
from reports.calibration.runs import DATA
from socsim.hardware.loading import load_chip

# The file that holds each SoC's table.
FILES = {
    "j721e": "j721e.yaml",
    "j721s2": "j721s2.yaml",
    "j784s4": "j784s4.yaml",
    "j742s2": "j742s2.yaml",
    "j722s": "common/small.yaml",
}

# A kernel without a row costs what the most similar measured one does.
STAND_INS = {
    "min": ("absdiff", "U8"),
    "max": ("absdiff", "U8"),
    "weighted_average": ("add", "U8+U8=U8"),
    "lbp": ("median_3x3", ""),
    "non_max_suppression": ("median_3x3", ""),
    "bilateral_filter": ("custom_convolution", "9x9>U8"),
    "match_template": ("custom_convolution", "9x9>S16"),
}


def measured_cycles(soc_name: str) -> dict[str, dict[str, float]]:
    """Return the cycles a pixel of each kernel and variant, without the framework's overhead."""
    soc = load_chip(soc_name).soc
    dsp = soc.engines[soc.targets[soc.target_name("DSP1")].engine]
    cycles: defaultdict[str, dict[str, float]] = defaultdict(dict)
    for row in csv.DictReader((DATA / "kernel_times.csv").read_text().splitlines()):
        if row["soc"] == soc_name:
            kernel, variant = DSP_ROWS[row["kernel"], row["variant"]]
            pixels = math.prod(map(int, row["size"].lstrip("*").split("x")))
            work_s = float(row["node_ms"]) / 1e3 - dsp.overhead_ns / 1e9
            cycles[kernel][variant] = work_s * dsp.clock_hz / pixels
    return cycles


def table(soc_name: str) -> list[str]:
    """The lines of an engine's `kernels`. A variant without a row gets the kernel's upper median."""
    cycles = measured_cycles(soc_name)
    lines = [f'fitted: "the {soc_name.upper()} kernel times in the TIOVX user guide"']
    for kernel, variants in sorted(cycles.items()):
        named = ", ".join(f"{variant}: {each:.3g}" for variant, each in variants.items() if variant)
        more = f", variants: {{{named}}}" if named else ""
        lines.append(f"{kernel}: {{cycles: {statistics.median_high(variants.values()):.3g}{more}}}")
    for kernel, (model, variant) in STAND_INS.items():
        lines.append(f"{kernel}: {{cycles: {cycles[model][variant]:.3g}, assumed: like {model}}}")
    typical = statistics.median(statistics.median(variants.values()) for variants in cycles.values())
    return [*lines, f"openvx.*: {{cycles: {typical:.3g}, assumed: the median kernel}}"]
