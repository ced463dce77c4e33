"""Fuse a file's operators into layers, as every network compiler does.

Exporters write one network in many ways: with batch normalisation folded or not, with SiLU as one
operator or two, with quantisation nodes between all others. After this step they are the same layers.
"""

from __future__ import annotations

from collections import defaultdict
from collections.abc import Sequence
from typing import NamedTuple

from socsim.networks.layers import Activation, Layer
from socsim.networks.operators import activation_of

_SIMPLEST_FIRST: tuple[Activation, ...] = ("", "clip", "curve")


class _Value(NamedTuple):
    """A tensor that is an element-wise function of the output of the operator `root`."""

    root: int
    last: int  # the operator that completes the function; `root` if there is none
    activation: Activation = ""
    operators: tuple[str, ...] = ()


def fuse(operators: Sequence[Layer], results: Sequence[int]) -> tuple[tuple[Layer, ...], tuple[int, ...]]:
    """Return the layers, and the indexes of the layers that give the results."""
    operators = list(operators)
    values: list[_Value] = []
    for index, operator in enumerate(operators):
        operators[index] = _as_normalisation(operator, operators, values) or operator
        values.append(_value(index, operators, values))
    used = _used_values(operators, values, results)

    layers: list[Layer] = []
    places: dict[int, int] = {}  # the layer that holds each used value, by the value's last operator
    for root in sorted(used):
        operator = operators[root]
        layer = operator._replace(inputs=tuple(places[values[each].last] for each in operator.inputs))
        only = next(iter(used[root].values())) if len(used[root]) == 1 else None
        if only and (layer.kind in ("matrix", "pointwise") or not only.activation):
            places[only.last] = len(layers)
            layers.append(layer._replace(activation=only.activation, fused=only.operators))
            continue
        places[root] = len(layers)
        layers.append(layer)
        for last, value in sorted(used[root].items()):
            if last != root:
                places[last] = len(layers)
                shape = layer.channels, layer.positions
                alone = Layer(
                    operators[last].name, "pointwise", operators[last].operator, (places[root],), *shape
                )
                layers.append(alone._replace(activation=value.activation, fused=value.operators))
    return tuple(layers), tuple(dict.fromkeys(places[values[each].last] for each in results))


def _value(index: int, operators: Sequence[Layer], values: Sequence[_Value]) -> _Value:
    operator = operators[index]
    sources = [values[each] for each in operator.inputs]
    if operator.kind == "view":
        return sources[0]
    if operator.kind != "pointwise" or len({each.root for each in sources}) > 1:
        return _Value(index, index)
    # x * f(x), as in SiLU, hard swish and GELU, is a curve whatever f is.
    own = (
        "curve"
        if len(sources) > 1 and operator.operator in ("Mul", "Div")
        else activation_of(operator.operator)
    )
    activation = max(own, *(each.activation for each in sources), key=_SIMPLEST_FIRST.index)
    names = [name for each in sources for name in each.operators]
    if own:
        names.append(operator.operator)
    return _Value(sources[0].root, index, activation, tuple(dict.fromkeys(names)))


def _as_normalisation(operator: Layer, operators: Sequence[Layer], values: Sequence[_Value]) -> Layer | None:
    """Recognise layer normalisation as written before opset 17: c = x - mean(x), then c / sqrt(mean(c * c))."""
    if operator.operator != "Div" or len(operator.inputs) != 2:
        return None
    top, bottom = (values[each].root for each in operator.inputs)
    centred, spread = operators[top], operators[bottom]
    if (centred.operator, spread.operator) == ("Sub", "ReduceMean") and values[spread.inputs[0]].root == top:
        return operator._replace(kind="reduce", operator="LayerNormalization", inputs=centred.inputs[:1])
    return None


def _used_values(
    operators: Sequence[Layer], values: Sequence[_Value], results: Sequence[int]
) -> dict[int, dict[int, _Value]]:
    """For each operator that a result depends on, return the functions of its output that are read."""
    used: dict[int, dict[int, _Value]] = defaultdict(dict)
    waiting = [values[each] for each in results]
    while waiting:
        value = waiting.pop()
        if value.root not in used:
            waiting += [values[each] for each in operators[value.root].inputs]
        used[value.root][value.last] = value
    return used
