"""Read a log of GStreamer's `latency` tracer, or of GstShark's `proctime` tracer."""

from __future__ import annotations

import re
from collections import defaultdict
from dataclasses import dataclass, field

from socsim.data.units import NS_PER_S

_RECORD = re.compile(r"(?<![\w-])(element-latency|latency|proctime), ([\w-]+=\(string\).{0,1000});")
_FIELD = re.compile(r'([\w-]+)=\(\w+\)("(?:\\.|[^"\\])*+"|[^,]*)')
_CLOCK = re.compile(r"([0-9]{1,4}):([0-9]{2}):([0-9]{2}\.[0-9]{1,9})")


@dataclass
class TracerLog:
    # From a buffer's arrival at an element to its next push, waiting included.
    element_ns: dict[str, list[int]] = field(default_factory=lambda: defaultdict(list))
    # By sink, then by source: when each buffer arrived, and how long ago it left the source.
    arrivals_ns: dict[str, dict[str, list[tuple[int, int]]]] = field(default_factory=dict)


def recognises(text: str) -> bool:
    return " GST_TRACER " in text


def read_log(text: str) -> TracerLog:
    """A record that is interrupted by other output is skipped."""
    log = TracerLog()
    for kind, body in _RECORD.findall(text):
        fields = {key: value.strip('"').replace("\\", "") for key, value in _FIELD.findall(body)}
        time_ns, at_ns = _ns(fields.get("time", "")), _ns(fields.get("ts", ""))
        if time_ns is None:
            continue
        if kind != "latency" and "element" in fields:
            log.element_ns[fields["element"]].append(time_ns)
        elif at_ns is not None and "sink-element" in fields:
            by_source = log.arrivals_ns.setdefault(fields["sink-element"], {})
            by_source.setdefault(fields.get("src-element", ""), []).append((at_ns, time_ns))
    return log


def _ns(text: str) -> int | None:
    if found := _CLOCK.fullmatch(text):
        return round((int(found[1]) * 3600 + int(found[2]) * 60 + float(found[3])) * NS_PER_S)
    return int(text) if re.fullmatch(r"[0-9]{1,18}", text) else None
