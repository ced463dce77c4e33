"""What TI's OpenVX elements share. Each owns a graph of one node, runs it for a frame, and waits for it."""

from __future__ import annotations

from collections.abc import Mapping, Sequence
from dataclasses import replace
from functools import cached_property
from typing import Any, ClassVar, NamedTuple

from socsim.data.shapes import Shape
from socsim.engine.threads import Thread, Waiting
from socsim.errors import VerifyError
from socsim.hardware.loading import Chip
from socsim.kernels.declaration import Call, Kernel
from socsim.kernels.registry import find_kernel
from socsim.plan.capacities import line_refusals
from socsim.plan.costs import Priced
from socsim.plan.refusals import call_refusals
from socsim.runtimes.gstreamer.bases.aggregator import Aggregator, oldest
from socsim.runtimes.gstreamer.buffers import Buffer, Pixels
from socsim.runtimes.gstreamer.caps import Structure
from socsim.runtimes.gstreamer.element import Element
from socsim.runtimes.gstreamer.flow import PoolSize
from socsim.runtimes.gstreamer.pads import Pad
from socsim.runtimes.gstreamer.plan.planner import Planner
from socsim.runtimes.gstreamer.properties import Integer, declare

OPENVX = "openvx"  # the memory that the accelerators can reach
ARM = "MPU_0"  # the single target of all TI's nodes on the Arm
CHANNELS = "num-channels"
SCALED = "video/x-raw(ANY),format={NV12,GRAY8,GRAY16_LE}"


def pool_property(name: str, doc: str) -> Integer:
    return Integer(name, 2, doc, 2, 16)


_OFFERED = "The buffers that it offers to the upstream element."
_OWN = "Its output buffers, unless the downstream element offers a pool."
SINK_POOL, SRC_POOL = pool_property("pool-size", _OFFERED), pool_property("pool-size", _OWN)
IN_POOL, OUT_POOL = pool_property("in-pool-size", _OFFERED), pool_property("out-pool-size", _OWN)


def channels(pad: Pad) -> int:
    """The frames in one buffer: more than one after a tiovxmux."""
    return int(pad.caps.get(CHANNELS, 1))


def frames_of(buffer: Buffer) -> list[Pixels]:
    """A batch has its first channel in `pixels`, and the other channels in `meta`."""
    return [buffer.pixels, *(buffer.meta or ())] if buffer.pixels else []


class Node(NamedTuple):
    kernel: Kernel
    call: Call

    @staticmethod
    def bind(name: str, inputs: Sequence[Shape], outputs: Sequence[Shape], **params: Any) -> Node:
        kernel = find_kernel(name)
        return Node(kernel, kernel.bind(inputs, params, outputs))

    def run(self, *frames: Pixels) -> Pixels:
        values = [frame.as_image(shape).value for frame, shape in zip(frames, self.call.inputs, strict=False)]
        return Pixels(self.kernel.run_once(self.call, values)[0], self.call.outputs[0])


class OpenVxElement(Element):
    """Its buffers are in fixed pools of OpenVX memory. The Arm first copies an input that is in other memory."""

    target: ClassVar[str] = ""  # for an element that has no `target` property
    task: int

    @cached_property
    def node(self) -> Node:
        return self.bind()

    def bind(self) -> Node:
        """Return the node for its caps and properties."""
        raise NotImplementedError

    def cost(self, planner: Planner, target: str) -> Priced:
        return planner.on_target(target, *self.node, channels(self.inputs[0]))

    def target_name(self, value: Any) -> str:
        """The SoC's name for a value of the property `target`."""
        return str(value)

    def choices(self, key: str, chip: Chip) -> Sequence[Any]:
        values = super().choices(key, chip)
        return [each for each in values if key != "target" or chip.soc.has_target(self.target_name(each))]

    def carried(self, caps: Structure) -> Structure:
        """A batch stays a batch."""
        kept = super().carried(caps)
        if "features" in self.converts:
            return kept
        batch = {CHANNELS: caps[CHANNELS]} if CHANNELS in caps.fields else {}
        return replace(kept.with_fields(batch), features=caps.features)

    def passes_buffers(self) -> bool:
        return False

    def offer_pool(self, pad: Pad) -> PoolSize | None:
        return None if self.passes_buffers() else self._pool_of(pad, "in-pool-size")

    def prepare(self, planner: Planner) -> None:
        if self.passes_buffers():
            return
        target = self.target_on(planner)
        shapes = [pad.shape for pad in self.inputs]
        planner.refusals += line_refusals(planner.soc, target, shapes, f"the element '{self.name}'")
        self.plan_memory(planner)
        self.task = planner.task(self, self.cost(planner, target), target)
        if self.target != ARM:
            planner.refusals += call_refusals(planner.soc, *self.node, f"the element '{self.name}'")
            planner.instances.append((self.node.kernel, target, channels(self.inputs[0])))

    def target_on(self, planner: Planner) -> str:
        name, soc = self.target or self.target_name(self["target"]), planner.soc
        if not soc.has_target(name):
            others = [] if self.target else self.choices("target", planner.chip)
            fix = f"Use target={others[0]}, or another SoC" if others else "Use a SoC that has it"
            raise VerifyError(f"{soc.name} has no {name}, on which {self.factory} runs", fix)
        return soc.target_name(name)

    def plan_memory(self, planner: Planner) -> None:
        self.plan_copies(planner)
        for pad in self.outputs:
            size, offered = self._pool_of(pad, "out-pool-size"), planner.offered_pool(pad)
            if offered and offered.memory == OPENVX:
                is_given = any(size.setting == self.setting(key) for key in self.given)
                if is_given and size.buffers != offered.buffers:
                    self.notes.append(
                        f"{size.setting} changes nothing: '{self.name}' takes the pool of {offered.buffers} "
                        f"that it is offered. Set {offered.setting}."
                    )
                size = offered
            planner.pool(pad, size, pad.shape.size_bytes * channels(pad))

    def plan_copies(self, planner: Planner) -> None:
        self.copies: dict[Pad, int] = {}
        for pad in self.inputs:
            if not (pad.flow.pool and pad.flow.pool.size.memory == OPENVX):
                size_bytes = pad.shape.size_bytes * channels(pad)
                planner.other_bytes += size_bytes * self._pool_of(pad, "in-pool-size").buffers
                priced = planner.on_cpu("gst.copy", size_bytes, size_bytes)
                if not self["time"]:
                    self.copies[pad] = planner.task(self, priced, part=f"copy_{pad.name}")

    def pad_of(self, task: int) -> Pad:
        return next((pad for pad, copy in self.copies.items() if copy == task), super().pad_of(task))

    def copy_in(self, thread: Thread, buffers: Mapping[Pad, Buffer]) -> Waiting[None]:
        for pad, task in self.copies.items():
            yield thread.execute(task, buffers[pad].number)

    def with_frames(self, buffer: Buffer, frames: Sequence[Pixels], pad: Pad | None = None) -> Buffer:
        if not frames:
            return buffer._replace(meta=None)
        return self.painted(buffer._replace(meta=tuple(frames[1:]) or None), frames[0], pad)

    def _pool_of(self, pad: Pad, key: str) -> PoolSize:
        if "pool-size" in pad.values:
            return self.pool_size("pool-size", pad, OPENVX)
        return self.pool_size(key, memory=OPENVX)


class OpenVxFilter(OpenVxElement):
    """It has one input and one output, and runs in the upstream thread."""

    properties = declare(IN_POOL, OUT_POOL)
    unmodelled = "qos"

    def paint(self, frame: Pixels) -> Pixels:
        return self.node.run(frame)

    def work(self, thread: Thread, buffer: Buffer) -> Waiting[None]:
        yield thread.execute(self.task, buffer.number)

    def chain(self, thread: Thread, pad: Pad, buffer: Buffer) -> Waiting[None]:
        if not self.passes_buffers():
            output = yield from self.new_buffer(thread, self.outputs[0], buffer)
            yield from self.copy_in(thread, {pad: buffer})
            yield from self.work(thread, buffer)
            buffer.release(thread)
            buffer = self.with_frames(output, [self.paint(each) for each in frames_of(buffer)])
        yield from self.push(thread, buffer)


class OpenVxSplitter(OpenVxElement):
    """One execution makes all its outputs. It pushes them in order, and holds its input until the last is taken."""

    def paint(self, frame: Pixels, pad: Pad) -> Pixels:
        return self.node.run(frame)

    def chain(self, thread: Thread, pad: Pad, buffer: Buffer) -> Waiting[None]:
        yield from self.copy_in(thread, {pad: buffer})
        made = []
        for output in self.outputs:
            made.append((yield from self.new_buffer(thread, output, buffer)))
        yield thread.execute(self.task, buffer.number)
        for output, new in zip(self.outputs, made, strict=True):
            frames = [self.paint(each, output) for each in frames_of(buffer)]
            yield from self.push(thread, self.with_frames(new, frames, output), output)
        buffer.release(thread)


class OpenVxAggregator(OpenVxElement, Aggregator):
    """It waits for a buffer on every input, with no time-out, and holds them until its push has returned."""

    unmodelled = "repeat-after-eos"

    def paint(self, frames: Mapping[Pad, list[Pixels]]) -> list[Pixels]:
        raise NotImplementedError

    def work(self, thread: Thread, buffer: Buffer) -> Waiting[None]:
        yield thread.execute(self.task, buffer.number)

    def combine(self, thread: Thread, buffers: Sequence[Buffer]) -> Waiting[None]:
        by_pad = dict(zip(self.inputs, buffers, strict=True))
        output = yield from self.new_buffer(thread, self.outputs[0], oldest(buffers))
        yield from self.copy_in(thread, by_pad)
        yield from self.work(thread, output)
        frames = {pad: frames_of(each) for pad, each in by_pad.items()}
        yield from self.push(
            thread, self.with_frames(output, self.paint(frames) if all(frames.values()) else [])
        )
