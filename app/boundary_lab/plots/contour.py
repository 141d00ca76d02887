"""The line along which values on a grid pass a level."""

import numpy as np
from contourpy import contour_generator

from boundary_lab.ml.arrays import Floats


def contour(x: Floats, y: Floats, values: Floats, level: float) -> list[tuple[Floats, Floats]]:
    """The (xs, ys) of each separate piece."""
    pieces = contour_generator(x, y, values, line_type="Separate").lines(level)
    lines = (_smoothed(np.asarray(piece), len(x) // 100) for piece in pieces)
    return [(line[:, 0], line[:, 1]) for line in lines]


def _smoothed(line: Floats, reach: int) -> Floats:
    """Evens out the grid's steps along a contour, and drops the points that then add nothing."""
    if not reach or len(line) <= 4 * reach:
        return line
    padded = np.pad(line, ((reach, reach), (0, 0)), "edge")
    smooth = np.lib.stride_tricks.sliding_window_view(padded, 2 * reach + 1, axis=0).mean(axis=2)
    return np.vstack([line[0], smooth[reach:-1:reach], line[-1]])
