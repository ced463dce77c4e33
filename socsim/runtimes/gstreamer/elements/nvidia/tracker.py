"""nvtracker: its two threads, and the work of each preset."""

from __future__ import annotations

import math
from collections.abc import Iterable
from functools import cache
from typing import TYPE_CHECKING

import simpy

from socsim.engine.queues import Queue
from socsim.engine.threads import Thread, Waiting
from socsim.hardware.loading import Chip
from socsim.networks.opening import open_model
from socsim.plan.costs import Price, joined, price_measured
from socsim.plan.model import Step
from socsim.plan.networks.price import price_network
from socsim.runtimes.gstreamer.buffers import Buffer
from socsim.runtimes.gstreamer.element import Element
from socsim.runtimes.gstreamer.elements.nvidia.buffers import InputBuffer, batch_of
from socsim.runtimes.gstreamer.elements.nvidia.costs import GpuPrice, Scaling, Steps, gpu_slices
from socsim.runtimes.gstreamer.elements.nvidia.files.config import Group, read_config
from socsim.runtimes.gstreamer.elements.nvidia.files.gie import checked
from socsim.runtimes.gstreamer.elements.nvidia.files.tracker import read_tracker
from socsim.runtimes.gstreamer.elements.nvidia.model import frame_bytes
from socsim.runtimes.gstreamer.elements.nvidia.muxer import MIN_BUFFERS
from socsim.runtimes.gstreamer.elements.nvidia.presets import PRESETS
from socsim.runtimes.gstreamer.elements.nvidia.properties import Tracker
from socsim.runtimes.gstreamer.elements.nvidia.setup import (
    ANY_VIDEO,
    COMPUTE_HW,
    require_batches,
    setup_of,
    size_of,
    varying_task,
)
from socsim.runtimes.gstreamer.elements.nvidia.soc import DeepStream
from socsim.runtimes.gstreamer.elements.nvidia.tracked_objects import TrackedObjects
from socsim.runtimes.gstreamer.pads import Pad, sink_pad, src_pad
from socsim.runtimes.gstreamer.plan.planner import Planner
from socsim.runtimes.gstreamer.properties import Choice, Integer, Property, declare

if TYPE_CHECKING:
    from socsim.runtimes.gstreamer.pipeline import Pipeline

# The layers of NVIDIA's networks are not public. Its ReID is a ResNet-50; the second stands for SAM 2's encoder.
_REID_NETWORK, _MASK_NETWORK = "resnet50", "resnet50"
_MASK_INPUT = (1024, 1024)
_MAX_REID_BATCH = 100


class NvTracker(Element):
    """Gives ids to the detector's boxes. Its configuration file selects the preset, and with it the cost."""

    factories = ("nvtracker",)
    pads = (sink_pad(caps=ANY_VIDEO), src_pad(caps=ANY_VIDEO))
    properties = declare(
        Property("ll-lib-file", "", "The name of an old library selects the preset."),
        Property("ll-config-file", "", "The file's contents select the preset, or else its name does."),
        Integer("tracker-width", 960, "It scales each frame to this width.", 1, 8192),
        Integer("tracker-height", 544, "It scales each frame to this height.", 1, 8192),
        Choice("compute-hw", "Default", "The engine that scales the frames.", COMPUTE_HW),
    )
    harmless = (
        "gpu-id display-tracking-id enable-batch-process enable-past-frame tracking-* user-meta-pool-size"
    )
    unmodelled = "sub-batches input-tensor-meta tensor-meta-gie-id"
    own_thread = True

    # The short form sets these.
    given_spec: Tracker | None = None
    task_name = ""

    def prepare(self, planner: Planner) -> None:
        setup_of(self, planner)
        require_batches(self)
        self.spec = self.given_spec or self._read_spec(planner)
        self.costs = costs = TrackerCosts(planner.chip, self.spec, size_of(self.inputs[0]))
        name = self.task_name or self.name
        self.scale_task = None
        if costs.scaling:
            target = "VIC" if costs.scaling.engine == "VIC" else f"{self.name}.scale"
            self.scale_task = varying_task(planner, f"{name}.scale", target, "assumed")
            planner.other_bytes += MIN_BUFFERS * len(self.inflow.batched) * frame_bytes(self.spec.size)
        self.task = varying_task(planner, name, self.thread, costs.origin, costs.key)
        planner.other_bytes += costs.memory_bytes

    def start(self, pipeline: Pipeline) -> None:
        super().start(pipeline)
        self.objects, self.scaled = (
            TrackedObjects(self.spec),
            Queue[tuple[Buffer, simpy.Event | None] | None](self.machine),
        )

    def threads(self) -> Iterable[Waiting[None]]:
        return [self._stream(Thread(self.machine))]

    def chain(self, thread: Thread, pad: Pad, buffer: Buffer) -> Waiting[None]:
        batch, scaled = batch_of(buffer), None
        if self.scale_task is not None:
            scaled = thread.submit(self.scale_task, batch.number, self.costs.scale(len(batch.frames)))
        self.scaled.add((buffer, scaled), thread.wakeup)
        yield from ()

    def end(self, thread: Thread, pad: Pad) -> Waiting[None]:
        self.scaled.add(None, thread.wakeup)
        yield from ()

    def _stream(self, thread: Thread) -> Waiting[None]:
        while item := (yield from self.scaled.get(thread)):
            buffer, scaled = item
            batch = batch_of(buffer)
            if scaled:
                yield from thread.wait(scaled)
                batch.jobs += 2
            self.objects.track(batch)
            objects = sum(len(frame.boxes) for frame in batch.frames)
            yield thread.execute(self.task, batch.number, self.costs.track(batch, objects))
            yield from self.push(thread, buffer)
        yield from self.push_end(thread)

    def _read_spec(self, planner: Planner) -> Tracker:
        here = str(self.position)
        keys = ("ll-lib-file", "ll-config-file", "tracker-width", "tracker-height")
        group = Group(self.name, planner.folder, {key: (str(self[key]), here) for key in keys})
        found = read_tracker(group, read_config(file) if (file := group.file("ll-config-file")) else None)
        found.put(("compute-hw",), COMPUTE_HW.index(self["compute-hw"]))
        self.notes += found.notes
        if self["time"]:
            planner.timed.add(self.name)
            time_ns = price_measured(planner.soc, "GPU", self["time"], 0, 0).steps[0].duration_ns
            found.put(("time",), f"{time_ns // len(self.inflow.batched)}ns")
        return checked(Tracker, found, here)


class TrackerCosts:
    """Every preset matches boxes on the CPU. Its other work depends on the frame size and on the objects."""

    def __init__(self, chip: Chip, spec: Tracker, frame_size: tuple[int, int]) -> None:
        self.chip, self.spec, self.preset = chip, spec, PRESETS[spec.kind]
        preset, self.pixels = self.preset, math.prod(spec.size)
        self.matching = Price(chip, "CPU", "track.iou", "frame", "object")
        self.filters = GpuPrice(chip, "track.nvdcf", "frame", "object") if preset.filters else None
        self.flow = Price(chip, "CPU", "track.klt", "frame", "object") if preset.flow_on_cpu else None
        self.key = "track.nvdcf" if self.filters else "track.klt" if self.flow else "track.iou"
        self.reid_interval = preset.reid_interval
        if preset.reid_interval is not None and spec.reid_interval is not None:
            self.reid_interval = spec.reid_interval
        self.networks = {}
        if self.reid_interval is not None:
            self.networks["reid"] = open_model(_REID_NETWORK).network_at(spec.reid_input)
        if preset.segments:
            self.networks["mask"] = open_model(_MASK_NETWORK).network_at(_MASK_INPUT)
        prices = [price_network(chip, "GPU", each, "fp16", 1) for each in self.networks.values()]
        self.memory_bytes = sum(each.weight_bytes + each.workspace_bytes for each in prices)
        self.origin = "assumed" if self.networks else (self.filters or self.flow or self.matching).origin
        self.scaling: Step | None = None
        if spec.time_ns is not None:
            self.origin = "given"
        elif preset.reads_pixels:
            scaling = Scaling(chip, spec.compute_hw)
            self.scaling = scaling.step(math.prod(frame_size), self.pixels, frame_bytes(spec.size))
        self.scale, self._steps = cache(self._scaling), cache(self._tracking)

    def track(self, batch: InputBuffer, objects: int) -> Steps:
        """Return a batch's steps. The objects' runs of the ReID network are spread evenly over the frames."""
        crops = 0
        if self.reid_interval is not None and batch.detected:
            turns = self.reid_interval + 1
            crops = sum(
                (frame.number + (box.true_id or 0)) % turns == 0
                for frame in batch.frames
                for box in frame.boxes
            )
        return self._steps(len(batch.frames), objects, crops)

    def _scaling(self, frames: int) -> Steps:
        assert self.scaling
        return joined([self.scaling] * frames)

    def _tracking(self, frames: int, objects: int, crops: int) -> Steps:
        if self.spec.time_ns is not None:
            on_gpu = self.filters or self.networks
            return (Step("GPU" if on_gpu else "CPU", self.spec.time_ns * frames),)
        steps, pixels = list[Step](), frames * self.pixels
        if self.filters:
            steps.append(self.filters.step(frame=frames, pixel=pixels, object=objects * self.preset.filters))
        if self.flow:
            steps.append(self.flow.step(frame=frames, pixel=pixels, object=objects))
        for first in range(0, crops, _MAX_REID_BATCH):
            steps += self._run("reid", min(crops - first, _MAX_REID_BATCH))
        if self.preset.segments:
            steps += list(self._run("mask", 1)) * frames
        return *steps, self.matching.step(frame=frames, object=objects)

    def _run(self, network: str, images: int) -> Steps:
        price = price_network(self.chip, "GPU", self.networks[network], "fp16", images)
        slice_ns = self.chip.section(DeepStream).slice_ns
        return tuple(part for step in price.steps for part in gpu_slices(step, slice_ns))
