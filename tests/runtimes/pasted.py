"""The forms that a file takes when it is copied from a terminal, a forum or a chat."""

import textwrap

PASTED = {
    "fenced": lambda text: f"```yaml\n{text}```\n",
    "indented": lambda text: textwrap.indent(text, "    "),
    "coloured": lambda text: "".join(f"\x1b[0;32m{line}\x1b[0m\n" for line in text.splitlines()) + "\x00",
}
