"""A network as a node of a graph."""

from __future__ import annotations

import math
from pathlib import Path
from typing import Annotated, Literal

import numpy as np
from pydantic import Field

from socsim.data.formats import ELEMENTS
from socsim.data.shapes import Array, Shape
from socsim.errors import InputError, VerifyError
from socsim.kernels.declaration import Call, Pass, one_pass, tensor
from socsim.kernels.registry import kernel
from socsim.networks.layers import Network, Tensor, picture_size
from socsim.networks.model import Model
from socsim.networks.opening import open_model


def layers_of(call: Call) -> tuple[Network, int]:
    """Return the network of an `nn.infer` node, and its batch size."""
    model = open_model(call.params["model"])
    input_dims = _input_dims(call, model)
    return model.network(input_dims), input_dims[0][0] if picture_size(input_dims[0]) else 1


def _input_dims(call: Call, model: Model) -> list[tuple[int, ...]]:
    """Return the inputs' sizes. A batch axis of 1 is added where the model needs it."""
    if len(call.inputs) != len(model.inputs):
        cause = f"{model.name} was given {len(call.inputs)} inputs"
        raise VerifyError(cause, f"It takes: {', '.join(map(str, model.inputs))}")
    found = []
    for index, (shape, wanted) in enumerate(zip(call.inputs, model.inputs, strict=True)):
        fitting = [dims for dims in (shape.dims or (), (1, *(shape.dims or ()))) if model.takes(index, dims)]
        if not fitting or not np.can_cast(shape.dtype, wanted.dtype, "same_kind"):
            cause = f"{model.name} takes {wanted}, but was given a {shape}"
            raise VerifyError(cause, "Change the tensor: nn.preprocess has 'size', 'layout' and 'out_format'")
        found.append(fitting[0])
    return found


def _output_shape(output: Tensor, stated: Shape) -> Shape:
    format = next((name for name, dtype in ELEMENTS.items() if output.dtype == dtype), None)
    if format is None:
        raise VerifyError(f"the model's output {output} has no tensor format", "Export it with plain numbers")
    if output.fixed:
        return Shape.tensor(tuple(size or 0 for size in output.dims or ()), format)
    if stated.dims is None or not output.takes(stated.dims):
        cause = f"the size of the model's output {output} depends on the data"
        raise VerifyError(cause, "Declare it as a tensor of the largest size that it may have")
    return Shape.tensor(stated.dims, format)


def _shapes(call: Call) -> list[Shape]:
    model = open_model(call.params["model"])
    outputs = model.sized_outputs(_input_dims(call, model))[: len(call.declared) or None]
    # Outside a graph nothing is allocated, so a dynamic size needs no capacity.
    unbounded = (Shape(dims=tuple(size or 0 for size in each.dims or ())) for each in outputs)
    return list(map(_output_shape, outputs, call.declared or unbounded))


def _work(call: Call) -> list[Pass]:
    """Return the work for an engine that has no `network` section, such as the ideal SoC's."""
    network, batch = layers_of(call)
    layers = sum(layer.kind == "matrix" for layer in network.layers)
    return one_pass(call, mac=network.macs * batch, layer=layers, pixel=call.inputs[0].pixels)


@kernel(
    "nn.infer",
    inputs=[tensor("input", repeats=True)],
    outputs=[tensor("output", repeats=True)],
    shapes=_shapes,
    fidelity="same job",
    work=_work,
    create=lambda call: open_model(call.params["model"]),
    files=("model",),
)
def infer(
    *tensors: Array,
    model: Path,
    bits: Literal[8, 16, 32] = 8,
    on_chip_bytes: Annotated[int, Field(ge=0)] | None = None,
    call: Call,
    state: Model,
) -> tuple[Array, ...]:
    """Run a neural network. Without a measured `time`, its time is predicted from its layers.

    `model` is an ONNX file, a TFLite file, or a name from `socsim list networks`. Only an ONNX file gives
    values, on ONNX Runtime with the `onnx` extra: those of the model as saved, not of a quantised copy on
    the chip. The others give zeros. For the prediction, weights and activations are `bits` wide, and
    `on_chip_bytes` replaces the SoC's on-chip memory for tensors between layers. See [networks](networks.md).
    """
    if not state.runs:
        return tuple(np.zeros(shape.dims or (), shape.dtype) for shape in call.outputs)
    arrays = (each.reshape(dims) for each, dims in zip(tensors, _input_dims(call, state), strict=True))
    outputs = state.run(*arrays)
    for output, shape in zip(outputs, call.outputs if call.declared else (), strict=False):
        if output.size > math.prod(shape.dims or ()):
            cause = f"the model gave {'x'.join(map(str, output.shape))} values for a {shape}"
            raise InputError(cause, "Declare a larger output", str(model))
    return tuple(outputs)
