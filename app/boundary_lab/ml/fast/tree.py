"""A decision tree as flat arrays, and how rows walk down it.

Nodes are numbered level by level, so a parent comes before its children, and siblings are neighbours.
A smaller tree is the same arrays with a mask, `asks`, of the nodes that still ask their question.
"""

from dataclasses import dataclass
from functools import cached_property

import numpy as np

from boundary_lab.ml.arrays import Array, Bools, Floats, Ints
from boundary_lab.ml.cancellation import checkpoint
from boundary_lab.ml.fast.splits import TreeRules, answers_yes


@dataclass(frozen=True)
class Tree:
    rules: TreeRules
    parent: Ints  # −1 at the root
    depth: Ints
    rows: Ints
    counts: Ints  # (nodes, classes); no columns in a regression tree
    prediction: Array  # the largest class, or the mean
    impurity: Floats
    feature: Ints  # −1 at a leaf
    threshold: Floats  # NaN at a leaf and for a category
    gap: Floats  # (nodes, 2): the training values on either side of the threshold
    gain: Floats
    branch: dict[int, Ints]  # for a question on a category: each value's branch, −1 if the node never saw it

    def __len__(self) -> int:
        return len(self.parent)

    @cached_property
    def asks(self) -> Bools:
        return np.asarray(self.feature >= 0)

    @cached_property
    def n_children(self) -> Ints:
        return np.bincount(self.parent[1:], minlength=len(self))

    @cached_property
    def first_child(self) -> Ints:
        return np.asarray(1 + np.cumsum(self.n_children) - self.n_children)

    @cached_property
    def levels(self) -> list[slice]:
        ends = np.cumsum(np.bincount(self.depth)).tolist()
        return [slice(start, end) for start, end in zip([0, *ends], ends, strict=False)]

    def children(self, node: int) -> range:
        return range(self.first_child[node], self.first_child[node] + self.n_children[node])

    def ancestry(self, node: int) -> list[int]:
        """The nodes from the root down to this one."""
        line = [node]
        while line[-1]:
            line.append(int(self.parent[line[-1]]))
        return line[::-1]

    def to_depth(self, depth: int | None) -> Bools:
        """The `asks` mask of the tree cut off at a depth."""
        return self.asks if depth is None else self.asks & (self.depth < depth)

    def present(self, asks: Bools) -> Bools:
        """The nodes of a smaller tree. `asks` must be false below any node where it is false."""
        return np.asarray(asks[self.parent] | (self.parent < 0))

    def leaves(self, asks: Bools) -> Bools:
        return self.present(asks) & ~asks

    def totals(self, amounts: Array) -> Array:
        """Each node's amount plus those of all the nodes below it."""
        totals = amounts.copy()
        for level in self.levels[:0:-1]:
            np.add.at(totals, self.parent[level], totals[level].copy())
        return totals

    @cached_property
    def preorder(self) -> tuple[Ints, Ints]:
        """Each node's number from left to right, depth first, and the last number in its subtree."""
        sizes = self.totals(np.ones(len(self), np.intp))
        before = np.cumsum(sizes) - sizes
        number = np.zeros(len(self), np.intp)
        for level in self.levels[1:]:
            parent = self.parent[level]
            number[level] = number[parent] + 1 + before[level] - before[self.first_child[parent]]
        return number, number + sizes - 1

    @cached_property
    def _routes(self) -> tuple[Ints, Ints]:
        """Every category question's branches in one array, and where each node's begin (−1 for none)."""
        start, routes = np.full(len(self), -1), [np.zeros(0, np.int16)]
        offset = 0
        for node, branch in self.branch.items():
            # A value that the node never saw follows the branch with the most training rows.
            routes.append(np.where(branch < 0, np.argmax(self.rows[self.children(node)]), branch))
            start[node], offset = offset, offset + len(branch)
        return start, np.concatenate(routes)

    def step(self, node: Ints, values: Floats) -> Ints:
        """The child that each value goes to, from a node that asks about it."""
        answer = (~answers_yes(values, self.threshold[node], self.rules.test)).astype(np.intp)
        if self.branch:
            start, routes = self._routes
            by_category = start[node] >= 0
            answer[by_category] = routes[start[node[by_category]] + values[by_category].astype(np.intp)]
        return np.asarray(self.first_child[node] + answer)

    def leaf_of(self, x: Floats, asks: Bools | None = None) -> Ints:
        asks = self.asks if asks is None else asks
        node = np.zeros(len(x), np.intp)
        moving = np.flatnonzero(asks[node])
        while len(moving):
            at = node[moving]
            node[moving] = at = self.step(at, x[moving, self.feature[at]])
            moving = moving[asks[at]]
        return node

    def leaves_along(self, x: Floats, asks_from: Ints, frames: int) -> Ints:
        """(frames, rows): each row's leaf in a tree that grows frame by frame. `asks_from` is as in `along`."""
        appears = np.where(self.parent < 0, 0, asks_from[self.parent])
        node, leaves = self.leaf_of(x), np.empty((frames, len(x)), np.int32)
        for frame in reversed(range(frames)):
            checkpoint()
            late = np.flatnonzero(appears[node] > frame)
            while len(late):
                node[late] = self.parent[node[late]]
                late = late[appears[node[late]] > frame]
            leaves[frame] = node
        return leaves

    def predict(self, x: Floats, asks: Bools | None = None) -> Array:
        return np.asarray(self.prediction[self.leaf_of(x, asks)])

    def mistakes(self, x: Floats, y: Ints) -> Ints:
        """For each node, how many of these rows pass through it and differ from its prediction.

        Summed over the leaves of any smaller tree, that is the smaller tree's number of mistakes.
        """
        n_classes = self.counts.shape[1]
        arrived = np.bincount(self.leaf_of(x) * n_classes + y, minlength=self.counts.size)
        return self._not_predicted(self.totals(arrived.reshape(self.counts.shape)))

    @cached_property
    def training_mistakes(self) -> Ints:
        return self._not_predicted(self.counts)

    def _not_predicted(self, counts: Ints) -> Ints:
        return np.asarray(counts.sum(axis=1) - counts[np.arange(len(self)), self.prediction])

    def along(self, asks_from: Ints, amounts: Array, frames: int) -> Array:
        """Sum `amounts` over the leaves of a tree that grows frame by frame.

        `asks_from` is the first frame in which each node asks: never before its parent, and `frames` or
        more for a node that never does.
        """
        below = np.bincount(self.parent[1:], weights=amounts[1:], minlength=len(self))
        growing = self.asks & (asks_from < frames)
        change = np.bincount(asks_from[growing], weights=(below - amounts)[growing], minlength=frames)
        return np.asarray((amounts[0] + np.cumsum(change)).astype(amounts.dtype))

    def boxes(self, feature: int, low: float, high: float) -> tuple[Floats, Floats]:
        """Each node's extent along one numeric feature, inside the given limits."""
        lows, highs = np.full(len(self), low, float), np.full(len(self), high, float)
        for level in self.levels[1:]:
            parent = self.parent[level]
            cut = self.feature[parent] == feature
            is_yes = self.first_child[parent] == np.arange(level.start, level.stop)
            at = np.clip(self.threshold[parent], lows[parent], highs[parent])
            lows[level] = np.where(cut & ~is_yes, at, lows[parent])
            highs[level] = np.where(cut & is_yes, at, highs[parent])
        return lows, highs

    def admits(self, feature: int, values: Floats) -> Bools:
        """(nodes, values): whether a row with that value of one feature can reach the node."""
        admitted = np.ones((len(self), len(values)), bool)
        for level in self.levels[1:]:
            nodes = np.arange(level.start, level.stop)
            admitted[level] = admitted[self.parent[level]]
            nodes = nodes[self.feature[self.parent[level]] == feature]
            goes_to = self.step(np.repeat(self.parent[nodes], len(values)), np.tile(values, len(nodes)))
            admitted[nodes] &= goes_to.reshape(len(nodes), len(values)) == nodes[:, None]
        return admitted
