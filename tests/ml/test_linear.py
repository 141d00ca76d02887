import numpy as np
import pytest
from sklearn.linear_model import LinearRegression

from boundary_lab.ml import linear

seeds = pytest.mark.parametrize("seed", range(20))
either_way = pytest.mark.parametrize("intercept", [False, True])


def sample(seed, features=2):
    random = np.random.default_rng(seed)
    x = random.normal(size=(random.integers(8, 60), features)) + random.normal(size=features)
    return x, np.where(x @ random.normal(size=features) + random.normal(size=len(x)) > 0, 1, -1)


def through_origin(angles):
    return np.column_stack([linear.direction(np.asarray(angles)), np.zeros(len(angles))])


@seeds
@either_way
def test_least_squares_agrees_with_scikit_learn(seed, intercept):
    x, y = sample(seed, 1 + seed % 4)
    theirs = LinearRegression(fit_intercept=intercept).fit(x, y)
    assert linear.least_squares(x, y, intercept=intercept) == pytest.approx([*theirs.coef_, theirs.intercept_])


def test_least_squares_ignores_units_and_constant_features():
    x, y = sample(0)
    plain = linear.least_squares(x, y, intercept=True)
    odd = np.column_stack([x * [1e-9, 1e9], np.full(len(x), 0.7)])
    assert linear.least_squares(odd, y, intercept=True) * [1e-9, 1e9, 1, 1] == pytest.approx([*plain[:2], 0, plain[2]])


@seeds
@either_way
def test_the_best_length_is_a_fit_that_may_not_go_negative(seed, intercept):
    x, y = sample(seed)
    directions = linear.direction(np.arange(0.0, 360, 50))
    for w, loss, length in zip(directions, *linear.squared_loss(directions, x, y, intercept=intercept), strict=True):
        along = (x @ w)[:, None]
        theirs = LinearRegression(fit_intercept=intercept, positive=True).fit(along, y)
        assert (loss, length) == pytest.approx((np.mean((theirs.predict(along) - y) ** 2), theirs.coef_[0]))


@seeds
def test_no_angle_is_lower_than_the_lowest_step(seed):
    x, y = sample(seed)
    lowest = linear.mistakes(through_origin([np.mean(linear.lowest_step(x, y))]), x, y, "negative")
    assert lowest <= linear.mistakes(through_origin(np.arange(0, 360, 0.05)), x, y, "negative").min()


@seeds
def test_no_intercept_beats_the_best(seed):
    x, y = sample(seed)
    x, w = np.round(x, 1), np.array([[1.0, 1.0]])  # many rows tie along w
    best = linear.mistakes(np.column_stack([w, linear.best_intercepts(w, x, y)]), x, y, "negative")
    others = np.array([[1, 1, b] for b in np.arange(-15.05, 15, 0.1)])
    assert best == linear.mistakes(others, x, y, "negative").min()


def test_a_point_off_the_line_by_rounding_alone_is_on_it():
    line, x = np.array([[3.0, -1.0, 0.0]]), np.array([[0.1, 0.3]])
    assert not linear.says_positive(line, x, "negative").any()
    assert linear.says_positive(line, x, "positive").all()
