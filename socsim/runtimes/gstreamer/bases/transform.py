"""The base of elements that turn one buffer into one buffer, in the thread that pushes to them."""

from __future__ import annotations

from socsim.engine.threads import Thread, Waiting
from socsim.runtimes.gstreamer import video
from socsim.runtimes.gstreamer.buffers import Buffer, Pixels
from socsim.runtimes.gstreamer.element import Element
from socsim.runtimes.gstreamer.pads import Pad
from socsim.runtimes.gstreamer.properties import Flag, declare

QOS = "Drop a buffer that a sink has reported would be late."


class Transform(Element):
    """A subclass sets `task` in `prepare`. Without a task, buffers pass unchanged."""

    properties = declare(Flag("qos", False, QOS))

    in_place = False  # True if it modifies the input buffer and needs no output buffer
    task: int | None = None

    @property
    def obeys_qos(self) -> bool:  # type: ignore[override]
        return bool(self["qos"])

    def passes_buffers(self) -> bool:
        return self.in_place

    def changes_caps(self) -> bool:
        before, after = self.inputs[0].caps, self.outputs[0].caps
        return before.features != after.features or not video.same_layout(before, after)

    def paint(self, pixels: Pixels) -> Pixels:
        """Return the output's pixels. Do not modify the input's pixels: another branch may share them."""
        return pixels.as_image(self.outputs[0].shape)

    def chain(self, thread: Thread, pad: Pad, buffer: Buffer) -> Waiting[None]:
        if buffer.pts_ns <= self.earliest_ns:
            self.drop(thread, buffer)
            return
        if self.task is not None:
            buffer = yield from self.transform(thread, self.task, buffer)
        yield from self.push(thread, buffer)

    def transform(self, thread: Thread, task: int, buffer: Buffer) -> Waiting[Buffer]:
        output = buffer.hold() if self.passes_buffers() else None
        if output is None:
            output = yield from self.new_buffer(thread, self.outputs[0], buffer)
        yield thread.execute(task, buffer.number)
        buffer.release(thread)
        if buffer.pixels and (pixels := self.paint(buffer.pixels)) is not buffer.pixels:
            return self.painted(output, pixels)
        return output._replace(pixels=buffer.pixels) if buffer.pixels else output
