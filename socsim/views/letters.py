"""Fitting users' names into little room."""

from __future__ import annotations

import unicodedata


def short(name: str, max_letters: int = 28) -> str:
    return name if len(name) <= max_letters else f"{name[: max_letters - 1]}\u2026"


def width_in_letters(text: str) -> int:
    """A Chinese, Japanese or Korean letter is as wide as two Latin ones."""
    return sum(2 if unicodedata.east_asian_width(letter) in "WF" else 1 for letter in text)
