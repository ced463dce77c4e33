"""The look that all the charts share, and where they go: a file, or the user's screen."""

from __future__ import annotations

import warnings
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path
from typing import Any

import matplotlib as mpl
from matplotlib.artist import Artist
from matplotlib.axes import Axes
from matplotlib.figure import Figure
from matplotlib.text import Text

from socsim.data.files import whole_file
from socsim.errors import InputError
from socsim.views.fonts import add_fallback_fonts

# Paul Tol's "light" scheme: distinct for colour-blind readers, and pale enough for black labels.
FRAME_COLOURS = ("#77aadd", "#ee8866", "#eedd88", "#ffaabb", "#99ddff", "#44bb99", "#bbcc33", "#aaaa00")
LINE_COLOURS = ("#4477aa", "#ee6677", "#228833", "#ccbb44", "#66ccee", "#aa3377", "#777777", "#000000")
WAIT_COLOURS = {"buffer": "#cc3311", "target": "#555555"}

_MAX_HEIGHT_IN = 60
_FILE_DPI = 120
_SETTINGS: Any = {
    "font.size": 9,
    "axes.spines.top": False,
    "axes.spines.right": False,
    "axes.axisbelow": True,
    "axes.titlelocation": "left",
    "axes.titlesize": 10,
    "axes.prop_cycle": f"cycler(color={list(LINE_COLOURS)})",
    "grid.color": "#e6e6e6",
    "legend.frameon": False,
    "legend.fontsize": 8,
    "xtick.labelsize": 9,
    "ytick.labelsize": 9,
}


@contextmanager
def chart(path: Path | None, width_in: float, height_in: float) -> Iterator[Figure]:
    """Yield a figure in socsim's style, and save it when the block ends.

    With no path it is a figure of pyplot's, which a notebook or `plt.show()` shows.
    """
    size_in = width_in, min(height_in, _MAX_HEIGHT_IN)
    if path is None:
        import matplotlib.pyplot as plt

        # Outside `rc_context`, which would undo the settings that a notebook makes for its first figure.
        figure = plt.figure(figsize=size_in, layout="constrained")
    else:
        figure = Figure(figsize=size_in, dpi=_FILE_DPI, layout="constrained")
    with mpl.rc_context(_SETTINGS):
        with plain_text(figure):
            yield figure
        if path is not None:
            _save(figure, path)


@contextmanager
def plain_text(artist: Artist) -> Iterator[None]:
    """Draw each text that the block adds to the artist as it is written: in any alphabet, and never as a formula."""
    before = {text: text.get_text() for text in artist.findobj(Text)}
    yield
    for text in artist.findobj(Text):
        if text.get_text() not in ("", before.get(text)):
            text.set(parse_math=False, usetex=False)
            if not text.get_text().isascii():
                add_fallback_fonts(text)


def add_title(figure: Figure, title: str) -> None:
    figure.suptitle(title, x=0.01, ha="left", size=10)


def checked_axes(axes: object) -> Axes:
    """Return what a user gave as `ax`."""
    if not isinstance(axes, Axes):
        raise InputError(f"ax is of type {type(axes).__name__}", "Give one Axes, such as axes[0]")
    return axes


def _save(figure: Figure, path: Path) -> None:
    with whole_file(path) as draft, warnings.catch_warnings():
        warnings.filterwarnings("ignore", "Glyph .* missing")  # `add_fallback_fonts` has said so, once
        figure.savefig(draft, metadata={"Software": None} if path.suffix == ".png" else None)
