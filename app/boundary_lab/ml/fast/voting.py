"""The vote among neighbours, for every k at once: each k adds to the tally of the one before."""

from dataclasses import dataclass
from typing import Literal

import numpy as np

from boundary_lab.ml.arrays import Array, Bools, Floats, Ints
from boundary_lab.ml.cancellation import checked, checkpoint

Weights = Literal["uniform", "inverse", "gaussian"]
Ties = Literal["nearest", "first"]

FEW_SEATS = 1_000  # classes times queries. Up to here one cumulative sum beats a step for each k


@dataclass(frozen=True)
class Vote:
    tally: Array  # (ks, classes, queries)
    winner: Ints  # (ks, queries)
    tied: Bools  # (ks, queries): the tie rule picked the winner

    def shares(self) -> Floats:
        return np.asarray(self.tally / self.tally.sum(axis=1, keepdims=True))


def weigh(distance: Floats, weights: Weights, bandwidth: float) -> Floats:
    """Each neighbour's weight, relative to the nearest one's, so that they never all underflow.

    Neighbours run along the first axis.
    """
    nearest = distance.min(axis=0)
    if weights == "gaussian":
        return np.asarray(np.exp((nearest - distance) * (nearest + distance) / (2 * bandwidth**2)))
    if weights == "inverse":
        # At distance zero this is 1 for the exact matches and 0 for all others.
        return np.asarray(np.divide(nearest, distance, out=np.ones_like(distance), where=distance > 0))
    return np.ones_like(distance)


def vote(labels: Ints, weight: Floats | None, ks: Ints, n_classes: int, ties: Ties) -> Vote:
    """`labels` and `weight` are (neighbours, queries), nearest first. `ks` ascends."""
    tally = _tally(labels, weight, ks, n_classes)
    leading = leaders(tally)
    winner = first_leader(leading)
    tied = leading.sum(axis=1, dtype=np.uint8) > 1
    if ties == "nearest" and tied.any():
        at_k, query = np.nonzero(tied)
        for neighbour in checked(labels):
            label = neighbour[query]
            settled = leading[at_k, label, query]
            winner[at_k[settled], query[settled]] = label[settled]
            at_k, query = at_k[~settled], query[~settled]
            if not len(query):
                break
    return Vote(tally, winner, tied)


def _tally(labels: Ints, weight: Floats | None, ks: Ints, n_classes: int) -> Array:
    classes = np.arange(n_classes, dtype=np.uint8)[:, None]
    kind = np.min_scalar_type(int(ks[-1])) if weight is None else np.dtype(float)
    if weight is None and n_classes * labels.shape[1] <= FEW_SEATS:
        return np.asarray(np.cumsum(labels[: ks[-1], None] == classes, axis=0, dtype=kind)[ks - 1])
    tally = np.empty((len(ks), n_classes, labels.shape[1]), kind)
    running = np.zeros(tally.shape[1:], kind)
    every_query = np.arange(labels.shape[1])
    for frame, (start, stop) in enumerate(zip([0, *ks[:-1]], ks, strict=True)):
        checkpoint()
        if weight is None and stop - start <= 8:
            for neighbour in labels[start:stop]:
                running += (neighbour == classes).view(np.uint8)
        else:
            seats = (labels[start:stop].astype(np.intp) * len(every_query) + every_query).ravel()
            worth = None if weight is None else weight[start:stop].ravel()
            running += np.bincount(seats, worth, running.size).reshape(running.shape).astype(kind, copy=False)
        tally[frame] = running
    return tally


def leaders(tally: Array) -> Bools:
    """Which classes share the lead. Classes run along the second axis."""
    top = tally.max(axis=1, keepdims=True)
    return np.asarray(tally >= (top * (1 - 1e-12) if tally.dtype.kind == "f" else top))


def first_leader(leading: Bools) -> Ints:
    """As argmax along the classes, which NumPy does far more slowly on a middle axis."""
    countdown = np.arange(leading.shape[1], 0, -1, dtype=np.uint8)[:, None]
    return np.asarray(leading.shape[1] - (leading.view(np.uint8) * countdown).max(axis=1))
