"""Boundary Lab: a browser explorer for k-nearest neighbours and decision trees."""

from importlib import import_module
from typing import TYPE_CHECKING, Any

from boundary_lab.errors import Refusal

if TYPE_CHECKING:
    from boundary_lab.api import explore, report

__all__ = ["Refusal", "explore", "report"]


def __getattr__(name: str) -> Any:
    # Loaded on first use, so that `boundary-lab --help` imports nothing heavy.
    if name in __all__:
        return getattr(import_module("boundary_lab.api"), name)
    raise AttributeError(name)
