"""Growing a tree greedily: at every node, ask the question with the largest gain.

All the nodes of one level are handled together, and so are all the trees of a forest.
"""

from collections.abc import Callable, Sequence
from dataclasses import dataclass
from functools import partial

import numpy as np

from boundary_lab.ml.arrays import Array, Bools, Floats, Ints
from boundary_lab.ml.cancellation import checked
from boundary_lab.ml.fast.chains import FEWEST_ROWS, can_follow, follow
from boundary_lab.ml.fast.choosing import (
    Examples,
    Level,
    Questions,
    RandomFeatures,
    best_questions,
)
from boundary_lab.ml.fast.peeling import Chain
from boundary_lab.ml.fast.splits import (
    Runs,
    TreeRules,
    answers_yes,
    row_sums,
    threshold_between,
)
from boundary_lab.ml.fast.tree import Tree
from boundary_lab.ml.impurity import TIE, impurity, without_dust

USUAL_DEPTH = 24  # beyond it, a tree of entropy or Gini may be growing a chain
SHORTEST_CHAIN = 8  # that pays for the attempt


@dataclass(frozen=True)
class Frontier:
    """The nodes that are yet to be looked at."""

    depth: Ints
    place: Ints  # how many rows lie to a node's left, with all the trees side by side
    runs: Runs
    orders: list[Ints]

    def regrouped(self, child: Ints, depth: Ints, place: Ints) -> "Frontier":
        """The frontier in which each row is at the node `child`, or has stopped if that is −1."""
        orders = [_regroup(order[child[order] >= 0], child, len(depth)) for order in checked(self.orders)]
        return Frontier(depth, place, Runs(np.bincount(child[orders[0]], minlength=len(depth))), orders)


Nodes = dict[str, Array]  # columns of a Tree
Chooser = Callable[[Level], Questions]
Follower = Callable[[Floats, Ints, Ints], Chain | None]


def grow(examples: Examples, rules: TreeRules) -> Tree:
    return grow_many(examples, rules, [np.arange(len(examples.y))])[0]


def grow_many(
    examples: Examples, rules: TreeRules, samples: Sequence[Ints], random: RandomFeatures | None = None
) -> list[Tree]:
    """One greedy tree for each sample of rows."""
    chains = not any(examples.n_values) and can_follow(rules, examples.n_classes, bool(random))
    choose = partial(best_questions, examples=examples, rules=rules, random=random)
    return build(
        examples, rules, samples, choose, partial(follow, criterion=rules.criterion, random=random) if chains else None
    )


def build(
    examples: Examples, rules: TreeRules, samples: Sequence[Ints], choose: Chooser, chains: Follower | None = None
) -> list[Tree]:
    """Grow one tree a sample. The stopping rules pick the nodes that may ask, and `choose` their questions.

    `chains` is a shortcut that gives what `choose` would.
    """
    drawn = np.concatenate(samples)
    columns, y = np.ascontiguousarray(examples.x[drawn].T), examples.y[drawn]
    roots = Runs(np.array([len(sample) for sample in samples]))
    orders = [_regroup(np.argsort(column), roots.node, len(samples)) for column in checked(columns)]
    front = Frontier(np.zeros(len(samples), int), roots.starts, roots, orders)
    found: list[Nodes] = []
    branches: dict[tuple[int, int], Ints] = {}
    next_try = 2 if rules.criterion == "error" else USUAL_DEPTH
    while len(front.depth):
        if chains and front.depth.min() >= next_try:
            front, longest = _follow_chains(front, chains, columns, y, examples.n_classes, rules, found)
            if longest < SHORTEST_CHAIN:
                next_try = int(front.depth.min()) * 5 // 4
        runs, count = front.runs, len(front.depth)
        nodes, target, pure = _describe(y, front.orders[0], runs, examples.n_classes, rules)
        open_ = ~pure & (runs.sizes >= rules.min_split) & (front.depth != rules.max_depth)
        asked, gap = Questions.none(count), np.full((count, 2), np.nan)
        child, fan_out = np.full(len(y), -1), np.zeros(count, np.intp)
        if open_.any():
            orders = front.orders if open_.all() else [order[open_[runs.node]] for order in front.orders]
            depth, place = front.depth[open_], front.place[open_]
            level = Level(depth, Runs(runs.sizes[open_]), orders, columns, target, nodes["impurity"][open_])
            chosen = choose(level)
            asked.feature[open_], asked.threshold[open_] = chosen.feature, chosen.threshold
            branches |= {(depth[node], place[node]): branch for node, branch in chosen.branch.items()}
            child[orders[0]], fan_out[open_], gap[open_] = _send_down(level, chosen, rules)
        nodes |= {"depth": front.depth, "place": front.place}
        found.append(nodes | {"feature": asked.feature, "threshold": asked.threshold, "gap": gap})
        moving = runs.sizes * (fan_out > 0)
        shift = np.repeat(front.place - (np.cumsum(moving) - moving), fan_out)
        front = front.regrouped(child, np.repeat(front.depth + 1, fan_out), shift)
        front.place[:] += front.runs.starts
    return _separate({name: np.concatenate([part[name] for part in found]) for name in found[0]}, branches, rules)


def _follow_chains(
    front: Frontier, chains: Follower, columns: Floats, y: Ints, n_classes: int, rules: TreeRules, found: list[Nodes]
) -> tuple[Frontier, int]:
    """Each large node gives way to the sides that its chain parts off and to the chain's end. Also the longest."""
    runs, child = front.runs, np.full(len(y), -1)
    child[front.orders[0]] = runs.node
    depths, places, longest, nodes = [front.depth.copy()], [front.place.copy()], 0, len(front.depth)
    mixed = np.minimum.reduceat(y[front.orders[0]], runs.starts) < np.maximum.reduceat(y[front.orders[0]], runs.starts)
    large = mixed & (runs.sizes >= max(2 * FEWEST_ROWS, (runs.sizes * mixed).max() // 4))
    for node in np.flatnonzero(large & (front.depth != rules.max_depth)).tolist():
        orders = np.array([order[runs.starts[node] : runs.ends[node]] for order in front.orders])
        if not (chain := chains(columns, y, orders)):
            continue
        room = None if rules.max_depth is None else rules.max_depth - int(front.depth[node])
        sizes, feature, yes, beyond = (part[:room] for part in chain[1:])
        sides, links = Runs(sizes), len(sizes)
        rows = chain.parted[: sides.ends[-1]]
        child[rows] = nodes + sides.node
        lost = np.bincount(sides.node * n_classes + y[rows], minlength=links * n_classes).reshape(-1, n_classes)
        counts = np.bincount(y[orders[0]], minlength=n_classes) - np.cumsum(lost, axis=0) + lost
        depth = front.depth[node] + np.arange(links + 1)
        place = front.place[node] + np.append(0, np.cumsum(sizes * yes))
        gap = np.sort(columns[feature, [rows[sides.ends - 1], beyond]].T)
        found.append(
            {"rows": counts.sum(axis=1), "counts": counts, "prediction": counts.argmax(axis=1)}
            | {"impurity": impurity(counts.T, rules.criterion), "depth": depth[:-1], "place": place[:-1]}
            | {"feature": feature, "threshold": threshold_between(gap[:, 0], gap[:, 1], rules), "gap": gap}
        )
        depths[0][node], places[0][node] = depth[-1], place[-1]
        depths.append(depth[1:])
        places.append(place[:-1] + np.where(yes, 0, orders.shape[1] - sides.ends))
        longest, nodes = max(longest, links), nodes + links
    return front.regrouped(child, np.concatenate(depths), np.concatenate(places)) if longest else front, longest


def _regroup(order: Ints, group: Ints, groups: int) -> Ints:
    """Bring each group's rows together, keeping their order. Narrow keys get NumPy's radix sort."""
    return order[np.argsort(group[order].astype(np.min_scalar_type(groups)), kind="stable")]


def _describe(y: Array, rows: Ints, runs: Runs, n_classes: int, rules: TreeRules) -> tuple[Nodes, Array, Bools]:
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


def _separate(nodes: Nodes, branches: dict[tuple[int, int], Ints], rules: TreeRules) -> list[Tree]:
    """Deal the nodes out to their own trees, level by level and left to right, and work out each question's gain."""
    depth, place = nodes["depth"], nodes.pop("place")
    owner = np.searchsorted(place[depth == 0], place, side="right") - 1
    level = int(place.max()) + 1
    key = depth.astype(np.int64) * level + place
    trees = []
    for own in checked(np.split(np.lexsort((key, owner)), np.cumsum(np.bincount(owner))[:-1])):
        its = {name: column[own] for name, column in nodes.items()}
        parent = np.searchsorted(key[own], key[own] - level, side="right") - 1
        remaining = np.bincount(parent[1:], (its["rows"] * its["impurity"])[1:], len(own)) / its["rows"]
        its["gain"] = np.where(its["feature"] >= 0, without_dust(its["impurity"] - remaining, its["impurity"]), np.nan)
        spots = zip(depth[own].tolist(), place[own].tolist(), strict=True) if branches else ()
        branch = {i: branches[spot] for i, spot in enumerate(spots) if spot in branches}
        trees.append(Tree(rules, parent, branch=branch, **its))
    return trees
