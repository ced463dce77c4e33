"""Shape inference, and each refusal with its line."""

import pytest

import socsim
from socsim.simulation.verify import verify
from tests.graphs import chain

EDGES = """\
soc: j721e
depth: 2
data:
  rgb: {image: 64x48, format: RGB, buffers: 2}
  nv12: {format: NV12}
  grey: {}
  old: {image: 64x48, delay: 2}
  mask: {buffers: 2}
nodes:
  convert: {kernel: color_convert, target: DSP1, in: [rgb], out: [nv12]}
  luma: {kernel: channel_extract, in: [nv12], out: [grey], params: {channel: y}}
  keep: {kernel: not, in: [grey], out: [old]}
  both: {kernel: and, target: DSP2, in: [grey, old@-1], out: [mask]}
host: {queues: [rgb, mask]}
"""


def test_shapes_and_memory_are_inferred(tmp_path):
    (tmp_path / "w.yaml").write_text(EDGES)
    plan = verify(tmp_path / "w.yaml")
    assert {row["data"]: row["shape"] for row in plan.inferred()}["mask"] == "64x48 U8 image"
    assert plan.memory_bytes == 64 * 48 * (2 * 3 + 1.5 + 1 + 2 + 2)


@pytest.mark.parametrize(
    ("old", "new", "line", "words"),
    [
        ("kernel: and", "kernel: annd", 13, "Did you mean 'and'"),
        ("DSP2", "DPS2", 13, "Did you mean 'DSP2'"),
        ("DSP2", "DMPAC_DOF", 13, "does not have the kernel 'and'. Use DSP1"),
        ("mask: {buffers", "mask: {bufers", 8, "Did you mean 'buffers'"),
        ("depth:", "dept:", 2, "Did you mean 'depth'"),
        ("channel: y", "chanel: y", 11, "Did you mean 'channel'"),
        ("in: [nv12]", "in: [nv21]", 11, "Did you mean 'nv12'"),
        ("old: {image: 64x48", "old: {image: 32x48", 12, "declared as 32x48 image, but 'not' gives 64x48"),
        ("grey: {}", "grey: {format: NV12}", 11, "NV12"),
        ("in: [grey, old@-1]", "in: [grey, rgb]", 13, "RGB"),
        ("in: [grey], out: [old]", "in: [old], out: [old]", 12, "cycle: keep -> keep"),
        ("out: [mask]", "out: [grey]", 13, "two writers, 'luma' and 'both'"),
        ("old@-1", "old@-2", 13, "no slot -2"),
        ("old@-1", "grey@-1", 13, "not a delay"),
        ("delay: 2", "delay: 9", 7, "9 slots in a delay, and TIOVX allows 8"),
        ("mask: {buffers: 2", "mask: {virtual: true", 14, "virtual"),
        ("[rgb, mask]", "[rgb, masc]", 14, "Did you mean 'mask'"),
        ("rgb: {image: 64x48, ", "rgb: {", 4, "shape is not stated"),
        ("kernel: not, ", "", 12, "neither a kernel nor a time"),
        ("soc: j721e", "soc: j712e", 1, "Did you mean 'j721e'"),
    ],
)
def test_a_refusal_has_its_line_and_a_suggestion(socsim_command, tmp_path, old, new, line, words):
    assert old in EDGES
    (tmp_path / "w.yaml").write_text(EDGES.replace(old, new))
    status, out, err = socsim_command("check", "w.yaml")
    assert (status, out) == (2, "")
    assert err.startswith(f"error: w.yaml:{line}: ") and words in err and err.count("\n") == 1


def wired(edges, queues=(), delays=()):
    """Timed nodes, from {name: (inputs, outputs)}."""
    nodes = {
        name: {"time": "1ms", "target": "DSP1", "in": ins, "out": outs} for name, (ins, outs) in edges.items()
    }
    names = {name for ins, outs in edges.values() for name in (*ins, *outs)}
    data = {name: {"bytes": 1} | ({"delay": 2} if name in delays else {}) for name in sorted(names)}
    return {"soc": "ideal", "data": data, "nodes": nodes, "host": {"queues": list(queues)}}


def line_of(count, shared=()):
    return {f"n{index}": ([f"x{index}", *shared], [f"x{index + 1}"]) for index in range(count)}


@pytest.mark.parametrize(
    ("make", "most", "words"),
    [
        (lambda n: wired({f"h{i}": ([], []) for i in range(n)}), 8, "head nodes"),
        (lambda n: wired(line_of(n) | {f"l{i}": ([f"x{i + 1}"], []) for i in range(n)}), 16, "leaf nodes"),
        (lambda n: wired({"h": ([], ["x"])} | {f"l{i}": (["x"], []) for i in range(n)}), 8, "successors"),
        (lambda n: wired(line_of(n) | {"l": ([f"x{i + 1}" for i in range(n)], [])}), 8, "predecessors"),
        (lambda n: wired(line_of(n), delays=[f"x{i + 1}" for i in range(n)]), 8, "delays"),
        (lambda n: wired(line_of(n), queues=[f"x{i}" for i in range(n)]), 16, "graph parameters"),
        (lambda n: wired(line_of(n, ["p"]), queues=["p"]), 9, "uses of the graph parameter"),
    ],
)
def test_each_of_tiovxs_limits(make, most, words):
    verify(make(most))
    with pytest.raises(socsim.VerifyError, match=f"{most + 1} {words}"):
        verify(make(most + 1))


def test_a_limit_can_be_raised_in_the_soc():
    assert verify(chain("1ms", depth=20, soc_settings={"tiovx.limits.depth": 32})).graphs[0].depth == 20


def test_buffers_must_fit_the_shared_region():
    with pytest.raises(socsim.VerifyError, match=r"need 6\.0 MB.*has 5\.0 MB"):
        verify(chain("1ms", size=10**6, soc_settings={"tiovx.shared_memory": "5MB"}))


@pytest.mark.parametrize("spelling", ["DSP1", "DSP-1", "TIVX_TARGET_DSP1", "dsp1"])
def test_tis_spellings_are_one_target(spelling):
    assert (
        verify(socsim.load(chain("1ms")).with_settings({"nodes.n0.target": spelling}), "j721e")
        .tasks[0]
        .target
        == "DSP1"
    )


def test_auto_depth_and_buffers():
    graph = verify(chain("1ms", "1ms", "1ms", "1ms", depth="auto", buffers="auto")).graphs[0]
    assert (graph.depth, [each.buffers for each in graph.objects.values()]) == (4, [2, 2, 2, 2, 1])


def test_replicas_cost_one_pass_each_and_must_match_their_arrays():
    data = {"a": {"image": "1000x100", "count": 4}, "b": {}}
    workload = socsim.load(
        {
            "soc": "ideal",
            "data": data,
            "nodes": {"n": {"kernel": "not", "in": "a", "out": "b", "replicate": 4}},
        }
    )
    summary = socsim.simulate(workload).summary()
    assert (summary["graphs"]["main"]["period_ms"], summary["memory_bytes"]) == (0.4, 800_000)
    with pytest.raises(socsim.VerifyError, match="3 replicas, but 'a' has 4 items"):
        verify(workload.with_settings({"nodes.n.replicate": 3}))


def test_feedback_with_an_inferred_shape():
    data = {"a": {"image": "8x8"}, "total": {"image": "8x8", "delay": 2}}
    workload = {
        "soc": "ideal",
        "data": data,
        "nodes": {"n": {"kernel": "or", "in": ["a", "total@-1"], "out": "total"}},
    }
    assert verify(workload).inferred()[1]["shape"] == "8x8 U8 image"


def test_too_few_buffers_for_a_cameras_driver_get_a_note():
    assert not verify("single_cam").notes
    assert (
        "at least 3 buffers"
        in verify(socsim.load("single_cam").with_settings({"data.raw.buffers": 2})).notes[0]
    )


def test_a_setting_that_does_nothing_gets_a_note():
    assert "depth and buffers have no effect" in verify(chain("1ms", loop="process")).notes[0]
    assert "TIOVX refuses a count on an input" in verify(chain("1ms", host={"queues": ["d1"]})).notes[0]


def test_a_network_with_a_measured_time_says_that_its_own_traffic_is_left_out():
    timed = socsim.load("adas").with_settings({"frames": 6, "graphs.lanes.nodes.segment.time": "30ms"})
    given = timed.with_settings({"graphs.lanes.nodes.segment.ddr": {"read": "40MB", "write": "30MB"}})
    notes = [" ".join(socsim.simulate(each).summary()["notes"]) for each in (timed, given)]
    assert ["give the node its 'ddr'" in each for each in notes] == [True, False]
