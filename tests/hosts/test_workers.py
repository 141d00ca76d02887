"""The queue, on a clock that the tests move. A limit on a wait only turns a hang into a failure."""

from contextlib import suppress
from functools import cached_property
from threading import Event, current_thread

import pytest

from boundary_lab.hosts import workers
from boundary_lab.hosts.workers import Abandoned, Busy, Failure, TooSlow, Workers
from boundary_lab.ml.cancellation import checkpoint

HANG = 30


class Clock:
    now = 0.0

    def __call__(self):
        return self.now


class Endless:
    def __init__(self):
        self.begun, self.ended = Event(), Event()

    def __call__(self):
        self.begun.set()
        try:
            while True:
                checkpoint()
        finally:
            self.ended.set()


@pytest.fixture
def clock():
    return Clock()


@pytest.fixture
def pool(clock):
    yield Workers(clock)
    clock.now += 10 * workers.SECONDS_ALLOWED  # ends whatever is left


def slow_job(pool, clock, key=None, **how):
    job = pool.start(work := Endless(), key, **how)
    assert work.begun.wait(HANG)
    clock.now += workers.SLOW
    return job


def answer(pool, result, key=None, **how):
    return pool.start(lambda: result, key, **how).future.result(HANG)


def test_many_requests_for_one_link_compute_it_once(pool):
    release, runs = Event(), []
    jobs = [pool.start(lambda: runs.append(release.wait()) or "page", "link") for _ in range(400)]
    release.set()
    assert {job.future.result(HANG) for job in jobs} == {answer(pool, "anew", "link")} == {"page"}
    assert len(runs) == 1


def test_the_cache_is_bounded_and_private_work_stays_out_of_it(monkeypatch):
    monkeypatch.setattr(workers, "CACHE_BYTES", 4 * workers.BYTES_AN_ENTRY)
    pool = Workers()
    for key in [*"abcde", None]:
        answer(pool, "old", key)
    assert [answer(pool, "new", key) for key in ("e", "a", None)] == ["old", "new", "new"]


def test_a_timeout_is_never_cached(pool, clock):
    job = slow_job(pool, clock, "link")
    clock.now += workers.SECONDS_ALLOWED
    assert isinstance(job.future.exception(HANG), TooSlow) and job.work.ended.wait(HANG)
    assert answer(pool, "page", "link") == "page"


def test_what_stopped_work_makes_of_its_stop_is_never_cached(pool):
    endless, threads = Endless(), []

    def work():
        threads.append(current_thread())
        with suppress(Abandoned):
            endless()
        return "the fallback"

    job = pool.start(work, "link")
    assert endless.begun.wait(HANG)
    pool.leave(job)
    threads[0].join(HANG)
    assert answer(pool, "page", "link") == "page"


def test_the_queue_is_bounded_and_busy_is_never_cached(pool, monkeypatch):
    monkeypatch.setattr(workers, "MOST_WAITING", 3)
    jobs = [pool.start(Endless(), None, is_opening=True) for _ in range(3)]
    with pytest.raises(Busy):
        answer(pool, "page", "link", is_opening=True)
    assert answer(pool, "a change on an open page")
    for job in jobs:
        pool.leave(job)
    assert answer(pool, "page", "link", is_opening=True) == "page"


@pytest.mark.parametrize("is_opening", [True, False])
def test_quick_work_passes_slow_work(pool, clock, is_opening):
    slow = [slow_job(pool, clock, is_opening=is_opening) for _ in range(workers.MOST_SLOW)]
    assert answer(pool, "quick", is_opening=is_opening) and not any(job.future.done() for job in slow)


def test_one_slow_job_too_many_turns_away_a_link_and_not_a_change(pool, clock, monkeypatch):
    monkeypatch.setattr(workers, "MOST_SLOW", 1)
    link, change = slow_job(pool, clock, is_opening=True), slow_job(pool, clock)
    assert isinstance(link.future.exception(HANG), Busy) and not change.future.done()


def test_quick_work_passes_work_that_reaches_no_checkpoint(pool, clock):
    release = Event()
    pool.start(lambda: str(release.wait()), None)
    quick = pool.start(lambda: "quick", None)
    clock.now += workers.QUICK
    try:
        assert quick.future.result(HANG)
    finally:
        release.set()


def test_a_job_that_pauses_in_a_cached_property_holds_up_no_other(pool, clock):
    class Fit:
        def __init__(self, work):
            self.work = work

        @cached_property
        def result(self):
            return self.work()

    work = Endless()
    pool.start(lambda: Fit(work).result, None)
    assert work.begun.wait(HANG)
    clock.now += workers.SLOW
    assert pool.start(lambda: Fit(lambda: "quick").result, None).future.result(HANG)


def test_work_stops_when_the_last_who_wants_it_leaves(pool, clock):
    job = slow_job(pool, clock, "link")
    pool.leave(pool.start(Endless(), "link"))
    assert not job.future.done()
    pool.leave(job)
    assert isinstance(job.future.exception(HANG), Abandoned) and job.work.ended.wait(HANG)


@pytest.mark.parametrize("kind", [KeyError, BaseException])
def test_a_bug_or_a_panic_becomes_a_message_without_its_details(pool, caplog, kind):
    def work():
        raise kind("a visitor's data")

    error = pool.start(work, "link").future.exception(HANG)
    assert isinstance(error, Failure) and "visitor" not in str(error) and "visitor" in caplog.text
    assert answer(pool, "page", "link") == "page"
