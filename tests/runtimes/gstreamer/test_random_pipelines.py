"""What holds for any pipeline of core elements, on seeded random ones."""

import random

import socsim
from socsim.errors import DeadlockError, InputError
from socsim.runtimes.gstreamer.elements.table import FAMILIES
from socsim.simulation.result import run_of
from tests.runtimes.gstreamer.lines import CAMERA, FILE, LIVE, SMALL, work, workload

FACTORIES = [(name, each) for each in FAMILIES["GStreamer"] for name in each.factories]
VALUES = ["0", "1", "2", "3", "7", "-1", "true", "false", "40000000", "0.5"]


def any_element(rng, inputs, outputs):
    """With a few of its declared properties at values that may or may not suit them."""
    sides = {True: inputs, False: outputs}
    name, kind = rng.choice(
        [
            each
            for each in FACTORIES
            if all(any(pad.is_sink == side for pad in each[1].pads) == has for side, has in sides.items())
        ]
    )
    settings = []
    for declared in kind.all_properties().values():
        if not declared.socsim_only and rng.random() < 0.2:
            try:
                declared.read(value := rng.choice(VALUES))
                settings.append(f"{declared.name}={value}")
            except InputError:
                pass
    return " ".join([name, *settings])


def any_line(seed):
    rng = random.Random(seed)

    def chain():
        return " ! ".join(
            rng.choice([any_element(rng, True, True), "queue", "mystery"]) for _ in range(rng.randint(1, 2))
        )

    def source():
        return rng.choice(
            [
                FILE,
                LIVE,
                CAMERA,
                f"{any_element(rng, False, True)} ! {SMALL} ! identity",
                any_element(rng, False, True),
            ]
        )

    sink, join = any_element(rng, True, False), rng.choice(["compositor", "funnel", "mp4mux", "mystery"])
    return rng.choice(
        [
            f"{source()} ! {chain()} ! {sink}",
            f"{source()} ! tee name=t ! queue ! {chain()} ! {sink} t. ! {chain()} ! {any_element(rng, True, False)}",
            f"{source()} ! {chain()} ! {join} name=j ! {sink} {source()} ! j.",
            f"{source()} ! {chain()} ! appsink {any_element(rng, False, True)} ! {sink}",
        ]
    )


def runs(seed, pixels=0):
    try:
        socsim.simulate(workload(any_line(seed), "j721e", 12), pixels=pixels).summary()
    except (InputError, DeadlockError):
        return False
    return True


def test_any_mix_of_elements_runs_or_gets_a_clear_error():
    assert sum(runs(seed) for seed in range(200)) > 30


def lossy_line(seed):
    rng = random.Random(seed)

    def stage():
        queue = f"queue max-size-buffers={rng.randint(1, 4)} leaky={rng.randrange(3)}"
        return f"{queue} ! {rng.choice(['videoconvert', 'identity drop-probability=0.1'])} ! {work(rng.uniform(5, 70))}"

    def sink():
        return "fakesink " + rng.choice(["", "sync=true qos=true", "sync=true max-lateness=200000000"])

    source = rng.choice([FILE, LIVE, CAMERA])
    return f"{source} ! {stage()} ! tee name=t ! {stage()} ! {sink()} t. ! {stage()} ! {sink()}"


def test_each_frame_is_delivered_or_dropped_and_each_buffer_comes_back():
    dropped = 0
    for seed in range(30):
        result = socsim.simulate(workload(lossy_line(seed), frames=60))
        for each in result.summary()["gstreamer"]["sinks"].values():
            assert each["delivered"] + each["dropped_frames"] == 60, seed
            dropped += each["dropped_frames"]
        assert all(len(pool.taken_ns) == len(pool.returned_ns) for pool in run_of(result).trace.pools), seed
    assert dropped


def test_random_drops_follow_the_seed():
    line = workload(f"{LIVE} ! identity drop-probability=0.2 ! fakesink")
    first, again, other = (socsim.simulate(line, seed=seed).summary() for seed in (1, 1, 2))
    assert first == again != other
