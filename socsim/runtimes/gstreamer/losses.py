"""Count the frames that each sink misses. Losses in branches that a mixer joins overlap, and are not added."""

from __future__ import annotations

from collections import Counter

from socsim.runtimes.gstreamer.element import Element
from socsim.runtimes.gstreamer.pads import Pad
from socsim.runtimes.gstreamer.plan.model import PipelinePlan


class StreamLosses:
    """The losses of one stream, on their way to its sink."""

    def __init__(self, plan: PipelinePlan, stream: int) -> None:
        self.elements, self.stream, self.sink = plan.elements, stream, plan.ends[stream].sink
        self.total = 0
        self._missing: Counter[Pad] = Counter()  # at each input

    def add(self, element: Element, count: int) -> int:
        """Record frames that an element has lost. Return how many more the sink now misses."""
        before, waiting = self.total, [(element, element.outputs, count)]
        while waiting:
            element, outputs, count = waiting.pop()
            if element.name == self.sink:
                self.total += count
                continue
            for pad in (output.peer for output in outputs):
                reached = self.elements[pad.element]
                if self.stream in reached.streams and (more := self._arrive(reached, pad, count)):
                    waiting.append((reached, list(reached.reaches(pad)), more))
        return self.total - before

    def _arrive(self, element: Element, pad: Pad, count: int) -> int:
        """A mixer takes one buffer from each input, so it misses as many as its worst input does."""
        if element.interleaves_inputs or len(element.inputs) == 1:
            return count
        worst = max(self._missing[each] for each in element.inputs)
        self._missing[pad] += count
        return max(self._missing[pad] - worst, 0)
