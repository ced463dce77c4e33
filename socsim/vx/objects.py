"""Data objects and delays."""

from __future__ import annotations

from collections.abc import Sequence
from typing import TYPE_CHECKING, Any

import numpy as np

from socsim.data import limits
from socsim.data.documents import Document, Tree
from socsim.data.shapes import Rect, Shape, Value
from socsim.data.validation import brief
from socsim.data.values import checked_copy, from_parts, parts_of
from socsim.engine.pools import Buffer
from socsim.errors import InputError, located
from socsim.plan.binding import completed
from socsim.runtimes.tiovx.spec import DataSpec
from socsim.vx.calls import logged
from socsim.workload.nodes import Ref

if TYPE_CHECKING:
    from socsim.vx.context import Context
    from socsim.vx.graph import Graph


class Data:
    """An image, a pyramid, a tensor, opaque bytes, or an object array of those. A context or a graph creates it."""

    def __init__(self, context: Context, name: str, keys: Tree, virtual_in: Graph | None = None) -> None:
        self._context, self._name, self._virtual_in = context, name, virtual_in
        document = Document.of({key: value for key, value in keys.items() if value is not None}, f"'{name}'")
        self._keys = document.tree  # as a workload file declares it
        with located(document.name):
            spec = document.validate(DataSpec)
            self._shape = spec.shape() if virtual_in else completed(spec.shape())
        self._count = spec.count or 1
        self._ref = Ref(name)
        self._delay: Delay | None = None
        self._buffer = Buffer()
        self._queued = False
        self._immediate_valid: Rect | None = None  # the valid region, if an immediate call wrote it

    @property
    def name(self) -> str:
        return self._name

    @property
    def shape(self) -> Shape:
        """The shape. For a virtual object, verify fills it in."""
        return self._shape

    @property
    def valid_region(self) -> tuple[int, int, int, int]:
        """Left, top, right and bottom of an image's defined pixels. For an output, verify computes it."""
        return self._shape.valid or Rect(0, 0, self._shape.width, self._shape.height)

    @logged
    def set_valid_region(self, region: Sequence[int] | None) -> None:
        """Set left, top, right and bottom. Right and bottom are exclusive. None is the whole image."""
        self._check_access()
        if self._delay:
            raise InputError(f"'{self.name}' is a slot of a delay", "Set the region on the delay's exemplar")
        keys = self._keys | {"valid": region}
        changed = Data(self._context, self._name, keys)
        for graph in self._context._graphs.values():
            if self._ref in graph._objects():
                graph._mark_changed()
        self._keys, self._shape, self._immediate_valid = changed._keys, changed._shape, None

    @logged
    def read(self, item: int = 0) -> Value:
        """Return a copy of the contents: an array, or a list of planes or levels. `item` indexes an object array."""
        self._check_access(item)
        if not self._context._pixels:
            raise InputError(f"'{self.name}' has no pixels to read", "Make the context with pixels=True")
        return from_parts([np.array(part) for part in parts_of(self._items()[item])], self._shape)

    @logged
    def write(self, value: Any, item: int = 0) -> None:
        """Copy `value` in. It takes no simulated time: use `Context.work` for the host's time."""
        self._check_access(item)
        items = list(self._items())
        with located(f"'{self.name}'"):
            items[item] = checked_copy(value, self._shape)
        self._buffer.items = items

    def _items(self) -> list[Value]:
        check_pixel_bytes(self._shape.size_bytes * self._count, f"'{self.name}'")
        return self._buffer.items or [self._shape.zeros()] * self._count

    def _check_access(self, item: int = 0) -> None:
        if self._virtual_in:
            raise InputError(
                f"'{self.name}' is virtual, so the host cannot access it", "Make it with the context"
            )
        if not (isinstance(item, int | np.integer) and 0 <= item < self._count):
            raise InputError(f"'{self.name}' has no item {brief(item)}", f"Count from 0 to {self._count - 1}")
        if self._queued:
            raise InputError(f"'{self.name}' is enqueued, so it belongs to the graph", "Dequeue it first")
        for graph in self._context._graphs.values():
            graph._check_access(self)

    def __repr__(self) -> str:
        kind = "virtual " if self._virtual_in else ""
        return f"<{kind}{self.name}: {self._shape}>"


class Delay:
    """A ring of objects of one shape. `delay[0]` is the newest, and `delay[-1]` the one before."""

    def __init__(self, context: Context, name: str, keys: Tree, slots: int) -> None:
        self._context, self._name = context, name
        first = Data(context, name, keys | {"delay": slots})
        if slots is None:
            raise InputError("slots is None", "Give a whole number from 1", f"'{name}'")
        max_slots = context._limits.delay_slots
        if (slots := int(first._keys["delay"])) > max_slots:
            fix = "Use fewer, or raise the SoC's setting tiovx.limits.delay_slots"
            raise InputError(f"{slots} slots in a delay, and TIOVX allows {max_slots}", fix, f"'{name}'")
        self._slots = [first, *(Data(context, str(Ref(name, age)), first._keys) for age in range(1, slots))]
        for age, slot in enumerate(self._slots):
            slot._ref, slot._delay = Ref(name, age), self

    @property
    def name(self) -> str:
        return self._name

    def __getitem__(self, slot: int) -> Data:
        if not (isinstance(slot, int | np.integer) and 0 <= -slot < len(self._slots)):
            fix = f"Its slots are 0 down to {1 - len(self._slots)}"
            raise InputError(f"the delay '{self.name}' has no slot {brief(slot)}", fix)
        return self._slots[-slot]

    @logged
    def age(self) -> None:
        """Rotate the ring by one: slot 0 moves to slot -1, and the oldest slot moves to slot 0."""
        for slot in self._slots:
            slot._check_access()
        self._rotate()

    def _rotate(self, *_: int) -> None:
        held = [slot._buffer.items for slot in self._slots]
        for slot, items in zip(self._slots, [held[-1], *held[:-1]], strict=True):
            slot._buffer.items = items


def check_pixel_bytes(size_bytes: int, place: str) -> None:
    with located(place):
        fix = "Use smaller objects, or make the context with pixels=False"
        limits.check(size_bytes, limits.MAX_CALL_BYTES, "the size in bytes", fix)


def checked_objects(given: Any, context: Context) -> list[Data]:
    """Return one object or several as a list, and check that they belong to this context."""
    objects = list(given) if isinstance(given, list | tuple) else [given]
    for each in objects:
        if isinstance(each, Delay):
            raise InputError(f"'{each.name}' is a whole delay", "Pick a slot, as in delay[0] or delay[-1]")
        if not isinstance(each, Data):
            what = "an array" if isinstance(each, np.ndarray) else brief(each)
            raise InputError(
                f"{what} is not a data object", "Make one with context.image() or context.constant()"
            )
        if each._context is not context:
            raise InputError(f"'{each.name}' belongs to another context", "Make it with this one")
    return objects
