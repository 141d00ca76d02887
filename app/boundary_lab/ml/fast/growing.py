"""Growing a tree greedily: at every node, ask the question with the largest gain.

All the nodes of one level are handled together, and so are all the trees of a forest.
"""

from collections.abc import Callable, Sequence
from functools import partial
from typing import NamedTuple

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


class Frontier(NamedTuple):
    """The nodes that are yet to be looked at."""

    depth: Ints
    place: Ints  # how many rows lie to a node's left, with all the trees side by side
    sizes: Ints
    rows: Ints
    node: Ints  # for each of `rows`


Nodes = dict[str, Array]  # columns of a Tree
Chooser = Callable[[Level], Questions]
Follower = Callable[[Floats, Ints, Ints], Chain | None]


def grow(examples: Examples, rules: TreeRules) -> Tree:
    return grow_many(examples, rules, [np.arange(len(examples.y))])[0]


def grow_many(
    examples: Examples, rules: TreeRules, samples: Sequence[Ints], random: RandomFeatures | None = None
) -> list[Tree]:
    """One greedy tree for each sample of rows."""
    choose = partial(best_questions, examples=examples, rules=rules, random=random)
    chains = partial(follow, criterion=rules.criterion, random=random) if can_follow(examples, rules, random) else None
    return build(examples, rules, samples, choose, chains, placed=rules.thresholds == "grid")


def build(
    examples: Examples,
    rules: TreeRules,
    samples: Sequence[Ints],
    choose: Chooser,
    chains: Follower | None = None,
    *,
    placed: bool = True,
) -> list[Tree]:
    """Grow one tree a sample. The stopping rules pick the nodes that may ask, and `choose` their questions.

    `chains` is a shortcut that gives what `choose` would. Thresholds that are not `placed` only divide the rows
    rightly, and are then put where the rules have them.
    """
    drawn, n_classes = np.concatenate(samples), examples.n_classes
    columns, y = examples.x.T.take(drawn, axis=1), examples.y.take(drawn)
    roots = Runs(np.array([len(sample) for sample in samples]))
    # Measurements are summed in this order, so equal values must keep theirs for every machine to round alike.
    orders = np.array([column.argsort(stable=not n_classes) for column in checked(columns)])
    front = Frontier(np.zeros(len(samples), int), roots.starts, roots.sizes, orders[0], roots.node.take(orders[0]))
    settled: list[Nodes] = []
    questions: list[Nodes] = []
    branches: dict[tuple[int, int], Ints] = {}
    next_try, may_follow = 2 if rules.criterion == "error" else USUAL_DEPTH, True
    while len(front.depth):
        nodes, target, mixed = _describe(y, front, n_classes, rules)
        open_ = mixed & (front.sizes >= rules.min_split)
        if rules.max_depth is not None:
            open_ &= front.depth < rules.max_depth
        settled.append(nodes | {"open": open_})
        if not len(asking := open_.nonzero()[0]):
            break
        runs, depth, place = Runs(front.sizes[asking]), front.depth[asking], front.place[asking]
        orders = _regroup(orders, front, asking, len(y))[:, : runs.ends[-1]]
        level = Level(depth, runs, orders, columns, target, nodes["sums"].take(asking, axis=0).T, rules.criterion)
        if chains and may_follow and depth.min() >= next_try:
            front, links = _follow_chains(level, place, chains, rules)
            # The open nodes come round again, as links or in the new frontier.
            settled[-1] = {name: column[~open_] for name, column in settled[-1].items()}
            settled += [part for part, _ in links]
            questions += [part for _, part in links]
            if max((len(part["feature"]) for _, part in links), default=0) < SHORTEST_CHAIN:
                next_try = int(depth.min()) * 5 // 4
            may_follow = False
        else:
            asked, may_follow = choose(level), True
            branches |= {(depth[node], place[node]): branch for node, branch in asked.branch.items()}
            front, gap = _send_down(level, place, asked, rules)
            questions.append({"feature": asked.feature, "threshold": asked.threshold, "gap": gap})
    return _separate(_finish(settled, questions, n_classes, rules, placed), branches, rules)


def _describe(y: Array, front: Frontier, n_classes: int, rules: TreeRules) -> tuple[Nodes, Array, Bools]:
    """What each node holds, the values to score questions on, and which nodes are too mixed to stop."""
    nodes = {"depth": front.depth, "place": front.place, "rows": front.sizes}
    if n_classes:
        counts = _count(front.node, y.take(front.rows), len(front.sizes), n_classes)
        return nodes | {"sums": counts}, y, counts.T.copy().max(axis=0) / front.sizes < rules.purity - TIE
    rows, runs = front.rows[front.node.argsort(kind="stable")], Runs(front.sizes)
    here, y = y[rows], y.copy()
    mean = np.add.reduceat(here, runs.starts) / runs.sizes
    y[rows] -= mean[runs.node]
    nodes |= {"sums": np.add.reduceat(row_sums(y[rows], 0), runs.starts, axis=1).T, "prediction": mean}
    return nodes, y, np.minimum.reduceat(here, runs.starts) < np.maximum.reduceat(here, runs.starts)


def _count(node: Ints, y: Ints, nodes: int, n_classes: int) -> Ints:
    return np.bincount(node * n_classes + y, minlength=nodes * n_classes).reshape(nodes, n_classes)


def _regroup(orders: Ints, front: Frontier, kept: Ints, rows: int) -> Ints:
    """Bring each kept node's rows together, in the order that they had, and put all other rows last."""
    narrow = np.min_scalar_type(len(kept))  # which gets NumPy's radix sort
    number, key = np.full(len(front.sizes), len(kept), narrow), np.full(rows, len(kept), narrow)
    number[kept] = np.arange(len(kept))
    key[front.rows] = number.take(front.node)
    return np.array([order.take(key.take(order).argsort(kind="stable")) for order in checked(orders, 4)])


def _send_down(level: Level, place: Ints, asked: Questions, rules: TreeRules) -> tuple[Frontier, Floats]:
    """The children of a level, and the gap around each of its thresholds."""
    runs, rows = level.runs, level.orders[0]
    values = level.columns.take((asked.feature * level.columns.shape[1]).repeat(runs.sizes) + rows)
    yes = answers_yes(values, asked.threshold.repeat(runs.sizes), rules.test)
    below = np.maximum.reduceat(np.where(yes, values, -np.inf), runs.starts)
    above = np.minimum.reduceat(np.where(yes, np.inf, values), runs.starts)
    answer, fan_out = (~yes).astype(np.intp), 2 * (asked.feature >= 0)
    for node, branch in asked.branch.items():
        run = slice(runs.starts[node], runs.ends[node])
        answer[run], fan_out[node] = branch[values[run].astype(np.intp)], branch.max() + 1
    first_child = fan_out.cumsum() - fan_out
    child = first_child.repeat(runs.sizes) + answer
    if not fan_out.all():
        moves = fan_out.repeat(runs.sizes) > 0
        rows, child = rows[moves], child[moves]
    sizes = np.bincount(child)
    before = sizes.cumsum() - sizes
    place = place.repeat(fan_out) + before - before[first_child.repeat(fan_out)]
    return Frontier((level.depth + 1).repeat(fan_out), place, sizes, rows, child), np.array([below, above]).T


def _follow_chains(
    level: Level, place: Ints, chains: Follower, rules: TreeRules
) -> tuple[Frontier, list[tuple[Nodes, Nodes]]]:
    """Each large node gives way to the sides that its chain parts off and to the chain's end. Also the links."""
    runs, columns, y, child = level.runs, level.columns, level.y, np.empty(len(level.y), np.intp)
    child[level.orders[0]] = runs.node
    depths, places, found, nodes = [level.depth.copy()], [place.copy()], [], len(place)
    large = np.flatnonzero(runs.sizes >= max(2 * FEWEST_ROWS, runs.sizes.max() // 4))
    # To start a chain costs a level or two, and one level takes every node a link further.
    for node in large.tolist() if 2 * len(large) < runs.sizes.max() else ():
        if not (chain := chains(columns, y, level.orders[:, runs.starts[node] : runs.ends[node]])):
            continue
        room = None if rules.max_depth is None else rules.max_depth - int(level.depth[node])
        sizes, feature, yes, beyond = (part[:room] for part in chain[1:])
        sides, links = Runs(sizes), len(sizes)
        rows = chain.parted[: sides.ends[-1]]
        child[rows], nodes = nodes + sides.node, nodes + links
        lost = _count(sides.node, y[rows], links, len(level.sums))
        held = {"rows": runs.sizes[node] - sides.starts, "sums": level.sums[:, node] - lost.cumsum(axis=0) + lost}
        depth = level.depth[node] + np.arange(links + 1)
        left = place[node] + np.append(0, np.cumsum(sizes * yes))
        near, far = columns[feature, rows[sides.ends - 1]], columns[feature, beyond]
        gap = np.column_stack([np.minimum(near, far), np.maximum(near, far)])
        found.append(
            (
                held | {"depth": depth[:-1], "place": left[:-1], "open": np.ones(links, bool)},
                {"feature": feature, "threshold": gap[:, 0], "gap": gap},
            )
        )
        depths[0][node], places[0][node] = depth[-1], left[-1]
        depths.append(depth[1:])
        places.append(left[:-1] + np.where(yes, 0, runs.sizes[node] - sides.ends))
    child = child.take(level.orders[0])
    return Frontier(np.concatenate(depths), np.concatenate(places), np.bincount(child), level.orders[0], child), found


def _finish(settled: list[Nodes], questions: list[Nodes], n_classes: int, rules: TreeRules, placed: bool) -> Nodes:
    """All that can wait is worked out once, and not at every level. `questions` are those of the open nodes."""
    nodes = {name: np.concatenate([part[name] for part in settled]) for name in settled[0]}
    sums, open_ = nodes.pop("sums"), np.flatnonzero(nodes.pop("open"))
    count = len(sums)
    nodes |= {"feature": np.full(count, -1), "threshold": np.full(count, np.nan), "gap": np.full((count, 2), np.nan)}
    if questions:
        asked = {name: np.concatenate([part[name] for part in questions]) for name in questions[0]}
        if not placed:
            cuts = ~np.isnan(asked["threshold"])
            asked["threshold"][cuts] = threshold_between(asked["gap"][cuts, 0], asked["gap"][cuts, 1], rules)
        for name, column in asked.items():
            nodes[name][open_] = column
    nodes |= {"counts": sums, "prediction": sums.argmax(axis=1)} if n_classes else {"counts": np.zeros((count, 0), int)}
    return nodes | {"impurity": impurity(sums.T, rules.criterion)}


def _separate(nodes: Nodes, branches: dict[tuple[int, int], Ints], rules: TreeRules) -> list[Tree]:
    """Deal the nodes out to their own trees, level by level and left to right, and work out each question's gain."""
    depth, place = nodes["depth"], nodes.pop("place")
    owner = np.searchsorted(place[depth == 0], place, side="right") - 1
    level = int(place.max()) + 1
    key = (owner.astype(np.int64) * (int(depth.max()) + 1) + depth) * level + place
    order = key.argsort()
    key, place, nodes = key[order], place[order], {name: column.take(order, axis=0) for name, column in nodes.items()}
    depth, mixed, trees = nodes["depth"], nodes["impurity"], Runs(np.bincount(owner))
    parent = np.searchsorted(key, key - level, side="right") - 1
    remaining = np.bincount(parent[depth > 0], (nodes["rows"] * mixed)[depth > 0], len(key)) / nodes["rows"]
    nodes["gain"] = np.where(nodes["feature"] >= 0, without_dust(mixed - remaining, mixed), np.nan)
    nodes["parent"] = np.where(depth > 0, parent - trees.starts.repeat(trees.sizes), -1)
    found = []
    for own in checked(map(slice, trees.starts.tolist(), trees.ends.tolist())):
        spots = zip(depth[own].tolist(), place[own].tolist(), strict=True) if branches else ()
        branch = {i: branches[spot] for i, spot in enumerate(spots) if spot in branches}
        found.append(Tree(rules, branch=branch, **{name: column[own] for name, column in nodes.items()}))
    return found
