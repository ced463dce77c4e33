"""An engine's figures for networks: its `network` section, or else the keys that older SoC files have."""

from __future__ import annotations

from typing import NamedTuple

from socsim.errors import VerifyError
from socsim.hardware.loading import Chip
from socsim.hardware.network_unit import ELEMENT_BYTES, NetworkUnit, Precision, plain_figures

_VARIANTS: dict[Precision, str] = {"int8": "8-bit", "int16": "16-bit", "fp32": "32-bit"}


class EngineFigures(NamedTuple):
    unit: NetworkUnit
    key: tuple[str, ...]  # their key path in the SoC file


def figures_of(chip: Chip, engine: str) -> EngineFigures | None:
    """Return the engine's figures, if any. The older keys come first, because only a user's file has them."""
    if found := _from_kernel_cost(chip, engine):
        return found
    unit = chip.soc.engines[engine].network
    return EngineFigures(unit, ("engines", engine, "network")) if unit else None


def required_figures(chip: Chip, engine: str) -> EngineFigures:
    if found := figures_of(chip, engine):
        return found
    cause = f"{chip.soc.name} has no figures for networks on its engine '{engine}'"
    raise VerifyError(cause, "Give a measured 'time', or use another target")


def nearest_precision(unit: NetworkUnit, wanted: Precision) -> Precision:
    """Return the narrowest supported precision that is at least as wide, or else the widest."""
    if wanted in unit.macs_per_cycle:
        return wanted
    offered = sorted(unit.macs_per_cycle, key=ELEMENT_BYTES.__getitem__)
    return next((each for each in offered if ELEMENT_BYTES[each] >= ELEMENT_BYTES[wanted]), offered[-1])


def _from_kernel_cost(chip: Chip, engine: str) -> EngineFigures | None:
    """Read the older form `nn.infer: {cycles: {mac: 0.001, layer: 25000}}`, with variants by bit width.

    The peak rates and `layer` that it leaves out come from the engine's `network` section.
    """
    own, key = chip.soc.engines[engine], ("engines", engine, "kernels", "nn.infer")
    if (cost := own.kernels.get("nn.infer")) is None:
        return None
    cycles = cost.cycles or {}
    prices = {precision: cost.variants.get(variant, cycles) for precision, variant in _VARIANTS.items()}
    speeds = {precision: 1 / each["mac"] for precision, each in prices.items() if each.get("mac")}
    layer_cycles = cycles.get("layer", own.network.layer_cycles if own.network else 0)
    if speeds:
        peaks = own.network.macs_per_cycle if own.network else {}
        return EngineFigures(NetworkUnit.model_construct(**plain_figures(peaks | speeds, layer_cycles)), key)
    if "layer" in cycles and own.network:
        return EngineFigures(
            own.network.model_copy(update={"layer_cycles": layer_cycles, "published": ""}), key
        )
    return None
