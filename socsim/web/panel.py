"""The fields of the page's panel of settings."""

from __future__ import annotations

from collections.abc import Iterator
from functools import cache
from typing import Any, NamedTuple

from socsim.analysis.figures import Summary
from socsim.data.units import NS_PER_MS
from socsim.explore.points import present_value
from socsim.hardware.loading import socs_with
from socsim.plan.model import Plan
from socsim.runtimes.controls import BUFFERS, OPTIONS, TARGETS, TIMES, Control
from socsim.simulation.loading import runtime_of
from socsim.views.commands import as_typed

VARIABLES, SOC = "Variables", "SoC and clocks"
_GROUPS = (VARIABLES, BUFFERS, TARGETS, TIMES, SOC, OPTIONS)


class Field(NamedTuple):
    label: str
    setting: str
    text: str  # the value, as one types it
    hint: str  # what holds while the field is empty
    choices: tuple[str, ...]
    is_count: bool


def panel_fields(plan: Plan, summary: Summary, own_soc: str | None) -> dict[str, list[Field]]:
    """Return the fields by group. `own_soc` is the SoC that the workload has without the page's settings."""
    workload = plan.workload
    controls = [
        *(Control(VARIABLES, name, f"vars.{name}", value) for name, value in workload.spec.vars.items()),
        *runtime_of(workload).controls(plan),
        *_soc_controls(plan, summary, own_soc),
        Control(OPTIONS, "frames", "frames", plan.frames),
    ]
    groups: dict[str, list[Field]] = {group: [] for group in _GROUPS}
    for control in controls:
        value = control.value
        if value is None:
            value = present_value(workload, control.setting, filled_in=True)
        choices = (False, True) if isinstance(value, bool) else control.choices
        if choices and value not in choices:
            choices = (value, *choices)
        if len(choices) != 1:
            texts = tuple(map(_text, choices))
            hint, is_count = _hint(control), type(value) is int
            groups[control.group].append(
                Field(control.label, control.setting, _text(value), hint, texts, is_count)
            )
    return {group: fields for group, fields in groups.items() if fields}


def _text(value: Any) -> str:
    return "" if value is None else as_typed(value)


def _hint(control: Control) -> str:
    return "default" if control.default_ns is None else f"{control.default_ns / NS_PER_MS:.4g}ms"


def _soc_controls(plan: Plan, summary: Summary, own_soc: str | None) -> Iterator[Control]:
    soc, spec = plan.chip.soc, plan.workload.spec
    socs = dict.fromkeys([*_bundled_socs(runtime_of(plan.workload).Section.KEY), own_soc or spec.soc])
    yield Control(SOC, "SoC", "soc", spec.soc, tuple(socs))
    if soc.power_modes:
        yield Control(SOC, "power mode", "soc.power_mode", soc.power_mode, tuple(soc.power_modes))
    for name in summary["engines"]:
        if name in soc.engines:
            clock = f"{soc.engines[name].clock_hz / 1e6:.10g}MHz"
            yield Control(SOC, f"{name} clock", f"soc.engines.{name}.clock", clock)
    if soc.ddr.rate_mt_s:
        rate_mt_s = soc.ddr.rate_mt_s
        yield Control(
            SOC, "DDR rate (MT/s)", "soc.ddr.rate_mt_s", int(rate_mt_s) if rate_mt_s % 1 == 0 else rate_mt_s
        )


@cache
def _bundled_socs(runtime: str) -> list[str]:
    return socs_with(runtime)
