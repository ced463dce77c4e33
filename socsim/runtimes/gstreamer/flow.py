"""What verification knows about the buffers on a pad, other than their caps."""

from __future__ import annotations

import math
from collections.abc import Sequence
from typing import NamedTuple

GRAPH = "main"  # a pipeline is one graph


class PoolSize(NamedTuple):
    """A number of buffers, with the setting that gives it and the range in which tune may vary it."""

    buffers: int
    setting: str = ""
    low: int = 1
    high: int = 1
    memory: str = ""  # the kind of memory; some elements copy a buffer of another kind


class PoolPlan(NamedTuple):
    name: str
    size: PoolSize
    buffer_bytes: int


class BatchedSource(NamedTuple):
    """One of the sources whose frames a muxer has put into batches."""

    number: int  # its frames carry this number
    name: str
    task: int
    period_ns: int
    paced: bool


class StreamEnd(NamedTuple):
    sink: str
    period_ns: int
    source: int | None = None  # the number of a BatchedSource, if the sink gets batches


class Flow(NamedTuple):
    thread: str  # the thread that pushes the buffers
    source: str  # the element that sets their rate
    task: int  # the first task that works on them
    period_ns: int
    paced: bool = False  # a clock holds them to that period
    pool: PoolPlan | None = None  # the pool that they come from; None is the heap
    clock: int = 0  # the pipeline's index: the elements after an appsrc form a separate pipeline
    # The answer to GStreamer's latency query.
    live: bool = False
    min_latency_ns: int = 0
    max_latency_ns: float = math.inf
    batched: tuple[BatchedSource, ...] = ()  # a sink then has a stream for each
    leaks: bool = False  # an upstream queue is leaky, so back pressure does not reach the source

    def delayed(self, min_ns: int, max_ns: float) -> Flow:
        """Return the flow after an element that holds each buffer for `min_ns`, and can hold `max_ns` of buffers."""
        return self._replace(
            min_latency_ns=self.min_latency_ns + min_ns, max_latency_ns=self.max_latency_ns + max_ns
        )


def merged(flows: Sequence[Flow]) -> Flow:
    """Merge the flows of an element's inputs. The slowest paced input represents them all."""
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
