"""socsim choose"""

from __future__ import annotations

from typing import TYPE_CHECKING, Annotated, Any

import typer

from socsim.cli import goals, options
from socsim.views.terminal import print_json, print_notes, print_table, print_written

if TYPE_CHECKING:
    from socsim.views.candidates import Candidate


def command(
    context: typer.Context,
    workload: options.WorkloadName,
    fps: goals.Fps = None,
    latency: goals.Latency = None,
    worst_latency: goals.WorstLatency = None,
    socs: Annotated[
        list[str] | None,
        typer.Option("--soc", metavar="SOC", help="Try only this SoC: a name or a file. Repeatable."),
    ] = None,
    pins: goals.Pins = None,
    effort: goals.Effort = 1,
    frames: options.Frames = None,
    settings: options.Settings = None,
    seed: options.Seed = 0,
    plugins: options.Plugins = None,
    out: options.Out = None,
    as_json: options.Json = False,
) -> None:
    """Tune the workload on every chip that has its runtime, and say which of them meet the goal."""
    from socsim.explore.choose import try_chips
    from socsim.runtimes.tuning import Goal
    from socsim.views.candidates import headline, rows_of

    goal = Goal(**goals.read_goal(fps, latency, worst_latency))
    pinned, values = goals.read_pins(pins)
    loaded = options.open_workload(workload, None, frames, [*(settings or ()), *values], plugins)
    candidates = try_chips(loaded, goal, socs, pinned, effort, seed)
    sentence = headline(candidates, loaded.name, str(goal))
    written = []
    if out:
        from socsim.explore.points import applied
        from socsim.explore.rewrite import save_as_written
        from socsim.views.choice import write_choice_outputs

        written = write_choice_outputs(
            candidates, loaded, sentence, out, seed, plugins or (), options.given_command(context)
        )
        for each in (each for each in candidates if each.fits):
            written.append(out / "tuned" / f"{each.file_stem}.yaml")
            save_as_written(applied(loaded, each.settings), written[-1])
    if as_json:
        print_json(rows_of(candidates))
    else:
        _print_choice(candidates, sentence)
    if out:
        print_written(written, out)
    elif not as_json and any(each.fits for each in candidates):
        print("\n--out DIR writes a table, a chart, a page, and the tuned workload for each chip that fits.")
    if not any(each.fits for each in candidates):
        raise typer.Exit(1)


def _print_choice(candidates: list[Candidate], sentence: str) -> None:
    from socsim.views.cells import cell

    print(f"{sentence}\n")
    print_table(
        ["soc", "verdict", ">fps", ">latency ms", ">memory", ">DDR free", "limit"],
        (
            [
                each.soc,
                each.verdict,
                *(cell(name, each.figures.get(name)) for name in ("fps", "latency_ms", "memory_bytes")),
                _share(each.headroom.get("ddr")),
                each.limit,
            ]
            for each in candidates
        ),
    )
    for each in candidates:
        print(f"\n{each.soc}: {each.reason}")
        if each.could_fit:
            free = sorted(each.headroom.items(), key=lambda pair: pair[1])
            print(f"  Free      {', '.join(f'{name} {_share(share)}' for name, share in free)}")
            print(f"  Mapping   {each.mapping or 'as the workload has it'}")
            print(f"  Rests on  {each.rests_on}")
    if notes := dict.fromkeys(note for each in candidates if each.could_fit for note in each.notes):
        print()
        print_notes(notes)


def _share(share: Any) -> str:
    return "" if share is None else f"{share:.0%}"
