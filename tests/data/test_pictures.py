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


def test_an_array_of_text_is_refused(tmp_path):
    with pytest.raises(socsim.InputError, match=r"a\.npy: it holds .*real numbers"):
        fed(save(tmp_path / "a.npy", np.ones((4, 4), "U1")))


def test_an_archive_named_as_an_array_is_refused(tmp_path):
    with (tmp_path / "a.npy").open("wb") as file:
        np.savez(file, picture=np.zeros((4, 4), np.uint8))
    with pytest.raises(socsim.InputError, match="cannot read the picture"):
        fed(tmp_path / "a.npy")


def test_an_array_may_be_shorter_than_its_tensor_but_not_of_another_type(tmp_path):
    keys = {"tensor": [4], "format": "U8"}
    assert fed(save(tmp_path / "a.npy", np.uint8([1, 2])), **keys).tolist() == [1, 2]
    with pytest.raises(socsim.InputError, match=r"a\.npy: the file holds int16 \(4,\)"):
        fed(save(tmp_path / "a.npy", np.zeros(4, np.int16)), **keys)


@pytest.mark.parametrize("table", [np.zeros(300, np.uint8), np.uint8(3)])
def test_a_kernel_that_cannot_use_an_array_of_another_length_says_so(tmp_path, table):
    source = {"files": save(tmp_path / "a.npy", table)}
    data = {
        "input": {"image": "8x8"},
        "table": {"tensor": [256], "format": "U8", "source": source},
        "output": {},
    }
    nodes = {"look": {"kernel": "table_lookup", "in": ["input", "table"], "out": ["output"]}}
    with pytest.raises(socsim.InputError, match=r"look.*cannot use an array of .* as its 256 U8 tensor"):
        socsim.simulate({"soc": "j721e", "frames": 1, "data": data, "nodes": nodes}, pixels=1)


def test_a_raw_file_among_pictures_is_not_a_frame(tmp_path):
    (tmp_path / "calibration.bin").write_bytes(bytes(16))
    assert (fed(tmp_path) == 0).all()
    save(tmp_path / "frame.png", np.full((4, 4), 7, np.uint8))
    assert (fed(tmp_path) == 7).all()


@pytest.mark.parametrize(
    ("workload", "setting"),
    [
        ("not_scale", "data.input.source.files"),
        ("ive_canny", "data.camera.source.files"),
        ("deepstream_cars", "sources.camera.pictures"),
        (
            {"runtime": "gstreamer", "soc": "j721e", "pipeline": "videotestsrc name=a ! fakesink"},
            "elements.a.pictures",
        ),
    ],
)
def test_a_note_names_the_raw_files_that_are_left_out(tmp_path, workload, setting):
    (tmp_path / "calibration.bin").write_bytes(bytes(16))
    save(tmp_path / "frame.png", np.zeros((4, 4), np.uint8))
    notes = socsim.simulate(socsim.load(workload).with_settings({setting: tmp_path}), frames=2).summary()[
        "notes"
    ]
    assert any("Raw files among pictures are not used: 'calibration.bin'" in note for note in notes)


def test_the_photograph_fills_a_very_tall_picture():
    picture = fed([], image="1x16384")
    assert picture.shape == (16384, 1) and picture.std() > 10
