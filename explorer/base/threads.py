"""Threads, and progress and cancellation for long work."""

import os
import threading
from collections.abc import Callable, Iterable
from concurrent.futures import ThreadPoolExecutor
from contextvars import ContextVar, copy_context
from typing import Generic, TypeVar

import numpy as np

Item = TypeVar("Item")
Result = TypeVar("Result")

N_THREADS = len(os.sched_getaffinity(0)) if hasattr(os, "sched_getaffinity") else os.cpu_count() or 1
# Below about this many cells, handing work to another thread costs more than it saves.
WORTH_A_THREAD = 20_000
# Threads start only when none is idle. There is room for many jobs, so that none waits behind another.
_POOL = ThreadPoolExecutor(32 * N_THREADS, thread_name_prefix="explorer-pool")


class Cancelled(Exception):
    """The job that this work belongs to was cancelled."""


class Job:
    """A piece of long work, which another thread can watch and cancel."""

    def __init__(self) -> None:
        self.cancelled = np.zeros(1, dtype=bool)  # an array, so that kernels see it change
        self.progress: float | None = None

    def run(self, function: Callable[[], Result]) -> Result:
        context = copy_context()
        context.run(_JOB.set, self)
        return context.run(function)

    def cancel(self) -> None:
        self.cancelled[0] = True

    def check(self) -> None:
        if self.cancelled[0]:
            raise Cancelled


_JOB = ContextVar("job", default=Job())  # noqa: B039 - outside any job, one that nobody cancels
_CORES_BUSY = ContextVar("cores_busy", default=False)  # inside work that is already shared among them


def current_job() -> Job:
    return _JOB.get()


def use_threads(cells: int) -> bool:
    return N_THREADS > 1 and cells >= WORTH_A_THREAD and not _CORES_BUSY.get()


class _Backlog(Generic[Item]):
    """A stack of items that several threads work off."""

    def __init__(self, step: Callable[[Item], Iterable[Item]], items: list[Item]) -> None:
        self._step = step
        self._items = items
        self._changed = threading.Condition()
        self._n_taken = self._n_running = 0
        self._is_closed = False
        self.errors: dict[int, BaseException] = {}  # by the order in which their items were taken

    def work(self, cores_busy: bool) -> None:
        """Until it is closed, or nothing is running and either nothing is left or a step has failed."""
        _CORES_BUSY.set(cores_busy)
        while True:
            with self._changed:
                self._changed.wait_for(lambda: self._has_work() or self._is_closed or not self._n_running)
                if not self._has_work():
                    return
                item, turn = self._items.pop(), self._n_taken
                self._n_taken += 1
                self._n_running += 1
            try:
                current_job().check()
                self._items += self._step(item)
            except BaseException as error:
                self.errors[turn] = error
            with self._changed:
                self._n_running -= 1
                self._changed.notify_all()

    def _has_work(self) -> bool:
        return bool(self._items) and not (self.errors or self._is_closed)

    def close(self) -> None:
        """An error that stayed here would tie all the work's data into a cycle, through its traceback."""
        with self._changed:
            self._is_closed = True
            self.errors = {}
            self._changed.notify_all()


def work_off(
    step: Callable[[Item], Iterable[Item]], items: Iterable[Item], n_threads: int, cores_busy: bool = True
) -> None:
    """Call `step` on each item, last first, and likewise on the items that it returns.

    The caller is one of the `n_threads`, since waking another takes as long as a small step.
    """
    backlog = _Backlog(step, list(items))
    cores_busy = (cores_busy and n_threads > 1) or _CORES_BUSY.get()
    try:
        for _ in range(n_threads - 1):
            _POOL.submit(copy_context().run, backlog.work, cores_busy)
        copy_context().run(backlog.work, cores_busy)
        if backlog.errors:
            raise backlog.errors[min(backlog.errors)]
    finally:  # also after Ctrl-C
        backlog.close()


def map_threads(
    function: Callable[[Item], Result],
    items: Iterable[Item],
    cells: int,
    report: bool = False,
    few: bool = False,
) -> list[Result]:
    """`function` of each item, in order. `cells` is roughly how many cells one item touches.

    With `report`, the share of items done is the current job's progress. `few` is for a few long items:
    two run at once, and both can use more threads.
    """
    items = list(items)
    results: dict[int, Result] = {}

    def step(index: int) -> tuple[()]:
        results[index] = function(items[index])
        if report:
            current_job().progress = len(results) / len(items)
        return ()

    if len(items) > 1 and use_threads(cells):
        work_off(step, reversed(range(len(items))), min(2 if few else N_THREADS, len(items)), not few)
    else:
        for index in range(len(items)):
            current_job().check()
            step(index)
    return [results[index] for index in range(len(items))]
