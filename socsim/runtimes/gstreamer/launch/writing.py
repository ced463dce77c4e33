"""Write a pipeline description as a launch line for a shell and gst-launch-1.0."""

from __future__ import annotations

import re
import shlex
from collections import Counter

from socsim.runtimes.gstreamer.launch.description import Description, End, ParsedElement, default_name

_LINE_CHARS = 100
_Part = str | ParsedElement


def launch_chains(description: Description) -> list[str]:
    """Return the chains as lines.

    Elements keep their names, and links keep their order, which numbers request pads.
    """
    chains, referred = _laid_out(description)
    counts: Counter[str] = Counter()
    lines = []
    for chain in chains:
        words = []
        for index, part in enumerate(chain):
            if isinstance(part, str):
                words.append(part)
            elif part.inline and part.name not in referred and _fits_in_a_link(chain, index):
                words.append(shlex.quote(" ".join(part.properties["caps"].value.split())))
            else:
                by_default = default_name(part.factory, counts[part.factory])
                named = part.named or part.name in referred or part.name != by_default
                if not named:
                    counts[part.factory] += 1
                words.append(_element(part, named))
        lines += _wrapped(words)
    return lines


def command(description: Description) -> str:
    return " \\\n  ".join(["gst-launch-1.0", *launch_chains(description)])


def _wrapped(words: list[str]) -> list[str]:
    """Wrap a chain into lines. Every second word is a link, and each further line starts with a link."""
    lines = words[:1]
    for word in words[2::2]:
        if len(lines[-1]) + len(word) > _LINE_CHARS:
            lines.append(f"! {word}")
        else:
            lines[-1] += f" ! {word}"
    return lines


def _laid_out(description: Description) -> tuple[list[list[_Part]], set[str]]:
    """Arrange the links into chains. Also return the elements that are referred to by name."""
    unwritten = dict(description.elements)
    chains: list[list[_Part]] = []
    referred: set[str] = set()

    def part(end: End) -> _Part:
        if end.element in unwritten and not end.pad:
            return unwritten.pop(end.element)
        referred.add(end.element)
        return f"{end.element}.{end.pad}"

    for link in description.links:
        tail = chains[-1][-1] if chains else ""
        if isinstance(tail, str) or link.source != End(tail.name):
            if link.source.pad and link.source.element in unwritten:
                chains.append([unwritten.pop(link.source.element)])
            chains.append([part(link.source)])
        chains[-1] += ["!", part(link.sink)]
    for parsed in unwritten.values():
        chains.append([parsed])
    return chains, referred


def _fits_in_a_link(chain: list[_Part], index: int) -> bool:
    """Whether caps can be written in a link: they need an element on each side, and cannot follow other caps."""
    before = chain[index - 2]
    return 0 < index < len(chain) - 1 and not (isinstance(before, ParsedElement) and before.inline)


def _element(parsed: ParsedElement, named: bool) -> str:
    properties = {key: each.value for key, each in parsed.properties.items()}
    if named:
        properties = {"name": parsed.name, **properties}
    return " ".join([parsed.factory, *(f"{key}={quoted(value)}" for key, value in properties.items())])


def quoted(value: str) -> str:
    """Escape a value for GStreamer, then quote it for the shell."""
    if '"' in value or "\\" in value:
        value = re.sub(r'(["\\])', r"\\\1", value)
    return shlex.quote(value or '""')
