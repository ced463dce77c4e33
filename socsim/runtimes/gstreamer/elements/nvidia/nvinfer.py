"""The declaration of nvinfer and nvinferserver: their settings, their network and their tasks."""

from __future__ import annotations

from collections.abc import Iterable, Iterator
from dataclasses import replace
from typing import TYPE_CHECKING, Any

from socsim.data.documents import Tree
from socsim.engine.threads import Thread, Waiting
from socsim.errors import VerifyError, located
from socsim.plan.costs import price_measured
from socsim.runtimes.gstreamer.buffers import Buffer
from socsim.runtimes.gstreamer.element import Element
from socsim.runtimes.gstreamer.elements.nvidia.classifiers import model_size, open_classifier, read_labels
from socsim.runtimes.gstreamer.elements.nvidia.context import context_of
from socsim.runtimes.gstreamer.elements.nvidia.costs import InferenceCosts, Scaling
from socsim.runtimes.gstreamer.elements.nvidia.files.config import Group, read_nvinfer
from socsim.runtimes.gstreamer.elements.nvidia.files.gie import ASK_FOR_TIME, GieFile, checked, read_gie
from socsim.runtimes.gstreamer.elements.nvidia.inference import Instance, PrimaryGie
from socsim.runtimes.gstreamer.elements.nvidia.model import GiePlan, GieTasks, TimedNetwork
from socsim.runtimes.gstreamer.elements.nvidia.muxer import StreamMux
from socsim.runtimes.gstreamer.elements.nvidia.network import timed_network
from socsim.runtimes.gstreamer.elements.nvidia.properties import (
    CLASSIFIER,
    DETECTOR,
    MAX_BATCH,
    Primary,
    Secondary,
)
from socsim.runtimes.gstreamer.elements.nvidia.scenes import number_classes
from socsim.runtimes.gstreamer.elements.nvidia.secondary import SecondaryGie
from socsim.runtimes.gstreamer.elements.nvidia.setup import (
    ANY_VIDEO,
    Place,
    Setup,
    require_batches,
    setup_of,
    size_of,
    varying_task,
)
from socsim.runtimes.gstreamer.elements.nvidia.tracker import NvTracker
from socsim.runtimes.gstreamer.flow import Flow
from socsim.runtimes.gstreamer.pads import Pad, sink_pad, src_pad
from socsim.runtimes.gstreamer.plan.planner import Planner
from socsim.runtimes.gstreamer.properties import INT_MAX, Choice, Flag, Integer, Names, Property, declare

if TYPE_CHECKING:
    from socsim.runtimes.gstreamer.pipeline import Pipeline

# For each property of the element, the key in its configuration file.
_FILE_KEYS = {
    "batch-size": "batch-size",
    "interval": "interval",
    "unique-id": "gie-unique-id",
    "process-mode": "process-mode",
    "infer-on-gie-id": "operate-on-gie-id",
    "infer-on-class-ids": "operate-on-class-ids",
    "model-engine-file": "model-engine-file",
    "output-tensor-meta": "output-tensor-meta",
    "network-mode": "network-mode",
    "secondary-reinfer-interval": "secondary-reinfer-interval",
    "classifier-async-mode": "classifier-async-mode",
}
_ON_OBJECTS = "secondary"


class NvInfer(Element):
    """Runs a network on whole frames, or on the objects that an earlier one found, as its configuration file says."""

    factories = ("nvinfer", "nvinferserver")
    pads = (sink_pad(caps=ANY_VIDEO), src_pad(caps=ANY_VIDEO))
    properties = declare(
        Property(
            "config-file-path",
            "",
            "Its nvinfer or Triton configuration file. The properties below override the file.",
        ),
        Integer("batch-size", None, "Images in one run of the network.", 1, MAX_BATCH),
        Integer(
            "interval", None, "The number of batches that a primary skips after each one that it infers."
        ),
        Integer("unique-id", None, "The id that its boxes carry."),
        Choice(
            "process-mode", None, "Whether it infers whole frames or objects.", {1: "primary", 2: _ON_OBJECTS}
        ),
        Integer("infer-on-gie-id", None, "A secondary takes only the boxes of this id.", -1, INT_MAX),
        Property("infer-on-class-ids", None, "A secondary takes only these classes, as in 0:2."),
        Property("model-engine-file", None, "The file's name may show the network and the precision."),
        Flag(
            "output-tensor-meta", None, "It attaches the raw output, and so has more sets of output buffers."
        ),
        Property(
            "network",
            "",
            "An ONNX file or a name in the library, in place of what its file names.",
            socsim_only=True,
        ),
        Names("trtexec", (), "trtexec logs that time the network.", socsim_only=True),
        Integer(
            "network-mode",
            None,
            "The precision, as in its file: 0 FP32, 1 INT8, 2 FP16.",
            0,
            3,
            socsim_only=True,
        ),
        Integer(
            "secondary-reinfer-interval",
            None,
            "Overrides the key of this name in its file.",
            socsim_only=True,
        ),
        Flag("classifier-async-mode", None, "Overrides the key of this name in its file.", socsim_only=True),
    )
    harmless = "gpu-id filter-out-class-ids output-instance-mask raw-output-* clip-object-outside-roi"
    unmodelled = "input-tensor-meta crop-objects-to-roi-boundary"

    # The short form sets these.
    given_spec: Primary | Secondary | None = None
    place: Place

    def prepare(self, planner: Planner) -> None:
        setup = setup_of(self, planner)
        require_batches(self)
        self.spec = self.given_spec or self._read_spec(planner)
        setup.places[self.name] = self.place
        self.gie = gie = self._plan(setup, planner)
        setup.gies.append(gie)
        InferenceCosts(planner.chip, gie)  # look up each price now, so that a missing one fails at verify
        program_bytes = gie.network.memory_bytes
        if [each.spec.plugin_type for each in setup.gies].count(1) == gie.spec.plugin_type == 1:
            program_bytes += setup.figures.triton_bytes
        setup.program_bytes += program_bytes
        planner.other_bytes += gie.buffer_bytes + program_bytes
        if isinstance(gie.spec, Primary) and setup.scene_gie is None:
            with located(self.place("labelfile-path")):
                labels = [label for layer in read_labels(gie.spec, planner.folder) for label in layer]
            setup.scene_gie, setup.class_ids = (
                gie.unique_id,
                number_classes(setup.scene_sources, labels, self.notes),
            )

    def flow(self, pad: Pad) -> Flow:
        flow = super().flow(pad)
        return flow if self.gie.asynchronous else flow._replace(thread=f"{self.name}.output")

    def start(self, pipeline: Pipeline) -> None:
        super().start(pipeline)
        context = context_of(pipeline)
        self.instance: Instance
        if isinstance(self.spec, Primary):
            self.instance = PrimaryGie(self, context, self.gie)
        else:
            parent: Any = self.gie.parent and pipeline.elements[self.gie.parent]
            self.instance = SecondaryGie(self, context, self.gie, parent and parent.instance)

    def threads(self) -> Iterable[Waiting[None]]:
        return self.instance.threads()

    def chain(self, thread: Thread, pad: Pad, buffer: Buffer) -> Waiting[None]:
        return self.instance.chain(thread, buffer)

    def end(self, thread: Thread, pad: Pad) -> Waiting[None]:
        return self.instance.end(thread)

    def _plan(self, setup: Setup, planner: Planner) -> GiePlan:
        name, spec, folder = self.name, self.spec, planner.folder
        with located(self.place("classifier")):
            if not spec.network.input and (size := model_size(spec, folder)):
                spec = spec.model_copy(update={"network": spec.network.model_copy(update={"input": size})})
        engine = f"DLA{spec.use_dla_core}" if spec.enable_dla else "GPU"
        if engine not in planner.soc.engines:
            raise VerifyError(
                f"{planner.soc.name} has no {engine}", "Change enable-dla or use-dla-core", self.place()
            )
        batch_size = spec.batch_size or self._muxer(planner).batch_size
        with located(self.place("network")):
            network = timed_network(spec, planner.chip, engine, folder, self.notes, name, batch_size)
        parent = classifier = None
        if isinstance(spec, Secondary):
            with located(self.place()):
                parent, classifier = self._parent(spec, planner), open_classifier(spec, network.size, folder)
            if spec.interval:
                self.notes.append(f"'interval' has no effect on '{name}': use secondary-reinfer-interval.")
        may_lag = isinstance(spec, Secondary) and spec.network_type == CLASSIFIER
        if spec.classifier_async_mode and not may_lag:
            self.notes.append(f"Asynchronous mode is off for '{name}': only a secondary classifier has it.")
        asynchronous = spec.classifier_async_mode and may_lag
        if asynchronous and (
            parent or not any(isinstance(each, NvTracker) for each in self._before(planner))
        ):
            self.notes.append(
                f"'{name}' labels nothing: asynchronous mode skips objects that are not tracked."
            )
        unique_id = spec.gie_unique_id or 1 + max((each.unique_id for each in setup.gies), default=0)
        tasks, frame_size = self._tasks(planner, network), size_of(self.inputs[0])
        return GiePlan(
            name,
            spec,
            unique_id,
            batch_size,
            asynchronous,
            engine,
            network,
            tasks,
            frame_size,
            parent,
            classifier,
        )

    def _tasks(self, planner: Planner, network: TimedNetwork) -> GieTasks:
        """Each target is a thread or a CUDA stream. All instances share one queue for the VIC and one for copies."""
        name, scaling = self.name, Scaling(planner.chip, self.spec.scaling_compute_hw).price
        parse_origin = "assumed" if self.spec.network.parse_ns is None else "given"
        tasks = GieTasks(
            varying_task(planner, f"{name}.walk", self.thread, "assumed"),
            varying_task(
                planner,
                f"{name}.scale",
                "VIC" if scaling.engine == "VIC" else f"{name}.scale",
                scaling.origin,
            ),
            varying_task(planner, f"{name}.normalise", f"{name}.input", "assumed"),
            varying_task(planner, f"{name}.infer", f"{name}.network", network.origin),
            varying_task(planner, f"{name}.copy", "COPY", "assumed"),
            varying_task(planner, f"{name}.parse", f"{name}.output", parse_origin),
        )
        planner.tasks[tasks.infer] = replace(planner.tasks[tasks.infer], network=network.price)
        return tasks

    def _before(self, planner: Planner) -> Iterator[Element]:
        """Yield the upstream elements, the nearest first."""
        element: Element = self
        while element.main_input:
            element = planner.elements[element.main_input.peer.element]
            yield element

    def _muxer(self, planner: Planner) -> StreamMux:
        return next(each for each in self._before(planner) if isinstance(each, StreamMux))

    def _parent(self, spec: Secondary, planner: Planner) -> str | None:
        """Return the secondary whose boxes it works on, if any."""
        wanted = spec.operate_on_gie_id
        before = [each.gie for each in self._before(planner) if isinstance(each, NvInfer)]
        found = next((gie for gie in before if gie.unique_id == wanted), None)
        is_secondary = found is not None and isinstance(found.spec, Secondary)
        if wanted >= 0 and (found is None or (is_secondary and found.spec.network_type not in (DETECTOR, 3))):
            self.notes.append(f"'{self.name}' operates on the id {wanted}, which no detector has.")
        return found.name if found and is_secondary else None

    def _read_spec(self, planner: Planner) -> Primary | Secondary:
        here, folder = str(self.position), planner.folder
        given = {key: self[name] for name, key in _FILE_KEYS.items() if self[name] is not None}
        given["config-file"] = self["config-file-path"]
        texts = {key: (str(value).replace(":", ";"), here) for key, value in given.items()}
        group = Group(
            self.name, folder, texts | {"plugin-type": (str(int(self.factory == "nvinferserver")), here)}
        )
        file = group.file("config-file")
        properties = read_nvinfer(file).group("property") if file else Group("property", folder)
        if self["process-mode"]:
            is_primary = self["process-mode"] != _ON_OBJECTS
        elif file:
            is_primary = properties.integer("process-mode", 1) == 1
        else:
            is_primary = not any(isinstance(each, NvInfer) for each in self._before(planner))
        if not file:
            self.warnings.append(
                f"ASSUMED: '{self.name}' is a {'detector' if is_primary else 'classifier'}, as its file "
                f"{self['config-file-path']} is not there. Copy it to the workload's folder."
            )
        found = read_gie(GieFile(self.name, is_primary, group, properties), lambda path: str(path.resolve()))
        if own := self._own_network(found.tree.get("batch-size", 1), planner):
            kept = {"input", "trtexec-model"} if self["network"] or "scale" in found.tree["network"] else None
            found.tree["network"] = own | {
                key: value for key, value in found.tree["network"].items() if kept is None or key in kept
            }
            found.notes = [note for note in found.notes if "nvinfer would attach" in note]
        self.notes += [
            note.replace(ASK_FOR_TIME, f"Name it with {self.setting('network')}") for note in found.notes
        ]
        found.tree.setdefault("batch-size", 1 if file else None if is_primary else 16)
        self.place = lambda *keys: found.places.get(keys, here)
        return checked(Primary, found, here) if is_primary else checked(Secondary, found, here)

    def _own_network(self, batch_size: int, planner: Planner) -> Tree:
        own: Tree = {"model": self["network"], "trtexec": list(self["trtexec"])}
        if self["time"]:
            planner.timed.add(self.name)
            time_ns = price_measured(planner.soc, "GPU", self["time"], 0, 0).steps[0].duration_ns
            own["time"] = {batch_size: f"{time_ns}ns"}
        return {key: value for key, value in own.items() if value}
