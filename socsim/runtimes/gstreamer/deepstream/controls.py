"""What the live page can change in DeepStream's short form."""

from __future__ import annotations

from collections.abc import Iterator
from typing import get_args

from socsim.runtimes.controls import BUFFERS, OPTIONS, TARGETS, TIMES, Control
from socsim.runtimes.gstreamer.deepstream.plan import DeepStreamPlan
from socsim.runtimes.gstreamer.deepstream.spec import NamedNetwork, Spec
from socsim.runtimes.gstreamer.elements.nvidia.presets import Kind
from socsim.runtimes.gstreamer.elements.nvidia.properties import NEVER, Secondary
from socsim.runtimes.gstreamer.elements.nvidia.setup import Setup

_FLAG = (False, True)


def controls(plan: DeepStreamPlan) -> Iterator[Control]:
    spec = plan.workload.spec
    assert isinstance(spec, Spec)
    if not spec.script:
        yield Control(OPTIONS, "streams", "streams", spec.stream_count())
        for name, source in spec.sources.items():
            yield Control(BUFFERS, name, f"sources.{name}.buffers", source.buffers)
            yield Control(TIMES, f"{name}, period", f"sources.{name}.period")
            yield Control(OPTIONS, f"{name} live", f"sources.{name}.live", source.live, _FLAG)
        yield Control(BUFFERS, "muxer pool", "muxer.buffer-pool-size", spec.muxer.buffer_pool_size)
        yield Control(
            BUFFERS, "muxer batch", "muxer.batch-size", spec.muxer.batch_size or spec.stream_count()
        )
        yield Control(TIMES, "muxer timeout", "muxer.batched-push-timeout")
    batch_sizes = {gie.name: gie.batch_size for gie in plan.shared[Setup].gies}
    dla_cores = tuple(range(sum(name.startswith("DLA") for name in plan.chip.soc.engines)))
    for network in spec.networks():
        yield from _network_controls(network, batch_sizes.get(network.name), dla_cores)
    if spec.primary and spec.tracker.enable:
        yield Control(OPTIONS, "tracker", "tracker.kind", spec.tracker.kind, get_args(Kind))
        yield Control(TIMES, "tracker, one frame", "tracker.time")
    yield Control(TIMES, "sink, one buffer", "sink.time")
    yield Control(OPTIONS, "sink sync", "sink.sync", spec.sink.sync, _FLAG)


def _network_controls(
    network: NamedNetwork, batch_size: int | None, dla_cores: tuple[int, ...]
) -> Iterator[Control]:
    name, path, spec = network.name, ".".join(map(str, network.path)), network.spec
    yield Control(BUFFERS, f"{name} batch", f"{path}.batch-size", batch_size)
    yield Control(TIMES, f"{name}, one image", f"{path}.network.time")
    if dla_cores or spec.enable_dla:
        yield Control(TARGETS, f"{name} on a DLA", f"{path}.enable-dla", spec.enable_dla, _FLAG)
    if spec.enable_dla and len(dla_cores) > 1:
        yield Control(TARGETS, f"{name} DLA core", f"{path}.use-dla-core", spec.use_dla_core, dla_cores)
    if isinstance(spec, Secondary):
        frames = spec.secondary_reinfer_interval
        shown = "never" if frames == NEVER else frames
        yield Control(OPTIONS, f"{name} reinfer", f"{path}.secondary-reinfer-interval", shown)
        is_async = spec.classifier_async_mode
        yield Control(OPTIONS, f"{name} async", f"{path}.classifier-async-mode", is_async, _FLAG)
    else:
        yield Control(OPTIONS, f"{name} interval", f"{path}.interval", spec.interval)
