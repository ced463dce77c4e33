import numpy as np
import pytest

from socsim.validate.compare import Rule, compare

FLAT = np.full((4, 5), 10, np.uint8)
SETS = {"radius": 1, "min_recall": 1, "min_precision": 1}
POINTS = np.array([[0, 0, 10, 1], [10, 0, 10, 1], [20, 0, 10, 1], [30, 0, 10, 1]], np.float32)


def changed(array, at, value):
    copy = array.copy()
    copy[at] = value
    return copy


@pytest.mark.parametrize(
    ("limits", "got", "ok", "worst"),
    [
        ({}, FLAT, True, 0),
        ({}, changed(FLAT, (1, 2), 9), False, 1),
        ({"abs": 1}, changed(FLAT, (1, 2), 9), True, 1),
        ({"max_share": 0.05}, changed(FLAT, (1, 2), 99), True, 89),
        ({"max_share": 0.049}, changed(FLAT, (1, 2), 99), False, 89),
        ({"margin": 1}, changed(FLAT, 0, 99), True, 0),
        ({"margin": 2}, FLAT, False, None),
        ({"ignore_value": 10}, FLAT, False, None),
        ({"abs": 11, "wrap": 256}, changed(FLAT, 0, 255), True, 11),
        ({}, FLAT.astype(np.int16), False, None),
        ({}, FLAT.T, False, None),
        ({}, [FLAT, FLAT[:2]], False, None),
    ],
)
def test_values(limits, got, ok, worst):
    agreement = compare(Rule(rule="tolerance", **limits), FLAT, got)
    assert (agreement.ok, agreement.worst_error) == (ok, worst)


def test_a_miss_is_located_in_the_whole_picture():
    agreement = compare(Rule(rule="exact", margin=1), [FLAT, FLAT], [FLAT, changed(FLAT, (2, 3), 7)])
    assert (
        agreement.why
        == "part 1: 1 of 6 values are off by more than 0; the first, at [2, 3], is 7 and should be 10"
    )


def test_a_scalar_counts_by_value_and_nan_never_passes():
    assert compare(Rule(rule="exact"), np.array(3, np.uint32), 3).ok
    assert not compare(Rule(rule="tolerance", abs=9), np.array(3.0), float("nan")).ok


@pytest.mark.parametrize(
    ("rule", "limits", "got", "ok"),
    [
        ("points", {}, POINTS[::-1] + 1, True),
        ("points", {}, POINTS + 2, False),
        ("points", {"min_same": 0.8}, changed(POINTS, (0, 0), 1), False),
        ("points", {}, POINTS[:3], False),
        ("points", {"min_recall": 0.75}, POINTS[:3], True),
        ("points", {}, np.vstack([POINTS, [50, 0, 10, 1]]), False),
        ("points", {}, POINTS[[0, 0, 1, 2, 3]], False),
        ("points", {}, POINTS[:0], False),
        ("points", {"strength_factor": 2}, changed(POINTS, (0, 2), 19), True),
        ("points", {"strength_factor": 2}, changed(POINTS, (0, 2), 20), False),
        ("tracks", {"min_same": 1}, POINTS + 0.4, True),
        ("tracks", {}, POINTS + 1, False),
        ("tracks", {}, POINTS[::-1], False),
        ("tracks", {}, changed(POINTS, (0, 3), 0), False),
        ("tracks", {}, POINTS * 0, False),
    ],
)
def test_point_lists(rule, limits, got, ok):
    assert compare(Rule(rule=rule, **SETS | limits), POINTS, got).ok == ok


def test_edges_may_move_by_the_radius():
    line, rule = changed(FLAT * 0, np.s_[:, 1], 255), Rule(rule="edges", **SETS)
    assert compare(rule, line, np.roll(line, 1, axis=1)).ok
    assert not compare(rule, line, np.roll(line, 2, axis=1)).ok
    assert not compare(rule, line, line // 255).ok
