"""Buffers that go from one graph to others, as a board's host passes them between graph parameters.

The host gets a buffer when its own graph has finished with it, and hands it to each graph that wants it. The
writer has it back when the last of those has read it.
"""

from __future__ import annotations

from collections import deque
from collections.abc import Hashable
from dataclasses import dataclass
from typing import TYPE_CHECKING

from socsim.engine.moment import Moment
from socsim.engine.pools import Buffer, Pool, Put, Waiter
from socsim.engine.targets import Target
from socsim.engine.trace import DEPTH, HOST
from socsim.runtimes.tiovx.plan.model import Link

if TYPE_CHECKING:
    from socsim.runtimes.tiovx.scheduler.graph import Graph


@dataclass(slots=True)
class Loan:
    """A buffer while it is away from its own graph."""

    lender: Lender
    buffer: Buffer
    frame: int
    born_ns: int
    row: int  # the execution that released it
    holders: int = 1  # a reference count. At first only the host holds it

    def release(self, now_ns: int, cause: int) -> None:
        self.holders -= 1
        if not self.holders:
            self.lender.put_back(self.buffer, self.lender.graph.host, now_ns, cause)

    def state(self, now: Moment) -> Hashable:
        frame = self.frame - now.frames[self.lender.graph.plan.name]
        return frame, self.born_ns - now.now_ns, now.row(self.row), self.holders


class Lender:
    """An object that other graphs read."""

    def __init__(self, graph: Graph, name: str, put_back: Put) -> None:
        self.graph, self.name, self.put_back = graph, name, put_back
        self.borrowers: list[Borrower] = []
        self.births_ns: deque[int] = deque()  # of the frames that are written and not yet released
        self.released = 0
        self._on_the_way: deque[Loan] = deque()

    @property
    def has_ended(self) -> bool:
        return self.graph.completed == self.graph.frames and not self._on_the_way

    def lend(self, buffer: Buffer, sender: Target | None, now_ns: int, cause: int) -> None:
        self._on_the_way.append(Loan(self, buffer, self.released, self.births_ns.popleft(), cause))
        self.released += 1
        self.graph.notify_host(self._pass_on, self.identity, sender, now_ns, cause)

    def identity(self, now: Moment) -> Hashable:
        return self.graph.plan.name, self.name, "shared"

    def state(self, now: Moment) -> Hashable:
        return (
            tuple(born_ns - now.now_ns for born_ns in self.births_ns),
            tuple(self.released % each.link.every for each in self.borrowers),
            now.states(*self._on_the_way),
        )

    def _pass_on(self, now_ns: int, cause: int) -> None:
        loan = self._on_the_way.popleft()
        for borrower in self.borrowers:
            if loan.frame % borrower.link.every == 0:
                borrower.offer(loan, now_ns, cause)
        loan.release(now_ns, cause)
        for borrower in self.borrowers:
            borrower.graph.end_if_starved(now_ns, cause)


class Borrower(Pool):
    """A graph's view of another graph's object. As a pool, it holds tokens that stand for the buffers."""

    lender: Lender

    def __init__(self, graph: Graph, link: Link, to_host: Put | None) -> None:
        """`to_host` is a graph parameter's done queue. With it, the tokens go through the host's loop."""
        super().__init__(0 if to_host else graph.buffer_count(link.name), HOST if to_host else DEPTH, None)
        self.graph, self.link, self._return_token = graph, link, to_host or self.put
        self.wait_for_picture = graph.machine.trace.reason("source", str(link))
        self.offered: deque[Loan] = deque()  # the buffers that the host holds for later frames
        self.reading: deque[Loan | None] = deque()  # frame by frame; None before the first picture has come
        self.peak_demand = 1  # the most frames that were running, or ready to run, at once
        self._returned = 0

    @property
    def is_ready(self) -> bool:
        return bool(self.offered) or not self.link.waits

    @property
    def wants_more(self) -> bool:
        return (self.graph.started if self.link.waits else self.graph.completed) < self.graph.frames

    def loan_of(self, frame: int) -> Loan | None:
        return self.reading[frame - self._returned]

    def offer(self, loan: Loan, now_ns: int, cause: int) -> None:
        if not self.wants_more:
            return
        if self.link.newest:
            self.clear(now_ns, cause)
        loan.holders += 1
        self.offered.append(loan)
        self.peak_demand = max(
            self.peak_demand, self.graph.started - self.graph.completed + len(self.offered)
        )
        self.graph.start_if_due(self.wait_for_picture, now_ns, cause)

    def next_picture(self) -> Loan:
        """Return the picture for a frame that has waited for it, and starts now."""
        self.reading.append(loan := self.offered.popleft())
        return loan

    def take(self, waiter: Waiter | None, now_ns: int) -> Buffer | None:
        """A frame that does not wait reads the picture that has come when its node needs it. The host keeps it too."""
        token = super().take(waiter, now_ns)
        if token and not self.link.waits:
            self.reading.append(loan := self.offered[0] if self.offered else None)
            if loan:
                loan.holders += 1
        return token

    def release(self, token: Buffer, sender: Target | None, now_ns: int, cause: int) -> None:
        """Release the picture of the oldest frame, which has been read."""
        self._return_token(token, sender, now_ns, cause)
        self._returned += 1
        if loan := self.reading.popleft():

            def identity(now: Moment) -> Hashable:
                return self.graph.plan.name, self.link.name, loan.state(now)

            self.graph.notify_host(loan.release, identity, sender, now_ns, cause)

    def clear(self, now_ns: int, cause: int) -> None:
        """Return the offered pictures without reading them."""
        while self.offered:
            self.offered.popleft().release(now_ns, cause)

    def state(self, now: Moment) -> Hashable:
        reading = tuple(loan and loan.state(now) for loan in self.reading)
        return super().state(now), now.states(*self.offered), reading
