"""The state that NVIDIA's elements share during a run: the streams' scenes, the log and the drivers."""

from __future__ import annotations

import itertools
import math
from functools import cache
from typing import TYPE_CHECKING

import simpy

from socsim.engine.machine import Machine
from socsim.engine.threads import Thread
from socsim.plan.costs import Price
from socsim.plan.model import Step
from socsim.runtimes.gstreamer.buffers import Buffer
from socsim.runtimes.gstreamer.elements.nvidia.buffers import Frame, InputBuffer
from socsim.runtimes.gstreamer.elements.nvidia.costs import Steps
from socsim.runtimes.gstreamer.elements.nvidia.results.run_log import RunLog
from socsim.runtimes.gstreamer.elements.nvidia.scenes import scenes
from socsim.runtimes.gstreamer.elements.nvidia.setup import Setup

if TYPE_CHECKING:
    from socsim.runtimes.gstreamer.elements.nvidia.pixels import Pictures
    from socsim.runtimes.gstreamer.pipeline import Pipeline

_DRIVER_TURN_NS = 2_000_000  # longer work of the drivers is split among cores


class Context:
    def __init__(self, setup: Setup, machine: Machine) -> None:
        self.setup, self.machine, self.run_log = (
            setup,
            machine,
            RunLog(setup, keeps_detail=not machine.summary_only),
        )
        self.pictures: Pictures | None = None
        if machine.pixel_frames and setup.gies:
            from socsim.runtimes.gstreamer.elements.nvidia import pixels

            self.pictures = pixels.Pictures(setup, machine)
        self._scenes = [
            scenes(each, setup.class_ids, setup.scene_gie, f"{machine.seed}/{number}", machine.plan.frames)
            if setup.scene_gie is not None
            else itertools.repeat(([], False))
            for number, each in enumerate(setup.scene_sources)
        ]
        self._shown = [-1] * len(setup.scene_sources)  # the number of each source's last frame
        self._drivers, self._driver_steps = Thread(machine), cache(self._steps_of_drivers)

    def frame(self, source: int, buffer: Buffer) -> Frame:
        """Return a buffer's frame. If the last frame of a track file was lost, the next frame is marked as the last."""
        boxes, is_last = next(scenes := self._scenes[source])
        for _ in range(self._shown[source] + 1, buffer.number):
            boxes, ends = next(scenes)
            is_last = is_last or ends
        self._shown[source] = buffer.number
        return Frame(source, buffer.number, buffer.born_ns, boxes, is_last)

    def deliver(self, thread: Thread, batch: InputBuffer) -> None:
        batch.left_ns = self.machine.now_ns
        self.run_log.enter(batch)
        if self.pictures and batch.visits:
            self.pictures.show(batch)

    def run_drivers(self, thread: Thread, batch: InputBuffer) -> simpy.Event:
        """Run the drivers' CPU work for a batch's frames and jobs.

        It is spread over many threads, and delays no frame.
        """
        assert self.setup.driver_task is not None
        self._drivers.woken_by(thread.wakeup)
        return self._drivers.submit(
            self.setup.driver_task, batch.number, self._driver_steps(len(batch.frames), batch.jobs)
        )

    def _steps_of_drivers(self, frames: int, jobs: int) -> Steps:
        chip = self.setup.chip
        time_ns = Price(chip, "CPU", "driver", "frame", "job").step(frame=frames, job=jobs).duration_ns
        # Leave one core for the streaming threads, which Linux would schedule at once.
        cores = max(min(math.ceil(time_ns / _DRIVER_TURN_NS), chip.soc.engines["CPU"].cores - 1), 1)
        return tuple(Step("CPU", max(time_ns // cores, 1), alongside=core > 0) for core in range(cores))


def context_of(pipeline: Pipeline) -> Context:
    if Context not in pipeline.shared:
        pipeline.shared[Context] = Context(pipeline.plan.shared[Setup], pipeline.machine)
    context: Context = pipeline.shared[Context]
    return context
