"""socsim import"""

from __future__ import annotations

from collections import Counter
from pathlib import Path
from typing import Annotated, Any

import typer

from socsim.cli import options
from socsim.errors import counted
from socsim.views.terminal import print_json, print_notes, print_table

_MAX_AGREEING_ERROR = 0.03


def command(
    files: Annotated[
        list[str],
        typer.Argument(
            metavar="FILE...",
            help="Logs, proc pages, DOT graphs, configurations, scripts, folders of them, or a launch line.",
        ),
    ],
    out: Annotated[Path, typer.Option("--out", metavar="WORKLOAD", help="The workload file to write.")],
    soc: options.SocName = None,
    as_json: options.Json = False,
) -> None:
    """Make a workload from what a board wrote, and compare its run with the measurements."""
    from socsim.simulation.importing import import_files
    from socsim.simulation.result import run_of

    imported = import_files(files, soc, out)
    summary, read_files = imported.result.summary(), imported.draft.files
    picture = imported.draft.draw(run_of(imported.result), out.with_name(f"{out.stem}_timeline.png"))
    if as_json:
        paths = {"workload": str(out), "timeline": picture and str(picture)}
        read = {str(path): kind for path, kind in read_files.items()}
        figures = imported.comparison or {"graphs": summary["graphs"]}
        print_json(paths | {"soc": summary["soc"], "files": read, **figures, "notes": imported.notes})
        return
    kinds = (counted(count, kind) for kind, count in Counter(read_files.values()).items())
    print(f"Read {', '.join(kinds) or 'the line'}. Wrote {out}{f' and {picture}' if picture else ''}.")
    if imported.comparison and "board" not in imported.comparison:
        _print_comparison(imported.comparison, summary["soc"])
    else:
        from socsim.cli.figures import print_summary

        print()
        print_summary(summary)
        if imported.comparison:
            _print_board(imported.comparison["board"])
    print()
    print_notes(imported.notes)


def _print_board(figures: dict[str, Any]) -> None:
    print()
    print_table(
        ["on the board", ">measured", ">simulated", ">difference", ""],
        (
            [name, *_cells(each, ",.1f"), "fitted, so no prediction" if each["fitted"] else ""]
            for name, each in figures.items()
        ),
    )


def _print_comparison(comparison: dict[str, Any], soc: str) -> None:
    for name, graph in comparison["graphs"].items():
        print(f"\n{name} on {soc}: {_verdict(graph)} {graph['bottleneck']['sentence']}")
        rows = [
            [
                node,
                each["target"],
                *_cells(each["mean_ms"], ".3f"),
                "waits for its device" if each["waits_for_device"] else "",
            ]
            for node, each in graph["nodes"].items()
        ]
        rows += [
            [key, "", *_cells(graph[f"{key}_ms"], ".3f"), "fitted" if graph["fitted"] else ""]
            for key in ("period", "latency")
        ]
        print_table(["node", "target", ">measured ms", ">simulated ms", ">difference", ""], rows)
    rows = [
        [f"{name} load", *_cells(each, ".1%")[:2]]
        for name, each in comparison["loads"].items()
        if each["simulated"] or each["measured"] > 0.015  # an idle core prints up to 1%
    ]
    rows += [
        [f"DDR {key.partition('_')[0]} MB/s", *_cells(each, ",.0f")[:2]]
        for key, each in comparison["ddr"].items()
    ]
    if rows:
        print()
        print_table(["whole chip", ">measured", ">simulated"], rows)
    if figures := comparison.get("figures"):
        print()
        print_table(
            [f"on {soc}", ">measured", ">simulated", ">difference", ""],
            [
                [name, *_cells(each, ",.1f"), "taken from the files" if each["taken"] else ""]
                for name, each in figures.items()
            ],
        )


def _verdict(graph: dict[str, Any]) -> str:
    measured_ms, simulated_ms = graph["period_ms"]["measured"], graph["period_ms"]["simulated"]
    rate = f"{1e3 / simulated_ms:.2f} fps"
    if not measured_ms:
        return f"{rate}. The files have no period to compare it with."
    if abs(simulated_ms / measured_ms - 1) > _MAX_AGREEING_ERROR:
        return (
            f"{rate}, which DISAGREES with the measured {1e3 / measured_ms:.2f} fps: check the notes below."
        )
    if graph["fitted"]:
        return f"{rate}, fitted to the measured {1e3 / measured_ms:.2f} fps, so no prediction."
    return f"{rate}, which agrees with the measured {1e3 / measured_ms:.2f} fps."


def _cells(pair: dict[str, float | None], style: str) -> list[str]:
    measured, simulated = pair["measured"], pair["simulated"]
    # Adding 0 turns -0.0 into 0.0.
    difference = (
        f"{round(simulated / measured - 1, 3) + 0:+.1%}" if measured and simulated is not None else ""
    )
    return [*("-" if each is None else format(each, style) for each in (measured, simulated)), difference]
