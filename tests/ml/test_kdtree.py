"""The k-d tree against brute force, and brute force against scikit-learn."""

import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st
from sklearn.neighbors import NearestNeighbors

from boundary_lab.ml.kdtree import KdTree, brute_force

KINDS = {
    "scattered": lambda random, shape: random.normal(size=shape),
    "ties and duplicates": lambda random, shape: random.integers(4, size=shape).astype(float),
    "ties up to rounding": lambda random, shape: random.integers(6, size=shape) / 10,
    "all alike": lambda _, shape: np.ones(shape),
    "timestamps": lambda random, shape: 1.7e9 + random.integers(50, size=shape),
    "billionths": lambda random, shape: 1e-9 * random.normal(size=shape),
}


@pytest.mark.parametrize("kind", KINDS)
@given(st.integers(0, 10**6), st.integers(1, 200), st.integers(1, 12), st.integers(1, 30), st.integers(1, 12))
def test_it_finds_the_same_neighbours_as_brute_force(kind, seed, n, d, k, leaf_size):
    random = np.random.default_rng(seed)
    points, queries = KINDS[kind](random, (n, d)), KINDS[kind](random, (2, d))
    tree = KdTree(points, leaf_size)
    for query in (*queries, points[0], queries.mean(axis=0), 3 * queries[0] + 5):
        found, expected = tree.search(query, k), brute_force(points, query, k)
        assert found.nearest.tolist() == expected.nearest.tolist()
        assert found.reach == expected.reach
        assert len(set(found.measured)) == len(found.measured)


def test_brute_force_agrees_with_scikit_learn():
    random = np.random.default_rng(0)
    points, query = random.normal(size=(300, 4)), random.normal(size=4)
    distances, rows = NearestNeighbors(n_neighbors=9).fit(points).kneighbors([query])
    found = brute_force(points, query, 9)
    assert found.nearest.tolist() == rows[0].tolist()
    assert found.reach == pytest.approx(distances[0, -1])


def test_cells_share_out_the_points_and_a_search_measures_every_cell_within_reach():
    points = np.random.default_rng(1).normal(size=(500, 2))
    tree, query = KdTree(points), np.array([0.2, -0.4])
    found, cells = tree.search(query, 5), list(tree.cells())
    assert sorted(row for leaf, _, _ in cells for row in leaf.rows) == list(range(500))
    assert len(cells) == tree.n_cuts + 1
    for leaf, low, high in cells:
        assert ((low <= points[leaf.rows]) & (points[leaf.rows] <= high)).all()
        if np.linalg.norm(np.clip(query, low, high) - query) <= found.reach:
            assert set(leaf.rows) <= set(found.measured)
    assert len(found.measured) < 100
