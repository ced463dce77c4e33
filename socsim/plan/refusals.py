"""Settings that a board would refuse, but socsim still simulates. Each gets a note, and is never advised."""

from __future__ import annotations

import math
from collections import Counter
from collections.abc import Iterable, Iterator, Mapping
from dataclasses import dataclass, field
from typing import Any

from socsim.errors import VerifyError
from socsim.hardware.rules import KernelRules, matches
from socsim.hardware.soc import Soc
from socsim.kernels.declaration import Call, Kernel, port_at
from socsim.plan.placement import cost_keys, targets_with

_NOTE_PREFIX = "A board would refuse"


@dataclass(frozen=True)
class Refusal:
    """A broken rule. Two refusals are equal if they have the same subject and rule."""

    subject: str  # such as "the node 'blur' on DSP_C7_1"
    rule: str  # the name by which a SoC file lifts it, such as "box_3x3.targets"
    cause: str = field(compare=False)
    fix: str = field(compare=False)
    fix_settings: Mapping[str, Any] = field(default_factory=dict, compare=False)  # for tune
    # No software can avoid a hardware limit, so no goal can be met.
    is_hardware: bool = field(default=False, compare=False)

    @property
    def note(self) -> str:
        return f"{_NOTE_PREFIX} {self.subject}: {VerifyError(self.cause, self.fix)} (Rule {self.rule}.)"


def in_force(soc: Soc, refusals: Iterable[Refusal]) -> tuple[Refusal, ...]:
    """Remove duplicates, and the refusals whose rules the SoC file lifts."""
    return tuple(dict.fromkeys(each for each in refusals if not _is_lifted(soc, each.rule)))


def rules_of(soc: Soc, kernel: Kernel) -> KernelRules | None:
    """Return the vendor's rules for a kernel. None if the SoC file has none, or the kernel lists its targets."""
    entries = [soc.rules.kernels[key] for key in cost_keys(kernel) if key in soc.rules.kernels]
    if kernel.targets or not entries:
        return None
    given = {name: getattr(each, name) for each in reversed(entries) for name in each.model_fields_set}
    return entries[0].model_copy(update=given)


def is_vendor_target(soc: Soc, target: str) -> bool:
    return matches(_names(soc, target), soc.rules.targets) and target not in soc.rules.outside


def is_registered(soc: Soc, kernel: Kernel, target: str) -> bool:
    """Whether a board would let a node of the kernel name the target."""
    rules = rules_of(soc, kernel)
    if rules is None or rules.targets is None or not is_vendor_target(soc, target):
        return True
    return matches(_names(soc, target), rules.targets) or _is_lifted(soc, f"{kernel.name}.targets")


def target_refusals(soc: Soc, kernel: Kernel, target: str, subject: str, setting: str) -> list[Refusal]:
    """Check that the kernel is registered on the target. `setting` is the path by which tune moves the node."""
    if is_registered(soc, kernel, target):
        return []
    rule = f"{kernel.name}.targets"
    capable = [each for each in targets_with(soc, kernel) if is_registered(soc, kernel, each)]
    if not capable:
        cause = f"the software of {soc.name} has no kernel '{kernel.name}'"
        return [Refusal(subject, rule, cause, "Write it as a kernel of your own, or use another")]
    names = [_registered_name(soc, kernel, each) for each in capable]
    cause, fix = f"'{kernel.name}' is not registered there", f"Use {' or '.join(names[:2])}"
    return [Refusal(f"{subject} on {target}", rule, cause, fix, {setting: capable[0]})]


def call_refusals(soc: Soc, kernel: Kernel, call: Call, subject: str) -> list[Refusal]:
    """Check a call against the SoC's rules for the kernel, and the rules in the kernel's declaration."""
    if (rules := rules_of(soc, kernel)) is None:
        return []
    broken = list(_broken_by_soc(soc.name, rules, kernel, call))
    for name, check in kernel.rules.items():
        try:
            if name not in rules.waived:
                check(call)
        except VerifyError as error:
            broken.append((name, error.cause, error.fix))
    return [Refusal(subject, f"{kernel.name}.{name}", cause, fix) for name, cause, fix in broken]


def instance_refusals(soc: Soc, instances: Iterable[tuple[Kernel, str, int]]) -> list[Refusal]:
    """Check how many instances each driver serves. `instances` has each node's kernel, target and replicas."""
    counts: Counter[tuple[str, str, int]] = Counter()
    for kernel, target, replicas in instances:
        if (rules := rules_of(soc, kernel)) and rules.most_instances and is_vendor_target(soc, target):
            counts[kernel.name, soc.targets[target].engine, rules.most_instances] += replicas
    return [
        Refusal(
            f"{count} nodes and replicas of '{name}' on the engine {engine}",
            f"{name}.most_instances",
            f"its driver serves {most}",
            "Use fewer, or spread them over several engines",
        )
        for (name, engine, most), count in counts.items()
        if count > most
    ]


def _broken_by_soc(
    soc: str, rules: KernelRules, kernel: Kernel, call: Call
) -> Iterator[tuple[str, str, str]]:
    """Yield the name, cause and fix of each rule of the SoC file that the call breaks."""
    sides = (
        ("input", kernel.inputs, call.inputs, rules.most_inputs),
        ("output", kernel.outputs, call.outputs, rules.most_outputs),
    )
    for side, ports, shapes, most in sides:
        if most is not None and len(shapes) > most:
            cause = f"it has {len(shapes)} {side}s, and '{kernel.name}' has at most {most} on {soc}"
            yield f"most_{side}s", cause, "Spread them over several nodes"
        for index, shape in enumerate(shapes):
            port = port_at(ports, index)
            taken = [each for each in rules.formats.get(port.name, port.formats) if each not in rules.lacks]
            # An opaque object only stands for some bytes, whatever the board's format is.
            if taken and shape.kind != "opaque" and shape.format not in taken:
                cause = f"on {soc}, the {side} '{port.name}' of '{kernel.name}' cannot be {shape.format}"
                yield "formats", cause, f"Use one of {', '.join(taken)}"
            shortest, longest = rules.sides.get(port.name, (0, math.inf))
            if not all(shortest <= length <= longest for length in shape.dims or ()):
                cause = f"on {soc}, the {side} '{port.name}' of '{kernel.name}' cannot be {shape}"
                yield "sides", cause, f"Make each side from {shortest} to {longest}"
    for name, values in rules.values.items():
        if name in call.params and call.params[name] not in values:
            cause = f"on {soc}, '{kernel.name}' does not take {name}: {call.params[name]}"
            yield name, cause, f"It takes {', '.join(map(str, values))}"
    for name, most in rules.most.items():
        if (call.params.get(name) or 0) > most:
            cause = f"on {soc}, '{kernel.name}' does not take {name}: {call.params[name]}"
            yield name, cause, f"Use {most} or less"
    for index, shape in enumerate(call.inputs):
        if (port_name := port_at(kernel.inputs, index).name) in rules.sizes:
            small, large = rules.sizes[port_name]
            # A tensor's width is its last dimension, and a single row has a height of 1.
            if not (small[0] <= shape.width <= large[0] and small[1] <= max(shape.height, 1) <= large[1]):
                cause = f"on {soc}, the input '{port_name}' of '{kernel.name}' cannot be {shape}"
                yield "sizes", cause, "Keep it between {}x{} and {}x{}".format(*small, *large)


def _is_lifted(soc: Soc, rule: str) -> bool:
    return matches([rule], soc.rules.lifted)


def _names(soc: Soc, target: str) -> tuple[str, ...]:
    return target, *soc.targets[target].aliases


def _registered_name(soc: Soc, kernel: Kernel, target: str) -> str:
    """Return the name that the vendor's documents use for the target, for this kernel."""
    rules = rules_of(soc, kernel)
    patterns = (rules and rules.targets) or ()
    return next((name for name in _names(soc, target) if matches([name], patterns)), target)
