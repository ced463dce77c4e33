"""The window of time that a chart shows."""

from __future__ import annotations

from numbers import Real
from typing import cast

from socsim.analysis.run import Run
from socsim.data import limits
from socsim.data.units import NS_PER_MS
from socsim.engine.trace import Window
from socsim.errors import InputError

_OPENING_FRAMES = 9
_MAX_OPENING_EXECUTIONS = 1500


def opening_window(run: Run) -> Window:
    """Return the time from the start until the pipeline is full and a few more frames have ended."""
    ends_ns = [each.end_ns[min(_OPENING_FRAMES, len(each.end_ns)) - 1] for each in run.frames.values()]
    return 0, int(min(max(ends_ns), run.rows["end_ns"][:_MAX_OPENING_EXECUTIONS][-1]))


def chosen_window(run: Run, start_ms: float | None, end_ms: float | None) -> Window:
    """Check the window that a user asks for. With no end, it is as long as the opening window."""
    start_ns = 0 if start_ms is None else _time_ns("start_ms", start_ms)
    end_ns = start_ns + opening_window(run)[1] if end_ms is None else _time_ns("end_ms", end_ms)
    if end_ns <= start_ns:
        cause = f"the window from {start_ns / NS_PER_MS:,} to {end_ns / NS_PER_MS:,} ms is empty"
        raise InputError(cause, "Give an end_ms that is later than start_ms")
    last_ns = run.trace.slices[-1].window_ns[1] if run.trace.slices else int(run.rows["end_ns"][-1])
    if start_ns >= last_ns or end_ns <= 0:
        cause = f"the window is outside the run, which lasts from 0 to {last_ns / NS_PER_MS:,.1f} ms"
        raise InputError(cause, "Choose times inside it, or simulate more frames")
    return start_ns, end_ns


def _time_ns(name: str, time_ms: object) -> int:
    is_number = isinstance(time_ms, Real) and not isinstance(time_ms, bool)
    if not (is_number and abs(cast(float, time_ms)) <= limits.MAX_RUN_NS / NS_PER_MS):
        raise InputError(f"{name} is {time_ms!r}", "Give a number of milliseconds, such as 250")
    return round(float(cast(float, time_ms)) * NS_PER_MS)
