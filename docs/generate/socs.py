"""socs.md, from the bundled SoC files."""

import math
from collections.abc import Callable, Iterator, Sequence
from typing import Any

from docs.generate.markdown import codes, page_of, table
from socsim.data.documents import bundled_names
from socsim.hardware.loading import Chip, load_chip
from socsim.hardware.rules import KernelRules
from socsim.kernels.ive import COMPOSITES
from socsim.kernels.registry import all_kernels
from socsim.plan.placement import targets_with
from socsim.plan.refusals import is_registered, is_vendor_target
from socsim.runtimes.gstreamer.elements.nvidia.soc import DeepStream
from socsim.runtimes.ive.soc import Ive
from socsim.runtimes.tiovx.soc import Tiovx

_INTRODUCTION = """\
A figure with a star is fitted or assumed. The others are documented, and the files in `hw_models/` give each source.
The rules come from the vendors' source code, and were not tried on a board.
[Keys](keys.md#soc-files) says what each key means."""

_NV12_SAMPLES = 1.5  # for each pixel
_8K_MPIXEL = 33
_JETSON_ENGINES = ("CPU", "GPU", "VIC", "DLA0", "DLA1")  # the others' clocks are only nominal on some modules


def page() -> str:
    chips = [chip for chip in map(load_chip, bundled_names("hw_models")) if chip.soc.is_chip]
    ti, hisilicon, jetson = (
        [each for each in chips if key in each.runtimes] for key in ("tiovx", "ive", "deepstream")
    )
    parts = [_INTRODUCTION, *_ti(ti), *_hisilicon(hisilicon), *_jetson(jetson)]
    return page_of("The bundled SoCs", "hw_models", parts)


def _ti(chips: Sequence[Chip]) -> Iterator[str]:
    yield "## TI"
    yield _overview(chips, {"SDKs": lambda chip: ", ".join(chip.soc.sdks)})
    yield "### Engines, in MHz"
    yield _by_chip("engine", chips, _clocks)
    yield "### Ports and capacities"
    yield _by_chip("figure", chips, _capacities)
    yield "### Codecs, in Mpixel/s of NV12"
    yield "The kernels of one engine share its rate."
    yield _by_chip("kernel", chips, _codec_rates)
    yield "### Targets"
    yield "Each `DSP_C7_n` also has the targets `DSP_C7_n_PRI_2` to `_PRI_8`, with lower and lower priorities."
    yield _grouped("targets", "engine, driver and priority", chips, _targets)
    yield "### Other names of targets"
    yield _grouped("names", "target", chips, _dsp_aliases)
    yield "### Where TI's software has each kernel"
    yield _grouped("kernels", "targets", chips, _registered)
    yield "### What TI's kernels accept"
    yield _grouped("kernels", "rule", chips, _rules)
    yield "### TIOVX's limits"
    yield "A real program also makes objects that a workload does not describe, so it meets these sooner."
    yield "The tables of tensors, user data and object descriptors are not counted."
    yield _by_chip("limit", chips, lambda chip: chip.section(Tiovx).limits.model_dump())


def _hisilicon(chips: Sequence[Chip]) -> Iterator[str]:
    yield "## HiSilicon"
    yield _overview(chips, {"IVE, MHz": lambda chip: _clocks(chip)["ive"]})
    yield "### Operators that a chip lacks"
    yield "These follow each SDK's driver, because `mpi_ive.h` declares more than a chip has. The Hi3536's are assumed."
    yield table(
        ("SoC", "lacks", "has only"), ((f"`{each.soc.name}`", _lacking(each), _only(each)) for each in chips)
    )
    yield "### What the operators accept"
    yield _grouped("operators", "rule", chips, _rules)


def _jetson(chips: Sequence[Chip]) -> Iterator[str]:
    yield "## NVIDIA Jetson"
    more = {
        "power modes, the default first": lambda chip: (
            codes(dict.fromkeys([chip.soc.power_mode, *chip.soc.power_modes])) if chip.soc.power_modes else ""
        ),
        "DeepStream": lambda chip: chip.section(DeepStream).release,
    }
    yield _overview(chips, more)
    yield "### Engines in the default power mode, in MHz"
    yield _by_chip("engine", chips, lambda chip: {name: _clocks(chip).get(name) for name in _JETSON_ENGINES})


def _overview(chips: Sequence[Chip], more: dict[str, Callable[[Chip], object]]) -> str:
    def row(chip: Chip) -> tuple[object, ...]:
        soc = chip.soc
        ddr = f"{soc.ddr.width_bits}{_star(chip, 'ddr', 'width_bits')} bits, "
        ddr += f"{soc.ddr.rate_mt_s:g}{_star(chip, 'ddr', 'rate_mt_s')} MT/s"
        return (
            f"`{soc.name}`",
            codes(soc.also_called),
            soc.description,
            ddr,
            *(cell(chip) for cell in more.values()),
        )

    return table(("SoC", "also called", "description", "DDR", *more), map(row, chips))


def _by_chip(title: str, chips: Sequence[Chip], cells: Callable[[Chip], dict[str, Any]]) -> str:
    """Return a table with a column for each chip."""
    columns = [cells(chip) for chip in chips]
    names = dict.fromkeys(name for column in columns for name in column)
    rows = ((f"`{name}`", *(column.get(name) for column in columns)) for name in names)
    return table((title, *(chip.soc.name.removeprefix("jetson_") for chip in chips)), rows)


def _grouped(title: str, meaning: str, chips: Sequence[Chip], facts: Callable[[Chip], dict[str, str]]) -> str:
    """Return a table with one row for all the names that have the same fact on the same chips."""
    holders: dict[tuple[str, str], list[str]] = {}
    for chip in chips:
        for name, fact in facts(chip).items():
            holders.setdefault((name, fact), []).append(chip.soc.name)
    rows: dict[tuple[str, str], list[str]] = {}
    for (name, fact), socs in sorted(holders.items()):
        rows.setdefault((fact, "all" if len(socs) == len(chips) else ", ".join(socs)), []).append(name)
    return table((title, meaning, "SoCs"), ((codes(names), *key) for key, names in rows.items()))


def _star(chip: Chip, *path: str) -> str:
    kinds = {origin.kind for origin in chip.figures(*path).values()}
    return "" if kinds == {"documented"} else r"\*"


def _clocks(chip: Chip) -> dict[str, str]:
    """Leave out the engines that no target uses, and those whose file gives no clock, such as ports."""
    found, used = {}, {target.engine for target in chip.soc.targets.values()}
    for name, engine in sorted(chip.soc.engines.items()):
        if name in used and "clock_hz" in engine.model_fields_set:
            cores = f"{engine.cores} x " if engine.cores > 1 else ""
            found[name] = f"{cores}{engine.clock_hz / 1e6:g}{_star(chip, 'engines', name, 'clock')}"
    return found


def _capacities(chip: Chip) -> dict[str, str]:
    cameras, displays = chip.soc.ports.cameras, chip.soc.ports.displays
    assert cameras and displays
    values = {
        **{f"ports.cameras.{key}": value for key, value in cameras.model_dump().items()},
        "ports.displays.pipes": displays.pipes,
        "ports.displays.pixel_clock": f"{displays.pixel_clock_hz / 1e6:g} MHz",
        "engines.viss.line_width": chip.soc.engines["viss"].line_width,
        "tiovx.shared_memory": f"{(chip.section(Tiovx).shared_memory_bytes or 0) // 2**20} MiB",
    }
    return {path: f"{value}{_star(chip, *path.split('.'))}" for path, value in values.items()}


def _codec_rates(chip: Chip) -> dict[str, str]:
    rates: dict[str, list[str]] = {}
    for name, engine in chip.soc.engines.items():
        for kernel, cost in engine.kernels.items():
            if kernel.startswith("codec.") and cost.cycles:
                cycles = cost.cycles.get("pixel") or _NV12_SAMPLES * cost.cycles["sample"]
                star = _star(chip, "engines", name, "kernels", kernel, "cycles")
                most_mpixel = cost.most.get("pixel", math.inf) / 1e6
                limit = f", up to {most_mpixel:.1f} Mpixel a picture" if most_mpixel < _8K_MPIXEL else ""
                rates.setdefault(kernel, []).append(
                    f"`{name}` {engine.clock_hz / cycles / 1e6:.0f}{star}{limit}"
                )
    return {kernel: "; ".join(each) for kernel, each in sorted(rates.items())}


def _targets(chip: Chip) -> dict[str, str]:
    found = {}
    for name, target in chip.soc.targets.items():
        if "_PRI_" in name:
            continue
        driver = f", driven by `{target.driver}`" if target.driver else ""
        found[name] = f"`{target.engine}`{driver}, priority {target.priority}"
    return found


def _dsp_aliases(chip: Chip) -> dict[str, str]:
    """Other spellings of the same target are left out."""
    names = (
        name for name in ("DSP1", "DSP2", "VENC1", "VDEC1", "VENC2", "VDEC2") if chip.soc.has_target(name)
    )
    return {name: f"`{chip.soc.target_name(name)}`" for name in names if name not in chip.soc.targets}


def _registered(chip: Chip) -> dict[str, str]:
    soc, found = chip.soc, {}
    for name, rules in soc.rules.kernels.items():
        if rules.targets is not None:
            kernel = all_kernels()["add" if name == "openvx.*" else name]
            targets = [
                each
                for each in soc.targets
                if is_vendor_target(soc, each) and is_registered(soc, kernel, each)
            ]
            found[name] = codes(sorted(each for each in targets if "_PRI_" not in each)) or "none"
    return found


def _rules(chip: Chip) -> dict[str, str]:
    found = {name: "; ".join(_sentences(rules)) for name, rules in chip.soc.rules.kernels.items()}
    return {name: text for name, text in found.items() if text}


def _sentences(rules: KernelRules) -> Iterator[str]:
    for name, choices in (rules.formats | rules.values).items():
        yield f"`{name}` is one of {', '.join(map(str, choices))}"
    if rules.lacks:
        yield f"no {' or '.join(rules.lacks)}"
    for name, most in rules.most.items():
        yield f"`{name}` is at most {most}"
    for name, sizes in rules.sizes.items():
        yield f"`{name}` is {' to '.join('{}x{}'.format(*each) for each in sizes)}"
    for name, (least, most) in rules.sides.items():
        yield f"the sides of `{name}` are {least} to {most}"
    counts = {
        "inputs": rules.most_inputs,
        "outputs": rules.most_outputs,
        "nodes and replicas on one engine": rules.most_instances,
    }
    yield from (f"at most {count} {what}" for what, count in counts.items() if count)
    if rules.waived:
        yield f"not held to {codes(rules.waived)}"


def _lacking(chip: Chip) -> str:
    """An operator with a cost and no target is simulated, with a note."""
    soc, names = chip.soc, []
    for name, kernel in all_kernels().items():
        if name.startswith("ive.") and name not in COMPOSITES:
            targets = targets_with(soc, kernel)
            if not targets or not is_registered(soc, kernel, targets[0]):
                names.append(name.removeprefix("ive.") + (" (simulated, with a note)" if targets else ""))
    return ", ".join(sorted(names))


def _only(chip: Chip) -> str:
    only = chip.section(Ive).only
    return "; ".join(
        f"`{kernel}` with `{key}` {' or '.join(values)}"
        for kernel in only
        for key, values in only[kernel].items()
    )
