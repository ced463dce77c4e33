"""DeepStream's log of a run: each network's batches, each object's labels, and the first buffers in full."""

from __future__ import annotations

from array import array
from dataclasses import dataclass, field

from socsim.runtimes.gstreamer.elements.nvidia.buffers import InputBuffer
from socsim.runtimes.gstreamer.elements.nvidia.results.lives import Lives
from socsim.runtimes.gstreamer.elements.nvidia.setup import Setup

MAX_DETAIL_BOXES = 150_000  # a box counts once for each network


@dataclass
class GieLog:
    """The log of one nvinfer instance. Each array has one entry for each input buffer."""

    batches: int = 0
    left_ns: array[int] = field(default_factory=lambda: array("q"))  # when it left the sink
    images: array[int] = field(default_factory=lambda: array("I"))
    held_ns: array[int] = field(default_factory=lambda: array("q"))  # from its arrival until it is pushed on


class RunLog:
    def __init__(self, setup: Setup, keeps_detail: bool) -> None:
        """A run that is made only for its summary keeps no detail, but counts what it would have kept."""
        self.keeps_detail = keeps_detail
        self.gies = {gie.name: GieLog() for gie in setup.gies}
        self.lives = Lives(setup)
        self.buffers = self.dropped_batches = 0
        self.batched_frames = self.batch_room = 0  # of all the muxers
        self.kept: list[InputBuffer] = []
        self.kept_boxes = self.last_kept = 0

    def enter(self, buffer: InputBuffer) -> None:
        """Log a buffer that has left the sink."""
        self.buffers += 1
        for name, visit in buffer.visits.items():
            log = self.gies[name]
            log.batches += visit.batches
            log.left_ns.append(buffer.left_ns)
            log.images.append(visit.images)
            log.held_ns.append((visit.left_ns or buffer.left_ns) - visit.entered_ns)
        if self.lives.totals and buffer.visits:
            self.lives.enter(buffer)
        if self.kept_boxes < MAX_DETAIL_BOXES and (boxes := sum(len(frame.scene) for frame in buffer.frames)):
            if self.keeps_detail:
                self.kept.append(buffer)
            self.last_kept = buffer.number
            self.kept_boxes += (boxes + len(buffer.frames)) * len(self.gies)
