import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st
from sklearn.tree import DecisionTreeClassifier

from boundary_lab.ml import tree as plain
from boundary_lab.ml.fast.choosing import Examples
from boundary_lab.ml.fast.growing import grow, grow_many
from boundary_lab.ml.fast.splits import TreeRules, number_candidates
from boundary_lab.ml.validation import deal_folds, hold_out
from tests.support import slow

seeds = st.integers(0, 10**6)
criteria = st.sampled_from(["entropy", "gini", "error"])
any_rules = st.builds(
    TreeRules,
    criterion=criteria,
    thresholds=st.sampled_from(["midpoints", "observed", "grid", "changes"]),
    test=st.sampled_from(["le", "lt"]),
    min_leaf=st.sampled_from([1, 1, 3]),
    min_split=st.sampled_from([2, 2, 6]),
    min_gain=st.sampled_from([0, 0, 0.05]),
    purity=st.sampled_from([1, 1, 0.8]),
    max_depth=st.sampled_from([None, 2]),
)


def crowded(seed):
    """Few distinct values, so that ties are everywhere."""
    random = np.random.default_rng(seed)
    rows = random.integers(1, 40)
    return random.integers(-3, 8, size=(rows, random.integers(1, 4))) / 10, random.integers(3, size=rows)


def as_paths(tree):
    paths = [""]
    for node in range(1, len(tree)):
        paths.append(paths[tree.parent[node]] + "yn"[node - tree.first_child[tree.parent[node]]])
    questions = [(tree.feature[n], tree.threshold[n]) if tree.asks[n] else (None, None) for n in range(len(tree))]
    return {path: (tree.prediction[node], *questions[node]) for node, path in enumerate(paths)}


def plain_paths(node, path=""):
    feature, threshold = node.question or (None, None)
    paths = {path: (node.prediction, feature, None if threshold is None else float(threshold))}
    for answer, child in zip("yn", node.children, strict=False):
        paths |= plain_paths(child, path + answer)
    return paths


@given(seeds, criteria, st.sampled_from([None, 2]), st.sampled_from([1, 1, 3]))
def test_the_fast_tree_is_the_plain_one(seed, criterion, depth, min_leaf):
    x, y = crowded(seed)
    fast = grow(Examples(x, y, 3), TreeRules(criterion, min_leaf=min_leaf, max_depth=depth))
    root = plain.grow(slow.examples(x, y), slow.IMPURITIES[criterion], depth or np.inf, min_leaf)
    assert as_paths(fast) == plain_paths(root)
    assert fast.predict(x).tolist() == [plain.predict(root, row) for row, _ in slow.examples(x, y)]


@pytest.mark.parametrize("criterion", ["entropy", "gini"])
def test_the_plain_tree_predicts_as_scikit_learn_does(criterion):
    random = np.random.default_rng(0)
    x, queries = random.integers(10**5, size=(2, 150, 2)).astype(float)
    y = (x.sum(axis=1) + random.normal(0, 3e4, 150) > 1e5) * 1
    root = plain.grow(list(zip(x.tolist(), y.tolist(), strict=True)), slow.IMPURITIES[criterion], 3, 5)
    theirs = DecisionTreeClassifier(criterion=criterion, max_depth=3, min_samples_leaf=5, random_state=0).fit(x, y)
    assert [plain.predict(root, query) for query in queries] == theirs.predict(queries).tolist()


@given(seeds, any_rules)
def test_each_node_asks_what_an_exhaustive_search_would_under_every_rule(seed, rules):
    x, y = crowded(seed)
    tree = grow(Examples(x, y, 3), rules)
    for node, depth in enumerate(tree.depth):
        here = tree.leaf_of(x, tree.to_depth(depth)) == node
        asked = (tree.feature[node], tree.threshold[node]) if tree.asks[node] else None
        assert asked == (None if depth == rules.max_depth else slow.question(x[here], y[here], rules))


@given(seeds, any_rules)
def test_every_candidate_and_its_gain(seed, rules):
    x, y = crowded(seed)
    found = number_candidates(x[:, 0], y, 3, rules)
    assert found.threshold.tolist() == [
        float(t) for t in slow.thresholds([*map(slow.exact, x[:, 0])], y, rules.thresholds)
    ]
    for threshold, gain in zip(found.threshold, found.gain, strict=True):
        yes = x[:, 0] <= threshold if rules.test == "le" else x[:, 0] < threshold
        assert gain == pytest.approx(slow.gain([y[yes].tolist(), y[~yes].tolist()], rules.criterion), abs=1e-12)
        assert gain >= 0


@given(seeds, st.sampled_from(["entropy", "gini"]))
def test_trees_match_scikit_learn_until_questions_tie(seed, criterion):
    random = np.random.default_rng(seed)
    x = random.integers(10**5, size=(400, 3)).astype(float)  # exact in scikit-learn's float32
    y = (x[:, 0] + x[:, 1] + random.normal(0, 3e4, 400) > 1e5) * 1 + (x[:, 2] > 8e4)
    ours = grow(Examples(x, y, 3), TreeRules(criterion))
    theirs = DecisionTreeClassifier(criterion=criterion, random_state=0).fit(x, y).tree_
    waiting, agreed = [(0, 0)], 0
    while waiting:
        node, twin = waiting.pop()
        assert ours.rows[node] == theirs.n_node_samples[twin]
        assert ours.impurity[node] == pytest.approx(theirs.impurity[twin])
        sides = [theirs.children_left[twin], theirs.children_right[twin]]
        assert ours.asks[node] == (sides[0] >= 0)
        if ours.asks[node]:
            left = (theirs.n_node_samples[sides] * theirs.impurity[sides]).sum() / ours.rows[node]
            assert ours.gain[node] == pytest.approx(theirs.impurity[twin] - left, abs=1e-9)
            if (ours.feature[node], ours.threshold[node]) == (theirs.feature[twin], theirs.threshold[twin]):
                waiting += zip(ours.children(node), sides, strict=True)
                agreed += 1
    assert agreed >= 3


@given(seeds, criteria, st.sampled_from([(3, 7), (2, 13)]))
def test_the_best_subset_is_that_of_an_exhaustive_search(seed, criterion, sizes):
    (classes, values), random = sizes, np.random.default_rng(seed)
    values = values if seed % 8 == 0 else min(values, 7)  # thirteen values, past trying all subsets, is slow to check
    codes = np.append(np.arange(values), random.integers(values, size=15))
    y = np.append([0, 1], random.integers(classes, size=len(codes) - 2))
    tree = grow(Examples(codes[:, None] * 1.0, y, classes, [values + 1]), TreeRules(criterion, max_depth=1))
    assert tree.gain[0] == pytest.approx(slow.best_subset_gain(codes.tolist(), y.tolist(), criterion), abs=1e-12)


@given(seeds)
def test_one_full_tree_gives_the_mistakes_of_every_depth(seed):
    (x, y), random = crowded(seed), np.random.default_rng(seed + 1)
    others, truth = random.random((50, x.shape[1])), random.integers(3, size=50)
    full = grow(Examples(x, y, 3), TreeRules())
    depths = range(full.depth[-1] + 1)
    each = [(grow(Examples(x, y, 3), TreeRules(max_depth=depth)).predict(others) != truth).sum() for depth in depths]
    assert full.along(full.depth + 1, full.mistakes(others, truth), len(depths)).tolist() == each


@given(seeds)
def test_trees_grown_together_are_those_grown_alone(seed):
    x, y = crowded(seed)
    samples = np.random.default_rng(seed).integers(len(y), size=(3, len(y)))
    together = grow_many(Examples(x, y, 3), TreeRules(), list(samples))
    assert [as_paths(tree) for tree in together] == [
        as_paths(grow(Examples(x[s], y[s], 3), TreeRules())) for s in samples
    ]


@pytest.mark.parametrize("test", ["le", "lt"])
@pytest.mark.parametrize("low", [1.0, 0.1, 1e-300, 1e99, -5e-9, 0.0])
def test_a_midpoint_separates_neighbouring_floats(low, test):
    x = np.array([[low], [np.nextafter(low, np.inf)]])
    assert grow(Examples(x, np.array([0, 1]), 2), TreeRules(test=test)).predict(x).tolist() == [0, 1]


def test_each_class_holds_out_its_share_and_keeps_a_row():
    y = np.repeat([0, 1, 2, 3], [1, 2, 15, 100])
    assert np.bincount(y[hold_out(np.zeros((len(y), 1)), y, 0.3, 0)], minlength=4).tolist() == [0, 1, 5, 30]
    assert np.bincount(y[~hold_out(np.zeros((len(y), 1)), y, 0.9, 0)]).tolist() == [1, 1, 1, 10]


def test_folds_are_even_in_size_and_in_each_class():
    y = np.repeat([0, 1, 2], [1, 7, 24])
    fold = deal_folds(np.zeros((len(y), 1)), y, 5, 3)
    assert all(np.ptp(np.bincount(part, minlength=5)) <= 1 for part in (fold, fold[y == 1], fold[y == 2]))
