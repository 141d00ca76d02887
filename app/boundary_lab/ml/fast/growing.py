"""Growing a tree greedily: at every node, ask the question with the largest gain.

All the nodes of one level are handled together, and so are all the trees of a forest.
"""

from collections.abc import Callable, Sequence
from dataclasses import dataclass, field
from typing import Self

import numpy as np

from boundary_lab.ml.arrays import Array, Bools, Floats, Ints
from boundary_lab.ml.cancellation import checkpoint
from boundary_lab.ml.fast.splits import (
    Candidates,
    Runs,
    TreeRules,
    answers_yes,
    category_candidates,
    number_candidates,
    place_cuts,
    row_sums,
    sides_of_cuts,
    threshold_between,
)
from boundary_lab.ml.fast.tree import Tree
from boundary_lab.ml.impurity import TIE, gain, gain_ratio, impurity, size, without_dust


@dataclass(frozen=True)
class Examples:
    """Training rows. A category is held as the number of its value."""

    x: Floats  # (rows, features)
    y: Array
    n_classes: int  # 0 when y is a measurement
    n_values: Sequence[int] = ()  # for each feature, a category's number of values, or 0 for a number

    def values_of(self, feature: int) -> int:
        return self.n_values[feature] if self.n_values else 0


@dataclass(frozen=True)
class Level:
    """The nodes of one depth that may still ask a question."""

    depth: int
    runs: Runs
    orders: list[Ints]  # for each feature: the rows, node after node, ascending in that feature
    columns: Floats  # (features, rows)
    y: Array  # a measurement is taken from its node's mean, which keeps the variance exact
    impurity: Floats


@dataclass
class Questions:
    """One question for each node of a level, or none where `feature` is −1."""

    feature: Ints
    threshold: Floats
    branch: dict[int, Ints] = field(default_factory=dict)

    @classmethod
    def none(cls, nodes: int) -> Self:
        return cls(np.full(nodes, -1), np.full(nodes, np.nan))


Chooser = Callable[[Level], Questions]
FeatureFilter = Callable[[Bools], Bools]  # from the (features, nodes) that offer a question, those to consider


def grow(examples: Examples, rules: TreeRules) -> Tree:
    return grow_many(examples, rules, [np.arange(len(examples.y))])[0]


def grow_many(
    examples: Examples, rules: TreeRules, samples: Sequence[Ints], consider: FeatureFilter | None = None
) -> list[Tree]:
    """One greedy tree for each sample of rows."""
    return build(examples, rules, samples, lambda level: best_questions(level, examples, rules, consider))


def usable(rows: Ints, rules: TreeRules) -> Bools:
    """Whether every branch keeps `min_leaf` rows, and so none is empty. `rows` is (branches, questions)."""
    return np.asarray(rows.min(axis=0) >= rules.min_leaf)


def candidates(examples: Examples, rules: TreeRules, rows: Ints, feature: int, only: Array | None = None) -> Candidates:
    """One feature's questions about some rows. `only` gives the thresholds, or the values that answer yes."""
    values, y = examples.x[rows, feature], examples.y[rows]
    if n_values := examples.values_of(feature):
        return category_candidates(values, row_sums(y, examples.n_classes), n_values, rules, only)
    return number_candidates(values, y, examples.n_classes, rules, only)


def best_candidate(found: Candidates, rules: TreeRules, tie: float = TIE) -> int | None:
    """The usable candidate with the largest gain, and the first of equals."""
    gains = np.where(usable(found.rows(rules.criterion), rules), found.gain, -np.inf)
    if not np.isfinite(gains).any():
        return None
    return int(np.argmax(gains >= gains.max() - tie))


def best_questions(level: Level, examples: Examples, rules: TreeRules, consider: FeatureFilter | None) -> Questions:
    """Each feature puts up its best question, and the best of those is asked."""
    count = len(level.impurity)
    tie = TIE * (level.impurity if rules.criterion == "variance" else np.ones(count))
    gains = np.full((len(level.orders), count), -np.inf)
    ratios, thresholds = gains.copy(), np.full(gains.shape, np.nan)
    branches: dict[tuple[int, int], Ints] = {}
    for feature, order in enumerate(level.orders):
        checkpoint()
        values, y = level.columns[feature].take(order), level.y.take(order)
        sums = row_sums(y, examples.n_classes)
        if n_values := examples.values_of(feature):
            varies = values[level.runs.starts] < values[level.runs.ends - 1]
            for node in np.flatnonzero(varies).tolist():
                run = slice(level.runs.starts[node], level.runs.ends[node])
                found = category_candidates(values[run], sums[:, run], n_values, rules)
                if found.branch is not None and (best := best_candidate(found, rules, tie[node])) is not None:
                    gains[feature, node], branches[feature, node] = (found.gain[best], found.branch[best].copy())
                    ratios[feature, node] = gain_ratio(found.gain[best], found.rows(rules.criterion)[:, best])
        else:
            nodes, best_gains, rows, cuts = _best_cuts(values, y, sums, level, rules, tie)
            gains[feature, nodes], thresholds[feature, nodes] = best_gains, cuts
            if rules.rank == "ratio":
                ratios[feature, nodes] = gain_ratio(best_gains, rows)
    scores = ratios if rules.rank == "ratio" else gains
    if consider:
        scores = np.where(consider(np.isfinite(scores)), scores, -np.inf)
    winner, nodes = np.argmax(scores >= scores.max(axis=0) - tie, axis=0), np.arange(count)
    asks = np.isfinite(scores[winner, nodes]) & (gains[winner, nodes] >= rules.min_gain - TIE)
    return Questions(
        np.where(asks, winner, -1),
        np.where(asks, thresholds[winner, nodes], np.nan),
        {node: branch for (feature, node), branch in branches.items() if asks[node] and winner[node] == feature},
    )


def _best_cuts(
    values: Floats, y: Array, sums: Array, level: Level, rules: TreeRules, tie: Floats
) -> tuple[Ints, Floats, Ints, Floats]:
    """The nodes that a numeric feature can split, with the gain, side sizes and threshold of their best cut."""
    runs = level.runs
    node, position, thresholds = place_cuts(values, y, runs, rules)
    if rules.min_leaf > 1 or thresholds is not None:
        keep = usable(np.array([position - runs.starts[node], runs.ends[node] - position]), rules)
        node, position = node[keep], position[keep]
        thresholds = None if thresholds is None else thresholds[keep]
    sides = sides_of_cuts(sums, runs, node, position)
    gains = gain(level.impurity[node], sides, rules.criterion)
    top = np.full(len(tie), -np.inf)
    np.maximum.at(top, node, gains)
    tied = np.flatnonzero(gains >= (top - tie)[node])
    best = tied[np.diff(node[tied], prepend=-1) > 0]  # the lowest threshold comes first
    if thresholds is None:
        cuts = threshold_between(values[position[best] - 1], values[position[best]], rules)
    else:
        cuts = thresholds[best]
    return node[best], gains[best], size(sides[..., best], rules.criterion), cuts


def build(examples: Examples, rules: TreeRules, samples: Sequence[Ints], choose: Chooser) -> list[Tree]:
    """Grow one tree a sample. The stopping rules pick the nodes that may ask, and `choose` their questions."""
    drawn = np.concatenate(samples)
    columns, y = np.ascontiguousarray(examples.x[drawn].T), examples.y[drawn]
    runs = Runs(np.array([len(sample) for sample in samples]))
    orders = [_regroup(np.argsort(column), runs.node, len(samples)) for column in columns]
    parent, owner = np.full(len(samples), -1), np.arange(len(samples))
    levels: list[dict[str, Array]] = []
    branches: dict[int, Ints] = {}
    first = 0
    while len(parent):
        nodes, target, pure = _describe(y, orders[0], runs, examples.n_classes, rules)
        open_ = ~pure & (runs.sizes >= rules.min_split) & (len(levels) != rules.max_depth)
        asked, gap = Questions.none(len(parent)), np.full((len(parent), 2), np.nan)
        child, fan_out = np.full(len(y), -1), np.zeros(len(parent), np.intp)
        if open_.any():
            orders = orders if open_.all() else [order[open_[runs.node]] for order in orders]
            level = Level(len(levels), Runs(runs.sizes[open_]), orders, columns, target, nodes["impurity"][open_])
            chosen = choose(level)
            asked.feature[open_], asked.threshold[open_] = chosen.feature, chosen.threshold
            numbers = first + np.flatnonzero(open_)
            branches |= {int(numbers[node]): branch for node, branch in chosen.branch.items()}
            child[orders[0]], fan_out[open_], gap[open_] = _send_down(level, chosen, rules)
        nodes |= {"parent": parent, "owner": owner, "depth": np.full(len(parent), len(levels))}
        levels.append(nodes | {"feature": asked.feature, "threshold": asked.threshold, "gap": gap})
        owner, parent = np.repeat(owner, fan_out), np.repeat(first + np.arange(len(parent)), fan_out)
        first += len(fan_out)
        orders = [_regroup(order[child[order] >= 0], child, len(parent)) for order in orders]
        runs = Runs(np.bincount(child[orders[0]], minlength=len(parent)))
    return _separate({name: np.concatenate([level[name] for level in levels]) for name in levels[0]}, branches, rules)


def _regroup(order: Ints, group: Ints, groups: int) -> Ints:
    """Bring each group's rows together, keeping their order. Narrow keys get NumPy's radix sort."""
    return order[np.argsort(group[order].astype(np.min_scalar_type(groups)), kind="stable")]


def _describe(
    y: Array, rows: Ints, runs: Runs, n_classes: int, rules: TreeRules
) -> tuple[dict[str, Array], Array, Bools]:
    """What each node holds, the values to score questions on, and which nodes are pure enough to stop."""
    here, count = y[rows], len(runs.sizes)
    if n_classes:
        counts = np.bincount(runs.node * n_classes + here, minlength=count * n_classes).reshape(count, n_classes)
        prediction, sums = counts.argmax(axis=1), counts.T
        pure = counts.max(axis=1) / runs.sizes >= rules.purity - TIE
    else:
        counts, prediction = np.zeros((count, 0), int), np.add.reduceat(here, runs.starts) / runs.sizes
        pure = np.minimum.reduceat(here, runs.starts) == np.maximum.reduceat(here, runs.starts)
        y = y.copy()
        y[rows] -= prediction[runs.node]
        sums = np.add.reduceat(row_sums(y[rows], 0), runs.starts, axis=1)
    mixed = impurity(sums, rules.criterion)
    return {"rows": runs.sizes, "counts": counts, "prediction": prediction, "impurity": mixed}, y, pure


def _send_down(level: Level, asked: Questions, rules: TreeRules) -> tuple[Ints, Ints, Floats]:
    """Each row's child (−1 in a leaf), each node's number of children, and the gap around its threshold."""
    runs = level.runs
    values = level.columns[asked.feature[runs.node], level.orders[0]]
    yes = answers_yes(values, asked.threshold[runs.node], rules.test)
    below = np.maximum.reduceat(np.where(yes, values, -np.inf), runs.starts)
    above = np.minimum.reduceat(np.where(yes, np.inf, values), runs.starts)
    answer, fan_out = (~yes).astype(np.intp), np.where(asked.feature >= 0, 2, 0)
    for node, branch in asked.branch.items():
        run = slice(runs.starts[node], runs.ends[node])
        answer[run], fan_out[node] = branch[values[run].astype(np.intp)], branch.max() + 1
    child = np.where(fan_out[runs.node] > 0, (np.cumsum(fan_out) - fan_out)[runs.node] + answer, -1)
    return child, fan_out, np.column_stack([below, above])


def _separate(nodes: dict[str, Array], branches: dict[int, Ints], rules: TreeRules) -> list[Tree]:
    """Work out each question's gain, and deal the nodes out to their own trees."""
    owner, parent = nodes.pop("owner"), nodes.pop("parent")
    weighted = (nodes["rows"] * nodes["impurity"])[parent >= 0]
    remaining = np.bincount(parent[parent >= 0], weights=weighted, minlength=len(parent)) / nodes["rows"]
    gains = without_dust(nodes["impurity"] - remaining, nodes["impurity"])
    nodes["gain"] = np.where(nodes["feature"] >= 0, gains, np.nan)
    trees = []
    for own in np.split(np.argsort(owner, kind="stable"), np.cumsum(np.bincount(owner))[:-1]):
        renumbered = np.where(parent[own] >= 0, np.searchsorted(own, parent[own]), -1)
        branch = {i: branches[node] for i, node in enumerate(own.tolist()) if node in branches} if branches else {}
        trees.append(Tree(rules, renumbered, branch=branch, **{name: array[own] for name, array in nodes.items()}))
    return trees
