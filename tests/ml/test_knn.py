import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st
from sklearn.neighbors import KNeighborsClassifier
from sklearn.preprocessing import FunctionTransformer, MinMaxScaler, StandardScaler

from boundary_lab.ml import knn as plain
from boundary_lab.ml.fast.knn import Knn, KnnRules
from tests.support import slow

seeds = st.integers(0, 10**6)
METRICS = ["euclidean", "manhattan", "chebyshev", "cosine"]
SCALERS = {"none": FunctionTransformer, "standard": StandardScaler, "minmax": MinMaxScaler}
WEIGHTS = {"uniform": "uniform", "inverse": "distance", "gaussian": lambda d: np.exp(-(d**2) / (2 * 4.0**2))}


@given(
    seeds,
    st.sampled_from(METRICS),
    st.sampled_from([*SCALERS]),
    st.sampled_from([*WEIGHTS]),
    st.sampled_from([2, 3, 9, 20]),
)
def test_every_k_agrees_with_scikit_learn(seed, metric, scale, weights, features):
    random = np.random.default_rng(seed)
    rows, classes = random.choice([12, 90, 700]), random.integers(2, 6)
    x, queries = (random.normal(size=(n, features)) * np.linspace(0.5, 2, features) for n in (rows, 150))
    y = np.append(np.arange(classes), random.integers(classes, size=rows - classes))
    ks = np.unique([1, 2, *random.integers(1, rows, size=2), rows])
    vote = Knn(x, y, classes, KnnRules(metric, scale, weights, 4.0, "first")).vote(queries, ks)
    scaler = SCALERS[scale]().fit(x)
    for frame, k in enumerate(ks):
        oracle = KNeighborsClassifier(k, weights=WEIGHTS[weights], metric=metric, algorithm="brute").fit(
            scaler.transform(x), y
        )
        shares = oracle.predict_proba(scaler.transform(queries))
        np.testing.assert_allclose(vote.shares()[frame].T, shares, atol=1e-7)
        assert (vote.winner[frame] == (shares >= shares.max(axis=1, keepdims=True) * (1 - 1e-12)).argmax(axis=1)).all()


@given(
    seeds,
    st.sampled_from(METRICS[:3]),
    st.sampled_from(["nearest", "first"]),
    st.sampled_from([0, 1000, 1_712_000_000]),
)
def test_ties_follow_the_rules_exactly(seed, metric, ties, offset):
    random = np.random.default_rng(seed)
    rows, features = random.integers(2, 40), random.choice([1, 2, 5])
    x, queries = (np.round(offset + random.integers(5, size=(n, features)) / 10, 1) for n in (rows, 6))
    y, ks = random.integers(3, size=rows), np.unique([1, *random.integers(1, rows + 1, size=3), rows])
    predicted, _ = Knn(x, y, 3, KnnRules(metric, ties=ties)).predict(queries, ks)
    # A feature that never varies adds no distance.
    varies = np.ptp(x, axis=0) > 0
    examples, spots = slow.examples(x * varies, y), [[*map(slow.exact, query)] for query in queries * varies]
    distance = getattr(plain, metric)
    assert predicted.tolist() == [[plain.predict(examples, spot, k, distance, ties=ties) for spot in spots] for k in ks]


@pytest.mark.parametrize("metric", METRICS[:3])
@pytest.mark.parametrize(("weight", "weights"), [(None, "uniform"), (lambda d: 1 / d, "distance")])
def test_the_plain_vote_is_scikit_learns(metric, weight, weights):
    random = np.random.default_rng(0)
    (x, queries), y = random.normal(size=(2, 60, 3)), random.integers(3, size=60)
    examples = list(zip(x.tolist(), y.tolist(), strict=True))
    ours = [plain.predict(examples, query, 6, getattr(plain, metric), weight, "first") for query in queries.tolist()]
    assert ours == KNeighborsClassifier(6, metric=metric, weights=weights).fit(x, y).predict(queries).tolist()


@given(seeds, st.sampled_from(METRICS), st.sampled_from([*WEIGHTS]), st.integers(1, 4), st.booleans())
def test_the_regions_are_the_predictions_at_each_cell(seed, metric, weights, features, one_is_constant):
    random = np.random.default_rng(seed)
    rows = random.choice([8, 60, 400])
    x, y = random.normal(size=(rows, features)), random.integers(3, size=rows)
    if one_is_constant:
        x[:, random.integers(features)] = 0.7
    model, ks = Knn(x, y, 3, KnnRules(metric, "standard", weights)), np.array([1, 4, 7, rows])
    grid = [
        np.linspace(-3, 3.1, 110)[None],
        np.linspace(-2, 2.1, 21)[:, None],
        np.full((1, 1), 0.3),
        np.full((1, 1), -1.0),
    ][:features]
    cells = np.stack(np.broadcast_arrays(*grid)).reshape(features, -1).T
    assert (model.regions(grid, ks).winner.reshape(4, -1) == model.predict(cells, ks)[0]).all()


@pytest.mark.parametrize(
    ("x", "y", "k", "tied"),
    [
        ([-1, 1, 5], [0, 1, 1], 1, True),  # equally far, and of different classes
        ([-1, 1, 5], [1, 1, 0], 1, False),  # equally far, but either would do
        ([1, 2, 5], [0, 1, 1], 2, True),  # one vote each
        ([1, 2, -3, 3], [0, 0, 1, 0], 3, False),  # the last seat is tied, but cannot change the result
    ],
)
def test_it_says_when_a_tie_settled_a_prediction(x, y, k, tied):
    model = Knn(np.array(x, float)[:, None], np.array(y), 2, KnnRules())
    assert model.predict(np.zeros((1, 1)), np.array([k]))[1].item() == tied


def test_a_far_outlier_does_not_blur_near_neighbours_in_many_dimensions():
    random = np.random.default_rng(0)
    x = np.vstack([1e9 + random.integers(1000, size=(300, 8)), np.zeros((1, 8))])
    model = Knn(x, np.zeros(301, int), 1, KnnRules())
    truth = np.sort(np.linalg.norm(x[:, None] - x, axis=2))[:, :3]
    np.testing.assert_allclose(model.nearest(x, 3).distance.T, truth)
