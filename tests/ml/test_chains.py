"""Very deep trees: every shortcut gives what one step at a time would."""

from dataclasses import fields

import numpy as np
import pytest

from boundary_lab.evaluation.tree import first_depths
from boundary_lab.ml.fast import chains, growing, peeling
from boundary_lab.ml.fast.choosing import Examples, RandomFeatures, best_candidate, candidates
from boundary_lab.ml.fast.growing import grow, grow_many
from boundary_lab.ml.fast.splits import TreeRules
from boundary_lab.ml.pruning import collapse_alphas, survives
from boundary_lab.settings.shared import FULL


def noisy(random, rows=500):
    x = random.normal(size=(rows, random.integers(1, 4))).round(random.choice([1, 2, 9]))
    x[:, 0] *= random.random() < 0.9  # now and then the first feature never varies
    classes = random.integers(2, 5)
    flipped = random.random(rows) < random.choice([0.03, 0.15, 0.5])
    return Examples(x, np.where(flipped, random.integers(classes, size=rows), x[:, -1] > 0.5), classes)


def cycling(random, rows=300):
    """Classes so evenly matched that each side of a cut may go to another."""
    classes, i = random.integers(3, 6), np.arange(rows)
    y = np.where(random.random(rows) < random.choice([0, 0.05, 0.3]), random.integers(classes, size=rows), i % classes)
    return Examples(np.column_stack([i // random.choice([1, 2]), random.permutation(i)]) * 1.0, y, classes)


def alternating(random, rows=500):
    i = np.flatnonzero(random.random(rows) < random.choice([0.7, 0.95, 1]))
    others = [[], [-i], [i % 3], [i // 2], [i * 7 % 101]][random.integers(5)]
    return Examples(np.column_stack([i, *others]) * 1.0, i // random.choice([1, 1, 2]) % 2, 2)


@pytest.mark.parametrize("seed", range(8))
@pytest.mark.parametrize(
    ("make", "criterion"),
    [(noisy, "error"), (cycling, "error"), (alternating, "error"), (alternating, "gini"), (alternating, "entropy")],
)
def test_following_chains_changes_no_tree(make, criterion, seed, monkeypatch):
    random = np.random.default_rng(seed)
    examples = make(random)
    rows = len(examples.y)
    samples = [np.arange(rows), random.integers(rows, size=rows)]
    rules = TreeRules(criterion, test=["le", "lt"][seed % 2], max_depth=[None, None, 60][seed % 3])
    monkeypatch.setattr(chains, "REACH", [5, 20, 96, 12][seed % 4])
    monkeypatch.setattr(peeling, "LONG_SCAN", [48, 3, 1000][seed % 3])
    followed = grow_many(examples, rules, samples)
    monkeypatch.setattr(growing, "can_follow", lambda *_: False)
    for ours, stepwise in zip(followed, grow_many(examples, rules, samples), strict=True):
        for part in fields(ours)[1:]:
            np.testing.assert_array_equal(getattr(ours, part.name), getattr(stepwise, part.name), part.name)


@pytest.mark.parametrize("criterion", ["entropy", "gini", "error"])
def test_a_chain_is_not_scored_afresh_at_every_link(criterion, monkeypatch):
    scored, score = [], growing.best_questions
    monkeypatch.setattr(growing, "best_questions", lambda *given, **named: scored.append(1) or score(*given, **named))
    i = np.arange(1000)
    assert grow(Examples(i[:, None] * 1.0, i % 2, 2), TreeRules(criterion)).depth[-1] == 999
    assert len(scored) < 100


@pytest.fixture(scope="module", params=["le", "lt"])
def deep(request):
    random = np.random.default_rng(0)
    x = random.integers(400, size=(700, 2)) * 1.0
    tree = grow(Examples(x, (random.random(700) < 0.1) * 1, 2), TreeRules("error", "observed", request.param))
    assert tree.depth[-1] > 100
    return tree


def test_rows_reach_the_leaves_that_a_walk_reaches(deep):
    x = np.random.default_rng(1).integers(-5, 405, size=(400, 2)) * 1.0
    walk = [np.zeros(len(x), int)]
    for _ in range(deep.depth[-1]):
        at = walk[-1]
        walk.append(np.where(deep.asks[at], deep.step(at, x[np.arange(len(x)), deep.feature[at]]), at))
    assert (deep.leaves_along(x, deep.depth + 1, len(walk)) == walk).all()
    assert (deep.leaf_of(x, deep.to_depth(70)) == walk[70]).all()


@pytest.mark.parametrize("alpha", [1e-9, 3e-4, 1e-3])
def test_each_pruned_depth_is_the_tree_grown_that_deep_and_then_pruned(deep, alpha):
    first = first_depths(deep, alpha)
    for depth in [*range(0, deep.depth[-1], 7), FULL - 1]:
        assert ((first <= depth) == survives(collapse_alphas(deep, deep.to_depth(depth)), alpha)).all()


@pytest.mark.parametrize("seed", range(6))
def test_a_random_forests_chain_asks_the_best_question_of_a_feature_drawn_evenly(seed):
    random = np.random.default_rng(seed)
    x = np.column_stack([random.normal(size=(600, 2)).round([2, 9][seed % 2]), np.zeros(600)])
    y = np.where(random.random(600) < 0.2, random.integers(2 + seed % 3, size=600), 0)
    examples, rules = Examples(x, y, 4), TreeRules("error")
    [tree] = grow_many(examples, rules, [np.arange(600)], RandomFeatures(1, np.random.RandomState(seed)))
    number, last = tree.preorder
    ends = number[tree.leaf_of(x)]
    for node in np.flatnonzero(tree.asks):
        offered = candidates(
            examples, rules, np.flatnonzero((number[node] <= ends) & (ends <= last[node])), tree.feature[node]
        )
        assert tree.threshold[node] == offered.threshold[best_candidate(offered, rules)]
    assert np.mean(tree.feature[tree.asks] == 0) == pytest.approx(0.5, abs=0.1)


def test_a_random_forests_chain_draws_several_features_as_single_steps_do(monkeypatch):
    random = np.random.default_rng(0)
    x = random.normal(size=(200, 4))
    x[:, 0] = x[:, 0] > 1.5  # it soon ceases to vary
    examples, samples = Examples(x, (random.random(200) < 0.08) * 1, 2), [np.arange(200)] * 20

    def shares():
        trees = grow_many(examples, TreeRules("error"), samples, RandomFeatures(2, np.random.RandomState(0)))
        asked = np.concatenate([tree.feature[tree.asks] for tree in trees])
        return np.bincount(asked) / len(asked)

    followed = shares()
    monkeypatch.setattr(growing, "can_follow", lambda *_: False)
    assert followed == pytest.approx(shares(), abs=0.04)
