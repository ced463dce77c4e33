import numpy as np
import pytest

import socsim
from socsim.data.footage import moving_photograph
from socsim.data.shapes import Shape
from socsim.kernels.dmpac.packing import unpack_flow
from socsim.kernels.registry import find_kernel

DOF = find_kernel("dmpac.dof")
WHOLE, UPPER = Shape.pyramid(256, 128, 3), Shape.pyramid(128, 64, 2)
BASE, MAP = Shape.image(256, 128), Shape.image(32, 128)


@pytest.fixture(scope="module")
def pyramids():
    pictures = [moving_photograph(256, 128, frame, (3, -2), 0)[..., 1].copy() for frame in (1, 0)]
    return [socsim.run_kernel("vpac.pyramid", each, levels=3) for each in pictures]


def test_base_images_are_the_finest_level(pyramids):
    now, before = pyramids
    packed = socsim.run_kernel("dmpac.dof", now[1:], before[1:], now[0], before[0])
    assert np.median(unpack_flow(packed)[0], axis=(0, 1)) == pytest.approx([-3, 2], abs=0.1)
    assert DOF.work(DOF.bind([UPPER, UPPER, BASE, BASE], {})) == DOF.work(DOF.bind([WHOLE, WHOLE], {}))


def test_sparse_flow_has_the_chosen_vectors_from_the_left(pyramids):
    dense = socsim.run_kernel("dmpac.dof", *pyramids)
    chosen = np.zeros((128, 32), np.uint8)
    chosen[::8] = 0x11  # every fourth pixel of every eighth row
    sparse, counts = socsim.run_kernel("dmpac.dof", *pyramids, chosen, sparse_size="64x32", histogram=True)
    np.testing.assert_equal(sparse[::2], dense[::8, ::4])
    assert not sparse[1::2].any()
    assert counts.sum() == 64 * 16


def test_sparse_flow_reads_its_map_and_writes_less():
    dense = DOF.work(DOF.bind([WHOLE, WHOLE], {}))[-1]
    sparse = DOF.work(DOF.bind([UPPER, UPPER, BASE, BASE, MAP], {}, [Shape.image(64, 32, "U32")]))[-1]
    assert (sparse.read_bytes - dense.read_bytes, sparse.write_bytes) == (32 * 128, 64 * 32 * 4)


@pytest.mark.parametrize(
    ("inputs", "params", "cause"),
    [
        ([UPPER, UPPER, BASE], {}, "not a pair"),
        ([WHOLE, WHOLE, BASE], {}, "cannot use a 256x128"),
        ([WHOLE, WHOLE, MAP, BASE.with_format("U32")], {}, "cannot be a predictor"),
        ([WHOLE, WHOLE], {"sparse_size": "8x8"}, "without a sparse map"),
        ([WHOLE, WHOLE, MAP], {"sparse_size": "512x8"}, "at most 256x128"),
        ([Shape.pyramid(1024, 512, 6)] * 2 + [Shape.image(2048, 1024)] * 2, {}, "at most 6 levels"),
    ],
)
def test_refusals(inputs, params, cause):
    with pytest.raises(socsim.VerifyError, match=cause):
        DOF.bind(inputs, params)
