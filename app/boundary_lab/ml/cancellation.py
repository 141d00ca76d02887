"""Long computations: shared among cores, and called off when whoever asked for them says so."""

import os
from collections.abc import Callable, Iterator, Sequence
from concurrent.futures import ThreadPoolExecutor
from contextlib import contextmanager
from contextvars import ContextVar, copy_context
from typing import TypeVar

T = TypeVar("T")

CORES = min(4, os.cpu_count() or 1)  # more would only queue for the interpreter

_watcher: ContextVar[Callable[[], None]] = ContextVar("watcher", default=lambda: None)


@contextmanager
def watched(watcher: Callable[[], None]) -> Iterator[None]:
    """Call `watcher` at every checkpoint inside the block. It stops the work by raising."""
    token = _watcher.set(watcher)
    try:
        yield
    finally:
        _watcher.reset(token)


def checkpoint() -> None:
    """Belongs in every loop whose length grows with the data."""
    _watcher.get()()


def side_by_side(work: Callable[[T], None], parts: Sequence[T]) -> None:
    """Do independent parts on several threads. NumPy lets go of the interpreter while it sorts and adds."""
    if len(parts) == 1:
        return work(parts[0])
    context = copy_context()
    with ThreadPoolExecutor(CORES) as pool:
        list(pool.map(lambda part: context.copy().run(work, part), parts))
    return None
