"""One frame at a time: objects, verify, process, delays, and the workload that a context stands for."""

import numpy as np
import pytest
from scipy import ndimage

import socsim
from socsim import InputError, VerifyError, vx
from tests.kernels.users import forget_user_kernels  # noqa: F401

PICTURE = np.random.default_rng(0).integers(0, 256, (24, 32), np.uint8)


def flat(level):
    return np.full((24, 32), level, np.uint8)


def inverter(context, time="4ms", target="DSP1"):
    graph, source, result = context.graph(), context.image(32, 24), context.image(32, 24)
    return graph, graph.node("not", source, result, target=target, time=time), source, result


def test_a_graph_gives_real_pixels_and_takes_simulated_time():
    context = vx.Context("ideal")
    graph, source, result = context.graph(), context.image(32, 24), context.image(32, 24)
    between = graph.virtual_image()
    graph.node("not", between, result, time="2ms")
    graph.node("median_3x3", source, between, time="3ms", border="replicate")
    source.write(PICTURE)
    graph.process()
    assert np.array_equal(result.read(), 255 - ndimage.median_filter(PICTURE, 3, mode="nearest"))
    assert (context.now_ms, str(between.shape)) == (5, "32x24 U8 image")
    assert np.array_equal(context.result().pixels(between.name), 255 - result.read())
    with pytest.raises(InputError, match="is virtual"):
        between.read()


def test_the_usual_mistake_in_the_first_program_is_refused():
    context = vx.Context()
    graph = context.graph()
    between = graph.virtual_image(64, 48, "U8")
    graph.node("color_convert", context.image(64, 48, "RGB"), between)
    graph.node("channel_extract", between, context.image(64, 48, "NV12"), channel="y")
    with pytest.raises(VerifyError, match=r"color_convert.*U8"):
        graph.verify()


def test_the_host_works_while_scheduled_graphs_run():
    context = vx.Context("ideal")
    (first, _, _, result), (second, *_) = inverter(context, "4ms"), inverter(context, "7ms", "DSP2")
    first.schedule()
    second.schedule()
    context.work("3ms")
    with pytest.raises(InputError, match="is running"):
        result.read()
    first.wait()
    assert context.now_ms == 4
    second.wait()
    context.sleep("1ms")
    assert context.now_ms == 8
    assert list(context.result().summary()["graphs"]) == ["main", "graph"]


def test_one_graph_reads_what_another_wrote():
    context = vx.Context("ideal")
    first, _, source, between = inverter(context)
    source.write(PICTURE)
    first.process()
    second, result = context.graph(), context.image(32, 24)
    second.node("not", between, result, time="1ms")
    second.process()
    assert np.array_equal(result.read(), PICTURE)
    assert context.now_ms == 5


def test_a_change_verifies_again_and_the_clock_goes_on():
    context = vx.Context("ideal")
    graph, node, *_ = inverter(context, {"DSP1": "4ms", "DSP2": "1ms"})
    graph.process()
    node.set_target("TIVX_TARGET_DSP2")
    graph.process()
    assert (node.target, context.now_ms) == ("DSP2", 5)
    assert context.result().timeline["target"].tolist() == ["DSP2"]
    graph.schedule()
    with pytest.raises(InputError, match="cannot be changed"):
        node.set_target("DSP1")


def test_a_target_without_the_kernel_is_refused_until_it_is_changed():
    context = vx.Context("j721e")
    graph, node, *_ = inverter(context, target="DMPAC_DOF")
    with pytest.raises(VerifyError, match="does not have the kernel 'not'"):
        graph.process()
    node.set_target(None)
    assert node.target == "DSP1"


@pytest.mark.parametrize("automatic", [False, True])
def test_a_delay_holds_the_frames_before(automatic):
    context = vx.Context("ideal")
    graph, result = context.graph(), context.image(32, 24)
    history = context.delay(result, 3)
    graph.node("absdiff", [history[0], history[-2]], result)
    if automatic:
        graph.auto_age(history)
    seen = []
    for level in (10, 30, 70, 150):
        history[0].write(flat(level))
        graph.process()
        seen.append(result.read()[0, 0])
        if not automatic:
            history.age()
    assert seen == [10, 30, 60, 120]


def test_feedback_starts_from_the_hosts_value_and_moves_only_when_aged():
    context = vx.Context("ideal")
    graph, step = context.graph(), context.image(32, 24)
    total = context.delay(step)
    graph.node("add", [step, total[-1]], total[0])
    step.write(flat(1))
    total[-1].write(flat(100))
    seen = []
    for ages in (False, True, True, False):
        graph.process()
        seen.append(total[0].read()[0, 0])
        if ages:
            total.age()
    assert seen == [101, 101, 102, 103]


def test_a_replicated_node_works_on_each_item():
    context = vx.Context("ideal")
    graph, exemplar = context.graph(), context.image(32, 24)
    sources, results = context.object_array(exemplar, 3), context.object_array(exemplar, 3)
    graph.node("table_lookup", [sources, context.constant(np.arange(256) // 2, "U8")], results, replicate=3)
    for item in range(3):
        sources.write(flat(20 * item), item)
    graph.process()
    assert [results.read(item)[0, 0] for item in range(3)] == [0, 10, 20]


def test_create_control_and_delete_keep_a_state_for_each_node():
    log = []

    def control(state, command, *, to=0):
        if command != "set":
            raise ValueError("no such command")
        before, state[0] = state[0], to
        return before

    @socsim.kernel(
        cost="1ms", create=lambda start: log.append("create") or [start], delete=log.append, control=control
    )
    def counter(*, state, start: int = 0):
        state[0] += 1
        return state[0]

    with vx.Context("ideal") as context:
        graph, counts = context.graph(), [context.tensor((), "S32") for _ in range(2)]
        first, _ = graph.node(counter, [], counts[0]), graph.node(counter, [], counts[1], start=10)
        graph.verify()
        assert log == ["create", "create"]
        graph.process()
        assert first.control("set", to=50) == 1
        with pytest.raises(InputError, match="node 'counter': the control of 'counter' raised ValueError"):
            first.control("reset")
        graph.process()
    assert [each.read() for each in counts] == [51, 12]
    assert log[2:] == [[51], [12]]


def test_a_graph_runs_again_after_its_kernel_raised():
    @socsim.kernel(cost="1ms")
    def fussy(picture):
        return picture // int(picture[0, 0]) if picture.any() else 1 / 0

    context = vx.Context("ideal")
    graph, source, result = context.graph(), context.image(32, 24), context.image(32, 24)
    graph.node(fussy, source, result)
    with pytest.raises(
        InputError, match="node 'fussy', frame 0: the kernel 'fussy' raised ZeroDivisionError"
    ):
        graph.process()
    source.write(flat(9))
    graph.process()
    assert np.array_equal(result.read(), flat(1))


def test_a_saved_context_runs_as_a_file_with_the_same_times_and_pixels(tmp_path):
    context = vx.Context("j721e")
    graph, camera, result = (
        context.graph(),
        context.image(32, 24, "NV12"),
        context.image(32, 24, name="result"),
    )
    luma = graph.virtual()
    graph.node("channel_extract", camera, luma, channel="y")
    graph.node("warp_affine", [luma, context.constant([[1, 0, 2], [0, 1, 1]])], result, border="constant")
    camera.write([PICTURE, np.zeros((12, 16, 2), np.uint8)])
    for _ in range(3):
        graph.process()
    context.save(tmp_path / "saved.yaml")
    again = socsim.simulate(tmp_path / "saved.yaml", frames=3, pixels=1)
    assert again.timeline.equals(context.result().timeline)
    assert np.array_equal(again.pixels("result"), result.read())
    assert np.array_equal(result.read()[:20, :20], PICTURE[1:21, 2:22])
    assert isinstance(context.workload(), socsim.Workload)


def test_start_up_takes_time_when_asked_for():
    with vx.Context("ideal", startup=True, soc_settings={"tiovx.startup.create": "2ms"}) as context:
        graph, *_ = inverter(context)
        graph.process()
        assert context.now_ms == pytest.approx(0.1 + 2 * 0.05 + 2 + 4)
    assert context.result().summary()["startup"]["delete_ms"] == pytest.approx(0.1)


@pytest.mark.parametrize(
    ("slip", "message"),
    [
        (lambda c, g, i: i.write(PICTURE.astype(float)), r"float64 \(24, 32\) is not 32x24 U8 image"),
        (lambda c, g, i: i.read(1), "has no item 1"),
        (lambda c, g, i: c.image(0, 4), "has no pixels"),
        (lambda c, g, i: c.image(4, 4, "NV13"), "unknown format"),
        (lambda c, g, i: c.image(4, 4, name=i.name), "is taken"),
        (lambda c, g, i: c.delay(i)[1], "has no slot 1"),
        (lambda c, g, i: c.delay(i, 10**6), "TIOVX allows 8"),
        (lambda c, g, i: c.constant([[1, 2], [3]]), "rows of equal length"),
        (lambda c, g, i: c.work(5), "has no unit"),
        (lambda c, g, i: c.result(), "nothing has run"),
        (lambda c, g, i: g.verify(), "has no nodes"),
        (lambda c, g, i: g.node("nott", i, i), "Did you mean 'not'"),
        (lambda c, g, i: g.node(flat, i, i), "'flat' is not a kernel"),
        (lambda c, g, i: g.node("not", PICTURE, i), "an array is not a data object"),
        (lambda c, g, i: g.node("not", c.delay(i), i), "is a whole delay"),
        (lambda c, g, i: g.node("not", c.graph().virtual(), i), "virtual in another graph"),
        (lambda c, g, i: g.node("not", vx.Context("ideal").image(4, 4), i), "another context"),
        (lambda c, g, i: vx.Context("nowhere"), "there is no SoC"),
    ],
)
def test_a_mistake_gets_one_clear_error(slip, message):
    context = vx.Context("ideal")
    with pytest.raises(InputError, match=message):
        slip(context, context.graph(), context.image(32, 24))
