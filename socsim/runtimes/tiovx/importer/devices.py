"""Cameras and displays. Their measured times are mostly waiting, so they are imported as clocks, not as work."""

from __future__ import annotations

from collections import defaultdict

import numpy as np

from socsim.data.shapes import Array
from socsim.data.units import NS_PER_S
from socsim.errors import listed
from socsim.runtimes.tiovx.importer.comparison import relative_error
from socsim.runtimes.tiovx.importer.guesses import device_kind
from socsim.runtimes.tiovx.importer.model import Device, Graph, Node
from socsim.runtimes.tiovx.importer.workload_file import pooled_inputs

SENSOR_NS = 33_333_000  # assumed if the files give no rate
_REFRESH_NS = 16_667_000
_SETUP_NS = 100_000
_TOLERANCE = 0.03


def waits_for_device(name: str, node: Node, graph: Graph) -> bool:
    """Whether a node's time is mostly waiting for a camera or a display.

    A wait for vertical sync either varies or lasts a whole refresh. A steady, short time is ordinary work.
    """
    if device_kind(node) != "display":
        return device_kind(node) is not None
    if (durations_ns := _logged_ns(name, graph)) is not None:
        mean_ns, spread_ns = float(durations_ns.mean()), int(np.ptp(durations_ns))
    elif node.printed:
        mean_ns, spread_ns = node.printed.mean_ns, node.printed.max_ns - node.printed.min_ns
    else:
        return True
    return spread_ns > mean_ns / 4 or relative_error(mean_ns, _REFRESH_NS) < _TOLERANCE


def likely_devices(name: str, node: Node, graph: Graph, period_ns: int) -> list[Device]:
    """List the models to try: the device's own kernel at each likely rate, then a node that only has a period."""
    kind, setup_ns = device_kind(node), _SETUP_NS
    usual_ns = SENSOR_NS if kind == "capture" else _REFRESH_NS
    if graph.timeline and (durations_ns := _logged_ns(name, graph)) is not None:
        period_ns = _tick_ns(graph.timeline.end_ns[name]) or period_ns
        # If the node missed a tick, its set-up took longer than the time that was left before that tick.
        steady_ns = durations_ns[len(durations_ns) // 5 :]
        if period_ns / 50 < (missed_ns := int(steady_ns.max()) - period_ns) < steady_ns.min():
            setup_ns = missed_ns + 1000
        ticks = period_ns / usual_ns
        try_usual = kind == "display" and round(ticks) > 1 and abs(ticks - round(ticks)) < _TOLERANCE
    else:
        # If the graph is the limit, the sensor is faster than the measured period.
        is_limit = period_ns > usual_ns and _busiest_ns(graph) > period_ns * (1 - _TOLERANCE)
        try_usual = kind == "display" or is_limit or not node.printed
    rates = [(max(round(period_ns, -3), 1000), False)]  # each is a period, and whether it is assumed
    if try_usual:
        rates.insert(0, (usual_ns, True))
    fits = (len(pooled_inputs(node, graph)), bool(node.outputs)) == (
        (0, True) if kind == "capture" else (1, False)
    )
    kernels = [kind, None] if fits else [None]
    return [Device(kernel, each, setup_ns, assumed) for kernel in kernels for each, assumed in rates]


def _logged_ns(name: str, graph: Graph) -> Array | None:
    return graph.timeline.durations_ns(name) if graph.timeline and name in graph.timeline.end_ns else None


def _tick_ns(ends_ns: Array) -> int | None:
    """Find the longest period of which nearly all intervals between these ends are multiples."""
    steps_ns = np.diff(ends_ns[len(ends_ns) // 5 :])
    if len(steps_ns) < 2 or (shortest_ns := np.quantile(steps_ns, 0.05)) <= 0:
        return None
    for parts in range(1, 5):
        ticks = np.maximum(np.rint(steps_ns / shortest_ns * parts), 1)
        tick_ns = steps_ns.sum() / ticks.sum()
        if (abs(steps_ns - ticks * tick_ns) < 0.05 * tick_ns).mean() > 0.9:
            return round(tick_ns)
    return None


def _busiest_ns(graph: Graph) -> int:
    busy_ns: defaultdict[str | None, int] = defaultdict(int)
    for node in graph.nodes.values():
        busy_ns[node.target] += node.printed.mean_ns if node.printed and not device_kind(node) else 0
    return max(busy_ns.values())


def note_devices(graph: Graph, devices: dict[str, Node]) -> None:
    for name, node in devices.items():
        if not node.device:
            continue
        period_ns, is_camera = node.device.period_ns, device_kind(node) == "capture"
        assumed = node.device.assumed
        graph.fitted |= is_camera and not assumed
        what = (
            f"a camera at {NS_PER_S / period_ns:.2f} fps"
            if is_camera
            else f"a display at {NS_PER_S / period_ns:.2f} Hz"
        )
        origin = "assumed" if assumed else "taken from the measurements"
        graph.notes.append(f"'{name}' mostly waits, so it becomes {what}. The rate is {origin}.")
    if busy := [name for name, node in devices.items() if not node.device]:
        graph.notes.append(
            f"No steady rate explains {listed(busy)}, so the measured time is kept, including its waits."
        )
