"""A picture of how an output differs from its reference."""

from __future__ import annotations

import textwrap
from pathlib import Path

import numpy as np
from matplotlib.axes import Axes
from matplotlib.patches import Rectangle

from socsim.data.pictures import viewable
from socsim.data.shapes import Array
from socsim.validate.differences import Plane
from socsim.validate.outputs import Checked
from socsim.views.style import chart

_WIDTH_IN = 13
_CELLS = 300  # across the error map. Each cell shows its worst pixel, so that a single one stays visible


def write_difference(check: Checked, title: str, path: Path) -> Path:
    """Draw the reference, socsim's output and their difference. With a checksum, draw only the output."""
    plane, shape = check.difference.plane, check.shape
    is_picture = shape.kind in ("image", "pyramid")
    aspect = min(max(shape.height / shape.width, 0.2), 1.5) if is_picture else 0.6
    with chart(path, _WIDTH_IN, 1.4 + aspect * _WIDTH_IN / (3.3 if plane else 2)) as figure:
        figure.suptitle(textwrap.fill(title, 170), x=0.01, ha="left", fontsize=10)
        if plane is None:
            axes = figure.subplots()
            if is_picture:
                axes.imshow(viewable(check.value, shape), cmap="gray", vmin=0, vmax=255)
            else:
                axes.plot(np.ravel(check.value))
            axes.set_title("socsim")
        elif is_picture:
            _draw_pictures(figure.subplots(1, 3, sharex=True, sharey=True), plane)
        else:
            axes = figure.subplots()
            axes.plot(np.ravel(plane.expected), "o", markersize=5, fillstyle="none", label="reference")
            axes.plot(np.ravel(plane.simulated), "x", markersize=4, label="socsim")
            axes.set_xlabel("element")
            axes.legend()
    return path


def _draw_pictures(panels: list[Axes], plane: Plane) -> None:
    sides = {"reference": _shown(plane.expected), "socsim": _shown(plane.simulated)}
    low, high = min(each.min() for each in sides.values()), max(each.max() for each in sides.values())
    for axes, (name, picture) in zip(panels, sides.items(), strict=False):
        axes.imshow((picture - low) / (high - low or 1), cmap="gray", vmin=0, vmax=1)
        axes.set_title(name)
    errors = plane.errors().reshape(*plane.expected.shape[:2], -1).max(2)
    worst = errors[np.isfinite(errors)].max(initial=0) or 1
    (height, width), step = errors.shape, -(-max(errors.shape) // _CELLS)
    cells = np.minimum(errors, worst)
    for axis in (0, 1):
        cells = np.maximum.reduceat(cells, np.arange(0, cells.shape[axis], step), axis)
    extent = (-0.5, cells.shape[1] * step - 0.5, cells.shape[0] * step - 0.5, -0.5)
    axes = panels[2]
    drawn = axes.imshow(
        np.ma.masked_equal(cells, 0),
        cmap="plasma_r",
        vmin=0,
        vmax=worst,
        extent=extent,
        interpolation="nearest",
    )
    axes.figure.colorbar(drawn, ax=axes, shrink=0.7)
    y, x = np.unravel_index(errors.argmax(), errors.shape)
    axes.plot(x, y, "o", markersize=14, fillstyle="none", color="#cc3311")
    if plane.region:
        left, top, right, bottom = plane.region
        axes.add_patch(
            Rectangle((left - 0.5, top - 0.5), right - left, bottom - top, fill=False, linestyle="--")
        )
    axes.set(xlim=(-0.5, width - 0.5), ylim=(height - 0.5, -0.5))
    legend = "ring: the worst; dashes: the valid region" if plane.region else "ring: the worst"
    axes.set_title(f"difference ({legend})")


def _shown(plane: Array) -> Array:
    """Prepare a plane for display. Colour is kept, and two channels are shown as their mean."""
    numbers = np.nan_to_num(plane.astype(np.float32), posinf=0, neginf=0)
    return numbers if plane.ndim == 2 else numbers[..., :3] if plane.shape[2] > 2 else numbers.mean(2)
