"""The line along which values on a grid pass a level."""

from functools import lru_cache

import numpy as np
from contourpy import contour_generator

from boundary_lab.datasets.source import Truth
from boundary_lab.ml.arrays import Floats


def contour(x: Floats, y: Floats, values: Floats, level: float) -> list[tuple[Floats, Floats]]:
    """The (xs, ys) of each separate piece."""
    pieces = contour_generator(x, y, values, line_type="Separate").lines(level)
    lines = (_smoothed(np.asarray(piece), len(x) // 100) for piece in pieces)
    return [(line[:, 0], line[:, 1]) for line in lines]


@lru_cache(maxsize=16)  # most changes of setting leave it as it was
def true_boundary(
    truth: Truth, grid: tuple[tuple[float, ...], ...], across: int, up: int
) -> list[tuple[Floats, Floats]]:
    """`grid` has each feature's values: several for the two on the plane, and one for any other."""
    x, y = np.array(grid[across]), np.array(grid[up])
    columns = np.broadcast_arrays(*(y[:, None] if f == up else np.array(values) for f, values in enumerate(grid)))
    chance = truth.chance(np.stack(columns).reshape(len(grid), -1).T)
    return contour(x, y, chance.reshape(len(y), len(x)), 0.5)


def _smoothed(line: Floats, reach: int) -> Floats:
    """Evens out the grid's steps along a contour, and drops the points that then add nothing."""
    if not reach or len(line) <= 4 * reach:
        return line
    padded = np.pad(line, ((reach, reach), (0, 0)), "edge")
    smooth = np.lib.stride_tricks.sliding_window_view(padded, 2 * reach + 1, axis=0).mean(axis=2)
    return np.vstack([line[0], smooth[reach:-1:reach], line[-1]])
