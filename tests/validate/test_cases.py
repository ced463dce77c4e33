import json
import re

import numpy as np
import pytest

from socsim import InputError
from socsim.validate import check_cases

PICTURE = np.arange(12, dtype=np.uint8).reshape(3, 4)
OUTPUT = {"type": "image", "format": "U8", "array": "inverse", "compare": {"rule": "exact"}}
CASE = {"id": "one", "kernel": "not", "inputs": [{"type": "image", "array": "picture"}], "outputs": [OUTPUT]}


@pytest.fixture
def write(tmp_path):
    def write(*cases, encoding="utf-8"):
        (tmp_path / "cases.json").write_text(json.dumps(cases, indent=1), encoding=encoding)
        np.savez(tmp_path / "arrays.npz", picture=PICTURE, inverse=255 - PICTURE)
        return tmp_path

    return write


@pytest.mark.parametrize("encoding", ["utf-8", "utf-8-sig", "utf-16"])
def test_a_good_case_passes(write, encoding):
    (result,) = check_cases(write(CASE | {"reference": "my board", "note": "mine"}, encoding=encoding))
    assert list(vars(result).values()) == ["one", "not", "my board", "exact", 0, "bit-exact", True, ""]


def test_failures_say_why_and_do_not_stop_the_rest(write):
    wrong = CASE | {"id": "wrong", "outputs": [OUTPUT | {"array": "picture"}]}
    cases = (
        wrong,
        CASE | {"id": "unknown", "kernel": "nott"},
        CASE | {"id": "refused", "params": {"x": 1}},
        CASE,
    )
    results = check_cases(write(*cases))
    assert [each.ok for each in results] == [False, False, False, True]
    assert results[0].worst_error == 255
    assert "is 255 and should be 0" in results[0].why
    assert "unknown kernel 'nott'" in results[1].why
    assert "no parameter 'x'" in results[2].why


def graph(*links):
    return CASE | {
        "kernel": "graph",
        "nodes": [{"kernel": "not", "in": [read], "out": [written]} for read, written in links],
        "inputs": [{"name": "a", "array": "picture"}],
        "outputs": [OUTPUT | {"name": "d"}],
    }


@pytest.mark.parametrize(
    ("links", "why"),
    [(["cd", "ab", "bc"], "$"), (["dc", "cd"], "nothing writes 'd'"), (["ad", "ad"], "'d' is written twice")],
)
def test_graph_nodes_run_in_the_order_of_their_data(write, links, why):
    assert re.match(why, check_cases(write(graph(*links)))[0].why)


@pytest.mark.parametrize(
    ("change", "message"),
    [
        ({"outputs": []}, "outputs"),
        ({"parms": {}}, "unknown key 'parms'.*'params'"),
        ({"kernel": "graph"}, "'name' is missing"),
        ({"inputs": [{"array": "pictur"}]}, "inputs.0: arrays.npz has no .*Did you mean 'picture'"),
        ({"inputs": [{"type": "image"}]}, "either 'array' or 'arrays'"),
        ({"outputs": [{"array": "inverse"}]}, "'compare' is missing"),
        ({"outputs": [OUTPUT | {"compare": {"rule": "exakt"}}]}, "Did you mean 'exact'"),
        ({"outputs": [OUTPUT | {"compare": {"rule": "exact", "margn": 1}}]}, "Did you mean 'margin'"),
        ({"outputs": [OUTPUT | {"compare": {"rule": "points"}}]}, "needs radius"),
        ({"outputs": [OUTPUT | {"compare": {"rule": "exact", "abs": []}}]}, "0 values for 1"),
    ],
)
def test_a_malformed_case_is_named(write, change, message):
    with pytest.raises(InputError, match=f"cases.json, case 'one': .*{message}"):
        check_cases(write(CASE | change))


def test_ids_are_unique(write):
    with pytest.raises(InputError, match="same id"):
        check_cases(write(CASE, CASE))


@pytest.mark.parametrize(
    ("name", "content", "message"),
    [
        ("cases.json", None, "cases.json: cannot read the file"),
        ("cases.json", b"[\n{,]", "cases.json:2: not JSON"),
        ("cases.json", b"[]", "no list of cases"),
        ("cases.json", b"[3]", "case 1: 3 cannot be used"),
        ("arrays.npz", None, "arrays.npz: cannot read it"),
        ("arrays.npz", b"", "arrays.npz: it is damaged"),
        ("arrays.npz", b"PK\x03\x04 cut short", "arrays.npz: it is damaged"),
    ],
)
def test_a_bad_file_is_named(write, name, content, message):
    file = write(CASE) / name
    file.unlink()
    if content is not None:
        file.write_bytes(content)
    with pytest.raises(InputError, match=message):
        check_cases(file.parent)


def test_pickled_arrays_are_refused(write):
    folder = write(CASE)
    np.savez(folder / "arrays.npz", picture=np.array([{}], object))
    with pytest.raises(InputError, match="plain arrays"):
        check_cases(folder)


def test_a_missing_folder_is_named(tmp_path):
    with pytest.raises(InputError, match="nowhere: there is no such folder"):
        check_cases(tmp_path / "nowhere")
