"""Computation off the server's event loop: done once for all who ask, kept for a while, and never unbounded."""

import logging
import time
from collections.abc import Callable, Hashable, Sized
from concurrent.futures import Future, ThreadPoolExecutor
from dataclasses import dataclass, field
from threading import Lock
from typing import Any

from cachetools import LRUCache

from boundary_lab.errors import Refusal
from boundary_lab.ml.cancellation import watched

SECONDS_ALLOWED = 60
CACHE_BYTES = 64 * 2**20
THREADS = 8  # more than the cores, so that a quick request does not queue behind slow ones

log = logging.getLogger("boundary_lab")


class Abandoned(Exception):
    """Everyone who wanted a result has left."""


class Failure(Exception):
    """Stands in for a bug, whose details belong in the log and not on a visitor's screen."""

    def __str__(self) -> str:
        return "Something went wrong in Boundary Lab. Nothing was changed. The server's log has the details."


@dataclass
class Job:
    future: Future[Any] = field(default_factory=Future)
    wanted_by: int = 1
    started: float = field(default_factory=time.monotonic)


class Workers:
    def __init__(self) -> None:
        self._pool = ThreadPoolExecutor(THREADS, "boundary-lab")
        self._lock = Lock()
        self._closed = False
        self._running: dict[Hashable, Job] = {}
        self._done: LRUCache[Hashable, Sized] = LRUCache(CACHE_BYTES, getsizeof=len)

    def start(self, work: Callable[[], Sized], key: Hashable | None) -> Job:
        """`key` must determine the result. Work on a visitor's upload has none, and is never shared."""
        job = Job()
        job.future.set_running_or_notify_cancel()  # so that one waiter cannot cancel it for the others
        with self._lock:
            if key in self._done:
                job.future.set_result(self._done[key])
                return job
            if key in self._running and self._running[key].wanted_by:
                self._running[key].wanted_by += 1
                return self._running[key]
            if key is not None:
                self._running[key] = job
        self._pool.submit(self._run, job, work, key)
        return job

    def leave(self, job: Job) -> None:
        """Stop waiting. The work stops too, if nobody else waits for it."""
        with self._lock:
            job.wanted_by -= 1

    def close(self) -> None:
        """Call off all work, so that the process can end."""
        self._closed = True

    def _run(self, job: Job, work: Callable[[], Sized], key: Hashable | None) -> None:
        deadline = time.monotonic() + SECONDS_ALLOWED

        def watch() -> None:
            nonlocal deadline
            if job.wanted_by <= 0 or self._closed:
                raise Abandoned
            if time.monotonic() > deadline:
                deadline += SECONDS_ALLOWED / 10  # for drawing the fallback that carries this message
                raise Refusal(
                    f"That takes over {SECONDS_ALLOWED} seconds, this server's limit. The export command has none."
                )

        try:
            with watched(watch):
                watch()
                result = work()
            with self._lock:
                if key is not None and len(result) <= CACHE_BYTES // 4:
                    self._done[key] = result
            job.future.set_result(result)
        except (Refusal, Abandoned) as error:
            job.future.set_exception(error.with_traceback(None))
        except Exception:
            log.exception("A request failed")
            job.future.set_exception(Failure())
        finally:
            with self._lock:
                if self._running.get(key) is job:
                    del self._running[key]


WORKERS = Workers()
