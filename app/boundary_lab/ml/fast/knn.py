"""k-nearest neighbours: find the k training points nearest to a query, and let them vote."""

from dataclasses import dataclass

import numpy as np

from boundary_lab.ml.arrays import Floats, Ints, canonical_order
from boundary_lab.ml.cancellation import checkpoint
from boundary_lab.ml.distance import Columns, Metric, MetricName, Scale
from boundary_lab.ml.fast.neighbours import BLOCK, Neighbours, Search
from boundary_lab.ml.fast.regions import Regions, regions_of
from boundary_lab.ml.fast.voting import Ties, Vote, Weights, first_leader, leaders, vote, weigh
from boundary_lab.ml.parallel import MOST_THREADS, side_by_side

BATCH = 2_000_000  # neighbours held in memory at once
FEW_ROWS = 250  # up to here, ordering every row is as cheap as weighing every row


@dataclass(frozen=True)
class KnnRules:
    metric: MetricName = "euclidean"
    scale: Scale = "none"
    weights: Weights = "uniform"
    bandwidth: float = 1.0
    ties: Ties = "nearest"


class Knn:
    """There is no training: the model is its rows. Every method answers for a list of ascending k."""

    def __init__(self, x: Floats, y: Ints, n_classes: int, rules: KnnRules) -> None:
        self.order = canonical_order(x, y)
        self.x, self.y = x[self.order], y[self.order].astype(np.uint8)
        self.n_classes, self.rules = n_classes, rules
        self.metric = Metric.fit(self.x, rules.metric, rules.scale)
        self.search = Search(self.metric, np.array(self.metric.place(list(self.x.T), training=True)), self.y)

    def nearest(self, queries: Floats, k: int) -> Neighbours:
        """Indices refer to `self.x`."""
        return self.search.nearest(queries, k)

    def weigh(self, distance: Floats) -> Floats:
        return weigh(distance, self.rules.weights, self.rules.bandwidth)

    def predict(self, queries: Floats, ks: Ints) -> tuple[Ints, Ints]:
        """The class for each k and query, and whether a tie settled it."""
        distinct, copies = _distinct_rows(queries)
        winner = np.empty((len(ks), len(distinct)), np.uint8)
        tied = np.empty(winner.shape, bool)
        size = max(1, BATCH // max(self.depth(ks), len(ks) * self.n_classes // 2, 1) // MOST_THREADS)

        def fill(start: int) -> None:
            result = self.vote(distinct[start : start + size], ks)
            winner[:, start : start + size], tied[:, start : start + size] = result.winner, result.tied

        side_by_side(fill, range(0, len(distinct), size))
        return winner[:, copies], tied[:, copies]

    def vote(self, queries: Floats, ks: Ints, found: Neighbours | None = None) -> Vote:
        """The whole tally, for a few queries. `found` saves the search, if it goes `depth(ks)` deep."""
        ordered = self.ordered(ks)
        votes = []
        if len(ordered):
            found = found or self.nearest(queries, int(ordered[-1]))
            weight = self._weight(found.distance)
            result = vote(self.y[found.index], weight, ordered, self.n_classes, self.rules.ties)
            for labels in found.other_labels:
                other = vote(labels, weight, ordered, self.n_classes, self.rules.ties)
                result.tied[other.winner != result.winner] = True
            votes.append(result)
        if len(ordered) < len(ks):
            votes.append(self.everyone(list(queries.T)))
        return Vote(
            np.concatenate([part.tally for part in votes]),
            np.concatenate([part.winner for part in votes]),
            np.concatenate([part.tied for part in votes]),
        )

    def depth(self, ks: Ints) -> int:
        """How many neighbours must be put in order to answer for `ks`."""
        return int(self.ordered(ks).max(initial=0))

    def regions(self, grid: Columns, ks: Ints, share_step: int = 4) -> Regions:
        return regions_of(self, grid, ks, share_step)

    def ordered(self, ks: Ints) -> Ints:
        """The values of k that need neighbours in order. When every row votes, order is beside the point."""
        if self.rules.weights != "uniform" and len(self.y) <= FEW_ROWS:
            return ks
        return np.asarray(ks[ks < len(self.y)])

    def _weight(self, distance: Floats) -> Floats | None:
        return None if self.rules.weights == "uniform" else self.weigh(distance)

    def everyone(self, columns: Columns) -> Vote:
        """The vote at k = n."""
        count = len(columns[0])
        if self.rules.weights == "uniform":
            tally = np.bincount(self.y, minlength=self.n_classes)[None, :, None]
            leading = leaders(tally)
            return Vote(*(part.repeat(count, -1) for part in (tally, first_leader(leading), leading.sum(1) > 1)))
        placed, slack = np.array(self.metric.place(columns)), self.metric.slack(columns)
        members = (self.y == np.arange(self.n_classes)[:, None]).astype(float)
        result = Vote(np.empty((1, self.n_classes, count)), np.empty((1, count), np.uint8), np.empty((1, count), bool))
        size = max(1, BLOCK // len(self.y))
        for start in range(0, count, size):
            checkpoint()
            block = slice(start, start + size)
            length = self.metric.length(self.metric.separation(list(placed[:, block]), list(self.search.points))).T
            length[length <= slack[block]] = 0
            result.tally[0, :, block] = members @ self.weigh(self.metric.distance(length))
        leading = leaders(result.tally)
        result.winner[:], result.tied[:] = first_leader(leading), leading.sum(axis=1) > 1
        if self.rules.ties == "nearest":
            for query in np.flatnonzero(result.tied):
                labels = self.y[self.nearest(np.array([[column[query] for column in columns]]), len(self.y)).index]
                result.winner[0, query] = labels[leading[0, labels, query]][0]
        return result


def _distinct_rows(x: Floats) -> tuple[Floats, Ints]:
    """Each row once, in ascending order, and where to find every original row among them."""
    order = canonical_order(x, np.zeros(len(x)))
    ordered = x[order]
    fresh = np.ones(len(x), bool)
    fresh[1:] = (ordered[1:] != ordered[:-1]).any(axis=1)
    copies = np.empty(len(x), np.intp)
    copies[order] = np.cumsum(fresh) - 1
    return ordered[fresh], copies
