"""socsim tune"""

from __future__ import annotations

import shlex
from typing import Annotated, Any

import typer

from socsim.cli import goals, options
from socsim.cli.sweep import split_vary
from socsim.data.replacing import refuse_input
from socsim.errors import InfeasibleError, InputError
from socsim.views.cells import cell
from socsim.views.terminal import print_json, print_notes, print_table, print_written

_NOT_FIGURES = ("status", "reason", "note")


def command(
    context: typer.Context,
    workload: options.WorkloadName,
    fps: goals.Fps = None,
    latency: goals.Latency = None,
    worst_latency: goals.WorstLatency = None,
    pins: goals.Pins = None,
    margin: Annotated[
        str | None,
        typer.Option(
            metavar="PERCENT", help="Meet the goal, in the worst frame, with every node this much slower."
        ),
    ] = None,
    vary: Annotated[
        list[str] | None,
        typer.Option(
            "--vary", metavar="PATH=VALUES", help="Search these values instead, best first. Repeatable."
        ),
    ] = None,
    effort: goals.Effort = 1,
    soc: options.SocName = None,
    frames: options.Frames = None,
    settings: options.Settings = None,
    seed: options.Seed = 0,
    plugins: options.Plugins = None,
    out: options.Out = None,
    as_json: options.Json = False,
) -> None:
    """Find the depth, buffers and targets that meet an fps and a latency with the least memory."""
    from socsim.explore.tune import tune
    from socsim.explore.tune.report import tune_report, verdict_sentences
    from socsim.runtimes.tuning import Goal

    goal = goals.read_goal(fps, latency, worst_latency) | {"margin": _margin(margin)}
    pinned, values = goals.read_pins(pins)
    loaded = options.open_workload(workload, soc, frames, [*(settings or ()), *values], plugins)
    if out:
        refuse_input(out / "tuned.yaml")  # fail now, not after a long search
    try:
        tuned = tune(loaded, **goal, pin=pinned, vary=split_vary(vary), effort=effort, seed=seed)
    except InfeasibleError as error:
        if as_json:
            print_json({"feasible": False, "goal": goal, "reason": str(error)})
        raise
    report: dict[str, Any] = {"feasible": True, "goal": goal} | tune_report(loaded, tuned, Goal(**goal), seed)
    sentences = verdict_sentences(report, tuned, Goal(**goal))
    written = []
    if out:
        import pandas as pd

        from socsim.data.files import write_csv
        from socsim.explore.rewrite import save_as_written
        from socsim.explore.showing import shown
        from socsim.simulation.result import write_exports
        from socsim.views.report.tune_page import write_tune_report

        if not save_as_written(tuned.workload, out / "tuned.yaml"):
            report["notes"].append("The file's comments and layout could not be kept in tuned.yaml.")
        table = pd.DataFrame(_before_and_after(report), columns=["what", "before", "after"], dtype=object)
        page = shown(tuned.result, command=options.given_command(context))
        written = [
            out / "tuned.yaml",
            write_csv(out / "tune.csv", table),
            write_tune_report(page, report, sentences, out / "report.html"),
            *write_exports(tuned.result, out),
        ]
    if as_json:
        print_json(report)
    else:
        _print_report(report, sentences)
    if out:
        print_written(written, out)
    elif report["changes"] and not as_json:
        sets = (shlex.quote(f"{setting}={each['after']}") for setting, each in report["changes"].items())
        print(f"\n--out DIR writes the tuned workload. Or add: --set {' --set '.join(sets)}")


def _margin(given: str | None) -> float:
    from socsim.data.validation import brief

    if given is None:
        return 0
    number, percent, rest = given.strip().partition("%")
    if rest or not percent or not number.strip().replace(".", "", 1).isdecimal():
        raise InputError(f"'{given}' is not a percentage", "Write it like 10%", "--margin")
    if float(number) > 100:
        raise InputError(f"{brief(given)} is over the limit of 100%", "Give a smaller margin", "--margin")
    return float(number) / 100


def _before_and_after(report: dict[str, Any]) -> list[tuple[str, Any, Any]]:
    settings = [
        (setting, "default" if each["before"] is None else each["before"], each["after"])
        for setting, each in report["changes"].items()
    ]
    names = (name for name in report["after"] if name not in _NOT_FIGURES)
    return settings + [(name, report["before"].get(name), report["after"][name]) for name in names]


def _print_report(report: dict[str, Any], sentences: list[str]) -> None:
    print(*sentences, sep="\n")
    print()
    print_table(
        ["", ">before", ">after"],
        (
            [name, *values]
            if name in report["changes"]
            else [name.removesuffix("_bytes"), *(cell(name, each) for each in values)]
            for name, *values in _before_and_after(report)
        ),
    )
    print_notes(report["notes"])
