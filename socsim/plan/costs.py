"""Turn a kernel's work, or a measured time, into steps on a SoC's engines."""

from __future__ import annotations

from collections.abc import Mapping, Sequence
from dataclasses import replace
from functools import lru_cache
from typing import NamedTuple

from socsim.data import limits
from socsim.data.documents import bundled_names
from socsim.data.units import NS_PER_S
from socsim.errors import VerifyError, suggest
from socsim.hardware.loading import Chip
from socsim.hardware.names import chips_by_name
from socsim.hardware.origins import least_sure
from socsim.hardware.soc import Cost, Soc
from socsim.kernels.declaration import Call, Kernel, Pass
from socsim.kernels.registry import find_kernel
from socsim.plan.model import Jitter, Step
from socsim.plan.networks import NetworkPrice
from socsim.plan.networks.nodes import call_steps, price_call
from socsim.plan.networks.units import figures_of
from socsim.plan.placement import cost_key
from socsim.workload.timing import Spread, Timing

_COMMON_UNITS = frozenset(("pass", "pixel", "read_byte", "write_byte", "switch"))


class Priced(NamedTuple):
    """The fields of a task that say how long it takes."""

    steps: tuple[Step, ...]
    durations_ns: tuple[int, ...] | Jitter | None
    origin: str
    cost_key: str = ""
    network: NetworkPrice | None = None


class Price:
    """One entry of an engine's price list, for work whose amount is known only during the run."""

    def __init__(self, chip: Chip, engine: str, name: str, *units: str) -> None:
        """`units` are the units that the work counts, besides `pass`, `read_byte` and `write_byte`."""
        own = chip.soc.engines.get(engine)
        if own is None or (cost := own.kernels.get(name)) is None or cost.cycles is None:
            fix = f"Add engines.{engine}.kernels.{name} to its file, or choose another SoC"
            raise VerifyError(f"{chip.soc.name} has no cost for '{name}' on {engine}", fix)
        _check_units(
            cost, [Pass(dict.fromkeys(units, 0), 0, 0)], f"{chip.soc.name} prices '{name}' on {engine}"
        )
        self.engine, self.origin = engine, _origin(chip, engine, name)
        self._cycles, self._clock_hz = cost.cycles, own.clock_hz

    def step(self, read_bytes: int = 0, write_bytes: int = 0, **units: float) -> Step:
        duration_ns = _ns(self._cycles, Pass(units, read_bytes, write_bytes), self._clock_hz)
        return Step(self.engine, duration_ns, read_bytes, write_bytes)


def work_on(soc: Soc, target: str, kernel: Kernel, call: Call) -> tuple[Kernel, list[Pass]]:
    """Return the kernel that the target's engine really runs, and its passes with their extra DDR traffic."""
    kernel, call = call_on(soc, target, kernel, call)
    return kernel, passes_on(soc, target, kernel, call)


def call_on(soc: Soc, target: str, kernel: Kernel, call: Call) -> tuple[Kernel, Call]:
    """Return the kernel and the call that the target's engine really runs."""
    if as_kernel := _cost(soc, target, kernel)[1].as_kernel:
        kernel = find_kernel(as_kernel)
        call = kernel.bind(call.inputs, {}, call.outputs)
    return kernel, call


def passes_on(soc: Soc, target: str, kernel: Kernel, call: Call) -> list[Pass]:
    """Return the passes of a call that the engine runs as it is, with their extra DDR traffic."""
    cost, passes = _cost(soc, target, kernel)[1], kernel.work(call)
    _check_units(cost, passes, f"{soc.name} prices '{kernel.name}' on {target}")
    for unit, maximum in cost.most.items():
        if (amount := max(_total_price({unit: 1}, each) for each in passes)) > maximum:
            cause = (
                f"'{kernel.name}' has {amount:,.0f} {unit}s, and {target} of {soc.name} takes {maximum:,.0f}"
            )
            raise VerifyError(cause, "Use a smaller picture, or another SoC")
    return [
        replace(
            each,
            read_bytes=each.read_bytes + round(_total_price(cost.extra_read_bytes, each)),
            write_bytes=each.write_bytes + round(_total_price(cost.extra_write_bytes, each)),
        )
        for each in passes
    ]


def in_valid_region(kernel: Kernel, call: Call, passes: list[Pass]) -> list[Pass]:
    """Scale the passes of an OpenVX kernel to the valid region of its output image, or else of its input."""
    if kernel.family != "openvx":
        return passes
    picture = call.outputs[0] if call.outputs[0].kind == "image" else call.inputs[0]
    if not (valid := picture.valid):
        return passes
    share = (valid.right - valid.left) * (valid.bottom - valid.top) / picture.pixels
    return [
        replace(
            each,
            units={unit: count * share for unit, count in each.units.items()},
            read_bytes=round(each.read_bytes * share),
            write_bytes=round(each.write_bytes * share),
        )
        for each in passes
    ]


def price_work(chip: Chip, target_name: str, kernel: Kernel, passes: Sequence[Pass]) -> Priced:
    """Price each pass as set-up on the driver and cycles on the engine, then add the framework's overhead."""
    soc = chip.soc
    target = soc.targets[target_name]
    key, cost = _cost(soc, target_name, kernel)
    if cost.cycles is None:
        raise VerifyError(
            f"{soc.name} has no cost for '{kernel.name}' on {target_name}", "Give the node a measured time"
        )
    driver = soc.engines[target.core]
    engines = (target.engine, *target.partners) if cost.spread else (target.engine,)
    steps: list[Step] = []
    for first in range(0, len(passes), len(engines)):
        together = passes[first : first + len(engines)]
        for each in together:
            steps.append(Step(target.core, cost.setup_ns + _ns(cost.driver_cycles, each, driver.clock_hz)))
        for index, (engine, each) in enumerate(zip(engines, together, strict=False)):
            duration_ns = _ns(
                cost.variants.get(each.variant, cost.cycles), each, soc.engines[engine].clock_hz
            )
            steps.append(Step(engine, duration_ns, each.read_bytes, each.write_bytes, alongside=index > 0))
    steps.append(Step(target.core, driver.overhead_ns))
    unpriced = cost.variants and any(each.variant not in cost.variants for each in passes)
    return Priced(joined(steps), None, "assumed" if unpriced else _origin(chip, target.engine, key), key)


def predicts_network(chip: Chip, target: str, kernel: Kernel) -> bool:
    """Whether the node's time comes from a network's layers. An engine may price `nn.infer` like any kernel."""
    if kernel.name != "nn.infer" or not figures_of(chip, chip.soc.targets[target].engine):
        return False
    cycles = _cost(chip.soc, target, kernel)[1].cycles
    return cycles is None or "mac" in cycles or "layer" in cycles


def price_inference(chip: Chip, target_name: str, kernel: Kernel, call: Call, copies: int) -> Priced:
    """Price a node that runs a network. The node calls it on the engine itself, so the host has no step."""
    target = chip.soc.targets[target_name]
    key, cost = _cost(chip.soc, target_name, kernel)
    _check_units(cost, kernel.work(call), f"{chip.soc.name} prices '{kernel.name}' on {target_name}")
    network = price_call(chip, target.engine, call)
    steps = [Step(target.core, cost.setup_ns), *call_steps(network, call)] * copies
    steps.append(Step(target.core, chip.soc.engines[target.core].overhead_ns))
    return Priced(joined(steps), None, network.origin, key, network)


def timing_on(chip: Chip, timing: Timing) -> Timing:
    """From times for several SoCs, choose those of this SoC, or else of the nearest SoC that it extends."""
    named = {name.lower(): own for name, own in timing.by_soc.items() if not chip.soc.has_target(name)}
    by_soc = {chips_by_name().get(name, name): own for name, own in named.items()}
    for name in (name.lower() for name in chip.names):
        if name in by_soc:
            return by_soc[name]
    if by_soc and (not timing.by_target or not by_soc.keys().isdisjoint(bundled_names("hw_models"))):
        raise VerifyError(f"there is no time for {chip.soc.name}, only for {', '.join(by_soc)}", "Add one")
    return timing


def price_measured(soc: Soc, target: str, timing: Timing, read_bytes: int, write_bytes: int) -> Priced:
    """Price a node by its measured time, which covers the whole node, including overhead."""
    by_target = {name and soc.target_name(name): times for name, times in timing.by_target.items()}
    if (times := by_target.get(target) or by_target.get(None)) is None:
        raise VerifyError(
            f"there is no time for {target}", f"Add one, or use {', '.join(map(str, by_target))}"
        )
    engine = soc.targets[target].engine
    clock_hz = soc.engines[engine].clock_hz
    durations_ns: tuple[int, ...] | Jitter
    if isinstance(times, Spread):
        mean_ns = max(times.mean.ns_at(clock_hz), 1)
        min_ns = max(times.min.ns_at(clock_hz), 1) if times.min else 1
        max_ns = max(times.max.ns_at(clock_hz), 1) if times.max else min(1000 * mean_ns, limits.MAX_TIME_NS)
        durations_ns = Jitter(mean_ns, times.stddev.ns_at(clock_hz), min_ns, max_ns)
    else:
        durations_ns = tuple(max(each.ns_at(clock_hz), 1) for each in times)
        mean_ns = sum(durations_ns) // len(durations_ns)
    return Priced((Step(engine, mean_ns, read_bytes, write_bytes),), durations_ns, "given")


def joined(steps: Sequence[Step]) -> tuple[Step, ...]:
    """Drop empty steps, and merge consecutive steps on one engine. Every step takes at least 1 ns."""
    kept: list[Step] = []
    for step in steps:
        if kept and kept[-1].engine == step.engine and not (step.alongside or kept[-1].alongside):
            last = kept.pop()
            amounts = zip(last[1:4], step[1:4], strict=True)
            duration_ns, read_bytes, write_bytes = (first + second for first, second in amounts)
            kept.append(Step(step.engine, duration_ns, read_bytes, write_bytes))
        elif any(step[1:4]):
            kept.append(step._replace(duration_ns=max(step.duration_ns, 1)))
    return tuple(kept) or (Step(steps[0].engine, 1),)


def _cost(soc: Soc, target: str, kernel: Kernel) -> tuple[str, Cost]:
    key = cost_key(soc, target, kernel)
    return (key, soc.engines[soc.targets[target].engine].kernels[key]) if key else ("", Cost())


def _check_units(cost: Cost, passes: Sequence[Pass], what: str) -> None:
    """Refuse a price for a unit that the work does not count. A misspelt unit would otherwise cost nothing."""
    known = _COMMON_UNITS.union(*(each.units for each in passes))
    others = (cost.driver_cycles, cost.extra_read_bytes, cost.extra_write_bytes, cost.most)
    for prices in (cost.cycles or {}, *others, *cost.variants.values()):
        if unknown := sorted(prices.keys() - known):
            raise VerifyError(
                f"{what} by '{unknown[0]}', which it does not count", suggest(unknown[0], known)
            )


def _total_price(prices: Mapping[str, float], work: Pass) -> float:
    units = {"pass": 1, "read_byte": work.read_bytes, "write_byte": work.write_bytes, **work.units}
    return sum(price * units.get(unit, 0) for unit, price in prices.items())


def _ns(cycles: Mapping[str, float], work: Pass, clock_hz: float) -> int:
    return round(_total_price(cycles, work) * NS_PER_S / clock_hz)


@lru_cache(maxsize=1024)
def _origin(chip: Chip, engine: str, key: str) -> str:
    figures = chip.figures("engines", engine, "kernels", key) | chip.figures("engines", engine, "clock")
    return least_sure(origin.kind for origin in figures.values())
