"""Choose the points at which a network yields its engine to a higher priority, as TI's TIDL does."""

from __future__ import annotations

import math
from collections.abc import Sequence
from dataclasses import replace
from itertools import accumulate, groupby
from typing import NamedTuple

from socsim.hardware.soc import Preemption, Soc
from socsim.plan.model import Task, YieldPoint
from socsim.plan.networks import NetworkPrice

_MAX_ASSUMED_LAYERS = 1000


class Layer(NamedTuple):
    duration_ns: float
    context_bytes: int  # held on chip when it ends
    is_here: bool = True  # false if it falls back to another engine


class Yielding(NamedTuple):
    """What a task's yield points are chosen from."""

    engine: str
    network: NetworkPrice | None  # None for a node that has only a time
    copies: int
    figures: Preemption
    max_delay_ns: float


def targets_above(soc: Soc, target: str) -> set[str]:
    """Return the targets of the same engine that have a higher priority."""
    own = soc.targets[target]
    return {
        name
        for name, each in soc.targets.items()
        if each.engine == own.engine and each.priority > own.priority
    }


def as_preemptible(task: Task, yielding: Yielding) -> Task:
    """Return the task with its yield points. It keeps `yielding`, so that a range can choose them again."""
    engine, network, copies, figures, max_delay_ns = yielding
    layers = _layers_of(task, network, figures, copies)
    return replace(with_yields(task, engine, layers, copies, figures, max_delay_ns), yielding=yielding)


def _layers_of(task: Task, network: NetworkPrice | None, figures: Preemption, copies: int) -> list[Layer]:
    """Return the layers of one call. A measured time is split over the network's layers, or else equal ones."""
    time_ns = sum(step.duration_ns for step in task.steps) / copies
    if network is None:
        count = min(math.ceil(time_ns / figures.layer_ns), _MAX_ASSUMED_LAYERS)
        return [Layer(time_ns / count, figures.context_bytes)] * count
    if task.network:
        return [
            Layer(each.duration_ns, each.context_bytes, each.engine == network.engine)
            for each in network.layers
        ]
    return [
        Layer(each.duration_ns * time_ns / network.duration_ns, each.context_bytes) for each in network.layers
    ]


def with_yields(
    task: Task, engine: str, layers: Sequence[Layer], copies: int, figures: Preemption, max_delay_ns: float
) -> Task:
    """Add yield points to a task that calls the network `copies` times. It may also yield between calls."""
    layers = [*layers[:-1], layers[-1]._replace(context_bytes=0)]
    chosen = {*_choose_yield_layers(layers, figures, max_delay_ns), len(layers) - 1}
    marked = [(layer, index in chosen) for index, layer in enumerate(layers)] * copies
    stretches = (list(run) for is_here, run in groupby(marked, key=lambda each: each[0].is_here) if is_here)
    steps = tuple(
        step._replace(yields=_points(next(stretches, []), figures)) if step.engine == engine else step
        for step in task.steps
    )
    return replace(task, steps=steps)


def _choose_yield_layers(layers: Sequence[Layer], figures: Preemption, max_delay_ns: float) -> list[int]:
    """Choose the layers after which it yields. Greedy: the next is the smallest context within the delay.

    The delay covers restoring one context and saving the next. The end of the network has no context at all.
    """
    ends_ns = list(accumulate(layer.duration_ns for layer in layers))
    if ends_ns[-1] <= max_delay_ns:
        return []
    chosen: list[int] = []
    first, until_ns = 0, max_delay_ns
    while first < len(layers):
        best, index = None, first
        while index < len(layers) and ends_ns[index] <= until_ns:
            context_bytes = layers[index].context_bytes
            in_time = ends_ns[index] + _copy_ns(context_bytes, figures) <= until_ns
            if in_time and (best is None or context_bytes < layers[best].context_bytes):
                best = index
            index += 1
        last = first if best is None else best
        chosen.append(last)
        first = last + 1
        until_ns = ends_ns[last] + max_delay_ns - _copy_ns(layers[last].context_bytes, figures)
    return chosen


def _points(marked: Sequence[tuple[Layer, bool]], figures: Preemption) -> tuple[YieldPoint, ...]:
    ends_ns = list(accumulate(layer.duration_ns for layer, _ in marked))
    return tuple(
        YieldPoint(end_ns / ends_ns[-1], layer.context_bytes, _copy_ns(layer.context_bytes, figures))
        for (layer, is_chosen), end_ns in zip(marked[:-1], ends_ns, strict=False)
        if is_chosen and end_ns
    )


def _copy_ns(context_bytes: int, figures: Preemption) -> int:
    return round(1e3 * context_bytes / figures.copy_mb_s)
