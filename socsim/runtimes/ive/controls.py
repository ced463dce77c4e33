"""What the live page can change in an IVE program."""

from __future__ import annotations

from collections.abc import Iterator

from socsim.kernels.ive import CPU_KERNELS
from socsim.runtimes.controls import BUFFERS, OPTIONS, TARGETS, TIMES, Control, time_control
from socsim.runtimes.ive.plan.model import GRAPH, IvePlan
from socsim.runtimes.ive.spec import CAMERA_BUFFERS, Spec


def controls(plan: IvePlan) -> Iterator[Control]:
    spec, soc = plan.workload.spec, plan.chip.soc
    assert isinstance(spec, Spec)
    for name in spec.camera_objects():
        yield Control(BUFFERS, name, f"data.{name}.buffers", spec.objects()[name].buffers or CAMERA_BUFFERS)
    engine, cpu = soc.target_name("IVE"), soc.target_name("CPU")
    for name, node in spec.nodes.items():
        if node.kernel == "capture":
            yield Control(TIMES, f"{name}, period", f"nodes.{name}.period")
        if node.kernel == "capture" or node.flush:
            continue
        yield time_control(name, f"nodes.{name}.time", plan, (GRAPH, name))
        # With a measured time, the CPU can do an operator's job. It has no `query` and no `instant`.
        is_operator = (node.kernel or "").startswith("ive.") and node.kernel not in CPU_KERNELS
        if is_operator and node.query is None and node.instant is None:
            target = soc.target_name(node.target or engine)
            yield Control(TARGETS, name, f"nodes.{name}.target", target, (engine, cpu))
    yield Control(OPTIONS, "channels", "channels", spec.channels)
    yield Control(OPTIONS, "query", "query", spec.query, ("last", "each"))
