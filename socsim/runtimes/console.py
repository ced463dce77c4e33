"""Text that was logged from a terminal, or pasted from a forum or a chat."""

import re
import textwrap

# Colour and cursor codes, also as `cat -v` and some forums show them, and characters that are not visible.
_CONTROL_CODES = re.compile(r"(?:\x1b|\^\[|\\033|\\e)\[[0-9;?]{0,20}[A-Za-z]|[\x00\u200b\ufeff]")
_FENCED = re.compile(r"(?P<before>\s*+)```[\w-]*+[ \t]*+(?P<inside>\n[^`]*+(?:`(?!``)[^`]*+)*+)```\s*+")


def clean_text(text: str) -> str:
    """Remove what copying adds: control codes, no-break spaces, a Markdown fence, and a common indent.

    Every line keeps its number.
    """
    text = _CONTROL_CODES.sub("", text).replace("\xa0", " ").replace("\u202f", " ")
    if fenced := _FENCED.fullmatch(text):
        text = fenced["before"] + fenced["inside"]
    return textwrap.dedent(text) if re.match(r"\n*[ \t]", text) else text
