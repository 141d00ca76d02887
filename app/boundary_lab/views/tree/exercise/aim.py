"""The questions that the slider offers at the leaf being cut."""

from collections.abc import Sequence
from dataclasses import dataclass

import numpy as np

from boundary_lab.ml.arrays import thinned
from boundary_lab.ml.fast.choosing import best_candidate
from boundary_lab.ml.fast.splits import Candidates
from boundary_lab.ml.manual_tree import Question, question_at
from boundary_lab.views.tree.exercise.game import Round

SLIDER = "threshold"
MOST_POSITIONS = 250


@dataclass(frozen=True)
class Aim:
    """The slider's positions."""

    feature: int
    features: Sequence[int]  # all that can divide this leaf
    found: Candidates
    questions: Sequence[Question]
    frame: int


def aim_of(game: Round) -> Aim:
    """An aim is only a cursor. One that was meant for another leaf moves to the nearest question on offer."""
    leaf, wanted = game.leaf, game.aim
    features = [f for f in range(len(game.data.features)) if np.ptp(leaf.column(f))]
    feature = wanted.feature if wanted and wanted.feature in features else features[0]
    values = wanted.values if wanted and wanted.feature == feature else ()
    every = leaf.offers(feature)
    start = len(every) // 4
    if values and every.branch is None:
        start = int(np.abs(every.threshold - values[0]).argmin())
    elif values:
        start = next((i for i in range(len(every)) if question_at(feature, every, i).values == values), start)
    kept = thinned(len(every), MOST_POSITIONS, [start, best_candidate(every, leaf.rules) or 0])
    questions = [question_at(feature, every, i) for i in kept.tolist()]
    return Aim(feature, features, every[kept], questions, int(np.searchsorted(kept, start)))
