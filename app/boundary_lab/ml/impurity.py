"""How mixed a set of rows is, and how much a question unmixes it.

Every function takes sums over rows along its first axis, and keeps any further axes. For classes the sums
are class counts. For `variance` they are the count, the sum and the sum of squares.
"""

from functools import cache
from typing import Literal

import numpy as np

from boundary_lab.ml.arrays import Array, Floats

Criterion = Literal["entropy", "gini", "error", "variance"]

TIE = 1e-12  # gains closer than this are equal


def entropy(p: Floats) -> Floats:
    """H = −Σ p log₂ p, in bits."""
    return np.asarray(0.0 - (p * np.log2(p + (p == 0))).sum(axis=0))


def gini(p: Floats) -> Floats:
    """G = Σ p (1 − p): the chance that two rows drawn at random differ in class."""
    return np.asarray((p * (1 - p)).sum(axis=0))


def misclassification(p: Floats) -> Floats:
    """E = 1 − max p: the share that the largest class gets wrong."""
    return np.asarray(p.sum(axis=0) - p.max(axis=0))


OF_SHARES = {"entropy": entropy, "gini": gini, "error": misclassification}


def size(sums: Array, criterion: Criterion) -> Array:
    return np.asarray(sums[0] if criterion == "variance" else sums.sum(axis=0))


def impurity(sums: Array, criterion: Criterion) -> Floats:
    """An empty set is pure."""
    if len(sums) < 8:  # far quicker. From 8 on, the layout would change the order of NumPy's additions
        sums = np.ascontiguousarray(sums)
    means = sums / np.maximum(size(sums, criterion), 1)
    if criterion == "variance":
        return np.asarray(np.maximum(means[2] - means[1] ** 2, 0))
    return OF_SHARES[criterion](means)


def gain(parent_impurity: Floats | float, sides: Array, criterion: Criterion) -> Floats:
    """The parent's impurity less its children's, each weighted by its share. `sides` is (sums, sides, …)."""
    rows = size(sides, criterion)
    remaining = (rows * impurity(sides, criterion)).sum(axis=0) / rows.sum(axis=0)
    return without_dust(parent_impurity - remaining, parent_impurity)


def left_over(sides: Array, criterion: Criterion) -> Floats:
    """Rows × impurity, summed over two sides that are not empty. From whole counts, it needs no shares."""
    rows = sides[0] if criterion == "variance" else np.add.reduce(sides, dtype=sides.dtype)
    if criterion == "entropy":
        table = _n_log_n(int(rows.max(initial=0)).bit_length())
        each = table.take(rows)
        for counts in sides:
            each -= table.take(counts)
    elif criterion == "gini":
        each = rows - np.add.reduce(np.square(sides, dtype=float)) / rows
    else:
        each = rows * impurity(sides, criterion) if criterion == "variance" else rows - np.maximum.reduce(sides)
    return np.asarray(each[0] + each[1])


@cache
def _n_log_n(bits: int) -> Floats:
    n = np.arange(2.0**bits)
    return np.asarray(n * np.log2(n.clip(min=1)))


def without_dust(gains: Floats, parent_impurity: Floats | float) -> Floats:
    """Gain is never negative, and what rounding leaves of a zero is zero."""
    return np.where(gains > 1e-14 * parent_impurity, gains, 0.0)


def first_best(scores: Floats, tie: Floats | float = TIE) -> Array:
    """Along the first axis, the position of the largest score, and the first of equals."""
    return np.asarray((scores >= scores.max(axis=0) - tie).argmax(axis=0))


def gain_ratio(gains: Floats, rows: Array) -> Floats:
    """C4.5's ratio: gain over the entropy of the branch sizes, which run along the first axis of `rows`."""
    split_information = entropy(rows / rows.sum(axis=0))
    return np.asarray(gains / np.where(split_information > 0, split_information, np.inf))
