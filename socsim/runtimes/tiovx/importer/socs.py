"""The SoC for an import, and the settings that it needs to run what the board ran."""

from __future__ import annotations

import re
from collections.abc import Iterable, Sequence

from socsim.data.documents import Tree, bundled_names
from socsim.errors import InputError, listed
from socsim.hardware.loading import load_chip
from socsim.hardware.soc import Soc, spelling
from socsim.runtimes.importing import Simulator
from socsim.runtimes.tiovx.importer.comparison import engine_spelling
from socsim.runtimes.tiovx.importer.from_timeline import has_no_overheads
from socsim.runtimes.tiovx.importer.model import Graph
from socsim.runtimes.tiovx.importer.sources import Sources
from socsim.runtimes.tiovx.importer.workload_file import workload_tree
from socsim.runtimes.tiovx.plan.wiring import LimitError
from socsim.runtimes.tiovx.soc import Tiovx

_IDEAL = "ideal"
_USUAL_SOC = "j721e"
_MAX_RAISED_LIMIT = 1_000


def choose_soc(sources: Sources, given: str | None, simulator: Simulator) -> tuple[str, Tree]:
    """Return the SoC and its settings, and add the reasons to the notes."""
    targets = list(
        dict.fromkeys(node.target or "" for graph in sources.graphs for node in graph.nodes.values())
    )
    name = given or _most_likely(sources, targets)
    soc = load_chip(name).soc
    settings: Tree = {}
    if missing := list({spelling(each): each for each in targets if not soc.has_target(each)}.values()):
        if soc.name != _IDEAL:
            fix = f"Leave --soc out, or use {', '.join([*_socs_with(targets, sources), _IDEAL])}"
            raise InputError(f"{soc.name} has no target {listed(missing)}", fix, "--soc")
        settings = {f"targets.{re.sub(r'[.$]', '_', target)}": {"like": "core"} for target in missing}
        sources.notes.append(f"socsim does not know {listed(missing)}. Each is added as a core of its own.")
    _raise_limits(sources.graphs, name, settings, sources.notes, simulator)
    return name, settings


def _most_likely(sources: Sources, targets: list[str]) -> str:
    candidates = _socs_with(targets, sources)
    if not candidates:
        reason = "no bundled chip has all the targets"
    elif has_no_overheads(sources.graphs):
        reason = "the log shows no time between one node and the next"
    elif sources.exported_on_pc and not any(graph.timeline for graph in sources.graphs):
        reason = "the DOT files lack the legend that a board writes and a PC does not"
    else:
        others = f" So do {', '.join(candidates[1:])}." if len(candidates) > 1 else ""
        sources.notes.append(
            f"The SoC is assumed to be {candidates[0]}, which has the targets.{others} Name yours with --soc."
        )
        return candidates[0]
    others = f" The targets also exist on {', '.join(candidates)}." if candidates else ""
    sources.notes.append(f"The SoC is {_IDEAL}, as {reason}.{others} Name yours with --soc.")
    return _IDEAL


def _socs_with(targets: list[str], sources: Sources) -> list[str]:
    """List the bundled chips that have all these targets, the most likely first."""
    chips = {name: load_chip(name) for name in bundled_names("hw_models") if name != _IDEAL}
    socs = {name: chip.soc for name, chip in chips.items() if Tiovx.KEY in chip.runtimes}
    # The load lines name the board's cores. MCU1 runs the system's firmware, and not every SoC file has it.
    printed = {name for name in map(engine_spelling, sources.loads) if not name.startswith("MCU1")}
    printed_dsps = _dsps(printed)

    def mismatch(soc: Soc) -> tuple[int, int, bool, int]:
        lacking = printed - set(map(engine_spelling, soc.engines))
        other_cores = len(lacking | (_dsps(soc.engines) - printed_dsps)) if printed_dsps else 0
        by_alias = sum(spelling(soc.target_name(target)) != spelling(target) for target in targets)
        return other_cores, by_alias, soc.name != _USUAL_SOC, len(soc.targets)

    candidates = [name for name, soc in socs.items() if all(map(soc.has_target, targets))]
    return sorted(candidates, key=lambda name: mismatch(socs[name]))


def _dsps(engines: Iterable[str]) -> set[str]:
    return {name for name in map(engine_spelling, engines) if name.startswith(("C6X", "C7X"))}


def _raise_limits(
    graphs: Sequence[Graph], soc: str, settings: Tree, notes: list[str], simulator: Simulator
) -> None:
    """Raise each TIOVX limit that the graph exceeds. The board ran the graph, so its TIOVX was built for it."""
    while True:
        try:
            plan = simulator.verify(workload_tree(graphs, "import", soc, settings))
            break
        except LimitError as error:
            if not 0 < error.needed <= _MAX_RAISED_LIMIT:
                raise
            settings[error.setting] = error.needed
    if rules := list(dict.fromkeys(each.rule for each in plan.refusals)):
        settings["rules.lifted"] = rules
        notes.append(f"The board ran what stock TIOVX refuses, so soc_settings lifts {listed(rules)}.")
    if raised := [setting for setting in settings if setting.startswith("tiovx.")]:
        notes.append(
            f"The graph needs more than TIOVX allows by default, so soc_settings raises {listed(raised)}."
        )
