"""Long computations are paused, or called off, when whoever asked for them says so."""

from collections.abc import Callable, Iterable, Iterator
from contextlib import contextmanager
from contextvars import ContextVar
from typing import TypeVar

T = TypeVar("T")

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


def checked(items: Iterable[T], step: int = 1) -> Iterator[T]:
    """The items, with a checkpoint before every `step` of them."""
    for number, item in enumerate(items):
        if not number % step:
            checkpoint()
        yield item
