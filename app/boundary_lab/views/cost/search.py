"""A search on the plane: the k-d tree's cells, those that it visited, and the points that it measured."""

from collections.abc import Callable, Mapping
from dataclasses import dataclass
from typing import Self

import numpy as np

from boundary_lab.datasets.dataset import Rows
from boundary_lab.ml.arrays import Bools, Floats
from boundary_lab.picture.dials import Span, at
from boundary_lab.picture.layers import Boxes, Labels, Layer, Marks, Paths
from boundary_lab.plots.knn_probe import UNIT_BALLS
from boundary_lab.plots.plane import Plane, test_point
from boundary_lab.views.cost.model import Result, Trial

MOST_POINTS, MOST_CELLS, MOST_SPOKES = 2_000, 2_048, 160
PALE = 0.3  # the opacity of points that were not measured
INSET = 0.42  # the close-up's share of the plane's width
LEAST_ZOOM = 2.0  # a close-up that magnifies less is left out

Place = Callable[[Floats], Floats]  # from (points, 2) on the plane to where they are drawn


@dataclass(frozen=True)
class Cells:
    low: Floats  # (cells, 2): corners on the plane
    high: Floats
    visited: Bools

    @classmethod
    def of(cls, result: Result, trial: Trial, plane: Plane) -> Self:
        """The visited cells, and with more than two features, only those others that lie at the test point's level."""
        leaves, *corners = zip(*trial.index.cells(), strict=True)
        low, high = (np.array(corner) * result.metric.spread + result.metric.centre for corner in corners)
        visited: Bools = np.isin([leaf.rows[0] for leaf in leaves], trial.found.measured)
        kept = np.flatnonzero(visited | ((low <= result.query) & (result.query <= high))[:, 2:].all(axis=1))
        if plane.up is None:
            low, high = np.insert(low, 1, -np.inf, axis=1), np.insert(high, 1, np.inf, axis=1)
        return cls(np.clip(low[kept, :2], *_corners(plane)), np.clip(high[kept, :2], *_corners(plane)), visited[kept])

    def layers(self, place: Place, window: Floats, during: list[Span]) -> list[Layer]:
        """Those inside a window. If they are too many, the ones nearest its middle."""
        low, high = np.clip(self.low, *window), np.clip(self.high, *window)
        away = np.abs((low + high - window.sum(axis=0)) / (window[1] - window[0])).max(axis=1)
        order = np.lexsort((away, ~self.visited))
        drawn = order[(low < high)[order].all(axis=1)][:MOST_CELLS]
        (x0, y0), (x1, y1), seen = place(low[drawn]).T, place(high[drawn]).T, self.visited[drawn]
        return [
            Boxes(x0[~seen], x1[~seen], y0[~seen], y1[~seen], color="muted", alpha=0.4, width=0.7, during=during),
            Boxes(x0[seen], x1[seen], y0[seen], y1[seen], color="valid", fill=0.15, width=1.6, during=during),
        ]


def search_layers(result: Result, trials: Mapping[int, Trial], plane: Plane, slider: str) -> list[Layer]:
    layers: list[Layer] = []
    whole = _corners(plane)
    for frame, trial in trials.items():
        during, size = [at(slider, frame)], _mark_size(trial.n)
        cells = Cells.of(result, trial, plane) if slider == "n" else None
        layers += cells.layers(np.asarray, whole, during) if cells else []
        layers.append(plane.marks(result.pool[: min(trial.n, MOST_POINTS)], size=size, alpha=PALE, during=during))
        window = _window(result, trial, plane) if cells else None
        layers += _search(result, trial, plane, np.asarray, whole, size + 0.8, during, marked=window is None)
        if cells and window is not None:
            layers += _close_up(result, trial, plane, cells, window, during)
    return layers


def _mark_size(n: int) -> float:
    return float(np.interp(n, [30, 100, 300, 1000, 2000], [6, 4.8, 3.6, 2.6, 2.1]))


def _marks(rows: Rows, spots: Floats, size: float, during: list[Span], alpha: float = 1.0) -> Marks:
    return Marks(spots[:, 0], spots[:, 1], size, rows.y, color=rows.y, alpha=alpha, during=during)


def _corners(plane: Plane) -> Floats:
    return np.array([[plane.x.low, plane.y.low], [plane.x.high, plane.y.high]])


def _spot(result: Result, plane: Plane) -> Floats:
    return np.array([result.query[0], 0.5 if plane.up is None else result.query[1]])


def _within(rows: Rows, plane: Plane, window: Floats) -> tuple[Rows, Floats]:
    """The rows inside a window, thinned evenly if there are too many, and their positions."""
    spots = np.column_stack(plane.positions(rows))
    kept = np.flatnonzero(((window[0] <= spots) & (spots <= window[1])).all(axis=1))
    kept = kept[:: 1 + len(kept) // (MOST_POINTS + 1)]
    return rows[kept], spots[kept]


def _search(
    result: Result,
    trial: Trial,
    plane: Plane,
    place: Place,
    window: Floats,
    size: float,
    during: list[Span],
    *,
    marked: bool,
) -> list[Layer]:
    """The measured points and, if `marked`, the test point with its spokes and the ring through its k-th neighbour."""
    rows, spots = _within(result.pool[trial.rows[trial.found.measured]], plane, window)
    points = _marks(rows, place(spots), size, during)
    if not marked:
        return [points]
    spot = _spot(result, plane)
    x, y = place(spot[None]).T
    near = np.column_stack(plane.positions(result.pool[trial.rows[trial.found.nearest[:MOST_SPOKES]]]))
    layers: list[Layer] = [Paths.segments(x, y, *place(near).T, alpha=0.75, width=1.3, during=during)]
    if trial.d == 2 and plane.up is not None:
        ring = spot + UNIT_BALLS["euclidean"] * trial.found.reach * result.metric.spread
        layers.append(Paths(*place(ring).T, color="accent", width=2.2, during=during))
    return [*layers, points, *test_point(x, y, during)]


def _window(result: Result, trial: Trial, plane: Plane) -> Floats | None:
    """The part of the plane that the search took place in, if that is too small to see."""
    if trial.d != 2:
        return None
    spot, (low, high) = _spot(result, plane), _corners(plane)
    offsets = np.vstack(
        [result.pool.x[trial.rows[trial.found.measured]] - spot, trial.found.reach * result.metric.spread]
    )
    half = 1.1 * (np.abs(offsets) / (high - low)).max()
    if not 1e-6 < 2 * half < INSET / LEAST_ZOOM:
        return None
    return np.array([spot - half * (high - low), spot + half * (high - low)])


def _close_up(
    result: Result, trial: Trial, plane: Plane, cells: Cells, window: Floats, during: list[Span]
) -> list[Layer]:
    """The window, magnified in the upper corner that is farther from it."""
    low, high = _corners(plane)
    on_the_right = plane.x.share(result.query[0]) <= 0.54
    start = low + (high - low) * [0.99 - INSET if on_the_right else 0.01, 0.99 - INSET]
    zoom = INSET * (high - low) / (window[1] - window[0])

    def place(spots: Floats) -> Floats:
        return np.asarray(start + (spots - window[0]) * zoom)

    (x0, y0), (x1, y1) = place(window)
    rows, spots = _within(result.pool[: trial.n], plane, window)
    side = 0 if on_the_right else 1
    return [
        Boxes(*window.T.ravel(), width=1.6, during=during),
        Paths.segments(window[1 - side, 0], window[1, 1], (x0, x1)[side], y0, width=1.2, during=during),
        Boxes(x0, x1, y0, y1, color="paper", fill=1, width=0, during=during),
        *cells.layers(place, window, during),
        _marks(rows, place(spots), 3.2, during, PALE),
        *_search(result, trial, plane, place, window, 4, during, marked=True),
        Boxes(x0, x1, y0, y1, width=1.6, during=during),
        Labels(x0, y1, [f"{zoom[0]:,.0f}×"], align="left", dx=6, dy=12, bold=True, during=during),
    ]
