"""Read what `cat /proc/umap/ive` and `cat /proc/umap/md` print, alone or in a dump of all the modules."""

from __future__ import annotations

import re
from collections.abc import Iterator
from dataclasses import dataclass, field

from socsim.errors import InputError
from socsim.runtimes.console import clean_text

_TIME_STAMP = re.compile(r"^\s*\[[\d\s:./-]{4,40}\]")  # of a serial terminal's log
_VERSION = re.compile(r"\[(\w{1,20})\]\s+Version:\s*\[?(\w*)")
_TITLE = re.compile(
    r"--\s*(IVE|MD)\s+(?:QUEUE|TASK|RUN-TIME|INVOKE|UTILI|CHN)\s+(?:INFO|ATTR)", re.IGNORECASE
)
_END = re.compile(r"^---|^Module:|[#$](\s|$)")  # another table, another module, or a prompt
_NAME = re.compile(r"[\w.]+")
_NUMBER = re.compile(r"-?\d{1,20}%?")


@dataclass
class Table:
    """One row of figures. A column is found by its name in any case, with or without underscores."""

    place: str
    values: dict[str, int] = field(default_factory=dict)

    def get(self, *names: str) -> int | None:
        return next((self.values[key(name)] for name in names if key(name) in self.values), None)

    def need(self, *names: str) -> int:
        if (value := self.get(*names)) is None:
            raise InputError(f"the page has no figure under '{names[0]}'", _COPY_AGAIN, self.place)
        return value


@dataclass
class Page:
    module: str  # IVE or MD
    chip: str  # the chip that the SDK is named after, or empty
    place: str
    rows: list[Table] = field(default_factory=list)  # the IVE has one; MD has one for each channel
    invoked: dict[str, int] = field(default_factory=dict)  # by the page's name for each operator


_COPY_AGAIN = "Copy the whole page again, from a terminal that does not wrap its lines"


def key(name: str) -> str:
    return re.sub(r"[_.]", "", name.lower())


def recognises(text: str) -> bool:
    return bool(_TITLE.search(text))


def read_pages(text: str, name: str) -> list[Page]:
    pages: list[Page] = []
    title = ""  # of the table that is being read; empty in other modules' pages and other commands' output
    heading: list[str] = []
    row = 0
    for number, line in _lines(text):
        place, words = f"{name}:{number}", line.split()
        if version := _VERSION.search(line):
            pages.append(Page(version[1].upper(), version[2].partition("_")[0].lower(), place))
            title = ""
        elif found := _TITLE.search(line):
            if not pages or pages[-1].module != found[1].upper():  # the first line was left out
                pages.append(Page(found[1].upper(), "", place))
            title, heading = line.upper(), []
        elif "MODULE PARAM" in line.upper() and pages and pages[-1].module == "IVE" and not pages[-1].rows:
            title, heading = line.upper(), []
        elif not title or _END.search(line):
            title = ""
        elif all(_NUMBER.fullmatch(word) for word in words):
            if len(words) != len(heading):
                cause = f"this line has {len(words)} figures under {len(heading)} names"
                raise InputError(cause, _COPY_AGAIN, place)
            figures = dict(zip(heading, (int(word.rstrip("%")) for word in words), strict=True))
            _keep(pages[-1], row, figures, "INVOKE" in title, place)
            row += 1
        elif all(_NAME.fullmatch(word) for word in words):  # any other line is a message of the kernel
            heading, row = words, 0
    return [each for each in pages if each.module in ("IVE", "MD")]


def _lines(text: str) -> Iterator[tuple[int, str]]:
    for number, line in enumerate(clean_text(text).split("\n"), 1):
        if bare := _TIME_STAMP.sub("", line).strip():
            yield number, bare


def _keep(page: Page, row: int, figures: dict[str, int], is_invoked: bool, place: str) -> None:
    """Store a row's figures. Later SDKs print a wide table in two parts, each with a row for every channel."""
    if is_invoked:
        page.invoked |= figures
        return
    if row == len(page.rows):
        page.rows.append(Table(place))
    page.rows[row].values |= {key(name): value for name, value in figures.items()}
