"""Run each node's kernel on the buffers that the scheduler gave it."""

from __future__ import annotations

from collections.abc import Sequence
from typing import Any

from socsim.data.shapes import Value
from socsim.engine.pools import Buffer
from socsim.engine.trace import Contents
from socsim.errors import located
from socsim.runtimes.tiovx.plan.inference import gathers
from socsim.runtimes.tiovx.plan.model import NodePlan
from socsim.runtimes.tiovx.scheduler.graph import Graph
from socsim.runtimes.tiovx.scheduler.jobs import NodeJob
from socsim.workload.nodes import Ref


class Pixels:
    """This keeps what every object held in the first `frames` frames."""

    def __init__(self, graph: Graph, frames: int, readers: Sequence[Graph] = ()) -> None:
        """Later frames are computed but not kept, until the `readers` have also begun `frames` frames."""
        self.graph, self.frames, self.objects, self.readers = graph, frames, graph.plan.objects, readers
        nodes = graph.plan.nodes.values()
        self.written = {ref.name for node in nodes for ref in node.outputs}
        passed_on = {ref.name for node in nodes if node.outputs for ref in node.inputs}
        displayed = {ref.name for node in nodes if not node.outputs for ref in node.inputs}
        self.contents = {
            name: Contents(
                each.shape,
                bool(each.feed)
                or name in displayed
                or name not in passed_on
                or name in graph.plan.host.queues,
            )
            for name, each in self.objects.items()
        }
        graph.machine.trace.contents |= {
            (graph.plan.name, name): each for name, each in self.contents.items()
        }
        self.states: dict[str, list[Any]] = {}  # by node
        self._last: dict[str, list[list[Value]]] = {}  # the outputs of each node that skips frames
        self._growing: dict[tuple[Ref, int], tuple[int, list[Value]]] = {}  # what parts write, by instance

    def run(self, job: NodeJob) -> None:
        if job.frame >= self.frames and all(
            each.started >= min(self.frames, each.frames) for each in self.readers
        ):
            return
        node, frame, holds = job.node, job.frame, self.graph.instances[job.frame % self.graph.depth].holds
        buffers = {ref: hold.buffer for ref, hold in holds.items()}
        inputs = [
            self._borrowed(ref.name, frame)
            if ref.name in self.graph.borrowers
            else self.read(ref, buffers.get(ref), frame)
            for ref in node.inputs
        ]
        if job.work.task == node.skip:
            outputs = self._last[node.name]
        else:
            with located(f"{self.place(node)}, frame {frame}"):
                outputs = self._outputs(node, inputs, frame)
        if node.skip is not None:
            self._last[node.name] = outputs
        for ref, items in zip(node.outputs, outputs, strict=True):
            self.write(ref, buffers.get(ref), frame, self._whole(node, ref, frame, items))
        if frame >= self.frames:
            self.forget(node, frame)
        if frame == min(self.frames, self.graph.frames) - 1 and not self.readers:
            self.delete(node)

    def forget(self, node: NodePlan, frame: int) -> None:
        for ref in (*node.inputs, *node.outputs):
            self.contents[ref.name].frames.pop(frame, None)

    def read(self, ref: Ref, buffer: Buffer | None, frame: int) -> list[Value]:
        """`buffer` is None for an object without a pool."""
        if ref.name not in self.written:
            return self._fed(ref.name, frame - ref.age)
        return (buffer.items if buffer else None) or self._fed(ref.name, -1)

    def write(self, ref: Ref, buffer: Buffer | None, frame: int, items: list[Value]) -> None:
        self.contents[ref.name].frames[frame] = items
        if buffer:
            buffer.items = items

    def create(self, node: NodePlan) -> list[Any]:
        """Return the state of each of the node's replicas. It is made once."""
        if node.name not in self.states:
            kernel, call = node.kernel, node.call
            with located(self.place(node)):
                self.states[node.name] = [
                    kernel.create(call) if kernel and kernel.create and call else None
                    for _ in range(node.replicas or 1)
                ]
        return self.states[node.name]

    def delete(self, node: NodePlan) -> None:
        for state in self.states.pop(node.name, ()):
            if node.kernel and node.kernel.delete:
                with located(self.place(node)):
                    node.kernel.delete(state)

    def delete_all(self) -> None:
        for node in self.graph.plan.nodes.values():
            self.delete(node)

    def place(self, node: NodePlan) -> str:
        return f"{self.graph.machine.plan.workload.document.name}: node '{node.name}'"

    def _borrowed(self, name: str, frame: int) -> list[Value]:
        loan = self.graph.borrowers[name].loan_of(frame)
        self.contents[name].frames[frame] = items = (loan and loan.buffer.items) or self._fed(name, -1)
        return items

    def _whole(self, node: NodePlan, ref: Ref, frame: int, items: list[Value]) -> list[Value]:
        """Return the whole object array, of which the node may have written only some items."""
        if node.items is None:
            return items
        key = ref, frame % self.graph.depth
        if key not in self._growing or self._growing[key][0] != frame:
            self._growing[key] = frame, self._fed(ref.name, -1)
        whole = self._growing[key][1]
        whole[node.items.start : node.items.stop] = items
        return whole

    def _fed(self, name: str, frame: int) -> list[Value]:
        """Return what the host or a sensor puts in the object. Before frame 0 everything is zero."""
        each, frames = self.objects[name], self.contents[name].frames
        if frame < 0 or each.feed is None:
            return [each.shape.zeros()] * each.items
        if frame not in frames:
            frames[frame] = [each.feed.value(frame, item) for item in range(each.items)]
        return frames[frame]

    def _outputs(self, node: NodePlan, inputs: list[list[Value]], frame: int) -> list[list[Value]]:
        kernel, call = node.kernel, node.call
        own = slice(node.items.start, node.items.stop) if node.items else slice(None)
        if not node.inputs and (kernel is None or kernel.name == "capture"):
            return [self._fed(ref.name, frame)[own] for ref in node.outputs]
        if kernel is None or call is None:
            return [self._passed_through(node, inputs, ref)[own] for ref in node.outputs]
        results = []
        for replica, state in enumerate(self.create(node), own.start or 0):
            values = [
                value
                for index, items in enumerate(inputs)
                for value in (
                    items if gathers(kernel, index, node.replicas) else [items[replica % len(items)]]
                )
            ]
            results.append(kernel.run(call, values, state))
        return [list(items) for items in zip(*results, strict=True)]

    def _passed_through(self, node: NodePlan, inputs: list[list[Value]], output: Ref) -> list[Value]:
        """A node with only a time copies an input of the same shape, or else writes zeros.

        Its outputs take that input's items in turn, so such a node can split an object array.
        """
        wanted = self.objects[output.name]
        for ref, items in zip(node.inputs, inputs, strict=True):
            if self.objects[ref.name].shape == wanted.shape:
                before = node.outputs[: node.outputs.index(output)]
                first = sum(
                    self.objects[each.name].items
                    for each in before
                    if self.objects[each.name].shape == wanted.shape
                )
                return [items[(first + item) % len(items)] for item in range(wanted.items)]
        return self._fed(output.name, -1)
