import numpy as np
from sklearn.metrics import pairwise_distances

from boundary_lab.ml import curse

POINTS = np.random.default_rng(0).normal(size=(200, 2)) * [1, 50]


def test_noise_is_added_to_what_was_there_and_takes_the_real_features_values():
    wide = curse.with_noise(POINTS, POINTS, 9, 0, "noise")
    for d in (1, 2, 5):
        assert np.array_equal(curse.with_noise(POINTS, POINTS, d, 0, "noise"), wide[:, :d])
    assert np.array_equal(wide[:, :2], POINTS)
    assert all(np.isin(wide[:, f], POINTS[:, f % 2]).all() for f in range(9))
    assert np.abs(np.corrcoef(wide.T) - np.eye(9)).max() < 0.25


def test_a_sheet_uses_every_dimension_and_keeps_every_distance():
    tilted = curse.on_a_sheet(POINTS, 40, 0)
    assert (tilted.std(axis=0) > 0).all() and np.linalg.matrix_rank(tilted) == 2
    assert np.allclose(pairwise_distances(tilted), pairwise_distances(POINTS))


def test_growing_distances_are_those_in_the_first_d_features():
    wide, ds = curse.with_noise(POINTS, POINTS, 30, 0, "noise"), np.array([1, 2, 7, 30])
    for d, squared in zip(ds, curse.growing_distances(wide[:20], wide[20:], ds), strict=True):
        assert np.allclose(squared, pairwise_distances(wide[:20, :d], wide[20:, :d]) ** 2)
