"""Read track files: MOT, KITTI tracking, and the folder of KITTI files that deepstream-app writes."""

from __future__ import annotations

import csv
import math
import re
from collections import defaultdict
from collections.abc import Iterator
from dataclasses import dataclass
from functools import lru_cache
from pathlib import Path
from typing import NamedTuple

from socsim.data import limits
from socsim.data.files import read_text
from socsim.data.inputs import note_input
from socsim.data.validation import brief
from socsim.errors import InputError, located
from socsim.runtimes.console import clean_text

MAX_TRACK_BYTES = 100_000_000  # of a file, or of a folder's files together
MAX_FRAMES = 10_000_000
MAX_BOX_PAIRS = 10**8  # boxes without ids are matched from frame to frame, each with each
MAX_PIXELS = 1e6  # of a coordinate
UNTRACKED_ID = 2**64 - 1
_TITLE_LINES = 10
_MIN_MOVES = 5
_KITTI_VALUES = 15  # or more

# deepstream-app names its files app_stream_frame.txt; KITTI's own have the frame alone.
FRAME_FILE = re.compile(r"(?:([0-9]{1,9}_[0-9]{1,9})_)?([0-9]{6,12})\.txt", re.IGNORECASE)
_NUMBER = re.compile(r"[-+]?(?:[0-9]+\.?[0-9]*|\.[0-9]+)(?:[eE][-+]?[0-9]+)?")
_GROUPED_NUMBER = re.compile(
    r"(?P<whole>-?[0-9]{1,3}(?:(?:,[0-9]{3})+(?=\.)|(?:\.[0-9]{3})+(?=,)|(?:[ '][0-9]{3})+))(?P<fraction>[.,][0-9]+)?"
)
_MOT_COLUMNS = (
    ("frame", "frameid", "framenumber"),
    ("id", "trackid", "objectid"),
    ("bbleft", "left", "x"),
    ("bbtop", "top", "y"),
    ("bbwidth", "width", "w"),
    ("bbheight", "height", "h"),
)
_FORMATS = "A MOT row is 'frame, id, left, top, width, height, ...'; a KITTI row has 15 values or more"


class Row(NamedTuple):
    id: int | None
    kind: str | int  # a class's name, or its id
    left: float
    top: float
    width: float
    height: float


@dataclass(frozen=True, eq=False)
class Track:
    """One stream's boxes. Frames count from 0, and those with no boxes are absent."""

    frames: dict[int, list[Row]]
    length: int


def read_tracks(path: Path) -> tuple[Track, ...]:
    """Read one track for each stream. The result is cached while the files are unchanged."""
    return _read_cached(path, note_input(path))


@lru_cache(maxsize=8)
def _read_cached(path: Path, version: object) -> tuple[Track, ...]:
    try:
        files = (
            sorted(each for each in path.iterdir() if FRAME_FILE.fullmatch(each.name))
            if path.is_dir()
            else [path]
        )
        size_bytes = sum(each.stat().st_size for each in files)
    except (OSError, ValueError) as error:
        cause = f"cannot read the tracks: {getattr(error, 'strerror', error)}"
        raise InputError(cause, "Check the path", str(path)) from None
    with located(path):
        if not files:
            fix = "Name the folder of kitti-track-output-dir, or one MOT or KITTI file"
            raise InputError("the folder has no files named like 00_000_000123.txt", fix)
        limits.check(size_bytes, MAX_TRACK_BYTES, "the size in bytes", "Use a shorter clip")
        return _read(files, path.is_dir())


def _read(files: list[Path], per_frame: bool) -> tuple[Track, ...]:
    if not per_frame:
        return (parse_track(read_text(files[0], MAX_TRACK_BYTES), str(files[0])),)
    streams: defaultdict[str, dict[int, list[Row]]] = defaultdict(dict)
    for file in files:
        name = FRAME_FILE.fullmatch(file.name)
        assert name
        rows = streams[name[1] or ""].setdefault(int(name[2]), [])
        for number, cells in _lines(read_text(file, MAX_TRACK_BYTES)):
            with located(f"{file}:{number}"):
                rows += filter(None, [_kitti_object(cells)])
    return tuple(_track(frames) for frames in streams.values())


def parse_track(text: str, name: str) -> Track:
    """Parse a file with a frame number on each row. Titles and a header may come before the rows."""
    frames: defaultdict[int, list[Row]] = defaultdict(list)
    order, first_frame, titles, columns = list(range(6)), 0, 0, 0
    for number, cells in _lines(text):
        try:
            if _is_kitti_object(cells):
                fix = "It is one frame of DeepStream's output: name the folder that holds them all"
                raise InputError("the row has no frame number", fix)
            if not frames and titles < _TITLE_LINES and sum(map(_is_number, cells)) < 3:
                if len(cells) >= len(_MOT_COLUMNS) and _names_a_frame(cells[0]) and not _column_order(cells):
                    raise InputError(
                        f"the columns {brief(', '.join(cells))} are in no known layout", _FORMATS
                    )
                order, titles = _column_order(cells) or order, titles + 1
                continue
            if len(cells) >= _KITTI_VALUES and not _is_number(cells[2]):
                frame, row = _integer(cells[0]), _kitti_tracked(cells)
            else:
                first_frame = 1
                frame, row = _mot(cells, order)
                if len(cells) != (columns := columns or len(cells)):
                    cause = f"the row has {len(cells)} values, and the first has {columns}"
                    raise InputError(cause, "Fill every column, and write numbers without separators")
            if frame < 0:
                raise InputError(f"the frame number is {frame}", "Count frames from 0 or 1")
            frames[frame] += filter(None, [row])
        except InputError as error:
            raise InputError(error.cause, error.fix, f"{name}:{number}") from None
    if not frames:
        raise InputError("the file has no boxes", _FORMATS, name)
    first_frame = min(first_frame, *frames)
    with located(name):
        _check_layout([row for rows in frames.values() for row in rows])
        return _track({frame - first_frame: rows for frame, rows in frames.items()})


def looks_like_tracks(text: str) -> bool:
    """Whether one of the first lines is a box, or a header that names a box's columns."""
    for _, cells in _lines("\n".join(text[:20_000].split("\n")[: 2 * _TITLE_LINES])):
        numbers = [_is_number(cell) for cell in cells]
        is_mot_row = all(numbers[:2]) and sum(numbers) >= max(len(cells) - 1, len(_MOT_COLUMNS))
        if is_mot_row or _is_kitti_object(cells) or _column_order(cells):
            return True
    return False


def _names_a_frame(cell: str) -> bool:
    return re.sub("[^a-z]", "", cell.lower()) in _MOT_COLUMNS[0]


def _check_layout(rows: list[Row]) -> None:
    """Refuse boxes that look normalised, or given by their corners. Such files have the same columns as MOT."""
    if rows and all(max(row.width, row.height) <= 1 for row in rows):
        cause = "no box is larger than a pixel, so the layout is not known: are these fractions of the frame?"
        raise InputError(cause, f"Give pixels. {_FORMATS}")
    moves = [
        (b.left - a.left, b.width - a.width, b.top - a.top, b.height - a.height)
        for a, b in _consecutive_boxes(rows)
    ]
    moves = [each for each in moves if each[0] or each[2]]
    if len(moves) >= _MIN_MOVES and all(row.width > row.left and row.height > row.top for row in rows):
        unexplained = sum(abs(left - width) + abs(top - height) for left, width, top, height in moves)
        if unexplained < 0.5 * sum(abs(left) + abs(top) for left, _, top, _ in moves):
            cause = (
                "the boxes grow as they move, so the layout is not known: are these right and bottom edges?"
            )
            raise InputError(cause, f"Give widths and heights. {_FORMATS}")


def _consecutive_boxes(rows: list[Row]) -> Iterator[tuple[Row, Row]]:
    """Yield each box after the previous box that has its id."""
    last: dict[int | None, Row] = {}
    for row in rows:
        if row.id in last:
            yield last[row.id], row
        last[row.id] = row


def _track(frames: dict[int, list[Row]]) -> Track:
    limits.check(max(frames), MAX_FRAMES, "the last frame number", "Number the frames from 0 or 1")
    if len(frames) > 1 and all(row.id is None for rows in frames.values() for row in rows):
        pairs = math.prod(sorted(map(len, frames.values()))[-2:])
        what = "the number of pairs of boxes in the two fullest frames"
        limits.check(pairs, MAX_BOX_PAIRS, what, "Check the order of the columns, or give the boxes ids")
    return Track(frames, max(frames) + 1)


def _lines(text: str) -> Iterator[tuple[int, list[str]]]:
    for number, line in enumerate(clean_text(text).replace("\u2212", "-").split("\n"), 1):
        line = line.partition(" # ")[0].strip()
        if ";" in line or "\t" in line:  # a comma is then a decimal comma
            cells = [_ungrouped(cell).replace(",", ".") for cell in re.split(r"[;\t]", line)]
        elif '"' in line and "," in line:  # a quoted cell may hold a comma
            quoted = next(csv.reader([line[: csv.field_size_limit()]], skipinitialspace=True))
            cells = [_ungrouped(cell) for cell in quoted]
        else:
            cells = line.split("," if "," in line else None)
        cells = [cell.strip(' "') for cell in cells]
        while cells and not cells[-1]:
            cells.pop()
        while cells and not cells[0]:
            cells.pop(0)
        if cells and not line.startswith(("#", "```")):
            yield number, cells


def _ungrouped(cell: str) -> str:
    """Remove the separators of thousands, where they cannot be decimal marks: 1,101.5 and 1.101,5 and 1 101."""
    if found := _GROUPED_NUMBER.fullmatch(cell.strip(' "')):
        return re.sub(r"[^-0-9]", "", found["whole"]) + (found["fraction"] or "").replace(",", ".")
    return cell


def _is_number(cell: str) -> bool:
    return bool(_NUMBER.fullmatch(cell))


def _is_kitti_object(cells: list[str]) -> bool:
    return len(cells) >= _KITTI_VALUES and not _is_number(cells[0]) and all(map(_is_number, cells[-14:]))


def _column_order(header: list[str]) -> list[int] | None:
    names = [re.sub("[^a-z]", "", cell.lower()) for cell in header]
    order = [next((names.index(name) for name in known if name in names), -1) for known in _MOT_COLUMNS]
    return None if -1 in order else order


def _number(cell: str) -> float:
    if not _is_number(cell) or not math.isfinite(float(cell)):
        raise InputError(f"{brief(cell)} is not a number", _FORMATS)
    return float(cell)


def _integer(cell: str) -> int:
    if cell.isascii() and cell.isdecimal() and len(cell) <= 20:
        return int(cell)  # an id may have more digits than a float holds
    if (number := _number(cell)) % 1 or abs(number) > UNTRACKED_ID:
        raise InputError(f"{brief(cell)} is not a frame number, an id or a class", _FORMATS)
    return int(number)


def _row(id_cell: str, kind: str | int, left: float, top: float, width: float, height: float) -> Row:
    if min(width, height) < 0 or max(map(abs, (left, top, width, height))) > MAX_PIXELS:
        raise InputError(
            f"the box is {width:g}x{height:g} at ({left:g}, {top:g})", "Check the order of the columns"
        )
    id = _integer(id_cell)
    return Row(id if 0 <= id < UNTRACKED_ID else None, kind, left, top, width, height)


def _mot(cells: list[str], order: list[int]) -> tuple[int, Row | None]:
    """Parse a MOT row.

    Ground truth has nine columns, ending in a flag (0 to ignore), a class from 1, and visibility.
    """
    if len(cells) <= max(order):
        raise InputError(f"the row has only {len(cells)} values", _FORMATS)
    frame, id, *box = (cells[column] for column in order)
    is_truth = len(cells) == 9 and max(order) == 5
    row = _row(id, max(_integer(cells[7]) - 1, 0) if is_truth else 0, *map(_number, box))
    return _integer(frame), None if is_truth and not _number(cells[6]) else row


def _kitti_tracked(cells: list[str]) -> Row | None:
    return _kitti(cells[1], cells[2], cells[6:10])


def _kitti_object(cells: list[str]) -> Row | None:
    """Parse a KITTI object. It starts with a label of any number of words, and an id if a tracker wrote it."""
    words = next((index for index, cell in enumerate(cells) if _is_number(cell)), len(cells))
    label, values = " ".join(cells[:words]), cells[words:]
    if len(values) < 14:
        raise InputError(f"the row has only {len(cells)} values", _FORMATS)
    # Fifteen values include either an id or a confidence. Without an id, the second is a whole number.
    has_id = len(values) > 15 or (len(values) == 15 and "." in values[1])
    return _kitti(values[0] if has_id else "-1", label or 0, values[3 + has_id : 7 + has_id])


def _kitti(id_cell: str, kind: str | int, corners: list[str]) -> Row | None:
    left, top, right, bottom = map(_number, corners)
    return None if kind == "DontCare" else _row(id_cell, kind, left, top, right - left, bottom - top)
