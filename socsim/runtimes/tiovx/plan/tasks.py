"""Each node's target, cost and pace, and the host's own work."""

from __future__ import annotations

from collections import Counter
from collections.abc import Collection
from dataclasses import replace
from functools import lru_cache

from socsim.data.units import NS_PER_S
from socsim.errors import VerifyError, located
from socsim.hardware.loading import Chip
from socsim.hardware.soc import Soc
from socsim.kernels.declaration import Call, Kernel, Pass
from socsim.plan.costs import (
    Priced,
    call_on,
    in_valid_region,
    passes_on,
    predicts_network,
    price_inference,
    price_measured,
    price_work,
    timing_on,
)
from socsim.plan.model import Pace, Step, Task
from socsim.plan.pacing import check_clock_keys, pace_of
from socsim.plan.placement import choose_target, targets_with
from socsim.runtimes.tiovx.plan.inference import Inference
from socsim.runtimes.tiovx.plan.model import ObjectPlan
from socsim.runtimes.tiovx.plan.pools import is_real_device
from socsim.runtimes.tiovx.soc import Tiovx
from socsim.runtimes.tiovx.spec import NodeSpec, Traffic
from socsim.workload.nodes import Ref
from socsim.workload.timing import Duration, Timing, parse_timing

HOST_THREAD = "host"


def node_task(
    graph: str,
    name: str,
    inference: Inference,
    objects: dict[str, ObjectPlan],
    chip: Chip,
    all_nodes: Collection[NodeSpec],
) -> Task:
    node, place = inference.nodes[name], inference.wiring.place
    kernel = inference.kernels.get(name)
    if node.period_ns and not (kernel or node.target or node.time or node.cycles or node.inputs):
        timer = f"{HOST_THREAD} ({name})" if graph == "main" else f"{HOST_THREAD} ({graph}.{name})"
        return Task(
            graph, name, timer, (Step(None, 1),), pace=_pace(name, inference, objects), origin="given"
        )
    with located(place("nodes", name)):
        timing = _timing(node)
        timing = timing and timing_on(chip, timing)
    with located(place("nodes", name, "target")):
        timed_on = next(iter(timing.by_target)) if timing else None
        target = choose_target(chip.soc, kernel, node.target or timed_on, chip.section(Tiovx).fallback)
    with located(place("nodes", name, "time")):
        if kernel and not timing and not kernel.cost:
            switches = _contexts(chip.soc, target, kernel, all_nodes) > 1
            priced = _modelled(name, target, switches, inference, chip)
        else:
            priced = _measured(name, target, timing, inference, chip)
    with located(place("nodes", name)):
        pace = _pace(name, inference, objects)
    return Task(
        graph,
        name,
        target,
        priced.steps,
        priced.durations_ns,
        pace,
        origin=priced.origin,
        cost_key=priced.cost_key,
        network=priced.network,
    )


def skip_task(task: Task, soc: Soc) -> Task:
    """Make the task for a frame that the node skips: the node is still called in its turn, and returns at once."""
    core = soc.targets[task.target].core
    step = Step(core, max(soc.engines[core].overhead_ns, 1))
    return Task(
        task.graph,
        f"{task.name} skips",
        task.target,
        (step,),
        role="skip",
        origin="given",
        part_of=task.node[1],
    )


def with_separate_waits(tasks: list[Task], cameras: Collection[int], host: str) -> list[Task]:
    """Give each source on a shared target a queue of its own, so that waiting for its period blocks no one.

    A camera is the exception: its node really sleeps in its target's thread.
    """
    users = Counter([host, *(task.target for task in tasks)])
    return [
        replace(
            task,
            target=f"{task.target} ({task.graph}.{task.name})".replace("(main.", "("),
            beside=task.target,
        )
        if task.pace and task.pace.kind == "source" and users[task.target] > 1 and index not in cameras
        else task
        for index, task in enumerate(tasks)
    ]


def constant_mb_s(name: str, inference: Inference) -> tuple[float, float]:
    """Return the rates at which a display reads, or a camera writes, all the time."""
    wiring, period_ns = inference.wiring, inference.nodes[name].period_ns
    if inference.is_kernel(name, "display"):
        call = inference.calls[name]
        return call.inputs[0].size_bytes * call.params["refresh_hz"] / 1e6, 0
    if inference.is_kernel(name, "capture") and period_ns:
        return 0, inference.size_bytes(wiring.outputs[name]) * 1e3 / period_ns
    return 0, 0


def host_work(graph: str, inference: Inference, chip: Chip) -> Task | None:
    """Make the task for the host's work. It takes `work`, or the time to write the `fills` if that is longer."""
    host, tiovx = inference.wiring.graph.host, chip.section(Tiovx)
    filled_bytes = inference.size_bytes(tuple(Ref(name) for name in host.fills))
    fill_ns = round(filled_bytes * 1e3 / tiovx.fill_mb_s) if tiovx.fill_mb_s else 0
    if not (host.work_ns or filled_bytes):
        return None
    step = Step(None, max(host.work_ns, fill_ns, 1), 0, filled_bytes)
    return Task(graph, "host work", host_thread(graph), (step,), role="host")


def host_thread(graph: str) -> str:
    return HOST_THREAD if graph == "main" else f"{HOST_THREAD} ({graph})"


def _timing(node: NodeSpec) -> Timing | None:
    if node.cycles is None:
        if node.time is None and node.kernel is None:
            raise VerifyError("the node has neither a kernel nor a time", "Add 'kernel: NAME' or 'time: 6ms'")
        return node.time
    if node.time:
        raise VerifyError("the node has both a time and cycles", "Keep one")
    return Timing({None: (Duration(node.cycles, in_cycles=True),)})


def _contexts(soc: Soc, target: str, kernel: Kernel, nodes: Collection[NodeSpec]) -> int:
    """Count the instances of the kernel that take turns on the target. Each node or replica is one."""
    return sum(
        node.replicate or 1
        for node in nodes
        if node.kernel == kernel.name
        and soc.has_target(given := node.target or targets_with(soc, kernel)[0])
        and soc.target_name(given) == target
    )


def _modelled(name: str, target: str, switches: bool, inference: Inference, chip: Chip) -> Priced:
    """Price a node from the SoC's model.

    If instances take turns, each pass pays one `switch` of the engine's settings.
    """
    node, kernel, call = inference.nodes[name], inference.kernels[name], inference.calls[name]
    if predicts_network(chip, target, kernel):
        priced = price_inference(chip, target, kernel, call, node.replicate or 1)
        return priced._replace(steps=_steps_with_traffic(priced.steps, node.ddr))
    # The few rows that a filter's border loses are in the measured prices, so only a user's region counts.
    narrowed = call if any(spec.valid for spec in inference.wiring.data.values()) else None
    is_camera = inference.is_kernel(name, "capture")
    copies = inference.items[inference.wiring.outputs[name][0].name] if is_camera else node.replicate
    kernel, call = call_on(chip.soc, target, kernel, call)
    return _priced_call(chip, target, kernel, call, narrowed, switches, copies or 1, node.ddr)


@lru_cache(maxsize=256)
def _priced_call(
    chip: Chip,
    target: str,
    kernel: Kernel,
    call: Call,
    narrowed: Call | None,
    switches: bool,
    copies: int,
    ddr: Traffic | None,
) -> Priced:
    """`narrowed` is the node's own call, if the work shrinks to its valid region."""
    passes = passes_on(chip.soc, target, kernel, call)
    if narrowed:
        passes = in_valid_region(kernel, narrowed, passes)
    if switches:
        passes = [replace(each, units={**each.units, "switch": 1}) for each in passes]
    return price_work(chip, target, kernel, _with_traffic(passes * copies, ddr))


def _measured(name: str, target: str, timing: Timing | None, inference: Inference, chip: Chip) -> Priced:
    """Price a node from its own time, or else from the time that a user's kernel gives."""
    node, wiring = inference.nodes[name], inference.wiring
    if timing is None:
        cost = inference.kernels[name].cost
        assert cost
        own = timing_on(chip, parse_timing(cost(inference.calls[name]))).times(node.replicate or 1)
        return _measured(name, target, own, inference, chip)
    sizes = inference.size_bytes(wiring.inputs[name]), inference.size_bytes(wiring.outputs[name])
    (whole,) = _with_traffic(
        [Pass({}, *((0, 0) if any(constant_mb_s(name, inference)) else sizes))], node.ddr
    )
    return price_measured(chip.soc, target, timing, whole.read_bytes, whole.write_bytes)


def _with_traffic(passes: list[Pass], ddr: Traffic | None) -> list[Pass]:
    """Apply the DDR bytes that the workload gives for the node, divided equally over its passes."""
    for side in ("read_bytes", "write_bytes"):
        if (total := getattr(ddr, side, None)) is not None:
            passes = [replace(each, **{side: total // len(passes)}) for each in passes]
    return passes


def _steps_with_traffic(steps: tuple[Step, ...], ddr: Traffic | None) -> tuple[Step, ...]:
    """Apply the DDR bytes that the workload gives for the node, divided over its steps by time."""
    time_ns = sum(each.duration_ns for each in steps)
    for side in ("read_bytes", "write_bytes"):
        if (total := getattr(ddr, side, None)) is not None:
            steps = tuple(each._replace(**{side: total * each.duration_ns // time_ns}) for each in steps)
    return steps


def _pace(name: str, inference: Inference, objects: dict[str, ObjectPlan]) -> Pace | None:
    node, period_ns = inference.nodes[name], inference.nodes[name].period_ns
    if is_real_device(inference, name, "capture"):
        if not period_ns:
            raise VerifyError("a camera needs a period", "Add one, as in 'period: 33.3ms' or 'period: 30fps'")
        frames = objects[inference.wiring.outputs[name][0].name]
        spare_buffers = frames.buffers - frames.free_buffers if frames.free_buffers else 0
        return replace(pace_of(node, period_ns, "source"), spare_buffers=spare_buffers)
    if is_real_device(inference, name, "display"):
        return pace_of(
            node, period_ns or round(NS_PER_S / inference.calls[name].params["refresh_hz"]), "display"
        )
    if not period_ns:
        check_clock_keys(node)
        return None
    return pace_of(
        node, period_ns, "display" if inference.is_kernel(name, "display") else "source", is_real=False
    )
