import pytest

from socsim.data.documents import bundled_names
from socsim.errors import InputError
from socsim.hardware.loading import load_chip


@pytest.mark.parametrize(
    ("name", "chip"),
    [
        ("tda4vm", "j721e"),
        ("AM68A", "j721s2"),
        ("am69a", "j784s4"),
        ("am67a", "j722s"),
        ("TDA4-VH", "j784s4"),
        ("hi3519", "hi3519v101"),
        ("Jetson AGX Orin", "jetson_agx_orin"),
    ],
)
def test_a_chip_is_found_by_its_other_names(name, chip):
    assert load_chip(name).soc.name == chip


def test_no_two_chips_share_a_name():
    socs = [load_chip(name).soc for name in bundled_names("hw_models")]
    names = [name for soc in socs for name in (soc.name, *soc.also_called)]
    assert len(names) == len(set(names))


def test_a_file_extends_another_name_and_inherits_none(tmp_path):
    (tmp_path / "mine.yaml").write_text("extends: am68a\n")
    soc = load_chip(tmp_path / "mine.yaml").soc
    assert (soc.name, soc.also_called, soc.ddr.width_bits) == ("mine", (), 64)


@pytest.mark.parametrize("name", ["am62p", "am62x", "am64a", "j7200", "tda3x", "hi3531a", "jetson_tx2_nx"])
def test_a_chip_that_is_missing_is_not_a_misspelling_of_another(name):
    with pytest.raises(InputError, match="Choose from"):
        load_chip(name)


@pytest.mark.parametrize(
    ("name", "meant"), [("j712e", "j721e"), ("tad4vm", "tda4vm"), ("jetson_xaver_nx", "jetson_xavier_nx")]
)
def test_a_typo_gets_a_suggestion(name, meant):
    with pytest.raises(InputError, match=f"Did you mean '{meant}'"):
        load_chip(name)
