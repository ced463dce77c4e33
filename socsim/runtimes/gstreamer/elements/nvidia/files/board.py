"""Read what a Jetson logs while a pipeline runs: PERF lines, latency measurements, and tegrastats."""

from __future__ import annotations

import re
from collections import defaultdict
from dataclasses import dataclass, field
from statistics import fmean, median
from typing import NamedTuple

from socsim.runtimes.console import clean_text

_NUMBER = r"[0-9]{1,9}(?:[.,][0-9]{1,20})?"
_PERF = re.compile(r"(?:\*\*PERF|PERF\([0-9]+\)) *:(.*)")
_RATE = re.compile(rf"({_NUMBER}) *\({_NUMBER}\)|'stream[0-9]+': *({_NUMBER})")
_FRAME = re.compile(rf"Source id *= *([0-9]{{1,4}}) +Frame_num *= *[0-9]+ +Frame latency *= *({_NUMBER})")
_COMPONENT = re.compile(rf"Comp name *= *(\S{{1,200}}) .{{0,300}}component[ _]latency *= *({_NUMBER})")
_STATS = re.compile(r"RAM ([0-9]{1,7})/([0-9]{1,7})MB.{0,300} CPU \[([^\]]{0,2000})\]")
_BUSY_SHARE = 0.25  # a sample is busy if it has this share of the highest GPU load
_START_SHARE = 0.2  # this first share of a series is left out as start-up


class Load(NamedTuple):
    share: float
    clock_mhz: float  # 0 if tegrastats does not say, as when it runs without sudo


class Sample(NamedTuple):
    """One line of tegrastats."""

    used_mb: int
    total_mb: int
    cores: list[Load]  # the cores that are online
    engines: dict[str, Load]  # GPU, EMC, VIC, NVDEC and NVENC, if the line has their loads


@dataclass
class BoardLog:
    rates_fps: list[list[float]] = field(default_factory=list)  # for each PERF line, the rate of each stream
    latencies_ms: list[float] = field(default_factory=list)
    components_ms: defaultdict[str, list[float]] = field(default_factory=lambda: defaultdict(list))
    samples: list[Sample] = field(default_factory=list)

    def __bool__(self) -> bool:
        return bool(self.rates_fps or self.latencies_ms or self.components_ms or self.samples)

    def add(self, text: str) -> None:
        for line in clean_text(text).replace("\t", " ").split("\n"):
            if perf := _PERF.search(line):
                rates_fps = [_value(one or other) for one, other in _RATE.findall(perf[1])]
                if any(rates_fps):  # it prints zeros while the engines are built
                    self.rates_fps.append(rates_fps)
            elif frame := _FRAME.search(line):
                self.latencies_ms.append(_value(frame[2]))
            elif component := _COMPONENT.search(line):
                self.components_ms[component[1]].append(_value(component[2]))
            elif stats := _STATS.search(line):
                self.samples.append(Sample(int(stats[1]), int(stats[2]), _loads(stats[3]), _engines(line)))

    def streams_fps(self) -> list[float]:
        """Return each stream's median rate. The end of a file or a reconnection gives a few outliers."""
        count = max(map(len, self.rates_fps), default=0)
        lines = [line for line in self.rates_fps if len(line) == count]
        return [median(steady(list(rates))) for rates in zip(*lines, strict=True)]

    def busy_samples(self) -> list[Sample]:
        """Return the samples from the first busy one to the last."""
        shares = [each.engines.get("GPU", Load(0, 0)).share for each in self.samples]
        threshold = _BUSY_SHARE * max(shares, default=0)
        busy = [index for index, share in enumerate(shares) if share >= threshold]
        return self.samples[busy[0] : busy[-1] + 1] if busy else []

    def load(self, engine: str, full_clock_mhz: float) -> float | None:
        """Return the engine's mean load, scaled to its full clock.

        At a lower clock, the same work shows a higher load.
        """
        samples = self.busy_samples()
        if engine == "CPU":
            loads = [core for each in samples for core in each.cores]
        else:
            loads = [each.engines[engine] for each in samples if engine in each.engines]
        if not loads:
            return None
        return fmean(
            share * min((clock_mhz or full_clock_mhz) / full_clock_mhz, 1) for share, clock_mhz in loads
        )


def looks_like_board_log(text: str) -> bool:
    return any(pattern.search(text) for pattern in (_PERF, _FRAME, _COMPONENT, _STATS))


def steady(series: list[float]) -> list[float]:
    return series[int(len(series) * _START_SHARE) :]


def _value(text: str) -> float:
    return float(text.replace(",", "."))


def _loads(text: str) -> list[Load]:
    found = re.findall(r"([0-9]{1,3})%(?:@\[?([0-9]{1,5}))?", text)
    return [Load(int(percent) / 100, int(clock_mhz or 0)) for percent, clock_mhz in found]


def _engines(line: str) -> dict[str, Load]:
    found = re.findall(r"\b(GR3D|EMC|VIC|NVDEC|NVENC)(?:_FREQ|0)? +([0-9]{1,3}%\S*)", line)
    return {name.replace("GR3D", "GPU"): _loads(load)[0] for name, load in found}
