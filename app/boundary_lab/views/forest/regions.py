"""Trees, and their vote, as images of the plane."""

from collections.abc import Iterator, Sequence
from itertools import islice, pairwise

import numpy as np

from boundary_lab.ml.arrays import Floats, Ints
from boundary_lab.ml.cancellation import checked
from boundary_lab.ml.forest import Grove
from boundary_lab.plots.plane import Plane
from boundary_lab.plots.tree_plane import cells_of

COARSE = 3  # the strength of a vote is kept for every third cell
SIGNS = np.array([1, -1, -1, 1], np.int16)


def _corners(groves: Sequence[Grove], plane: Plane, side: int) -> Iterator[Ints]:
    """For each tree, the (leaves, 4) places to mark so that a running sum, across and up, fills each leaf's rectangle.

    That beats a walk for each cell.
    """
    for tree, owner in checked(groves):
        cells = cells_of(tree, plane)
        leaves = cells[np.flatnonzero(~tree.asks[cells.node] & (cells.node > 0))] + cells_of(tree, plane, unseen=True)
        leaves = leaves[owner[leaves.node].astype(np.int16).argsort(kind="stable")]
        across = np.searchsorted(plane.seen_x.centres(side), np.column_stack([leaves.x0, leaves.x1]))
        up = np.searchsorted(plane.seen_y.centres(side), np.column_stack([leaves.y0, leaves.y1]))
        row = tree.prediction[leaves.node, None] * (side + 1) + up
        places = (row[:, :, None] * (side + 1) + across[:, None, :]).reshape(-1, 4)
        yield from np.split(places, np.searchsorted(owner[leaves.node], owner[tree.children(0)][1:]))


def _votes(marks: Ints, places: Sequence[Ints]) -> Ints:
    """(classes, up, across), once some more trees' corners are among the marks."""
    new = np.concatenate(places)
    np.add.at(marks.ravel(), new.ravel(), np.tile(SIGNS, len(new)))
    return marks.cumsum(axis=1, dtype=np.int16).cumsum(axis=2, dtype=np.int16)[:, :-1, :-1]


def _winner(votes: Ints) -> Ints:
    """The first of the largest. NumPy's own argmax is slow along a short axis."""
    winner, most = np.zeros(votes.shape[1:], np.uint8), votes[0]
    for label in range(1, len(votes)):
        winner[votes[label] > most] = label
        most = np.maximum(most, votes[label])
    return winner


def vote_images(groves: Sequence[Grove], sizes: Sequence[int], plane: Plane, side: int) -> tuple[Ints, Floats]:
    """For the first so many trees: each cell's winning class, and its lead over an even vote, from 0 to 1."""
    n_classes, corners = plane.data.n_classes, _corners(groves, plane, side)
    marks, even = np.zeros((n_classes, side + 1, side + 1), np.int16), 1 / max(n_classes, 2)
    winners, strengths = [], []
    for before, size in checked(pairwise([0, *sizes])):
        votes = _votes(marks, list(islice(corners, size - before)))
        winners.append(_winner(votes))
        strengths.append((votes[:, ::COARSE, ::COARSE].max(axis=0) / size - even) / (1 - even))
    return np.array(winners), np.array(strengths)


def tree_images(groves: Sequence[Grove], trees: int, plane: Plane, side: int) -> Ints:
    """One for each of the first so many trees."""
    shape = plane.data.n_classes, side + 1, side + 1
    corners = checked(islice(_corners(groves, plane, side), trees))
    return np.array([_winner(_votes(np.zeros(shape, np.int16), [places])) for places in corners])
