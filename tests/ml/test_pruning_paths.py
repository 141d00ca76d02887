"""Whole pruning paths, against scikit-learn and against a slow, plain version."""

import numpy as np
from hypothesis import assume, given
from hypothesis import strategies as st
from sklearn.tree import DecisionTreeClassifier

from boundary_lab.ml.fast.choosing import Examples
from boundary_lab.ml.fast.growing import grow
from boundary_lab.ml.fast.splits import TreeRules
from boundary_lab.ml.pruning import collapse_alphas, cost_complexity_path, critical_alphas, prune, reduced_error_path

seeds = st.integers(0, 10_000)


def noisy_rows(random, rows, classes):
    """Whole numbers, which scikit-learn's float32 holds exactly."""
    x = np.column_stack([random.permutation(rows), random.permutation(rows)]).astype(float)
    y = (x.sum(axis=1) * classes // (2 * rows)).astype(int)
    return x, np.where(random.random(rows) < 0.3, random.integers(classes, size=rows), y)


def path_for(tree):
    collapse = collapse_alphas(tree, tree.asks)
    alphas = critical_alphas(collapse)
    return alphas, cost_complexity_path(tree, collapse, alphas)


@given(seeds, st.sampled_from(["gini", "entropy"]), st.integers(2, 4))
def test_the_path_is_scikit_learns(seed, criterion, classes):
    x, y = noisy_rows(np.random.default_rng(seed), 150, classes)
    tree = grow(Examples(x, y, classes), TreeRules(criterion, min_leaf=4))
    options = {"criterion": criterion, "min_samples_leaf": 4, "random_state": 0}
    theirs = DecisionTreeClassifier(**options).fit(x, y)
    # Tied gains can give the two libraries different trees to start from.
    leaves = set(zip(tree.leaf_of(x), theirs.apply(x), strict=True))
    assume(len(leaves) == theirs.get_n_leaves() == (~tree.asks).sum())
    assume(sorted(tree.rows) == sorted(theirs.tree_.n_node_samples))
    alphas, path = path_for(tree)
    expected = theirs.cost_complexity_pruning_path(x, y)
    last_of_equals = np.diff(expected.ccp_alphas, append=np.inf) > 1e-12
    assume(last_of_equals[0])
    np.testing.assert_allclose(alphas, expected.ccp_alphas[last_of_equals], atol=1e-12)
    impurities = path.total(tree.impurity * tree.rows / len(y))
    np.testing.assert_allclose(impurities, expected.impurities[last_of_equals], atol=1e-12)
    for position, alpha in enumerate(alphas):
        pruned = DecisionTreeClassifier(ccp_alpha=alpha * 1.000001, **options).fit(x, y)
        assert (tree.predict(x, path.asks(position)) == pruned.predict(x)).all()


@given(seeds, st.sampled_from(["gini", "entropy", "error"]))
def test_each_position_is_the_tree_pruned_at_its_alpha(seed, criterion):
    x, y = noisy_rows(np.random.default_rng(seed), 60, 3)
    tree = grow(Examples(x // 8, y, 3), TreeRules(criterion))
    alphas, path = path_for(tree)
    for position, alpha in enumerate(alphas):
        assert (path.asks(position) == prune(tree, tree.asks, alpha)).all()
    leaves = path.total(np.ones(len(tree), int))
    assert (np.diff(leaves) < 0).all() and leaves[-1] == 1


def plain_reduced_error(tree, asks, x, y):
    """Predicts every validation row twice for each node."""
    steps = []

    def below(node):
        return [node, *(other for child in tree.children(node) for other in below(child))]

    def visit(node):
        nonlocal asks
        if not asks[node]:
            return
        for child in tree.children(node):
            visit(child)
        without = asks.copy()
        without[below(node)] = False
        before, after = ((tree.predict(x, mask) != y).sum() for mask in (asks, without))
        asks = without if after <= before else asks
        steps.append((node, before, after, asks))

    visit(0)
    return steps


@given(seeds, st.sampled_from([None, 0, 3]), st.booleans())
def test_reduced_error_pruning_matches_a_plain_version(seed, depth, with_a_category):
    x, y = noisy_rows(np.random.default_rng(seed), 90, 3)
    if with_a_category:
        x[:, 0] //= 20
    tree = grow(Examples(x[:60], y[:60], 3, [6 * with_a_category, 0]), TreeRules(branches="each"))
    path, trials = reduced_error_path(tree, tree.to_depth(depth), tree.mistakes(x[60:], y[60:]))
    steps = plain_reduced_error(tree, tree.to_depth(depth), x[60:], y[60:])
    assert path.length == len(steps) + 1
    for step, (node, before, after, asks) in enumerate(steps):
        assert (trials.node[step], trials.before[step], trials.as_leaf[step]) == (node, before, after)
        assert (path.asks(step + 1) == asks).all()
