"""A graph's instances, and the job that each node has in each."""

from __future__ import annotations

from collections.abc import Hashable
from typing import TYPE_CHECKING

from socsim.engine.devices import Camera
from socsim.engine.jobs import Job, Work
from socsim.engine.moment import Moment
from socsim.engine.pools import Pool
from socsim.engine.targets import Target, Wake
from socsim.engine.trace import INPUT, TARGET
from socsim.runtimes.tiovx.plan.model import NodePlan
from socsim.runtimes.tiovx.scheduler.pools import Hold

if TYPE_CHECKING:
    from socsim.runtimes.tiovx.scheduler.graph import Graph
    from socsim.runtimes.tiovx.scheduler.sharing import Lender


class NodeJob(Job):
    """One node in one instance."""

    __slots__ = (
        "blocked", "blocked_since_ns", "camera", "follower", "graph", "holds", "instance", "lenders", "missing",
        "node", "on_reported", "predecessors", "previous", "releases", "successors",
    )  # fmt: skip

    def __init__(self, work: Work, instance: Instance, node: NodePlan) -> None:
        super().__init__(work)
        self.instance, self.graph, self.node = instance, instance.graph, node
        self.camera = work.device if isinstance(work.device, Camera) else None
        self.holds: list[Hold] = []
        self.releases: list[Hold] = []
        self.successors: list[NodeJob] = []
        self.lenders: list[Lender] = []  # of the shared objects that it writes
        self.predecessors = self.missing = self.blocked_since_ns = 0
        self.on_reported: Wake | None = None  # called on the host, when it is told that the job has ended
        self.blocked = False
        self.previous = self  # the same node in the instance before
        self.follower: NodeJob | None = None  # the same node in the next instance, if that waits for this one

    def take(self, now_ns: int) -> bool:
        if self.blocked:
            self.blocked = False
        elif self.previous.blocked:
            self.previous.follower = self
            self.blocked, self.blocked_since_ns = True, now_ns
            return False
        for hold in self.holds:
            if hold.buffer is None:
                hold.buffer = hold.slot.pool.take(self, now_ns)
                if hold.buffer is None:
                    self.blocked, self.blocked_since_ns = True, now_ns
                    return False
                hold.users_left = hold.users
        if self.graph.on_start is not None:
            self.graph.on_start(self)
        return Job.take(self, now_ns)

    def retry(self, pool: Pool, sender: Target | None, now_ns: int, cause: int) -> None:
        self.blocked_ns += now_ns - self.blocked_since_ns
        pool.waited(self.blocked_since_ns, now_ns)
        self.post(pool.reason, cause, self.target.message_ns[sender.index] if sender else 0, now_ns)

    def began(self, at_ns: int, behind: int | None) -> None:
        """TIOVX times a node from when its task gets the core."""
        if at_ns > self.start_ns:
            self.start_ns = at_ns
            if behind is not None:
                self.reason, self.cause = TARGET, behind

    def finished(self, now_ns: int, row: int) -> None:
        target, follower = self.target, self.follower
        if (camera := self.camera) is not None:
            self.instance.ticks[camera.pace.stream] = camera.taken or 0
        if self.lenders:
            for lender in self.lenders:
                lender.births_ns.append(self.instance.born_ns())
        for hold in self.releases:
            hold.users_left -= 1
            if not hold.users_left:
                buffer, hold.buffer = hold.buffer, None
                hold.slot.release(buffer, target, now_ns, row)  # type: ignore[arg-type]
        if self.on_reported is not None:
            self.graph.notify_host(self.on_reported, None, target, now_ns, row)
        if not self.successors:
            self.instance.leaf_ended(self, now_ns, row)
        for job in self.successors:
            job.missing -= 1
            if not job.missing:
                job.missing = job.predecessors
                job.frame, job.ready_ns, job.after = self.frame, now_ns, row
                job.post(INPUT, row, job.target.message_ns[target.index], now_ns)
        if follower is not None:
            self.follower = None
            follower.blocked_ns += self.start_ns - follower.blocked_since_ns
            follower.post(TARGET, row, 0, now_ns)

    def state(self, now: Moment) -> Hashable:
        blocked_ns = self.blocked and self.blocked_since_ns - now.now_ns
        return Job.state(self, now), self.blocked, blocked_ns, self.follower and self.follower.state(now)

    def __str__(self) -> str:
        return f"'{self.node.name}' of frame {self.frame}"


class SkippingJob(NodeJob):
    """The job of a node that works only on every Nth frame."""

    __slots__ = ("every", "works")

    def __init__(self, work: Work, instance: Instance, node: NodePlan) -> None:
        super().__init__(work, instance, node)
        assert node.skip is not None
        machine = instance.graph.machine
        self.every, self.works = machine.plan.tasks[node.task].every, (work, machine.works[node.skip])

    def take(self, now_ns: int) -> bool:
        self.work = self.works[self.frame % self.every > 0]
        self.steps = self.work.steps
        return super().take(now_ns)

    def identity(self, now: Moment) -> Hashable:
        return self.node.task, self.frame - now.frames[self.work.graph]


class Instance:
    def __init__(self, graph: Graph) -> None:
        plan = graph.plan
        self.graph, self.frame = graph, 0
        self.holds = {ref: Hold(slot) for ref, slot in graph.slots.items()}
        self.jobs = {
            name: (NodeJob if node.skip is None else SkippingJob)(graph.machine.works[node.task], self, node)
            for name, node in plan.nodes.items()
        }
        self.heads = [self.jobs[name] for name in plan.heads]
        self.leaves = sum(not node.successors for node in plan.nodes.values())
        self.leaves_running = self.leaves_unreported = self.leaves  # the host is told of each a little later
        self.ticks: dict[int, int] = {}  # by stream: which of its source's frames this is
        self.inherited_ns: int | None = None  # the start of the oldest picture that it waited for
        for job in self.jobs.values():
            self._connect(job)

    def _connect(self, job: NodeJob) -> None:
        graph, node = self.graph, job.node
        for ref in (*node.inputs, *node.outputs):
            if hold := self.holds.get(ref):
                job.holds.append(hold)
                if ref in node.inputs or ref not in graph.read:
                    job.releases.append(hold)
                    hold.users += 1
        for name in node.successors:
            job.successors.append(successor := self.jobs[name])
            successor.missing = successor.predecessors = successor.predecessors + 1
        if graph.lenders and (not node.items or node.items.start == 0):
            job.lenders = [graph.lenders[ref.name] for ref in node.outputs if ref.name in graph.lenders]

    def start(self, frame: int, reason: int, cause: int, now_ns: int) -> None:
        self.frame, host = frame, self.graph.host.index
        if self.graph.borrowers:
            self._borrow()
        for job in self.heads:
            job.frame, job.ready_ns = frame, now_ns
            job.post(reason, cause, job.target.message_ns[host], now_ns)

    def born_ns(self) -> int:
        """Return when its first picture began, in a sensor or another graph, or else when its first node did."""
        births_ns = [] if self.inherited_ns is None else [self.inherited_ns]
        for camera in self.graph.sensors:
            if camera.pace.stream in self.ticks:
                births_ns.append(camera.born_ns(self.ticks[camera.pace.stream]))
        return min(births_ns or [job.start_ns for job in self.heads if job.start_ns >= job.ready_ns])

    def leaf_ended(self, leaf: NodeJob, now_ns: int, row: int) -> None:
        self.leaves_running -= 1
        if not self.leaves_running:
            self.leaves_running = self.leaves
            born_ns = self.born_ns()
            for stream, log in self.graph.logs:
                log.deliver(self.ticks.get(stream, self.frame), born_ns, now_ns, row)
            self.ticks.clear()
        self.graph.notify_host(self._leaf_reported, self.identity, leaf.target, now_ns, row)

    def identity(self, now: Moment) -> Hashable:
        return self.graph.plan.name, self.frame - now.frames[self.graph.plan.name]

    def state(self, now: Moment) -> Hashable:
        """This is only valid while the instance is in flight."""
        ticks = [(stream, self.graph.cameras[stream].next_tick - tick) for stream, tick in self.ticks.items()]
        return (
            self.leaves_running,
            self.leaves_unreported,
            tuple(ticks),
            self.inherited_ns is not None and self.inherited_ns - now.now_ns,
            *[job.start_ns >= job.ready_ns and job.start_ns - now.now_ns for job in self.heads],
            *[job.missing for job in self.jobs.values()],
            *[hold.buffer and hold.users_left for hold in self.holds.values()],
        )

    def _borrow(self) -> None:
        loans = [each.next_picture() for each in self.graph.borrowers.values() if each.link.waits]
        if loans:
            oldest = min(loans, key=lambda loan: loan.born_ns)
            self.inherited_ns = oldest.born_ns
            for job in self.heads:
                job.after = oldest.row

    def _leaf_reported(self, now_ns: int, cause: int) -> None:
        self.leaves_unreported -= 1
        if not self.leaves_unreported:
            self.leaves_unreported = self.leaves
            self.graph.complete(now_ns, cause)
