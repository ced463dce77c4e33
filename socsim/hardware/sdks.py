"""Releases of a vendor's SDK. A SoC file lists under `sdks` the figures that differ in each."""

from __future__ import annotations

from collections.abc import Iterable, Sequence

from socsim.data.documents import Document, Tree
from socsim.data.releases import release_name
from socsim.errors import InputError, located


def sections_of(document: Document) -> dict[str, Tree | None]:
    """Return one file's figures for each release. An empty value removes an inherited release."""
    sections = document.tree.get("sdks") or {}
    with located(document.place("sdks")):
        if not (
            isinstance(sections, dict) and all(isinstance(each, dict | None) for each in sections.values())
        ):
            fix = 'Write it like sdks: {"9.0": {engines: {viss: {clock: 600MHz}}}}'
            raise InputError("'sdks' must give the figures of each release", fix)
        return {release_name(name): section for name, section in sections.items()}


def releases_in(documents: Iterable[Document]) -> list[str]:
    """Return the releases, oldest first. In `documents`, each file extends the one before it."""
    sections = {name: section for each in documents for name, section in sections_of(each).items()}
    return sorted((name for name, section in sections.items() if section is not None), key=_order)


def nearest_release(asked: str | None, releases: Sequence[str]) -> str | None:
    """Return the newest release that is not newer than `asked`, or else the oldest."""
    if asked is None or not releases:
        return None
    return next((each for each in reversed(releases) if _order(each) <= _order(asked)), releases[0])


def _order(release: str) -> list[int]:
    return [int(each) for each in release.split(".")]
