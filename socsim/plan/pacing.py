"""Turn a node's period and clock keys into its pace."""

from __future__ import annotations

from typing import Literal

from socsim.data.units import format_time
from socsim.errors import VerifyError
from socsim.plan.model import Pace
from socsim.workload.devices import DeviceClock

_KEYS_OF = {"source": ("exposure", "readout"), "display": ("scanout",)}
_ANY_CLOCK = ("phase", "drift", "jitter")


def pace_of(
    clock: DeviceClock, period_ns: int, kind: Literal["source", "display"], is_real: bool = True
) -> Pace:
    """`is_real` is false for a node with a measured time and a period. It has no read-out, and a known phase."""
    check_clock_keys(clock, *_ANY_CLOCK, *(_KEYS_OF[kind] if is_real else ()))
    period_ns = max(round(period_ns / (1 + (clock.drift_ppm or 0) / 1e6)), 1)
    lines_ns = clock.readout_ns if kind == "source" else clock.scanout_ns
    if 2 * clock.jitter_ns >= period_ns:
        raise VerifyError(
            "the jitter is half the period or more", f"Give less than {format_time(period_ns // 2)}"
        )
    if (lines_ns or 0) > period_ns * 1.01:
        raise VerifyError(
            f"the {_KEYS_OF[kind][-1]} is longer than the period", f"Give at most {format_time(period_ns)}"
        )
    phase_ns = (clock.phase_ns or 0) % period_ns
    if not is_real:
        return Pace(period_ns, kind, phase_ns, jitter_ns=clock.jitter_ns)
    return Pace(
        period_ns,
        kind,
        phase_ns,
        jitter_ns=clock.jitter_ns,
        lines_ns=period_ns if lines_ns is None else min(max(lines_ns, 1), period_ns),
        exposure_ns=period_ns if clock.exposure_ns is None else clock.exposure_ns,
        has_any_phase=clock.phase_ns is None,
        has_drift=clock.drift_ppm is not None,
    )


def check_clock_keys(clock: DeviceClock, *allowed: str) -> None:
    for key in clock.clock_keys():
        if key not in allowed:
            whose = {"exposure": "a camera", "readout": "a camera", "scanout": "a display"}.get(key)
            fix = "Remove it, or move it to that node"
            raise VerifyError(
                f"only {whose or 'a camera, a display or a node with a period'} has '{key}'", fix
            )
