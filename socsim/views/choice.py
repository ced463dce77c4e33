"""Everything that `socsim choose --out` shows: the table, the chart and the page."""

from __future__ import annotations

import json
import textwrap
from collections.abc import Sequence
from pathlib import Path

import numpy as np
from matplotlib.axes import Axes
from matplotlib.colors import LinearSegmentedColormap

from socsim.data.files import write_csv, write_text
from socsim.views.candidates import DOES_NOT_FIT, FITS, IN_DOUBT, Candidate, resources_of, table_of
from socsim.views.commands import run_command, seed_and_plugin_options, set_options
from socsim.views.letters import short
from socsim.views.report.page import data_url, render
from socsim.views.report.recipe import recipe_of
from socsim.views.style import chart
from socsim.workload.loading import Workload

_COLOURS = {FITS: "#44bb99", IN_DOUBT: "#eedd88", DOES_NOT_FIT: "#ee8866"}
_FREE_SHARE = LinearSegmentedColormap.from_list("free", [(0, "#ee8866"), (0.3, "#eedd88"), (1, "#f3f7f4")])


def write_choice_outputs(
    candidates: Sequence[Candidate],
    workload: Workload,
    sentence: str,
    folder: Path,
    seed: int,
    plugins: Sequence[Path],
    command: Sequence[str],
) -> list[Path]:
    table = table_of(candidates)
    table["settings"] = table["settings"].map(lambda settings: json.dumps(settings, ensure_ascii=False))
    picture = _write_chart(candidates, sentence, folder / "choose.png")
    more = seed_and_plugin_options(seed, plugins)
    page = render(
        "choice.html",
        name=workload.name,
        description=workload.spec.description,
        recipe=recipe_of(command, workload),
        sentence=sentence,
        candidates=candidates,
        commands=[
            [*run_command(workload, without=each.settings), *set_options(each.settings), *more]
            for each in candidates
        ],
        badges={FITS: "documented", IN_DOUBT: "assumed", DOES_NOT_FIT: ""},
        chart=data_url(picture.read_bytes(), "png"),
    )
    return [write_csv(folder / "choose.csv", table), picture, write_text(folder / "report.html", page)]


def _write_chart(candidates: Sequence[Candidate], sentence: str, path: Path) -> Path:
    resources = resources_of(candidates)
    map_in = 0.45 * max(len(resources), 3)
    with chart(path, 5.5 + map_in, 2 + 0.42 * len(candidates)) as figure:
        figure.suptitle(textwrap.fill(sentence, 110), x=0.01, ha="left", fontsize=10, weight="bold")
        rates, free = figure.subplots(1, 2, sharey=True, width_ratios=[4.5, map_in])
        _draw_rates(rates, candidates)
        _draw_headroom(free, candidates, resources)
    return path


def _draw_rates(axes: Axes, candidates: Sequence[Candidate]) -> None:
    fps = [each.figures.get("fps", 0) for each in candidates]
    goal_fps = max(each.goal_fps for each in candidates)
    axes.barh(range(len(fps)), fps, height=0.7, color=[_COLOURS[each.verdict] for each in candidates])
    top_fps = max(*fps, goal_fps, 1)
    for row, each in enumerate(candidates):
        rate = f"{fps[row]:.1f} fps, " if each.figures else ""
        text = f"{rate}{each.verdict}" if each.fits else f"{rate}{each.verdict}: {short(each.limit)}"
        axes.text(0.015 * top_fps, row, text, va="center", fontsize=8)
    if goal_fps:
        axes.axvline(goal_fps, color="black", linewidth=0.8, linestyle="--")
    axes.set_yticks(range(len(fps)), [short(each.soc) for each in candidates])
    axes.set(
        xlim=(0, 1.08 * top_fps),
        xlabel=f"frame rate (fps); the goal is {goal_fps:g}" if goal_fps else "frame rate (fps)",
    )
    axes.set_title("The best rate found, from the smallest chip up")


def _draw_headroom(axes: Axes, candidates: Sequence[Candidate], resources: list[str]) -> None:
    shares = np.array([[each.free_share(name) for name in resources] for each in candidates], float)
    if resources:
        axes.imshow(shares, cmap=_FREE_SHARE, vmin=0, vmax=1, aspect="auto")
    for row, column in np.argwhere(~np.isnan(shares)):
        axes.text(column, row, f"{100 * shares[row, column]:.0f}", ha="center", va="center", fontsize=8)
    axes.set_xticks(
        range(len(resources)), map(short, resources), rotation=45, ha="right", rotation_mode="anchor"
    )
    axes.set_ylim(len(candidates) - 0.5, -0.5)
    axes.tick_params(left=False)
    axes.set_title("Headroom at that rate (% free)")
