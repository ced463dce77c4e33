"""The checksum of TI's test mode, and the files that list such checksums."""

from __future__ import annotations

import re
from pathlib import Path

import numpy as np

from socsim.data.dumps import byte_rows
from socsim.data.files import read_text
from socsim.data.shapes import Rect, Shape, Value
from socsim.data.values import parts_of
from socsim.errors import InputError

CHECKSUM_SUFFIXES = (".txt", ".h", ".c", ".inc", ".csv", ".log")

_MAX_FILE_BYTES = 20_000_000  # a test's log holds much more than its checksums
_LINE_COMMENT = re.compile(r"//[^\n]*|#[^\n]*")
_COMMENT = re.compile(rf"/\*.*?(?:\*/|\Z)|{_LINE_COMMENT.pattern}", re.DOTALL)
_PRINTED = re.compile(r"calculated\s+checksum\s*=\s*0x([0-9a-f]{1,8})\b", re.IGNORECASE)
_SPREADSHEET_ERROR = re.compile(r"#(?:N/A|NULL!|DIV/0!|VALUE!|REF!|NAME\?|NUM!)")  # these are not comments
_WORD = re.compile(r"\b(?:0x\w*|[0-9a-f]{7,}\b)", re.IGNORECASE)


def checksum(value: Value, shape: Shape, region: Rect | None = None) -> int:
    """Sum the first plane's 32-bit little-endian words. Each row is padded with zeros to a whole word."""
    plane = parts_of(value)[0]
    if region:
        plane = plane[region.top : region.bottom, region.left : region.right]
    if not plane.size:
        return 0
    rows = byte_rows(plane, shape)
    words = np.pad(rows, ((0, 0), (0, -rows.shape[1] % 4))).view("<u4")
    return int(words.sum(dtype=np.uint32))


def read_checksums(path: Path) -> list[int]:
    text = read_text(path, _MAX_FILE_BYTES)
    if path.suffix.lower() == ".csv":
        text = _checked_table(text, str(path))
    return parse_checksums(text, str(path))


def _checked_table(text: str, place: str) -> str:
    """Refuse a frame's row that has no checksum if others follow: they would be compared with the wrong frames."""
    lines = text.split("\n")
    filled = [index for index, line in enumerate(lines) if _WORD.search(line)]
    for index, line in enumerate(lines[: max(filled, default=0)]):
        frame = "[0-9]+" if index > filled[0] else "[01]"  # a heading may start with another number
        is_frame_row = re.match(rf'\s*"?{frame}"?\s*[,;\t]', line) or _SPREADSHEET_ERROR.search(line)
        if is_frame_row and not _WORD.search(line):
            raise InputError("this row has no checksum", "Give one for each frame", f"{place}:{index + 1}")
    return _SPREADSHEET_ERROR.sub("", text)


def parse_checksums(text: str, place: str) -> list[int]:
    """Read every 0x number outside comments, as in a C array. In a test log, read the calculated checksums."""
    text = re.sub(r"\x1b\[[0-9;]*[A-Za-z]", "", text)  # a terminal's colours
    if printed := _PRINTED.findall(text):
        return [int(digits, 16) for digits in printed]
    found = []
    bare = _COMMENT.sub(_without_comment, text)
    for number, line in enumerate(bare.split("\n"), 1):
        for word in _WORD.findall(line):
            if not (whole := re.fullmatch(r"0x([0-9a-f]{1,8})(?:ul?)?", word, re.IGNORECASE)):
                fix = "Write 0x and up to eight hexadecimal digits, as in 0x1a2b3c4d"
                where = f"{place}:{number}" if "\n" in text else place
                raise InputError(f"'{word[:40]}' is not a checksum", fix, where)
            found.append(int(whole[1], 16))
    if not found:
        raise InputError("it holds no checksum", "List one for each frame, as in 0x1a2b3c4d", place)
    return found


def _without_comment(comment: re.Match[str]) -> str:
    if comment[0].startswith("/*") and not comment[0].endswith(
        "*/"
    ):  # not a comment, as in a log's out/*.txt
        return _LINE_COMMENT.sub("", comment[0])
    return "\n" * comment[0].count("\n")


def checksums_text(values: list[Value], shape: Shape) -> str:
    """Format the checksums as the body of a C array."""
    left, top, right, bottom = shape.valid or (0, 0, 0, 0)
    region = f", over x {left} to {right} and y {top} to {bottom}, ends left out" if shape.valid else ""
    lines = [f"0x{checksum(value, shape, shape.valid):08x}," for value in values]
    return "\n".join([f"/* {shape}: one for each frame, of plane 0{region} */", *lines, ""])
