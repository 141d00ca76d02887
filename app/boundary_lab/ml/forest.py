"""Bagging and random forests: many trees, each grown on a bootstrap sample, and one vote a tree."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass, fields
from itertools import chain, count, islice, repeat
from typing import NamedTuple, Self

import numpy as np

from boundary_lab.ml.arrays import Bools, Floats, Ints, random_stream
from boundary_lab.ml.cancellation import checked
from boundary_lab.ml.fast.chains import can_follow
from boundary_lab.ml.fast.choosing import Examples, RandomFeatures
from boundary_lab.ml.fast.growing import grow_many
from boundary_lab.ml.fast.splits import Runs, TreeRules
from boundary_lab.ml.fast.tree import Tree

# Trees that grow together share their draws of features, so a random forest's links depend on how many do.
MOST_ROWS_AT_ONCE, RANDOM_AT_ONCE, BAGGED_AT_ONCE = 50_000, 25, 75
MOST_NODES_AT_ONCE, MOST_WALKS_AT_ONCE = 20_000, 30_000  # in a grove. More would outgrow the processor's cache
NODE_COLUMNS = [field.name for field in fields(Tree) if field.name not in ("rules", "branch")]


@dataclass(frozen=True)
class Member:
    tree: Tree
    out_of_bag: Bools  # the training rows that its sample missed: about 1/e of them


def bootstraps(rows: int, seed: int) -> Iterator[Ints]:
    """Each has as many rows as there are, drawn with replacement from the `random_stream` of its bag."""
    random = np.random.RandomState(0)
    for number in count():
        random.seed([seed, *f"bag {number}".encode()])  # a tenth of the time that a new stream takes
        yield random.randint(rows, size=rows)


def at_once(rows: int, most: int) -> int:
    """Small trees are far quicker to grow together, and large ones would take too much memory."""
    return max(1, min(MOST_ROWS_AT_ONCE // rows, most))


def grow_forest(examples: Examples, rules: TreeRules, max_features: int, seed: int, usual: int = 0) -> Iterator[Member]:
    """Trees without end, so that a larger forest begins with the smaller one. With all features, this is bagging.

    Trees past the `usual` number wait until they are asked for, where no link depends on their growing earlier.
    """
    rows, is_bagging = len(examples.y), max_features == examples.x.shape[1]
    random = None if is_bagging else RandomFeatures(max_features, random_stream(seed, "features"))
    bags, step = bootstraps(rows, seed), at_once(rows, BAGGED_AT_ONCE if is_bagging else RANDOM_AT_ONCE)
    batches, rest = divmod(usual if is_bagging or can_follow(examples, rules, random) else 0, step)
    for size in chain([step] * batches, [rest] if rest else [], repeat(step)):
        samples = list(islice(bags, size))
        for tree, sample in zip(grow_many(examples, rules, samples, random), samples, strict=True):
            yield Member(tree, np.bincount(sample, minlength=rows) == 0)


class Grove(NamedTuple):
    """Some trees as one, under a root that asks nothing, so that one pass serves them all."""

    joined: Tree
    owner: Ints  # each node's tree, by its number in the forest. −1 at the root

    @classmethod
    def of(cls, trees: Sequence[Tree], first: int) -> Self:
        runs = Runs(np.array([len(tree) for tree in trees]))
        nodes = {name: np.concatenate([getattr(tree, name) for tree in trees]) for name in NODE_COLUMNS}
        order = nodes["depth"].astype(np.min_scalar_type(nodes["depth"].max())).argsort(kind="stable")
        number = np.empty_like(order)
        number[order] = np.arange(1, len(order) + 1)
        nodes["parent"] = np.where(nodes["depth"], number.take(nodes["parent"] + runs.starts.repeat(runs.sizes)), 0)
        nodes |= {"depth": nodes["depth"] + 1, "owner": first + runs.node}
        order = np.append(order[-1], order)  # the root starts as the copy of a leaf
        nodes = {name: column.take(order, axis=0) for name, column in nodes.items()}
        nodes["parent"][0], nodes["depth"][0], nodes["owner"][0] = -1, 0, -1
        starts = zip(runs.starts, trees, strict=True)
        branch = {number.item(start + node): ways for start, tree in starts for node, ways in tree.branch.items()}
        owner = nodes.pop("owner")
        return cls(Tree(trees[0].rules, branch=branch, **nodes), owner)


def groves_of(trees: Sequence[Tree]) -> list[Grove]:
    step = max(1, MOST_NODES_AT_ONCE // max(map(len, trees)))
    return [Grove.of(trees[first : first + step], first) for first in checked(range(0, len(trees), step))]


def predictions(groves: Sequence[Grove], x: Floats) -> Iterator[Ints]:
    """Each tree's, in turn."""
    for joined, _ in groves:
        roots = np.array(joined.children(0))
        step = max(1, MOST_WALKS_AT_ONCE // max(len(x), 1))
        for first in checked(range(0, len(roots), step)):
            yield from joined.prediction.take(joined.walk(roots[first : first + step], x, joined.asks))


class Ballot:
    """The votes so far, for each of some rows."""

    def __init__(self, rows: int, n_classes: int) -> None:
        self.votes = np.zeros((rows, n_classes), np.int32)
        self._first_class = np.arange(rows) * n_classes

    def add(self, predicted: Ints, voting: Bools | None = None) -> None:
        """One tree's votes: on every row, or only on those marked."""
        self.votes.ravel()[self._first_class + predicted] += 1 if voting is None else voting

    @property
    def winner(self) -> Ints:
        """A tie goes to the first class."""
        return np.asarray(self.votes.argmax(axis=1))

    @property
    def has_votes(self) -> Bools:
        return np.asarray(self.votes.any(axis=1))


def vote(trees: list[Tree], x: Floats, n_classes: int) -> Ballot:
    ballot = Ballot(len(x), n_classes)
    for predicted in predictions(groves_of(trees), x):
        ballot.add(predicted)
    return ballot
