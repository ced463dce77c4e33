"""socsim validate. The boards' files here are made by hand, with numpy, SciPy and Pillow."""

import json
import shutil
import struct
from pathlib import Path

import numpy as np
import pytest
from PIL import Image
from scipy import ndimage

from socsim.validate.cases import REFERENCES

FRAMES = np.random.default_rng(1).integers(0, 256, (3, 10, 14), np.uint8)
INVERTED = 255 - FRAMES
MEDIAN = ndimage.median_filter(INVERTED, (1, 3, 3), mode="constant")  # its border is not socsim's
WORKLOAD = """
soc: ideal
data:
  camera: {image: 14x10, source: {files: camera.raw}}
  result: {}
nodes:
  median: {kernel: median_3x3, in: [inverted], out: [result]}
  invert: {kernel: not, in: [camera], out: [inverted]}
"""


@pytest.fixture
def validate(socsim_command):
    Path("w.yaml").write_text(WORKLOAD)
    FRAMES.tofile("camera.raw")
    return lambda *arguments: socsim_command("validate", "w.yaml", *arguments)


def holding(declaration):
    nodes = "{use: {time: 1ms, target: DSP1, in: [held]}}"
    Path("w.yaml").write_text(f"soc: ideal\ndata: {{held: {{{declaration}}}}}\nnodes: {nodes}")


def word_sum(rows):
    padded = (row.tobytes() + bytes(-row.nbytes % 4) for row in rows)
    return sum(word for row in padded for (word,) in struct.iter_unpack("<I", row)) % 2**32


def test_the_bundled_references_pass_and_make_a_table(socsim_command):
    status, out, _ = socsim_command("validate")
    rows = [line.split() for line in out.splitlines()]
    assert status == 0
    assert rows[0] == ["kernel", "reference", "rule", "worst", "error", "fidelity", "passed"]
    assert {"box_3x3", "vpac.msc", "ive.sobel"} <= {row[0] for row in rows if row}


def test_a_folder_with_a_wrong_case_fails(socsim_command):
    shutil.copy(REFERENCES / "khronos/arrays.npz", ".")
    cases = json.loads((REFERENCES / "khronos/cases.json").read_text())
    right = next(case for case in cases if case["kernel"] == "and")
    Path("cases.json").write_text(json.dumps([right, right | {"id": "wrong", "kernel": "or"}]))
    status, out, _ = socsim_command("validate", ".", "--json")
    found = json.loads(out)
    assert (status, found["passed"], found["failed"]) == (1, 1, 1)
    assert [(case["id"], case["ok"]) for case in found["cases"]] == [(right["id"], True), ("wrong", False)]
    assert "wrong fails: output 0:" in socsim_command("validate", ".").out


@pytest.mark.parametrize(
    ("suffix", "mode"),
    [("png", "L"), ("png", "P"), ("png", "RGBA"), ("BMP", "RGB"), ("bmp", "L"), ("pgm", "L")],
)
def test_pictures_agree_inside_the_valid_region(validate, suffix, mode):
    for frame, picture in enumerate(MEDIAN, 9):  # 9 comes before 10
        Image.fromarray(picture).convert(mode).save(f"board{frame}.{suffix}")
    status, out, _ = validate("--expect", f"result=board*.{suffix}")
    assert (status, "3 of 3" in out) == (0, True)


def test_the_first_node_and_frame_that_differ_are_named_and_drawn(validate):
    inverted, median = INVERTED.copy(), MEDIAN.copy()
    inverted[1:, 4, 6] ^= 2
    median[1:, 3, 3] ^= 1
    inverted.tofile("inverted.raw")
    median.tofile("result.raw")
    expect = ["--expect", "result=result.raw", "--expect", "inverted=inverted.raw"]
    status, out, _ = validate(*expect, "--json", "--out", "here")
    first = json.loads(out)["first_difference"]
    assert (status, first["node"], first["frame"], first["worst_error"]) == (1, "invert", 1, 2)
    assert "at x 6, y 4" in first["why"]
    assert Image.open(first["picture"]).format == "PNG"
    assert validate(*expect, "--tolerance", 2).status == 0
    assert validate(*expect, "--share", 0.011).status == 0
    assert validate(*expect, "--frames", 1).status == 0
    assert "compare 'inverted' too" in validate(*expect[:2]).out


def test_an_ive_programs_calls_are_named_too(socsim_command):
    expect = ["--expect", "edges=0x1", "--expect", "smooth=0x1"]
    first = json.loads(socsim_command("validate", "ive_canny", *expect, "--json").out)["first_difference"]
    assert (first["data"], first["node"]) == ("smooth", "smooth")


def test_files_may_start_at_a_later_frame(validate):
    np.save("late.npy", MEDIAN[2])
    assert validate("--expect", "result=late.npy", "--first-frame", 2).status == 0


@pytest.mark.parametrize("format", ["NV12", "IYUV"])
def test_raw_yuv_with_a_stride(validate, format):
    luma, chroma = FRAMES[0], FRAMES[1, :5] if format == "NV12" else FRAMES[1, :, :7]
    Path("tight.yuv").write_bytes(luma.tobytes() + chroma.tobytes())
    holding(f"image: 14x10, format: {format}, source: {{files: tight.yuv}}")
    spare = 2 if format == "NV12" else 1
    padded = [np.pad(luma, ((0, 0), (0, 2)), "edge"), np.pad(chroma, ((0, 0), (0, spare)), "edge")]
    Path("board.yuv").write_bytes(b"".join(plane.tobytes() for plane in padded))
    assert validate("--expect", "held=board.yuv", "--stride", 16).status == 0
    assert "give the stride" in validate("--expect", "held=board.yuv").err
    Image.fromarray(luma).save("luma.bmp")
    assert "only some of its channels" in validate("--expect", "held=luma.bmp").out
    padded[1][-1, 0] ^= 1
    Path("board.yuv").write_bytes(b"".join(plane.tobytes() for plane in padded))
    assert f"plane {3 - spare}: 1 of" in validate("--expect", "held=board.yuv", "--stride", 16).out


def test_a_pgm_of_twelve_bits_keeps_its_numbers(validate):
    samples = FRAMES[0].astype(np.uint16) * 15
    np.save("samples.npy", samples)
    holding("image: 14x10, format: U16, source: {files: samples.npy}")
    Path("board.pgm").write_bytes(b"P5\n# from a board\n14 10\n4095\n" + samples.astype(">u2").tobytes())
    assert validate("--expect", "held=board.pgm").status == 0


def test_checksums_as_tis_test_mode_has_them(validate):
    sums = [word_sum(frame) for frame in INVERTED]
    assert validate("--expect", "inverted=" + ",".join(map(hex, sums))).status == 0
    Path("sums.h").write_text(
        f"#define N 0x3\n/* was 0x1 */\nuint32_t sums[3] = {{{sums[0]:#x}U,\r\n{sums[1]:#X}, 0x5}};"
    )
    status, out, _ = validate("--expect", "inverted=sums.h")
    assert status == 1
    assert f"frame 2, at node 'invert', which writes 'inverted': the checksum is {sums[2]:#010x}" in out
    Path("run.log").write_text(
        f"calculated checksum = \x1b[32m{word_sum(MEDIAN[0, 1:-1, 1:-1]):#x} vs. expected = 0x0\n"
    )
    assert validate("--expect", "result=run.log").status == 0


@pytest.mark.parametrize("format", ["png", "bmp", "pgm", "npy", "raw"])
def test_written_references_are_what_the_board_should_give(validate, format):
    assert validate("--write", "ref", "--format", format, "--frames", 2).status == 0
    read = {"npy": np.load, "raw": lambda path: np.fromfile(path, np.uint8).reshape(10, 14)}.get(
        format, Image.open
    )
    assert np.array_equal(read(f"ref/inverted_0001.{format}"), INVERTED[1])
    assert f"{word_sum(INVERTED[1]):#010x}" in Path("ref/inverted.checksums.txt").read_text()
    assert json.loads(validate("--expect", "ref", "--json").out)["passed"] == 6


@pytest.mark.parametrize(
    "declaration",
    [
        *(
            f"image: 14x10, format: {name}"
            for name in ("U1", "S16", "U32", "RGB", "RGBX", "NV21", "YUV4", "UYVY")
        ),
        "image: 14x10, count: 2",
        "pyramid: 14x10, levels: 3",
        "value: [[1.5, 2]]",
        "value: 7",
        "bytes: 7",
    ],
)
def test_every_kind_of_object_reads_back_as_written(validate, declaration):
    holding(declaration)
    for format in ("png", "raw"):
        assert validate("--write", format, "--format", format, "--stride", 64).status == 0
        assert validate("--expect", format, "--stride", 64).status == 0
    assert validate("--expect", "held=raw/held.checksums.txt").status == 0
    changed = next(Path("raw").glob("held*_0001.*"))
    changed.write_bytes(bytes([changed.read_bytes()[0] ^ 1]) + changed.read_bytes()[1:])
    assert "frame 1, at 'held'" in validate("--expect", "raw", "--stride", 64).out


@pytest.mark.parametrize(
    ("arguments", "message"),
    [
        ([], "nothing to compare it with"),
        (["--expect", "reslt=small.png"], "Did you mean 'result'"),
        (["--expect", "result=none*.png"], "no picture matches"),
        (["--expect", "result=small.png"], "small.png: it is 5x4, and the object is 14x10 U8 image"),
        (["--expect", "result=camera.raw", "--stride", 8], "less than a row"),
        (["--expect", "result=sums.txt"], "sums.txt:2: 'deadbeef' is not a checksum"),
        (["--expect", "result=0x123456789"], "is not a checksum"),
        (["--expect", "."], "no file is named after a data object"),
        (["--expect", "small.png"], "is not a folder"),
        (["--expect", "result=camera.raw", "--tolerance", "inf"], "not a finite number"),
    ],
)
def test_bad_input_gets_one_clear_error(validate, arguments, message):
    Image.new("L", (5, 4)).save("small.png")
    Path("sums.txt").write_text("0x1\ndeadbeef\n")
    status, _, err = validate(*arguments)
    assert status == 2
    assert message in err
