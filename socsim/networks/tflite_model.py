"""A TFLite file: its tensors and its layers. It is not run."""

from __future__ import annotations

import math
import struct
from collections.abc import Sequence
from pathlib import Path
from typing import Any

import numpy as np

from socsim.data.files import read_bytes
from socsim.errors import InputError, located
from socsim.networks.graph import Graph, check_operator_count
from socsim.networks.layers import Network, Tensor
from socsim.networks.model import MAX_MODEL_BYTES, Model

# The ONNX names that are not simply the TFLite name in camel case, as LeakyRelu is for LEAKY_RELU.
_ONNX_NAMES = {
    "CONV_2D": "Conv",
    "CONV_3D": "Conv",
    "DEPTHWISE_CONV_2D": "Conv",
    "TRANSPOSE_CONV": "ConvTranspose",
    "Convolution2DTransposeBias": "ConvTranspose",
    "FULLY_CONNECTED": "Gemm",
    "BATCH_MATMUL": "MatMul",
    "AVERAGE_POOL_2D": "AveragePool",
    "MAX_POOL_2D": "MaxPool",
    "MEAN": "ReduceMean",
    "SUM": "ReduceSum",
    "CONCATENATION": "Concat",
    "PACK": "Concat",
    "STRIDED_SLICE": "Slice",
    "SPLIT_V": "Split",
    "UNPACK": "Split",
    "RESIZE_BILINEAR": "Resize",
    "RESIZE_NEAREST_NEIGHBOR": "Resize",
    "LOGISTIC": "Sigmoid",
    "RELU6": "Clip",
    "RELU_N1_TO_1": "Clip",
    "RELU_0_TO_1": "Clip",
    "PRELU": "PRelu",
    "MAXIMUM": "Max",
    "MINIMUM": "Min",
    "SQUARE": "Pow",
    "RSQRT": "Sqrt",
    "SQUARED_DIFFERENCE": "Sub",
    "ADD_N": "Sum",
    "EXPAND_DIMS": "Unsqueeze",
    "PADV2": "Pad",
    "MIRROR_PAD": "Pad",
    "QUANTIZE": "QuantizeLinear",
    "DEQUANTIZE": "DequantizeLinear",
    "TOPK_V2": "TopK",
    "L2_NORMALIZATION": "LpNormalization",
    "LOCAL_RESPONSE_NORMALIZATION": "LRN",
    # These two wrap a dilated convolution, which an engine runs as one layer.
    "SPACE_TO_BATCH_ND": "Reshape",
    "BATCH_TO_SPACE_ND": "Reshape",
    "NON_MAX_SUPPRESSION_V4": "NonMaxSuppression",
    "NON_MAX_SUPPRESSION_V5": "NonMaxSuppression",
    "TFLite_Detection_PostProcess": "NonMaxSuppression",
}
_UNCOUNTED = ("WHILE", "IF", "LSTM", "RNN", "SVDF", "CONV_3D_TRANSPOSE")
_DTYPES = {0: "float32", 1: "float16", 2: "int32", 3: "uint8", 4: "int64", 6: "bool", 7: "int16", 9: "int8"}
# What flatbuffers raises where an offset points outside the file, or at the wrong thing.
_DAMAGED_FILE_ERRORS = (
    struct.error,
    IndexError,
    TypeError,
    ValueError,
    AttributeError,
    OverflowError,
    ZeroDivisionError,
)


class TfliteModel(Model):
    def __init__(self, path: Path) -> None:
        import tflite  # slow to import, and rarely needed

        self.name, self._tflite = path.name, tflite
        with located(path):
            content = read_bytes(path, MAX_MODEL_BYTES)
            try:
                if not tflite.Model.ModelBufferHasIdentifier(content, 0):
                    raise ValueError
                self._read(tflite.Model.GetRootAs(content, 0))
            except _DAMAGED_FILE_ERRORS:
                fix = "Convert it again; a file of a few lines may be a Git LFS pointer"
                raise InputError("this is not a TFLite model, or it is cut short", fix) from None
        self._path = path

    def network(self, input_dims: Sequence[tuple[int, ...]]) -> Network:
        if self._uncounted:
            cause = f"the work of its {self._uncounted[0]} layer cannot be counted"
            raise InputError(cause, "Give a measured 'time'", str(self._path))
        return self._network

    def _read(self, model: Any) -> None:
        self._graph = graph = model.Subgraphs(0)
        check_operator_count(max(graph.OperatorsLength(), graph.InputsLength(), graph.OutputsLength()))
        inputs, outputs = graph.InputsAsNumpy().tolist(), graph.OutputsAsNumpy().tolist()
        self.inputs, self.outputs = [*map(self._tensor, inputs)], [*map(self._tensor, outputs)]
        self._uncounted: list[str] = []
        found = Graph({each: self._dims(each) for each in inputs})
        for index in range(graph.OperatorsLength()):
            operator = graph.Operators(index)
            code = model.OperatorCodes(operator.OpcodeIndex())
            custom = code.CustomCode()
            name = (
                custom.decode() if custom else self._tflite.BUILTIN_OPCODE2NAME.get(code.BuiltinCode(), "?")
            )
            if name.endswith(_UNCOUNTED) or name == "edgetpu-custom-op":
                self._uncounted.append(name)
            if name != "SHAPE":
                self._add(found, operator, name)
        self._network = found.network(self.name, outputs)

    def _add(self, found: Graph, operator: Any, name: str) -> None:
        plain = _ONNX_NAMES.get(name, name.title().replace("_", ""))
        inputs, outputs = operator.InputsAsNumpy().tolist(), operator.OutputsAsNumpy().tolist()
        options, label = self._options(operator), self._tensor(outputs[0]).name
        for output in outputs if plain == "Split" else outputs[:1]:
            dims = self._dims(output)
            shape = {"channels": dims[-1] if dims else 1}
            if plain in ("Conv", "ConvTranspose", "Gemm", "MatMul"):
                source = inputs[2] if name == "TRANSPOSE_CONV" else inputs[0]
                shape |= _matrix(name, options, self._dims(source), self._dims(inputs[1]), dims)
                if found.is_computed(inputs[1]):
                    shape["weights"] = 0
            elif hasattr(options, "FilterWidth"):
                shape["taps"] = options.FilterWidth() * options.FilterHeight()
            found.add(output, label, plain, inputs, dims, **shape)
            if hasattr(options, "FusedActivationFunction") and options.FusedActivationFunction():
                is_tanh = options.FusedActivationFunction() == self._tflite.ActivationFunctionType.TANH
                found.add(output, label, "Tanh" if is_tanh else "Relu", [output], dims)
        if plain != "Split":
            for output in outputs[1:]:
                found.add(output, label, "Identity", outputs[:1], ())

    def _options(self, operator: Any) -> Any:
        names = {number: name for name, number in vars(self._tflite.BuiltinOptions).items() if name[0] != "_"}
        kind = getattr(self._tflite, names.get(operator.BuiltinOptionsType(), ""), None)
        if kind is None or (table := operator.BuiltinOptions()) is None:
            return None
        options = kind()
        options.Init(table.Bytes, table.Pos)
        return options

    def _dims(self, index: int) -> tuple[int, ...]:
        tensor = self._graph.Tensors(index)
        return tuple(max(size, 1) for size in tensor.ShapeAsNumpy().tolist()) if tensor.ShapeLength() else ()

    def _tensor(self, index: int) -> Tensor:
        """Describe a tensor. The outputs of the detection operator have no stated shape."""
        tensor = self._graph.Tensors(index)
        name = (tensor.Name() or b"").decode(errors="replace") or f"tensor {index}"
        return Tensor(name, np.dtype(_DTYPES.get(tensor.Type(), "object")), self._dims(index) or None)


def _matrix(
    name: str, options: Any, source: Sequence[int], factor: Sequence[int], result: Sequence[int]
) -> dict[str, int]:
    """Filters are stored as output, height, width, input. A depthwise one is 1, height, width, output."""
    weights = math.prod(factor)
    if name == "FULLY_CONNECTED":
        return {"depth": factor[-1], "weights": weights}
    if name == "BATCH_MATMUL":
        return {"depth": source[-2 if options and options.AdjX() else -1], "weights": weights}
    if name == "CONV_3D":
        return {"depth": weights // factor[-1], "taps": math.prod(factor[:3]), "weights": weights}
    shape = {"taps": factor[1] * factor[2], "weights": weights}
    if name == "DEPTHWISE_CONV_2D":
        return shape | {"depth": shape["taps"], "groups": source[-1], "stride": options.StrideW()}
    if name == "CONV_2D":
        groups = source[-1] // factor[-1]
        return shape | {"depth": weights // factor[0], "groups": groups, "stride": options.StrideW()}
    return shape | {"depth": max(round(math.prod(source[:-1]) * weights / math.prod(result)), 1)}
