"""k-NN's predictions on a grid, a tile at a time."""

from dataclasses import dataclass, replace
from itertools import product
from typing import TYPE_CHECKING

import numpy as np

from boundary_lab.ml.arrays import Floats, Ints
from boundary_lab.ml.distance import Columns
from boundary_lab.ml.fast.neighbours import Search
from boundary_lab.ml.fast.voting import Vote, vote
from boundary_lab.ml.parallel import side_by_side

if TYPE_CHECKING:
    from boundary_lab.ml.fast.knn import Knn

TILE = 100  # cells along the side of a part of the grid that votes together
DEEPEST_IN_A_TILE = 400  # with more neighbours a cell, tiles are smaller


@dataclass(frozen=True)
class Regions:
    winner: Ints  # (ks, height, width)
    share: Floats  # the winner's share of the vote, on a coarser grid


def regions_of(model: "Knn", grid: Columns, ks: Ints, step: int) -> Regions:
    """Predictions on a grid: a row of x values, a column of y values, and one value a further feature.

    The winner's share is kept for one cell in `step` each way, which must divide 20.
    """
    height, width = grid[1].shape[0] if len(grid) > 1 else 1, grid[0].shape[1]
    winner = np.empty((len(ks), height, width), np.uint8)
    share = np.empty(winner[:, ::step, ::step].shape, np.float32)
    search, rest = _on_slice(model, grid)
    ordered = model.ordered(ks)
    side = TILE if model.depth(ks) <= DEEPEST_IN_A_TILE else 20

    def fill(corner: tuple[int, int]) -> None:
        top, left = corner
        rows, cells = slice(top, top + side), slice(left, left + side)
        tile = [grid[0][:, cells], *(column[rows] for column in grid[1:2]), *grid[2:]]
        shape = winner[0, rows, cells].shape
        parts = []
        if len(ordered):
            placed = model.metric.place(tile)
            placed = placed if rest is None else [*placed[:rest], np.zeros((1, 1))]
            parts.append((slice(len(ordered)), _tile_vote(model, search, placed, shape, ordered)))
        if len(ordered) < len(ks):
            spots = [np.broadcast_to(column, shape).ravel() for column in tile]
            parts.append((slice(-1, None), model.everyone(spots)))
        for frames, result in parts:
            winner[frames, rows, cells] = result.winner.reshape(-1, *shape)
            tally = result.tally.reshape(-1, model.n_classes, *shape)[..., ::step, ::step].copy()
            coarse = share[frames, top // step :, left // step :]
            coarse[:, : tally.shape[2], : tally.shape[3]] = tally.max(axis=1) / tally.sum(axis=1)

    side_by_side(fill, list(product(range(0, height, side), range(0, width, side))))
    return Regions(winner, share)


def _tile_vote(model: "Knn", search: Search, placed: Columns, shape: tuple[int, ...], ks: Ints) -> Vote:
    k = int(ks[-1])
    labels, distance = search.nearest_on_grid(placed, k, measure=model.rules.weights != "uniform")
    # A feature that never varies leaves the tile one cell thick.
    labels = np.broadcast_to(labels, (k, *shape)).reshape(k, -1)
    weight = None if distance is None else np.broadcast_to(model.weigh(distance), (k, *shape)).reshape(k, -1)
    return vote(labels, weight, ks, model.n_classes, model.rules.ties)


def _on_slice(model: "Knn", grid: Columns) -> tuple[Search, int | None]:
    """Fold the features that the plane holds fixed into one: each point's distance from the plane."""
    shown = int(model.metric.varies[:2].sum())
    if model.rules.metric == "cosine" or not model.metric.varies[2:].any():
        return model.search, None
    points = model.search.points
    away = model.metric.length(model.metric.separation(model.metric.place(grid)[shown:], list(points[shown:])))
    return replace(model.search, points=np.vstack([points[:shown], away.reshape(1, -1)])), shown
