"""Find the targets that have a kernel, and choose one for a node."""

from __future__ import annotations

from socsim.errors import VerifyError
from socsim.hardware.soc import Soc
from socsim.kernels.declaration import Kernel


def targets_with(soc: Soc, kernel: Kernel) -> list[str]:
    """Return the targets that have the kernel: the default, then exact matches, then wildcard matches."""
    if kernel.targets:
        return [soc.target_name(name) for name in kernel.targets if soc.has_target(name)]
    keys = cost_keys(kernel)
    found = (
        name
        for key in keys
        for name, target in soc.targets.items()
        if key in soc.engines[target.engine].kernels
    )
    preferred = (soc.target_name(soc.defaults[key]) for key in keys if key in soc.defaults)
    return list(dict.fromkeys([*(name for name in preferred if cost_key(soc, name, kernel)), *found]))


def choose_target(soc: Soc, kernel: Kernel | None, given: str | None, fallback: bool = False) -> str:
    """Return the node's target. With `fallback`, a target that lacks the kernel is replaced by the default."""
    target = soc.target_name(given) if given else None
    if kernel is None:
        if target is None:
            raise VerifyError(
                "a node without a kernel needs a target",
                f"Add one, such as {next(iter(soc.targets), 'DSP1')}",
            )
        return target
    if target and (target in targets_with(soc, kernel) if kernel.targets else cost_key(soc, target, kernel)):
        return target
    if not (capable := targets_with(soc, kernel)):
        raise VerifyError(
            f"no target of {soc.name} has the kernel '{kernel.name}'", "Use another SoC or kernel"
        )
    if target and not fallback:
        raise VerifyError(
            f"{target} does not have the kernel '{kernel.name}'", f"Use {', '.join(capable[:6])}"
        )
    return capable[0]


def cost_keys(kernel: Kernel) -> tuple[str, ...]:
    """Return the keys under which a SoC file may list the kernel, the most specific first."""
    return (kernel.name, f"{kernel.family}.*", "*") if kernel.family else (kernel.name, "*")


def cost_key(soc: Soc, target: str, kernel: Kernel) -> str | None:
    kernels = soc.engines[soc.targets[target].engine].kernels
    return next((key for key in cost_keys(kernel) if key in kernels), None)
