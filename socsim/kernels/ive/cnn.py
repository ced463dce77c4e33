"""A small convolutional classifier in two steps: the engine runs the layers, and the CPU the softmax."""

from __future__ import annotations

from pathlib import Path
from typing import NamedTuple

import numpy as np
from numpy.lib.stride_tricks import sliding_window_view

from socsim.data.shapes import Array, Shape, Value
from socsim.errors import VerifyError
from socsim.kernels.declaration import Call, Pass, image, one_pass, tensor
from socsim.kernels.ive.declare import PLANAR_COLOUR, check_multiple, check_range, operator
from socsim.kernels.ive.fixed import round_shift, saturate, to_fixed
from socsim.kernels.ive.weights import Layer, Weights, dense_layers, load

_FRACTION_BITS = 14
_WEIGHT_BITS, _MAX_MAPS, _MAX_PICTURES, _CONFIDENCE_BITS = 20, 50, 64, 15  # the bit counts are assumed


class _Stage(NamedTuple):
    """A 3x3 convolution without padding, then a ReLU and 2x2 pooling if asked for."""

    layer: Layer
    activ_func: str
    pooling: str

    def apply(self, maps: Array) -> Array:
        windows = sliding_window_view(maps, (3, 3), axis=(0, 1))
        maps = self.layer.apply(windows.reshape(*windows.shape[:2], -1))
        if self.activ_func == "relu":
            maps = np.maximum(maps, 0)
        if self.pooling == "none":
            return maps
        blocks = sliding_window_view(maps, (2, 2), axis=(0, 1))[::2, ::2]
        return blocks.max(axis=(3, 4)) if self.pooling == "max" else round_shift(blocks.sum(axis=(3, 4)), 2)


class _Cnn(NamedTuple):
    stages: list[_Stage]
    dense: list[Layer]
    input_scale: float


def _build(weights: Weights) -> _Cnn:
    count = weights.count("conv_weight")
    check_range("the number of arrays 'conv_weight_0', 'conv_weight_1'...", count, 1, 8)
    activations = weights.words("activ_func", ("relu", "none"), count)
    poolings = weights.words("pooling", ("max", "avg", "none"), count)
    stages, maps = [], None
    for index in range(count):
        kernels = weights.numbers(name := f"conv_weight_{index}", None, maps, 3, 3)
        for size in kernels.shape[:2]:
            check_range(f"a number of maps in '{name}'", size, 1, _MAX_MAPS)
        bias = weights.numbers(f"conv_bias_{index}", maps := len(kernels))
        layer = Layer.quantise(kernels.reshape(maps, -1).T, bias, _WEIGHT_BITS, _FRACTION_BITS)
        stages.append(_Stage(layer, activations[index], poolings[index]))
    dense = dense_layers(weights, "fc_", _WEIGHT_BITS, _FRACTION_BITS)
    return _Cnn(stages, dense, weights.number("input_scale", 1))


def _sizes(cnn: _Cnn, picture: Shape) -> tuple[int, int, int]:
    """Return, for one picture: the convolutions' MACs, the values that they write, and the last stage's values."""
    width, height, macs, written, left = picture.width, picture.height, 0, 0, 0
    for stage in cnn.stages:
        width, height = max(width - 2, 0), max(height - 2, 0)
        macs += width * height * stage.layer.weights.size
        if stage.pooling != "none":
            width, height = width // 2, height // 2
        left = width * height * len(stage.layer.bias)
        written += left
    return macs, written, left


def _shape(call: Call) -> Shape:
    cnn, picture = load(call.params["model"], _build), call.inputs[0]
    check_range("the number of pictures", len(call.inputs), 1, _MAX_PICTURES)
    check_multiple(picture, 2, "a CNN")
    channels = len(cnn.stages[0].layer.weights) // 9
    for each in call.inputs:
        if len(each.array_dims()) != channels:
            fix = "Give U8 pictures to a model of 1, and U8C3_PLANAR to a model of 3"
            raise VerifyError(f"{each} does not have the model's number of channels, {channels}", fix)
    if (left := _sizes(cnn, picture)[2]) != (wanted := len(cnn.dense[0].weights)):
        raise VerifyError(
            f"{picture} leaves {left} values after the convolutions, but 'fc_weight_0' takes {wanted}",
            "Scale it to the size that the model was trained on",
        )
    return Shape.tensor((len(call.inputs), len(cnn.dense[-1].bias)), "S32")


def _work(call: Call) -> list[Pass]:
    """Assumed: feature maps go through DDR at 4 bytes per value, and weights are fetched for each picture."""
    cnn, picture, count = load(call.params["model"], _build), call.inputs[0], len(call.inputs)
    macs, values, _ = _sizes(cnn, picture)
    dense = sum(layer.weights.size for layer in cnn.dense)
    weight_bytes = (dense + sum(stage.layer.weights.size for stage in cnn.stages)) * _WEIGHT_BITS // 8
    read = count * (picture.size_bytes + weight_bytes + 4 * values)
    return [Pass({"mac": count * (macs + dense)}, read, count * 4 * values + call.outputs[0].size_bytes)]


@operator(
    "ive.cnn_predict",
    [image("src", "U8", *PLANAR_COLOUR, repeats=True, gathers=True)],
    [tensor("dst")],
    _shape,
    "same job",
    work=_work,
    files=["model"],
)
def cnn_predict(*sources: Value, model: Path) -> Array:
    """Run a small CNN on up to 64 grey or planar pictures: a row of SQ18.14 class scores for each."""
    cnn, features = load(model, _build), []
    for src in sources:
        planes = np.stack(src if isinstance(src, list) else [src], axis=-1)
        maps = to_fixed(planes * cnn.input_scale, _FRACTION_BITS)
        for stage in cnn.stages:
            maps = stage.apply(maps)
        features.append(maps.transpose(2, 0, 1).ravel())
    values = np.array(features)
    for layer in cnn.dense[:-1]:
        values = np.maximum(layer.apply(values), 0)
    return saturate(cnn.dense[-1].apply(values), np.int32)


def _result_shape(call: Call) -> Shape:
    scores = call.inputs[0]
    if len(scores.dims or ()) != 2 or not scores.width:
        raise VerifyError(f"input 'src' is {scores}", "Give a row of class scores for each picture")
    return Shape.tensor((scores.height, 2), "S32")


@operator(
    "ive.cnn_get_result",
    [tensor("src", "S32")],
    [tensor("result")],
    _result_shape,
    "same job",
    work=lambda call: one_pass(call, point=call.inputs[0].pixels),
)
def cnn_get_result(src: Array) -> Array:
    """On the CPU, each picture's most probable class and its softmax probability, where 32768 is 1."""
    scores = src / 2**_FRACTION_BITS
    confidence = 1 / np.exp(scores - scores.max(axis=1, keepdims=True)).sum(axis=1)
    return np.column_stack([src.argmax(axis=1), to_fixed(confidence, _CONFIDENCE_BITS)]).astype(np.int32)
