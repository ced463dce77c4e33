"""What verify knows of the buffers on a pad, beside their caps."""

from __future__ import annotations

import math
from collections.abc import Sequence
from typing import NamedTuple

GRAPH = "main"  # a pipeline is one graph


class PoolSize(NamedTuple):
    """A count of buffers, with the setting that gives it and the range in which tune may turn that."""

    buffers: int
    setting: str = ""
    low: int = 1
    high: int = 1
    memory: str = ""  # its kind, for elements that copy a buffer which lies in another


class PoolPlan(NamedTuple):
    name: str
    size: PoolSize
    buffer_bytes: int


class BatchedSource(NamedTuple):
    """One of the sources whose frames a muxer has put into batches."""

    number: int  # which its frames carry
    name: str
    task: int
    period_ns: int
    paced: bool


class StreamEnd(NamedTuple):
    sink: str
    period_ns: int
    source: int | None = None  # the number of a BatchedSource, if the sink gets batches


class Flow(NamedTuple):
    thread: str  # that pushes them
    source: str  # the element that sets their rate
    task: int  # the first that works on them
    period_ns: int
    paced: bool = False  # a clock holds them to that period
    pool: PoolPlan | None = None  # that they lie in; None is the heap
    clock: int = 0  # which pipeline's: what follows an application is a pipeline of its own
    # The answer to GStreamer's latency query.
    live: bool = False
    min_latency_ns: int = 0
    max_latency_ns: float = math.inf
    batched: tuple[BatchedSource, ...] = ()  # a sink then has a stream for each
    leaks: bool = False  # somewhere before, so that back pressure does not reach the source

    def delayed(self, min_ns: int, max_ns: float) -> Flow:
        """After an element that holds each buffer for `min_ns`, and has room for `max_ns` of them."""
        return self._replace(
            min_latency_ns=self.min_latency_ns + min_ns, max_latency_ns=self.max_latency_ns + max_ns
        )


def merged(flows: Sequence[Flow]) -> Flow:
    """Of an element's inputs. The slowest that a clock paces stands for all."""
    live = [each for each in flows if each.live]
    return max(flows, key=lambda each: (each.paced, each.period_ns))._replace(
        thread=flows[0].thread,
        pool=flows[0].pool,
        batched=() if flows[1:] else flows[0].batched,
        clock=max(each.clock for each in flows),
        live=bool(live),
        min_latency_ns=max((each.min_latency_ns for each in live), default=0),
        max_latency_ns=min((each.max_latency_ns for each in live), default=math.inf),
    )
