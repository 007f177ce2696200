"""How jobs share the threads. Waits have limits only so that a failure ends."""

import threading
from concurrent.futures import ThreadPoolExecutor

import pytest

from explorer.base import threads
from explorer.base.threads import WORTH_A_THREAD, Job, current_job, map_threads


@pytest.fixture(autouse=True)
def two_threads(monkeypatch):
    monkeypatch.setattr(threads, "N_THREADS", 2)


def squares():
    return map_threads(lambda number: number**2, range(4), WORTH_A_THREAD)


@pytest.mark.parametrize("short_work", [squares, lambda: Job().run(squares)], ids=["no job", "a job"])
def test_short_work_does_not_wait_behind_a_long_job(short_work):
    all_busy = threading.Barrier(3)
    release = threading.Event()

    def block(number):
        if number < 2:
            all_busy.wait(30)
        release.wait()

    with ThreadPoolExecutor(2) as visitors:
        long = visitors.submit(Job().run, lambda: map_threads(block, range(100), WORTH_A_THREAD))
        try:
            all_busy.wait(30)
            assert visitors.submit(short_work).result(30) == [0, 1, 4, 9]
            assert not long.done()
        finally:
            release.set()


def test_a_jobs_threads_know_it_and_end_with_it():
    job = Job()
    found = job.run(
        lambda: map_threads(lambda _: (current_job(), threading.current_thread()), range(4), WORTH_A_THREAD)
    )
    assert current_job() is not job
    for seen, thread in found:
        thread.join(30)
        assert seen is job
        assert not thread.is_alive()
