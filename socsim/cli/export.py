"""socsim export"""

from __future__ import annotations

import sys
from pathlib import Path
from typing import TYPE_CHECKING, Annotated

import typer

from socsim.cli import options
from socsim.errors import InputError, suggest

if TYPE_CHECKING:
    from socsim.simulation.result import Result

_SUFFIXES = {
    "c": (".c", ".h"),
    "launch": (".sh",),
    "perfetto": (".pftrace", ".perfetto-trace", ".perfetto"),
    "vcd": (".vcd",),
    "html": (".html", ".htm"),
}
_OF_A_RUN = ("perfetto", "vcd", "html")  # each other format is one runtime's own


def command(
    context: typer.Context,
    workload: options.WorkloadName,
    given_format: Annotated[
        str | None,
        typer.Option(
            "--format",
            metavar="FORMAT",
            help="c, launch, perfetto, vcd or html. By default, the suffix of --out decides.",
        ),
    ] = None,
    out: Annotated[
        Path | None,
        typer.Option(
            "--out", metavar="FILE", help="The file to write. C and launch lines are printed without it."
        ),
    ] = None,
    soc: options.SocName = None,
    frames: options.Frames = None,
    settings: options.Settings = None,
    seed: options.Seed = 0,
    plugins: options.Plugins = None,
) -> None:
    """Write a workload's settings as C or a launch line, or its run as a Perfetto trace, a VCD file or a page."""
    chosen = _format(given_format, out)
    loaded = options.open_workload(workload, soc, frames, settings, plugins)
    if chosen not in _OF_A_RUN:
        from socsim.data.files import write_text
        from socsim.simulation.loading import runtime_of
        from socsim.simulation.verify import verify

        runtime = runtime_of(loaded)
        texts = {each.format: each.text for each in runtime.exports(verify(loaded))}
        if (text := texts.get(chosen)) is None:
            cause = f"a workload for {runtime.title} has no format '{chosen}'"
            fix = f"Choose from {', '.join([*texts, *_OF_A_RUN])}"
            raise InputError(cause, fix, loaded.document.place("runtime"))
        if out is None:
            print(text, end="")
            return
        write_text(out, text)
    else:
        from socsim.data.files import file_stem
        from socsim.simulation.result import simulate

        out = out or Path(file_stem(loaded.name) + _SUFFIXES[chosen][0])
        _write_run(simulate(loaded, seed=seed), seed, chosen, out, options.given_command(context, "run"))
    print(f"Wrote {out}", file=sys.stderr)


def _format(given: str | None, out: Path | None) -> str:
    if out and not out.name:
        raise InputError("this is a folder", "Name a file", f"--out {out}")
    if given is not None:
        if (name := given.strip().lower()) not in _SUFFIXES:
            raise InputError(f"there is no format '{given}'", suggest(name, _SUFFIXES), "--format")
        return name
    for name, suffixes in _SUFFIXES.items():
        if out and out.suffix.lower() in suffixes:
            return name
    cause = f"the suffix of {out} does not say which format to write" if out else "no format is given"
    raise InputError(cause, "Add --format c, launch, perfetto, vcd or html", "--format")


def _write_run(result: Result, seed: int, chosen: str, out: Path, command: list[str]) -> None:
    from socsim.simulation.result import run_of

    if chosen == "perfetto":
        from socsim.views.perfetto import write_perfetto

        write_perfetto(run_of(result), out)
    elif chosen == "vcd":
        from socsim.views.vcd import write_vcd

        write_vcd(run_of(result), out)
    else:
        from socsim.explore.advice import explain
        from socsim.explore.showing import shown
        from socsim.views.report import write_report

        write_report(shown(result, explain(result, seed), command), out)
