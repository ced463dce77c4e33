"""api.md, from the signatures and docstrings of `socsim.vx` and `socsim.ive`."""

import inspect
from collections.abc import Callable, Iterator
from typing import Any

import socsim
from docs.generate.markdown import page_of, table
from socsim import ive, vx

_INTRODUCTION = """\
[Graphs from Python](openvx.md), [User kernels](user-kernels.md) and [IVE](ive.md#from-python) have examples.
The functions of `socsim` itself are in [Python](python.md)."""
_MADE_BY_USERS = (vx.Context, ive.Board)


def page() -> str:
    parts = [_INTRODUCTION, "## socsim.kernel", f"```text\n{inspect.getdoc(socsim.kernel)}\n```"]
    for module in (vx, ive):
        for name in module.__all__:
            kind = getattr(module, name)
            parts.append(f"## {module.__name__}.{name}")
            if kind in _MADE_BY_USERS:
                parts.append(f"`{name}{_signature(kind)}`")
            parts.append(inspect.getdoc(kind) or "")
            if rows := list(_members(kind)):
                parts.append(table(("member", "does"), rows))
    return page_of("Python classes", "the docstrings", parts)


def _members(kind: type) -> Iterator[tuple[str, str | None]]:
    for name, member in vars(kind).items():
        if name.startswith("_"):
            continue
        if inspect.isfunction(member):
            yield f"`{name}{_signature(member)}`", inspect.getdoc(member)
        elif isinstance(member, property):
            yield f"`{name}`", inspect.getdoc(member)


def _signature(function: Callable[..., Any]) -> inspect.Signature:
    """Return the signature without `self` and the annotations."""
    parameters = inspect.signature(function).parameters.values()
    return inspect.Signature(
        [each.replace(annotation=each.empty) for each in parameters if each.name != "self"]
    )
