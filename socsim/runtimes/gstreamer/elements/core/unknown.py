"""Placeholders for elements that socsim does not know. The links in the line decide which one is used."""

from __future__ import annotations

from collections.abc import Sequence

from socsim.engine.threads import Thread, Waiting
from socsim.runtimes.gstreamer import video
from socsim.runtimes.gstreamer.bases.aggregator import Aggregator, oldest
from socsim.runtimes.gstreamer.bases.sink import Sink
from socsim.runtimes.gstreamer.bases.source import Source
from socsim.runtimes.gstreamer.buffers import Buffer
from socsim.runtimes.gstreamer.caps import Caps, Structure, intersect
from socsim.runtimes.gstreamer.element import Element
from socsim.runtimes.gstreamer.elements.core.plumbing import Tee
from socsim.runtimes.gstreamer.pads import Pad, sink_pad, src_pad
from socsim.runtimes.gstreamer.plan.planner import Planner
from socsim.runtimes.gstreamer.properties import Flag, declare

_ANYTHING = ("media", *video.PICTURE_FIELDS)


class Unknown(Element):
    """It may convert any caps to any other. If the line leaves a choice, the caps do not change."""

    harmless = "*"
    converts = _ANYTHING
    behaviour = ""

    def accepted(self, pad: Pad, downstream: object) -> Caps:
        return pad.template.caps

    def fixate(self, pad: Pad, options: Caps) -> Structure:
        if unchanged := intersect(options, (self.inputs[0].caps,)):
            return unchanged[0].fixated({})
        return super().fixate(pad, options)


class UnknownFilter(Unknown):
    pads = (sink_pad("%s"), src_pad("%s"))
    behaviour = "It passes buffers on, and takes no time"

    chain = Tee.chain


class UnknownJoin(Unknown, Aggregator):
    pads = (sink_pad("%s"), src_pad("%s"))
    behaviour = "It makes one buffer of one from each input, and takes no time"

    def combine(self, thread: Thread, buffers: Sequence[Buffer]) -> Waiting[None]:
        output = oldest(buffers)._replace(memories=())
        yield thread.execute(self.task, output.number)
        for pad in self.outputs:
            yield from self.push(thread, output, pad)

    def prepare(self, planner: Planner) -> None:
        self.task = planner.task(self, planner.sleeping(0))


class UnknownSource(Source):
    pads = (src_pad("%s", max_pads=1),)
    properties = declare(Flag("is-live", True, "It produces each buffer at its time stamp, and not before."))
    harmless = "*"
    behaviour = "It is assumed to be a live source that loses nothing"

    @property
    def live(self) -> bool:
        return bool(self["is-live"])


class UnknownSink(Sink):
    pads = (sink_pad("%s", max_pads=1),)
    harmless = "*"
    behaviour = "It is assumed to be a sink that takes no time"


def stand_in(inputs: int, outputs: int) -> type[UnknownFilter | UnknownJoin | UnknownSource | UnknownSink]:
    if not inputs:
        return UnknownSource
    if not outputs:
        return UnknownSink
    return UnknownJoin if inputs > 1 else UnknownFilter
