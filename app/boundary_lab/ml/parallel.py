"""Independent parts of a computation: one after another, unless a host lends threads."""

import os
from collections.abc import Callable, Sequence
from contextvars import copy_context
from typing import TypeVar

from boundary_lab.ml.cancellation import checkpoint

T = TypeVar("T")

MOST_THREADS = 4  # more would only queue for the interpreter

_threads = 1


def lend_threads(count: int = os.cpu_count() or 1) -> None:
    """Let each computation use up to this many threads. It changes no result, and 1 takes them back."""
    global _threads
    _threads = min(count, MOST_THREADS)


def side_by_side(work: Callable[[T], None], parts: Sequence[T]) -> None:
    """Threads pay because NumPy lets go of the interpreter while it sorts and adds."""

    def do(part: T) -> None:
        checkpoint()
        work(part)

    if _threads < 2 or len(parts) < 2:
        for part in parts:
            do(part)
        return
    from concurrent.futures import ThreadPoolExecutor

    context = copy_context()  # holds the watcher
    with ThreadPoolExecutor(_threads) as pool:
        list(pool.map(lambda part: context.copy().run(do, part), parts))
