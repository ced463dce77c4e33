"""Find a SoC by any of its names. A bundled file lists its other names under `also_called`."""

from __future__ import annotations

import difflib
import re
from functools import cache
from pathlib import Path

from socsim.data.documents import Document, bundled_names, find_file
from socsim.data.files import bundled_folder
from socsim.errors import InputError

_FOLDER = "hw_models"
_MIN_SIMILARITY = 0.75  # between a misspelt word and the right one


def find_soc(name: str | Path, beside: Path = Path()) -> Path:
    """Return the user's file, relative to `beside`, or else the file of the bundled SoC with that name."""
    try:
        return find_file(name, _FOLDER, "SoC", beside)
    except InputError as error:
        given = str(name)
        for known, chip in chips_by_name().items():
            if _letters(known) == _letters(given):
                return bundled_folder(_FOLDER) / f"{chip}.yaml"
        raise InputError(error.cause, _fix(given)) from None


@cache
def chips_by_name() -> dict[str, str]:
    """Map every name of every bundled SoC to its main name."""
    own = {chip: chip for chip in bundled_names(_FOLDER)}
    trees = {chip: Document.read(bundled_folder(_FOLDER) / f"{chip}.yaml").tree for chip in own}
    return own | {other: chip for chip, tree in trees.items() for other in tree.get("also_called", ())}


def _fix(given: str) -> str:
    meant = {chip: name for name, chip in reversed(chips_by_name().items()) if _is_typo(given, name)}
    if len(meant) == 1:
        return f"Did you mean '{next(iter(meant.values()))}'?"
    return f"Choose from {', '.join(bundled_names(_FOLDER))}; 'socsim list socs' gives their other names."


def _is_typo(given: str, name: str) -> bool:
    """Whether `given` is `name` with characters out of order, or with a plain word misspelt.

    One different character in a part number means another SoC: AM62P is not a misspelling of AM62A.
    """
    if sorted(_letters(given)) == sorted(_letters(name)):
        return True
    typed, words = re.split(r"[-_\s]+", given.strip().lower()), name.split("_")
    return len(typed) == len(words) and all(map(_is_same_word, typed, words))


def _is_same_word(typed: str, word: str) -> bool:
    if typed.isalpha() and word.isalpha() and len(word) > 3:
        return difflib.SequenceMatcher(None, typed, word).ratio() >= _MIN_SIMILARITY
    return typed == word


def _letters(name: str) -> str:
    return re.sub(r"[-_\s]", "", name.lower())
