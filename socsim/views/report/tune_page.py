"""The report of `tune`: what it changed, and then the tuned run in full."""

from __future__ import annotations

from collections.abc import Sequence
from pathlib import Path
from typing import Any

from socsim.data.files import write_text
from socsim.views.cells import comparison_cells
from socsim.views.commands import as_typed
from socsim.views.report.page import render
from socsim.views.report.run_page import Shown, run_parts, run_recipe


def write_tune_report(shown: Shown, report: dict[str, Any], sentences: Sequence[str], path: Path) -> Path:
    """`report` is what `tune --json` prints, and `sentences` are its verdict."""
    settings = [
        [
            setting,
            "default" if each["before"] is None else as_typed(each["before"]),
            as_typed(each["after"]),
            "",
        ]
        for setting, each in report["changes"].items()
    ]
    figures = [
        comparison_cells({"figure": name, "a": report["before"].get(name), "b": value})
        for name, value in report["after"].items()
        if isinstance(value, int | float)
    ]
    page = render(
        "tune.html",
        description=shown.run.plan.workload.spec.description,
        recipe=run_recipe(shown),
        sentences=sentences,
        rows=settings + figures,
        **run_parts(shown),
    )
    return write_text(path, page)
