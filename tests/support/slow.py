"""Feeds the plain algorithms exact fractions, and searches the slow way for what they leave out."""

from fractions import Fraction
from itertools import combinations, pairwise

from boundary_lab.ml import tree

IMPURITIES = {"entropy": tree.entropy, "gini": tree.gini, "error": lambda shares: 1 - max(shares, default=1)}


def exact(value):
    """The decimal that was typed, not the float nearest to it."""
    return Fraction(repr(float(value)))


def examples(x, y):
    return [([*map(exact, row)], label) for row, label in zip(x, y.tolist(), strict=True)]


def gain(sides, criterion):
    return tree.gain(*([((), label) for label in side] for side in sides), IMPURITIES[criterion])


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


def question(x, y, rules):
    """The feature and threshold that one node asks, under every rule. None if it stays a leaf."""
    if max(map(y.tolist().count, y)) / len(y) >= rules.purity or len(y) < rules.min_split:
        return None
    best = None
    for feature, column in enumerate(x.T):
        values = [*map(exact, column)]
        for threshold in thresholds(values, y, rules.thresholds):
            yes = [value <= threshold if rules.test == "le" else value < threshold for value in values]
            sides = y[yes].tolist(), y[[not answer for answer in yes]].tolist()
            score = gain(sides, rules.criterion)
            if min(map(len, sides)) >= rules.min_leaf and (best is None or score > best[0] + 1e-12):
                best = score, feature, float(threshold)
    return None if best is None or best[0] < rules.min_gain - 1e-12 else best[1:]


def best_subset_gain(codes, y, criterion):
    values = sorted(set(codes))
    subsets = (subset for size in range(1, len(values)) for subset in combinations(values, size))
    sides = (
        [[label for code, label in zip(codes, y, strict=True) if (code in subset) == yes] for yes in (True, False)]
        for subset in subsets
    )
    return max(gain(pair, criterion) for pair in sides)
