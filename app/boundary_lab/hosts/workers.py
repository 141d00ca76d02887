"""Computation off the event loop: done once for all who ask, quick work first, and never unbounded.

One job has the turn, and the others pause at their next checkpoint. Threads that all ran at once would only
queue for the interpreter, and quick work would wait as long as any.
"""

import logging
import sys
import time
from collections.abc import Callable
from concurrent.futures import Future
from contextlib import nullcontext
from dataclasses import dataclass, field
from functools import cached_property
from hashlib import sha256
from threading import Condition, Thread

from cachetools import LRUCache

from boundary_lab.ml.cancellation import watched

SECONDS_ALLOWED = 60
QUICK, SLOW = 0.25, 1.0  # seconds of work, after each of which a job lets younger ones pass
MOST_WAITING = 250  # of links being opened, and again of changes
MOST_SLOW, MOST_BEGUN = 16, 32  # a paused job holds its memory
CACHE_BYTES, BYTES_AN_ENTRY = 64 * 2**20, 500

log = logging.getLogger("boundary_lab")

Result = str | bytes

if sys.version_info < (3, 12):
    # There, all instances share one lock for each cached property, so a job that paused inside one would hold up
    # every other job that needs it. Later versions have no lock.
    cached_property.lock = property(lambda _: nullcontext(), lambda *_: None)  # type: ignore[attr-defined]


class Abandoned(Exception):
    """Everyone who wanted a result has left."""


class Unanswered(Exception):
    """The moment is at fault and not the request, so this is never cached."""


class Busy(Unanswered):
    def __str__(self) -> str:
        return "The server is busy, and nothing was changed. Try again in a moment."


class TooSlow(Unanswered):
    def __str__(self) -> str:
        return f"That takes over {SECONDS_ALLOWED} seconds, this server's limit. The export command has none."


class Failure(Unanswered):
    """Stands in for a bug, whose details belong in the log and not on a visitor's screen."""

    def __str__(self) -> str:
        return "Something went wrong in Boundary Lab. Nothing was changed. The server's log has the details."


@dataclass(eq=False)
class Job:
    work: Callable[[], Result]
    key: bytes | None
    is_opening: bool  # a link, where nobody is yet at work on a page
    arrived: float
    future: Future[Result] = field(default_factory=Future)
    wanted_by: int = 1
    worked: float = 0.0
    has_begun: bool = False
    stop: Exception | None = None

    @property
    def rank(self) -> tuple[bool, ...]:
        return self.worked >= SLOW, self.is_opening, self.worked >= QUICK


class Workers:
    def __init__(self, clock: Callable[[], float] = time.monotonic) -> None:
        self._clock, self._changed = clock, Condition()
        self._jobs: list[Job] = []  # in order of arrival
        self._leader: Job | None = None
        self._looked, self._keeps_time = clock(), False
        self._done: LRUCache[bytes, Result] = LRUCache(CACHE_BYTES, lambda result: len(result) + BYTES_AN_ENTRY)

    def start(self, work: Callable[[], Result], key: str | None, *, is_opening: bool = False) -> Job:
        """`key` must determine the result. Work on a visitor's own data has none, and is never shared."""
        job = Job(work, sha256(key.encode()).digest() if key else None, is_opening, self._clock())
        job.future.set_running_or_notify_cancel()  # so that one waiter cannot cancel it for the others
        with self._changed:
            if job.key and (same := next((one for one in self._jobs if one.key == job.key), None)):
                same.wanted_by += 1
                return same
            if job.key and job.key in self._done:
                job.future.set_result(self._done[job.key])
            elif sum(one.is_opening == is_opening for one in self._jobs) >= MOST_WAITING:
                job.future.set_exception(Busy())
            else:
                self._jobs.append(job)
                self._pass_the_turn()
                if not self._keeps_time:
                    self._keeps_time = True
                    Thread(target=self._keep_time, name="boundary-lab clock", daemon=True).start()
        return job

    def leave(self, job: Job) -> None:
        """Stop waiting. The work stops too, if nobody else waits for it."""
        with self._changed:
            job.wanted_by -= 1
            self._pass_the_turn()

    def _keep_time(self) -> None:
        """The turn must pass even while its holder is in a library, far from any checkpoint."""
        with self._changed:
            while self._jobs:
                self._pass_the_turn()
                self._changed.wait(QUICK / 10)
            self._keeps_time = False

    def _pass_the_turn(self) -> None:
        now = self._clock()
        if self._leader:
            self._leader.worked += now - self._looked
        self._looked = now
        too_many = sorted((job for job in self._jobs if job.worked >= SLOW), key=lambda job: job.rank)[MOST_SLOW:]
        for job in self._jobs[:]:
            is_late = now - job.arrived > SECONDS_ALLOWED
            if job.wanted_by <= 0:
                self._end(job, Abandoned())
            elif is_late or job in too_many:
                self._end(job, TooSlow() if is_late and job.worked > SECONDS_ALLOWED / 2 else Busy())
        begun = sum(job.has_begun for job in self._jobs)
        ready = [job for job in self._jobs if job.has_begun or begun < MOST_BEGUN * (1 if job.is_opening else 2)]
        leader = min(ready, key=lambda job: job.rank, default=None)
        if leader is not self._leader:
            self._leader = leader
            self._changed.notify_all()
        if leader and not leader.has_begun:
            leader.has_begun = True
            Thread(target=self._run, args=[leader], name="boundary-lab", daemon=True).start()

    def _end(self, job: Job, outcome: Result | Exception) -> None:
        self._jobs.remove(job)
        if isinstance(outcome, Exception):
            job.stop = outcome
            job.future.set_exception(outcome)
            self._changed.notify_all()
        else:
            job.future.set_result(outcome)

    def _wait_for_turn(self, job: Job) -> None:
        if job is not self._leader:
            with self._changed:
                self._changed.wait_for(lambda: job is self._leader or job.stop)
        if job.stop:
            raise Abandoned

    def _run(self, job: Job) -> None:
        outcome: Result | Exception
        try:
            with watched(lambda: self._wait_for_turn(job)):
                outcome = job.work()
        except Abandoned:
            return
        except BaseException:  # a panic in a compiled library is no Exception, and must not leave a visitor waiting
            log.exception("A request failed")
            outcome = Failure()
        with self._changed:
            if not job.stop:  # or else the outcome may be of the stop, and not of the request
                if job.key and not isinstance(outcome, Exception) and len(outcome) <= CACHE_BYTES // 4:
                    self._done[job.key] = outcome
                self._end(job, outcome)
            self._pass_the_turn()


WORKERS = Workers()
