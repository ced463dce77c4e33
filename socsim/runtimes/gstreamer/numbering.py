"""One number for all the steps of a frame, so that a chart can follow the frame through the pipeline.

Each source numbers its own frames. A muxer, a compositor or videorate numbers its output again. After a drop, or
with sources of different rates, equal numbers on the two sides of such an element are different frames.
"""

from __future__ import annotations

from array import array
from collections import defaultdict, deque
from collections.abc import Iterator
from functools import cached_property
from typing import TYPE_CHECKING

import numpy as np

from socsim.data.shapes import Array
from socsim.engine.trace import NO_FRAME, Trace
from socsim.runtimes.gstreamer.pads import Pad

if TYPE_CHECKING:
    from socsim.runtimes.gstreamer.plan.model import PipelinePlan

# A buffer, identified by the output pad that gave it its number, and that number.
Numbered = tuple[Pad, int]


class Numbering:
    """Records which input buffers went into which output buffer, for as long as the trace keeps executions.

    Ask for frames only when the run is over.
    """

    def __init__(self, plan: PipelinePlan, trace: Trace, is_recorded: bool) -> None:
        self.plan, self.trace = plan, trace
        self._max_rows = plan.detailed_executions if is_recorded else 0
        # For an input and an output: pairs of their buffers' numbers.
        self._pairs: defaultdict[tuple[Pad, Pad], array[int]] = defaultdict(lambda: array("q"))
        self._shared_rows: defaultdict[Pad | None, array[int]] = defaultdict(lambda: array("q"))

    def add(self, input_pad: Pad, input_number: int, output_pad: Pad, output_number: int) -> None:
        if self.trace.rows < self._max_rows:
            self._pairs[input_pad, output_pad].extend((input_number, output_number))

    def assign(self, row: int, pad: Pad | None) -> None:
        """For a task that several elements share: the pad whose buffer that execution was for, if any."""
        if row < self._max_rows:
            self._shared_rows[pad].append(row)

    def frames(self, rows: Array) -> Array:
        """Return the frame of each of the trace's first rows. A batch, or a mixer's output, is one frame."""
        if not self._pairs and len(self._shared_rows) <= 1:
            return rows["frame"]
        frame_of, counter_of = self._links
        return np.array(
            [
                NO_FRAME
                if pad is None
                else frame_of.get((pad, number), number if counter_of.get(pad) is pad else NO_FRAME)
                for pad, number in zip(self._pads(rows), rows["frame"].tolist(), strict=True)
            ],
            np.int64,
        )

    def counters(self, rows: Array) -> list[str]:
        """Return the element that counts each row's frames. Parts of a pipeline that never meet have one each."""
        names: dict[Pad | None, str] = {pad: counter.element for pad, counter in self._links[1].items()}
        first = next(iter(names.values()))  # for work that is part of no frame
        return [names.get(pad, first) for pad in self._pads(rows)]

    def _pads(self, rows: Array) -> list[Pad | None]:
        """For each row, the output pad that gave its buffer its number."""
        origins = self._origins
        pads: list[Pad | None] = [origins[self.plan.task_pads[task]] for task in rows["task"].tolist()]
        for pad, own_rows in self._shared_rows.items():
            for row in own_rows:
                if row < len(pads):
                    pads[row] = pad and origins[pad]
        return pads

    @cached_property
    def _origins(self) -> dict[Pad, Pad]:
        """For each pad, the output pad that gave its buffers their numbers."""
        renumbering = {output for _, output in self._pairs}
        origins: dict[Pad, Pad] = {}
        for element in self.plan.elements.values():
            for pad in element.outputs:
                if pad in renumbering or not element.inputs:
                    origin = pad
                elif element.outputs[0] in renumbering:
                    origin = element.outputs[0]
                else:
                    origin = origins[element.source_of(pad)]
                origins[pad] = origins[pad.peer] = origin
        return origins

    def _counting_pads(self) -> Iterator[Pad]:
        """For each sink, the last element before it that merges frames, or else its source."""
        origins = self._origins
        for end in self.plan.ends:
            pad = origins[self.plan.elements[end.sink].inputs[0]]
            while len(inputs := self.plan.elements[pad.element].inputs) == 1:
                if pad.flow.batched and not inputs[0].flow.batched:
                    break
                pad = origins[inputs[0]]
            yield pad

    @cached_property
    def _links(self) -> tuple[dict[Numbered, int], dict[Pad, Pad]]:
        """The frame of each linked buffer; and for each pad, the pad whose numbers are its frames.

        A breadth-first search from all the buffers of such a pad gives every other buffer the nearest one's number.
        """
        origins = self._origins
        neighbours: defaultdict[Numbered, list[Numbered]] = defaultdict(list)
        for (input_pad, output_pad), numbers in self._pairs.items():
            for input_number, output_number in zip(numbers[::2], numbers[1::2], strict=True):
                one, other = (origins[input_pad], input_number), (output_pad, output_number)
                neighbours[one].append(other)
                neighbours[other].append(one)
        frame_of: dict[Numbered, int] = {}
        counter_of: dict[Pad, Pad] = {}
        for pad in dict.fromkeys(self._counting_pads()):
            waiting = deque(each for each in neighbours if each[0] is pad)
            if any(each in frame_of for each in waiting):
                continue  # it is connected to the pad of an earlier sink
            counter_of[pad] = pad
            frame_of |= {each: each[1] for each in waiting}
            while waiting:
                buffer = waiting.popleft()
                for each in neighbours[buffer]:
                    if each not in frame_of:
                        frame_of[each] = frame_of[buffer]
                        counter_of.setdefault(each[0], pad)
                        waiting.append(each)
        return frame_of, counter_of
