"""The summary at the top of accuracy.md. The README repeats its rows."""

from __future__ import annotations

from collections.abc import Iterable, Sequence
from statistics import fmean
from typing import NamedTuple

_HEAD = """\
# Accuracy

<!-- `python -m reports.accuracy` writes this page. -->

This page compares socsim with measurements that others made on boards and published. None was made for this project.
**Left out** means that socsim's figures were fitted again without the measurement that is predicted. A frame rate is
**paced** if a camera, a display or a pause sets it. Only the rates that are not paced test the model.

| Figure, left out of the fit | Compared with | Mean error | Worst |
|---|---|--:|--:|
"""


class Section(NamedTuple):
    text: str
    summary_rows: list[str]


def summary_row(figure: str, compared_with: str, errors: Iterable[float]) -> str:
    """Each error is a signed share of the measurement."""
    sizes = [abs(each) for each in errors]
    return f"| {figure} | {compared_with} | {fmean(sizes):.1%} | {max(sizes):.0%} |"


def page(sections: Sequence[Section]) -> str:
    summary = _HEAD + "\n".join(row for each in sections for row in each.summary_rows)
    return "\n\n".join([summary, *(each.text.strip() for each in sections)]) + "\n"
