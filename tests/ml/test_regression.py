"""The four regressors against scikit-learn, and on the neighbourhoods that break a naive one."""

import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st
from sklearn.linear_model import LinearRegression
from sklearn.neighbors import KNeighborsRegressor, NearestNeighbors
from sklearn.preprocessing import StandardScaler
from sklearn.tree import DecisionTreeRegressor

from boundary_lab.ml.fast.choosing import Examples
from boundary_lab.ml.fast.growing import grow
from boundary_lab.ml.fast.knn import KnnRules
from boundary_lab.ml.fast.splits import TreeRules
from boundary_lab.ml.regression import REACH, NeighbourRegression
from boundary_lab.views.regression.model import Steps


@st.composite
def samples(draw):
    random = np.random.default_rng(draw(st.integers(0, 10**6)))
    rows, features = draw(st.integers(15, 60)), draw(st.integers(1, 3))
    x = random.normal(size=(rows + 6, features)) * random.uniform(0.5, 20, features)
    return x[6:], np.sin(x[6:, 0]) + random.normal(size=rows), x[:9]


@given(
    samples(),
    st.sampled_from(["uniform", "inverse", "gaussian"]),
    st.sampled_from(["euclidean", "manhattan", "chebyshev"]),
)
def test_means_agree_with_scikit_learn(sample, weights, metric):
    x, y, queries = sample
    ks, scaled = np.array([1, 2, 7, len(y)]), StandardScaler().fit(x).transform
    theirs = {"uniform": "uniform", "inverse": "distance", "gaussian": lambda d: np.exp(-(d**2) / 8)}[weights]
    ours = NeighbourRegression(x, y, KnnRules(metric, "standard", weights, bandwidth=2)).predict(queries, ks)
    for k, predicted in zip(ks, ours, strict=True):
        model = KNeighborsRegressor(k, weights=theirs, metric=metric, algorithm="kd_tree").fit(scaled(x), y)
        np.testing.assert_allclose(predicted, model.predict(scaled(queries)), atol=1e-9)


@given(samples())
def test_local_lines_agree_with_weighted_least_squares(sample):
    x, y, queries = sample
    ks, scaled = np.array([8, 11, len(y)]), StandardScaler().fit(x).transform
    model = NeighbourRegression(x, y, KnnRules(scale="standard"), "line")
    heights = model.predict(queries, ks)
    slopes = model.lines(queries, model.knn.nearest(queries, len(y)), ks).slope
    for frame, k in enumerate(ks):
        distances, neighbours = NearestNeighbors(n_neighbors=k).fit(scaled(x)).kneighbors(scaled(queries))
        for i, (d, near) in enumerate(zip(distances, neighbours, strict=True)):
            line = LinearRegression().fit(x[near], y[near], sample_weight=1 - (d / (REACH * d[-1])) ** 2)
            assert heights[frame, i] == pytest.approx(line.predict(queries[[i]])[0], abs=1e-5)
            np.testing.assert_allclose(slopes[frame, i], line.coef_, rtol=1e-4, atol=1e-5)


@given(samples(), st.integers(1, 4))
def test_trees_agree_with_scikit_learn(sample, min_leaf):
    x, y, _ = sample
    x = x.astype(np.float32).astype(float)  # as scikit-learn rounds them
    tree = grow(Examples(x, y, 0), TreeRules("variance", min_leaf=min_leaf))
    for depth, predicted in enumerate(Steps(tree, 0, len(tree.levels)).predict(x)[1:], 1):
        theirs = DecisionTreeRegressor(max_depth=depth, min_samples_leaf=min_leaf, random_state=0).fit(x, y)
        np.testing.assert_allclose(predicted, theirs.predict(x), atol=1e-9)


def test_a_line_through_copies_of_one_point_is_their_mean():
    model = NeighbourRegression(np.full((6, 2), 0.1), np.arange(6.0), KnnRules(), "line")
    np.testing.assert_allclose(model.predict(np.array([[0.1, 0.1], [7, -3]]), np.array([6])), 2.5)


def test_collinear_neighbours_give_no_slope_across_their_line():
    along = np.linspace(0, 1, 12)
    model = NeighbourRegression(np.column_stack([along, along]), 4 * along, KnnRules(), "line")
    np.testing.assert_allclose(model.predict(np.array([[0.5, 0.5], [0.8, 0.2]]), np.array([2, 5, 12])), 2, atol=1e-4)


@pytest.mark.parametrize(("offset", "unit"), [(1.7e9, 1.0), (0.0, 1e-9)])
def test_a_straight_line_is_recovered_at_any_scale(offset, unit):
    steps = np.arange(30.0)
    model = NeighbourRegression(offset + unit * steps[:, None], 3 * steps, KnnRules(), "line")
    assert model.predict(np.array([[offset + unit * 40]]), np.array([5]))[0, 0] == pytest.approx(120)


def test_identical_points_are_not_taken_lowest_first():
    model = NeighbourRegression(np.zeros((1000, 1)), np.arange(1000.0), KnnRules())
    assert 400 < model.predict(np.zeros((1, 1)), np.array([101]))[0, 0] < 600
