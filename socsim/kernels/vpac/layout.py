"""Where a mosaic's windows go, and which input each shows."""

from __future__ import annotations

import math
from typing import Annotated, NamedTuple

from pydantic import Field

from socsim.data import limits
from socsim.data.shapes import Shape
from socsim.data.units import FormatName, Size
from socsim.errors import VerifyError
from socsim.kernels.declaration import Call
from socsim.kernels.vpac.arguments import Point, Settings

_MAX_WINDOWS = 500_000


class Window(Settings):
    """`count` equal windows. They show the inputs in order, starting at `input` if it is given."""

    to: Size
    from_: Size | None = Field(None, alias="from")
    format: FormatName | None = None
    count: Annotated[int, Field(ge=1, le=256)] = 1
    at: Point | None = None
    input: Annotated[int, Field(ge=0)] | None = None


class Job(NamedTuple):
    """One pass of the scaler."""

    input: int
    source: Shape
    target: Shape
    at: tuple[int, int] | None


def mosaic_jobs(call: Call, canvas: Shape) -> list[Job]:
    count = sum(window.count for window in call.params["windows"] or ())
    limits.check(count, _MAX_WINDOWS, "the number of windows", "Use fewer")
    jobs: list[Job] = []
    next_index = 0
    for window in call.params["windows"] or _grid(call.inputs, canvas):
        if window.input is not None:
            if window.input >= len(call.inputs):
                cause = f"a window shows input {window.input}, but the mosaic has {len(call.inputs)} pictures"
                raise VerifyError(cause, "Count them from 0, with each item of an array as one")
            next_index = window.input
        for copy in range(window.count):
            index = (
                next_index
                if window.input is not None and not copy
                else _next_input(call.inputs, next_index, window)
            )
            shown, format = call.inputs[index], window.format or canvas.format or "U8"
            source = Shape("image", format, window.from_[::-1] if window.from_ else shown.dims)
            at = window.at and (window.at[0] + copy * window.to[0], window.at[1])
            jobs.append(Job(index, source, Shape("image", format, window.to[::-1]), at))
            next_index = index + 1
    places = iter(_pack([job.target for job in jobs if job.at is None], canvas))
    return [job._replace(at=job.at or next(places)) for job in jobs]


def _next_input(inputs: tuple[Shape, ...], next_index: int, window: Window) -> int:
    """Return the next input that has the window's `from` size. If none has, return the next one."""
    order = [(next_index + step) % len(inputs) for step in range(len(inputs))]
    return next((at for at in order if (inputs[at].width, inputs[at].height) == window.from_), order[0])


def _grid(inputs: tuple[Shape, ...], canvas: Shape) -> list[Window]:
    """A square grid, as TI's demos draw it. Each picture keeps its proportions and is never enlarged."""
    side = math.ceil(math.sqrt(len(inputs)))
    windows = []
    for shape in inputs:
        scale = min(1, canvas.width / side / shape.width, canvas.height / side / shape.height)
        width, height = (max(2, round(length * scale) // 2 * 2) for length in (shape.width, shape.height))
        windows.append(Window.model_validate({"to": (width, height)}))
    return windows


def _pack(windows: list[Shape], canvas: Shape) -> list[tuple[int, int]]:
    """Fill rows from the left (shelf packing), and centre the result. When the canvas is full, start at the top
    again.
    """
    places = []
    x = y = right = bottom = row_end = 0
    for shape in windows:
        if x + shape.width > canvas.width:
            x, y = 0, row_end
        if y + shape.height > canvas.height:
            y = row_end = 0
        places.append((x, y))
        x, row_end = x + shape.width, max(row_end, y + shape.height)
        right, bottom = max(right, x), max(bottom, row_end)
    left, top = (max(spare, 0) // 4 * 2 for spare in (canvas.width - right, canvas.height - bottom))
    return [(x + left, y + top) for x, y in places]
