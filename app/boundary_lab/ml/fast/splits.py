"""The questions that can be asked at a node, and the gain of each.

One sort and a running count score every threshold. Many nodes are scored in one pass: their rows lie
one node after another, each node's in ascending order of the feature.
"""

from dataclasses import dataclass
from functools import cached_property
from typing import Literal

import numpy as np

from boundary_lab.ml.arrays import Array, Bools, Floats, Ints
from boundary_lab.ml.impurity import Criterion, gain, impurity, size

Thresholds = Literal["midpoints", "observed", "grid", "changes"]
Test = Literal["le", "lt"]
Branches = Literal["subset", "each"]
Rank = Literal["gain", "ratio"]

GRID_STEPS = 10
MOST_VALUES_FOR_ALL_SUBSETS = 12
POWERS = 10.0 ** np.arange(23.0)  # the powers of ten that a float holds exactly


@dataclass(frozen=True)
class TreeRules:
    criterion: Criterion = "entropy"
    thresholds: Thresholds = "midpoints"
    test: Test = "le"
    branches: Branches = "subset"
    rank: Rank = "gain"
    min_leaf: int = 1
    min_split: int = 2
    min_gain: float = 0.0
    purity: float = 1.0
    max_depth: int | None = None


class Runs:
    """Where each node's rows lie."""

    def __init__(self, sizes: Ints) -> None:
        self.sizes, self.ends = sizes, sizes.cumsum()
        self.starts = self.ends - sizes

    @cached_property
    def node(self) -> Ints:
        return np.arange(len(self.sizes)).repeat(self.sizes)


@dataclass(frozen=True)
class Candidates:
    """Questions on one feature. A number has thresholds. A category has a branch for each of its values."""

    sides: Array  # (sums, branches, questions), yes first
    gain: Floats
    threshold: Floats
    branch: Ints | None = None  # (questions, category values), −1 for a value that the node lacks

    def __len__(self) -> int:
        return len(self.gain)

    def __getitem__(self, which: list[int] | Ints) -> "Candidates":
        branch = None if self.branch is None else self.branch[which]
        return Candidates(self.sides[..., which], self.gain[which], self.threshold[which], branch)

    def __add__(self, other: "Candidates") -> "Candidates":
        branch = None if self.branch is None or other.branch is None else np.vstack([self.branch, other.branch])
        sides = np.concatenate([self.sides, other.sides], axis=-1)
        return Candidates(sides, np.append(self.gain, other.gain), np.append(self.threshold, other.threshold), branch)

    def rows(self, criterion: Criterion) -> Ints:
        return size(self.sides, criterion)


def answers_yes(values: Floats, threshold: Floats | float, test: Test) -> Bools:
    return np.asarray(values <= threshold if test == "le" else values < threshold)


def row_sums(y: Array, n_classes: int) -> Array:
    """What each row adds to a node's sums: a 1 for its class or, with no classes, 1, y and y²."""
    if n_classes:
        return np.asarray(y == np.arange(n_classes)[:, None])
    return np.array([np.ones(len(y)), y, y * y])


def place_cuts(values: Floats, y: Array, runs: Runs, rules: TreeRules) -> tuple[Ints, Ints, Floats | None]:
    """Each candidate's node, and the position of its first row that answers no.

    Also the thresholds, where they do not follow from the two values at the cut.
    """
    if rules.thresholds == "grid":
        return _grid_cuts(values, runs, rules.test)
    steps_up = np.zeros(len(values), bool)
    np.greater(values[1:], values[:-1], out=steps_up[1:])
    steps_up[runs.starts] = False
    if rules.thresholds == "changes":
        new_value = steps_up.copy()
        new_value[runs.starts] = True
        firsts = np.flatnonzero(new_value)
        least, most = np.minimum.reduceat(y, firsts), np.maximum.reduceat(y, firsts)
        steps_up[firsts[1:]] &= (least[1:] != most[:-1]) | (most[1:] != least[:-1])
    position = steps_up.nonzero()[0]
    return runs.node.take(position), position, None


def threshold_between(low: Floats, high: Floats, rules: TreeRules) -> Floats:
    """A threshold that sends `low` to yes and `high` to no."""
    observed = low if rules.test == "le" else high
    if rules.thresholds == "observed":
        return observed
    middle = _as_decimal(low / 2 + high / 2, np.maximum(np.abs(low), np.abs(high)))
    return np.where((low < middle) & (middle < high), middle, observed)


def sides_of_cuts(sums: Array, runs: Runs, cuts: Ints, position: Ints) -> Array:
    """The sums of each cut's yes side and no side, from one running total. `cuts` is each node's number of them."""
    running = np.zeros((len(sums), sums.shape[1] + 1), float if sums.dtype.kind == "f" else np.int32)
    sums.cumsum(axis=1, dtype=running.dtype, out=running[:, 1:])
    at_cut = running.take(position, axis=1)
    sides = np.empty((len(sums), 2, len(position)), running.dtype)
    np.subtract(at_cut, running.take(runs.starts, axis=1).repeat(cuts, axis=1), out=sides[:, 0])
    np.subtract(running.take(runs.ends, axis=1).repeat(cuts, axis=1), at_cut, out=sides[:, 1])
    return sides


def number_candidates(
    values: Floats, y: Array, n_classes: int, rules: TreeRules, thresholds: Floats | None = None
) -> Candidates:
    """Every candidate of one node, or the given thresholds, those with an empty side included."""
    order = np.argsort(values, kind="stable")
    values, y, runs = values[order], y[order], Runs(np.array([len(values)]))
    if thresholds is None:
        _, position, thresholds = place_cuts(values, y, runs, rules)
        if rules.thresholds == "observed" and len(position):
            thresholds = np.unique(values)
        elif thresholds is None:
            thresholds = threshold_between(values[position - 1], values[position], rules)
    position = np.searchsorted(values, thresholds, side="right" if rules.test == "le" else "left")
    sums = row_sums(y, n_classes)
    sides = sides_of_cuts(sums, runs, np.array([len(position)]), position).astype(float)
    parent = impurity(sums.sum(axis=1), rules.criterion)
    return Candidates(sides, gain(parent, sides, rules.criterion), thresholds)


def category_candidates(
    codes: Floats, sums: Array, n_values: int, rules: TreeRules, subset: Ints | None = None
) -> Candidates:
    """The ways to divide one node by a category: into two subsets (CART), or a branch a value (ID3).

    With `subset`, only the question to which those values answer yes.
    """
    present, value = np.unique(codes.astype(np.intp), return_inverse=True)
    by_value = np.array([np.bincount(value, weights=row, minlength=len(present)) for row in sums])
    division: Array
    sides: Array
    if len(present) < 2 and subset is None:
        division, sides = np.empty((0, len(present)), np.intp), np.empty((len(sums), 2, 0))
    elif rules.branches == "each":
        division, sides = np.arange(len(present))[None], by_value[:, :, None]
    else:
        yes = _subsets(by_value, rules.criterion) if subset is None else np.isin(present, subset)[None]
        division, sides = ~yes, np.stack([by_value @ yes.T, by_value @ ~yes.T], axis=1)
    branch = np.full((len(division), n_values), -1, np.int16)
    branch[:, present] = division
    gains = gain(impurity(by_value.sum(axis=1), rules.criterion), sides, rules.criterion)
    return Candidates(sides, gains, np.full(len(gains), np.nan), branch)


def _subsets(by_value: Array, criterion: Criterion) -> Bools:
    """The yes sides to try, as (subsets, values). The side with fewer values is called yes."""
    count = by_value.shape[1]
    if count <= MOST_VALUES_FOR_ALL_SUBSETS:
        yes = (np.arange(1, 2 ** (count - 1))[:, None] >> np.arange(count) & 1).astype(bool)
    else:
        # Values in order of one class's share. With two classes the best subset is always such a prefix.
        shares = (by_value[1:2] if criterion == "variance" else by_value) / size(by_value, criterion)
        ranks = np.argsort(np.argsort(shares[:1] if len(shares) == 2 else shares, kind="stable"))
        yes = (ranks[:, None, :] < np.arange(1, count)[:, None]).reshape(-1, count)
    return np.asarray(yes ^ (2 * yes.sum(axis=1, keepdims=True) > count))


def _grid_cuts(values: Floats, runs: Runs, test: Test) -> tuple[Ints, Ints, Floats]:
    low, high = values[runs.starts], values[runs.ends - 1]
    step = np.arange(GRID_STEPS + 1)[:, None] / GRID_STEPS
    grid = _as_decimal(low + (high - low) * step, np.maximum(np.abs(low), np.abs(high)))
    grid[0], grid[-1] = low, high
    grid = np.clip(grid, low, high)
    yes = [np.add.reduceat(answers_yes(values, line[runs.node], test), runs.starts, dtype=int) for line in grid]
    varies = np.flatnonzero(high > low)
    position = (np.array(yes) + runs.starts).T[varies]
    return np.repeat(varies, GRID_STEPS + 1), position.ravel(), grid.T[varies].ravel()


def _as_decimal(values: Floats, magnitude: Floats) -> Floats:
    """Halfway between 0.1 and 0.2 is 0.15, and a row at 0.15 must be on it. Floats alone are a hair off."""
    places = 14 - np.floor(np.log10(np.maximum(magnitude, 1e-300)))
    power = POWERS.take(places.astype(np.intp), mode="clip")
    rounded = np.rint(values * power) / power
    return np.where(np.abs(rounded - values) <= 2 * np.spacing(magnitude), rounded, values)
