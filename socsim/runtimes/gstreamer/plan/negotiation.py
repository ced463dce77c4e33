"""Caps negotiation in two passes: find each pad's allowed caps going upstream, then fixate them going downstream."""

from __future__ import annotations

from collections.abc import Sequence

from socsim.data.units import parse_rate_hz
from socsim.errors import VerifyError, located
from socsim.runtimes.gstreamer.caps import Caps, Structure, intersect, to_text
from socsim.runtimes.gstreamer.declaration import Declared
from socsim.runtimes.gstreamer.pads import Pad
from socsim.runtimes.gstreamer.video import RAW

_CONVERTERS = {
    "format": "Put a videoconvert between them",
    "width": "Put a videoscale between them",
    "height": "Put a videoscale between them",
    "framerate": "Put a videorate between them",
    "features": "Put a converter between them that moves the picture to that memory",
}


def negotiate(elements: Sequence[Declared]) -> None:
    """The elements must be in topological order."""
    takes: dict[Pad, Caps] = {}  # by input: the caps that it and everything downstream accept
    for element in reversed(elements):
        downstream = {pad: _common_caps(pad, element.gives(pad), takes[pad.peer]) for pad in element.outputs}
        for pad in element.inputs:
            with located(element.position):
                takes[pad] = intersect(element.accepted(pad, downstream), pad.template.caps)
            if not takes[pad]:
                raise _nothing_fits(element, pad, downstream)
    for element in elements:
        for pad in element.outputs:
            with located(element.position):
                offered = intersect(element.offered(pad), element.gives(pad)) or element.gives(pad)
                options = _common_caps(pad, offered, takes[pad.peer])
            with located(pad.position):
                pad.caps = pad.peer.caps = element.fixate(pad, options)
                pad.shape = pad.peer.shape = element.shape(pad)
                parse_rate_hz(float(pad.rate_fps), bare=True)


def _common_caps(pad: Pad, gives: Caps, takes: Caps) -> Caps:
    if both := intersect(takes, gives):
        return both
    given, taken, key = _closest_conflict(gives, takes)
    raise VerifyError(
        f"'{pad.element}' cannot be linked to '{pad.peer.element}': it gives {_describe(given, key)}, "
        f"and from there on the pipeline takes {_describe(taken, key)}",
        _fix(given, taken, key),
        str(pad.position),
    )


def _nothing_fits(element: Declared, pad: Pad, downstream: dict[Pad, Caps]) -> VerifyError:
    """Report the first output that needs caps which the element cannot produce, or which an earlier branch excludes."""
    asked: dict[Pad, Caps] = {}
    gives = intersect(element.accepted(pad, asked), pad.template.caps) or pad.template.caps
    for output, allowed in downstream.items():
        asked[output] = allowed
        narrowed = intersect(element.accepted(pad, asked), pad.template.caps)
        if not narrowed:
            _common_caps(output, tuple(map(element.carried, gives)), allowed)
            break
        gives = narrowed
    cause = f"no input lets '{element.name}' give what the pipeline takes after it"
    return VerifyError(cause, "Check the caps after it", str(element.position))


def _closest_conflict(gives: Caps, takes: Caps) -> tuple[Structure, Structure, str]:
    misses = [(given, taken, given.conflict(taken) or "") for given in gives for taken in takes]
    return min(misses, key=lambda miss: (miss[2] == "media", miss[2] == "features"))


def _describe(caps: Structure, key: str) -> str:
    if key == "media":
        return caps.media
    return caps.features if key == "features" else f"{key}={to_text(caps[key])}"


def _fix(given: Structure, taken: Structure, key: str) -> str:
    if key != "media":
        converter = _CONVERTERS.get(key) if RAW in (given.media, taken.media) else None
        return f"{converter}, or change the caps" if converter else "Change the caps"
    if RAW not in (given.media, taken.media):
        return "Put the element between them that turns one into the other"
    if given.media == RAW:
        return f"Put the element between them that makes {taken.media}, such as an encoder"
    return "Put the element between them that makes raw video, such as a decoder"
