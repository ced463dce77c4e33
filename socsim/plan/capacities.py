"""Check the fixed capacities of a SoC's camera ports, displays, line memories and codecs.

Rates count active pixels only. Blanking and packet headers add to them, so what is refused here cannot work.
"""

from __future__ import annotations

from collections import Counter
from collections.abc import Iterable, Iterator, Sequence
from typing import NamedTuple

from socsim.data.shapes import Shape
from socsim.data.units import NS_PER_S
from socsim.errors import listed
from socsim.hardware.soc import Soc
from socsim.plan.refusals import Refusal

_RAW_BITS = 12  # the default bit depth of a sensor whose samples are stored in 16 bits
_ROUNDING = 1e-6
_MAX_PACKINGS = 50_000  # that the search tries


_Loads = tuple[tuple[float, int], ...]  # each port's Gbit/s and cameras, sorted


class Sensor(NamedTuple):
    """One camera, or several that are alike."""

    name: str
    shape: Shape
    period_ns: int
    cameras: int = 1
    bits: int | None = None  # of a pixel on the wire
    lanes: int | None = None  # the wired lanes, if fewer than the port has

    @property
    def wire_bits(self) -> float:
        if self.bits:
            return self.bits
        return _RAW_BITS if self.shape.format == "U16" else 8 * self.shape.size_bytes / self.shape.pixels

    @property
    def gbit_s(self) -> float:
        return self.shape.pixels * self.wire_bits / self.period_ns


class Screen(NamedTuple):
    name: str
    shape: Shape
    period_ns: int


def camera_refusals(soc: Soc, sensors: Sequence[Sensor]) -> Iterator[Refusal]:
    """Check the cameras against the CSI-2 ports. A camera may use any port, but only one."""
    if not (ports := soc.ports.cameras) or not sensors:
        return
    subject = f"the cameras of {listed([each.name for each in sensors])}"
    count = sum(each.cameras for each in sensors)
    port_gbit_s = ports.lanes * ports.lane_gbit_s
    ports_text = (
        f"the {ports.count} CSI-2 ports of {soc.name}"
        if ports.count > 1
        else f"the one CSI-2 port of {soc.name}"
    )
    fix = "Use fewer cameras, a lower size or rate, or another SoC"
    if count > (channels := ports.count * ports.virtual_channels):
        cause = f"there are {count}, and {ports_text} can tell {channels} virtual channels apart"
        yield Refusal(subject, "ports.virtual_channels", cause, fix, is_hardware=True)
        return
    for each in sensors:
        lanes = min(each.lanes or ports.lanes, ports.lanes)
        if each.gbit_s > lanes * ports.lane_gbit_s * (1 + _ROUNDING):
            cause = (
                f"its link cannot carry it: one camera sends {each.gbit_s:.3g} Gbit/s at {each.wire_bits:g} bits a "
                f"pixel, and {lanes} CSI-2 {'lanes carry' if lanes > 1 else 'lane carries'} "
                f"{lanes * ports.lane_gbit_s:g} Gbit/s on {soc.name}"
            )
            lower = "Lower its size or rate" + (", or wire more lanes" if lanes < ports.lanes else "")
            yield Refusal(f"the camera '{each.name}'", "ports.lanes", cause, lower, is_hardware=True)
            return
    rates = sorted((each.gbit_s for each in sensors for _ in range(each.cameras)), reverse=True)
    if not _fits_on_ports(rates, ports.count, port_gbit_s * (1 + _ROUNDING), ports.virtual_channels):
        bits = " or ".join(dict.fromkeys(f"{each.wire_bits:g}" for each in sensors))
        carried = f"{port_gbit_s:g} Gbit/s ({ports.lanes} lanes of {ports.lane_gbit_s:g})"
        sent = f"{sum(rates):.3g} Gbit/s at {bits} bits a pixel"
        cause = f"the link cannot carry them: they send {sent}, and {ports_text} "
        cause += (
            f"carry {carried} each, with whole cameras on a port" if ports.count > 1 else f"carries {carried}"
        )
        yield Refusal(subject, "ports.cameras", cause, fix, is_hardware=True)


def display_refusals(soc: Soc, screens: Sequence[Screen]) -> Iterator[Refusal]:
    if not (ports := soc.ports.displays):
        return
    if len(screens) > ports.pipes:
        cause = f"there are {len(screens)}, and {soc.name} shows {ports.pipes} pictures at once"
        subject = f"the displays {listed([each.name for each in screens])}"
        yield Refusal(subject, "ports.displays", cause, "Join them in a mosaic", is_hardware=True)
    for name, shape, period_ns in screens:
        if (pixel_hz := shape.pixels * NS_PER_S / period_ns) > ports.pixel_clock_hz:
            cause = (
                f"{shape.width}x{shape.height} at {NS_PER_S / period_ns:.4g} Hz needs a pixel clock of over "
                f"{pixel_hz / 1e6:.0f} MHz, and {soc.name} has {ports.pixel_clock_hz / 1e6:.0f} MHz"
            )
            fix = "Show a smaller picture, or lower the refresh rate"
            yield Refusal(f"the display '{name}'", "ports.pixel_clock", cause, fix, is_hardware=True)


def line_refusals(soc: Soc, target: str, inputs: Iterable[Shape], subject: str) -> Iterator[Refusal]:
    """Check picture widths against the line memory of an engine that keeps whole lines on the chip."""
    if target not in soc.targets or not (max_width := soc.engines[soc.targets[target].engine].line_width):
        return
    if (width := max((shape.width for shape in inputs if shape.kind == "image"), default=0)) > max_width:
        cause = f"its lines have {width} pixels, and the line memory of {target} holds {max_width}"
        yield Refusal(subject, "line_width", cause, "Use a narrower picture", is_hardware=True)


def codec_refusals(soc: Soc, streams: Iterable[tuple[str, int]]) -> Iterator[Refusal]:
    """Check the number of open streams of each codec. `streams` has pairs of a target and a count."""
    by_engine: Counter[str] = Counter()
    for target, count in streams:
        if target in soc.targets:
            by_engine[soc.targets[target].engine] += count
    for engine, count in by_engine.items():
        if (codec := soc.engines[engine].codec) and codec.streams and count > codec.streams:
            cause = f"there are {count}, and it keeps {codec.streams} open at once"
            fix = "Use fewer, or spread them over several codecs where the SoC has them"
            yield Refusal(
                f"the streams of the engine '{engine}'", "codec.streams", cause, fix, is_hardware=True
            )


def _fits_on_ports(rates: Sequence[float], ports: int, port_gbit_s: float, channels: int) -> bool:
    """Solve the bin packing of cameras on ports by depth-first search. `rates` has the largest first.

    If the search gives up, the cameras count as fitting: only what cannot work is refused.
    """
    waiting: list[tuple[int, _Loads]] = [
        (0, ((0.0, 0),) * ports)
    ]  # with the number of cameras that are placed
    seen: set[_Loads] = set()
    while waiting:
        index, loads = waiting.pop()
        if index == len(rates) or len(seen) > _MAX_PACKINGS:
            return True
        room = sum(
            port_gbit_s - rate
            for rate, count in loads
            if rate + rates[-1] <= port_gbit_s and count < channels
        )
        if sum(rates[index:]) > room:
            continue
        for port, (rate, count) in enumerate(loads):
            if rate + rates[index] <= port_gbit_s and count < channels:
                after = tuple(sorted((*loads[:port], (rate + rates[index], count + 1), *loads[port + 1 :])))
                if after not in seen:
                    seen.add(after)
                    waiting.append((index + 1, after))
    return False
