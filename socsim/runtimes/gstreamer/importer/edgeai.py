"""Import a configuration of edgeai-gst-apps, as the single pipeline that TI's OpTIFlow builds from it."""

from __future__ import annotations

from collections import defaultdict
from collections.abc import Callable, Iterator, Sequence
from functools import partial
from typing import Any

from socsim.errors import InputError, located
from socsim.hardware.loading import Chip
from socsim.kernels.vpac.msc import first_step
from socsim.runtimes import edgeai
from socsim.runtimes.edgeai import Configuration, Entry, Flow, Network, Window, identifier
from socsim.runtimes.gstreamer.importer.edgeai_ends import Input, Output, sink_chain, source_chain
from socsim.runtimes.gstreamer.importer.reader import ImportedPipeline
from socsim.runtimes.gstreamer.launch.description import Text
from socsim.runtimes.gstreamer.launch.parser import parse_launch
from socsim.runtimes.gstreamer.launch.writing import quoted

_FLOWS_PER_SCALER = 2
_DISPLAYED_BUFFERS = 4

Size = tuple[int, int]


class _FlowEntry(Entry):
    input: str
    model: str | None
    output: str
    window: Window | None = None


def recognises(text: str) -> bool:
    return edgeai.is_configuration(text) and not edgeai.has_openvx_flows(text)


def read(texts: Sequence[Text]) -> Callable[[Chip], ImportedPipeline]:
    if texts[1:]:
        raise InputError(f"{texts[0].name} is a configuration too", "Import one at a time", texts[1].name)
    return partial(_pipeline, Configuration(texts[0].content, texts[0].name))


def _pipeline(configuration: Configuration, chip: Chip) -> ImportedPipeline:
    line = _LineBuilder(configuration, chip)
    description = parse_launch(
        Text("\n".join(line.chains), f"{configuration.document.name}, as a launch line")
    )
    return ImportedPipeline(description, line.settings, list(dict.fromkeys(line.notes)))


def _caps(size: Size) -> str:
    return f"video/x-raw,width={size[0]},height={size[1]}"


class _LineBuilder:
    def __init__(self, configuration: Configuration, chip: Chip) -> None:
        self.configuration, self.chip, self.place = configuration, chip, configuration.document.place
        self.chains: list[str] = []
        self.settings: dict[str, dict[str, Any]] = {}
        self.notes = ["This is the single pipeline that TI's OpTIFlow builds from the configuration."]
        self.scalers, self.visses, self.ldcs, self.cores = (
            edgeai.round_robin(chip.soc, each)
            for each in (edgeai.SCALERS, edgeai.VISSES, edgeai.LDCS, edgeai.C7XS)
        )
        self.flows = [self._flow(name, items) for name, items in configuration.sections.flows.items()]
        self.inputs = {each.input: configuration.entry(Input, "inputs", each.input) for each in self.flows}
        self.outputs = {
            each.output: configuration.entry(Output, "outputs", each.output) for each in self.flows
        }
        self.shown: dict[str, list[Flow]] = defaultdict(list)  # by output
        for flow in self.flows:
            self.shown[flow.output].append(flow)
        for name in self.inputs:
            self._add_input(name, [each for each in self.flows if each.input == name])
        for name, flows in self.shown.items():
            self._add_output(name, flows)

    def _flow(self, name: str, items: Any) -> Flow:
        if not (isinstance(items, list) and 3 <= len(items) <= 5):
            fix = "Write it as [input, model, output], or with a window: [input, model, output, [x, y, width, height]]"
            raise InputError("this is not a flow", fix, self.place("flows", name))
        tree = dict(zip(_FlowEntry.model_fields, items, strict=False))
        listed = self.configuration.document.validate(_FlowEntry, tree, ("flows", name))
        route = listed.input, listed.model, listed.output
        return self.configuration.flow(name, route, [listed.window] if listed.window else [])

    def _add_input(self, name: str, flows: list[Flow]) -> None:
        with located(self.place("inputs", name)):
            start = source_chain(source := identifier(name), self.inputs[name], self.visses, self.ldcs)
        if start.caps:
            self.settings[source] = {"caps": start.caps}
        if start.caps.startswith("video/"):
            self.notes.append(
                "OpTIFlow reads a file as fast as it can. TI's Python and C++ applications keep to its rate, and "
                "draw in threads of their own, as the workload four_networks does."
            )
        if start.note:
            self.notes.append(start.note)
        groups = [
            flows[first : first + _FLOWS_PER_SCALER] for first in range(0, len(flows), _FLOWS_PER_SCALER)
        ]
        before, target = f"{start.chain} ! ", next(self.scalers)
        if groups[1:]:
            self.chains.append(f"{start.chain} ! tee name={source}_tee")
            before = f"{source}_tee. ! queue ! "
        for index, group in enumerate(groups):
            scaler = f"{source}_split{index}"
            branches = [each for flow in group for each in self._branches(flow, start.size, target)]
            pads = [f"src_{number}::{each}" for number, (given, _) in enumerate(branches) for each in given]
            self.chains.append(f"{before}tiovxmultiscaler name={scaler} target={target} {' '.join(pads)}")
            self.chains += [f"{scaler}. ! queue ! {chain}" for _, chain in branches]

    def _branches(self, flow: Flow, size: Size, target: str) -> Iterator[tuple[list[str], str]]:
        """Yield the chains that follow a scaler, each with the properties of its pad on the scaler."""
        name, output = identifier(flow.name), self.outputs[flow.output]
        shown = flow.windows[0][2:] if flow.windows else (output.width, output.height)
        view = self._scaled(size, shown, target)
        if shown[0] > size[0] or shown[1] > size[1]:
            self.notes.append(
                f"TI's applications refuse {flow.name}, as it shows {size[0]}x{size[1]} at {shown[0]}x{shown[1]}, "
                "and the scaler cannot enlarge. Here the CPU does."
            )
        pool = [] if flow.windows else [f"pool-size={_DISPLAYED_BUFFERS}"]
        if flow.network is None:
            yield pool, f"{view} ! {self._ending(flow)}"
            return
        left, top, right, bottom = flow.network.recipe.region(*size)
        part = right - left, bottom - top
        roi = [f"roi-startx={left}", f"roi-starty={top}", f"roi-width={part[0]}", f"roi-height={part[1]}"]
        model, core = f"model={quoted(flow.network.path)}", edgeai.C7XS.index(next(self.cores)) + 1
        yield (
            roi if part != size else [],
            f"{self._scaled(part, flow.network.size, target)} ! tiovxdlpreproc name={name}_pre {model} "
            f"! application/x-tensor-tiovx ! tidlinferer name={name}_net target={core} {model} "
            f"! {name}_post.tensor",
        )
        post = f"tidlpostproc name={name}_post {model} {_drawing_properties(flow.network)} display-model=true"
        yield pool, f"{view} ! {name}_post.sink\n{post} ! {self._ending(flow)}"

    def _scaled(self, before: Size, after: Size, target: str) -> str:
        """Return the caps after a scaler, and any further scaling that is needed to reach the size `after`."""
        if after[0] > before[0] or after[1] > before[1]:
            return f"{_caps((before[0] // 2 * 2, before[1] // 2 * 2))} ! videoscale ! {_caps(after)}"
        if (step := first_step(before, after)) == after:
            return _caps(after)
        second = edgeai.other_scaler(self.chip.soc, target)
        return f"{_caps(step)} ! tiovxmultiscaler target={second} ! {_caps(after)}"

    def _ending(self, flow: Flow) -> str:
        if flow.windows:
            return f"queue ! {identifier(flow.output)}_mosaic.sink_{self.shown[flow.output].index(flow)}"
        if self.shown[flow.output][1:]:
            cause = f"several flows end in '{flow.output}', and this one has no window"
            raise InputError(cause, "Add [x, y, width, height] to it", self.place("flows", flow.name))
        return self._sink(flow.output)

    def _add_output(self, name: str, flows: list[Flow]) -> None:
        if not flows[0].windows:
            return
        keys, output = ("startx", "starty", "widths", "heights"), self.outputs[name]
        places = (
            f"sink_{number}::{key}='<{value}>'"
            for number, flow in enumerate(flows)
            for key, value in zip(keys, flow.windows[0], strict=True)
        )
        self.chains.append(
            f"tiovxmosaic name={identifier(name)}_mosaic target=1 src::pool-size={_DISPLAYED_BUFFERS} "
            f"{' '.join(places)} ! {_caps((output.width, output.height))},format=NV12 ! {self._sink(name)}"
        )

    def _sink(self, name: str) -> str:
        sync = any(self.inputs[flow.input].is_images for flow in self.shown[name])
        with located(self.place("outputs", name)):
            return sink_chain(identifier(name), self.outputs[name], self.chip, sync)


def _drawing_properties(network: Network) -> str:
    entry = network.entry
    given = {"alpha": entry.alpha, "viz-threshold": entry.viz_threshold, "top-N": entry.top}
    return " ".join(f"{key}={value}" for key, value in given.items() if value is not None)
