"""Where a sweep's points are simulated: in this process, on this machine's cores, or on a Dask cluster."""

from __future__ import annotations

import itertools
import multiprocessing
import multiprocessing.connection
import os
import pickle
import signal
import sys
import threading
from collections.abc import Callable, Generator, Iterator
from concurrent.futures import FIRST_COMPLETED, BrokenExecutor, Executor, Future, ProcessPoolExecutor, wait
from contextlib import contextmanager
from dataclasses import dataclass, field, replace
from functools import lru_cache
from pathlib import Path
from types import ModuleType
from typing import Any

from socsim.data.extras import from_extra
from socsim.data.inputs import recording
from socsim.errors import InputError
from socsim.explore.grid import sample_plans
from socsim.explore.points import Row, Settings, measure
from socsim.explore.sweep.fingerprint import basis_of, fingerprint
from socsim.kernels import registry
from socsim.kernels.declaration import Kernel
from socsim.workload.loading import Workload

# Work is counted in executions.
_SETUP = 1_000  # to verify and summarise one point
_MIN_WORK_FOR_POOL = 100_000
_MAX_JOBS = 1_024  # processes. The results are the same for any number
_BATCH_WORK = 40_000

_CONNECT_S = 10
_NO_WORKERS_S = 60
_FORKS = sys.platform == "linux"  # elsewhere, system libraries do not survive a fork
# One sweep at a time: a cluster's worker may have threads, and two sweeps may have kernels of the same name.
_STUDY_LOCK = threading.Lock()

Batch = list[Settings]
Batches = Generator[tuple[Batch, list[Row]], None, None]


@dataclass(frozen=True)
class Study:
    """What all points of a sweep share."""

    workload: Workload
    seed: int
    # For a worker that is not forked: the user's kernels, and the fingerprint that its files must give.
    kernels: dict[str, Kernel] = field(default_factory=dict)
    digest: str | None = None


def all_cores() -> int:
    return len(os.sched_getaffinity(0)) if hasattr(os, "sched_getaffinity") else os.cpu_count() or 1


def simulated(study: Study, points: list[Settings], jobs: int, cluster: str | None) -> Batches:
    """Yield batches of points with their rows, in the order in which they finish. Each row has its `basis`."""
    if not points:
        return
    plans = sample_plans(study.workload, points) if jobs > 1 or cluster else ()
    cost = _SETUP + max((plan.frames * len(plan.tasks) for plan in plans), default=0)
    jobs = min(jobs, len(points), _MAX_JOBS)
    if cluster:
        with _cluster(cluster) as (executor, slots):
            yield from _distributed(executor, slots, _packed(study, is_remote=True), points, cost)
    elif jobs > 1 and cost * len(points) > _MIN_WORK_FOR_POOL:
        with _pool(jobs) as executor:
            yield from _distributed(
                executor, lambda: jobs, _packed(study, is_remote=not _FORKS), points, cost
            )
    else:
        for settings in points:
            yield [settings], [_measured(study, settings)]


def _distributed(
    executor: Executor, slots: Callable[[], int], packed: bytes, points: list[Settings], cost: int
) -> Batches:
    """Submit only a few batches at a time, so that stopping is quick and new workers of a cluster get work."""
    size = max(min(_BATCH_WORK // cost, len(points) // (8 * slots())), 1)
    waiting = (points[start : start + size] for start in range(0, len(points), size))
    out: dict[Future[list[Row]], Batch] = {}
    while True:
        for batch in itertools.islice(waiting, max(3 * slots() - len(out), 0)):
            out[executor.submit(_measure_batch, packed, batch)] = batch
        if not out:
            return
        for future in wait(out, timeout=1, return_when=FIRST_COMPLETED).done:
            yield out.pop(future), future.result()


def _packed(study: Study, is_remote: bool) -> bytes:
    if not is_remote:
        return pickle.dumps(study)
    import cloudpickle

    digest = fingerprint(study.workload, study.seed)
    kernels = registry.users_kernels()
    modules = _own_modules(kernels)
    for module in modules:
        cloudpickle.register_pickle_by_value(module)
    try:
        return cloudpickle.dumps(replace(study, kernels=kernels, digest=digest))
    except (pickle.PicklingError, TypeError) as error:
        fix = "Open files and devices inside the kernel, not beside it, or use one job"
        raise InputError(f"your kernels cannot be sent to the workers: {error}", fix) from None
    finally:
        for module in modules:
            cloudpickle.unregister_pickle_by_value(module)


def _own_modules(kernels: dict[str, Kernel]) -> list[ModuleType]:
    """Return the modules in the folders of the user's kernels. A worker may be unable to import them."""
    homes = {each.function.__module__ for each in kernels.values()} - {"__main__"}
    files = (getattr(sys.modules.get(name), "__file__", None) for name in homes)
    folders = {Path(file).parent for file in files if file and "site-packages" not in file}
    return [
        module
        for name, module in list(sys.modules.items())
        if (file := getattr(module, "__dict__", {}).get("__file__")) and Path(file).parent in folders
        if module.__name__ == name
    ]


@lru_cache(maxsize=1)
def _unpacked(packed: bytes) -> Study:
    study: Study = pickle.loads(packed)
    registry.adopt(study.kernels)
    if study.digest and study.digest != fingerprint(study.workload, study.seed):
        raise InputError(
            "a worker has another socsim, or does not see the same SoC and model files",
            "Install the same version on every worker, and put the files at the same paths",
            study.workload.document.name,
        )
    return study


def _measure_batch(packed: bytes, batch: Batch) -> list[Row]:
    with _STUDY_LOCK:
        study = _unpacked(packed)
        return [_measured(study, settings) for settings in batch]


def _measured(study: Study, settings: Settings) -> Row:
    with recording() as read:
        row = measure(study.workload, settings, study.seed)
    return row | {"basis": basis_of(study.workload, settings, row, read)}


@contextmanager
def _pool(jobs: int) -> Iterator[Executor]:
    context = multiprocessing.get_context("fork" if _FORKS else "spawn")
    stop, stopper = context.Pipe(duplex=False)
    with stop, stopper, ProcessPoolExecutor(jobs, context, end_with_parent, (stop,)) as pool:
        try:
            yield pool
        except BrokenExecutor:
            fix = "If memory ran out, use fewer jobs or frames. A script needs: if __name__ == '__main__'"
            raise InputError("a worker process died", fix) from None
        except BaseException:
            stopper.send_bytes(b"")  # the pool itself would wait for the running batches
            raise


def end_with_parent(*stops: multiprocessing.connection.Connection) -> None:
    """Make a worker process ignore Ctrl-C, and exit when its parent dies or writes to one of `stops`."""

    def watch() -> None:
        parent = multiprocessing.parent_process()
        assert parent
        multiprocessing.connection.wait([*stops, parent.sentinel])
        os._exit(1)

    signal.signal(signal.SIGINT, signal.SIG_IGN)
    threading.Thread(target=watch, daemon=True).start()


@contextmanager
def _cluster(address: str) -> Iterator[tuple[Executor, Callable[[], int]]]:
    """Connect to a Dask cluster. If a worker dies, Dask gives its batches to the others."""
    with from_extra("cluster"):
        import distributed
    dask: Any = distributed  # it is only partly typed
    fix = "Give the address that 'dask scheduler' prints, and check that it and its workers are running"

    def slots() -> int:
        if not (threads := sum(client.nthreads().values())):
            try:
                client.wait_for_workers(1, timeout=_NO_WORKERS_S)
            except TimeoutError:
                raise InputError(
                    f"the cluster has had no workers for {_NO_WORKERS_S} s", fix, address
                ) from None
        return max(threads, 1)

    try:
        client = dask.Client(address, timeout=_CONNECT_S, set_as_default=False)
    except (OSError, ValueError) as error:
        raise InputError(f"cannot reach the cluster: {error}", fix, address) from None
    with client:
        try:
            yield client.get_executor(pure=False), slots
        except (OSError, dask.KilledWorker, dask.client.CancelledError) as error:
            raise InputError(f"the cluster failed: {type(error).__name__} {error}", fix, address) from None
