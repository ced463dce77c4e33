"""Preemption of a node on a lower-priority target. Networks yield only between layers."""

from __future__ import annotations

import math

from socsim.data.units import format_bytes
from socsim.hardware.loading import Chip
from socsim.plan.costs import predicts_network
from socsim.plan.model import Task
from socsim.plan.networks.nodes import price_call
from socsim.plan.preemption import Yielding, as_preemptible, targets_above
from socsim.runtimes.tiovx.plan.inference import Inference


def with_preemption(task: Task, name: str, inference: Inference, chip: Chip, notes: list[str]) -> Task:
    """Add the points at which a network can yield. A node that has only a time is assumed to be a network.

    Any other kernel can be interrupted at once, and is left as it is.
    """
    if task.target not in chip.soc.targets:  # a timer
        return task
    node, kernel, call = inference.nodes[name], inference.kernels.get(name), inference.calls.get(name)
    target, delay_ns = chip.soc.targets[task.target], node.max_pre_empt_delay_ns
    figures = chip.soc.engines[target.engine].preemption
    is_below = bool(targets_above(chip.soc, task.target))
    is_network = kernel is None or kernel.name == "nn.infer" or delay_ns is not None
    if not (figures and is_below and is_network):
        if delay_ns is not None:
            cause = "no target there has a higher priority" if figures else "work there yields at once"
            notes.append(f"The max_pre_empt_delay of '{task.name}' has no effect on {task.target}: {cause}.")
        return task
    network, copies = task.network, node.replicate or 1
    if not network and kernel and call and predicts_network(chip, task.target, kernel):
        network = price_call(chip, target.engine, call)
    if network is None:
        default = " On a board it needs a max_pre_empt_delay to yield at all." if delay_ns is None else ""
        notes.append(
            f"'{task.name}' is assumed to be a network that yields between layers of {figures.layer_ns / 1e6:g} ms, "
            f"and then saves {format_bytes(figures.context_bytes)}. Both figures are assumed.{default}"
        )
    elif delay_ns is None:
        notes.append(
            f"'{task.name}' never yields to a higher priority once it has started, as TIDL's default "
            "max_pre_empt_delay has no limit. Give it one, such as 'max_pre_empt_delay: 2ms'."
        )
    default_ns = math.inf if network else 0
    max_delay_ns = default_ns if delay_ns is None else delay_ns
    return as_preemptible(task, Yielding(target.engine, network, copies, figures, max_delay_ns))
