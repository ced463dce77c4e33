"""A chart of each object's lifetime, with its inferences and labels."""

from __future__ import annotations

from collections import defaultdict
from dataclasses import dataclass, field
from itertools import groupby
from pathlib import Path
from typing import Any

from matplotlib.axes import Axes
from matplotlib.lines import Line2D
from matplotlib.patches import Patch

from socsim.analysis.run import Run
from socsim.runtimes.gstreamer.elements.nvidia.buffers import UNKNOWN_TEXT, InputBuffer, ObjectRecord
from socsim.runtimes.gstreamer.elements.nvidia.model import GiePlan
from socsim.runtimes.gstreamer.elements.nvidia.results.figures import run_log_of
from socsim.runtimes.gstreamer.elements.nvidia.setup import Setup
from socsim.views.bars import BarLabel
from socsim.views.letters import short
from socsim.views.style import FRAME_COLOURS, WAIT_COLOURS, chart

_MAX_OBJECTS = 24
_MAX_FRAMES = 240
_MAX_PANELS = 4
_UNSEEN, _FILTERED = "#eeeeee", "#c8c8c8"
_UNLABELLED = WAIT_COLOURS["buffer"]
_LABELLED = FRAME_COLOURS[0], FRAME_COLOURS[4]


@dataclass
class _Life:
    name: str
    frames: list[int] = field(default_factory=list)
    records: defaultdict[str, list[ObjectRecord]] = field(default_factory=lambda: defaultdict(list))


def write_lives(setup: Setup, run: Run, labels: dict[str, Any], path: Path) -> Path:
    gies = ([gie for gie in setup.secondaries if gie.classifies] or setup.secondaries)[:_MAX_PANELS]
    lives = _lives(setup, run_log_of(run).kept)
    first = min((life.frames[0] for life in lives), default=0)
    last = max((life.frames[-1] for life in lives), default=0)
    with chart(path, 13, 1.1 + len(gies) * (0.6 + 0.17 * max(len(lives), 4))) as figure:
        panels = figure.subplots(len(gies), sharex=True, squeeze=False)[:, 0]
        for axes, gie in zip(panels, gies, strict=True):
            for line, life in enumerate(lives):
                _draw_life(axes, line, life, gie.name)
            axes.set_yticks(range(len(lives)), [life.name for life in lives], fontsize=7)
            axes.set(xlim=(first - 0.5, last + 1.5), ylim=(max(len(lives), 1) - 0.3, -0.9))
            axes.set_title(_title(gie, labels.get(gie.name)))
            axes.tick_params(axis="y", length=0)
            axes.xaxis.get_major_locator().set_params(integer=True)
            axes.grid(axis="x")
        panels[-1].set_xlabel("frame")
        figure.suptitle(
            f"{short(run.plan.workload.name, 60)}: inferences and labels of the first {len(lives)} objects"
        )
        figure.legend(handles=_legend(), loc="outside lower center", ncols=6)
    return path


def _lives(setup: Setup, buffers: list[InputBuffer]) -> list[_Life]:
    """Return the first objects, stream by stream."""
    lives: dict[tuple[int, int | None], _Life] = {}
    until = _MAX_FRAMES + min((frame.number for buffer in buffers[:1] for frame in buffer.frames), default=0)
    for buffer in buffers:
        for frame in buffer.frames:
            for box in frame.scene if frame.number < until else ():
                if box.true_id is not None:
                    name = f"{short(setup.scene_sources[frame.source].name, 16)}  {short(box.name, 12) or box.true_id}"
                    lives.setdefault((frame.source, box.true_id), _Life(name)).frames.append(frame.number)
        for gie, visit in buffer.visits.items():
            for each in visit.records:
                if each.frame.number < until and (life := lives.get((each.frame.source, each.box.true_id))):
                    life.records[gie].append(each)
    return [lives[key] for key in sorted(lives, key=lambda key: key[0])][:_MAX_OBJECTS]


def _draw_life(axes: Axes, line: int, life: _Life, gie: str) -> None:
    records = {each.frame.number: each for each in life.records[gie]}

    def state(counted: tuple[int, int]) -> tuple[object, ...]:
        """Return a key that is equal for neighbouring frames that look the same."""
        index, frame = counted
        if (each := records.get(frame)) is None:
            return frame - index, _UNSEEN, None
        return frame - index, None if each.label else _UNLABELLED if each.passed else _FILTERED, each.label

    bars, colours, results = [], [], 0
    for _, group in groupby(enumerate(life.frames), state):
        counted = list(group)
        start, length, colour = counted[0][1], len(counted), state(counted[0])[1]
        bars.append((start, length))
        colours.append(colour or _LABELLED[(results := results + 1) % 2])
        label = None if colour else records[start].label
        if label and label.text != UNKNOWN_TEXT:
            axes.add_artist(BarLabel((start, start + length), line + 0.1, [label.text], size_pt=6))
    axes.broken_barh(bars, (line - 0.25, 0.62), facecolors=colours)
    inferred = [each for each in records.values() if each.batch is not None]
    for has_result, marker in ((True, "v"), (False, "x")):
        frames = [each.frame.number + 0.5 for each in inferred if bool(each.result) == has_result]
        axes.plot(frames, [line - 0.3] * len(frames), marker, color="black", markersize=3.5)


def _title(gie: GiePlan, labels: dict[str, Any] | None) -> str:
    title = f"{short(gie.name)}, {'asynchronous' if gie.asynchronous else 'synchronous'}"
    if not labels or not labels["first_label_ms"]:
        return title
    return (
        f"{title}: first label after {labels['first_label_ms']['mean']:.0f} ms, labels "
        f"{labels['label_age_ms']['mean']:.0f} ms old, {labels['never_labelled']} of {labels['objects']} "
        "objects never labelled"
    )


def _legend() -> list[Patch | Line2D]:
    return [
        Line2D([], [], marker="v", linestyle="", color="black", label="inferred"),
        Line2D([], [], marker="x", linestyle="", color="black", label="inferred, with no result"),
        Patch(facecolor=_LABELLED[0], label="labelled (the shade changes with each result)"),
        Patch(facecolor=_UNLABELLED, label="no label"),
        Patch(facecolor=_FILTERED, label="filtered out"),
        Patch(facecolor=_UNSEEN, label="not reported by the tracker"),
    ]
