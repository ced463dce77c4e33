"""Input pictures: the user's files, a photograph with a known motion, or objects that move over it."""

from __future__ import annotations

import glob
import importlib.util
import math
import os
import re
from collections.abc import Sequence
from functools import lru_cache
from pathlib import Path

import numpy as np
from PIL import Image

from socsim.data.dumps import RAW_SUFFIXES, is_dump
from socsim.data.files import path_from
from socsim.data.inputs import note_input
from socsim.data.shapes import Array, Rect
from socsim.data.validation import brief
from socsim.errors import InputError, listed

_PICTURE_SUFFIXES = {".png", ".jpg", ".jpeg", ".bmp", ".pgm", ".ppm", ".tif", ".tiff", ".webp", ".npy"}
_PICTURE_SUFFIXES |= set(RAW_SUFFIXES)
_SCENE_LIGHT = 0.6  # so that the objects are brighter than all of it
_NOISE_LEVELS = 1.5
_OBJECT_COLOURS = ((255, 225, 90), (150, 240, 255), (255, 200, 220), (180, 255, 160))


def find_pictures(patterns: Sequence[str], folder: Path) -> list[Path]:
    """Expand names, folders and wildcards into files. The files of each pattern are in natural sort order."""
    found: list[Path] = []
    for pattern in patterns:
        if not (matches := _matches(pattern, folder)):
            raise InputError(
                f"no picture matches {brief(pattern)}",
                "Name files, a folder, or a pattern such as 'clip/*.png'",
            )
        found += sorted(matches, key=_natural_order)
    for path in found:  # also the files that this run is too short to read
        note_input(path)
    return found


def _matches(pattern: str, folder: Path) -> list[Path]:
    """Leave out what file managers add to a folder, such as `._frame.png` and `Thumbs.db`."""
    path = path_from(folder, pattern)
    is_folder = os.path.isdir(path)  # noqa: PTH112 (Path.is_dir raises for a name that is too long)
    if not is_folder and os.path.exists(path):  # noqa: PTH110
        return [path]
    root, wildcard = (path, "*") if is_folder else (folder, str(path_from(Path(), pattern)))
    names = glob.glob(wildcard, root_dir=root, include_hidden=is_folder)
    files = [root / name for name in names if not (root / name).is_dir()]
    pictures = [each for each in files if each.suffix.lower() in _PICTURE_SUFFIXES]
    visible = [each for each in pictures if not each.name.startswith(".")]
    return visible or pictures or ([] if is_folder else files)


def of_one_kind(files: list[Path]) -> tuple[list[Path], list[str]]:
    """Leave out the raw files among pictures, such as a calibration. Return the rest, and a note if any were."""
    pictures = [each for each in files if not is_dump(each)]
    if len(pictures) in (0, len(files)):
        return files, []
    raw = [each.name for each in files if is_dump(each)]
    return pictures, [
        f"Raw files among pictures are not used: {listed(raw)}. To use them, name only them, as in '*.yuv'."
    ]


def _natural_order(path: Path) -> tuple[str, str]:
    return re.sub(r"\d+", lambda digits: digits[0].zfill(20), str(path).lower()), str(path)


def moving_photograph(
    width: int,
    height: int,
    frame: float,
    shift_px: tuple[float, float],
    turn_deg: float,
    offset_px: float = 0,
    slant_px: float = 0,
) -> Array:
    """Return the photograph in RGB after `frame` steps. Each step turns it clockwise and shifts it."""
    cos, sin = (function(math.radians(math.fmod(turn_deg, 360) * frame)) for function in (math.cos, math.sin))
    # Pillow wants the map from each output pixel back to the source.
    x = width / 2 + _bounced(shift_px[0] * frame + offset_px, width)
    y = height / 2 + _bounced(shift_px[1] * frame, height)
    across = (cos, sin - 2 * slant_px / height, 1.5 * width - cos * x - sin * y + slant_px)
    back = (*across, -sin, cos, 1.5 * height + sin * x - cos * y)
    scene = _mirrored_scene(width, height)
    return np.asarray(
        scene.transform((width, height), Image.Transform.AFFINE, back, Image.Resampling.BICUBIC)
    )


def object_boxes(width: int, height: int, frame: int, count: int, camera: int = 0) -> list[Rect]:
    """Return the boxes of `moving_objects`. Each goes back and forth in its own lane. Frame 0 has none."""
    random, lane_px, boxes = np.random.default_rng(camera), height / count, []
    for lane in range(count if frame > 0 else 0):
        wide, high, start, speed = random.uniform((0.08, 0.4, -1, 0.008), (0.16, 0.6, 1, 0.02))
        reach_px = width * (1 - wide) / 2
        left = round(reach_px + _bounced(start * reach_px + (-1) ** lane * speed * width * frame, reach_px))
        top = round(lane_px * (lane + (1 - high) * (0.5 + 0.25 * math.sin(frame / 6 + lane))))
        boxes.append(Rect(left, top, min(left + round(wide * width), width), top + round(high * lane_px)))
    return boxes


def moving_objects(width: int, height: int, frame: int, count: int, camera: int = 0) -> Array:
    """Return an RGB picture of chequered boxes over the still photograph, with sensor noise."""
    picture = moving_photograph(width, height, 0, (0, 0), 0) * np.float32(_SCENE_LIGHT)
    for index, (left, top, right, bottom) in enumerate(object_boxes(width, height, frame, count, camera)):
        rows, columns = np.indices((bottom - top, right - left)) // max(width // 48, 1)
        shade = 1 - 0.15 * ((rows + columns) % 2)
        picture[top:bottom, left:right] = shade[..., None] * _OBJECT_COLOURS[index % len(_OBJECT_COLOURS)]
    noise = np.random.default_rng([camera, frame]).normal(0, _NOISE_LEVELS, (height, width, 1))
    return np.clip(np.rint(picture + noise), 0, 255).astype(np.uint8)


def _bounced(distance_px: float, reach_px: float) -> float:
    """Fold a distance into a triangle wave, so that a long run never leaves the scene."""
    return reach_px - abs((distance_px + reach_px) % (4 * reach_px) - 2 * reach_px)


@lru_cache(maxsize=2)
def _mirrored_scene(width: int, height: int) -> Image.Image:
    """Load Matplotlib's public-domain portrait of Grace Hopper (US Navy), and pad it with mirror images."""
    spec = importlib.util.find_spec("matplotlib")
    assert spec and spec.origin
    with Image.open(Path(spec.origin).parent / "mpl-data/sample_data/grace_hopper.jpg") as file:
        # Of a very tall picture, only the strip that the scene uses is scaled.
        scaled_width = max(round(file.width / file.height * height), 1)
        kept_width = min(scaled_width, 3 * width)
        box = (0, 0, file.width * kept_width / scaled_width, file.height)
        portrait = np.asarray(file.resize((kept_width, height), Image.Resampling.LANCZOS, box))
    spare = 3 * width - kept_width
    margins = ((height, height), (spare // 2, spare - spare // 2), (0, 0))
    return Image.fromarray(np.pad(portrait, margins, mode="symmetric"))
