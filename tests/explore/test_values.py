import itertools

import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st

from socsim import InputError
from socsim.explore.values import checked, parse_values


@pytest.mark.parametrize(
    ("text", "values"),
    [
        ("1..4", [1, 2, 3, 4]),
        ("1...3", [1, 2, 3]),
        ("3 .. 1", [3, 2, 1]),
        ("1..3,8", [1, 2, 3, 8]),
        ("0..100:40", [0, 40, 80]),
        ("0.1..0.3:0.1", [0.1, 0.2, 0.3]),
        ("10ms..30ms:10ms", ["10ms", "20ms", "30ms"]),
        ("1..3 ms", ["1ms", "2ms", "3ms"]),
        ("500us..1.5ms:500\u00b5s", ["0.5ms", "1ms", "1.5ms"]),
        ("DSP1, DSP2", ["DSP1", "DSP2"]),
        ("true,false", [True, False]),
        ("[9ms, 11ms],10ms", [["9ms", "11ms"], "10ms"]),
        ("../a.yaml,'b,c'", ["../a.yaml", "b,c"]),
    ],
)
def test_values_read_as_typed(text, values):
    assert repr(parse_values(text)) == repr(values)


@pytest.mark.parametrize(
    ("text", "cause"),
    [
        ("1..", "not a range"),
        ("1-6", "not a range"),
        ("0.5..0.9", "needs a step"),
        ("1..6:0", "step of zero"),
        ("1,,2", "empty value"),
        ("1..1e12", "over the limit"),
        ("1..1e999", "over the limit"),
    ],
)
def test_typos_are_named(text, cause):
    with pytest.raises(InputError, match=cause):
        parse_values(text)


@pytest.mark.parametrize(
    "vary", [{"a": range(10**30)}, {"a": itertools.count()}, {"a": range(1000), "b": range(1000)}]
)
def test_too_many_points_are_refused(vary):
    with pytest.raises(InputError, match="number of points"):
        checked(vary)


def test_python_values_become_plain_and_lose_repeats():
    given = {"a": np.array([2, 1, 2]), "b": "x", "c": 3, "d": {10, 9}}
    assert checked(given) == {"a": [2, 1], "b": ["x"], "c": [3], "d": [9, 10]}


@given(st.text("0123456789.,:-e msu[]{}'\"", max_size=12) | st.text(max_size=12))
def test_any_text_gives_values_or_an_input_error(text):
    try:
        values = parse_values(text)
    except InputError as error:
        assert error.cause
    else:
        assert values
