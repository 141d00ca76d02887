"""A decision tree as the lecture gives it. `fast/growing.py` grows the same tree, many nodes at a time."""

import math
from collections import Counter
from collections.abc import Callable, Sequence
from itertools import pairwise
from typing import NamedTuple

Example = tuple[Sequence[float], int]  # a point and its class. Fractions work too, and make ties exact
Impurity = Callable[[list[float]], float]  # of the classes' shares


class Node(NamedTuple):
    prediction: int
    question: tuple[int, float] | None = None  # (feature, threshold): is x[feature] ≤ threshold?
    children: tuple["Node", ...] = ()  # yes, then no


def entropy(shares: list[float]) -> float:
    return -sum(p * math.log2(p) for p in shares)


def gini(shares: list[float]) -> float:
    return sum(p * (1 - p) for p in shares)


def gain(yes: list[Example], no: list[Example], impurity: Impurity) -> float:
    """The impurity before a question, less that of its two sides, each weighted by its share of the rows."""

    def weighted(rows: list[Example]) -> float:
        return len(rows) * impurity([count / len(rows) for count in Counter(y for _, y in rows).values()])

    return (weighted(yes + no) - weighted(yes) - weighted(no)) / len(yes + no)


def grow(rows: list[Example], impurity: Impurity = entropy, depth: float = math.inf, min_leaf: int = 1) -> Node:
    """Ask the question that gains most, even if that is nothing, and grow a tree on each side of it."""
    counts = Counter(y for _, y in rows)
    majority = max(sorted(counts), key=lambda y: counts[y])
    if len(counts) == 1 or depth == 0:
        return Node(majority)
    best_gain, best = -1.0, None
    for feature in range(len(rows[0][0])):
        for low, high in pairwise(sorted({x[feature] for x, _ in rows})):
            yes = [(x, y) for x, y in rows if x[feature] <= low]
            no = [(x, y) for x, y in rows if x[feature] >= high]
            # Of equal gains, the first feature and then the lowest threshold stays the best.
            if min(len(yes), len(no)) >= min_leaf and (gained := gain(yes, no, impurity)) > best_gain + 1e-12:
                best_gain, best = gained, ((feature, (low + high) / 2), (yes, no))
    if best is None:
        return Node(majority)
    return Node(majority, best[0], tuple(grow(side, impurity, depth - 1, min_leaf) for side in best[1]))


def predict(node: Node, x: Sequence[float]) -> int:
    while node.question:
        feature, threshold = node.question
        node = node.children[0 if x[feature] <= threshold else 1]
    return node.prediction
