import numpy as np
import pytest

import socsim
from socsim import InputError, Shape, VerifyError
from tests.kernels.users import forget_user_kernels  # noqa: F401

PICTURE = np.arange(24, dtype=np.uint8).reshape(4, 6)


def run(kernel, frames=3, output=None, soc="ideal", count=None, **node):
    data = {"source": {"image": "6x4", "value": PICTURE, "count": count}, "result": output or {}}
    nodes = {"mine": {"kernel": kernel, "in": ["source"], "out": ["result"], **node}}
    return socsim.simulate({"soc": soc, "data": data, "nodes": nodes}, frames=frames, pixels=frames)


def figures(result):
    node = result.summary()["graphs"]["main"]["nodes"]["mine"]
    return node["target"], node["mean_ms"]


def test_a_plain_function_is_a_kernel_on_the_host():
    @socsim.kernel
    def brighten(picture, *, by: int = 1):
        return picture + by

    assert np.array_equal(brighten(PICTURE), PICTURE + 1)
    assert np.array_equal(socsim.run_kernel("brighten", PICTURE, by=3), PICTURE + 3)
    result = run("brighten", soc="j721e", params={"by": 2}, time="3ms")
    assert np.array_equal(result.pixels("result"), PICTURE + 2)
    assert figures(result) == ("MPU_0", 3)
    with pytest.raises(VerifyError, match="parameter 'by'"):
        run("brighten", params={"by": "much"})
    with pytest.raises(VerifyError, match="measured time"):
        run("brighten", soc="j721e")


def test_validator_targets_and_cost():
    def halved(picture, step):
        if picture.width % step:
            raise ValueError("the step must divide the width")
        return Shape.image(picture.width // step, picture.height)

    @socsim.kernel(
        "my.thin", validator=halved, targets=["DSP2", "DSP1"], cost=lambda picture: f"{picture.pixels}ms"
    )
    def thin(picture, *, step: int = 2):
        return picture[:, ::step]

    assert figures(result := run("my.thin")) == ("DSP2", 24)
    assert np.array_equal(result.pixels("result"), PICTURE[:, ::2])
    assert figures(run("my.thin", target="DSP1", count=2, replicate=2)) == ("DSP1", 48)
    with pytest.raises(VerifyError, match="MPU_0 does not have the kernel"):
        run("my.thin", target="MPU_0")
    with pytest.raises(VerifyError, match=r"nodes\.mine: 'my\.thin' refuses this use: the step must divide"):
        run("my.thin", params={"step": 4})
    with pytest.raises(VerifyError, match="declared as 6x4"):
        run("my.thin", output={"image": "6x4"})


def test_each_replica_has_a_state_and_earlier_frames_do_not_change_with_it():
    deleted = []

    @socsim.kernel(create=lambda picture: np.zeros(picture.dims, np.uint8), delete=deleted.append)
    def total(picture, *, state):
        state += picture
        return state

    result = run("total", count=2, replicate=2)
    assert [result.pixels("result", frame, item=1)[0, 1] for frame in range(3)] == [1, 2, 3]
    assert [each[0, 1] for each in deleted] == [3, 3]
    socsim.run_kernel("total", PICTURE)
    assert len(deleted) == 3


def test_without_a_validator_the_declaration_gives_the_shape():
    @socsim.kernel
    def widen(picture):
        return picture.astype(np.int16) - 5

    assert run("widen", output={"format": "S16"}).pixels("result")[0, 0] == -5


@pytest.mark.parametrize(
    ("body", "message"),
    [
        (lambda picture: {}["key"], r"raised KeyError: 'key' at .*test_user\.py:\d+"),
        (lambda picture: picture.fill(0), r"raised ValueError: .*change a \.copy\(\)"),
        (lambda picture: picture.T, r"returned the wrong output 0: uint8 \(6, 4\) is not 6x4 U8 image"),
        (lambda picture: picture / 2, "returned the wrong output 0: float64"),
        (lambda picture: None, "returned the wrong output 0: None is not"),
        (lambda picture: (), "returned 0 of its 1 outputs"),
    ],
)
def test_a_fault_names_the_kernel_the_node_and_the_frame(body, message):
    @socsim.kernel(create=list)
    def faulty(picture, *, state):
        state.append(1)
        return body(picture) if len(state) == 3 else picture

    with pytest.raises(InputError, match=f"node 'mine', frame 2: the kernel 'faulty' {message}"):
        run("faulty")


@pytest.mark.parametrize(
    ("keywords", "message"),
    [
        ({"validator": lambda picture: (3, 4)}, r"the validator of 'odd' returned \(3, 4\)"),
        ({"validator": lambda picture: Shape.image(picture.width / 2, 2)}, "not a whole number"),
        ({"validator": lambda picture: picture.colour}, "the validator of 'odd' raised AttributeError"),
        ({"cost": lambda: 1 / 0}, "the cost of 'odd' raised ZeroDivisionError"),
        ({"cost": 5}, "has no unit"),
        ({"create": dict}, "only one of create= and the keyword 'state'"),
        ({"targets": "GPU"}, "no target of ideal has the kernel"),
    ],
)
def test_a_faulty_declaration_gets_one_clear_error(keywords, message):
    with pytest.raises(InputError, match=message):
        socsim.kernel("odd", **keywords)(lambda picture: picture)
        run("odd")


def test_a_node_may_leave_an_output_unused_but_run_kernel_loses_none():
    socsim.kernel("pair")(lambda picture: (picture, ~picture))
    assert np.array_equal(run("pair").pixels("result"), PICTURE)
    with pytest.raises(InputError, match="returned 2 outputs, not 1"):
        socsim.run_kernel("pair", PICTURE)


def test_a_name_is_taken_once_but_its_function_may_be_declared_again():
    def declare(by):
        @socsim.kernel
        def shift(picture):
            return picture + by

    declare(1)
    declare(2)
    assert socsim.run_kernel("shift", PICTURE)[0, 0] == 2
    for name, owner in (("shift", "declare"), ("box_3x3", "a built-in kernel"), ("vpac.msc", "a built-in")):
        with pytest.raises(InputError, match=f"'{name}' is taken by .*{owner}"):
            socsim.kernel(name)(lambda picture: picture)


def test_a_package_is_a_family_in_a_soc_file_but_never_a_built_in_one():
    def node_ms(package):
        def mine(picture):
            return picture

        mine.__module__ = package
        socsim.kernel(f"{package}_mine", targets=["MINE"])(mine)
        prices = {"openvx.*": {"cycles": {"pass": 1e6}}, "acme.*": {"cycles": {"pass": 2e6}}}
        engine = {"engines.dsp": {"clock": "1GHz", "kernels": prices}, "targets.MINE": {"engine": "dsp"}}
        data = {"source": {"image": "6x4"}, "result": {}}
        nodes = {"mine": {"kernel": f"{package}_mine", "in": ["source"], "out": ["result"], "target": "MINE"}}
        workload = {"soc": "ideal", "soc_settings": engine, "data": data, "nodes": nodes}
        return figures(socsim.simulate(workload, frames=3))[1]

    assert node_ms("acme") == 2
    with pytest.raises(VerifyError, match="openvx_mine"):
        node_ms("openvx")
