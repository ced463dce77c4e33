import numpy as np
import pytest
from scipy import ndimage

import socsim
from socsim import ive
from tests.kernels.ive.scenes import texture
from tests.runtimes.ive.programs import operator, program

PICTURE = texture(128, 128)


def test_a_chain_is_queried_once_and_gives_scipys_result():
    board = ive.Board("hi3516a")
    first = board.call("thresh", board.alloc(PICTURE), low_thr=120, instant=False)
    last = board.call("ive.erode", *first.outputs)
    assert (first.number, last.number) == (0, 1)
    assert not board.query(last, block=False)
    assert board.query(last)
    assert board.query(first, block=False)
    assert np.array_equal(last.outputs[0].read(), ndimage.minimum_filter((PICTURE > 120) * 255, 5))
    assert board.faults == []


def test_a_file_and_a_program_give_the_same_times():
    nodes = {"a": operator("dilate", "src", "a"), "b": operator("ccl", "a", "b")}
    from_file = socsim.simulate(program(nodes, {"src": {"image": "640x480"}}, frames=5, soc_settings={}))
    board = ive.Board("hi3516a")
    src, a, b = (board.alloc(image="640x480") for _ in range(3))
    for _ in range(5):
        board.call("dilate", src, out=a, instant=False)
        board.query(board.call("ccl", a, out=b))
        board.end_frame()
    result = board.finish()
    assert result.timeline.end_ms.tolist() == from_file.timeline.end_ms.tolist()
    for key in ("ive", "memory_bytes", "ddr"):
        assert result.summary()[key] == from_file.summary()[key]


def test_polling_moves_the_clock_until_the_task_is_done():
    board = ive.Board()
    handle = board.call("dma", board.alloc(image="64x64"), time="2ms")
    while not board.query(handle, block=False):
        board.sleep("100us")
    assert 2 < board.now_ms < 2.15


def test_an_early_read_gets_old_data():
    board = ive.Board()
    old = board.alloc(255 - PICTURE, name="dst")
    handle = board.call("dma", board.alloc(PICTURE), out=old)
    assert np.array_equal(old.read(), 255 - PICTURE)
    board.query(handle)
    assert np.array_equal(old.read(), PICTURE)
    assert [fault[:52] for fault in board.faults] == ["'read' read 'dst' before the task 'dma' had finished"]


@pytest.mark.parametrize("flushed", [False, True])
def test_the_engine_sees_a_cached_buffer_only_after_a_flush(flushed):
    board = ive.Board()
    src = board.alloc(PICTURE, cached=True)
    if flushed:
        src.flush()
    board.query(handle := board.call("dma", src))
    assert np.array_equal(handle.outputs[0].read(), PICTURE * flushed)
    assert len(board.finish().summary()["ive"]["faults"]) == (not flushed)


def test_points_and_cpu_steps():
    board = ive.Board()
    before, after = board.alloc(PICTURE), board.alloc(np.roll(PICTURE, 1, axis=1))
    board.query(candidates := board.call("st_candi_corner", before))
    corners = board.call("st_corner", *candidates.outputs, max_corner_num=20)
    points = board.alloc(corners.outputs[0].read())
    board.query(flow := board.call("lk_optical_flow", before, after, points))
    assert corners.number is None
    assert np.median(flow.outputs[0].read()[:, 1:] / 128, axis=0) == pytest.approx([1, 0], abs=0.05)


def test_one_operator_at_three_sizes_is_three_nodes():
    board = ive.Board()
    for size in ("64x64", "128x128", "256x256", "64x64"):
        board.call("dma", board.alloc(image=size))
    assert list(board.finish().summary()["graphs"]["main"]["nodes"]) == ["dma", "dma #2", "dma #3"]


@pytest.mark.parametrize(
    ("slip", "message"),
    [
        (lambda board, src: board.call("gmm2", src), "HI_ERR_IVE_NOT_SURPPORT"),
        (lambda board, src: board.call("erode", board.alloc(PICTURE, stride=130)), "ILLEGAL_PARAM.*stride"),
        (lambda board, src: board.call("sobel", src, out=src), "gives 128x128 S16"),
        (lambda board, src: board.call("erode", PICTURE), "HI_ERR_IVE_BADADDR"),
        (lambda board, src: board.call("erode", ive.Board().alloc(PICTURE)), "HI_ERR_IVE_BADADDR"),
        (lambda board, src: board.query(7), "handles"),
        (lambda board, src: src.write(PICTURE[1:]), "cannot hold"),
        (lambda board, src: board.alloc("64x64"), "not a numpy array"),
        (lambda board, src: board.alloc(image="64x64", cache=True), "Did you mean 'cached'"),
        (lambda board, src: board.sleep(5), "no unit"),
        (lambda board, src: [board.call("dma", src, time="1s") for _ in range(513)], "HI_ERR_IVE_BUF_FULL"),
    ],
)
def test_a_mistake_is_refused_and_the_board_goes_on(slip, message):
    board = ive.Board()
    src = board.alloc(PICTURE)
    with pytest.raises(socsim.InputError, match=message):
        slip(board, src)
    board.sleep("1h")
    assert board.query(board.call("dma", src))


def test_a_finished_board_takes_no_more_calls():
    board = ive.Board()
    src = board.alloc(PICTURE)
    assert board.finish() is board.finish()
    with pytest.raises(socsim.InputError, match="has finished"):
        board.call("dma", src)


def test_a_task_that_fails_on_its_data_stops_the_board():
    board = ive.Board()
    src, guesses = board.alloc(PICTURE), board.alloc(tensor=[4, 3], format="S32")
    guesses.write(np.zeros((2, 3), np.int32))
    handle = board.call("lk_optical_flow", src, src, board.alloc(np.full((4, 2), 30, np.uint16)), guesses)
    with pytest.raises(socsim.InputError, match=r"lk_optical_flow: .*2 rows for 4 points"):
        board.query(handle)
    with pytest.raises(socsim.InputError, match="has failed"):
        board.query(handle)
