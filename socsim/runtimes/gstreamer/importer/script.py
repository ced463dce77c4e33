"""Read a launch line: by itself, in a shell script, or at the top of a console log."""

from __future__ import annotations

import re
from collections.abc import Callable, Sequence

from socsim.data import limits
from socsim.errors import InputError, listed, located
from socsim.hardware.loading import Chip
from socsim.runtimes.gstreamer.elements.table import FACTORIES
from socsim.runtimes.gstreamer.importer.reader import ImportedPipeline, with_hint
from socsim.runtimes.gstreamer.launch.description import Text
from socsim.runtimes.gstreamer.launch.parser import parse_words
from socsim.runtimes.gstreamer.launch.shell import Shell

_PROGRAM = re.compile(r"^(?![ \t]*#).*?\bgst-launch\b", re.MULTILINE)
_WORKLOAD = re.compile(r"""^["']?(runtime|pipeline)["']?\s*:""", re.MULTILINE)
_TRACER_LINE = re.compile(r"^.* GST_TRACER .*$", re.MULTILINE)
_HERE_DOCUMENT = re.compile(
    r"""<<-?[ \t]*["']?(\w{1,40})["']?.{0,200}\n(?:.*\n){0,200}?[ \t]*\1[ \t]*$""", re.MULTILINE
)


def recognises(text: str) -> bool:
    has_command = "gst-launch" in text and bool(_PROGRAM.search(text))  # the first test is much quicker
    return (has_command or _is_a_bare_line(text)) and not _WORKLOAD.search(text)


def read(texts: Sequence[Text]) -> Callable[[Chip], ImportedPipeline]:
    if texts[1:]:
        raise InputError(f"{texts[0].name} already has a launch line", "Import one at a time", texts[1].name)
    content = _TRACER_LINE.sub("", texts[0].content).rstrip()
    with located(texts[0].name):
        limits.check(len(content), limits.MAX_FILE_BYTES, "the script's length", "Give the launch line alone")
    text = Text(_HERE_DOCUMENT.sub(lambda found: "\n" * found[0].count("\n"), content), texts[0].name)
    shell = Shell(text, {})
    words = next(shell.launches(), None) if _PROGRAM.search(text.content) else list(shell.words())
    if not words:
        raise InputError(
            "no command here runs gst-launch-1.0 with a pipeline", "Give the line itself", text.name
        )
    notes, hint = [], ""
    names = dict.fromkeys(name for word in words for name in word.unset)
    if unset := [f"${name}" if name.isalnum() or name.isidentifier() else name for name in names]:
        notes.append(f"The script gives no value for {listed(unset)}, so the line keeps that text as it is.")
        hint = f"The script gives no value for {listed(unset)}: set it before the line"
    if others := [each for each in _PROGRAM.finditer(text.content, shell.offset) if shell.offset]:
        line = text.content.count("\n", 0, others[0].start()) + 1
        notes.append(f"Only the first launch line was read. Line {line} has another: import that by itself.")
    with with_hint(hint):
        pipeline = ImportedPipeline(parse_words(text, words), notes=notes, hint=hint)
    return lambda chip: pipeline


def _is_a_bare_line(text: str) -> bool:
    """Whether the text is a launch line without the command: it has links, and at least one known element."""
    start = re.sub(r"(?m)^\s*#.*$", "", text[:4000]).lstrip()
    if not re.match(r"""["'(]*\s*[\w-]+(\s|!|\.\s*\(|://)""", start):
        return False
    return any(name in FACTORIES for name in re.findall(r"(?:^|!)[\s\\]*([\w-]+)", start)) and "!" in start
