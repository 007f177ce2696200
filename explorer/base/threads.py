"""Threads, and progress and cancellation for long work."""

import os
import threading
from collections.abc import Callable, Iterable
from concurrent.futures import Future, ThreadPoolExecutor
from contextvars import ContextVar, copy_context
from typing import Any, TypeVar

import numpy as np

Item = TypeVar("Item")
Result = TypeVar("Result")

N_THREADS = len(os.sched_getaffinity(0)) if hasattr(os, "sched_getaffinity") else os.cpu_count() or 1
# Below about this many cells, handing work to another thread costs more than it saves.
WORTH_A_THREAD = 20_000


def _new_pool() -> ThreadPoolExecutor:
    """It starts its threads only when it is given work."""
    return ThreadPoolExecutor(N_THREADS, thread_name_prefix="explorer-pool")


class Cancelled(Exception):
    """The job that this work belongs to was cancelled."""


class Job:
    """A piece of long work, which another thread can watch and cancel."""

    def __init__(self) -> None:
        self.cancelled = np.zeros(1, dtype=bool)  # an array, so that kernels see it change
        self.progress: float | None = None

    def run(self, function: Callable[[], Result]) -> Result:
        """With threads of its own, so that jobs share the cores and none waits behind another's queue."""
        pool = _new_pool()
        context = copy_context()
        context.run(_JOB.set, self)
        context.run(_POOL.set, pool)
        try:
            return context.run(function)
        finally:
            pool.shutdown(wait=False, cancel_futures=True)

    def cancel(self) -> None:
        self.cancelled[0] = True

    def check(self) -> None:
        if self.cancelled[0]:
            raise Cancelled


_JOB = ContextVar("job", default=Job())  # noqa: B039 - outside any job, one that nobody cancels
_POOL = ContextVar("pool", default=_new_pool())  # noqa: B039 - shared by all work outside any job


def current_job() -> Job:
    return _JOB.get()


def use_threads(cells: int) -> bool:
    """Pool threads do their own sub-work: waiting for the pool from inside it could wait for ever."""
    in_pool = threading.current_thread().name.startswith("explorer-pool")
    return N_THREADS > 1 and cells >= WORTH_A_THREAD and not in_pool


def submit(function: Callable[..., Result], *arguments: Any) -> Future[Result]:
    return _POOL.get().submit(copy_context().run, function, *arguments)


def map_threads(
    function: Callable[[Item], Result], items: Iterable[Item], cells: int, report: bool = False
) -> list[Result]:
    """`function` of each item, in order. `cells` is roughly how many cells one item touches.

    With `report`, the share of items done is the current job's progress.
    """
    job = current_job()
    items = list(items)

    def step(item: Item) -> Result:
        job.check()
        return function(item)

    futures = [submit(step, item) for item in items] if len(items) > 1 and use_threads(cells) else []
    results = []
    try:
        for i, item in enumerate(items):
            results.append(futures[i].result() if futures else step(item))
            if report:
                job.progress = len(results) / len(items)
    finally:
        for future in futures:
            future.cancel()
    return results


def map_beside(function: Callable[[Item], Result], items: Iterable[Item], cells: int) -> list[Result]:
    """As `map_threads`, for a few long items. Two run at once, and both can use the pool."""
    if not use_threads(cells):
        return [function(item) for item in items]
    with ThreadPoolExecutor(2, thread_name_prefix="explorer-beside") as lanes:
        futures = [lanes.submit(copy_context().run, function, item) for item in items]
        return [future.result() for future in futures]
