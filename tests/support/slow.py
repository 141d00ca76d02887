"""The rules written the slow and obvious way, in exact fractions where ties matter."""

import math
from collections import Counter
from fractions import Fraction
from itertools import combinations, pairwise


def exact(value):
    """The decimal that was typed, not the float nearest to it."""
    return Fraction(repr(float(value)))


def knn(x, y, query, k, metric, ties):
    def separation(row):
        gaps = [
            abs(exact(a) - exact(b)) for f, (a, b) in enumerate(zip(row, query, strict=True)) if len(set(x[:, f])) > 1
        ]
        return {"euclidean": sum(gap**2 for gap in gaps), "manhattan": sum(gaps), "chebyshev": max(gaps, default=0)}[
            metric
        ]

    nearest = [
        label
        for _, _, label in sorted((separation(row), tuple(row), label) for row, label in zip(x, y, strict=True))[:k]
    ]
    votes = Counter(nearest)
    leading = [label for label in nearest if votes[label] == max(votes.values())]
    return leading[0] if ties == "nearest" and k < len(y) else min(leading)


def impurity(labels, criterion):
    shares = [count / len(labels) for count in Counter(labels).values()]
    if criterion == "entropy":
        return -sum(p * math.log2(p) for p in shares)
    return 1 - sum(p * p for p in shares) if criterion == "gini" else 1 - max(shares, default=1)


def gain(sides, criterion):
    everyone = [label for side in sides for label in side]
    return impurity(everyone, criterion) - sum(len(side) / len(everyone) * impurity(side, criterion) for side in sides)


def thresholds(values, labels, kind):
    distinct = sorted(set(values))
    if len(distinct) < 2:
        return []
    if kind == "observed":
        return distinct
    if kind == "grid":
        return [distinct[0] + (distinct[-1] - distinct[0]) * step / 10 for step in range(11)]
    classes = {value: {label for v, label in zip(values, labels, strict=True) if v == value} for value in distinct}
    return [(a + b) / 2 for a, b in pairwise(distinct) if kind == "midpoints" or len(classes[a] | classes[b]) > 1]


def tree(x, y, rules, path=""):
    """Each node's path, with its prediction, feature and threshold."""
    votes = Counter(y.tolist())
    prediction = min(votes, key=lambda label: (-votes[label], label))
    best = None
    if votes[prediction] / len(y) < rules.purity and len(y) >= rules.min_split and len(path) != rules.max_depth:
        for feature in range(x.shape[1]):
            values = [exact(value) for value in x[:, feature]]
            for threshold in thresholds(values, y, rules.thresholds):
                yes = [value <= threshold if rules.test == "le" else value < threshold for value in values]
                no = [not answer for answer in yes]
                if min(sum(yes), sum(no)) >= rules.min_leaf:
                    score = gain([y[yes].tolist(), y[no].tolist()], rules.criterion)
                    if best is None or score > best[0] + 1e-12:
                        best = score, feature, threshold, yes, no
    if best is None or best[0] < rules.min_gain - 1e-12:
        return {path: (prediction, None, None)}
    _, feature, threshold, yes, no = best
    below = tree(x[yes], y[yes], rules, path + "y") | tree(x[no], y[no], rules, path + "n")
    return {path: (prediction, feature, float(threshold))} | below


def best_subset_gain(codes, y, criterion):
    values = sorted(set(codes))
    subsets = (subset for size in range(1, len(values)) for subset in combinations(values, size))
    sides = (
        [[label for code, label in zip(codes, y, strict=True) if (code in subset) == yes] for yes in (True, False)]
        for subset in subsets
    )
    return max(gain(pair, criterion) for pair in sides)
