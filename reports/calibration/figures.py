"""The figures that are fitted, and where each is in the SoC files."""

from __future__ import annotations

from collections.abc import Mapping
from dataclasses import dataclass

from reports.calibration.runs import Run, Settings

EVERY = ("j721e", "j721s2", "j784s4")
FIRST = ("j721e",)
LATER = ("j721s2", "j784s4")  # the same VPAC, DMPAC and R5F, at the same clocks


@dataclass(frozen=True)
class Figure:
    """One number. It keeps its `prior` if no run depends on it."""

    name: str
    socs: tuple[str, ...]
    prior: float
    keys: tuple[tuple[str, ...], ...]  # all the places that hold it
    sdk: str | None = None  # if it is one release's own

    def holds_in(self, run: Run) -> bool:
        return run.soc in self.socs and self.sdk in (None, run.sdk)

    @property
    def places(self) -> list[tuple[str, ...]]:
        """Return the key paths that hold the figure in its SoC file."""
        return [("sdks", self.sdk, *key) if self.sdk else key for key in self.keys]

    @property
    def file(self) -> str:
        return "j721e.yaml" if self.socs == FIRST else "common/ti.yaml"

    def text(self, value: float) -> str:
        if self.keys[0][-1].endswith("tolerance"):
            value = round(value, 2)
        unit = "us" if self.keys[0][-1] == "setup" else ""
        return f"{float(f'{value:.3g}'):g}{unit}"


def _at(engine: str, kernels: str, *key: str) -> tuple[tuple[str, ...], ...]:
    return tuple(("engines", engine, "kernels", kernel, *key) for kernel in kernels.split())


_SCALER = "vpac.msc vpac.pyramid vpac.mosaic"
_PIXEL = ("cycles", "pixel")
_CANVAS = _at("msc0", "vpac.mosaic", "driver_cycles", "canvas_byte")


def _of_generation(socs: tuple[str, ...], dsp: str) -> list[Figure]:
    line_engines = _at("msc0", _SCALER, "setup") + _at("dof", "dmpac.dof", "setup")
    histogram = _at(dsp, "sde.histogram_visualize", "cycles", "write_byte")
    return [
        Figure("VISS set-up, us a pass", socs, 500, _at("viss", "vpac.viss", "setup")),
        Figure("LDC set-up, us a pass", socs, 250, _at("ldc", "vpac.ldc", "setup")),
        Figure(
            "MSC, DOF and SDE set-up, us a pass", socs, 250, line_engines + _at("sde", "dmpac.sde", "setup")
        ),
        Figure("capture set-up, us a camera", socs, 250, _at("csirx", "capture", "setup")),
        Figure("display set-up, us", socs, 250, _at("dss", "display", "setup")),
        Figure("dof.visualize, cycles a pixel", socs, 30, _at(dsp, "dof.visualize", *_PIXEL)),
        Figure("sde.visualize, cycles a pixel", socs, 30, _at(dsp, "sde.visualize", *_PIXEL)),
        Figure("sde.histogram_visualize, cycles a byte", socs, 3, histogram),
    ]


# Times and traffic are linear in all of these.
LINEAR = (
    Figure("VISS, cycles a pixel", EVERY, 1, _at("viss", "vpac.viss", *_PIXEL)),
    # All SoCs share it. The J721E's runs with several cameras all load DDR, so they cannot separate it from delay.
    Figure("VISS switch, cycles", EVERY, 1e5, _at("viss", "vpac.viss", "cycles", "switch")),
    Figure("LDC, cycles a pixel", EVERY, 1, _at("ldc", "vpac.ldc", *_PIXEL)),
    Figure("MSC, cycles a sample", EVERY, 1, _at("msc0", _SCALER, *_PIXEL)),
    # The J721E's reference manual gives at most 220 Mpixel/s for the DOF and 100 for the SDE, at 520 MHz.
    Figure("DOF, cycles a pixel", EVERY, 520 / 220, _at("dof", "dmpac.dof", *_PIXEL)),
    Figure("SDE, cycles a pixel", EVERY, 520 / 100 - 64 * 0.0077, _at("sde", "dmpac.sde", *_PIXEL)),
    Figure("mosaic, R5F cycles a canvas byte", EVERY, 0.05, _CANVAS),
    Figure(
        "LDC, extra bytes read a block row",
        EVERY,
        32,
        _at("ldc", "vpac.ldc", "extra_read_bytes", "block_row"),
    ),
    *_of_generation(FIRST, "c66x_1"),
    *_of_generation(LATER, "c7x_1"),
    # A release's own figures come last, as they replace those above.
    Figure("firmware's reads, MB/s", FIRST, 100, (("ddr", "idle_read_mb_s"),), "8.6"),
    Figure("mosaic, R5F cycles a canvas byte", FIRST, 0.05, _CANVAS, "9.0"),
    Figure("mosaic, R5F cycles a canvas byte", LATER, 0.05, _CANVAS, "9.0"),
    Figure("VISS set-up, us a pass", LATER, 500, _at("viss", "vpac.viss", "setup"), "11.1"),
    Figure("VISS switch, cycles", LATER, 1e5, _at("viss", "vpac.viss", "cycles", "switch"), "11.1"),
    Figure("MSC set-up, us a pass", LATER, 250, _at("msc0", _SCALER, "setup"), "11.1"),
)

# The DDR load that each engine tolerates with no delay. Times are not linear in these.
TOLERANCES = {
    engine: Figure(f"{title}, DDR tolerance", EVERY, 0.1, (("engines", engine, "ddr_tolerance"),))
    for engine, title in (("viss", "VISS"), ("ldc", "LDC"), ("msc0", "MSC"))
}

Fit = Mapping[Figure, float]


def settings(fit: Fit, run: Run) -> Settings:
    """The settings that turn a shipped SoC into the one of this fit."""
    return {
        ".".join(("soc", *key)): f"{value:.3f}us" if key[-1] == "setup" else value
        for figure, value in fit.items()
        if figure.holds_in(run)
        for key in figure.keys
    }
