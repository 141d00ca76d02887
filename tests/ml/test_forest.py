from itertools import islice

import numpy as np
import pytest
from sklearn.datasets import make_classification
from sklearn.ensemble import RandomForestClassifier

from boundary_lab import report
from boundary_lab.ml import forest
from boundary_lab.ml.arrays import random_stream
from boundary_lab.ml.fast.choosing import Examples, RandomFeatures
from boundary_lab.ml.fast.splits import TreeRules
from boundary_lab.ml.forest import Ballot, bootstraps, groves_of, grow_forest, predictions


@pytest.mark.parametrize("max_features", [2, 6])
def test_its_errors_are_within_sampling_noise_of_scikit_learns(max_features):
    x, y = make_classification(2400, 6, n_informative=4, n_classes=3, flip_y=0.1, random_state=0)
    ours, theirs = [], []
    for seed in range(3):
        settings = {"ensemble": "random-forest", "max_features": max_features, "trees": 75, "seed": seed}
        names = report("data", (x, y))["data"]["columns"]
        features = [column["name"] for column in names[:-1]]
        found = report("forest", (x[:400], y[:400]), validation=(x[400:], y[400:]), features=features, **settings)
        ours.append((found["forest"]["validation_wrong"] / 2000, found["forest"]["oob_wrong"] / 400))
        model = RandomForestClassifier(
            75, criterion="entropy", max_features=max_features, oob_score=True, random_state=seed
        ).fit(x[:400], y[:400])
        theirs.append((1 - model.score(x[400:], y[400:]), 1 - model.oob_score_))
    # From seed to seed the two errors vary by about 0.005 and 0.01.
    assert (np.abs(np.mean(ours, axis=0) - np.mean(theirs, axis=0)) < [0.012, 0.025]).all()


def test_a_bootstrap_misses_about_a_third_of_the_rows():
    random = np.random.default_rng(0)
    x, y = random.normal(size=(300, 2)), random.integers(2, size=300)
    members = list(islice(grow_forest(Examples(x, y, 2), TreeRules(), 2, 0), 25))
    assert np.mean([member.out_of_bag for member in members]) == pytest.approx(1 / np.e, abs=0.02)
    for member in members:
        assert (member.tree.predict(x) == y)[~member.out_of_bag].all()


def test_each_bootstrap_comes_from_a_stream_of_its_own():
    for number, sample in enumerate(islice(bootstraps(50, 7), 3)):
        assert (sample == random_stream(7, f"bag {number}").randint(50, size=50)).all()


@pytest.mark.parametrize(("criterion", "n_values"), [("gini", ()), ("error", ()), ("entropy", (0, 9))])
def test_trees_predict_together_what_each_does_alone(criterion, n_values, monkeypatch):
    monkeypatch.setattr(forest, "MOST_NODES_AT_ONCE", 1500)
    monkeypatch.setattr(forest, "MOST_WALKS_AT_ONCE", 800)
    random = np.random.default_rng(0)
    x = np.column_stack([random.normal(size=400), random.integers(9, size=400)])
    examples = Examples(x[:300], (random.random(300) < 0.15) * 1, 2, n_values)
    trees = [member.tree for member in islice(grow_forest(examples, TreeRules(criterion, branches="each"), 2, 0), 12)]
    assert np.array_equal(list(predictions(groves_of(trees), x)), [tree.predict(x) for tree in trees])


@pytest.mark.parametrize(("criterion", "max_features"), [("gini", 1), ("error", 2)])
def test_the_usual_size_changes_no_tree(criterion, max_features):
    random = np.random.default_rng(0)
    examples = Examples(random.normal(size=(60, 2)), random.integers(2, size=60), 2)
    forests = [islice(grow_forest(examples, TreeRules(criterion), max_features, 0, usual), 12) for usual in (0, 9)]
    for one, other in zip(*forests, strict=True):
        np.testing.assert_array_equal(one.tree.threshold, other.tree.threshold)


def test_each_node_draws_evenly_from_the_features_that_can_split_it():
    offering = np.tile([[True], [False], [True], [True]], 3000)
    drawn = RandomFeatures(2, np.random.RandomState(0)).among(offering)
    assert (drawn.sum(axis=0) == 2).all()
    assert drawn.mean(axis=1) == pytest.approx([2 / 3, 0, 2 / 3, 2 / 3], abs=0.03)
    assert (RandomFeatures(4, np.random.RandomState(0)).among(offering) == offering).all()


def test_a_tied_vote_goes_to_the_first_class():
    ballot = Ballot(2, 3)
    ballot.add(np.array([2, 2]), np.array([True, False]))
    ballot.add(np.array([1, 1]), np.array([True, False]))
    assert ballot.winner[0] == 1
    assert ballot.has_votes.tolist() == [True, False]
