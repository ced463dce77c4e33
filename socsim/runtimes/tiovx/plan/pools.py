"""Which objects have a pool, and how many buffers circulate in it."""

from __future__ import annotations

from collections.abc import Sequence

from socsim.errors import VerifyError
from socsim.plan.feeds import Feed
from socsim.runtimes.tiovx.plan.inference import Inference
from socsim.runtimes.tiovx.plan.model import Link, ObjectPlan
from socsim.runtimes.tiovx.soc import Tiovx
from socsim.workload.nodes import Ref


def plan_object(
    name: str, inference: Inference, loop: str, tiovx: Tiovx, notes: list[str], lent: Sequence[Link]
) -> ObjectPlan:
    """Work out an object's buffers. `lent` has the links through which other graphs read it."""
    wiring = inference.wiring
    spec, nodes = wiring.data[name], wiring.graph.nodes
    if spec.shared_from:
        return _borrowed(name, inference, notes)
    is_single = loop == "process" and not lent  # a host that lends a buffer puts another in its place
    home = wiring.written.get(name, Ref(name))
    writer, readers = wiring.writer.get(home), wiring.readers[home]
    queued = loop != "process" and name in wiring.graph.host.queues
    pooled = queued or bool(writer and (readers or spec.delay or lent))
    buffers = spec.buffers
    if buffers == "auto":
        is_leaf = writer is not None and not wiring.successors[writer]
        buffers = 1 if is_leaf and not lent else min(len(readers) + len(lent) + 1, tiovx.limits.buffers)
    wiring.check(buffers, tiovx.limits, "buffers", "buffers", "data", name, "buffers")
    if buffers > 1 and (is_single or not pooled):
        if loop != "process" and spec.buffers != "auto":
            reason = (
                "nothing reads it" if writer else "no node writes it, and TIOVX refuses a count on an input"
            )
            notes.append(
                f"'{name}' keeps one buffer, not {buffers}: {reason}. List it in host.queues to queue it."
            )
        buffers = 1
    kept_by_others = sum(link.keeps_one for link in lent)
    if buffers <= kept_by_others:
        notes.append(
            f"'{name}' gets {kept_by_others + 1} buffers, not {buffers}: a graph that shows it, or that reads "
            "the newest, keeps one until the next comes."
        )
        buffers = kept_by_others + 1

    free = buffers
    if buffers > 1 and spec.delay and writer and not queued:
        created = list(nodes)
        if early := [reader for reader in readers if created.index(reader) < created.index(writer)]:
            notes.append(
                f"'{early[0]}' is created before '{writer}', so TIOVX gives each slot of the delay '{name}' one "
                f"buffer, not {buffers}. Create the writer first."
            )
            free = 1
    is_camera = is_real_device(inference, writer, "capture") and home == wiring.outputs[writer or ""][0]
    is_shown = any(is_real_device(inference, reader, "display") for reader in readers)
    kept = tiovx.camera_buffers if is_camera else 0
    least = 1 + kept + is_shown if pooled and loop != "process" else 1
    if buffers < least:
        notes.append(
            f"On a board '{name}' needs at least {least} buffers, as the {'camera' if kept else 'display'}'s driver "
            f"keeps some. These figures are for a driver that works with {buffers}."
        )
    free -= min(kept, free - 1 - kept_by_others)
    held = is_shown and free > 1 + kept_by_others

    shape, items = inference.shapes[name], inference.items[name] or 1
    feed = None
    if writer is None or not wiring.inputs[writer]:
        feed = Feed(spec, shape, items, inference.folder, wiring.place("data", name))
        notes += feed.check()
    elif spec.source or spec.value is not None:
        cause = f"'{name}' is written by '{writer}', so it cannot have a source or a value"
        raise VerifyError(cause, "Give it to one of the graph's inputs", wiring.place("data", name, "source"))
    if not wiring.users(name):
        notes.append(f"No node uses '{name}'.")
    free = free if pooled else 0
    return ObjectPlan(
        name,
        shape,
        items,
        spec.delay or 1,
        home.age,
        buffers,
        free,
        held,
        least,
        feed,
        kept_by_others,
        bool(lent),
    )


def _borrowed(name: str, inference: Inference, notes: list[str]) -> ObjectPlan:
    spec, items = inference.wiring.data[name], inference.items[name] or 1
    if spec.buffers not in (1, "auto"):
        notes.append(
            f"The buffer count of '{name}' has no effect: it uses the buffers of '{spec.shared_from}'."
        )
    is_shown = any(is_real_device(inference, node, "display") for node in inference.wiring.users(name))
    return ObjectPlan(name, inference.shapes[name], items, 1, 0, 0, 0, is_shown, 0, None, is_shared=True)


def is_real_device(inference: Inference, node: str | None, kernel: str) -> bool:
    """Whether the node is a camera or a display with the device's own timing. A given time replaces that timing."""
    if node is None or not inference.is_kernel(node, kernel):
        return False
    return inference.nodes[node].time is None and inference.nodes[node].cycles is None
