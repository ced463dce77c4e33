"""How a kernel is declared: its function, ports, parameters, shape rule, work and fidelity.

The function's positional arguments are the inputs, and its keyword-only arguments are the parameters,
which are checked against their annotations. Two keyword names are reserved: `call` receives the bound
`Call` (for formats and output sizes), and `state` receives what `create` made for the node.
"""

from __future__ import annotations

import inspect
import re
import typing
from collections.abc import Callable, Mapping, Sequence
from dataclasses import dataclass, field, replace
from functools import cached_property
from typing import Any, Literal

import numpy as np
from pydantic import BaseModel, ConfigDict, Field, ValidationError, create_model

from socsim.data import limits
from socsim.data.formats import FORMATS
from socsim.data.shapes import Array, Kind, Shape, check_size
from socsim.data.validation import as_choice, choices_of, first_error
from socsim.errors import InputError, ParameterError, VerifyError, counted, suggest

Fidelity = Literal["bit-exact", "within tolerance", "same job"]


@dataclass(frozen=True)
class Port:
    """An input or output. Only trailing ports are optional, and only the last may repeat."""

    name: str
    kind: Kind | None = None  # None accepts any kind
    formats: tuple[str, ...] = ()  # empty accepts any format
    optional: bool = False
    repeats: bool = False
    gathers: bool = False  # takes every item of an object array, each as one more argument

    def cast(self, array: Array) -> Array:
        """Cast plain Python numbers, which have no format, to the first of the port's formats that holds them."""
        if array.dtype.kind in "iuf":
            for name in self.formats:
                with np.errstate(all="ignore"):
                    cast = array.astype(FORMATS[name].dtype)
                if cast.dtype.kind == "f" or np.array_equal(cast, array):
                    return cast
        return array

    def __str__(self) -> str:
        return " ".join(filter(None, ("/".join(self.formats), self.kind or "object")))


def image(name: str, *formats: str, **flags: bool) -> Port:
    return Port(name, "image", formats, **flags)


def pyramid(name: str, *formats: str, **flags: bool) -> Port:
    return Port(name, "pyramid", formats, **flags)


def tensor(name: str, *formats: str, **flags: bool) -> Port:
    return Port(name, "tensor", formats, **flags)


@dataclass(frozen=True, eq=False)
class Call:
    """A kernel bound to shapes and parameters: one node, or one replica of it.

    A call is equal only to itself, like a kernel, so both can be keys of a cache.
    """

    inputs: tuple[Shape, ...]
    params: Mapping[str, Any]  # every parameter, with defaults filled in
    declared: tuple[Shape, ...]  # what the user declared of each output in use; it may be nothing
    outputs: tuple[Shape, ...] = ()  # empty until the shape rule has run

    def stated(self, index: int = 0) -> Shape:
        return self.declared[index] if index < len(self.declared) else Shape()


@dataclass(frozen=True)
class Pass:
    """One submission to an engine. A SoC file prices each unit in cycles, and each pass in set-up time."""

    units: Mapping[str, float]  # such as {"pixel": 921600, "line": 720}
    read_bytes: int
    write_bytes: int
    variant: str = ""  # selects one of the SoC's prices for this kernel, such as "U8+U8=S16"


def one_pass(call: Call, variant: str = "", **units: float) -> list[Pass]:
    """Return the default work: read each input once, and write each output once. The unit is the first one's pixels."""
    shapes = (*call.inputs, *call.outputs)
    read, written = (sum(shape.size_bytes for shape in side) for side in (call.inputs, call.outputs))
    return [Pass(units or {"pixel": shapes[0].pixels if shapes else 0}, read, written, variant)]


@dataclass(frozen=True, eq=False)
class Kernel:
    name: str
    function: Callable[..., Any]
    inputs: Sequence[Port]
    outputs: Sequence[Port]
    shapes: Callable[[Call], Shape | Sequence[Shape]]  # raises VerifyError for what the kernel refuses
    fidelity: Fidelity
    family: str = ""  # a SoC file's `family.*` covers it
    work: Callable[[Call], Sequence[Pass]] = one_pass
    create: Callable[[Call], Any] | None = None  # makes the state that one node keeps between frames
    delete: Callable[[Any], None] | None = None  # gets that state when the node is deleted
    control: Callable[[Any, str, Mapping[str, Any]], Any] | None = None  # the state, a command and its values
    # A user's kernel is in no SoC file, so it brings its own targets, the default first, and its own cost.
    targets: Sequence[str] = ()
    cost: Callable[[Call], Any] | None = None  # of one call, as a node's `time` would give it
    files: Sequence[str] = ()  # parameters that name files, relative to the workload
    refusal: str = ""  # the vendor's error code, put before each error that does not start with one
    # Checks by name. Each raises VerifyError for a call that socsim can simulate but a board would refuse.
    rules: Mapping[str, Callable[[Call], None]] = field(default_factory=dict)

    @property
    def summary(self) -> str:
        return " ".join((inspect.getdoc(self.function) or "").split("\n\n")[0].split())

    @cached_property
    def keywords(self) -> dict[str, inspect.Parameter]:
        found = inspect.signature(self.function).parameters
        return {name: each for name, each in found.items() if each.kind is each.KEYWORD_ONLY}

    @cached_property
    def parameters(self) -> type[BaseModel]:
        """The parameters as a pydantic model. A trailing underscore is dropped, so that `from_` gives `from`."""
        hints = typing.get_type_hints(self.function, include_extras=True)
        fields: dict[str, Any] = {
            name: (
                hints.get(name, Any),
                Field(... if each.default is each.empty else each.default, alias=name.removesuffix("_")),
            )
            for name, each in self.keywords.items()
            if name not in ("call", "state")
        }
        config = ConfigDict(
            extra="forbid", arbitrary_types_allowed=True, protected_namespaces=(), allow_inf_nan=False
        )
        return create_model("Parameters", __config__=config, **fields)

    def bind(
        self, inputs: Sequence[Shape], params: Mapping[str, Any], declared: Sequence[Shape] | None = None
    ) -> Call:
        """Check a use of the kernel, and infer its outputs. Without `declared`, the shape rule decides how many."""
        try:
            return self._bind(inputs, params, declared)
        except InputError as error:
            if not self.refusal or re.match(r"[A-Z_]+: ", error.cause):
                raise
            raise VerifyError(f"{self.refusal}: {error.cause}", error.fix, error.place) from None

    def run(self, call: Call, values: Sequence[Any], state: Any = None) -> tuple[Any, ...]:
        """Return one value for each of the call's outputs. A kernel never changes its inputs."""
        try:
            return self.results(call, values, state)[: len(call.outputs)]
        except (IndexError, TypeError, ValueError) as error:
            # A tensor from a file may have another length than declared. That suits a list, but not a table.
            for value, shape in zip(values, call.inputs, strict=False):
                if shape.kind == "tensor" and np.shape(value) != shape.dims:
                    cause = f"'{self.name}' cannot use an array of {np.shape(value)} as its {shape}"
                    raise InputError(cause, "Give an array of the declared size") from error
            raise

    def results(self, call: Call, values: Sequence[Any], state: Any) -> tuple[Any, ...]:
        """Return all of the function's results, including the outputs that the node does not use."""
        reserved = {
            name: value for name, value in (("call", call), ("state", state)) if name in self.keywords
        }
        result = self.function(*values, **call.params, **reserved)
        return result if isinstance(result, tuple) else (result,)

    def run_once(self, call: Call, values: Sequence[Any]) -> tuple[Any, ...]:
        """Create the state, run one frame, and delete the state."""
        if "capacity" not in call.params:  # a list of points takes only the memory of the points that it has
            size_bytes = sum(shape.size_bytes for shape in call.outputs)
            limits.check(size_bytes, limits.MAX_CALL_BYTES, "the outputs' size in bytes", "Ask for less")
        state = self.create(call) if self.create else None
        outputs = self.run(call, values, state)
        if self.delete:
            self.delete(state)
        return outputs

    def _bind(
        self, inputs: Sequence[Shape], params: Mapping[str, Any], declared: Sequence[Shape] | None
    ) -> Call:
        self._check_count("input", self.inputs, len(inputs))
        for index, shape in enumerate(inputs):
            self._check_port("input", port_at(self.inputs, index), shape)
            check_size(shape)
        if declared is not None:
            self._check_count("output", self.outputs, len(declared))
        call = Call(tuple(inputs), self._checked_params(params), tuple(declared or ()))
        found = self.shapes(call)
        outputs = [found] if isinstance(found, Shape) else list(found)
        if declared is not None:
            if len(outputs) < len(declared):
                cause = (
                    f"'{self.name}' gives {len(outputs)} outputs with these parameters, not {len(declared)}"
                )
                raise VerifyError(cause, "Remove the last output, or change the parameters")
            outputs = outputs[: len(declared)]
        for index, shape in enumerate(outputs):
            self._check_port("output", port_at(self.outputs, index), shape)
            check_size(shape)
        return replace(call, outputs=tuple(outputs))

    def _normalised(self, key: str, given: Any) -> Any:
        """Convert a numpy number to Python's, and a C constant such as `VX_BORDER_REPLICATE` to `replicate`."""
        if isinstance(given, np.generic):
            given = given.item()
        if not (isinstance(given, str) and (known := self.parameters.model_fields.get(key))):
            return given
        choices, spelt = choices_of(known.annotation), given.strip().lower()
        if spelt.startswith(("vx_", "tivx_", "ive_")):
            given = max((each for each in choices if spelt.endswith(f"_{each}")), key=len, default=given)
        return as_choice(given, choices)

    def _checked_params(self, params: Mapping[str, Any]) -> dict[str, Any]:
        normalised = {key: self._normalised(key, each) for key, each in params.items()}
        try:
            return dict(self.parameters.model_validate(normalised))
        except ValidationError as error:
            names = [each.alias or name for name, each in self.parameters.model_fields.items()]
            path, found = first_error(error, lambda path: [] if path else names)
            where = f"parameter '{path[0]}' of '{self.name}'" if path else f"parameters of '{self.name}'"
            if len(path) == 1 and path[0] not in names:
                fix = suggest(str(path[0]), names) or "It takes none"
                raise ParameterError(f"'{self.name}' has no parameter '{path[0]}'", fix) from None
            raise ParameterError(f"{where}: {found.cause}", found.fix) from None

    def _check_count(self, side: str, ports: Sequence[Port], given: int) -> None:
        required = sum(not port.optional for port in ports)
        if given < required or (given > len(ports) and not (ports and ports[-1].repeats)):
            names = ", ".join(f"[{port.name}]" if port.optional else port.name for port in ports) or "none"
            cause = f"'{self.name}' was given {counted(given, side)}"
            raise VerifyError(cause, f"Its {side}s are: {names}")

    def _check_port(self, side: str, port: Port, shape: Shape) -> None:
        if (port.kind and shape.kind != port.kind) or (port.formats and shape.format not in port.formats):
            raise VerifyError(f"{side} '{port.name}' of '{self.name}' is {shape}", f"It must be: {port}")


def port_at(ports: Sequence[Port], index: int) -> Port:
    return ports[min(index, len(ports) - 1)]
