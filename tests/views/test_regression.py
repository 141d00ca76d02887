import re

import numpy as np
import pytest
from sklearn.base import BaseEstimator, RegressorMixin
from sklearn.linear_model import LinearRegression
from sklearn.metrics import root_mean_squared_error
from sklearn.model_selection import PredefinedSplit, cross_val_predict
from sklearn.neighbors import KNeighborsRegressor, NearestNeighbors
from sklearn.pipeline import make_pipeline
from sklearn.preprocessing import StandardScaler
from sklearn.tree import DecisionTreeRegressor

from boundary_lab import Refusal, report
from boundary_lab.engine.screens import describe
from boundary_lab.ml.validation import deal_folds
from boundary_lab.picture.encoding import encode
from boundary_lab.picture.layers import Raster
from boundary_lab.picture.text import figure
from tests.support.pictures import parts_of, picture_of, screens, text_at
from tests.views.test_contract import awkward_tables, drawn

every_model = pytest.mark.parametrize("model", ["mean", "weighted", "local", "tree"])
SURFACE = {"data": "auto_mpg", "features": "horsepower,weight_lb"}


def working(picture):
    return text_at(picture, next(block.body for block in picture.blocks if block.area == "working"))


@every_model
@pytest.mark.parametrize("settings", [{}, SURFACE])
def test_the_page_shows_the_numbers_of_the_report(model, settings):
    point = [100, 3000] if settings else [4]
    picture = picture_of("regression", model=model, point=",".join(map(str, point)), **settings)
    numbers = report("regression", model=model, query=point, **settings)
    assert picture.sliders[0].name == ("depth" if model == "tree" else "k")
    assert any(isinstance(part, Raster) for part in parts_of(picture)) == bool(settings)
    assert f"{figure(numbers['fit']['validation_rmse'])} on new points" in text_at(picture, picture.sentence)
    assert figure(numbers["queries"][0]["prediction"]) in working(picture)
    best = min(numbers["curve"], key=lambda entry: entry["validation_rmse"])
    assert numbers["best"].items() <= best.items()


@every_model
def test_errors_are_root_mean_squares_of_the_predictions(model):
    random = np.random.default_rng(0)
    train, validation = ((x, x[:, 0] ** 2 + random.normal(size=40)) for x in random.normal(size=(2, 40, 2)))
    for name, (x, y) in (("train_rmse", train), ("validation_rmse", validation)):
        numbers = report("regression", train, validation=validation, model=model, k=6, depth=2, query=x)
        predicted = np.array([query["prediction"] for query in numbers["queries"]])
        assert numbers["fit"][name] == pytest.approx(np.sqrt(np.mean((predicted - y) ** 2)))


def test_a_cut_shows_the_variance_that_it_removes():
    table = {"x": [1.5, 2.5, 3.5, 4.5], "y": [0, 2, 10, 12]}
    root = report("regression", table, model="tree", depth=1, validation=0)["nodes"][0]
    assert (root["impurity"], root["gain"]) == (26, 25)
    picture = picture_of("regression", table, model="tree", depth=1, validation=0)
    assert "26 − 2/4 × 1 − 2/4 × 1 = 25" in working(picture)


def test_the_largest_k_predicts_the_mean_and_weights_choose_the_weighted_mean():
    table = {"x": [0.5, 1.5, 3.5], "y": [1, 2, 9]}
    assert report("regression", table, k=3, validation=0, query=[0])["queries"][0]["prediction"] == 4
    weighted = report("regression", table, k=2, weights="inverse", validation=0, query=[0.75])
    assert weighted["settings"]["model"] == "weighted"
    assert weighted["queries"][0]["prediction"] == pytest.approx(1.25)
    assert weighted["best"] is None


def test_a_category_gets_a_tree_and_neighbours_say_why_not():
    assert report("regression", "auto_mpg", features="origin")["settings"]["model"] == "tree"
    for features in ("origin", "origin,weight_lb"):
        drawn("regression", "auto_mpg", features=features)
    with pytest.raises(Refusal, match="origin is a category"):
        report("regression", "auto_mpg", features="origin", model="local")


def test_an_uploaded_continuous_label_is_offered_a_way_here():
    x = np.linspace(0, 1, 50)
    picture = picture_of("knn", {"x": x, "y": x**2})
    assert "Open it in Regression" in text_at(picture, picture.blocks[0].body)


@pytest.mark.parametrize("name", awkward_tables())
def test_every_model_draws_awkward_tables(name):
    x, y = awkward_tables()[name]
    for unit in (1.0, 1e-9):
        drawn("regression", (x, unit * np.array(y, float)))


@pytest.mark.parametrize("settings", [{}, SURFACE])
def test_all_four_models_arrive_in_one_small_message(settings):
    shown = screens("regression", **settings)
    assert [screen.key["model"] for screen in shown] == ["mean", "weighted", "local", "tree"]
    assert len(encode(describe(shown, live=True))) < 500_000


def noisy_rows():
    """In the order that the product keeps them, with features in unlike units and exact in float32."""
    random = np.random.default_rng(1)
    x = (random.normal(size=(60, 2)) * [1, 50]).astype(np.float32).astype(float)
    x = x[np.argsort(x[:, 0])]
    return x, np.sin(2 * x[:, 0]) + x[:, 1] / 50 + random.normal(0, 0.3, 60)


@pytest.mark.parametrize("alpha", [0.004, 0.03, 0.2, 5])
def test_alpha_prunes_as_scikit_learn_does(alpha):
    x, y = noisy_rows()
    for depth in (2, None):
        theirs = DecisionTreeRegressor(max_depth=depth, ccp_alpha=alpha, random_state=0).fit(x, y)
        numbers = report("regression", (x, y), alpha=alpha, depth=depth or "full", validation=0, query=x)
        assert numbers["fit"]["leaves"] == theirs.get_n_leaves() == (len(numbers["nodes"]) + 1) / 2
        np.testing.assert_allclose([query["prediction"] for query in numbers["queries"]], theirs.predict(x))
    picture = picture_of("regression", (x, y), alpha=alpha, depth="full", validation=0)
    assert re.search(
        rf"with {theirs.get_n_leaves()} lea\w+, pruned at α = {alpha},", text_at(picture, picture.sentence)
    )


class LocalLine(RegressorMixin, BaseEstimator):
    def fit(self, x, y):
        self.x_, self.y_ = x, y
        return self

    def predict(self, x):
        return [
            LinearRegression().fit(self.x_[near], self.y_[near], 1 - (d / (1.01 * d[-1])) ** 2).predict([spot])[0]
            for spot, d, near in zip(x, *NearestNeighbors(n_neighbors=9).fit(self.x_).kneighbors(x), strict=True)
        ]


@pytest.mark.parametrize(
    ("model", "theirs"),
    [
        ("mean", make_pipeline(StandardScaler(), KNeighborsRegressor(9))),
        ("weighted", make_pipeline(StandardScaler(), KNeighborsRegressor(9, weights="distance"))),
        ("local", make_pipeline(StandardScaler(), LocalLine())),
        ("tree", DecisionTreeRegressor(max_depth=3, min_samples_leaf=5, ccp_alpha=0.05)),
    ],
)
def test_folds_cross_validate_as_scikit_learn_does(model, theirs):
    x, y = noisy_rows()
    settings = {"model": model, "k": 9, "depth": 3, "min_leaf": 5, "alpha": 0.05, "folds": 4, "validation": 0}
    numbers, picture = report("regression", (x, y), **settings), picture_of("regression", (x, y), **settings)
    predicted = cross_val_predict(theirs, x, y, cv=PredefinedSplit(deal_folds(x, np.zeros(60, int), 4, 0)))
    assert numbers["fit"]["cv_rmse"] == pytest.approx(root_mean_squared_error(y, predicted))
    best = min(numbers["curve"], key=lambda entry: entry["cv_rmse"])
    assert numbers["best"].items() <= best.items() and numbers["curve"][-1].get("k", 45) == 45
    plot = picture.blocks[-1]
    assert f"all folds {figure(numbers['fit']['cv_rmse'])}" in text_at(picture, plot.description)
    assert f"off by {figure(best['cv_rmse'])}" in text_at(picture, plot.caption)
