"""k-NN counts every feature, and a tree picks those that help: their errors as noise features are added."""

from dataclasses import replace

import numpy as np

from boundary_lab.datasets.dataset import Rows
from boundary_lab.picture.dials import one_each
from boundary_lab.picture.layers import Layer, Paths
from boundary_lab.picture.page import Card, Layout, Picture
from boundary_lab.picture.text import Pick, Text, class_name, count, html, inside, percent
from boundary_lab.plots.curves import TREND, Curve, close, curve_plot, error_axis, level, log_axis
from boundary_lab.plots.plane import Plane, key, pin_hint, test_point
from boundary_lab.plots.questions import tree_conventions
from boundary_lab.settings.shared import FULL
from boundary_lab.views.dimensions.model import Noise, Result
from boundary_lab.views.dimensions.words import conventions, features_at, sheet_at

MOST_SPOKES, MOST_CLASSES_TALLIED = 160, 4
SENTENCE = 'With <b>{}</b>, k-NN gets <b class="valid">{} of new points</b> wrong, and a tree <b class="accent">{}</b>.'


def draw_noise(result: Result, noise: Noise) -> Picture:
    sample, ds, settings = result.sample, result.ds, result.settings
    data = replace(result.data, train=sample.train, validation=sample.test[:0])
    plane = Plane.of(data).to_scale(sample.metric)
    knn, tree, sheet = np.array([noise.knn_wrong, noise.tree_wrong, noise.sheet_wrong]) / len(sample.test)
    said = [
        html(SENTENCE, features_at(d, sample.real), percent(one), percent(other))
        for d, one, other in zip(ds, knn, tree, strict=True)
    ]
    bayes = data.truth.bayes_error if data.truth else None
    x, y = log_axis(ds[0], ds[-1], "dimensions d"), error_axis(knn, tree, sheet, bayes or 0)
    curves = [
        Curve("k-NN", knn, "valid"),
        Curve("tree", tree, "accent"),
        Curve("k-NN on a sheet", sheet, "train", (2, 4)),
    ]
    depth = "is grown in full" if settings.depth == FULL else f"has a depth limit of {settings.depth}"
    tested = f"Tested on {count(len(sample.test), f'{sample.tests_are} point')}. Dotted: "
    caption = [tested, Pick("d", [sheet_at(d, sample.real) for d in ds.tolist()])]
    behind = level(x, bayes, f"Bayes error {percent(bayes)}") if bayes else []
    tree_rules = tree_conventions(settings.tree_rules(), data)
    pin = pin_hint(noise.spot, pinned=bool(settings.point))
    tally = _tally(result, noise)
    layers = [*plane.truth, *_neighbours(plane, sample.train, noise)]
    return Picture(
        sentence=Pick("d", said),
        layout=Layout(["plane curve", "plane vote"], "1fr 1fr", "1fr auto"),
        blocks=[
            plane.plot(layers, ["A test point, joined to its neighbours in d dimensions. ", tally], pins="point"),
            Card("vote", inside("p", tally, css="readout")),
            curve_plot("d", x, y, ds, curves, joined=close(ds, TREND), behind=behind, caption=caption),
        ],
        legend=[plane.legend(mistakes=False), key("line", "to a neighbour"), pin],
        conventions=f"{conventions(result)} k = {noise.k:,}, and the tree {depth}. {tree_rules}",
        notes=sample.notes,
    )


def _neighbours(plane: Plane, train: Rows, noise: Noise) -> list[Layer]:
    drawn = noise.neighbours[:, :MOST_SPOKES]
    near, during = train[drawn.ravel()], [one_each("d", *drawn.shape)]
    x, y = noise.spot[:1], np.array([0.5]) if plane.up is None else noise.spot[1:2]
    return [
        plane.marks(train, alpha=0.45),
        Paths.segments(x, y, *plane.positions(near), alpha=0.75, width=1.4, during=during),
        plane.marks(near, size=plane.mark_size + 2, during=during),
        *test_point(x, y),
    ]


def _tally(result: Result, noise: Noise) -> Text:
    frames = []
    for near in noise.neighbours:
        votes = np.bincount(result.sample.train.y[near])
        leading = np.sort(np.argsort(-votes, kind="stable")[:MOST_CLASSES_TALLIED])
        names = result.data.shown_classes
        tally = [*((votes[c], class_name(c, names)) for c in leading), (votes.sum() - votes[leading].sum(), "others")]
        frames.append([html("<span><b>{}</b> for {} </span>", n, name) for n, name in tally if n])
    return [inside("span", f"The {count(noise.k, 'neighbour')} in d dimensions: "), Pick("d", frames)]
