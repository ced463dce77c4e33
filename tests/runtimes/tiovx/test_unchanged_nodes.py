"""Verify reuses the work on a node that has not changed, and notices every change."""

import pytest

import socsim
from socsim.data.inputs import recording
from socsim.plan.binding import bind
from socsim.runtimes.tiovx.plan import inference
from socsim.simulation.verify import verify
from tests.kernels.nn.models import classifier
from tests.kernels.users import forget_user_kernels  # noqa: F401

BLUR = {
    "soc": "j721e",
    "data": {"picture": {"image": "640x480", "format": "U8"}, "blurred": {}, "inverted": {}},
    "nodes": {
        "blur": {"kernel": "box_3x3", "target": "DSP1", "in": ["picture"], "out": ["blurred"]},
        "invert": {"kernel": "not", "target": "DSP1", "in": ["blurred"], "out": ["inverted"]},
    },
}


def verified(workload):
    plan = verify(workload)
    return plan.tasks, plan.notes, [each.shape.valid for each in plan.graphs[0].objects.values()]


def test_a_node_that_has_not_changed_keeps_its_call_and_its_steps():
    workload = socsim.load(BLUR)
    first, second = verify(workload), verify(workload.with_settings({"nodes.invert.target": "DSP2"}))
    assert first.graphs[0].nodes["blur"].call is second.graphs[0].nodes["blur"].call
    assert first.tasks[0].steps is second.tasks[0].steps


@pytest.mark.parametrize(
    "settings",
    [
        {"data.picture.image": "320x240"},
        {"data.picture.valid": [0, 0, 320, 240]},
        {"data.picture.count": 2, "nodes.blur.replicate": 2, "nodes.invert.replicate": 2},
        {"nodes.blur.kernel": "median_3x3"},
        {"nodes.blur.params.border": "replicate"},
        {"nodes.blur.target": "DSP2"},
        {"nodes.blur.ddr": {"read": "1MB"}},
        {"soc": "j721s2"},
        {"soc.engines.c66x_1.clock": "100MHz"},
    ],
    ids=lambda settings: next(iter(settings)),
)
def test_a_changed_node_is_verified_as_if_for_the_first_time(settings, monkeypatch):
    workload = socsim.load(BLUR)
    before, after = verified(workload), verified(workload.with_settings(settings))
    monkeypatch.setattr(inference, "bind_once", bind)
    assert before != after == verified(workload.with_settings(settings))


def test_a_users_kernel_is_asked_again_each_time():
    sizes = [100]

    @socsim.kernel(
        "unchanged_nodes.sized", cost="1ms", validator=lambda image: socsim.Shape.opaque(sizes[-1])
    )
    def sized(image):
        return image

    workload = BLUR | {
        "nodes": {"own": {"kernel": "unchanged_nodes.sized", "in": ["picture"], "out": ["blurred"]}}
    }
    before = verify(workload).memory_bytes
    sizes.append(300)
    assert verify(workload).memory_bytes == before + 200


def test_a_model_file_is_read_again_each_time(tmp_path):
    model = classifier(tmp_path / "model.onnx", "N")
    node = {"kernel": "nn.infer", "in": ["x"], "out": ["y"], "params": {"model": str(model)}}
    data = {"x": {"tensor": [7, 3, 8, 8], "format": "F32"}, "y": {}}
    workload = {"soc": "j721e", "data": data, "nodes": {"classify": node}}
    verify(workload)
    (tmp_path / "model.onnx").write_text("no longer a model")
    with recording() as read, pytest.raises(socsim.InputError, match="not an ONNX model"):
        verify(workload)
    assert tmp_path / "model.onnx" in read
