"""What is hidden is not given away anywhere."""

import re

import numpy as np
import pytest

from boundary_lab import report
from boundary_lab.datasets.catalogue import CATALOGUE
from boundary_lab.datasets.edits import pack_edits
from boundary_lab.datasets.selection import select
from boundary_lab.picture.layers import Boxes, Labels, Paths, Raster
from boundary_lab.picture.page import Plot
from boundary_lab.settings.shared import Settings
from tests.support.pictures import block, buttons, picture_of, screens, showing, text_at, texts


def held_out_of_wave():
    settings = Settings(rows=120, noise=0.35)
    return select(CATALOGUE["wave"].load(settings), settings, [], measure=True).validation.ids.tolist()


SCREENS = [
    ("knn", {"folds": 3, "weights": "inverse", "voronoi": 1, "resamples": 2, "k": 1}),
    ("knn", {}),
    ("tree", {"folds": 3}),
    ("tree", {"alpha": 0.01, "resamples": 2}),
    ("compare", {}),
    ("prune", {}),
    ("forest", {}),
    ("linear", {}),
    ("regression", {}),
    ("regression", {"model": "tree"}),
]


@pytest.mark.parametrize(("view", "settings"), SCREENS)
def test_hidden_validation_rows_can_change_and_nothing_on_screen_does(view, settings):
    seen = []
    for value in (0, 1):
        # Band's validation rows come after its 61 others, and a round of edits gives them all one class.
        data, edits = "band", [["label", row, str(value)] for row in range(61, 261)]
        if view == "regression":
            data, edits = "wave", [["move", row, {"x": 1 + 7 * value}] for row in held_out_of_wave()]
        picture = picture_of(view, data, edits=pack_edits(edits), **settings)
        off, plots = {"validation": 0, "held": 0}, [one for one in picture.blocks if isinstance(one, Plot)]
        layers = [(plot, one) for plot in plots for one in showing(picture, plot, **off)]
        words = [
            [text.removesuffix(", off the scale") for text in one.text] for _, one in layers if isinstance(one, Labels)
        ]
        shapes = [(type(one).__name__, np.ravel(getattr(one, "x", 0)).tolist()) for _, one in layers]
        seen.append((texts(picture, **off), words, shapes, texts(picture)))
    assert seen[0][:3] == seen[1][:3] and seen[0][3] != seen[1][3]
    assert "Choose" not in " ".join(seen[0][0])


def test_error_against_rows_is_hidden_with_the_validation_error():
    picture = picture_of("knn", against="rows", k=5)
    plot = block(picture, "curve")
    assert {layer.color for layer in showing(picture, plot)} == {"train", "valid", "muted"}
    assert {layer.color for layer in showing(picture, plot, validation=0)} == {"muted"}  # the Bayes error's levels
    assert "%" not in text_at(picture, [plot.description, plot.caption], validation=0)


@pytest.mark.parametrize(
    ("view", "settings"), [*SCREENS, ("forest", {"ensemble": "none"}), ("linear", {"lesson": "numbering"})]
)
def test_hidden_regions_leave_no_boundary_and_no_word_of_one(view, settings):
    picture = picture_of(view, **settings)
    for plot in (one for one in picture.blocks if one.area in ("plane", "changed", "gallery", "knn", "tree", "both")):
        for layer in showing(picture, plot, regions=0):
            assert not isinstance(layer, Raster)
            assert not (isinstance(layer, Paths) and layer.color == "muted" and layer.dash)
            assert not (isinstance(layer, Boxes) and np.ndim(layer.color))
    assert not re.search("true boundary|Thin lines|the (two|trees) disagree", " ".join(texts(picture, regions=0)))


@pytest.mark.parametrize("lesson", ["turn", "far"])
def test_a_line_hides_with_the_regions(lesson):
    picture = picture_of("linear", lesson=lesson)
    plot = block(picture)

    def lines(**frames):
        paths = [layer for layer in showing(picture, plot, **frames) if isinstance(layer, Paths)]
        return [path for path in paths if np.hypot(*(np.ptp(side[:2]) for side in (path.x, path.y))) > plot.x.high]

    assert lines() and not lines(regions=0)


SPLITS = [
    {},
    {"data": "balls"},
    {"data": "moons", "rows": 2000},
    {"data": "gym", "features": "age,months,visits"},
    {"data": "picnic"},
    {"data": "picnic", "branches": "each"},
    {"data": "picnic", "branches": "each", "rank": "ratio"},
]


def best_toggle(picture):
    return next(toggle for toggle in picture.toggles if toggle.name == "best")


@pytest.mark.parametrize("settings", SPLITS, ids=str)
def test_a_hidden_best_question_gives_way_to_a_lesser_one_that_is_drawn_ahead(settings):
    shown, best = screens("split", **settings), report("split", **settings)["best"]
    assert best_toggle(shown[0].picture).hidden_opens
    for screen in shown:
        toggle, slider = best_toggle(screen.picture), screen.picture.sliders[0]
        assert toggle.hidden_opens or len(slider.texts) == 1
        if screen.key["feature"] and toggle.hidden_opens:  # a feature's button leads to that feature
            assert toggle.hidden_opens["feature"] == screen.key["feature"]
        for change in filter(None, (toggle.hiding_sets, toggle.hidden_opens)):
            assert report("split", **settings, **change)["question"] != best
            there = next(one for one in shown if one.key["feature"] == change["feature"]).picture.sliders[0].settings
            assert tuple(change[name] for name in there) in zip(*there.values(), strict=True)
    assert report("split", **settings, hide="best") == report("split", **settings)


def test_which_feature_is_best_can_change_and_nothing_on_screen_does():
    x = np.random.default_rng(0).normal(size=(40, 6))
    y, seen, settings = (x[:, 2] > 0) * 1, [], {"validation": 0, "features": "x1,x2,x3,x4,x5,x6"}
    for order in ([0, 1, 2, 3, 4, 5], [0, 1, 5, 3, 4, 2]):
        opening = best_toggle(picture_of("split", (x[:, order], y), **settings)).hidden_opens
        picture = picture_of("split", (x[:, order], y), **settings, **opening)
        seen.append((texts(picture, best=0), buttons(picture, best=0), texts(picture)))
    assert seen[0][:2] == seen[1][:2] and seen[0][2] != seen[1][2]
    assert "Best question" not in seen[0][1]
