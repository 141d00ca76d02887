"""Questions on one node: its entropy, and the gain of a cut."""

from math import log

import numpy as np
from numpy.random import RandomState

from boundary_lab.ml.arrays import Ints
from boundary_lab.ml.fast.splits import TreeRules, number_candidates
from boundary_lab.ml.impurity import impurity
from boundary_lab.picture.layers import Labels, Layer, Paths
from boundary_lab.picture.text import gain_sum, html
from boundary_lab.views.quiz.points import FEATURES, HEIGHT, WIDTH, Points, scatter, two_sides
from boundary_lab.views.quiz.question import TWO_DECIMALS, Answer, Question

GAIN_TOLERANCE = 0.015  # the entropies that go into a gain may each be rounded first


def entropy(random: RandomState) -> Question | None:
    n = random.randint(7, 17)
    points = Points(scatter(random, n), (np.arange(n) < random.randint(1, n)).astype(int))
    counts = np.bincount(points.y)
    bits = float(impurity(counts, "entropy"))
    slips = {"natural logarithms": bits * log(2), "Gini": float(impurity(counts, "gini")), "two classes, so 1": 1.0}
    return Question(
        topic="Entropy",
        given=f"These {n} rows reach one node of a tree.",
        asks="What is the entropy of their classes?",
        hint="H = −Σ p log₂ p, where p is each class's share of the rows. Where the points lie plays no part.",
        answer=Answer(bits, f"{bits:.3f} bits", TWO_DECIMALS, "bits", slips=slips),
        solution=[
            html("The rows are {} of {} and {} of {}.", counts[0], points.named(0), counts[1], points.named(1)),
            f"H = {_terms(counts)} = {bits:.3f}",
            "A pure node has 0 bits, and an even mix of two classes has 1.",
        ],
        figure=points.plane(),
        shown_by=points.link("split"),
    )


def gain(random: RandomState) -> Question | None:
    spots = scatter(random, random.randint(8, 15))
    points, n, feature = Points(spots, two_sides(random, spots, 0.1)), len(spots), random.randint(2)
    threshold = random.randint(3, (WIDTH, HEIGHT)[feature] - 3) + 0.5
    found = number_candidates(spots[:, feature], points.y, 2, TreeRules(), np.array([threshold]))
    sides, bits = found.sides[..., 0].astype(int), float(found.gain[0])
    rows, counts = sides.sum(axis=0), sides.sum(axis=1)
    if rows.min() < 3:
        return None
    parent, (yes, no) = float(impurity(counts, "entropy")), impurity(sides, "entropy")
    slips = {
        "sides not weighted": parent - (yes + no) / 2,
        "the entropy that remains": parent - bits,
        "natural logarithms": bits * log(2),
        "Gini": float(impurity(counts, "gini") - rows @ impurity(sides, "gini") / n),
    }
    question = f"{FEATURES[feature]}\N{NO-BREAK SPACE}≤\N{NO-BREAK SPACE}{threshold}?"
    lines = [
        html("{}: {} {} and {} {}, so H = {}.", name, a, points.named(0), b, points.named(1), f"{mixed:.3f}")
        for name, (a, b), mixed in zip(("All rows", "Yes", "No"), (counts, *sides.T), (parent, yes, no), strict=True)
    ]
    terms, total = gain_sum(parent, rows, np.array([yes, no]), bits)
    return Question(
        topic="Information gain",
        given=f"These {n} rows reach one node of a tree, and the line is a question that it could ask.",
        asks=f"By entropy, what is the gain of the question {question}",
        hint="Gain is the node's entropy less the entropies of its two sides, each weighted by its share of the rows.",
        answer=Answer(bits, f"{bits:.3f} bits", GAIN_TOLERANCE, "bits", slips=slips),
        solution=[*lines, f"gain = {terms} = {total}"],
        figure=points.plane(under=_cut(points, feature, threshold), facts=[f"The line is {question}"]),
        shown_by=points.link("split", feature=FEATURES[feature], threshold=threshold),
    )


def _terms(counts: Ints) -> str:
    shares = [f"{part}/{counts.sum()}" for part in counts]
    return " ".join(f"− {share} × log₂({share})" for share in shares)


def _cut(points: Points, feature: int, at: float) -> list[Layer]:
    x, y = points.axes
    if feature:
        return [
            Paths.segments(x.low, at, x.high, at, width=2.6),
            Labels(x.high, at, ["no", "yes"], align="right", dx=-3, dy=np.array([-13.0, 13.0]), bold=True),
        ]
    return [
        Paths.segments(at, y.low, at, y.high, width=2.6),
        Labels(at, y.high, ["← yes"], align="right", dx=-7, dy=14, bold=True),
        Labels(at, y.high, ["no →"], align="left", dx=7, dy=14, bold=True),
    ]
