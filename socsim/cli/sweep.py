"""socsim sweep"""

from __future__ import annotations

import os
import shutil
import sys
from functools import partial
from pathlib import Path
from typing import TYPE_CHECKING, Annotated

import typer

from socsim.cli import options
from socsim.errors import InputError
from socsim.views.cells import cell
from socsim.views.terminal import print_json, print_notes, print_table, print_written

if TYPE_CHECKING:
    import pandas as pd

    from socsim.workload.loading import Workload

Vary = Annotated[
    list[str] | None,
    typer.Option(
        "--vary",
        metavar="PATH=VALUES",
        help="A setting and its values, such as depth=1..6, soc=j721e,am62a or host.work=1..9:2ms. Repeatable.",
    ),
]

_MAX_ROWS = 60
_MAX_REASONS = 5
_UNPRINTED = ("ddr_mb_s", "pareto", "reason", "note")
_INTERRUPTED = 130


def command(
    context: typer.Context,
    workload: options.WorkloadName,
    vary: Vary = None,
    soc: options.SocName = None,
    frames: options.Frames = None,
    settings: options.Settings = None,
    jobs: Annotated[
        int | None, typer.Option(metavar="N", min=1, help="How many processes. All cores by default.")
    ] = None,
    cluster: Annotated[
        str | None, typer.Option(metavar="ADDRESS", help="Run on this Dask scheduler.")
    ] = None,
    seed: options.Seed = 0,
    plugins: options.Plugins = None,
    out: options.Out = None,
    as_json: options.Json = False,
) -> None:
    """Simulate every combination of some settings' values. If it is stopped, the same command resumes it."""
    from socsim.explore.sweep import JOURNAL, records, sweep

    varied = split_vary(vary)
    loaded = options.open_workload(workload, soc, frames, settings, plugins)
    store = out or _scratch_folder(loaded, varied, seed, plugins)
    try:
        table = sweep(loaded, varied, jobs, seed=seed, out=store, cluster=cluster, progress=True)
    except KeyboardInterrupt:
        print("\nStopped. The same command goes on from here." if store else "\nStopped.", file=sys.stderr)
        raise typer.Exit(_INTERRUPTED) from None
    if out:
        from socsim.data.replacing import folder_lock
        from socsim.explore.showing import shown_point
        from socsim.views.sweep_outputs import write_sweep_outputs

        with folder_lock(out):
            written = write_sweep_outputs(
                table,
                loaded,
                partial(shown_point, loaded, seed),
                out,
                seed,
                plugins or (),
                options.given_command(context),
            )
    elif store:
        shutil.rmtree(store, ignore_errors=True)
    if as_json:
        print_json(records(table))
    else:
        _print_sweep(table, list(varied))
    if out:
        print_written([*written, out / JOURNAL], out)


def split_vary(texts: list[str] | None) -> dict[str, str]:
    varied: dict[str, str] = {}
    for text in texts or ():
        setting, values = options.split_assignment(text, "--vary", "depth=1..6")
        if setting in varied:
            raise InputError(
                f"'{setting}' is varied twice", "Give all its values at once, as in 1..4,8", "--vary"
            )
        varied[setting] = values
    return varied


def _scratch_folder(workload: Workload, *arguments: object) -> Path | None:
    """Return the folder in which a sweep without --out keeps its points. Only the same command gets the same one."""
    from socsim.data.replacing import cache_folder
    from socsim.explore.sweep.fingerprint import digest_of

    try:
        (cache := cache_folder()).mkdir(parents=True, exist_ok=True)
    except OSError:
        return None
    name = digest_of([workload.document.path, workload.document.tree, arguments])
    return cache / f"sweep-{name}" if os.access(cache, os.W_OK) else None


def _print_sweep(table: pd.DataFrame, varied: list[str]) -> None:
    from socsim.explore.sweep import is_detail, records

    failed = table[table["status"] != "ok"]
    shown, legend = table, "* marks the Pareto front: no other point is as good in fps, latency and memory."
    if len(table) > _MAX_ROWS:
        front = table[table["pareto"]].drop_duplicates(["fps", "latency_ms", "memory_bytes"])
        shown = front.sort_values(["memory_bytes", "fps"]).iloc[:: len(front) // _MAX_ROWS + 1]
        legend = (
            f"{len(shown)} of {len(table):,} points, from the Pareto front. --out or --json gives them all."
        )
    if len(failed) == len(table):
        shown, legend = table[:_MAX_ROWS], f"None of the {len(table):,} points could run."
    says_nothing = {
        "settled": "settled" in table and table["settled"].ne(False).all(),
        "status": failed.empty,
        "dropped_frames": not table["dropped_frames"].sum(),
    }
    left_out = {
        name
        for name in table.columns
        if name in _UNPRINTED or says_nothing.get(name) or is_detail(name, varied)
    }
    names = [name for name in table.columns if name in varied or name not in left_out]
    numbers = set(table.select_dtypes("number"))
    titles = (f">{name}" if name in numbers else str(name) for name in names)
    print_table(
        ["", *(title.replace("memory_bytes", "memory") for title in titles)],
        (
            [
                "*" if row["pareto"] else "",
                *(row[name] if name in varied else cell(name, row[name]) for name in names),
            ]
            for row in records(shown)
        ),
    )
    print(f"\n{legend}")
    print_notes(
        [*(table["note"].dropna().unique() if "note" in table else ()), *_no_effect_notes(table, varied)]
    )
    reasons = failed.groupby(["status", "reason"], sort=False)
    for (status, reason), rows in list(reasons)[:_MAX_REASONS]:
        first = ", ".join(f"{name}={rows[name].iloc[0]}" for name in varied)
        more = f" and {len(rows) - 1:,} more" if len(rows) > 1 else ""
        print(f"{status} at {first}{more}: {reason}")
    if len(reasons) > _MAX_REASONS:
        print(f"--out or --json gives the other {len(reasons) - _MAX_REASONS} reasons.")


def _no_effect_notes(table: pd.DataFrame, varied: list[str]) -> list[str]:
    if not table["status"].eq("ok").any():
        return []
    texts = table.astype(str)
    return [
        f"The setting {name} changes none of these figures."
        for name in varied
        if texts[name].nunique() > 1
        and len(texts.drop(columns=name).drop_duplicates()) * texts[name].nunique() == len(texts)
    ]
