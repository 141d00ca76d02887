"""Scaling and metrics: what "near" means.

Points travel as a list of columns, one array a feature. The arrays only have to broadcast together,
so a grid can be a row of x values and a column of y values, and costs one addition a cell.
"""

from collections.abc import Sequence
from dataclasses import dataclass
from typing import Literal, Self

import numpy as np

from boundary_lab.ml.arrays import Bools, Floats

MetricName = Literal["euclidean", "manhattan", "chebyshev", "cosine"]
Scale = Literal["standard", "none", "minmax"]
Columns = Sequence[Floats]

EPSILON = float(np.finfo(float).eps)


@dataclass(frozen=True)
class Metric:
    """A metric, with the scaling that was fitted on the training rows."""

    name: MetricName
    centre: Floats
    spread: Floats
    varies: Bools
    whole: Bools  # features that hold integers only, and so carry no rounding error

    @classmethod
    def fit(cls, x: Floats, name: MetricName, scale: Scale) -> Self:
        low, high = x.min(axis=0), x.max(axis=0)
        centre, spread = np.zeros_like(low), np.ones_like(low)
        if scale == "standard":
            centre, spread = x.mean(axis=0), x.std(axis=0)
        elif scale == "minmax":
            centre, spread = low, high - low
        varies = (high > low) & (spread > 0)
        return cls(name, centre, np.where(varies, spread, 1.0), varies, (x == np.rint(x)).all(axis=0))

    @property
    def squared(self) -> bool:
        """Whether `separation` is a sum of squares."""
        return self.name in ("euclidean", "cosine")

    def scaled(self, columns: Columns) -> list[Floats]:
        kept = [(columns[f] - self.centre[f]) / self.spread[f] for f in np.flatnonzero(self.varies).tolist()]
        return kept or [np.zeros_like(columns[0], dtype=float)]

    def place(self, columns: Columns, *, training: bool = False) -> list[Floats]:
        """Coordinates in which `separation` orders points as the metric does."""
        scaled = self.scaled(columns)
        if self.name != "cosine":
            return scaled
        # Between unit vectors, 1 − cos is half the squared chord. Zero vectors get an axis of their own,
        # one for training points and one for queries, which puts them at distance 1 from everything.
        length = _length(scaled)
        zero = length <= self._rounding(columns, scaled)
        own_axis, other_axis = zero.astype(float), np.zeros(zero.shape)
        unit = [column / np.where(zero, np.inf, length) for column in scaled]
        return [*unit, own_axis, other_axis] if training else [*unit, other_axis, own_axis]

    def size(self, difference: Floats) -> Floats:
        """What one feature's difference adds to a separation. Overwrites its argument."""
        return np.asarray((np.square if self.squared else np.abs)(difference, out=difference))

    @property
    def join(self) -> np.ufunc:
        """How the features' parts add up."""
        return np.maximum if self.name == "chebyshev" else np.add

    def separation(self, queries: Columns, points: Columns) -> Floats:
        """Grows with distance, and needs no square root. Shape: the queries', then one axis of points.

        It subtracts first. The expanded square a² − 2ab + b² loses the gaps between timestamps.
        """
        total = self.size(queries[0][..., None] - points[0])
        for query, point in zip(queries[1:], points[1:], strict=True):
            part = self.size(query[..., None] - point)
            total = self.join(total, part, out=total if total.shape == part.shape else None)
        return total

    def length(self, separation: Floats) -> Floats:
        """The straight-line length between placed points."""
        return np.sqrt(separation) if self.squared else separation

    def distance(self, length: Floats) -> Floats:
        return length**2 / 2 if self.name == "cosine" else length

    def slack(self, columns: Columns) -> Floats:
        """How far apart two lengths from each query can be through rounding alone."""
        scaled = self.scaled(columns)
        error = self._rounding(columns, scaled)
        if self.name != "cosine":
            return error
        length = _length(scaled)
        return np.asarray(error / np.where(length > error, length, np.inf) + 8 * EPSILON)

    def _rounding(self, columns: Columns, scaled: Columns) -> Floats:
        error = np.zeros_like(scaled[0])
        for f, value in zip(np.flatnonzero(self.varies).tolist(), scaled, strict=False):
            exact = self.whole[f] & (columns[f] == np.rint(columns[f]))
            error = error + np.where(exact, 0, np.abs(columns[f]) / self.spread[f])
            if self.centre[f] != 0 or self.spread[f] != 1:
                error = error + np.abs(value)
        return np.asarray(4 * EPSILON * error)


def _length(columns: Columns) -> Floats:
    return np.asarray(np.sqrt(sum(column**2 for column in columns)))
