"""`socsim.kernel`: a user's function as a kernel."""

from __future__ import annotations

import inspect
import re
import traceback
from collections.abc import Callable, Iterator, Mapping, Sequence
from contextlib import contextmanager
from dataclasses import replace
from functools import partial
from typing import Any, overload

from socsim.data.formats import format_name
from socsim.data.shapes import Shape
from socsim.data.validation import brief
from socsim.data.values import checked_copy, read_only
from socsim.errors import InputError, VerifyError
from socsim.kernels.declaration import Call, Kernel, Port
from socsim.kernels.plugins import describe_error
from socsim.kernels.registry import Function, add_user_kernel, users_family

Callback = Callable[..., Any]


@overload
def kernel(name: Function, /) -> Function: ...
@overload
def kernel(
    name: str | None = None,
    /,
    *,
    validator: Callback | None = None,
    targets: str | Sequence[str] = "HOST",
    cost: Any = None,
    create: Callback | None = None,
    delete: Callback | None = None,
    control: Callback | None = None,
) -> Callable[[Function], Function]: ...
def kernel(
    name: Any = None,
    /,
    *,
    validator: Callback | None = None,
    targets: str | Sequence[str] = "HOST",
    cost: Any = None,
    create: Callback | None = None,
    delete: Callback | None = None,
    control: Callback | None = None,
) -> Any:
    """Declare a function as a kernel, by default under its own name. The function is not changed.

    Its positional arguments are the inputs and its keyword-only arguments the parameters. `validator`, `cost`
    and `create` get the inputs' shapes, and the parameters that their signatures name.

    validator: gives the shape of each output, and raises to refuse. Without one, an output is as the
        workload declares it, or else like the first input.
    targets: where it can run, the default first.
    cost: a time such as "2ms" or "1.2M cycles", or a function that gives one.
    create: makes each node's state, which the kernel gets as its keyword `state`.
    delete: `delete(state)`, called when the node is deleted.
    control: `control(state, command, **values)`, for a command from the host.
    """

    def declare(function: Function) -> Function:
        if not inspect.isfunction(function):
            raise InputError(f"{brief(function)} is not a function", "Put @socsim.kernel above a def")
        own = _checked_name(name if isinstance(name, str) else function.__name__)
        new = _UserKernel(
            own,
            function,
            _ports(function),
            [Port("output", optional=True, repeats=True)],
            partial(_shapes_from_validator, own, validator) if validator else partial(_default_shapes, own),
            "same job",
            users_family(function),
            create=create and partial(_call_with_shapes, own, "create", create),
            delete=delete and partial(_call_with_state, own, "delete", delete),
            control=control and partial(_call_control, own, control),
            targets=(targets,) if isinstance(targets, str) else tuple(targets),
            cost=partial(_call_with_shapes, own, "cost", cost)
            if callable(cost)
            else cost and (lambda call: cost),
        )
        with _user_errors(own, "signature"):
            new.parameters  # noqa: B018 (an annotation that cannot be used fails here, and not at verify)
        if ("state" in new.keywords) != bool(create) and not (create and (delete or control)):
            cause = f"the kernel '{own}' has only one of create= and the keyword 'state'"
            raise InputError(cause, "Give both, as in: def mine(picture, *, state)")
        add_user_kernel(new)
        return function

    return declare if name is None or isinstance(name, str) else declare(name)


class _UserKernel(Kernel):
    """A kernel whose inputs are read-only, and whose results are checked and copied."""

    def run(self, call: Call, values: Sequence[Any], state: Any = None) -> tuple[Any, ...]:
        with _user_errors(self.name, "function"):
            results = self.results(call, [read_only(value) for value in values], state)
        if len(results) < len(call.outputs):
            cause = f"the kernel '{self.name}' returned {len(results)} of its {len(call.outputs)} outputs"
            raise InputError(cause, "Return a tuple with one value for each")
        if len(results) > len(call.outputs) > len(call.declared):  # in run_kernel, the rest would be lost
            cause = f"the kernel '{self.name}' returned {len(results)} outputs, not {len(call.outputs)}"
            raise InputError(cause, "Give it a validator that returns a shape for each")
        outputs = []
        for index, (result, shape) in enumerate(zip(results, call.outputs, strict=False)):
            try:
                outputs.append(checked_copy(result, shape))
            except InputError as error:
                cause = f"the kernel '{self.name}' returned the wrong output {index}: {error.cause}"
                raise InputError(cause, f"{error.fix}, unless its validator states another shape") from None
        return tuple(outputs)


def _checked_name(name: str) -> str:
    if not re.fullmatch(r"\w[\w.-]*", name):
        fix = "Use letters, digits, dots and underscores, as in @socsim.kernel('my.blur')"
        raise InputError(f"{brief(name)} cannot be a kernel's name", fix)
    return name


def _ports(function: Callback) -> list[Port]:
    return [
        Port(
            name,
            optional=each.default is not each.empty or each.kind is each.VAR_POSITIONAL,
            repeats=each.kind is each.VAR_POSITIONAL,
        )
        for name, each in inspect.signature(function).parameters.items()
        if each.kind not in (each.KEYWORD_ONLY, each.VAR_KEYWORD)
    ]


def _default_shapes(name: str, call: Call) -> list[Shape]:
    first = call.inputs[0] if call.inputs else Shape()
    shapes = []
    for stated in call.declared or ([Shape()] if call.inputs else []):
        if stated.dims is None:
            stated = replace(first, format=stated.format or first.format)
        elif stated.format is None:
            stated = stated.with_format((first.format if first.kind == stated.kind else None) or "U8")
        if not stated.complete:
            raise VerifyError(
                f"an output of '{name}' has no shape", "Declare it, or give the kernel a validator"
            )
        shapes.append(stated)
    return shapes


def _shapes_from_validator(name: str, validator: Callback, call: Call) -> list[Shape]:
    found = _call_with_shapes(name, "validator", validator, call)
    if found is None:  # it only checks
        return _default_shapes(name, call)
    shapes = list(found) if isinstance(found, list | tuple) else [found]
    if not all(isinstance(shape, Shape) and shape.complete for shape in shapes):
        fix = "Return a shape for each output, such as an input's, or socsim.Shape.image(640, 480, 'U8')"
        raise VerifyError(f"the validator of '{name}' returned {brief(found)}", fix)
    if not all(isinstance(side, int) and side >= 0 for shape in shapes for side in shape.dims):
        raise VerifyError(
            f"the validator of '{name}' gave a size that is not a whole number", "Divide with //"
        )
    return [shape.with_format(format_name(shape.format)) for shape in shapes]


def _call_with_shapes(name: str, role: str, callback: Callback, call: Call) -> Any:
    """Call a callback with the inputs' shapes, and with the parameters that its signature names."""
    with _user_errors(name, role):
        try:
            named = inspect.signature(callback).parameters
        except ValueError:  # a built-in type, as in create=dict
            return callback()
        kinds = [each.kind for each in named.values()]
        wants_all = inspect.Parameter.VAR_KEYWORD in kinds
        params = {key: value for key, value in call.params.items() if wants_all or key in named}
        free = [each for key, each in named.items() if each.kind < each.VAR_POSITIONAL and key not in params]
        # A class, as in create=list, gets only its required arguments.
        count = sum(each.default is each.empty or not isinstance(callback, type) for each in free)
        shapes = call.inputs if inspect.Parameter.VAR_POSITIONAL in kinds else call.inputs[:count]
        return callback(*shapes, **params)


def _call_with_state(name: str, role: str, callback: Callback, state: Any) -> None:
    with _user_errors(name, role):
        callback(state)


def _call_control(name: str, callback: Callback, state: Any, command: str, values: Mapping[str, Any]) -> Any:
    with _user_errors(name, "control"):
        return callback(state, command, **values)


@contextmanager
def _user_errors(name: str, role: str) -> Iterator[None]:
    """Turn any exception from the user's code into one InputError. The original is kept as its cause."""
    try:
        yield
    except Exception as error:
        if role == "validator" and isinstance(error, ValueError | AssertionError | InputError) and str(error):
            raise VerifyError(f"'{name}' refuses this use: {error}") from error
        frames = traceback.extract_tb(error.__traceback__)
        user_frames = [
            at for at in frames if not at.filename.startswith(_OWN_FOLDER) and at.name != "__exit__"
        ]
        where = f" at {user_frames[0].filename}:{user_frames[0].lineno}" if user_frames else ""
        who = f"the kernel '{name}'" if role == "function" else f"the {role} of '{name}'"
        fix = "Inputs are shared, so change a .copy()" if "read-only" in str(error) else "Correct it"
        raise InputError(f"{who} raised {describe_error(error)}{where}", fix) from error


_OWN_FOLDER = __file__.removesuffix("user.py")
