"""A plan's pipeline as a shell script, with its settings written into the line."""

from __future__ import annotations

from dataclasses import replace

from socsim.runtimes.gstreamer.element import Element
from socsim.runtimes.gstreamer.launch.description import Assignment, Description, ParsedElement
from socsim.runtimes.gstreamer.launch.writing import command
from socsim.runtimes.gstreamer.plan.model import PipelinePlan
from socsim.runtimes.gstreamer.plan.settings import CHILD, key_of
from socsim.runtimes.gstreamer.spec import Spec


def launch_script(plan: PipelinePlan) -> str:
    spec = plan.workload.spec
    assert isinstance(spec, Spec)
    mentions = dict(plan.description.elements)
    for name, settings in spec.elements.items():
        for key, value in settings.items():
            if value is not None:
                mentions[name] = _with_setting(mentions[name], plan.elements[name], key_of(key), value)
    return f"#!/bin/sh\n{command(Description(mentions, plan.description.links))}\n"


def _with_setting(parsed: ParsedElement, element: Element, key: str, given: object) -> ParsedElement:
    child, _, name = key.rpartition(CHILD)
    declared, values = element.all_properties(), element.values
    if pad := element.pad(child):
        declared, values = {each.name: each for each in pad.template.properties}, pad.values
    if name in declared and declared[name].socsim_only:
        return parsed
    text = declared[name].to_text(values[name]) if name in declared else str(given)
    others = {spelling: each for spelling, each in parsed.properties.items() if key_of(spelling) != key}
    return replace(
        parsed,
        properties=others | {key: Assignment(text, parsed.position)},
        inline=parsed.inline and key == "caps",
    )
