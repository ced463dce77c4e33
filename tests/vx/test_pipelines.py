"""Several frames in flight: depth, buffer counts, and the host's queues."""

from types import SimpleNamespace

import numpy as np
import pytest

import socsim
from socsim import DeadlockError, InputError, VerifyError, vx


def flat(level):
    return np.full((24, 32), level, np.uint8)


def two_stages(soc="ideal", depth=3, buffers=3, **options):
    context = vx.Context(soc, **options)
    graph = context.graph()
    sources, results = ([context.image(32, 24) for _ in range(buffers)] for _ in range(2))
    between = graph.virtual_image()
    first = graph.node("not", sources[0], between, target="DSP1", time=["4ms", "7ms"])
    second = graph.node("not", between, results[0], target="DSP2", time={"mean": "6ms", "stddev": "1ms"})
    graph.set_depth(depth)
    first.set_buffers(between, 2)
    inputs, outputs = graph.add_parameter(sources), graph.add_parameter(results)
    return SimpleNamespace(**locals())


def lockstep(made, frames, work=None):
    """Frame n carries the level n. Gives the levels that came out."""
    seen = []
    for frame, (source, result) in enumerate(zip(made.sources, made.results, strict=True)):
        source.write(flat(frame))
        made.inputs.enqueue(source)
        made.outputs.enqueue(result)
    for frame in range(len(made.sources), frames + len(made.sources)):
        source, result = made.inputs.dequeue(), made.outputs.dequeue()
        seen.append(result.read()[0, 0])
        if frame < frames:
            if work:
                made.context.work(work)
            source.write(flat(frame))
            made.inputs.enqueue(source)
            made.outputs.enqueue(result)
    made.graph.wait()
    return seen


@pytest.mark.parametrize("soc", ["ideal", "j721e"])
@pytest.mark.parametrize(
    ("depth", "buffers", "work"), [(1, 1, None), (3, 3, None), (2, 4, "3ms"), (3, 2, "9ms")]
)
def test_a_host_loop_matches_the_files_lockstep_loop_to_the_nanosecond(soc, depth, buffers, work):
    made = two_stages(soc, depth, buffers, seed=5)
    assert lockstep(made, 20, work) == list(range(20))
    own = made.context.result()
    file = socsim.simulate(own.workload.with_settings({"host.work": work or "0ms"}), seed=5)
    columns = ["node", "frame", "start_ms", "end_ms"]
    assert own.timeline[columns].equals(file.timeline[columns])
    assert own.summary()["graphs"]["main"]["fps"] == pytest.approx(
        file.summary()["graphs"]["main"]["fps"], rel=0.05
    )


def test_a_slow_host_is_named_as_the_bottleneck():
    made = two_stages()
    lockstep(made, 30, "20ms")
    figures = made.context.result().summary()["graphs"]["main"]
    assert (figures["bottleneck"]["kind"], figures["fps"]) == ("host", pytest.approx(50, rel=0.02))


def test_an_input_comes_back_before_its_frame_ends_and_a_result_can_be_taken_meanwhile():
    made = two_stages()
    made.outputs.enqueue(*made.results)
    made.inputs.enqueue(*made.sources)
    assert (made.inputs.dequeue(), made.context.now_ms) == (made.sources[0], 4)
    made.outputs.dequeue()
    assert made.context.result().summary()["frames"] == 1
    made.graph.wait()
    assert made.context.result().summary()["frames"] == 3


def test_a_wait_that_can_never_end_is_a_deadlock_and_can_be_fixed():
    made = two_stages()
    with pytest.raises(DeadlockError, match="a frame starts when 'image' is enqueued"):
        made.outputs.dequeue()
    made.inputs.enqueue(made.sources[0])
    with pytest.raises(
        DeadlockError, match=r"'not_2' \(frame 0\) waits for a buffer of 'image_4': enqueue one"
    ):
        made.graph.wait()
    made.outputs.enqueue(made.results[1])
    assert made.outputs.dequeue() is made.results[1]


def test_what_a_pipeline_refuses():
    made = two_stages()
    with pytest.raises(InputError, match="is an input"):
        made.second.set_buffers(made.between, 2)
    with pytest.raises(InputError, match="is a graph parameter"):
        made.second.set_buffers(made.results[0], 2)
    with pytest.raises(InputError, match="is virtual"):
        made.graph.add_parameter(made.between)
    with pytest.raises(InputError, match="their queues start its frames"):
        made.graph.process()
    with pytest.raises(InputError, match="not one of the buffers"):
        made.inputs.enqueue(made.results[0])
    made.inputs.enqueue(made.sources[0])
    with pytest.raises(InputError, match="enqueued already"):
        made.inputs.enqueue(made.sources[0])
    with pytest.raises(InputError, match="belongs to the graph"):
        made.sources[0].write(flat(1))
    with pytest.raises(VerifyError, match="TIOVX allows 15"):
        two_stages(depth=16).graph.verify()


def test_a_pipelined_delay_starts_from_the_hosts_value():
    context = vx.Context("ideal")
    graph, steps, results = context.graph(), *([context.image(32, 24) for _ in range(2)] for _ in range(2))
    total = context.delay(steps[0])
    graph.node("add", [steps[0], total[-1]], total[0])
    graph.node("not", total[0], results[0], target="DSP2")
    graph.set_depth(2)
    made = SimpleNamespace(graph=graph, sources=steps, results=results)
    made.inputs, made.outputs = graph.add_parameter(steps), graph.add_parameter(results)
    with pytest.raises(VerifyError, match="auto_age"):
        graph.verify()
    graph.auto_age(total)
    total[-1].write(flat(100))
    assert [255 - level for level in lockstep(made, 5)] == [100, 101, 103, 106, 110]


def test_a_delay_as_a_graph_parameter_gives_buffers_back_from_its_oldest_slot():
    context = vx.Context("ideal")
    graph, result = context.graph(), context.image(32, 24)
    history = context.delay(result)
    graph.node("absdiff", [history[0], history[-1]], result)
    graph.auto_age(history)
    inputs, outputs = graph.add_parameter(history[0]), graph.add_parameter(result)
    history[-1].write(flat(5))
    source, seen = history[0], []
    for level in (10, 30, 70):
        source.write(flat(level))
        inputs.enqueue(source)
        outputs.enqueue(result)
        source = inputs.dequeue()
        seen.append((source.read()[0, 0], outputs.dequeue().read()[0, 0]))
    assert seen == [(5, 5), (10, 20), (30, 40)]


def test_a_camera_paces_the_host_and_fills_its_buffers():
    context = vx.Context("ideal")
    graph, frames = context.graph(), [context.image(64, 48) for _ in range(2)]
    graph.node("capture", [], frames[0], period="10ms")
    queue = graph.add_parameter(frames)
    graph.set_depth(2)
    queue.enqueue(*frames)
    times, pictures = [], set()
    for _ in range(6):
        frame = queue.dequeue()
        times.append(context.now_ms)
        pictures.add(frame.read().tobytes())
        queue.enqueue(frame)
    assert (times, len(pictures)) == ([10, 20, 30, 40, 50, 60], 6)


def test_scheduled_frames_overlap_at_a_depth_and_need_no_pixels():
    context = vx.Context("ideal", pixels=False)
    graph, between = context.graph(), context.user_data(64)
    graph.node(None, [], between, target="DSP1", time="5ms").set_buffers(between, 2)
    graph.node(None, between, target="DSP2", time="5ms")
    graph.set_depth(2)
    for _ in range(4):
        graph.schedule()
    graph.wait()
    assert context.now_ms == 25
