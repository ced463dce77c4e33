"""The figures that are fitted, for which kinds of engine, and where each is in the SoC files."""

from __future__ import annotations

from typing import NamedTuple

from socsim.hardware.network_times import Row

# Each kind of engine: the file that describes it, and its name there.
KINDS = {
    "mma64": ("common/ti.yaml", "c7x_1"),
    "mma32": ("common/small.yaml", "c7x_1"),
    "gpu": ("common/jetson.yaml", "GPU"),
    "maxwell": ("common/maxwell.yaml", "GPU"),
    "volta": ("common/volta.yaml", "GPU"),
    "ampere": ("common/ampere.yaml", "GPU"),
    "dla": ("common/ampere_dla.yaml", "DLA0"),
}
_BY_SOC = {
    "am62a": "mma32",
    "jetson_nano": "maxwell",
    "jetson_xavier_nx": "volta",
    "jetson_agx_xavier": "volta",
}
_MAX_EFFICIENCY = 0.9  # no engine reaches its peak


class Figure(NamedTuple):
    """The fit is drawn weakly to the `prior`, which matters only where the rows say little."""

    kind: str  # whose file holds it. It holds for the kinds that extend that file too, unless they have their own
    name: str
    prior: float
    precisions: tuple[str, ...] = ()  # if it has a value for each

    @property
    def bounds(self) -> tuple[float, float]:
        return {"efficiency": (0.05, _MAX_EFFICIENCY), "winograd_gain": (1, 2.25)}.get(self.name, (1e-3, 1e6))

    @property
    def keys(self) -> list[tuple[str, ...]]:
        key = ("engines", KINDS[self.kind][1], "network", self.name)
        return [(*key, each) for each in self.precisions] or [key]

    def holds_for(self, row: Row) -> bool:
        return self.kind in kinds_of(row) and (not self.precisions or row.precision in self.precisions)


def kinds_of(row: Row) -> tuple[str, ...]:
    """Return this kind of engine and those that it extends, the most general first."""
    if row.engine == "GPU":
        return "gpu", _BY_SOC.get(row.soc, "ampere")
    if row.engine.startswith("DLA"):
        return ("dla",)
    return "mma64", _BY_SOC.get(row.soc, "mma64")


def range_kind_of(row: Row) -> str:
    """Each GPU generation has a range of its own. The smaller C7x has too few networks for one."""
    return kinds_of(row)[-1 if row.engine == "GPU" else 0]


def _of_gpu(kind: str, *precisions: str) -> list[Figure]:
    return [
        Figure(kind, "efficiency", 0.7, precisions),
        Figure(kind, "layer_cycles", 12000),
        Figure(kind, "vector_cycles", 8),
        Figure(kind, "curve_cycles", 30),
    ]


# By general kind, each of which has a fit of its own. A later figure overrides an earlier one.
FIGURES = {
    "mma64": [
        Figure("mma64", "efficiency", 0.7, ("int8",)),
        Figure("mma64", "layer_cycles", 20000),
        Figure("mma64", "group_cycles", 1000),
        Figure("mma64", "depthwise_cycles", 1),
        Figure("mma64", "pool_cycles", 2),
        Figure("mma64", "vector_cycles", 1),
        Figure("mma64", "detect_cycles", 1),
        Figure("mma64", "ddr_cycles", 6),
        Figure("mma32", "efficiency", 0.7, ("int8",)),
        Figure("mma32", "layer_cycles", 20000),
    ],
    "gpu": [
        Figure("gpu", "depthwise_cycles", 3),
        Figure("gpu", "pool_cycles", 3),
        *_of_gpu("maxwell", "fp16", "fp32"),
        Figure("maxwell", "winograd_gain", 1.5, ("fp16", "fp32")),
        *_of_gpu("volta", "int8", "fp16", "fp32"),
        Figure("volta", "winograd_gain", 1.5, ("fp32",)),
        *_of_gpu("ampere", "int8", "fp16", "fp32"),
    ],
    "dla": [
        Figure("dla", "efficiency", 0.7, ("int8",)),
        Figure("dla", "layer_cycles", 10000),
        Figure("dla", "ddr_cycles", 2),
    ],
}
