"""The steps of a node that runs a network."""

from __future__ import annotations

from socsim.hardware.loading import Chip
from socsim.hardware.network_unit import ELEMENT_BYTES, Precision
from socsim.kernels.declaration import Call
from socsim.plan.model import Step
from socsim.plan.networks.price import NetworkPrice, price_network

_PRECISION_BY_BITS: dict[int, Precision] = {8: "int8", 16: "int16", 32: "fp32"}


def price_call(chip: Chip, engine: str, call: Call) -> NetworkPrice:
    """Price one call of `nn.infer`."""
    from socsim.kernels.nn.infer import layers_of  # kernels are imported when they are first used

    network, batch = layers_of(call)
    return price_network(
        chip, engine, network, _PRECISION_BY_BITS[call.params["bits"]], batch, call.params["on_chip_bytes"]
    )


def call_steps(price: NetworkPrice, call: Call) -> list[Step]:
    """Return the steps of a call.

    The price counts the input in the engine's precision. For a wider input, such as F32 for an int8 engine, the
    first step also reads the extra bytes.
    """
    element_bytes = ELEMENT_BYTES[price.precision]
    extra_bytes = sum(
        each.size_bytes * max(1 - element_bytes / each.dtype.itemsize, 0) for each in call.inputs
    )
    first, *rest = price.steps
    return [first._replace(read_bytes=first.read_bytes + round(extra_bytes)), *rest]
