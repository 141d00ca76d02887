"""Names for array types, and the one row order that every result is defined on."""

import sys
from collections.abc import Iterable
from typing import Any, Literal

import numpy as np
from numpy.typing import NDArray

Array = NDArray[Any]
# These say what an array holds. Widths vary, since narrow integers are much of the speed.
Floats = Array
Ints = Array
Bools = Array

# In a browser NumPy's usual sort of values is ten times slower than its merge sort. Elsewhere it is the quicker.
SORT: Literal["stable", "quicksort"] = "stable" if sys.platform == "emscripten" else "quicksort"


def canonical_order(x: Floats, y: Array) -> Ints:
    """Rows by ascending coordinates, then by class, so that a file's own order never matters."""
    order = np.argsort(x[:, 0], kind="stable")
    first = x[order, 0]
    if (first[1:] > first[:-1]).all():
        return order
    return np.lexsort((y, *x.T[::-1]))


def thinned(count: int, most: int, kept: Iterable[int]) -> Ints:
    """Up to `most` evenly spread positions out of `count`, for a slider, and those that must be kept."""
    return np.unique([*np.linspace(0, count - 1, min(count, most)).round(), *kept]).astype(int)


def random_stream(seed: int, purpose: str) -> np.random.RandomState:
    """Independent draws for each purpose. NumPy freezes RandomState's output, so links stay true."""
    return np.random.RandomState([seed, *purpose.encode()])
