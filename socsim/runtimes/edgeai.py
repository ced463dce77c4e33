"""The configuration file of TI's Edge AI applications: flows from an input, through a model, to an output."""

from __future__ import annotations

import itertools
import os
import re
from collections.abc import Iterator, Sequence
from pathlib import Path
from typing import Annotated, Any, NamedTuple, TypeVar

from pydantic import ConfigDict, Field

from socsim.data import limits
from socsim.data.documents import Document, Section
from socsim.errors import InputError, located, suggest
from socsim.hardware.soc import Soc
from socsim.networks.recipes import Recipe, recipe_of

Side = Annotated[int, Field(ge=2, le=8192)]
Offset = Annotated[int, Field(ge=0, le=8191)]
Window = tuple[Offset, Offset, Side, Side]  # left, top, width and height
Share = Annotated[float, Field(ge=0, le=1)]

SCALERS = ("VPAC_MSC1", "VPAC_MSC2", "VPAC2_MSC1", "VPAC2_MSC2")
VISSES = ("VPAC_VISS1", "VPAC2_VISS1")
LDCS = ("VPAC_LDC1", "VPAC2_LDC1")
C7XS = ("DSP_C7_1", "DSP_C7_2", "DSP_C7_3", "DSP_C7_4")
_MAX_FLOWS = 64


class Entry(Section):
    """A section of the file. Unknown keys are ignored, as TI's applications ignore them."""

    model_config = ConfigDict(extra="ignore")


class Sized(Entry):
    width: Side
    height: Side


class _ModelEntry(Entry):
    model_path: Annotated[str, Field(min_length=1)]
    viz_threshold: Share | None = None
    alpha: Share | None = None
    top: Annotated[int, Field(ge=0, le=100)] | None = Field(None, alias="topN")

    model_config = ConfigDict(protected_namespaces=())


class _Sections(Entry):
    title: str | None = None
    inputs: dict[str, Any]
    models: dict[str, Any] | None = None
    outputs: dict[str, Any]
    flows: Annotated[dict[str, Any], Field(min_length=1)]


class Network(NamedTuple):
    path: str
    recipe: Recipe
    size: tuple[int, int]
    entry: _ModelEntry


class Flow(NamedTuple):
    name: str
    input: str
    network: Network | None
    output: str
    windows: Sequence[Window]  # one for each channel; without any, the picture fills the output


Checked = TypeVar("Checked", bound=Entry)


def is_configuration(text: str) -> bool:
    return all(
        re.search(rf"""^["']?{key}["']?[ \t]*:""", text, re.MULTILINE)
        for key in ("inputs", "outputs", "flows")
    )


def has_openvx_flows(text: str) -> bool:
    """Whether the file is for edgeai-tiovx-apps, whose flows have a `pipeline` key.

    In edgeai-gst-apps they are lists.
    """
    return bool(re.search(r"""^(?:[ \t]+|[^#\n]*[{,][ \t]*)["']?pipeline["']?[ \t]*:""", text, re.MULTILINE))


def identifier(name: str) -> str:
    return re.sub(r"\W", "_", name, flags=re.ASCII)


def round_robin(soc: Soc, targets: Sequence[str]) -> Iterator[str]:
    """Cycle through those of the targets that the chip has, as TI's applications do.

    If it has none, give the first, so that verify reports the missing target.
    """
    return itertools.cycle([each for each in targets if soc.has_target(each)] or targets[:1])


def other_scaler(soc: Soc, target: str) -> str:
    """Return the scaler for a second pass, after a first pass on `target`."""
    scalers = [each for each in SCALERS if soc.has_target(each)] or [target]
    return scalers[-1 - scalers.index(target)]


class Configuration:
    """A configuration file. Only the entries that a flow uses are checked, because files list many unused ones."""

    def __init__(self, text: str, name: str) -> None:
        self.document = Document.parse(text, name)
        self.sections = self.document.validate(_Sections)
        with located(self.document.place("flows")):
            limits.check(len(self.sections.flows), _MAX_FLOWS, "the number of flows", "Use fewer")

    def entry(self, kind: type[Checked], section: str, name: str) -> Checked:
        return self.document.validate(kind, getattr(self.sections, section)[name] or {}, (section, name))

    def flow(self, name: str, route: Sequence[str | None], windows: Sequence[Window]) -> Flow:
        """`route` names the input, the model if there is one, and the output."""
        for section, key in zip(("inputs", "models", "outputs"), route, strict=True):
            known = getattr(self.sections, section) or {}
            if key not in known and (key or section != "models"):
                place = self.document.place("flows", name)
                raise InputError(f"'{section}' has no '{key}'", suggest(str(key), known), place)
        source, model, output = route
        flow = Flow(name, str(source), self._network(model) if model else None, str(output), windows)
        canvas = self.entry(Sized, "outputs", flow.output)
        for left, top, width, height in windows:
            if left + width > canvas.width or top + height > canvas.height:
                raise InputError(
                    f"the window {[left, top, width, height]} reaches outside {canvas.width}x{canvas.height}",
                    "Move it, or make it smaller",
                    self.document.place("flows", name),
                )
        return flow

    def _network(self, name: str) -> Network:
        entry = self.entry(_ModelEntry, "models", name)
        here = Path(self.document.name).parent / entry.model_path
        path = str(here.resolve()) if os.path.exists(here) else entry.model_path  # noqa: PTH110
        with located(self.document.place("models", name, "model_path")):
            recipe = recipe_of(Path(path))
            if recipe.size is None:
                raise InputError(f"the input of {recipe.model.name} has no fixed size", "Export it with one")
        return Network(path, recipe, recipe.size, entry)
