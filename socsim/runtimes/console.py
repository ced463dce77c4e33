"""Text that was copied or logged from a terminal."""

import re

# Colour and cursor codes, also as `cat -v` and some forums show them, and characters that are not visible.
_CONTROL_CODES = re.compile(r"(?:\x1b|\^\[|\\033|\\e)\[[0-9;?]{0,20}[A-Za-z]|[\x00\u200b\ufeff]")


def visible_text(text: str) -> str:
    """Return the text as a terminal shows it: without control codes, and with plain spaces for no-break spaces."""
    return _CONTROL_CODES.sub("", text).replace("\xa0", " ").replace("\u202f", " ")
