"""Two exact ways to find a query's k nearest points, each of which tells what it measured.

Brute force measures every point. A k-d tree halves the points again and again into cells, looks in the
query's own cell first, and skips each cell that lies farther away than the k-th nearest point so far.
Distance is Euclidean, and of equally distant points the earlier row comes first.
"""

import heapq
from collections.abc import Iterator
from dataclasses import dataclass
from functools import lru_cache

import numpy as np

from boundary_lab.ml.arrays import Floats, Ints
from boundary_lab.ml.cancellation import checkpoint

LEAF_SIZE = 10
ROUNDING = 1 + 1e-9  # a cell that is too far by rounding alone may hold a tie


@dataclass(frozen=True)
class Found:
    nearest: Ints  # rows, nearest first
    reach: float  # the distance to the last of them
    measured: Ints  # the rows whose distance was computed


@dataclass(frozen=True, eq=False)
class Leaf:
    rows: Ints


@dataclass(frozen=True, eq=False)
class Cut:
    """Rows that lie on the cut itself may be on either side."""

    feature: int
    at: float
    below: "Cut | Leaf"
    above: "Cut | Leaf"


def brute_force(points: Floats, query: Floats, k: int) -> Found:
    squared = _squared_distances(points, query)
    nearest = np.argsort(squared, kind="stable")[:k]
    return Found(nearest, float(np.sqrt(squared[nearest[-1]])), np.arange(len(squared)))


@lru_cache(maxsize=256)
def cuts_for(rows: int, leaf_size: int = LEAF_SIZE) -> int:
    """Every cut halves its rows, so their values make no difference to the number of cuts."""
    return 0 if rows <= leaf_size else 1 + cuts_for(rows // 2, leaf_size) + cuts_for(rows - rows // 2, leaf_size)


class KdTree:
    def __init__(self, points: Floats, leaf_size: int = LEAF_SIZE) -> None:
        self.points, self.leaf_size = points, leaf_size
        self.n_cuts = cuts_for(len(points), leaf_size)
        self._columns = np.ascontiguousarray(points.T)
        self.root = self._divide(np.arange(len(points)))

    def _divide(self, rows: Ints) -> Cut | Leaf:
        """Cut at the median of the feature along which these rows spread most."""
        if len(rows) <= self.leaf_size:
            return Leaf(rows)
        checkpoint()
        columns = self._columns.take(rows, axis=1)
        feature = int((columns.max(axis=1) - columns.min(axis=1)).argmax())
        values, half = columns[feature], len(rows) // 2
        order = values.argsort(kind="stable")  # equal values then divide alike on every machine
        at = float(values[order[half - 1]] + values[order[half]]) / 2
        return Cut(feature, at, self._divide(rows[order[:half]]), self._divide(rows[order[half:]]))

    def search(self, query: Floats, k: int) -> Found:
        best: list[tuple[float, int]] = []  # a heap of (−squared distance, −row), so the worst is on top
        visited: list[Ints] = []
        spot = query.tolist()

        def visit(node: Cut | Leaf, gaps: list[float]) -> None:
            """`gaps` holds, for each feature, the squared distance from the query to the node's cell."""
            if len(best) == k and sum(gaps) > -best[0][0] * ROUNDING:
                return
            if isinstance(node, Leaf):
                checkpoint()
                visited.append(node.rows)
                squared = _squared_distances(self.points[node.rows], query)
                for entry in zip((-squared).tolist(), (-node.rows).tolist(), strict=True):
                    (heapq.heappush if len(best) < k else heapq.heappushpop)(best, entry)
                return
            offset = spot[node.feature] - node.at
            near, far = (node.below, node.above) if offset <= 0 else (node.above, node.below)
            visit(near, gaps)
            visit(far, [*gaps[: node.feature], offset**2, *gaps[node.feature + 1 :]])

        visit(self.root, [0.0] * len(spot))
        nearest = np.array([-row for _, row in sorted(best, reverse=True)])
        return Found(nearest, float(np.sqrt(-best[0][0])), np.concatenate(visited))

    def cells(self) -> Iterator[tuple[Leaf, list[float], list[float]]]:
        """Each leaf, with the lowest and the highest corner of its cell. The outer cells have no end."""
        width = self.points.shape[1]
        waiting = [(self.root, [-np.inf] * width, [np.inf] * width)]
        while waiting:
            node, low, high = waiting.pop()
            if isinstance(node, Leaf):
                yield node, low, high
                continue
            top_of_below, bottom_of_above = high.copy(), low.copy()
            top_of_below[node.feature] = bottom_of_above[node.feature] = node.at
            waiting += [(node.below, low, top_of_below), (node.above, bottom_of_above, high)]


def _squared_distances(points: Floats, query: Floats) -> Floats:
    # One memory layout means one order of addition, so both searches round alike.
    return np.asarray(np.square(points - query, order="C").sum(axis=1))
