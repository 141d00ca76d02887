"""Linear classifiers on a plane: predict sign(wᵀx + b), for labels of +1 and −1.

A line is the three numbers (w₁, w₂, b), and several lines are the rows of an array.
"""

from collections.abc import Iterator
from typing import Literal

import numpy as np

from boundary_lab.ml.arrays import Array, Bools, Floats, Ints
from boundary_lab.ml.cancellation import checkpoint
from boundary_lab.ml.distance import EPSILON

SignZero = Literal["negative", "positive"]

BLOCK = 500_000  # line-point pairs held in memory at once
NARROWEST_STEP = 1e-11  # in degrees. Anything narrower is rounding


def direction(degrees: Floats) -> Floats:
    """Unit vectors, anticlockwise from the first axis. At 90° the first part is exactly 0."""
    w = np.column_stack([np.cos(np.radians(degrees)), np.sin(np.radians(degrees))])
    return np.where(np.abs(w) < 2 * EPSILON, 0.0, w)


def angle_of(w: Floats) -> Floats:
    """In degrees, from 0 to 360."""
    return np.asarray(np.degrees(np.arctan2(w[..., 1], w[..., 0])) % 360)


def says_positive(lines: Floats, x: Floats, sign_zero: SignZero) -> Bools:
    """(lines, rows). A point that misses a line by rounding alone is on it."""
    score = lines[:, :2] @ x.T + lines[:, 2:]
    rounding = 4 * EPSILON * (np.abs(lines[:, :2]) @ np.abs(x.T))
    return np.asarray(score > rounding if sign_zero == "negative" else score >= -rounding)


def mistakes(lines: Floats, x: Floats, y: Ints, sign_zero: SignZero) -> Ints:
    """How many rows each line gets wrong. Divided by the number of rows, that is the 0-1 loss."""
    return np.concatenate([(says_positive(some, x, sign_zero) != (y > 0)).sum(axis=1) for some in _blocks(lines, x)])


def least_squares(x: Floats, y: Array, *, intercept: bool) -> Floats:
    """The (w, b) with the least mean of (wᵀx + b − y)²."""
    # The best b puts the mean x at the mean y, so w can be found from centred rows.
    centre, level = (_mean(x), y.mean()) if intercept else (np.zeros(x.shape[1]), 0.0)
    centred = x - centre
    unit = np.abs(centred).max(axis=0)  # or a feature in tiny units would pass for rounding error
    unit[unit == 0] = 1
    w = np.linalg.lstsq(centred / unit, y - level, rcond=None)[0] / unit
    return np.append(w, level - w @ centre)


def squared_loss(w: Floats, x: Floats, y: Ints, *, intercept: bool) -> tuple[Floats, Floats]:
    """For each direction w, the squared loss at its best length (and best b), and that length.

    A length is never negative, so a w that points the wrong way does best at length 0.
    """
    x, target = (x - _mean(x), y - y.mean()) if intercept else (x, y.astype(float))
    losses, lengths = [], []
    for some in _blocks(w, x):
        along = some @ x.T
        agreement, size = np.maximum(along @ target, 0), (along**2).sum(axis=1)
        length = np.divide(agreement, size, out=np.zeros(len(some)), where=size > 0)
        losses.append(np.maximum(target @ target - length * agreement, 0) / len(y))
        lengths.append(length)
    return np.concatenate(losses), np.concatenate(lengths)


def best_intercepts(w: Floats, x: Floats, y: Ints) -> Floats:
    """For each direction w, the b with the fewest mistakes: sort the rows along w, and try every gap."""
    found = []
    for some in _blocks(w, x):
        along = some @ x.T
        order = np.argsort(along, axis=1)
        along = np.take_along_axis(along, order, axis=1)
        rounding = 16 * EPSILON * (np.abs(some) @ np.abs(x).max(axis=0))[:, None]
        beyond = np.maximum(0.05 * (along[:, -1:] - along[:, :1]), np.maximum(4 * rounding, 1e-100))
        ends = np.hstack([along[:, :1] - beyond, along, along[:, -1:] + beyond])
        # As the line passes a row, a positive one turns wrong and a negative one turns right.
        change = np.pad(np.cumsum(y[order], axis=1), ((0, 0), (1, 0)))
        gap = np.where(np.diff(ends, axis=1) > rounding, change, len(y) + 1).argmin(axis=1)
        each = np.arange(len(some))
        found.append(-(ends[each, gap] + ends[each, gap + 1]) / 2)
    return np.concatenate(found)


def lowest_step(x: Floats, y: Ints) -> tuple[float, float]:
    """The widest range of angles with the fewest mistakes, for a line through the origin.

    A row is right while w is within 90° of y·x, so the loss changes at two angles a row. Walking
    through them in order works on a plane. With many features there is no such order to walk.
    """
    towards = angle_of((x * y[:, None])[x.any(axis=1)])
    if not len(towards):
        return 0.0, 360.0
    edges = np.concatenate([towards - 90, towards + 90]) % 360
    order = np.argsort(edges)
    height = np.cumsum(np.repeat([-1, 1], len(towards))[order])  # the mistakes, less some constant
    start = edges[order]
    width = np.diff(start, append=start[0] + 360)
    real = np.flatnonzero(width > NARROWEST_STEP)
    best = real[np.lexsort((-width[real], height[real]))[0]]
    return float(start[best]), float(start[best] + width[best])


def nearest_number(line: Floats, x: Floats, numbers: Ints) -> Ints:
    """Least squares as a classifier of classes numbered from 1: the class whose number is nearest to wᵀx + b."""
    rounded = np.clip(np.floor(x @ line[:-1] + line[-1] + 0.5), 1, len(numbers)).astype(int)
    return np.asarray(np.argsort(numbers)[rounded - 1])


def _mean(x: Floats) -> Floats:
    """Exact for a feature that never varies, which then centres to nothing."""
    return np.asarray(x[0] + (x - x[0]).mean(axis=0))


def _blocks(lines: Floats, x: Floats) -> Iterator[Floats]:
    size = max(1, BLOCK // max(len(x), 1))
    for start in range(0, len(lines), size):
        checkpoint()
        yield lines[start : start + size]
