"""What the dimensions view computes and reports: one effect at a time, at each d of the slider."""

from collections.abc import Iterable
from dataclasses import dataclass, replace
from functools import cached_property

import numpy as np

from boundary_lab.datasets.dataset import Dataset
from boundary_lab.evaluation.knn import chosen_k
from boundary_lab.evaluation.points import probe_row
from boundary_lab.ml import curse
from boundary_lab.ml.arrays import Bools, Floats, Ints, random_stream
from boundary_lab.ml.fast.choosing import Examples
from boundary_lab.ml.fast.growing import grow_many
from boundary_lab.ml.fast.knn import Knn, KnnRules
from boundary_lab.ml.fast.splits import TreeRules
from boundary_lab.ml.fast.tree import Tree
from boundary_lab.settings.shared import FULL
from boundary_lab.view import Report
from boundary_lab.views.dimensions.sample import Sample, Settings

USUAL_D = 10
DS = (1, 2, 3, 4, 5, 7, 10, 15, 20, 30, 50, 70, 100, 150, 200, 300, 500, 700, 1_000)
NOISE_DS = (2, 3, 4, 5, 7, 10, 20, 50, 100)  # fewer, since each needs a tree of its own
GROUPS_END = (20, 100)
QUERIES, BINS = 60, 50
MARGIN, CUBE_POINTS = 0.1, 500


@dataclass(frozen=True)
class Spread:
    """Distances from test points to the training points, each as a share of that test point's farthest."""

    histogram: Ints  # (ds, BINS), from 0 to 1
    ratio: Floats  # nearest over farthest, the mean over the test points


@dataclass(frozen=True)
class Distances:
    queries: int
    noisy: Spread
    flat: Spread | None  # on a sheet


@dataclass(frozen=True)
class Cube:
    side: Floats
    near_a_face: Floats
    points: Floats  # the first two coordinates of some uniform points
    points_near: Bools  # (ds, points): within the margin of a face
    points_inside: Bools  # (ds, points): in the small cube, which sits in a corner


@dataclass(frozen=True)
class Noise:
    k: int
    knn_wrong: Ints
    tree_wrong: Ints
    sheet_wrong: Ints  # of k-NN
    spot: Floats  # one test point, as a row of the real features
    neighbours: Ints  # (ds, k): its neighbours among the sample's training rows


@dataclass(frozen=True)
class Result:
    settings: Settings
    data: Dataset
    sample: Sample
    ds: Ints
    frame: int
    k: int
    spot: Floats

    @cached_property
    def effect(self) -> Distances | Cube | Noise:
        """Worked out on first use, which for a sibling comes after the picture on screen."""
        if self.settings.effect == "noise":
            return _noise(self.settings, self.data, self.sample, self.ds, self.k, self.spot)
        if self.settings.effect == "cube":
            return _cube(self.settings, self.ds)
        return _distances(self.sample, self.ds, sheet=self.settings.effect == "sheet")


def noise_range(sample: Sample) -> range:
    """The values of d that the noise effect offers unasked."""
    return range(sample.real, max(NOISE_DS[-1], sample.real) + 1)


def compute(settings: Settings, data: Dataset) -> Result:
    # Checked for every effect, so that those which are drawn ahead cannot refuse.
    sample, k = Sample.of(data, settings), chosen_k(settings.k, len(data.train))
    spot = probe_row(data, settings.point, data.typical)
    d = settings.d or max(USUAL_D, sample.real)
    offered = [one for one in NOISE_DS if one in noise_range(sample)] if settings.effect == "noise" else DS
    ds = np.unique([*offered, sample.real, d])
    return Result(settings, data, sample, ds, int(np.searchsorted(ds, d)), k, spot)


def _distances(sample: Sample, ds: Ints, *, sheet: bool) -> Distances:
    tests, train = sample.test.x[:QUERIES], sample.train.x
    wide = sample.widened(tests, ds[-1], "query noise"), sample.widened(train, ds[-1], "training noise")
    both = sample.scaled(np.vstack([tests, train]))
    tilted = (np.split(curse.on_a_sheet(both, d, sample.seed), [len(tests)]) for d in ds)
    flat = _spread(curse.squared_distances(*pair) for pair in tilted) if sheet else None
    return Distances(len(tests), _spread(curse.growing_distances(*wide, ds)), flat)


def _spread(squared_at_each_d: Iterable[Floats]) -> Spread:
    histogram, ratio = [], []
    for shares in map(curse.shares_of_farthest, squared_at_each_d):
        bins = np.minimum(shares * BINS + 1e-9, BINS - 1)  # whole-numbered data lands on edges, give or take rounding
        histogram.append(np.bincount(bins.astype(int).ravel(), minlength=BINS))
        ratio.append(shares.min(axis=1).mean())
    return Spread(np.array(histogram), np.array(ratio))


def _cube(settings: Settings, ds: Ints) -> Cube:
    points = random_stream(settings.seed, "cube").random_sample((ds[-1], CUBE_POINTS))
    least, most = (extreme.accumulate(points)[ds - 1] for extreme in (np.minimum, np.maximum))
    side = curse.cube_side(settings.r, ds)
    near = (least < MARGIN) | (most > 1 - MARGIN)
    return Cube(side, curse.share_near_a_face(MARGIN, ds), points[:2].T, near, most <= side[:, None])


def _noise(settings: Settings, data: Dataset, sample: Sample, ds: Ints, k: int, spot: Floats) -> Noise:
    y, truth, k = sample.train.y, sample.test.y, min(k, len(sample.train))
    train = sample.widened(sample.train.x, ds[-1], "training noise")
    test = sample.widened(sample.test.x, ds[-1], "test noise")
    wide_spot = sample.widened(spot, ds[-1], "spot noise")

    def mistakes(model: Knn, queries: Floats) -> int:
        return int((model.predict(queries, np.array([k]))[0][0] != truth).sum())

    knn_wrong, sheet_wrong, neighbours = [], [], []
    for d in ds:
        model = Knn(train[:, :d], y, data.n_classes, KnnRules())
        knn_wrong.append(mistakes(model, test[:, :d]))
        neighbours.append(model.order[model.nearest(wide_spot[:, :d], k).index[:, 0]])
        flat_train, flat_test = (curse.on_a_sheet(x[:, : sample.real], d, sample.seed) for x in (train, test))
        sheet_wrong.append(mistakes(Knn(flat_train, y, data.n_classes, KnnRules()), flat_test))

    rules = replace(settings.tree_rules(), max_depth=None if settings.depth == FULL else settings.depth)
    # Trees of like width grow together. The narrow ones would only slow the wide ones down.
    groups = [group for group in np.split(ds, np.searchsorted(ds, GROUPS_END, side="right")) if len(group)]
    trees = [tree for group in groups for tree in _trees(train, y, data.n_classes, rules, group)]
    tree_wrong = np.array([(tree.predict(test) != truth).sum() for tree in trees])
    return Noise(k, np.array(knn_wrong), tree_wrong, np.array(sheet_wrong), spot[0], np.array(neighbours))


def _trees(x: Floats, y: Ints, n_classes: int, rules: TreeRules, ds: Ints) -> list[Tree]:
    """A tree for each d, in one pass. Each gets a copy of the rows in which the features beyond its d never vary."""
    copies = np.vstack([x[:, : ds[-1]] * (np.arange(ds[-1]) < d) for d in ds])
    own_rows = np.split(np.arange(len(copies)), len(ds))
    return grow_many(Examples(copies, np.tile(y, len(ds)), n_classes), rules, own_rows)


def report(result: Result) -> Report:
    effect, sample = result.effect, result.sample
    numbers: Report = {"settings": {"d": result.ds[result.frame]}}
    if isinstance(effect, Cube):
        numbers |= {"margin": MARGIN, "points": CUBE_POINTS}
        columns = {
            "side": effect.side,
            "near_a_face": effect.near_a_face,
            "points_inside": effect.points_inside.sum(axis=1),
            "points_near_a_face": effect.points_near.sum(axis=1),
        }
    elif isinstance(effect, Noise):
        numbers["settings"]["k"] = effect.k
        numbers |= {"training_points": len(sample.train), "test_points": len(sample.test)}
        columns = {"knn_wrong": effect.knn_wrong, "tree_wrong": effect.tree_wrong, "sheet_wrong": effect.sheet_wrong}
    else:
        numbers |= {"training_points": len(sample.train), "test_points": effect.queries}
        columns = {"nearest_over_farthest": effect.noisy.ratio, "histogram": effect.noisy.histogram}
        if effect.flat:
            columns |= {"sheet_nearest_over_farthest": effect.flat.ratio, "sheet_histogram": effect.flat.histogram}
    curve = [{"d": d} | {name: values[i] for name, values in columns.items()} for i, d in enumerate(result.ds)]
    return numbers | {"curve": curve}
