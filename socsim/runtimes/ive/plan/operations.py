"""Where each call runs and what it costs. Workload files and Python programs both use this."""

from __future__ import annotations

import itertools
from collections.abc import Callable, Iterable, Sequence
from dataclasses import dataclass, replace
from functools import lru_cache

from socsim.errors import VerifyError
from socsim.hardware.loading import Chip
from socsim.kernels.declaration import Call, Kernel
from socsim.kernels.ive import COMPOSITES, CPU_KERNELS
from socsim.kernels.registry import find_kernel
from socsim.plan.costs import Priced, joined, price_measured, price_work, timing_on
from socsim.plan.model import Step, Task
from socsim.plan.refusals import Refusal
from socsim.runtimes.ive.plan.layout import Layout, check_layouts
from socsim.runtimes.ive.plan.model import GRAPH, DriverTasks, Operation
from socsim.runtimes.ive.plan.rules import board_refusals, check_has
from socsim.runtimes.ive.soc import Ive
from socsim.workload.timing import Timing, parse_timing


@dataclass(frozen=True)
class Pricer:
    """Makes operations. `add` puts each task into the plan, and returns its index."""

    chip: Chip
    add: Callable[[Task], int]

    @property
    def costs(self) -> Ive:
        return self.chip.section(Ive)

    def driver_tasks(self) -> DriverTasks:
        return DriverTasks(
            self._system_task("create", "DRIVER", "create", self.costs.create_ns),
            self._system_task("query", "DRIVER", "query", self.costs.query_ns),
            self._system_task("wake", "DRIVER", "wake", self.costs.wake_ns),
            self._system_task("interrupt", "IRQ", "interrupt", self.costs.interrupt_ns),
        )

    def flush(self, name: str, buffers: Sequence[Layout]) -> Operation:
        size_bytes = sum(each.size_bytes for each in buffers if each.cached)
        time_ns = len(buffers) * self.costs.flush_ns + _moving_ns(size_bytes, self.costs.flush_mb_s)
        return self._on_cpu(name, "flush", time_ns, 0, 0)

    def copy(self, name: str, read_bytes: int, write_bytes: int) -> Operation:
        time_ns = _moving_ns(read_bytes + write_bytes, self.costs.copy_mb_s)
        return self._on_cpu(name, "copy_mb_s", time_ns, read_bytes, write_bytes)

    def runs_on_engine(self, kernel: Kernel | None, target: str | None) -> bool:
        """Whether a node runs on the IVE. Raises if the chip lacks the operator, or if the target cannot run it."""
        soc = self.chip.soc
        engine, cpu = soc.target_name("IVE"), soc.target_name("CPU")
        from_sdk = bool(kernel and kernel.name.startswith("ive."))
        is_operator = bool(kernel and from_sdk and kernel.name not in CPU_KERNELS)
        chosen = soc.target_name(target) if target else engine if is_operator else cpu
        if chosen not in (engine, cpu):
            raise VerifyError(f"a node cannot run on {chosen}", f"Use {engine} or {cpu}")
        if kernel and chosen == engine and not is_operator:
            raise VerifyError(f"'{kernel.name}' is not an operator of the engine", f"Use the target {cpu}")
        if kernel and from_sdk and is_operator == (chosen == engine):
            check_has(self.chip, kernel)
        return chosen == engine

    def operation(
        self,
        name: str,
        on_engine: bool,
        kernel: Kernel | None,
        call: Call | None,
        timing: Timing | None,
        inputs: Sequence[Layout],
        outputs: Sequence[Layout],
    ) -> Operation:
        target = self.chip.soc.target_name("IVE" if on_engine else "CPU")
        operator = kernel.name if kernel else name
        if on_engine:
            check_layouts(operator, inputs, outputs)
        refusals: tuple[Refusal, ...] = ()
        if kernel and call and (on_engine or kernel.name in CPU_KERNELS):
            refusals = board_refusals(self.chip, kernel, call, name)
        if timing or not (kernel and call):
            read_bytes, write_bytes = (
                sum(each.shape.size_bytes for each in side) for side in (inputs, outputs)
            )
            if kernel and call:
                passes = kernel.work(call)
                read_bytes = sum(each.read_bytes for each in passes)
                write_bytes = sum(each.write_bytes for each in passes)
            if timing is None:
                raise VerifyError(
                    "the node has neither a kernel nor a time", "Add 'kernel: NAME' or 'time: 2ms'"
                )
            parts = [
                (
                    name,
                    operator,
                    price_measured(
                        self.chip.soc, target, timing_on(self.chip, timing), read_bytes, write_bytes
                    ),
                )
            ]
        elif kernel.cost:
            return self.operation(
                name, on_engine, kernel, call, parse_timing(kernel.cost(call)), inputs, outputs
            )
        elif operator in COMPOSITES and on_engine:
            parts = self._composite_parts(name, target, kernel, call)
        else:
            parts = [(name, operator, _price(self.chip, target, kernel, call))]
        tasks = tuple(self._add(part, target, priced) for part, _, priced in parts)
        return Operation(name, on_engine, tasks, tuple(each for _, each, _ in parts), kernel, call, refusals)

    def _composite_parts(
        self, name: str, target: str, kernel: Kernel, call: Call
    ) -> list[tuple[str, str, Priced]]:
        """Make a task for each pass. A pass's variant names its operator."""
        parts = []
        for index, each in enumerate(kernel.work(call)):
            operator = find_kernel(f"ive.{each.variant}")
            priced = price_work(self.chip, target, operator, [each])
            part = f"{name} {each.variant} {(index + 1) // 2}" if kernel.name == "ive.pyramid" else name
            parts.append((part, operator.name, priced))
        return parts

    def _add(self, name: str, target: str, priced: Priced) -> int:
        return self.add(Task(GRAPH, name, target, **priced._asdict()))

    def _on_cpu(self, name: str, figure: str, time_ns: int, read_bytes: int, write_bytes: int) -> Operation:
        target = self.chip.soc.target_name("CPU")
        step = Step(self.chip.soc.targets[target].engine, time_ns, read_bytes, write_bytes)
        return Operation(
            name, False, (self._add(name, target, Priced(joined([step]), None, self._origin(figure))),)
        )

    def _system_task(self, name: str, target: str, figure: str, time_ns: int) -> int:
        target = self.chip.soc.target_name(target)
        steps = joined([Step(self.chip.soc.targets[target].engine, time_ns)])
        return self.add(Task(GRAPH, name, target, steps, role="host", origin=self._origin(figure)))

    def _origin(self, figure: str) -> str:
        origin = self.chip.origins.get(("ive", figure))
        return origin.kind if origin else "given"


def with_unique_name(task: Task, others: Iterable[Task]) -> Task:
    """Figures and traces identify a task by its name, so a second `dma` becomes `dma #2`."""
    taken = {each.name for each in others}
    if task.name not in taken:
        return task
    names = (f"{task.name} #{number}" for number in itertools.count(2))
    return replace(task, name=next(name for name in names if name not in taken))


@lru_cache(maxsize=256)
def _price(chip: Chip, target: str, kernel: Kernel, call: Call) -> Priced:
    return price_work(chip, target, kernel, kernel.work(call))


def _moving_ns(size_bytes: int, rate_mb_s: float | None) -> int:
    return round(size_bytes * 1e3 / rate_mb_s) if rate_mb_s else 0
