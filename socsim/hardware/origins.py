"""Where each figure of a SoC file comes from.

Any mapping may hold `documented:`, `fitted:` or `assumed:` with a note, which then covers all that is in
it. One figure alone is written `{value: 650MHz, documented: note}`. Beside the note, `doubt: 5%` says
how far off the figures may be.
"""

from __future__ import annotations

import re
from collections.abc import Iterable
from typing import Any, NamedTuple

from socsim.data.validation import KeyPath, brief
from socsim.errors import InputError

KINDS = ("documented", "fitted", "assumed")  # that a SoC file may name
SUREST_FIRST = ("measured", "documented", "fitted", "given", "estimated", "assumed")  # every origin of a time
# The doubt to use where a file states none. Measured and given times have no doubt.
USUAL_DOUBT = {"fitted": 0.2, "estimated": 0.5, "assumed": 0.5}
_PERCENT = re.compile(r"(\d{1,4}(?:\.\d{1,9})?) ?%", re.ASCII)


class Origin(NamedTuple):
    # One of KINDS; "given" if the file or setting names no origin; "measured" for a node's own time.
    kind: str
    note: str = ""
    stated_doubt: float | None = None

    @property
    def doubt(self) -> float:
        """The relative uncertainty. With 0.25, the true figure lies between 1 / 1.25 and 1.25 times this one."""
        return USUAL_DOUBT.get(self.kind, 0) if self.stated_doubt is None else self.stated_doubt


GIVEN = Origin("given")


def least_sure(kinds: Iterable[str]) -> str:
    """Return the origin of a time that is made of several figures."""
    return max(kinds, key=SUREST_FIRST.index, default="assumed")


def take_origins(tree: Any, found: dict[KeyPath, Origin], path: KeyPath = (), origin: Origin = GIVEN) -> Any:
    """Return the tree without its origin keys, and store the origin of each figure in `found`."""
    if tree is None:  # an empty value removes what an extended file gave
        for gone in [each for each in found if each[: len(path)] == path]:
            del found[gone]
        return None
    if not isinstance(tree, dict):
        found[path] = origin
        return tree
    origin = next((Origin(kind, str(tree[kind] or "")) for kind in KINDS if kind in tree), origin)
    if "doubt" in tree:
        origin = origin._replace(stated_doubt=_share(tree["doubt"], path))
    rest = {key: value for key, value in tree.items() if key not in (*KINDS, "doubt")}
    if list(rest) == ["value"]:
        return take_origins(rest["value"], found, path, origin)
    return {key: take_origins(value, found, (*path, key), origin) for key, value in rest.items()}


def _share(given: Any, path: KeyPath) -> float:
    if not (found := _PERCENT.fullmatch(str(given).strip())):
        where = ".".join(map(str, (*path, "doubt")))
        raise InputError(
            f"{where} is {brief(given)}, which is not a percentage", "Write it like 'doubt: 20%'"
        )
    return float(found[1]) / 100
