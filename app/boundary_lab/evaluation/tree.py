"""One full tree on a Dataset, cut off at every depth."""

from dataclasses import dataclass, replace
from functools import cached_property

import numpy as np

from boundary_lab.datasets.dataset import Dataset, Rows
from boundary_lab.evaluation.scores import Scores, best_on_fresh_rows, cross_validate, deal
from boundary_lab.ml.arrays import Bools, Ints, thinned
from boundary_lab.ml.fast.growing import grow
from boundary_lab.ml.fast.splits import TreeRules
from boundary_lab.ml.fast.tree import Tree
from boundary_lab.ml.pruning import prune
from boundary_lab.settings.shared import FULL, TreeSettings

MOST_DEPTHS = 100  # on a slider
FIRST_DEPTHS = 20


@dataclass(frozen=True)
class TreeFit:
    data: Dataset
    settings: TreeSettings
    tree: Tree
    asks_from: Ints  # the least depth limit at which each node asks its question, FULL if none
    validation_mistakes: Ints  # for each node
    scores: Scores  # for each depth from 0 to the full tree's

    @property
    def deepest(self) -> int:
        return int(self.tree.depth[-1])

    @property
    def depth(self) -> int:
        return min(self.settings.depth, self.deepest)

    @cached_property
    def offered(self) -> Ints:
        """The depths that a slider offers: all of them, or for a very deep tree the first ones and a spread."""
        if self.deepest <= MOST_DEPTHS:
            return np.arange(self.deepest + 1)
        return thinned(self.deepest + 1, FIRST_DEPTHS, [*range(FIRST_DEPTHS + 1), self.depth, self.scores.best or 0])

    @property
    def thinning(self) -> str:
        """What a slider says of itself, if it leaves depths out."""
        return f"{len(self.offered)} of {self.deepest + 1:,} depths" * (self.deepest > MOST_DEPTHS)

    def asks(self, depth: int) -> Bools:
        return np.asarray(self.asks_from <= depth)

    @cached_property
    def leaves(self) -> Ints:
        return self.tree.along(self.asks_from, np.ones(len(self.tree), int), self.deepest + 1)

    @cached_property
    def fresh_error(self) -> float | None:
        return best_on_fresh_rows(
            self.data, self.settings.seed, self.scores, lambda x, best: self.tree.predict(x, self.asks(best))
        )


def grow_on(data: Dataset, rows: Rows, rules: TreeRules) -> Tree:
    return grow(replace(data.examples, x=rows.x, y=rows.y), rules)


def first_depths(tree: Tree, alpha: float) -> Ints:
    """The least depth limit at which each node asks. A deeper tree, pruned, keeps all that a shallower did."""
    if alpha == 0:
        return np.where(tree.asks, tree.depth + 1, FULL)
    first = np.full(len(tree), FULL)
    deepest = int(tree.depth[-1])
    # Most depths change nothing, so halve the range for as long as its two ends differ.
    ranges = [(0, deepest, prune(tree, tree.asks, alpha))]
    while ranges:
        low, high, new = ranges.pop()
        if high - low <= 1:
            first[new] = high
        elif new.any():
            middle = (low + high) // 2
            asks = prune(tree, tree.to_depth(middle), alpha)
            ranges += [(low, middle, new & asks), (middle, high, new & ~asks)]
    return first


def fit_tree(data: Dataset, settings: TreeSettings, folds: int = 0, alpha: float = 0.0) -> TreeFit:
    fold_of = deal(data, folds, settings.seed)
    tree = grow(data.examples, settings.tree_rules())
    asks_from, depths = first_depths(tree, alpha), int(tree.depth[-1]) + 1

    def mistakes(fit: Rows, test: Rows) -> Ints:
        other = grow_on(data, fit, tree.rules)
        return other.along(first_depths(other, alpha), other.mistakes(test.x, test.y), depths)

    validation = tree.mistakes(data.validation.x, data.validation.y)
    wrong = [tree.along(asks_from, amounts, depths) for amounts in (tree.training_mistakes, validation)]
    crossed = cross_validate(data.train, fold_of, mistakes)
    scores = Scores(len(data.train), len(data.validation), wrong[0], wrong[1], crossed, simplest_last=False)
    return TreeFit(data, settings, tree, asks_from, validation, scores)
