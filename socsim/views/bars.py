"""Bars, and the labels inside them."""

from __future__ import annotations

from collections.abc import Sequence
from typing import Any, cast

import numpy as np
from matplotlib.axes import Axes
from matplotlib.backend_bases import RendererBase
from matplotlib.collections import PolyCollection
from matplotlib.text import Text

from socsim.data.shapes import Array
from socsim.data.units import NS_PER_MS
from socsim.views.letters import width_in_letters

_LETTER_WIDTH = 0.64  # as a share of the font's size


def draw_bars(axes: Axes, start_ns: Array, end_ns: Array, top: Array, height: float, **style: Any) -> None:
    """Draw all the bars as one collection. With no bars, the legend gets no entry."""
    if len(start_ns):
        across = np.column_stack([start_ns, start_ns, end_ns, end_ns]) / NS_PER_MS
        down = np.column_stack([top, top + height, top + height, top])
        axes.add_collection(PolyCollection(list(np.dstack([across, down])), **style), autolim=False)


class BarLabel(Text):
    """Shows the first of its texts that fits in its bar. It chooses when it is drawn, so it follows a zoom."""

    def __init__(
        self, ends: tuple[float, float], middle: float, texts: Sequence[str], size_pt: float = 7
    ) -> None:
        super().__init__(
            sum(ends) / 2, middle, texts[0], color="black", size=size_pt, ha="center", va="center"
        )
        self.ends, self.texts = ends, texts
        self.set(in_layout=False, clip_on=True)

    def draw(self, renderer: RendererBase) -> None:
        assert isinstance(self.axes, Axes)
        left, right = np.clip(self.ends, *self.axes.get_xbound())
        (left_px, _), (right_px, _) = self.axes.transData.transform([(left, 0), (right, 0)])
        letter_px = _LETTER_WIDTH * cast(float, renderer.points_to_pixels(self.get_fontsize()))
        for text in self.texts:
            if (width_in_letters(text) + 0.3) * letter_px <= abs(right_px - left_px):
                self.set(text=text, x=(left + right) / 2)
                super().draw(renderer)
                break
        self.stale = False
