"""How jobs share the threads. Waits have limits only so that a failure ends."""

import threading
from concurrent.futures import ThreadPoolExecutor

import pytest

from explorer.base import threads
from explorer.base.threads import WORTH_A_THREAD, Job, current_job, map_threads, use_threads, work_off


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


def test_every_thread_of_a_job_knows_it():
    job, both = Job(), threading.Barrier(2)

    def meet(_):
        both.wait(30)
        return current_job()

    assert job.run(lambda: map_threads(meet, range(2), WORTH_A_THREAD)) == [job, job]
    assert current_job() is not job


def test_the_first_items_error_is_raised_though_a_later_one_fails_sooner():
    started, later_failed = [], threading.Event()

    def fail(number):
        started.append(number)
        if number == 0:
            later_failed.wait(30)
        later_failed.set()
        raise ValueError(f"item {number}")

    with pytest.raises(ValueError, match="item 0"):
        map_threads(fail, range(100), WORTH_A_THREAD)
    assert sorted(started) == [0, 1]


@pytest.mark.parametrize("n_threads", [1, 4])
def test_items_that_steps_return_are_worked_off_too(n_threads):
    done = []
    work_off(lambda node: done.append(node) or [2 * node, 2 * node + 1] * (node < 256), [1], n_threads)
    assert sorted(done) == list(range(1, 512))


@pytest.mark.parametrize("few", [False, True])
def test_only_a_few_long_items_may_use_more_threads(few):
    assert map_threads(lambda _: use_threads(WORTH_A_THREAD), range(3), WORTH_A_THREAD, few=few) == [few] * 3
    assert use_threads(WORTH_A_THREAD)
