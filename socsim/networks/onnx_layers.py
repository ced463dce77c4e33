"""The layers of an ONNX graph whose shapes are known."""

from __future__ import annotations

import math
from collections.abc import Mapping, Sequence
from dataclasses import replace
from typing import Any

from socsim.errors import InputError
from socsim.networks.graph import Graph
from socsim.networks.layers import Network, Tensor
from socsim.networks.operators import kind_of

# Quantised and fused operators: the equivalent plain operator, and which inputs are its operands.
_PLAIN: dict[str, tuple[str, slice]] = {
    "ConvInteger": ("Conv", slice(2)),
    "FusedConv": ("Conv", slice(None)),
    "QLinearConv": ("Conv", slice(0, 4, 3)),
    "MatMulInteger": ("MatMul", slice(2)),
    "MatMulIntegerToFloat": ("MatMul", slice(2)),
    "DynamicQuantizeMatMul": ("MatMul", slice(2)),
    "QLinearMatMul": ("MatMul", slice(0, 4, 3)),
    "FusedGemm": ("Gemm", slice(2)),
    "QGemm": ("Gemm", slice(0, 4, 3)),
    "QLinearAdd": ("Add", slice(0, 4, 3)),
    "QLinearMul": ("Mul", slice(0, 4, 3)),
    "QLinearConcat": ("Concat", slice(2, None, 3)),
    "QuickGelu": ("Gelu", slice(1)),
    "FastGelu": ("Gelu", slice(1)),
    "BiasGelu": ("Gelu", slice(1)),
}
_UNCOUNTED = ("Attention", "MultiHeadAttention", "QAttention", "MatMulNBits", "FusedMatMul", "NhwcConv")
_SIZES_ONLY = ("Shape", "Size")


def read_layers(name: str, graph: Any, tensors: Mapping[str, Tensor], inputs: Sequence[str]) -> Network:
    found = Graph({each: _dims(tensors, each) or () for each in inputs})
    for node in graph.node:
        operator, operands = _plain(node)
        if operator in _SIZES_ONLY or not any(map(found.is_computed, operands)):
            continue
        if _hides_work(node):
            raise _uncountable(node)
        outputs = [each for each in node.output if each]
        label = node.name or outputs[0]
        for output in outputs if operator == "Split" else outputs[:1]:
            # A tensor after non-maximum suppression has an open size, and is small.
            dims = _dims(tensors, output) or (1,)
            if kind_of(operator) == "matrix":
                shapes = [_dims(tensors, each) for each in (output, *operands[:2])]
                if None in shapes:
                    raise _uncountable(node)
                shape = _matrix(node, operator, tensors, operands, dims)
                if all(map(found.is_computed, operands[:2])):
                    shape["weights"] = 0
            else:
                shape = {"channels": dims[1] if len(dims) > 1 else 1}
                shape["taps"] = math.prod(_attribute(node, "kernel_shape", ()))
            found.add(output, label, operator, operands, dims, **shape)
        # The second output of TopK or LSTM comes with the first. A quantiser's others are its scale.
        if operator not in ("Split", "DynamicQuantizeLinear"):
            for output in outputs[1:]:
                found.add(output, label, "Identity", outputs[:1], ())
    return replace(found.network(name, (each.name for each in graph.output)), gives_values=True)


def _plain(node: Any) -> tuple[str, list[str]]:
    """Return a node's equivalent plain operator, and its operands."""
    if node.op_type in _PLAIN:
        operator, places = _PLAIN[node.op_type]
        return operator, list(node.input)[places]
    if node.op_type.startswith("QLinear"):
        return node.op_type.removeprefix("QLinear"), list(node.input)[:1]
    # The body of an If or a Loop reads tensors from outside without listing them.
    inner = [name for each in _inner_nodes(node) for name in each.input]
    operands = list(node.input)[:1] if kind_of(node.op_type) == "view" else [*node.input, *inner]
    return node.op_type, operands


def _matrix(
    node: Any, operator: str, tensors: Mapping[str, Tensor], operands: Sequence[str], result: Sequence[int]
) -> dict[str, int]:
    """Return the `Layer` fields of a convolution, a matrix product or a recurrent layer."""
    source, factor = (_dims(tensors, each) or (1,) for each in (operands[0], operands[:2][-1]))
    weights = math.prod(factor)
    if operator in ("RNN", "GRU", "LSTM"):
        weights += math.prod(_dims(tensors, operands[2]) or ())
        channels = result[-1]
        return {"channels": channels, "depth": weights // (channels * factor[0]), "weights": weights}
    if "Conv" in operator:
        depth = math.prod(factor[1:])
        if operator == "ConvTranspose":
            depth = max(round(math.prod(source) * depth / math.prod(result)), 1)
        return {
            "channels": result[1],
            "depth": depth,
            "groups": _attribute(node, "group", 1),
            "taps": math.prod(factor[2:]),
            "stride": max(_attribute(node, "strides", [1])) if operator == "Conv" else 1,
            "weights": weights,
        }
    if operator == "Einsum":
        depth = _einsum_depth(_attribute(node, "equation", b"").decode(), source)
    else:
        depth = source[0 if _attribute(node, "transA", 0) else -1]
    return {"channels": result[-1], "depth": depth, "weights": weights}


def _einsum_depth(equation: str, first: Sequence[int]) -> int:
    """The product of the indexes that both operands have and the result lacks."""
    terms, _, result = equation.replace(" ", "").partition("->")
    left, _, right = terms.partition(",")
    before, _, after = left.partition("...")
    sizes = dict(zip(before, first, strict=False)) | dict(zip(after[::-1], first[::-1], strict=False))
    return math.prod(size for index, size in sizes.items() if index in right and index not in result)


def _dims(tensors: Mapping[str, Tensor], name: str) -> tuple[int, ...] | None:
    if name not in tensors or not tensors[name].fixed:
        return None
    return tuple(size or 1 for size in tensors[name].dims or ())


def _attribute(node: Any, name: str, default: Any) -> Any:
    for each in node.attribute:
        if each.name == name:
            return list(each.ints) or each.s or each.i
    return default


def _inner_nodes(node: Any) -> list[Any]:
    direct = [each for attribute in node.attribute for each in attribute.g.node]
    return direct + [deeper for each in direct for deeper in _inner_nodes(each)]


def _hides_work(node: Any) -> bool:
    """Whether the node's work cannot be counted. For a loop or a branch, it depends on the data."""
    inner = (_PLAIN.get(each.op_type, (each.op_type,))[0] for each in _inner_nodes(node))
    return node.op_type in _UNCOUNTED or any(
        each in _UNCOUNTED or kind_of(each) == "matrix" for each in inner
    )


def _uncountable(node: Any) -> InputError:
    cause = f"the work of its {node.op_type} layer '{node.name}' cannot be counted"
    return InputError(cause, "Give a measured 'time'")
