"""Thumbnails of what the graphs took in and gave out, and of what a runtime drew on it."""

from __future__ import annotations

import io
from collections import defaultdict
from collections.abc import Callable, Iterator, Sequence
from functools import partial
from pathlib import Path
from typing import NamedTuple

import numpy as np
from PIL import Image

from socsim.data.pictures import read_picture, viewable
from socsim.data.shapes import Array
from socsim.views.excerpt import Excerpt
from socsim.views.report.page import data_url

_MAX_FRAMES, _MAX_THUMBNAILS = 4, 24
_SIDE_PX = 480


class Strip(NamedTuple):
    name: str
    shape: str
    thumbnails: dict[int, str]  # by frame


# A name, a shape, and for each frame a function that gives its picture.
_Images = tuple[str, str, dict[int, Callable[[], Array]]]


def picture_strips(excerpt: Excerpt, files: Sequence[Path]) -> tuple[list[Strip], int]:
    """Return a strip of frames for each image that is shown, and the total number of pictures."""
    images = [*_from_files(files), *_from_buffers(excerpt)]
    strips = []
    for name, shape, pictures in images[:_MAX_THUMBNAILS]:
        frames = sorted(pictures)
        count = max(min(_MAX_FRAMES, len(frames), _MAX_THUMBNAILS // len(images)), 1)
        # From the last frame backwards: the first is often blank, as a delay has nothing in it yet.
        chosen = sorted(frames[place] for place in np.linspace(len(frames) - 1, 0, count).astype(int))
        strips.append(Strip(name, shape, {frame: _thumbnail(pictures[frame]()) for frame in chosen}))
    return strips, sum(len(pictures) for _, _, pictures in images)


def frame_of(file: Path) -> int | None:
    """Return the frame number in a name such as NAME_0007.png, or None."""
    number = file.stem.rpartition("_")[2]
    return int(number) if number.isdigit() and len(number) >= 4 else None


def _from_files(files: Sequence[Path]) -> Iterator[_Images]:
    by_name: defaultdict[str, dict[int, Callable[[], Array]]] = defaultdict(dict)
    for file in files:
        if (frame := frame_of(file)) is not None:
            by_name[file.stem.rpartition("_")[0]][frame] = partial(read_picture, file)
    return ((name, "", pictures) for name, pictures in by_name.items())


def _from_buffers(excerpt: Excerpt) -> Iterator[_Images]:
    for (graph, name), each in excerpt.run.trace.contents.items():
        if not each.shown or each.shape.kind not in ("image", "pyramid"):
            continue
        label = excerpt.label(graph, name)
        for item in range(count := max(map(len, each.frames.values()), default=0)):
            values = {frame: items[item] for frame, items in each.frames.items() if item < len(items)}
            yield (
                f"{label} [{item}]" if count > 1 else label,
                str(each.shape),
                {frame: partial(viewable, value, each.shape) for frame, value in values.items()},
            )


def _thumbnail(pixels: Array) -> str:
    picture, file = Image.fromarray(pixels), io.BytesIO()
    picture.thumbnail((_SIDE_PX, _SIDE_PX))
    picture.save(file, "JPEG", quality=82)
    return data_url(file.getvalue(), "jpeg")
