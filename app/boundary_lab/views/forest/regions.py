"""Trees, and their vote, as images of the plane."""

from collections.abc import Sequence

import numpy as np

from boundary_lab.ml.arrays import Floats, Ints
from boundary_lab.ml.cancellation import checkpoint
from boundary_lab.ml.fast.tree import Tree
from boundary_lab.plots.plane import Plane
from boundary_lab.plots.tree_plane import cells_of

COARSE = 3  # the strength of a vote is kept for every third cell


def _mark_corners(corners: Ints, tree: Tree, plane: Plane) -> None:
    """Marks each leaf's rectangle so that a running sum, across and up, fills it. That beats a walk for each cell."""
    cells = cells_of(tree, plane)
    leaves = cells[~tree.asks[cells.node]] + cells_of(tree, plane, unseen=True)
    side, predicted = corners.shape[1] - 1, tree.prediction[leaves.node]
    left, right = np.searchsorted(plane.seen_x.centres(side), [leaves.x0, leaves.x1])
    bottom, top = np.searchsorted(plane.seen_y.centres(side), [leaves.y0, leaves.y1])
    for row, column, sign in ((bottom, left, 1), (bottom, right, -1), (top, left, -1), (top, right, 1)):
        np.add.at(corners, (predicted, row, column), sign)


def vote_images(trees: Sequence[Tree], sizes: Sequence[int], plane: Plane, side: int) -> tuple[Ints, Floats]:
    """For the first so many trees: each cell's winning class, and its lead over an even vote, from 0 to 1."""
    n_classes = plane.data.n_classes
    corners = np.zeros((n_classes, side + 1, side + 1), np.int16)
    even = 1 / max(n_classes, 2)
    winners, strengths = [], []
    for size, tree in enumerate(trees, 1):
        checkpoint()
        _mark_corners(corners, tree, plane)
        if size in sizes:
            votes = corners.cumsum(axis=1, dtype=np.int16).cumsum(axis=2, dtype=np.int16)[:, :-1, :-1]
            winners.append(votes.argmax(axis=0).astype(np.uint8))
            strengths.append((votes[:, ::COARSE, ::COARSE].max(axis=0) / size - even) / (1 - even))
    return np.array(winners), np.array(strengths)


def tree_image(tree: Tree, plane: Plane, side: int) -> Ints:
    return np.asarray(vote_images([tree], [1], plane, side)[0][0])
