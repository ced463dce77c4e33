"""A buffer as the engine sees it, in DDR, and as the CPU sees it, through its cache."""

from __future__ import annotations

from collections.abc import Hashable

from socsim.data.shapes import Value
from socsim.runtimes.ive.plan.layout import Layout


class Buffer:
    """The model's cache never evicts anything, so a missing flush always shows.

    A value is None until something writes it, and in frames without pixels.
    """

    __slots__ = ("dirtied_by", "in_cache", "in_ddr", "is_in_cache", "layout", "outdated_by")

    def __init__(self, layout: Layout) -> None:
        self.layout = layout
        self.in_ddr: Value | None = None
        self.in_cache: Value | None = None
        self.is_in_cache = False
        self.dirtied_by: str | None = None  # the node whose writes are only in the cache
        self.outdated_by: str | None = None  # the node that wrote DDR behind the cache

    def load(self) -> Value | None:
        if not self.layout.cached:
            return self.in_ddr
        if not self.is_in_cache:
            self.in_cache, self.is_in_cache = self.in_ddr, True
        return self.in_cache

    def store(self, value: Value | None, node: str) -> None:
        if self.layout.cached:
            self.in_cache, self.is_in_cache, self.dirtied_by, self.outdated_by = value, True, node, None
        else:
            self.in_ddr = value

    def store_past_cache(self, value: Value | None, node: str) -> None:
        self.in_ddr = value
        if self.is_in_cache:
            self.outdated_by = node

    def state(self) -> Hashable:
        """Return what decides its faults. Its values decide neither a time nor a fault."""
        return self.is_in_cache, self.dirtied_by, self.outdated_by

    def flush(self) -> None:
        """Write back and invalidate the cache."""
        if self.dirtied_by is not None:
            self.in_ddr = self.in_cache
        self.in_cache, self.is_in_cache, self.dirtied_by, self.outdated_by = None, False, None, None
