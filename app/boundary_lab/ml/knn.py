"""k-nearest neighbours as the lecture gives it. `fast/knn.py` has the same answers for every k at once."""

import math
from collections import defaultdict
from collections.abc import Callable, Sequence

Point = Sequence[float]  # Fractions work too, and make ties exact
Example = tuple[Point, int]  # a point and its class
Distance = Callable[[Point, Point], float]


def euclidean(a: Point, b: Point) -> float:
    return math.sqrt(sum((p - q) ** 2 for p, q in zip(a, b, strict=True)))


def manhattan(a: Point, b: Point) -> float:
    return sum(abs(p - q) for p, q in zip(a, b, strict=True))


def chebyshev(a: Point, b: Point) -> float:
    return max(abs(p - q) for p, q in zip(a, b, strict=True))


def nearest(examples: Sequence[Example], query: Point, k: int, distance: Distance = euclidean) -> list[Example]:
    """Nearest first. Equal distances go by coordinates and then by class, so the rows' order never matters."""
    return sorted(examples, key=lambda example: (distance(example[0], query), tuple(example[0]), example[1]))[:k]


def predict(
    examples: Sequence[Example],
    query: Point,
    k: int,
    distance: Distance = euclidean,
    weight: Callable[[float], float] | None = None,
    ties: str = "nearest",
) -> int:
    """There is no training: the k nearest examples vote, equally or with a `weight` for their distance."""
    votes: dict[int, float] = defaultdict(float)
    for point, label in nearest(examples, query, k, distance):
        votes[label] += weight(distance(point, query)) if weight else 1
    leaders = [label for label in votes if votes[label] == max(votes.values())]  # the nearest one's class first
    # When everyone has an equal vote, the answer must not depend on the query.
    everyone_alike = k == len(examples) and not weight
    return min(leaders) if ties == "first" or everyone_alike else leaders[0]
