"""Bagging and random forests: many trees, each grown on a bootstrap sample, and one vote a tree."""

from collections.abc import Iterator
from dataclasses import dataclass
from itertools import count

import numpy as np

from boundary_lab.ml.arrays import Bools, Floats, Ints, random_stream
from boundary_lab.ml.cancellation import checkpoint
from boundary_lab.ml.fast.choosing import Examples, RandomFeatures
from boundary_lab.ml.fast.growing import grow_many
from boundary_lab.ml.fast.splits import TreeRules
from boundary_lab.ml.fast.tree import Tree

# Small trees are far quicker to grow together, and large ones would take too much memory.
MOST_TREES_AT_ONCE, MOST_ROWS_AT_ONCE = 25, 50_000


@dataclass(frozen=True)
class Member:
    tree: Tree
    out_of_bag: Bools  # the training rows that its sample missed: about 1/e of them


def bootstrap(rows: int, seed: int, number: int) -> Ints:
    """As many rows as there are, drawn with replacement."""
    return random_stream(seed, f"bag {number}").randint(rows, size=rows)


def grow_forest(examples: Examples, rules: TreeRules, max_features: int, seed: int) -> Iterator[Member]:
    """Trees without end, so that a larger forest begins with the smaller one. With all features, this is bagging."""
    rows = len(examples.y)
    at_once = int(np.clip(MOST_ROWS_AT_ONCE // rows, 1, MOST_TREES_AT_ONCE))
    is_bagging = max_features == examples.x.shape[1]
    random = None if is_bagging else RandomFeatures(max_features, random_stream(seed, "features"))
    for first in count(0, at_once):
        samples = [bootstrap(rows, seed, first + i) for i in range(at_once)]
        for tree, sample in zip(grow_many(examples, rules, samples, random), samples, strict=True):
            yield Member(tree, np.bincount(sample, minlength=rows) == 0)


class Ballot:
    """The votes so far, for each of some rows."""

    def __init__(self, rows: int, n_classes: int) -> None:
        self.votes = np.zeros((rows, n_classes), np.int32)

    def add(self, predicted: Ints, voting: Bools | None = None) -> None:
        """One tree's votes: on every row, or only on those marked."""
        rows = np.arange(len(predicted)) if voting is None else np.flatnonzero(voting)
        self.votes[rows, predicted[rows]] += 1

    @property
    def winner(self) -> Ints:
        """A tie goes to the first class."""
        return np.asarray(self.votes.argmax(axis=1))

    @property
    def has_votes(self) -> Bools:
        return np.asarray(self.votes.any(axis=1))


def vote(trees: list[Tree], x: Floats, n_classes: int) -> Ballot:
    ballot = Ballot(len(x), n_classes)
    for tree in trees:
        checkpoint()
        ballot.add(tree.predict(x))
    return ballot
