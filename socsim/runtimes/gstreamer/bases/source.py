"""The base of sources."""

from __future__ import annotations

from collections.abc import Iterable
from fractions import Fraction
from typing import TYPE_CHECKING, ClassVar

from socsim.data.shapes import Shape
from socsim.engine.threads import Thread, Waiting
from socsim.errors import VerifyError
from socsim.plan.costs import Priced
from socsim.plan.feeds import Feed
from socsim.runtimes.gstreamer import video
from socsim.runtimes.gstreamer.buffers import Buffer, Pixels
from socsim.runtimes.gstreamer.caps import ANY, Caps, Field, Structure
from socsim.runtimes.gstreamer.element import Element
from socsim.runtimes.gstreamer.flow import Flow
from socsim.runtimes.gstreamer.pads import Pad, PadTemplate, src_pad
from socsim.runtimes.gstreamer.plan.planner import Planner
from socsim.runtimes.gstreamer.properties import INT_MAX, CapsProperty, Integer, Property, declare
from socsim.workload.objects import ObjectSpec

if TYPE_CHECKING:
    from socsim.runtimes.gstreamer.pipeline import Pipeline

CAPS = "The caps of its output, if the caps after it do not say."
_SIZE_AND_RATE: dict[str, Field] = {"width": 1920, "height": 1080, "framerate": Fraction(30)}


class Source(Element):
    """A source has a thread. A live one produces each buffer at its time stamp, and falls behind if it is blocked."""

    pads: ClassVar[tuple[PadTemplate, ...]] = (src_pad(),)
    properties = declare(
        Integer(
            "num-buffers",
            -1,
            "It ends after this many buffers. With -1, it ends after `frames`.",
            -1,
            INT_MAX,
        ),
        CapsProperty("caps", ANY, CAPS, socsim_only=True),
        Property(
            "pictures",
            "",
            "Files to show in a run with pixels, in place of the photograph.",
            socsim_only=True,
        ),
    )
    harmless = "typefind do-timestamp blocksize automatic-eos"

    own_thread = True
    media = video.RAW  # used if no caps give a media type
    knows_its_caps = False  # True if its preferred caps are not a guess

    @property
    def live(self) -> bool:
        return False

    def offered(self, pad: Pad) -> Caps:
        return self["caps"]

    def preferred(self, pad: Pad) -> Structure:
        return Structure(
            self.media, {"format": "NV12", **_SIZE_AND_RATE} if self.media == video.RAW else _SIZE_AND_RATE
        )

    def fixate(self, pad: Pad, options: Caps) -> Structure:
        """Choose the least restricted option. The size that suits a later scaler says nothing about a file."""
        options = tuple(sorted(options, key=lambda each: len(each.fields.keys() & _SIZE_AND_RATE.keys())))
        caps = super().fixate(pad, options)
        chosen = next(each for each in options if not each.conflict(caps))
        guessed = [key for key in _SIZE_AND_RATE if chosen.get(key) != caps[key]]
        if guessed and not self.knows_its_caps:
            stated = Structure(caps.media, {key: caps[key] for key in _SIZE_AND_RATE})
            self.warnings.append(
                f"ASSUMED: nothing gives the {' or '.join(guessed)} of '{self.name}', so it is taken as "
                f"{caps['width']}x{caps['height']} at {float(caps['framerate']):.4g} fps. "
                f"Say what it is with {self.setting('caps')}={stated}."
            )
        return caps

    def cost(self, planner: Planner) -> Priced:
        """Return the cost of one buffer."""
        return planner.on_cpu("gst.buffer")

    def prepare(self, planner: Planner) -> None:
        self.plan_source(planner, self.cost(planner))

    def plan_source(self, planner: Planner, priced: Priced, target: str = "") -> None:
        if self["num-buffers"] == 0:
            raise VerifyError(f"'{self.name}' has num-buffers=0, so it produces nothing", "Give 1 or more")
        self.task = planner.task(self, priced, target)
        self.feed = self._feed(planner)
        if self["pictures"]:
            self.notes += self.feed.check()

    def flow(self, pad: Pad) -> Flow:
        period_ns = pad.period_ns
        return Flow(
            self.thread, self.name, self.task, period_ns, self.live, live=self.live, min_latency_ns=period_ns
        )

    def count(self, frames: int, fastest_period_ns: int) -> int:
        """Return its number of frames. All endless sources run for as long as the fastest one needs for `frames`."""
        if self["num-buffers"] > 0:
            return min(self["num-buffers"], frames)
        return max(round(frames * fastest_period_ns / self.outputs[0].period_ns), 1)

    def start(self, pipeline: Pipeline) -> None:
        super().start(pipeline)
        self.frames = self.count(pipeline.plan.frames, pipeline.plan.fastest_period_ns)
        self.reason = self.machine.trace.reason("source", self.name)

    def threads(self) -> Iterable[Waiting[None]]:
        return [self._stream(Thread(self.machine))]

    def stamped(self, number: int, born_ns: int) -> Buffer:
        pad = self.outputs[0]
        pts_ns = pad.stamp_ns(number)
        return Buffer(number, pts_ns, pad.stamp_ns(number + 1) - pts_ns, born_ns)

    def filled(self, buffer: Buffer) -> Buffer:
        if buffer.number >= self.machine.pixel_frames:
            return buffer
        return self.painted(buffer, Pixels(self.feed.value(buffer.number), self.feed.shape))

    def _stream(self, thread: Thread) -> Waiting[None]:
        machine, pad, live = self.machine, self.outputs[0], self.live
        for number in range(self.frames):
            if live:
                yield from thread.sleep(pad.stamp_ns(number) - machine.now_ns, self.reason)
            thread.begin()
            buffer = yield from self.new_buffer(thread, pad, self.stamped(number, 0))
            yield thread.execute(self.task, number)
            yield from self.push(thread, self.filled(buffer._replace(born_ns=machine.now_ns)))
        yield from self.push_end(thread)

    def _feed(self, planner: Planner) -> Feed:
        pad = self.outputs[0]
        source: dict[str, object] = {"files": self["pictures"] or []}
        if pad.caps.media == video.BAYER:
            source["bayer"], source["bits"] = video.bayer_layout(pad.caps)
        shape = (
            pad.shape
            if pad.shape.kind == "image"
            else Shape.image(pad.caps["width"], pad.caps["height"], "RGB")
        )
        place = str(self.given.get("pictures", self.name))
        return Feed(ObjectSpec.model_validate({"source": source}), shape, 1, planner.folder, place)
