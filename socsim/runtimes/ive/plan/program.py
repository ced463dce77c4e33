"""Turn a workload file into a plan: the nodes in order, which tasks are queried, memory and video traffic."""

from __future__ import annotations

from collections import defaultdict
from dataclasses import replace

from socsim.data import limits
from socsim.errors import VerifyError, located, suggest
from socsim.hardware.loading import Chip
from socsim.kernels.registry import find_kernel
from socsim.plan.feeds import Feed
from socsim.plan.model import Step, Stream, Task
from socsim.plan.pacing import pace_of
from socsim.runtimes.ive.plan.inference import Inference
from socsim.runtimes.ive.plan.layout import Layout, scratch_bytes
from socsim.runtimes.ive.plan.model import GRAPH, IvePlan, NodePlan, ObjectPlan
from socsim.runtimes.ive.plan.operations import Pricer, with_unique_name
from socsim.runtimes.ive.plan.rules import order_notes
from socsim.runtimes.ive.soc import Ive
from socsim.runtimes.ive.spec import CAMERA_BUFFERS, NodeSpec, Spec
from socsim.workload.loading import Workload
from socsim.workload.nodes import Ref

_MAX_POLLS = 500_000  # each poll is simulated, as it takes CPU time from interrupts and other channels
_EXECUTIONS_PER_TASK = 5  # create, run, interrupt, query and wake


def verify(workload: Workload, chip: Chip) -> IvePlan:
    return _Program(workload, chip).plan()


def video_mb_s(spec: Spec, chip: Chip) -> tuple[float, float]:
    """Return the rates at which the video input, the encoders and the background read and write."""
    read_mb_s, write_mb_s = spec.background.read_mb_s, spec.background.write_mb_s
    if video := spec.video:
        ive = chip.section(Ive)
        megapixels_s = video.size[0] * video.size[1] * 1e3 / video.period_ns
        read_mb_s += megapixels_s * (video.inputs * ive.video_input.read + video.encoders * ive.encoder.read)
        write_mb_s += megapixels_s * (
            video.inputs * ive.video_input.write + video.encoders * ive.encoder.write
        )
    return read_mb_s, write_mb_s


class _Program:
    def __init__(self, workload: Workload, chip: Chip) -> None:
        spec = workload.spec
        assert isinstance(spec, Spec)
        self.workload, self.spec, self.chip, self.place = workload, spec, chip, workload.document.place
        self.tasks: list[Task] = []
        self.notes: list[str] = []
        self.pricer = Pricer(chip, self._add)
        with located(self.place("nodes")):
            limits.check(len(spec.nodes), limits.MAX_NODES, "the number of nodes", "Use fewer")
            self.camera = next((name for name, node in spec.nodes.items() if node.kernel == "capture"), None)
            self.calls = [name for name in spec.nodes if name != self.camera]
            if not self.calls:
                raise VerifyError("the program calls nothing", "Add a node such as {kernel: ive.sobel, ...}")
        self.kernels, self.on_engine = {}, {}
        for name, node in spec.nodes.items():
            if node.kernel is not None:
                with located(self.place("nodes", name, "kernel")):
                    self.kernels[name] = find_kernel(node.kernel)
            with located(self.place("nodes", name)):
                self.on_engine[name] = name != self.camera and self.pricer.runs_on_engine(
                    self.kernels.get(name), node.target
                )
                self._check_keys(name, node)
        self.inference = Inference(spec, workload.document, self.kernels)
        self.camera_objects = spec.camera_objects()
        self.writers: defaultdict[str, list[str]] = defaultdict(list)  # by object
        for node_name in self.calls:
            for ref in self.inference.outputs[node_name]:
                self.writers[ref.name].append(node_name)
        self.objects = {name: self._object(name) for name in self.inference.data}
        for name, each in self.objects.items():
            if each.starts_as:
                with located(self.place("data", name, "starts_as")):
                    self._check_start(name, each.starts_as)

    def plan(self) -> IvePlan:
        spec = self.spec
        cameras = self._cameras()
        nodes = tuple(self._node(index, name) for index, name in enumerate(self.calls))
        self._link_tasks(nodes)
        driver = self.pricer.driver_tasks()
        self._check_length(nodes)
        read_mb_s, write_mb_s = video_mb_s(spec, self.chip)
        if self.camera and (period_ns := spec.nodes[self.camera].period_ns):
            frame_bytes = sum(self.objects[name].layout.shape.size_bytes for name in self.camera_objects)
            write_mb_s += spec.channels * frame_bytes * 1e3 / period_ns
        channel_bytes = sum(each.layout.size_bytes * each.buffers for each in self.objects.values()) + sum(
            scratch_bytes(node.operation.kernel.name, [self.objects[ref.name].layout for ref in node.inputs])
            for node in nodes
            if node.operation.kernel
        )
        return IvePlan(
            workload=self.workload,
            chip=self.chip,
            frames=spec.frames,
            tasks=tuple(self.tasks),
            streams=tuple(self._streams(cameras, nodes[0].operation.tasks[0])),
            constant_read_mb_s=read_mb_s,
            constant_write_mb_s=write_mb_s,
            memory_bytes=spec.channels * channel_bytes,
            notes=tuple(dict.fromkeys(self.notes)),
            refusals=tuple(each for node in nodes for each in node.operation.refusals),
            driver=driver,
            objects=self.objects,
            nodes=nodes,
            channels=spec.channels,
            cameras=cameras,
            poll_ns=spec.poll_ns,
        )

    def _add(self, task: Task) -> int:
        self.tasks.append(with_unique_name(task, self.tasks))
        return len(self.tasks) - 1

    def _check_keys(self, name: str, node: NodeSpec) -> None:
        given = {type(node).model_fields[key].alias or key for key in node.model_fields_set}
        if node.kernel == "capture":
            if name != next(iter(self.spec.nodes)):
                raise VerifyError("a camera must be the first node", "Move it up; for more, set 'channels'")
            if node.period_ns is None:
                raise VerifyError("a camera needs a period", "Add one, as in 'period: 25fps'")
            what, allowed = "a camera", {"kernel", "out", "period", *node.clock_keys()}
        elif node.flush:
            what, allowed = "a flush", {"flush"}
        else:
            what = "a task of the engine" if self.on_engine[name] else "work on the CPU"
            allowed = {"kernel", "target", "in", "out", "time", "flush"}
            allowed |= {"query", "instant"} if self.on_engine[name] else set()
            allowed |= {"params"} if node.kernel else set()
        if extra := sorted(given - allowed):
            fix = "Give it a node of its own" if node.flush else "Remove it"
            raise VerifyError(f"{what} has no '{extra[0]}'", fix, self.place("nodes", name, extra[0]))

    def _object(self, name: str) -> ObjectPlan:
        inference, place = self.inference, self.place("data", name)
        data, shape, slots = inference.data[name], inference.shapes[name], inference.slots(name)
        with located(place):
            layout = Layout.of(name, shape, data)
        feed = Feed(data, shape, self.spec.channels, self.workload.document.folder, place)
        self.notes += feed.check()
        buffers = slots
        if name in self.camera_objects:
            buffers += (data.buffers or CAMERA_BUFFERS) - 1
        elif data.buffers:
            self.notes.append(f"'buffers' has no effect on '{name}': only a camera has several.")
        writers = self.writers[name]
        fed = name in self.camera_objects or not writers
        if data.source and not fed and all(inference.inputs[node] for node in writers):
            self.notes.append(f"The source of '{name}' has no effect: '{writers[0]}' writes it.")
        return ObjectPlan(layout, slots, buffers, feed, fed, data.starts_as)

    def _check_start(self, name: str, model: str) -> None:
        fed = [each for each, plan in self.objects.items() if plan.fed]
        if model not in fed:
            cause = f"'{model}' is not a picture that comes with each frame"
            raise VerifyError(cause, suggest(model, fed) or "Add a camera, and name its picture")
        shape, first = self.objects[name].layout.shape, self.objects[model].layout.shape
        if first != shape and (first.array_dims()[:1], first.dtype) != (shape.array_dims(), shape.dtype):
            raise VerifyError(
                f"'{name}' is {shape}, and '{model}' is {first}", "Give them one size and format"
            )
        if self.objects[name].feed.spec.value is not None:
            raise VerifyError(f"'{name}' has a 'value' too", "Remove one of them")

    def _cameras(self) -> tuple[int, ...]:
        if self.camera is None:
            return ()
        frames = [self.objects[name] for name in self.camera_objects]
        spare_buffers = min(each.buffers - each.slots for each in frames)
        node = self.spec.nodes[self.camera]
        with located(self.place("nodes", self.camera)):
            pace = replace(pace_of(node, node.period_ns or 0, "source"), spare_buffers=spare_buffers)
        names = [self.camera, *(f"{self.camera} ({channel})" for channel in range(1, self.spec.channels))]
        return tuple(
            self._add(
                Task(
                    GRAPH,
                    name,
                    f"camera {channel}",
                    (Step(None, 1),),
                    pace=replace(pace, stream=channel),
                    role="sleep",
                )
            )
            for channel, name in enumerate(names)
        )

    def _streams(self, cameras: tuple[int, ...], first_task: int) -> list[Stream]:
        if not cameras:
            return [Stream(GRAPH, f"channel {index}", 0, first_task) for index in range(self.spec.channels)]
        period_ns = pace.period_ns if (pace := self.tasks[cameras[0]].pace) else 0
        return [Stream(GRAPH, self.tasks[task].name, period_ns, task) for task in cameras]

    def _node(self, index: int, name: str) -> NodePlan:
        node, inference = self.spec.nodes[name], self.inference
        refs = inference.inputs[name], inference.outputs[name], inference.flushed[name]
        inputs, outputs, flushed = ([self.objects[ref.name].layout for ref in side] for side in refs)
        if flushed:
            self.notes += [
                f"'{name}' flushes '{each.name}', which is not cached." for each in flushed if not each.cached
            ]
            return NodePlan(self.pricer.flush(name, flushed), *refs)
        with located(self.place("nodes", name)):
            bound = self.kernels.get(name), inference.calls.get(name)
            operation = self.pricer.operation(name, self.on_engine[name], *bound, node.time, inputs, outputs)
        if operation.on_engine and operation.kernel:
            self.notes += order_notes(
                operation.kernel, {ref.name: inference.declared[ref.name] for ref in refs[0] + refs[1]}
            )
        queried = node.query
        if queried is None:
            queried = operation.on_engine and (self.spec.query == "each" or self._is_awaited(index))
        return NodePlan(operation, *refs, queried if node.instant is None else node.instant, queried)

    def _is_awaited(self, index: int) -> bool:
        """Whether the task is the frame's last, or the last before CPU work that needs a task's buffers."""
        following = self.calls[index + 1 :]
        until = next((at for at, name in enumerate(following) if self.on_engine[name]), None)
        if until is None:
            return True
        inputs, outputs, flushed = self.inference.inputs, self.inference.outputs, self.inference.flushed
        tasks = [name for name in self.calls[: index + 1] if self.on_engine[name]] if until else []
        written = {ref for name in tasks for ref in outputs[name]}
        used = written | {ref for name in tasks for ref in inputs[name]}
        return any(
            written & {*inputs[name], *flushed[name]} or used & set(outputs[name])
            for name in following[:until]
        )

    def _link_tasks(self, nodes: tuple[NodePlan, ...]) -> None:
        """Record the data flow, for diagrams. The runtime itself only needs the order of the calls."""
        writers: dict[Ref, int] = {}
        for node in nodes:
            after = tuple(dict.fromkeys(writers[ref] for ref in node.inputs + node.flushed if ref in writers))
            for task in node.operation.tasks:
                self.tasks[task], after = replace(self.tasks[task], after=after), (task,)
            writers |= dict.fromkeys(node.outputs + node.flushed, node.operation.tasks[-1])

    def _check_length(self, nodes: tuple[NodePlan, ...]) -> None:
        spec = self.spec
        tasks = [self.tasks[task] for node in nodes for task in node.operation.tasks]
        executions = spec.frames * spec.channels * len(tasks) * _EXECUTIONS_PER_TASK
        with located(self.place("frames")):
            limits.check(
                executions, limits.MAX_EXECUTIONS, "the number of calls", "Use fewer frames or channels"
            )
        if spec.poll_ns:
            # Each channel may poll for as long as the engine works for them all.
            busy_ns = (
                spec.frames * spec.channels * sum(step.duration_ns for each in tasks for step in each.steps)
            )
            polls = spec.channels * busy_ns / (spec.poll_ns + self.pricer.costs.query_ns)
            with located(self.place("poll")):
                limits.check(
                    polls,
                    _MAX_POLLS,
                    "the number of polls",
                    "Poll less often, use fewer frames, or leave 'poll' out to block",
                )
