"""Prediction by a multi-layer perceptron, with the activations of OpenCV's ANN_MLP."""

from __future__ import annotations

from pathlib import Path
from typing import NamedTuple

import numpy as np

from socsim.data.shapes import Array, Shape
from socsim.errors import InputError
from socsim.kernels.declaration import Call, Pass, tensor
from socsim.kernels.ive.declare import operator
from socsim.kernels.ive.fixed import saturate, to_fixed
from socsim.kernels.ive.tables import MAX_ENTRIES, OutNorm, Precision, Table, check_table
from socsim.kernels.ive.weights import Layer, Weights, clip_samples, dense_layers, load, sample_dims

_BITS = {"src16_wgt16": (16, 16), "src14_wgt20": (14, 20)}  # a sample's fraction bits, and a weight's bits
_PRECISION = 8  # of socsim's own table, which then ends at 16, where both curves are flat


class _Mlp(NamedTuple):
    layers: list[Layer]
    fraction_bits: int
    weight_bits: int
    activ_func: str
    table: Table  # for arguments from zero up
    input_gain: float
    beta: float

    def activate(self, sums: Array) -> Array:
        if self.activ_func == "identity":
            return sums
        values = self.table.at(np.abs(sums) * (self.input_gain / 2**self.fraction_bits))
        if self.activ_func == "sigmoid_sym":
            values = values * np.sign(sums)
        return to_fixed(values * self.beta, self.fraction_bits)


def _build(weights: Weights) -> _Mlp:
    (activ_func,) = weights.words("activ_func", ("sigmoid_sym", "identity", "gaussian"))
    fraction_bits, weight_bits = _BITS[weights.words("accurate", list(_BITS))[0]]
    alpha, beta = weights.number("alpha", 1), weights.number("beta", 1)
    if alpha <= 0:
        raise InputError(f"'alpha' is {alpha:g}", "It must be above zero")
    argument = np.arange(MAX_ENTRIES) / 2**_PRECISION
    curve, gain = (
        (np.exp(-(argument**2)), alpha**0.5) if activ_func == "gaussian" else (np.tanh(argument / 2), alpha)
    )
    layers = dense_layers(weights, "", weight_bits, fraction_bits)
    table = Table(saturate(to_fixed(curve, 15), np.int16), 0, _PRECISION, 0)
    return _Mlp(layers, fraction_bits, weight_bits, activ_func, table, gain, beta)


def _shape(call: Call) -> Shape:
    check_table(call, "activ_func_tab")
    layers = load(call.params["model"], _build).layers
    return Shape.tensor((*sample_dims(call.inputs[0], len(layers[0].weights)), len(layers[-1].bias)), "S32")


def _work(call: Call) -> list[Pass]:
    """Assumed: the weights are fetched again for each sample."""
    mlp, src = load(call.params["model"], _build), call.inputs[0]
    macs = src.pixels // src.width * sum(layer.weights.size for layer in mlp.layers)
    table_bytes = call.inputs[1].size_bytes if call.inputs[1:] else mlp.table.entries.nbytes
    read = src.size_bytes + macs * mlp.weight_bits // 8 + table_bytes
    return [Pass({"mac": macs}, read, call.outputs[0].size_bytes)]


@operator(
    "ive.ann_mlp_predict",
    [tensor("src", "S32"), tensor("activ_func_tab", "S16", optional=True)],
    [tensor("dst")],
    _shape,
    "same job",
    work=_work,
    files=["model"],
)
def ann_mlp_predict(
    src: Array,
    activ_func_tab: Array | None = None,
    *,
    model: Path,
    tab_in_preci: Precision = 8,
    tab_out_norm: OutNorm = 0,
) -> Array:
    """A multi-layer perceptron's responses to rows of SQ16.16 features (SQ18.14 if the model says so)."""
    mlp, values = load(model, _build), clip_samples(src)
    if activ_func_tab is not None:  # it holds alpha and beta already
        mlp = mlp._replace(table=Table(activ_func_tab, 0, tab_in_preci, tab_out_norm), input_gain=1, beta=1)
    for layer in mlp.layers:
        values = mlp.activate(layer.apply(values))
    return saturate(values, np.int32)
