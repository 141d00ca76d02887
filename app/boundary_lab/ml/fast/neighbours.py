"""Finding the k nearest points, exactly, without measuring every pair.

Queries are taken a box at a time. If k points are all within some reach of the whole box, no point that
is beyond that reach from every spot in the box can be a neighbour. Boxes are halved until few remain.
"""

from collections.abc import Iterator
from dataclasses import dataclass

import numpy as np

from boundary_lab.ml.arrays import SORT, Array, Floats, Ints
from boundary_lab.ml.cancellation import checkpoint
from boundary_lab.ml.distance import Columns, Metric

BLOCK = 150_000  # query-point pairs measured at once: fewer cost more calls, and more miss the cache
RELATIVE_SLACK = 1e-13
LABEL_BITS = 5
LABEL_MASK = 2**LABEL_BITS - 1


@dataclass(frozen=True)
class Neighbours:
    """Arrays of shape (k, queries), nearest first."""

    index: Ints
    distance: Floats
    # The neighbours' classes if equal distances were settled in favour of the first class, or of the last.
    # Empty when no distances are equal.
    other_labels: tuple[Ints, ...]


@dataclass(frozen=True)
class Search:
    """Training points in canonical order, so that the lower index wins a tie in distance."""

    metric: Metric
    points: Floats  # placed coordinates, (features, rows)
    labels: Ints

    def nearest(self, queries: Floats, k: int) -> Neighbours:
        columns = list(queries.T)
        placed, slack = np.array(self.metric.place(columns)), self.metric.slack(columns)
        index = np.empty((k, len(queries)), np.int32)
        length = np.empty(index.shape)
        favoured = np.empty((2, *index.shape), np.uint8)
        any_tie = False
        for box, near in self._boxes(placed, slack, k):
            found, lengths = self._shortlist(placed[:, box], slack[box], near, k)
            found, lengths, rank = _in_order(found, lengths, slack[box])
            index[:, box], length[:, box] = found[:, :k].T, lengths[:, :k].T
            labels = self.labels[found]
            if rank is None:
                favoured[:, :, box] = labels[:, :k].T
                continue
            any_tie = True
            for side, flip in enumerate((0, LABEL_MASK)):
                keys = np.sort(rank << LABEL_BITS | labels ^ flip, kind=SORT)[:, :k]
                favoured[side][:, box] = ((keys & LABEL_MASK) ^ flip).T
        return Neighbours(index, self.metric.distance(length), tuple(favoured) if any_tie else ())

    def nearest_on_grid(self, grid: Columns, k: int, *, measure: bool) -> tuple[Ints, Floats | None]:
        """Labels, and distances if `measure`, as (k, height, width), for a grid of placed coordinates."""
        height, width = np.broadcast_shapes(*(column.shape for column in grid))
        labels = np.empty((k, height, width), np.uint8)
        separation = np.empty(labels.shape) if measure else None
        tiles = [(0, height, 0, width, self._worth_trying(k))]
        while tiles:
            checkpoint()
            top, bottom, left, right, near = tiles.pop()
            tile = [_part(column, slice(top, bottom), slice(left, right)) for column in grid]
            if len(near) > k + 8:
                box = np.array([(column.min(), column.max()) for column in tile])
                near = self._narrow(box[:, 0], box[:, 1], 0.0, near, k)
            rows, cells = bottom - top, (bottom - top) * (right - left)
            if cells * len(near) > BLOCK and cells > 16:
                if rows * rows >= cells:
                    middle = (top + bottom) // 2
                    tiles += [(top, middle, left, right, near), (middle, bottom, left, right, near)]
                else:
                    middle = (left + right) // 2
                    tiles += [(top, bottom, left, middle, near), (top, bottom, middle, right, near)]
                continue
            keys = self._sorted_keys(tile, near, k).transpose(2, 0, 1)
            np.copyto(labels[:, top:bottom, left:right], keys.view(np.int64), casting="unsafe")
            if separation is not None:
                separation.view(np.int64)[:, top:bottom, left:right] = keys.view(np.int64) & _kept_bits(near)
        labels &= LABEL_MASK
        return labels, None if separation is None else self.metric.distance(self.metric.length(separation))

    def _sorted_keys(self, tile: Columns, near: Ints, k: int) -> Floats:
        """Each cell's k least separations in order, whose last few bits hold each point's rank and label.

        Sorting values is several times faster than sorting indices, and the bits that are given up
        lie below the twelfth digit.
        """
        points, tags = self.points[:, near], np.arange(len(near), dtype=np.int64) << LABEL_BITS | self.labels[near]
        if SORT == "stable":  # which is quick on what is nearly in order
            middle = [column[len(column) // 2, column.shape[1] // 2] for column in tile]
            order = np.argsort(self.metric.separation(middle, list(points)))
            points, tags = points[:, order], tags[order]
        bits = self.metric.separation(tile, list(points)).view(np.int64)
        bits &= _kept_bits(near)
        bits |= tags
        if k == 1:
            bits = bits.min(axis=-1, keepdims=True)
        elif len(near) > 3 * k:
            bits.partition(k - 1)
            bits = bits[..., :k]
        bits.sort(kind=SORT)  # floats that are not negative sort as their bits do
        return bits[..., :k].view(float)

    def _worth_trying(self, k: int) -> Ints:
        """Every point, except copies of a point beyond the k that could ever be reached."""
        rows = np.arange(len(self.labels))
        if k >= len(rows):
            return rows
        repeats = (self.points[:, k:] == self.points[:, :-k]).all(axis=0)
        repeats &= self.labels[k:] == self.labels[:-k]
        return np.delete(rows, np.flatnonzero(repeats) + k)

    def _narrow(self, low: Floats, high: Floats, slack: float, near: Ints, k: int) -> Ints:
        """The points of `near` that can be among the k nearest of some spot in the box."""
        points, metric = self.points.take(near, axis=1), self.metric
        below, above = low[:, None] - points, points - high[:, None]
        farthest = metric.join.reduce(metric.size(np.minimum(below, above)))
        closest = metric.join.reduce(metric.size(np.maximum(np.maximum(below, above), 0)))
        farthest.partition(k - 1)
        return np.asarray(near[closest <= self._reach(farthest[k - 1], slack)])

    def _reach(self, separation: Floats, slack: Floats | float) -> Floats:
        """A separation widened to take in whatever might tie with it."""
        length = self.metric.length(separation) * (1 + 1e-9) + 8 * slack
        return length**2 if self.metric.squared else length

    def _boxes(self, placed: Floats, slack: Floats, k: int) -> Iterator[tuple[Ints, Ints]]:
        """Small groups of queries, each with the points that could be their neighbours."""
        boxes = [(np.arange(len(slack)), self._worth_trying(k))] if len(slack) else []
        most_slack = float(slack.max(initial=0))
        # Boxes rule little out in many dimensions, where one large matrix product does better.
        fewest = 24 if len(placed) <= 6 else max(24, 16 * BLOCK // len(self.labels))
        fewest = min(fewest, max(1, 2 * BLOCK // k))
        while boxes:
            checkpoint()
            box, near = boxes.pop()
            spots = placed.take(box, axis=1)
            low, high = spots.min(axis=1), spots.max(axis=1)
            if len(near) > k + 8 and len(placed) <= 12:
                near = self._narrow(low, high, most_slack, near, k)
            if len(box) * len(near) <= BLOCK or len(box) <= fewest:
                yield box, near
            else:
                order = np.argpartition(spots[np.argmax(high - low)], len(box) // 2)
                boxes += [(box[order[: len(box) // 2]], near), (box[order[len(box) // 2 :]], near)]

    def _shortlist(self, spots: Floats, slack: Floats, near: Ints, k: int) -> tuple[Ints, Floats]:
        """For each query its k nearest and any that tie with them, unordered, and their exact lengths."""
        points, metric = self.points.take(near, axis=1), self.metric
        if metric.squared and len(points) > 3:
            rough, error = _expanded_square(spots, points)
        else:
            rough, error = metric.separation(list(spots), list(points)), np.zeros(len(slack))
        kth = np.partition(rough, k - 1)[:, k - 1]
        within = rough <= (self._reach(np.maximum(kth + error, 0), slack) + error)[:, None]
        query, point = np.divmod(np.flatnonzero(within), len(near))
        counts = np.bincount(query)
        filled = np.arange(counts.max()) < counts[:, None]
        chosen = np.zeros(filled.shape, np.intp)
        chosen[filled] = point
        lengths = metric.length(metric.separation(list(spots), [column[chosen] for column in points]))
        # Shorter lists are padded with distinct lengths that are too long to matter.
        padding = (lengths.max() + 8 * slack.max() + 1) * np.arange(2, filled.shape[1] + 2)
        return near[chosen], np.where(filled, lengths, padding)


def _kept_bits(near: Ints) -> int:
    """A mask of the bits of a separation that are not given over to rank and label."""
    return -1 << (max(8, len(near).bit_length()) + LABEL_BITS)


def _expanded_square(spots: Floats, points: Floats) -> tuple[Floats, Floats]:
    """Squared distances by one matrix product, and a bound on each query's error. Good for a shortlist."""
    centre = spots.mean(axis=1, keepdims=True)
    spots, points = spots - centre, points - centre
    own, other = np.einsum("fq,fq->q", spots, spots), np.einsum("fp,fp->p", points, points)
    rough = np.vstack([-2 * spots, own, np.ones_like(own)]).T @ np.vstack([points, np.ones_like(other), other])
    # A point that matters is no farther from the centre than the query plus its own distance, and
    # `_reach` allows for the error that is relative to that distance.
    return rough, 1e-12 * own


def _in_order(index: Ints, length: Floats, slack: Floats) -> tuple[Ints, Floats, Ints | None]:
    """Sort each row by length, and equal lengths by index. Also gives ranks, if any lengths are equal."""
    order = np.argsort(length) + np.arange(len(length))[:, None] * length.shape[1]
    index, length = index.take(order), length.take(order)
    length[length <= slack[:, None]] = 0
    farther = np.diff(length, prepend=-np.inf) > slack[:, None] + RELATIVE_SLACK * length
    if farther.all():
        return index, length, None
    rank = np.cumsum(farther, axis=1, dtype=np.int64)
    shared_length = np.maximum.accumulate(length * farther, axis=1)
    return np.sort(rank << 32 | index, kind=SORT) & 0xFFFFFFFF, shared_length, rank


def _part(column: Array, rows: slice, cells: slice) -> Array:
    """A tile of an array that may be broadcast along either axis."""
    whole = slice(None)
    return column[rows if column.shape[0] > 1 else whole, cells if column.shape[1] > 1 else whole]
