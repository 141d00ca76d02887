"""Lets whoever asked for a long computation call it off."""

from collections.abc import Callable, Iterator
from contextlib import contextmanager
from contextvars import ContextVar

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
