"""What a user names as a model: an ONNX file, a TFLite file, or a network of the library."""

from __future__ import annotations

from abc import ABC, abstractmethod
from collections.abc import Sequence
from functools import lru_cache

from socsim.data.shapes import Array
from socsim.errors import VerifyError
from socsim.networks.layers import Network, Tensor

MAX_MODEL_BYTES = 1_000_000_000


class Model(ABC):
    name: str
    inputs: list[Tensor]
    outputs: list[Tensor]
    runs = False  # whether it gives values. If not, only its shapes are known

    @abstractmethod
    def network(self, input_dims: Sequence[tuple[int, ...]]) -> Network:
        """Return its layers for inputs of these sizes."""

    def sized_outputs(self, input_dims: Sequence[tuple[int, ...]]) -> list[Tensor]:
        return self.outputs

    def takes(self, index: int, dims: Sequence[int]) -> bool:
        return self.inputs[index].takes(dims)

    def run(self, *inputs: Array) -> list[Array]:
        raise VerifyError(f"only the shapes of {self.name} are known", "Use an ONNX file to get values")

    def network_at(self, size: tuple[int, int] | None = None) -> Network:
        """Return its layers for one picture of `size` (width, height). The default is the model's own size."""
        network = self.network([_filled(each, size, self.name) for each in self.inputs])
        return resized(network, size) if size else network


@lru_cache(maxsize=256)
def resized(network: Network, size: tuple[int, int]) -> Network:
    """Resize with a cache. Prices are cached by network, so the same size must give the same object."""
    return network.resized(size)


def _filled(tensor: Tensor, size: tuple[int, int] | None, model: str) -> tuple[int, ...]:
    """Fill in the open batch size, height and width of an input."""
    dims = list(tensor.dims or ())
    if dims and dims[0] is None:
        dims[0] = 1
    if size and len(dims) == 4 and dims.count(None) == 2:
        dims[dims.index(None)] = size[1]
        dims[dims.index(None)] = size[0]
    if tensor.dims is None or None in dims:
        raise VerifyError(
            f"the size of the input {tensor} of {model} is open", "Give it, as in 'input: 640x640'"
        )
    return tuple(each or 1 for each in dims)
