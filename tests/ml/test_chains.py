"""Very deep trees: every shortcut gives what one step at a time would."""

from dataclasses import fields

import numpy as np
import pytest

from boundary_lab.evaluation.tree import first_depths
from boundary_lab.ml.fast import chains, growing
from boundary_lab.ml.fast.choosing import Examples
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


def alternating(random, rows=500):
    i = np.flatnonzero(random.random(rows) < random.choice([0.7, 0.95, 1]))
    others = [[], [-i], [i % 3], [i // 2], [i * 7 % 101]][random.integers(5)]
    return Examples(np.column_stack([i, *others]) * 1.0, i // random.choice([1, 1, 2]) % 2, 2)


@pytest.mark.parametrize("seed", range(8))
@pytest.mark.parametrize(
    ("make", "criterion"), [(noisy, "error"), (alternating, "error"), (alternating, "gini"), (alternating, "entropy")]
)
def test_following_chains_changes_no_tree(make, criterion, seed, monkeypatch):
    random = np.random.default_rng(seed)
    examples = make(random)
    rows = len(examples.y)
    samples = [np.arange(rows), random.integers(rows, size=rows)]
    rules = TreeRules(criterion, test=["le", "lt"][seed % 2], max_depth=[None, None, 60][seed % 3])
    monkeypatch.setattr(chains, "REACH", [5, 20, 96, 12][seed % 4])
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
