"""Logging by zone, as in the Khronos sample runtime.

Each zone is the standard logger `socsim.vx.<zone>`. The zones whose bits are set in the hexadecimal
VX_ZONE_MASK are also printed on standard error, however logging is set up.
"""

from __future__ import annotations

import logging
import os
import re
import sys

from socsim.errors import InputError

ZONES = (
    "error", "warning", "api", "info", "perf", "context", "osal", "reference", "array", "image", "scalar",
    "kernel", "graph", "node", "parameter", "delay", "target", "log",
)  # fmt: skip
_LEVELS = {"error": logging.ERROR, "warning": logging.WARNING, "info": logging.INFO}
_LOGGERS = {zone: logging.getLogger(f"socsim.vx.{zone}") for zone in ZONES}
logging.getLogger("socsim.vx").addHandler(logging.NullHandler())


def zones_on() -> set[str]:
    """Return the zones that are enabled. Call it before you build many messages."""
    mask = _mask()
    return {
        zone
        for bit, zone in enumerate(ZONES)
        if mask >> bit & 1 or _LOGGERS[zone].isEnabledFor(_LEVELS.get(zone, logging.DEBUG))
    }


def log(zone: str, message: str) -> None:
    if _mask() >> ZONES.index(zone) & 1:
        print(f"[VX_ZONE_{zone.upper()}] {message}", file=sys.stderr)
    _LOGGERS[zone].log(_LEVELS.get(zone, logging.DEBUG), "%s", message)


def _mask() -> int:
    text = os.environ.get("VX_ZONE_MASK", "").strip() or "0"
    if not re.fullmatch(r"(0x)?[0-9a-f]{1,16}", text, re.IGNORECASE):
        fix = "Write it like 0x3 for errors and warnings, or ffffffff for every zone"
        raise InputError(f"'{text}' is not a hexadecimal mask", fix, "VX_ZONE_MASK")
    return int(text, 16)
