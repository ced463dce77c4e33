"""The path of an object's buffers: through the slots of a delay, to a display, and to the host."""

from __future__ import annotations

from socsim.engine.machine import Machine
from socsim.engine.pools import Buffer, Pool, Put
from socsim.engine.targets import Target
from socsim.runtimes.tiovx.plan.model import ObjectPlan
from socsim.workload.nodes import Ref


class Slot:
    """An object, or one slot of a delay."""

    __slots__ = ("pool", "release")

    def __init__(self, pool: Pool, release: Put) -> None:
        self.pool = pool
        self.release = release  # where a buffer goes when an instance is done with it


class Hold:
    """One instance's use of one slot. The first job to need a buffer takes it for all of them."""

    __slots__ = ("buffer", "slot", "users", "users_left")

    def __init__(self, slot: Slot) -> None:
        self.slot = slot
        self.buffer: Buffer | None = None
        self.users = self.users_left = 0  # the number of its readers, or 1 for its writer if it has none


def make_slots(
    machine: Machine, graph: str, plan: ObjectPlan, touched: set[Ref], to_host: Put | None
) -> dict[Ref, Slot]:
    """Make an object's slots, in ring order from the written one. `to_host` is a graph parameter's done queue."""
    refs = [Ref(plan.name, (plan.home + step) % plan.slots) for step in range(plan.slots)]
    size_bytes = plan.shape.size_bytes * plan.items
    ring = [machine.pool(graph, plan.name, plan.buffers, size_bytes, 0 if to_host else plan.free_buffers)]
    ring += [Pool(1, machine.trace.reason("feedback", plan.name), None) for _ in refs[1:]]
    machine.pools += ring[1:]
    onward: list[Put] = [*(pool.put for pool in ring[1:]), to_host or ring[0].put]
    slots = {}
    for index, ref in enumerate(refs):
        others = [step % len(ring) for step in range(index + 1, index + len(ring))]
        untouched = [(ring[other], onward[other]) for other in others if refs[other] not in touched]
        slots[ref] = Slot(ring[index], _ageing(onward[index], untouched) if untouched else onward[index])
    return slots


def _ageing(release: Put, untouched: list[tuple[Pool, Put]]) -> Put:
    """A slot that no node touches passes a buffer on each time that another slot is released."""

    def release_and_age(buffer: Buffer, sender: Target | None, now_ns: int, cause: int) -> None:
        release(buffer, sender, now_ns, cause)
        for pool, onward in untouched:
            if aged := pool.take(None, now_ns):
                onward(aged, sender, now_ns, cause)

    return release_and_age
