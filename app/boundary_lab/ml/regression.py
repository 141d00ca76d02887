"""Predicting a number from the k nearest rows, for every k at once: each k adds to the sums of the one before."""

from collections.abc import Iterator
from dataclasses import dataclass
from typing import Literal

import numpy as np

from boundary_lab.ml.arrays import Floats, Ints, canonical_order, random_stream
from boundary_lab.ml.cancellation import checkpoint
from boundary_lab.ml.fast.knn import BATCH, Knn, KnnRules
from boundary_lab.ml.fast.neighbours import Neighbours

Shape = Literal["level", "line"]

REACH = 1.01  # a line's weights reach zero just beyond the k-th neighbour, so that all k count
RIDGE = 1e-9  # of the neighbours' variance. It flattens the line in directions where they do not vary


@dataclass(frozen=True)
class Lines:
    """One fitted line for each k and query."""

    height: Floats  # (ks, queries): its value at the query, which is the prediction
    slope: Floats  # (ks, queries, features), in the features' own units


class NeighbourRegression:
    """Fits a level (a mean, weighted as the rules say) or a line to the neighbours. `ks` always ascends."""

    def __init__(self, x: Floats, y: Floats, rules: KnnRules, shape: Shape = "level") -> None:
        # Identical points are taken in a fixed random order. In order of y, the lowest would always be picked.
        order = canonical_order(x, y)[random_stream(0, "identical points").permutation(len(y))]
        self.knn = Knn(x[order], np.zeros(len(y), int), 1, rules)
        self.x, self.y, self.shape = self.knn.x, y[order][self.knn.order], shape

    def predict(self, queries: Floats, ks: Ints) -> Floats:
        """(ks, queries)"""
        predicted = np.full((len(ks), len(queries)), self.y.mean())
        if self.shape == "level" and self.knn.rules.weights == "uniform":
            ks = ks[ks < len(self.y)]  # the mean of every row needs no search
        if len(ks):
            for batch in self._batches(queries, int(ks[-1])):
                spots = queries[batch]
                found = self.knn.nearest(spots, int(ks[-1]))
                fitted = self._means(found, ks) if self.shape == "level" else self.lines(spots, found, ks).height
                predicted[: len(ks), batch] = fitted
        return predicted

    def weights(self, distance: Floats) -> Floats:
        """What each of one query's k neighbours counts for, as a share."""
        weight = self.knn.weigh(distance) if self.shape == "level" else 1 - distance**2 * _taper(distance[-1])
        return np.asarray(weight / weight.sum())

    def _means(self, found: Neighbours, ks: Ints) -> Floats:
        """ŷ = Σ w y / Σ w, measured from the nearest y so that equal values give exactly that value."""
        y, weight = self.y[found.index], self.knn.weigh(found.distance)
        return np.asarray(y[0] + np.cumsum(weight * (y - y[0]), axis=0)[ks - 1] / np.cumsum(weight, axis=0)[ks - 1])

    def lines(self, queries: Floats, found: Neighbours, ks: Ints) -> Lines:
        """Least squares with the weights w = 1 − (d / h)², where h is just beyond the k-th neighbour.

        h changes with k, but Σ w t = Σ t − Σ d² t / h², and those two sums only ever grow.
        """
        spread, index = self.knn.metric.spread, found.index
        # Everything is measured from the nearest neighbour, which makes duplicates exactly zero.
        x = [(column[index] - column[index[0]]) / unit for column, unit in zip(self.x.T, spread, strict=True)]
        terms = np.array([np.ones(index.shape), *x, self.y[index] - self.y[index[0]]])
        by_distance = terms[:-1] * found.distance**2
        plain, distant = np.zeros((2, len(terms) - 1, len(terms), len(queries)))
        target = (queries - self.x[index[0]]) / spread
        height, slope = np.empty((len(ks), len(queries))), np.empty((len(ks), *queries.shape))
        for frame, (start, stop) in enumerate(zip([0, *ks[:-1]], ks, strict=True)):
            checkpoint()
            plain += np.einsum("ikq,jkq->ijq", terms[:-1, start:stop], terms[:, start:stop])
            distant += np.einsum("ikq,jkq->ijq", by_distance[:, start:stop], terms[:, start:stop])
            height[frame], slope[frame] = _least_squares(plain - distant * _taper(found.distance[stop - 1]), target)
        return Lines(self.y[index[0]] + height, slope / spread)

    def _batches(self, queries: Floats, k: int) -> Iterator[Ints]:
        """Few enough queries to bound the memory, and from one strip of the plane, which keeps the search short."""
        width = self.x.shape[1] + 2
        size = max(1, BATCH // (width * max(k, width) if self.shape == "line" else 2 * k))
        order = np.argsort(queries[:, 0], kind="stable")
        return (order[start : start + size] for start in range(0, len(order), size))


def _taper(last_distance: Floats) -> Floats:
    """1 / h². Neighbours that all lie on the query count equally."""
    return np.asarray(1 / np.where(last_distance > 1e-150, REACH * last_distance, np.inf) ** 2)


def _least_squares(sums: Floats, target: Floats) -> tuple[Floats, Floats]:
    """Each line's height at its target, and its slope, from the weighted sums of (1, x) times (1, x, y)."""
    means = sums[0, 1:] / sums[0, 0]
    covariance = (sums[1:, 1:] / sums[0, 0] - means[:-1, None] * means).transpose(2, 0, 1)
    of_x, with_y = covariance[..., :-1], covariance[..., -1:]
    variance = np.einsum("qii->q", of_x)
    ridge = np.where(variance > 1e-290, RIDGE * variance, 1.0)
    slope = np.linalg.solve(of_x + ridge[:, None, None] * np.eye(len(means) - 1), with_y)[..., 0]
    return means[-1] + np.einsum("qf,qf->q", slope, target - means[:-1].T), slope
