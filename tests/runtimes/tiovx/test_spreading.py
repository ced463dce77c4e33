"""A replicated node that is dealt over several targets."""

import numpy as np
import pytest

import socsim
from socsim import vx
from socsim.errors import InputError
from socsim.simulation.verify import verify


def cameras(count=4, first="DSP1", second="DSP2", **more):
    """Two nodes in a row, which take 10 ms and 5 ms for each camera."""
    picture = {"image": "12x10", "format": "U8", "count": count, "buffers": 2}
    each = {"kernel": "not", "replicate": count}
    return {
        "soc": "ideal",
        "frames": 40,
        "data": dict.fromkeys("abc", picture),
        "nodes": {
            "one": each | {"time": f"{10 * count}ms", "target": first, "in": ["a"], "out": ["b"]},
            "two": each | {"time": f"{5 * count}ms", "target": second, "in": ["b"], "out": ["c"]},
        },
        "host": {"queues": ["a", "c"]},
    } | more


def test_each_target_gets_a_node_with_its_share_of_the_cameras():
    graph = socsim.simulate(cameras(5, ["DSP1", "DSP2"], "MPU_0")).summary()["graphs"]["main"]
    assert {name: (node["target"], node["mean_ms"]) for name, node in graph["nodes"].items()} == {
        "one[0-2]": ("DSP1", 30),
        "one[3-4]": ("DSP2", 20),
        "two": ("MPU_0", 25),
    }
    assert graph["latency_ms"]["max"] == 55


def test_a_part_waits_only_for_its_own_cameras():
    timeline = socsim.simulate(cameras(3, "DSP1+DSP2", "DSP_C7_1+VPAC_MSC1")).timeline
    starts = timeline[timeline.frame == 0].set_index("node").start_ms
    assert (starts["two[0-1]"], starts["two[2]"]) == (20, 10)


def test_a_split_moves_no_more_bytes_and_needs_no_more_memory():
    plans = [verify(cameras(5, first)) for first in ("DSP1", "DSP1+DSP2+DSP_C7_1")]
    assert len({sum(task.steps[0].read_bytes for task in plan.tasks) for plan in plans}) == 1
    assert len({plan.memory_bytes for plan in plans}) == 1


@pytest.mark.parametrize("depth", [1, 3])
@pytest.mark.parametrize("targets", [("DSP1+DSP2", "MPU_0"), ("DSP1+DSP2+MPU_0", "DSP_C7_1+VPAC_MSC1")])
def test_pixels_do_not_depend_on_the_split(targets, depth):
    result = socsim.simulate(cameras(5, *targets, depth=depth), pixels=4)
    for frame, item in np.ndindex(4, 5):
        assert np.array_equal(result.pixels("b", frame, item), ~result.pixels("a", frame, item))
        assert np.array_equal(result.pixels("c", frame, item), result.pixels("a", frame, item))
    assert not np.array_equal(result.pixels("c", 0, 0), result.pixels("c", 0, 4))


def test_targets_beyond_the_number_of_cameras_stay_idle():
    assert [task.name for task in verify(cameras(1, "DSP1+DSP2")).tasks] == ["one", "two"]


@pytest.mark.parametrize(
    ("settings", "message"),
    [
        ({"nodes.one.target": "DSP1+DSP-1"}, "named twice"),
        ({"nodes.one.target": "DSP1+DSP9"}, "no target 'DSP9'"),
        ({"nodes.one.target": "DSP1+DSP2", "nodes.one.replicate": None}, "runs once a frame"),
    ],
)
def test_a_split_that_cannot_be_is_refused(settings, message):
    with pytest.raises(InputError, match=message):
        verify(socsim.load(cameras()).with_settings(settings))


def test_a_program_splits_its_cameras_too():
    context = vx.Context("ideal")
    graph = context.graph()
    pictures, negatives = (context.object_array(context.image(4, 4), 3) for _ in range(2))
    node = graph.node("not", pictures, negatives, replicate=3, time="30ms", target=["DSP1", "DSP2"])
    for item in range(3):
        pictures.write(np.full((4, 4), item, np.uint8), item)
    graph.process()
    assert [negatives.read(item)[0, 0] for item in range(3)] == [255, 254, 253]
    assert (node.target, context.now_ms) == ("DSP1+DSP2", 20)
