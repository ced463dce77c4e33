"""Run a workload's kernels on what its buffers hold, and keep the first frames' pictures."""

from __future__ import annotations

from collections.abc import Sequence
from typing import Any

from socsim.data.shapes import Value
from socsim.engine.machine import Machine
from socsim.engine.trace import Contents
from socsim.errors import located
from socsim.runtimes.ive.plan.model import GRAPH, IvePlan, NodePlan
from socsim.runtimes.ive.scheduler.accesses import Compute
from socsim.workload.nodes import Ref


class Pixels:
    """An object's contents in a frame are what the CPU read of it, or else the last that was written."""

    def __init__(self, plan: IvePlan, machine: Machine) -> None:
        self.plan, self.frames = plan, min(machine.pixel_frames, plan.frames)
        frame_bytes = plan.channels * sum(each.layout.shape.size_bytes for each in plan.objects.values())
        machine.reserve_pixels(self.frames * frame_bytes)
        self.contents = {
            name: Contents(each.layout.shape, each.fed or self._is_shown(name))
            for name, each in plan.objects.items()
        }
        if self.frames:
            machine.trace.contents |= {(GRAPH, name): each for name, each in self.contents.items()}
        self.read_by_cpu: set[tuple[str, int, int]] = set()
        self.states: dict[tuple[str, int], Any] = {}  # by node and channel

    def fed(self, name: str, frame: int, channel: int) -> Value | None:
        if frame >= self.frames:
            return None
        value = self.plan.objects[name].feed.value(frame, channel)
        self._keep(Ref(name), frame, channel, value)
        return value

    def compute(self, node: NodePlan, frame: int, channel: int) -> Compute:
        def run(values: list[Value]) -> Sequence[Value]:
            name, on_engine = node.operation.name, node.operation.on_engine
            with located(f"{self.plan.workload.document.name}: node '{name}', frame {frame}"):
                results = self._outputs(node, values, frame, channel)
            for ref, value in zip(node.inputs, values, strict=True):
                if not on_engine and not ref.age:
                    self._keep(ref, frame, channel, value)
                    self.read_by_cpu.add((ref.name, frame, channel))
            for ref, value in zip(node.outputs, results, strict=True):
                if not on_engine or (ref.name, frame, channel) not in self.read_by_cpu:
                    self._keep(ref, frame, channel, value)
            return results

        return run

    def _keep(self, ref: Ref, frame: int, channel: int, value: Value) -> None:
        self.contents[ref.name].frames.setdefault(frame, [value] * self.plan.channels)[channel] = value

    def _outputs(self, node: NodePlan, values: list[Value], frame: int, channel: int) -> Sequence[Value]:
        """A node with only a time copies an input of the same shape. Without inputs, it writes the source."""
        name, kernel, call = node.operation.name, node.operation.kernel, node.operation.call
        if kernel and call:
            if kernel.create and (name, channel) not in self.states:
                self.states[name, channel] = kernel.create(call)
            return kernel.run(call, values, self.states.get((name, channel)))
        objects = self.plan.objects
        if not node.inputs:
            return [objects[ref.name].feed.value(frame, channel) for ref in node.outputs]
        by_shape = {
            objects[ref.name].layout.shape: value for ref, value in zip(node.inputs, values, strict=True)
        }
        shapes = [objects[ref.name].layout.shape for ref in node.outputs]
        return [by_shape[shape] if shape in by_shape else shape.zeros() for shape in shapes]

    def _is_shown(self, name: str) -> bool:
        """Whether it is a source or a result, not a step between kernels."""
        shown = False
        for node in self.plan.nodes:
            if Ref(name) in node.outputs and not node.inputs:
                return True
            if Ref(name) in node.inputs and not node.outputs:
                return True
            shown = Ref(name) in node.outputs or (shown and Ref(name) not in node.inputs)
        return shown
