"""What the cost view computes and reports. Every count comes from a search that was run."""

from dataclasses import dataclass
from functools import cached_property
from typing import Annotated, Literal

import numpy as np
from param import Field

from boundary_lab.datasets.dataset import Dataset, Rows
from boundary_lab.errors import out_of_range
from boundary_lab.evaluation.knn import chosen_k
from boundary_lab.evaluation.points import probe_row
from boundary_lab.evaluation.scores import fresh_rows
from boundary_lab.ml.arrays import Floats, Ints, canonical_order, random_stream
from boundary_lab.ml.curse import with_noise
from boundary_lab.ml.distance import Metric
from boundary_lab.ml.fast.choosing import Examples
from boundary_lab.ml.fast.growing import grow_many
from boundary_lab.ml.fast.tree import Tree
from boundary_lab.ml.kdtree import Found, KdTree, brute_force
from boundary_lab.settings.scopes import ONE_VIEW, PLACE_IN_ONE_VIEW
from boundary_lab.settings.shared import MOST_ROWS, DistanceSettings, GrowthSettings, PointSettings
from boundary_lab.view import Report

SIZES = tuple(step * 10**power for power in range(1, 5) for step in (1, 2, 3, 5))
GENERATED_ROWS, USUAL_N = 10_000, 500
DS, USUAL_D = (2, 3, 4, 5, 6, 7, 8, 10, 12, 15, 20, 30), 6
ROWS_FOR_DS = 1_000


class Settings(DistanceSettings, GrowthSettings, PointSettings):
    n: Annotated[int | None, PLACE_IN_ONE_VIEW] = Field(
        default=None,
        bounds=(1, MOST_ROWS),
        label="Exact n",
        doc=f"The training rows to search. Default: {USUAL_N}, or all if there are fewer.",
    )
    grow: Annotated[Literal["n", "d"], ONE_VIEW] = Field(
        default="n", label="", doc="Whether the slider adds rows or noise features."
    )
    search_d: Annotated[int | None, ONE_VIEW] = Field(
        default=None, bounds=(1, 100), label="", doc=f"With `grow=d`, the number of dimensions. Default: {USUAL_D}."
    )


@dataclass(frozen=True)
class Trial:
    """One prediction, from n rows in d dimensions."""

    rows: Ints  # positions in the pool
    index: KdTree
    brute: Found
    found: Found
    tree: Tree | None  # grown only where the slider adds rows
    questions: int | None

    @property
    def n(self) -> int:
        return len(self.rows)

    @property
    def d(self) -> int:
        return int(self.index.points.shape[1])

    @property
    def stored(self) -> dict[str, int | None]:
        """Numbers kept: d and a label for a row, a feature and a threshold for a cut, and a class for a leaf."""
        table = self.n * (self.d + 1)
        tree = None if self.tree is None else len(self.tree) + int(self.tree.asks.sum())
        return {"brute_force": table, "kd_tree": table + 2 * self.index.n_cuts, "tree": tree}


@dataclass(frozen=True)
class Result:
    settings: Settings
    data: Dataset
    pool: Rows  # in the order in which the slider adds them
    metric: Metric
    query: Floats
    k: int
    steps: list[int]  # the slider's values of n, or of d
    frame: int

    @cached_property
    def trials(self) -> list[Trial]:
        return self.trials_at(self.steps)

    def trials_at(self, steps: list[int]) -> list[Trial]:
        settings, pool, query, metric = self.settings, self.pool, self.query, self.metric
        points, spot = (pool.x - metric.centre) / metric.spread, (query - metric.centre) / metric.spread
        if settings.grow == "d":
            rows = _first(pool, ROWS_FOR_DS)
            wide = with_noise(points[rows], points[rows], steps[-1], settings.seed, "training noise")
            wide_spot = with_noise(spot[None], points[rows], steps[-1], settings.seed, "spot noise")[0]
            return [_trial(rows, wide[:, :d], wide_spot[:d], self.k) for d in steps]
        subsets, used = [_first(pool, size) for size in steps], pool[: steps[-1]]
        trees = grow_many(Examples(used.x, used.y, self.data.n_classes), settings.tree_rules(), subsets)
        return [
            _trial(rows, points[rows], spot, self.k, tree, int(tree.depth[tree.leaf_of(query[None])[0]]))
            for rows, tree in zip(subsets, trees, strict=True)
        ]

    @property
    def sizes(self) -> list[int]:
        """The rows that are searched at each step."""
        return self.steps if self.settings.grow == "n" else [min(len(self.pool), ROWS_FOR_DS)] * len(self.steps)


def compute(settings: Settings, data: Dataset) -> Result:
    pool = _pool(settings, data)
    # Off centre, because the median lies on the k-d tree's first cut, where a search costs most.
    query = probe_row(data, settings.point, np.quantile(data.train.x, 0.35, axis=0))[0]
    k = chosen_k(settings.k, len(pool))
    # One scaling for every n, so that the plane's circles stay round as the slider moves.
    metric = Metric.fit(data.train.x, "euclidean", settings.scale)
    if settings.grow == "n":
        now = settings.n or min(USUAL_N, len(pool))
        most = len(pool) if data.truth is None else max(GENERATED_ROWS, now)
        steps = sorted({*(size for size in SIZES if size < most), now, most})
    else:
        now = settings.search_d or max(USUAL_D, len(query))
        steps = sorted({*(d for d in DS if d > len(query)), len(query), now})
    return Result(settings, data, pool, metric, query, k, steps, steps.index(now))


def _pool(settings: Settings, data: Dataset) -> Rows:
    """Generated data gives as many rows as are asked for. Other data gives its training rows, shuffled."""
    if data.truth is None:
        if settings.n and settings.n > len(data.train):
            raise out_of_range("n", settings.n, f"from 1 to {len(data.train)}, the number of training rows")
        return data.train[random_stream(settings.seed, "pool").permutation(len(data.train))]
    # Whole batches, so that a larger n leaves the earlier rows as they were.
    batches = range(-(-(settings.n or 1) // GENERATED_ROWS))
    parts = [rows for i in batches if (rows := fresh_rows(data, settings.seed, GENERATED_ROWS, f"pool {i}"))]
    x, y = np.vstack([part.x for part in parts]), np.concatenate([part.y for part in parts])
    return Rows(x, y, np.arange(len(y)))


def _first(pool: Rows, size: int) -> Ints:
    """The pool's first rows, in the order that settles equal distances."""
    return canonical_order(pool.x[:size], pool.y[:size])


def _trial(
    rows: Ints, points: Floats, spot: Floats, k: int, tree: Tree | None = None, questions: int | None = None
) -> Trial:
    index = KdTree(points)
    return Trial(rows, index, brute_force(points, spot, k), index.search(spot, k), tree, questions)


def report(result: Result) -> Report:
    now = result.trials[result.frame]
    resolved = {"n": now.n} if result.settings.grow == "n" else {"search_d": now.d}
    curve = [
        {
            "n": trial.n,
            "d": trial.d,
            "brute_force_distances": len(trial.brute.measured),
            "kd_tree_distances": len(trial.found.measured),
            "same_neighbours": np.array_equal(trial.brute.nearest, trial.found.nearest),
            "tree_questions": trial.questions,
            "kd_tree_cuts": trial.index.n_cuts,
            "tree_nodes": None if trial.tree is None else len(trial.tree),
            "numbers_stored": trial.stored,
        }
        for trial in result.trials
    ]
    return {"settings": {"k": result.k} | resolved, "test_point": result.query, "curve": curve}
