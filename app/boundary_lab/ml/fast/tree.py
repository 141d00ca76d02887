"""A decision tree as flat arrays, and how rows walk down it.

Nodes are numbered level by level, so a parent comes before its children, and siblings are neighbours.
A smaller tree is the same arrays with a mask, `asks`, of the nodes that still ask their question.
A tree can be nearly as deep as it has rows, so whatever runs along its paths does so in strides that double.
"""

from collections.abc import Iterator
from dataclasses import dataclass
from functools import cached_property
from itertools import count, islice

import numpy as np

from boundary_lab.ml.arrays import Array, Bools, Floats, Ints
from boundary_lab.ml.cancellation import checked, checkpoint
from boundary_lab.ml.fast.splits import TreeRules, answers_yes

LAP = 3  # the steps that rows take before those that have arrived are set aside
LAPS_A_SEARCH = 4  # along a chain
DEEP = 64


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
        first = self.first_child.item(node)
        return range(first, first + self.n_children.item(node))

    def ancestry(self, node: int) -> list[int]:
        """The nodes from the root down to this one."""
        line, parents = [node], self._parents
        while line[-1]:
            line.append(parents[line[-1]])
        return line[::-1]

    @cached_property
    def _parents(self) -> list[int]:
        return list(self.parent.tolist())

    def to_depth(self, depth: int | None) -> Bools:
        """The `asks` mask of the tree cut off at a depth."""
        return self.asks if depth is None else self.asks & (self.depth < depth)

    def present(self, asks: Bools) -> Bools:
        """The nodes of a smaller tree. `asks` must be false below any node where it is false."""
        return np.asarray(asks[self.parent] | (self.parent < 0))

    def leaves(self, asks: Bools) -> Bools:
        return self.present(asks) & ~asks

    def _strides(self, link: Ints) -> Iterator[Ints]:
        """Where 1, 2, 4, … steps along `link` lead from each node, up to the tree's depth."""
        for _ in range(int(self.depth[-1]).bit_length()):
            checkpoint()
            yield link
            link = link.take(link)

    def from_root(self, join: np.ufunc, values: Array) -> Array:
        """Each node's value joined with those of all the nodes above it. The root's may be joined repeatedly."""
        for above in self._strides(np.maximum(self.parent, 0)):
            values = join(values, values.take(above, axis=0))
        return np.asarray(join(values, values[0]))

    def totals(self, amounts: Ints) -> Ints:
        """Each node's amount plus those of all the nodes below it."""
        number, last = self.preorder
        running = np.cumsum(amounts.take(self.left_to_right, axis=0), axis=0, dtype=np.int64)
        return np.asarray(running.take(last, axis=0) - running.take(number, axis=0) + amounts)

    @cached_property
    def preorder(self) -> tuple[Ints, Ints]:
        """Each node's number from left to right, depth first, and the last number in its subtree."""
        sizes = np.ones(len(self) + 1)  # the extra one stands above the root
        for above in self._strides(np.append(self.parent, -1) % len(sizes)):
            sizes[:-1] += np.bincount(above, sizes)[:-1]
        size = sizes[:-1].astype(np.intp)
        before = np.cumsum(size) - size
        past_parent = np.append(0, (1 + before - before[self.first_child[self.parent].clip(max=len(self) - 1)])[1:])
        number = self.from_root(np.add, past_parent)
        return number, number + size - 1

    @cached_property
    def left_to_right(self) -> Ints:
        """The nodes by their `preorder` numbers."""
        return np.argsort(self.preorder[0])

    @cached_property
    def _routes(self) -> tuple[Ints, Ints]:
        """Every category question's branches in one array, and where each node's begin (−1 for none)."""
        start, routes = np.full(len(self), -1), [np.zeros(0, np.int16)]
        offset = 0
        for node, branch in self.branch.items():
            # A value that the node never saw has no branch of its own, but belongs with the larger of two subsets.
            unseen = -1 if self.rules.branches == "each" else np.argmax(self.rows[self.children(node)])
            routes.append(np.where(branch < 0, unseen, branch))
            start[node], offset = offset, offset + len(branch)
        return start, np.concatenate(routes)

    def step(self, node: Ints, values: Floats) -> Ints:
        """The child that each value goes to, from a node that asks about it. With no branch, it stays there."""
        first, no = self.first_child.take(node), ~answers_yes(values, self.threshold.take(node), self.rules.test)
        if not self.branch:
            return np.asarray(first + no)
        answer, (start, routes) = no.astype(np.intp), self._routes
        by_category = start[node] >= 0
        answer[by_category] = routes[start[node[by_category]] + values[by_category].astype(np.intp)]
        return np.where(answer < 0, node, first + answer)

    def leaf_of(self, x: Floats, asks: Bools | None = None) -> Ints:
        """The node that answers for each row: a leaf, or a node that has no branch for the row's value."""
        return self.walk(np.zeros(1, np.intp), x, self.asks if asks is None else asks).ravel()

    def walk(self, starts: Ints, x: Floats, asks: Bools) -> Ints:
        """(starts, rows): where each row ends up from each of some nodes."""
        ends = starts.repeat(len(x))
        moving = asks.take(ends).nonzero()[0]
        node, row, cells = ends[moving], moving % max(len(x), 1) * x.shape[1], x.ravel()
        strides: list[Ints] = []
        for lap in count():
            if not len(moving):
                break
            checkpoint()
            if lap % LAPS_A_SEARCH == 1 and self.depth[-1] > DEEP and not self.branch:
                strides = strides or list(self._strides(self._larger_side(asks)))
                node = self._down_the_chain(node, row, cells, strides)
            for _ in range(LAP):
                at = node
                node = np.where(asks.take(at), self.step(at, cells.take(row + self.feature.take(at))), at)
            ends[moving] = node
            going = (asks.take(node) & (node != at)).nonzero()[0]
            moving, node, row = moving.take(going), node.take(going), row.take(going)
        return ends.reshape(len(starts), len(x))

    def _larger_side(self, asks: Bools) -> Ints:
        yes = np.where(asks, self.first_child, 0)
        return np.where(asks, yes + (self.rows.take(yes + 1) > self.rows.take(yes)), np.arange(len(self)))

    def _down_the_chain(self, node: Ints, row: Ints, cells: Floats, strides: list[Ints]) -> Ints:
        """How far each row gets by the larger side of every question: a binary search for the last box it is in."""
        columns = {feature: cells.take(row + feature) for feature in self._limits}
        for below in reversed(strides):
            goal, inside = below.take(node), np.ones(len(node), bool)
            for feature, (low, high) in checked(self._limits.items()):
                inside &= answers_yes(columns[feature], high.take(goal), self.rules.test)
                inside &= ~answers_yes(columns[feature], low.take(goal), self.rules.test)
            node = node + (goal - node) * inside  # np.where is slow when the two cases are equally likely
        return node

    def leaves_along(self, x: Floats, asks_from: Ints, frames: int, values: Array | None = None) -> Array:
        """(frames, rows): each row's leaf in a tree that grows frame by frame, or that leaf's entry in `values`.

        `asks_from` is as in `along`.
        """
        if values is None:
            values = np.arange(len(self), dtype=np.int16 if len(self) < 2**15 else np.int32)
        number, last = self.preorder
        reached = np.zeros(len(self) + 1, np.intp)
        reached[(ends := number.take(self.leaf_of(x))) + 1] = 1
        # The ends that rows reach are numbered from left to right, so those under a node are a run.
        before = reached.cumsum()
        low, high, appears = before.take(number), before.take(last + 1), np.append(0, asks_from[self.parent[1:]])
        nodes = np.flatnonzero((low < high) & (appears < frames))
        nodes = nodes[appears[nodes].argsort(kind="stable")]
        newcomers = zip(values[nodes].tolist(), low[nodes].tolist(), high[nodes].tolist(), strict=True)
        leaves, standing = np.empty((frames, len(x)), values.dtype), np.zeros(before[-1], values.dtype)
        rows = before.take(ends)
        for frame, new in enumerate(checked(np.bincount(appears[nodes], minlength=frames).tolist())):
            for value, start, stop in islice(newcomers, new):
                standing[start:stop] = value
            standing.take(rows, out=leaves[frame], mode="wrap")  # the default mode copies its output twice
        return leaves

    def predict(self, x: Floats, asks: Bools | None = None) -> Array:
        return np.asarray(self.prediction[self.leaf_of(x, asks)])

    def mistakes(self, x: Floats, y: Ints) -> Ints:
        """An amount for each node whose sum over the leaves of any smaller tree is that tree's mistakes on the rows."""
        return self.mistakes_at(self.leaf_of(x), y)

    def mistakes_at(self, ends: Ints, y: Ints) -> Ints:
        """The same, for rows whose `leaf_of` is known."""
        n_classes = self.counts.shape[1]
        arrived = np.bincount(ends * n_classes + y, minlength=self.counts.size).reshape(self.counts.shape)
        wrong = self._not_predicted(self.totals(arrived))
        if self.asks[ends].any():
            # Rows that stop at a question reach no leaf. Their mistakes are handed down its line of first children,
            # which is a run of preorder numbers, and on which any smaller tree has just one leaf.
            nodes = self.left_to_right
            stopped = (self._not_predicted(arrived) * self.asks)[nodes]
            before = np.cumsum(stopped) - stopped
            wrong[nodes] += before - np.maximum.accumulate(before * np.append(True, ~self.asks[nodes[:-1]]))
        return wrong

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

    @cached_property
    def _limits(self) -> dict[int, tuple[Floats, Floats]]:
        """For each numeric feature that is asked about, the thresholds that hem each node in from below and above."""
        is_yes = self.first_child[self.parent] == np.arange(len(self))
        threshold, limits = self.threshold[self.parent], {}  # the root's −1 picks a leaf, which cuts nothing
        for feature in np.flatnonzero(np.bincount(self.feature[~np.isnan(self.threshold)])).tolist():
            cut = self.feature[self.parent] == feature
            low, high = np.where(cut & ~is_yes, threshold, -np.inf), np.where(cut & is_yes, threshold, np.inf)
            limits[feature] = self.from_root(np.maximum, low), self.from_root(np.minimum, high)
        return limits

    def boxes(self, feature: int, low: float, high: float) -> tuple[Floats, Floats]:
        """Each node's extent along one numeric feature, inside the given limits."""
        lows, highs = self._limits.get(feature) or (np.full(len(self), -np.inf), np.full(len(self), np.inf))
        return lows.clip(low, high), highs.clip(low, high)

    def admits(self, feature: int, values: Floats) -> Bools:
        """(nodes, values): whether a row with that value of one feature can reach the node."""
        admitted = np.ones((len(self), len(values)), bool)
        nodes = np.flatnonzero(self.feature[self.parent] == feature)
        goes_to = self.step(np.repeat(self.parent[nodes], len(values)), np.tile(values, len(nodes)))
        admitted[nodes] = goes_to.reshape(len(nodes), len(values)) == nodes[:, None]
        return self.from_root(np.logical_and, admitted)
