"""A network's time for each batch size: from the user's figures if there are any, or else predicted."""

from __future__ import annotations

from collections.abc import Callable, Mapping
from dataclasses import dataclass, field

import numpy as np

from socsim.plan.networks import NetworkPrice


@dataclass(frozen=True)
class BatchTime:
    """One known time is scaled like the prediction. Several are interpolated and extrapolated linearly."""

    price: Callable[[int], NetworkPrice] = field(repr=False)  # by batch size
    known_ns: Mapping[int, float] = field(default_factory=dict)
    scale: float = 1

    def ns(self, images: int) -> float:
        if len(self.known_ns) > 1:
            return self.scale * _interpolated(self.known_ns, images)
        time_ns = self.scale * self.price(images).duration_ns
        for batch, known_ns in self.known_ns.items():
            time_ns *= known_ns / self.price(batch).duration_ns
        return time_ns


def _interpolated(known_ns: Mapping[int, float], images: int) -> float:
    batches = sorted(known_ns)
    times_ns = [known_ns[each] for each in batches]
    if batches[0] <= images <= batches[-1]:
        return float(np.interp(images, batches, times_ns))
    near, other = (0, 1) if images < batches[0] else (-1, -2)
    slope_ns = (times_ns[near] - times_ns[other]) / (batches[near] - batches[other])
    # Limit the effect of noise: one more image never saves time, and never costs more than the mean.
    slope_ns = min(max(slope_ns, 0), times_ns[near] / batches[near])
    return times_ns[near] + slope_ns * (images - batches[near])
