"""The steps of each element's work, which depend on a buffer's contents."""

from __future__ import annotations

from functools import cache

from socsim.data.shapes import Shape
from socsim.errors import VerifyError
from socsim.hardware.loading import Chip
from socsim.hardware.soc import Soc
from socsim.kernels.registry import find_kernel
from socsim.plan.costs import Price, Priced
from socsim.plan.model import Step
from socsim.runtimes.gstreamer.elements.nvidia.migration import PRICED_CUDA_CORES
from socsim.runtimes.gstreamer.elements.nvidia.model import GiePlan
from socsim.runtimes.gstreamer.elements.nvidia.properties import Secondary
from socsim.runtimes.gstreamer.elements.nvidia.soc import DeepStream
from socsim.runtimes.gstreamer.plan.planner import Planner

Steps = tuple[Step, ...]  # tuples, because the engine uses them as cache keys

ON_GPU = 1  # a value of compute-hw; any other means the VIC
_MAX_SLICES = 16


class GpuPrice(Price):
    """A price in cycles of 128 CUDA cores, so one price list serves every module and power mode."""

    def __init__(self, chip: Chip, name: str, *units: str) -> None:
        super().__init__(chip, "GPU", name, *units)
        self._width = chip.section(DeepStream).cuda_cores / PRICED_CUDA_CORES

    def step(self, read_bytes: int = 0, write_bytes: int = 0, **units: float) -> Step:
        """A kernel launch, counted for each `pass` or `image`, takes the same time on any GPU."""
        shared = {unit: amount if unit == "image" else amount / self._width for unit, amount in units.items()}
        return super().step(read_bytes, write_bytes, **shared)


class Scaling:
    def __init__(self, chip: Chip, compute_hw: int) -> None:
        self.price = GpuPrice(chip, "scale") if compute_hw == ON_GPU else Price(chip, "VIC", "scale")

    def step(
        self, read_pixels: float, written_pixels: int, written_bytes: int, read_depth: float = 1.5
    ) -> Step:
        """The larger of input and output sets the time. `read_depth` is in bytes per pixel."""
        read_bytes = round(read_depth * read_pixels)
        return self.price.step(read_bytes, written_bytes, pixel=max(read_pixels, written_pixels))


def decoding(planner: Planner, standard: str, size: tuple[int, int]) -> Priced:
    """Return the cost of decoding one frame."""
    if not (targets := codec_targets(planner.soc, standard, "decode")):
        raise VerifyError(f"{planner.soc.name} cannot decode {standard}", "Change the source's codec")
    kernel = find_kernel(f"codec.{standard}_decode")
    picture = Shape.image(size[0] + size[0] % 2, size[1] + size[1] % 2, "NV12")
    return planner.on_target(targets[0], kernel, kernel.bind([Shape.opaque(1)], {}, [picture]))


def codec_targets(soc: Soc, standard: str, direction: str) -> list[str]:
    key = f"codec.{standard}_{direction}"
    return [name for name, target in soc.targets.items() if key in soc.engines[target.engine].kernels]


def gpu_slices(step: Step, slice_ns: int) -> Steps:
    """Split a network's step into time slices. A network is many kernels, and other CUDA streams run between them."""
    if step.engine != "GPU":
        return (step,)
    count = min(max(round(step.duration_ns / slice_ns), 1), _MAX_SLICES)
    part = _times(step, 1 / count)
    return tuple(part._replace(duration_ns=(step.duration_ns + index) // count) for index in range(count))


class InferenceCosts:
    """The steps of one nvinfer instance. Most depend only on a small count, so they are cached."""

    def __init__(self, chip: Chip, gie: GiePlan) -> None:
        self.gie, self.figures = gie, chip.section(DeepStream)
        self._walk, self._scaling = (
            Price(chip, "CPU", "walk", "object"),
            Scaling(chip, gie.spec.scaling_compute_hw),
        )
        self._clear, self._normalize = GpuPrice(chip, "clear", "image"), GpuPrice(chip, "normalize", "image")
        self._copy = Price(chip, "COPY", "copy")
        self._parse = Price(chip, "CPU", "parse.classes" if gie.classifies else "parse.boxes", "image")
        # Triton has one instance of the model, which finishes a request before it takes the next.
        self._request = [Price(chip, "CPU", "triton").step()] if gie.spec.plugin_type else []
        self.scale = (
            self._scale if isinstance(gie.spec, Secondary) else cache(self._scale)
        )  # a primary's frames all have one size
        self.input_read_ns = cache(self._input_read_ns)
        self.walk, self.normalise, self.infer, self.copy, self.parse = (
            cache(each)
            for each in (self._walking, self._normalising, self._inferring, self._copying, self._parsing)
        )

    def _walking(self, objects: int) -> Steps:
        return (self._walk.step(object=objects),)

    def _scale(self, images: int, source_pixels: float) -> Steps:
        gie = self.gie
        step = self._scaling.step(source_pixels, images * gie.pixels, images * gie.conversion_bytes)
        if not gie.spec.maintain_aspect_ratio:
            return (step,)
        return self._clear.step(image=images), step  # the padding is zeroed first

    def _normalising(self, images: int) -> Steps:
        gie = self.gie
        moved_bytes = images * gie.conversion_bytes, images * gie.tensor_bytes
        return (self._normalize.step(*moved_bytes, image=images, pixel=images * gie.pixels),)

    def _inferring(self, images: int) -> Steps:
        gie = self.gie
        run = gie.batch_size if gie.engine != "GPU" and gie.spec.force_implicit_batch_dim else images
        slices = (
            part for step in self._network_steps(run) for part in gpu_slices(step, self.figures.slice_ns)
        )
        return *self._request, *slices

    def _input_read_ns(self, images: int) -> int:
        """Return how long the network needs its input tensor."""
        return round(self.figures.input_share * sum(step.duration_ns for step in self.infer(images)))

    def _network_steps(self, images: int) -> Steps:
        """Return one step, or several if a DLA leaves some layers to the GPU."""
        gie, batch_time, given_bytes = self.gie, self.gie.network.batch_time, self.gie.spec.network.ddr_bytes
        if gie.network.price is None:
            steps = [Step(gie.engine, round(batch_time.ns(images)))]
        else:
            steps = [_times(step, batch_time.scale) for step in batch_time.price(images).steps]
            if given_bytes is None:
                return tuple(steps)
        each_bytes = images * (given_bytes or 0) // (2 * len(steps))
        steps = [step._replace(read_bytes=each_bytes, write_bytes=each_bytes) for step in steps]
        return steps[0]._replace(read_bytes=each_bytes + images * gie.tensor_bytes), *steps[1:]

    def _copying(self, images: int) -> Steps:
        size_bytes = images * self.gie.output_bytes
        return (self._copy.step(size_bytes, size_bytes),)

    def _parsing(self, images: int) -> Steps:
        if (given_ns := self.gie.spec.network.parse_ns) is not None:
            return (Step("CPU", images * given_ns),)
        return (self._parse.step(image=images),)


def _times(step: Step, factor: float) -> Step:
    duration_ns, read_bytes, write_bytes = (round(amount * factor) for amount in step[1:4])
    return Step(step.engine, duration_ns, read_bytes, write_bytes)
