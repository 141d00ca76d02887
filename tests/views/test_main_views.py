"""What the three main views claim, beyond the algorithms under them."""

import re
from itertools import combinations

import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st
from scipy import ndimage
from sklearn.neighbors import KNeighborsClassifier
from sklearn.pipeline import make_pipeline
from sklearn.preprocessing import StandardScaler

from boundary_lab import report
from boundary_lab.picture.layers import Hotspots, Raster
from boundary_lab.plots.questions import threshold_text
from tests.support.pictures import parts_of, picture_of, run_of, text_at


def wrong(numbers):
    return {entry.get("k", entry.get("depth")): entry["validation_wrong"] for entry in numbers["curve"]}


def test_band_opens_on_islands_and_a_u_shaped_curve():
    curve, best = wrong(report("knn")), report("knn")["best"]["k"]
    assert curve[1] > 1.5 * curve[best] < curve[61]
    cells = next(part for part in parts_of(picture_of("knn")) if isinstance(part, Raster)).cells[0]
    assert all((ndimage.binary_fill_holes(cells == c) != (cells == c)).sum() > 500 for c in (0, 1))


def test_on_rectangles_the_full_tree_boxes_off_the_outlier_and_a_validation_point_with_it():
    around = [[7, 5.6], [5.3, 5.3], [7.5, 5.3], [6.5, 4], [6.5, 6.5]]
    numbers = report("tree", depth="full", query=around)
    assert [query["prediction"] for query in numbers["queries"]] == list("01111")
    assert (wrong(numbers)[3], numbers["tree"]["validation_wrong"]) == (0, 1)


def test_scaling_repairs_income_against_age():
    assert min(wrong(report("knn", "income")).values()) > 2 * wrong(report("knn", "income", scale="standard"))[5]


def test_k_matters_less_once_votes_are_weighted():
    numbers = report("knn", "penguins", weights="inverse")
    equal_votes = wrong({"curve": numbers["curve_with_equal_votes"]})
    assert equal_votes == wrong(report("knn", "penguins"))
    assert np.ptp(list(wrong(numbers).values())) < np.ptp(list(equal_votes.values())) / 4


def test_cross_validation_agrees_with_scikit_learn_scaled_afresh_in_each_fold():
    fit = run_of("knn", "moons", folds=4, scale="standard").result.fit
    x, y, fold_of = fit.data.train.x, fit.data.train.y, fit.scores.folds.fold_of
    for fold in range(4):
        for frame in (0, 3, 20):
            model = make_pipeline(StandardScaler(), KNeighborsClassifier(fit.ks[frame]))
            guesses = model.fit(x[fold_of != fold], y[fold_of != fold]).predict(x[fold_of == fold])
            assert fit.scores.folds.wrong[fold, frame] == (guesses != y[fold_of == fold]).sum()


def test_with_enough_rows_1_nn_lies_between_the_bayes_error_and_twice_it():
    numbers = report("knn", "gaussians", against="rows")
    assert numbers["bayes_error"] == pytest.approx(0.111, abs=0.003)  # Φ(−√1.49)
    assert numbers["bayes_error"] < numbers["by_rows"][-1]["error_at_1"] < 2 * numbers["bayes_error"]


@pytest.mark.parametrize(("view", "dial", "flexible", "stiff"), [("knn", "k", 0, 12), ("tree", "depth", -1, 1)])
def test_resampled_boundaries_scatter_more_for_a_flexible_model(view, dial, flexible, stiff):
    picture = picture_of(view, "gaussians", resamples=6)
    captions = [block.caption for block in picture.blocks if hasattr(block, "caption")]
    frames = range(len(picture.sliders[0].texts))
    shares = [
        re.search(r"disagree on ([\d.]+)%", text_at(picture, captions, **{dial: frames[f]})) for f in (flexible, stiff)
    ]
    assert float(shares[0][1]) > float(shares[1][1])


def test_an_id_column_fools_gain_but_not_gain_ratio():
    assert [report("split", "picnic", rank=rank)["best"]["feature"] for rank in ("gain", "ratio")] == ["day", "sky"]
    assert report("tree", "picnic", rank="ratio")["nodes"][0]["branches"] == [["cloudy"], ["rainy"], ["sunny"]]


def test_a_value_unseen_in_training_follows_the_larger_subset():
    numbers = report("tree", "picnic", features="sky", branches="subset", query=["foggy"], depth=1)
    largest = max(numbers["nodes"][1:], key=lambda node: node["rows"])
    assert numbers["queries"] == [{"at": ["foggy"], "prediction": largest["prediction"], "path": largest["path"]}]


def test_one_class_against_the_rest_prints_the_two_class_gain():
    numbers = report("split", "iris", versus="setosa", validation=0)
    assert numbers["best"]["gain"] == pytest.approx(numbers["impurity"]) == pytest.approx(0.9183, abs=1e-4)


def test_every_node_of_a_tree_opens_in_split_on_its_own_question():
    for node in report("tree", "penguins", depth="full")["nodes"]:
        if node["feature"]:
            best = report("split", "penguins", node=node["path"])["best"]
            assert (best["feature"], best["threshold"]) == (node["feature"], node["threshold"])
            assert best["gain"] == pytest.approx(node["gain"])


@given(st.floats(-1e15, 1e15), st.floats(1e-12, 1e6))
def test_a_printed_threshold_divides_the_rows_as_the_real_one_does(below, gap):
    above = max(below + gap, np.nextafter(np.nextafter(below, np.inf), np.inf))
    assert below < float(threshold_text(float(below / 2 + above / 2), below, above).replace("−", "-")) < above


def test_rules_read_out_one_line_a_leaf():
    picture = picture_of("tree", "balls", depth=1)
    assert text_at(picture, picture.details[0].body).removeprefix("Copy") == (
        "If x ≤ 12.5, then predict blue (8 of 13 rows). If x > 12.5, then predict yellow (6 of 7 rows)."
    )


@pytest.mark.parametrize("data", ["spiral", "breast_cancer"])
def test_boxes_in_the_diagram_never_overlap(data):
    diagram = next(block for block in picture_of("tree", data).blocks if block.area == "diagram")
    boxes = next(layer for layer in diagram.layers if isinstance(layer, Hotspots))
    assert boxes.x0.min() >= 0 and boxes.x1.max() <= 1 and boxes.y0.min() >= 0
    for frame in np.unique(boxes.during[0].first):
        for a, b in combinations(np.flatnonzero(boxes.during[0].first == frame), 2):
            apart = boxes.x1[a] <= boxes.x0[b] or boxes.x1[b] <= boxes.x0[a]
            assert apart or boxes.y1[a] <= boxes.y0[b] or boxes.y1[b] <= boxes.y0[a]
