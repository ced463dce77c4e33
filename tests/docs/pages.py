"""The manual's pages, and the parts of a page."""

import re
from pathlib import Path

ROOT = Path(__file__).parents[2]
PAGES = [ROOT / "README.md", *sorted((ROOT / "docs").glob("*.md"))]
BLOCK = re.compile(r'^```(\w+)(?: title="([^"]+)")?\n(.*?)^```', re.M | re.S)


def prose(text):
    """Return the text outside the blocks of code, on one line."""
    return " ".join(BLOCK.sub("", text).split())
