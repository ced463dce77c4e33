"""Users' picture files and folders, as inputs of a workload."""

import numpy as np
import pytest
from PIL import Image

import socsim
from socsim.data.footage import find_pictures


def save(path, array):
    path.parent.mkdir(exist_ok=True)
    if path.suffix == ".npy":
        np.save(path, array)
    else:
        Image.fromarray(array).save(path)
    return path


def fed(files, **keys):
    """Return the first frame of an input that reads `files`."""
    data = {"input": {"source": {"files": files}} | (keys or {"image": "4x4"})}
    nodes = {"read": {"time": "1ms", "target": "DSP1", "in": ["input"]}}
    workload = {"soc": "ideal", "frames": 1, "data": data, "nodes": nodes}
    return socsim.simulate(workload, pixels=1).pixels("input")


@pytest.mark.parametrize("pattern", ["clip", "clip/*", "clip/*.png", "~/clip", "~/clip/*.png"])
def test_a_folder_gives_its_pictures_in_order_and_nothing_else(tmp_path, monkeypatch, pattern):
    monkeypatch.setenv("HOME", str(tmp_path))
    names = ["f1.png", "F2.png", "f10.png"]
    (tmp_path / "clip/old.png").mkdir(parents=True)
    for name in (*names, "._f1.png", ".DS_Store", "Thumbs.db"):
        (tmp_path / "clip" / name).touch()
    assert [each.name for each in find_pictures([pattern], tmp_path)] == names


@pytest.mark.parametrize(
    ("name", "value", "dtype", "size", "format", "expected"),
    [
        ("a.png", 1000, "u2", "8x8", "U16", 1000),
        ("a.png", 1000, "u2", "4x4", "S16", 1000),
        ("a.tif", -5, "i4", "4x4", "S16", -5),
        ("a.tif", 70_000, "i4", "4x4", "U32", 70_000),
        ("a.tif", 0.25, "f4", "4x4", "F32", 0.25),
        ("a.tif", 0.2, "f4", "4x4", "U8", 51),
        ("a.npy", 1000, ">u2", "4x4", "U16", 1000),
        ("a.npy", 100, "i8", "4x4", "U8", 100),
        ("a.npy", True, "?", "4x4", "U8", 255),
    ],
)
def test_numbers_that_fit_the_format_keep_their_values(tmp_path, name, value, dtype, size, format, expected):
    path = save(tmp_path / name, np.full((4, 4), value, dtype))
    assert (fed(path, image=size, format=format) == expected).all()


def test_colour_from_0_to_1_is_a_share_of_white(tmp_path):
    path = save(tmp_path / "a.npy", np.tile(np.float32([1, 0.2, 0]), (4, 4, 1)))
    assert fed(path, image="4x4", format="RGB")[0, 0].tolist() == [255, 51, 0]


def test_one_channel_is_grey(tmp_path):
    assert (fed(save(tmp_path / "a.npy", np.full((4, 4, 1), 9, np.uint8))) == 9).all()


def test_a_range_that_does_not_fit_is_stretched(tmp_path):
    picture = fed(save(tmp_path / "a.png", np.tile(np.uint16([1000, 2000, 3000, 4000]), (4, 1))))
    assert picture[0].tolist() == [0, 85, 170, 255]


@pytest.mark.parametrize("dtype", ["U1", "c8"])
def test_an_array_of_other_things_is_refused(tmp_path, dtype):
    with pytest.raises(socsim.InputError, match=r"a\.npy: it holds .*real numbers"):
        fed(save(tmp_path / "a.npy", np.ones((4, 4), dtype)))


def test_an_archive_named_as_an_array_is_refused(tmp_path):
    with (tmp_path / "a.npy").open("wb") as file:
        np.savez(file, picture=np.zeros((4, 4), np.uint8))
    with pytest.raises(socsim.InputError, match="cannot read the picture"):
        fed(tmp_path / "a.npy")


@pytest.mark.parametrize("keys", [{"tensor": [4], "format": "U8"}, {"bytes": 4}])
def test_an_array_may_be_shorter_than_its_object_but_not_longer(tmp_path, keys):
    assert fed(save(tmp_path / "a.npy", np.uint8([1, 2])), **keys).tolist() == [1, 2]
    with pytest.raises(socsim.InputError, match=r"a\.npy: uint8 \(5,\) is not 4"):
        fed(save(tmp_path / "a.npy", np.zeros(5, np.uint8)), **keys)


def test_raw_files_and_pictures_do_not_mix(tmp_path):
    save(tmp_path / "1.png", np.zeros((4, 4), np.uint8))
    (tmp_path / "2.raw").write_bytes(bytes(16))
    with pytest.raises(socsim.VerifyError, match=r"the raw file 2\.raw is among other kinds"):
        fed(tmp_path)


def test_the_photograph_fills_a_very_tall_picture():
    picture = fed([], image="1x16384")
    assert picture.shape == (16384, 1) and picture.std() > 10
