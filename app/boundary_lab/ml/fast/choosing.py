"""Choosing questions: those that a node offers, and the best for every node of a level at once."""

from collections.abc import Sequence
from dataclasses import dataclass, field
from typing import NamedTuple, Self

import numpy as np

from boundary_lab.ml.arrays import Array, Bools, Floats, Ints
from boundary_lab.ml.cancellation import checked
from boundary_lab.ml.fast.splits import (
    Candidates,
    Runs,
    TreeRules,
    category_candidates,
    number_candidates,
    place_cuts,
    row_sums,
    sides_of_cuts,
)
from boundary_lab.ml.impurity import TIE, Criterion, first_best, gain, gain_ratio, impurity, left_over, size

CELLS_AT_ONCE = 16_000  # rows × features. Fewer calls are quicker, until the arrays outgrow the processor's cache


@dataclass(frozen=True)
class Examples:
    """Training rows. A category is held as the number of its value."""

    x: Floats  # (rows, features)
    y: Array
    n_classes: int  # 0 when y is a measurement
    n_values: Sequence[int] = ()  # for each feature, a category's number of values, or 0 for a number

    def values_of(self, feature: int) -> int:
        return self.n_values[feature] if self.n_values else 0


class Level(NamedTuple):
    """Nodes that may still ask a question. They are of one depth, unless a chain was followed."""

    depth: Ints
    runs: Runs
    orders: Ints  # (features, rows): node after node, each node's rows ascending in the feature
    columns: Floats  # (features, rows)
    y: Array  # a measurement is taken from its node's mean, which keeps the variance exact
    sums: Array  # (sums, nodes)
    criterion: Criterion

    @property
    def impurity(self) -> Floats:
        return impurity(self.sums, self.criterion)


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

    def subsets(self, features: int, nodes: int) -> list[list[int]]:
        """The same for nodes at which every feature offers a question."""
        if self.most == 1:
            alone = [[feature] for feature in range(features)]
            return [alone[feature] for feature in self.random.randint(features, size=nodes).tolist()]
        return list(np.sort(self.random.random_sample((nodes, features)).argsort()[:, : self.most]).tolist())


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
    """Each feature puts up its best question, and the best of those is asked.

    Unless it is on a grid, a threshold is the observed value next to the cut.
    """
    runs, (features, rows), count = level.runs, level.orders.shape, len(level.depth)
    tie = TIE if examples.n_classes else TIE * level.impurity
    gains, ratios, thresholds = found = np.full((3, features, count), -np.inf)
    branches: dict[tuple[int, int], Ints] = {}
    # A running total of measurements rounds less over one feature alone.
    step = max(1, CELLS_AT_ONCE // rows) if examples.n_classes and not any(examples.n_values) else 1
    for feature in checked(range(0, features, step)):
        if n_values := examples.values_of(feature):
            values, y = level.columns[feature].take(level.orders[feature]), level.y.take(level.orders[feature])
            sums, ties, thresholds[feature] = row_sums(y, examples.n_classes), np.broadcast_to(tie, count), np.nan
            for node in checked(np.flatnonzero(values[runs.starts] < values[runs.ends - 1]).tolist()):
                run = slice(runs.starts[node], runs.ends[node])
                offered = category_candidates(values[run], sums[:, run], n_values, rules)
                if offered.branch is not None and (best := best_candidate(offered, rules, ties[node])) is not None:
                    gains[feature, node], branches[feature, node] = offered.gain[best], offered.branch[best].copy()
                    ratios[feature, node] = gain_ratio(offered.gain[best], offered.rows(rules.criterion)[:, best])
        else:
            _best_cuts(
                level, slice(feature, feature + step), examples, rules, tie, found.reshape(3, -1)[:, feature * count :]
            )
    if random:
        gains = np.where(random.among(np.isfinite(gains)), gains, -np.inf)
    scores = standings(gains, ratios, rules, tie)
    winner = first_best(scores, tie)
    won = winner * count + np.arange(count)
    asks = np.isfinite(scores.take(won))
    if rules.min_gain:
        asks &= gains.take(won) >= rules.min_gain - TIE
    return Questions(
        np.where(asks, winner, -1),
        np.where(asks, thresholds.take(won), np.nan),
        {node: branch for (feature, node), branch in branches.items() if asks[node] and winner[node] == feature},
    )


def _best_cuts(
    level: Level, features: slice, examples: Examples, rules: TreeRules, tie: Floats | float, out: Floats
) -> None:
    """Puts the gain, gain ratio and threshold of each best cut in `out`, which is (3, features × nodes).

    The numeric features lie end to end, as though each had nodes of its own.
    """
    orders, columns, count = level.orders[features], level.columns[features], len(level.depth)
    runs = level.runs if len(orders) == 1 else Runs(np.concatenate([level.runs.sizes] * len(orders)))
    values = np.concatenate([column.take(order) for column, order in zip(columns, orders, strict=True)])
    y = level.y.take(orders).ravel()
    node, position, thresholds = place_cuts(values, y, runs, rules)
    if rules.min_leaf > 1 or thresholds is not None:
        keep = usable(np.array([position - runs.starts[node], runs.ends[node] - position]), rules)
        node, position = node[keep], position[keep]
        thresholds = None if thresholds is None else thresholds[keep]
    cuts = np.bincount(node, minlength=len(runs.sizes))
    nodes = cuts.nonzero()[0]
    sides = sides_of_cuts(row_sums(y, examples.n_classes), runs, cuts, position)
    left, offers, rows = left_over(sides, rules.criterion), Runs(cuts[nodes]), runs.sizes[nodes]
    good_enough = np.minimum.reduceat(left, offers.starts) + rows * (tie if isinstance(tie, float) else tie[nodes])
    tied = (left <= good_enough.repeat(offers.sizes)).nonzero()[0]
    best = tied[tied.searchsorted(offers.starts)]  # the lowest threshold comes first
    out[2, nodes] = values[position[best] - (rules.test == "le")] if thresholds is None else thresholds[best]
    if rules.rank == "gain" and not rules.min_gain and not any(examples.n_values):
        out[0, nodes] = -left[best] / rows  # the node's own impurity is the same for every feature
    else:
        sides = sides[..., best].astype(float)
        out[0, nodes] = gain(level.impurity[nodes % count], sides, rules.criterion)
        out[1, nodes] = gain_ratio(out[0, nodes], size(sides, rules.criterion))
