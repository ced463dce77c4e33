"""Choose the Jetson module: the one that the user names, or else the one that the logs come from."""

from __future__ import annotations

from pathlib import Path

from socsim.hardware.loading import Chip, load_chip
from socsim.hardware.names import chips_by_name
from socsim.runtimes.gstreamer.deepstream.importer.draft import Draft
from socsim.runtimes.gstreamer.deepstream.importer.input_files import InputFiles
from socsim.runtimes.gstreamer.elements.nvidia.files.board import Sample
from socsim.runtimes.gstreamer.elements.nvidia.files.trtexec import Device
from socsim.runtimes.gstreamer.elements.nvidia.network import device_of

_DEFAULT_SOC = "jetson_agx_orin"
_MIN_VISIBLE_SHARE = 0.8  # Linux sees at least this share of a module's memory
_CLOCK_TOLERANCE = 1.03


def choose_module(draft: Draft, soc: str | None, given: InputFiles) -> None:
    samples = given.board.busy_samples()
    if soc is None:
        devices = [run.device for runs in given.logs.values() for run in runs if run.device.name]
        found = (
            [chip.soc.name for chip in _modules() if _fits(chip, devices, samples)]
            if devices or samples
            else []
        )
        soc = found[0] if found else _DEFAULT_SOC
        if not found:
            draft.notes.append(f"Assumed: the SoC is {soc}. Choose another with --soc.")
        else:
            others = f" So would {', '.join(found[1:])}." if found[1:] else ""
            draft.notes.append(f"The SoC is {soc}, which fits the logs.{others} Choose another with --soc.")
    draft.chip = load_chip(soc)
    draft.put(("soc",), draft.relative(Path(soc)) if Path(soc).is_file() else soc)
    if not samples:
        return
    mode = _power_mode(soc, draft.chip, samples)
    if mode is None or not _fits(draft.chip, [], samples):
        draft.notes.insert(
            0, f"The cores, clocks or memory in the tegrastats log DO NOT FIT {draft.chip.soc.name}."
        )
    elif mode != draft.chip.soc.power_mode:
        draft.chip = load_chip(soc, {"power_mode": mode})
        draft.put(("soc_settings", "power_mode"), mode, "it has the cores and clocks that tegrastats shows")


def _modules() -> list[Chip]:
    """List the Jetson modules. A SoC file that only selects another power mode is left out."""
    chips = [load_chip(name) for name in sorted(set(chips_by_name().values())) if name.startswith("jetson")]
    return [chip for chip in chips if chip.soc.power_mode == next(iter(chip.soc.power_modes))]


def _fits(chip: Chip, devices: list[Device], samples: list[Sample]) -> bool:
    own = device_of(chip)
    sizes = [each.memory_bytes for each in devices if each.memory_bytes] + [
        each.total_mb * 2**20 for each in samples[:1]
    ]
    if not all(_MIN_VISIBLE_SHARE <= size / own.memory_bytes <= 1 for size in sizes):
        return False
    if samples and _power_mode(chip.soc.name, chip, samples) is None:
        return False
    return not devices or any(
        own.name.lower() in each.name.lower() and each.units in (0, own.units) for each in devices
    )


def _power_mode(soc: str, chip: Chip, samples: list[Sample]) -> str | None:
    """Find the power mode. A governor may keep the clocks low, so on a tie the SoC's default mode wins."""
    cpu_mhz = max((core.clock_mhz for each in samples for core in each.cores), default=0)
    gpu_mhz = max((each.engines["GPU"].clock_mhz for each in samples if "GPU" in each.engines), default=0)
    reached = {}  # for each possible mode, how many of its top clocks the board reached
    for mode in [chip.soc.power_mode, *chip.soc.power_modes] if chip.soc.power_modes else [""]:
        engines = (load_chip(soc, {"power_mode": mode}) if mode else chip).soc.engines
        shares = cpu_mhz * 1e6 / engines["CPU"].clock_hz, gpu_mhz * 1e6 / engines["GPU"].clock_hz
        if engines["CPU"].cores == len(samples[0].cores) and max(shares) <= _CLOCK_TOLERANCE:
            reached[mode] = sum(share * _CLOCK_TOLERANCE >= 1 for share in shares)
    return max(reached, key=reached.__getitem__, default=None)
