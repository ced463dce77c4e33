import pytest

import socsim
from socsim.errors import InputError


def viss_ms(soc="j784s4", **settings):
    summary = socsim.simulate(socsim.load("single_cam").with_settings(settings), soc=soc, frames=20).summary()
    return summary["graphs"]["main"]["nodes"]["viss"]["mean_ms"], summary["notes"]


def test_the_viss_driver_is_faster_in_a_later_sdk():
    # TI's classification demo: 3.96 ms in SDK 8.6, and 3.57 in 11.1.
    assert [viss_ms(sdk=sdk)[0] for sdk in (8.6, 11.1)] == pytest.approx([3.96, 3.57], rel=0.03)


@pytest.mark.parametrize("written", ["11.01", 11.01, "11.01.00.04", "11_01_00", "v11.1"])
def test_a_release_may_be_written_as_ti_writes_it(written):
    assert viss_ms(sdk=written) == viss_ms(sdk=11.1)


@pytest.mark.parametrize(
    ("soc", "asked", "taken"), [("j784s4", 10.1, "9.0"), ("j784s4", 7, "8.6"), ("j721e", 11.1, "9.0")]
)
def test_the_nearest_earlier_release_is_used_with_a_note(soc, asked, taken):
    time_ms, notes = viss_ms(soc, sdk=asked)
    assert time_ms == viss_ms(soc, sdk=taken)[0]
    assert any(f"{taken} stands in for" in note for note in notes)


def test_a_soc_without_releases_says_that_the_key_changes_nothing():
    assert any("'sdk: 9.0' changes nothing" in note for note in viss_ms("ideal", sdk=9)[1])


def test_a_users_own_figure_holds_in_every_release(tmp_path):
    mine = tmp_path / "mine.yaml"
    mine.write_text("extends: j784s4\nengines: {viss: {kernels: {vpac.viss: {setup: 2ms}}}}\n")
    assert viss_ms(mine, sdk=11.1)[0] == viss_ms(mine)[0]


def test_a_bad_release_number_is_refused():
    with pytest.raises(InputError, match="'latest' is not the number of an SDK"):
        viss_ms(sdk="latest")
