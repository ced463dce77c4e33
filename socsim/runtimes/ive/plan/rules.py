"""What a chip's driver accepts: its operators, their modes and their sizes."""

from __future__ import annotations

from collections.abc import Mapping
from functools import lru_cache

from socsim.data.shapes import Shape
from socsim.errors import VerifyError
from socsim.hardware.loading import Chip, load_chip, socs_with
from socsim.hardware.rules import matches
from socsim.kernels.declaration import Call, Kernel, port_at
from socsim.kernels.ive import COMPOSITES, CPU_KERNELS
from socsim.kernels.registry import find_kernel
from socsim.plan.placement import cost_key
from socsim.plan.refusals import Refusal, call_refusals, in_force, is_registered
from socsim.runtimes.ive.soc import Ive

_CONVERTERS = ("ive.csc", "ive.filter_and_csc")
_ORDER_NOTES = {
    "RGB": "the engine reads and writes B, G, R, so red and blue change places. Declare it as BGR.",
    "NV12": "on a board the engine takes V first, and socsim has not swapped U and V. Declare it as NV21.",
}
_OPENVX_NAMES = {"BGR": "RGB", "U8C3_PLANAR": "YUV4"}


def check_has(chip: Chip, kernel: Kernel) -> None:
    if not _is_priced(chip, kernel):
        raise VerifyError(
            f"HI_ERR_IVE_NOT_SURPPORT: {chip.soc.name} does not have '{kernel.name}'",
            _chips_with_hint(kernel),
        )


@lru_cache(maxsize=256)
def board_refusals(chip: Chip, kernel: Kernel, call: Call, node: str) -> tuple[Refusal, ...]:
    """Return the rules that the call breaks. Raises for a rule that the SoC enforces."""
    _check_modes(chip, kernel, call)
    soc, subject = chip.soc, f"the node '{node}'"
    found = call_refusals(soc, kernel, call, subject)
    if not is_registered(soc, kernel, _target(chip, kernel)):
        cause = f"the driver of {soc.name} has no '{kernel.name}'"
        found.insert(0, Refusal(subject, f"{kernel.name}.targets", cause, _chips_with_hint(kernel)))
    refusals = in_force(soc, found)
    for each in refusals:
        if matches([each.rule], chip.section(Ive).enforced):
            raise VerifyError(f"HI_ERR_IVE_ILLEGAL_PARAM: {each.cause}", each.fix)
    return refusals


def order_notes(kernel: Kernel, declared: Mapping[str, Shape]) -> list[str]:
    """Warn of formats that a board accepts, but whose channel order gives the wrong colours."""
    return [
        f"'{name}' is declared as {shape.format}, but {_ORDER_NOTES[shape.format]}"
        for name, shape in declared.items()
        if kernel.name in _CONVERTERS and shape.format in _ORDER_NOTES
    ]


def as_taken_by(kernel: Kernel, shape: Shape) -> Shape:
    """Rename an IVE format to the OpenVX format with the same layout, for a CPU kernel that only knows that name."""
    if kernel.name.startswith("ive.") or shape.format not in _OPENVX_NAMES:
        return shape
    if any(shape.format in port.formats for port in kernel.inputs):
        return shape
    return shape.with_format(_OPENVX_NAMES[shape.format])


def _check_modes(chip: Chip, kernel: Kernel, call: Call) -> None:
    formats = {port_at(kernel.inputs, index).name: each.format for index, each in enumerate(call.inputs)}
    given = {**call.params, **formats}
    for key, allowed in chip.section(Ive).only.get(kernel.name, {}).items():
        if key in given and str(given[key]) not in allowed:
            raise VerifyError(
                f"HI_ERR_IVE_NOT_SURPPORT: '{kernel.name}' of {chip.soc.name} has no {key} {given[key]}",
                f"Use {' or '.join(allowed)}",
            )


def _target(chip: Chip, kernel: Kernel) -> str:
    return chip.soc.target_name("CPU" if kernel.name in CPU_KERNELS else "IVE")


def _is_priced(chip: Chip, kernel: Kernel) -> bool:
    needed = [find_kernel(name) for name in COMPOSITES.get(kernel.name, ())] or [kernel]
    return all(cost_key(chip.soc, _target(chip, kernel), each) for each in needed)


def _chips_with_hint(kernel: Kernel) -> str:
    chips = map(load_chip, socs_with(Ive.KEY))
    able = [
        chip.soc.name
        for chip in chips
        if chip.soc.is_chip
        and _is_priced(chip, kernel)
        and is_registered(chip.soc, kernel, _target(chip, kernel))
    ]
    return f"Use another operator, or one of {', '.join(able)}"
