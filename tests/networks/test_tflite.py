import flatbuffers
import numpy as np
import tflite

from socsim import InputError
from socsim.networks.opening import open_model
from tests.kernels.nn.models import save
from tests.networks.test_onnx import RESIDUAL, WEIGHTS, shapes

# The network of RESIDUAL, with its channels last: each tensor's shape, and each operator's inputs and output.
TENSORS = [
    (1, 10, 10, 3),
    (8, 3, 3, 3),
    (1, 8, 8, 8),
    (1, 3, 3, 8),
    (1, 8, 8, 8),
    (1, 8, 8, 8),
    (1, 8),
    (600, 8),
    (1, 600),
]
OPERATORS = [
    ("CONV_2D", "Conv2DOptions", [0, 1, -1], 2),
    ("DEPTHWISE_CONV_2D", "DepthwiseConv2DOptions", [2, 3, -1], 4),
    ("ADD", "", [2, 4], 5),
    ("MEAN", "", [5], 6),
    ("FULLY_CONNECTED", "", [6, 7, -1], 8),
]


def model_bytes():
    builder = flatbuffers.Builder()

    def table(kind, **fields):
        getattr(tflite, f"{kind}Start")(builder)
        for name, value in fields.items():
            getattr(tflite, f"{kind}Add{name}")(builder, value)
        return getattr(tflite, f"{kind}End")(builder)

    def numbers(values):
        return builder.CreateNumpyVector(np.array(values, np.int32))

    def tables(offsets):
        builder.StartVector(4, len(offsets), 4)
        for offset in reversed(offsets):
            builder.PrependUOffsetTRelative(offset)
        return builder.EndVector()

    codes, operators = [], []
    for index, (name, options, inputs, output) in enumerate(OPERATORS):
        code = getattr(tflite.BuiltinOperator, name)
        codes.append(table("OperatorCode", BuiltinCode=code, DeprecatedBuiltinCode=code))
        fields = {"OpcodeIndex": index, "Inputs": numbers(inputs), "Outputs": numbers([output])}
        if options:
            fields["BuiltinOptionsType"] = getattr(tflite.BuiltinOptions, options)
            fields["BuiltinOptions"] = table(
                options, StrideW=1, StrideH=1, FusedActivationFunction=int(index == 0)
            )
        operators.append(table("Operator", **fields))
    tensors = tables([table("Tensor", Shape=numbers(dims)) for dims in TENSORS])
    graph = table(
        "SubGraph", Tensors=tensors, Operators=tables(operators), Inputs=numbers([0]), Outputs=numbers([8])
    )
    builder.Finish(table("Model", OperatorCodes=tables(codes), Subgraphs=tables([graph])), b"TFL3")
    return bytes(builder.Output())


def test_a_tflite_file_has_the_layers_of_its_onnx_version(tmp_path):
    (tmp_path / "m.tflite").write_bytes(model_bytes())
    model, twin = (
        open_model(tmp_path / "m.tflite"),
        open_model(save(tmp_path / "m.onnx", RESIDUAL, [1, 3, 10, 10], WEIGHTS)),
    )
    assert shapes(model.network_at()) == shapes(twin.network_at())
    assert model.network_at().layers[1].activation == "clip" and model.network_at().layers[2].depthwise
    assert (model.inputs[0].dims, model.outputs[0].dims) == ((1, 10, 10, 3), (1, 600))


def test_a_damaged_file_is_read_or_refused_by_name(tmp_path):
    whole, random, refused = model_bytes(), np.random.default_rng(3), 0
    for index in range(150):
        content = bytearray(whole[: random.integers(len(whole))] if index < 30 else whole)
        for place in random.integers(len(whole), size=3) if index >= 30 else ():
            content[place] = random.integers(256)
        (path := tmp_path / f"{index}.tflite").write_bytes(content)
        try:
            open_model(path).network_at()
        except InputError as error:
            refused += 1
            assert path.name in str(error)
    assert refused > 30
