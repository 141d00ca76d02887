"""Choosing questions: those that a node offers, and the best for every node of a level at once."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass, field
from typing import Self

import numpy as np

from boundary_lab.ml.arrays import Array, Bools, Floats, Ints
from boundary_lab.ml.cancellation import checked, checkpoint
from boundary_lab.ml.fast.splits import (
    Candidates,
    Runs,
    TreeRules,
    category_candidates,
    number_candidates,
    place_cuts,
    row_sums,
    sides_of_cuts,
    threshold_between,
)
from boundary_lab.ml.impurity import TIE, first_best, gain, gain_ratio, size


@dataclass(frozen=True)
class Examples:
    """Training rows. A category is held as the number of its value."""

    x: Floats  # (rows, features)
    y: Array
    n_classes: int  # 0 when y is a measurement
    n_values: Sequence[int] = ()  # for each feature, a category's number of values, or 0 for a number

    def values_of(self, feature: int) -> int:
        return self.n_values[feature] if self.n_values else 0


@dataclass(frozen=True)
class Level:
    """Nodes that may still ask a question. They are of one depth, unless a chain was followed."""

    depth: Ints
    runs: Runs
    orders: list[Ints]  # for each feature: the rows, node after node, ascending in that feature
    columns: Floats  # (features, rows)
    y: Array  # a measurement is taken from its node's mean, which keeps the variance exact
    impurity: Floats


@dataclass
class Questions:
    """One question for each node of a level, or none where `feature` is −1."""

    feature: Ints
    threshold: Floats
    branch: dict[int, Ints] = field(default_factory=dict)

    @classmethod
    def none(cls, nodes: int) -> Self:
        return cls(np.full(nodes, -1), np.full(nodes, np.nan))


@dataclass(frozen=True)
class RandomFeatures:
    """In a random forest each node draws its own features, from those that can split it."""

    most: int
    random: np.random.RandomState

    def among(self, offering: Bools) -> Bools:
        """Those to consider, of the (features, nodes) that offer a question."""
        luck = np.where(offering, self.random.random_sample(offering.shape), np.inf)
        return np.asarray(offering & (luck <= np.sort(luck, axis=0)[self.most - 1]))

    def subsets(self, features: int) -> Iterator[list[int]]:
        """The draws of one node after another, where every feature offers a question."""
        while True:
            yield from np.sort(self.random.random_sample((128, features)).argsort()[:, : self.most]).tolist()


def usable(rows: Ints, rules: TreeRules) -> Bools:
    """Whether every branch keeps `min_leaf` rows, and so none is empty. `rows` is (branches, questions)."""
    return np.asarray(rows.min(axis=0) >= rules.min_leaf)


def candidates(examples: Examples, rules: TreeRules, rows: Ints, feature: int, only: Array | None = None) -> Candidates:
    """One feature's questions about some rows. `only` gives the thresholds, or the values that answer yes."""
    values, y = examples.x[rows, feature], examples.y[rows]
    if n_values := examples.values_of(feature):
        return category_candidates(values, row_sums(y, examples.n_classes), n_values, rules, only)
    return number_candidates(values, y, examples.n_classes, rules, only)


def best_candidate(found: Candidates, rules: TreeRules, tie: float = TIE) -> int | None:
    """The usable candidate with the largest gain, and the first of equals."""
    gains = np.where(usable(found.rows(rules.criterion), rules), found.gain, -np.inf)
    if not np.isfinite(gains).any():
        return None
    return int(first_best(gains, tie))


def standings(gains: Floats, ratios: Floats, rules: TreeRules, tie: Floats | float = TIE) -> Floats:
    """What each feature's best question competes with, or −∞ if it may not win. Features run along the first axis.

    Parting one row from the rest can have a large ratio and next to no gain, so C4.5 wants at least the mean gain.
    """
    if rules.rank == "gain":
        return gains
    offered = np.isfinite(gains)
    mean = gains.sum(axis=0, where=offered) / np.maximum(offered.sum(axis=0), 1)
    return np.where(gains >= mean - tie, ratios, -np.inf)


def best_questions(level: Level, examples: Examples, rules: TreeRules, random: RandomFeatures | None) -> Questions:
    """Each feature puts up its best question, and the best of those is asked."""
    count = len(level.impurity)
    tie = TIE * (level.impurity if rules.criterion == "variance" else np.ones(count))
    gains = np.full((len(level.orders), count), -np.inf)
    ratios, thresholds = gains.copy(), np.full(gains.shape, np.nan)
    branches: dict[tuple[int, int], Ints] = {}
    for feature, order in enumerate(level.orders):
        checkpoint()
        values, y = level.columns[feature].take(order), level.y.take(order)
        sums = row_sums(y, examples.n_classes)
        if n_values := examples.values_of(feature):
            varies = values[level.runs.starts] < values[level.runs.ends - 1]
            for node in checked(np.flatnonzero(varies).tolist()):
                run = slice(level.runs.starts[node], level.runs.ends[node])
                found = category_candidates(values[run], sums[:, run], n_values, rules)
                if found.branch is not None and (best := best_candidate(found, rules, tie[node])) is not None:
                    gains[feature, node], branches[feature, node] = (found.gain[best], found.branch[best].copy())
                    ratios[feature, node] = gain_ratio(found.gain[best], found.rows(rules.criterion)[:, best])
        else:
            nodes, best_gains, rows, cuts = _best_cuts(values, y, sums, level, rules, tie)
            gains[feature, nodes], thresholds[feature, nodes] = best_gains, cuts
            if rules.rank == "ratio":
                ratios[feature, nodes] = gain_ratio(best_gains, rows)
    if random:
        gains = np.where(random.among(np.isfinite(gains)), gains, -np.inf)
    scores = standings(gains, ratios, rules, tie)
    winner, nodes = first_best(scores, tie), np.arange(count)
    asks = np.isfinite(scores[winner, nodes]) & (gains[winner, nodes] >= rules.min_gain - TIE)
    return Questions(
        np.where(asks, winner, -1),
        np.where(asks, thresholds[winner, nodes], np.nan),
        {node: branch for (feature, node), branch in branches.items() if asks[node] and winner[node] == feature},
    )


def _best_cuts(
    values: Floats, y: Array, sums: Array, level: Level, rules: TreeRules, tie: Floats
) -> tuple[Ints, Floats, Ints, Floats]:
    """The nodes that a numeric feature can split, with the gain, side sizes and threshold of their best cut."""
    runs = level.runs
    node, position, thresholds = place_cuts(values, y, runs, rules)
    if rules.min_leaf > 1 or thresholds is not None:
        keep = usable(np.array([position - runs.starts[node], runs.ends[node] - position]), rules)
        node, position = node[keep], position[keep]
        thresholds = None if thresholds is None else thresholds[keep]
    sides = sides_of_cuts(sums, runs, node, position)
    gains = gain(level.impurity[node], sides, rules.criterion)
    top = np.full(len(tie), -np.inf)
    np.maximum.at(top, node, gains)
    tied = np.flatnonzero(gains >= (top - tie)[node])
    best = tied[np.diff(node[tied], prepend=-1) > 0]  # the lowest threshold comes first
    if thresholds is None:
        cuts = threshold_between(values[position[best] - 1], values[position[best]], rules)
    else:
        cuts = thresholds[best]
    return node[best], gains[best], size(sides[..., best], rules.criterion), cuts
