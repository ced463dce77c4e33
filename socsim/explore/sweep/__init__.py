"""`sweep`: a table of figures, with a row for every combination of some settings' values."""

from __future__ import annotations

from collections.abc import Collection, Mapping
from contextlib import closing, nullcontext
from pathlib import Path
from typing import TYPE_CHECKING, Any

from socsim.data.units import NS_PER_MS, parse_time_ns
from socsim.data.validation import whole_number
from socsim.errors import InputError
from socsim.explore.grid import check_paths, grid
from socsim.explore.points import COLUMNS, LOAD, Row, Settings
from socsim.explore.sweep.fingerprint import CurrentFiles, fingerprint
from socsim.explore.sweep.journal import Journal, key_of
from socsim.explore.sweep.pareto import on_front
from socsim.explore.sweep.progress import progress_bar
from socsim.explore.sweep.workers import Study, all_cores, simulated
from socsim.explore.values import checked
from socsim.simulation.loading import WorkloadLike, load

if TYPE_CHECKING:
    import pandas as pd

JOURNAL = "points.jsonl"
_IN_MS = "_ms"


def sweep(
    workload: WorkloadLike,
    vary: Mapping[str, Any],
    jobs: int | None = 1,
    *,
    seed: int = 0,
    out: str | Path | None = None,
    cluster: str | None = None,
    progress: bool = False,
) -> pd.DataFrame:
    """Simulate every combination of the values in `vary`, such as `{"depth": range(1, 7), "buffers": [1, 2, 3]}`.

    `jobs` is the number of processes, or None for all cores; `cluster` is a Dask scheduler's address.
    With `out`, each row is stored in that folder as it comes, and the same call resumes where it stopped.
    """
    if jobs is not None and not (hasattr(jobs, "__index__") and jobs >= 1):
        raise InputError(f"jobs is {jobs!r}", "Give a whole number from 1, or None for all cores")
    study, varied = Study(load(workload), whole_number("seed", seed)), checked(vary)
    check_paths(study.workload, varied)
    points = grid(varied)
    keys = [key_of(settings) for settings in points]
    journal, files = None, CurrentFiles(study.workload)
    if out is not None:
        journal = Journal(Path(out) / JOURNAL, fingerprint(study.workload, study.seed), files)
    rows = journal.rows if journal else {}
    to_do = [settings for settings, key in zip(points, keys, strict=True) if key not in rows]
    with (
        closing(journal) if journal else nullcontext(),
        progress_bar(len(points), len(points) - len(to_do), journal, shown=progress) as advance,
        closing(simulated(study, to_do, jobs or all_cores(), cluster)) as batches,
    ):
        for batch, found in batches:
            bases = [row.pop("basis") for row in found]
            for basis in bases:
                files.check(basis)
            if journal:
                journal.add(batch, found, bases)
            rows.update(zip(map(key_of, batch), found, strict=True))
            advance(len(batch))
    return _table(points, [rows[key] for key in keys])


def _table(points: list[Settings], rows: list[Row]) -> pd.DataFrame:
    import pandas as pd

    names = dict.fromkeys([*points[0], *COLUMNS, *(name for row in rows for name in row if name != "reason")])
    # On the same chip, an engine that only other points use has a load of zero.
    idle = {} if "soc" in points[0] else {name: 0.0 for name in names if name.startswith(LOAD)}
    filled = [row if idle.keys().isdisjoint(row) else idle | row for row in rows]
    table = pd.DataFrame(
        [{**row, **settings} for settings, row in zip(points, filled, strict=True)], columns=list(names)
    )
    for setting in points[0]:
        if times_ms := _times_ms([point[setting] for point in points]):
            table[f"{setting}{_IN_MS}"] = times_ms
    table["pareto"] = on_front(rows)
    table["reason"] = [row.get("reason", "") for row in rows]
    return table


def _times_ms(values: list[Any]) -> list[float] | None:
    """Return a setting's values in milliseconds, if every one is a time such as 2ms."""
    if not all(isinstance(value, str) for value in values):
        return None
    try:
        numbers = {value: parse_time_ns(value) / NS_PER_MS for value in set(values)}
    except InputError:
        return None
    return [numbers[value] for value in values]


def is_detail(column: str, varied: Collection[str]) -> bool:
    """Whether a column is one that a short table leaves out."""
    repeats = column.endswith(_IN_MS) and column.removesuffix(_IN_MS) in varied
    return repeats or column.startswith(LOAD) or column.endswith("latency_max_ms")


def records(table: pd.DataFrame) -> list[Row]:
    """Return the rows as plain values: None where a point has no figure, and counts as whole numbers."""
    whole = table.astype({"memory_bytes": "Int64", "dropped_frames": "Int64"}).astype(object)
    return whole.where(table.notna(), None).to_dict("records")  # type: ignore[return-value]
