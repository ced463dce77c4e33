"""A network that one of a pipeline's threads calls."""

from __future__ import annotations

from pathlib import Path
from typing import TYPE_CHECKING

from socsim.data.shapes import Shape
from socsim.errors import VerifyError
from socsim.hardware.loading import Chip
from socsim.kernels.registry import find_kernel
from socsim.networks.layers import picture_size
from socsim.networks.recipes import Recipe, recipe_of
from socsim.plan.costs import Priced, predicts_network, price_inference
from socsim.plan.placement import cost_key, targets_with
from socsim.plan.refusals import is_registered
from socsim.runtimes.gstreamer.buffers import Pixels
from socsim.runtimes.gstreamer.plan.planner import Planner

if TYPE_CHECKING:
    from socsim.runtimes.gstreamer.element import Element


def network_targets(chip: Chip) -> list[str]:
    """Return one target for each engine on which a board would run a network."""
    soc, kernel = chip.soc, find_kernel("nn.infer")
    by_engine: dict[str, str] = {}
    for target in targets_with(soc, kernel):
        if cost_key(soc, target, kernel) == kernel.name and is_registered(soc, kernel, target):
            by_engine.setdefault(soc.targets[target].engine, target)
    return list(by_engine.values())


class Inference:
    def __init__(self, recipe: Recipe, tensor: Shape) -> None:
        self.recipe, self.kernel = recipe, find_kernel("nn.infer")
        self.call = self.kernel.bind([tensor], {"model": recipe.path})
        # An output whose size depends on the data counts as empty.
        self.output = Shape.opaque(max(sum(each.size_bytes for each in self.call.outputs), 1))

    @staticmethod
    def of(path: Path, size: tuple[int, int] | None) -> Inference:
        """Open a model for pictures of this size, or else of the model's own size."""
        recipe = recipe_of(path)
        if not (size := size or recipe.size):
            raise VerifyError(f"the input of {recipe.model.name} has no fixed size", "Feed it a tensor")
        return Inference(recipe, recipe.tensor(size))

    def plan(
        self,
        planner: Planner,
        element: Element,
        target: str,
        copies: int = 1,
        thread: str = "",
        part: str = "",
    ) -> tuple[int, ...]:
        """Add the tasks of one call: first the caller's CPU work, then the engine's."""
        size, own = picture_size(self.call.inputs[0].dims or ()), self.recipe.size
        if size and own and size != own:
            element.notes.append(
                f"'{element.name}' runs {self.recipe.model.name} at {size[0]}x{size[1]}. "
                f"Its own size is {own[0]}x{own[1]}."
            )
        if predicts_network(planner.chip, target, self.kernel):
            priced = price_inference(planner.chip, target, self.kernel, self.call, copies)
        else:
            priced = planner.on_target(target, self.kernel, self.call, copies)
        task = planner.task(element, priced, target, thread=thread, part=part)
        network = priced.network
        if not (network and network.host.duration_ns) or (element["time"] and not part):
            return (task,)
        host = network.host._replace(duration_ns=network.host.duration_ns * copies)
        return planner.task(element, Priced((host,), None, network.origin), thread=thread, part="call"), task

    def run(self, tensor: Pixels) -> Pixels:
        """Run the network, and return its first output."""
        value = self.kernel.run(self.call, [tensor.value], self.recipe.model)[0]
        return Pixels(value, Shape.tensor(value.shape, self.call.outputs[0].format or "F32"))
