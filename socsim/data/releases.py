"""SDK release numbers, in the spellings that people use."""

from __future__ import annotations

import re
from typing import Annotated, Any

from pydantic import WithJsonSchema

from socsim.data.units import parsed_by
from socsim.data.validation import brief
from socsim.errors import InputError

_RELEASE = re.compile(r"v?(\d{1,4})(?:[._](\d{1,4}))?(?:[._]\d{1,4}){0,3}", re.ASCII)


def release_name(given: Any) -> str:
    """Return the canonical form, such as `8.6` for 8.6, 08.06 or TI's 08_06_01_03."""
    if not (found := _RELEASE.fullmatch(str(given).strip().lower())):
        raise InputError(f"{brief(given)} is not the number of an SDK", "Write it like 9.0 or 11.01.00")
    return f"{int(found[1])}.{int(found[2] or 0)}"


Release = Annotated[str, parsed_by(release_name), WithJsonSchema({"type": ["string", "number"]})]
