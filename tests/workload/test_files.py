"""Files as people really write them, and the limits."""

import contextlib
import json

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

import socsim
from socsim.data import units
from socsim.data.documents import Document
from tests.graphs import chain

CLEAN = """\
soc: ideal
frames: 20
vars: {slots: 2}
depth: ${slots}
data:
  raw: {image: 1920x1080, format: NV12, buffers: ${slots}}
  out: {image: 64x48, format: U8}
nodes:
  grab: {kernel: capture, period: 40ms, out: [raw]}
  work: {time: 0.5ms, target: DSP1, in: [raw], out: [out]}
host: {queues: [raw]}
"""


@pytest.fixture
def summary_of(tmp_path):
    def read(content):
        (tmp_path / "w.yaml").write_bytes(content if isinstance(content, bytes) else content.encode())
        return socsim.simulate(tmp_path / "w.yaml").summary()

    return read


@pytest.mark.parametrize(
    "content",
    [
        *(CLEAN.encode(encoding) for encoding in ("utf-8-sig", "utf-16", "utf-16-le", "utf-16-be")),
        CLEAN.replace("0.5ms", "500\u00b5s").encode("cp1252"),
        *(
            CLEAN.replace(old, new)
            for old, new in [
                ("\n", "\r\n"),
                ("\n", " \t\n"),
                (": ", ":\u00a0"),
                ("1920x1080", "1920X1080"),
                ("1920x1080", "1920 x 1080"),
                ("NV12", "nv12"),
                ("U8", "VX_DF_IMAGE_U8"),
                ("DSP1", "\u201cDSP-1\u201d"),
                ("40ms", "40.0 ms"),
                ("40ms", "25fps"),
                ("0.5ms", "500us"),
                ("0.5ms", "500\u03bcs"),
                ("0.5ms", "{DSP2: 9ms, DSP-1: 0.5ms}"),
                ("0.5ms", "500k cycles"),
                ("time: 0.5ms", "cycles: 500000"),
                ("in: [raw]", "in: raw"),
                (CLEAN, f"```yaml\n{CLEAN}```\n"),
                ("soc:", "---\nversion: 1\nsoc:"),
            ]
        ),
    ],
)
def test_another_spelling_reads_as_meant(summary_of, content):
    assert summary_of(content) == summary_of(CLEAN)


@pytest.mark.parametrize(
    ("old", "new", "message"),
    [
        ("0.5ms", "5", r":10: .*5 has no unit"),
        ("0.5ms", "0,5ms", r":10: .*decimal comma"),
        ("0.5ms", "'0,5 ms'", r":10: .*decimal comma"),
        ("time: 0.5ms", "time:0.5ms", ":10: .*no space after its colon"),
        ("0.5ms", "-1ms", "is negative"),
        ("0.5ms", ".nan", "is not a time"),
        ("0.5ms", "1e30s", "over the limit"),
        ("40ms", "0ms", "cannot be zero"),
        ("  work:", "  grab:", r":10: the key 'grab' is given twice, first on line 9"),
        ("  work:", "  on:", r":10: the name on is ambiguous"),
        ("  work:", "\twork:", r":10: a tab"),
        ("${slots}}", "${slot}}", r":6: .*Did you mean 'slots'"),
        ("[raw]}\n  work", "[raw}\n  work", r":9: this is not valid YAML"),
        ("frames: 20", "frames: !!python/object/apply:os.getcwd []", "tag .* is not allowed"),
        ("frames: 20", "frames: 2000000", "1000000"),
        ("frames: 20", "version: 2", "format version is 2"),
        ("1920x1080", "20000x20000", "over the limit"),
        ("frames: 20", "a: " + "[" * 5000, "nesting is over the limit"),
        (
            "frames: 20",
            "a0: &a0 [x, x]\n" + "".join(f"a{n + 1}: &a{n + 1} [*a{n}, *a{n}]\n" for n in range(40)),
            "aliases expand",
        ),
        ("frames: 20", "#" * 1_000_001, "over the limit"),
        (CLEAN, "# nothing\n", "empty"),
    ],
    ids=lambda text: text[:20],
)
def test_what_is_ambiguous_or_too_much_gets_a_message(summary_of, old, new, message):
    with pytest.raises(socsim.InputError, match=message):
        summary_of(CLEAN.replace(old, new))


def test_times_of_zero_do_not_hang():
    assert socsim.simulate(chain("0ms", 0)).timeline.frame.max() == 299


def test_json_with_tabs_and_a_saved_copy_are_the_same_workload(tmp_path):
    (tmp_path / "a.yaml").write_text(CLEAN.replace("  work:", '  "on":'))
    workload = socsim.load(tmp_path / "a.yaml")
    (tmp_path / "b.json").write_text(json.dumps(workload.to_dict(), indent="\t"))
    workload.save(tmp_path / "c.yaml")
    assert socsim.load(tmp_path / "b.json").spec == socsim.load(tmp_path / "c.yaml").spec == workload.spec


@pytest.mark.parametrize("text", ["run_12:30.txt", "a?b", "1e3", "null", "- x", "#"])
def test_any_text_survives_saving(tmp_path, text):
    socsim.load(chain("1ms", vars={"log": text})).save(tmp_path / "w.yaml")
    assert socsim.load(tmp_path / "w.yaml").spec.vars == {"log": text}


def test_a_colon_inside_brackets_is_valid_yaml():
    assert Document.parse("a: [rtsp://host/x]", "w.yaml").tree == {"a": ["rtsp://host/x"]}


def test_settings_find_their_graph_and_refuse_a_mistake():
    graph = {key: chain("1ms")[key] for key in ("data", "nodes", "host")}
    workload = socsim.load(
        {"soc": "ideal", "graphs": {"a": graph, "b": graph | {"nodes": {"v1.x": graph["nodes"]["n0"]}}}}
    )
    changed = workload.with_settings(
        {"depth": 4, "graphs.b.buffers": 5, "nodes.v1.x.target": "DSP2"}
    ).spec.graphs
    assert [(each.depth, each.data["d1"].buffers) for each in changed.values()] == [(4, 3), (4, 5)]
    assert changed["b"].nodes["v1.x"].target == "DSP2"
    for setting, words in [
        ("nodes.n9.target", "has no 'n9'"),
        ("data.d0.buffers", "several graphs"),
        ("dept", "'depth'"),
    ]:
        with pytest.raises(socsim.InputError, match=f"setting {setting}: .*{words}"):
            workload.with_settings({setting: 1})


PIECES = (
    st.text("{}[]:,-&*!|>'\"#%@`?\t\n \\$x1.", max_size=6)
    | st.text(max_size=3)
    | st.sampled_from(CLEAN.split())
)


@settings(max_examples=400)
@given(st.lists(st.tuples(st.integers(0, len(CLEAN)), st.integers(0, 8), PIECES), min_size=1, max_size=3))
def test_any_text_gives_a_result_or_an_input_error(edits):
    text = CLEAN
    for at, length, piece in edits:
        text = text[:at] + piece + text[at + length :]
    with contextlib.suppress(socsim.InputError):
        assert socsim.simulate(socsim.load(Document.parse(text, "w.yaml")), frames=5).summary()["graphs"]


VALUES = st.recursive(
    st.none()
    | st.booleans()
    | st.integers()
    | st.floats()
    | st.text(max_size=4)
    | st.sampled_from(["1ms", "raw", "8x8"]),
    lambda inner: (
        st.lists(inner, max_size=3)
        | st.dictionaries(st.sampled_from(["mean", "stddev", "DSP1", "read"]), inner)
    ),
    max_leaves=4,
)
SETTINGS = [
    *(
        f"nodes.{node}.{key}"
        for node in ("grab", "work")
        for key in (
            "kernel",
            "target",
            "in",
            "out",
            "time",
            "period",
            "replicate",
            "ddr",
            "params",
            "params.channels",
        )
    ),
    *(
        f"data.raw.{key}"
        for key in (
            "image",
            "tensor",
            "bytes",
            "format",
            "levels",
            "value",
            "source",
            "buffers",
            "delay",
            "count",
        )
    ),
    *(
        "depth",
        "host",
        "host.loop",
        "host.fills",
        "soc",
        "vars",
        "background",
        "runtime",
        "graphs",
        "soc_settings",
    ),
    *(
        "soc.ddr",
        "soc.ddr.rate_mt_s",
        "soc.engines.core",
        "soc.engines.core.clock",
        "soc.targets.DSP1",
        "soc.tiovx.host",
    ),
]


@settings(max_examples=600)
@given(st.sampled_from(SETTINGS), VALUES)
def test_any_value_gives_a_result_or_an_input_error(setting, value):
    with contextlib.suppress(socsim.InputError):
        workload = socsim.load(Document.parse(CLEAN, "w.yaml")).with_settings({setting: value})
        assert socsim.simulate(workload, frames=5).summary()["graphs"]


@given(st.text("0123456789.,e+-_ xmsuhzfpkMGBi\u00b5\u0663", max_size=12))
def test_any_quantity_gives_a_number_or_an_input_error(text):
    for parse in (
        units.parse_time_ns,
        units.parse_period_ns,
        units.parse_rate_hz,
        units.parse_bytes,
        units.parse_cycles,
    ):
        with contextlib.suppress(socsim.InputError):
            assert 0 <= parse(text) < float("inf")


def test_an_unknown_key_that_a_setting_made_blames_the_setting():
    with pytest.raises(socsim.InputError, match=r"setting graphs\.a\.b: unknown key 'graphs'"):
        socsim.load("deepstream_cars").with_settings({"graphs.a.b": 1})
