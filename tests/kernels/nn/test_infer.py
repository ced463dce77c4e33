import os
import sys
from pathlib import Path

import numpy as np
import onnx
import pytest

from socsim import InputError, run_kernel
from socsim.data.shapes import Shape
from socsim.kernels.registry import find_kernel
from socsim.networks.opening import open_onnx
from tests.kernels.binding import bind, refusal
from tests.kernels.nn.models import classifier, classify, node, save

BATCH = np.random.default_rng(1).normal(size=(5, 3, 8, 8)).astype(np.float32)
PICTURE = Shape.tensor((1, 3, 8, 8), "F32")


@pytest.fixture
def path(tmp_path):
    return tmp_path / "model.onnx"


def work(model, shape=PICTURE, **params):
    (only,) = find_kernel("nn.infer").work(bind("nn.infer", [shape], model=model, **params))
    return only


def test_the_network_really_runs(path):
    assert run_kernel("nn.infer", BATCH[:1], model=classifier(path)) == pytest.approx(
        classify(BATCH[:1]), abs=1e-4
    )


def test_shapes_come_from_the_file(path):
    call = bind("nn.infer", [Shape.tensor((7, 3, 8, 8), "U8")], model=classifier(path, "N"))
    assert call.outputs == (Shape.tensor((7, 5), "F32"),)
    assert "takes 'x' (?x3x8x8 float32)" in refusal(
        "nn.infer", [Shape.tensor((1, 8, 8, 3), "F32")], model=path
    )


@pytest.mark.parametrize("batch", ["N", -1, 1, 2, 8])
def test_a_batch_runs_whatever_size_the_model_has(path, batch):
    (scores,) = open_onnx(classifier(path, batch)).run_batch(BATCH)
    assert scores == pytest.approx(classify(BATCH), abs=1e-4)


def test_work_is_counted_from_the_graph(path):
    assert work(classifier(path)).units["mac"] == 4 * 6 * 6 * 27 + 4 * 5


@pytest.mark.parametrize(
    ("layer", "dims", "weights", "macs"),
    [
        (node("Conv", ["x", "w"], ["y"], group=3, strides=[2, 2]), (1, 3, 9, 9), (3, 1, 3, 3), 3 * 4 * 4 * 9),
        (node("ConvTranspose", ["x", "w"], ["y"], strides=[2, 2]), (1, 3, 4, 4), (3, 5, 2, 2), 48 * 20),
        (node("Gemm", ["x", "w"], ["y"], transA=1, transB=1), (6, 2), (7, 6), 2 * 7 * 6),
        (node("MatMul", ["x", "w"], ["y"]), (2, 3, 4), (4, 5), 2 * 3 * 4 * 5),
        (node("Einsum", ["x", "w"], ["y"], equation="bij,jk->bik"), (2, 3, 4), (4, 5), 2 * 3 * 4 * 5),
    ],
)
def test_each_kind_of_layer(path, layer, dims, weights, macs):
    save(path, [layer], dims, {"w": np.ones(weights, np.float32)})
    assert work(path, Shape.tensor(dims, "F32")).units["mac"] == macs


@pytest.mark.parametrize(("name", "published_gmacs"), [("resnet50", 4.09), ("vgg19", 19.63)])
def test_real_networks_have_their_published_size(name, published_gmacs):
    """The graphs come with the onnx package, without their weights; the figures are torchvision's."""
    model = Path(onnx.__file__).parent / f"backend/test/data/light/light_{name}.onnx"
    macs = work(model, Shape.tensor((1, 3, 224, 224), "F32")).units["mac"]
    assert macs / 1e9 == pytest.approx(published_gmacs, abs=0.005)


def test_sizes_that_the_graph_computes_are_followed(path):
    nodes = [
        node("Shape", ["x"], ["dims"]),
        node("Div", ["dims", "by"], ["half"]),
        node("Abs", ["half"], ["sizes"]),
        node("Resize", ["x", "", "", "sizes"], ["small"]),
        node("Conv", ["small", "w"], ["y"]),
    ]
    save(path, nodes, ["N", 3, "H", "W"], {"by": [1, 1, 2, 2], "w": np.ones((2, 3, 1, 1), np.float32)})
    assert work(path).units["mac"] == 2 * 4 * 4 * 3


def test_work_that_cannot_be_counted_asks_for_a_time(path):
    nodes = [
        node("NonZero", ["x"], ["at"]),
        node("Cast", ["at"], ["rows"], to=1),
        node("MatMul", ["w", "rows"], ["y"]),
    ]
    save(path, nodes, [4, 4], {"w": np.ones((3, 2), np.float32)})
    with pytest.raises(InputError, match="measured 'time'"):
        open_onnx(path).network_at()


def test_an_output_whose_size_depends_on_the_data_needs_a_capacity(path):
    save(path, [node("NonZero", ["x"], ["y"])], [4], output_type=onnx.TensorProto.INT64)
    values, shape, kernel = (
        np.array([0, 1, 0, 1], np.float32),
        Shape.tensor((4,), "F32"),
        find_kernel("nn.infer"),
    )
    assert run_kernel("nn.infer", values, model=path).tolist() == [[1, 3]]
    assert "largest size" in refusal("nn.infer", [shape], [Shape()], model=path)
    call = bind("nn.infer", [shape], [Shape.tensor((1, 1), "S64")], model=path)
    with pytest.raises(InputError, match="larger output"):
        kernel.run(call, [values], kernel.create(call))


def test_external_weights_are_read_only_from_the_models_folder(path):
    classifier(path, save_as_external_data=True, location="weights.bin", size_threshold=0)
    assert open_onnx(path).run(BATCH[:1])[0] == pytest.approx(classify(BATCH[:1]), abs=1e-4)
    model = onnx.load(path, load_external_data=False)
    for weights in model.graph.initializer:
        weights.external_data[0].value = "../weights.bin"
    (path.parent / "inner").mkdir()
    (path.parent / "inner/model.onnx").write_bytes(model.SerializeToString())
    with pytest.raises(InputError, match="external weights"):
        open_onnx(path.parent / "inner/model.onnx")


def test_external_weights_without_a_length_count_as_their_whole_file(path):
    classifier(path, save_as_external_data=True, location="weights.bin", size_threshold=0)
    model = onnx.load(path, load_external_data=False)
    del model.graph.initializer[0].external_data[1:]
    path.write_bytes(model.SerializeToString())
    os.truncate(path.with_name("weights.bin"), 9 * 10**9)  # sparse
    with pytest.raises(InputError, match="over the limit of 8,000,000,000"):
        open_onnx(path)


def test_a_custom_operator_is_refused(path):
    with pytest.raises(InputError, match=r"custom operator 'my\.Op'"):
        open_onnx(save(path, [node("Op", ["x"], ["y"], domain="my")], [1]))


@pytest.mark.parametrize(
    "damage", [lambda _: b"", lambda whole: whole[:300], lambda _: b"version https://git-lfs"]
)
def test_a_file_that_is_not_a_model(path, damage):
    path.write_bytes(damage(classifier(path).read_bytes()))
    with pytest.raises(InputError, match=r"model\.onnx: this is not an ONNX model"):
        open_onnx(path)


def test_a_missing_file_and_a_missing_extra(path, monkeypatch):
    with pytest.raises(InputError, match="cannot read the file"):
        open_onnx(path)
    classifier(path)
    monkeypatch.setitem(sys.modules, "onnx", None)
    with pytest.raises(InputError, match=r"\[onnx\]"):
        open_onnx(path)
