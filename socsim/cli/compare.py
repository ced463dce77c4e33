"""socsim compare"""

from __future__ import annotations

import json
from pathlib import Path
from typing import TYPE_CHECKING, Annotated, Any

import typer

from socsim.cli import options
from socsim.errors import DeadlockError
from socsim.views.cells import comparison_cells
from socsim.views.terminal import print_json, print_notes, print_table, print_written

if TYPE_CHECKING:
    from socsim.analysis.figures import Summary


def command(
    context: typer.Context,
    first: Annotated[
        str, typer.Argument(metavar="A", help="A file, or a name from 'socsim list workloads'.")
    ],
    second: Annotated[
        str | None, typer.Argument(metavar="[B]", help="A second workload. By default, B is the same as A.")
    ] = None,
    first_settings: Annotated[
        list[str] | None,
        typer.Option("--set-a", metavar="PATH=VALUE", help="Change a setting of A. Repeatable."),
    ] = None,
    second_settings: Annotated[
        list[str] | None,
        typer.Option("--set-b", metavar="PATH=VALUE", help="Change a setting of B. Repeatable."),
    ] = None,
    settings: Annotated[
        list[str] | None,
        typer.Option("--set", metavar="PATH=VALUE", help="Change a setting of both. Repeatable."),
    ] = None,
    soc: options.SocName = None,
    frames: options.Frames = None,
    seed: options.Seed = 0,
    plugins: options.Plugins = None,
    out: options.Out = None,
    as_json: options.Json = False,
) -> None:
    """Compare two workloads side by side. --out draws both Gantt charts on one time axis."""
    from socsim.explore.comparison import compared_figures, side_by_side
    from socsim.simulation.result import run_of, simulate

    options.load_plugins(plugins)
    results, labels = [], []
    for side, name, own in (
        ("A", first, first_settings or []),
        ("B", second or first, second_settings or []),
    ):
        labels.append(" ".join([f"{side}: {name}", *own]))
        try:
            results.append(
                simulate(options.open_workload(name, soc, frames, [*(settings or ()), *own]), seed=seed)
            )
        except DeadlockError as error:
            raise DeadlockError(f"{side}: {error}") from None
    rows = side_by_side(*map(compared_figures, results))
    summaries = [result.summary() for result in results]
    report = {"a": summaries[0], "b": summaries[1], "figures": rows}
    written: list[Path] = []
    if out:
        import pandas as pd

        from socsim.data.files import write_csv, write_text
        from socsim.views.comparison import write_comparison

        written = [
            write_text(out / "compare.json", json.dumps(report, indent=2) + "\n"),
            write_csv(out / "compare.csv", pd.DataFrame(rows)),
            *write_comparison(
                list(map(run_of, results)), summaries, labels, rows, options.given_command(context), out
            ),
        ]
    if as_json:
        print_json(report)
    else:
        _print_comparison(labels, summaries, rows)
    if out:
        print_written(written, out)


def _print_comparison(labels: list[str], summaries: list[Summary], rows: list[dict[str, Any]]) -> None:
    for label, summary in zip(labels, summaries, strict=True):
        print(f"{label}, on {summary['soc']}")
        for name, graph in summary["graphs"].items():
            prefix = f"{name}: " if len(summary["graphs"]) > 1 else ""
            print(f"   {prefix}{graph['bottleneck']['sentence']}")
    print()
    print_table(["", ">A", ">B", ">change"], map(comparison_cells, rows))
    print_notes(dict.fromkeys(note for summary in summaries for note in summary["notes"]))
