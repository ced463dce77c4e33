"""Fonts for the letters that Matplotlib's own font lacks, such as Chinese ones."""

from __future__ import annotations

import logging
from contextlib import suppress
from functools import cache

from matplotlib.font_manager import FontEntry, findfont, findSystemFonts, fontManager, get_font
from matplotlib.text import Text

_PLACEHOLDER_FONT = "Last Resort"  # Matplotlib's; it draws every letter as a box


def add_fallback_fonts(text: Text) -> None:
    """Add installed fonts to the text's own, until each of its letters has one."""
    own = get_font(findfont(text.get_fontproperties()))
    letters = dict.fromkeys(filter(str.isprintable, text.get_text()))
    families = [_family_with(letter) for letter in letters if not own.get_char_index(ord(letter))]
    if None in families:
        _warn_once()
    text.set_fontfamily(list(dict.fromkeys([*text.get_fontfamily(), *filter(None, families)])))


@cache
def _family_with(letter: str) -> str | None:
    for font in _installed_fonts():
        with suppress(OSError, RuntimeError):  # Matplotlib's list may name a font that has been removed
            if get_font(font.fname).get_char_index(ord(letter)):
                return font.name
    return None


@cache
def _installed_fonts() -> list[FontEntry]:
    """Return the regular font of each family: sans-serif first, and Simplified Chinese first among those."""
    # Matplotlib lists the fonts when it is first used, and does not see those that were installed since.
    for path in sorted(set(findSystemFonts()) - {font.fname for font in fontManager.ttflist}):
        with suppress(OSError, RuntimeError):  # it cannot read every kind of font
            fontManager.addfont(path)
    families: dict[str, FontEntry] = {}
    for font in sorted(fontManager.ttflist, key=_is_styled):
        if not font.name.startswith(_PLACEHOLDER_FONT):
            families.setdefault(font.name, font)
    order = sorted(families, key=lambda name: ("Sans" not in name, not name.endswith(" SC"), name))
    return [families[name] for name in order]


def _is_styled(font: FontEntry) -> bool:
    """A bold or italic font may lack letters that the regular one has."""
    return font.style != "normal" or font.weight not in (400, "normal", "regular")


@cache
def _warn_once() -> None:
    logging.getLogger(__name__).warning(
        "No installed font has all the letters of your names, so the charts show boxes for some. "
        "Install a font that has them: for Chinese, Japanese and Korean, Noto Sans CJK (fonts-noto-cjk in Debian)."
    )
