"""The curse of dimensionality: two ways to put points in more dimensions, and what that does to distances."""

from collections.abc import Iterator

import numpy as np

from boundary_lab.ml.arrays import Floats, Ints, random_stream
from boundary_lab.ml.cancellation import checkpoint


def with_noise(x: Floats, pool: Floats, d: int, seed: int, purpose: str) -> Floats:
    """The first d of: the columns of `x`, then noise features. A larger d keeps the same noise and adds to it.

    A noise feature draws at random from one of `pool`'s columns, each in turn. So it has the units and
    the spread of a real feature, and says nothing about the row.
    """
    real = x.shape[1]
    extra = max(d - real, 0)
    rows = random_stream(seed, purpose).randint(len(pool), size=(extra, len(x)))
    return np.hstack([x[:, :d], pool[rows.T, np.arange(extra) % real]])


def on_a_sheet(x: Floats, d: int, seed: int) -> Floats:
    """The same points on a flat sheet that lies at a random tilt in d dimensions. Every coordinate varies."""
    x = x[:, :d]
    directions, _ = np.linalg.qr(random_stream(seed, "sheet").standard_normal((d, x.shape[1])))
    return np.asarray(x @ directions.T)


def squared_distances(queries: Floats, points: Floats) -> Floats:
    """As (queries, points), by one matrix product. The points should be centred, or digits are lost."""
    own, other = np.einsum("qf,qf->q", queries, queries), np.einsum("pf,pf->p", points, points)
    squared = own[:, None] + other - 2 * queries @ points.T
    return np.where(squared > 1e-14 * own[:, None], squared, 0)  # what rounding leaves between copies is zero


def growing_distances(queries: Floats, points: Floats, ds: Ints) -> Iterator[Floats]:
    """Squared distances in the first d features, for each ascending d. Each adds to the one before."""
    total = np.zeros((len(queries), len(points)))
    for start, stop in zip([0, *ds[:-1]], ds, strict=True):
        checkpoint()
        total = total + squared_distances(queries[:, start:stop], points[:, start:stop])
        yield total


def shares_of_farthest(squared: Floats) -> Floats:
    """Each distance over the largest from the same query. If all are zero, all are as far as the farthest."""
    farthest = squared.max(axis=1, keepdims=True)
    return np.asarray(np.sqrt(np.divide(squared, farthest, out=np.ones_like(squared), where=farthest > 0)))


def cube_side(share: float, ds: Ints) -> Floats:
    """The side of the cube that holds a share of the unit cube's volume."""
    return np.asarray(share ** (1 / ds))


def share_near_a_face(margin: float, ds: Ints) -> Floats:
    """The share of the unit cube that is not inside the cube which keeps `margin` clear of every face."""
    return np.asarray(1 - (1 - 2 * margin) ** ds)
