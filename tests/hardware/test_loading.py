import pytest

import socsim
from socsim.data.inputs import recording
from socsim.hardware import loading
from socsim.hardware.loading import load_chip

BASE = """\
ddr: {rate_mt_s: 1000, efficiency: {value: 0.5, assumed: a guess}, documented: the data sheet}
tiovx: {host: CPU}
engines:
  dsp: {clock: 1GHz, fitted: to a board}
targets:
  CPU: {like: dsp}
  DSP1: {engine: dsp}
"""


@pytest.fixture
def mine(tmp_path):
    def load(text, **settings):
        (tmp_path / "base.yaml").write_text(BASE)
        (tmp_path / "mine.yaml").write_text(f"extends: base.yaml\n{text}\n")
        return load_chip(tmp_path / "mine.yaml", settings)

    return load


def test_a_file_changes_only_what_it_names(mine):
    soc = mine("ddr: {width_bits: 16}\ntargets: {DSP1: null, DSP2: {like: cpu}}").soc
    assert (soc.name, soc.ddr.usable_mb_s, list(soc.targets), soc.engines["DSP2"].clock_hz) == (
        "mine",
        1000,
        ["CPU", "DSP2"],
        1e9,
    )


def test_each_figure_keeps_its_own_origin(mine):
    chip = mine("ddr: {width_bits: 16}", **{"engines.dsp.cores": 2})
    kinds = {
        path: origin.kind for path, origin in (chip.figures("ddr") | chip.figures("engines", "CPU")).items()
    }
    assert kinds == {
        "ddr.rate_mt_s": "documented",
        "ddr.efficiency": "assumed",
        "ddr.width_bits": "given",
        "engines.CPU.clock": "fitted",
        "engines.CPU.cores": "given",
    }


def test_an_edit_takes_effect_at_once(mine):
    assert [mine(f"ddr: {{width_bits: {bits}}}").soc.ddr.width_bits for bits in (16, 64)] == [16, 64]


@pytest.mark.parametrize(
    ("text", "settings", "message"),
    [
        ("ddr: {widht_bits: 16}", {}, r"mine.yaml:2: .*Did you mean 'width_bits'"),
        ("targets: {DSP2: {engine: dps}}", {}, r"mine.yaml:2: .*Did you mean 'dsp'"),
        ("targets: {DSP-1: {engine: dsp}}", {}, "another spelling"),
        ("engines: {a: {like: b}, b: {like: a}}", {}, "not an engine to copy"),
        ("", {"ddr.efficency": 1}, "setting soc.ddr.efficency: .*Did you mean 'efficiency'"),
        ("", {"engines.dps.clock": "2GHz"}, "setting soc.engines.dps.clock: .*Did you mean 'dsp'"),
    ],
)
def test_a_mistake_is_named(mine, text, settings, message):
    with pytest.raises(socsim.InputError, match=message):
        mine(text, **settings)


def test_a_file_cannot_extend_itself(tmp_path):
    (tmp_path / "loop.yaml").write_text("extends: loop.yaml\n")
    with pytest.raises(socsim.InputError, match="leads back"):
        load_chip(tmp_path / "loop.yaml")


def test_each_use_of_a_bundled_file_is_recorded_and_an_edit_is_noticed(tmp_path, monkeypatch):
    monkeypatch.setattr(loading, "_BUNDLED", str(tmp_path))
    path = tmp_path / "own.yaml"
    path.write_text("extends: j721e\nname: first\n")
    with recording() as first:
        loading.load_chip(path)
    with recording() as second:
        assert loading.load_chip(path).soc.name == "first"
    assert {"own.yaml", "j721e.yaml", "jacinto.yaml"} <= {each.name for each in second}
    assert first == second
    path.write_text("extends: j721e\nname: the_second\n")
    assert loading.load_chip(path).soc.name == "the_second"
