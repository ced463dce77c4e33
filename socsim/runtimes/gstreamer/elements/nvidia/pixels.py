"""Real pictures for the first frames: the crops that each secondary makes, and its classifier's answers."""

from __future__ import annotations

import math
from collections.abc import Sequence
from functools import lru_cache

import numpy as np
from PIL import Image, ImageDraw, ImageFont

from socsim.data.pictures import read_picture
from socsim.data.shapes import Array, Shape
from socsim.engine.machine import Machine
from socsim.engine.trace import Contents
from socsim.errors import InputError, located
from socsim.kernels.standalone import run_kernel
from socsim.runtimes.gstreamer.elements.nvidia.buffers import Box, Frame, InputBuffer, ObjectRecord
from socsim.runtimes.gstreamer.elements.nvidia.model import GiePlan
from socsim.runtimes.gstreamer.elements.nvidia.properties import Secondary
from socsim.runtimes.gstreamer.elements.nvidia.setup import Setup
from socsim.runtimes.gstreamer.flow import GRAPH

# Without the user's pictures, an object is a block of red, green, blue or yellow, by its id modulo 4.
PAINTS = ((200, 40, 40), (40, 160, 60), (40, 70, 200), (220, 200, 50))
_ROAD = (70, 70, 70)
_ORDERS = ("rgb", "bgr", "gray")  # by model-color-format
_NEAREST_FILTERS = (0, 6)


class Pictures:
    """Keeps each stream's frames with their boxes and labels drawn on, and each secondary's crops."""

    def __init__(self, setup: Setup, machine: Machine) -> None:
        self.scene_sources, self.contents, self.frames = (
            setup.scene_sources,
            machine.trace.contents,
            machine.pixel_frames,
        )
        self._reserve, self._places = machine.reserve_pixels, setup.places
        for scene_source in self.scene_sources:
            self._reserve(min(self.frames, machine.plan.frames) * math.prod(scene_source.size) * 3)
            self.contents[GRAPH, scene_source.name] = Contents(
                Shape.image(*scene_source.size, "RGB"), shown=True
            )
        for gie in setup.secondaries:
            shape = Shape.image(*gie.network.size, "RGB" if gie.channels == 3 else "U8")
            self.contents[GRAPH, f"{gie.name}.crops"] = Contents(shape, shown=False)
        self._picture = lru_cache(2 * len(self.scene_sources))(self._make_picture)

    def classify(self, gie: GiePlan, batch: Sequence[ObjectRecord]) -> dict[int, str | None]:
        """Return the label of each crop that has pixels, by its index in the batch. None is below the threshold."""
        spec, classifier = gie.spec, gie.classifier
        assert isinstance(spec, Secondary)
        chosen = {index: each for index, each in enumerate(batch) if each.frame.number < self.frames}
        crops = [self._crop(gie, each) for each in chosen.values()]
        if not crops or classifier is None:
            return {}
        mean = () if classifier.mean is None else (classifier.mean,)
        tensor = run_kernel(
            "nvinfer.normalize", np.stack(crops), *mean, scale=spec.net_scale_factor, offsets=spec.offsets
        )
        words: list[list[str]] = [[] for _ in crops]
        with located(self._places[gie.name]("classifier")):
            for layer, labels in zip(classifier.run(tensor), classifier.labels, strict=False):
                if layer.ndim < 2 or len(layer) != len(crops):
                    cause = f"the classifier gave an array of {layer.shape} for {len(crops)} crops"
                    raise InputError(cause, "Return a row of probabilities for each crop")
                classes, _ = run_kernel("nvinfer.parse", layer, threshold=spec.classifier_threshold)
                for own, index in zip(words, classes.tolist(), strict=True):
                    own += filter(None, labels[index : index + 1] if index >= 0 else ())
        return {index: " ".join(own) or None for index, own in zip(chosen, words, strict=True)}

    def show(self, buffer: InputBuffer) -> None:
        """Draw what the sink gets, as an on-screen display would."""
        records = [each for visit in buffer.visits.values() for each in visit.records if each.label]
        for frame in buffer.frames:
            if frame.number >= self.frames:
                continue
            picture = Image.fromarray(self._pixels(frame))
            draw, font = ImageDraw.Draw(picture), ImageFont.load_default(max(picture.height // 45, 10))
            for box in frame.boxes:
                labels = (
                    each.label.text
                    for each in records
                    if each.label
                    and each.frame is frame
                    and (each.box is box or box.true_id == each.box.true_id is not None)
                )
                draw.rectangle(_corners(box), outline="white", width=2)
                text = " ".join([box.name or ("" if box.id is None else str(box.id)), *labels])
                draw.text(
                    (box.left + 5, box.top + 3), text, "white", font, stroke_width=1, stroke_fill="black"
                )
            self.contents[GRAPH, self.scene_sources[frame.source].name].frames[frame.number] = [
                np.asarray(picture)
            ]

    def _crop(self, gie: GiePlan, record: ObjectRecord) -> Array:
        spec, box = gie.spec, record.box
        (crop,) = run_kernel(
            "nvinfer.crop",
            self._pixels(record.frame),
            np.array([[box.left, box.top, box.width, box.height]], np.float32),
            size=gie.network.size,
            order=_ORDERS[spec.model_color_format],
            maintain_aspect_ratio=spec.maintain_aspect_ratio,
            symmetric_padding=spec.symmetric_padding,
            interpolation="nearest" if spec.scaling_filter in _NEAREST_FILTERS else "bilinear",
        )
        self._reserve(crop.nbytes)
        kept = self.contents[GRAPH, f"{gie.name}.crops"].frames.setdefault(record.frame.number, [])
        kept.append(crop if gie.channels == 3 else crop[..., 0])
        return crop

    def _pixels(self, frame: Frame) -> Array:
        return self._picture(frame.source, frame.number, tuple(frame.scene))

    def _make_picture(self, source: int, number: int, scene: tuple[Box, ...]) -> Array:
        size = self.scene_sources[source].size
        if files := self.scene_sources[source].pictures:
            stored = read_picture(path := files[number % len(files)])
            if (
                stored.dtype != np.uint8
                or stored.ndim not in (2, 3)
                or stored.shape[2:] not in ((), (3,), (4,))
            ):
                raise InputError(
                    f"the file holds {stored.dtype} {stored.shape}", "Give 8-bit pictures", str(path)
                )
            # The muxer stretches every frame to its own size.
            return np.asarray(Image.fromarray(stored).convert("RGB").resize(size))
        picture = Image.new("RGB", size, _ROAD)
        # Nearer objects hide those behind them.
        for box in sorted(scene, key=lambda box: box.top + box.height):
            ImageDraw.Draw(picture).rectangle(_corners(box), PAINTS[(box.true_id or 0) % len(PAINTS)])
        return np.asarray(picture)


def _corners(box: Box) -> tuple[float, float, float, float]:
    return box.left, box.top, box.left + max(box.width - 1, 0), box.top + max(box.height - 1, 0)
