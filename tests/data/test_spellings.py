"""Files as people type them read like clean ones."""

import json

import pytest

import socsim
from socsim.data.units import parse_time_ns
from socsim.kernels.registry import find_kernel
from socsim.validate.checksums import read_checksums


@pytest.mark.parametrize(
    ("workload", "setting", "typed", "clean"),
    [
        ("single_cam", "data.raw.source.bayer", " RGGB ", "rggb"),
        ("single_cam", "host.loop", "Eager", "eager"),
        ("ive_md", "runtime", "IVE", "ive"),
        ("deepstream_cars", "primary.network-mode", "2", 2),
    ],
)
def test_a_choice_in_capitals_or_quotes(workload, setting, typed, clean):
    first, second = (socsim.load(workload).with_settings({setting: each}).spec for each in (typed, clean))
    assert first == second


def test_a_kernels_numbers_in_quotes():
    picture = socsim.Shape.image(64, 64)
    params = find_kernel("vpac.ldc").bind([picture], {"radial": "-0.1", "mesh_step": "8"}).params
    assert (params["radial"], params["mesh_step"]) == ([-0.1], 8)


def test_json_with_a_first_comment_and_escaped_characters(tmp_path):
    name = "caméra \U0001f4f7"
    (tmp_path / "a.json").write_text("// mine\n" + json.dumps({"soc": "ideal", "name": name}, indent="\t"))
    assert socsim.load(tmp_path / "a.json").name == name


@pytest.mark.parametrize("time", ["1 500us", "1  500us", "1 \t500us"])
def test_digits_with_spaces_between_them_are_not_joined(time):
    with pytest.raises(socsim.InputError, match="is not a time"):
        parse_time_ns(time)


@pytest.mark.parametrize(
    ("name", "text"),
    [
        ("a.log", "calculated\xa0checksum\xa0=\xa00x1\ncalculated checksum = 0x2\n"),
        ("a.log", "ls /dev/*\n" * 120_000 + "calculated checksum = 0x1\ncalculated checksum = 0x2\n"),
        ("a.csv", "# run 7\nframe,checksum\n#N/A,0x1\n1,0x2\n"),
    ],
    ids=["no-break spaces", "a long log", "a spreadsheet's error in another column"],
)
def test_no_checksum_is_lost(tmp_path, name, text):
    (tmp_path / name).write_text(text, encoding="utf-8")
    assert read_checksums(tmp_path / name) == [1, 2]


@pytest.mark.parametrize(
    ("name", "text", "message"),
    [
        ("a.csv", "frame;checksum\n0;0x1\n1;\n2;0x3\n", "a.csv:3: this row has no checksum"),
        ("a.csv", "0x1\n#REF!\n0x3\n", "a.csv:2: this row has no checksum"),
        ("a.csv", "0,\n1,0x2\n", "a.csv:1: this row has no checksum"),
    ],
)
def test_a_gap_among_checksums_is_refused(tmp_path, name, text, message):
    (tmp_path / name).write_text(text)
    with pytest.raises(socsim.InputError, match=message):
        read_checksums(tmp_path / name)
